package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A merge joins the values of branches, whose common type is known only after the last.
type merge struct {
	f     *function
	want  *core.Type
	moves []*core.Assign
}

// branch lowers one branch's value.
func (m *merge) branch(e expr) {
	var x core.Operand
	switch want := m.want; {
	case want != nil && want != core.Unit && !isInteger(want) && !isFloat(want):
		// Only a conversion between numbers can be added to the move afterwards.
		if x = m.f.value(e, want); m.f.convertible(x, want) {
			x = m.f.coerce(x, want, e.at())
		}
	case want == nil && len(m.moves) > 0:
		first := m.moves[0].Args[0].TypeOf()
		if x = m.f.value(e, asHint(first)); !isInteger(first) && !isFloat(first) && m.f.convertible(x, first) {
			x = m.f.coerce(x, first, e.at())
		}
	default:
		x = m.f.value(e, want)
	}
	move := &core.Assign{Args: []core.Operand{x}, Span: e.at()}
	m.moves = append(m.moves, move)
	m.f.b.Emit(move)
}

// result completes the branches' moves, and returns the variable that they set.
func (m *merge) result() core.Operand {
	values := make([]core.Operand, len(m.moves))
	for i, move := range m.moves {
		values[i] = move.Args[0]
	}
	if poisoned(values...) {
		return poison
	}
	t := commonType(values, m.want)
	dst := m.f.b.Temp(t)
	for i, move := range m.moves {
		if !assignable(values[i], t) || !inOneStep(values[i], t) {
			return m.f.mistyped(values[i], t, move.Span)
		}
		move.Dst = dst
		move.Op, move.Args[0] = conversion(values[i], t)
	}
	return dst
}

// commonType is the type of one of the values that suits them all, unless that
// won't do where want is needed. If there is none, some value doesn't suit the result.
func commonType(values []core.Operand, want *core.Type) *core.Type {
	var types []*core.Type
	for _, x := range values {
		if isNumber(x.TypeOf()) && !slices.Contains(types, x.TypeOf()) {
			types = append(types, x.TypeOf())
		}
	}
	widensTo := func(x core.Operand, t *core.Type) bool { return widens(x.TypeOf(), t) }
	for _, suits := range []func(core.Operand, *core.Type) bool{widensTo, assignable} {
		for _, t := range types {
			if !slices.ContainsFunc(values, func(x core.Operand) bool { return !suits(x, t) }) && (want == nil || widens(t, want)) {
				return t
			}
		}
	}
	if want != nil && want != invalid && slices.ContainsFunc(values, func(x core.Operand) bool { return assignable(x, want) }) {
		return want
	}
	return values[0].TypeOf()
}
