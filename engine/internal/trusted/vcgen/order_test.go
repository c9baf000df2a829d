package vcgen

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// At constants the builder works each law out, so it must be true of what the hardware gives.
func TestOrderLawsHoldAtTheEdges(t *testing.T) {
	f, r := floats{logic.NewBuilder()}, rand.New(rand.NewPCG(1, 0))
	edges, integers := []float64{math.NaN()}, []int64{math.MaxInt64, math.MinInt64}
	for _, v := range []float64{0, 5e-324, 0.5, 1, 1.5, 2, 2.5, 3, 1 << 24, 1 << 53, 1<<53 + 2, 1 << 62, math.MaxFloat64, math.Inf(1)} {
		edges = append(edges, v, -v)
	}
	for _, n := range []int64{0, 1, 2, 3, 1 << 24, 1<<24 + 1, 1 << 53, 1<<53 + 1, 1<<53 + 2, 1<<53 + 3} {
		integers = append(integers, n, -n)
	}
	draw := func(kind int) outcome {
		x, y, n := edges[r.IntN(len(edges))], edges[r.IntN(len(edges))], integers[r.IntN(len(integers))]
		switch {
		case kind < 4:
			op := []core.Op{core.OpFloatAdd, core.OpFloatSub, core.OpFloatMul, core.OpFloatDiv}[kind]
			return outcome{op, nil, core.F64, core.F64, f.of(x), f.of(y), f.of(floatArithmetic(op, x, y))}
		case kind < 9:
			prim := []*core.Prim{library.Floor, library.Ceil, library.Round, library.Trunc, library.Sqrt}[kind-4]
			return outcome{0, prim, core.F64, core.F64, f.of(x), f.of(x), f.of(prim.Eval([]value.Value{value.Float(x)}).Float())}
		case kind == 9 && !math.IsNaN(x) && !math.IsInf(x, 0):
			return outcome{core.OpToInt, nil, core.F64, core.I64, f.of(x), f.of(x), f.Const(truncate(x))}
		case kind == 10:
			return outcome{core.OpToFloat, nil, core.I64, core.F32, f.Int(n), f.Int(n), f.of(float64(float32(n)))}
		}
		return outcome{core.OpToFloat, nil, core.I64, core.F64, f.Int(n), f.Int(n), f.of(float64(n))}
	}
	for range 40_000 {
		kind := r.IntN(12)
		if a, b := draw([]int{kind, 11}[r.IntN(2)]), draw(kind); !f.orderOf(a, b).IsTrue() {
			t.Fatalf("the law is false of %v and %v", a, b)
		}
	}
}
