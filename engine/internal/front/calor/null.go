package calor

import (
	"cmp"
	"slices"
	"strings"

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

// alwaysSets reports whether every constructor assigns a field before anything can read it.
func (k *class) alwaysSets(field string) bool {
	if k.setBy == nil {
		k.setBy = []map[string]bool{}
		for _, method := range k.decl.methods {
			if method.kind == kindConstructor && (method.chained == nil || method.chained.target.text != "this") {
				k.setBy = append(k.setBy, k.decl.setFirst(method))
			}
		}
	}
	return len(k.setBy) > 0 && !slices.ContainsFunc(k.setBy, func(set map[string]bool) bool { return !set[field] })
}

// setFirst gives the fields that a constructor's outermost statements assign before it names them otherwise,
// and before it returns or lets other code see the object.
func (d *classDecl) setFirst(constructor *funcDecl) map[string]bool {
	params, code := map[string]bool{}, setOf("this base self")
	for _, p := range constructor.params {
		params[p.name.text] = true
	}
	for _, m := range d.methods {
		code[strings.TrimPrefix(m.name.text, getterPrefix)] = !m.static
	}
	memberOf := func(n name) string {
		if parts := n.parts(); isThis(parts[0].text) && len(parts) > 1 {
			return parts[1].text
		} else if params[parts[0].text] {
			return ""
		}
		return n.head()
	}
	set, named, mentions := map[string]bool{}, map[string]int{}, constructor.mentions
	for _, s := range constructor.body {
		a, assigns := s.(*assignment)
		if !assigns {
			continue
		}
		for ; len(mentions) > 0 && mentions[0].span.Start < a.span.End; mentions = mentions[1:] {
			if code[memberOf(mentions[0])] {
				return set
			}
			named[memberOf(mentions[0])]++
		}
		if constructor.firstReturn != 0 && constructor.firstReturn < a.span.Start {
			break
		}
		if target, isName := a.target.(*name); isName && named[memberOf(*target)] == 1 && target.last().text == memberOf(*target) {
			set[memberOf(*target)] = true
		}
	}
	return set
}

// endChains lets null end any chain of objects that would otherwise be endless, and then fills in the records.
func endChains(batch []*class) {
	finite := map[*class]bool{}
	var ends func(t *core.Type) bool
	ends = func(t *core.Type) bool {
		switch k := batch[0].classOf[t]; {
		case k != nil:
			return k.simplest != nil
		case isTuple(t):
			return !slices.ContainsFunc(t.Parts(), not(ends))
		case isResult(t):
			return ends(payloadOf(t, core.Ok))
		}
		return true
	}
	for changed := true; changed; {
		changed = false
		for _, k := range slices.Backward(batch) { // a class is usually met before those that it holds
			if !finite[k] && !slices.ContainsFunc(k.fields, func(f *field) bool { return !ends(f.typ) }) {
				finite[k], changed = true, true
			}
			if i := slices.IndexFunc(k.family, func(member *class) bool { return finite[member] }); k.simplest == nil && i >= 0 {
				k.simplest, changed = k.family[i], true
			}
		}
	}
	for _, k := range batch {
		for _, f := range k.ownFields {
			if !ends(f.typ) {
				f.typ = k.checker().compose(nullableName, f.span, f.typ)
			}
		}
	}
	for _, k := range batch {
		k.simplest = cmp.Or(k.simplest, k.family[0])
		for _, f := range k.fields {
			k.record().Fields = append(k.record().Fields, core.Field{Name: f.name.text, Type: f.typ})
		}
	}
}

// allowNullFromUnknown lets the unknown call that has just given x give null, if the variable that it is for is tested for that.
func (f *function) allowNullFromUnknown(variable name, x core.Operand) {
	if made := f.lastUnknown; made != nil && x == core.Operand(made.Dst) && f.module.tested[variable.text] {
		made.Dst.Type = f.orNull(made.Dst.Type, variable.span)
	}
}
