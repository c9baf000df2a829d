// Package ideal draws the consequences of polynomial equations, and records how each follows.
//
// It runs Buchberger's algorithm up to a degree and within a budget. What it has by then may be
// no Gröbner basis, but everything that it derives is true.
package ideal

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Past these sizes a polynomial costs more than it is likely to give.
const (
	maxTerms           = 200
	maxCoefficientBits = 160
)

// An Equation says that a polynomial is 0. Either it is given, or Scale times it is the sum of Parts.
type Equation struct {
	Polynomial
	Scale num.Int // positive
	Parts []Part
}

// A Part is a term times the polynomial of an equation.
type Part struct {
	Term
	Of *Equation
}

// Givens lists the given equations that e follows from.
func (e *Equation) Givens() (givens []*Equation) {
	seen := map[*Equation]bool{e: true}
	for pending := []*Equation{e}; len(pending) > 0; pending = pending[1:] {
		if pending[0].Parts == nil {
			givens = append(givens, pending[0])
		}
		for _, part := range pending[0].Parts {
			if !seen[part.Of] {
				seen[part.Of], pending = true, append(pending, part.Of)
			}
		}
	}
	return givens
}

// isAbsurd reports whether the coefficients alone show that e has no solution in integers.
func (e *Equation) isAbsurd() bool {
	variables, k := e.Split()
	return len(variables) == 0 || !k.Rem(variables.Content()).IsZero()
}

// A Basis is a set of equations, each of which rewrites its greatest monomial to smaller ones.
type Basis struct {
	Equations []*Equation
	// Absurd, if set, is a consequence that no integers satisfy.
	Absurd *Equation

	ring  *Ring
	limit int // on the ring's meter
}

// A task is a sum of parts that may give a new equation.
type task struct {
	parts  []Part
	degree int
}

// Complete returns a basis for some equations, whose coefficients are coprime. It looks at no monomial past a degree, and takes about the given steps at most.
func (r *Ring) Complete(givens []*Equation, degree, steps int) *Basis {
	b := &Basis{ring: r, limit: r.meter.Used + steps}
	if b.Absurd = r.absurdResidue(givens); b.Absurd != nil {
		return b
	}
	var tasks []task
	retired := map[*Equation]bool{}
	schedule := func(parts ...Part) {
		t := task{parts, r.Degree(parts[0].Monomial) + r.Degree(parts[0].Of.Polynomial[0].Monomial)}
		// Pairs wait for the equations themselves, which may be all that is needed.
		if len(parts) > 1 {
			t.degree += degree
		}
		at, _ := slices.BinarySearchFunc(tasks, t.degree+1, func(t task, degree int) int { return t.degree - degree })
		tasks = slices.Insert(tasks, at, t)
	}
	for _, e := range givens {
		schedule(Part{Term{One, linear.One}, e})
	}
	for len(tasks) > 0 && r.meter.Used < b.limit {
		parts := tasks[0].parts
		if tasks = tasks[1:]; len(parts) > 1 && (retired[parts[0].Of] || retired[parts[1].Of]) {
			continue
		}
		e := b.derive(parts)
		if e == nil {
			continue
		}
		if e.isAbsurd() {
			b.Absurd = e
			break
		}
		lead := e.Polynomial[0]
		b.Equations = append(slices.DeleteFunc(b.Equations, func(old *Equation) bool {
			other := old.Polynomial[0]
			switch {
			case r.divides(lead.Monomial, other.Monomial):
				retired[old] = true
				schedule(Part{Term{One, linear.One}, old})
			case r.shapes[lead.Monomial].variables&r.shapes[other.Monomial].variables != 0:
				if m := r.without(other.Monomial, lead.Monomial); m != other.Monomial && r.Degree(m)+r.Degree(lead.Monomial) <= degree {
					schedule(Part{Term{m, other.Coef}, e}, Part{Term{r.without(lead.Monomial, other.Monomial), lead.Coef.Neg()}, old})
				}
			}
			return retired[old]
		}), e)
	}
	return b
}

// derive returns what is left of a sum of parts once it is reduced, or nil if that is nothing or too much.
func (b *Basis) derive(parts []Part) *Equation {
	var sum Polynomial
	for _, part := range parts {
		sum = b.ring.Combine(linear.One, sum, part.Term, part.Of.Polynomial)
	}
	rest, _, parts, reduced := b.reduce(sum, parts)
	switch {
	case !reduced || len(rest) == 0:
		return nil
	case len(parts) == 1:
		return parts[0].Of
	}
	return sumOf(rest, parts)
}

func sumOf(p Polynomial, parts []Part) *Equation {
	e := &Equation{Polynomial: make(Polynomial, len(p)), Scale: p.Content(), Parts: parts}
	for i, t := range p {
		e.Polynomial[i] = Term{t.Monomial, t.Coef.Quo(e.Scale)}
	}
	return e
}

// reduce rewrites p as far as it can. If p is q plus the given parts, rest is scale*q plus the parts returned.
func (b *Basis) reduce(p Polynomial, parts []Part) (rest Polynomial, scale num.Int, _ []Part, reduced bool) {
	r, scale := b.ring, linear.One
	for i := 0; i < len(p); {
		r.meter.Spend(1 + len(b.Equations)/8)
		at := slices.IndexFunc(b.Equations, func(e *Equation) bool { return r.divides(e.Polynomial[0].Monomial, p[i].Monomial) })
		if at < 0 {
			i++
			continue
		}
		if len(p) > maxTerms || p[i].Coef.BitLen() > maxCoefficientBits || r.meter.Used > b.limit {
			return nil, scale, nil, false
		}
		e := b.Equations[at]
		lead := e.Polynomial[0]
		k := lead.Coef.Abs().Quo(num.GCD(lead.Coef, p[i].Coef))
		by := Term{r.without(p[i].Monomial, lead.Monomial), k.Mul(p[i].Coef).Quo(lead.Coef).Neg()}
		for j := 0; j < len(parts) && !k.Is(1); j++ {
			parts[j].Coef = parts[j].Coef.Mul(k)
		}
		p, scale, parts = r.Combine(k, p, by, e.Polynomial), scale.Mul(k), append(parts, Part{by, e})
	}
	return p, scale, parts, true
}

// Rewrite returns the equation between a multiple of p and its normal form, and whether that form is a constant.
// It is nil if p is in normal form, or if about the given steps are too few.
func (b *Basis) Rewrite(p Polynomial, steps int) (e *Equation, constant bool) {
	b.limit = b.ring.meter.Used + steps
	rest, scale, parts, reduced := b.reduce(p, nil)
	if !reduced || len(parts) == 0 {
		return nil, false
	}
	return sumOf(b.ring.Combine(linear.One, rest, Term{One, scale.Neg()}, p), parts), rest.IsConstant()
}

// Quotient returns a q such that p = q*divisor by the other given equations, if it finds one with whole coefficients.
// The divisor must be among the givens.
func (b *Basis) Quotient(p Polynomial, divisor *Equation, steps int) (q Polynomial, found bool) {
	b.limit = b.ring.meter.Used + steps
	rest, scale, parts, found := b.reduce(p, nil)
	if !found || len(rest) > 0 {
		return nil, false
	}
	cofactors := map[*Equation]Polynomial{divisor: {{One, linear.One}}}
	var cofactor func(parts []Part, scale num.Int) Polynomial
	cofactor = func(parts []Part, scale num.Int) (sum Polynomial) {
		for _, part := range parts {
			if _, known := cofactors[part.Of]; !known {
				cofactors[part.Of] = cofactor(part.Of.Parts, part.Of.Scale)
			}
			if found = found && b.ring.meter.Used < b.limit; !found {
				return nil
			}
			sum = b.ring.Combine(linear.One, sum, part.Term, cofactors[part.Of])
		}
		for i, t := range sum {
			sum[i].Coef, found = t.Coef.Quo(scale), found && t.Coef.Rem(scale).IsZero()
		}
		return sum
	}
	q = cofactor(parts, scale.Neg())
	return q, found
}
