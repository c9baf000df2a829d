package ideal

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Monomial is the number that a Ring has given to a product of variables.
type Monomial int32

// One is the product of no variables.
const One Monomial = 0

// A Term is Coef times a monomial.
type Term struct {
	Monomial
	Coef num.Int
}

// A Polynomial is a sum of terms, the greatest monomial first, with no zero coefficient. It is never changed.
type Polynomial []Term

// IsConstant reports whether p has no variable.
func (p Polynomial) IsConstant() bool { return len(p) == 0 || p[0].Monomial == One }

// Split returns the terms of p that have variables, and its constant.
func (p Polynomial) Split() (Polynomial, num.Int) {
	if last := len(p) - 1; last >= 0 && p[last].Monomial == One {
		return p[:last], p[last].Coef
	}
	return p, num.Int{}
}

// Content is the greatest common divisor of the coefficients.
func (p Polynomial) Content() (g num.Int) {
	for i := 0; i < len(p) && !g.Is(1); i++ {
		g = num.GCD(g, p[i].Coef)
	}
	return g
}

// A Ring numbers monomials, and orders them by degree and then reverse lexicographically. Later variables are greater.
type Ring struct {
	meter    *work.Meter
	powers   linear.Index
	shapes   []shape
	products map[[2]Monomial]Monomial
}

type shape struct {
	degree    int
	variables uint64 // a bit for each, modulo 64
}

// NewRing returns a ring that counts its work on meter.
func NewRing(meter *work.Meter) *Ring {
	r := &Ring{meter: meter, products: map[[2]Monomial]Monomial{}}
	r.Monomial(nil)
	return r
}

// Monomial returns the product of some variables, whose coefficients are their exponents.
func (r *Ring) Monomial(powers linear.Form) Monomial {
	r.meter.Spend(2 + len(powers))
	n, added := r.powers.Number(powers)
	if added {
		var s shape
		for _, e := range powers {
			s.degree, s.variables = s.degree+int(e.Coef.Low64()), s.variables|1<<(e.Var%64)
		}
		r.shapes = append(r.shapes, s)
	}
	return Monomial(n)
}

// Powers is the inverse of Monomial.
func (r *Ring) Powers(m Monomial) linear.Form { return r.powers.Forms[m] }

// Degree is the sum of m's exponents.
func (r *Ring) Degree(m Monomial) int { return r.shapes[m].degree }

// Polynomial puts in order some terms whose monomials differ.
func (r *Ring) Polynomial(terms []Term) Polynomial {
	slices.SortFunc(terms, func(a, b Term) int { return r.compare(b.Monomial, a.Monomial) })
	return slices.DeleteFunc(terms, func(t Term) bool { return t.Coef.IsZero() })
}

func (r *Ring) compare(m, n Monomial) int {
	if m == n || r.Degree(m) != r.Degree(n) {
		return cmp.Compare(r.Degree(m), r.Degree(n))
	}
	return slices.CompareFunc(r.Powers(m), r.Powers(n), func(a, b linear.Entry) int { return cmp.Or(cmp.Compare(a.Var, b.Var), b.Coef.Cmp(a.Coef)) })
}

func (r *Ring) times(m, n Monomial) Monomial {
	if m == One || n == One {
		return m + n
	}
	key := [2]Monomial{min(m, n), max(m, n)}
	product, known := r.products[key]
	if !known {
		product = r.Monomial(linear.Sum(linear.One, r.Powers(m), linear.One, r.Powers(n)))
		r.products[key] = product
	}
	return product
}

func (r *Ring) divides(m, n Monomial) bool {
	return r.shapes[m].variables&^r.shapes[n].variables == 0 &&
		!slices.ContainsFunc(r.Powers(m), func(e linear.Entry) bool { return r.Powers(n).Coef(e.Var).Cmp(e.Coef) < 0 })
}

// without returns m divided by all that it shares with n.
func (r *Ring) without(m, n Monomial) Monomial {
	powers := linear.Sum(linear.One, r.Powers(m), linear.MinusOne, r.Powers(n))
	return r.Monomial(slices.DeleteFunc(powers, func(e linear.Entry) bool { return e.Coef.Sign() < 0 }))
}

// Combine returns k*p + by*q.
func (r *Ring) Combine(k num.Int, p Polynomial, by Term, q Polynomial) Polynomial {
	r.meter.Spend(2 + len(p)/2 + 2*len(q))
	sum := make(Polynomial, 0, len(p)+len(q))
	for _, t := range q {
		t = Term{r.times(by.Monomial, t.Monomial), by.Coef.Mul(t.Coef)}
		for ; len(p) > 0 && r.compare(p[0].Monomial, t.Monomial) > 0; p = p[1:] {
			sum = append(sum, Term{p[0].Monomial, k.Mul(p[0].Coef)})
		}
		if len(p) > 0 && p[0].Monomial == t.Monomial {
			t.Coef, p = t.Coef.Add(k.Mul(p[0].Coef)), p[1:]
		}
		if !t.Coef.IsZero() {
			sum = append(sum, t)
		}
	}
	for _, t := range p {
		sum = append(sum, Term{t.Monomial, k.Mul(t.Coef)})
	}
	return sum
}
