package linear

import (
	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Kind says how a fact is known.
type Kind uint8

const (
	// Asserted is the inequality of the search's literal Lit.
	Asserted Kind = iota
	// Added is the sum of Premises times Factors, tightened. The inequality itself is worked
	// out only if it ends up in a certificate.
	Added
	// Either is Expr, which holds whichever branch the variable Ite takes. Premises bound
	// its form in the two cases, and are nil where that is a constant; Factors scale them.
	Either
	// Supposed is Expr, inside one side of a Split.
	Supposed
	// Split is a contradiction: Premises[0] is one if Expr holds, and Premises[1] if it doesn't.
	Split
)

// A Fact is an inequality with coprime coefficients, or a contradiction, with its derivation.
type Fact struct {
	Kind     Kind
	Settled  bool // whether it rests on no decision
	Lit      int32
	Ite      Var
	Mark     int32 // for traversals
	Premises []*Fact
	Factors  []num.Int
	Expr     *Expr
}

// Facts makes those of one search. The zero value is ready to use.
type Facts struct {
	facts    slab.Of[Fact]
	premises slab.Of[*Fact]
	factors  slab.Of[num.Int]
}

// New returns a fact with room for n premises and their factors.
func (s *Facts) New(kind Kind, n int) *Fact {
	f := s.facts.New()
	f.Kind, f.Premises, f.Factors = kind, s.premises.Cut(n), s.factors.Cut(n)
	return f
}

// Asserted returns the fact that a literal states.
func (s *Facts) Asserted(lit int32) *Fact {
	f := s.facts.New()
	f.Kind, f.Lit = Asserted, lit
	return f
}

// Add returns the fact a*f + b*g.
func (s *Facts) Add(a num.Int, f *Fact, b num.Int, g *Fact) *Fact {
	sum := s.New(Added, 2)
	sum.Premises, sum.Factors = append(sum.Premises, f, g), append(sum.Factors, a, b)
	return sum
}
