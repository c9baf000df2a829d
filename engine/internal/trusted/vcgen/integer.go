package vcgen

import (
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

func (x *executor) integerOp(s *core.Assign, args []symbolic.Value) *logic.Term {
	t, left := s.Dst.Type, args[0].(*logic.Term)
	right := args[len(args)-1].(*logic.Term)
	switch s.Op {
	case core.OpDiv, core.OpRem:
		return x.divide(s, left, right)
	case core.OpBitAnd, core.OpBitOr, core.OpBitXor:
		return x.bitwise(s, left, right)
	case core.OpBitNot:
		return x.b.Sub(x.b.Const(allOnes(t)), left)
	case core.OpShiftLeft, core.OpShiftRight:
		return x.shift(s, left, right)
	}
	exact := x.exactly(s, left, right)
	fits := x.fits(t, exact)
	if s.Op <= core.OpConvert {
		x.mustFit(fits, s.Span)
		return x.tamed(t, exact)
	}
	if s.N != core.WrapIntended {
		x.mayOverflow(fits, s.Span)
	}
	return x.tamed(t, x.wrap(t, exact))
}

// exactly is the result of s over the unbounded integers.
func (x *executor) exactly(s *core.Assign, left, right *logic.Term) *logic.Term {
	switch s.Op {
	case core.OpAdd, core.OpWrapAdd:
		return x.b.Add(left, right)
	case core.OpSub, core.OpWrapSub:
		return x.b.Sub(left, right)
	case core.OpNeg, core.OpWrapNeg:
		return x.b.Neg(left)
	case core.OpMul, core.OpWrapMul:
		if left.Op != logic.OpConst && right.Op != logic.OpConst {
			x.noteNonlinear(s)
		}
		return x.b.Mul(left, right)
	}
	return left
}

func (x *executor) noteNonlinear(s *core.Assign) {
	if x.vc.Nonlinear.IsZero() {
		x.vc.Nonlinear = x.spanOf(s.Span)
	}
}

// fits is whether v lies in the range of t.
func (x *executor) fits(t *core.Type, v *logic.Term) *logic.Term {
	lo, hi := symbolic.Limits(t)
	known, ok := x.bounds.of(v)
	var conds []*logic.Term
	if !ok || known.lo.Cmp(lo) < 0 {
		conds = append(conds, x.b.Ge(v, x.b.Const(lo)))
	}
	if !ok || known.hi.Cmp(hi) > 0 {
		conds = append(conds, x.b.Le(v, x.b.Const(hi)))
	}
	return x.b.And(conds...)
}

// tamed is v, which fits t. A chain of products would make coefficients and
// ranges of exponential size, so past a point v gets a name of its own.
func (x *executor) tamed(t *core.Type, v *logic.Term) *logic.Term {
	const widest = 256
	if lo, hi, ok := v.Range(); ok && lo.BitLen() <= widest && hi.BitLen() <= widest || x.dead {
		return v
	}
	named := x.space.Fresh(t, "product", x.space.Now("", x.frame.span)).(*logic.Term)
	x.assume(x.b.Eq(named, v))
	return named
}

// wrap is the value of type t that has the low bits of v.
func (x *executor) wrap(t *core.Type, v *logic.Term) *logic.Term {
	fits := x.fits(t, v)
	if fits.IsTrue() {
		return v
	}
	lo, hi := symbolic.Limits(t)
	modulus := num.Pow2(t.Bits)
	if known, ok := x.bounds.of(v); ok && known.lo.Cmp(lo.Sub(modulus)) >= 0 && known.hi.Cmp(hi.Add(modulus)) <= 0 {
		// At most one lap either way, as after a sum: two cases are cheaper than a quotient.
		lap := x.b.Const(modulus)
		wrapped := v
		if known.lo.Cmp(lo) < 0 {
			wrapped = x.b.Ite(x.b.Lt(v, x.b.Const(lo)), x.b.Add(v, lap), wrapped)
		}
		if known.hi.Cmp(hi) > 0 {
			wrapped = x.b.Ite(x.b.Gt(v, x.b.Const(hi)), x.b.Sub(v, lap), wrapped)
		}
		x.bounds.note(wrapped, interval{lo, hi})
		return wrapped
	}
	wrapped := x.b.Ite(fits, v, x.b.Add(x.modulo(x.b.Sub(v, x.b.Const(lo)), t.Bits), x.b.Const(lo)))
	x.bounds.note(wrapped, interval{lo, hi})
	return wrapped
}

// modulo is the low width bits of v, as a non-negative number.
func (x *executor) modulo(v *logic.Term, width int) *logic.Term {
	return x.b.Sub(v, x.b.Scale(num.Pow2(width), x.b.Floor(v, num.Pow2(width))))
}

func (x *executor) divide(s *core.Assign, dividend, divisor *logic.Term) *logic.Term {
	t := s.Dst.Type
	x.check(x.b.Not(x.b.Eq(divisor, x.b.Int(0))), s.Site)
	if divisor.Op != logic.OpConst {
		x.noteNonlinear(s)
	}
	if s.Op == core.OpRem {
		x.relateResidues(dividend, divisor)
		x.relateDivisors(dividend, divisor)
		return x.tamed(t, x.b.Rem(dividend, divisor))
	}
	if t.Signed {
		x.mustFit(x.b.Not(x.b.And(x.b.Eq(dividend, x.b.Int(t.Min())), x.b.Eq(divisor, x.b.Int(-1)))), s.Span)
	}
	return x.b.Quo(dividend, divisor)
}

// shift is one case for each count that is possible.
func (x *executor) shift(s *core.Assign, v, count *logic.Term) *logic.Term {
	t := s.Dst.Type
	by := func(n int64) *logic.Term {
		if s.Op == core.OpShiftRight {
			return x.b.Floor(v, num.Pow2(int(n)))
		}
		return x.wrap(t, x.b.Scale(num.Pow2(int(n)), v))
	}
	first, last := int64(0), int64(t.Bits-1)
	if known, ok := x.bounds.of(count); ok {
		within := func(n num.Int) int64 {
			clamped, _ := num.Max(num.Of(first), num.Min(n, num.Of(last))).Int64()
			return clamped
		}
		first, last = within(known.lo), within(known.hi)
	}
	result := by(last)
	for n := last - 1; n >= first; n-- {
		result = x.b.Ite(x.b.Le(count, x.b.Int(n)), by(n), result)
	}
	return x.tamed(t, result)
}

// allOnes is the value of t with every bit set.
func allOnes(t *core.Type) num.Int {
	if t.Signed {
		return num.Of(-1)
	}
	return num.OfUint(t.Max())
}

// bitwise derives | and ^ from &: x + y counts the shared bits twice.
func (x *executor) bitwise(s *core.Assign, left, right *logic.Term) *logic.Term {
	shared := x.bitAnd(s, left, right)
	either := x.b.Sub(x.b.Add(left, right), shared)
	x.assumeLazily(x.fits(s.Dst.Type, either))
	switch s.Op {
	case core.OpBitOr:
		return x.tamed(s.Dst.Type, either)
	case core.OpBitXor:
		differing := x.b.Sub(either, shared)
		x.assumeLazily(x.fits(s.Dst.Type, differing))
		return x.tamed(s.Dst.Type, differing)
	}
	return shared
}

func (x *executor) bitAnd(s *core.Assign, left, right *logic.Term) *logic.Term {
	if left == right {
		return left
	}
	if left.Op == logic.OpConst || right.Op != logic.OpConst && left.ID > right.ID {
		left, right = right, left
	}
	if mask, ok := right.Const(); ok {
		if mask.Sign() < 0 {
			return x.b.Sub(left, x.masked(left, ^mask.Low64()))
		}
		return x.masked(left, mask.Low64())
	}
	t := s.Dst.Type
	origin := &symbolic.Origin{Gap: "a bit operation on two variables is only partly modelled", Span: x.spanOf(s.Span)}
	shared := x.resultOf(core.OpBitAnd, "and", origin, t, []*core.Type{t, t}, []symbolic.Value{left, right}).(*logic.Term)
	b, zero := x.b, x.b.Int(0)
	either := b.Sub(b.Add(left, right), shared)
	leftPlus, rightPlus := b.Ge(left, zero), b.Ge(right, zero)
	x.assume(b.And(
		b.Eq(b.Ge(shared, zero), b.Or(leftPlus, rightPlus)),
		b.Eq(b.Ge(either, zero), b.And(leftPlus, rightPlus)),
		// Clearing bits lowers a number, unless it clears the sign.
		b.Implies(b.Or(leftPlus, b.Not(rightPlus)), b.Le(shared, left)),
		b.Implies(b.Or(rightPlus, b.Not(leftPlus)), b.Le(shared, right)),
		b.Implies(b.Eq(left, right), b.Eq(shared, left)),
	))
	return shared
}

// masked is v & mask, as a sum over the runs of set bits in mask.
func (x *executor) masked(v *logic.Term, mask uint64) *logic.Term {
	sum := x.b.Int(0)
	for mask != 0 {
		low := bits.TrailingZeros64(mask)
		width := bits.TrailingZeros64(^(mask >> low))
		field := x.modulo(x.b.Floor(v, num.Pow2(low)), width)
		x.bounds.note(field, interval{num.Int{}, num.Pow2(width).Sub(num.Of(1))})
		sum = x.b.Add(sum, x.b.Scale(num.Pow2(low), field))
		mask &^= (1<<width - 1) << low
	}
	return sum
}
