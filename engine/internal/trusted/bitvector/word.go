package bitvector

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Word is an integer in two's complement, lowest bit first. Its last bit is the sign, and repeats for ever.
type Word []Bit

func (w Word) at(i int) Bit { return w[min(i, len(w)-1)] }

func (w Word) sign() Bit { return w[len(w)-1] }

// shifted is w divided by 2^n, rounded down.
func (w Word) shifted(n int) Word { return w[min(n, len(w)-1):] }

// wordOf is the word of the given length whose bits, asked for in order, are those of bit.
func wordOf(length int, bit func(i int) Bit) Word {
	w := make(Word, length)
	for i := range w {
		w[i] = bit(i)
	}
	for len(w) > 1 && w[len(w)-2] == w.sign() {
		w = w[:len(w)-1]
	}
	return w
}

// addMultiple is w + k*bit.
func (d *diagrams) addMultiple(w Word, k int32, bit Bit) Word {
	carry := False
	return wordOf(max(len(w), num.Of(int64(k)).BitLen()+1)+1, func(i int) Bit {
		x, y := w.at(i), False
		if k>>i&1 == 1 {
			y = bit
		}
		differ := d.xor(x, y)
		sum := d.xor(differ, carry)
		carry = d.choose(differ, carry, x)
		return sum
	})
}

// A tally is a sum of bits: column i holds multiples of 2^i. Adding it up a column at a time keeps the diagrams
// small where the summands cancel, as they do in the sums that stand for masks, | and ^.
type tally [][]multiple

type multiple struct {
	k   int32
	bit Bit
}

// include adds k*times*w to t, with times in each multiple. It writes k with the digits -1, 0 and 1, so that 2^n - 1 has only two.
func (d *diagrams) include(t *tally, k num.Int, times int32, w Word) {
	for shift := 0; !k.IsZero(); shift++ {
		digit := [4]int32{0, 1, 0, -1}[k.Low64()%4]
		for i := 0; digit != 0 && i < len(w); i++ {
			if d.spend(); i == len(w)-1 {
				t.add(shift+i, -digit*times, w[i])
			} else {
				t.add(shift+i, digit*times, w[i])
			}
		}
		k = k.Sub(num.Of(int64(digit))).Quo(num.Of(2))
	}
}

func (t *tally) add(column int, k int32, bit Bit) {
	for len(*t) <= column {
		*t = append(*t, nil)
	}
	if i := slices.IndexFunc((*t)[column], func(m multiple) bool { return m.bit == bit }); i >= 0 {
		(*t)[column][i].k += k
	} else {
		(*t)[column] = append((*t)[column], multiple{k, bit})
	}
}

func (d *diagrams) total(t tally) Word {
	var low Word
	carry := Word{False}
	for _, column := range t {
		for _, m := range column {
			if m.k != 0 && m.bit != False {
				carry = d.addMultiple(carry, m.k, m.bit)
			}
		}
		low, carry = append(low, carry[0]), carry.shifted(1)
	}
	low = append(low, carry...)
	return wordOf(len(low), low.at)
}
