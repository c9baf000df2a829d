package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
)

// skip accounts for a part of the callee that isn't followed: it may fail unless
// the callee is safe, and may never end unless that is known.
func (x *executor) skip(inv *invocation) {
	f, callee := inv.callee.fn, inv.callee
	if inv.skipped || x.dead {
		return
	}
	inv.skipped = true
	x.mayFailUnseen(inv)
	if !x.recording() {
		return
	}
	x.mayRecurUnseen(callee)
	call := Call{Point: inv.start, Func: f, Keys: inv.keys, Span: callee.root.Span, Valid: inv.valid}
	if x.premise != nil {
		// Only the induction hypothesis needs a call in a hint to end.
		if inv.Assumed && inv.Total != Machine {
			x.vc.Unseen = append(x.vc.Unseen, call)
		}
		return
	}
	x.mayNotFit(inv)
	repeats := x.unbounded || x.Graph.Has(f, flow.Repeats) || x.Graph.Has(f, flow.CallsValue) && x.Graph.Makes(f, mayNotEnd)
	if !callee.ends && f.Role != core.RoleLibrary && repeats {
		x.vc.Unseen = append(x.vc.Unseen, call)
	}
	if x.callsArgument(f) || !Reported(f) && x.Graph.Has(f, flow.CallsValue) {
		x.callsOutOfSight(callee.root, (inv.Ends || inv.Assumed) && x.takesOnlyPureValues(f))
	}
	if f.Role == core.RoleLocal && !callee.inherited && x.Graph.Has(f, flow.Overflows) {
		x.mayOverflowUnseen(callee.root.Span)
	}
}

// mayNotFit notes that a total callee is known to end only on the arguments that its ranges speak of.
func (x *executor) mayNotFit(inv *invocation) {
	if x.unbounded && x.recording() && x.premise == nil && !inv.fits.IsTrue() {
		x.vc.Blind = append(x.vc.Blind, Call{Point: Point{inv.start.Facts, inv.start.Path.and(x.b.Not(inv.fits))}, Span: inv.callee.root.Span})
	}
}

func (x *executor) mayFailUnseen(inv *invocation) {
	f, at := inv.callee.fn, inv.callee.span
	bad := x.b.Bool(true)
	switch {
	case x.premise != nil && !x.Repeats(f):
		// Elsewhere the same hint may be followed to its end, and be taken to get there.
		x.doubt()
	case x.premise != nil:
		// The machine runs a hint with real integers.
		bad = x.b.Bool(!inv.Safe)
	case inv.Total != Machine:
		bad = x.b.Not(inv.fits)
	}
	if x.watching() && x.Graph.Has(f, flow.Fails) {
		gap := x.now(fmt.Sprintf("`%s` isn't proved never to fail", f.Name), at)
		// The value of a hint doesn't depend on this, so it is no goal of its premise.
		x.in(func(m *mode) { m.premise = nil }, func() { x.goal(bad, Goal{Place: core.Place{Call: inv.callee.root}, Span: at, Gap: gap}) })
	}
}

// summarise stands in for the callee's body, by making unknown whatever of it can be seen afterwards.
func (x *executor) summarise(inv *invocation) {
	callee, f := inv.callee, inv.callee.fn
	result := x.namedResult(callee, inv.keys)
	if x.premise != nil && !x.Repeats(f) {
		result = nil
	}
	x.skip(inv)
	x.cut()
	origin := x.now(callGap(f), callee.span)
	x.forgetBody(origin)
	if result == nil {
		result = x.fresh(f.Result.Type, f.Name+"(…)", origin)
	} else if x.held(f.Result.Type, result); !x.unbounded {
		x.elementsFit(Leaf{Type: f.Result.Type, Term: result})
	}
	x.set(f.Result, result)
	if !x.unbounded && f.Result.Type.Kind == core.KindInt {
		x.running.Note(result, inv.Result)
	}
	if Reported(f) && x.Graph.Recursive(f) && !x.unbounded && !x.dead && !hasCommentedRequires(f) && inv.valid {
		x.vc.Recursions = append(x.vc.Recursions, Call{Point: x.reserve(), Func: f, Keys: inv.keys, Results: x.Results(f, result), Span: callee.root.Span, Valid: true})
	}
}

func hasCommentedRequires(f *core.Func) bool {
	return slices.ContainsFunc(f.Requires, func(c *core.Clause) bool { return c.Hint })
}

// forgetBody makes unknown what the body of the present frame may write, its result apart.
func (x *executor) forgetBody(origin *Origin) {
	f := x.frame.fn
	if len(x.frame.layout.visibleWrites) == 0 && !x.Graph.Has(f, flow.WritesArrays) {
		return
	}
	w := x.writesOf(f)
	x.forgetArrays(w, origin)
	for _, v := range x.frame.layout.visibleWrites {
		x.set(v, x.forget(Leaf{v.Name, v.Type, x.frame.vars[v.Index]}, w.vars[v], v.Ghost, origin))
	}
}

func callGap(f *core.Func) string {
	if len(f.Ensures) == 0 {
		return fmt.Sprintf("the call to `%s` goes too deep to follow, and it has no ensures to stand in for it", f.Name)
	}
	return fmt.Sprintf("the ensures of `%s` doesn't say enough about this call", f.Name)
}

// cut notes that the runs that get here are no longer described exactly.
func (x *executor) cut() {
	if x.recording() {
		x.vc.Cuts = append(x.vc.Cuts, x.path.Term(x.b))
	}
}

// link says that the result just computed is the one that the callee's symbol names.
func (x *executor) link(inv *invocation) {
	if f := inv.callee.fn; !x.dead && x.Repeats(f) {
		if named := x.namedResult(inv.callee, inv.keys); named != nil {
			x.add(Fact{Claim: x.b.Eq(named, x.get(f.Result)), Lazy: f.Unfolding == nil})
		}
	}
}
