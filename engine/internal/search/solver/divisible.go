package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/ideal"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A divisor divides whatever the equations reduce to 0 once it is taken as 0 too, and the derivation
// gives the quotient. The remainder is then a multiple of the divisor that is smaller than the divisor.

// divideExactly adds lemmas that leave no remainder to the divisions that are exact by the equations of b.
func (s *search) divideExactly(b *basis) {
	for _, v := range s.scan.relevant {
		t := s.quantities[v].term
		if t == nil || t.Op != logic.OpQuo || b.divided[v] {
			continue
		}
		x, d := s.number(t.Args[0]), s.number(t.Args[1])
		if !d.Form.GCD(num.Int{}).Is(1) || s.valueOf(x.Minus(s.multiply(d, linear.Of(v)))).IsZero() {
			continue
		}
		b.divided[v] = true
		quotient, exact := s.quotientBy(b, x, t.Args[1])
		if !exact {
			continue
		}
		gap := quotient.Minus(linear.Of(v))
		if len(gap.Form) > 0 && !gap.Form.GCD(num.Int{}).Is(1) {
			continue
		}
		if e, _ := b.Rewrite(s.polynomial(x.Minus(s.multiply(d, quotient))), stepsPerRewrite); e != nil {
			s.addEquation(e)
		}
		for _, size := range [...]linear.Expr{d, d.Neg()} {
			for _, side := range [...]linear.Expr{gap, gap.Neg()} {
				if len(gap.Form) > 0 {
					s.addProduct(size, side.Shift(linear.MinusOne))
					s.addProduct(size, side)
				}
			}
		}
	}
}

// quotientBy returns what x is divisor times, if the equations of b show that it is a multiple.
func (s *search) quotientBy(b *basis, x linear.Expr, divisor *logic.Term) (linear.Expr, bool) {
	m, known := b.modulo[divisor]
	if !known {
		m.zero = &ideal.Equation{Polynomial: s.polynomial(s.number(divisor))}
		m.Basis = s.reduction.ring.Complete(slices.Concat([]*ideal.Equation{m.zero}, b.givens), s.products.degree+1, stepsPerBasis)
		b.modulo[divisor] = m
	}
	quotient, exact := m.Quotient(s.polynomial(x), m.zero, stepsPerRewrite)
	if !exact {
		return linear.Expr{}, false
	}
	return s.linearised(quotient), true
}

// A modulus is a basis in which a divisor is 0.
type modulus struct {
	*ideal.Basis
	zero *ideal.Equation
}
