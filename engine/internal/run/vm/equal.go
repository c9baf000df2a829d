package vm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A pairing is the parts of two values that remain to be compared.
type pairing struct {
	xs, ys []value.Value
	elem   *core.Type   // of a sequence
	fields []core.Field // otherwise
}

// equal compares structurally, with a list of its own in place of recursion.
// Parts that are shared can make the work exponential, so it spends as it goes.
func (m *Machine) equal(t *core.Type, x, y value.Value) bool {
	pending := make([]pairing, 0, 8)
	for m.spend(comparisonSteps) {
		parts, same := m.compareHeads(t, x, y)
		if !same {
			return false
		}
		if len(parts.xs) > 0 {
			pending = append(pending, parts)
		}
		if len(pending) == 0 {
			return true
		}
		next := &pending[len(pending)-1]
		t, x, y = next.elem, next.xs[0], next.ys[0]
		if t == nil {
			t, next.fields = next.fields[0].Type, next.fields[1:]
		}
		if next.xs, next.ys = next.xs[1:], next.ys[1:]; len(next.xs) == 0 {
			pending = pending[:len(pending)-1]
		}
	}
	return false
}

func (m *Machine) compareHeads(t *core.Type, x, y value.Value) (parts pairing, same bool) {
	if m.demand != nil {
		m.demand.need(x)
		m.demand.need(y)
	}
	switch t.Kind {
	case core.KindOpaque:
		return parts, value.OpaqueEqual(x, y)
	case core.KindFloat:
		return parts, x.Float() == y.Float()
	case core.KindString:
		m.fuel -= int64(min(len(x.Text()), len(y.Text())) / bytesPerStep)
		return parts, x.Text() == y.Text()
	case core.KindArray, core.KindChannel:
		return parts, x.Ref == y.Ref
	case core.KindSeq, core.KindRecord:
		return pairing{x.Items(), y.Items(), t.Elem, t.Fields}, len(x.Items()) == len(y.Items())
	case core.KindSum:
		return pairing{x.Items(), y.Items(), nil, t.Variants[x.N].Fields}, x.N == y.N
	}
	return parts, x.N == y.N
}

// permutation sorts copies of both lists, and compares those.
func (m *Machine) permutation(elem *core.Type, xs, ys []value.Value) bool {
	if len(xs) != len(ys) || !m.reserve(bytesFor(int64(len(xs)), 2*valueBytes)) {
		return false
	}
	o := ordering{m: m, identities: map[*value.Object]int{}}
	compare := func(x, y value.Value) int { return o.compare(elem, x, y) }
	xs, ys = slices.Clone(xs), slices.Clone(ys)
	slices.SortStableFunc(xs, compare)
	slices.SortStableFunc(ys, compare)
	return slices.CompareFunc(xs, ys, compare) == 0
}

// An ordering is a total order of values, in which floats go by their bits and references by when it met them.
type ordering struct {
	m          *Machine
	identities map[*value.Object]int
	guard      stack.Guard
}

func (o *ordering) identity(v value.Value) int {
	if _, met := o.identities[v.Ref]; !met {
		o.identities[v.Ref] = len(o.identities)
	}
	return o.identities[v.Ref]
}

func (o *ordering) compare(t *core.Type, x, y value.Value) int {
	switch {
	case !o.m.spend(comparisonSteps + int64(len(x.Text())/bytesPerStep)):
		return 0
	case isReference(t):
		return cmp.Compare(o.identity(x), o.identity(y))
	case t.Kind == core.KindFloat:
		return cmp.Compare(floatBits(x.Float()), floatBits(y.Float()))
	}
	order := cmp.Or(cmp.Compare(x.N, y.N), strings.Compare(x.Text(), y.Text()), cmp.Compare(len(x.Items()), len(y.Items())))
	o.guard.Enter()
	for i := 0; order == 0 && i < len(x.Items()); i++ {
		order = o.compare(t.Item(x, i), x.Items()[i], y.Items()[i])
	}
	o.guard.Leave()
	return order
}
