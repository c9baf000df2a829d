package vm

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A measure is a written "decreases", compiled. Its registers are, from regs on:
// a flag that is 1 while it has no value, the parts as last checked, and the
// parts as just evaluated.
type measure struct {
	*core.Measure
	regs   int32
	ofLoop bool
}

func (ms *measure) kept(regs []value.Value) []value.Value { return regs[ms.regs+1:][:len(ms.Parts)] }

func (ms *measure) fresh(regs []value.Value) []value.Value {
	return regs[int(ms.regs)+1+len(ms.Parts):][:len(ms.Parts)]
}

// startMeasure goes where the loop or function is entered. It is nil if m is.
func (c *compiler) startMeasure(m *core.Measure, ofLoop bool) *measure {
	if m == nil {
		return nil
	}
	ms := &measure{m, c.spare(1 + 2*len(m.Parts)), ofLoop}
	c.emit(opConst, ms.regs, 1, 0)
	return ms
}

func (c *compiler) checkMeasure(ms *measure) {
	if ms == nil {
		return
	}
	index := int32(len(c.measures))
	c.measures = append(c.measures, ms)
	c.hint(plainHint, []int32{ms.regs}, func() {
		for i, part := range ms.Parts {
			c.from(nil, ms.Site.Span)
			c.list(part.Code, nil)
			c.guardGhosts([]core.Operand{part.Value}, nil)
			c.emit(opMeasurePart, int32(i), index, 0)
		}
		c.from(nil, ms.Site.Span)
		c.emit(opMeasure, 0, index, 0)
	})
}

func (m *Machine) measurePart(fn *function, regs []value.Value, ms *measure, i int32) {
	x := ms.Parts[i].Value
	n := fn.read(regs, x).N
	if t := x.TypeOf(); t.Kind != core.KindInt {
		n = core.Size(t, fn.read(regs, x), m.fuel)
		if t.Kind == core.KindSum || t.Kind == core.KindRecord {
			m.spend(comparisonSteps * n)
		}
	}
	ms.fresh(regs)[i].N = n
}

func (m *Machine) checkMeasure(regs []value.Value, ms *measure) {
	before := regs
	if !ms.ofLoop {
		before = m.unfinishedCall()
	}
	if before != nil && before[ms.regs].N == 0 {
		if problem := ms.compare(ms.kept(before), ms.fresh(regs)); problem != "" {
			m.fail(ms.Site, problem)
			return
		}
	}
	copy(ms.kept(regs), ms.fresh(regs))
	regs[ms.regs].N = 0
}

// unfinishedCall finds the registers of the nearest call of the innermost
// function that the present one has come round from. A call from outside the
// function's recursive group, or from a hint, starts afresh.
func (m *Machine) unfinishedCall() []value.Value {
	t, graph := m.task, m.program.graph()
	fn := t.frames[t.top].fn
	inGroup := func(f *frame) bool { return graph.GroupOf(f.fn.source) == graph.GroupOf(fn.source) }
	floor := 0
	if outer := len(m.hints) - 2; outer >= 0 && m.hints[outer].task == t { // the last is the measure's own
		floor = m.hints[outer].top + 1
	}
	for i := t.top; i > floor; i-- {
		callee, caller := &t.frames[i], &t.frames[i-1]
		if m.fuel--; caller.fn == fn {
			return t.stack[caller.base:]
		}
		if inGroup(callee) && !inGroup(caller) && caller.fn.code[caller.pc].op == opCall {
			break
		}
	}
	return nil
}

// compare says what is wrong with going from before to now, or "" if nothing is.
func (ms *measure) compare(before, now []value.Value) string {
	for i := range ms.Parts {
		order, negative := cmp.Compare(now[i].N, before[i].N), before[i].N < 0
		if ms.unsigned(i) {
			order, negative = cmp.Compare(uint64(now[i].N), uint64(before[i].N)), false
		}
		switch {
		case order > 0:
			return fmt.Sprintf("it rose from %s to %s", ms.format(before), ms.format(now))
		case order < 0 && negative:
			return fmt.Sprintf("it was already below zero, and went from %s to %s", ms.format(before), ms.format(now))
		case order < 0:
			return ""
		}
	}
	return "it stayed at " + ms.format(now)
}

func (ms *measure) unsigned(part int) bool { return !ms.Parts[part].Value.TypeOf().Signed }

func (ms *measure) format(parts []value.Value) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		if texts[i] = strconv.FormatInt(part.N, 10); ms.unsigned(i) {
			texts[i] = strconv.FormatUint(uint64(part.N), 10)
		}
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
