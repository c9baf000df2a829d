package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// An inferred is one inferred invariant of a loop.
type inferred struct {
	in    *prove.Conditions
	loop  *vcgen.Loop
	claim *logic.Term
}

// proofs lists those of the obligations that are proved.
func (a *analysis) proofs() (proofs []*prove.Proof) {
	for _, p := range a.places {
		if a.proved(p) {
			proofs = append(proofs, p.proofs...)
		}
	}
	return proofs
}

// invariantsUsed lists the inferred invariants that some proofs rest on, with those that
// these need in turn. It gives too the proofs that they hold, unless it ran out of budget.
func (a *analysis) invariantsUsed(proofs []*prove.Proof) (used []inferred, support []*prove.Proof, complete bool) {
	const mostSupported = 16
	note := func(proof *prove.Proof) {
		c := proof.Conditions()
		if len(c.Loops) == 0 {
			return
		}
		for _, fact := range proof.Used().Facts {
			if u := (inferred{c, loopGuessing(c, fact), fact.Claim}); u.loop != nil && !slices.Contains(used, u) && !a.restates(c, u.loop, u.claim) {
				used = append(used, u)
			}
		}
	}
	for _, proof := range proofs {
		note(proof)
	}
	a.allow(sideBudget)
	complete = true
	for i := 0; i < min(len(used), mostSupported); i++ {
		c := used[i].in
		for _, q := range used[i].loop.Induction(a.b, []*logic.Term{used[i].claim}) {
			if q.Bad.IsFalse() || len(c.Loops) == 1 && len(c.Theorems) == 0 && q.Point == used[i].loop.Entry {
				continue
			}
			restore := guessOnly(c, used, true)
			answer := c.At(q.Point).Ask(q.Bad)
			// No model is seen to break a claim about a defined function, so one that is held back is never brought in.
			if !answer.Refuted() && len(c.Theorems) > 0 {
				restore()
				answer = c.At(q.Point).Ask(q.Bad)
			}
			if proof := c.Keep(q, answer); proof != nil {
				support = append(support, proof)
				note(proof)
			} else {
				complete = false
			}
			restore()
		}
	}
	return used, support, complete && len(used) <= mostSupported
}

// loopGuessing is the loop that has fact as an inferred invariant, or nil.
func loopGuessing(c *prove.Conditions, fact *vcgen.Fact) *vcgen.Loop {
	for i := 0; i < len(c.Loops) && fact.Source.Kind == vcgen.FromInference; i++ {
		if loop := c.Loops[i]; loop.Span == fact.Source.Span && slices.ContainsFunc(c.Guessed(loop.Entry), func(guess vcgen.Fact) bool { return guess.Claim == fact.Claim }) {
			return loop
		}
	}
	return nil
}

// restates reports whether a claim follows by arithmetic alone from the written invariants of a loop.
func (a *analysis) restates(c *prove.Conditions, loop *vcgen.Loop, claim *logic.Term) bool {
	const steps = 20_000
	if len(loop.Stmt.Invariants) == 0 {
		return false
	}
	search, pending := solver.New(a.b), loop.Stmt.Invariants
	for _, fact := range c.Facts[loop.Entry.Facts:] {
		if len(pending) > 0 && fact.Source.Kind == vcgen.FromClause && fact.Source.Span == pending[0].Site.Span && !c.Withholds(fact.Premise) {
			search.Assert(fact.Claim)
			pending = pending[1:]
		}
	}
	return search.Solve([]*logic.Term{a.b.Not(claim)}, steps).Answer == solver.Unsat
}

// guessOnly leaves the loops of c with the listed invariants and, if lazily is set, with the others as a last resort.
func guessOnly(c *prove.Conditions, listed []inferred, lazily bool) (restore func()) {
	before := make([][]vcgen.Fact, len(c.Loops))
	for i, loop := range c.Loops {
		before[i] = c.Guessed(loop.Entry)
		var kept []vcgen.Fact
		for _, fact := range before[i] {
			if fact.Lazy = !slices.Contains(listed, inferred{c, loop, fact.Claim}); lazily || !fact.Lazy {
				kept = append(kept, fact)
			}
		}
		c.Guess(loop.Entry, kept)
	}
	return func() {
		for i, loop := range c.Loops {
			c.Guess(loop.Entry, before[i])
		}
	}
}

// fewest drops each invariant that the proofs and the other invariants can do without.
func (a *analysis) fewest(used []inferred, proofs []*prove.Proof) []inferred {
	a.allow(unrolledBudget)
	for i := len(used) - 1; i >= 0; i-- {
		c, others := used[i].in, slices.Delete(slices.Clone(used), i, i+1)
		var questions []vcgen.Question
		for _, proof := range proofs {
			if proof.Conditions() == c {
				questions = append(questions, proof.Question)
			}
		}
		for _, other := range others {
			if other.in == c {
				questions = append(questions, other.loop.Induction(a.b, []*logic.Term{other.claim})...)
			}
		}
		restore := guessOnly(c, others, false)
		if !slices.ContainsFunc(questions, func(q vcgen.Question) bool { return !c.At(q.Point).Ask(q.Bad).Refuted() }) {
			used = others
		}
		restore()
	}
	return used
}

func btoi(v bool) int {
	if v {
		return 1
	}
	return 0
}
