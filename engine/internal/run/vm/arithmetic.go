package vm

import (
	"math"
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// This file has arithmetic at every width, and what happens when it goes wrong.

func (m *Machine) arithmetic(s *core.Assign, x, y int64) int64 {
	t := s.Dst.Type
	switch s.Op {
	case core.OpAdd, core.OpWrapAdd:
		sum, fits := add(x, y)
		if !fitsWord(t) {
			fits = uint64(sum) >= uint64(x)
		}
		return m.fit(s, sum, !fits)
	case core.OpNeg, core.OpWrapNeg:
		x, y = 0, x
		fallthrough
	case core.OpSub, core.OpWrapSub:
		difference, fits := subtract(x, y)
		if !fitsWord(t) {
			fits = uint64(x) >= uint64(y)
		}
		return m.fit(s, difference, !fits)
	case core.OpMul, core.OpWrapMul:
		if high, _ := bits.Mul64(uint64(x), uint64(y)); !fitsWord(t) {
			return m.fit(s, x*y, high != 0)
		}
		return m.fit(s, x*y, !productFits(x, y))
	case core.OpDiv, core.OpRem:
		return m.divide(s, x, y)
	case core.OpConvert, core.OpWrapConvert:
		return m.fit(s, x, x < 0 && s.Args[0].TypeOf().Signed != t.Signed)
	case core.OpBitNot:
		return truncate(t, ^x)
	case core.OpShiftLeft, core.OpShiftRight:
		// A right shift comes here only when its count is out of range.
		if uint64(y) >= uint64(t.Bits) {
			impossible("a shift count out of range")
		}
		return truncate(t, x<<y)
	}
	return m.otherArithmetic(s, x, y)
}

func (m *Machine) otherArithmetic(s *core.Assign, x, y int64) int64 {
	switch s.Op {
	case core.OpFloatNeg:
		return x ^ math.MinInt64
	case core.OpToFloat:
		return toFloat(s.Args[0].TypeOf(), s.Dst.Type, x)
	case core.OpToInt:
		return m.toInt(s.Dst.Type, value.Int(x).Float())
	case core.OpLt: // of the orderings, only those of u64 come here
		return truth(uint64(x) < uint64(y))
	case core.OpLe:
		return truth(uint64(x) <= uint64(y))
	}
	panic("vm: unknown operation")
}

// truncate keeps the low bits of n that t has room for.
func truncate(t *core.Type, n int64) int64 {
	spare := 64 - t.Bits
	if t.Signed {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}

// fit makes the result of s from the low 64 bits of the exact one. lost is
// whether that is already known not to fit.
func (m *Machine) fit(s *core.Assign, low int64, lost bool) int64 {
	result := truncate(s.Dst.Type, low)
	if result == low && !lost {
		return result
	}
	if wraps := core.OpWrapAdd <= s.Op && s.Op <= core.OpWrapConvert; !wraps {
		m.overflow()
	} else if s.N != core.WrapIntended {
		m.noteWrap()
	}
	return result
}

func (m *Machine) divide(s *core.Assign, x, y int64) int64 {
	unsigned := !s.Dst.Type.Signed
	switch {
	case y == 0:
		m.fail(s.Site, "")
		return 0
	case s.Op == core.OpRem && unsigned:
		return int64(uint64(x) % uint64(y))
	case s.Op == core.OpRem:
		return x % y
	case unsigned:
		return int64(uint64(x) / uint64(y))
	}
	return m.fit(s, x/y, x == math.MinInt64 && y == -1)
}

func toFloat(from, to *core.Type, x int64) int64 {
	switch narrow := to.Bits == 32; {
	case from.Kind == core.KindFloat && narrow:
		return floatBits(float64(float32(value.Int(x).Float())))
	case from.Kind == core.KindFloat:
		return x
	case from.Signed && narrow:
		return floatBits(float64(float32(x)))
	case from.Signed:
		return floatBits(float64(x))
	case narrow:
		return floatBits(float64(float32(uint64(x))))
	}
	return floatBits(float64(uint64(x)))
}

func (m *Machine) toInt(t *core.Type, f float64) int64 {
	whole := math.Trunc(f)
	beyond := 2 * float64(t.Max()/2+1) // a power of two, so it is exact
	switch {
	case math.IsNaN(whole) || whole < float64(t.Min()) || whole >= beyond:
		m.overflow()
		return 0
	case whole >= 1<<63:
		return int64(uint64(whole))
	}
	return int64(whole)
}
