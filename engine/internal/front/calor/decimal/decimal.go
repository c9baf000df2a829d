// Package decimal is .NET's System.Decimal: an integer below 2^96 in magnitude,
// divided by a power of ten up to 10^28. Trailing zeros are kept, so 1.50 prints
// as it was written and still equals 1.5.
package decimal

import (
	"math/big"
	"strconv"
	"strings"
)

// The limits of the format.
const (
	Bits     = 96
	MaxScale = 28
)

// A Decimal is digits / 10^scale. It is immutable. Make one with Parse, New or arithmetic.
type Decimal struct {
	digits *big.Int
	scale  int
}

// A Rounding says which way a number goes when digits are dropped.
type Rounding uint8

// The roundings, in the order of .NET's MidpointRounding.
const (
	HalfToEven Rounding = iota
	HalfAwayFromZero
	TowardZero
	Floor
	Ceiling
)

// Max is the greatest decimal.
var Max = Decimal{digits: new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), Bits), big.NewInt(1))}

func power(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// New is the decimal nearest to digits / 10^scale, and whether there is one.
func New(digits *big.Int, scale int) (d Decimal, fits bool) {
	if scale < 0 {
		digits, scale = new(big.Int).Mul(digits, power(-scale)), 0
	}
	return nearest(digits, power(scale), min(scale, MaxScale))
}

// nearest is n / d with as many places, up to scale, as fit.
func nearest(n, d *big.Int, scale int) (Decimal, bool) {
	for ; scale >= 0; scale-- {
		if digits := divide(new(big.Int).Mul(n, power(scale)), d, HalfToEven); digits.BitLen() <= Bits {
			return Decimal{digits, scale}, true
		}
	}
	return Decimal{digits: new(big.Int)}, false
}

func divide(n, d *big.Int, mode Rounding) *big.Int {
	q, r := new(big.Int).QuoRem(n, d, new(big.Int))
	sign, half := n.Sign()*d.Sign(), new(big.Int).Lsh(r, 1).CmpAbs(d)
	var away bool
	switch mode {
	case HalfToEven:
		away = half > 0 || half == 0 && q.Bit(0) == 1
	case HalfAwayFromZero:
		away = half >= 0
	case Floor:
		away = sign < 0
	case Ceiling:
		away = sign > 0
	}
	if away && r.Sign() != 0 {
		q.Add(q, big.NewInt(int64(sign)))
	}
	return q
}

// Parse reads a number such as -1.50 or 2e3, and reports whether it is one that fits.
func Parse(text string) (d Decimal, ok bool) {
	const longest = 1000 // of the digits and of the exponent, which bounds the work
	zero := Decimal{digits: new(big.Int)}
	number, exponentText, scientific := strings.Cut(strings.ToLower(text), "e")
	exponent, err := strconv.Atoi(exponentText)
	if scientific && err != nil || len(number) > longest || max(exponent, -exponent) > longest {
		return zero, false
	}
	whole, fraction, _ := strings.Cut(number, ".")
	digits, valid := new(big.Int).SetString(whole+fraction, 10)
	if !valid || strings.ContainsAny(fraction, "+-") {
		return zero, false
	}
	return New(digits, len(fraction)-exponent)
}

// FromFloat keeps 15 significant digits of a 64-bit float, or 7 of a 32-bit one.
func FromFloat(x float64, bits int) (d Decimal, fits bool) {
	digits := 15
	if bits == 32 {
		digits = 7
	}
	d, fits = Parse(strconv.FormatFloat(x, 'e', digits-1, 64))
	return d.trimmed(0), fits
}

// Parts gives the integer and the power of ten that divides it. The caller must not change the integer.
func (x Decimal) Parts() (digits *big.Int, scale int) { return x.digits, x.scale }

func (x Decimal) String() string {
	text := new(big.Int).Abs(x.digits).String()
	if x.scale > 0 {
		text = strings.Repeat("0", max(x.scale+1-len(text), 0)) + text
		text = text[:len(text)-x.scale] + "." + text[len(text)-x.scale:]
	}
	if x.digits.Sign() < 0 {
		return "-" + text
	}
	return text
}

// aligned gives the digits of both at the greater of their scales.
func aligned(x, y Decimal) (a, b *big.Int, scale int) {
	scale = max(x.scale, y.scale)
	return new(big.Int).Mul(x.digits, power(scale-x.scale)), new(big.Int).Mul(y.digits, power(scale-y.scale)), scale
}

// Compare is -1, 0 or 1, as x is less than, equal to or greater than y.
func (x Decimal) Compare(y Decimal) int {
	a, b, _ := aligned(x, y)
	return a.Cmp(b)
}

// Neg is -x.
func (x Decimal) Neg() Decimal { return Decimal{new(big.Int).Neg(x.digits), x.scale} }

// Add is x + y, and whether it fits.
func (x Decimal) Add(y Decimal) (Decimal, bool) {
	a, b, scale := aligned(x, y)
	return New(a.Add(a, b), scale)
}

// Sub is x - y, and whether it fits.
func (x Decimal) Sub(y Decimal) (Decimal, bool) { return x.Add(y.Neg()) }

// Mul is x * y, and whether it fits.
func (x Decimal) Mul(y Decimal) (Decimal, bool) {
	return New(new(big.Int).Mul(x.digits, y.digits), x.scale+y.scale)
}

// Div is x / y, and whether there is such a decimal. It has no more places than it needs, beyond those by which x's exceed y's.
func (x Decimal) Div(y Decimal) (Decimal, bool) {
	a, b, _ := aligned(x, y)
	if b.Sign() == 0 {
		return y, false
	}
	q, fits := nearest(a, b, MaxScale)
	return q.trimmed(max(x.scale-y.scale, 0)), fits
}

// Rem is the remainder of x / y, with the sign of x, and whether there is one.
func (x Decimal) Rem(y Decimal) (Decimal, bool) {
	a, b, scale := aligned(x, y)
	if b.Sign() == 0 {
		return y, false
	}
	if a.CmpAbs(b) < 0 {
		return x, true
	}
	return New(a.Rem(a, b), scale)
}

// trimmed drops trailing zeros, down to the given scale.
func (x Decimal) trimmed(least int) Decimal {
	for ten := big.NewInt(10); x.scale > least; {
		q, r := new(big.Int).QuoRem(x.digits, ten, new(big.Int))
		if r.Sign() != 0 {
			break
		}
		x = Decimal{q, x.scale - 1}
	}
	return x
}

// Round keeps at most the given number of places.
func (x Decimal) Round(places int, mode Rounding) Decimal {
	if x.scale <= places {
		return x
	}
	return Decimal{divide(x.digits, power(x.scale-places), mode), places}
}
