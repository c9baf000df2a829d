// Package proof defines certificates. The solver writes them, the kernel checks them, and explain reads them out.
//
// A certificate is a list of clauses, each justified by a rule. Their literals speak of conditions,
// or of polynomials in integer terms. One certificate serves all the goals of a function: a goal is
// proved by any clause that denies only its conditions.
package proof

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Certificate derives clauses from hypotheses.
type Certificate struct {
	// Whole lists the sums and products that count as variables. All others are multiplied out.
	Whole []*logic.Term
	// Monomials are the products of one or more variables that atoms refer to.
	Monomials [][]*logic.Term
	Atoms     []Atom
	Steps     []Step
}

// An Atom is the condition Term or, if that is nil, the inequality: the sum of Summands, plus K, is at least 0.
type Atom struct {
	Term     *logic.Term
	Summands []Summand
	K        num.Int
}

// A Summand is Coef times the monomial with that index.
type Summand struct {
	Coef     num.Int
	Monomial int
}

// A Lit is an atom or its negation. Over the integers the negation of p >= 0 is -p - 1 >= 0,
// which is where all rounding comes from.
type Lit int32

// LitOf returns the literal saying that the atom with this index holds.
func LitOf(atom int) Lit { return Lit(2 * atom) }

// Atom returns the index of l's atom.
func (l Lit) Atom() int { return int(l >> 1) }

// Negated reports whether l denies its atom.
func (l Lit) Negated() bool { return l&1 != 0 }

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// A Rule is a way to justify a clause.
type Rule uint8

// The rules. The zero Rule justifies nothing.
const (
	// Hypothesis: the clause holds the condition Term, or all its disjuncts. Whoever asks the kernel must vouch for Term.
	Hypothesis Rule = iota + 1
	// Axiom: likewise for what Instance says.
	Axiom
	// Definition: the clause includes one of those that say what Term means.
	Definition
	// Congruence: Term and Other apply one integer function; either some argument differs or Term >= Other.
	Congruence
	// Sum: the negated literals, times the non-negative Factors, add up to a negative constant.
	Sum
	// Product: the literals are !(p >= 0), !(q >= 0) and p*q >= 0.
	Product
	// Resolution: if every literal is false, then each step in From in turn leaves
	// at most one of its own literals open, which must be true, until one leaves none.
	Resolution
)

// A Step claims that at least one of Lits is true. Its Rule says which other fields matter.
type Step struct {
	Rule        Rule
	Lits        []Lit
	Instance    *axiom.Instance
	Term, Other *logic.Term
	Factors     []num.Int
	From        []int // indexes of earlier steps
}
