package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// proveByCases takes a parameter that has few values, and tries each in turn. With it
// known, a product with it is linear, and a loop or recursion that it counts unrolls exactly.
func (a *analysis) proveByCases() {
	const mostTried = 2
	for _, r := range a.first.Narrow[:min(len(a.first.Narrow), mostTried)] {
		if !a.unfinished() || a.foundEnough() {
			return
		}
		a.allow(unrolledBudget)
		a.prover.PerQuestion = hopefulBudget.question
		a.proveOver(r)
	}
}

func (a *analysis) proveOver(r vcgen.Range) {
	const stepsPerWork = 10
	standing := slices.DeleteFunc(slices.Clone(a.places), func(p *place) bool { return !p.open() || p.settled })
	proofs := map[*place][]*prove.Certificate{}
	var vc *vcgen.VC
	for _, c := range r.Cases() {
		plan := deep.Plan
		if plan.Turns = shallow.Turns; c.Rest {
			plan = modular.Plan
		}
		plan.Case = &c
		if vc = a.generator.Generate(a.b, a.f, plan, a.summary); vc == nil {
			return
		}
		a.prover.Charge(stepsPerWork * vc.Space.Work)
		for _, goal := range vc.Failures {
			p := a.byPlace[goal.Place]
			if !slices.Contains(standing, p) {
				continue
			}
			answer := a.prover.At(vc, goal.Point).Ask(goal.Bad)
			if proof := answer.Certify(); proof != nil {
				proofs[p] = append(proofs[p], proof)
				continue
			}
			if standing = slices.DeleteFunc(standing, func(q *place) bool { return q == p }); answer.Model != nil {
				a.try(vc, answer.Model)
			}
		}
		if len(standing) == 0 || a.prover.Budget <= 0 {
			return
		}
	}
	for _, p := range standing {
		if p.open() {
			p.proved, p.proofs, p.vc, p.byCases, p.reason = true, proofs[p], vc, &r, source.Text{}
		}
	}
}
