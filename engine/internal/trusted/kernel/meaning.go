package kernel

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A term holds what has been worked out about a term.
type term struct {
	number     int
	whole      bool
	value      polynomial
	literal    literal
	read       bool // whether value or literal is set
	definition []clause
}

// term returns the record for t. A certificate may bring terms of its own, which is
// harmless: whatever the builder has made is well sorted, and so has a value.
func (c *checker) term(t *logic.Term) *term {
	if known := c.terms[t]; known != nil {
		return known
	}
	require(c.b.Owns(t) && t.Closed(), "a term is stray")
	declared := t.Declared()
	require(!declared.Finite() || declared.Lo.Cmp(declared.Hi) <= 0, "a sort has no values")
	record := c.termSlab.New()
	record.number, c.terms[t] = len(c.terms), record
	return record
}

// condition returns the literal that says t.
func (c *checker) condition(t *logic.Term) literal {
	known := c.term(t)
	require(t.IsBool(), "a number is used as a condition")
	if known.read {
		return known.literal
	}
	switch t.Op {
	case logic.OpTrue:
		known.literal = always
	case logic.OpFalse:
		known.literal = never
	case logic.OpNot:
		known.literal = c.condition(t.Args[0]).not()
	case logic.OpNonNeg:
		known.literal = c.nonNegative(c.value(t.Args[0]))
	default:
		known.literal = c.newStatement(nil)
	}
	known.read = true
	return known.literal
}

// value returns a polynomial that equals t.
func (c *checker) value(t *logic.Term) polynomial {
	known := c.term(t)
	require(t.IsInt(), "a term is no number")
	if known.read {
		return known.value
	}
	if t.Op == logic.OpConst || !known.whole && (t.Op == logic.OpSum || t.Op == logic.OpMul) {
		known.value = c.multipliedOut(t)
	} else {
		known.value = polynomial{{c.monomial([]int{known.number}), one}}
	}
	known.read = true
	return known.value
}

// multipliedOut returns a constant, sum or product in terms of its arguments' values.
func (c *checker) multipliedOut(t *logic.Term) polynomial {
	c.guard.Enter()
	defer c.guard.Leave()
	if t.Op == logic.OpMul {
		return c.times(c.value(t.Args[0]), c.value(t.Args[1]))
	}
	sum := append(c.room(len(t.Args)+1), summand{0, t.K})
	for i, arg := range t.Args {
		sum = sum.appendScaled(t.Coefs[i], c.value(arg))
	}
	return sum.collected()
}

func (c *checker) atLeast(p, q polynomial) literal { return c.nonNegative(c.minus(p, q)) }

func (c *checker) less(p, q polynomial) literal { return c.atLeast(p, q).not() }

// equalUnless returns clauses saying that p = q or one of the exceptions holds.
func (c *checker) equalUnless(p, q polynomial, exceptions ...literal) []clause {
	return []clause{append(clause{c.atLeast(p, q)}, exceptions...), append(clause{c.atLeast(q, p)}, exceptions...)}
}

// definition returns clauses that are true by the meaning of t.
func (c *checker) definition(t *logic.Term) []clause {
	known := c.term(t)
	switch {
	case known.definition != nil:
	case t.IsBool():
		known.definition = c.defineCondition(t)
	case t.IsInt():
		known.definition = c.defineNumber(t)
	case t.Op == logic.OpIte:
		test, is := c.condition(t.Args[0]), func(branch *logic.Term) literal { return c.condition(c.b.Same(t, branch)) }
		known.definition = []clause{{test.not(), is(t.Args[1])}, {test, is(t.Args[2])}}
	}
	return known.definition
}

func (c *checker) defineCondition(t *logic.Term) []clause {
	self := c.condition(t)
	var parts []literal
	switch t.Op {
	case logic.OpZero:
		p := c.value(t.Args[0])
		parts = []literal{c.atLeast(p, nil), c.atLeast(nil, p)}
	case logic.OpAnd:
		for _, arg := range t.Args {
			parts = append(parts, c.condition(arg))
		}
	case logic.OpOr:
		self = self.not()
		for _, arg := range t.Args {
			parts = append(parts, c.condition(arg).not())
		}
	default:
		return nil
	}
	// self holds exactly when all the parts do.
	clauses := []clause{{self}}
	for _, part := range parts {
		clauses[0] = append(clauses[0], part.not())
		clauses = append(clauses, clause{part, self.not()})
	}
	return clauses
}

func (c *checker) defineNumber(t *logic.Term) []clause {
	self := c.value(t)
	switch t.Op {
	case logic.OpSum, logic.OpMul:
		return c.equalUnless(self, c.multipliedOut(t))
	case logic.OpIte:
		test := c.condition(t.Args[0])
		return slices.Concat(c.equalUnless(self, c.value(t.Args[1]), test.not()), c.equalUnless(self, c.value(t.Args[2]), test))
	case logic.OpFloor:
		k := constant(t.K)
		rest := c.minus(c.value(t.Args[0]), c.times(k, self))
		return []clause{{c.atLeast(rest, nil)}, {c.less(rest, k)}}
	case logic.OpQuo:
		return c.defineQuotient(self, c.value(t.Args[0]), c.value(t.Args[1]))
	}
	var bounds []clause
	if declared := t.Declared(); declared.HasLo {
		bounds = append(bounds, clause{c.atLeast(self, constant(declared.Lo))})
	}
	if declared := t.Declared(); declared.HasHi {
		bounds = append(bounds, clause{c.atLeast(constant(declared.Hi), self)})
	}
	return bounds
}

// defineQuotient says that q = x/y: the remainder has the sign of x and is smaller than y, or y and q are 0.
func (c *checker) defineQuotient(q, x, y polynomial) []clause {
	rest := c.minus(x, c.times(y, q))
	positive, negative := c.atLeast(y, unit), c.less(y, nil)
	clauses := []clause{{c.less(x, nil), c.atLeast(rest, nil)}, {c.atLeast(x, nil), c.atLeast(nil, rest)},
		{positive.not(), c.less(rest, y)}, {positive.not(), c.less(c.minus(nil, y), rest)}}
	if positive == always {
		return clauses
	}
	return append(append(clauses, c.equalUnless(q, nil, positive, negative)...),
		clause{negative.not(), c.less(rest, c.minus(nil, y))}, clause{negative.not(), c.less(y, rest)})
}

// congruence returns the clause that t >= u unless their arguments differ. Those that are no numbers must be the same terms.
func (c *checker) congruence(t, u *logic.Term) clause {
	lits := clause{c.atLeast(c.value(t), c.value(u))}
	require(t.Op != logic.OpSum && t.Op == u.Op && t.Sort == u.Sort && t.Symbol == u.Symbol && t.K.Equal(u.K) && len(t.Args) == len(u.Args), "the functions differ")
	for i := range t.Args {
		if t.Args[i] != u.Args[i] {
			p, q := c.value(t.Args[i]), c.value(u.Args[i])
			lits = append(lits, c.less(p, q), c.less(q, p))
		}
	}
	return lits
}
