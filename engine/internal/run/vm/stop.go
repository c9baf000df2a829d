package vm

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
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
		m.outcome.End, m.outcome.Stop = end, m.describe(site, message)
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
		*first = m.describe(nil, "integer overflow")
	}
}

// A position is a call under way, and what it is doing.
type position struct {
	origin
	fn        *function
	regs      []value.Value
	returning bool // its body is done
}

// positions yields the calls under way, innermost first, through the tasks that spawned this one.
func (m *Machine) positions(yield func(position) bool) {
	var spawn *core.Call
	for t := m.task; t != nil; t, spawn = t.parent, t.spawnedBy {
		for i := t.top; i >= 0; i-- {
			f := &t.frames[i]
			p := position{f.origin(), f.fn, t.stack[f.base:], f.pc >= f.fn.returnAt}
			if spawn != nil && i == t.top {
				p.origin = origin{stmt: spawn, span: spawn.Span}
			}
			if !yield(p) {
				return
			}
		}
	}
}

func (p position) inLibrary() bool { return p.fn.source.Role == core.RoleLibrary }

func (p position) result() *value.Value {
	if !p.returning {
		return nil
	}
	result := shared(p.fn.read(p.regs, p.fn.source.Result))
	return &result
}

// span is how far the run has got in the reader's own code.
func (m *Machine) span() source.Span {
	for p := range m.positions {
		if !p.inLibrary() {
			return p.span
		}
	}
	return source.Span{}
}

func (m *Machine) describe(site *core.Site, message string) *Stop {
	stop := &Stop{Site: site, Span: m.span(), Message: message, Frames: make([]Frame, 0, m.depth())}
	if site != nil {
		stop.Span = site.Span
	}
	var entry position
	args := make([]value.Value, 0, len(m.args)*m.depth())
	for p := range m.positions {
		if entry = p; p.inLibrary() {
			continue
		}
		if len(stop.Frames) == 0 {
			stop.Result, p.span = p.result(), stop.Span
		}
		start := len(args)
		for i := range p.fn.source.Params {
			args = append(args, shared(p.fn.argument(p.regs, i)))
		}
		stop.Frames = append(stop.Frames, Frame{p.fn.source, p.span, args[start:len(args):len(args)]})
	}
	if !entry.inLibrary() {
		stop.Frames[len(stop.Frames)-1].Args = m.args
	}
	stop.EntryResult, stop.Place = entry.result(), m.place(entry, site)
	return stop
}

// place is where the run stands as seen from entry, the outermost call.
func (m *Machine) place(entry position, site *core.Site) core.Place {
	call, _ := entry.stmt.(*core.Call)
	isOwnMeasure := site != nil && site.Kind == core.SiteTermination && m.task.frames[m.task.top].fn == entry.fn
	if m.depth() == 1 || isOwnMeasure {
		return core.Place{Site: site}
	}
	if m.depth() == 2 && call.Func != nil && m.atFalseRequires(site) {
		return core.Place{Call: call, Site: site}
	}
	return core.Place{Call: call}
}
