package logic

import "cmp"

// Eq returns whether x and y are one value.
func (b *Builder) Eq(x, y *Term) *Term {
	need(x.Sort == y.Sort || x.IsInt() && y.IsInt(), "an equation between two sorts")
	switch {
	case x.IsInt():
		return b.equalNumbers(x, y)
	case x == y:
		return b.yes
	case x.ID > y.ID:
		x, y = y, x
	}
	switch {
	case x.IsBool():
		return b.Ite(x, y, b.Not(y))
	case isNewer(x, y) || isNewer(y, x):
		return b.no
	case x.Op == OpIte && x.choices > 0 && y.choices == 1:
		return b.eachBranch(x, func(side *Term) *Term { return b.Eq(side, y) })
	case y.Op == OpIte && y.choices > 0 && x.choices == 1:
		return b.eachBranch(y, func(side *Term) *Term { return b.Eq(x, side) })
	case x.Op == y.Op && (x.Op == OpConstruct || x.Op == OpList || x.Op == OpCons):
		return b.part(partKey{op: OpEq, whole: x, which: y}, func() *Term { return b.equalParts(x, y) })
	case x.Sort.Kind == KindSeq && b.Eq(b.Len(x), b.Len(y)).IsFalse():
		return b.no
	}
	return b.node(OpEq, Bool, x, y)
}

// Same is Eq, left as it is written unless x and y are numbers.
func (b *Builder) Same(x, y *Term) *Term {
	if x.Sort != y.Sort || x.IsInt() || x.IsBool() || x == y {
		return b.Eq(x, y)
	}
	if x.ID > y.ID {
		x, y = y, x
	}
	return b.node(OpEq, Bool, x, y)
}

// isNewer reports whether ref was allocated after everything in other had its value.
func isNewer(ref, other *Term) bool {
	return ref.Op == OpApp && ref.Symbol.Allocated && other.born < ref.born
}

// equalParts compares two values that are written out by the same operator.
func (b *Builder) equalParts(x, y *Term) *Term {
	if x.Symbol != y.Symbol || len(x.Args) != len(y.Args) {
		return b.no
	}
	same := make([]*Term, len(x.Args))
	for i := range same {
		if same[i] = b.Eq(x.Args[i], y.Args[i]); same[i].IsFalse() {
			return b.no
		}
	}
	return b.And(same...)
}

func (b *Builder) equalNumbers(x, y *Term) *Term {
	if x.span.apart(y.span) {
		return b.no
	}
	if keys := cmp.Or(b.keysOf(x, y), b.keysOf(y, x)); keys != nil {
		return keys
	}
	l := difference(x, y)
	if len(l.args) == 0 {
		return b.Bool(l.k.IsZero())
	}
	g := l.content()
	if !l.k.Rem(g).IsZero() {
		return b.no
	}
	t := b.sum(l.divided(g, l.k.Quo(g)))
	switch {
	case t.span.apart(zero):
		return b.no
	case t.choices > 0:
		return b.eachChoice(t, func(c *Term) *Term { return b.Bool(c.K.IsZero()) })
	}
	return b.node(OpZero, Bool, t)
}
