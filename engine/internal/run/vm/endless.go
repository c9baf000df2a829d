package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A run is endless if, with no effect in between, it comes back to a state that
// it was in, or a call meets an unfinished one with the same arguments and heap.
//
// Looking costs time, so the machine looks only during windows that start at
// ever larger step counts, as in Brent's cycle detection. In a window, dispatch
// stops at each backward jump and each call. The first of each kind is written
// down exactly, and the later ones are compared with it.
type cycleFinder struct {
	start, end int64 // of the present or next window, in steps taken
	work       int64 // that may still go on reading states in this window
	task       *task

	loop      state
	loopAt    point // where loop was written down
	outermost point // of the backward jumps since
	proven    bool  // that the run is endless; it is stopped when it next gets to outermost

	call    state
	callee  *function
	callTop int // the frame that made that call. No shallower call takes its place
}

// A point is an instruction in a frame.
type point struct {
	top int
	fn  *function
	pc  int32
}

const (
	firstWindow  = 512
	windowGrowth = 4
	// leastDepth spares most runs the cost of watching calls. An endless recursion soon gets deeper.
	leastDepth = 12
)

func (f *cycleFinder) schedule(start int64) {
	const short = 1 << 15
	f.start, f.end = start, start+min(start, short+start/128)
	f.work = 2 * (f.end - f.start)
	f.loop.texts, f.call.texts = nil, nil
	f.forget()
}

// forget drops what was written down, as after an effect.
func (f *cycleFinder) forget() { f.loopAt.fn, f.callee, f.callTop = nil, nil, leastDepth }

// pause is the count of steps left at which dispatch must stop at loops and calls.
func (m *Machine) pause() int64 {
	if m.inComment() {
		return 0
	}
	return max(m.limits.Steps-m.cycles.start, 0)
}

// watching reports whether a window is open, and moves on to the next if its time is up.
func (m *Machine) watching(t *task) bool {
	f, taken := &m.cycles, m.limits.Steps-m.fuel
	if m.inComment() || taken <= f.start {
		return false
	}
	if f.proven {
		return true
	}
	if taken >= f.end && (f.loopAt.fn != nil || f.callee != nil || taken >= 2*f.end) || f.work < 0 {
		f.schedule(max(f.start*windowGrowth, taken))
		return false
	}
	if f.task != t {
		f.task = t
		f.forget()
	}
	return true
}

// watchLoop looks at the backward jump that t stands at.
func (m *Machine) watchLoop(t *task) {
	f, top := &m.cycles, &t.frames[t.top]
	here := point{t.top, top.fn, top.pc}
	if f.proven {
		if here == f.outermost {
			m.failInLoop(top)
		}
		return
	}
	if f.loopAt.fn == nil {
		f.loopAt, f.outermost = here, here
		f.loop.write(&f.work, t.readState)
		return
	}
	// An enclosing loop jumps back from further on.
	if here.top < f.outermost.top || here.top == f.outermost.top && here.pc > f.outermost.pc {
		f.outermost = here
	}
	if here != f.loopAt || !f.loop.matches(&f.work, t.readState) {
		return
	}
	if here != f.outermost {
		// Go round once more, to stop in the loop that never ends and not in one inside it.
		f.proven = true
		return
	}
	m.failInLoop(top)
}

func (m *Machine) failInLoop(f *frame) {
	if loop, ok := f.origin().stmt.(*core.Loop); ok && loop.Endless != nil {
		m.failEndless(loop.Endless, f.fn.source, "the loop comes back to a state that it was in")
	}
}

// watchCall looks at the call of fn that t stands at. args are its arguments, and then what it captured.
func (m *Machine) watchCall(t *task, fn *function, args, captures []value.Value) {
	f := &m.cycles
	if f.callee != nil && t.top <= f.callTop {
		f.callee = nil // it has returned
	}
	read := func(s *state) {
		for i := range fn.source.Params {
			s.value(fn.argument(args, i))
		}
		for _, captured := range captures {
			s.value(captured)
		}
	}
	switch {
	case fn.source.Endless == nil, t.top < f.callTop:
	case f.callee == nil:
		f.callee, f.callTop = fn, t.top
		f.call.write(&f.work, read)
	case f.callee == fn && f.call.matches(&f.work, read):
		blamed := m.blame(t.frames[f.callTop+1 : t.top+1])
		m.failEndless(blamed.Endless, blamed, "a call of `"+fn.source.Name+"` leads to the same call again")
	}
}

// blame picks the function that a cycle of calls is reported at, wherever in the cycle it was noticed.
func (m *Machine) blame(cycle []frame) *core.Func {
	blamed := cycle[0].fn.source
	for _, f := range cycle {
		if g := f.fn.source; g == m.entry() {
			return g
		} else if g.Endless != nil && g.Index < blamed.Index {
			blamed = g
		}
	}
	return blamed
}

func (m *Machine) failEndless(site *core.Site, in *core.Func, message string) {
	m.stop(Failed, site, message)
	stop := m.outcome.Stop
	if stop.Endless = true; in == m.entry() {
		stop.Place = core.Place{Site: site}
	} else {
		stop.Place.Site = site
	}
}

// readState lists all that decides what t does next, scalars first since they are likeliest to differ.
func (t *task) readState(s *state) {
	for _, scalars := range []bool{true, false} {
		for i := t.top; i >= 0 && s.same; i-- {
			f := &t.frames[i]
			s.word(int64(f.fn.source.Index)<<32 | int64(f.pc))
			for _, held := range f.fn.state {
				if !s.same {
					return
				}
				if (held.class == classScalar) == scalars {
					s.value(held.read(t.stack[f.base:]))
				}
			}
		}
	}
}

// A state is some values, spelled out so that two are equal just when the values
// have the same contents and share objects in the same way.
type state struct {
	words []int64
	texts []string

	writing            bool
	whole              bool // whether there was enough work left to write it all
	same               bool // so far
	nextWord, nextText int  // how many have been compared
	work               *int64
	numbers            map[*value.Object]int64
	pending            [][]value.Value
}

func (s *state) write(work *int64, read func(*state)) {
	s.words, s.texts = s.words[:0], s.texts[:0]
	s.writing = true
	s.whole = s.visit(work, read)
}

func (s *state) matches(work *int64, read func(*state)) bool {
	s.writing = false
	return s.whole && s.visit(work, read) && s.nextWord == len(s.words)
}

func (s *state) visit(work *int64, read func(*state)) bool {
	s.work, s.same, s.nextWord, s.nextText = work, true, 0, 0
	read(s)
	s.numbers = nil // so as to keep none of the run's memory alive
	s.dropPending(0)
	return s.same
}

func (s *state) word(n int64) {
	if *s.work--; s.writing {
		s.words = append(s.words, n)
	} else {
		s.same = s.same && s.nextWord < len(s.words) && s.words[s.nextWord] == n
		s.nextWord++
	}
	s.same = s.same && *s.work >= 0
}

func (s *state) text(text string) {
	if *s.work -= int64(len(text) / 64); s.writing {
		s.texts = append(s.texts, text)
	} else {
		s.same = s.same && s.texts[s.nextText] == text
		s.nextText++
	}
}

func (s *state) value(v value.Value) {
	s.dropPending(0)
	for s.head(v); s.same && len(s.pending) > 0; s.head(v) {
		rest := &s.pending[len(s.pending)-1]
		if v, *rest = (*rest)[0], (*rest)[1:]; len(*rest) == 0 {
			s.dropPending(len(s.pending) - 1)
		}
	}
}

func (s *state) dropPending(from int) { s.pending = slices.Delete(s.pending, from, len(s.pending)) }

// head takes in v but for its items, which it leaves pending.
func (s *state) head(v value.Value) {
	const noObject, newObject, objectWork = -1, -2, 16
	s.word(v.N)
	if v.Ref == nil {
		s.word(noObject)
		return
	}
	if number, seen := s.numbers[v.Ref]; seen {
		s.word(number)
		return
	}
	s.word(newObject - int64(len(v.Ref.Items)))
	if s.text(v.Ref.Text); !s.same {
		return
	}
	if s.numbers == nil {
		s.numbers = map[*value.Object]int64{}
	}
	*s.work -= objectWork
	if s.numbers[v.Ref] = int64(len(s.numbers)); len(v.Ref.Items) > 0 {
		s.pending = append(s.pending, v.Ref.Items)
	}
}
