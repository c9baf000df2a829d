package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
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
	var measure []term
	for turns := 0; turns < x.plan.Turns && x.followed <= x.plan.Work; {
		path, work := x.path, x.b.Work
		x.b.Spend()
		measure = x.beginTurn(l, x.newPremises(l), measure)
		if x.run(l.Body); x.dead {
			return
		}
		if f.parent == nil || len(l.Body) == 0 {
			x.followed += (x.b.Work - work + 2) / 3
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
	x.summariseLoop(l, carried, measure)
}

// worthProbing spaces out the costly question of whether a loop can go on: after
// turns 1, 2, 3, 4, 6, 8, 12, 16 and so on. Turns past the real last do no harm.
func worthProbing(turns int) bool {
	for turns%2 == 0 {
		turns /= 2
	}
	return turns <= 3
}

// newPremises makes one for each invariant, and then for the measure.
func (x *executor) newPremises(l *core.Loop) []*Premise {
	premises := make([]*Premise, len(l.Invariants)+1)
	for i, clause := range l.Invariants {
		premises[i] = x.newPremise(clause)
	}
	if l.Measure != nil {
		premises[len(l.Invariants)] = x.premiseAt(l.Measure.Site.Span)
	}
	return premises
}

// beginTurn checks the invariants, and that the measure has fallen since before. It gives the measure.
func (x *executor) beginTurn(l *core.Loop, premises []*Premise, before []term) (measure []term) {
	for i, clause := range l.Invariants {
		x.clause(clause, premises[i])
	}
	if p := premises[len(l.Invariants)]; p != nil {
		measure = x.measure(l.Measure, p)
	}
	if before != nil && measure != nil && x.watching() {
		x.goal(x.b.Not(Falls(x.b, before, measure, x.b.Eq)), Goal{Place: x.placeOf(l.Measure.Site), Span: l.Measure.Site.Span})
	}
	return measure
}

// summariseLoop runs one turn from an unknown state. The runs that leave in that turn are the ones
// that go on after the loop. An invariant is checked on entry and at the end of the turn, under one premise.
func (x *executor) summariseLoop(l *core.Loop, carried []*core.Var, before []term) {
	premises := x.newPremises(l)
	if x.beginTurn(l, premises, before); x.dead {
		return
	}
	x.cut()
	f, at := x.frame, x.spanOf(l.Span)
	loop := &Loop{Stmt: l, Span: at, Call: f.root, Ends: f.ends || f.fn.Role == core.RoleLibrary}
	written := x.writesIn(l, func(v *core.Var) bool { return f.vars[v.Index] != nil })
	loop.Context, loop.Entry = x.context(l, written), x.reserve()

	origin, entryHeaps := x.now(loopGap(f.fn), at), x.heaps
	loop.Born = origin.born
	places := x.forgetArrays(written, origin)
	headHeaps := x.heaps
	for _, v := range carried {
		old := Leaf{nameInLoop(v), v.Type, x.get(v)}
		old.Term = x.forget(old, written.vars[v], v.Ghost, origin)
		places = append(places, place{old, func() term { return x.get(v) }})
	}
	x.heaps = entryHeaps
	entry := readAll(places)
	x.heaps = headHeaps
	for i, v := range carried {
		f.set(v, places[len(places)-len(carried)+i].Term)
	}

	x.offTheRecord(func() { loop.Measure = x.beginTurn(l, premises, nil) })
	if !x.offRecord && !x.formula {
		loop.Func, loop.Vars, loop.Heaps = f.fn, slices.Clone(f.vars), x.heaps
		x.vc.Loops = append(x.vc.Loops, loop)
	}
	x.run(l.Body)
	x.beginTurn(l, premises, loop.Measure)
	next := entry
	if loop.Back = x.reached(); loop.Back != nil {
		next = readAll(places)
	}
	for i, p := range places {
		x.track(loop, p.Leaf, entry[i], next[i])
	}
	x.dead = true
}

func readAll(places []place) []term {
	values := make([]term, len(places))
	for i, p := range places {
		values[i] = p.read()
	}
	return values
}

// track adds to the loop's state the unknowns that stand for the leaves of one value.
func (x *executor) track(loop *Loop, head Leaf, entry, next term) {
	before, after := x.Leaves(nil, Leaf{Type: head.Type, Term: entry}), x.Leaves(nil, Leaf{Type: head.Type, Term: next})
	for i, leaf := range x.Leaves(nil, head) {
		if leaf.Term.Op == logic.OpApp && leaf.Term.Symbol.Born == loop.Born && !slices.ContainsFunc(loop.State, func(c Change) bool { return c.Term == leaf.Term }) {
			loop.State = append(loop.State, Change{leaf, before[i].Term, after[i].Term})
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

// context lists what l can't assign: first what it reads, then the function's parameters.
func (x *executor) context(l *core.Loop, written *writes) (leaves []Leaf) {
	for _, v := range slices.Concat(flow.Read(l), x.frame.fn.Params) {
		value := x.frame.vars[v.Index]
		if value == nil || written.vars[v] != nil && written.vars[v].whole {
			continue
		}
		for _, leaf := range x.Leaves(nil, Leaf{v.Name, v.Type, value}) {
			if leaf.Type.Kind == core.KindArray && !leaf.Type.Cell {
				leaves = append(leaves, Leaf{leaf.Name, core.SeqOf(leaf.Type.Elem), x.Load(x.heaps, leaf.Type, leaf.Term)})
				leaf = Leaf{"", core.I64, x.length(leaf.Type, leaf.Term)}
			}
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}
