package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
)

// A layout is what the executor works out once about a function.
type layout struct {
	// transient marks the variables that never need merging or undoing: one
	// statement assigns them, and they aren't read outside its innermost loop.
	transient []bool
	// visibleWrites lists the variables, Result apart, that the body assigns and
	// that the ensures or the caller can read.
	visibleWrites []*core.Var

	arrays    []*core.Type // the types of the arrays that its variables can reach
	makes     []*core.Func // the functions that it makes values of
	loops     bool
	specifies bool // it has a hint
	// onlyCalls is whether it can fail, or not return, only in what it calls.
	onlyCalls bool
}

func newLayout(f *core.Func) *layout {
	l, writes := &layout{transient: make([]bool, len(f.Vars))}, make([]int, len(f.Vars))
	for _, v := range slices.Concat(f.Params, f.Captures, []*core.Var{f.Result}) {
		writes[v.Index] = 2
	}
	l.survey(f, writes)
	l.visibleWrites = visibleWrites(f)
	seen := map[*core.Type]bool{}
	for i, v := range f.Vars {
		if l.transient[i] = writes[i] == 1; !seen[v.Type] {
			seen[v.Type], l.arrays = true, append(l.arrays, arrayTypes(v.Type)...)
		}
	}
	if l.loops {
		l.findEscapes(f)
	}
	return l
}

// findEscapes unmarks the variables that are read outside the innermost loop around their write.
func (l *layout) findEscapes(f *core.Func) {
	home := make([]core.Stmt, len(f.Vars)) // that loop
	around := map[core.Stmt]core.Stmt{}    // the innermost loop around each statement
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
		l.transient[v.Index] = l.transient[v.Index] && loop != nil
	}
	f.Walk(func(s core.Stmt) {
		for _, operand := range core.Reads(s) {
			read(operand, s)
		}
	})
	for _, clause := range f.Ensures {
		read(clause.Value, nil)
	}
}

// survey also counts the writes of each variable.
func (l *layout) survey(f *core.Func, writes []int) {
	l.specifies = f.HasHints()
	l.onlyCalls = len(f.Ensures) == 0 && f.Measure == nil
	f.Walk(func(s core.Stmt) {
		switch s := s.(type) {
		case *core.Loop:
			l.loops = true
		case *core.MakeClosure:
			l.makes = append(l.makes, s.Func)
		case *core.Call:
			l.onlyCalls = l.onlyCalls && (s.Func != nil || s.Closure.TypeOf().Pure)
		case *core.Effect:
			l.onlyCalls = false
		}
		l.onlyCalls = l.onlyCalls && len(flow.Sites(s)) == 0
		for _, v := range core.Writes(s) {
			writes[v.Index]++
		}
	})
}

func visibleWrites(f *core.Func) []*core.Var {
	visible := make([]bool, len(f.Vars))
	for _, clause := range f.Ensures {
		for _, v := range flow.Read(&core.Fact{Expr: clause.Expr}) {
			visible[v.Index] = true
		}
	}
	return slices.DeleteFunc(flow.Assigned(f.Body), func(v *core.Var) bool {
		return v == f.Result || !v.InOut && !visible[v.Index]
	})
}
