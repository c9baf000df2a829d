package vcgen

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// RankOf numbers the floats in order: 0.0 is 0, -0.0 is -1, and the NaNs lie
// beyond the infinities. Comparisons of floats are then exact linear
// arithmetic, with no pretence that floats are reals.
func RankOf(f float64) int64 {
	bits := int64(math.Float64bits(f))
	if bits < 0 {
		return -1 - bits&math.MaxInt64
	}
	return bits
}

// FloatOf undoes RankOf. A rank too large for any float is a NaN.
func FloatOf(rank num.Int) float64 {
	r, ok := rank.Int64()
	switch {
	case !ok:
		return math.NaN()
	case r < 0:
		return math.Float64frombits(uint64(-1-r) | 1<<63)
	}
	return math.Float64frombits(uint64(r))
}

// floats states conditions on ranks.
type floats struct{ *logic.Builder }

// isNumber is whether x is not a NaN.
func (f floats) isNumber(x term) term { return f.within(x, math.Inf(-1), math.Inf(1)) }

// within is whether x lies in lo..hi, with -0.0 below 0.0.
func (f floats) within(x term, lo, hi float64) term {
	return f.And(f.Ge(x, f.of(lo)), f.Le(x, f.of(hi)))
}

// le is x <= y, which is false of a NaN and true of two zeros.
func (f floats) le(x, y term) term {
	if x.Op == logic.OpConst {
		return f.And(f.ordered(x, y), f.Le(f.lower(x), y))
	}
	return f.And(f.ordered(x, y), f.Le(x, f.upper(y)))
}

// lt is x < y.
func (f floats) lt(x, y term) term {
	if x.Op == logic.OpConst {
		return f.And(f.ordered(x, y), f.Lt(f.upper(x), y))
	}
	return f.And(f.ordered(x, y), f.Lt(x, f.lower(y)))
}

// ordered rules out NaNs, given that x is at most y.
func (f floats) ordered(x, y term) term {
	return f.And(f.Ge(x, f.of(math.Inf(-1))), f.Le(y, f.of(math.Inf(1))))
}

// lower is x, taking either zero for -0.0.
func (f floats) lower(x term) term { return f.Ite(f.Eq(x, f.Int(0)), f.Int(-1), x) }

// upper is x, taking either zero for 0.0.
func (f floats) upper(x term) term { return f.Ite(f.Eq(x, f.Int(-1)), f.Int(0), x) }
