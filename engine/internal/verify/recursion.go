package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// inferContract proves what it can of guesses about f and the functions that it recurs through. It is nil if that is nothing.
func (a *analysis) inferContract(f *core.Func, guess func(*core.Func) *infer.Relation) *gate.Contract {
	index, relations := a.graph.GroupOf(f), map[*core.Func]*infer.Relation{}
	var bodies []*prove.Conditions
	for _, member := range a.graph.Groups[index] {
		if !vcgen.Reported(member) {
			continue
		}
		vc := a.gate.Conditions(member, modularPlan(member), a.assumed)
		if vc == nil {
			return nil
		}
		c := a.prover.Open(vc)
		a.promiseBounds(c)
		bodies, relations[member] = append(bodies, c), guess(member)
	}
	return infer.Contract(bodies, relations, a.library.Eval)
}

// promiseBounds gives c bounds on the results of the recursive functions that it calls.
func (a *analysis) promiseBounds(c *prove.Conditions) {
	if a.options.SkipInference || !a.f.HasContract {
		return
	}
	for _, f := range a.recursiveCallees(c) {
		index := a.graph.GroupOf(f.Func)
		if _, tried := a.bounds[index]; !tried {
			budget, question := a.prover.Budget, a.prover.PerQuestion
			a.bounds[index] = nil
			a.allow(sideBudget)
			a.bounds[index] = a.inferContract(f.Func, func(member *core.Func) *infer.Relation { return infer.Bounds(a.gate.Generator, member) })
			a.prover.Budget, a.prover.PerQuestion = budget, question
		}
		if a.bounds[index] != nil {
			c.Promise(a.bounds[index])
		}
	}
}

// recursiveCallees lists a call of each of the first few recursive groups that c summarises, and that give a number or a length.
func (a *analysis) recursiveCallees(c *prove.Conditions) (calls []vcgen.Call) {
	const most = 4
	for _, call := range c.Recursions {
		alike := func(other vcgen.Call) bool { return a.graph.GroupOf(other.Func) == a.graph.GroupOf(call.Func) }
		if len(calls) < most && !slices.ContainsFunc(calls, alike) {
			calls = append(calls, call)
		}
	}
	return calls
}

// relateCallees looks for equations of the given degree that the recursive callees
// obey, and for what this function's goals ask of them. It reports whether it got anywhere.
func (a *analysis) relateCallees(c *prove.Conditions, degree int) (found bool) {
	defer a.doing("looking for contracts of its callees")()
	if a.options.SkipInference || degree > 1 && a.first.Nonlinear.IsZero() {
		return false
	}
	a.allow(unrolledBudget)
	a.prover.PerQuestion = hopefulBudget.question
	for _, call := range a.recursiveCallees(a.first) {
		// The function's own group has its contracts for that.
		if a.inGroup(call) {
			continue
		}
		contract := a.inferContract(call.Func, func(member *core.Func) *infer.Relation {
			if !sameSignature(member, call.Func) {
				return infer.Equations(a.first, member, nil, degree)
			}
			return infer.Equations(a.first, member, &call, degree)
		})
		if contract != nil {
			c.Promise(contract)
			found = true
		}
	}
	if found {
		a.strengthen(c, infer.Quick, sideBudget)
	}
	return found
}

func sameSignature(f, g *core.Func) bool {
	sameType := func(x, y *core.Var) bool { return core.Identical(x.Type, y.Type) }
	return slices.EqualFunc(f.Params, g.Params, sameType) && sameType(f.Result, g.Result)
}
