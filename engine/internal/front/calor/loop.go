package calor

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A loop holds the blocks that §BK and §CN leave.
type loop struct {
	done, round *core.Block
	finalizers  int // how many are open around it
}

func (f *function) loopBody(body []stmt, done *core.Block) {
	outer := f.loop
	f.b.Block(func(round *core.Block) {
		f.loop = &loop{done, round, len(f.finalizers)}
		f.block(body)
	})
	f.loop = outer
}

func (f *function) jump(s *jump) {
	switch {
	case f.loop == nil:
		f.failf(source.CodeMisplaced, s.span, "`%s` is outside any loop", f.file.Excerpt(s.span))
	case s.breaks:
		f.leave(f.loop.done, f.loop.finalizers)
	default:
		f.leave(f.loop.round, f.loop.finalizers)
	}
}

func (f *function) while(s *while) {
	f.b.Loop(s.span, func(loop *core.Loop, done *core.Block) {
		f.loopHints(&s.loopHead, loop)
		if s.testsLast {
			f.loopBody(s.body, done)
		}
		if cond := f.condition(s.condition); cond != core.Operand(core.True) && !poisoned(cond) {
			f.b.ExitUnless(cond, done, s.condition.at())
		}
		if !s.testsLast {
			f.loopBody(s.body, done)
		}
	})
}

// fixedValue is x as it is now, whatever a loop's body assigns.
func (f *function) fixedValue(x core.Operand) core.Operand {
	if v, isVar := x.(*core.Var); isVar && v.Name != "" {
		return f.b.Copy(v)
	}
	return x
}

// counted lowers §L. The reader's variable is the counter, and has the type of
// the first bound. It is stepped only if the step fits, so it never wraps.
func (f *function) counted(s *counted) {
	from, to := f.integer(s.from), f.fixedValue(f.integer(s.to))
	var step core.Operand = core.IntConst(core.I32, 1)
	if s.step != nil {
		step = f.fixedValue(f.integer(s.step))
	}
	f.scopes.Push()
	defer f.scopes.Pop()
	c := counter{f: f, local: f.declare(s.variable, from.TypeOf()), to: to, span: s.span, head: &s.loopHead}
	f.b.Move(c.Var, from, s.span)
	switch stride, constant := step.(core.Const); {
	case poisoned(from, to, step):
		f.loopBody(s.body, &core.Block{})
	case constant && stride.Type != core.U64 && stride.Value.N != 0 && stride.Value.N != math.MinInt64 && magnitude(stride.Value.N) <= c.Type.Max():
		c.constantLoop(stride.Value.N, s.body)
	case c.Type == core.U64 || step.TypeOf() == core.U64:
		f.fail(refusal(s.span, "`u64` loops whose step isn't a small literal"))
	default:
		f.b.Check(f.compare("!=", step, core.IntConst(step.TypeOf(), 0), nowhere),
			&core.Site{Kind: core.SiteFault, Span: s.step.at(), Code: faultRange, Message: "the loop's step is zero"})
		c.variableLoop(step, s.body)
	}
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

type counter struct {
	f *function
	*local
	to   core.Operand
	span source.Span
	head *loopHead
}

// inRange is whether the counter has yet to pass its bound, going by op.
func (c counter) inRange(op string) core.Operand { return c.f.compare(op, c.Var, c.to, c.span) }

func (c counter) constantLoop(step int64, body []stmt) {
	b, t, stride := c.f.b, c.Type, core.IntConst(c.Type, int64(magnitude(step)))
	order, advance, last := "<=", core.OpAdd, core.IntConst(t, int64(t.Max())-step)
	if step < 0 {
		order, advance, last = ">=", core.OpSub, core.IntConst(t, t.Min()-step)
	}
	b.Loop(c.span, func(loop *core.Loop, done *core.Block) {
		c.f.loopHints(c.head, loop)
		b.ExitUnless(c.inRange(order), done, c.span)
		c.f.loopBody(body, done)
		if c.assigned || !stopsBy(c.to, last, step) {
			b.ExitUnless(c.f.compare(order, c.Var, last, nowhere), done, nowhere)
		}
		b.Emit(&core.Assign{Dst: c.Var, Op: advance, Args: []core.Operand{c.Var, stride}})
	})
}

// stopsBy reports whether bound is a constant that a loop reaches no later than last.
func stopsBy(bound core.Operand, last core.Const, step int64) bool {
	c, constant := bound.(core.Const)
	if !constant || c.Type == core.U64 || last.Type == core.U64 {
		return false
	}
	return step > 0 && c.Value.N <= last.Value.N || step < 0 && c.Value.N >= last.Value.N
}

func (c counter) variableLoop(step core.Operand, body []stmt) {
	f, b, wide := c.f, c.f.b, core.I64
	if c.Type.Signed && widens(step.TypeOf(), c.Type) {
		wide = c.Type
	}
	step = f.convert(step, wide, nowhere)
	rising := b.Op(core.OpLt, core.Bool, nowhere, core.IntConst(wide, 0), step)
	byDirection := func(test func(order string, limit int64) core.Operand) core.Operand {
		return b.Choose(core.Bool, rising, nowhere,
			func() core.Operand { return test("<=", int64(c.Type.Max())) }, func() core.Operand { return test(">=", c.Type.Min()) })
	}
	b.Loop(c.span, func(loop *core.Loop, done *core.Block) {
		f.loopHints(c.head, loop)
		b.ExitUnless(byDirection(func(order string, _ int64) core.Operand { return c.inRange(order) }), done, c.span)
		f.loopBody(body, done)
		now := f.convert(c.Var, wide, nowhere)
		b.ExitUnless(byDirection(func(order string, limit int64) core.Operand {
			if c.Type != wide {
				// The room that is left fits in I64, where the limit less the step may not.
				return f.compare(order, step, b.Op(core.OpSub, wide, nowhere, core.IntConst(wide, limit), now), nowhere)
			}
			return f.compare(order, now, b.Op(core.OpSub, wide, nowhere, core.IntConst(wide, limit), step), nowhere)
		}), done, nowhere)
		b.Emit(&core.Assign{Dst: c.Var, Op: core.OpConvert, Args: []core.Operand{b.Op(core.OpAdd, wide, nowhere, now, step)}})
	})
}
