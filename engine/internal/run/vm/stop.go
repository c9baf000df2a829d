package vm

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// This file describes where a run stands when it stops.

func (m *Machine) stopped() bool { return m.outcome.Stop != nil }

func (m *Machine) stop(end End, site *core.Site, message string) {
	switch {
	case m.stopped():
	case m.inHint() && end != Failed:
		m.passOver(end)
	default:
		m.outcome.End, m.outcome.Stop = end, m.describe(end, site, message)
		if end == Failed && m.mode&inspecting != 0 {
			m.outcome.Stop.Details = m.details(site)
		}
		m.observeStop(end)
	}
}

// validating reports whether the run is still in the requires of the function that was called.
func (m *Machine) validating() bool {
	entry := &m.main.frames[0]
	return !m.isMain && entry.pc < entry.fn.bodyAt
}

// depth is the number of calls under way.
func (m *Machine) depth() int { return m.task.depth + m.task.top + 1 }

// atFalseRequires reports whether site is a requires clause of the innermost function.
func (m *Machine) atFalseRequires(site *core.Site) bool {
	for _, clause := range m.task.frames[m.task.top].fn.source.Requires {
		if clause.Site == site {
			return true
		}
	}
	return false
}

func (m *Machine) fail(site *core.Site, message string) {
	if site == nil {
		impossible("a fault where there is no site, in " + m.task.frames[m.task.top].fn.source.Dump())
	}
	if m.depth() == 1 && m.validating() && m.atFalseRequires(site) {
		m.stop(Invalid, site, message)
	} else {
		m.stop(Failed, site, message)
	}
}

func (m *Machine) overflow() {
	if m.validating() {
		m.stop(Invalid, nil, "integer overflow")
	} else {
		m.stop(Overflowed, nil, "integer overflow")
	}
}

func (m *Machine) noteWrap() {
	first := &m.outcome.Wrapped
	if m.validating() {
		first = &m.outcome.WrappedInRequires
	}
	if *first == nil && !m.inHint() {
		*first = m.describe(Overflowed, nil, "integer overflow")
	}
}

// A position is a call under way.
type position struct {
	*frame
	task  *task
	spawn *core.Call // what it is doing, if that is to wait for a task that it spawned
}

// positions yields the calls under way, innermost first, through the tasks that spawned this one.
func (m *Machine) positions(yield func(position) bool) {
	var spawn *core.Call
	for t := m.task; t != nil; t, spawn = t.parent, t.spawnedBy {
		for i := t.top; i >= 0; i, spawn = i-1, nil {
			if !yield(position{&t.frames[i], t, spawn}) {
				return
			}
		}
	}
}

func (p position) origin() origin {
	if p.spawn != nil {
		return origin{stmt: p.spawn, span: p.spawn.Span}
	}
	return p.frame.origin()
}

func (p position) regs() []value.Value { return p.task.stack[p.base:] }

func (p position) inLibrary() bool { return p.fn.source.Role == core.RoleLibrary }

// result is nil until the call's body is done.
func (p position) result() *value.Value {
	if p.pc < p.fn.returnAt {
		return nil
	}
	result := shared(p.fn.read(p.regs(), p.fn.source.Result))
	return &result
}

// span is how far the run has got in the reader's own code.
func (m *Machine) span() source.Span {
	for p := range m.positions {
		if !p.inLibrary() {
			return p.origin().span
		}
	}
	return source.Span{}
}

// InnerFrames and OuterFrames are how many calls a Stop lists from each end, unless the run has failed.
// The fuzzer takes a recursion to the limit of depth many times over.
const InnerFrames, OuterFrames = 12, 4

func (m *Machine) describe(end End, site *core.Site, message string) *Stop {
	stop := &Stop{Site: site, Span: m.span(), Message: message}
	if site != nil {
		stop.Span = site.Span
	}
	var entry position
	for entry = range m.positions {
		if !entry.inLibrary() {
			stop.Depth++
		}
	}
	omitted := 0
	if end != Failed {
		omitted = max(0, stop.Depth-InnerFrames-OuterFrames)
	}
	stop.Frames = make([]Frame, 0, stop.Depth-omitted)
	var lists slab.Of[value.Value]
	for p := range m.positions {
		if p.inLibrary() {
			continue
		}
		if len(stop.Frames) == InnerFrames && omitted > 0 {
			omitted--
			continue
		}
		frame := Frame{p.fn.source, p.origin().span, m.args}
		if len(stop.Frames) == 0 {
			stop.Result, frame.Span = p.result(), stop.Span
		}
		if p != entry {
			frame.Args = lists.Cut(len(frame.Func.Params))
			for i := range frame.Func.Params {
				frame.Args = append(frame.Args, shared(p.fn.argument(p.regs(), i)))
			}
		}
		stop.Frames = append(stop.Frames, frame)
	}
	stop.EntryResult, stop.Place = entry.result(), m.place(entry, site)
	return stop
}

// place is where the run stands as seen from entry, the outermost call.
func (m *Machine) place(entry position, site *core.Site) core.Place {
	call, _ := entry.origin().stmt.(*core.Call)
	isOwnMeasure := site != nil && site.Kind == core.SiteTermination && m.task.frames[m.task.top].fn == entry.fn
	if m.depth() == 1 || isOwnMeasure {
		return core.Place{Site: site}
	}
	if m.depth() == 2 && call.Func != nil && m.atFalseRequires(site) {
		return core.Place{Call: call, Site: site}
	}
	return core.Place{Call: call}
}
