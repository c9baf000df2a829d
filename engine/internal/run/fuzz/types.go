package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// tooLarge is the size of a type that has no values, or none small enough to build.
const tooLarge = 1 << 16

// types remembers what has been worked out about the types met so far.
type types struct {
	sizes       map[*core.Type]int // how many parts the smallest value has
	cyclic      map[*core.Type]bool
	refinements map[*core.Type]*domain
	shapes      map[*core.Type]*core.Type
	planned     map[*core.Type]bool
	classes     map[*core.Type]int
	classTypes  []*core.Type
	guard       stack.Guard
}

func newTypes() *types {
	return &types{
		sizes: map[*core.Type]int{}, cyclic: map[*core.Type]bool{}, refinements: map[*core.Type]*domain{},
		shapes: map[*core.Type]*core.Type{}, planned: map[*core.Type]bool{}, classes: map[*core.Type]int{},
	}
}

// Simplest is the first value of t in the order of Simpler. It is false if t has
// no values, or none small enough to build. It heeds the bounds that a refinement
// states, but doesn't run it.
func Simplest(t *core.Type) (value.Value, bool) {
	ts := newTypes()
	if !ts.inhabited(ts.shape(t)) {
		return value.Value{}, false
	}
	return ts.build(t, ts.simplest(ts.shape(t))), true
}

func (ts *types) inhabited(t *core.Type) bool { return ts.size(t) < tooLarge }

// size finds a least fixed point, since types may refer to each other.
func (ts *types) size(t *core.Type) int {
	if size, known := ts.sizes[t]; known {
		return size
	}
	var unsized []*core.Type
	t.Contains(func(part *core.Type) bool {
		if _, known := ts.sizes[part]; !known {
			ts.sizes[part] = tooLarge
			unsized = append(unsized, part)
		}
		return false
	})
	for shrunk := true; shrunk; {
		shrunk = false
		for _, part := range slices.Backward(unsized) {
			if size := 1 + ts.contentSize(part); size < ts.sizes[part] {
				ts.sizes[part], shrunk = size, true
			}
		}
	}
	return ts.sizes[t]
}

func (ts *types) contentSize(t *core.Type) int {
	switch t.Kind {
	case core.KindRecord:
		return ts.fieldsSize(t.Fields)
	case core.KindFunc:
		return ts.size(t.Result)
	case core.KindArray:
		if t.Cell {
			return ts.size(t.Elem)
		}
	case core.KindSum:
		least := tooLarge
		for _, variant := range t.Variants {
			least = min(least, ts.fieldsSize(variant.Fields))
		}
		return least
	}
	return 0
}

func (ts *types) fieldsSize(fields []core.Field) int {
	total := 0
	for _, field := range fields {
		total += ts.size(field.Type)
	}
	return total
}

// possible reports whether variant i of the sum t has any value.
func (ts *types) possible(t *core.Type, i int) bool {
	return ts.fieldsSize(t.Variants[i].Fields) < tooLarge
}

// recursive reports whether t is a record or sum that can hold itself.
func (ts *types) recursive(t *core.Type) bool {
	if t.Kind != core.KindRecord && t.Kind != core.KindSum {
		return false
	}
	cyclic, known := ts.cyclic[t]
	if !known {
		inside := core.FuncOf(t.Parts(), core.Unit)
		cyclic = inside.Contains(func(part *core.Type) bool { return part == t })
		ts.cyclic[t] = cyclic
	}
	return cyclic
}

// isBase reports whether variant i of the sum t has a value, and doesn't recurse.
func (ts *types) isBase(t *core.Type, i int) bool {
	recurses := func(field core.Field) bool { return ts.recursive(t) && ts.recursive(field.Type) }
	return ts.possible(t, i) && !slices.ContainsFunc(t.Variants[i].Fields, recurses)
}

// firstVariant is the earliest base variant or,
// if all recurse, the smallest.
func (ts *types) firstVariant(t *core.Type) int {
	smallest := 0
	for i, variant := range t.Variants {
		if ts.isBase(t, i) {
			return i
		}
		if ts.fieldsSize(variant.Fields) < ts.fieldsSize(t.Variants[smallest].Fields) {
			smallest = i
		}
	}
	return smallest
}

// simplest is Simplest for an inhabited type.
func (ts *types) simplest(t *core.Type) value.Value {
	ts.guard.Enter()
	defer ts.guard.Leave()
	var v value.Value
	switch t.Kind {
	case core.KindArray, core.KindChannel:
		if v = value.Of(); t.Cell {
			v = value.Of(ts.simplest(t.Elem))
		}
	case core.KindRecord:
		v = value.Of(ts.simplestFields(t.Fields)...)
	case core.KindSum:
		v = ts.simplestVariant(t, ts.firstVariant(t))
	case core.KindFunc:
		v = constantFunc(ts.simplest(t.Result))
	}
	if t.Refinement != nil {
		if dom := ts.refinement(t); len(dom.regions) > 0 {
			v = dom.repair([]value.Value{v}, dom.regions[0], dom.order(nil), ts.nearest)[0]
		}
	}
	return v
}

func (ts *types) simplestVariant(t *core.Type, i int) value.Value {
	return value.Variant(i, ts.simplestFields(t.Variants[i].Fields)...)
}

func (ts *types) simplestFields(fields []core.Field) []value.Value {
	items := make([]value.Value, len(fields))
	for i, field := range fields {
		items[i] = ts.simplest(field.Type)
	}
	return items
}

// refinement is the domain of t's refinement, as a function of one argument.
func (ts *types) refinement(t *core.Type) *domain {
	if ts.refinements[t] == nil {
		ts.refinements[t] = predicateDomain(t.Refinement)
	}
	return ts.refinements[t]
}

// nearest is the repairer that changes a value least.
func (ts *types) nearest(a atom, v value.Value, allowed interval) value.Value {
	return ts.withMeasure(a, v, allowed.clamp(a.measure(v)), ts.simplest)
}

// longestRepaired bounds the length that a sequence or string is repaired to.
const longestRepaired = 1 << 16

// withMeasure changes v so that a measures n. New elements come from filler.
func (ts *types) withMeasure(a atom, v value.Value, n int64, filler func(*core.Type) value.Value) value.Value {
	switch {
	case a.t.Kind == core.KindFloat:
		return floatValue(a.t, fromOrdinal(n))
	case a.t.Kind == core.KindBool:
		return value.Bool(n != 0)
	case a.op == core.OpMove:
		return wrap(a.t, n)
	case a.op == core.OpDiv:
		return wrap(a.t, n*a.divisor)
	case n > longestRepaired:
		return v
	case a.op == core.OpLen:
		items := slices.Clone(v.Items()[:min(int(n), len(v.Items()))])
		for elem := ts.shape(a.t.Elem); len(items) < int(n) && ts.inhabited(elem); {
			items = append(items, filler(elem))
		}
		return value.Of(items...)
	}
	letters := []rune(a.t.Decode(v))
	letters = letters[:min(int(n), len(letters))]
	for a.measure(a.t.Encode(string(letters))) > n {
		letters = letters[:len(letters)-1]
	}
	missing := n - a.measure(a.t.Encode(string(letters)))
	return a.t.Encode(string(append(letters, slices.Repeat([]rune{'a'}, int(missing))...)))
}

func constantFunc(result value.Value) value.Value {
	return value.Value{N: value.ConstantFunc, Ref: value.Of(result).Ref}
}

// projections lists the functions of type t that return one of their arguments.
func projections(t *core.Type) []value.Value {
	var found []value.Value
	for i, param := range t.Params {
		// Identical would take a T for a U, or an int for a refined one.
		if param == t.Result || core.Identical(param, t.Result) && !t.Result.Contains(isNominal) {
			found = append(found, value.Value{N: value.ConstantFunc - 1 - int64(i)})
		}
	}
	return found
}

func isNominal(t *core.Type) bool { return t.Name != "" || t.Kind == core.KindOpaque }

func isInteger(t *core.Type) bool { return t.Kind == core.KindInt || t.Kind == core.KindOpaque }

func isList(t *core.Type) bool { return t.Kind == core.KindSeq || t.Kind == core.KindArray && !t.Cell }

// partType is the type of item i of v, a value of type t. It is nil for what a closure captured.
func partType(t *core.Type, v value.Value, i int) *core.Type {
	if t.Kind == core.KindFunc && v.N != value.ConstantFunc {
		return nil
	}
	return t.Item(v, i)
}
