package ingle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (f *body) arrayLiteral(e *arrayLit, want *typ) val {
	// The literal is checked as a call of `fn<T>(T, T, ...) -> [T]`.
	elem := &typ{kind: kindParam, name: "T", open: true}
	bound, args := unbound([]*typ{elem}), make([]argument, len(e.items))
	if want.kind == kindArray {
		bound.types[0] = want.elem()
	} else if want == tBad {
		bound.types[0] = tBad
	}
	for i, item := range e.items {
		args[i].value = item
	}
	items, ok := f.arguments(slices.Repeat([]param{{typ: elem, mode: "move"}}, len(args)), bound, call{at: e.at, args: args})
	if want == tForeign {
		f.assumeForeign(bound)
	}
	if ok && bound.types[0].partial {
		f.errorf(source.CodeType, e.at, "the type of this empty array can't be inferred").Hint = "annotate it: `let xs: [int] = []`"
		ok = false
	}
	if !ok || bound.types[0] == tBad {
		return bad(e.at)
	}
	t := f.compose(kindArray, nil, bound.types[0])
	if len(items) == 0 {
		return val{op: core.Const{Type: f.coreOf(t)}, typ: t, at: e.at}
	}
	return val{op: f.b.Op(core.OpMakeSeq, f.coreOf(t), e.at, operandsOf(items)...), typ: t, at: e.at}
}

func (f *body) structLiteral(e *structLit, want *typ) val {
	c := call{at: e.at, args: e.fields, want: want}
	decl := f.findType(e.typ.name.text)
	if alias := e.typ.module; alias != nil {
		decl = nil
		if from := f.imports[alias.text]; from != nil && !isPrivate(e.typ.name.text) {
			decl = from.types[e.typ.name.text]
		}
	}
	inferred := decl != nil && len(decl.params) > 0 && len(e.typ.args) == 0
	if !inferred {
		c.want = f.resolveType(e.typ)
		decl = c.want.decl
	} else if f.referToType(e.typ.name, decl); !f.usableType(decl) {
		c.want = tBad
	}
	switch {
	case c.want == tBad:
		return f.abandon(c)
	case !inferred && c.want == tForeign:
		return f.unknownCall(e.typ.name.text, c)
	case decl == nil || decl.kind != kindStruct:
		f.errorf(source.CodeType, e.typ.at, "`%s` is not a struct", e.typ.name.text)
		return f.abandon(c)
	}
	fields, t := f.fieldValues(decl.name, decl, decl.fields, c)
	if t == tBad {
		return bad(e.at)
	}
	f.checkSize(t, e.at)
	if decl.table {
		return f.emptyTable(t, fields, e.at)
	}
	return f.fresh(val{op: f.b.Op(core.OpMakeRecord, f.coreOf(t), e.at, fields...), typ: t, at: e.at})
}

// fieldValues lowers the arguments of a struct literal or a variant, in the
// order of the fields, and infers the type that is made.
func (f *body) fieldValues(name string, decl *namedType, fields []field, c call) ([]core.Operand, *typ) {
	if decl.kind == kindStruct || len(c.args) > 0 && c.args[0].label != nil {
		ordered, ok := f.byLabel(name, fields, c)
		if !ok {
			return nil, f.abandon(c).typ
		}
		c.args = ordered
	}
	s := &signature{name: name, typeParams: decl.params, result: decl.self}
	for _, field := range fields {
		s.params = append(s.params, param{field.name, field.typ, "move"})
	}
	checked, ok := f.checkCall(s, c)
	if !ok {
		return nil, tBad
	}
	return operandsOf(checked.args), checked.result
}

func (f *body) byLabel(name string, fields []field, c call) (ordered []argument, ok bool) {
	ordered, errors := make([]argument, len(fields)), f.diags.Len()
	places := make(map[string]int, len(fields))
	for i, field := range fields {
		places[field.name] = i
	}
	for _, arg := range c.args {
		if arg.label == nil {
			f.errorf(source.CodeSyntax, arg.value.span(), "name every field of `%s`, or none", name)
		} else if i, found := places[arg.label.text]; !found {
			f.errorf(source.CodeUndefined, arg.label.at, "`%s` has no field `%s`", name, arg.label.text).Hint = f.suggest(arg.label.text, maps.Keys(places))
		} else if ordered[i].value != nil {
			f.errorf(source.CodeDuplicate, arg.label.at, "the field `%s` is given twice", arg.label.text)
		} else {
			ordered[i].value = arg.value
			f.refer(*arg.label, fields[i].at, fields[i].typ.String)
		}
	}
	const mostNamed = 8
	var missing []string
	for i, field := range fields {
		if ordered[i].value == nil && len(missing) < mostNamed {
			missing = append(missing, "`"+field.name+"`")
		}
	}
	if f.diags.Len() == errors && len(missing) > 0 {
		f.errorf(source.CodeArity, c.at, "this `%s` lacks %s", name, strings.Join(missing, ", ")).Hint = "give every field a value"
	}
	return ordered, f.diags.Len() == errors
}

// findVariant prefers the wanted enum, since a file may reuse the names of the built-in variants.
func (f *body) findVariant(name string, want *typ) *variant {
	if want.kind == kindEnum && want.decl.variantIndex[name] != nil {
		return want.decl.variantIndex[name]
	}
	return cmp.Or(f.variants[name], f.prelude.variants[name])
}

func (f *body) qualifiedVariant(enum *namedType, c call) val {
	name := c.name
	if v := enum.variantIndex[name.text]; v != nil {
		return f.construct(v, c)
	}
	if f.usableType(enum) {
		f.errorf(source.CodeUndefined, name.at, "`%s` has no variant `%s`", enum.name, name.text).Hint = f.suggest(name.text, maps.Keys(enum.variantIndex))
	}
	return f.abandon(c)
}

func (f *body) construct(v *variant, c call) val {
	v = f.asRestated(v)
	f.refer(c.name, v.at, v.String)
	if own := f.types[v.enum.name]; !f.usableType(v.enum) || own != nil && !f.usableType(own) || !f.notSpawned(c) {
		return f.abandon(c)
	}
	payload, t := f.fieldValues(v.name, v.enum, v.fields, c)
	switch {
	case t == tBad:
		return bad(c.at)
	case len(payload) == 0:
		return val{op: core.Const{Type: f.coreOf(t), Value: value.Variant(v.index)}, typ: t, at: c.at}
	}
	return f.fresh(val{op: f.b.OpN(core.OpMakeVariant, v.index, f.coreOf(t), c.at, payload...), typ: t, at: c.at})
}

// wrap lowers `Cents(5)`.
func (f *body) wrap(newtype *namedType, c call) val {
	if f.referToType(c.name, newtype); !f.usableType(newtype) {
		return f.abandon(c)
	}
	if !f.plainCall(newtype.name, 1, c) {
		return bad(c.at)
	}
	base := f.expect(c.args[0].value, newtype.base)
	if newtype.refinement != nil {
		message := fmt.Sprintf("refinement violated constructing '%s' (line %d)", newtype.name, f.file.Line(c.at.Start))
		f.b.Check(f.b.Call(newtype.refinement, c.at, base.op), fault(c.at, "refinement_violation", message))
	}
	return val{op: f.b.Op(core.OpMove, f.coreOf(newtype.self), c.at, base.op), typ: newtype.self, at: c.at}
}

func (f *body) interpolate(e *interpolation) val {
	var joined core.Operand
	for _, part := range e.parts {
		if piece := f.show(f.value(part, tUnknown)); joined == nil {
			joined = piece
		} else {
			joined = f.b.Op(core.OpConcat, core.Bytes, e.at, joined, piece)
		}
	}
	return val{op: joined, typ: tString, at: e.at}
}

// show is v as a string.
func (f *body) show(v val) core.Operand {
	switch v = f.assume(v, tString); v.typ.underlying().kind {
	case kindBad:
		return text("")
	case kindString:
		if v.typ == tString {
			return v.op
		}
		return f.b.Op(core.OpMove, core.Bytes, v.at, v.op)
	case kindInt:
		return library.IntToText(f.b, core.Bytes, v.op, v.at)
	case kindFloat:
		return f.b.Apply(floatTextPrim, core.Bytes, v.at, v.op)
	case kindBool:
		return f.b.Choose(core.Bytes, v.op, nowhere, func() core.Operand { return text("true") }, func() core.Operand { return text("false") })
	}
	if !isShowable(v.typ) {
		f.errorf(source.CodeType, v.at, "a string can't interpolate `%s`", v.typ).Hint = cmp.Or(showHints[v.typ.kind], "interpolate its parts")
		return text("")
	}
	return f.coerce(f.callFunction(f.declaredMethod(v.typ, "show"), call{at: v.at, receiver: &v, want: tString}), tString).op
}

var showHints = map[kind]string{
	kindStruct: "give it a method `fn show(self) -> string`, or interpolate its fields",
	kindEnum:   "turn it into a string with `match`",
	kindParam:  "add the bound `Show`",
}
