package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
)

// An inferred is one inferred invariant of a loop.
type inferred struct {
	in   *prove.Conditions
	fact vcgen.Fact
}

// invariantsUsed lists the inferred invariants that the obligations' proofs rest on,
// with those that keep them true from one turn to the next.
func (a *analysis) invariantsUsed() []Invariant {
	const mostSupported = 12
	var used []inferred
	var invariants []Invariant
	note := func(in *prove.Conditions, proof *prove.Proof) {
		for _, fact := range proof.Used().Facts {
			if fact.Source.Kind != vcgen.FromInference {
				continue
			}
			if invariant := (Invariant{fact.Source.Span, explain.Term(a.b, fact.Claim)}); !slices.Contains(invariants, invariant) {
				used, invariants = append(used, inferred{in, *fact}), append(invariants, invariant)
			}
		}
	}
	for _, p := range a.places {
		for _, proof := range p.proofs {
			if len(p.in.Loops) > 0 && a.proved(p) {
				note(p.in, proof)
			}
		}
	}
	a.allow(hopefulBudget)
	for i := 0; i < min(len(used), mostSupported); i++ {
		if proof := a.preservation(used[i], used); proof != nil {
			note(used[i].in, proof)
		}
	}
	slices.SortStableFunc(invariants, func(x, y Invariant) int { return x.Span.Start - y.Span.Start })
	return invariants
}

// preservation proves again that a turn keeps an invariant, from those listed if they will do.
func (a *analysis) preservation(of inferred, listed []inferred) *prove.Proof {
	c := of.in
	i := slices.IndexFunc(c.Loops, func(loop *vcgen.Loop) bool { return slices.Contains(c.Guessed(loop.Entry), of.fact) })
	if i < 0 || c.Loops[i].Back == nil {
		return nil
	}
	loop := c.Loops[i]
	all := c.Guessed(loop.Entry)
	defer c.Guess(loop.Entry, all)
	preferred := slices.Clone(all)
	for n, fact := range all {
		preferred[n].Lazy = !slices.ContainsFunc(listed, func(other inferred) bool { return other.fact.Claim == fact.Claim })
	}
	c.Guess(loop.Entry, preferred)
	q := vcgen.Question{Point: *loop.Back, Bad: a.b.Not(loop.AfterTurn(a.b, []*logic.Term{of.fact.Claim})[0])}
	return c.Keep(q, c.At(q.Point).Ask(q.Bad))
}
