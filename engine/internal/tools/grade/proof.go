package grade

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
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
		if slices.Contains(g.claims, f.Name) {
			bodyAsHint(f)
		}
	}
}

// bareClaims names the functions that state a law over the body `true`.
func bareClaims(p *program) (names []string) {
	for _, f := range p.declared {
		bare := f.Result.Type.Kind == core.KindBool && len(f.Ensures) > 0
		core.Walk(f.Body.Body, func(s core.Stmt) {
			assign, assigns := s.(*core.Assign)
			_, exits := s.(*core.Exit)
			bare = bare && (exits || assigns && assign.Op == core.OpMove && assign.Args[0] == core.Operand(core.True))
		})
		if bare {
			names = append(names, f.Name)
		}
	}
	return names
}

// bodyAsHint makes a lemma's body a hint before `true`, unless it does something that no hint may.
func bodyAsHint(f *core.Func) {
	assigned := flow.Assigned(f.Body)
	if hasEffects(f) || arrayWrite(f) != nil ||
		slices.ContainsFunc(f.Params, func(param *core.Var) bool { return slices.Contains(assigned, param) }) ||
		slices.ContainsFunc(f.Ensures, func(clause *core.Clause) bool { return readsLocal(f, clause) }) {
		return
	}
	f.Body = &core.Block{Body: []core.Stmt{
		&core.Hint{Body: []core.Stmt{f.Body}},
		&core.Assign{Dst: f.Result, Op: core.OpMove, Args: []core.Operand{core.True}},
	}}
}

func hasEffects(root *core.Func) (found bool) {
	for _, f := range reach([]core.Stmt{&core.Call{Func: root}}, nil) {
		f.Walk(func(s core.Stmt) {
			switch s := s.(type) {
			case *core.Effect, *core.Spawn:
				found = true
			case *core.Call:
				found = found || s.Func == nil && !s.Closure.TypeOf().Pure
			}
		})
	}
	return found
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
