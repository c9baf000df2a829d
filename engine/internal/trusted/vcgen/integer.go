package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func (x *executor) integerOp(s *core.Assign, args []term) term {
	t, left, right := s.Dst.Type, args[0], args[len(args)-1]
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
		x.mayOverflow(fits, s.Span, nil)
	}
	return x.tamed(t, x.wrap(t, exact))
}

// exactly is the result of s over the unbounded integers.
func (x *executor) exactly(s *core.Assign, left, right term) term {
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

// fits is whether v lies in the range of t. Most arithmetic plainly does, and needs neither a wrap nor a question.
func (x *executor) fits(t *core.Type, v term) term {
	limits, known := Limits(t), x.bounds().Of(v)
	var conds []term
	if !known.AtLeast(limits.Lo) {
		conds = append(conds, x.b.Ge(v, x.b.Const(limits.Lo)))
	}
	if !known.AtMost(limits.Hi) {
		conds = append(conds, x.b.Le(v, x.b.Const(limits.Hi)))
	}
	return x.b.And(conds...)
}

// tamed is v. A chain of products would make coefficients and ranges of
// exponential size, so past a point v gets a name of its own.
func (x *executor) tamed(t *core.Type, v term) term {
	const widest = 256
	known := x.bounds().Of(v)
	wide := func(n num.Int) bool { return n.BitLen() > widest }
	if x.dead || x.formula || !wide(known.Lo) && !wide(known.Hi) && !slices.ContainsFunc(v.Coefs, wide) && (known.Finite() || x.unbounded) {
		return v
	}
	named := x.arbitrary(t, "product", x.now("", x.frame.span), !x.unbounded)
	x.assume(x.b.Eq(named, v))
	x.b.Label(named, logic.Label{Name: "product", Args: []term{v}, Alias: true})
	return named
}

// wrap is the value of type t that has the low bits of v.
func (x *executor) wrap(t *core.Type, v term) term {
	b, fits := x.b, x.fits(t, v)
	if fits.IsTrue() {
		return v
	}
	limits, known, lap := Limits(t), x.bounds().Of(v), num.Pow2(t.Bits)
	lo, hi, wrapped := b.Const(limits.Lo), b.Const(limits.Hi), v
	// At most one lap either way, as after a sum: two cases are cheaper than a quotient.
	if !known.AtLeast(limits.Lo.Sub(lap)) || !known.AtMost(limits.Hi.Add(lap)) {
		wrapped = b.Ite(fits, v, b.Add(b.LowBits(b.Sub(v, lo), t.Bits), lo))
	} else {
		if !known.AtLeast(limits.Lo) {
			wrapped = b.Ite(b.Lt(v, lo), b.Add(v, b.Const(lap)), wrapped)
		}
		if !known.AtMost(limits.Hi) {
			wrapped = b.Ite(b.Gt(v, hi), b.Sub(v, b.Const(lap)), wrapped)
		}
	}
	x.bounds().Note(wrapped, limits)
	return wrapped
}

func (x *executor) divide(s *core.Assign, dividend, divisor term) term {
	t := s.Dst.Type
	x.check(x.b.Not(x.b.Eq(divisor, x.b.Int(0))), s.Site)
	if divisor.Op != logic.OpConst {
		x.noteNonlinear(s)
	}
	if s.Op == core.OpRem {
		return x.tamed(t, x.b.Rem(dividend, divisor))
	}
	if negates := x.b.Eq(divisor, x.b.Int(-1)); t.Signed && !negates.IsFalse() {
		x.mustFit(x.b.Not(x.b.And(x.b.Eq(dividend, x.b.Int(t.Min())), negates)), s.Span)
	}
	return x.b.Quo(dividend, divisor)
}

// shift is one case for each count that is possible.
func (x *executor) shift(s *core.Assign, v, count term) term {
	t := s.Dst.Type
	by := func(n int64) term {
		if s.Op == core.OpShiftRight {
			return x.b.Floor(v, num.Pow2(int(n)))
		}
		return x.wrap(t, x.b.Scale(num.Pow2(int(n)), v))
	}
	legal := logic.Between(num.Int{}, num.Of(int64(t.Bits-1)))
	possible := x.bounds().Of(count).Meet(legal)
	first, _ := legal.Clamp(possible.Lo).Int64()
	last, _ := legal.Clamp(possible.Hi).Int64()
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

// bitwise derives | and ^ from &: x + y counts the shared bits twice. If the operands fit, so does each result.
func (x *executor) bitwise(s *core.Assign, left, right term) term {
	t, b := s.Dst.Type, x.b
	both := b.BitAnd(left, right)
	either := b.Sub(b.Add(left, right), both)
	results := map[core.Op]term{core.OpBitAnd: both, core.OpBitOr: either, core.OpBitXor: b.Sub(either, both)}
	if !x.unbounded {
		for _, v := range []term{both, either, results[s.Op]} {
			x.add(Fact{Claim: x.within(v, Limits(t)), Source: Source{Kind: FromType}, Lazy: true})
		}
	}
	return x.tamed(t, results[s.Op])
}
