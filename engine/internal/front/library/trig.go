package library

import (
	"math"
	"math/big"
	"sync"
)

// Primitives on F64 that stand in for C's. Like the others, they give the same bits everywhere.
var (
	Sin   = unary("sin", circular(func(sin, _ wide) wide { return sin }))
	Cos   = unary("cos", circular(func(_, cos wide) wide { return cos }))
	Tan   = unary("tan", circular(func(sin, cos wide) wide { return sin.div(cos) }))
	Asin  = unary("asin", asin)
	Acos  = unary("acos", acos)
	Atan  = unary("atan", func(x float64) float64 { return atan2(x, 1) })
	Atan2 = binary("atan2", atan2)
	Cbrt  = unary("cbrt", cbrt)
)

var halfPi = wide{math.Pi / 2, 6.123233995736766e-17}

// piBits is enough to reduce the largest float and leave 100 good bits.
const piBits = 1280

// exactHalfPi is pi/2 times 2 to the piBits, from the series 1 + 1/3 + (1*2)/(3*5) + ...
var exactHalfPi = sync.OnceValue(func() *big.Int {
	total, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), piBits)
	for n := int64(1); term.Sign() > 0; n++ {
		total.Add(total, term)
		term.Quo(term.Mul(term, big.NewInt(n)), big.NewInt(2*n+1))
	}
	return total
})

// reduce writes a finite x as a number of quarter turns, modulo 4, and a rest of at most an eighth of a turn.
func reduce(x float64) (quarters int, rest wide) {
	if math.Abs(x) <= halfPi.hi/2 {
		return 0, wide{hi: x}
	}
	exact, quarter := big.NewFloat(x), exactHalfPi()
	scaled, _ := exact.SetMantExp(exact, piBits).Int(nil)
	eighth := new(big.Int).Rsh(quarter, 1)
	turns, left := new(big.Int).DivMod(scaled.Add(scaled, eighth), quarter, new(big.Int))
	precise := new(big.Float).SetInt(left.Sub(left, eighth))
	precise.SetMantExp(precise, -piBits)
	rest.hi, _ = precise.Float64()
	rest.lo, _ = precise.Sub(precise, big.NewFloat(rest.hi)).Float64()
	return int(turns.Mod(turns, big.NewInt(4)).Int64()), rest
}

// circular is the function that pick makes of the sine and the cosine.
func circular(pick func(sin, cos wide) wide) func(float64) float64 {
	return func(x float64) float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return math.NaN()
		}
		quarters, rest := reduce(x)
		one, minusSquare := wide{hi: 1}, rest.mul(rest).neg()
		sin, cos := one, one
		for n := seriesTerms; n > 0; n-- {
			sin = sin.mul(minusSquare).div(wide{hi: float64(2 * n * (2*n + 1))}).add(one)
			cos = cos.mul(minusSquare).div(wide{hi: float64(2 * n * (2*n - 1))}).add(one)
		}
		sin = sin.mul(rest)
		for range quarters {
			sin, cos = cos, sin.neg()
		}
		if result := pick(sin, cos).hi; result != 0 {
			return result
		}
		return x // a zero, with its sign
	}
}

func (x wide) sqrt() wide {
	if x.hi == 0 {
		return x
	}
	root := math.Sqrt(x.hi)
	return sum(root, x.add(product(root, root).neg()).hi/(root+root))
}

// angle is that of the point (x, y), where y is not negative and the two are not both zero.
func angle(y, x wide) wide {
	switch {
	case x.hi < 0:
		return halfPi.scale(1).add(angle(y, x.neg()).neg())
	case y.hi > x.hi:
		return halfPi.add(angle(x, y).neg())
	}
	const halvings = 3
	one, t := wide{hi: 1}, y.div(x)
	if t.hi < negligible {
		return t
	}
	for range halvings {
		t = t.div(one.add(one.add(t.mul(t)).sqrt()))
	}
	var series wide
	for n := seriesTerms; n >= 0; n-- {
		series = series.mul(t.mul(t).neg()).add(one.div(wide{hi: float64(2*n + 1)}))
	}
	return series.mul(t).scale(halvings)
}

func atan2(y, x float64) float64 {
	if isSpecial(x) || isSpecial(y) {
		return math.Atan2(y, x)
	}
	return math.Copysign(angle(wide{hi: math.Abs(y)}, wide{hi: x}).hi, y)
}

// otherSide is the square root of 1 - x*x.
func otherSide(x float64) wide { return sum(1, x).mul(sum(1, -x)).sqrt() }

func asin(x float64) float64 {
	if math.IsNaN(x) || math.Abs(x) > 1 {
		return math.NaN()
	}
	return math.Copysign(angle(wide{hi: math.Abs(x)}, otherSide(x)).hi, x)
}

func acos(x float64) float64 {
	if math.IsNaN(x) || math.Abs(x) > 1 {
		return math.NaN()
	}
	return angle(otherSide(x), wide{hi: x}).hi
}

func cbrt(x float64) float64 {
	if isSpecial(x) {
		return x
	}
	fraction, power := wideLog(math.Abs(x)).div(wide{hi: 3}).exp()
	return math.Copysign(math.Ldexp(fraction.hi, power), x)
}
