package library

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

func apply(p *core.Prim, x, y float64) float64 {
	return p.Eval([]value.Value{value.Float(x), value.Float(y)}).Float()
}

func TestMathsIsExactWhereItCanBe(t *testing.T) {
	for _, c := range []struct {
		prim       *core.Prim
		x, y, want float64
	}{
		{Pow, 10, 22, 1e22}, {Pow, 10, 308, 1e308}, {Pow, 10, -5, 1e-5}, {Pow, -3, 33, -5559060566555523}, {Pow, 2, 0.5, math.Sqrt2},
		{Pow, 2, -1074, 5e-324}, {Pow, 2, 1024, math.Inf(1)}, {Pow, -1, 1e300, 1}, {Pow, 0.5, 1e300, 0},
		{Exp, 1, 0, math.E}, {Log, math.E, 0, 1}, {Log10, 1000, 0, 3}, {Log2, 0.125, 0, -3}, {Log, 1, 0, 0},
		{Hypot, 3e300, 4e300, 5e300}, {Hypot, 5, -12, 13}, {Tanh, -1e9, 0, -1}, {Cosh, 0, 0, 1},
	} {
		if got := apply(c.prim, c.x, c.y); got != c.want {
			t.Errorf("%s(%v, %v) = %v, want %v", c.prim.Name, c.x, c.y, got, c.want)
		}
	}
}

// The digest pins every bit, so this fails on any platform that computes differently.
func TestMathsIsCloseToPackageMathAndAlikeEverywhere(t *testing.T) {
	ofOne := func(f func(float64) float64) func(x, _ float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	random := rand.New(rand.NewPCG(1, 2))
	inputs := []float64{0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, 1e-300, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 40 {
		inputs = append(inputs, math.Ldexp(float64(random.Int64N(1<<53)-1<<52), random.IntN(14)-58))
	}
	var digest uint64
	for _, c := range []struct {
		prim *core.Prim
		want func(x, y float64) float64
	}{
		{Pow, math.Pow}, {Hypot, math.Hypot}, {Fmod, math.Mod}, {Sqrt, ofOne(math.Sqrt)},
		{Exp, ofOne(math.Exp)}, {Log, ofOne(math.Log)}, {Log2, ofOne(math.Log2)}, {Log10, ofOne(math.Log10)},
		{Sinh, ofOne(math.Sinh)}, {Cosh, ofOne(math.Cosh)}, {Tanh, ofOne(math.Tanh)},
	} {
		for _, x := range inputs {
			for _, y := range inputs {
				got, want := apply(c.prim, x, y), c.want(x, y)
				digest = digest*1099511628211 + math.Float64bits(got)
				near := got == want || math.Abs(got-want) <= 1e-12*math.Abs(want)+1e-320
				if math.IsNaN(got) != math.IsNaN(want) || !math.IsNaN(got) && (!near || math.Signbit(got) != math.Signbit(want)) {
					t.Fatalf("%s(%v, %v) = %v, want %v", c.prim.Name, x, y, got, want)
				}
			}
		}
	}
	if want := uint64(0x6b7c5237cb9bfa47); digest != want {
		t.Errorf("the digest is %#x, want %#x", digest, want)
	}
}
