package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// Sequences and records are values, but copying one at each write would make
// every loop quadratic. So an object carries a mark, Owned, that says nothing
// else holds it. A write goes in place when the variable's object, and each one
// on the way down, has the mark; any other is copied first. To share an object
// is to clear its mark, and it never comes back.
//
// Sharing at every read would be correct, and as slow as copying. This file
// finds the reads that needn't share:
//
//   - A move: the variable isn't read again, so the mark goes with the value.
//   - A borrow: a parameter that isn't InOut only looks at its argument, and the
//     caller can't write meanwhile. Whatever keeps a borrowed value shares it.
//   - A view: a variable assigned once, from another or from a part of one, which
//     is its root. It borrows too, unless the root is written or moved while the
//     view is still needed: then it is exposed, and shares from the start.
//   - A write-back: `t = s.xs; t = append(t, x); s.xs = t`. The view t may change
//     its object, because the one other holder is about to be overwritten. The
//     machine confirms that when it gets there.
//
// An array owns its items as a variable does. Any two arrays may be one, so what
// is read from any of them is a view of one root, the heap, which every store
// through an array disturbs, and every call that could make one.
type ownership struct {
	*survey
	heap       *core.Var   // nil if tasks may run in the middle of the function
	root       []*core.Var // by Var.Index; nil unless it is a view
	hasViews   []bool
	exposed    []bool
	moves      map[use]bool
	writeBacks map[core.Stmt][]writeBack // by the statement that changes the view
	restores   map[use]bool              // the statements that then put it back
	onLoan     map[use]bool              // the statements after which it holds a call's change, not yet put back
}

type use struct {
	stmt core.Stmt
	of   *core.Var
}

func ownable(x core.Operand) (*core.Var, bool) {
	v, ok := x.(*core.Var)
	return v, ok && (v.Type.Kind == core.KindSeq || v.Type.Kind == core.KindRecord)
}

func analyseOwnership(s *survey, mode mode) *ownership {
	n := len(s.fn.Vars)
	o := &ownership{survey: s, root: make([]*core.Var, n+1), hasViews: make([]bool, n+1), exposed: make([]bool, n)}
	if !slices.ContainsFunc(s.fn.Vars, func(v *core.Var) bool { _, ok := ownable(v); return ok }) {
		return o
	}
	o.moves, o.restores, o.onLoan = map[use]bool{}, map[use]bool{}, map[use]bool{}
	o.writeBacks = map[core.Stmt][]writeBack{}
	o.heap = &core.Var{Index: n}
	candidates := map[*core.Var][]writeBack{}
	for _, list := range s.lists {
		for i, stmt := range list {
			if _, joins := stmt.(*core.Nursery); joins {
				o.heap = nil
			}
			for _, w := range findWriteBacks(stmt, list[i+1:]) {
				candidates[w.view] = append(candidates[w.view], w)
			}
		}
	}
	s.fn.Walk(func(stmt core.Stmt) {
		if assign, ok := stmt.(*core.Assign); ok && s.definition[assign.Dst.Index] == assign {
			o.findView(assign, candidates[assign.Dst])
		}
	})
	visitLiveness(s.fn, mode&inspecting != 0, o.decide)
	return o
}

// findView makes a view of the variable that s first assigns, if its other writes are all write-backs.
func (o *ownership) findView(s *core.Assign, candidates []writeBack) {
	v, ok := ownable(s.Dst)
	if !ok || o.given[v.Index] || v == o.fn.Result || (s.Op != core.OpMove && s.Op != core.OpField && s.Op != core.OpIndex) {
		return
	}
	root, ok := ownable(s.Args[0])
	if isArray(s.Args[0].TypeOf()) {
		root, ok = o.heap, o.heap != nil
	}
	if !ok {
		return
	}
	if o.root[root.Index] != nil {
		root = o.root[root.Index]
	}
	candidates = slices.DeleteFunc(candidates, func(w writeBack) bool { return o.rootOf(w) != root })
	writes := 1
	for _, w := range candidates {
		if w.inPlace() {
			writes++
		}
	}
	if writes != o.writes[v.Index] || root == v {
		return
	}
	o.root[v.Index], o.hasViews[root.Index] = root, true
	for _, w := range candidates {
		o.writeBacks[w.change] = append(o.writeBacks[w.change], w)
		if w.inPlace() {
			o.restores[use{w.restore, v}] = true
		}
		for _, meanwhile := range w.between {
			o.onLoan[use{meanwhile, v}] = true
		}
		_, o.onLoan[use{w.change, v}] = w.change.(*core.Call)
	}
}

func (o *ownership) rootOf(w writeBack) *core.Var {
	if store, ok := w.restore.(*core.Store); ok && store.ThroughArray() {
		return o.heap
	}
	return w.home
}

// owns reports whether the mark on v's object, if it has one, is v's to use.
func (o *ownership) owns(v *core.Var) bool {
	borrowed := o.given[v.Index] && !v.InOut && o.writes[v.Index] == 0
	return !borrowed && o.root[v.Index] == nil
}

// kept lists the operands of s whose values outlive it, inside its result or elsewhere.
func (o *ownership) kept(s core.Stmt) []core.Operand {
	switch s := s.(type) {
	case *core.Assign:
		switch s.Op {
		case core.OpMove:
			if o.root[s.Dst.Index] == nil {
				return s.Args
			}
		case core.OpConcat, core.OpMakeSeq, core.OpFill, core.OpSlice, core.OpAppend, core.OpPrepend, core.OpMakeRecord, core.OpMakeVariant:
			return s.Args
		}
	case *core.Store:
		return []core.Operand{s.Value}
	case *core.MakeClosure:
		return s.Captures
	case *core.Effect:
		if s.Kind == core.EffectSend {
			return s.Args
		}
	}
	return nil
}

// decide finds the moves of s, and the views that s exposes. needed holds the
// variables whose present values are read after s.
func (o *ownership) decide(s core.Stmt, needed *liveSet) {
	reads := core.Reads(s)
	for _, x := range o.kept(s) {
		v, ok := ownable(x)
		if !ok || needed.has(v) || (!o.owns(v) && !o.restores[use{s, v}]) {
			continue
		}
		_, seen := o.moves[use{s, v}]
		o.moves[use{s, v}] = !seen // an operand that is kept twice has two holders
		o.disturb(v, s, reads, needed)
	}
	switch s := s.(type) {
	case *core.Store:
		if s.ThroughArray() {
			o.disturb(o.heap, s, reads, needed)
		} else {
			o.disturb(s.Var, s, reads, needed)
		}
	case *core.Effect:
		o.disturb(o.heap, s, nil, needed) // other tasks run while it waits
	case *core.Call:
		for _, v := range core.Writes(s)[1:] {
			o.disturb(v, s, reads, needed)
		}
		if o.heap != nil && o.hasViews[o.heap.Index] && slices.ContainsFunc(reads, leadsToHeap) {
			o.disturb(o.heap, s, reads, needed)
		}
	}
	for _, w := range o.writeBacks[s] {
		o.disturb(o.rootOf(w), s, reads, needed)
	}
}

// leadsToHeap reports whether a callee that is given x could write to an array, or let another task do so.
func leadsToHeap(x core.Operand) bool {
	return x.TypeOf().Contains(func(t *core.Type) bool { return isReference(t) || t.Kind == core.KindFunc })
}

// disturb exposes the views that could see s change root's object.
func (o *ownership) disturb(root *core.Var, s core.Stmt, reads []core.Operand, needed *liveSet) {
	if root == nil || !o.hasViews[root.Index] {
		return
	}
	for _, x := range reads {
		if v, ok := ownable(x); ok && o.root[v.Index] == root && !o.reclaims(s, v) && !o.restores[use{s, v}] {
			o.exposed[v.Index] = true
		}
	}
	for v := range needed.all {
		if o.root[v.Index] == root && !o.onLoan[use{s, v}] {
			o.exposed[v.Index] = true
		}
	}
}

func (o *ownership) reclaims(s core.Stmt, v *core.Var) bool {
	return slices.ContainsFunc(o.writeBacks[s], func(w writeBack) bool { return w.view == v })
}

// yields reports whether s may have the mark on its operand v.
func (o *ownership) yields(s core.Stmt, v *core.Var) bool {
	return o.moves[use{s, v}] || o.reclaims(s, v)
}

// borrows reports whether v may hold what it is assigned without sharing it.
func (o *ownership) borrows(v *core.Var) bool { return o.root[v.Index] != nil && !o.exposed[v.Index] }
