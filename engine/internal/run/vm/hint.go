package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A hint is code that may fail a run and otherwise changes nothing. It spends
// from a pool of its own, and whatever would cut a run short only ends the hint:
// the calls that it made are dropped, and its function goes on after it.

// mostHintSteps caps the pool, so that a costly invariant can't stall a long run.
const mostHintSteps = 100_000_000

// The roles of a hint, as operand a of opHint and opHintEnd.
const (
	plainHint    int32 = iota
	requiresHint       // plain code in the function called first
	ensuresHint        // there, it has steps even if the pool is empty
)

// An openHint is what is needed to leave a hint early.
type openHint struct {
	task      *task
	top       int
	nurseries int
	resume    int32 // the instruction to go on from
	outside   int64 // the steps that were left when it opened
	granted   int64
}

// passedOver stands in Outcome.Stop while a hint is being left.
var passedOver = &Stop{}

func (m *Machine) inHint() bool { return len(m.hints) > 0 }

// inComment also covers a commented requires that runs as code. No proof asks that it ends, so it is never shown not to.
func (m *Machine) inComment() bool { return m.inHint() || m.hintIsCode }

func (m *Machine) isCode(role int32) bool { return role == requiresHint && m.depth() == 1 && !m.isMain }

// openHint grants half of what is left, so that one endless hint doesn't starve the rest.
func (m *Machine) openHint(in instr) {
	if m.isCode(in.a) {
		m.hintIsCode = true
		return
	}
	t := m.task
	h := openHint{task: t, top: t.top, nurseries: len(t.nurseries), resume: in.c, outside: m.fuel, granted: m.hintFuel / 2}
	switch {
	case m.inHint():
		h.granted = m.fuel / 2
	case in.a == ensuresHint && m.depth() == 1:
		h.granted = max(h.granted, min(m.limits.Steps, mostHintSteps))
	}
	m.hints, m.fuel = append(m.hints, h), h.granted
}

func (m *Machine) closeHint() {
	h := m.hints[len(m.hints)-1]
	m.hints = m.hints[:len(m.hints)-1]
	used := h.granted - m.fuel
	if m.inHint() {
		m.fuel = h.outside - used
		return
	}
	m.fuel, m.hintFuel = h.outside+1+generalSteps, max(m.hintFuel-used, 0)
	m.outcome.HintSteps += used
}

// passOver starts to leave the innermost hint.
func (m *Machine) passOver(end End) {
	m.outcome.Stop = passedOver
	m.outcome.Unchecked = m.outcome.Unchecked || end == Limited
}

// resume goes on after the hint that is being left, if that is one of t's.
func (m *Machine) resume(t *task) {
	if h := m.hints[len(m.hints)-1]; h.task == t {
		m.outcome.Stop = nil
		t.closeNurseries(len(t.nurseries) - h.nurseries)
		t.top = h.top
		t.unwind()
		t.frames[t.top].pc = h.resume
		m.closeHint()
	}
}

// readUnset ends whatever needs a value that a hint was to give.
func (m *Machine) readUnset() {
	if m.inHint() {
		m.outcome.Stop = passedOver
	} else {
		m.stop(Limited, nil, "the values on entry are too large to keep for `old`")
	}
}

// keepEntryValues copies the parameters that `old` reads, with all that they reach.
func (m *Machine) keepEntryValues(fn *function, regs []value.Value) {
	c := copier{copies: map[*value.Object]*value.Object{}}
	for _, param := range fn.source.Params {
		if now, then := fn.slots[param.Index], fn.onEntry.slots[param.Index]; now != then {
			regs[then.reg] = shared(now.read(regs))
			if param.Type.Contains(isReference) {
				regs[then.reg] = c.copy(param.Type, regs[then.reg])
			}
		}
	}
	if m.fuel -= allocationSteps * int64(len(c.copies)); m.spend(c.items) {
		m.reserve(c.items*valueBytes + int64(len(c.copies))*objectBytes)
	}
}

// hint compiles what body emits as a hint. If it is passed over, the registers in unset are set to 1.
func (c *compiler) hint(role int32, unset []int32, body func()) {
	skipped, end := c.newLabel(), c.newLabel()
	c.emit(opHint, role, 0, int32(skipped))
	body()
	c.emit(opHintEnd, role, 0, 0)
	if len(unset) > 0 {
		c.jump(opJump, end)
	}
	c.place(skipped)
	for _, flag := range unset {
		c.emit(opConst, flag, 1, 0)
	}
	c.place(end)
}

func (c *compiler) hintStmt(s *core.Hint) {
	var unset []int32
	core.WalkRun(s.Body, func(inner core.Stmt) {
		for _, v := range core.Writes(inner) {
			if v.Ghost {
				unset = append(unset, c.unsetFlag(v))
			}
		}
	})
	outer := c.at.scope
	c.hint(plainHint, unset, func() { c.unscoped(s.Body, nil) })
	declared := c.at.scope
	for c.at.scope = outer; declared != outer; declared = declared.outer {
		if declared.variable.Ghost { // nothing says whether any other has a value
			c.at.scope = &scope{declared.variable, c.at.scope}
		}
	}
}

// unsetFlag is the register that is 1 while a hint has left the ghost v without a value.
func (c *compiler) unsetFlag(v *core.Var) int32 {
	if _, known := c.ghosts[v]; !known {
		c.ghosts[v] = c.spare(1)
	}
	return c.ghosts[v]
}

func (c *compiler) requireSet(flag int32) {
	set := c.newLabel()
	c.emit(opJumpEqK, flag, 0, int32(set))
	c.emit(opUnset, 0, 0, 0)
	c.place(set)
}

// guardGhosts goes before code that reads the given operands and writes the given variables.
func (c *compiler) guardGhosts(reads []core.Operand, writes []*core.Var) {
	for _, x := range reads {
		if v, ok := x.(*core.Var); ok && v.Ghost {
			c.requireSet(c.unsetFlag(v))
		}
	}
	for _, v := range writes {
		if v.Ghost {
			c.emit(opConst, c.unsetFlag(v), 0, 0)
		}
	}
}

// readsGhost reports whether e needs a value that a hint may have left unset.
func (c *compiler) readsGhost(e core.Expr) bool {
	isGhost := func(x core.Operand) bool { v, ok := x.(*core.Var); return ok && v.Ghost }
	found := isGhost(e.Value)
	if c.hasGhosts {
		core.WalkRun(e.Code, func(s core.Stmt) { found = found || slices.ContainsFunc(core.Reads(s), isGhost) })
	}
	return found
}

// keepEntry gives the parameters that `old` reads, and that can change, a second register.
func (c *compiler) keepEntry() {
	if len(c.aged) == 0 {
		return
	}
	c.entrySlots, c.entryUnset = slices.Clone(c.slots), c.spare(1)
	for _, param := range c.source.Params {
		if c.aged[param] && (c.writes[param.Index] > 0 || param.Type.Contains(isReference)) {
			c.entrySlots[param.Index].reg = c.spare(1)
		}
	}
	c.emit(opConst, c.entryUnset, 0, 0)
	c.hint(requiresHint, []int32{c.entryUnset}, func() { c.emit(opKeep, 0, 0, 0) })
}

func (c *compiler) old(s *core.Old) {
	slots, wasOld := c.slots, c.at.old
	if c.entrySlots != nil {
		c.requireSet(c.entryUnset)
		c.slots, c.at.old = c.entrySlots, true
	}
	c.list(s.Code, nil)
	if c.class(s.Dst) != classUnit {
		c.move(c.reg(s.Dst), s.Value)
		c.share(s.Dst)
	}
	c.slots, c.at.old = slots, wasOld
}
