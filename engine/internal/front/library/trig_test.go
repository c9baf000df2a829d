package library

import (
	"math"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// The expected values are correctly rounded.
func TestTrigonometry(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	for _, c := range []struct {
		prim *core.Prim
		args []float64
		want float64
	}{
		{Sin, []float64{minusZero}, minusZero},
		{Sin, []float64{math.Inf(1)}, math.NaN()},
		{Asin, []float64{1.5}, math.NaN()},
		{Atan, []float64{math.Inf(-1)}, -math.Pi / 2},
		{Sin, []float64{1}, 0.8414709848078965},
		{Sin, []float64{3.141592653589793}, 1.2246467991473532e-16},
		{Sin, []float64{-4}, 0.7568024953079282},
		{Sin, []float64{1e+22}, -0.8522008497671888},
		{Sin, []float64{1.7e+308}, -0.5952560848632077},
		{Sin, []float64{1e-300}, 1e-300},
		{Cos, []float64{0}, 1.0},
		{Cos, []float64{1.5707963267948966}, 6.123233995736766e-17},
		{Cos, []float64{-100}, 0.8623188722876839},
		{Cos, []float64{1e+22}, 0.523214785395139},
		{Tan, []float64{1}, 1.5574077246549023},
		{Tan, []float64{1.5707963267948966}, 1.633123935319537e+16},
		{Tan, []float64{-3}, 0.1425465430742778},
		{Asin, []float64{0.5}, 0.5235987755982989},
		{Asin, []float64{-1}, -1.5707963267948966},
		{Asin, []float64{1e-10}, 1e-10},
		{Acos, []float64{0.5}, 1.0471975511965979},
		{Acos, []float64{-1}, 3.141592653589793},
		{Acos, []float64{1}, 0.0},
		{Acos, []float64{0}, 1.5707963267948966},
		{Acos, []float64{-0.3}, 1.8754889808102941},
		{Atan, []float64{1}, 0.7853981633974483},
		{Atan, []float64{-20}, -1.5208379310729538},
		{Atan, []float64{1e+300}, 1.5707963267948966},
		{Cbrt, []float64{8}, 2.0},
		{Cbrt, []float64{-64}, -4.0},
		{Cbrt, []float64{2}, 1.2599210498948732},
		{Cbrt, []float64{1e+300}, 1e+100},
		{Atan2, []float64{1, -1}, 2.356194490192345},
		{Atan2, []float64{-3, 4}, -0.6435011087932844},
		{Atan2, []float64{1e+300, 1e-300}, 1.5707963267948966},
		{Atan2, []float64{1e-05, -7}, 3.141591225018365},
	} {
		var args []value.Value
		for _, x := range c.args {
			args = append(args, value.Float(x))
		}
		if got := c.prim.Eval(args); got != value.Float(c.want) {
			t.Errorf("%s%v = %v, want %v", c.prim.Name, c.args, got.Float(), c.want)
		}
	}
}
