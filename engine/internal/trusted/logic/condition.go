package logic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// MaxJoined is the widest conjunction or disjunction that dissolves into a larger one.
const MaxJoined = 8

// Ge returns x >= y.
func (b *Builder) Ge(x, y *Term) *Term { return b.atLeast(x, y, num.Int{}) }

// Gt returns x > y.
func (b *Builder) Gt(x, y *Term) *Term { return b.atLeast(x, y, one) }

// Le returns x <= y.
func (b *Builder) Le(x, y *Term) *Term { return b.Ge(y, x) }

// Lt returns x < y.
func (b *Builder) Lt(x, y *Term) *Term { return b.Gt(y, x) }

// atLeast returns x >= y + gap. An atom's coefficients are coprime and its first is positive,
// so that a comparison and its opposite share one atom.
func (b *Builder) atLeast(x, y *Term, gap num.Int) *Term {
	l := difference(x, y)
	if apart := x.span.plus(minusOne, y.span); apart.AtLeast(gap) || apart.AtMost(gap.Sub(one)) {
		return b.Bool(apart.AtLeast(gap))
	}
	l.k = l.k.Sub(gap)
	if len(l.args) == 0 {
		return b.Bool(l.k.Sign() >= 0)
	}
	g := l.content()
	k := l.k.FloorDiv(g.Abs())
	if g.Sign() < 0 {
		return b.Not(b.nonNegative(b.sum(l.divided(g, minusOne.Sub(k)))))
	}
	return b.nonNegative(b.sum(l.divided(g, k)))
}

func (b *Builder) nonNegative(t *Term) *Term {
	if t.span.AtLeast(num.Int{}) || t.span.AtMost(minusOne) {
		return b.Bool(t.span.AtLeast(num.Int{}))
	}
	if t.choices > 0 {
		return b.eachChoice(t, func(c *Term) *Term { return b.Bool(c.K.Sign() >= 0) })
	}
	return b.node(OpNonNeg, Bool, t)
}

// Not returns !x.
func (b *Builder) Not(x *Term) *Term {
	if x.negation == nil {
		need(x.IsBool(), "a negation")
		x.negation = b.node(OpNot, Bool, x)
		x.negation.negation = x
	}
	return x.negation
}

// And returns whether all of terms hold.
func (b *Builder) And(terms ...*Term) *Term { return b.junction(OpAnd, terms) }

// Or returns whether any of terms holds.
func (b *Builder) Or(terms ...*Term) *Term { return b.junction(OpOr, terms) }

// Implies returns !x || y.
func (b *Builder) Implies(x, y *Term) *Term { return b.Or(b.Not(x), y) }

func (b *Builder) chooseCondition(c, x, y *Term) *Term {
	switch {
	case x.IsTrue() || x == c:
		return b.Or(c, y)
	case y.IsTrue():
		return b.Implies(c, x)
	}
	return b.Or(b.And(c, x), b.And(b.Not(c), y))
}

func (b *Builder) junction(op Op, terms []*Term) *Term {
	neutral := b.Bool(op == OpAnd)
	args := make([]*Term, 0, 2*MaxJoined)
	for _, t := range terms {
		need(t.IsBool(), "a condition is wanted")
		switch {
		case t == neutral.negation:
			return t
		case t.Op == op && len(t.Args) <= MaxJoined:
			args = append(args, t.Args...)
		case t != neutral:
			args = append(args, t)
		}
	}
	slices.SortFunc(args, byID)
	args = slices.Compact(args)
	for _, t := range args {
		if t.Op != OpNot {
			continue
		}
		if _, both := slices.BinarySearchFunc(args, t.Args[0], byID); both {
			return neutral.negation
		}
	}
	switch len(args) {
	case 0:
		return neutral
	case 1:
		return args[0]
	}
	return b.node(op, Bool, args...)
}

func byID(x, y *Term) int { return x.ID - y.ID }
