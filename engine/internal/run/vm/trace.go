package vm

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A StepKind says what a Step shows.
type StepKind uint8

// The kinds of step, with what each holds in Values.
const (
	StepCall   StepKind = iota // the arguments
	StepAssign                 // the variable
	StepBranch                 // nothing; Holds is the condition
	StepTurn                   // nothing: a loop starts a turn
	StepEffect                 // the arguments, then the result
	StepClause                 // the witnesses of a false one; Holds is the condition
	StepReturn                 // the result
	StepGuard                  // as StepBranch, of a match arm's guard; Span is the pattern
	StepArm                    // the value of the arm taken by an `if` or a `match`

	stepComparison // kept aside in case its clause fails
	stepCompared   // the answer to that comparison
	stepArrays     // an assignment of each array that has changed under another name
	stepReaching   // see Watcher
	stepQuantified
)

// A Step is one thing that the reader's code did. Library code takes no steps but its effects.
type Step struct {
	Number int // counted from 0
	Kind   StepKind
	In     *Activation
	Span   source.Span
	Values []Datum
	Holds  bool
	Effect core.EffectKind
	Site   *core.Site // of a clause
	// Comparisons are those that a false clause made, in order. Under a
	// quantifier they are those of its last turn.
	Comparisons []Comparison
}

// An Activation is one call of a function.
type Activation struct {
	Func   *core.Func
	Args   []Datum
	Caller *Activation // nil for the outermost call
	From   source.Span // where the caller made it
	Depth  int         // 0 for the outermost call
	// ForClause is whether the caller made it in a clause or a measure.
	ForClause bool
	// Start and End are the numbers of its first step and its return. End is 0 if it was not seen to return.
	Start, End int

	// These last until it returns.
	Watched any // belongs to the Watcher
	arrays  []shownArray
	task    *task
	top     int // its frame
}

// A Datum is a value as it was at one step.
type Datum struct {
	Name    string      // of its variable, if that has one
	Var     *core.Var   // nil for a constant
	Span    source.Span // of the expression that computed an operand, if known
	Type    *core.Type
	Value   value.Value
	Clipped bool // the ends of long strings, sequences and arrays in it are left out
}

// A Comparison is Left Op Right, as in the core: `a > b` is `b < a`.
type Comparison struct {
	Span        source.Span
	Op          core.Op
	Left, Right Datum
	Holds       bool
}

// A taskTrace is what tracing knows of one task.
type taskTrace struct {
	depth    int         // calls under way, without library code
	call     *Activation // the innermost; nil until this task makes one
	compared []madeComparison
}

type madeComparison struct {
	Comparison
	stmt *core.Assign
	in   *Activation
}

// observingSteps is about how many plain steps take as long as watching one.
const observingSteps = 200

func (m *Machine) observe(fn *function, regs []value.Value, p probe) {
	if fn.source == m.program.source.Finish {
		return
	}
	t, at := &m.task.trace, m.task.frames[m.task.top].origin()
	if p.kind == stepReaching || p.kind == stepQuantified {
		m.tellWatcher(p.kind, at.stmt)
		return
	}
	m.fuel -= observingSteps
	step := Step{Kind: p.kind, In: t.call, Span: cmp.Or(p.span, at.span)}
	show := func(x core.Operand) Datum { return m.datum(x, fn.read(regs, x)) }
	switch p.kind {
	case StepCall:
		for i, param := range fn.source.Params {
			step.Values = append(step.Values, m.datum(param, fn.argument(regs, i)))
		}
		t.call = m.activate(fn.source, step.Values)
		for i, arg := range step.Values {
			t.call.follow(arg, fn.argument(regs, i))
		}
		step.In = t.call
		t.depth++
	case StepReturn:
		step.Values = []Datum{show(fn.source.Result)}
		step.Span = fn.source.NameSpan
		m.tracer.noteReturn(t.call)
		m.take(step)
		t.leave()
		m.tracer.call = m.activation()
		return
	case StepAssign:
		step.Values = []Datum{show(p.variable)}
		t.call.follow(step.Values[0], fn.read(regs, p.variable))
	case StepArm:
		step.Values = []Datum{show(p.variable)}
	case stepArrays:
		m.observeArrays(step)
		return
	case StepBranch, StepGuard:
		step.Holds = fn.read(regs, at.stmt.(*core.If).Cond).Bool()
	case StepClause:
		check := at.stmt.(*core.Check)
		step.Site, step.Holds = check.Site, fn.read(regs, check.Cond).Bool()
		if made := t.takeComparisons(at.span); !step.Holds {
			step.Comparisons = made
			for _, w := range m.witnessesOf(check.Site) {
				step.Values = append(step.Values, m.datum(w.Var, w.Value))
			}
		} else if !isContract(check.Site.Kind) {
			return
		}
	case stepComparison:
		s := at.stmt.(*core.Assign)
		made := Comparison{Span: s.Span, Op: s.Op, Left: show(s.Args[0]), Right: show(s.Args[1])}
		made.Left.Span, made.Right.Span = p.sides[0], p.sides[1]
		t.noteComparison(s, made)
		return
	case stepCompared:
		t.compared[len(t.compared)-1].Holds = fn.read(regs, at.stmt.(*core.Assign).Dst).Bool()
		return
	}
	m.take(step)
}

// observeStop notes the operands of an operation that has faulted or overflowed.
func (m *Machine) observeStop(end End) {
	if m.tracer == nil || end != Failed && end != Overflowed && end != Invalid {
		return
	}
	if in := m.activation(); in != nil && m.tracer.watcher != nil {
		m.tracer.watcher.Faulted(in)
	}
	f := &m.task.frames[m.task.top]
	if f.fn.source.Role == core.RoleLibrary {
		return
	}
	var operands []core.Operand
	switch s := f.origin().stmt.(type) {
	case *core.Assign:
		operands = s.Args
	case *core.Store:
		operands = append(operands, s.Var)
		for _, step := range s.Path {
			operands = append(operands, step.Index)
		}
	}
	spans, in := producers(f.fn.source), f.fn.code[f.pc]
	for _, x := range operands {
		// A result that is too wide is found so only once it is written, perhaps over an operand.
		if v, ok := x.(*core.Var); ok && (in.op != opFit || f.fn.slots[v.Index].reg != in.a) {
			d := m.datum(v, f.fn.read(m.task.stack[f.base:], v))
			d.Span = spans[v]
			m.tracer.operands = append(m.tracer.operands, d)
		}
	}
}

// activation is the innermost call of the reader's code, which may be the one that spawned this task.
func (m *Machine) activation() *Activation {
	t := m.task
	for t.trace.call == nil && t.parent != nil {
		t = t.parent
	}
	return t.trace.call
}

// activate starts the record of a call whose frame has just been entered.
func (m *Machine) activate(f *core.Func, args []Datum) *Activation {
	call := &Activation{Func: f, Args: args, Caller: m.activation(), Depth: m.task.trace.depth, Start: m.tracer.count, task: m.task, top: m.task.top}
	isOwn := true
	for p := range m.positions {
		if !isOwn && !p.inLibrary() {
			call.From = p.origin().span
			call.ForClause = slices.ContainsFunc(p.fn.specifications, func(clause source.Span) bool { return within(call.From, clause) })
			break
		}
		isOwn = false
	}
	return call
}

// take adds a step to the trace, and ends the run if no later one is wanted.
func (m *Machine) take(step Step) {
	if m.tracer.count == m.tracer.until {
		m.fuel = -1
		return
	}
	m.tracer.add(step)
	m.tracer.call = m.activation()
	if w := m.tracer.watcher; w != nil {
		w.Stepped(&m.tracer.steps[len(m.tracer.steps)-1])
	}
}

// leave ends the record of the innermost call.
func (t *taskTrace) leave() {
	t.compared = t.compared[:t.frameStart()]
	call := t.call
	call.Watched, call.arrays, call.task = nil, nil, nil
	t.call = call.Caller
	t.depth--
}

// unwind leaves the calls that a hint had under way when it was passed over.
func (t *task) unwind() {
	for t.trace.depth > 0 && t.trace.call.top > t.top {
		t.trace.leave()
	}
}

func isContract(kind core.SiteKind) bool {
	return kind == core.SiteRequires || kind == core.SiteEnsures || kind == core.SiteAssert || kind == core.SiteInvariant
}

func (m *Machine) observeEffect(s *core.Effect, args []value.Value, result value.Value) {
	m.fuel -= observingSteps
	step := Step{Kind: StepEffect, In: m.activation(), Span: m.span(), Effect: s.Kind}
	for i, arg := range args {
		step.Values = append(step.Values, m.datum(s.Args[i], arg))
	}
	step.Values = append(step.Values, m.datum(s.Dst, result))
	if step.In != nil {
		m.take(step)
	}
}

// frameStart is where the innermost call's comparisons start.
func (t *taskTrace) frameStart() int {
	start := len(t.compared)
	for start > 0 && t.compared[start-1].in == t.call {
		start--
	}
	return start
}

// noteComparison forgets what followed the last time that s ran, which was in an earlier turn.
func (t *taskTrace) noteComparison(s *core.Assign, made Comparison) {
	for i := t.frameStart(); i < len(t.compared); i++ {
		if t.compared[i].stmt == s {
			t.compared = t.compared[:i]
		}
	}
	t.compared = append(t.compared, madeComparison{made, s, t.call})
}

// takeComparisons removes the innermost call's comparisons inside span.
func (t *taskTrace) takeComparisons(span source.Span) []Comparison {
	var taken []Comparison
	start := t.frameStart()
	rest := slices.DeleteFunc(t.compared[start:], func(made madeComparison) bool {
		if within(made.Span, span) {
			taken = append(taken, made.Comparison)
		}
		return within(made.Span, span)
	})
	t.compared = t.compared[:start+len(rest)]
	return taken
}
