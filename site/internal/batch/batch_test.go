package batch

import (
	"slices"
	"testing"
)

func TestOnlyWhatTheLastBatchLackedIsChecked(t *testing.T) {
	var cache Cache[int]
	for round, c := range []struct {
		keys []string
		want []int // the round in which each was checked
	}{
		{[]string{"a", "b"}, []int{0, 0}},
		{[]string{"c", "b"}, []int{1, 0}},
		{[]string{"a", "c"}, []int{2, 1}},
	} {
		if got := cache.Run(c.keys, func(int) int { return round }); !slices.Equal(got, c.want) {
			t.Errorf("round %d: got %v, want %v", round, got, c.want)
		}
	}
}
