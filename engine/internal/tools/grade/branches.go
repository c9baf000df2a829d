package grade

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// mostBranches bounds the verifications that one comparison can cost.
const mostBranches = 40

// branches lists the choices that the learner wrote in a function's code, and in the code that it calls.
func (g *grader) branches(p *program, name string) (found []*core.If) {
	root := p.named(name)
	funcs := reach([]core.Stmt{root.Body}, nil)
	if !slices.Contains(funcs, root) {
		funcs = append(funcs, root)
	}
	for _, f := range funcs {
		if given := g.starter.named(f.Name); f.Imported || given != nil && !g.isOpen(f) && sameBody(given, f) {
			continue
		}
		core.WalkRun([]core.Stmt{f.Body}, func(s core.Stmt) {
			if choice, ok := s.(*core.If); ok && !choice.Span.IsZero() {
				found = append(found, choice)
			}
		})
	}
	return found
}

// reachBranches finds an input for each side of each of the answer's branches, by asserting that none gets there.
// unreached is a branch with a side for which there is neither an input nor a proof.
func (g *grader) reachBranches(name string) (inputs []fuzz.Input, unreached source.Span) {
	for n := range 2 * len(g.branches(g.answer, name)) {
		p := g.fresh(g.answer)
		choice := g.branches(p, name)[n/2]
		if n >= 2*mostBranches {
			return inputs, choice.Span
		}
		side := []*[]core.Stmt{&choice.Then, &choice.Else}[n%2]
		*side = slices.Insert(*side, 0, core.Stmt(&core.Check{Cond: core.False, Site: &core.Site{Kind: core.SiteAssert, Span: choice.Span}}))
		f := p.named(name)
		f.Ensures, f.HasContract = nil, true
		if failure, proved := ask(f, p).settle(func(core.Place) bool { return true }); failure != nil {
			inputs = append(inputs, failure.Input)
		} else if !proved && unreached.IsZero() {
			unreached = choice.Span
		}
	}
	return inputs, unreached
}
