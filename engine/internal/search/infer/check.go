package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A check is one half of a loop's induction.
type check struct {
	*induction
	at      vcgen.Point
	side    side
	passed  bool
	answers map[term]prove.Answer // by what they rule out
	failed  int                   // the part that last did
}

func (k *check) restated(claims []term) []term {
	if k.side == onEntry {
		return k.loop.OnEntry(k.c.Builder, claims)
	}
	return k.loop.AfterTurn(k.c.Builder, claims)
}

func (k *check) question(claims []term) vcgen.Question {
	b := k.c.Builder
	return vcgen.Question{Point: k.at, Bad: b.Not(b.And(k.restated(claims)...))}
}

// Claims are asked about in parts of this size, once they have taken more than these steps together.
const (
	claimsPerPart = 4
	stepsTogether = 600_000
)

func (k *check) divisible() bool { return k.perPart == 0 && len(k.guessed) > claimsPerPart }

// keep makes evidence of the answers, and lets go of the searches that gave them.
func (k *check) keep() {
	if len(k.answers) == 0 {
		return
	}
	for _, part := range k.parts() {
		q := k.question(part)
		k.c.Keep(q, k.answers[q.Bad])
	}
	k.answers = nil
}

// settleInTurn is settle, taking a long row of loops one nest at a time: no later loop can void the checks of an earlier one.
func settleInTurn(c *prove.Conditions, checks []*check) bool {
	from, end := 0, 0
	for i, k := range checks {
		if end = max(end, k.at.Facts); k.loop.Back != nil {
			end = max(end, k.loop.Back.Facts)
		}
		if !c.Shortsighted || i+1 < len(checks) && checks[i+1].at.Facts <= end {
			continue
		}
		if !settle(checks[from : i+1]) {
			return false
		}
		for ; from <= i; from++ {
			checks[from].keep()
		}
	}
	return settle(checks[from:])
}

// settle weakens the invariants until every check passes. It is the one loop that every effort's guesses go through.
func settle(checks []*check) bool {
	for {
		i := slices.IndexFunc(checks, func(k *check) bool { return !k.passed })
		if i < 0 {
			return true
		}
		k := checks[i]
		work, before, perPart := k.c.Builder.Work, k.guessed, k.perPart
		if k.passed = k.attempt(); k.passed {
			continue
		}
		if k.c.Budget <= 0 || slices.Equal(before, k.guessed) && perPart == k.perPart {
			return false
		}
		k.c.Charge(3 * (k.c.Builder.Work - work))
		// The answers that assumed these invariants are void, and this loop's own checks are now of other claims.
		for _, other := range checks {
			if other.at.Facts > k.loop.Entry.Facts {
				other.answers, other.passed = nil, false
			}
			other.passed = other.passed && other.induction != k.induction
		}
	}
}

// attempt goes through the parts, from the one that last failed, and reports whether all are proved. If not, it weakens the pool.
func (k *check) attempt() (passed bool) {
	if k.answers == nil {
		k.answers = map[term]prove.Answer{}
	}
	question, parts := k.c.At(k.at), k.parts()
	passed = true
	for n := range parts {
		i := (k.failed + n) % len(parts)
		part := parts[i]
		if !passed && !slices.Contains(k.pool.claims(), part[0]) {
			continue
		}
		answer, proved := k.ask(question, part)
		if proved {
			continue
		}
		if k.perPart != 1 {
			k.failed = i
			k.refine(question, part, answer)
			return false
		}
		passed = false
		if k.pool.drop(part[0]); answer.Model != nil {
			k.pool.weaken(answer.Model, k.side)
		}
	}
	if !passed {
		k.install()
	}
	return passed
}

// ask puts one part to the solver, unless that has been done.
func (k *check) ask(question *prove.Question, part []term) (answer prove.Answer, proved bool) {
	bad := k.question(part).Bad
	if answer, known := k.answers[bad]; known || bad.IsFalse() {
		return answer, true
	}
	full, effort := k.c.PerQuestion, k.c.Effort
	defer func() { k.c.PerQuestion, k.c.Effort = full, effort }()
	if k.divisible() {
		k.c.PerQuestion = min(full, stepsTogether)
	} else if k.perPart == 1 {
		// The more claims there are, the less each may take. One that speaks of a witness for each position needs longer chains of instances.
		const mostShares = 4
		if k.c.PerQuestion /= min(1+len(k.guessed)/mostShares, mostShares); hasInnerWitness(part[0]) || isPipeline(k.c) {
			k.c.Effort += 2
		}
	}
	if answer = question.Ask(bad); answer.Refuted() {
		k.answers[bad] = answer
	}
	return answer, answer.Refuted()
}

// isPipeline reports whether an element may have to be traced through several of the library's routines.
func isPipeline(c *prove.Conditions) bool {
	const few = 2
	return len(c.Loops) > few && !c.HasWrittenLoop()
}

func hasInnerWitness(claim term) bool {
	return logic.Any(claim, func(t term) bool { return t.Op == logic.OpNot && t.Args[0].Op == logic.OpForall && !t.Closed() })
}

// refine learns from a part that isn't proved: by the state that breaks it, or else by asking about less at a time.
func (k *check) refine(question *prove.Question, part []term, answer prove.Answer) {
	if answer.Model == nil && k.divisible() {
		k.perPart = claimsPerPart
		return
	}
	if answer.Model != nil {
		k.pool.weaken(answer.Model, k.side)
	}
	before := k.guessed
	if k.install(); slices.Equal(before, k.guessed) {
		k.dropHardClaims(question, part)
		k.install()
	}
}

// dropHardClaims asks about each claim alone, after the solver has given up on them together, and drops those that it can't settle.
func (k *check) dropHardClaims(question *prove.Question, claims []term) {
	const mostShares = 16 // of a question's budget
	p := k.c.Prover
	full := p.PerQuestion
	p.PerQuestion /= min(2*len(claims)+1, mostShares)
	defer func() { p.PerQuestion = full }()
	for i, claim := range k.restated(claims) {
		if p.Budget <= 0 || claims[i].IsFalse() {
			return
		}
		answer := question.Ask(k.c.Builder.Not(claim))
		if answer.Model != nil {
			if k.pool.weaken(answer.Model, k.side); !slices.Contains(k.pool.claims(), claims[i]) {
				return
			}
		}
		if !answer.Refuted() {
			k.pool.drop(claims[i])
		}
	}
}
