// Package infer finds the loop invariants and termination measures that real
// programs leave unwritten.
//
// Invariants are found by elimination, as in Flanagan and Leino's Houdini. Start
// from the strongest claim that some templates can make, and ask the solver for
// a state that breaks it, on entry or after a turn. Weaken the claim just enough
// to allow that state, and ask again. Each state found is also run forward
// concretely, which rules out most candidates for the price of one question.
// What is left at the end is inductive, and the kernel checks that it is.
package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// An Effort chooses the templates.
type Effort uint8

// The efforts.
const (
	// Quick tries bounds on x and x - y, affine equalities and the program's own comparisons.
	Quick Effort = iota
	// Positional adds claims about every position that a loop has passed.
	Positional
	// Thorough adds x + y, rates, strides, the goals restated over the counter,
	// and disjunctions of two comparisons.
	Thorough
)

// Invariants fills in the invariants of every loop of vc. If it can't prove
// them, it leaves the loops as they were and reports false.
func Invariants(p *prove.Prover, vc *vcgen.VC, effort Effort) bool {
	atoms := atomsOf(vc)
	var learners []*learner
	var checks []*check
	var previous [][]vcgen.Fact
	for _, loop := range vc.Loops {
		l := newLearner(vc, loop, atoms, effort)
		previous = append(previous, loop.Invariants.Facts)
		learners = append(learners, l)
		checks = append(checks, &check{learner: l, at: loop.Entry, side: onEntry})
		if loop.Back != nil {
			checks = append(checks, &check{learner: l, at: *loop.Back, side: afterTurn})
		}
		l.install()
	}
	slices.SortStableFunc(checks, func(a, b *check) int { return a.at.Facts - b.at.Facts })
	if settle(p, checks) && !slices.ContainsFunc(checks, func(c *check) bool { return c.answer.Certify() == nil }) {
		return true
	}
	for i, l := range learners {
		l.loop.Invariants.Facts = previous[i]
	}
	return false
}

// A check is one half of a loop's induction.
type check struct {
	learner *learner
	at      vcgen.Point
	side    side
	passed  bool
	answer  prove.Answer
}

// settle weakens the invariants until every check passes.
func settle(p *prove.Prover, checks []*check) bool {
	for {
		i := slices.IndexFunc(checks, func(c *check) bool { return !c.passed })
		if i < 0 {
			return true
		}
		c, l := checks[i], checks[i].learner
		question := p.At(l.vc, c.at)
		c.answer = question.Ask(l.b.Not(l.b.And(l.claims(c.side)...)))
		switch {
		case c.answer.Refuted():
			c.passed = true
			continue
		case c.answer.Model != nil:
			l.follow(c.answer.Model, c.side)
		case !l.seen || !l.dropHardClaims(p, question, c.side):
			return false
		}
		l.install()
		p.Charge(l.takeWork())
		// The checks that assumed these invariants are void, and this loop's own were of other claims.
		for _, other := range checks {
			other.passed = other.passed && other.at.Facts < l.loop.Body && other.learner != l
		}
	}
}

// dropHardClaims asks about each claim alone, after the solver has given up on
// them together, and drops those that it can't settle. It reports whether that
// changed anything.
func (l *learner) dropHardClaims(p *prove.Prover, question *prove.Question, at side) bool {
	const share = 16 // of a question's budget, for one claim
	full := p.PerQuestion
	p.PerQuestion /= share
	defer func() { p.PerQuestion = full }()
	changed := false
	heads := l.claims(atHead)
	for i, claim := range l.claims(at) {
		if p.Budget <= 0 {
			return false
		}
		switch answer := question.Ask(l.b.Not(claim)); {
		case answer.Model != nil:
			l.follow(answer.Model, at)
			return true
		case !answer.Refuted():
			l.dropped[heads[i]], changed = true, true
		}
	}
	return changed
}

// A side is a moment at which a loop's state is looked at.
type side uint8

const (
	atHead side = iota
	onEntry
	afterTurn
)

// A learner holds the strongest claims about one loop that fit every state seen.
type learner struct {
	b    *logic.Builder
	vc   *vcgen.VC
	loop *vcgen.Loop

	// features are the terms that the templates speak of, at each side.
	features  [3][]*logic.Term
	templates []template
	seen      bool // any state at all
	dropped   map[*logic.Term]bool
	current   [3][]*logic.Term // the claims at each side, once built
	work      int              // claims built and features evaluated, not yet paid for
	dice      uint64
}

// claims lists the present invariants as they read at the given side. The lists of all sides run in parallel.
func (l *learner) claims(at side) []*logic.Term {
	if !l.seen {
		return []*logic.Term{l.b.Bool(false)}
	}
	if l.current[at] == nil {
		heads := l.build(atHead)
		kept := map[*logic.Term]bool{}
		l.current[at] = []*logic.Term{}
		for i, claim := range l.build(at) {
			if !heads[i].IsTrue() && !l.dropped[heads[i]] && !kept[heads[i]] {
				kept[heads[i]] = true
				l.current[at] = append(l.current[at], claim)
			}
		}
	}
	return l.current[at]
}

func (l *learner) build(at side) []*logic.Term {
	var claims []*logic.Term
	for _, t := range l.templates {
		claims = t.claims(claims, l.b, l.features[at])
	}
	l.work += len(claims)
	return claims
}

// takeWork is what the learner's own work has cost since it was last asked, in solver steps.
func (l *learner) takeWork() int {
	const stepsEach = 12
	work := l.work
	l.work = 0
	return work * stepsEach
}

// install makes the present claims the loop's invariants.
func (l *learner) install() {
	// The solver gets the plainest claims at once, and the rest as it needs them.
	// That is faster, and proofs then rest on invariants that read well.
	const eager = 24
	l.current = [3][]*logic.Term{}
	guard := l.loop.Entry.Path.Term(l.b)
	var facts []vcgen.Fact
	for i, claim := range l.claims(atHead) {
		facts = append(facts, vcgen.Fact{
			Guard: guard, Claim: claim, Lazy: i >= eager || !isPlain(claim),
			Source: vcgen.Source{Kind: vcgen.FromInference, Span: l.loop.Span},
		})
	}
	l.loop.Invariants.Facts = facts
}

// isPlain reports whether claim compares a sum of at most three variables with a constant.
func isPlain(claim *logic.Term) bool {
	variables, plain := 0, true
	logic.Walk([]*logic.Term{claim}, func(t *logic.Term) {
		switch t.Op {
		case logic.OpApp:
			variables++
		case logic.OpConst, logic.OpSum, logic.OpNonNeg, logic.OpZero, logic.OpNot, logic.OpFalse:
		default:
			plain = false
		}
	})
	return plain && variables <= 3
}
