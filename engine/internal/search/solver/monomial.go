package solver

import (
	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// products is the nonlinear part of a search. Products are multiplied out and each monomial is a
// variable, so polynomial identities need no reasoning. Lemmas tie a monomial to its factors.
type products struct {
	terms     []*logic.Term // every product, and every quotient by a variable
	powers    linear.Index
	monomials []monomial // by number in powers
	numbers   map[[2]linear.Var]int
	splits    []split
	degree    int // the highest in the hypotheses
	rounds    int
	guessed   map[guess]bool
	wishes    []sat.Lit // to be decided before anything else
}

type monomial struct {
	v      linear.Var // NoVar until it is needed
	degree int
}

// A split says that whole is left times right.
type split struct{ whole, left, right linear.Var }

func (s *search) powersOf(v linear.Var) linear.Form {
	if powers := s.quantity(v).powers; powers != nil {
		return powers
	}
	return linear.Of(v).Form
}

func degreeOf(powers linear.Form) (degree int) {
	for _, e := range powers {
		degree += int(e.Coef.Low64())
	}
	return degree
}

func (s *search) degree(e linear.Expr) (degree int) {
	for _, entry := range e.Form {
		degree = max(degree, degreeOf(s.powersOf(entry.Var)))
	}
	return degree
}

// number returns the index in monomials of the one with these powers.
func (p *products) number(powers linear.Form) int {
	n, added := p.powers.Number(powers)
	if added {
		p.monomials = append(p.monomials, monomial{arith.NoVar, degreeOf(powers)})
	}
	return n
}

// monomialNumber returns the index of u*v in monomials.
func (s *search) monomialNumber(u, v linear.Var) int {
	p, pair := &s.products, [2]linear.Var{min(u, v), max(u, v)}
	s.meter.Spend(2)
	n, known := p.numbers[pair]
	if known {
		return n
	}
	n = p.number(linear.Sum(linear.One, s.powersOf(u), linear.One, s.powersOf(v)))
	if p.numbers == nil {
		p.numbers = map[[2]linear.Var]int{}
	}
	if p.numbers[pair] = n; p.monomials[n].v != arith.NoVar {
		p.splits = append(p.splits, split{p.monomials[n].v, u, v})
	}
	return n
}

// times returns the variable for u*v.
func (s *search) times(u, v linear.Var) linear.Var {
	p, n := &s.products, s.monomialNumber(u, v)
	m := &p.monomials[n]
	if m.v == arith.NoVar {
		m.v, p.degree = s.arith.NewVar(), max(p.degree, m.degree)
		*s.quantity(m.v) = quantity{powers: p.powers.Forms[n], uses: []linear.Var{u, v}}
		p.splits = append(p.splits, split{m.v, u, v})
	}
	return m.v
}

func (s *search) multiply(x, y linear.Expr) linear.Expr {
	entries := make([]linear.Entry, 0, len(x.Form)*len(y.Form))
	for _, a := range x.Form {
		for _, b := range y.Form {
			entries = append(entries, linear.Entry{Var: s.times(a.Var, b.Var), Coef: a.Coef.Mul(b.Coef)})
		}
	}
	return linear.Expr{Form: linear.Collect(entries)}.Plus(x.K, y).Plus(y.K, linear.Expr{Form: x.Form})
}

// product multiplies out t, or if that is too large leaves it an unknown function of its factors.
func (s *search) product(t *logic.Term) linear.Expr {
	x, y := s.number(t.Args[0]), s.number(t.Args[1])
	s.products.terms = append(s.products.terms, t)
	if len(x.Form)*len(y.Form) <= maxWidth && s.degree(x)+s.degree(y) <= maxDegree {
		return s.multiply(x, y)
	}
	s.whole = append(s.whole, t)
	return s.application(t)
}
