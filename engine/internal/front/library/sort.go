package library

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Sort is a stable merge sort. The function value by(x, y) returns either whether
// x is less than y, or an integer that is positive when x is greater.
func (l *Library) Sort(b *core.Builder, xs, by core.Operand, at source.Span) *core.Var {
	// It works bottom up, in loops, so that the prover can follow it with by in view.
	sorted := l.call(b, "sort", xs.TypeOf(), at, func(b *core.Builder, p []*core.Var) core.Operand {
		runs, length, width := b.Copy(p[0]), Len(b, p[0]), b.Copy(integer(1))
		b.Loop(nowhere, func(_ *core.Loop, done *core.Block) {
			b.ExitUnless(test(b, core.OpLt, width, length), done, nowhere)
			doubled := arithmetic(b, core.OpAdd, width, Min(b, width, arithmetic(b, core.OpSub, length, width)))
			b.Move(runs, mergeRuns(b, runs, width, doubled, p[1]), nowhere)
			b.Move(width, doubled, nowhere)
		})
		return runs
	}, xs, by)
	return Rearranged(b, sorted, xs)
}

// mergeRuns turns sorted runs of one width into sorted runs of double that.
func mergeRuns(b *core.Builder, runs, width, doubled, by core.Operand) core.Operand {
	rest := b.Copy(runs)
	return collect(b, rest.Type, func(add func(core.Operand)) {
		b.Loop(nowhere, func(_ *core.Loop, done *core.Block) {
			b.ExitUnless(test(b, core.OpLt, integer(0), Len(b, rest)), done, nowhere)
			merge(b, Take(b, rest, doubled, nowhere), width, by, add)
			b.Move(rest, Drop(b, rest, doubled, nowhere), nowhere)
		})
	})
}

// merge adds the elements of pair in order, given that it is sorted before middle and from there on.
func merge(b *core.Builder, pair, middle, by core.Operand, add func(core.Operand)) {
	length := Len(b, pair)
	middle = Min(b, middle, length)
	left, right := b.Copy(integer(0)), b.Copy(middle)
	remains := func(i, end core.Operand) core.Operand { return test(b, core.OpLt, i, end) }
	take := func(i *core.Var) func() {
		return func() {
			add(element(b, pair, i))
			b.Move(i, arithmetic(b, core.OpAdd, i, integer(1)), nowhere)
		}
	}
	b.Loop(nowhere, func(_ *core.Loop, done *core.Block) {
		b.ExitUnless(both(b, remains(left, middle), remains(right, length)), done, nowhere)
		b.If(inOrder(b, by, element(b, pair, left), element(b, pair, right)), nowhere, take(left), take(right))
	})
	upTo(b, left, middle, func(i *core.Var) { add(element(b, pair, i)) })
	upTo(b, right, length, func(i *core.Var) { add(element(b, pair, i)) })
}

// inOrder is whether x may stay ahead of y, by either kind of comparison.
func inOrder(b *core.Builder, by, x, y core.Operand) core.Operand {
	answer := by.TypeOf().Result
	if answer.Kind == core.KindBool {
		return test(b, core.OpNot, b.CallClosure(by, nowhere, y, x))
	}
	return test(b, core.OpLe, b.CallClosure(by, nowhere, x, y), core.Const{Type: answer})
}
