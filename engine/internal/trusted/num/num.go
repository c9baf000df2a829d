// Package num provides exact integers that cost little while they are small.
package num

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// An Int is an immutable integer of any size. The zero value is 0.
// Compare with Cmp or Equal: == tells equal large values apart.
type Int struct {
	small int64
	large *big.Int // nil exactly when the value fits small
}

// Of returns v.
func Of(v int64) Int { return Int{small: v} }

// OfUint returns v.
func OfUint(v uint64) Int {
	if v <= math.MaxInt64 {
		return Of(int64(v))
	}
	return Int{large: new(big.Int).SetUint64(v)}
}

// OfBig returns the value of v, which it does not keep.
func OfBig(v *big.Int) Int {
	if v.IsInt64() {
		return Of(v.Int64())
	}
	return Int{large: new(big.Int).Set(v)}
}

// Pow2 returns 2 to the power n, for n >= 0.
func Pow2(n int) Int {
	if n < 63 {
		return Of(1 << n)
	}
	return Int{large: new(big.Int).Lsh(big.NewInt(1), uint(n))}
}

// slow applies a math/big operation. Nearly all such numbers are just past 64 bits,
// and for those it allocates once.
func slow(op func(z, x, y *big.Int) *big.Int, a, b Int) Int {
	room := new(struct {
		z, x, y big.Int
		words   [6]big.Word
	})
	x, y := a.large, b.large
	if x == nil {
		x = room.x.SetBits(room.words[0:0:1]).SetInt64(a.small)
	}
	if y == nil {
		y = room.y.SetBits(room.words[1:1:2]).SetInt64(b.small)
	}
	z := op(room.z.SetBits(room.words[2:2]), x, y)
	if z.IsInt64() {
		return Of(z.Int64())
	}
	return Int{large: z}
}

// Add returns a + b.
func (a Int) Add(b Int) Int {
	if s := a.small + b.small; a.large == nil && b.large == nil && (s^a.small)&(s^b.small) >= 0 {
		return Of(s)
	}
	return slow((*big.Int).Add, a, b)
}

// Sub returns a - b.
func (a Int) Sub(b Int) Int {
	if d := a.small - b.small; a.large == nil && b.large == nil && (a.small^b.small)&(d^a.small) >= 0 {
		return Of(d)
	}
	return slow((*big.Int).Sub, a, b)
}

// Mul returns a * b.
func (a Int) Mul(b Int) Int {
	if a.large == nil && b.large == nil {
		if a.small == int64(int32(a.small)) && b.small == int64(int32(b.small)) {
			return Of(a.small * b.small)
		}
		if hi, lo := bits.Mul64(magnitude(a.small), magnitude(b.small)); hi == 0 && lo <= math.MaxInt64 {
			return Of(a.small * b.small)
		}
	}
	switch {
	case a.Is(1):
		return b
	case b.Is(1):
		return a
	case a.IsZero() || b.IsZero():
		return Int{}
	}
	return slow((*big.Int).Mul, a, b)
}

// AddProduct returns a + b*c.
func (a Int) AddProduct(b, c Int) Int {
	if a.large == nil && b.large == nil && c.large == nil && b.small == int64(int32(b.small)) && c.small == int64(int32(c.small)) {
		p := b.small * c.small
		if s := a.small + p; (s^a.small)&(s^p) >= 0 {
			return Of(s)
		}
	}
	return a.Add(b.Mul(c))
}

func magnitude(v int64) uint64 {
	if v < 0 {
		return -uint64(v)
	}
	return uint64(v)
}

// Neg returns -a.
func (a Int) Neg() Int { return Int{}.Sub(a) }

// Abs returns the magnitude of a.
func (a Int) Abs() Int {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

// Quo returns a / b rounded toward zero. It panics if b is 0.
func (a Int) Quo(b Int) Int {
	switch {
	case b.Is(1):
		return a
	case b.Is(-1):
		return a.Neg()
	case a.large == nil && b.large == nil:
		return Of(a.small / b.small)
	}
	return slow((*big.Int).Quo, a, b)
}

// Rem returns a - b*a.Quo(b), which has the sign of a. It panics if b is 0.
func (a Int) Rem(b Int) Int {
	if a.large == nil && b.large == nil {
		return Of(a.small % b.small)
	}
	return slow((*big.Int).Rem, a, b)
}

// FloorDiv returns a / b rounded down. It panics if b is 0.
func (a Int) FloorDiv(b Int) Int {
	if b.Is(1) {
		return a
	}
	q := a.Quo(b)
	if a.Sign()*b.Sign() < 0 && !q.Mul(b).Equal(a) {
		return q.Sub(Of(1))
	}
	return q
}

// CeilDiv returns a / b rounded up. It panics if b is 0.
func (a Int) CeilDiv(b Int) Int {
	if b.Is(1) {
		return a
	}
	q := a.Quo(b)
	if a.Sign()*b.Sign() > 0 && !q.Mul(b).Equal(a) {
		return q.Add(Of(1))
	}
	return q
}

// GCD returns the greatest common divisor, which is never negative. GCD(0, 0) is 0.
func GCD(a, b Int) Int {
	if a.Is(1) || b.Is(1) {
		return Of(1)
	}
	if a.large != nil || b.large != nil {
		return slow(func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }, a, b)
	}
	x, y := magnitude(a.small), magnitude(b.small)
	for y != 0 {
		x, y = y, x%y
	}
	return OfUint(x)
}

// Min returns the lesser of a and b.
func Min(a, b Int) Int {
	if a.Cmp(b) <= 0 {
		return a
	}
	return b
}

// Max returns the greater of a and b.
func Max(a, b Int) Int {
	if a.Cmp(b) >= 0 {
		return a
	}
	return b
}

// Cmp returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int) Cmp(b Int) int {
	switch {
	case a.large == nil && b.large == nil:
		return cmp.Compare(a.small, b.small)
	case b.large == nil:
		return a.large.Sign()
	case a.large == nil:
		return -b.large.Sign()
	}
	return a.large.Cmp(b.large)
}

// Less reports whether a < b. Unlike Cmp, it is small enough to inline.
func (a Int) Less(b Int) bool {
	if a.large == b.large {
		return a.small < b.small
	}
	return a.Cmp(b) < 0
}

// Equal reports whether a and b are the same number.
func (a Int) Equal(b Int) bool {
	return a == b || a.large != nil && b.large != nil && a.large.Cmp(b.large) == 0
}

// Is reports whether a is v.
func (a Int) Is(v int64) bool { return a.large == nil && a.small == v }

// IsZero reports whether a is 0.
func (a Int) IsZero() bool { return a.Is(0) }

// Sign returns -1, 0 or 1.
func (a Int) Sign() int {
	if a.large != nil {
		return a.large.Sign()
	}
	return int(a.small>>63) | int(uint64(-a.small)>>63)
}

// BitLen returns the number of bits in the magnitude of a.
func (a Int) BitLen() int {
	if a.large != nil {
		return a.large.BitLen()
	}
	return bits.Len64(magnitude(a.small))
}

// Int64 returns a, if it fits.
func (a Int) Int64() (int64, bool) { return a.small, a.large == nil }

// Low64 returns the low 64 bits of a in two's complement.
func (a Int) Low64() uint64 {
	if a.large == nil {
		return uint64(a.small)
	}
	var low uint64
	for i, word := range a.large.Bits() {
		if i*bits.UintSize >= 64 {
			break
		}
		low |= uint64(word) << (i * bits.UintSize)
	}
	if a.large.Sign() < 0 {
		return -low
	}
	return low
}

// Big returns a as a new big.Int.
func (a Int) Big() *big.Int {
	if a.large != nil {
		return new(big.Int).Set(a.large)
	}
	return big.NewInt(a.small)
}

// String returns a in decimal.
func (a Int) String() string { return string(a.Append(make([]byte, 0, 24))) }

// Append appends a in decimal.
func (a Int) Append(text []byte) []byte {
	if a.large != nil {
		return a.large.Append(text, 10)
	}
	return strconv.AppendInt(text, a.small, 10)
}

// Hash returns a value that equal numbers share.
func (a Int) Hash() uint64 {
	if a.large == nil {
		return uint64(a.small)
	}
	h := uint64(a.large.Sign())
	for _, word := range a.large.Bits() {
		h = h*0x100000001b3 + uint64(word)
	}
	return h
}
