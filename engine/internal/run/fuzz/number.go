package fuzz

import (
	"math"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// width is the integer type that values of t are drawn from. That of a type parameter leaves its floats outside.
func width(t *core.Type) *core.Type {
	if t.Kind == core.KindOpaque {
		return core.I32
	}
	return t
}

// A signed is an integer of any width, as the order of simplicity sees it.
type signed struct {
	size     uint64
	negative bool
}

func signedOf(t *core.Type, v value.Value) signed {
	if t.Kind == core.KindOpaque && v.N == value.OpaqueNaN {
		return signed{size: math.MaxUint64}
	}
	if width(t).Signed && v.N < 0 {
		return signed{-uint64(v.N), true}
	}
	return signed{size: uint64(v.N)}
}

// in is s as a value of t, if it fits.
func (s signed) in(t *core.Type) (value.Value, bool) {
	if s.negative {
		return value.Int(-int64(s.size)), s.size <= -uint64(width(t).Min())
	}
	return value.Int(int64(s.size)), s.size <= width(t).Max()
}

// wrap keeps the bits of n that t has room for.
func wrap(t *core.Type, n int64) value.Value {
	t = width(t)
	spare := 64 - t.Bits
	if t.Signed {
		return value.Int(n << spare >> spare)
	}
	return value.Int(int64(uint64(n) << spare >> spare))
}

// floatValue rounds f to the width of t. All NaNs become one, since their bits differ between platforms.
func floatValue(t *core.Type, f float64) value.Value {
	if math.IsNaN(f) {
		return value.Float(math.NaN())
	}
	return core.FloatConst(t, f).Value
}

func fromOrdinal(n int64) float64 {
	n = interval{value.Ordinal(math.Inf(-1)), value.Ordinal(math.Inf(1))}.clamp(n)
	return math.Copysign(math.Float64frombits(uint64(max(n, -n))), float64(n))
}

// adjacent is the next float of t's width from f in the direction of toward.
func adjacent(t *core.Type, f, toward float64) float64 {
	if t.Bits == 32 {
		return float64(math.Nextafter32(float32(f), float32(toward)))
	}
	return math.Nextafter(f, toward)
}

// specialFloats are the values of t at which arithmetic stops being that of the reals.
func specialFloats(t *core.Type) []float64 {
	if t.Bits == 32 {
		return specials32
	}
	return specials64
}

var (
	specials32 = specials(1<<24, math.MaxFloat32, math.SmallestNonzeroFloat32)
	specials64 = specials(1<<53, math.MaxFloat64, math.SmallestNonzeroFloat64)
)

func specials(lastWhole, largest, smallest float64) []float64 {
	return []float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, 0.1, -0.1, math.NaN(), math.Inf(1), math.Inf(-1),
		lastWhole, -lastWhole, largest, -largest, smallest, -smallest,
	}
}

// toDecimal writes the size of a finite f, in the fewest digits, as digits × 10^exponent.
func toDecimal(t *core.Type, f float64) (digits uint64, exponent int) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', -1, t.Bits), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, _ = strconv.ParseUint(whole+fraction, 10, 64)
	exponent, _ = strconv.Atoi(power)
	return digits, exponent - len(fraction)
}

// fromDecimal is the float nearest digits × 10^exponent, or infinity.
func fromDecimal(digits uint64, exponent int) float64 {
	f, _ := strconv.ParseFloat(strconv.FormatUint(digits, 10)+"e"+strconv.Itoa(exponent), 64)
	return f
}

func decimalLength(digits uint64) int { return len(strconv.FormatUint(digits, 10)) }

// shifted is the whole part of digits × 10^places.
func shifted(digits uint64, places int) uint64 {
	for range places {
		digits *= 10
	}
	for range -places {
		digits /= 10
	}
	return digits
}
