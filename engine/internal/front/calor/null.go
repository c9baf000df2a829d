package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Null is the None of an Option. A plain reference is never null, so a place that the text shows
// may hold null gets an Option's type, and using one as the reference fails if it is None.

// canBeNull reports whether .NET has null among the values of t.
func (tt *typeTable) canBeNull(t *core.Type) bool {
	k := tt.classOf[t]
	return isReference(t) || t == str || t == exception || k != nil && k.decl.kind == kindRecord
}

// orNull is the type of a place for a t that may hold null.
func (f *function) orNull(t *core.Type, at source.Span) *core.Type {
	if !f.canBeNull(t) {
		return t
	}
	return f.compose(nullableName, at, t)
}

func (f *function) isNull(e expr) bool {
	_, declared := f.scopes.Lookup("null")
	n, isName := e.(*name)
	return isName && n.text == "null" && !declared
}

func (f *function) null(want *core.Type, at source.Span) core.Operand {
	switch {
	case want == invalid:
		return poison
	case want == nil || want == core.Unit:
		return f.fail(withHint(problemf(source.CodeType, at, "the type of this `null` can't be inferred"), "declare the type, as in `§B{name:?str} null`"))
	case isOption(want), f.isExternal(want):
		return f.anyValue(want)
	}
	return f.fail(withHint(problemf(source.CodeType, at, "expected %s, found `null`", typeName(want)), "where null is meant, write the type as `?"+spell(want)+"`"))
}

// dereference is the reference in x, which fails if it is null. Any other value is unchanged.
func (f *function) dereference(x core.Operand, at source.Span) core.Operand {
	if t := x.TypeOf(); !isOption(t) || !f.canBeNull(payloadOf(t, core.Some)) && !f.isExternal(payloadOf(t, core.Some)) {
		return x
	}
	f.check(f.b.Is(x, core.Some), &core.Site{Kind: core.SiteFault, Span: at, Code: faultNull, Message: "this is null"})
	return f.b.Payload(x, core.Some, 0)
}

// unwrap is the payload of an Option or a Result, which fails on the other variant.
func (f *function) unwrap(x core.Operand, variant int, at source.Span) core.Operand {
	f.check(f.b.Is(x, variant), &core.Site{Kind: core.SiteFault, Span: at, Code: faultState, Message: "there is no value in this " + spell(x.TypeOf())})
	return f.b.Payload(x, variant, 0)
}

func (f *function) compareWithNull(op string, x core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case isOption(t) && op == "==":
		return f.b.Is(x, core.None)
	case isOption(t):
		return f.b.Is(x, core.Some)
	case f.isExternal(t) || t.Kind == core.KindOpaque:
		return f.unknown("comparison with null", core.Bool, at, x)
	case op == "==":
		return core.False
	}
	return core.True
}

// coalesce lowers `(?? x fallback)`.
func (f *function) coalesce(o *operation) core.Operand {
	x := f.value(o.operands[0], nil)
	t := x.TypeOf()
	if f.isExternal(t) {
		return f.unknown("??", nil, o.span, x, f.value(o.operands[1], t))
	}
	if !isOption(t) {
		f.b.Code(func() { f.typed(o.operands[1], t) }) // never run, but its errors count
		return x
	}
	var fallback core.Operand
	code := f.b.Code(func() { fallback = f.value(o.operands[1], t) })
	if !isOption(fallback.TypeOf()) {
		t = payloadOf(t, core.Some)
	}
	return f.b.Choose(t, f.b.Is(x, core.Some), o.span, func() core.Operand { return f.coerce(f.b.Payload(x, core.Some, 0), t, o.span) }, func() core.Operand {
		f.emit(code)
		return f.coerce(fallback, t, o.operands[1].at())
	})
}
