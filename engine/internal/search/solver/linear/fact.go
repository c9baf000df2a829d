package linear

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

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

// NewSum returns an Added fact with room for n premises.
func NewSum(n int) *Fact {
	if n > 2 {
		return &Fact{Kind: Added, Premises: make([]*Fact, 0, n), Factors: make([]num.Int, 0, n)}
	}
	block := new(struct {
		fact     Fact
		premises [2]*Fact
		factors  [2]num.Int
	})
	block.fact = Fact{Kind: Added, Premises: block.premises[:0], Factors: block.factors[:0]}
	return &block.fact
}

// Add returns the fact a*f + b*g.
func Add(a num.Int, f *Fact, b num.Int, g *Fact) *Fact {
	sum := NewSum(2)
	sum.Premises, sum.Factors = append(sum.Premises, f, g), append(sum.Factors, a, b)
	return sum
}
