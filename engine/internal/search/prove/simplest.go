package prove

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// How many parts of an input are looked at, and how many of them are made simpler. The shrinker does the rest.
const (
	maxVisited   = 2000
	maxMinimised = 48
)

// Simplest finds the model of q with the simplest arguments, starting from a
// given one: smaller magnitudes, n before -n, false first, earlier variants,
// shorter lists, arguments from the left. It uses q up. least reports that no
// model has simpler arguments.
func Simplest(q *Question, start *model.Model) (simplest *model.Model, least bool) {
	vc := q.c.VC
	m := &minimiser{q: q, b: vc.Builder, vc: vc, model: start, least: true}
	for i, param := range vc.Func.Params {
		m.value(param.Type, vc.Params[i])
	}
	return m.model, m.least
}

type minimiser struct {
	q            *Question
	b            *logic.Builder
	vc           *vcgen.VC
	model        *model.Model
	least        bool
	parts, moved int
	arrays       []term
	bounds       *logic.Bounds // nil until needed
}

func (m *minimiser) value(t *core.Type, v term) {
	if m.parts++; m.spent() {
		m.least = false
		return
	}
	switch t.Kind {
	case core.KindUnit:
	case core.KindBool:
		m.prefer(m.b.Not(v))
	case core.KindInt:
		m.integer(v)
	case core.KindRecord:
		m.fields(t, t.Fields, v, 0)
	case core.KindSum:
		if variant, _ := m.integer(m.vc.Tag(v)).Int64(); int(variant) < len(t.Variants) {
			m.fields(t, t.Variants[variant].Fields, v, int(variant))
		}
	case core.KindSeq:
		m.elements(t, v, v)
	case core.KindArray:
		for _, other := range m.arrays {
			m.prefer(m.b.Not(m.b.Eq(v, other)))
			m.least = false
		}
		m.arrays = append(m.arrays, v)
		m.elements(t, v, m.vc.Load(m.vc.Heaps, t, v))
	case core.KindString:
		m.integer(m.b.Len(v))
		m.least = false
	default:
		m.least = false
	}
}

func (m *minimiser) spent() bool { return m.parts > maxVisited || m.moved > maxMinimised }

func (m *minimiser) fields(t *core.Type, fields []core.Field, v term, variant int) {
	for i, field := range fields {
		m.value(field.Type, m.vc.Field(t, v, variant, i))
	}
}

func (m *minimiser) elements(t *core.Type, v, elements term) {
	n, _ := m.integer(m.vc.Length(t, v)).Int64()
	if n > maxMinimised {
		m.moved = max(m.moved, maxMinimised) // it may well be all zeros, which takes no question
	}
	defer func() { m.least = m.least && !m.spent() }()
	for i := int64(0); i < n && !m.spent(); i++ {
		m.value(t.Elem, m.b.Unbox(elements.Sort.Elem, m.b.Element(elements, m.b.Int(i))))
	}
}

// try moves to a model in which cond holds, if there is one.
func (m *minimiser) try(cond term) bool {
	if m.model.Holds(cond) {
		return true
	}
	answer := m.q.Ask(cond)
	if answer.Model == nil {
		m.least = m.least && answer.Refuted()
		return false
	}
	m.model = answer.Model
	return true
}

func (m *minimiser) prefer(cond term) {
	if !m.try(cond) {
		cond = m.b.Not(cond)
	}
	m.q.Assume(cond)
}

// integer fixes v at its simplest value, and returns that.
//
// The solver's models tend to sit on a boundary, so after each one it is worth
// asking whether anything smaller exists before bisecting further.
func (m *minimiser) integer(v term) num.Int {
	one := num.Of(1)
	if n := m.model.Int(v); m.isPlainlyLeast(v, n) {
		return n
	} else if !n.IsZero() {
		m.moved++
	}
	within := func(size num.Int) bool {
		return m.try(m.b.And(m.b.Le(v, m.b.Const(size)), m.b.Ge(v, m.b.Const(size.Neg()))))
	}
	size := func() num.Int { return m.model.Int(v).Abs() }
	// No model has a magnitude below floor.
	for floor := (num.Int{}); floor.Cmp(size()) < 0 && within(size().Sub(one)); {
		for floor.Cmp(size()) < 0 {
			probe := midpoint(floor, size())
			if within(probe) {
				break
			}
			floor = probe.Add(one)
		}
	}
	m.try(m.b.Eq(v, m.b.Const(size())))
	m.q.Assume(m.b.Eq(v, m.b.Const(m.model.Int(v))))
	return m.model.Int(v)
}

// isPlainlyLeast reports whether the facts compare v with a constant that rules out every simpler value than n, and if so
// fixes v. A record of many fields, each with a clause of its own, would otherwise cost several questions a field.
func (m *minimiser) isPlainlyLeast(v term, n num.Int) bool {
	const fewMoved = 4
	if n.IsZero() || m.moved < fewMoved {
		return false
	}
	if m.bounds == nil {
		m.bounds = m.q.Bounds()
	}
	if !m.bounds.Of(v).Clamp(num.Int{}).Equal(n) {
		return false
	}
	m.q.Assume(m.b.Eq(v, m.b.Const(n)))
	return true
}

// midpoint lies in lo up to hi. Far apart, it is their geometric mean, which
// finds the number of digits first. Zero is likely enough to have a probe of its own.
func midpoint(lo, hi num.Int) num.Int {
	if lo.IsZero() {
		return lo
	}
	if hi.BitLen()-lo.BitLen() > 2 {
		return num.Pow2((hi.BitLen() + lo.BitLen()) / 2)
	}
	return lo.Add(hi).Sub(num.Of(1)).FloorDiv(num.Of(2))
}
