package gate

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// ending marks the members of the group whose every run ends, by conditions with just the given ranges. Beyond
// the machine's, the same conditions must show it safe too: what they assume of a call, they then also show smaller.
func (g *Gate) ending(ranges vcgen.Ranges, fallen map[any]bool) map[*core.Func]bool {
	e, ends := ending{g, ranges, fallen}, map[*core.Func]bool{}
	for _, function := range g.group {
		ends[function] = e.under(function, nil)
	}
	for _, r := range g.rankings {
		open := slices.DeleteFunc(slices.Clone(g.group), func(function *core.Func) bool {
			return ends[function] || r[function].Domain == nil || !r[function].Domain.IsTrue()
		})
		if len(open) > 0 && e.holds(r) {
			for _, function := range open {
				ends[function] = true
			}
		}
	}
	return ends
}

type ending struct {
	*Gate
	ranges vcgen.Ranges
	fallen map[any]bool
}

// holds reports whether each function that r ranks ends on its domain.
func (e ending) holds(r vcgen.Ranking) bool {
	for function := range r {
		if !e.under(function, r) {
			return false
		}
	}
	return true
}

// under reports whether a function ends if the calls that r ranks do, and those are smaller.
func (e ending) under(function *core.Func, r vcgen.Ranking) bool {
	return slices.ContainsFunc(e.filesOf(function), func(f *file) bool {
		return f.covers(e.ranges) &&
			(e.ranges == vcgen.Machine || !slices.ContainsFunc(f.Failures, func(goal vcgen.Goal) bool { return !f.meets(goal, e.fallen) })) &&
			!slices.ContainsFunc(f.Conditional, func(p *vcgen.Premise) bool { return e.fallen[p] }) &&
			!slices.ContainsFunc(f.Loops, func(loop *vcgen.Loop) bool { return !f.loopEnds(loop) }) &&
			!slices.ContainsFunc(f.Blind, func(call vcgen.Call) bool { return !f.unreachable(&call.Point) }) &&
			!slices.ContainsFunc(f.Unseen, func(call vcgen.Call) bool { return !e.callEnds(f, call, r) })
	})
}

func (f *file) loopEnds(loop *vcgen.Loop) bool {
	return loop.Ends || f.unreachable(loop.Back) || slices.ContainsFunc(f.descents[loop], f.answers)
}

func (e ending) callEnds(f *file, call vcgen.Call, r vcgen.Ranking) bool {
	switch {
	case f.unreachable(&call.Point):
		return true
	case call.Keys == nil || !call.Valid:
		return false
	case e.Graph.GroupOf(call.Func) == e.Graph.GroupOf(f.Func):
		return r != nil && f.answers(e.Edge(r, f.Func, f.Keys, call))
	}
	// The callee is in an earlier group, so this goes down the call graph.
	return slices.ContainsFunc(e.rankings, func(other vcgen.Ranking) bool {
		return other[call.Func].Domain != nil && f.answers(e.Outside(other, call)) && e.holds(other)
	})
}
