package theory

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// The solver reasons about the sizes of products, not about their residues. Of x & y it is first told only the sign and size.

func (r *round) addNumberLaws() {
	for _, t := range r.terms {
		switch {
		case t.Op == logic.OpBitAnd:
			r.state(axiom.Of(axiom.BitSigns, t.Args...), r.costs[t], t)
		case r.costs[t] > step:
		case t.Op == logic.OpFloor:
			r.addResidues(t, r.b.Const(t.K))
		case t.Op == logic.OpQuo && t.Args[1].Op == logic.OpConst:
			r.addResidues(t, t.Args[1])
		}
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
