package library

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// upTo emits a loop over lo <= i < hi.
func upTo(b *core.Builder, lo, hi core.Operand, step func(i *core.Var)) {
	i := b.Copy(lo)
	b.Count(i, hi, nowhere, func(*core.Loop, *core.Block) { step(i) })
}

// each emits a loop over the elements of xs.
func each(b *core.Builder, xs core.Operand, step func(x core.Operand)) {
	upTo(b, integer(0), Len(b, xs), func(i *core.Var) { step(element(b, xs, i)) })
}

// eachBackwards is each from the last element to the first.
func eachBackwards(b *core.Builder, xs core.Operand, step func(x core.Operand)) {
	length := Len(b, xs)
	last := arithmetic(b, core.OpSub, length, integer(1))
	upTo(b, integer(0), length, func(i *core.Var) { step(element(b, xs, arithmetic(b, core.OpSub, last, i))) })
}

// collect is the sequence of type t that holds whatever fill adds.
func collect(b *core.Builder, t *core.Type, fill func(add func(core.Operand))) *core.Var {
	out := b.Copy(core.Const{Type: t})
	fill(func(x core.Operand) { push(b, out, x) })
	return out
}

// withLength states how the length of xs compares with another, and returns xs.
func withLength(b *core.Builder, xs *core.Var, op core.Op, other func() core.Operand) *core.Var {
	b.Fact(func() core.Operand { return test(b, op, Len(b, xs), other()) })
	return xs
}

func lengthOf(b *core.Builder, xs core.Operand) func() core.Operand {
	return func() core.Operand { return Len(b, xs) }
}

// throughout states a claim of each position from 0 up to end.
func throughout(b *core.Builder, end func() core.Operand, claim func(i core.Operand) core.Operand) {
	b.Fact(func() core.Operand { return overPositions(b, false, end(), claim) })
}

// samePrim is whether two values are one, which unlike == a NaN is with itself.
var samePrim = &core.Prim{Name: "same", Meaning: core.MeansSame, Eval: func(args []value.Value) value.Value { return value.Bool(isSame(args[0], args[1])) }}

func isSame(x, y value.Value) bool {
	return x.N == y.N && x.Text() == y.Text() && slices.EqualFunc(x.Items(), y.Items(), isSame)
}

func same(b *core.Builder, x, y core.Operand) core.Operand {
	return b.Apply(samePrim, core.Bool, nowhere, x, y)
}

// isPlain reports whether same suits t, whose values are no more than their parts.
func isPlain(t *core.Type) bool {
	return !t.Contains(func(t *core.Type) bool {
		return t.Abstract != nil || t.Kind == core.KindFunc || t.Kind == core.KindArray || t.Kind == core.KindChannel
	})
}

// withElements states what each element of xs is, if they are plain, and returns xs.
func withElements(b *core.Builder, xs *core.Var, at func(i core.Operand) core.Operand) *core.Var {
	if isPlain(xs.Type.Elem) {
		throughout(b, lengthOf(b, xs), func(i core.Operand) core.Operand { return same(b, element(b, xs, i), at(i)) })
	}
	return xs
}

// MapPure is Map for a function value with no effects, of whose results more is known.
func (l *Library) MapPure(b *core.Builder, xs, f core.Operand, at source.Span) *core.Var {
	return withElements(b, l.Map(b, xs, f, at), func(i core.Operand) core.Operand { return b.CallClosure(f, at, element(b, xs, i)) })
}

// FilterPure is Filter for a function value with no effects.
func (l *Library) FilterPure(b *core.Builder, xs, keep core.Operand, at source.Span) *core.Var {
	kept := l.Filter(b, xs, keep, at)
	throughout(b, lengthOf(b, kept), func(i core.Operand) core.Operand { return b.CallClosure(keep, at, element(b, kept, i)) })
	passes := func(x core.Operand) core.Operand { return b.CallClosure(keep, at, x) }
	b.Fact(func() core.Operand {
		return test(b, core.OpEq, quantify(b, false, xs, passes), test(b, core.OpEq, Len(b, kept), Len(b, xs)))
	})
	if isPlain(kept.Type.Elem) {
		throughout(b, lengthOf(b, xs), func(i core.Operand) core.Operand {
			return implies(b, passes(element(b, xs, i)), holds(b, kept, element(b, xs, i)))
		})
	}
	return kept
}

// Map applies the function value f to each element, from the left.
func (l *Library) Map(b *core.Builder, xs, f core.Operand, at source.Span) *core.Var {
	t := core.SeqOf(f.TypeOf().Result)
	mapped := l.call(b, "map", t, at, func(b *core.Builder, p []*core.Var) core.Operand {
		unfolding(b, core.Const{Type: t}, func(x core.Operand, again recur) core.Operand {
			return b.Op(core.OpPrepend, t, nowhere, b.CallClosure(p[1], nowhere, x), again(p[1]))
		})
		return collect(b, t, func(add func(core.Operand)) {
			each(b, p[0], func(x core.Operand) { add(b.CallClosure(p[1], nowhere, x)) })
		})
	}, xs, f)
	return withLength(b, mapped, core.OpEq, lengthOf(b, xs))
}

// FlatMap joins the sequences that f gives for the elements.
func (l *Library) FlatMap(b *core.Builder, xs, f core.Operand, at source.Span) *core.Var {
	t := f.TypeOf().Result
	joined := l.call(b, "flatMap", t, at, func(b *core.Builder, p []*core.Var) core.Operand {
		return collect(b, t, func(add func(core.Operand)) {
			each(b, p[0], func(x core.Operand) { each(b, b.CallClosure(p[1], nowhere, x), add) })
		})
	}, xs, f)
	b.Fact(func() core.Operand { return implies(b, isEmpty(b, xs), isEmpty(b, joined)) })
	return joined
}

func isEmpty(b *core.Builder, xs core.Operand) core.Operand {
	return test(b, core.OpEq, Len(b, xs), integer(0))
}

// Filter keeps the elements for which the function value keep is true.
func (l *Library) Filter(b *core.Builder, xs, keep core.Operand, at source.Span) *core.Var {
	kept := l.call(b, "filter", xs.TypeOf(), at, func(b *core.Builder, p []*core.Var) core.Operand {
		unfolding(b, core.Const{Type: p[0].Type}, func(x core.Operand, again recur) core.Operand {
			rest := again(p[1])
			return pick(b, b.CallClosure(p[1], nowhere, x), b.Op(core.OpPrepend, p[0].Type, nowhere, x, rest), rest)
		})
		return collect(b, p[0].Type, func(add func(core.Operand)) {
			each(b, p[0], func(x core.Operand) { b.If(b.CallClosure(p[1], nowhere, x), nowhere, func() { add(x) }, nil) })
		})
	}, xs, keep)
	if isPlain(kept.Type.Elem) {
		throughout(b, lengthOf(b, kept), func(i core.Operand) core.Operand { return holds(b, xs, element(b, kept, i)) })
		b.Fact(func() core.Operand {
			return implies(b, test(b, core.OpEq, Len(b, kept), Len(b, xs)), same(b, kept, xs))
		})
	}
	return withLength(b, kept, core.OpLe, lengthOf(b, xs))
}

// holds is whether x is one of the elements of xs.
func holds(b *core.Builder, xs, x core.Operand) core.Operand {
	return quantify(b, true, xs, func(y core.Operand) core.Operand { return same(b, y, x) })
}

// Fold starts from initial and applies f(total, x) for each element, from the left.
func (l *Library) Fold(b *core.Builder, xs, initial, f core.Operand, at source.Span) *core.Var {
	return l.call(b, "fold", initial.TypeOf(), at, func(b *core.Builder, p []*core.Var) core.Operand {
		unfolding(b, p[1], func(x core.Operand, again recur) core.Operand {
			return again(b.CallClosure(p[2], nowhere, p[1], x), p[2])
		})
		total := accumulator(b, p[1])
		each(b, p[0], func(x core.Operand) { b.Move(total, b.CallClosure(p[2], nowhere, total, x), nowhere) })
		return total
	}, xs, initial, f)
}

// accumulator is a fold's running value, with a name for explanations to call it by.
func accumulator(b *core.Builder, initial core.Operand) *core.Var {
	total := b.Copy(initial)
	total.Name = "accumulator"
	return total
}

// FoldRight starts from initial and applies f(x, total) for each element, from the right.
func (l *Library) FoldRight(b *core.Builder, xs, initial, f core.Operand, at source.Span) *core.Var {
	return l.call(b, "foldr", initial.TypeOf(), at, func(b *core.Builder, p []*core.Var) core.Operand {
		unfolding(b, p[1], func(x core.Operand, again recur) core.Operand {
			return b.CallClosure(p[2], nowhere, x, again(p[1], p[2]))
		})
		total := accumulator(b, p[1])
		eachBackwards(b, p[0], func(x core.Operand) { b.Move(total, b.CallClosure(p[2], nowhere, x, total), nowhere) })
		return total
	}, xs, initial, f)
}

// Reverse is xs from last to first.
func (l *Library) Reverse(b *core.Builder, xs core.Operand, at source.Span) *core.Var {
	reversed := l.call(b, "reverse", xs.TypeOf(), at, func(b *core.Builder, p []*core.Var) core.Operand {
		unfolding(b, core.Const{Type: p[0].Type}, func(x core.Operand, again recur) core.Operand {
			return b.Op(core.OpAppend, p[0].Type, nowhere, again(), x)
		})
		return collect(b, p[0].Type, func(add func(core.Operand)) { eachBackwards(b, p[0], add) })
	}, xs)
	return withElements(b, withLength(b, reversed, core.OpEq, lengthOf(b, xs)), func(i core.Operand) core.Operand {
		return element(b, xs, arithmetic(b, core.OpSub, arithmetic(b, core.OpSub, Len(b, xs), integer(1)), i))
	})
}

// Range is the integers from lo up to, and not including, hi.
func (l *Library) Range(b *core.Builder, lo, hi core.Operand, at source.Span) *core.Var {
	t := core.SeqOf(core.I64)
	numbers := l.call(b, "range", t, at, func(b *core.Builder, p []*core.Var) core.Operand {
		return collect(b, t, func(add func(core.Operand)) { upTo(b, p[0], p[1], func(i *core.Var) { add(i) }) })
	}, lo, hi)
	withLength(b, numbers, core.OpEq, func() core.Operand { return arithmetic(b, core.OpSub, Max(b, lo, hi), lo) })
	return withElements(b, numbers, func(i core.Operand) core.Operand { return arithmetic(b, core.OpAdd, lo, i) })
}

// Zip pairs the elements of two sequences, for as long as both last.
func (l *Library) Zip(b *core.Builder, xs, ys core.Operand, at source.Span) *core.Var {
	pair := &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: xs.TypeOf().Elem}, {Type: ys.TypeOf().Elem}}}
	pairs := l.call(b, "zip", core.SeqOf(pair), at, func(b *core.Builder, p []*core.Var) core.Operand {
		return collect(b, b.Func.Result.Type, func(add func(core.Operand)) {
			upTo(b, integer(0), Min(b, Len(b, p[0]), Len(b, p[1])), func(i *core.Var) {
				add(b.Op(core.OpMakeRecord, pair, nowhere, element(b, p[0], i), element(b, p[1], i)))
			})
		})
	}, xs, ys)
	withLength(b, pairs, core.OpEq, func() core.Operand { return Min(b, Len(b, xs), Len(b, ys)) })
	return withElements(b, pairs, func(i core.Operand) core.Operand {
		return b.Op(core.OpMakeRecord, pairs.Type.Elem, nowhere, element(b, xs, i), element(b, ys, i))
	})
}

// Rearranged states that xs holds the elements of original, in some order.
func Rearranged(b *core.Builder, xs *core.Var, original core.Operand) *core.Var {
	if !xs.Type.Contains(func(t *core.Type) bool { return t.Kind == core.KindFunc }) {
		b.Fact(func() core.Operand { return test(b, core.OpPermutation, xs, original) })
	}
	return withLength(b, xs, core.OpEq, lengthOf(b, original))
}
