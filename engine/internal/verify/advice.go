package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
)

// An Offer is some additions that are made together, as one edit.
type Offer []Addition

// advise lists the inferred invariants that the proofs use, and offers to write down what the search found.
// Where inference is off and the proof has stopped, it offers what inference would have found, if that finishes it.
func (a *analysis) advise(r *Result) {
	proofs := a.proofs()
	used, support, complete := a.invariantsUsed(proofs)
	invariants, isSource := a.written(used)
	r.Invariants = invariants
	var offer Offer
	at := slices.IndexFunc(a.places, (*place).promise)
	switch {
	case a.options.SkipAdvice || a.options.SkipOffers || a.options.SkipProver:
	case r.Status == Proved && !a.options.SkipInference && complete && isSource:
		if goWithoutSaying(used) {
			invariants = nil
		}
		offer, _ = a.offer(invariants, slices.Concat(proofs, support))
	case (r.Status == Tested || r.Status == Unknown) && a.options.SkipInference:
		offer, at = a.withInference(), slices.Index(a.places, a.rootCause())
	}
	if len(offer) > 0 && len(r.Obligations) > 0 {
		r.Obligations[max(at, 0)].Offers = []Offer{offer}
	}
}

// offer is the invariants, with the lemmas and contracts that some proofs rest on. Half a proof is no help, so it is nil if any can't be written.
func (a *analysis) offer(invariants []Invariant, proofs []*prove.Proof) (offer Offer, written bool) {
	lemmas, lemmasWritten := a.lemmaAdditions(a.lemmasUsed(proofs))
	ensures, ensuresWritten := a.ensuresAdditions(proofs)
	if !lemmasWritten || !ensuresWritten {
		return nil, false
	}
	offer = slices.Concat(lemmas, ensures)
	for _, invariant := range invariants {
		offer = append(offer, Addition{Kind: "invariant", Loop: invariant.Span, Code: invariant.Condition})
	}
	return offer, true
}

// withInference proves the function again with every search allowed, and offers what that needed.
func (a *analysis) withInference() Offer {
	if a.unaided == nil {
		free, v := *a.shared, *a.verifier
		free.options.SkipInference, free.options.SkipFuzzer, free.options.SkipAdvice = false, true, true
		v.shared = &free
		a.unaided = v.newGroup(a.graph.Groups[a.graph.GroupOf(a.f)])
		a.unaided.verify()
	}
	again := a.unaided.members[slices.Index(a.members, a)]
	if slices.ContainsFunc(again.places, func(p *place) bool { return !again.proved(p) }) {
		return nil
	}
	proofs := again.proofs()
	used, support, complete := again.invariantsUsed(proofs)
	// What goes without saying here comes first, so that it is the last to be dropped.
	var free []inferred
	known := a.known()
	for i := 0; len(used) > 0 && len(known) > 0 && i < len(used[0].in.Loops); i++ {
		c := used[0].in
		for _, fact := range c.Guessed(c.Loops[i].Entry) {
			u := inferred{c, c.Loops[i], fact.Claim}
			if texts, _ := again.written([]inferred{u}); len(texts) == 1 && slices.Contains(known, texts[0]) && !slices.Contains(used, u) {
				free = append(free, u)
			}
		}
	}
	invariants, isSource := again.written(again.fewest(append(free, used...), proofs))
	invariants = slices.DeleteFunc(invariants, func(invariant Invariant) bool { return slices.Contains(known, invariant) })
	if !complete || !isSource {
		return nil
	}
	proofs = slices.Concat(proofs, support)
	offer, written := again.offer(invariants, proofs)
	for _, f := range again.unfolded(proofs) {
		if a.graph.Recursive(f) && f.Measure == nil && a.library.Measure(f) == nil {
			measure, ok := again.measureAddition(f)
			offer, written = append(offer, measure), written && ok
		}
	}
	if !written {
		return nil
	}
	return offer
}

// known lists the invariants that are inferred even with inference off: the bounds of counters.
func (a *analysis) known() []Invariant {
	var known []inferred
	for i := 0; a.first != nil && i < len(a.first.Loops); i++ {
		for _, fact := range a.first.Guessed(a.first.Loops[i].Entry) {
			known = append(known, inferred{a.first, a.first.Loops[i], fact.Claim})
		}
	}
	invariants, _ := a.written(known)
	return invariants
}
