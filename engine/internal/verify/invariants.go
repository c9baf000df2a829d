package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
)

// An inferred is one inferred invariant of a loop in vc.
type inferred struct {
	vc   *vcgen.VC
	fact *vcgen.Fact
}

// invariantsUsed lists the inferred invariants that the obligations' proofs rest on,
// with those that keep them true from one turn to the next.
func (a *analysis) invariantsUsed() []Invariant {
	const mostSupported = 12
	var used []inferred
	var invariants []Invariant
	note := func(vc *vcgen.VC, proof *prove.Certificate) {
		for _, h := range proof.Used() {
			if h.Fact == nil || h.Fact.Source.Kind != vcgen.FromInference {
				continue
			}
			if invariant := (Invariant{h.Fact.Source.Span, explain.Term(a.b, h.Fact.Claim)}); !slices.Contains(invariants, invariant) {
				used, invariants = append(used, inferred{vc, h.Fact}), append(invariants, invariant)
			}
		}
	}
	for _, p := range a.places {
		for _, proof := range p.proofs {
			note(p.vc, proof)
		}
	}
	a.allow(hopefulBudget)
	for i := 0; i < min(len(used), mostSupported); i++ {
		if proof := a.preservation(used[i], used); proof != nil {
			note(used[i].vc, proof)
		}
	}
	slices.SortStableFunc(invariants, func(x, y Invariant) int { return x.Span.Start - y.Span.Start })
	return invariants
}

// preservation proves again that a turn keeps an invariant, from those listed if they will do.
func (a *analysis) preservation(of inferred, listed []inferred) *prove.Certificate {
	i := slices.IndexFunc(of.vc.Loops, func(loop *vcgen.Loop) bool {
		return loop.Span == of.fact.Source.Span && slices.Contains(loop.Invariants.Facts, *of.fact)
	})
	if i < 0 || of.vc.Loops[i].Back == nil {
		return nil
	}
	loop, next := of.vc.Loops[i], map[*logic.Term]*logic.Term{}
	for _, change := range loop.State {
		next[change.Head] = change.Next
	}
	all := loop.Invariants.Facts
	defer func() { loop.Invariants.Facts = all }()
	loop.Invariants.Facts = slices.Clone(all)
	for n, fact := range all {
		loop.Invariants.Facts[n].Lazy = !slices.ContainsFunc(listed, func(other inferred) bool { return other.fact.Claim == fact.Claim })
	}
	after := a.b.Substitute([]*logic.Term{of.fact.Claim}, next)[0]
	return a.prover.At(of.vc, *loop.Back).Ask(a.b.Not(after)).Certify()
}
