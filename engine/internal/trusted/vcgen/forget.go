package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// forget is old with the given parts unknown. If old has no term, or is written whole, nothing of it is kept.
func (x *executor) forget(old Leaf, written *footprint, ghost bool, origin *Origin) term {
	t := old.Type
	switch {
	case old.Term != nil && written == nil:
		return old.Term
	case old.Term != nil && !written.whole && old.Term.Sort.Record:
		fields := make([]term, len(t.Fields))
		for i, field := range t.Fields {
			name := old.Name + "." + old.Term.Sort.Constructors[0].Fields[i].Name
			fields[i] = x.forget(Leaf{name, field.Type, x.Field(t, old.Term, 0, i)}, written.parts[i], ghost, origin)
		}
		return x.construct(t, 0, fields)
	}
	var v term
	x.in(func(m *mode) { m.unbounded = m.unbounded || ghost }, func() { v = x.fresh(t, old.Name, origin) })
	if old.Term != nil && !written.whole && t.Kind == core.KindSeq {
		x.add(Fact{Claim: x.b.Eq(x.b.Len(v), x.b.Len(old.Term)), Source: Source{Kind: FromType}})
	}
	return v
}

// A place is something that a loop or a call may change. read gives what it holds now.
type place struct {
	Leaf // as it was forgotten
	read func() term
}

// forgetHeaps makes unknown all the arrays of some types.
func (x *executor) forgetHeaps(which func(*core.Type) bool, origin *Origin) (places []place) {
	for i, t := range x.heaps.all.types {
		if which(t) {
			heap := x.unknown(x.heaps.at(i).Sort, "heap", origin)
			x.heaps = x.heaps.with(i, heap)
			places = append(places, place{Leaf{"heap", t, heap}, func() term { return x.heaps.at(i) }})
		}
	}
	return places
}

// forgetArrays makes unknown what w may write of the arrays of the present frame, and lists where.
func (x *executor) forgetArrays(w *writes, origin *Origin) (places []place) {
	written := sortedVars(w.arrays)
	anywhere := func(t *core.Type) bool {
		return w.all || slices.ContainsFunc(w.types, func(u *core.Type) bool { return core.Identical(t, u) || x.mayAlias(t, u) }) ||
			slices.ContainsFunc(written, func(v *core.Var) bool { return x.mayAlias(t, v.Type) })
	}
	places = x.forgetHeaps(anywhere, origin)
	for _, v := range written {
		t, ref := v.Type, x.get(v)
		if anywhere(t) {
			continue
		}
		p := place{Leaf{Name: v.Name, Type: core.SeqOf(t.Elem)}, func() term { return x.Load(x.heaps, t, ref) }}
		if !t.Cell {
			x.keepsLength(t, ref)
			p.Term = x.forget(Leaf{v.Name, p.Type, nil}, nil, v.Ghost, origin)
			x.overwrite(t, ref, p.Term)
			x.keepsLength(t, ref)
		} else {
			p.Type, p.read = t.Elem, func() term { return x.unboxed(t.Elem, x.b.Element(x.Load(x.heaps, t, ref), x.b.Int(0))) }
			p.Term = x.forget(Leaf{v.Name, t.Elem, p.read()}, w.arrays[v].parts[elements], v.Ghost, origin)
			x.overwrite(t, ref, x.b.List(x.SortOf(core.SeqOf(t.Elem)), x.b.Box(p.Term)))
		}
		places = append(places, p)
	}
	return places
}
