package logic

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

// maxSpanBits is where a product's interval is given up: repeated squaring doubles its length each time.
const maxSpanBits = 512

// An Interval is the integers from Lo to Hi, both included. The zero value is all the integers.
type Interval struct {
	Lo, Hi       num.Int
	HasLo, HasHi bool
}

var zero = Between(num.Int{}, num.Int{})

// Between is the interval from lo to hi.
func Between(lo, hi num.Int) Interval { return Interval{lo, hi, true, true} }

// Finite reports whether s has both ends.
func (s Interval) Finite() bool { return s.HasLo && s.HasHi }

// AtLeast reports whether nothing in s is below k.
func (s Interval) AtLeast(k num.Int) bool { return s.HasLo && !s.Lo.Less(k) }

// AtMost reports whether nothing in s is above k.
func (s Interval) AtMost(k num.Int) bool { return s.HasHi && !k.Less(s.Hi) }

// Contains reports whether all of u lies in s.
func (s Interval) Contains(u Interval) bool {
	return (!s.HasLo || u.AtLeast(s.Lo)) && (!s.HasHi || u.AtMost(s.Hi))
}

// Clamp returns the value in s that is nearest v.
func (s Interval) Clamp(v num.Int) num.Int {
	if s.HasHi {
		v = num.Min(v, s.Hi)
	}
	if s.HasLo {
		v = num.Max(v, s.Lo)
	}
	return v
}

// Meet is what s and u have in common.
func (s Interval) Meet(u Interval) Interval {
	if u.HasLo && !s.AtLeast(u.Lo) {
		s.Lo, s.HasLo = u.Lo, true
	}
	if u.HasHi && !s.AtMost(u.Hi) {
		s.Hi, s.HasHi = u.Hi, true
	}
	return s
}

func (s Interval) hull(u Interval) Interval {
	return Interval{num.Min(s.Lo, u.Lo), num.Max(s.Hi, u.Hi), s.HasLo && u.HasLo, s.HasHi && u.HasHi}
}

func (s Interval) below(u Interval) bool { return s.HasHi && u.HasLo && s.Hi.Cmp(u.Lo) < 0 }

func (s Interval) apart(u Interval) bool { return s.below(u) || u.below(s) }

func (s Interval) magnitude() num.Int { return num.Max(s.Lo.Abs(), s.Hi.Abs()) }

// plus returns s + scale*u.
func (s Interval) plus(scale num.Int, u Interval) Interval {
	if scale.Sign() < 0 {
		u = Interval{u.Hi, u.Lo, u.HasHi, u.HasLo}
	}
	sum := Interval{HasLo: s.HasLo && u.HasLo, HasHi: s.HasHi && u.HasHi}
	if sum.HasLo {
		sum.Lo = s.Lo.AddProduct(scale, u.Lo)
	}
	if sum.HasHi {
		sum.Hi = s.Hi.AddProduct(scale, u.Hi)
	}
	return sum
}

func (s Interval) times(u Interval) Interval {
	if s.Finite() && u.Finite() && s.magnitude().BitLen()+u.magnitude().BitLen() <= maxSpanBits {
		return zero.plus(s.Lo, u).hull(zero.plus(s.Hi, u))
	}
	return Interval{HasLo: s.AtLeast(num.Int{}) && u.AtLeast(num.Int{})}
}

func (s Interval) floor(k num.Int) Interval {
	return Interval{s.Lo.FloorDiv(k), s.Hi.FloorDiv(k), s.HasLo, s.HasHi}
}

func (s Interval) quotient(u Interval) Interval {
	switch {
	case s.Finite() && u.Finite() && u.apart(zero):
		first, second, third, fourth := s.Lo.Quo(u.Lo), s.Lo.Quo(u.Hi), s.Hi.Quo(u.Lo), s.Hi.Quo(u.Hi)
		return Between(num.Min(num.Min(first, second), num.Min(third, fourth)), num.Max(num.Max(first, second), num.Max(third, fourth)))
	case u.AtLeast(num.Int{}):
		return s.hull(zero)
	}
	return s.hull(zero.plus(minusOne, s))
}

func (s Interval) remainder(u Interval) Interval {
	rest := s.hull(zero)
	if u.Finite() && u.apart(zero) {
		most := u.magnitude().Sub(one)
		rest = rest.Meet(Between(most.Neg(), most))
	}
	return rest
}

// and bounds a bitwise conjunction, which needs no more bits than its operands, and lies between 0 and one that isn't negative.
func (s Interval) and(u Interval) (both Interval) {
	if all := s.hull(u); all.Finite() {
		both = Between(num.Pow2(all.magnitude().BitLen()).Neg(), num.Max(all.Hi, num.Int{}))
	}
	for _, operand := range []Interval{s, u} {
		if operand.AtLeast(num.Int{}) {
			both = both.Meet(operand.hull(zero))
		}
	}
	return both
}

// rangeOf bounds the integer t, given bounds on its arguments.
func rangeOf(t *Term, of func(*Term) Interval) Interval {
	switch args := t.Args; t.Op {
	case OpConst:
		return Between(t.K, t.K)
	case OpSum:
		return partsOf(t).span(of)
	case OpIte:
		return of(args[1]).hull(of(args[2]))
	case OpMul:
		return of(args[0]).times(of(args[1])).Meet(Interval{HasLo: args[0] == args[1]})
	case OpQuo:
		return of(args[0]).quotient(of(args[1]))
	case OpFloor:
		return of(args[0]).floor(t.K)
	case OpBitAnd:
		return of(args[0]).and(of(args[1]))
	}
	return t.Declared()
}

// Declared is the interval that t lies in by its sort alone.
func (t *Term) Declared() Interval {
	if t.Op == OpTag {
		return Between(num.Int{}, num.Of(int64(len(t.Args[0].Sort.Constructors)-1)))
	}
	return t.Sort.Range
}

func spanOf(t *Term) Interval {
	span := rangeOf(t, (*Term).Range)
	if t.Op == OpSum {
		span = span.Meet(partsOf(t).spanByRemainders())
	}
	return span
}

// narrowed records that t also lies in span, which was worked out from another way of writing t.
func narrowed(t *Term, span Interval) *Term {
	t.span = t.span.Meet(span)
	return t
}

func (l linear) span(of func(*Term) Interval) Interval {
	total := Between(l.k, l.k)
	for i, arg := range l.args {
		if total = total.plus(l.coefs[i], of(arg)); !total.HasLo && !total.HasHi {
			break
		}
	}
	return total
}

// spanByRemainders bounds a sum by finding each x - k*(x/k) in it, which is small however large x is.
func (l linear) spanByRemainders() Interval {
	total, found := zero, false
	for i := len(l.args) - 1; i >= 0; i-- {
		quotient := l.args[i]
		k, rest := remainderOf(quotient)
		if !rest.Finite() || !l.coefs[i].Rem(k).IsZero() {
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
		return Interval{}
	}
	return total.plus(one, l.span((*Term).Range))
}

// remainderOf returns, if t divides by a constant, that constant and the span of what is left over.
func remainderOf(t *Term) (k num.Int, rest Interval) {
	switch {
	case t.Op == OpFloor:
		return t.K, Between(num.Int{}, t.K.Sub(one))
	case t.Op == OpQuo && t.Args[1].Op == OpConst:
		return t.Args[1].K, t.Args[0].span.remainder(t.Args[1].span)
	}
	return k, rest
}
