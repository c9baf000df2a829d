package fuzz

import (
	"iter"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// An interval includes both ends. An end at the limit of int64 is no bound at all.
type interval struct{ lo, hi int64 }

var unbounded = interval{math.MinInt64, math.MaxInt64}

func (r interval) contains(n int64) bool { return r.lo <= n && n <= r.hi }

func (r interval) clamp(n int64) int64 { return max(r.lo, min(n, r.hi)) }

// span is one less than the number of values in r, which must not be empty.
func (r interval) span() uint64 { return uint64(r.hi - r.lo) }

// simplestFirst yields the first values of r, up to most of them: 0, 1, -1, 2...
func (r interval) simplestFirst(most int) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		start := r.clamp(0)
		if r.lo > r.hi || !yield(start) {
			return
		}
		for up, down, count := start, start, 1; count < most && (up < r.hi || down > r.lo); count++ {
			var next int64
			if down == r.lo || up < r.hi && up <= -down {
				up++
				next = up
			} else {
				down--
				next = down
			}
			if !yield(next) {
				return
			}
		}
	}
}

func rangeOf(t *core.Type) interval {
	return interval{width(t).Min(), int64(min(width(t).Max(), math.MaxInt64))}
}

// An atom is a number that a condition reads from the arguments: a scalar
// (OpMove), a length, or a quotient (OpDiv). A float counts as its ordinal.
type atom struct {
	path    path
	t       *core.Type
	op      core.Op
	divisor int64 // of a quotient; at least 2
}

func scalarAt(p path, t *core.Type) atom { return atom{path: p, t: t, op: core.OpMove} }

func (a atom) is(b atom) bool {
	return a.op == b.op && a.divisor == b.divisor && slices.Equal(a.path, b.path)
}

func (a atom) isLength() bool { return a.op != core.OpMove && a.op != core.OpDiv }

func (a atom) measure(v value.Value) int64 {
	switch {
	case a.op == core.OpLen:
		return int64(len(v.Items()))
	case a.op == core.OpByteLen:
		return int64(len(v.Text()))
	case a.op == core.OpCharLen:
		return int64(value.CharLen(v.Text()))
	case a.op == core.OpDiv:
		return scalarAt(a.path, a.t).measure(v) / a.divisor
	case a.t.Kind == core.KindFloat:
		return value.Ordinal(v.Float())
	case a.t.Kind == core.KindInt && !a.t.Signed && v.N < 0:
		return math.MaxInt64
	}
	return v.N
}

// possible is the range that a's type allows.
func (a atom) possible() interval {
	switch {
	case a.isLength():
		return interval{0, math.MaxInt64}
	case a.t.Kind == core.KindBool:
		return interval{0, 1}
	case a.t.Kind == core.KindFloat:
		return unbounded
	}
	return rangeOf(a.t)
}

// A region is one way for a condition to be true.
type region struct {
	box       []interval // of each atom
	relations []*linear  // over several atoms; each is at most zero
}

// A domain is what can be told of the arguments that meet a condition.
type domain struct {
	atoms   []atom
	regions []region // guesses: they take wrapping arithmetic not to wrap
	// hull certainly holds the atoms of every argument list that meets the
	// condition. It is nil if nothing is certain.
	hull []interval
}

// newDomain makes a domain of the constraints on each path through a condition
// that can make it true. complete says whether those are all the paths.
func newDomain(atoms []atom, paths [][]*linear, complete bool) *domain {
	dom := &domain{atoms: atoms}
	for _, constraints := range paths {
		if box, feasible := dom.boxOf(constraints); feasible {
			relations := slices.DeleteFunc(slices.Clone(constraints), func(l *linear) bool { return len(l.terms) < 2 })
			dom.regions = append(dom.regions, region{box, relations})
		}
		certain := slices.DeleteFunc(constraints, func(l *linear) bool { return l.wraps })
		if box, feasible := dom.boxOf(certain); feasible && complete {
			dom.widen(box)
		}
	}
	return dom
}

func (dom *domain) boxOf(constraints []*linear) (box []interval, feasible bool) {
	for _, a := range dom.atoms {
		box = append(box, a.possible())
	}
	return box, narrow(box, constraints)
}

func (dom *domain) widen(box []interval) {
	if dom.hull == nil {
		dom.hull = box
	}
	for i, r := range box {
		dom.hull[i] = interval{min(dom.hull[i].lo, r.lo), max(dom.hull[i].hi, r.hi)}
	}
}

// bounds is a range that holds a whenever the condition is met.
func (dom *domain) bounds(a atom) interval {
	for i, r := range dom.hull {
		if dom.atoms[i].is(a) {
			return r
		}
	}
	return a.possible()
}

// narrow shrinks the box toward the constraints. It is false if they can't be met.
func narrow(box []interval, constraints []*linear) bool {
	const rounds = 8
	for round, changed := 0, true; changed && round < rounds; round++ {
		changed = false
		for _, l := range constraints {
			for i, tm := range l.terms {
				before := box[tm.atom]
				box[tm.atom] = l.bound(i, box)
				if box[tm.atom].lo > box[tm.atom].hi {
					return false
				}
				changed = changed || box[tm.atom] != before
			}
		}
	}
	return true
}

// order lists the atoms, those at the path first before the rest.
func (dom *domain) order(first path) []int {
	order := make([]int, len(dom.atoms))
	for i := range order {
		order[i] = i
	}
	// A quotient goes before its dividend, which then has only to make up the remainder.
	dom.advance(order, func(a atom) bool { return a.op == core.OpDiv })
	dom.advance(order, func(a atom) bool { return slices.Equal(a.path, first) })
	return order
}

// advance moves the atoms that pass the test to the front of order.
func (dom *domain) advance(order []int, test func(atom) bool) {
	front := 0
	for i, index := range order {
		if test(dom.atoms[index]) {
			copy(order[front+1:], order[front:i])
			order[front] = index
			front++
		}
	}
}

// A repairer changes v, whose atom a is not in the allowed range, so that it is.
type repairer func(a atom, v value.Value, allowed interval) value.Value

// repair moves args toward r. It settles the atoms in the given order, keeping each
// that those before it leave room for. The result may still miss the region.
func (dom *domain) repair(args []value.Value, r region, order []int, change repairer) []value.Value {
	box := slices.Clone(r.box)
	args = slices.Clone(args)
	for _, i := range order {
		a := dom.atoms[i]
		v, present := a.path.get(args)
		if !present || isAlias(a.t, v) {
			continue
		}
		if !box[i].contains(a.measure(v)) {
			v = change(a, v, box[i])
			args[a.path[0]] = a.path[1:].replace(args[a.path[0]], v)
		}
		box[i] = interval{a.measure(v), a.measure(v)}
		if !narrow(box, r.relations) {
			copy(box, r.box) // the atoms still to come can at least have their own ranges
			r.relations = nil
		}
	}
	return args
}
