package axiom

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// residue of x, y, m, k: modulo the constant m, a factor can be replaced by its residue k. So n*(n+1) is even.
func residue(b *logic.Builder, t []term) term {
	x, y, k := t[0], t[1], t[3]
	require(t[2].Op == logic.OpConst, "a modulus")
	m := t[2].K
	of := func(n term) term { return b.Sub(n, b.Scale(m, b.Floor(n, m))) }
	return b.Implies(b.Eq(of(x), k), b.Eq(of(b.Sub(b.Mul(x, y), b.Mul(k, y))), b.Int(0)))
}

// multiples of d, u, v: if d divides v, then it divides u just when it divides u + v, u - v and u % v. Every number divides itself.
func multiples(b *logic.Builder, t []term) term {
	d, u, v := t[0], t[1], t[2]
	divides := func(n term) term { return b.Eq(b.Rem(n, d), b.Int(0)) }
	var alike []term
	for _, reduced := range []term{b.Add(u, v), b.Sub(u, v), b.Rem(u, v)} {
		alike = append(alike, b.Eq(divides(u), divides(reduced)))
	}
	return b.And(divides(d), b.Implies(divides(v), b.And(alike...)))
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

// bitStep of x, y: x & y is that of their halves, and then the lowest bit.
func bitStep(b *logic.Builder, t []term) term {
	x, y, two := t[0], t[1], num.Of(2)
	odd := func(n term) term { return b.Ge(b.LowBits(n, 1), b.Int(1)) }
	return b.Eq(b.BitAnd(x, y), b.Add(b.Scale(two, b.BitAnd(b.Floor(x, two), b.Floor(y, two))), b.Box(b.And(odd(x), odd(y)))))
}
