package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// A frame is one call under way. Its variables are changed in place, and a
// trail of old values lets a branch be undone in time proportional to its size.
type frame struct {
	fn     *core.Func
	layout *layout
	parent *frame
	depth  int

	vars    []symbolic.Value // nil where unassigned
	trail   []binding
	targets []*exitTarget

	root      *core.Call  // the call in the outermost frame that led here
	span      source.Span // of the call that made this frame, in the reader's text
	phase     phase
	quiet     bool // failures here are known not to happen, or are looked for elsewhere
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
	value symbolic.Value
}

type exitTarget struct {
	block    *core.Block
	mark     int
	arrivals []arrival
}

func (f *frame) set(v *core.Var, value symbolic.Value) {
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

func (f *frame) valuesOn(a arrival, vars []*core.Var) []symbolic.Value {
	values := make([]symbolic.Value, len(vars))
	for i, v := range vars {
		values[i] = f.vars[v.Index]
		if at, found := a.find(v); found {
			values[i] = a.changes[at].value
		}
	}
	return values
}

// A layout is what the executor works out once about a function.
type layout struct {
	// transient marks the variables that never need merging or undoing: one
	// statement assigns them, and they aren't read outside its innermost loop.
	transient []bool
	// visibleWrites lists the variables, Result apart, that the body assigns and
	// that the ensures or the caller can read.
	visibleWrites []*core.Var
}

func newLayout(f *core.Func) *layout {
	writes := make([]int, len(f.Vars))
	escapes := make([]bool, len(f.Vars))
	home := make([]core.Stmt, len(f.Vars)) // the innermost loop around the write
	for _, v := range slices.Concat(f.Params, f.Captures, []*core.Var{f.Result}) {
		writes[v.Index] = 2
	}
	around := map[core.Stmt]core.Stmt{} // the innermost loop around each statement
	f.Walk(func(s core.Stmt) {
		inner := around[s]
		if _, isLoop := s.(*core.Loop); isLoop {
			inner = s
		}
		for _, list := range core.Lists(s) {
			for _, child := range list {
				if inner != nil {
					around[child] = inner
				}
			}
		}
		for _, v := range core.Writes(s) {
			writes[v.Index]++
			home[v.Index] = around[s]
		}
	})
	read := func(operand core.Operand, loop core.Stmt) {
		v, ok := operand.(*core.Var)
		if !ok || home[v.Index] == nil {
			return
		}
		for loop != nil && loop != home[v.Index] {
			loop = around[loop]
		}
		escapes[v.Index] = escapes[v.Index] || loop == nil
	}
	f.Walk(func(s core.Stmt) {
		for _, operand := range core.Reads(s) {
			read(operand, s)
		}
	})
	for _, clause := range f.Ensures {
		read(clause.Value, nil)
	}
	l := &layout{transient: make([]bool, len(f.Vars)), visibleWrites: visibleWrites(f)}
	for i := range f.Vars {
		l.transient[i] = writes[i] == 1 && !escapes[i]
	}
	return l
}

func visibleWrites(f *core.Func) []*core.Var {
	visible := map[*core.Var]bool{}
	for _, clause := range f.Ensures {
		for _, v := range flow.Read(&core.Fact{Expr: clause.Expr}) {
			visible[v] = true
		}
	}
	return slices.DeleteFunc(flow.Assigned(f.Body), func(v *core.Var) bool {
		return v == f.Result || !v.InOut && !visible[v]
	})
}
