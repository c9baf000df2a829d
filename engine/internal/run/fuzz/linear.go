package fuzz

import (
	"math"
	"slices"
)

// A linear is a sum of multiples of atoms and a constant. A nil one is unknown,
// and so is any that would be too large to hold.
type linear struct {
	terms    []term
	constant int64
	wraps    bool // whether the program computes it modulo a width
}

type term struct {
	atom   int
	factor int64
}

const mostTerms = 12

func number(n int64) *linear { return &linear{constant: n} }

func (l *linear) isConstant() bool { return l != nil && len(l.terms) == 0 && !l.wraps }

// multiplyAdd is a + k*b. It is false if that, or its negation, doesn't fit.
func multiplyAdd(a, k, b int64) (int64, bool) {
	product := k * b
	sum := a + product
	return sum, (k == 0 || product/k == b) && product != math.MinInt64 && (sum > a) == (product > 0) && sum != math.MinInt64
}

// plus is l + k*m.
func (l *linear) plus(k int64, m *linear) *linear {
	if l == nil || m == nil {
		return nil
	}
	constant, fits := multiplyAdd(l.constant, k, m.constant)
	terms := slices.Clone(l.terms)
	for _, added := range m.terms {
		i := slices.IndexFunc(terms, func(tm term) bool { return tm.atom == added.atom })
		if i < 0 {
			i, terms = len(terms), append(terms, term{atom: added.atom})
		}
		factor, factorFits := multiplyAdd(terms[i].factor, k, added.factor)
		terms[i].factor, fits = factor, fits && factorFits
	}
	terms = slices.DeleteFunc(terms, func(tm term) bool { return tm.factor == 0 })
	if !fits || len(terms) > mostTerms {
		return nil
	}
	return &linear{terms, constant, l.wraps || m.wraps}
}

func (l *linear) times(k int64) *linear { return number(0).plus(k, l) }

// wrapping is l as computed by an operation that may wrap.
func (l *linear) wrapping() *linear {
	if l == nil {
		return nil
	}
	return &linear{l.terms, l.constant, true}
}

// bound is the range that l <= 0 leaves to the atom of term i, with all atoms in the box.
func (l *linear) bound(i int, box []interval) interval {
	r, factor := box[l.terms[i].atom], l.terms[i].factor
	least := l.constant // of the rest of the sum
	for j, other := range l.terms {
		if j == i {
			continue
		}
		end, open := box[other.atom].lo, unbounded.lo
		if other.factor < 0 {
			end, open = box[other.atom].hi, unbounded.hi
		}
		var fits bool
		if least, fits = multiplyAdd(least, other.factor, end); !fits || end == open {
			return r
		}
	}
	if factor > 0 {
		r.hi = min(r.hi, floorDivide(-least, factor))
	} else {
		r.lo = max(r.lo, -floorDivide(-least, -factor))
	}
	return r
}

func floorDivide(a, positive int64) int64 {
	if a%positive < 0 {
		return a/positive - 1
	}
	return a / positive
}
