package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// This file tries the ways in which the arrays of an input may be one.

// arrays lists the nodes of the arguments that are arrays of their own, in the order that aliases count them.
func (tr *tree) arrays() []int {
	var found []int
	for i, n := range tr.nodes {
		if n.parent < 0 && n.position >= len(tr.in.Args) {
			break
		}
		if n.t.Kind == core.KindArray && !isAlias(n.t, n.v) {
			found = append(found, i)
		}
	}
	return found
}

// merged is the input in which each of the arrays is the same as the one that first gives, which is no later.
func (tr *tree) merged(arrays, first []int) Input {
	// An array inside one that becomes an alias is gone, and aliases count those that are left.
	counts, index, end := map[int]int{}, make([]int, len(arrays)), 0
	in := tr.in
	for k, i := range arrays {
		n := tr.nodes[i]
		switch class := tr.fz.types.class(n.t); {
		case i < end:
		case first[k] == k:
			index[k] = counts[class]
			counts[class]++
		default:
			in, end = tr.fz.set(in, tr.path(i), aliasOf(index[first[k]])), n.end
		}
	}
	return in
}

// partitions yields the ways to merge exactly the given count of arrays into earlier ones, until yield is false.
func (tr *tree) partitions(arrays []int, merges int, yield func(first []int) bool) bool {
	first := make([]int, len(arrays))
	var choose func(k, left int) bool
	choose = func(k, left int) bool {
		if k == len(arrays) {
			return left > 0 || yield(first)
		}
		for j := 0; j < k && left > 0; j++ {
			alike := tr.fz.types.class(tr.nodes[arrays[j]].t) == tr.fz.types.class(tr.nodes[arrays[k]].t)
			if first[k] = j; alike && first[j] == j && !choose(k+1, left-1) {
				return false
			}
		}
		first[k] = k
		return left >= len(arrays)-k || choose(k+1, left)
	}
	return choose(0, merges)
}

// share takes a few valid inputs, and tries every partition of their arrays, those with the fewest merges first.
func (s *search) share() {
	const inputs, mostArrays, mostTries = 4, 10, 256 // six arrays have 203 partitions
	if !s.fz.planned {
		return
	}
	var trees []*tree
	for _, in := range s.valid[:min(len(s.valid), mostKept/4)] {
		tr := s.fz.dissect(in)
		if !slices.ContainsFunc(tr.nodes, func(n node) bool { return isAlias(n.t, n.v) }) && len(tr.arrays()) > 1 {
			trees = append(trees, tr)
		}
	}
	// Writes show best where there are many arrays, and none is empty.
	worth := func(tr *tree) int {
		filled := slices.DeleteFunc(tr.arrays(), func(i int) bool { return len(tr.nodes[i].v.Items()) == 0 })
		return min(len(filled), mostArrays)
	}
	slices.SortStableFunc(trees, func(a, b *tree) int { return worth(b) - worth(a) })
	budget := s.steps + s.stepBudget()/2
	for _, tr := range trees[:min(len(trees), inputs)] {
		arrays, tries := tr.arrays(), 0
		arrays = arrays[:min(len(arrays), mostArrays)]
		try := func(first []int) bool {
			s.tryOrRepair(tr.merged(arrays, first), nil)
			tries++
			return tries < mostTries && s.steps < budget
		}
		for merges := 1; merges < len(arrays) && s.steps < budget && tr.partitions(arrays, merges, try); {
			merges++
		}
	}
}

// unshare gives an alias an array of its own, or makes it stand for an earlier one.
func (s *shrinker) unshare(tr *tree, i int) {
	n := tr.nodes[i]
	if !isAlias(n.t, n.v) {
		return
	}
	var others []value.Value
	for _, j := range tr.arrays() {
		if j < i && s.fz.types.class(tr.nodes[j].t) == s.fz.types.class(n.t) {
			others = append(others, tr.nodes[j].v)
		}
	}
	for index := range int(n.v.N) - 1 {
		others = append(others, aliasOf(index))
	}
	s.offerAt(tr, i).first(others)
}
