package verify

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// proveByCases takes a parameter that has few values, and tries each in turn. With it
// known, a product with it is linear, and a loop or recursion that it counts unrolls exactly.
func (a *analysis) proveByCases() {
	const mostTried = 2
	ranges := a.narrowParams()
	for _, r := range ranges[:min(len(ranges), mostTried)] {
		if !a.unfinished() {
			return
		}
		a.allow(unrolledBudget)
		a.prover.PerQuestion = hopefulBudget.question
		a.proveOver(r)
	}
}

// narrowParams lists the parameters that the requires leaves few values, the fewest first.
func (a *analysis) narrowParams() (ranges []vcgen.Range) {
	const mostValues, mostBits = 128, 32
	for i, param := range a.f.Params {
		if param.Type.Kind != core.KindInt || param.Type.Refinement != nil || a.first.Valid == nil {
			continue
		}
		if within := a.first.Bounds.Of(a.first.Params[i]); within.Finite() && max(within.Lo.BitLen(), within.Hi.BitLen()) <= mostBits {
			lo, _ := within.Lo.Int64()
			if hi, _ := within.Hi.Int64(); hi-lo < mostValues {
				ranges = append(ranges, vcgen.Range{Param: param, Lo: lo, Hi: hi})
			}
		}
	}
	slices.SortStableFunc(ranges, func(x, y vcgen.Range) int { return cmp.Compare(x.Hi-x.Lo, y.Hi-y.Lo) })
	return ranges
}

func (a *analysis) proveOver(r vcgen.Range) {
	standing := slices.DeleteFunc(slices.Clone(a.places), func(p *place) bool { return !p.pending() || p.exact })
	var cases []*prove.Conditions
	for _, value := range r.Cases() {
		plan, work := deep.Plan, a.b.Work
		if plan.Turns = shallow.Turns; value.Rest {
			plan = modular.Plan
		}
		plan.Case = &value
		c := a.generate(plan)
		if a.prover.Charge(3 * (a.b.Work - work)); c == nil {
			return
		}
		for _, goal := range c.Failures {
			p := a.byPlace[goal.Place]
			if !slices.Contains(standing, p) || goal.Bad.IsFalse() {
				continue
			}
			if proof, answer := c.Prove(goal.Question); proof == nil {
				if standing = slices.DeleteFunc(standing, func(q *place) bool { return q == p }); answer.Model != nil {
					a.try(c.VC, answer.Model)
				}
			}
		}
		if len(standing) == 0 || a.prover.Budget <= 0 {
			return
		}
		c.Doubt()
		cases = append(cases, c)
	}
	for _, c := range cases {
		c.Submit(nil)
	}
	for _, p := range standing {
		if p.open() {
			p.argued, p.in, p.byCases, p.reason = true, cases[0], &r, source.Text{}
		}
	}
}
