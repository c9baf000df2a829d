package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// withoutNaN lists the guards that a parameter equals itself, and then that all do.
func (s *suggester) withoutNaN() (guards []guard) {
	for i, param := range s.f.Params {
		if holds := s.c.Reflexive(i); holds != nil {
			text := param.Name + " == " + param.Name
			if s.program.Notation.Prefix {
				text = "(== " + param.Name + " " + param.Name + ")"
			}
			guards = append(guards, guard{cond: holds, text: text})
		}
	}
	if len(guards) > 1 {
		guards = append(guards, s.all(guards))
	}
	return guards
}

// hasNaN reports whether an argument of in doesn't equal itself.
func (a *analysis) hasNaN(in fuzz.Input) bool {
	for i, param := range a.f.Params {
		if vcgen.MayBeIrreflexive(param.Type) && !library.Equal(param.Type, in.Args[i], in.Args[i]) {
			return true
		}
	}
	return false
}

// suggestNoNaN is a guard from withoutNaN under which p is proved, by induction if need be; or "".
func (a *analysis) suggestNoNaN(p *place) string {
	if a.first == nil || !a.hasNaN(p.failure.Input) {
		return ""
	}
	c := a.first
	goals := goalsByPlace(c)[p.Place]
	s := a.newSuggester(c, goals)
	if s == nil {
		return ""
	}
	for _, g := range s.withoutNaN() {
		if s.suffices(g) {
			return g.text
		}
		if len(c.Cuts) > 0 && !slices.ContainsFunc(goals, func(goal vcgen.Goal) bool {
			a.supply(c)
			return a.library.Prove(c, vcgen.Question{Point: goal.Point, Bad: a.b.And(g.cond, goal.Bad)}) == nil
		}) {
			return g.text
		}
	}
	return ""
}
