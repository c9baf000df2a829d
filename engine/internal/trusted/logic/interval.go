package logic

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

// maxSpanBits is where a product's interval is given up: repeated squaring doubles its length each time.
const maxSpanBits = 512

// An interval is lo..hi inclusive, or all the integers if it is not known.
type interval struct {
	lo, hi num.Int
	known  bool
}

func point(v num.Int) interval { return interval{v, v, true} }

// narrowed records that t also lies in span, which was worked out from another way of writing t.
func narrowed(t *Term, span interval) *Term {
	t.span = t.span.meet(span)
	return t
}

func spanOf(t *Term) interval {
	switch t.Op {
	case OpConst:
		return point(t.K)
	case OpApp:
		return interval{t.Symbol.Lo, t.Symbol.Hi, t.Symbol.Bounded && !t.Symbol.Bool}
	case OpSum:
		return partsOf(t).span().meet(partsOf(t).spanByRemainders())
	case OpIte:
		return t.Args[1].span.hull(t.Args[2].span)
	case OpMul:
		span := t.Args[0].span.times(t.Args[1].span)
		if t.Args[0] == t.Args[1] {
			span.lo = num.Max(span.lo, num.Int{})
		}
		return span
	case OpQuo:
		return quotientSpan(t.Args[0].span, t.Args[1].span)
	case OpFloor:
		return t.Args[0].span.floor(t.K)
	}
	return interval{}
}

func (l linear) span() interval {
	total := point(l.k)
	for i, arg := range l.args {
		if total = total.plus(l.coefs[i], arg.span); !total.known {
			break
		}
	}
	return total
}

// spanByRemainders bounds a sum by finding each x - k*(x/k) in it, which is small however large x is.
func (l linear) spanByRemainders() interval {
	total, found := point(num.Int{}), false
	for i := len(l.args) - 1; i >= 0; i-- {
		quotient := l.args[i]
		k, rest := remainderOf(quotient)
		if !rest.known || !l.coefs[i].Rem(k).IsZero() {
			continue
		}
		times := l.coefs[i].Quo(k)
		total, found = total.plus(times.Neg(), rest), true
		l = l.plus(l.coefs[i].Neg(), linearOf(quotient)).plus(times, linearOf(quotient.Args[0]))
		for i = len(l.args); i > 0 && l.args[i-1].ID > quotient.ID; {
			i--
		}
		if len(l.args) > maxInlined {
			break
		}
	}
	if !found {
		return interval{}
	}
	return total.plus(one, l.span())
}

// remainderOf returns, if t divides by a constant, that constant and the span of what is left over.
func remainderOf(t *Term) (k num.Int, rest interval) {
	switch {
	case t.Op == OpFloor:
		return t.K, interval{hi: t.K.Sub(one), known: true}
	case t.Op == OpQuo && t.Args[1].Op == OpConst:
		return t.Args[1].K, remainderSpan(t.Args[0].span, t.Args[1].span)
	}
	return k, rest
}

func quotientSpan(x, y interval) interval {
	var zero num.Int
	switch {
	case !x.known:
		return interval{}
	case y.known && y.lo.Sign() > 0:
		return interval{num.Min(x.lo.Quo(y.lo), x.lo.Quo(y.hi)), num.Max(x.hi.Quo(y.lo), x.hi.Quo(y.hi)), true}
	case y.known && y.lo.IsZero():
		return x.hull(point(zero))
	}
	return interval{x.magnitude().Neg(), x.magnitude(), true}
}

func remainderSpan(x, y interval) interval {
	zero := point(num.Int{})
	span := x.hull(zero)
	if y.apart(zero) {
		most := y.magnitude().Sub(one)
		span = span.meet(interval{most.Neg(), most, true})
	}
	return span
}

func (s interval) magnitude() num.Int { return num.Max(s.lo.Abs(), s.hi.Abs()) }

// plus returns s + scale*u.
func (s interval) plus(scale num.Int, u interval) interval {
	if !s.known || !u.known {
		return interval{}
	}
	if scale.Sign() < 0 {
		u.lo, u.hi = u.hi, u.lo
	}
	return interval{s.lo.Add(scale.Mul(u.lo)), s.hi.Add(scale.Mul(u.hi)), true}
}

func (s interval) times(u interval) interval {
	if !s.known || !u.known || s.magnitude().BitLen()+u.magnitude().BitLen() > maxSpanBits {
		return interval{}
	}
	zero := point(num.Int{})
	return zero.plus(s.lo, u).hull(zero.plus(s.hi, u))
}

func (s interval) floor(k num.Int) interval {
	return interval{s.lo.FloorDiv(k), s.hi.FloorDiv(k), s.known}
}

func (s interval) hull(u interval) interval {
	return interval{num.Min(s.lo, u.lo), num.Max(s.hi, u.hi), s.known && u.known}
}

func (s interval) meet(u interval) interval {
	switch {
	case !s.known:
		return u
	case !u.known:
		return s
	}
	return interval{num.Max(s.lo, u.lo), num.Min(s.hi, u.hi), true}
}

// apart reports whether s and u are known to have no value in common.
func (s interval) apart(u interval) bool {
	return s.known && u.known && (s.hi.Cmp(u.lo) < 0 || u.hi.Cmp(s.lo) < 0)
}

// atLeast decides s >= u + gap, if all their values agree.
func (s interval) atLeast(u interval, gap num.Int) (holds, known bool) {
	if !s.known || !u.known {
		return false, false
	}
	holds = s.lo.Cmp(u.hi.Add(gap)) >= 0
	return holds, holds || s.hi.Cmp(u.lo.Add(gap)) < 0
}
