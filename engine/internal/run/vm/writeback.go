package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A writeBack says that once view has been changed, it replaces the part of home at path.
type writeBack struct {
	view, home *core.Var
	path       []core.Step
	change     core.Stmt
	between    []core.Stmt // a call's earlier stores
	restore    core.Stmt   // nil if the change itself assigns home
}

// inPlace reports whether the changed value lands in the view's own variable.
func (w writeBack) inPlace() bool {
	assign, ok := w.change.(*core.Assign)
	return !ok || assign.Dst == w.view
}

// findWriteBacks lists the operands that change may alter and that the statements after it then store.
func findWriteBacks(change core.Stmt, after []core.Stmt) []writeBack {
	var found []writeBack
	switch s := change.(type) {
	case *core.Assign:
		found = reshapeWriteBack(s, after)
	case *core.Call:
		found = callWriteBacks(s, after)
	}
	return slices.DeleteFunc(found, func(w writeBack) bool { return !w.undisturbed() })
}

func reshapeWriteBack(s *core.Assign, after []core.Stmt) []writeBack {
	if !reshapes(s) {
		return nil
	}
	view, ok := ownable(s.Args[0])
	if !ok || s.Op == core.OpPrepend {
		view, ok = ownable(s.Args[len(s.Args)-1])
	}
	if !ok {
		return nil
	}
	w := writeBack{view: view, home: s.Dst, change: s}
	if len(after) > 0 {
		if stored, home, path := storeOf(after[0]); stored == s.Dst && home != s.Dst {
			w.home, w.path, w.restore = home, path, after[0]
		}
	}
	return []writeBack{w}
}

// callWriteBacks takes the stores of InOut arguments that follow a call, unless an earlier one may overlap.
func callWriteBacks(s *core.Call, after []core.Stmt) []writeBack {
	inOut := core.Writes(s)[1:]
	var found, stores []writeBack
	for i, next := range after[:min(len(after), len(inOut))] {
		stored, home, path := storeOf(next)
		if store, ok := next.(*core.Store); ok && store.ThroughArray() {
			break // the callee might see the array meanwhile
		}
		if !slices.Contains(inOut, stored) || slices.Contains(inOut, home) {
			break
		}
		w := writeBack{stored, home, path, s, after[:i], next}
		if _, ok := ownable(stored); ok && stored != s.Dst && home != s.Dst && !slices.ContainsFunc(stores, w.mayOverlap) {
			found = append(found, w)
		}
		stores = append(stores, w)
	}
	return found
}

func (w writeBack) mayOverlap(other writeBack) bool {
	for i := range min(len(w.path), len(other.path)) {
		if w.path[i].Index == nil && w.path[i].Field != other.path[i].Field {
			return false
		}
	}
	return w.home == other.home
}

// undisturbed reports whether nothing looks at home, or moves the path, between the change and the store.
func (w writeBack) undisturbed() bool {
	if occurrences(w.change, w.home) > 0 || occurrences(w.change, w.view) > 1 {
		return false
	}
	written := core.Writes(w.change)
	for _, earlier := range w.between {
		if occurrences(earlier, w.view) > 0 {
			return false
		}
		written = append(written, core.Writes(earlier)...)
	}
	return !slices.ContainsFunc(w.path, func(step core.Step) bool {
		index, isVar := step.Index.(*core.Var)
		return isVar && slices.Contains(written, index)
	})
}

// storeOf takes apart a statement that overwrites a variable, or part of its value, with another.
func storeOf(s core.Stmt) (stored, home *core.Var, path []core.Step) {
	switch s := s.(type) {
	case *core.Store:
		if v, ok := s.Value.(*core.Var); ok {
			return v, s.Var, s.Path
		}
	case *core.Assign:
		if s.Op == core.OpMove {
			v, _ := s.Args[0].(*core.Var)
			return v, s.Dst, nil
		}
	}
	return nil, nil, nil
}

// reshapes reports whether s makes a sequence by changing one, in place if it is owned.
func reshapes(s *core.Assign) bool {
	switch s.Op {
	case core.OpAppend, core.OpPrepend, core.OpSlice, core.OpConcat:
		return s.Dst.Type.Kind == core.KindSeq
	}
	return false
}

func occurrences(s core.Stmt, v *core.Var) int {
	count := 0
	for _, x := range core.Reads(s) {
		if x == v {
			count++
		}
	}
	return count
}
