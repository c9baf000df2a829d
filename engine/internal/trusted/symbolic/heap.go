package symbolic

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A Heap is the contents of every by-reference array at one moment. Two arrays
// share their elements just when their Refs are equal, so aliasing is a matter
// for the solver.
type Heap struct {
	Version *logic.Term // names the contents, as an ID names a value
	load    func(at cell) Value
	read    map[cell]Value
}

type cell struct {
	elem       *core.Type
	ref, index *logic.Term
}

// Load is the element at index of the array xs, whose elements have type elem.
func (s *Space) Load(h *Heap, elem *core.Type, xs Array, index *logic.Term) Value {
	return s.load(h, cell{elem, xs.Ref, index})
}

func (s *Space) load(h *Heap, at cell) Value { return remember(s, &h.read, at, h.load) }

func (s *Space) newHeap(load func(cell) Value) *Heap {
	return &Heap{Version: s.b.App(s.Symbol(logic.Symbol{Name: "arrays"}, s.Now("", source.Span{}))), load: load}
}

// UnknownHeap is a heap of which nothing is known.
func (s *Space) UnknownHeap(origin *Origin) *Heap {
	var families []*Family
	return s.newHeap(func(at cell) Value {
		s.Indexes = append(s.Indexes, at.index)
		for _, family := range families {
			if core.Identical(family.typ, at.elem) {
				return family.At([]*logic.Term{at.ref, at.index})
			}
		}
		families = append(families, s.NewFamily(at.elem, "element", origin))
		return families[len(families)-1].At([]*logic.Term{at.ref, at.index})
	})
}

// Allocate adds to h an array that holds contents and is no other array.
func (s *Space) Allocate(h *Heap, elem *core.Type, contents *Seq) (*Heap, Array) {
	s.arrays++
	xs := Array{Ref: s.b.Int(s.arrays), Len: contents.Len}
	return s.Overwrite(h, elem, xs, contents), xs
}

// Overwrite is h with all the elements of xs replaced by contents.
func (s *Space) Overwrite(h *Heap, elem *core.Type, xs Array, contents *Seq) *Heap {
	return s.patch(h, elem,
		func(at cell) *logic.Term { return s.b.Eq(at.ref, xs.Ref) },
		func(at cell) Value { return s.At(contents, at.index) })
}

// Write is h with x stored at index of xs.
func (s *Space) Write(h *Heap, elem *core.Type, xs Array, index *logic.Term, x Value) *Heap {
	return s.patch(h, elem,
		func(at cell) *logic.Term { return s.b.And(s.b.Eq(at.ref, xs.Ref), s.b.Eq(at.index, index)) },
		func(cell) Value { return x })
}

func (s *Space) patch(h *Heap, elem *core.Type, hit func(cell) *logic.Term, patched func(cell) Value) *Heap {
	return s.newHeap(func(at cell) Value {
		if !core.Identical(at.elem, elem) {
			return s.load(h, at)
		}
		return s.override(hit(at), func() Value { return patched(at) }, func() Value { return s.load(h, at) })
	})
}

// MergeHeaps is x where cond holds, and y elsewhere.
func (s *Space) MergeHeaps(cond *logic.Term, x, y *Heap) *Heap {
	if x == y {
		return x
	}
	return &Heap{Version: s.b.Ite(cond, x.Version, y.Version), load: func(at cell) Value {
		return s.override(cond, func() Value { return s.load(x, at) }, func() Value { return s.load(y, at) })
	}}
}

// UnknownContents is a new sequence of which nothing is known, with no more
// elements than an array of type t can have.
func (s *Space) UnknownContents(t *core.Type, name string, origin *Origin) *Seq {
	return s.NewFamily(t, name, origin).seq(nil)
}

// Contents is the elements of the array xs as they are in h. It has no ID.
func (s *Space) Contents(h *Heap, elem *core.Type, xs Array) *Seq {
	return &Seq{Len: xs.Len, at: func(index *logic.Term) Value { return s.Load(h, elem, xs, index) }}
}
