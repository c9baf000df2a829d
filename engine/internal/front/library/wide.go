package library

import "math"

// A wide is the number hi + lo, good to about 100 bits (Dekker's double-double).
// Its arithmetic uses only operations that IEEE 754 defines exactly, so it gives
// the same bits everywhere, and hi is nearly always the correctly rounded result.
type wide struct{ hi, lo float64 }

var (
	ln2  = wide{math.Ln2, 2.3190468138462996e-17}
	ln10 = wide{math.Ln10, -2.1707562233822494e-16}
)

// sum is x + y exactly.
func sum(x, y float64) wide {
	hi := x + y
	fromY := hi - x
	return wide{hi, (x - (hi - fromY)) + (y - fromY)}
}

// product is x * y exactly.
func product(x, y float64) wide {
	hi := float64(x * y)
	return wide{hi, math.FMA(x, y, -hi)}
}

func (x wide) neg() wide { return wide{-x.hi, -x.lo} }

// scale multiplies x by 2 to the given power.
func (x wide) scale(power int) wide { return wide{math.Ldexp(x.hi, power), math.Ldexp(x.lo, power)} }

func (x wide) add(y wide) wide {
	s := sum(x.hi, y.hi)
	return sum(s.hi, s.lo+x.lo+y.lo)
}

func (x wide) mul(y wide) wide {
	p := product(x.hi, y.hi)
	return sum(p.hi, p.lo+float64(x.hi*y.lo)+float64(x.lo*y.hi))
}

func (x wide) div(y wide) wide {
	first := x.hi / y.hi
	rest := x.add(y.mul(wide{hi: -first}))
	return sum(first, rest.hi/y.hi)
}

// seriesTerms is enough for both series below to converge on their reduced arguments.
const seriesTerms = 20

// exp is e to the x, as a fraction times a power of 2.
func (x wide) exp() (fraction wide, power int) {
	doublings := math.Round(x.hi / ln2.hi)
	rest := x.add(ln2.mul(wide{hi: -doublings}))
	fraction = wide{hi: 1}
	for n := seriesTerms; n > 0; n-- {
		fraction = fraction.mul(rest).div(wide{hi: float64(n)}).add(wide{hi: 1})
	}
	return fraction, int(doublings)
}

// wideLog is the natural logarithm of a positive, finite x, by the series for atanh.
func wideLog(x float64) wide {
	fraction, power := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, power = fraction+fraction, power-1
	}
	s := sum(fraction, -1).div(sum(fraction, 1))
	square := s.mul(s)
	var series wide
	for n := seriesTerms; n >= 0; n-- {
		series = series.mul(square).add(wide{hi: 2}.div(wide{hi: float64(2*n + 1)}))
	}
	return series.mul(s).add(ln2.mul(wide{hi: float64(power)}))
}
