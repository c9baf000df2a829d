package library

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// quantify is whether some element of xs, or every one, passes the test.
func quantify(b *core.Builder, exists bool, xs core.Operand, passes func(x core.Operand) core.Operand) *core.Var {
	return overPositions(b, exists, Len(b, xs), func(i core.Operand) core.Operand { return passes(element(b, xs, i)) })
}

// overPositions is quantify for the integers from 0 up to end.
func overPositions(b *core.Builder, exists bool, end core.Operand, passes func(i core.Operand) core.Operand) *core.Var {
	q := &core.Quantify{Dst: b.Temp(core.Bool), Exists: exists, Var: b.Temp(core.I64), Lo: integer(0), Hi: end}
	q.Body = b.Expr(func() core.Operand { return passes(q.Var) })
	b.Emit(q)
	return q.Dst
}

// Any is whether the function value f, which has no effects, is true of some element.
func (l *Library) Any(b *core.Builder, xs, f core.Operand, at source.Span) *core.Var {
	return l.call(b, "any", core.Bool, at, quantifyCall(true), xs, f)
}

// All is whether the function value f, which has no effects, is true of every element.
func (l *Library) All(b *core.Builder, xs, f core.Operand, at source.Span) *core.Var {
	return l.call(b, "all", core.Bool, at, quantifyCall(false), xs, f)
}

func quantifyCall(exists bool) body {
	return func(b *core.Builder, p []*core.Var) core.Operand {
		return quantify(b, exists, p[0], func(x core.Operand) core.Operand { return b.CallClosure(p[1], nowhere, x) })
	}
}

// Member is whether some element equals x.
func (l *Library) Member(b *core.Builder, xs, x core.Operand, at source.Span) *core.Var {
	return l.call(b, "member", core.Bool, at, func(b *core.Builder, p []*core.Var) core.Operand {
		return quantify(b, true, p[0], func(y core.Operand) core.Operand { return test(b, core.OpEq, y, p[1]) })
	}, xs, x)
}

// FirstWith is the first position for whose element the function value f gives answer, or -1.
func (l *Library) FirstWith(b *core.Builder, xs, f core.Operand, answer bool, at source.Span) *core.Var {
	name := "findIndex"
	if !answer {
		name = "all in order"
	}
	found := l.call(b, name, core.I64, at, func(b *core.Builder, p []*core.Var) core.Operand {
		upTo(b, integer(0), Len(b, p[0]), func(i *core.Var) {
			var decides core.Operand = b.CallClosure(p[1], nowhere, element(b, p[0], i))
			if !answer {
				decides = test(b, core.OpNot, decides)
			}
			b.If(decides, nowhere, func() { b.Return(i, nowhere) }, nil)
		})
		return integer(-1)
	}, xs, f)
	b.Fact(func() core.Operand {
		return both(b, test(b, core.OpLe, integer(-1), found), test(b, core.OpLt, found, Len(b, xs)))
	})
	return found
}

// FindIndex is the first position whose element the function value f, which has no effects, is true of, or -1.
func (l *Library) FindIndex(b *core.Builder, xs, f core.Operand, at source.Span) *core.Var {
	found := l.FirstWith(b, xs, f, true, at)
	passes := func(i core.Operand) core.Operand { return b.CallClosure(f, at, element(b, xs, i)) }
	exists := func() core.Operand { return test(b, core.OpLe, integer(0), found) }
	provided(b, exists, func() core.Operand { return passes(found) })
	throughout(b, func() core.Operand { return pick(b, exists(), found, Len(b, xs)) },
		func(i core.Operand) core.Operand { return test(b, core.OpNot, passes(i)) })
	return found
}

// Minimum is Some of the least of a sequence of integers, or None if it is empty.
func (l *Library) Minimum(b *core.Builder, xs core.Operand, at source.Span) *core.Var {
	return l.extreme(b, "minimum", xs, at, func(b *core.Builder, x, y core.Operand) core.Operand { return test(b, core.OpLe, x, y) })
}

// Maximum is Some of the greatest of a sequence of integers, or None if it is empty.
func (l *Library) Maximum(b *core.Builder, xs core.Operand, at source.Span) *core.Var {
	return l.extreme(b, "maximum", xs, at, func(b *core.Builder, x, y core.Operand) core.Operand { return test(b, core.OpLe, y, x) })
}

// An order emits whether x may come before y.
type order func(b *core.Builder, x, y core.Operand) core.Operand

func (l *Library) extreme(b *core.Builder, name string, xs core.Operand, at source.Span, precedes order) *core.Var {
	elem := xs.TypeOf().Elem
	return SomeIf(b, core.OptionOf(elem), test(b, core.OpLt, integer(0), Len(b, xs)), func() core.Operand {
		first := l.call(b, name, elem, at, func(b *core.Builder, p []*core.Var) core.Operand {
			best := b.Copy(p[1])
			each(b, p[0], func(x core.Operand) { b.If(precedes(b, best, x), nowhere, nil, func() { b.Move(best, x, nowhere) }) })
			return best
		}, xs, element(b, xs, integer(0)))
		b.Fact(func() core.Operand {
			return quantify(b, false, xs, func(x core.Operand) core.Operand { return precedes(b, first, x) })
		})
		b.Fact(func() core.Operand { return holds(b, xs, first) })
		return first
	})
}
