package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// mutate changes one of the inputs a little, in the hope that it stays valid.
// It also returns the path of the part that changed, if that is a single one.
func (d *drawer) mutate(inputs []Input) (Input, path) {
	return d.mutateTree(d.fz.dissect(pick(d, inputs)), inputs)
}

// mutateTree is mutate for one input, which the others may lend their differences to.
func (d *drawer) mutateTree(tr *tree, inputs []Input) (Input, path) {
	if len(tr.nodes) == 0 {
		return tr.in, nil
	}
	const mostNoted = 16
	for range min(len(tr.nodes), mostNoted) {
		n := pick(d, tr.nodes)
		d.note(n.t, n.v)
	}
	i := d.IntN(len(tr.nodes))
	for parent := tr.nodes[i].parent; parent >= 0 && d.chance(3); parent = tr.nodes[i].parent {
		i = parent // or a long list would hardly ever be picked itself
	}
	if parent := tr.nodes[i].parent; parent >= 0 && isList(tr.nodes[parent].t) && len(tr.nodes[parent].v.Items()) > longList && d.chance(2) {
		return d.fz.set(tr.in, tr.path(parent), d.refill(tr.nodes[parent])), tr.path(parent)
	}
	if len(tr.nodes) > 1 && isInteger(tr.nodes[i].t) {
		switch d.IntN(6) {
		case 0:
			return d.transfer(tr, i), nil
		case 1:
			return d.extrapolate(tr, pick(d, inputs), pick(d, inputs)), nil
		}
	}
	p := tr.path(i)
	if tr.nodes[i].t.Kind == core.KindArray && d.chance(4) {
		return d.fz.set(tr.in, p, d.alias()), nil
	}
	if d.fz.types.recursive(tr.nodes[i].t) && !d.chance(4) {
		return d.fz.set(tr.in, p, d.restructure(tr, i)), nil
	}
	return d.fz.set(tr.in, p, d.changed(tr.nodes[i].t, tr.nodes[i].v)), p
}

// longList is the length from which one element at a time is too slow a way to change a list.
const longList = 16

// refill is a list of the same length, whose elements repeat a few or, for integers, all differ.
func (d *drawer) refill(list node) value.Value {
	items, elem := slices.Clone(list.v.Items()), list.t.Elem
	period, step := 1+d.IntN(4), d.Int64N(3)-1
	for i := range items {
		switch {
		case i > 0 && step != 0 && isInteger(elem):
			items[i] = wrap(elem, items[i-1].N+step)
		case i >= period:
			items[i] = items[i-period]
		case d.chance(2):
			items[i] = d.value(elem)
		}
	}
	return value.Of(items...)
}

// restructure is a value for node i, of a recursive type, that keeps some of what it holds.
func (d *drawer) restructure(tr *tree, i int) value.Value {
	n, ts := tr.nodes[i], d.fz.types
	relative := func(t *core.Type, otherwise func(*core.Type) value.Value) value.Value {
		if found := tr.find(0, len(tr.nodes), func(other *core.Type) bool { return other == t }); len(found) > 0 {
			return tr.nodes[pick(d, found)].v
		}
		return otherwise(t)
	}
	if n.t.Kind != core.KindSum || d.chance(4) {
		return relative(n.t, d.value)
	}
	variant := d.IntN(len(n.t.Variants))
	if !ts.possible(n.t, variant) {
		return n.v
	}
	// The new variant goes either above the node or in its place, and takes over what fits.
	kept := []node{n}
	if d.chance(2) {
		kept = nil
		for j := i + 1; j < n.end; j = tr.nodes[j].end {
			kept = append(kept, tr.nodes[j])
		}
	}
	fields := n.t.Variants[variant].Fields
	items := make([]value.Value, len(fields))
	d.fuel = d.IntN(4)
	for _, k := range d.Perm(len(fields)) {
		if at := slices.IndexFunc(kept, func(old node) bool { return old.t == fields[k].Type }); at >= 0 {
			items[k], kept = kept[at].v, without(kept, at, at+1)
		} else if d.chance(3) {
			items[k] = relative(fields[k].Type, d.value)
		} else {
			items[k] = d.value(fields[k].Type)
		}
	}
	return value.Variant(variant, items...)
}

// step is an amount to move an integer by.
func (d *drawer) step() int64 {
	size := 1 + d.Int64N(3)
	switch d.IntN(3) {
	case 0:
		size = int64(d.magnitude())
	case 1:
		if multiple := size * pick(d, d.fz.constants.ints); d.withinScale(multiple) {
			size = multiple
		}
	}
	if d.chance(2) {
		return -size
	}
	return size
}

// transfer moves integer i and another by one amount, which keeps their sum or their difference.
func (d *drawer) transfer(tr *tree, i int) Input {
	j, amount := pick(d, tr.find(0, len(tr.nodes), isInteger)), d.step()
	a, b := tr.nodes[i], tr.nodes[j]
	in := tr.with(i, wrap(a.t, a.v.N+amount))
	if d.chance(2) {
		amount = -amount
	}
	return d.fz.set(in, tr.path(j), wrap(b.t, b.v.N+amount))
}

// extrapolate adds the difference between two inputs to the integer arguments
// and fields of a third. Any linear equation or congruence that all three meet still holds.
func (d *drawer) extrapolate(tr *tree, from, to Input) Input {
	in, times := tr.in, 1+d.Int64N(4)
	for i := 0; i < len(tr.nodes) && (tr.nodes[i].parent >= 0 || tr.nodes[i].position < len(in.Args)); {
		n := tr.nodes[i]
		if isInteger(n.t) {
			p := tr.path(i)
			start, _ := p.get(from.Args)
			end, _ := p.get(to.Args)
			in = d.fz.set(in, p, wrap(n.t, n.v.N+times*(end.N-start.N)))
		}
		if i++; n.t.Kind != core.KindRecord {
			i = n.end // the other inputs may have nothing at the same place inside it
		}
	}
	return in
}

// changed is a value of t that is related to v, or else new.
func (d *drawer) changed(t *core.Type, v value.Value) value.Value {
	switch {
	case d.chance(3), isInteger(t) && d.few > 0:
	case t.Kind == core.KindOpaque && wrap(t, v.N) != v:
	case isInteger(t):
		return wrap(t, v.N+d.step())
	case t.Kind == core.KindFloat:
		return floatValue(t, d.nearFloat(t, v.Float()))
	case t.Kind == core.KindString:
		return t.Encode(d.editText(t.Decode(v)))
	case isList(t) && len(v.Items()) > 0:
		return value.Of(d.editList(t.Elem, slices.Clone(v.Items()))...)
	}
	return d.value(t)
}

// editList favours growth by elements like those there, which tends to keep a list valid.
func (d *drawer) editList(elem *core.Type, items []value.Value) []value.Value {
	const longestGrown = 64
	i, j := d.IntN(len(items)), d.IntN(len(items))
	switch kind := d.IntN(10); {
	case kind == 0 || len(items) > longestGrown && kind > 2:
		return slices.Delete(items, i, i+1)
	case kind == 1:
		items[i], items[j] = items[j], items[i]
	case kind == 2:
		d.sort(elem, items)
	case kind == 3:
		return slices.Insert(items, i, items[i])
	case kind == 4:
		return append(items, items...)
	case kind == 5:
		return slices.Insert(items, i, d.value(elem))
	case kind == 6:
		slices.Reverse(items[min(i, j) : max(i, j)+1])
	case kind == 7:
		return slices.Insert(items, i, d.value(elem), d.value(elem))
	default:
		return append(items, d.changed(elem, items[len(items)-1]))
	}
	return items
}
