package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

const (
	// maxWidth is the most summands that a sum or product is multiplied out to; a wider one is a variable.
	maxWidth = 100
	// maxDegree is the highest degree that a product is multiplied out to.
	maxDegree = 8
	// Declared bounds of up to this many bits are added at once. Machine widths wait until they are broken.
	eagerBoundBits = 30
)

// A polarity says which of a condition's values need to be justified by its parts.
type polarity uint8

const (
	whenTrue polarity = 1 << iota
	whenFalse
	eitherWay = whenTrue | whenFalse
)

func (p polarity) flipped() polarity { return (p<<1 | p>>1) & eitherWay }

// An encoding is what a term has become: an expression over plain variables, or a literal.
type encoding struct {
	expr          linear.Expr
	lit           sat.Lit
	defined       polarity
	counted, done bool
}

// A quantity is what a plain variable stands for: a term, or the product of two other variables.
type quantity struct {
	term    *logic.Term
	powers  linear.Form   // of a product: its variables, with exponents for coefficients
	uses    []linear.Var  // the variables that it depends on, besides those in clauses
	clauses []*sat.Clause // its definition; for an ite, >= then <= for each branch
	lemmas  []*lemma      // that matter when it does
	visited int32
	depth   int32 // of an ite, or a slack that is spread over one: how deeply ites nest in it
}

// A gate is what a Boolean variable stands for. An inequality has no term.
type gate struct {
	term    *logic.Term
	clauses []*sat.Clause
	zero    *arith.Affine // of an equation: what it says is 0
	lemmas  []*lemma
	uses    []linear.Var // of an equation that is not between numbers: its sides
	derived bool         // whether it is an inequality that the search came up with
	visited int32
}

// An origin justifies a clause that is not learned. With no rule, term is a condition of the query.
type origin struct {
	rule        proof.Rule
	term, other *logic.Term
	instance    *axiom.Instance
	consequence consequence // of equations, which takes many products
}

func definitionOf(t *logic.Term) origin { return origin{rule: proof.Definition, term: t} }

// A clauseBlock keeps a short clause in one piece of memory.
type clauseBlock struct {
	clause sat.Clause
	why    origin
	lits   [4]sat.Lit
}

func (s *search) newClause(why origin, lits ...sat.Lit) *sat.Clause {
	block := s.blocks.New()
	block.why, block.clause.Origin, block.clause.Lits = why, &block.why, append(block.lits[:0], lits...)
	return &block.clause
}

// add queues a clause and returns it, unless it is trivially true.
func (s *search) add(why origin, lits ...sat.Lit) *sat.Clause {
	if slices.Contains(lits, sat.True) {
		return nil
	}
	c := s.newClause(why, lits...)
	c.Lits = slices.DeleteFunc(c.Lits, func(l sat.Lit) bool { return l == sat.False })
	s.pending = append(s.pending, c)
	return c
}

// define adds a clause of the definition of t to list.
func (s *search) define(list *[]*sat.Clause, t *logic.Term, lits ...sat.Lit) {
	if c := s.add(definitionOf(t), lits...); c != nil {
		*list = s.clauseSlab.Append(*list, 4, c)
	}
}

func (s *search) gate(l sat.Lit) *gate {
	for len(s.gates) <= l.Var() {
		s.gates = append(s.gates, nil)
	}
	if s.gates[l.Var()] == nil {
		s.gates[l.Var()] = s.gateSlab.New()
	}
	return s.gates[l.Var()]
}

func (s *search) quantity(v linear.Var) *quantity {
	for len(s.quantities) <= int(v) {
		s.quantities = append(s.quantities, quantity{})
	}
	return &s.quantities[v]
}

// nonNegative returns the literal for e >= 0.
func (s *search) nonNegative(e linear.Expr) sat.Lit { return s.arith.NonNegative(s.arith.Name(e)) }

func (s *search) less(x, y linear.Expr) sat.Lit { return s.nonNegative(x.Minus(y)).Not() }

// condition returns the literal for t, having defined it for the polarities in need.
func (s *search) condition(t *logic.Term, need polarity) sat.Lit {
	if t.Op == logic.OpNot {
		s.terms.At(t).done = true
		return s.condition(t.Args[0], need.flipped()).Not()
	}
	e := s.terms.At(t)
	if !e.done {
		s.meter.Spend(6)
		e.lit, e.done = s.newCondition(t), true
		s.encoded++
	}
	if need &^= e.defined; need != 0 && (t.Op == logic.OpAnd || t.Op == logic.OpOr) {
		if e.defined |= need; s.isOpaque(t) {
			s.unread = append(s.unread, t)
			return e.lit
		}
		s.guard.Enter()
		s.defineJunction(t, e.lit, need)
		s.guard.Leave()
	}
	return e.lit
}

func (s *search) newCondition(t *logic.Term) sat.Lit {
	switch t.Op {
	case logic.OpTrue:
		return sat.True
	case logic.OpFalse:
		return sat.False
	case logic.OpNonNeg:
		return s.nonNegative(s.number(t.Args[0]))
	}
	g := gate{term: t}
	if t.Op == logic.OpEq {
		// The definition of an ite may be this very equation.
		if g.uses = s.variablesOf(t.Args); s.terms.At(t).done {
			return s.terms.At(t).lit
		}
	}
	self := s.sat.NewVar()
	if t.Op == logic.OpZero {
		zero := s.arith.Name(s.number(t.Args[0]))
		atLeast, atMost := s.arith.NonNegative(zero), s.arith.NonNegative(zero.Neg())
		g.zero = &zero
		s.define(&g.clauses, t, self.Not(), atLeast)
		s.define(&g.clauses, t, self.Not(), atMost)
		s.define(&g.clauses, t, self, atMost.Not(), atLeast.Not())
	}
	*s.gate(self) = g
	return self
}

// defineJunction treats a disjunction as the negation of a conjunction of negations.
func (s *search) defineJunction(t *logic.Term, self sat.Lit, need polarity) {
	var flip sat.Lit
	sides := need
	if t.Op == logic.OpOr {
		flip, sides = 1, need.flipped()
	}
	someFails := append(make([]sat.Lit, 0, 8), self^flip)
	for _, arg := range t.Args {
		someFails = append(someFails, s.condition(arg, need).Not()^flip)
	}
	clauses := &s.gate(self).clauses
	if sides&whenFalse != 0 {
		s.define(clauses, t, someFails...)
	}
	if sides&whenTrue != 0 {
		for _, fails := range someFails[1:] {
			s.define(clauses, t, someFails[0].Not(), fails.Not())
		}
	}
}

// number returns t as an expression. A term that is no number gets a variable too, which only says whether it matters.
func (s *search) number(t *logic.Term) linear.Expr {
	e := s.terms.At(t)
	if !e.done {
		s.meter.Spend(6 + len(t.Args))
		s.guard.Enter()
		e.expr, e.done = s.newNumber(t), true
		s.guard.Leave()
		s.encoded++
	}
	return e.expr
}

func (s *search) newNumber(t *logic.Term) linear.Expr {
	if s.isOpaque(t) {
		if s.unread = append(s.unread, t); t.IsWide() {
			s.whole = append(s.whole, t)
		}
		return s.arith.Of(s.newVariable(t))
	}
	switch t.Op {
	case logic.OpConst:
		return linear.Expr{K: t.K}
	case logic.OpSum:
		return s.sum(t)
	case logic.OpMul:
		return s.product(t)
	case logic.OpIte:
		return s.choice(t)
	case logic.OpQuo, logic.OpFloor:
		return s.quotient(t)
	}
	return s.application(t)
}

func (s *search) newVariable(t *logic.Term) linear.Var {
	v := s.arith.NewVar()
	s.quantity(v).term = t
	return v
}

func (s *search) sum(t *logic.Term) linear.Expr {
	entries, k := s.arith.Room(len(t.Args)), t.K
	for i, arg := range t.Args {
		part := s.number(arg)
		for _, e := range part.Form {
			entries = append(entries, linear.Entry{Var: e.Var, Coef: e.Coef.Mul(t.Coefs[i])})
		}
		k = k.Add(part.K.Mul(t.Coefs[i]))
	}
	s.meter.Spend(len(entries))
	total := linear.Expr{Form: linear.Collect(entries), K: k}
	if len(total.Form) <= maxWidth && !t.IsWide() {
		return total
	}
	named := s.arith.Name(total)
	v := s.newVariable(t)
	s.whole = append(s.whole, t)
	s.defineEqual(v, named, sat.False)
	return s.arith.Of(v)
}

// defineEqual defines v as x, unless the exception holds.
func (s *search) defineEqual(v linear.Var, x arith.Affine, exception sat.Lit) {
	excess := s.arith.Offset(x.Neg(), linear.One, v)
	q := s.quantity(v)
	s.define(&q.clauses, q.term, exception, s.arith.NonNegative(excess))
	s.define(&q.clauses, q.term, exception, s.arith.NonNegative(excess.Neg()))
}

func (s *search) choice(t *logic.Term) linear.Expr {
	test := s.condition(t.Args[0], eitherWay)
	if !t.IsInt() {
		return s.choiceOfValues(t, test)
	}
	x, y := s.arith.Name(s.number(t.Args[1])), s.arith.Name(s.number(t.Args[2]))
	v := s.newVariable(t)
	s.defineEqual(v, x, test.Not())
	s.defineEqual(v, y, test)
	if test != sat.True && test != sat.False {
		s.arith.AddChoice(v, v, x, y)
		depth := 1 + max(s.depth(t.Args[1]), s.depth(t.Args[2]))
		s.quantity(v).depth, s.deepest = depth, max(s.deepest, depth)
	}
	return s.arith.Of(v)
}

// choiceOfValues defines an ite that is no number by two equations.
func (s *search) choiceOfValues(t *logic.Term, test sat.Lit) linear.Expr {
	v, e := s.newVariable(t), s.terms.At(t)
	e.expr, e.done = s.arith.Of(v), true
	then, otherwise := s.condition(s.b.Same(t, t.Args[1]), whenTrue), s.condition(s.b.Same(t, t.Args[2]), whenTrue)
	s.define(&s.quantity(v).clauses, t, test.Not(), then)
	s.define(&s.quantity(v).clauses, t, test, otherwise)
	return e.expr
}

func (s *search) variablesOf(terms []*logic.Term) (variables []linear.Var) {
	for _, t := range terms {
		for _, e := range s.number(t).Form {
			variables = append(variables, e.Var)
		}
	}
	return variables
}

// application returns a variable about which nothing is known but its bounds and that it is a function of its arguments.
func (s *search) application(t *logic.Term) linear.Expr {
	var uses []linear.Var
	if t.Op != logic.OpWitness {
		uses = s.variablesOf(t.Args)
	}
	v, declared := s.newVariable(t), t.Declared()
	s.quantity(v).uses = uses
	if declared.HasLo && declared.Lo.BitLen() <= eagerBoundBits {
		s.add(definitionOf(t), s.arith.AtLeast(v, declared.Lo))
	}
	if declared.HasHi && declared.Hi.BitLen() <= eagerBoundBits {
		s.add(definitionOf(t), s.arith.AtLeast(v, declared.Hi.Add(linear.One)).Not())
	}
	return s.arith.Of(v)
}

// quotient defines a floor or a quotient through its remainder.
func (s *search) quotient(t *logic.Term) linear.Expr {
	x, y := s.number(t.Args[0]), linear.Expr{K: t.K}
	if t.Op == logic.OpQuo {
		y = s.number(t.Args[1])
	}
	if len(y.Form) > 0 || y.K.Sign() <= 0 {
		return s.generalQuotient(t, x, y)
	}
	dividend := s.arith.Name(x)
	v := s.newVariable(t)
	rest := s.arith.Offset(dividend, y.K.Neg(), v)
	s.arith.NoteRemainder(v, rest)
	clauses := &s.quantity(v).clauses
	s.define(clauses, t, s.arith.NonNegative(rest.Shift(y.K.Neg())).Not())
	if t.Op == logic.OpFloor {
		s.define(clauses, t, s.arith.NonNegative(rest))
	} else {
		s.define(clauses, t, s.arith.NonNegative(rest.Neg().Shift(y.K.Neg())).Not())
		s.defineSign(v, s.arith.NonNegative(dividend), rest)
	}
	return s.arith.Of(v)
}

// defineSign gives the remainder of the quotient v the sign of its dividend.
func (s *search) defineSign(v linear.Var, nonNegative sat.Lit, rest arith.Affine) {
	q := s.quantity(v)
	s.define(&q.clauses, q.term, nonNegative.Not(), s.arith.NonNegative(rest))
	s.define(&q.clauses, q.term, nonNegative, s.arith.NonNegative(rest.Neg()))
}

func (s *search) generalQuotient(t *logic.Term, x, y linear.Expr) linear.Expr {
	self := s.application(t)
	s.products.terms = append(s.products.terms, t)
	v := self.Form[0].Var
	rest := x.Minus(s.multiply(y, self))
	positive, negative := s.nonNegative(y.Shift(linear.MinusOne)), s.nonNegative(y).Not()
	clauses := &s.quantity(v).clauses
	s.define(clauses, t, positive.Not(), s.less(rest, y))
	s.define(clauses, t, positive.Not(), s.less(y.Neg(), rest))
	s.define(clauses, t, negative.Not(), s.less(rest, y.Neg()))
	s.define(clauses, t, negative.Not(), s.less(y, rest))
	s.define(clauses, t, positive, negative, s.arith.AtLeast(v, num.Int{}))
	s.define(clauses, t, positive, negative, s.arith.AtLeast(v, linear.One).Not())
	s.defineSign(v, s.nonNegative(x), s.arith.Name(rest))
	return self
}
