package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A Watcher looks on as a traced run is made. It may read any call that is under way,
// and must change nothing that it reads. The run is the same with it or without.
type Watcher interface {
	// Stepped follows each step.
	Stepped(step *Step)
	// Reaching precedes each Store, each read of an element, and each turn of a quantifier, the one that it doesn't take included.
	Reaching(s core.Stmt, in *Activation)
	// Quantified follows a quantifier.
	Quantified(s *core.Quantify, in *Activation)
	// Faulted follows a failure or an overflow that has stopped the run.
	Faulted(in *Activation)
}

// watchingSteps is about how many plain steps take as long as telling a Watcher of a statement.
const watchingSteps = 40

func (m *Machine) tellWatcher(kind StepKind, s core.Stmt) {
	m.fuel -= watchingSteps
	switch w, in := m.tracer.watcher, m.task.trace.call; {
	case w == nil:
	case kind == stepQuantified:
		w.Quantified(s.(*core.Quantify), in)
	default:
		w.Reaching(s, in)
	}
}

// The methods in this file are for a Watcher, and only while the call is under way.

func (a *Activation) frame() (*frame, []value.Value) {
	f := &a.task.frames[a.top]
	return f, a.task.stack[f.base:]
}

// Stmt is the statement that the call has reached, if any. A clause ends in a Check that is not part of the core.
func (a *Activation) Stmt() core.Stmt {
	f, _ := a.frame()
	return f.origin().stmt
}

// InOld reports whether that statement is inside an Old.
func (a *Activation) InOld() bool {
	f, _ := a.frame()
	return f.origin().old
}

// Read is the value of x as that statement sees it. x must have been assigned.
func (a *Activation) Read(x core.Operand) value.Value {
	if v, isVar := x.(*core.Var); isVar && a.InOld() {
		then, _ := a.OnEntry(v)
		return then
	}
	return a.present(x)
}

func (a *Activation) present(x core.Operand) value.Value {
	f, regs := a.frame()
	// A call's first step comes before its parameters are copied.
	if v, isVar := x.(*core.Var); isVar && f.pc == 0 && slices.Contains(a.Func.Params, v) {
		return f.fn.argument(regs, slices.Index(a.Func.Params, v))
	}
	return f.fn.read(regs, x)
}

// OnEntry is the value of v in an Old that has been reached, and whether that is kept apart from its present one.
func (a *Activation) OnEntry(v *core.Var) (then value.Value, isApart bool) {
	f, regs := a.frame()
	if f.fn.onEntry == nil {
		return f.fn.read(regs, v), false
	}
	return f.fn.onEntry.read(regs, v), f.fn.onEntry.slots[v.Index] != f.fn.slots[v.Index]
}

// Scope lists the named variables that have a value, in the order of their declarations. One that is shadowed is left out.
func (a *Activation) Scope() (scope []Binding) {
	f, regs := a.frame()
	var vars []*core.Var
	if in := f.fn.code[f.pc]; in.op == opTrace && f.fn.probes[in.b].kind == StepAssign {
		vars = append(vars, f.fn.probes[in.b].variable)
	}
	if f.pc >= f.fn.returnAt {
		vars = append(vars, a.Func.Result)
	}
	for s := f.origin().scope; s != nil; s = s.outer {
		vars = append(vars, s.variable)
	}
	seen := map[string]struct{}{"": {}}
	for _, v := range slices.Concat(vars, a.Func.Params, a.Func.Captures) {
		if flag, isGhost := f.fn.ghosts[v]; firstSight(seen, v.Name) && (!isGhost || regs[flag].N == 0) {
			scope = append(scope, Binding{a.Func, v, a.present(v)})
		}
	}
	slices.SortFunc(scope, func(x, y Binding) int { return a.rank(x.Var) - a.rank(y.Var) })
	return scope
}

func (a *Activation) rank(v *core.Var) int {
	if v == a.Func.Result {
		return len(a.Func.Vars)
	}
	return v.Index
}
