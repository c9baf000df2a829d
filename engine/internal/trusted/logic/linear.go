package logic

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

// maxInlined is the widest sum that dissolves into a larger one. Wider sums stay whole,
// so that adding up n terms one at a time is not quadratic.
const maxInlined = 40

var (
	one      = num.Of(1)
	minusOne = num.Of(-1)
	unitCoef = []num.Int{one}
)

// IsWide reports whether t is a sum that stays whole inside larger ones.
func (t *Term) IsWide() bool { return t.Op == OpSum && len(t.Args) > maxInlined }

// A linear is a sum being worked on. Its slices may be shared with a term and are never written to.
type linear struct {
	args  []*Term // by rising ID
	coefs []num.Int
	k     num.Int
}

func linearOf(t *Term) linear {
	needInts(t)
	if t.Op == OpConst || t.Op == OpSum && len(t.Args) <= maxInlined {
		return partsOf(t)
	}
	return linear{args: t.alone[:], coefs: unitCoef}
}

func partsOf(sum *Term) linear { return linear{sum.Args, sum.Coefs, sum.K} }

// plus returns l + scale*m.
func (l linear) plus(scale num.Int, m linear) linear {
	k := l.k.Add(scale.Mul(m.k))
	if len(m.args) == 0 || scale.IsZero() {
		return linear{l.args, l.coefs, k}
	}
	out := roomFor(len(l.args) + len(m.args))
	out.k = k
	i := 0
	for j, arg := range m.args {
		for ; i < len(l.args) && l.args[i].ID < arg.ID; i++ {
			out.push(l.coefs[i], l.args[i])
		}
		c := scale.Mul(m.coefs[j])
		if i < len(l.args) && l.args[i] == arg {
			c = c.Add(l.coefs[i])
			i++
		}
		out.push(c, arg)
	}
	out.args, out.coefs = append(out.args, l.args[i:]...), append(out.coefs, l.coefs[i:]...)
	return out
}

// roomFor is an empty sum. Most are short, and then take one allocation.
func roomFor(size int) linear {
	const short = 4
	if size > short {
		return linear{args: make([]*Term, 0, size), coefs: make([]num.Int, 0, size)}
	}
	room := new(struct {
		args  [short]*Term
		coefs [short]num.Int
	})
	return linear{args: room.args[:0], coefs: room.coefs[:0]}
}

func (l *linear) push(c num.Int, arg *Term) {
	if !c.IsZero() {
		l.args, l.coefs = append(l.args, arg), append(l.coefs, c)
	}
}

// content returns the gcd of the coefficients, with the sign of the first.
func (l linear) content() num.Int {
	var g num.Int
	for _, c := range l.coefs {
		g = num.GCD(g, c)
	}
	if l.coefs[0].Sign() < 0 {
		return g.Neg()
	}
	return g
}

// divided returns l's coefficients divided exactly by g, with the constant k.
func (l linear) divided(g, k num.Int) linear {
	if g.Is(1) {
		return linear{l.args, l.coefs, k}
	}
	coefs := make([]num.Int, len(l.coefs))
	for i, c := range l.coefs {
		coefs[i] = c.Quo(g)
	}
	return linear{l.args, coefs, k}
}

// shared returns the summands that l and m have in common.
func (l linear) shared(m linear) linear {
	var out linear
	j := 0
	for i, arg := range l.args {
		for j < len(m.args) && m.args[j].ID < arg.ID {
			j++
		}
		if j < len(m.args) && m.args[j] == arg && m.coefs[j].Equal(l.coefs[i]) {
			out.push(l.coefs[i], arg)
		}
	}
	return out
}

func (b *Builder) sum(l linear) *Term {
	switch {
	case len(l.args) == 0:
		return b.Const(l.k)
	case len(l.args) == 1 && l.coefs[0].Is(1) && l.k.IsZero():
		return l.args[0]
	}
	return b.intern(head{op: OpSum, sort: Int, k: l.k}, l.args, l.coefs)
}

// Add returns x + y.
func (b *Builder) Add(x, y *Term) *Term { return b.sum(linearOf(x).plus(one, linearOf(y))) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Term) *Term { return b.sum(difference(x, y)) }

func difference(x, y *Term) linear { return linearOf(x).plus(minusOne, linearOf(y)) }

// Neg returns -x.
func (b *Builder) Neg(x *Term) *Term { return b.Scale(minusOne, x) }

// Scale returns k * x.
func (b *Builder) Scale(k num.Int, x *Term) *Term { return b.sum(linear{}.plus(k, linearOf(x))) }
