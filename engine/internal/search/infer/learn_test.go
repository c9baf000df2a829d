package infer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func numbers(values ...int64) (point []num.Int) {
	for _, v := range values {
		point = append(point, num.Of(v))
	}
	return point
}

func TestVanishingFindsAClosedFormAndNoneOfItsMultiples(t *testing.T) {
	var points [][]num.Int
	for n, sum := int64(0), int64(0); n < 60; n++ {
		sum += n * n
		points = append(points, numbers(sum, n))
	}
	relations, _ := vanishing(points, []int{3, 1}, 6)
	var got []string
	for _, relation := range relations {
		for _, part := range relation {
			got = append(got, fmt.Sprint(part.coef.String(), part.powers))
		}
	}
	if want := []string{"6[1 0]", "-2[0 3]", "-3[0 2]", "-1[0 1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVanishingFitsNothingToNoise(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 5, 30, 200} {
		var points [][]num.Int
		for range count {
			points = append(points, numbers(dice.Int64N(99)-49, dice.Int64N(99), dice.Int64N(99)))
		}
		if relations, _ := vanishing(points, []int{1, 1, 1}, 5); len(relations) > 0 {
			t.Errorf("%d points gave %v", count, relations)
		}
	}
}

// learn shows a template some states, and gives a test of whether its claims allow another.
func learn(t template, features func(b *logic.Builder, x, y term) []term, states ...[2]int64) (allows func(x, y int64) bool) {
	b, e := logic.NewBuilder(), eval.New()
	x, y := b.App(&logic.Symbol{Name: "x", Sort: logic.Int}), b.App(&logic.Symbol{Name: "y", Sort: logic.Int})
	valueAt := func(of term, state [2]int64) num.Int {
		e.Bind(x, num.Of(state[0]))
		e.Bind(y, num.Of(state[1]))
		value, _ := e.Eval(of)
		return value
	}
	terms := features(b, x, y)
	for i, state := range states {
		var values []num.Int
		for _, feature := range terms {
			values = append(values, valueAt(feature, state))
		}
		t.observe(values, i == 0)
	}
	claim := b.And(t.claims(nil, b, terms)...)
	return func(x, y int64) bool { return !valueAt(claim, [2]int64{x, y}).IsZero() }
}

func both(_ *logic.Builder, x, y term) []term { return []term{x, y} }

func TestAGridAllowsJustTheLatticeOfItsStates(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	draw := func() int64 { return dice.Int64N(13) - 6 }
	for range 100 {
		x0, y0, a, b, c, d := draw(), draw(), draw(), draw(), draw(), draw()
		area := a*d - b*c
		if area == 0 {
			continue
		}
		allows := learn(&grid{features: []int{0, 1}, modulus: num.Of(area)}, both, [2]int64{x0, y0}, [2]int64{x0 + a, y0 + b}, [2]int64{x0 + c, y0 + d})
		for range 50 {
			dx, dy := 3*draw()+draw(), draw()
			if want := (dx*d-dy*c)%area == 0 && (a*dy-b*dx)%area == 0; allows(x0+dx, y0+dy) != want {
				t.Fatalf("steps (%d, %d) and (%d, %d) reach (%d, %d): want %v", a, b, c, d, dx, dy, want)
			}
		}
	}
}

func TestAHullKeepsTheLineThroughItsStates(t *testing.T) {
	allows := learn(&hull{features: []int{0, 1}, changing: 2}, both, [2]int64{1, 5}, [2]int64{3, 8})
	if !allows(-1, 2) || allows(2, 6) {
		t.Error("want just the states with 2y = 3x + 7")
	}
}

func TestALadderStopsAtTheNearestRungs(t *testing.T) {
	allows := learn(&ladder{rungs: numbers(-5, 0, 10, 20)}, both, [2]int64{3, 0}, [2]int64{10, 0})
	if !allows(0, 0) || !allows(10, 0) || allows(-1, 0) || allows(11, 0) {
		t.Error("want 0 <= x <= 10")
	}
}

func TestAPartitionLearnsEachPhaseApart(t *testing.T) {
	features := func(b *logic.Builder, x, y term) []term { return []term{x, y, b.Lt(x, b.Int(10))} }
	phases := func() template {
		return &partition{splitters: []int{2}, fresh: func() []template { return []template{&hull{features: []int{0, 1}, changing: 2}} }}
	}
	if allows := learn(phases(), features, [2]int64{0, 0}, [2]int64{1, 1}); !allows(9, 9) || allows(10, 10) {
		t.Error("a phase that no state is in should be ruled out")
	}
	allows := learn(phases(), features, [2]int64{0, 0}, [2]int64{1, 1}, [2]int64{10, 10}, [2]int64{11, 9})
	if !allows(5, 5) || !allows(15, 5) || allows(5, 15) || allows(15, 15) {
		t.Error("want y = x below 10, and y = 20 - x from there on")
	}
}
