package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A function is total if it returns on every valid input, with no overflow to stop it. Only then may its contract be used where no run calls it.

// wantedTotal marks, by index, the functions whose being total could help some proof: lemmas, recursive
// functions under another's contract, those that a hint may call, and all that these repeat through.
func wantedTotal(program *core.Program, graph *flow.Graph) []bool {
	wanted, specified, beneath := make([]bool, len(program.Funcs)), make([]bool, len(program.Funcs)), make([]bool, len(program.Funcs))
	for _, group := range slices.Backward(graph.Groups) {
		isSpecified := slices.ContainsFunc(group, func(f *core.Func) bool { return f.HasContract || specified[f.Index] })
		isWanted := slices.ContainsFunc(group, func(f *core.Func) bool {
			return wanted[f.Index] || beneath[f.Index] || specified[f.Index] && graph.Recursive(f) || graph.Has(f, flow.Repeats) && isLemma(graph, f) && len(recursionsUnder(graph, f)) > 0
		})
		// A recursion's own proof may define it, but is over before it is proved total.
		isBeneath := isWanted || isSpecified && graph.Recursive(group[0])
		for _, f := range group {
			wanted[f.Index] = wanted[f.Index] || isWanted && graph.Has(f, flow.Repeats)
			hinted := f.HasContract && isGuided(f)
			for _, callee := range graph.References(f) {
				specified[callee.Index], beneath[callee.Index] = specified[callee.Index] || isSpecified, beneath[callee.Index] || isBeneath || hinted
			}
			if hinted {
				for _, use := range usesIn(f) {
					wanted[use.Func.Index] = true
				}
			}
		}
	}
	return wanted
}

// proveTotalForCallers proves a safe group total, if a specification could make anything of that.
func (g *group) proveTotalForCallers() {
	useful := func(a *analysis) bool { return g.wantedTotal[a.f.Index] }
	unsafe := func(a *analysis) bool { return !g.gate.Summary(a.f).Known().Safe }
	if slices.ContainsFunc(g.members, useful) && !slices.ContainsFunc(g.members, unsafe) {
		g.proveTotal()
	}
}

// proveTotal tries the group on all integers, and then on those that fit their types.
func (g *group) proveTotal() {
	if slices.ContainsFunc(g.members, func(a *analysis) bool {
		return !g.gate.CanBeTotal(a.f) || a.hasFailed()
	}) {
		return
	}
	for _, ranges := range []vcgen.Ranges{vcgen.Unbounded, vcgen.Fitted} {
		if g.gate.Summary(g.members[0].f).Known().Total != vcgen.Machine {
			return
		}
		var bodies []*prove.Conditions
		g.each(func(a *analysis) {
			if len(bodies) == slices.Index(g.members, a) {
				if c := a.proveSafeOn(ranges); c != nil {
					bodies = append(bodies, c)
				}
			}
		})
		if len(bodies) < len(g.members) {
			continue
		}
		g.members[0].allow(unrolledBudget)
		g.rank(bodies, nil)
		g.batch(func() {
			for i, a := range g.members {
				if g.gate.Summary(a.f).Known().Total != vcgen.Machine {
					a.examine(bodies[i], sideBudget)
				}
			}
		})
	}
}

// proveSafeOn gives conditions with the given ranges in which all is proved but that recursion ends, or nil.
func (a *analysis) proveSafeOn(ranges vcgen.Ranges) *prove.Conditions {
	for _, plan := range []vcgen.Plan{modularPlan(a.f), {Work: transparent.Work}} {
		plan.Ranges = ranges
		c := a.generate(plan)
		if c == nil {
			return nil
		}
		if a.provesAll(c) {
			return c
		}
		if !c.UsedContracts {
			break
		}
	}
	return nil
}

func (a *analysis) provesAll(c *prove.Conditions) bool {
	var open []vcgen.Question
	for _, goal := range c.Failures {
		open = append(open, goal.Question)
	}
	for _, premise := range c.Premises {
		open = append(open, premise.Goals...)
	}
	for _, call := range slices.Concat(c.Blind, slices.DeleteFunc(slices.Clone(c.Unseen), a.inGroup)) {
		open = append(open, vcgen.Question{Point: call.Point, Bad: a.b.Bool(true)})
	}
	a.strengthen(c, infer.Quick, inferenceBudget)
	// Each member of a group would get the definitions of them all, so in a large one those wait until they are needed.
	if len(c.Premises) > 0 && a.f.HasContract && len(a.members) <= largeGroup {
		a.supply(c)
	}
	// What the proof for the machine's integers didn't need is unlikely to help here.
	usual, asBefore := c.Effort, func(effort infer.Effort) bool {
		return slices.Contains(a.efforts, effort) && a.strengthen(c, effort, unrolledBudget)
	}
	for _, help := range []func() bool{
		func() bool { return true },
		func() bool { return a.f.HasContract && a.supply(c) },
		func() bool { c.Effort = greaterEffort; return a.hinted },
		func() bool { c.Effort = usual; return asBefore(infer.Polynomial) },
		func() bool { return asBefore(infer.Sampled) },
		func() bool { return asBefore(infer.Thorough) },
		func() bool {
			a.allow(inductionBudget)
			return len(c.Theorems) > 0 && !slices.ContainsFunc(open, func(q vcgen.Question) bool { return !c.Proves(q) && a.library.Prove(c, q) == nil })
		},
	} {
		if len(open) > 0 && help() {
			a.allow(unrolledBudget)
			for len(open) > 0 && c.Proves(open[0]) {
				open = open[1:]
			}
		}
	}
	if len(open) > 0 {
		return false
	}
	for i := range c.Loops {
		if !infer.LoopEnds(c, i, !a.options.SkipInference) {
			return false
		}
	}
	return true
}
