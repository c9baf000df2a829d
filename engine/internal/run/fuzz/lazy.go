package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// A lazyEnumerator tries all small inputs, as Korat and Lazy SmallCheck do. It
// starts from the simplest, and varies only the parts that a run has looked at,
// last first. So one run stands for every input that differs from it elsewhere,
// and a requires that is false early on disposes of a whole family.
//
// Each choice but a part's simplest has a cost, and the bound on the total rises
// by one with each round, which is fair to all the arguments.
type lazyEnumerator struct {
	s      *search
	demand vm.Demand
	args   []value.Value
	roots  []*hole
	stack  []*hole // the parts that have been looked at, in order
	leaves map[*core.Type][]value.Value

	bound, spent int
	cut          bool // whether the bound has ruled out a choice in this round
	done         bool
	structured   bool
}

// A hole is one part of the input, and the choice that it holds now.
type hole struct {
	part     vm.Part
	t        *core.Type
	slot     *value.Value // in the arguments, or in the items of the part around it
	choice   int
	children []*hole
	stacked  bool
}

func newLazyEnumerator(s *search) *lazyEnumerator {
	e := &lazyEnumerator{s: s, args: make([]value.Value, len(s.fz.params)), leaves: map[*core.Type][]value.Value{}, bound: 1}
	for i, param := range s.fz.f.Params {
		e.roots = append(e.roots, e.newHole(param.Type, &e.args[i]))
		e.structured = e.structured || param.Type.Contains(func(t *core.Type) bool { return isList(t) || s.fz.types.recursive(t) })
	}
	return e
}

// rarity is how many times less work than mutation small inputs are worth. It pays only where there are many, and each is cheap.
func (e *lazyEnumerator) rarity() int64 {
	if e.structured {
		return 1 + e.s.typical/(trialSteps/4)
	}
	return 8
}

// isLeaf reports whether values of t are taken whole, from a list.
func isLeaf(t *core.Type) bool {
	composite := t.Kind == core.KindSum || t.Kind == core.KindRecord || t.Kind == core.KindSeq || t.Kind == core.KindArray
	return !composite || isAbstract(t) || isRefined(t)
}

func (e *lazyEnumerator) newHole(t *core.Type, slot *value.Value) *hole {
	h := &hole{t: t, slot: slot}
	h.part.Owner = h
	e.choose(h, 0)
	return h
}

// variant is the one that a choice stands for: the simplest comes first.
func (e *lazyEnumerator) variant(t *core.Type, choice int) int {
	ts := e.s.fz.types
	switch first := ts.firstVariant(ts.shape(t)); {
	case choice == 0:
		return first
	case choice <= first:
		return choice - 1
	}
	return choice
}

// price is the cost of a choice, which never falls from one to the next. It is false past the last.
func (e *lazyEnumerator) price(t *core.Type, choice int) (int, bool) {
	const longest = 64
	ts := e.s.fz.types
	switch {
	case choice == 0:
		return 0, true
	case isLeaf(t):
		return min(1+choice/2, 4+choice/8), choice < len(e.leavesOf(t))
	case t.Kind == core.KindSum:
		return 1, choice < len(t.Variants)
	case isList(t):
		return choice, choice <= longest && ts.inhabited(ts.shape(t.Elem))
	}
	return 0, false
}

// leavesOf lists a few values of t, simplest first.
func (e *lazyEnumerator) leavesOf(t *core.Type) []value.Value {
	const small, most = 4, 24
	if known, ok := e.leaves[t]; ok {
		return known
	}
	fz, shape := e.s.fz, e.s.fz.types.shape(t)
	plans := []value.Value{fz.types.simplest(shape)}
	switch {
	case isInteger(shape):
		for _, n := range []int64{1, 2, -1, 3, 4} {
			plans = append(plans, wrap(shape, plans[0].N+n))
		}
	case shape.Kind == core.KindString:
		plans = append(plans, shape.Encode("a"), shape.Encode("b"))
	case shape.Kind != core.KindBool:
		for range small {
			e.s.drawer.begin(scales[0])
			plans = append(plans, e.s.drawer.value(shape))
		}
	}
	var kept, leaves []value.Value
	for _, plan := range append(plans, fz.boundaries(shape)...) {
		repeats := slices.ContainsFunc(kept, func(old value.Value) bool { return fz.types.compare(shape, old, plan, true) == 0 })
		if !repeats && len(kept) < most {
			kept, leaves = append(kept, plan), append(leaves, fz.types.build(t, plan))
		}
	}
	e.leaves[t] = leaves
	return leaves
}

// choose puts a choice in h, with all the parts inside it at their simplest.
func (e *lazyEnumerator) choose(h *hole, choice int) {
	h.choice, h.children = choice, h.children[:0]
	made := value.Value{Ref: &value.Object{State: &h.part}}
	count := choice
	switch t := h.t; {
	case isLeaf(t):
		leaf := e.leavesOf(t)[choice]
		made.N, made.Ref.Text, made.Ref.Items = leaf.N, leaf.Text(), leaf.Items()
		*h.slot = made
		return
	case t.Kind == core.KindSum:
		made.N = int64(e.variant(t, choice))
		count = len(t.Variants[made.N].Fields)
	case t.Kind == core.KindRecord:
		count = len(t.Fields)
	case t.Cell:
		count = 1
	}
	made.Ref.Items = make([]value.Value, count)
	e.s.fz.types.guard.Enter()
	for i := range count {
		h.children = append(h.children, e.newHole(h.t.Item(made, i), &made.Ref.Items[i]))
	}
	e.s.fz.types.guard.Leave()
	e.s.steps += stepsPerPart * int64(1+count)
	*h.slot = made
}

// next runs the present input, and moves on to the one after it.
func (e *lazyEnumerator) next() {
	s := e.s
	outcome := s.fz.call(e.args, nil, vm.Options{Limits: vm.Limits{Steps: s.smallLimit()}, Demand: &e.demand}, nil)
	s.steps += cost(outcome)
	if outcome.End == vm.Failed {
		s.record(s.run(s.fz.planOf(e.input()), vm.CaseLimits.Steps, nil))
	}
	for _, part := range e.demand.Needed {
		if h := part.Owner.(*hole); !h.stacked {
			h.stacked, e.stack = true, append(e.stack, h)
		}
	}
	for len(e.stack) > 0 {
		if e.advance(e.stack[len(e.stack)-1]) {
			return
		}
		e.stack = e.stack[:len(e.stack)-1]
	}
	e.bound, e.done, e.cut = e.bound+1, !e.cut, false
}

// advance gives h its next choice within the bound, or else its simplest again.
func (e *lazyEnumerator) advance(h *hole) bool {
	ts := e.s.fz.types
	paid, _ := e.price(h.t, h.choice)
	e.spent -= paid
	for choice := h.choice + 1; ; choice++ {
		price, exists := e.price(h.t, choice)
		if !exists || e.spent+price > e.bound {
			e.cut = e.cut || exists
			break
		}
		if isLeaf(h.t) || h.t.Kind != core.KindSum || ts.possible(ts.shape(h.t), e.variant(h.t, choice)) {
			e.spent += price
			e.choose(h, choice)
			return true
		}
	}
	if h.stacked = false; h.choice != 0 {
		e.choose(h, 0)
	}
	return false
}

// input is the present one, without the marks.
func (e *lazyEnumerator) input() Input {
	var plain func(h *hole) value.Value
	plain = func(h *hole) value.Value {
		if isLeaf(h.t) {
			return e.leavesOf(h.t)[h.choice]
		}
		items := make([]value.Value, len(h.children))
		e.s.fz.types.guard.Enter()
		for i, child := range h.children {
			items[i] = plain(child)
		}
		e.s.fz.types.guard.Leave()
		if h.t.Kind == core.KindSum {
			return value.Variant(int(h.slot.N), items...)
		}
		return value.Of(items...)
	}
	args := make([]value.Value, len(e.roots))
	for i, h := range e.roots {
		args[i] = plain(h)
	}
	return Input{Args: args}
}
