package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// proveByCases takes a parameter that has few values, and tries each in turn. With it
// known, a product with it is linear, and a loop or recursion that it counts unrolls exactly.
func (a *analysis) proveByCases() {
	defer a.doing("trying each case")()
	const mostTried, mostValues = 2, 128
	ranges := a.narrowParams()
	for _, r := range ranges[:min(len(ranges), mostTried)] {
		if box := (vcgen.Box{r}); a.unfinished() && r.Param.Type.Kind == core.KindInt && box.Within(mostValues) {
			a.allow(unrolledBudget)
			a.proveOver(box, func(p *place) bool { return !p.exact })
		}
	}
}

// proveExhaustively tries every setting of as many parameters as leave few in all.
// With them known, floats and primitives are worked out, where the prover knows little of them otherwise.
func (a *analysis) proveExhaustively() {
	defer a.doing("trying each case")()
	const mostSettings = 10_000
	var box vcgen.Box
	for i, r := range a.narrowParams() {
		wider := box
		if i == len(box) {
			break
		}
		if wider[i] = r; !wider.Within(mostSettings) {
			break
		}
		box = wider
	}
	if box[0].Param != nil && a.hasOpen() {
		a.allow(exhaustiveBudget)
		a.proveOver(box, func(*place) bool { return true })
	}
}

// proveByVariants takes the variants of one parameter in turn, if two have very many. Left to the solver,
// each of those cases would cost as much as all the arms of a match on the pair.
func (a *analysis) proveByVariants() {
	const manyVariants = 64
	wide := slices.DeleteFunc(slices.Clone(a.f.Params), func(param *core.Var) bool { return len(param.Type.Variants) <= manyVariants })
	if len(wide) >= 2 && len(a.f.Vars) > manyVariants && a.f.HasContract && a.hasOpen() {
		a.allow(exhaustiveBudget)
		a.proveOver(vcgen.Box{{Param: wide[0], Hi: int64(len(wide[0].Type.Variants) - 1)}}, func(*place) bool { return true })
	}
}

// narrowParams lists the parameters whose values lie in a known range, the narrowest first.
func (a *analysis) narrowParams() (ranges []vcgen.Range) {
	const mostBits = 62
	for i, param := range a.f.Params {
		if a.first.Valid == nil || param.Type.Kind != core.KindInt && a.first.Params[i].Sort.Values == nil || param.Type.Refinement != nil {
			continue
		}
		if within := a.first.Bounds.Of(a.first.Params[i]); within.Finite() && max(within.Lo.BitLen(), within.Hi.BitLen()) <= mostBits {
			lo, _ := within.Lo.Int64()
			hi, _ := within.Hi.Int64()
			ranges = append(ranges, vcgen.Range{Param: param, Lo: lo, Hi: hi})
		}
	}
	slices.SortStableFunc(ranges, func(x, y vcgen.Range) int { return cmp.Compare(x.Hi-x.Lo, y.Hi-y.Lo) })
	return ranges
}

// proveOver proves in each case of a box the open places that it may help.
func (a *analysis) proveOver(box vcgen.Box, helps func(*place) bool) {
	const stepsPerCase, stepsPerWork = 1000, 3
	a.prover.PerQuestion = hopefulBudget.question
	standing := slices.DeleteFunc(slices.Clone(a.places), func(p *place) bool { return !p.pending() || !helps(p) })
	var cases []*prove.Conditions
	for _, value := range box.Cases() {
		plan, work := deep.Plan, a.b.Work
		if plan.Turns = shallow.Turns; value.Rest {
			plan = modularPlan(a.f)
		}
		plan.Case = &value
		c := a.generate(plan)
		if a.prover.Charge(stepsPerCase + stepsPerWork*(a.b.Work-work)); c == nil {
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
		c.Restart() // its solver is most of its memory
		cases = append(cases, c)
	}
	a.prover.SubmitAll(cases)
	for _, p := range standing {
		if p.open() {
			p.argued, p.in, p.byCases, p.reason = true, cases[0], &box, source.Text{}
		}
	}
}

// casesText explains a proof over a box.
func casesText(box vcgen.Box) string {
	var limits []string
	for _, r := range box {
		switch {
		case r.Param == nil:
		case r.Param.Type.Kind == core.KindInt:
			limits = append(limits, fmt.Sprintf("%s only the values from %d to %d", r.Param.Name, r.Lo, r.Hi))
		default:
			limits = append(limits, fmt.Sprintf("%s only %d variants", r.Param.Name, r.Hi-r.Lo+1))
		}
	}
	return "The requires leaves " + strings.Join(limits, ", and ") + ". The claim is proved for each of them in turn"
}
