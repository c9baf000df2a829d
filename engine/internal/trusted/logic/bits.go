package logic

import (
	"math/big"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// BitAnd returns the bits that x and y share. The other operations follow from it, since x + y counts those twice.
func (b *Builder) BitAnd(x, y *Term) *Term {
	needInts(x, y)
	if x.Op == OpConst || y.Op != OpConst && x.ID > y.ID {
		x, y = y, x
	}
	switch {
	case x == y:
		return x
	case y.Op != OpConst:
		return b.node(OpBitAnd, Int, x, y)
	case y.K.Sign() < 0:
		return b.Sub(x, b.masked(x, minusOne.Sub(y.K).Big()))
	}
	return b.masked(x, y.K.Big())
}

// masked is x & mask, as a sum over the runs of set bits in mask, which isn't negative.
func (b *Builder) masked(x *Term, mask *big.Int) *Term {
	sum := b.Int(0)
	for low, high := 0, 0; low < mask.BitLen(); low = high + 1 {
		for high = low; mask.Bit(high) == 1; {
			high++
		}
		if high > low {
			sum = b.Add(sum, b.Scale(num.Pow2(low), b.LowBits(b.Floor(x, num.Pow2(low)), high-low)))
		}
	}
	return sum
}

// LowBits returns the lowest bits of x, as a number that isn't negative.
func (b *Builder) LowBits(x *Term, width int) *Term {
	modulus := num.Pow2(width)
	return narrowed(b.Sub(x, b.Scale(modulus, b.Floor(x, modulus))), Between(num.Int{}, modulus.Sub(one)))
}

// endsXor reports whether summand i looks like the last of x + y - 2*(x & y), where k doesn't divide the other two.
// Dividing it apart from them would leave a sum with carries, which is far harder to reason about.
func (l linear) endsXor(i int, k num.Int) bool {
	return l.args[i].Op == OpBitAnd && !l.coefs[i].Quo(num.Of(2)).Rem(k).IsZero() && slices.ContainsFunc(l.coefs, func(c num.Int) bool { return !c.Rem(k).IsZero() })
}
