package calor

import (
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Calor's types are core types, each made once so that == compares them.
var (
	str  = core.Units16
	char = &core.Type{Kind: core.KindInt, Bits: 16}
	// invalid is the type of poison, which stands for an expression with an error.
	invalid = &core.Type{Kind: core.KindUnit}
	poison  = core.Const{Type: invalid}
)

var scalarNames = map[*core.Type]string{
	core.Unit: "void", core.Bool: "bool", str: "str", char: "char", core.F32: "f32", core.F64: "f64",
	core.I8: "i8", core.I16: "i16", core.I32: "i32", core.I64: "i64", core.U8: "u8", core.U16: "u16", core.U32: "u32", core.U64: "u64",
}

var scalarTypes = func() map[string]*core.Type {
	types := map[string]*core.Type{
		"int": core.I32, "long": core.I64, "short": core.I16, "sbyte": core.I8, "byte": core.U8, "ushort": core.U16,
		"uint": core.U32, "ulong": core.U64, "string": str, "float": core.F64, "double": core.F64,
	}
	for t, name := range scalarNames {
		types[name] = t
	}
	return types
}()

func typeName(t *core.Type) string { return "`" + spell(t) + "`" }

func spell(t *core.Type) string {
	switch {
	case t.Kind == core.KindArray:
		return "[" + spell(t.Elem) + "]"
	case isOption(t):
		return "Option<" + spell(payloadOf(t, core.Some)) + ">"
	case isResult(t):
		return "Result<" + spell(payloadOf(t, core.Ok)) + ", " + spell(payloadOf(t, core.Err)) + ">"
	case isEnum(t):
		return t.Name
	}
	return scalarNames[t]
}

func isEnum(t *core.Type) bool    { return t.Kind == core.KindSum && t.Name != "" }
func isOption(t *core.Type) bool  { return isBuiltInSum(t) && t.Variants[core.None].Fields == nil }
func isResult(t *core.Type) bool  { return isBuiltInSum(t) && t.Variants[core.Ok].Fields != nil }
func isInteger(t *core.Type) bool { return t.Kind == core.KindInt }
func isFloat(t *core.Type) bool   { return t.Kind == core.KindFloat }
func isNumber(t *core.Type) bool  { return isInteger(t) || isFloat(t) }

func isBuiltInSum(t *core.Type) bool { return t != nil && t.Kind == core.KindSum && t.Name == "" }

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

// A composite is an array, an Option or a Result, named as a typeExpr names it.
type composite struct {
	name          string
	first, second *core.Type
}

var compositeArity = map[string]int{"[]": 1, "Option": 1, "Result": 2}

func (f *function) compose(key composite, at source.Span) *core.Type {
	if key.first == invalid || key.second == invalid {
		return invalid
	}
	if t := f.composites[key]; t != nil {
		return t
	}
	depth := 1 + max(f.depths[key.first], f.depths[key.second])
	if depth > source.MaxNesting {
		return f.fail(new(source.Diagnostics).TooDeep(at)).TypeOf()
	}
	var t *core.Type
	switch key.name {
	case "Option":
		t = core.OptionOf(key.first)
	case "Result":
		t = core.ResultOf(key.first, key.second)
	default:
		t = core.ArrayOf(key.first)
	}
	f.composites[key], f.depths[t] = t, depth
	return t
}

// resolveValue is resolve for a type that can't be void.
func (f *function) resolveValue(e *typeExpr) *core.Type {
	t := f.resolve(e)
	if t == core.Unit {
		return f.failf(source.CodeType, e.span, "only a function's result can be `void`").TypeOf()
	}
	return t
}

func (f *function) resolve(e *typeExpr) *core.Type {
	if arity := compositeArity[e.text]; arity > 0 && f.enums[e.text] == nil {
		if len(e.args) != arity {
			return f.failf(source.CodeArity, e.span, "`%s` takes %s, but has %d", e.text, plural(arity, "type"), len(e.args)).TypeOf()
		}
		key := composite{name: e.text, first: f.resolveValue(e.args[0])}
		if arity == 2 {
			key.second = f.resolveValue(e.args[1])
		}
		return f.compose(key, e.span)
	}
	if declared := f.enums[e.text]; declared != nil && e.args == nil {
		return f.enumType(declared)
	}
	if t := scalarTypes[strings.ToLower(e.text)]; t != nil && e.args == nil {
		return t
	}
	if problem := f.module.refused[e.text]; problem != nil {
		return f.dependOn(e.text, f.reason(problem)).TypeOf()
	}
	return f.fail(f.unknownType(e)).TypeOf()
}

var (
	collectionTypes = setOf("List Dict Dictionary HashSet Set Queue Stack IEnumerable IList IReadOnlyList Seq")
	dotNetTypes     = setOf("object any dynamic datetime DateTime TimeSpan Guid StringBuilder Task Action Exception")
)

func (f *function) unknownType(e *typeExpr) *source.Diagnostic {
	switch {
	case collectionTypes[e.text]:
		return withHint(refusal(e.span, "collections (`"+e.text+"`)"), "an array is written `[i32]`")
	case e.text == "decimal" || e.text == "dec":
		return refusal(e.span, "`decimal` numbers")
	case e.args != nil:
		return refusal(e.span, "generic types (`"+e.text+"`)")
	case dotNetTypes[e.text] || strings.Contains(e.text, "."):
		return refusal(e.span, ".NET types (`"+e.text+"`)")
	}
	return withHint(problemf(source.CodeUndefined, e.span, "there is no type `%s`", e.text),
		suggest(f.compiler, e.text, f.enums, slices.Collect(maps.Keys(scalarTypes))...))
}

// An enum is a sum with one variant for each distinct value, as members with one value are equal.
type enum struct {
	name     string
	typ      *core.Type
	variants map[string]int // of each member
	values   []int64        // of each variant
	family   []check.Case
	number   *core.Func // gives a variant's value; made on first use
	broken   string
}

func (c *compiler) declareEnum(decl *enumDecl) {
	e := &enum{name: decl.name.text, typ: &core.Type{Kind: core.KindSum, Name: decl.name.text}, variants: map[string]int{}}
	duplicate := func(n name) {
		problem := problemf(source.CodeDuplicate, n.span, "`%s` is declared twice", n.text)
		report(c.diags, problem)
		e.broken = c.reason(problem)
	}
	if decl.problem != nil {
		e.broken = c.reason(decl.problem)
	} else if c.enums[e.name] != nil {
		duplicate(decl.name)
	}
	byValue := map[int64]int{}
	for _, m := range decl.members {
		if _, taken := e.variants[m.name.text]; taken {
			duplicate(m.name)
		}
		if _, taken := byValue[m.value]; !taken {
			byValue[m.value] = len(e.values)
			e.values, e.typ.Variants = append(e.values, m.value), append(e.typ.Variants, core.Variant{Name: m.name.text})
		}
		e.variants[m.name.text] = byValue[m.value]
	}
	e.family = check.FamilyOf(e.typ, e.name+".")
	c.enums[e.name] = e
}

func (f *function) enumType(e *enum) *core.Type {
	if e.broken != "" {
		return f.dependOn(e.name, e.broken).TypeOf()
	}
	return e.typ
}

func (f *function) member(e *enum, member string, at source.Span) core.Operand {
	if f.enumType(e) == invalid {
		return poison
	}
	if variant, found := e.variants[member]; found {
		return core.Const{Type: e.typ, Value: value.Variant(variant)}
	}
	return f.fail(withHint(problemf(source.CodeUndefined, at, "`%s` has no member `%s`", e.name, member), suggest(f.compiler, member, e.variants)))
}

// enumNumber is the I64 value of an enum's member.
func (f *function) enumNumber(x core.Operand, at source.Span) core.Operand {
	e := f.enums[x.TypeOf().Name]
	if e.number == nil {
		e.number = core.NewFunc("cast", core.RoleLibrary, core.I64)
		b, member, last := core.NewBuilder(e.number), e.number.NewParam("member", e.typ), len(e.values)-1
		b.Body(func() {
			for variant, n := range e.values[:last] {
				b.If(b.Is(member, variant), nowhere, func() { b.Return(core.IntConst(core.I64, n), nowhere) }, nil)
			}
			b.Return(core.IntConst(core.I64, e.values[last]), nowhere)
		})
	}
	return f.b.Call(e.number, at, x)
}

// zero is the value of a variable or an element that is given none.
func (f *function) zero(t *core.Type, at source.Span) core.Operand {
	switch {
	case t.Kind == core.KindArray:
		return f.b.Op(core.OpMakeSeq, t, at)
	case isEnum(t):
		if variant := slices.Index(f.enums[t.Name].values, 0); variant >= 0 {
			return core.Const{Type: t, Value: value.Variant(variant)}
		}
	case !isResult(t):
		return core.Const{Type: t}
	}
	return f.fail(withHint(problemf(source.CodeType, at, "%s has no zero to start from", typeName(t)), "give it a value"))
}
