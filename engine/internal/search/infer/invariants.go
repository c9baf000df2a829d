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
	// Focused is Quick without the bystanders, and so leaves their overflow open.
	Focused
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
	// Extremes tries equations with the greater of two variables, and the bounds on three at once that sample runs show.
	Extremes
)

// Runs reports whether an effort starts from sample runs, and so asks the solver little.
func (e Effort) Runs() bool { return e == Sampled || e >= Polynomial }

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
	c.Shortsighted = len(c.Loops) > manyLoops && !effort.Runs()
	defer func() { c.Shortsighted = false }()
	var pools []pool
	switch effort {
	case Sampled:
		pools = sampledPools(withoutBystanders(c), e)
	case Polynomial, Phases, Extremes:
		pools = seededPools(withoutBystanders(c), effort, e)
	case Focused, Thorough:
		pools = templatePools(withoutBystanders(c), effort)
	default:
		pools = templatePools(c, effort)
	}
	var inductions []*induction
	var checks []*check
	for i, loop := range c.Loops {
		n := &induction{c: c, loop: loop, pool: pools[i], proved: c.Guessed(loop.Entry)}
		if effort == Sampled {
			n.perPart = 1
		}
		inductions, checks = append(inductions, n), append(checks, &check{induction: n, at: loop.Entry, side: onEntry})
		if loop.Back != nil {
			checks = append(checks, &check{induction: n, at: *loop.Back, side: afterTurn})
		}
		n.install()
	}
	slices.SortStableFunc(checks, func(a, b *check) int { return a.at.Facts - b.at.Facts })
	if !settleInTurn(c, checks) || !slices.ContainsFunc(inductions, func(n *induction) bool { return len(n.guessed) > 0 }) {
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

func templatePools(c *prove.Conditions, effort Effort) []pool {
	pools := make([]pool, len(c.Loops))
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
	return pools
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
	// Whole claims go one at a time: each question then brings in the instances and products of one only.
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
