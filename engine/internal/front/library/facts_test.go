package library

import (
	"math"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// The machine checks each law as it runs, and fails the test at a false one.
func TestFloatLawsHoldAtTheEdges(t *testing.T) {
	edges := []float64{math.NaN()}
	for _, x := range []float64{
		0, math.SmallestNonzeroFloat64, 1e-200, 0.25, math.Nextafter(0.5, 0), 0.5, math.Nextafter(1, 0), 1,
		math.Nextafter(1, 2), 1.5, 2, 3, 360, 1 << 52, 1<<52 - 0.5, math.MaxFloat64, math.Inf(1),
	} {
		edges = append(edges, x, -x)
	}
	for prim := range floatLaws {
		types := []*core.Type{core.F64, core.F32}
		if prim == Sqrt || prim == Pow {
			types = types[:1]
		}
		for _, of := range types {
			for _, x := range edges {
				eval(t, func(b *core.Builder) core.Operand {
					if prim != Fmod && prim != Pow {
						return b.Apply(prim, of, nowhere, core.FloatConst(of, x))
					}
					for _, y := range edges {
						b.Apply(prim, of, nowhere, core.FloatConst(of, x), core.FloatConst(of, y))
					}
					return core.True
				})
			}
		}
	}
}
