package vm

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// About the most that a Datum copies: of items, and of one string's bytes.
const (
	snapshotItems = 100
	snapshotBytes = 200
)

func (m *Machine) datum(x core.Operand, v value.Value) Datum {
	d := Datum{Type: x.TypeOf()}
	if variable, ok := x.(*core.Var); ok {
		d.Name, d.Var = variable.Name, variable
	}
	room := snapshotItems
	d.Value = m.snapshot(&d, d.Type, v, &room)
	return d
}

// snapshot copies what later steps could change, and keeps alive no large part
// of the run's memory. Each level uses up room, which bounds the recursion.
func (m *Machine) snapshot(d *Datum, t *core.Type, v value.Value, room *int) value.Value {
	items := v.Items()
	switch {
	case t.Kind == core.KindString && v.Ref != nil:
		return snapshotText(d, v.Text())
	case t.Kind == core.KindFunc && v.N > value.ConstantFunc:
		return value.Value{N: v.N} // what a closure captured is never shown
	case t.Elem != nil && len(items) == 0:
		return value.Value{}
	case len(items) == 0 || t.Kind == core.KindFunc:
		return shared(v)
	case t.Elem != nil && len(items) > *room:
		items, d.Clipped = items[:max(*room, 0)], true
	case *room <= 0:
		return shared(v)
	}
	*room -= len(items)
	m.fuel -= 2*allocationSteps + int64(len(items))*comparisonSteps
	copied := make([]value.Value, len(items))
	for i, item := range items {
		copied[i] = m.snapshot(d, t.Item(v, i), item, room)
	}
	return value.Value{N: v.N, Ref: &value.Object{Items: copied}}
}

func snapshotText(d *Datum, text string) value.Value {
	end := min(len(text), snapshotBytes)
	for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	d.Clipped = d.Clipped || end < len(text)
	return value.String(strings.Clone(text[:end]))
}

// A shownArray is a variable whose storage a callee, or another variable, can write to.
type shownArray struct {
	shown Datum
	live  value.Value
}

// follow notes what a variable was last shown to hold, if that can change behind its back.
func (a *Activation) follow(shown Datum, live value.Value) {
	if !isNamedArray(shown.Var) {
		return
	}
	a.arrays = slices.DeleteFunc(a.arrays, func(old shownArray) bool { return old.shown.Var == shown.Var })
	a.arrays = append(a.arrays, shownArray{shown, live})
}

func (m *Machine) observeArrays(step Step) {
	for i := range step.In.arrays {
		array := &step.In.arrays[i]
		if now := m.datum(array.shown.Var, array.live); !sameSnapshot(now.Type, now.Value, array.shown.Value) {
			array.shown, step.Kind, step.Values = now, StepAssign, []Datum{now}
			m.take(step)
		}
	}
}

func sameSnapshot(t *core.Type, a, b value.Value) bool {
	switch {
	case t.Kind == core.KindString:
		return a.Text() == b.Text()
	case a.N != b.N || len(a.Items()) != len(b.Items()):
		return false
	case a.Ref == b.Ref || t.Kind == core.KindFunc:
		return true
	}
	for i, item := range a.Items() {
		if !sameSnapshot(t.Item(a, i), item, b.Items()[i]) {
			return false
		}
	}
	return true
}
