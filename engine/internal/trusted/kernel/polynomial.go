package kernel

import (
	"encoding/binary"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Limits on multiplying out, so that a bad certificate can't exhaust memory.
const (
	maxDegree   = 64
	maxSummands = 1 << 16
)

// A polynomial has its summands in the order of their monomials, with no zero coefficient.
// Monomial 0 is the number 1.
type polynomial []summand

type summand struct {
	monomial int
	coef     num.Int
}

var (
	one      = num.Of(1)
	minusOne = num.Of(-1)
	unit     = polynomial{{0, one}}
)

func constant(k num.Int) polynomial { return polynomial{{0, k}}.collected() }

// collected turns any list of summands into a polynomial, in place.
func (p polynomial) collected() polynomial {
	slices.SortFunc(p, func(a, b summand) int { return a.monomial - b.monomial })
	out := p[:0]
	for _, s := range p {
		if last := len(out) - 1; last >= 0 && out[last].monomial == s.monomial {
			out[last].coef = out[last].coef.Add(s.coef)
		} else {
			out = append(out, s)
		}
	}
	return slices.DeleteFunc(out, func(s summand) bool { return s.coef.IsZero() })
}

// appendScaled appends k times each summand of q, and does not collect them.
func (p polynomial) appendScaled(k num.Int, q polynomial) polynomial {
	for _, s := range q {
		p = append(p, summand{s.monomial, k.Mul(s.coef)})
	}
	return p
}

// room is the polynomial 0, with room for n summands.
func (c *checker) room(n int) polynomial { return c.summandSlab.Cut(n) }

func (c *checker) minus(p, q polynomial) polynomial {
	return append(c.room(len(p)+len(q)), p...).appendScaled(minusOne, q).collected()
}

// opposite returns -p - 1, which is non-negative exactly when p is not.
func (c *checker) opposite(p polynomial) polynomial { return c.minus(polynomial{{0, minusOne}}, p) }

func (c *checker) times(p, q polynomial) polynomial {
	require(len(p) == 0 || len(q) <= maxSummands/len(p), "a product is too large")
	var out polynomial
	for _, a := range p {
		for _, b := range q {
			variables := slices.Concat(c.monomials[a.monomial], c.monomials[b.monomial])
			out = append(out, summand{c.monomial(variables), a.coef.Mul(b.coef)})
		}
	}
	return out.collected()
}

// monomial returns the number of the product of variables, and keeps the slice.
func (c *checker) monomial(variables []int) int {
	require(len(variables) <= maxDegree, "a degree is too high")
	slices.Sort(variables)
	c.key = c.key[:0]
	for _, v := range variables {
		c.key = binary.AppendUvarint(c.key, uint64(v))
	}
	number, known := c.monomialOf[string(c.key)]
	if !known {
		number = len(c.monomials)
		c.monomialOf[string(c.key)] = number
		c.monomials = append(c.monomials, variables)
	}
	return number
}

// nonNegative returns the literal for p >= 0. Its statement has coprime coefficients, the last positive.
func (c *checker) nonNegative(p polynomial) literal {
	switch {
	case len(p) == 0 || p[len(p)-1].monomial == 0 && p[0].coef.Sign() > 0:
		return always
	case p[len(p)-1].monomial == 0:
		return never
	case p[len(p)-1].coef.Sign() < 0:
		return c.nonNegative(c.opposite(p)).not()
	}
	p = p.tightened()
	c.key = c.key[:0]
	for _, s := range p {
		c.key = append(s.coef.Append(binary.AppendUvarint(c.key, uint64(s.monomial))), ' ')
	}
	l, known := c.inequalityOf[string(c.key)]
	if !known {
		l = c.newStatement(p)
		c.inequalityOf[string(c.key)] = l
	}
	return l
}

// tightened divides p >= 0 by the gcd of its variables' coefficients and rounds the constant down.
func (p polynomial) tightened() polynomial {
	var gcd num.Int
	for _, s := range p {
		if s.monomial != 0 {
			gcd = num.GCD(gcd, s.coef)
		}
	}
	if gcd.Is(1) {
		return p
	}
	out := make(polynomial, len(p))
	for i, s := range p {
		out[i] = summand{s.monomial, s.coef.FloorDiv(gcd)}
	}
	return out.collected()
}

// newStatement returns a new literal, for p >= 0 or, if p is nil, for a condition.
func (c *checker) newStatement(p polynomial) literal {
	c.inequalities = append(c.inequalities, p, nil)
	return literal(len(c.inequalities) - 2)
}

// inequality returns the p for which l says p >= 0.
func (c *checker) inequality(l literal) polynomial {
	if c.inequalities[l] == nil {
		require(c.inequalities[l.not()] != nil, "a literal is not an inequality")
		c.inequalities[l] = c.opposite(c.inequalities[l.not()])
	}
	return c.inequalities[l]
}
