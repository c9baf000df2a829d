package narrow

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A routine is a term, with a slot for each of its parts. The first slots are those of its parameters.
type routine struct {
	steps  []step
	result int
}

// A step works out one term from others.
type step struct {
	*logic.Term
	args []int
	// A recursive call is made only if its guard isn't false, and else would go on for ever. It is made ahead
	// of a guard that is blocked if one of its pieces is known: the arguments that are parts of parameters.
	guard  int // 0 if it has none
	pieces []int
}

// A frame is one call of a routine. Its arguments are nodes and not values, so it stays the same whatever fills the holes.
type frame struct {
	*routine
	nodes []*node
}

// A value is a number, or the index of a constructor with its fields. A list that isn't empty has two: its head and its tail.
type value struct {
	number int64
	parts  []*node
}

type state uint8

const (
	unevaluated state = iota
	blocked
	known
)

// A node is a value that is worked out when it is needed, and kept until a decision that it rests on is undone.
type node struct {
	step   *step
	frame  *frame
	callee *frame

	state state
	level int32 // of the last decision that its state rests on
	value
	why     levels  // that its value rests on
	blocker *hole   // to fill next; nil if no hole would help
	waiters []*node // that are blocked on it
}

// A machine evaluates nodes.
type machine struct {
	g        *vcgen.Generator
	routines map[*logic.Symbol]*routine // nil for a function that can't be run
	trail    [maxLevel + 1][]*node      // by level
	steps    int
	nodes    int
	depth    int
	guard    stack.Guard
}

// Past these, a value is blocked on no hole.
const (
	maxNodes   = 400_000
	maxNesting = 2_000
)

func (m *machine) compile(params []term, result term, recursions []vcgen.Call) *routine {
	r, slots := &routine{}, map[term]int{}
	add := func(t term) {
		if _, added := slots[t]; !added {
			slots[t] = len(r.steps)
			r.steps = append(r.steps, step{Term: t})
			for _, arg := range t.Args {
				r.steps[slots[t]].args = append(r.steps[slots[t]].args, slots[arg])
			}
		}
	}
	logic.Walk(slices.Concat(params, []term{result}), add)
	isPiece := func(arg term) bool {
		return !arg.IsInt() && len(arg.Args) > 0 && !logic.Any(arg, func(t term) bool { return t.Op == logic.OpApp && len(t.Args) > 0 || t.IsBuilt() })
	}
	b := m.g.Builder
	for i := 0; i < len(r.steps); i++ {
		call, guard := r.steps[i].Term, b.Bool(false)
		for _, made := range recursions {
			if f, _ := m.g.FuncOf(call.Symbol); f == made.Func && slices.Equal(call.Args, made.Keys) {
				guard = b.Or(guard, made.Path.Term(b))
			}
		}
		if guard.IsFalse() {
			continue
		}
		logic.Walk([]term{guard}, add)
		r.steps[i].guard = slots[guard]
		for _, arg := range call.Args {
			if isPiece(arg) {
				r.steps[i].pieces = append(r.steps[i].pieces, slots[arg])
			}
		}
	}
	m.steps += 8 * len(r.steps)
	r.result = slots[result]
	return r
}

func (m *machine) routineOf(symbol *logic.Symbol) *routine {
	r, met := m.routines[symbol]
	if met {
		return r
	}
	if f, isValue := m.g.FuncOf(symbol); f != nil && !isValue {
		if d := m.g.Definition(f, vcgen.Unbounded); d != nil {
			r = m.compile(vcgen.Terms(m.g.FormalsOf(f).Keys), d.Body, d.Calls)
		}
	}
	m.routines[symbol] = r
	return r
}

func (m *machine) enter(r *routine, args []*node) *frame {
	f := &frame{r, make([]*node, len(r.steps))}
	copy(f.nodes, args)
	m.nodes += len(r.steps) - len(args)
	return f
}

func (f *frame) at(slot int) *node {
	if f.nodes[slot] == nil {
		f.nodes[slot] = &node{step: &f.steps[slot], frame: f}
	}
	return f.nodes[slot]
}

// force leaves n known or blocked.
func (m *machine) force(n *node) {
	if n.state != unevaluated {
		return
	}
	m.steps++
	n.state, n.level, n.why, n.blocker = blocked, 0, levels{}, nil
	if m.depth >= maxNesting {
		return
	}
	m.depth++
	m.guard.Enter()
	v, isKnown := m.compute(n)
	m.guard.Leave()
	m.depth--
	if isKnown {
		n.state, n.value, n.level = known, v, int32(n.why.last())
	}
	if n.level > 0 {
		m.trail[n.level] = append(m.trail[n.level], n)
	}
}

// consult forces part, and makes the state of n rest on it. It reports whether part is known.
func (m *machine) consult(n, part *node) bool {
	m.force(part)
	n.level = max(n.level, part.level)
	if part.state == known {
		return true
	}
	const lookedBack = 8
	if !slices.Contains(part.waiters[max(0, len(part.waiters)-lookedBack):], n) {
		part.waiters = append(part.waiters, n)
	}
	if n.blocker == nil {
		n.blocker = part.blocker
	}
	return false
}

// read is the value of part, on which that of n then rests.
func (m *machine) read(n, part *node) (v value, isKnown bool) {
	if !m.consult(n, part) {
		return v, false
	}
	n.why.include(&part.why)
	return part.value, true
}

// fill decides a hole, at the next level.
func (m *machine) fill(h *hole, v value, level int) {
	h.state, h.value, h.level, h.why = known, v, int32(level), levels{}
	h.why.add(level)
	for pending := []*node{&h.node}; len(pending) > 0; {
		n := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], n.waiters...)
		if n.waiters = n.waiters[:0]; n.state == blocked {
			n.state = unevaluated
		}
	}
}

// empty undoes the last decision, which filled h.
func (m *machine) empty(h *hole) {
	for _, n := range m.trail[h.level] {
		if n.level == h.level {
			n.state = unevaluated
		}
	}
	m.steps += 4 + len(m.trail[h.level])/8
	m.trail[h.level] = m.trail[h.level][:0]
	h.state, h.level = blocked, 0
}
