package omega

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const box = 4

// system returns thin slabs in three variables, which lie in -box..box.
func system(r *rand.Rand) (rows []Row) {
	slab := func(e linear.Expr, width int64) {
		for _, side := range []linear.Expr{e.Tightened(), e.Neg().Shift(num.Of(width)).Tightened()} {
			rows = append(rows, Row{side, &linear.Fact{Kind: linear.Asserted, Expr: &side}})
		}
	}
	for v := range linear.Var(3) {
		slab(linear.Of(v).Shift(num.Of(box)), 2*box)
		e := linear.Expr{K: num.Of(r.Int64N(21) - 10)}
		for u := range linear.Var(3) {
			e = e.Plus(num.Of(r.Int64N(25)-12), linear.Of(u))
		}
		slab(e, r.Int64N(9))
	}
	return rows
}

func satisfies(rows []Row, values []num.Int) bool {
	s := search{values: values}
	return !slices.ContainsFunc(rows, func(r Row) bool { return s.rest(r.Expr, -1).Sign() < 0 })
}

func solvable(rows []Row) bool {
	const side = 2*box + 1
	for i := range int64(side * side * side) {
		if satisfies(rows, []num.Int{num.Of(i%side - box), num.Of(i/side%side - box), num.Of(i/side/side - box)}) {
			return true
		}
	}
	return false
}

// conclusion works out a fact again, and fails unless it supposes only what the splits around it allow.
func conclusion(t *testing.T, f *linear.Fact, allowed []linear.Expr) (total linear.Expr) {
	switch f.Kind {
	case linear.Supposed:
		if !slices.ContainsFunc(allowed, func(e linear.Expr) bool { d := e.Minus(*f.Expr); return len(d.Form) == 0 && d.K.IsZero() }) {
			t.Fatalf("%v is supposed outside its split", *f.Expr)
		}
		return *f.Expr
	case linear.Asserted:
		return *f.Expr
	case linear.Split:
		refutes(t, f.Premises[0], append(slices.Clip(allowed), *f.Expr))
		refutes(t, f.Premises[1], append(slices.Clip(allowed), f.Expr.Opposite()))
		return linear.Expr{K: linear.MinusOne}
	}
	for i, premise := range f.Premises {
		total = total.Plus(f.Factors[i].Abs(), conclusion(t, premise, allowed))
	}
	return total.Tightened()
}

func refutes(t *testing.T, f *linear.Fact, allowed []linear.Expr) {
	if e := conclusion(t, f, allowed); len(e.Form) > 0 || e.K.Sign() >= 0 {
		t.Fatalf("%v is no contradiction", e)
	}
}

func TestAgainstBruteForce(t *testing.T) {
	splits := 0
	for seed := range logictest.Seeds(400) {
		rows := system(rand.New(rand.NewPCG(seed, 3)))
		values, contradiction := Solve(rows, 3, &work.Meter{Limit: 1 << 30})
		switch {
		case (contradiction == nil) != solvable(rows):
			t.Fatalf("seed %d: wrong about %v", seed, rows)
		case contradiction != nil:
			if refutes(t, contradiction, nil); contradiction.Kind == linear.Split {
				splits++
			}
		case !satisfies(rows, values):
			t.Fatalf("seed %d: %v fails %v", seed, values, rows)
		}
	}
	if t.Logf("%d refutations needed splinters", splits); splits < 20 {
		t.Error("that is too few to test them")
	}
}
