package solver

import (
	"github.com/proviso-verify/proviso/engine/internal/search/solver/ideal"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// The kernel has no rule for equations. A multiple of one is two products, by the sign of the
// multiplier, and a derived equation is two sums of such multiples.

// A multiple says that a monomial times a consequence is at least 0.
type multiple struct {
	consequence
	by ideal.Monomial
}

// A derivation is the step that gives a multiple from some others. A given equation needs none.
type derivation struct {
	step     int
	premises []multiple
}

// equationSteps is what a certifier has written about equations.
type equationSteps struct {
	derivations map[multiple]derivation
	lits        map[multiple]proof.Lit
	monomials   map[ideal.Monomial]int
}

// consequence lists the steps that lead from the given equations to goal, each after those that it needs.
func (c *certifier) consequence(goal consequence) (steps []int) {
	if c.equations.lits == nil {
		c.equations = equationSteps{map[multiple]derivation{}, map[multiple]proof.Lit{}, map[ideal.Monomial]int{}}
	}
	seen := map[multiple]bool{}
	var visit func(multiple)
	visit = func(m multiple) {
		if seen[m] || m.by == ideal.One && m.Parts == nil {
			return
		}
		seen[m] = true
		d, written := c.equations.derivations[m]
		if !written {
			d = c.derive(m)
			c.equations.derivations[m] = d
		}
		c.guard.Enter()
		for _, premise := range d.premises {
			visit(premise)
		}
		c.guard.Leave()
		steps = append(steps, d.step)
	}
	visit(multiple{goal, ideal.One})
	return steps
}

func (c *certifier) derive(m multiple) derivation {
	if m.by == ideal.One {
		return c.deriveSum(m)
	}
	same, opposite := multiple{m.consequence, ideal.One}, multiple{consequence{m.Equation, -m.sign}, ideal.One}
	plus, minus := c.atomOf(ideal.Polynomial{{Monomial: m.by, Coef: linear.One}}), c.atomOf(ideal.Polynomial{{Monomial: m.by, Coef: linear.MinusOne}})
	step := c.resolve([]proof.Lit{c.litOf(same).Not(), c.litOf(opposite).Not(), c.litOf(m)}, []int{
		c.write(proof.Step{Rule: proof.Product, Lits: []proof.Lit{c.litOf(same).Not(), plus.Not(), c.litOf(m)}}),
		c.write(proof.Step{Rule: proof.Sum, Lits: []proof.Lit{plus, minus}, Factors: []num.Int{linear.One, linear.One}}),
		c.write(proof.Step{Rule: proof.Product, Lits: []proof.Lit{c.litOf(opposite).Not(), minus.Not(), c.litOf(m)}}),
	})
	return derivation{step, []multiple{same, opposite}}
}

func (c *certifier) deriveSum(m multiple) (d derivation) {
	step := proof.Step{Rule: proof.Sum}
	for _, part := range m.Parts {
		premise := multiple{consequence{part.Of, m.sign * int64(part.Coef.Sign())}, part.Monomial}
		d.premises = append(d.premises, premise)
		step.Lits, step.Factors = append(step.Lits, c.litOf(premise).Not()), append(step.Factors, part.Coef.Abs())
	}
	if terms, _ := m.Split(); len(terms) > 0 {
		step.Lits, step.Factors = append(step.Lits, c.litOf(m)), append(step.Factors, m.Scale.Mul(terms.Content()))
	}
	d.step = c.write(step)
	return d
}

func (c *certifier) litOf(m multiple) proof.Lit {
	l, known := c.equations.lits[m]
	if !known {
		l = c.atomOf(c.reduction.ring.Combine(linear.One, nil, ideal.Term{Monomial: m.by, Coef: num.Of(m.sign)}, m.Polynomial))
		c.equations.lits[m] = l
	}
	return l
}

// atomOf returns a literal for p >= 0.
func (c *certifier) atomOf(p ideal.Polynomial) proof.Lit {
	terms, k := p.Split()
	atom := proof.Atom{Summands: make([]proof.Summand, len(terms)), K: k}
	for i, t := range terms {
		n, known := c.equations.monomials[t.Monomial]
		if !known {
			var factors []*logic.Term
			for _, v := range c.factorsOf(t.Monomial) {
				factors = append(factors, c.quantities[v].term)
			}
			n = len(c.out.Monomials)
			c.out.Monomials, c.equations.monomials[t.Monomial] = append(c.out.Monomials, factors), n
		}
		atom.Summands[i] = proof.Summand{Coef: t.Coef, Monomial: n}
	}
	return c.newAtom(atom)
}
