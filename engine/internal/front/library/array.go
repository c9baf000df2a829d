package library

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// ToArray is a new array of type t with the elements of the sequence xs.
func (l *Library) ToArray(b *core.Builder, xs core.Operand, t *core.Type, at source.Span) *core.Var {
	length := Len(b, xs)
	array := b.Choose(t, isEmpty(b, xs), nowhere,
		func() core.Operand { return b.Op(core.OpMakeSeq, t, at) },
		func() core.Operand { return b.Op(core.OpFill, t, at, length, element(b, xs, integer(0))) })
	l.Overwrite(b, array, xs, at)
	return array
}

// Overwrite sets the elements of an array to those of the sequence xs, which is as long.
func (l *Library) Overwrite(b *core.Builder, array, xs core.Operand, at source.Span) {
	l.call(b, "copy", core.Unit, at, func(b *core.Builder, p []*core.Var) core.Operand {
		upTo(b, integer(0), Len(b, p[1]), func(i *core.Var) {
			b.Emit(&core.Store{Var: p[0], Path: []core.Step{{Index: i}}, Value: element(b, p[1], i)})
		})
		return core.UnitValue
	}, array, xs)
	withElements(b, b.Copy(xs), func(i core.Operand) core.Operand { return element(b, array, i) })
}

// Distinct is the set of type t that has the elements of xs.
func (l *Library) Distinct(b *core.Builder, xs core.Operand, t *core.Type, at source.Span) *core.Var {
	set := l.call(b, "distinct", t, at, func(b *core.Builder, p []*core.Var) core.Operand {
		keys := b.Copy(core.Const{Type: t})
		each(b, p[0], func(x core.Operand) { l.Add(b, keys, x, nowhere) })
		return keys
	}, xs)
	b.Fact(func() core.Operand { return test(b, core.OpEq, isEmpty(b, set), isEmpty(b, xs)) })
	return withLength(b, set, core.OpLe, lengthOf(b, xs))
}

// FirstMatch is the first position in the sequence xs of an element that equals x, or -1.
// equal must emit the same test whenever the types are the same, with no failure and no effect.
func (l *Library) FirstMatch(b *core.Builder, xs, x core.Operand, at source.Span, equal func(b *core.Builder, x, y core.Operand) core.Operand) *core.Var {
	found := l.call(b, "first match", core.I64, at, func(b *core.Builder, p []*core.Var) core.Operand {
		upTo(b, integer(0), Len(b, p[0]), func(i *core.Var) {
			b.If(equal(b, element(b, p[0], i), p[1]), nowhere, func() { b.Return(i, nowhere) }, nil)
		})
		return integer(-1)
	}, xs, x)
	b.Fact(func() core.Operand {
		return both(b, test(b, core.OpLe, integer(-1), found), test(b, core.OpLt, found, Len(b, xs)))
	})
	matches := func(i core.Operand) core.Operand { return equal(b, element(b, xs, i), x) }
	exists := func() core.Operand { return test(b, core.OpLe, integer(0), found) }
	provided(b, exists, func() core.Operand { return matches(found) })
	throughout(b, func() core.Operand { return pick(b, exists(), found, Len(b, xs)) },
		func(i core.Operand) core.Operand { return test(b, core.OpNot, matches(i)) })
	return found
}

// SortIntegers is the sequence xs in rising order.
func (l *Library) SortIntegers(b *core.Builder, xs core.Operand, at source.Span) *core.Var {
	elem := xs.TypeOf().Elem
	sorted := b.Apply(l.Prim("sort", func(args []value.Value) value.Value {
		return value.Of(slices.SortedFunc(slices.Values(args[0].Items()), func(x, y value.Value) int {
			if elem.Signed {
				return cmp.Compare(x.N, y.N)
			}
			return cmp.Compare(uint64(x.N), uint64(y.N))
		})...)
	}, elem), xs.TypeOf(), at, xs)
	withLength(b, sorted, core.OpEq, lengthOf(b, xs))
	b.Fact(func() core.Operand { return test(b, core.OpPermutation, sorted, xs) })
	throughout(b, lengthOf(b, sorted), func(j core.Operand) core.Operand {
		return overPositions(b, false, j, func(i core.Operand) core.Operand {
			return test(b, core.OpLe, element(b, sorted, i), element(b, sorted, j))
		})
	})
	return sorted
}
