package axiom

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// residue of x, y, m, k: modulo the constant m, a factor can be replaced by its residue k. So n*(n+1) is even.
func residue(b *logic.Builder, t []term) term {
	x, y, k := t[0], t[1], t[3]
	require(t[2].Op == logic.OpConst, "a modulus")
	m := t[2].K
	of := func(n term) term { return b.Sub(n, b.Scale(m, b.Floor(n, m))) }
	return b.Implies(b.Eq(of(x), k), b.Eq(of(b.Sub(b.Mul(x, y), b.Mul(k, y))), b.Int(0)))
}

// bitSigns of x, y: the signs of x & y and x | y, and that clearing bits lowers a number unless it clears the sign.
func bitSigns(b *logic.Builder, t []term) term {
	x, y, zero := t[0], t[1], b.Int(0)
	both := b.BitAnd(x, y)
	either := b.Sub(b.Add(x, y), both)
	xPlus, yPlus := b.Ge(x, zero), b.Ge(y, zero)
	return b.And(
		b.Eq(b.Ge(both, zero), b.Or(xPlus, yPlus)),
		b.Eq(b.Ge(either, zero), b.And(xPlus, yPlus)),
		b.Implies(b.Or(xPlus, b.Not(yPlus)), b.Le(both, x)),
		b.Implies(b.Or(yPlus, b.Not(xPlus)), b.Le(both, y)),
		b.Implies(b.Eq(x, y), b.Eq(both, x)),
	)
}
