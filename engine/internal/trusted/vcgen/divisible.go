package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// The solver reasons about the sizes of products, not about what divides them.
// These two laws fill that gap where programs most often meet it.

// relateResidues states, for a small constant divisor, that a factor of each product
// in the dividend can be replaced by its residue. So n*(n+1) is even.
func (x *executor) relateResidues(dividend, divisor *logic.Term) {
	const largest = 12
	m, constant := divisor.Const()
	size, small := m.Int64()
	if !constant || !small || size < 2 || size > largest {
		return
	}
	b, parts := x.b, []*logic.Term{dividend}
	if dividend.Op == logic.OpSum {
		parts = dividend.Args
	}
	residue := func(t *logic.Term) *logic.Term { return b.Sub(t, b.Scale(m, b.Floor(t, m))) }
	for _, product := range parts {
		if product.Op != logic.OpMul {
			continue
		}
		left, right := product.Args[0], product.Args[1]
		for k := range size {
			alike := b.Eq(residue(b.Sub(product, b.Scale(num.Of(k), right))), b.Int(0))
			x.assume(b.Implies(b.Eq(residue(left), b.Int(k)), alike))
		}
	}
}

type remainder struct{ dividend, divisor *logic.Term }

// relateDivisors states Euclid's law, of d and each recent remainder u % v: if d
// divides v, then it divides u just when it divides the remainder.
func (x *executor) relateDivisors(dividend, d *logic.Term) {
	const mostKept = 4
	this := remainder{dividend, d}
	if d.Op == logic.OpConst || slices.Contains(x.remainders, this) {
		return
	}
	b := x.b
	divides := func(t *logic.Term) *logic.Term { return b.Eq(b.Rem(t, d), b.Int(0)) }
	for _, r := range x.remainders {
		if rest := b.Rem(r.dividend, r.divisor); dividend == rest && r.divisor != d {
			x.assume(b.Implies(divides(r.divisor), b.Eq(divides(r.dividend), divides(rest))))
		}
	}
	x.remainders = append(x.remainders[max(0, len(x.remainders)+1-mostKept):], this)
}
