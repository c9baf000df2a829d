package vcgen

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Falls is whether some part of a measure is less after than before, and wasn't negative, while each earlier
// part is kept as keeps(after, before) says. With equality or "at most" for keeps, that can't go on for ever.
func Falls(b *logic.Builder, before, after []term, keeps func(after, before term) term) term {
	falls := b.Bool(false)
	for i := len(before) - 1; i >= 0; i-- {
		falls = b.Or(b.And(b.Lt(after[i], before[i]), b.Ge(before[i], b.Int(0))), b.And(keeps(after[i], before[i]), falls))
	}
	return falls
}

// measure evaluates a written measure as a hint, under p or else a new premise. It is nil if there is none to be had.
func (x *executor) measure(m *core.Measure, p *Premise) (parts []term) {
	if m != nil && p == nil {
		p = x.premiseAt(m.Site.Span)
	}
	if p == nil || x.dead {
		return nil
	}
	for _, part := range m.Parts {
		value, heaps := x.Unknown("measure", logic.Int), x.heaps
		x.hint(p, func() {
			if v := x.eval(part); !x.dead {
				value = x.sizeOf(part.Value.TypeOf(), v)
			}
		})
		parts, x.heaps = append(parts, value), heaps
	}
	return parts
}

// sizeOf is core.Size, or v itself if it is an integer.
func (x *executor) sizeOf(t *core.Type, v term) term {
	switch {
	case t.Kind == core.KindInt:
		return v
	case IsEnum(t):
		return x.b.Int(1)
	case t.Kind == core.KindArray:
		return x.length(t, v)
	case v.Sort.Kind == logic.KindSeq:
		return x.b.Length(v)
	}
	return x.b.Size(v)
}

// compareWithCallers checks that the callee's measure has fallen since the nearest unfinished call of it.
func (x *executor) compareWithCallers(inv *invocation) {
	callee := inv.callee
	for caller := callee.parent; caller != nil && callee.fn.Measure != nil; caller = caller.parent {
		if caller.fn != callee.fn {
			continue
		}
		if x.recording() && !caller.safe {
			falls := x.b.Bool(false)
			if caller.measure != nil && callee.measure != nil {
				falls = Falls(x.b, caller.measure, callee.measure, x.b.Eq)
			}
			x.measureGoal(caller, x.b.Not(falls), nil)
		}
		return
	}
}

// mayRecurUnseen accounts for a callee that isn't followed, and may call again a function whose measure is being watched.
func (x *executor) mayRecurUnseen(callee *frame) {
	for caller := callee.parent; caller != nil; caller = caller.parent {
		f := caller.fn
		if f.Measure == nil || caller.safe || f == callee.fn || !x.Graph.Recursive(f) {
			continue
		}
		if x.sameGroup(f, callee.fn) || x.Graph.Has(callee.fn, flow.CallsValue) && x.Graph.Makes(f, flow.Repeats) {
			gap := x.now(fmt.Sprintf("`%s` may call `%s` again in a way that the prover doesn't follow", callee.fn.Name, f.Name), callee.span)
			x.measureGoal(caller, x.b.Bool(true), gap)
		}
	}
}

func (x *executor) measureGoal(of *frame, bad term, gap *Origin) {
	site := of.fn.Measure.Site
	goal := Goal{Place: core.Place{Site: site}, Span: site.Span, Gap: gap}
	if of.parent != nil {
		goal.Place = core.Place{Call: of.root}
	}
	x.in(func(m *mode) { m.premise = nil }, func() { x.goal(bad, goal) })
}
