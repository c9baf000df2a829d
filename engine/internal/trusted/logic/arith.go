package logic

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

// maxChoices is the largest tree of ites over constants that operators are pushed into.
const maxChoices = 12

func choicesOf(t *Term) uint8 {
	switch t.Op {
	case OpConst, OpConstruct, OpList, OpCons:
		return 1
	case OpSum:
		if len(t.Args) == 1 {
			return t.Args[0].choices
		}
	case OpIte:
		if x, y := t.Args[1].choices, t.Args[2].choices; x > 0 && y > 0 && x+y <= maxChoices {
			return x + y
		}
	}
	return 0
}

// eachChoice returns f(t), for a t that chooses among a few constants, as a choice among results of f.
func (b *Builder) eachChoice(t *Term, f func(*Term) *Term) *Term {
	switch t.Op {
	case OpIte:
		return b.Ite(t.Args[0], b.eachChoice(t.Args[1], f), b.eachChoice(t.Args[2], f))
	case OpSum:
		return b.eachChoice(t.Args[0], func(c *Term) *Term { return f(b.Const(c.K.Mul(t.Coefs[0]).Add(t.K))) })
	}
	return f(t)
}

// Ite returns x if c holds, else y.
func (b *Builder) Ite(c, x, y *Term) *Term {
	need(c.IsBool() && (x.Sort == y.Sort || x.IsInt() && y.IsInt()), "a choice")
	if c.Op == OpNot {
		c, x, y = c.Args[0], y, x
	}
	if x.Op == OpIte && x.Args[0] == c {
		x = x.Args[1]
	}
	if y.Op == OpIte && y.Args[0] == c {
		y = y.Args[2]
	}
	switch {
	case c.IsTrue() || x == y:
		return x
	case c.IsFalse():
		return y
	case x.IsBool():
		return b.chooseCondition(c, x, y)
	case x.Op == OpConstruct && x.Symbol == y.Symbol && x.Sort.Record:
		return b.chooseFields(c, x, y)
	case !x.IsInt():
		return b.node(OpIte, x.Sort, c, x, y)
	case x.Op != OpSum && y.Op != OpSum:
		return b.node(OpIte, Int, c, x, y)
	}
	return b.chooseSum(c, x, y)
}

// chooseFields makes a choice between two records a record of choices, so that the fields that they share stay plain.
func (b *Builder) chooseFields(c, x, y *Term) *Term {
	b.guard.Enter()
	defer b.guard.Leave()
	fields := make([]*Term, len(x.Args))
	for i := range fields {
		fields[i] = b.Ite(c, x.Args[i], y.Args[i])
	}
	return b.Construct(x.Symbol, fields...)
}

// chooseSum takes what both branches add out of an ite. A run of "if c { total += k }" thus
// becomes one sum of small independent choices, which needs no search to bound.
func (b *Builder) chooseSum(c, x, y *Term) *Term {
	lx, ly := linearOf(x), linearOf(y)
	common := lx.shared(ly)
	if len(common.args) == 0 && x.Op == OpSum && y.Op == OpSum {
		lx, ly = partsOf(x), partsOf(y) // one of them may have just outgrown maxInlined
		common = lx.shared(ly)
	}
	if len(common.args) == 0 {
		return b.node(OpIte, Int, c, x, y)
	}
	lx, ly = lx.plus(minusOne, common), ly.plus(minusOne, common)
	if len(lx.args)+len(ly.args) == 0 {
		// Between constants every choice on c shares one indicator, so that counts cancel and parity shows.
		common.k = ly.k
		common = common.plus(lx.k.Sub(ly.k), linearOf(b.Ite(c, b.Int(1), b.Int(0))))
	} else {
		common = common.plus(one, linearOf(b.Ite(c, b.sum(lx), b.sum(ly))))
	}
	return narrowed(b.sum(common), x.span.hull(y.span))
}

// Mul returns x * y.
func (b *Builder) Mul(x, y *Term) *Term {
	needInts(x, y)
	switch {
	case x.Op == OpConst:
		return b.Scale(x.K, y)
	case y.Op == OpConst:
		return b.Scale(y.K, x)
	case x.choices > 0:
		return b.eachChoice(x, func(c *Term) *Term { return b.Scale(c.K, y) })
	case y.choices > 0:
		return b.Mul(y, x)
	}
	kx, x := b.primitive(x)
	ky, y := b.primitive(y)
	if x.ID > y.ID {
		x, y = y, x
	}
	return b.Scale(kx.Mul(ky), b.node(OpMul, Int, x, y))
}

// primitive splits t into a constant factor and the rest.
func (b *Builder) primitive(t *Term) (num.Int, *Term) {
	if t.Op != OpSum {
		return one, t
	}
	l := partsOf(t)
	g := num.GCD(l.content(), l.k)
	if len(l.args) == 1 && l.k.IsZero() {
		g = l.coefs[0]
	}
	return g, b.sum(l.divided(g, l.k.Quo(g)))
}

// Quo returns x / y rounded toward zero, or 0 if y is 0.
func (b *Builder) Quo(x, y *Term) *Term {
	needInts(x, y)
	switch {
	case y.Op == OpConst:
		return b.quoConst(x, y.K)
	case y.choices > 0:
		return b.eachChoice(y, func(c *Term) *Term { return b.quoConst(x, c.K) })
	case x.Op == OpConst && x.K.IsZero():
		return x
	}
	return b.node(OpQuo, Int, x, y)
}

func (b *Builder) quoConst(x *Term, k num.Int) *Term {
	switch {
	case k.IsZero():
		return b.Int(0)
	case k.Sign() < 0:
		return b.Neg(b.quoConst(x, k.Neg()))
	case x.choices > 0:
		return b.eachChoice(x, func(c *Term) *Term { return b.Const(c.K.Quo(k)) })
	case x.span.AtLeast(num.Int{}):
		return b.Floor(x, k)
	case x.span.Finite() && x.span.Lo.Quo(k).Equal(x.span.Hi.Quo(k)):
		return b.Const(x.span.Lo.Quo(k))
	}
	if l := linearOf(x); num.GCD(l.content(), l.k).Rem(k).IsZero() {
		return b.sum(l.divided(k, l.k.Quo(k)))
	}
	return b.node(OpQuo, Int, x, b.Const(k))
}

// Rem returns x - y*Quo(x, y), which has the sign of x and is x if y is 0.
func (b *Builder) Rem(x, y *Term) *Term {
	switch {
	case y.choices > 1:
		return b.eachChoice(y, func(c *Term) *Term { return b.Rem(x, c) })
	case y.Op == OpConst && x.choices > 1:
		return b.eachChoice(x, func(c *Term) *Term { return b.Rem(c, y) })
	}
	return narrowed(b.Sub(x, b.Mul(y, b.Quo(x, y))), x.span.remainder(y.span))
}

// Floor returns x / k rounded down, for a positive k.
func (b *Builder) Floor(x *Term, k num.Int) *Term {
	need(x.IsInt() && k.Sign() > 0, "a floor")
	span := x.span.floor(k)
	switch {
	case span.Finite() && span.Lo.Equal(span.Hi):
		return b.Const(span.Lo)
	case x.choices > 0:
		return b.eachChoice(x, func(c *Term) *Term { return b.Const(c.K.FloorDiv(k)) })
	}
	// Multiples of k pass through the division. So of a chain of wrapping additions only the last wrap is left.
	l := linearOf(x)
	whole, rest := linear{k: l.k.Quo(k)}, linear{k: l.k.Rem(k)}
	for i, c := range l.coefs {
		if c.Rem(k).IsZero() && !l.endsXor(i, k) {
			whole.push(c.Quo(k), l.args[i])
		} else {
			rest.push(c, l.args[i])
		}
	}
	var quotient *Term
	if len(whole.args) == 0 && whole.k.IsZero() {
		quotient = b.intern(head{op: OpFloor, sort: Int, k: k}, []*Term{x}, nil)
	} else {
		quotient = b.Floor(b.sum(rest), k)
	}
	return narrowed(b.sum(whole.plus(one, linearOf(quotient))), span)
}
