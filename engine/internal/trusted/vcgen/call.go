package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// maxCallDepth bounds the calls followed, one inside another, whatever the plan.
const maxCallDepth = 2000

func (x *executor) call(c *core.Call) {
	args := x.values(c.Args)
	if c.Func == nil {
		x.set(c.Dst, x.callValue(c, x.get(c.Closure), args))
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

// An invocation is a call being worked through.
type invocation struct {
	call   *core.Call
	callee *frame
	Summary
	fits    term // whether the arguments are ones that Total speaks of
	valid   bool // whether the function values among them are ones that the callee was proved for
	keys    []term
	start   Point
	skipped bool // part of the callee wasn't followed
}

// invoke runs f for the call c. It returns the result, which is nil if the call
// never returns, and the callee's frame as it was at the return.
func (x *executor) invoke(c *core.Call, f *core.Func, captures, args []term) (result term, callee *frame) {
	caller := x.frame
	callee = x.enter(c, f, slices.Concat(args, captures))
	if x.formula {
		x.frame = callee
		x.writeOut()
	} else {
		x.work(x.consult(c, callee))
	}
	if !x.dead {
		if result = x.get(f.Result); result.Op == logic.OpIte && f.Name != "" && f.Role != core.RoleLibrary {
			x.b.Label(result, logic.Label{Name: f.Name, Call: true, Args: args})
		}
	}
	x.frame = caller
	return result, callee
}

// enter makes the frame of a call, given the arguments and then the captures.
func (x *executor) enter(c *core.Call, f *core.Func, inputs []term) *frame {
	caller, callee := x.frame, x.newFrame(f)
	callee.parent, callee.depth, callee.root, callee.span = caller, caller.depth+1, x.rootOf(c), x.spanOf(c.Span)
	callee.inherited = Reported(f) || caller.inherited && !x.isOwnLambda(f)
	callee.begin(inputs, x.heaps)
	return callee
}

// rootOf is the call in the outermost frame that c is, or runs under.
func (x *executor) rootOf(c *core.Call) *core.Call {
	if x.frame.parent == nil {
		return c
	}
	return x.frame.root
}

// consult works out how much of the callee's summary applies to this call.
func (x *executor) consult(c *core.Call, callee *frame) *invocation {
	f, caller := callee.fn, x.frame
	inv := &invocation{call: c, callee: callee, Summary: x.summary(f), fits: x.b.Bool(true)}
	if f.Role == core.RoleLibrary && x.callsOnlyPureValues(f) {
		inv.Summary = Summary{Safe: true, Ends: true, Total: Unbounded}
	}
	if inv.valid = x.validArguments(f, callee.entry); !inv.valid {
		inv.Summary = Summary{}
	}
	if inv.Total == Fitted || inv.Total == Unbounded && x.unbounded && Reported(f) {
		inv.fits = x.inRanges(f, callee.entry, inv.Total)
	}
	safe, ends := inv.Safe, inv.Ends && (!x.callsArgument(f) || x.takesOnlyPureValues(f) || !x.makesEndlessValue())
	if x.unbounded {
		safe = inv.Total != Machine && inv.fits.IsTrue()
		ends = inv.Total != Machine && !inv.Assumed && (inv.fits.IsTrue() || x.premise == nil)
	}
	callee.safe, callee.ends, callee.premise = caller.safe || safe, caller.ends || ends, caller.premise
	if inv.Assumed && (!caller.safe || inv.Total != Machine) {
		callee.premise = x.resting(callee.span, caller.premise)
		callee.premise.Callee = f
	}
	if x.Repeats(f) || x.isPure(f) && len(f.Ensures) > 0 {
		inv.keys = x.keys(f, callee.entry)
	}
	return inv
}

// work takes a call through the callee's requires, body and ensures.
func (x *executor) work(inv *invocation) {
	f := inv.callee.fn
	inRequiresOf, inClauseOf := x.inClauseOfGroup(f)
	tooFar := inv.callee.depth >= maxCallDepth || x.followed > 2*x.plan.Work

	x.frame = inv.callee
	x.relyOnSummary(inv)
	if len(f.Requires) > 0 && (inRequiresOf || tooFar) {
		x.skipRequires(inv)
	} else {
		x.checkRequires(inv)
	}
	if !tooFar {
		inv.callee.measure = x.measure(f.Measure, nil)
	}
	x.compareWithCallers(inv)
	inv.start = x.here()
	inv.callee.phase = inBody
	if !tooFar && x.follows(inv) {
		if x.Graph.Has(f, mayNotEnd) {
			x.mayNotFit(inv)
		}
		x.body()
		x.link(inv)
	} else if !x.dead {
		x.summarise(inv)
	}
	inv.callee.phase = inEnsures
	switch {
	case len(f.Ensures) == 0 || x.dead:
	case inClauseOf || tooFar:
		// A clause that calls its own function gets no help from that function's clauses.
		x.skip(inv)
	case !inv.skipped:
		x.clauses(f.Ensures)
	case x.premise == nil && (inv.callee.safe || inv.Total == Machine):
		x.offTheRecord(func() { x.clauses(f.Ensures) })
	case inv.Total != Machine:
		// Totality gives the ensures on the arguments that it speaks of. Nothing else does in a hint, where a call need not return.
		inv.callee.safe = true
		x.aside(inv.fits, func() {
			x.hint(x.resting(inv.callee.span, x.premise, inv.callee.premise), func() { x.offTheRecord(func() { x.clauses(f.Ensures) }) })
		})
	}
}

// inClauseOfGroup reports whether a requires, and whether any clause, of f's
// recursive group is being evaluated.
func (x *executor) inClauseOfGroup(f *core.Func) (requires, clause bool) {
	if !x.Graph.Recursive(f) {
		return false, false
	}
	for caller := x.frame; caller != nil; caller = caller.parent {
		if x.sameGroup(caller.fn, f) {
			requires = requires || caller.phase == inRequires && caller.fn == f
			clause = clause || caller.phase != inBody
		}
	}
	return requires, clause
}

func (p *Program) sameGroup(f, g *core.Func) bool { return p.Graph.GroupOf(f) == p.Graph.GroupOf(g) }

// requiresGoal is the obligation that a false clause of the callee counts against.
func requiresGoal(inv *invocation, clause *core.Clause) Goal {
	if inv.callee.depth == 1 && inv.call.Func != nil {
		return Goal{Place: core.Place{Call: inv.call, Site: clause.Site}, Span: clause.Site.Span}
	}
	return Goal{Place: core.Place{Call: inv.callee.root}, Span: clause.Site.Span}
}

// callerWatching reports whether the caller has to meet the callee's requires.
func (x *executor) callerWatching() bool { return x.recording() && !x.frame.parent.safe }

// checkRequires has the caller meet each clause. A commented one doesn't stop the
// real program, so what is known of the callee then rests on its being proved.
func (x *executor) checkRequires(inv *invocation) {
	callee := inv.callee
	for _, clause := range callee.fn.Requires {
		if clause.Hint && x.offRecord && !callee.parent.safe {
			inv.Summary, callee.safe, callee.ends = Summary{}, false, false
		}
		p := x.newPremise(clause)
		x.specify(clause, p, func(holds term) {
			if x.callerWatching() {
				x.goal(x.b.Not(holds), requiresGoal(inv, clause))
			}
			x.passed(holds, clause.Site)
		})
		if p != nil {
			callee.premise = p
			x.relyOnSummary(inv)
		}
	}
}

func (x *executor) skipRequires(inv *invocation) {
	f := inv.callee.fn
	gap := x.now(fmt.Sprintf("the requires of `%s` leads too deep to follow", f.Name), inv.callee.span)
	for _, clause := range f.Requires {
		if goal := requiresGoal(inv, clause); x.callerWatching() {
			goal.Span, goal.Gap = gap.Span, gap
			x.goal(x.b.Bool(true), goal)
		}
	}
	if !inv.callee.parent.safe {
		inv.Summary, inv.callee.safe, inv.callee.ends = Summary{}, false, inv.callee.parent.ends
	}
	inv.start = x.here()
	x.skip(inv)
}

// relyOnSummary makes the call's obligation, and any hint that it is in, rest on whatever the callee's summary does.
// That must be recorded before any code is taken on trust, since no run may get through that code, and nothing is recorded after it.
func (x *executor) relyOnSummary(inv *invocation) {
	callee := inv.callee
	if callee.premise == callee.parent.premise {
		return
	}
	if x.premise != nil && callee.safe {
		// A safe callee's checks are no goals of the hint that calls it, yet they give that hint facts.
		x.premise.Rests = append(x.premise.Rests, callee.premise)
	}
	if !x.recording() {
		return
	}
	if callee.ends && !callee.parent.ends && x.premise == nil && x.Graph.Has(callee.fn, mayNotEnd) {
		x.vc.Conditional = append(x.vc.Conditional, callee.premise)
	}
	if x.callerWatching() && x.Graph.Has(callee.fn, flow.Fails) && inv.Safe {
		x.goal(x.b.Bool(false), Goal{Premise: callee.premise, Place: core.Place{Call: callee.root}, Span: callee.span})
	}
}

// follows decides whether to run the callee's body.
func (x *executor) follows(inv *invocation) bool {
	f, recursive := inv.callee.fn, x.Graph.Recursive(inv.callee.fn)
	switch {
	case x.dead:
		return false
	case x.premise != nil:
		// A hint must have one value however it is reached, and may rest on no call that doesn't end.
		return !x.Repeats(f) || f.Role == core.RoleLibrary && !recursive && !x.offRecord && !inv.Safe
	case x.followed > x.plan.Work:
		return false
	case x.plan.Facts && f.Role == core.RoleLibrary && inv.Safe && x.Repeats(f):
		return false
	case !recursive && x.plan.Contracts && inv.callee.safe && inv.Safe && len(f.Ensures) > 0:
		x.vc.UsedContracts = true
		return false
	case !recursive:
		return x.plan.Nesting == 0 || inv.callee.depth <= x.plan.Nesting || !Reported(f) || !inv.Safe || !inv.Ends
	}
	depth, again := 0, f == x.vc.Func
	for caller := inv.callee.parent; caller.parent != nil; caller = caller.parent {
		if again = again || caller.fn == f; caller.fn == f || Reported(f) && Reported(caller.fn) && x.sameGroup(caller.fn, f) {
			depth++
		}
	}
	// A written measure is compared with the next call of its own function, which may be through others.
	if x.vc.Measure != nil && x.sameGroup(f, x.vc.Func) && !again {
		return true
	}
	if !Reported(f) {
		return depth <= x.plan.Depth
	}
	x.prune()
	return !x.dead && depth < x.plan.Depth
}

// prune ends this way if the plan says that no run takes it, and notes that this is still to be proved.
func (x *executor) prune() {
	if x.plan.Unreachable == nil || !x.recording() || x.path == nil || x.premise != nil {
		return
	}
	unreachable, giveUp := x.plan.Unreachable(x.vc, x.here())
	if unreachable {
		x.vc.Pruned, x.dead = append(x.vc.Pruned, Question{x.here(), x.b.Bool(true)}), true
	}
	if giveUp {
		x.plan.Depth, x.plan.Turns, x.plan.Unreachable = 0, 0, nil
	}
}
