package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A frame is one call under way. Its variables are changed in place, and a
// trail of old values lets a branch be undone in time proportional to its size.
type frame struct {
	fn     *core.Func
	layout *layout
	parent *frame
	depth  int

	vars    []term // nil where unassigned
	trail   []binding
	targets []*exitTarget

	entry      []term // the arguments, then the captures
	entryHeaps Heaps
	measure    []term
	premise    *Premise // what the summary of this call rests on, if anything

	root      *core.Call  // the call in the outermost frame that led here
	span      source.Span // of the call that made this frame, in the reader's text
	phase     phase
	safe      bool // this call is known not to fail, if premise stands
	ends      bool // this call is known to end
	inherited bool // overflows here are reported on another function
}

type phase uint8

const (
	inRequires phase = iota
	inBody
	inEnsures
)

type binding struct {
	v     *core.Var
	value term
}

type exitTarget struct {
	block    *core.Block
	mark     int
	arrivals []arrival
}

func (x *executor) newFrame(f *core.Func) *frame {
	x.followed += len(f.Vars) / 8
	layout := x.layoutOf(f)
	for _, t := range layout.arrays {
		x.heapIndex(x.heaps.all, t)
	}
	return &frame{fn: f, layout: layout, vars: make([]term, len(f.Vars))}
}

// begin gives the frame its arguments, and then its captures.
func (f *frame) begin(inputs []term, heaps Heaps) {
	f.entry, f.entryHeaps = inputs, heaps
	for i, v := range slices.Concat(f.fn.Params, f.fn.Captures) {
		f.vars[v.Index] = inputs[i]
	}
}

func (f *frame) set(v *core.Var, value term) {
	if !f.layout.transient[v.Index] {
		f.trail = append(f.trail, binding{v, f.vars[v.Index]})
	}
	f.vars[v.Index] = value
}

func (f *frame) rewind(mark int) {
	for _, old := range slices.Backward(f.trail[mark:]) {
		f.vars[old.v.Index] = old.value
	}
	f.trail = f.trail[:mark]
}

// changesSince lists the present values of the variables set since mark.
func (f *frame) changesSince(mark int) []binding {
	changes := make([]binding, 0, len(f.trail)-mark)
	for _, old := range f.trail[mark:] {
		changes = append(changes, binding{old.v, f.vars[old.v.Index]})
	}
	slices.SortFunc(changes, func(a, b binding) int { return a.v.Index - b.v.Index })
	return slices.CompactFunc(changes, func(a, b binding) bool { return a.v == b.v })
}

func (a arrival) find(v *core.Var) (int, bool) {
	return slices.BinarySearchFunc(a.changes, v, func(c binding, v *core.Var) int { return c.v.Index - v.Index })
}

// survivors lists the changed variables that can have a value on every arrival.
// The others can't be read afterwards.
func (f *frame) survivors(arrivals []arrival) []*core.Var {
	var vars []*core.Var
	for i, a := range arrivals {
		for _, change := range a.changes {
			if f.vars[change.v.Index] != nil || i == 0 && changedByAll(arrivals, change.v) {
				vars = append(vars, change.v)
			}
		}
	}
	slices.SortFunc(vars, func(a, b *core.Var) int { return a.Index - b.Index })
	return slices.Compact(vars)
}

func changedByAll(arrivals []arrival, v *core.Var) bool {
	for _, a := range slices.Backward(arrivals) {
		if _, found := a.find(v); !found {
			return false
		}
	}
	return true
}

func (f *frame) valuesOn(a arrival, vars []*core.Var) []term {
	values := make([]term, len(vars))
	for i, v := range vars {
		values[i] = f.vars[v.Index]
		if at, found := a.find(v); found {
			values[i] = a.changes[at].value
		}
	}
	return values
}
