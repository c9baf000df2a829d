// Package kernel checks certificates.
//
// It works out for itself what each term of arithmetic means, and computes with exact integers. Of every
// other operator it knows only that it is a function, and what package axiom says. It shares no code
// with the search. A certificate has no fresh variables: every variable is a term, and has that term's value.
package kernel

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A literal is twice the number of a statement, plus one if it denies it.
// Statements are numbered by meaning, so two ways to write an inequality give one literal.
type literal int

const (
	always literal = 0
	never  literal = 1
)

func (l literal) not() literal { return l ^ 1 }

type clause []literal

type checker struct {
	b     *logic.Builder
	terms map[*logic.Term]*term
	guard stack.Guard

	monomials  [][]int // the sorted variables of each monomial; the first is empty
	monomialOf map[string]int

	inequalities []polynomial // by literal: p for p >= 0; nil for a condition, and for a denial not yet needed
	inequalityOf map[string]literal
	key          []byte

	atoms   []literal // the certificate's atoms
	clauses []clause  // the steps accepted so far
	assumed []int     // by literal: the last round in which it was taken as true
	round   int
	totals  []num.Int // by monomial: scratch space for sums

	termSlab    slab.Of[term]
	literalSlab slab.Of[literal]
	summandSlab slab.Of[summand]
}

// A rejection unwinds to Check.
type rejection string

func require(ok bool, otherwise rejection) {
	if !ok {
		panic(otherwise)
	}
}

func at[T any](list []T, i int) T {
	require(0 <= i && i < len(list), "an index is out of range")
	return list[i]
}

// Checked is a certificate whose every step follows from its hypotheses.
type Checked struct {
	checker *checker
	hyps    []*logic.Term // by step; nil unless it is a hypothesis
	from    [][]int       // by step
}

// Check checks a certificate about the terms of b.
func Check(b *logic.Builder, p *proof.Certificate) (checked *Checked, err error) {
	c := &checker{
		b: b, terms: make(map[*logic.Term]*term, 2*len(p.Atoms)),
		monomials: [][]int{nil}, monomialOf: map[string]int{"": 0},
		inequalities: make([]polynomial, 2, 4*len(p.Atoms)+2), inequalityOf: make(map[string]literal, 2*len(p.Atoms)),
		atoms: make([]literal, 0, len(p.Atoms)), clauses: make([]clause, 0, len(p.Steps)), assumed: make([]int, 0, 4*len(p.Atoms)+2),
	}
	// Whatever goes wrong with a certificate, even in a law that it misapplies, rejects it.
	defer func() {
		if cause := recover(); cause != nil {
			checked, err = nil, fmt.Errorf("certificate rejected after %d steps: %v", len(c.clauses), cause)
		}
	}()
	for _, t := range p.Whole {
		c.term(t).whole = true
	}
	c.readAtoms(p)
	checked = &Checked{c, make([]*logic.Term, len(p.Steps)), make([][]int, len(p.Steps))}
	for i := range p.Steps {
		step := &p.Steps[i]
		switch c.clauses = append(c.clauses, c.check(step)); step.Rule {
		case proof.Hypothesis:
			checked.hyps[i] = step.Term
		case proof.Resolution:
			require(!slices.ContainsFunc(step.From, func(from int) bool { return from < 0 || from >= i }), "a step comes from a later one")
			checked.from[i] = slices.Clone(step.From)
		}
	}
	return checked, nil
}

// Refutes reports whether the clause of a step says that conds can't all hold.
func (p *Checked) Refutes(step int, conds []*logic.Term) (refutes bool) {
	defer func() { refutes = recover() == nil && refutes }()
	c := p.checker
	c.begin()
	for _, cond := range conds {
		// The search cites only the conditions that it needs, and the others needn't be read.
		if known := c.terms[cond]; known != nil && known.read {
			c.assume(known.literal)
		}
	}
	return c.allFalse(at(c.clauses, step))
}

// Close frees all but what Reach needs. No step Refutes anything afterwards.
func (p *Checked) Close() { p.checker = nil }

// Reach gives, for each step, the greatest rank of any hypothesis that it rests on, or 0.
func (p *Checked) Reach(rank func(hypothesis *logic.Term) int) []int {
	reach := make([]int, len(p.hyps))
	for i, hypothesis := range p.hyps {
		if hypothesis != nil {
			reach[i] = rank(hypothesis)
		}
		for _, from := range p.from[i] {
			reach[i] = max(reach[i], reach[from])
		}
	}
	return reach
}

func (c *checker) readAtoms(p *proof.Certificate) {
	monomials := make([]int, len(p.Monomials))
	for i, factors := range p.Monomials {
		variables := make([]int, len(factors))
		for j, t := range factors {
			variables[j] = c.term(t).number
			require(t.IsInt(), "a variable is no number")
		}
		monomials[i] = c.monomial(variables)
	}
	for _, atom := range p.Atoms {
		if atom.Term != nil {
			c.atoms = append(c.atoms, c.condition(atom.Term))
			continue
		}
		sum := append(c.room(len(atom.Summands)+1), summand{0, atom.K})
		for _, s := range atom.Summands {
			sum = append(sum, summand{at(monomials, s.Monomial), s.Coef})
		}
		c.atoms = append(c.atoms, c.nonNegative(sum.collected()))
	}
}

// check returns the clause of step, if its rule justifies it.
func (c *checker) check(step *proof.Step) clause {
	claim := clause(c.literalSlab.Cut(len(step.Lits))[:len(step.Lits)])
	for i, l := range step.Lits {
		if claim[i] = at(c.atoms, l.Atom()); l.Negated() {
			claim[i] = claim[i].not()
		}
	}
	// Every rule shows that the claim can't be false.
	c.begin()
	for _, l := range claim {
		c.assume(l.not())
	}
	switch step.Rule {
	case proof.Hypothesis:
		require(c.denied(step.Term), "that is not the hypothesis")
	case proof.Axiom:
		require(c.denied(step.Instance.Claim(c.b)), "that is not what the law says")
	case proof.Definition:
		require(slices.ContainsFunc(c.definition(step.Term), c.allFalse), "that is not in the term's definition")
	case proof.Congruence:
		require(c.allFalse(c.congruence(step.Term, step.Other)), "that is not an instance of congruence")
	case proof.Sum:
		c.checkSum(claim, step)
	case proof.Product:
		p, q := c.inequality(at(claim, 0).not()), c.inequality(at(claim, 1).not())
		require(c.isFalse(c.nonNegative(c.times(p, q))), "that is not the product")
	case proof.Resolution:
		require(slices.ContainsFunc(claim, c.isTrue) || c.resolves(step.From), "resolution reaches no conflict")
	default:
		panic(rejection("there is no such rule"))
	}
	return claim
}

// begin forgets all that was taken as true.
func (c *checker) begin() {
	c.round++
	c.assume(always)
}

// denied reports whether t is taken as false, itself or disjunct by disjunct.
func (c *checker) denied(t *logic.Term) bool {
	open := func(part *logic.Term) bool { return !c.isFalse(c.condition(part)) }
	return !open(t) || t.Op == logic.OpOr && !slices.ContainsFunc(t.Args, open)
}

// assume takes l as true for the rest of this step.
func (c *checker) assume(l literal) {
	for len(c.assumed) <= int(l) {
		c.assumed = append(c.assumed, 0)
	}
	c.assumed[l] = c.round
}

func (c *checker) isTrue(l literal) bool {
	return int(l) < len(c.assumed) && c.assumed[l] == c.round
}

func (c *checker) isFalse(l literal) bool { return c.isTrue(l.not()) }

func (c *checker) allFalse(lits clause) bool {
	return !slices.ContainsFunc(lits, func(l literal) bool { return !c.isFalse(l) })
}

// resolves reports whether the earlier steps, in order, force literals until one of them is false.
func (c *checker) resolves(from []int) bool {
	for _, i := range from {
		earlier := at(c.clauses, i)
		if slices.ContainsFunc(earlier, c.isTrue) {
			continue
		}
		open := never
		for _, l := range earlier {
			if !c.isFalse(l) {
				require(open == never || open == l, "resolution leaves two literals open")
				open = l
			}
		}
		if open == never {
			return true
		}
		c.assume(open)
	}
	return false
}

func (c *checker) checkSum(claim clause, step *proof.Step) {
	c.totals = append(c.totals, make([]num.Int, len(c.monomials)-len(c.totals))...)
	for i, l := range claim {
		factor := at(step.Factors, i)
		require(factor.Sign() >= 0, "a factor is negative")
		for _, s := range c.inequality(l.not()) {
			c.totals[s.monomial] = c.totals[s.monomial].Add(factor.Mul(s.coef))
		}
	}
	require(c.totals[0].Sign() < 0, "the sum's constant is not negative")
	c.totals[0] = num.Int{}
	for _, l := range claim {
		for _, s := range c.inequality(l.not()) {
			require(c.totals[s.monomial].IsZero(), "a variable is left in the sum")
		}
	}
}
