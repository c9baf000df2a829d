// Package vm runs the typed core. What it does is the definition of every
// verdict: a contract is false just when a run here says so.
//
// Each function is compiled, on its first call, to register bytecode. One loop
// (dispatch.go) runs the common cases of the common instructions and keeps its own
// frame stack. It hands everything else, faults included, to a general routine
// for the core statement that the instruction came from (execute.go).
//
// Sequences and records are values, and are written in place only while nothing
// else can see them (ownership.go). Budgets count work and never time, so a run
// ends alike on every platform, whatever the machine ran before.
package vm

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

// A mode selects the extras that are compiled in, so that they cost nothing when off.
type mode uint8

const (
	checkingFacts mode = 1 << iota
	tracing
	inspecting
	covering
	demanding
	modeCount
)

// A Program is a core program made ready to run. It is safe to share between goroutines.
type Program struct {
	source   *core.Program
	compiled [modeCount]compilation
	graph    func() *flow.Graph
}

// A compilation is a program's functions in one mode.
type compilation struct {
	once      sync.Once
	functions []atomic.Pointer[function] // by Func.Index
}

// Compile prepares p, which must be linked. The work is done function by
// function, as each is first called.
func Compile(p *core.Program) *Program {
	return &Program{source: p, graph: sync.OnceValue(func() *flow.Graph { return flow.Analyze(p) })}
}

func (p *Program) in(mode mode) []atomic.Pointer[function] {
	c := &p.compiled[mode]
	c.once.Do(func() { c.functions = make([]atomic.Pointer[function], len(p.source.Funcs)) })
	return c.functions
}

// A Machine runs calls, one at a time, on one goroutine.
type Machine struct {
	program *Program
	main    task          // its storage is kept from run to run
	scratch []value.Value // for arguments that nothing keeps
	cycles  cycleFinder
	run
}

// run is the state that lasts for one run.
type run struct {
	mode      mode
	functions []atomic.Pointer[function]
	host      tape.Host
	limits    Limits
	tracer    *tracer
	coverage  *Coverage
	log       []decided
	logged    int
	demand    *Demand
	witnesses []witness

	fuel       int64 // steps left
	hintFuel   int64 // steps left for hints
	hints      []openHint
	hintIsCode bool  // see inComment
	headroom   int64 // bytes that may be allocated before memory is measured again
	printed    int64
	identity   *byte // marks the buffers that this run may extend

	task    *task         // the one running
	args    []value.Value // of the outermost call, as passed
	isMain  bool
	outcome Outcome
}

// New makes a machine for p.
func New(p *Program) *Machine { return &Machine{program: p} }

// Program is the one that m runs.
func (m *Machine) Program() *Program { return m.program }

// Call runs f, which must not be broken, on args. It never changes them.
func (m *Machine) Call(f *core.Func, args []value.Value, options Options) Outcome {
	return m.start(f, args, options, nil)
}

// RunMain runs the program's Main, if it has one, and then its Finish. The
// outcome's value is Main's. No input is Invalid here: a false requires fails.
func (m *Machine) RunMain(options Options) Outcome { return m.start(nil, nil, options, nil) }

// start runs f, or the whole program if f is nil.
func (m *Machine) start(f *core.Func, args []value.Value, options Options, tracer *tracer) Outcome {
	m.prepare(options, tracer)
	defer m.release()
	if f != nil {
		m.outcome.Value = m.call(f, args)
	} else if p := m.program.source; p.Main != nil {
		m.isMain = true
		m.outcome.Value = m.call(p.Main, nil)
		if p.Finish != nil && !m.stopped() {
			m.call(p.Finish, []value.Value{m.outcome.Value})
		}
	}
	for m.inHint() {
		m.closeHint()
	}
	m.drainLog()
	m.outcome.Steps = m.limits.Steps - max(m.fuel, 0)
	return m.outcome
}

func (m *Machine) prepare(options Options, tracer *tracer) {
	m.host, m.tracer = options.Host, tracer
	m.limits = Limits{
		Steps:  cmp.Or(options.Limits.Steps, RunLimits.Steps),
		Memory: cmp.Or(options.Limits.Memory, RunLimits.Memory),
		Output: cmp.Or(options.Limits.Output, RunLimits.Output),
	}
	if options.CheckFacts {
		m.mode |= checkingFacts
	}
	if tracer != nil {
		m.mode |= tracing | inspecting // which knows what is in scope, and keeps that whole
	}
	if options.Inspect {
		m.mode |= inspecting
	}
	if m.coverage = options.Coverage; m.coverage != nil {
		m.coverage.begin()
		m.mode, m.log = m.mode|covering, m.coverage.log
	}
	if m.demand = options.Demand; m.demand != nil {
		m.demand.begin()
		m.mode |= demanding
	}
	m.functions = m.program.in(m.mode)
	m.hintFuel = min(2*m.limits.Steps, mostHintSteps)
	m.cycles.proven = false
	m.cycles.schedule(firstWindow)
	m.fuel, m.headroom = m.limits.Steps, m.limits.Memory
}

func (m *Machine) release() {
	m.main.reset()
	clear(m.scratch[:cap(m.scratch)])
	m.run = run{hints: m.hints[:0]}
}

// call runs f on the main task.
func (m *Machine) call(f *core.Func, args []value.Value) value.Value {
	if len(args) != len(f.Params) || len(f.Captures) > 0 {
		panic("vm: wrong arguments for " + f.Name)
	}
	fn := m.function(f.Index)
	m.main.reset()
	m.task, m.args = &m.main, args
	m.begin(&m.main, fn, fn.isolate(args))
	m.execute(&m.main)
	if m.stopped() {
		return value.Value{}
	}
	return shared(m.main.result)
}

// entry is the function that was called first.
func (m *Machine) entry() *core.Func { return m.main.frames[0].fn.source }

func (m *Machine) function(index int) *function {
	fn := m.functions[index].Load()
	if fn == nil {
		fn = compile(m.program.source.Funcs[index], m.mode)
		m.functions[index].Store(fn)
	}
	return fn
}
