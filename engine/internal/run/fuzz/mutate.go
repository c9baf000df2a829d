package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// mutate changes one of the inputs a little, in the hope that it stays valid.
// It also returns the path of the part that changed, if that is a single one.
func (d *drawer) mutate(inputs []Input) (Input, path) {
	tr := d.fz.dissect(pick(d, inputs))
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
	if len(tr.nodes) > 1 && isInteger(tr.nodes[i].t) {
		switch d.IntN(6) {
		case 0:
			return d.transfer(tr, i), nil
		case 1:
			return d.extrapolate(tr, pick(d, inputs), pick(d, inputs)), nil
		}
	}
	p := tr.path(i)
	return d.fz.set(tr.in, p, d.changed(tr.nodes[i].t, tr.nodes[i].v)), p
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
			in = d.fz.set(in, p, wrap(n.t, n.v.N+times*(p.get(to.Args).N-p.get(from.Args).N)))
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
	case d.chance(3):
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
	switch kind := d.IntN(8); {
	case kind == 0 || len(items) > longestGrown && kind > 2:
		return slices.Delete(items, i, i+1)
	case kind == 1:
		items[i], items[j] = items[j], items[i]
	case kind == 2:
		d.sort(elem, items)
	case kind == 3:
		return slices.Insert(items, i, d.duplicate(items[i]))
	case kind == 4:
		return append(items, d.duplicate(value.Of(items...)).Items()...)
	case kind == 5:
		return slices.Insert(items, i, d.value(elem))
	default:
		return append(items, d.changed(elem, d.duplicate(items[len(items)-1])))
	}
	return items
}
