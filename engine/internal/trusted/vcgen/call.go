package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// maxCallDepth bounds the calls followed, one inside another, whatever the plan.
const maxCallDepth = 500

func (x *executor) call(c *core.Call) {
	args := x.values(c.Args)
	if c.Func == nil {
		x.callValue(c, x.get(c.Closure).(*symbolic.Closure), args)
		return
	}
	result, callee := x.invoke(c, c.Func, nil, args)
	for i, param := range c.Func.Params {
		if param.InOut {
			x.set(c.Args[i].(*core.Var), callee.vars[param.Index])
		}
	}
	x.set(c.Dst, result)
}

func (x *executor) callValue(c *core.Call, f *symbolic.Closure, args []symbolic.Value) {
	x.guard.Enter()
	defer x.guard.Leave()
	x.space.Spend()
	switch {
	case f.Func != nil:
		result, _ := x.invoke(c, f.Func, f.Captures, args)
		x.set(c.Dst, result)
	case f.Cond != nil:
		// Dst may be transient, so the two results are merged here and not by the branch.
		var results [2]symbolic.Value
		side := func(i int, f *symbolic.Closure) func() {
			return func() {
				if x.callValue(c, f, args); !x.dead {
					results[i] = x.get(c.Dst)
				}
			}
		}
		x.branch(f.Cond, side(0, f.Then), side(1, f.Else))
		x.set(c.Dst, x.mergeReached(f.Cond, results[0], results[1]))
	default:
		gap := x.space.Now("it calls a function value that could do anything", x.spanOf(c.Span))
		x.mayFail(core.Place{Call: x.rootOf(c)}, gap)
		x.callsOutOfSight(x.rootOf(c))
		x.heap = x.space.UnknownHeap(gap)
		x.set(c.Dst, x.fresh(c.Dst.Type, "call", gap))
	}
}

// mergeReached is Merge where a side that no run gets through is nil.
func (x *executor) mergeReached(cond *logic.Term, then, otherwise symbolic.Value) symbolic.Value {
	switch {
	case then == nil:
		return otherwise
	case otherwise == nil:
		return then
	}
	return x.space.Merge(cond, then, otherwise)
}

// rootOf is the call in the outermost frame that c is, or runs under.
func (x *executor) rootOf(c *core.Call) *core.Call {
	if x.frame.parent == nil {
		return c
	}
	return x.frame.root
}

// An invocation is a call being worked through.
type invocation struct {
	call   *core.Call
	callee *frame
	inputs []symbolic.Value // the arguments, then the captures
	Summary
	distinct *logic.Term // whether the array arguments are
	start    Point
	skipped  bool // part of the callee wasn't followed
}

func (inv *invocation) summarised(result symbolic.Value) Call {
	f := inv.callee.fn
	return Call{inv.start, f, inv.inputs[:len(f.Params)], result, inv.callee.root.Span}
}

// invoke runs f for the call c. It returns the result, which is nil if the call
// never returns, and the callee's frame as it was at the return.
func (x *executor) invoke(c *core.Call, f *core.Func, captures, args []symbolic.Value) (symbolic.Value, *frame) {
	caller := x.frame
	inv := x.enter(c, f, captures, args)
	known := x.knownResult(f, inv)
	inRequiresOf, inClauseOf := x.inClauseOfGroup(f)
	tooFar := inv.callee.depth >= maxCallDepth || x.followed > 2*x.plan.Work

	x.frame = inv.callee
	if len(f.Requires) > 0 && (inRequiresOf || tooFar) {
		x.skipRequires(inv)
	} else {
		x.checkRequires(inv)
	}
	inv.start = x.here()
	inv.callee.phase = inBody
	if !tooFar && x.follows(inv) {
		x.block(f.Body)
		x.link(f, known)
	} else if !x.dead {
		x.summarise(inv, known)
	}
	inv.callee.phase = inEnsures
	switch {
	case len(f.Ensures) == 0 || x.dead:
	case inClauseOf || tooFar:
		// A clause that calls its own function gets no help from that function's clauses.
		x.skip(inv)
	case inv.skipped:
		x.quietly(func() { x.clauses(f.Ensures) })
	default:
		x.clauses(f.Ensures)
	}
	var result symbolic.Value
	if !x.dead {
		result = x.get(f.Result)
		x.labelCall(f, args, result)
	}
	x.frame = caller
	return result, inv.callee
}

func (x *executor) enter(c *core.Call, f *core.Func, captures, args []symbolic.Value) *invocation {
	caller, callee, summary := x.frame, x.newFrame(f), x.summary(f)
	inv := &invocation{call: c, callee: callee, inputs: slices.Concat(args, captures), Summary: summary, distinct: x.distinctArrays(f, args)}
	callee.parent, callee.depth, callee.root, callee.span = caller, caller.depth+1, x.rootOf(c), x.spanOf(c.Span)
	callee.quiet = caller.quiet || summary.Safe && inv.distinct.IsTrue()
	mayBeGivenEndless := x.callsArgument(f) && x.makesEndlessValue()
	callee.ends = caller.ends || summary.Ends && inv.distinct.IsTrue() && !mayBeGivenEndless
	callee.inherited = Reported(f) || caller.inherited && !x.isOwnLambda(f)
	for i, v := range slices.Concat(f.Params, f.Captures) {
		callee.vars[v.Index] = inv.inputs[i]
	}
	return inv
}

// Reported reports whether f is verified in its own right, and so has a Summary.
// Other functions are seen only where they are called.
func Reported(f *core.Func) bool { return f.Role == core.RoleDeclared || f.Role == core.RoleInstance }

func (x *executor) distinctArrays(f *core.Func, args []symbolic.Value) *logic.Term {
	var apart []*logic.Term
	for i, param := range f.Params {
		if param.Type.Kind != core.KindArray {
			continue
		}
		for j, other := range f.Params[:i] {
			if core.Identical(param.Type, other.Type) {
				apart = append(apart, x.b.Not(x.b.Eq(args[i].(symbolic.Array).Ref, args[j].(symbolic.Array).Ref)))
			}
		}
	}
	return x.b.And(apart...)
}

// inClauseOfGroup reports whether a requires, and whether any clause, of f's
// recursive group is being evaluated.
func (x *executor) inClauseOfGroup(f *core.Func) (requires, clause bool) {
	if !x.graph.Recursive(f) {
		return false, false
	}
	for caller := x.frame; caller != nil; caller = caller.parent {
		if x.graph.GroupOf(caller.fn) == x.graph.GroupOf(f) {
			requires = requires || caller.phase == inRequires && caller.fn == f
			clause = clause || caller.phase != inBody
		}
	}
	return requires, clause
}

// requiresPlace is the obligation that a false clause of the callee counts against.
func requiresPlace(inv *invocation, clause *core.Clause) core.Place {
	if inv.callee.depth == 1 && inv.call.Func != nil {
		return core.Place{Call: inv.call, Site: clause.Site}
	}
	return core.Place{Call: inv.callee.root}
}

// callerWatching reports whether the caller has to meet the callee's requires.
func (x *executor) callerWatching() bool { return !x.dead && !x.frame.parent.quiet && !x.offRecord }

func (x *executor) checkRequires(inv *invocation) {
	for _, clause := range inv.callee.fn.Requires {
		holds, reached := x.eval(clause.Expr).(*logic.Term)
		if !reached {
			return
		}
		if x.callerWatching() {
			x.goal(Goal{Bad: x.b.Not(holds), Place: requiresPlace(inv, clause), Span: clause.Site.Span})
		}
		x.passed(holds, clause.Site)
	}
}

func (x *executor) skipRequires(inv *invocation) {
	f := inv.callee.fn
	gap := x.space.Now(fmt.Sprintf("the requires of `%s` leads too deep to follow", f.Name), inv.callee.span)
	for _, clause := range f.Requires {
		if x.callerWatching() {
			x.goal(Goal{Bad: x.b.Bool(true), Place: requiresPlace(inv, clause), Span: gap.Span, Gap: gap})
		}
	}
	inv.start = x.here()
	x.skip(inv)
}

// follows decides whether to run the callee's body.
func (x *executor) follows(inv *invocation) bool {
	f := inv.callee.fn
	if x.dead || x.followed > x.plan.Work {
		return false
	}
	if !x.graph.Recursive(f) {
		if x.plan.Contracts && inv.Safe && len(f.Ensures) > 0 {
			x.vc.UsedContracts = true
			return false
		}
		return true
	}
	depth := 0
	for caller := inv.callee.parent; caller.parent != nil; caller = caller.parent {
		if caller.fn == f || Reported(f) && Reported(caller.fn) && x.graph.GroupOf(caller.fn) == x.graph.GroupOf(f) {
			depth++
		}
	}
	if !Reported(f) {
		return depth <= x.plan.Depth
	}
	x.prune()
	return !x.dead && depth < x.plan.Depth
}

// prune ends this way if it is proved that no run takes it.
func (x *executor) prune() {
	if x.plan.Unreachable != nil && !x.dead && !x.offRecord && x.path != nil {
		var giveUp bool
		if x.dead, giveUp = x.plan.Unreachable(x.vc, x.here()); giveUp {
			x.plan.Depth, x.plan.Turns, x.plan.Unreachable = 0, 0, nil
		}
	}
}

// skip accounts for a part of the callee that isn't followed: it may fail unless
// the callee is safe, and may never end unless that is known.
func (x *executor) skip(inv *invocation) {
	f, at := inv.callee.fn, inv.callee.span
	if inv.skipped || x.dead {
		return
	}
	inv.skipped = true
	if x.watching() && x.graph.Has(f, flow.Fails) {
		goal := Goal{Bad: x.b.Bool(true), Place: core.Place{Call: inv.callee.root}, Span: at}
		goal.Gap = x.space.Now(fmt.Sprintf("`%s` isn't proved never to fail", f.Name), at)
		if inv.Safe {
			goal.Bad = x.b.Not(inv.distinct)
			goal.Gap.Gap = fmt.Sprintf("`%s` is proved only for distinct arrays", f.Name)
		}
		x.goal(goal)
	}
	repeats := x.graph.Has(f, flow.Repeats) || x.graph.Has(f, flow.CallsValue) && x.graph.Makes(f, mayNotEnd)
	if !x.offRecord && !inv.callee.ends && f.Role != core.RoleLibrary && repeats {
		x.vc.Unseen = append(x.vc.Unseen, inv.summarised(nil))
	}
	if x.callsArgument(f) || !Reported(f) && x.graph.Has(f, flow.CallsValue) {
		x.callsOutOfSight(inv.callee.root)
	}
	if f.Role == core.RoleLocal && !inv.callee.inherited && x.graph.Has(f, flow.Overflows) {
		x.mayOverflowUnseen(inv.callee.root.Span)
	}
}

// summarise stands in for the callee's body, by making unknown whatever of it can be seen afterwards.
func (x *executor) summarise(inv *invocation, known symbolic.Value) {
	f := inv.callee.fn
	x.skip(inv)
	x.cut()
	origin := x.space.Now(callGap(f), inv.callee.span)
	if x.graph.Has(f, flow.WritesArrays) {
		x.heap = x.space.UnknownHeap(origin)
	}
	for _, v := range inv.callee.layout.visibleWrites {
		x.set(v, x.fresh(v.Type, f.Name+"(…)."+v.Name, origin))
	}
	if known == nil {
		known = x.space.Fresh(f.Result.Type, f.Name+"(…)", origin)
	}
	x.set(f.Result, x.held(f.Result.Type, known))
	if Reported(f) && x.graph.Recursive(f) {
		x.vc.Recursions = append(x.vc.Recursions, inv.summarised(known))
	}
	if inv.Inferred != nil && inv.distinct.IsTrue() {
		for _, claim := range inv.Inferred(x.b, inv.inputs, known) {
			x.add(Fact{Claim: claim, Source: Source{FromSummary, inv.callee.span, f}, Lazy: true})
		}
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
	if !x.offRecord {
		x.vc.Cuts = append(x.vc.Cuts, x.path.Term(x.b))
	}
}
