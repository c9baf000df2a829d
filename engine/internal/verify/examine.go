package verify

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

func goalsByPlace(c *prove.Conditions) map[core.Place][]vcgen.Goal {
	goals := map[core.Place][]vcgen.Goal{}
	for _, goal := range c.Failures {
		goals[goal.Place] = append(goals[goal.Place], goal)
	}
	return goals
}

// examine asks c every question that is still open, and gives the answers to the gate.
func (a *analysis) examine(c *prove.Conditions, limit budget) {
	if !c.Nonlinear.IsZero() && limit == proofBudget {
		limit = nonlinearBudget
	}
	a.examineValidity(c, limit)
	a.allow(limit)
	goals, progress := goalsByPlace(c), false
	for _, p := range a.places {
		if p.pending() && (!p.exact || c == a.first) && !a.foundEnough() {
			a.examinePlace(c, p, goals[p.Place])
			progress = progress || p.argued
		}
	}
	// A hint gives nothing here unless it is proved here, whatever other conditions have shown of it.
	for _, premise := range c.Premises {
		for _, q := range premise.Goals {
			if progress && !c.Asked(q) {
				c.Proves(q)
			}
		}
	}
	a.exhausted = a.prover.Budget < limit.total/2
	a.submit(c)
	// Unrolling that isn't complete leaves the same doubt one turn further off.
	if (c.Plan.Turns == 0 || len(c.Cuts) == 0) && !a.foundEnough() {
		a.examineOverflow(c)
	}
}

// examinePlace answers every goal of p, or tries to turn a model of one into a counterexample.
func (a *analysis) examinePlace(c *prove.Conditions, p *place, goals []vcgen.Goal) {
	// After a goal that isn't proved, the rest matter only as ways to a simpler counterexample.
	const mostModels = 6
	var proofs []*prove.Proof
	models, least := 0, true
	for _, goal := range goals {
		if models == mostModels || models > 0 && a.prover.Budget <= 0 {
			return
		}
		if c.Withholds(goal.Premise) {
			models, least = models+1, false
			continue
		}
		if goal.Bad.IsFalse() {
			continue
		}
		proof, answer := c.Prove(goal.Question)
		if proof != nil {
			proofs = append(proofs, proof)
			continue
		}
		if models++; models == 1 {
			a.noteObstacle(c, p, goal, answer)
		}
		question := c.At(goal.Point)
		question.Assume(goal.Bad)
		least = answer.Model != nil && a.refute(c, p, question, answer.Model) && least
	}
	p.least = least && p.failure != nil && len(c.Draws) == 0
	if models == 0 && p.failure == nil {
		p.argued, p.proofs, p.in, p.reason = true, proofs, c, source.Text{}
	}
}
