package core

import "slices"

// This file holds Validate's rules for hints, measures, uses and old.

// specification runs check where ghosts may be read.
func (v *validator) specification(check func()) {
	outer := v.inSpec
	v.inSpec = true
	check()
	v.inSpec = outer
}

func (v *validator) measure(m *Measure) {
	if m == nil {
		return
	}
	v.checkSite(m.Site)
	v.require(len(m.Parts) > 0 && m.Site.Kind == SiteTermination, "a measure needs parts and a termination site")
	for _, part := range m.Parts {
		v.specification(func() {
			t := v.expr(part, nil)
			sized := t.Kind == KindString || t.Kind == KindRecord || t.Kind == KindSum || isList(t)
			v.require(t.Kind == KindInt || sized, "the measure %s is no integer and has no size", part.Value)
		})
	}
}

func (v *validator) hint(s *Hint) {
	before := slices.Clone(v.assigned)
	v.specification(func() { v.enclosed(s.Body, true, func() {}) })
	WalkRun(s.Body, func(inner Stmt) {
		_, isEffect := inner.(*Effect)
		v.require(!isEffect, "a hint has an effect")
		for _, x := range Writes(inner) {
			if x.Ghost && v.assigned.has(x) {
				before.add(x)
			}
		}
	})
	v.assigned = before
}

func (v *validator) uses(uses []*Use) {
	for _, use := range uses {
		v.stmt(use)
	}
	v.at = nil
}

func (v *validator) use(s *Use) {
	v.linked(s.Func)
	assigned := slices.Clone(v.assigned)
	v.specification(func() {
		v.enclosed(s.Code, false, func() {
			args, params := v.readAll(s.Args), varTypes(s.Func.Params)
			v.require(are(args, params...), "passes %s for %s", typeNames(args), typeNames(params))
		})
	})
	v.assigned = assigned
}

func (v *validator) old(s *Old) {
	outer := v.inOld
	v.inOld = map[*Var]bool{}
	for _, x := range slices.Concat(v.fn.Captures, v.fn.Params, v.bound) {
		v.inOld[x] = true
	}
	t := v.expr(s.Expr, nil)
	v.inOld = outer
	v.require(Identical(t, s.Dst.Type), "gives %s, not %s", typeName{t}, typeName{s.Dst.Type})
	v.require(!t.Contains(func(t *Type) bool { return t.Kind == KindArray }), "gives an array")
}
