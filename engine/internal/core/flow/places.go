package flow

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Places lists, in source order, every place where a run of f could fail. An
// endless run with no written measure has a place only once one is seen.
func (g *Graph) Places(f *core.Func) []core.Place {
	var places []core.Place
	seen := map[core.Place]bool{}
	add := func(place core.Place) {
		if !seen[place] {
			seen[place] = true
			places = append(places, place)
		}
	}
	for _, clause := range f.Ensures {
		add(core.Place{Site: clause.Site})
	}
	if f.Measure != nil {
		add(core.Place{Site: f.Measure.Site})
	}
	stated := map[core.Stmt]bool{} // in a Fact, which only repeats the calls that the run makes
	f.WalkRun(func(s core.Stmt) {
		if fact, ok := s.(*core.Fact); ok {
			core.Walk(fact.Code, func(inner core.Stmt) { stated[inner] = true })
		}
		if len(stated) > 0 && stated[s] {
			return
		}
		for _, site := range Sites(s) {
			add(core.Place{Site: site})
		}
		call, ok := s.(*core.Call)
		if !ok {
			return
		}
		if call.Func != nil {
			for _, clause := range call.Func.Requires {
				add(core.Place{Call: call, Site: clause.Site})
			}
		}
		if call.Func == nil || g.Has(call.Func, Fails) {
			add(core.Place{Call: call})
		}
	})
	slices.SortStableFunc(places, func(a, b core.Place) int { return SpanOf(a).Start - SpanOf(b).Start })
	return places
}

// SpanOf is where a place is in the text of its function.
func SpanOf(place core.Place) source.Span {
	if place.Call != nil {
		return place.Call.Span
	}
	return place.Site.Span
}

// Sites lists the sites of s itself.
func Sites(s core.Stmt) []*core.Site {
	var sites []*core.Site
	add := func(site *core.Site) {
		if site != nil {
			sites = append(sites, site)
		}
	}
	switch s := s.(type) {
	case *core.Assign:
		add(s.Site)
	case *core.Check:
		add(s.Site)
	case *core.Effect:
		add(s.Site)
	case *core.Nursery:
		add(s.Site)
	case *core.Store:
		for _, step := range s.Path {
			add(step.Site)
		}
	case *core.Loop:
		for _, clause := range s.Invariants {
			add(clause.Site)
		}
		if s.Measure != nil {
			add(s.Measure.Site)
		}
	}
	return sites
}

// Assigned lists the variables that s may assign, in the order they were made.
func Assigned(s core.Stmt) []*core.Var {
	var vars []*core.Var
	core.Walk([]core.Stmt{s}, func(s core.Stmt) { vars = append(vars, core.Writes(s)...) })
	return sortVars(vars)
}

// Read lists the variables that s may read, in the order they were made.
func Read(s core.Stmt) []*core.Var {
	var vars []*core.Var
	core.Walk([]core.Stmt{s}, func(s core.Stmt) {
		for _, operand := range core.Reads(s) {
			if v, ok := operand.(*core.Var); ok {
				vars = append(vars, v)
			}
		}
	})
	return sortVars(vars)
}

func sortVars(vars []*core.Var) []*core.Var {
	slices.SortFunc(vars, func(a, b *core.Var) int { return a.Index - b.Index })
	return slices.Compact(vars)
}
