package vcgen

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// Rounding never carries a result past a number that its type can hold, such as
// 0, 1 or an operand. So what is true of exact arithmetic about those, with <=
// in place of <, is true of floats.

func (f floats) of(v float64) term { return f.Int(RankOf(v)) }

// negated is -v, if v is a number.
func (f floats) negated(v term) term {
	return f.Sub(f.Int(-1), v)
}

func (f floats) hasMinusSign(v term) term { return f.Lt(v, f.Int(0)) }

// size is the rank of v without its sign.
func (f floats) size(v term) term {
	return f.Ite(f.hasMinusSign(v), f.negated(v), v)
}

// lawsOf lists what is true of r, the result of op on args.
func (f floats) lawsOf(op core.Op, r term, args []term) []term {
	x, y := args[0], args[1]
	var undefined term
	var laws []term
	switch op {
	case core.OpFloatAdd:
		undefined, laws = f.sumLaws(r, x, y)
	case core.OpFloatSub:
		undefined, laws = f.sumLaws(r, x, f.negated(y))
	case core.OpFloatMul:
		undefined, laws = f.productLaws(r, x, y)
	default:
		undefined, laws = f.quotientLaws(r, x, y)
	}
	isNumber := f.isNumber(r)
	for i, law := range laws {
		laws[i] = f.Implies(isNumber, law)
	}
	return append(laws, f.Eq(isNumber, f.And(f.isNumber(x), f.isNumber(y), f.Not(undefined))))
}

func (f floats) conversionLaws(r term, n term) []term {
	laws := []term{f.within(r, -0x1p64, 0x1p64)}
	for _, whole := range []int64{-1, 0, 1} {
		laws = append(laws, f.keepsOrder(n, f.Int(whole), r, f.of(float64(whole))))
	}
	return laws
}

// keepsOrder says that u is to v as x is to y, or equal to it.
func (f floats) keepsOrder(x, y, u, v term) term {
	return f.And(f.Implies(f.Le(x, y), f.Le(u, v)), f.Implies(f.Ge(x, y), f.Ge(u, v)))
}

// The next three say when numbers x and y give a NaN, and what holds of r when they don't.

func (f floats) sumLaws(r, x, y term) (undefined term, laws []term) {
	le, zero, minusY := f.le, f.Int(0), f.negated(y)
	moves := func(from, by term) term {
		return f.And(f.Implies(le(zero, by), le(from, r)), f.Implies(le(by, zero), le(r, from)))
	}
	// A sum too small for a normal float is exact, so only opposites give zero.
	sign := f.And(f.Eq(le(x, minusY), le(r, zero)), f.Eq(le(minusY, x), le(zero, r)))
	return f.And(f.Eq(f.size(x), f.of(math.Inf(1))), f.Eq(x, minusY)), []term{moves(x, y), moves(y, x), sign}
}

func (f floats) productLaws(r, x, y term) (undefined term, laws []term) {
	rSize, xSize, ySize := f.size(r), f.size(x), f.size(y)
	hasFactor := func(v float64) term { return f.Or(f.Eq(xSize, f.of(v)), f.Eq(ySize, f.of(v))) }
	return f.And(hasFactor(0), hasFactor(math.Inf(1))), []term{
		f.multipliesSigns(r, x, y),
		f.keepsOrder(ySize, f.of(1), rSize, xSize),
		f.keepsOrder(xSize, f.of(1), rSize, ySize),
		f.Implies(hasFactor(0), f.Eq(rSize, f.of(0))),
	}
}

func (f floats) quotientLaws(r, x, y term) (undefined term, laws []term) {
	rSize, xSize, ySize, zero, infinity := f.size(r), f.size(x), f.size(y), f.of(0), f.of(math.Inf(1))
	return f.And(f.Eq(xSize, ySize), f.Or(f.Eq(xSize, zero), f.Eq(xSize, infinity))), []term{
		f.multipliesSigns(r, x, y),
		f.keepsOrder(f.of(1), ySize, rSize, xSize),
		f.keepsOrder(xSize, ySize, rSize, f.of(1)),
		f.Implies(f.Or(f.Eq(xSize, zero), f.Eq(ySize, infinity)), f.Eq(rSize, zero)),
	}
}

func (f floats) multipliesSigns(r, x, y term) term {
	return f.Eq(f.Not(f.hasMinusSign(r)), f.Eq(f.hasMinusSign(x), f.hasMinusSign(y)))
}
