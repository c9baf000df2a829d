package vm

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A frame is one call under way.
type frame struct {
	fn     *function
	pc     int32 // the instruction being run; up to date only outside dispatch
	base   int32 // of its registers in the task's stack
	result int32 // where in that stack the call that it is making leaves its value
}

func (f *frame) origin() origin { return f.fn.origins[f.pc] }

// execute runs t until it finishes or blocks, or the whole run stops.
func (m *Machine) execute(t *task) {
	for !m.stopped() && !t.done && t.blocked == nil {
		m.dispatch(t)
		m.step(t)
		if m.outcome.Stop == passedOver {
			m.resume(t)
		}
	}
}

// step runs the instruction that dispatch has stopped at.
func (m *Machine) step(t *task) {
	f := &t.frames[t.top]
	fn, regs := f.fn, t.stack[f.base:]
	switch in := fn.code[f.pc]; {
	case in.op == opReturn || in.op == opReturnValue:
		t.result = slot{in.a, classOf(fn.source.Result.Type)}.read(regs)
		t.done = true
	case in.op == opFail:
		m.fail(f.origin().stmt.(*core.Check).Site, "")
	case !m.spend(0):
	case in.op == opLoop:
		if m.watching(t) {
			m.watchLoop(t)
		}
		if !m.stopped() {
			f.pc = in.c
		}
	case in.op == opCall:
		// This costs what it does in dispatch, since only some calls have to come here.
		m.enter(t, m.function(int(in.b)), f.base+in.c, nil)
	case in.op == opCallClosure:
		m.callClosure(t, in, regs)
	default:
		at := &fn.origins[f.pc]
		if at.old {
			fn = fn.onEntry
		}
		m.fuel -= generalSteps
		m.perform(in, fn, at.stmt, regs)
		if t.blocked == nil && !m.stopped() && m.reserve(0) {
			f.pc++
		}
	}
}

// perform runs an instruction that stays in its frame.
func (m *Machine) perform(in instr, fn *function, s core.Stmt, regs []value.Value) {
	switch in.op {
	case opFit:
		assign := s.(*core.Assign)
		regs[in.a].N = m.fit(assign, regs[in.a].N, false)
	case opSlice:
		args := s.(*core.Assign).Args
		regs[in.a] = m.slice(fn.read(regs, args[0]), fn.read(regs, args[1]).N, fn.read(regs, args[2]).N, in.b == 1)
	case opShareDeep:
		m.shareDeep(regs[in.a])
	case opOverflow:
		m.overflow()
	case opFalseFact:
		panic("vm: a false fact in " + fn.source.Dump())
	case opReclaim:
		reclaim(fn, regs, &fn.claims[in.b])
	case opOpen:
		m.openNursery(s.(*core.Nursery).Site)
	case opJoin:
		m.joinNursery()
	case opDrop:
		m.task.closeNurseries(int(in.a))
	case opTrace:
		m.observe(fn, regs, fn.probes[in.b])
	case opGeneral:
		m.performStmt(fn, s, regs)
	default:
		m.performExtra(in, fn, s, regs)
	}
}

// performExtra runs the instructions of specifications, and those that watch a run.
func (m *Machine) performExtra(in instr, fn *function, s core.Stmt, regs []value.Value) {
	switch in.op {
	case opHint:
		m.openHint(in)
	case opHintEnd:
		if m.isCode(in.a) {
			m.hintIsCode = false
		} else {
			m.closeHint()
		}
	case opUnset:
		m.readUnset()
	case opKeep:
		m.keepEntryValues(fn, regs)
	case opMeasurePart:
		m.measurePart(fn, regs, fn.measures[in.b], in.a)
	case opMeasure:
		m.checkMeasure(regs, fn.measures[in.b])
	case opDecide:
		m.drainLog()
		m.log[0], m.logged = decided{fn.index, in.c, regs[in.a].N, regs[in.b].N}, 1
	case opDecideData:
		m.decideData(fn, regs, in.c)
	case opNeed:
		m.demand.need(regs[in.a])
	case opNeedAll:
		m.needAll(regs[in.a])
	case opMark:
		regs[in.a].N = int64(len(m.witnesses))
	case opRewind:
		m.witnesses = m.witnesses[:min(int(regs[in.a].N), len(m.witnesses))]
	case opWitness:
		m.noteWitness(fn, regs, s.(*core.Quantify), regs[in.a].N)
	case opHeld:
		m.dropWitnesses(s.(*core.Check).Site)
	default:
		m.performStmt(fn, s, regs)
	}
}

func (m *Machine) performStmt(fn *function, s core.Stmt, regs []value.Value) {
	var result value.Value
	switch s := s.(type) {
	case *core.Store:
		m.store(fn, regs, s)
		return
	case *core.Spawn:
		m.cycles.forget()
		m.spawn(fn, regs, s.Call)
		return
	case *core.Assign:
		result = m.assign(fn, regs, s)
	case *core.MakeClosure:
		result = m.gather(fn, regs, s.Captures, false)
		result.N = int64(s.Func.Index)
	case *core.Apply:
		result = m.apply(fn, regs, s)
	case *core.Effect:
		result = m.effect(fn, regs, s)
	}
	if !m.stopped() && m.task.blocked == nil {
		regs[fn.slots[resultOf(s).Index].reg] = result
	}
}

// impossible panics on a state that the front end promised can't arise.
func impossible(what string) { panic("vm: impossible state: " + what) }

// begin makes fn the first call of t.
func (m *Machine) begin(t *task, fn *function, args []value.Value) {
	m.headroom -= t.growStack(fn.size)
	t.growFrames()
	t.frames[0] = frame{fn: fn}
	for i, arg := range args {
		t.stack[i] = shared(arg)
	}
}

// enter calls fn, whose arguments are in place at base.
func (m *Machine) enter(t *task, fn *function, base int32, captures []value.Value) {
	if m.watching(t) {
		if m.watchCall(t, fn, t.stack[base:], captures); m.stopped() {
			return
		}
	}
	if t.top+1 == len(t.frames) {
		if t.depth+len(t.frames) >= MaxCallDepth {
			m.exceed(LimitDepth, MaxCallDepth, "calls")
			return
		}
		t.growFrames()
	}
	if need := int(base) + fn.size; need > len(t.stack) {
		if !m.reserve(t.growStack(need)) {
			return
		}
	}
	caller := &t.frames[t.top]
	caller.result = caller.base + caller.fn.code[caller.pc].a
	t.top++
	t.frames[t.top] = frame{fn: fn, base: base}
	copy(t.stack[int(base)+len(fn.source.Params):], captures)
}

func (m *Machine) callClosure(t *task, in instr, regs []value.Value) {
	m.fuel -= generalSteps
	f, closure := &t.frames[t.top], regs[in.b]
	if closure.N < 0 {
		regs[in.a] = standIn(closure, regs[in.c:])
		f.pc++
		return
	}
	m.enter(t, m.function(int(closure.N)), f.base+in.c, closure.Items())
}

// standIn calls one of the function values that the fuzzer makes.
func standIn(closure value.Value, args []value.Value) value.Value {
	if closure.N == value.ConstantFunc {
		return shared(closure.Items()[0])
	}
	return shared(args[value.ConstantFunc-1-closure.N])
}

// A task's storage grows by the same stages in every run, whatever capacity
// earlier runs left, so that they have no say in when memory runs out.
const (
	firstRegisters = 64
	firstFrames    = 16
	keptRegisters  = 1 << 18
)

// growStack makes room for need registers, and gives the bytes added.
func (t *task) growStack(need int) int64 {
	added := max(need, len(t.stack)+len(t.stack)/2, firstRegisters) - len(t.stack)
	t.stack = slices.Grow(t.stack, added)[:len(t.stack)+added]
	return int64(added) * valueBytes
}

func (t *task) growFrames() {
	size := min(max(2*len(t.frames), firstFrames), MaxCallDepth-t.depth)
	t.frames = slices.Grow(t.frames, size-len(t.frames))[:size]
}

// reset empties t, keeping storage of a modest size.
func (t *task) reset() {
	if cap(t.stack) > keptRegisters {
		t.stack = nil
	}
	clear(t.stack)
	*t = task{stack: t.stack[:0], frames: t.frames[:0]}
}

func (m *Machine) apply(fn *function, regs []value.Value, s *core.Apply) value.Value {
	var args []value.Value
	if classOf(s.Dst.Type) <= classScalar || s.Dst.Type.Kind == core.KindString {
		m.scratch = fn.readAll(m.scratch[:0], regs, s.Args)
		args = m.scratch
	} else {
		args = fn.collect(regs, s.Args)
		for _, arg := range args {
			shared(arg) // the result may hold it, or its parts
		}
	}
	for _, arg := range args {
		m.fuel -= int64(len(arg.Text())/bytesPerStep + len(arg.Items()))
	}
	if m.demand != nil {
		unmarkScalars(args, s.Args)
	}
	if s.Prim.Size != nil && !m.afford(s.Dst.Type, max(s.Prim.Size(args), 0)) {
		return value.Value{}
	}
	m.fuel -= primitiveSteps
	return m.adopt(shared(s.Prim.Eval(args)))
}

// afford reports whether the budgets allow a primitive to make size bytes or items of type t.
func (m *Machine) afford(t *core.Type, size int64) bool {
	bytes := bytesFor(size, valueBytes)
	if t.Kind == core.KindString {
		bytes = bytesFor(size, 1)
	}
	fits := m.reserve(bytes) && m.spend(size)
	m.headroom += bytes // the result is counted once it exists
	return fits
}

func (m *Machine) exceed(limit Limit, amount int64, unit string) {
	switch {
	case m.stopped():
	case m.inHint():
		m.passOver(Limited)
	default:
		m.stop(Limited, nil, fmt.Sprintf("%s limit of %d %s exceeded", limit, amount, unit))
		m.outcome.Stop.Limit = limit
	}
}
