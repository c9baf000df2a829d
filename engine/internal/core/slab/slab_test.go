package slab

import (
	"slices"
	"testing"
)

func TestPiecesNeverOverlap(t *testing.T) {
	var s Of[int]
	lists, want := make([][]int, 40), make([][]int, 40)
	for n := range lists {
		want[n] = slices.Repeat([]int{n}, n)
		lists[n] = s.Clone(want[n]...)
	}
	for round := range 50 {
		for n := range lists {
			lists[n], want[n] = s.Append(lists[n], 2, round), append(want[n], round)
			if fresh := s.New(); *fresh != 0 {
				t.Fatalf("a new element holds %d", *fresh)
			} else {
				*fresh = -1
			}
		}
	}
	if !slices.EqualFunc(lists, want, slices.Equal) {
		t.Errorf("got %v", lists)
	}
}
