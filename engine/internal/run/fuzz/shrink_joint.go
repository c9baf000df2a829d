package fuzz

import (
	"math/bits"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// mostPartners bounds how many other parts are moved with, or for, one part.
const mostPartners = 6

// lowerTogether simplifies node i along with the parts that seem tied to it.
func (s *shrinker) lowerTogether(tr *tree, i int) {
	n := tr.nodes[i]
	if s.fz.types.compare(n.t, s.fz.types.simplest(n.t), n.v, true) == 0 {
		return
	}
	before, p := s.improvements, tr.path(i)
	stalled := func() bool { return s.improvements == before }
	if s.lowerEquals(tr, i); stalled() && len(s.fz.domain.atoms) > 1 {
		s.lowerScalar(n.t, n.v, func(v value.Value) bool { return s.tryRepaired(s.fz.set(tr.in, p, v), p) })
	}
	if !isInteger(n.t) {
		return
	}
	later := tr.find(i+1, 4*mostPartners, isInteger)
	for _, tie := range s.ties() {
		if stalled() && len(later) > 1 {
			s.lowerTied(tr, i, later, tie)
		}
		for _, j := range later[:min(len(later), mostPartners)] {
			if stalled() {
				s.lowerTied(tr, i, []int{j}, tie)
			}
		}
	}
}

// lowerEquals gives node i, and all later parts that equal it, one simpler value.
func (s *shrinker) lowerEquals(tr *tree, i int) {
	n := tr.nodes[i]
	paths := []path{tr.path(i)}
	for j := n.end; j < len(tr.nodes) && len(paths) < 4*mostPartners; j++ {
		if other := tr.nodes[j]; core.SameType(n.t, other.t) && s.fz.types.compare(n.t, n.v, other.v, true) == 0 {
			paths, j = append(paths, tr.path(j)), other.end-1
		}
	}
	if len(paths) == 1 {
		return
	}
	try := offer(func(v value.Value) bool {
		in := tr.in
		for _, p := range paths {
			in = s.fz.set(in, p, v)
		}
		return s.try(in)
	})
	s.lowerScalar(n.t, n.v, try)
	try.first(s.simplerValues(tr, i))
}

// A tie says where one integer goes when another moves from old to now.
type tie func(partner, old, now int64) int64

// ties keep a difference, a sum, a ratio, a product, or a sum weighted by a constant.
func (s *shrinker) ties() []tie {
	shift := func(factor int64) tie {
		return func(partner, old, now int64) int64 { return partner + factor*(now-old) }
	}
	ties := []tie{
		shift(1), shift(-1),
		func(partner, old, now int64) int64 { return scaled(partner, now, old) },
		func(partner, old, now int64) int64 { return scaled(partner, old, now) },
	}
	const mostTies = 10
	for _, c := range s.fz.constants.ints {
		if c > 1 && len(ties) < mostTies {
			ties = append(ties, shift(c), shift(-c))
		}
	}
	return ties
}

// scaled is n * times / over, rounded away from zero; n itself if there is no such int64.
func scaled(n, times, over int64) int64 {
	size := func(n int64) uint64 { return uint64(max(n, -n)) }
	hi, lo := bits.Mul64(size(n), size(times))
	if hi >= size(over) {
		return n
	}
	quotient, remainder := bits.Div64(hi, lo, size(over))
	result := int64(quotient + min(remainder, 1))
	if n^times^over < 0 {
		return -result
	}
	return result
}

// lowerTied lowers integer i while its partners follow by the tie.
func (s *shrinker) lowerTied(tr *tree, i int, partners []int, follow tie) {
	n := tr.nodes[i]
	from := signedOf(n.t, n.v)
	try := offer(func(v value.Value) bool {
		in := tr.with(i, v)
		for _, j := range partners {
			partner := tr.nodes[j]
			in = s.fz.set(in, tr.path(j), wrap(partner.t, follow(partner.v.N, n.v.N, v.N)))
		}
		return s.try(in)
	})
	if from.size == 0 || from.negative && try.integer(n.t, signed{size: from.size}) {
		return
	}
	works := func(size uint64) bool { return size < from.size && try.integer(n.t, signed{size, from.negative}) }
	if !works(0) && (works(1) || works(from.size/2) || works(from.size-1)) {
		descend(from.size, works)
	}
}

// simplerValues lists a few values simpler than node i, from the boldest step to the least.
func (s *shrinker) simplerValues(tr *tree, i int) []value.Value {
	const few = 3
	n := tr.nodes[i]
	values := []value.Value{s.fz.types.simplest(n.t)}
	switch items := n.v.Items(); {
	case isInteger(n.t):
		values = nil
		for small := range s.fz.bounds(scalarAt(tr.path(i), n.t)).simplestFirst(few) {
			values = append(values, value.Int(small))
		}
		values = append(values, value.Int(n.v.N/2), wrap(n.t, -n.v.N), wrap(n.t, n.v.N-interval{-1, 1}.clamp(n.v.N)))
	case n.t.Kind == core.KindFloat:
		values = append(values, value.Float(1))
	case n.t.Kind == core.KindSum:
		values = s.otherVariants(n)
	case n.t.Kind == core.KindString && n.v.Text() != "":
		letters := []rune(n.t.Decode(n.v))
		values = append(values, n.t.Encode("a"), n.t.Encode(string(letters[1:])), n.t.Encode(string(letters[:len(letters)-1])))
	case isList(n.t) && len(items) > 1:
		values = append(values, value.Of(items[:1]...), value.Of(items[:len(items)/2]...), value.Of(items[1:]...), value.Of(items[:len(items)-1]...))
	}
	var simpler []value.Value
	for _, v := range values {
		if s.fz.types.compare(n.t, v, n.v, true) < 0 && !slices.Contains(simpler, v) {
			simpler = append(simpler, v)
		}
	}
	return simpler
}

// trade simplifies node i at any cost to the parts after it, which count for less.
func (s *shrinker) trade(tr *tree, i int) {
	if n := tr.nodes[i]; n.t.Kind == core.KindRecord {
		return // each of its fields has a turn
	}
	for _, v := range s.simplerValues(tr, i) {
		if s.spent() {
			return
		}
		traded, kept := s.fz.dissect(tr.with(i, v)), tr.path(i)
		if s.varyOne(traded, i, kept) || s.varyAll(traded, i, kept) {
			return
		}
	}
}

// varyOne tries other values for one of the parts after node i.
func (s *shrinker) varyOne(tr *tree, i int, kept path) bool {
	for _, j := range tr.find(i+1, mostPartners, func(t *core.Type) bool { return t.Kind != core.KindRecord }) {
		p := tr.path(j)
		for _, v := range s.alternatives(tr.nodes[j], p) {
			if s.try(s.fz.set(tr.in, p, v)) {
				return true
			}
		}
	}
	return s.tryRepaired(tr.in, kept)
}

// alternatives lists values for a part that may make up for a change elsewhere.
func (s *shrinker) alternatives(n node, p path) []value.Value {
	const mostMarks, counted = 48, 12
	marks := s.marks(n.t)
	others := slices.Clone(marks[:min(len(marks), mostMarks)])
	switch {
	case isInteger(n.t):
		r := s.fz.bounds(scalarAt(p, n.t))
		for small := range r.simplestFirst(counted) {
			others = append(others, value.Int(small))
		}
		for _, near := range []int64{n.v.N + 1, n.v.N - 1, -n.v.N, 2 * n.v.N, 16 * n.v.N, 1 << 10, 1 << 20, r.lo, r.hi} {
			others = append(others, wrap(n.t, near))
		}
	case isList(n.t):
		others = append(others, value.Of(slices.Concat(n.v.Items(), n.v.Items())...))
	case n.t.Kind == core.KindString:
		others = append(others, value.String(n.v.Text()+n.v.Text()+"aaaaaaaa"))
	}
	return others
}

// varyAll draws all the parts after node i afresh, several times over.
func (s *shrinker) varyAll(tr *tree, i int, kept path) bool {
	const draws = 64
	if i+1 == len(tr.nodes) {
		return false
	}
	for draw := 0; draw < draws && !s.spent(); draw++ {
		s.drawer.begin(scales[max(0, draw%(len(scales)+3)-3)]) // the smallest scale most often
		for _, earlier := range tr.nodes[max(0, i-mostPartners) : i+1] {
			s.drawer.note(earlier.t, earlier.v)
		}
		in, fuel := tr.in, s.drawer.fuel
		for j, count := i+1, 0; j < len(tr.nodes) && count < 2*mostPartners; j, count = tr.nodes[j].end, count+1 {
			in = s.fz.set(in, tr.path(j), s.drawer.value(tr.nodes[j].t))
		}
		s.steps += int64(stepsPerPart * (fuel - s.drawer.fuel))
		if s.try(in) || s.tryRepaired(in, kept) {
			return true
		}
	}
	return false
}
