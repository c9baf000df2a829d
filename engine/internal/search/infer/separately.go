package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Whole claims are put to the solver one at a time. Each question then brings in the instances and products
// of one claim only, and a claim that is too hard is given up without the rest.

// proveSeparately gives up claims until each that is left follows from them all, and has the gate accept those.
func proveSeparately(c *prove.Conditions, inductions []*induction, checks []*check) bool {
	answers := map[*check]map[term]prove.Answer{}
	for i := 0; i < len(checks); i++ {
		k := checks[i]
		if answers[k] == nil {
			answers[k] = map[term]prove.Answer{}
		}
		if k.askEach(answers[k]) {
			continue
		}
		if c.Budget <= 0 {
			return false
		}
		k.install()
		for _, other := range checks {
			if other.at.Facts > k.loop.Entry.Facts {
				delete(answers, other)
			}
		}
		i = -1
	}
	for _, n := range inductions {
		n.perPart = 1
	}
	submit(c, inductions, func() { keepAll(checks, answers) })
	return slices.ContainsFunc(inductions, func(n *induction) bool { return len(n.guessed) > 0 })
}

func keepAll(checks []*check, answers map[*check]map[term]prove.Answer) {
	for _, k := range checks {
		for _, claim := range k.guessed {
			k.c.Keep(k.about(claim), answers[k][claim])
		}
	}
}

func (k *check) about(claim term) vcgen.Question {
	return vcgen.Question{Point: k.at, Bad: k.c.Builder.Not(k.restated([]term{claim})[0])}
}

func hasInnerWitness(claim term) bool {
	return logic.Any(claim, func(t term) bool { return t.Op == logic.OpNot && t.Args[0].Op == logic.OpForall && !t.Closed() })
}

// askEach asks about the claims that have no answer yet, drops those that it can't prove, and reports whether all stand.
func (k *check) askEach(answers map[term]prove.Answer) (stand bool) {
	// The more claims there are, the less each may take. One that speaks of a witness for each position needs longer chains of instances.
	const mostShares = 4
	question, full, effort := k.c.At(k.at), k.c.PerQuestion, k.c.Effort
	k.c.PerQuestion /= min(1+len(k.guessed)/mostShares, mostShares)
	defer func() { k.c.PerQuestion, k.c.Effort = full, effort }()
	stand = true
	for _, claim := range k.guessed {
		if _, answered := answers[claim]; answered || !slices.Contains(k.pool.claims(), claim) {
			continue
		}
		bad := k.about(claim).Bad
		if bad.IsFalse() {
			continue
		}
		if k.c.Effort = effort; hasInnerWitness(claim) {
			k.c.Effort += 2
		}
		answer := question.Ask(bad)
		if answer.Refuted() {
			answers[claim] = answer
			continue
		}
		if k.pool.drop(claim); answer.Model != nil {
			k.pool.weaken(answer.Model, k.side)
		}
		stand = false
	}
	return stand
}
