package infer

import (
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A residue is a number modulo the prime.
type residue uint64

const prime residue = 1<<61 - 1

func residueOf(n num.Int) residue {
	rest, _ := n.Rem(num.Of(int64(prime))).Int64()
	return residue(rest+int64(prime)) % prime
}

func (r residue) isNonzero() bool { return r != 0 }

func (r residue) plus(s residue) residue {
	if r += s; r >= prime {
		r -= prime
	}
	return r
}

func (r residue) times(s residue) residue {
	hi, lo := bits.Mul64(uint64(r), uint64(s))
	return residue(hi<<3 | lo>>61).plus(residue(lo) & prime)
}

// inverse is r to the power of prime - 2, by Fermat's little theorem.
func (r residue) inverse() residue {
	result := residue(1)
	for exponent := prime - 2; exponent > 0; exponent, r = exponent/2, r.times(r) {
		if exponent%2 == 1 {
			result = result.times(r)
		}
	}
	return result
}

// maxFitBits bounds the coefficients of a fitted polynomial. One that needs larger ones is a coincidence.
const maxFitBits = 24

// fraction is the one with a small numerator and denominator that r stands for, if there is one (Wang's reconstruction).
func (r residue) fraction() (numerator, denominator int64, found bool) {
	r0, r1, t0, t1 := int64(prime), int64(r), int64(0), int64(1)
	for r1 >= 1<<maxFitBits {
		q := r0 / r1
		r0, r1, t0, t1 = r1, r0-q*r1, t1, t0-q*t1
	}
	if t1 < 0 {
		r1, t1 = -r1, -t1
	}
	return r1, t1, t1 < 1<<maxFitBits
}
