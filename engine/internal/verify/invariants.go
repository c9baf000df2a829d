package verify

import (
	"cmp"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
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
		restore := guessOnly(c, used, true)
		for _, q := range used[i].loop.Induction(a.b, []*logic.Term{used[i].claim}) {
			if q.Bad.IsFalse() || len(c.Loops) == 1 && len(c.Theorems) == 0 && q.Point == used[i].loop.Entry {
				continue
			}
			if proof := c.Keep(q, c.At(q.Point).Ask(q.Bad)); proof != nil {
				support = append(support, proof)
				note(proof)
			} else {
				complete = false
			}
		}
		restore()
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

// written words some invariants, by loop and the simplest first. It reports whether they could all be pasted into the function.
func (a *analysis) written(used []inferred) (invariants []Invariant, isSource bool) {
	used = slices.Clone(used)
	slices.SortStableFunc(used, func(x, y inferred) int {
		return cmp.Or(x.loop.Span.Start-y.loop.Span.Start, btoi(x.claim.Quantified())-btoi(y.claim.Quantified()))
	})
	names := map[*vcgen.Loop]phrase.Names{}
	isSource = true
	for _, u := range used {
		if names[u.loop] == nil {
			names[u.loop] = a.namesAt(u.in, u.loop)
		}
		text, pastes := a.sourceOf(u.in, names[u.loop], u.claim)
		// The bounds of a counter that the program doesn't name go without saying.
		if text == "true" || !pastes && u.loop.Call == nil && onlyCounts(u, names[u.loop]) {
			continue
		}
		isSource = isSource && pastes && u.loop.Call == nil && !u.loop.Stmt.Span.IsZero()
		if !pastes && u.loop.Func.Role == core.RoleLibrary {
			continue
		}
		if !pastes {
			readable := maps.Clone(names[u.loop])
			readable.Add(position(u.loop, readable)...)
			text, _ = a.sourceOf(u.in, readable, u.claim)
		}
		if invariant := (Invariant{u.loop.Span, text}); !slices.Contains(invariants, invariant) {
			invariants = append(invariants, invariant)
		}
	}
	return invariants, isSource
}

// onlyCounts reports whether an invariant speaks of none of the loop's state that has a name.
func onlyCounts(u inferred, names phrase.Names) bool {
	return !u.claim.Quantified() && !logic.Any(u.claim, func(t *logic.Term) bool { return t.Born() >= u.loop.Born && names[t] != "" })
}

func btoi(v bool) int {
	if v {
		return 1
	}
	return 0
}
