// Package proof defines the certificate that hypotheses contradict each other.
// The solver writes certificates, the kernel checks them, and explain reads them out.
//
// A certificate is a list of clauses, each justified by a rule and the last of them empty. Their
// literals speak of conditions among the hypotheses' terms, or of polynomials in the integer terms.
package proof

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Proof is a refutation of a list of hypotheses.
type Proof struct {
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
	// Hypothesis: the clause holds hypothesis number Index.
	Hypothesis Rule = iota + 1
	// Definition: the clause includes one of those that say what Term means.
	Definition
	// Congruence: Term and Other apply one function; either some argument differs or Term >= Other.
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
	Index       int
	Term, Other *logic.Term
	Factors     []num.Int
	From        []int // indexes of earlier steps
}

// Used returns the indexes of the hypotheses that p relies on, in rising order.
func (p *Proof) Used() []int {
	var used []int
	for _, step := range p.Steps {
		if step.Rule == Hypothesis {
			used = append(used, step.Index)
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}
