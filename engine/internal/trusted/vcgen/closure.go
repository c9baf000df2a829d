package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// closure is the value of type t that calls f: a symbol for f, applied to the captures.
func (g *Generator) closure(t *core.Type, f *core.Func, captures []term) term {
	if g.closures[f] == nil {
		g.closures[f] = &logic.Symbol{Name: f.Name, Sort: g.SortOf(t)}
		g.meanings[g.closures[f]] = f
	}
	return g.Builder.App(g.closures[f], g.boxed(captures)...)
}

// callValue is the result of calling the function value f, or nil if no run gets through that.
func (x *executor) callValue(c *core.Call, f term, args []term) term {
	x.guard.Enter()
	defer x.guard.Leave()
	x.b.Spend()
	if known, isValue := x.FuncOf(f.Symbol); isValue {
		captures := make([]term, len(f.Args))
		for i, stored := range f.Args {
			captures[i] = x.unboxed(known.Captures[i].Type, stored)
		}
		result, _ := x.invoke(c, known, captures, args)
		return result
	}
	if f.Op == logic.OpIte {
		var results [2]term
		side := func(i int) func() { return func() { results[i] = x.callValue(c, f.Args[1+i], args) } }
		switch x.branch(f.Args[0], side(0), side(1)); {
		case results[0] == nil:
			return results[1]
		case results[1] == nil:
			return results[0]
		}
		return x.b.Ite(f.Args[0], results[0], results[1])
	}
	t := c.Closure.TypeOf()
	gap := x.now("it calls a function value that could do anything", x.spanOf(c.Span))
	valid := t.Pure && x.validValues(f) && !slices.ContainsFunc(args, func(arg term) bool { return !x.validValues(arg) })
	if !valid {
		x.mayFail(core.Place{Call: x.rootOf(c)}, gap)
	}
	x.callsOutOfSight(x.rootOf(c), valid)
	if !t.Pure {
		x.forgetArrays(&writes{all: true}, gap)
	}
	if !t.Pure || t.Contains(isShared) {
		return x.fresh(c.Dst.Type, "call", gap)
	}
	return x.held(t.Result, x.application(t, f, args))
}

// application is the result of calling a function value that has no effects.
func (g *Generator) application(t *core.Type, f term, args []term) term {
	return g.unboxed(t.Result, g.applied(core.KindFunc, "", Origin{}, g.SortOf(t.Result), append([]term{f}, g.boxed(args)...)...))
}

// takesOnlyPureValues reports whether all the function values that f can be given have no effects.
func (p *Program) takesOnlyPureValues(f *core.Func) bool {
	return !slices.ContainsFunc(slices.Concat(f.Params, f.Captures), func(v *core.Var) bool {
		return v.Type.Contains(func(t *core.Type) bool { return isFunc(t) && !t.Pure })
	})
}

// callsOnlyPureValues reports whether the library routine f can fail only in a pure function value that it is given.
func (p *Program) callsOnlyPureValues(f *core.Func) bool {
	return p.layoutOf(f).onlyCalls && p.takesOnlyPureValues(f) &&
		!slices.ContainsFunc(p.Graph.References(f), func(g *core.Func) bool { return g.Role != core.RoleLibrary })
}

// validArguments reports whether each pure function value that f is given always returns and never fails, as its summary supposes.
func (x *executor) validArguments(f *core.Func, inputs []term) bool {
	for i, v := range slices.Concat(f.Params, f.Captures) {
		if v.Type.Contains(func(t *core.Type) bool { return isFunc(t) && t.Pure }) && !x.validValues(inputs[i]) {
			return false
		}
	}
	return true
}

// validValues reports whether v plainly holds only function values that are inputs or are known to be reliable, or that those give.
func (x *executor) validValues(v term) bool {
	return !logic.Any(v, func(part term) bool {
		if part.Op != logic.OpApp || x.valid[part.Symbol] || x.isApplication(part.Symbol) {
			return false
		}
		if f, isValue := x.FuncOf(part.Symbol); isValue {
			return !x.reliable(f, 0)
		}
		return x.sorts.holdsFunction(part.Sort)
	})
}

func (g *Generator) isApplication(symbol *logic.Symbol) bool {
	return slices.ContainsFunc(g.functions[core.KindFunc], func(f function) bool { return f.symbol == symbol })
}

// reliable reports whether every call of f returns without failing, and gives only
// reliable function values, if those that it is given are reliable.
func (x *executor) reliable(f *core.Func, depth int) bool {
	const deepest = 4
	known := x.summary(f)
	switch {
	case len(f.Requires) > 0 || !x.takesOnlyPureValues(f) || slices.ContainsFunc(f.Params, func(v *core.Var) bool { return allowsSelfApplication(v.Type) }):
		return false
	case f.Result.Type.Contains(isFunc):
		// A summary says nothing of the values that f makes.
		if depth > deepest || x.Repeats(f) || !x.layoutOf(f).onlyCalls {
			return false
		}
	case Reported(f) && !known.Assumed && (known.Total == Unbounded || known.Safe && known.Ends && !x.unbounded):
		return true
	case f.Role == core.RoleLibrary:
		return x.callsOnlyPureValues(f)
	case depth > deepest || x.Repeats(f) || !x.layoutOf(f).onlyCalls:
		return false
	}
	return !slices.ContainsFunc(x.Graph.References(f), func(g *core.Func) bool { return !x.reliable(g, depth+1) })
}

// allowsSelfApplication reports whether t holds a function value that could be given itself, and so recur with no cycle in the call graph.
func allowsSelfApplication(t *core.Type) bool {
	return t.Contains(func(t *core.Type) bool { return isFunc(t) && isRecursive(t) })
}

// holdsFunction reports whether a value of the sort may be, or hold, a function.
func (s *sorts) holdsFunction(sort *logic.Sort) bool {
	if sort.Kind == logic.KindInt || sort.Kind == logic.KindBool {
		return false
	}
	t := s.types[sort]
	return t == nil || t.Contains(isFunc)
}

// A function value that the run can't identify is either an input, which is the
// caller's to answer for, or one that the function or its callees made. So a call
// of it can overflow, or go on for ever, only if one of those can.

// mayNotEnd includes calling a value, which can repeat with no cycle in the call graph.
const mayNotEnd = flow.Repeats | flow.CallsValue

func (x *executor) makesEndlessValue() bool { return x.Graph.Makes(x.vc.Func, mayNotEnd) }

// callsArgument reports whether f may call a function value that its caller supplies.
func (x *executor) callsArgument(f *core.Func) bool {
	return x.Graph.Has(f, flow.CallsValue) && slices.ContainsFunc(slices.Concat(f.Params, f.Captures), func(v *core.Var) bool { return v.Type.Contains(isFunc) })
}

// isOwnLambda reports whether f is written inside the function being verified.
func (x *executor) isOwnLambda(f *core.Func) bool {
	return f.Role == core.RoleLocal && !f.Span.IsZero() && x.vc.Func.Span.Contains(f.Span)
}

// callsOutOfSight accounts for function values that are called under root and aren't followed.
func (x *executor) callsOutOfSight(root *core.Call, valid bool) {
	if !x.recording() || x.premise != nil {
		return
	}
	if !valid && !x.frame.ends && (x.unbounded || x.makesEndlessValue()) {
		x.vc.Blind, x.vc.HidesValues = append(x.vc.Blind, Call{Point: x.here(), Span: root.Span}), true
	}
	if x.Graph.Makes(x.vc.Func, flow.Overflows) {
		x.vc.HidesValues = true
		x.mayOverflowUnseen(root.Span)
	}
}

// mayOverflowUnseen records that code with no report of its own runs here, and isn't followed.
func (x *executor) mayOverflowUnseen(at source.Span) {
	x.mayOverflow(x.b.Bool(false), at, x.now("a function value isn't followed", at))
}
