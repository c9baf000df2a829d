package ingle

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

type kind uint8

const (
	kindBad     kind = iota // of something with an error, which causes no more
	kindUnknown             // the part of an expected type that isn't inferred yet
	kindUnit
	kindBool
	kindInt
	kindFloat
	kindString
	kindArray
	kindSlice
	kindChannel
	kindFunc
	kindStruct
	kindEnum
	kindInterface
	kindNewtype
	kindParam
	kindForeign // of a C pointer, or of what a module that we lack gives
)

// A typ is an Ingle type. Types are interned, so == compares them.
type typ struct {
	kind    kind
	name    string       // of a scalar or a type parameter
	decl    *namedType   // of a struct, enum, interface or newtype
	args    []*typ       // the element, the type arguments, or the parameters and then the result
	bounds  []*namedType // of a type parameter
	size    int          // how many types are inside it
	open    bool         // whether a type parameter is among them
	partial bool         // whether tUnknown is
	core    *core.Type   // see coreOf
}

var (
	tBad     = &typ{kind: kindBad, name: "?", core: core.Unit}
	tUnknown = &typ{kind: kindUnknown, name: "_", partial: true, core: core.Unit}
	tUnit    = &typ{kind: kindUnit, name: "nothing", core: core.Unit}
	tBool    = &typ{kind: kindBool, name: "bool", core: core.Bool}
	tInt     = &typ{kind: kindInt, name: "int", core: core.I64}
	tU64     = &typ{kind: kindInt, name: "u64", core: core.U64}
	tFloat   = &typ{kind: kindFloat, name: "float", core: core.F64}
	tForeign = &typ{kind: kindForeign, name: "Ptr", core: &core.Type{Kind: core.KindOpaque, Name: "Ptr"}}
	tString  = &typ{kind: kindString, name: "string", core: core.Bytes}
)

var scalarTypes = map[string]*typ{
	"bool": tBool, "string": tString, "int": tInt, "i64": tInt, "u64": tU64, "float": tFloat, "f64": tFloat,
	"i8":  {kind: kindInt, name: "i8", core: core.I8},
	"i16": {kind: kindInt, name: "i16", core: core.I16},
	"i32": {kind: kindInt, name: "i32", core: core.I32},
	"u8":  {kind: kindInt, name: "u8", core: core.U8},
	"u16": {kind: kindInt, name: "u16", core: core.U16},
	"u32": {kind: kindInt, name: "u32", core: core.U32},
	"f32": {kind: kindFloat, name: "f32", core: core.F32},
}

func (t *typ) is(kinds ...kind) bool { return slices.Contains(kinds, t.kind) }

func (t *typ) isNumber() bool { return t.is(kindInt, kindFloat) }

func (t *typ) isScalar() bool { return t.is(kindBool, kindInt, kindFloat, kindString) }

func (t *typ) isSequence() bool { return t.is(kindArray, kindSlice) }

// hasParts reports whether a value can be changed in place, so that `mut` lets a callee change it.
func (t *typ) hasParts() bool { return t.is(kindStruct, kindArray, kindInterface, kindParam) }

// underlying is the base of a newtype, and any other type itself.
func (t *typ) underlying() *typ {
	if t.kind == kindNewtype {
		return t.decl.base
	}
	return t
}

func (t *typ) elem() *typ { return t.args[0] }

func (t *typ) funcParams() []*typ { return t.args[:len(t.args)-1] }

func (t *typ) funcResult() *typ { return t.args[len(t.args)-1] }

func (t *typ) String() string { return t.spell((*typ).ownName) }

// ownName is that of a type parameter, or of a declared type without its arguments.
func (t *typ) ownName() string {
	if t.decl != nil {
		return t.decl.name
	}
	return t.name
}

// spell writes t as in source, with the given spelling for type parameters and declared types.
func (t *typ) spell(name func(*typ) string) string {
	list := func(types []*typ) string {
		names := make([]string, len(types))
		for i, arg := range types {
			names[i] = arg.spell(name)
		}
		return strings.Join(names, ", ")
	}
	switch {
	case t.kind == kindArray:
		return "[" + list(t.args) + "]"
	case t.kind == kindSlice:
		return "Slice<" + list(t.args) + ">"
	case t.kind == kindChannel:
		return "Channel<" + list(t.args) + ">"
	case t.kind == kindFunc && t.funcResult() == tUnit:
		return "fn(" + list(t.funcParams()) + ")"
	case t.kind == kindFunc:
		return "fn(" + list(t.funcParams()) + ") -> " + t.funcResult().spell(name)
	case len(t.args) > 0:
		return name(t) + "<" + list(t.args) + ">"
	}
	return name(t)
}

// Limits on what generics can grow to.
const (
	maxTypeSize = 400
	maxTypes    = 100_000
)

// A typeList is an interned list of types. The empty one is nil.
type typeList struct {
	rest *typeList
	last *typ
}

type typeKey struct {
	kind kind
	decl *namedType
	args *typeList
}

type interner struct {
	lists    map[typeList]*typeList
	interned map[typeKey]*typ
	spent    *spending // of the file being worked on
}

// spending counts what a file has used of each limit.
type spending struct{ types, instances, instanceBytes, errors int }

func newInterner() interner {
	return interner{map[typeList]*typeList{}, map[typeKey]*typ{}, &spending{}}
}

func (in *interner) listOf(types []*typ) (list *typeList) {
	for _, t := range types {
		key := typeList{list, t}
		if list = in.lists[key]; list == nil {
			list = &typeList{key.rest, t}
			in.lists[key] = list
		}
	}
	return list
}

// compose is the one type of this kind with these arguments.
func (in *interner) compose(k kind, decl *namedType, args ...*typ) *typ {
	if slices.Contains(args, tBad) {
		return tBad
	}
	key := typeKey{k, decl, in.listOf(args)}
	if t := in.interned[key]; t != nil {
		return t
	}
	t := &typ{kind: k, decl: decl, args: slices.Clone(args)}
	for _, arg := range args {
		t.size += 1 + arg.size
		t.open, t.partial = t.open || arg.open, t.partial || arg.partial
	}
	if t.size > maxTypeSize {
		passLimit("a type here has more than the limit of %d parts", maxTypeSize)
	}
	if in.spent.types++; in.spent.types > maxTypes {
		passLimit("the file needs more than the limit of %d types", maxTypes)
	}
	in.interned[key] = t
	return t
}

func (in *interner) apply(decl *namedType, args ...*typ) *typ {
	return in.compose(decl.kind, decl, args...)
}

// bindings give types to type parameters: the one in params stands for the one in types, if that is known.
type bindings struct{ params, types []*typ }

func unbound(params []*typ) bindings {
	return bindings{params, slices.Repeat([]*typ{tUnknown}, len(params))}
}

// bindingsOf says what the parameters of a struct or enum stand for in t.
func bindingsOf(t *typ) bindings { return bindings{t.decl.params, t.args} }

func (in *interner) substitute(t *typ, b bindings) *typ {
	if !t.open {
		return t
	}
	if t.kind == kindParam {
		if i := slices.Index(b.params, t); i >= 0 {
			return b.types[i]
		}
		return t
	}
	args := make([]*typ, len(t.args))
	for i, arg := range t.args {
		args[i] = in.substitute(arg, b)
	}
	return in.compose(t.kind, t.decl, args...)
}

// infer binds the parameters in pattern to what stands in their place in
// actual. A binding is replaced only while part of it is unknown.
func (b bindings) infer(pattern, actual *typ) {
	if i := slices.Index(b.params, pattern); i >= 0 {
		if b.types[i].partial && fits(actual, b.types[i]) && actual != tUnknown {
			b.types[i] = actual
		}
		return
	}
	if pattern.open && (sameShape(pattern, actual) || pattern.isSequence() && actual.isSequence()) {
		for i, arg := range pattern.args {
			b.infer(arg, actual.args[i])
		}
	}
}

func sameShape(a, b *typ) bool {
	return a.kind == b.kind && a.decl == b.decl && len(a.args) == len(b.args)
}

// fits reports whether t is want, as far as want is known.
func fits(t, want *typ) bool {
	if t == want || want == tUnknown {
		return true
	}
	return want.partial && sameShape(t, want) && slices.EqualFunc(t.args, want.args, fits)
}
