package verify

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// relations holds what is inferred of the results of recursive functions. A nil entry says that the attempt failed.
type relations map[*core.Func]*infer.Relation

// extend adds what is known of f to its summary.
func (r relations) extend(summary vcgen.Summary, f *core.Func) vcgen.Summary {
	if earlier, relation := summary.Inferred, r[f]; relation != nil {
		summary.Inferred = func(b *logic.Builder, args []symbolic.Value, result symbolic.Value) []*logic.Term {
			claims := relation.Claims(b, args, result)
			if earlier != nil {
				claims = append(earlier(b, args, result), claims...)
			}
			return claims
		}
	}
	return summary
}

// infer proves what it can of guesses about f and the functions that it recurs through.
func (v *verifier) infer(b *logic.Builder, p *prove.Prover, f *core.Func, known func(*core.Func) vcgen.Summary, guess func(*core.Func) *infer.Relation) (relations, bool) {
	members := slices.DeleteFunc(slices.Clone(v.graph.Groups[v.graph.GroupOf(f)]), func(f *core.Func) bool { return !vcgen.Reported(f) })
	guesses := relations{}
	for _, member := range members {
		guesses[member] = guess(member)
	}
	proved := infer.Prove(p, members, guesses, func(f *core.Func) *vcgen.VC {
		return v.generator.Generate(b, f, modular.Plan, func(callee *core.Func) vcgen.Summary { return guesses.extend(known(callee), callee) })
	})
	if !proved {
		for _, member := range members {
			guesses[member] = nil
		}
	}
	return guesses, proved
}

// boundedSummary adds bounds on a recursive function's result. They are worked
// out only when the written contracts have fallen short.
func (v *verifier) boundedSummary(f *core.Func) vcgen.Summary {
	if _, tried := v.bounds[f]; !tried && v.graph.Recursive(f) && vcgen.Reported(f) {
		b := logic.NewBuilder()
		prover := v.newProver(b)
		prover.Budget, prover.PerQuestion = unrolledBudget.total, sideBudget.question
		found, _ := v.infer(b, prover, f, v.summary, func(*core.Func) *infer.Relation { return infer.Bounds() })
		maps.Copy(v.bounds, found)
	}
	return v.bounds.extend(v.summary(f), f)
}

// relateCallees looks for equations of the given degree that the recursive callees
// obey, and for what this function's goals ask of them. It reports whether it got anywhere.
func (a *analysis) relateCallees(degree int) bool {
	const mostGroups = 4
	if degree > 1 && a.first.Nonlinear.IsZero() {
		return false
	}
	a.allow(unrolledBudget)
	a.prover.PerQuestion = hopefulBudget.question
	var groups []int
	found := false
	for _, call := range a.first.Recursions {
		group := a.graph.GroupOf(call.Func)
		// The function's own group has its contracts for that.
		if group == a.graph.GroupOf(a.f) || slices.Contains(groups, group) || len(groups) == mostGroups {
			continue
		}
		groups = append(groups, group)
		guesses, proved := a.infer(a.b, a.prover, call.Func, a.boundedSummary, func(member *core.Func) *infer.Relation {
			if !sameSignature(member, call.Func) {
				return infer.Equations(a.first, nil, degree)
			}
			return infer.Equations(a.first, &call, degree)
		})
		if proved {
			maps.Copy(a.related, guesses)
			found = true
		}
	}
	return found
}

func sameSignature(f, g *core.Func) bool {
	sameType := func(x, y *core.Var) bool { return core.Identical(x.Type, y.Type) }
	return slices.EqualFunc(f.Params, g.Params, sameType) && sameType(f.Result, g.Result)
}
