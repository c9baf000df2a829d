package num

import (
	"math"
	"math/big"
	"testing"
)

// edges holds the values around every point where a fast path ends.
func edges() []*big.Int {
	var values []*big.Int
	for _, shift := range []uint{0, 2, 31, 32, 62, 63, 64, 100} {
		for delta := int64(-1); delta <= 1; delta++ {
			v := new(big.Int).Lsh(big.NewInt(1), shift)
			v.Add(v, big.NewInt(delta))
			values = append(values, v, new(big.Int).Neg(v))
		}
	}
	return values
}

func TestAgreesWithBig(t *testing.T) {
	z := func() *big.Int { return new(big.Int) }
	for _, x := range edges() {
		for _, y := range edges() {
			check := func(op string, got Int, want *big.Int) {
				t.Helper()
				if _, fits := got.Int64(); got.Big().Cmp(want) != 0 || fits != want.IsInt64() {
					t.Errorf("%s(%v, %v) = %v, want %v", op, x, y, got, want)
				}
			}
			a, b := OfBig(x), OfBig(y)
			check("Add", a.Add(b), z().Add(x, y))
			check("Sub", a.Sub(b), z().Sub(x, y))
			check("Mul", a.Mul(b), z().Mul(x, y))
			check("AddProduct", b.AddProduct(a, b), z().Add(y, z().Mul(x, y)))
			check("Abs", a.Abs(), z().Abs(x))
			check("GCD", GCD(a, b), z().GCD(nil, nil, x, y))
			check("Low64", OfUint(a.Low64()), z().And(x, z().SetUint64(math.MaxUint64)))
			if a.Cmp(b) != x.Cmp(y) || a.Equal(b) != (x.Cmp(y) == 0) || a.Sign() != x.Sign() ||
				a.BitLen() != x.BitLen() || a.String() != x.String() {
				t.Errorf("%v and %v compare or print wrongly", x, y)
			}
			if y.Sign() == 0 {
				continue
			}
			check("Quo", a.Quo(b), z().Quo(x, y))
			check("Rem", a.Rem(b), z().Rem(x, y))
			signed := z().Mul(x, big.NewInt(int64(y.Sign())))
			check("FloorDiv", a.FloorDiv(b), z().Div(signed, z().Abs(y)))
			check("CeilDiv", a.CeilDiv(b).Neg(), z().Div(z().Neg(signed), z().Abs(y)))
		}
	}
}
