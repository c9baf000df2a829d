package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// This file has the general routines that build and change data. By the
// time one runs, each operand that its variable still needs has been shared.

func (m *Machine) assign(fn *function, regs []value.Value, s *core.Assign) value.Value {
	switch s.Op {
	case core.OpMakeSeq, core.OpMakeRecord:
		return m.gather(fn, regs, s.Args, s.Dst.Type.Kind != core.KindArray)
	case core.OpMakeVariant:
		if len(s.Args) == 0 {
			return value.Variant(s.N)
		}
		return value.Value{N: int64(s.N), Ref: m.gather(fn, regs, s.Args, false).Ref}
	}
	x, y := fn.read(regs, s.Args[0]), value.Value{}
	if len(s.Args) > 1 {
		y = fn.read(regs, s.Args[1])
	}
	switch s.Op {
	case core.OpEq, core.OpNe:
		return value.Bool(m.equal(s.Args[0].TypeOf(), x, y) == (s.Op == core.OpEq))
	case core.OpByteLen:
		return value.Int(int64(len(x.Text())))
	case core.OpCharLen:
		m.fuel -= int64(len(x.Text()) / bytesPerScanStep)
		return value.Int(int64(value.CharLen(x.Text())))
	case core.OpConcat:
		if s.Dst.Type.Kind == core.KindString {
			return m.joinText(x, y)
		}
		return m.concat(x, y)
	case core.OpElements:
		if !m.fits(x.Items()) {
			return value.Value{}
		}
		return m.copyOf(x.Items(), true)
	case core.OpPermutation:
		return value.Bool(m.permutation(s.Args[0].TypeOf().Elem, x.Items(), y.Items()))
	case core.OpFill:
		return m.fill(s, x.N, y)
	case core.OpAppend:
		return m.extend(x, m.alone(y), atBack)
	case core.OpPrepend:
		return m.extend(y, m.alone(x), atFront)
	case core.OpIndex: // dispatch has found it out of range
		m.fail(s.Site, "")
		return value.Value{}
	case core.OpPayload:
		if x.N != int64(s.N) {
			impossible("the payload of another variant")
		}
		return x.Items()[y.N]
	}
	return value.Int(m.arithmetic(s, x.N, y.N))
}

// alone is a list of just x, which lasts until the next instruction.
func (m *Machine) alone(x value.Value) []value.Value {
	m.scratch = append(m.scratch[:0], x)
	return m.scratch
}

// newObject makes an object with room for count items: no more than the program's
// text or another object holds. A few share the object's own allocation.
func (m *Machine) newObject(count int, owned bool) *value.Object {
	m.allocate(objectBytes + int64(count+count%2)*valueBytes)
	switch {
	case count <= 2:
		both := new(struct {
			object value.Object
			items  [2]value.Value
		})
		both.object.Items, both.object.Owned, both.object.Mark = both.items[:count:count], owned, markable
		return &both.object
	case count <= 4:
		both := new(struct {
			object value.Object
			items  [4]value.Value
		})
		both.object.Items, both.object.Owned, both.object.Mark = both.items[:count:count], owned, markable
		return &both.object
	}
	return &value.Object{Items: make([]value.Value, count), Owned: owned, Mark: markable}
}

// gather makes an object of the values of xs.
func (m *Machine) gather(fn *function, regs []value.Value, xs []core.Operand, owned bool) value.Value {
	o := m.newObject(len(xs), owned)
	fn.readAll(o.Items[:0], regs, xs)
	return value.Value{Ref: o}
}

// fits reports whether there is room for a copy of items, and stops the run if not.
func (m *Machine) fits(items []value.Value) bool {
	bytes := bytesFor(int64(len(items)), valueBytes)
	fits := m.reserve(bytes)
	m.headroom += bytes // the copy is counted when it is made
	return fits
}

// copyOf makes an object of items that another holds too.
func (m *Machine) copyOf(items []value.Value, owned bool) value.Value {
	o := m.newObject(len(items), owned)
	copy(o.Items, shareAll(items))
	return value.Value{Ref: o}
}

func (m *Machine) fill(s *core.Assign, count int64, x value.Value) value.Value {
	if count < 0 && s.Args[0].TypeOf().Signed {
		impossible("a negative length")
	}
	size := bytesFor(count, valueBytes)
	if !m.reserve(size) || !m.spend(size/bytesPerStep) {
		return value.Value{}
	}
	items := slices.Repeat([]value.Value{shared(x)}, int(count))
	return value.Value{Ref: &value.Object{Items: items, Owned: s.Dst.Type.Kind != core.KindArray}}
}

// shareDeep is for a value with arrays in it, any part of which is about to have a second holder.
func (m *Machine) shareDeep(v value.Value) {
	seen := map[*value.Object]struct{}{}
	for pending := []value.Value{v}; len(pending) > 0 && m.spend(comparisonSteps); pending = pending[1:] {
		if part := shared(pending[0]); len(part.Items()) > 0 && firstSight(seen, part.Ref) {
			pending = append(pending, part.Items()...)
		}
	}
}

// shareAll is for items that are about to have a second holder.
func shareAll(items []value.Value) []value.Value {
	for _, item := range items {
		shared(item)
	}
	return items
}

// position is the item that a step selects. It isn't checked.
func (fn *function) position(regs []value.Value, step core.Step) uint64 {
	if step.Index == nil {
		return uint64(step.Field)
	}
	return uint64(fn.read(regs, step.Index).N)
}

// lastArray is the last step of a path from t that goes into an array, or -1. A write changes nothing before that.
func lastArray(t *core.Type, path []core.Step) int {
	last := -1
	for i, step := range path {
		if isArray(t) {
			last = i
		}
		t = step.Into(t)
	}
	return last
}

func (m *Machine) store(fn *function, regs []value.Value, s *core.Store) {
	last := lastArray(s.Var.Type, s.Path)
	place, x := &regs[fn.slots[s.Var.Index].reg], fn.read(regs, s.Value)
	for i, step := range s.Path {
		items, at := place.Items(), fn.position(regs, step)
		if at >= uint64(len(items)) {
			m.fail(step.Site, "")
			return
		}
		if i > last && !place.Ref.Owned {
			if !m.fits(items) {
				return
			}
			*place = m.copyOf(items, true)
		}
		place = &place.Ref.Items[at]
	}
	*place = x
}

// reclaim lets a view keep the mark on its object only if the path that is
// about to be overwritten leads to it, through owned objects alone.
func reclaim(fn *function, regs []value.Value, w *writeBack) {
	view, holder := fn.read(regs, w.view), fn.read(regs, w.home)
	last := lastArray(w.home.Type, w.path)
	for i, step := range w.path {
		at := fn.position(regs, step)
		if at >= uint64(len(holder.Items())) || i > last && !holder.Ref.Owned {
			shared(view)
			return
		}
		holder = holder.Ref.Items[at]
	}
	if holder.Ref != view.Ref {
		shared(view)
	}
}
