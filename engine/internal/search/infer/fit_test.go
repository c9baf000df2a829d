package infer

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func TestAFitFindsAPolynomialOrNothing(t *testing.T) {
	b := logic.NewBuilder()
	unknown := func(name string) term { return b.App(&logic.Symbol{Name: name, Sort: logic.Int, Born: 1}) }
	y, i, n, x := unknown("y"), unknown("i"), unknown("n"), unknown("x")
	for _, test := range []struct {
		name  string
		of    func(i, n, x int64) int64
		found bool
	}{
		{"a constant", func(_, _, _ int64) int64 { return -1_000_000 }, true},
		{"a sum of squares", func(i, _, _ int64) int64 { return i * (i + 1) * (2*i + 1) / 6 }, true},
		{"a value times a size", func(i, n, x int64) int64 { return (n-i)*x + n*n }, true},
		{"a power of two", func(i, _, _ int64) int64 { return 1 << i }, false},
		{"a square of a value", func(_, _, x int64) int64 { return x * x }, false},
	} {
		e, dice := eval.New(), eval.NewDice(1)
		draw := func(below int64) {
			iv, nv, xv := dice.Int64N(below), dice.Int64N(below), dice.Int64N(2*below)-below
			for unknown, v := range map[term]int64{y: test.of(iv, nv, xv), i: iv, n: nv, x: xv} {
				e.Bind(unknown, num.Of(v))
			}
		}
		f := newFit(b, []term{y}, []term{n, i}, []term{x})
		for range 100 {
			draw(10)
			f.observe(e)
		}
		equation := f.equation(prove.New(nil))
		if (equation != nil) != test.found {
			t.Fatalf("%s: got %v", test.name, equation)
		}
		for trial := 0; trial < 20 && equation != nil; trial++ {
			draw(1000)
			if value, _ := e.Eval(equation); value.IsZero() {
				t.Fatalf("%s: %v is false of larger numbers", test.name, equation)
			}
		}
	}
}
