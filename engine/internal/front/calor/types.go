package calor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Calor's types are core types, each made once so that == compares them.
var (
	str            = core.Units16
	char           = &core.Type{Kind: core.KindInt, Bits: 16, Name: "char"}
	zero32, zero64 = core.IntConst(core.I32, 0), core.IntConst(core.I64, 0)
	stringBuilder  = &core.Type{Kind: core.KindArray, Cell: true, Elem: str, Name: "StringBuilder"}
	// invalid is the type of poison, which stands for an expression with an error.
	invalid = &core.Type{Kind: core.KindUnit}
	poison  = core.Const{Type: invalid}
)

var scalarNames = map[*core.Type]string{
	core.Unit: "void", core.Bool: "bool", str: "str", char: "char", core.F32: "f32", core.F64: "f64", dec: "decimal",
	core.I8: "i8", core.I16: "i16", core.I32: "i32", core.I64: "i64", core.U8: "u8", core.U16: "u16", core.U32: "u32", core.U64: "u64",
}

var scalarTypes = func() map[string]*core.Type {
	types := map[string]*core.Type{
		"int": core.I32, "long": core.I64, "short": core.I16, "sbyte": core.I8, "byte": core.U8, "ushort": core.U16,
		"uint": core.U32, "ulong": core.U64, "string": str, "float": core.F64, "double": core.F64, "dec": dec,
	}
	for t, name := range scalarNames {
		types[name] = t
	}
	return types
}()

var dotNetScalars = map[string]*core.Type{
	"Int16": core.I16, "Int32": core.I32, "Int64": core.I64, "UInt16": core.U16, "UInt32": core.U32, "UInt64": core.U64,
	"Single": core.F32, "Boolean": core.Bool,
}

// scalarNamed is the scalar type that has a name in Calor, C# or .NET, or nil.
func scalarNamed(text string) *core.Type {
	text = strings.TrimPrefix(text, "System.")
	if t := dotNetScalars[text]; t != nil {
		return t
	}
	return scalarTypes[strings.ToLower(text)]
}

// The names of composite types.
const (
	arrayName      = "[]"
	tupleName      = "()"
	funcName       = "Func"
	nullableName   = "?" // an Option that the reader didn't write, for a reference that may be null
	listName       = "List"
	setName        = "HashSet"
	dictionaryName = "Dictionary"
	queueName      = "Queue"
	stackName      = "Stack"
)

// A typeTable holds the types made so far, and what each stands for.
type typeTable struct {
	ids        map[*core.Type]int
	composites map[string]*core.Type
	parts      map[*core.Type]composite
	depths     map[*core.Type]int
	classOf    map[*core.Type]*class
	enumOf     map[*core.Type]*enum
	externals  map[string]*core.Type
	unfinished []*class
}

// A composite is how a type was built. A collection's contents have its composite too.
type composite struct {
	name string
	args []*core.Type
}

func newTypeTable() typeTable {
	return typeTable{
		ids: map[*core.Type]int{}, composites: map[string]*core.Type{}, parts: map[*core.Type]composite{}, depths: map[*core.Type]int{},
		classOf: map[*core.Type]*class{}, enumOf: map[*core.Type]*enum{}, externals: map[string]*core.Type{},
	}
}

func (tt *typeTable) keyOf(types []*core.Type) string {
	var key []byte
	for _, t := range types {
		if tt.ids[t] == 0 {
			tt.ids[t] = len(tt.ids) + 1
		}
		key = append(strconv.AppendInt(key, int64(tt.ids[t]), 10), ' ')
	}
	return string(key)
}

// depthOver is how deep a type with these arguments nests.
func (tt *typeTable) depthOver(args []*core.Type) (depth int) {
	for _, t := range args {
		depth = max(depth, tt.depths[t])
	}
	return depth + 1
}

func (tt *typeTable) kindOf(t *core.Type) string { return tt.parts[t].name }

func typeName(t *core.Type) string { return "`" + spell(t) + "`" }

// spell writes a type. Types share their parts, so a long one is cut short.
func spell(t *core.Type) string {
	budget := 2 * source.MaxNesting
	var write func(t *core.Type) string
	list := func(types []*core.Type) string {
		names := make([]string, len(types))
		for i, part := range types {
			names[i] = write(part)
		}
		return strings.Join(names, ", ")
	}
	write = func(t *core.Type) string {
		switch budget--; {
		case budget < 0:
			return "..."
		case t.Name != "":
			return t.Name
		case t.Kind == core.KindArray, t.Kind == core.KindSeq:
			return "[" + write(t.Elem) + "]"
		case isOption(t):
			return "Option<" + list(t.Parts()) + ">"
		case isResult(t):
			return "Result<" + list(t.Parts()) + ">"
		case t.Kind == core.KindFunc:
			return "Func<" + list(t.Parts()) + ">"
		case isTuple(t):
			return "(" + list(t.Parts()) + ")"
		}
		return scalarNames[t]
	}
	return write(t)
}

// applied spells a generic type.
func applied(name string, args []*core.Type) string {
	const longest = 200
	if len(args) == 0 {
		return name
	}
	inside := spell(tupleOf(args))
	if inside = inside[1 : len(inside)-1]; len(inside) > longest {
		inside = "..."
	}
	return name + "<" + inside + ">"
}

func isEnum(t *core.Type) bool    { return t.Kind == core.KindSum && t.Name != "" && !t.Transparent }
func isOption(t *core.Type) bool  { return isBuiltInSum(t) && t.Variants[core.None].Fields == nil }
func isResult(t *core.Type) bool  { return isBuiltInSum(t) && t.Variants[core.Ok].Fields != nil }
func isTuple(t *core.Type) bool   { return t.Kind == core.KindRecord && t.Name == "" }
func isArray(t *core.Type) bool   { return t.Kind == core.KindArray && !t.Cell }
func isInteger(t *core.Type) bool { return t.Kind == core.KindInt }
func isFloat(t *core.Type) bool   { return t.Kind == core.KindFloat }
func isNumber(t *core.Type) bool  { return isInteger(t) || isFloat(t) || t == dec }

func isBuiltInSum(t *core.Type) bool { return t != nil && t.Kind == core.KindSum && t.Name == "" }

// isReference reports whether t is an array, a collection or a class, which == compares by identity.
func isReference(t *core.Type) bool { return t.Kind == core.KindArray || t.Transparent }

func holdsReference(t *core.Type) bool {
	return t.Contains(func(part *core.Type) bool { return part.Kind == core.KindArray })
}

func holdsFunction(t *core.Type) bool {
	return t.Contains(func(part *core.Type) bool { return part.Kind == core.KindFunc })
}

func payloadOf(sum *core.Type, variant int) *core.Type { return sum.Variants[variant].Fields[0].Type }

// variantOf finds the variant that a tag such as SM stands for, if t has it.
func variantOf(t *core.Type, tag string) (variant int, found bool) {
	switch tag {
	case "NN":
		return core.None, isOption(t)
	case "SM":
		return core.Some, isOption(t)
	case "OK":
		return core.Ok, isResult(t)
	case "ERR":
		return core.Err, isResult(t)
	}
	return 0, false
}

func tupleOf(types []*core.Type) *core.Type {
	t := &core.Type{Kind: core.KindRecord}
	for _, part := range types {
		t.Fields = append(t.Fields, core.Field{Type: part})
	}
	return t
}

// tupleField is the place of `Item1` and the like, or of a pair's `Key` or `Value`; else -1.
func tupleField(t *core.Type, property string) int {
	for i := range t.Fields {
		if property == fmt.Sprint("Item", i+1) || len(t.Fields) == 2 && property == []string{"Key", "Value"}[i] {
			return i
		}
	}
	return -1
}

func (f *function) compose(name string, at source.Span, args ...*core.Type) *core.Type {
	if slices.Contains(args, invalid) {
		return invalid
	}
	key := name + f.keyOf(args)
	if t := f.composites[key]; t != nil {
		return t
	}
	depth := f.depthOver(args)
	if name == tupleName { // which is built and compared part by part, so every part counts
		depth = 1
		for _, part := range args {
			depth += f.depths[part]
		}
	}
	if depth > source.MaxNesting {
		return f.fail(new(source.Diagnostics).TooDeep(at)).TypeOf()
	}
	var t *core.Type
	switch last := len(args) - 1; name {
	case "Option", nullableName:
		t = core.OptionOf(args[0])
	case "Result":
		t = core.ResultOf(args[0], args[1])
	case arrayName:
		t = core.ArrayOf(args[0])
	case tupleName:
		t = tupleOf(args)
	case funcName:
		t = core.FuncOf(args[:last], args[last])
	case dictionaryName:
		t = core.CellOf(library.MapOf(args[0], args[1], "", ""))
	case setName:
		t = core.CellOf(library.SetOf(args[0], "", ""))
	default:
		t = core.CellOf(core.SeqOf(args[0]))
	}
	if t.Cell {
		t.Name, f.parts[t.Elem], f.depths[t.Elem] = applied(name, args), composite{name, args}, depth
	}
	f.composites[key], f.parts[t], f.depths[t] = t, composite{name, args}, depth
	return t
}

// zero is the value of a variable or an element that is given none.
func (f *function) zero(t *core.Type, at source.Span) core.Operand {
	k := f.classOf[t]
	switch {
	case isEnum(t):
		if variant := slices.Index(f.enumOf[t].values, 0); variant >= 0 {
			return f.enumOf[t].constant(variant)
		}
	case k != nil && k.decl.kind == kindStruct:
		return f.blank(k)
	case k != nil, t.Cell:
		return f.fail(withHint(problemf(source.CodeType, at, "%s would start as null", typeName(t)), "give it a value, or write its type as `?"+spell(t)+"`"))
	case !isResult(t) && t.Kind != core.KindFunc:
		return f.anyValue(t)
	}
	return f.fail(withHint(problemf(source.CodeType, at, "%s has no zero to start from", typeName(t)), "give it a value"))
}

// anyValue is some value of type t, and its zero if it has one. The core wants a value on every path, even one that has failed.
func (f *function) anyValue(t *core.Type) core.Operand {
	switch k := f.classOf[t]; {
	case k != nil:
		return f.someObject(k, t)
	case t == dec:
		return decimalZero
	case isEnum(t):
		return f.enumOf[t].constant(max(slices.Index(f.enumOf[t].values, 0), 0))
	case t.Cell:
		return f.b.NewCell(t, f.anyValue(t.Elem), nowhere)
	case t.Kind == core.KindArray:
		return f.b.Op(core.OpMakeSeq, t, nowhere)
	case isResult(t):
		return f.b.OpN(core.OpMakeVariant, core.Ok, t, nowhere, f.anyValue(payloadOf(t, core.Ok)))
	case t.Kind == core.KindFunc:
		return f.someFunction(t)
	case t.Kind == core.KindRecord:
		fields := make([]core.Operand, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = f.anyValue(field.Type)
		}
		return f.b.Op(core.OpMakeRecord, t, nowhere, fields...)
	}
	return core.Const{Type: t}
}
