package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Heaps are the elements of every array at one moment, in a heap for each array type. Two arrays
// share their elements just when their references are equal, so aliasing is a matter for the solver.
type Heaps struct {
	all     *heapTypes
	changed []term // by type; nil, or missing, where it is as on entry
}

// heapTypes lists the array types that a run has met. It holds no array of any other type yet.
type heapTypes struct {
	types  []*core.Type
	entry  []term
	origin *Origin
}

// arrayLengths is the sort of an array's length, which never changes.
var arrayLengths = &logic.Sort{Range: logic.Between(num.Int{}, MaxLen(core.ArrayOf(core.Unit)))}

// heapIndex is the place of the heap for arrays of type t.
func (g *Generator) heapIndex(all *heapTypes, t *core.Type) int {
	i := slices.IndexFunc(all.types, func(u *core.Type) bool { return core.Identical(t, u) })
	if i < 0 {
		elements := g.SortOf(core.SeqOf(t.Elem))
		if g.sorts.heaps == nil {
			g.sorts.heaps = map[*logic.Sort]*logic.Sort{}
		}
		if g.sorts.heaps[elements] == nil {
			g.sorts.heaps[elements] = &logic.Sort{Kind: logic.KindHeap, Elem: elements}
		}
		i = len(all.types)
		all.types, all.entry = append(all.types, t), append(all.entry, g.Builder.App(g.symbol("heap", g.sorts.heaps[elements], all.origin)))
	}
	return i
}

func (h Heaps) at(i int) term {
	if i < len(h.changed) && h.changed[i] != nil {
		return h.changed[i]
	}
	return h.all.entry[i]
}

func (h Heaps) with(i int, heap term) Heaps {
	changed := make([]term, max(i+1, len(h.changed)))
	copy(changed, h.changed)
	changed[i] = heap
	return Heaps{h.all, changed}
}

// Load is the elements, in h, of the array ref of type t.
func (g *Generator) Load(h Heaps, t *core.Type, ref term) term {
	return g.Builder.Load(h.at(g.heapIndex(h.all, t)), ref)
}

func (x *executor) overwrite(t *core.Type, ref, elements term) {
	i := x.heapIndex(x.heaps.all, t)
	x.heaps = x.heaps.with(i, x.b.Store(x.heaps.at(i), ref, elements))
}

// contents is the present elements of an array, as a sequence of its length.
func (x *executor) contents(t *core.Type, ref term) term {
	x.keepsLength(t, ref)
	return x.Load(x.heaps, t, ref)
}

// keepsLength states that an array has as many elements now as ever.
func (x *executor) keepsLength(t *core.Type, ref term) {
	x.add(Fact{Claim: x.b.Eq(x.b.Len(x.Load(x.heaps, t, ref)), x.length(t, ref)), Source: Source{Kind: FromType}})
}

// allocate makes an array that holds elements and is no other array.
func (x *executor) allocate(t *core.Type, elements term) term {
	symbol := x.symbol("new array", logic.Ref, x.now("", source.Span{}))
	symbol.Allocated = len(x.positions) == 0
	ref, length := x.b.App(symbol, x.positions...), x.b.Length(elements)
	if x.overwrite(t, ref, elements); !t.Cell {
		x.assumeLazily(x.b.Implies(x.within(length, arrayLengths.Range), x.b.Eq(x.Length(t, ref), length)))
		x.lengths[ref] = length
	}
	return ref
}

// length is Length, which for an array that the run has made is the one that it was given.
func (x *executor) length(t *core.Type, v term) term {
	if x.lengths[v] == nil && v.Sort == logic.Ref && v.Op == logic.OpIte && !t.Cell {
		x.guard.Enter()
		x.lengths[v] = x.b.Ite(v.Args[0], x.length(t, v.Args[1]), x.length(t, v.Args[2]))
		x.guard.Leave()
	}
	if length := x.lengths[v]; length != nil {
		return length
	}
	return x.Length(t, v)
}

// heapsUnder lists the heaps, in h, of the arrays that a value of type t can reach.
func (g *Generator) heapsUnder(h Heaps, t *core.Type) (heaps []term) {
	for _, array := range arrayTypes(t) {
		heaps = append(heaps, h.at(g.heapIndex(h.all, array)))
	}
	return heaps
}

func arrayTypes(t *core.Type) (arrays []*core.Type) {
	if t.Kind > core.KindString {
		t.Contains(func(part *core.Type) bool {
			if part.Kind == core.KindArray {
				arrays = append(arrays, part)
			}
			return false
		})
	}
	return arrays
}

// mergeHeaps is a where cond holds, and b elsewhere.
func (x *executor) mergeHeaps(cond term, a, b Heaps) Heaps {
	for i := range max(len(a.changed), len(b.changed)) {
		if a.at(i) != b.at(i) {
			b = b.with(i, x.b.Ite(cond, a.at(i), b.at(i)))
		}
	}
	return b
}
