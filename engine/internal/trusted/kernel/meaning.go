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

// arity is the number of arguments of each operator that takes a fixed number.
var arity = map[logic.Op]int{
	logic.OpConst: 0, logic.OpIte: 3, logic.OpMul: 2, logic.OpQuo: 2, logic.OpFloor: 1,
	logic.OpTrue: 0, logic.OpFalse: 0, logic.OpNonNeg: 1, logic.OpZero: 1, logic.OpNot: 1,
}

// term returns the record for t. A certificate may bring terms of its own, which is harmless as long
// as each has a value: it must be well formed, not contain itself, and not have an empty range.
func (c *checker) term(t *logic.Term) *term {
	if known := c.terms[t]; known != nil {
		return known
	}
	require(t != nil && t.Op <= logic.OpOr, "a term is missing")
	n, fixed := arity[t.Op]
	require(!fixed || len(t.Args) == n, "a term has the wrong number of arguments")
	require(t.Op != logic.OpSum || len(t.Coefs) == len(t.Args), "a sum lacks coefficients")
	require(t.Op != logic.OpFloor || t.K.Sign() > 0, "a floor's divisor is not positive")
	require((t.Op == logic.OpApp) == (t.Symbol != nil), "a symbol is out of place")
	require(t.Symbol == nil || !t.Symbol.Bounded || t.Symbol.Lo.Big().Cmp(t.Symbol.Hi.Big()) <= 0, "a symbol has no values")
	for _, arg := range t.Args {
		require(arg != nil && arg.ID < t.ID, "an argument is not older than its term")
	}
	c.terms[t] = &term{number: len(c.terms)}
	return c.terms[t]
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
		require(t.Args[0].Op != logic.OpNot, "a negation is doubled")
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
	require(!t.IsBool(), "a condition is used as a number")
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
	sum := constant(t.K.Big())
	for i, arg := range t.Args {
		sum = sum.appendScaled(t.Coefs[i].Big(), c.value(arg))
	}
	return sum.collected()
}

func (c *checker) atLeast(p, q polynomial) literal { return c.nonNegative(p.minus(q)) }

func (c *checker) less(p, q polynomial) literal { return c.atLeast(p, q).not() }

// equalUnless returns clauses saying that p = q or one of the exceptions holds.
func (c *checker) equalUnless(p, q polynomial, exceptions ...literal) []clause {
	return []clause{append(clause{c.atLeast(p, q)}, exceptions...), append(clause{c.atLeast(q, p)}, exceptions...)}
}

// definition returns clauses that are true by the meaning of t.
func (c *checker) definition(t *logic.Term) []clause {
	known := c.term(t)
	if known.definition == nil && t.IsBool() {
		known.definition = c.defineCondition(t)
	} else if known.definition == nil {
		known.definition = c.defineNumber(t)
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
	case logic.OpApp:
		if s := t.Symbol; s.Bounded {
			return []clause{{c.atLeast(self, constant(s.Lo.Big()))}, {c.atLeast(constant(s.Hi.Big()), self)}}
		}
	case logic.OpSum, logic.OpMul:
		return c.equalUnless(self, c.multipliedOut(t))
	case logic.OpIte:
		test := c.condition(t.Args[0])
		return slices.Concat(c.equalUnless(self, c.value(t.Args[1]), test.not()), c.equalUnless(self, c.value(t.Args[2]), test))
	case logic.OpFloor:
		k := constant(t.K.Big())
		rest := c.value(t.Args[0]).minus(c.times(k, self))
		return []clause{{c.atLeast(rest, nil)}, {c.less(rest, k)}}
	case logic.OpQuo:
		return c.defineQuotient(self, c.value(t.Args[0]), c.value(t.Args[1]))
	}
	return nil
}

// defineQuotient says that q = x/y: the remainder has the sign of x and is smaller than y, or y and q are 0.
func (c *checker) defineQuotient(q, x, y polynomial) []clause {
	rest := x.minus(c.times(y, q))
	positive, negative := c.atLeast(y, unit), c.less(y, nil)
	clauses := []clause{{c.less(x, nil), c.atLeast(rest, nil)}, {c.atLeast(x, nil), c.atLeast(nil, rest)},
		{positive.not(), c.less(rest, y)}, {positive.not(), c.less(y.negated(), rest)}}
	if positive == always {
		return clauses
	}
	return append(append(clauses, c.equalUnless(q, nil, positive, negative)...),
		clause{negative.not(), c.less(rest, y.negated())}, clause{negative.not(), c.less(y, rest)})
}

// congruence returns the clause that t >= u unless their arguments differ.
func (c *checker) congruence(t, u *logic.Term) clause {
	lits := clause{c.atLeast(c.value(t), c.value(u))}
	require(t.Op == logic.OpApp || t.Op == logic.OpQuo || t.Op == logic.OpMul, "that is not a function")
	require(t.Op == u.Op && t.Symbol == u.Symbol && len(t.Args) == len(u.Args), "the functions differ")
	for i := range t.Args {
		p, q := c.value(t.Args[i]), c.value(u.Args[i])
		lits = append(lits, c.less(p, q), c.less(q, p))
	}
	return lits
}
