package symbolic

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

// IsNumber is whether x is not a NaN.
func (s *Space) IsNumber(x Float) *logic.Term {
	return s.FloatWithin(x, math.Inf(-1), math.Inf(1))
}

// FloatWithin is whether x lies in lo..hi, with -0.0 below 0.0.
func (s *Space) FloatWithin(x Float, lo, hi float64) *logic.Term {
	return s.b.And(s.b.Ge(x.Rank, s.b.Int(RankOf(lo))), s.b.Le(x.Rank, s.b.Int(RankOf(hi))))
}

// FloatLe is x <= y, which is false of a NaN and true of two zeros.
func (s *Space) FloatLe(x, y Float) *logic.Term {
	if _, constant := x.Rank.Const(); constant {
		return s.b.And(s.ordered(x, y), s.b.Le(s.lower(x), y.Rank))
	}
	return s.b.And(s.ordered(x, y), s.b.Le(x.Rank, s.upper(y)))
}

// FloatLt is x < y.
func (s *Space) FloatLt(x, y Float) *logic.Term {
	if _, constant := x.Rank.Const(); constant {
		return s.b.And(s.ordered(x, y), s.b.Lt(s.upper(x), y.Rank))
	}
	return s.b.And(s.ordered(x, y), s.b.Lt(x.Rank, s.lower(y)))
}

// ordered rules out NaNs, given that x is at most y.
func (s *Space) ordered(x, y Float) *logic.Term {
	return s.b.And(s.b.Ge(x.Rank, s.b.Int(RankOf(math.Inf(-1)))), s.b.Le(y.Rank, s.b.Int(RankOf(math.Inf(1)))))
}

// lower is x's rank, taking either zero for -0.0.
func (s *Space) lower(x Float) *logic.Term {
	return s.b.Ite(s.b.Eq(x.Rank, s.b.Int(0)), s.b.Int(-1), x.Rank)
}

// upper is x's rank, taking either zero for 0.0.
func (s *Space) upper(x Float) *logic.Term {
	return s.b.Ite(s.b.Eq(x.Rank, s.b.Int(-1)), s.b.Int(0), x.Rank)
}
