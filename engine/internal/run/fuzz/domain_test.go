package fuzz

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSimplestFirst(t *testing.T) {
	for r, want := range map[interval][]int64{
		unbounded:                          {0, 1, -1, 2, -2},
		{-1, 9}:                            {0, 1, -1, 2, 3},
		{-9, 0}:                            {0, -1, -2, -3, -4},
		{-8, -7}:                           {-7, -8},
		{math.MaxInt64 - 1, math.MaxInt64}: {math.MaxInt64 - 1, math.MaxInt64},
		{1, 0}:                             nil,
	} {
		if got := slices.Collect(r.simplestFirst(5)); !slices.Equal(got, want) {
			t.Errorf("%v gave %v, want %v", r, got, want)
		}
	}
}

// A search is called exhaustive on the strength of this.
func TestNarrowKeepsEverySolution(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []int64{0, 1, -1, 2, -3, 7, 1000, 1 << 32, math.MaxInt64, -math.MaxInt64, math.MaxInt64 / 2, math.MinInt64}
	draw := func() int64 { return awkward[random.IntN(len(awkward))] }
	narrowed := 0
	for range 20_000 {
		point := []int64{draw(), draw(), draw()}
		var met []*linear
		for range 6 {
			l := number(0).plus(1, number(draw()))
			for range 1 + random.IntN(3) {
				l = l.plus(draw(), &linear{terms: []term{{random.IntN(len(point)), 1}}})
			}
			if l != nil && exactValue(l, point).Sign() <= 0 {
				met = append(met, l)
			}
		}
		box := []interval{unbounded, unbounded, unbounded}
		feasible := narrow(box, met)
		for i, r := range box {
			if !feasible || !r.contains(point[i]) {
				t.Fatalf("%v was lost from %v", point, box)
			}
			if r != unbounded {
				narrowed++
			}
		}
	}
	if narrowed == 0 {
		t.Error("no box was ever narrowed")
	}
}

func exactValue(l *linear, point []int64) *big.Int {
	sum := big.NewInt(l.constant)
	for _, tm := range l.terms {
		sum.Add(sum, new(big.Int).Mul(big.NewInt(tm.factor), big.NewInt(point[tm.atom])))
	}
	return sum
}
