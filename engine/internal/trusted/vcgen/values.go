package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A function value that the run can't identify is either an input, which is the
// caller's to answer for, or one that the function or its callees made. So a call
// of it can overflow, or go on for ever, only if one of those can.

// mayNotEnd includes calling a value, which can repeat with no cycle in the call graph.
const mayNotEnd = flow.Repeats | flow.CallsValue

func (x *executor) makesEndlessValue() bool { return x.graph.Makes(x.vc.Func, mayNotEnd) }

// callsArgument reports whether f may call a function value that its caller supplies.
func (x *executor) callsArgument(f *core.Func) bool {
	return x.graph.Has(f, flow.CallsValue) && slices.ContainsFunc(slices.Concat(f.Params, f.Captures), func(v *core.Var) bool {
		return v.Type.Contains(func(t *core.Type) bool { return t.Kind == core.KindFunc })
	})
}

// isOwnLambda reports whether f is written inside the function being verified.
func (x *executor) isOwnLambda(f *core.Func) bool {
	own := x.vc.Func.Span
	return f.Role == core.RoleLocal && own.Start <= f.Span.Start && f.Span.End <= own.End && !f.Span.IsZero()
}

// callsOutOfSight accounts for function values that are called under root and aren't followed.
func (x *executor) callsOutOfSight(root *core.Call) {
	if x.dead || x.offRecord {
		return
	}
	if !x.frame.ends && x.makesEndlessValue() {
		x.vc.Blind, x.vc.HidesValues = append(x.vc.Blind, Call{Point: x.here(), Span: root.Span}), true
	}
	if x.graph.Makes(x.vc.Func, flow.Overflows) {
		x.vc.HidesValues = true
		x.mayOverflowUnseen(root.Span)
	}
}

// mayOverflowUnseen records that code with no report of its own runs here, and isn't followed.
func (x *executor) mayOverflowUnseen(at source.Span) {
	if !x.offRecord && x.vc.Valid != nil && !at.IsZero() {
		gap := x.space.Now("a function value isn't followed", at)
		x.vc.Overflows = append(x.vc.Overflows, Goal{Point: x.here(), Bad: x.b.Bool(true), Span: at, Gap: gap})
	}
}
