package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// The solver reasons about the sizes of products, not about what divides them, and not about bits.

func (r *round) addNumberLaws() {
	var divisions []term
	for _, t := range r.terms {
		switch {
		case t.Op == logic.OpBitAnd:
			r.state(axiom.Of(axiom.BitSigns, t.Args...), r.costs[t], t)
		case r.costs[t] > step:
		case t.Op == logic.OpFloor:
			r.addResidues(t, r.b.Const(t.K))
		case t.Op == logic.OpQuo && t.Args[1].Op == logic.OpConst:
			r.addResidues(t, t.Args[1])
		case t.Op == logic.OpQuo:
			divisions = append(divisions, t)
		}
	}
	const mostDivisions = 12
	for _, t := range divisions[:min(len(divisions), mostDivisions)] {
		r.addMultiples(t, divisions)
	}
}

// addResidues takes each product in a dividend by the residues of one factor, if the divisor is small.
func (r *round) addResidues(division, modulus term) {
	const largest = 12
	size, small := modulus.K.Int64()
	parts := division.Args[:1]
	if parts[0].Op == logic.OpSum {
		parts = parts[0].Args
	}
	for _, product := range parts {
		for k := int64(0); product.Op == logic.OpMul && small && k < size && size <= largest; k++ {
			r.state(axiom.Of(axiom.Residue, product.Args[0], product.Args[1], modulus, r.b.Int(k)), 2*step, division)
		}
	}
}

// addMultiples finds where what is divided is a remainder, or the sum or difference of two numbers that are divided too.
func (r *round) addMultiples(division term, divisions []term) {
	b, divisor := r.b, division.Args[1]
	// The parts of a dividend count though the point may not need their own remainders.
	var dividends []term
	for _, dividend := range branches(b, division.Args[0]) {
		for _, part := range dividend.Args {
			if dividend.Op == logic.OpSum && r.p.Knows(b.Quo(part, divisor)) {
				dividends = append(dividends, part)
			}
		}
	}
	for _, other := range divisions {
		if other.Args[1] == divisor {
			dividends = append(dividends, other.Args[0])
		}
	}
	relate := func(u, v term) { r.state(axiom.Of(axiom.Multiples, divisor, u, v), 2*step, division) }
	for _, dividend := range branches(b, division.Args[0]) {
		logic.Walk([]term{dividend}, func(t term) {
			if t.Op == logic.OpQuo && t.Args[1] != divisor && t.Closed() && b.Rem(t.Args[0], t.Args[1]) == dividend {
				relate(t.Args[0], t.Args[1])
			}
		})
		for _, u := range dividends {
			if v := b.Sub(u, dividend); slices.Contains(dividends, v) && v != dividend {
				relate(u, v)
			}
			if v := b.Sub(dividend, u); slices.Contains(dividends, v) && v != u {
				relate(u, v)
			}
		}
	}
}

// branches lists what a number may be, by the first choice in it.
func branches(b *logic.Builder, t term) []term {
	choice := t
	if i := slices.IndexFunc(t.Args, func(part term) bool { return part.Op == logic.OpIte }); t.Op == logic.OpSum && i >= 0 {
		choice = t.Args[i]
	}
	if choice.Op != logic.OpIte || !choice.Args[1].Closed() || !choice.Args[2].Closed() {
		return []term{t}
	}
	with := func(side term) term { return b.Substitute([]term{t}, map[term]term{choice: side})[0] }
	return []term{with(choice.Args[1]), with(choice.Args[2])}
}
