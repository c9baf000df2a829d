package check

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
)

// FallsOff reports whether a run can reach the end of code without an Exit from
// a block around it. Of a function's body, it asks whether a path lacks a return.
// Like core.Validate it goes by structure alone, so an endless loop must be
// lowered with no test.
func FallsOff(code []core.Stmt) bool {
	f := flow{exited: map[*core.Block]bool{}}
	return f.list(code)
}

type flow struct {
	exited map[*core.Block]bool // the blocks that a reachable Exit leaves
	guard  stack.Guard
}

func (f *flow) list(code []core.Stmt) bool {
	f.guard.Enter()
	defer f.guard.Leave()
	for _, s := range code {
		if !f.completes(s) {
			return false
		}
	}
	return true
}

func (f *flow) completes(s core.Stmt) bool {
	switch s := s.(type) {
	case *core.Exit:
		f.exited[s.From] = true
		return false
	case *core.Block:
		return f.list(s.Body) || f.exited[s]
	case *core.Loop:
		f.list(s.Body)
		return false
	case *core.If:
		then, otherwise := f.list(s.Then), f.list(s.Else)
		return then || otherwise
	case *core.Nursery:
		return f.list(s.Body)
	}
	return true
}
