package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// loop follows as many turns as the plan allows, and summarises the rest.
func (x *executor) loop(l *core.Loop) {
	f := x.frame
	var carried, locals []*core.Var
	for _, v := range flow.Assigned(l) {
		switch {
		case f.layout.transient[v.Index]:
		case f.vars[v.Index] != nil:
			carried = append(carried, v)
		default:
			locals = append(locals, v)
		}
	}
	for turns := 0; turns < x.plan.Turns && x.followed <= x.plan.Work; {
		path, work := x.path, x.space.Work
		x.space.Spend()
		x.clauses(l.Invariants)
		if x.run(l.Body); x.dead {
			return
		}
		if f.parent == nil || len(l.Body) == 0 {
			x.followed += x.space.Work - work
		}
		for _, v := range locals {
			f.set(v, nil)
		}
		if x.path != path {
			turns++
			if worthProbing(turns) || turns == x.plan.Turns {
				if x.prune(); x.dead {
					return
				}
			}
		}
	}
	x.summariseLoop(l, carried)
}

// worthProbing spaces out the costly question of whether a loop can go on: after
// turns 1, 2, 3, 4, 6, 8, 12, 16 and so on. Turns past the real last do no harm.
func worthProbing(turns int) bool {
	for turns%2 == 0 {
		turns /= 2
	}
	return turns <= 3
}

// summariseLoop runs one turn from an unknown state. The runs that leave in that
// turn are the ones that go on after the loop.
func (x *executor) summariseLoop(l *core.Loop, carried []*core.Var) {
	if x.clauses(l.Invariants); x.dead {
		return
	}
	x.cut()
	f, at := x.frame, x.spanOf(l.Span)
	loop := &Loop{Stmt: l, Span: at, Call: f.root, Entry: x.here(), Ends: f.ends || f.fn.Role == core.RoleLibrary, Context: x.context(l)}
	loop.Origin = x.space.Now(loopGap(f.fn), at)
	entryHeap, entry := x.heap, x.valuesOf(carried)
	written := x.forgetArrays(l, loop.Origin)
	for _, v := range carried {
		f.set(v, x.space.Fresh(v.Type, nameInLoop(v), loop.Origin))
	}
	headHeap, head := x.heap, x.valuesOf(carried)
	loop.picks, loop.Invariants = x.group(), x.group()
	loop.Body = len(x.vc.Facts)
	for _, v := range carried {
		x.held(v.Type, x.get(v))
	}
	// The written invariants are checked on entry and at the end of each turn.
	x.quietly(func() { x.clauses(l.Invariants) })
	loop.Measure = x.measure(l.Measure)
	if !x.offRecord {
		x.vc.Loops = append(x.vc.Loops, loop)
	}

	x.run(l.Body)
	x.clauses(l.Invariants)
	next := head
	if loop.Back = x.reached(); loop.Back != nil {
		next = x.valuesOf(carried)
	}
	loop.track(entry, head, next)
	x.trackSequences(loop, entry, head, next)
	for _, v := range written {
		xs := x.get(v).(symbolic.Array)
		in := func(heap *symbolic.Heap) *symbolic.Seq { return x.space.Contents(heap, v.Type.Elem, xs) }
		loop.sequences = append(loop.sequences, sequenceChange{in(entryHeap), in(headHeap), in(x.heap)})
	}
	loop.done = x.space.Now("", at).Born
	x.dead = true
}

// track adds the leaves of one value to the loop's state.
func (l *Loop) track(entry, head, next symbolic.Value) {
	before, during, after := symbolic.Leaves(nil, entry), symbolic.Leaves(nil, head), symbolic.Leaves(nil, next)
	for i, leaf := range during {
		// An enum's tag is also its ID, and an enum of one variant has no unknown at all.
		if leaf.Term.Op == logic.OpApp && !slices.ContainsFunc(l.State, func(c Change) bool { return c.Head == leaf.Term }) {
			l.State = append(l.State, Change{before[i].Term, leaf.Term, after[i].Term, leaf.Quantity && len(leaf.Term.Args) == 0})
		}
	}
}

// A sequenceChange is a sequence that a loop assigns, at the moments of a Change.
type sequenceChange struct{ entry, head, next *symbolic.Seq }

func (x *executor) trackSequences(loop *Loop, entry, head, next symbolic.Value) {
	switch head := head.(type) {
	case *symbolic.Seq:
		loop.sequences = append(loop.sequences, sequenceChange{entry.(*symbolic.Seq), head, next.(*symbolic.Seq)})
	case symbolic.Record:
		for i := range head {
			x.trackSequences(loop, entry.(symbolic.Record)[i], head[i], next.(symbolic.Record)[i])
		}
	}
}

// findPositions fills in each loop's Positions, once the run is over.
func (x *executor) findPositions() {
	const mostPositions = 3
	var unknowns []*logic.Term
	logic.Walk(x.space.Indexes, func(t *logic.Term) {
		if t.Op == logic.OpApp && len(t.Args) == 0 && !t.IsBool() {
			unknowns = append(unknowns, t)
		}
	})
	for _, loop := range x.vc.Loops {
		for _, at := range unknowns {
			if len(loop.Positions) == mostPositions || x.space.OriginOf(at.Symbol).Born <= loop.done {
				continue
			}
			loop.Positions = append(loop.Positions, at)
			for _, xs := range loop.sequences {
				loop.track(x.space.At(xs.entry, at), x.space.At(xs.head, at), x.space.At(xs.next, at))
			}
		}
	}
}

func loopGap(f *core.Func) string {
	if f.Role == core.RoleLibrary {
		return fmt.Sprintf("not enough is known about the result of `%s`", f.Name)
	}
	return "no invariant strong enough was found for the loop"
}

// nameInLoop names a variable that may be one of the front end's own, such as a hidden counter.
func nameInLoop(v *core.Var) string {
	if v.Name == "" {
		return "index"
	}
	return v.Name
}

func (x *executor) valuesOf(vars []*core.Var) symbolic.Record {
	values := make(symbolic.Record, len(vars))
	for i, v := range vars {
		values[i] = x.get(v)
	}
	return values
}

// context lists the unknown quantities that l can't change: first those that it
// reads, then the function's parameters.
func (x *executor) context(l *core.Loop) []*logic.Term {
	var quantities []*logic.Term
	assigned := flow.Assigned(l)
	for _, v := range slices.Concat(flow.Read(l), x.frame.fn.Params) {
		if x.frame.vars[v.Index] == nil || slices.Contains(assigned, v) {
			continue
		}
		for _, q := range symbolic.Quantities(x.get(v)) {
			if q.Op != logic.OpConst && !slices.Contains(quantities, q) {
				quantities = append(quantities, q)
			}
		}
	}
	return quantities
}

// forgetArrays makes unknown the elements that l may write: those of the arrays
// that it names, if it names them all and plainly, else those of every array.
// It lists the variables that name them.
func (x *executor) forgetArrays(l *core.Loop, origin *symbolic.Origin) []*core.Var {
	assigned := flow.Assigned(l)
	var written []*core.Var
	plain := true
	core.Walk([]core.Stmt{l}, func(s core.Stmt) {
		switch s := s.(type) {
		case *core.Call:
			plain = plain && !x.graph.CodeHas(s, flow.WritesArrays)
		case *core.Store:
			if s.ThroughArray() && !slices.Contains(written, s.Var) {
				written = append(written, s.Var)
			}
			plain = plain && (!s.ThroughArray() || len(s.Path) == 1 && !slices.Contains(assigned, s.Var))
		}
	})
	if !plain {
		x.heap = x.space.UnknownHeap(origin)
		return nil
	}
	for _, v := range written {
		x.heap = x.space.Overwrite(x.heap, v.Type.Elem, x.get(v).(symbolic.Array), x.space.UnknownContents(v.Type, v.Name, origin))
	}
	return written
}
