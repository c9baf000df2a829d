package fuzz

import (
	"math"
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// near is n or a neighbour.
func (d *drawer) near(n int64) int64 { return n + [...]int64{0, 0, 1, -1}[d.IntN(4)] }

// upTo is uniform from 0 to most, inclusive.
func (d *drawer) upTo(most uint64) uint64 {
	if most == math.MaxUint64 {
		return d.Uint64()
	}
	return d.Uint64N(most + 1)
}

// magnitude is a size within the scale. Half the time each number of bits is as likely as another.
func (d *drawer) magnitude() uint64 {
	size := d.scale.bits
	if d.chance(2) {
		size = 1 + d.IntN(size)
	}
	return d.Uint64() >> (64 - size)
}

func (d *drawer) withinScale(n int64) bool { return bits.Len64(uint64(max(n, -n))) <= d.scale.bits+2 }

func (d *drawer) integer(t *core.Type) value.Value {
	if t = width(t); d.few > 0 {
		return value.Int(d.Int64N(d.few))
	}
	switch kind := d.IntN(10); {
	case kind < 2:
		if n := d.fromConstants(); d.withinScale(n) && wrap(t, n).N == n {
			return value.Int(n)
		}
	case kind < 4 && len(d.integers) > 0:
		if n := d.related(); wrap(t, n).N == n {
			return value.Int(n)
		}
	case kind < 7 && d.scale.bits >= t.Bits-1:
		return wrap(t, d.extreme(t))
	}
	size := d.magnitude() & t.Max()
	if t.Signed && d.floor < 0 && d.chance(2) {
		return value.Int(-int64(size))
	}
	return value.Int(int64(max(size, uint64(max(d.floor, 0)))))
}

// fromConstants is near a constant, or near what arithmetic makes of constants.
func (d *drawer) fromConstants() int64 {
	a, b := pick(d, d.fz.constants.ints), pick(d, d.fz.constants.ints)
	switch d.IntN(12) {
	case 0:
		a = -a
	case 1:
		a += b
	case 2:
		a -= b
	case 3:
		a *= b
	case 4:
		a /= max(b, 1)
	case 5, 6:
		a *= d.Int64N(32)
	case 7:
		return a*d.Int64N(1024) + b
	}
	return d.near(a)
}

// related is near another integer or length in the input, or near what two of them make.
func (d *drawer) related() int64 {
	a := pick(d, d.integers)
	switch d.IntN(10) {
	case 0:
		a = -a
	case 1:
		a += pick(d, d.integers)
	case 2:
		a = pick(d, d.fz.constants.ints) - a
	case 3:
		a += pick(d, d.fz.constants.ints)
	case 4:
		a *= pick(d, d.fz.constants.ints)
	case 5:
		return a * d.Int64N(10)
	}
	return d.near(a)
}

// extreme is near an end of t, a power of two, or where a product with a constant stops fitting.
func (d *drawer) extreme(t *core.Type) int64 {
	switch d.IntN(6) {
	case 0, 1:
		return int64(t.Max()) - d.Int64N(3)/2
	case 2:
		return t.Min() + d.Int64N(3)/2
	case 3:
		return d.near(int64(t.Max() / uint64(max(pick(d, d.fz.constants.ints), 2))))
	}
	return d.near(1 << d.IntN(t.Bits))
}

// anywhereIn is uniform in r, but for favouring its ends.
func (d *drawer) anywhereIn(r interval) int64 {
	switch d.IntN(10) {
	case 0:
		return r.lo
	case 1:
		return r.hi
	}
	return r.lo + int64(d.upTo(r.span()))
}

// integerIn is at an end of r, or within the scale of its end nearest zero.
func (d *drawer) integerIn(r interval) int64 {
	if bits.Len64(r.span()) <= d.scale.bits+2 {
		return d.anywhereIn(r)
	}
	start, offset := r.clamp(0), d.magnitude()
	if start == r.hi || start > r.lo && d.chance(2) {
		return start - int64(min(offset, uint64(start-r.lo)))
	}
	return start + int64(min(offset, uint64(r.hi-start)))
}

var floatDivisors = []float64{1, 1, 2, 4, 10, 10, 100, 1000}

func (d *drawer) float(t *core.Type) float64 {
	switch kind := d.IntN(12); {
	case kind == 0:
		return pick(d, specialFloats(t))
	case kind == 1:
		return d.nearFloat(t, pick(d, d.fz.constants.floats))
	case kind == 2:
		a, b := pick(d, d.fz.constants.floats), pick(d, d.fz.constants.floats)
		return d.floatIn(t, min(a, b), max(a, b))
	case kind == 3 && len(d.floats) > 0:
		return d.nearFloat(t, pick(d, d.floats))
	case kind < 8 && d.scale.bits == 64:
		if t.Bits == 32 {
			return float64(math.Float32frombits(d.Uint32()))
		}
		return math.Float64frombits(d.Uint64())
	case kind < 6:
		return float64(d.integer(core.I64).N) + d.fraction()
	}
	return float64(d.integer(core.I64).N) / pick(d, floatDivisors)
}

// fraction is uniform in [0, 1). The conversion keeps it from being fused with a later sum.
func (d *drawer) fraction() float64 { return float64(d.Float64()) }

func (d *drawer) nearFloat(t *core.Type, f float64) float64 {
	switch d.IntN(6) {
	case 0:
		return adjacent(t, f, math.Inf(d.IntN(2)-1))
	case 1:
		return f + float64(float64(d.Int64N(21)-10)/pick(d, floatDivisors))
	case 2:
		return -f
	}
	return f
}

// floatIn draws from lo to hi, either of which may be infinite.
func (d *drawer) floatIn(t *core.Type, lo, hi float64) float64 {
	switch kind := d.IntN(10); {
	case kind == 0:
		return lo
	case kind == 1:
		return hi
	case hi-lo <= math.MaxFloat64 && (kind < 6 || hi-lo <= 16):
		f := lo + float64((hi-lo)*d.Float64())
		if divisor := pick(d, floatDivisors); d.chance(2) {
			if round := math.Floor(f*divisor) / divisor; round >= lo && round <= hi {
				return round
			}
		}
		return f
	}
	offset := float64(float64(d.magnitude()) / pick(d, floatDivisors))
	if hi <= 0 || lo < 0 && d.chance(2) {
		return max(lo, adjacent(t, min(hi, 0), lo)-offset)
	}
	return min(hi, adjacent(t, max(lo, 0), hi)+offset)
}
