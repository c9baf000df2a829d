// Package infer guesses the loop invariants, measures and contracts that real programs leave unwritten.
//
// Invariants are found by elimination, as in Flanagan and Leino's Houdini. Start
// from the strongest claim that some templates can make, and ask the solver for
// a state that breaks it, on entry or after a turn. Weaken the claim just enough
// to allow that state, and ask again. Each state found is also run forward
// concretely, which rules out most candidates for the price of one question.
// What is left at the end is inductive, and goes to the gate with the proof that it is.
package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

type term = *logic.Term

// An Effort chooses the templates.
type Effort uint8

// The efforts.
const (
	// Quick tries bounds on x and x - y, affine equalities and the program's own comparisons.
	Quick Effort = iota
	// Linear is Quick without the nonlinear comparisons.
	Linear
	// Counters tries only that the counter of a "for" stays within its range, which goes without saying.
	Counters
	// Sampled tries whole claims, such as quantified ones, that hold on some sample runs.
	Sampled
	// Thorough adds to Quick x + y, rates, strides, slopes, the goals restated over the counter,
	// and disjunctions of two comparisons.
	Thorough
	// Polynomial tries the polynomial equations that hold on sample runs, and the program's nonlinear comparisons.
	Polynomial
	// Phases tries equations, congruences and bounds for each case of the conditions that a loop branches on.
	Phases
)

// Runs reports whether an effort starts from sample runs, and so asks the solver little.
func (e Effort) Runs() bool { return e == Sampled || e == Polynomial || e == Phases }

// A pool holds the claims about one loop that no state has broken yet.
type pool interface {
	// claims are about the start of a turn.
	claims() []term
	// weaken gives up some claim that is false of the state that m has at the given side.
	weaken(m *model.Model, at side)
	drop(claim term)
	// isPlain reports whether the solver should get a claim at once, and not only when a model breaks it.
	isPlain(claim term) bool
}

// Invariants adds to the invariants of every loop of c, and has the gate accept them. If it can't
// prove any, it leaves the loops as they were and reports false. Sample runs call functions through e.
func Invariants(c *prove.Conditions, effort Effort, e *eval.Evaluator) bool {
	pools := make([]pool, len(c.Loops))
	switch effort {
	case Sampled:
		pools = sampledPools(c, e)
	case Polynomial, Phases:
		pools = seededPools(c, effort, e)
	default:
		c.Shortsighted = len(c.Loops) > manyLoops
		defer func() { c.Shortsighted = false }()
		var found atoms
		var known *logic.Bounds
		if c.Shortsighted {
			known = c.Bounds.Given()
		}
		for i, loop := range c.Loops {
			if i == 0 || c.Shortsighted {
				found = atomsAround(c, loop)
			}
			if c.Shortsighted {
				found.extents = extents(c.Builder, known, loop)
			}
			if effort == Counters {
				pools[i] = counterBounds(c.Builder, loop)
			} else {
				pools[i] = newLearner(c, loop, found, effort)
			}
		}
	}
	var inductions []*induction
	var checks []*check
	for i, loop := range c.Loops {
		n := &induction{c: c, loop: loop, pool: pools[i], proved: c.Guessed(loop.Entry)}
		inductions, checks = append(inductions, n), append(checks, &check{induction: n, at: loop.Entry, side: onEntry})
		if loop.Back != nil {
			checks = append(checks, &check{induction: n, at: *loop.Back, side: afterTurn})
		}
		n.install()
	}
	slices.SortStableFunc(checks, func(a, b *check) int { return a.at.Facts - b.at.Facts })
	if effort == Sampled && proveSeparately(c, inductions, checks) {
		return true
	}
	if effort == Sampled || !settleInTurn(c, checks) || !slices.ContainsFunc(inductions, func(n *induction) bool { return len(n.guessed) > 0 }) {
		for _, n := range inductions {
			c.Guess(n.loop.Entry, n.proved)
		}
		return false
	}
	submit(c, inductions, func() {
		for _, k := range checks {
			k.keep()
		}
	})
	return true
}

// submit gives the gate the claims, part by part. Each proof assumes them all, so keep adds the proofs only with the last.
func submit(c *prove.Conditions, inductions []*induction, keep func()) {
	parts, most := make([][][]term, len(inductions)), 0
	for i, n := range inductions {
		parts[i] = n.parts()
		most = max(most, len(parts[i]))
	}
	for i := range most {
		if i == most-1 {
			keep()
		}
		c.Submit(func(e *gate.Evidence) {
			for _, own := range parts {
				e.Invariants = append(e.Invariants, slices.Concat(own[min(i, len(own)):min(i+1, len(own))]...))
			}
		})
	}
}

// An induction is the attempt to prove the claims of a pool.
type induction struct {
	c       *prove.Conditions
	loop    *vcgen.Loop
	pool    pool
	proved  []vcgen.Fact // before this attempt
	guessed []term
	// perPart is how many claims one question is about, or 0 for all. The cost of a question grows faster than its claims.
	perPart int
}

func (n *induction) parts() [][]term {
	if n.perPart == 0 {
		return [][]term{n.guessed}
	}
	return slices.Collect(slices.Chunk(n.guessed, n.perPart))
}

// install guesses the present claims of the pool.
func (n *induction) install() {
	// The solver gets the plainest claims at once, and the rest as it needs them.
	// That is faster, and proofs then rest on invariants that read well.
	const eager = 24
	facts := n.proved
	n.guessed = slices.DeleteFunc(slices.Clone(n.pool.claims()), func(claim term) bool {
		return slices.ContainsFunc(n.proved, func(fact vcgen.Fact) bool { return fact.Claim == claim })
	})
	for i, claim := range n.guessed {
		fact := n.loop.Invariant(n.c.Builder, claim)
		fact.Lazy = !claim.Quantified() && i >= eager || !n.pool.isPlain(claim)
		facts = append(facts, fact)
	}
	n.c.Guess(n.loop.Entry, facts)
}

// A check is one half of a loop's induction.
type check struct {
	*induction
	at      vcgen.Point
	side    side
	passed  bool
	answers []prove.Answer // for each part
	failed  int            // the part that last did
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

// ask goes through the parts, from the one that last failed, and gives the first that isn't proved.
func (k *check) ask(question *prove.Question) (part []term, answer prove.Answer, passed bool) {
	if full := k.c.PerQuestion; k.divisible() {
		k.c.PerQuestion = min(full, stepsTogether)
		defer func() { k.c.PerQuestion = full }()
	}
	parts := k.parts()
	k.answers = make([]prove.Answer, len(parts))
	for range parts {
		k.failed %= len(parts)
		if answer = question.Ask(k.question(parts[k.failed]).Bad); !answer.Refuted() {
			return parts[k.failed], answer, false
		}
		k.answers[k.failed] = answer
		k.failed++
	}
	return nil, answer, true
}

// keep makes evidence of the answers, and lets go of the searches that gave them.
func (k *check) keep() {
	for i, answer := range k.answers {
		k.c.Keep(k.question(k.parts()[i]), answer)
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

// settle weakens the invariants until every check passes.
func settle(checks []*check) bool {
	for {
		i := slices.IndexFunc(checks, func(k *check) bool { return !k.passed })
		if i < 0 {
			return true
		}
		k := checks[i]
		question, work, before := k.c.At(k.at), k.c.Builder.Work, k.guessed
		part, answer, passed := k.ask(question)
		switch {
		case passed:
			k.passed = true
			continue
		case answer.Model != nil:
			k.pool.weaken(answer.Model, k.side)
		}
		if k.install(); answer.Model == nil && k.divisible() {
			k.perPart = claimsPerPart
		} else if slices.Equal(before, k.guessed) {
			if !k.dropHardClaims(question, part) {
				return false
			}
			k.install()
		}
		k.c.Charge(3 * (k.c.Builder.Work - work))
		// The checks that assumed these invariants are void, and this loop's own were of other claims.
		for _, other := range checks {
			other.passed = other.passed && other.at.Facts <= k.loop.Entry.Facts && other.induction != k.induction
		}
	}
}

// dropHardClaims asks about each claim alone, after the solver has given up on
// them together, and drops those that it can't settle. It reports whether that
// changed anything.
func (k *check) dropHardClaims(question *prove.Question, claims []term) bool {
	const mostShares = 16 // of a question's budget
	p := k.c.Prover
	full := p.PerQuestion
	p.PerQuestion /= min(2*len(claims)+1, mostShares)
	defer func() { p.PerQuestion = full }()
	changed := false
	for i, claim := range k.restated(claims) {
		if p.Budget <= 0 || claims[i].IsFalse() {
			return false
		}
		answer := question.Ask(k.c.Builder.Not(claim))
		if answer.Model != nil {
			if k.pool.weaken(answer.Model, k.side); !slices.Contains(k.pool.claims(), claims[i]) {
				return true
			}
		}
		if !answer.Refuted() {
			k.pool.drop(claims[i])
			changed = true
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

// A learner is the pool of the strongest claims that some templates can make of every state seen.
type learner struct {
	b     *logic.Builder
	c     *prove.Conditions
	loop  *vcgen.Loop
	state []change

	// features are the terms that the templates speak of, at each side.
	features  [3][]term
	templates []template
	seen      bool // any state at all
	eager     bool // whether the solver gets every claim at once
	dropped   map[term]bool
	dice      uint64
}

func (l *learner) claims() (claims []term) {
	if !l.seen {
		return []term{l.b.Bool(false)}
	}
	for _, t := range l.templates {
		claims = t.claims(claims, l.b, l.features[atHead])
	}
	kept := map[term]bool{}
	return slices.DeleteFunc(claims, func(claim term) bool {
		repeated := kept[claim]
		kept[claim] = true
		return repeated || claim.IsTrue() || l.dropped[claim]
	})
}

func (l *learner) drop(claim term) { l.dropped[claim] = true }

func (l *learner) isPlain(claim term) bool { return l.eager || isPlain(claim) }

// isPlain reports whether claim compares a sum of at most three variables with a constant.
func isPlain(claim term) bool {
	variables, plain := 0, true
	logic.Walk([]term{claim}, func(t term) {
		switch t.Op {
		case logic.OpApp:
			variables += 1 - min(1, len(t.Args))
		case logic.OpConst, logic.OpSum, logic.OpNonNeg, logic.OpZero, logic.OpNot, logic.OpFalse, logic.OpLen, logic.OpTag:
		default:
			plain = false
		}
	})
	return plain && variables <= 3
}
