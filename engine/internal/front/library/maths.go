package library

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Primitives on floats, for Builder.Apply. The first group is exact, so it also
// serves F32. The others take and give F64.
var (
	Floor    = meaning(core.MeansRounding, unary("floor", math.Floor))
	Ceil     = meaning(core.MeansRounding, unary("ceil", math.Ceil))
	Round    = meaning(core.MeansRounding, unary("round", math.Round)) // halves away from zero
	Trunc    = meaning(core.MeansRounding, unary("trunc", math.Trunc))
	FloatAbs = unary("abs", math.Abs)
	Fmod     = binary("fmod", math.Mod)

	Sqrt  = meaning(core.MeansGrowth, unary("sqrt", math.Sqrt))
	Pow   = binary("pow", pow)
	Exp   = unary("exp", exp)
	Log   = unary("log", logarithm(wide{hi: 1}))
	Log2  = unary("log2", logarithm(ln2))
	Log10 = unary("log10", logarithm(ln10))
	Sinh  = unary("sinh", sinh)
	Cosh  = unary("cosh", cosh)
	Tanh  = unary("tanh", tanh)
	Hypot = binary("hypot", hypot)
)

func meaning(m core.Meaning, prim *core.Prim) *core.Prim {
	prim.Meaning = m
	return prim
}

func unary(name string, f func(float64) float64) *core.Prim {
	return &core.Prim{Name: name, Eval: func(args []value.Value) value.Value { return Float(f(args[0].Float())) }}
}

func binary(name string, f func(x, y float64) float64) *core.Prim {
	return &core.Prim{Name: name, Eval: func(args []value.Value) value.Value { return Float(f(args[0].Float(), args[1].Float())) }}
}

// Float is value.Float, but gives every NaN the same bits, which processors don't.
func Float(f float64) value.Value {
	if math.IsNaN(f) {
		f = math.NaN()
	}
	return value.Float(f)
}

// Package math computes the functions below differently on different processors,
// so it is asked only about special arguments, whose results are exact.

func isSpecial(x float64) bool { return x == 0 || math.IsNaN(x) || math.IsInf(x, 0) }

// beyondExp is an argument past which the exponential is 0 or infinite.
const beyondExp = 800

func exp(x float64) float64 {
	if isSpecial(x) || math.Abs(x) > beyondExp {
		return math.Exp(x)
	}
	fraction, power := wide{hi: x}.exp()
	return math.Ldexp(fraction.hi, power)
}

// logarithm is the logarithm to the base whose natural logarithm is given.
func logarithm(base wide) func(float64) float64 {
	return func(x float64) float64 {
		if isSpecial(x) || x < 0 {
			return math.Log(x)
		}
		return wideLog(x).div(base).hi
	}
}

func pow(x, y float64) float64 {
	if isSpecial(x) || isSpecial(y) || x < 0 && y != math.Trunc(y) {
		return math.Pow(x, y)
	}
	sign := 1.0
	if x < 0 && math.Mod(y, 2) != 0 {
		sign = -1
	}
	log := wideLog(math.Abs(x))
	if rough := float64(log.hi * y); rough == 0 || math.Abs(rough) > beyondExp {
		return math.Copysign(math.Exp(rough), sign)
	}
	fraction, power := log.mul(wide{hi: y}).exp()
	return math.Copysign(math.Ldexp(fraction.hi, power), sign)
}

// hyperbolic gives sinh and cosh of a positive x, each divided by 2 to the given power.
func hyperbolic(x float64) (sinh, cosh wide, power int) {
	up, power := wide{hi: x}.exp()
	down := wide{hi: 1}.div(up).scale(-2 * power)
	return up.add(down.neg()), up.add(down), power - 1
}

// negligible is an argument below which sinh and tanh round to the argument itself.
const negligible = 0x1p-28

func sinh(x float64) float64 {
	if math.IsNaN(x) || math.Abs(x) < negligible {
		return x
	}
	s, _, power := hyperbolic(min(math.Abs(x), beyondExp))
	return math.Copysign(math.Ldexp(s.hi, power), x)
}

func cosh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	_, c, power := hyperbolic(min(math.Abs(x), beyondExp))
	return math.Ldexp(c.hi, power)
}

func tanh(x float64) float64 {
	if math.IsNaN(x) || math.Abs(x) < negligible {
		return x
	}
	s, c, _ := hyperbolic(min(math.Abs(x), beyondExp))
	return math.Copysign(s.div(c).hi, x)
}

func hypot(x, y float64) float64 {
	if isSpecial(x) || isSpecial(y) {
		return math.Hypot(x, y)
	}
	_, power := math.Frexp(max(math.Abs(x), math.Abs(y)))
	x, y = math.Ldexp(x, -power), math.Ldexp(y, -power)
	square := product(x, x).add(product(y, y))
	root := math.Sqrt(square.hi)
	correction := square.add(product(root, root).neg()).hi / (root + root)
	return math.Ldexp(root+correction, power)
}
