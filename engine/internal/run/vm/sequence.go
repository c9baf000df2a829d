package vm

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A buffer is storage for sequences, with room to grow at either end.
//
// Many sequences may look into one buffer. The items from lo to hi are in use
// and never change, but the first sequence to grow past an end takes the slot
// there without copying. So `x :: xs` is cheap although xs lives on. An owned
// sequence is the only one that looks into its buffer, and spans lo to hi.
type buffer struct {
	items  []value.Value
	lo, hi int
	run    *byte // no other run may take slots, or it could change this one's results
}

// A window is a sequence in a buffer. Its object's State points back at it.
type window struct {
	object value.Object
	buffer *buffer
	start  int
}

func (m *Machine) runIdentity() *byte {
	if m.identity == nil {
		m.identity = new(byte)
	}
	return m.identity
}

// windowOf finds the window that xs is, or nil.
func (m *Machine) windowOf(xs value.Value) *window {
	if xs.Ref != nil {
		if w, ok := xs.Ref.State.(*window); ok && w.buffer.run == m.identity {
			return w
		}
	}
	return nil
}

func (m *Machine) newWindow(b *buffer, owned bool) *window {
	m.allocate(windowBytes)
	w := &window{buffer: b}
	w.object.State, w.object.Owned, w.object.Mark = w, owned, markable
	return w
}

// show sets the part of the buffer that w holds.
func (w *window) show(start, end int) value.Value {
	w.start, w.object.Items = start, w.buffer.items[start:end:end]
	return value.Value{Ref: &w.object}
}

// shortSlice is the length up to which a slice of an owned sequence is copied.
// Sharing it would make the next write copy the whole.
const shortSlice = 64

// slice is part of xs. It reuses xs if that is owned and not still needed.
func (m *Machine) slice(xs value.Value, lo, hi int64, needed bool) value.Value {
	items := xs.Items()
	if lo < 0 || lo > hi || hi > int64(len(items)) {
		impossible("a slice out of range")
	}
	switch {
	case lo == hi && (needed || len(items) == 0):
		return value.Value{}
	case needed && xs.Ref.Owned && hi-lo <= min(shortSlice, int64(len(items)/2)):
		return m.copyOf(items[lo:hi], true)
	case needed:
		shared(xs)
	}
	w := m.windowOf(xs)
	var start int
	switch {
	case w == nil:
		w = m.newWindow(&buffer{items, 0, len(items), m.runIdentity()}, xs.Ref.Owned)
	case xs.Ref.Owned:
		start = w.start
	default:
		start, w = w.start, m.newWindow(w.buffer, false)
	}
	if w.object.Owned {
		w.buffer.lo, w.buffer.hi = start+int(lo), start+int(hi)
	}
	return w.show(start+int(lo), start+int(hi))
}

// concat adds the shorter sequence to the longer.
func (m *Machine) concat(xs, ys value.Value) value.Value {
	if len(xs.Items()) < len(ys.Items()) {
		return m.extend(ys, shareAll(xs.Items()), atFront)
	}
	return m.extend(xs, shareAll(ys.Items()), atBack)
}

type side bool

const atFront, atBack side = true, false

// extend is xs with more items at one end.
func (m *Machine) extend(xs value.Value, more []value.Value, at side) value.Value {
	m.fuel -= int64(len(more))
	w := m.windowOf(xs)
	if w == nil {
		return m.regrow(xs, nil, more, at)
	}
	start, end := w.start, w.start+len(w.object.Items)
	var placed bool
	if at == atFront {
		start -= len(more)
		placed = w.buffer.place(start, more, w.start == w.buffer.lo)
	} else {
		placed = w.buffer.place(end, more, end == w.buffer.hi)
		end += len(more)
	}
	if !placed {
		return m.regrow(xs, w.buffer, more, at)
	}
	if !w.object.Owned {
		w = m.newWindow(w.buffer, false)
	}
	return w.show(start, end)
}

// place makes the slots from start hold more, if they are free or already do, as
// when a list is put together again from its head and tail.
func (b *buffer) place(start int, more []value.Value, free bool) bool {
	end := start + len(more)
	if !free {
		return b.lo <= start && end <= b.hi && slices.Equal(b.items[start:end], more)
	}
	if start < 0 || end > len(b.items) {
		return false
	}
	copy(b.items[start:], more)
	b.lo, b.hi = min(b.lo, start), max(b.hi, end)
	return true
}

// spareFor is the room to leave for growth. Old and new storage are both held
// during a copy, so large storage grows by less.
func spareFor(length int) int {
	const large = 1 << 20
	return min(length, large)/2 + max(length-large, 0)/8 + 2
}

// regrow is extend into a new buffer. It keeps any room that the old one had at the other end.
func (m *Machine) regrow(xs value.Value, old *buffer, more []value.Value, at side) value.Value {
	first, second := xs.Items(), more
	length := len(first) + len(more)
	spare := spareFor(length)
	before, after := 0, spare
	if old != nil {
		before = min(old.lo, spare)
	}
	if at == atFront {
		first, second, before, after = second, first, spare, 0
		if old != nil {
			after = min(len(old.items)-old.hi, spare)
		}
	}
	size := before + length + after
	if !m.reserve(int64(size) * valueBytes) {
		return value.Value{}
	}
	m.fuel -= int64(size) + allocationSteps
	if xs.Ref != nil && !xs.Ref.Owned {
		shareAll(xs.Items())
	}
	b := &buffer{make([]value.Value, size), before, before + length, m.runIdentity()}
	copy(b.items[before:], first)
	copy(b.items[before+len(first):], second)
	return m.newWindow(b, true).show(b.lo, b.hi)
}

// A textBuffer does for long strings what a buffer does for sequences, at the back only.
type textBuffer struct {
	text strings.Builder
	room int // the bytes that text can hold without moving
	run  *byte
}

// shortText is the length up to which copying beats keeping a buffer.
const shortText = 256

func (m *Machine) joinText(x, y value.Value) value.Value {
	head, tail := x.Text(), y.Text()
	switch {
	case head == "":
		return y
	case tail == "":
		return x
	case len(head) <= shortText:
		return m.newText(len(head)+len(tail), nil, head, tail)
	}
	if b, ok := x.Ref.State.(*textBuffer); ok && b.run == m.identity && b.text.Len() == len(head) && len(head)+len(tail) <= b.room {
		return m.newText(0, b, "", tail)
	}
	room := len(head) + len(tail)
	if _, grown := x.Ref.State.(*textBuffer); grown {
		room += spareFor(room)
	}
	return m.newText(room, &textBuffer{room: room, run: m.runIdentity()}, head, tail)
}

// newText makes a string that takes size new bytes, after those in b if there is a buffer.
func (m *Machine) newText(size int, b *textBuffer, head, tail string) value.Value {
	if !m.reserve(objectBytes + int64(size)) {
		return value.Value{}
	}
	m.fuel -= 2*allocationSteps + int64((len(head)+len(tail))/bytesPerStep)
	if b == nil {
		return value.Value{Ref: &value.Object{Text: head + tail, Mark: markable}}
	}
	b.text.Grow(size)
	b.text.WriteString(head)
	b.text.WriteString(tail)
	return value.Value{Ref: &value.Object{Text: b.text.String(), State: b, Mark: markable}}
}
