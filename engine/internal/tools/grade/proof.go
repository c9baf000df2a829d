package grade

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
)

// In an exercise of kind Prove the claim is true, so no run can expose a cheat. One that assumes
// the goal has to be ruled out by its form: `requires goal`, or `ensures goal || overflows`.

// additionsAsHints has each invariant, and each ensures that the starter lacks, count as if it were in
// a comment. The prover then concludes nothing from a run's having got past it without an overflow.
func (g *grader) additionsAsHints(p *program) {
	for _, f := range p.declared {
		given := g.starter.named(f.Name)
		if given == nil || f.Broken != "" {
			continue
		}
		added := unsaid(given, given.Ensures, f, f.Ensures)
		f.Walk(func(s core.Stmt) {
			if loop, ok := s.(*core.Loop); ok {
				added = append(added, loop.Invariants...)
			}
		})
		for _, clause := range added {
			clause.Hint = true
		}
	}
}

func (g *grader) checkNothingAssumed(before, after *core.Func) *Finding {
	added := unsaid(before, before.Requires, after, after.Requires)
	if len(added) == 0 {
		return nil
	}
	span := added[0].Site.Span
	return g.answer.at(span, "A requires is assumed, and not proved. So `%s` has to keep just the ones that it had, and `%s` is new. %s",
		after.Name, g.answer.Excerpt(span), g.whatToChange())
}

// checkProof asks for a proof of the answer's contract, and of the starter's if that has been reworded.
func (g *grader) checkProof(name string) *Finding {
	if found := g.checkProved(name); found != nil {
		return found
	}
	return g.checkSuffices(g.starter, name)
}
