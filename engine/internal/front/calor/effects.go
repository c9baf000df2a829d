package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var effectCodes = setOf(`cw cr mut mut:col alloc throw time rand proc unsafe http
	fs fs:r fs:w fs:rw net net:r net:w net:rw db db:r db:w db:rw env env:r env:w env:rw`)

// effects is what a function's own code does.
type effects struct {
	firstPrint source.Span
	touches    bool // whether it has any effect on the world, or makes a call that we don't know
	exits      bool // whether it ends the run on a declared exception
	stores     bool // whether it writes to an array, a collection or an object
	calls      []callSite
	ifItStores []*core.Clause // the postconditions that it has only if it, or a callee, stores
	isLambda   bool
	onceOnly   bool // whether .NET runs it once, where we run it at each use
}

// A callSite is a call of a declared function.
type callSite struct {
	callee *function
	span   source.Span
	pure   bool // whether it is in a specification or a quantifier
}

func (f *function) declares(code string) bool {
	return slices.ContainsFunc(f.decl.effects, func(n name) bool { return n.text == code })
}

func (f *function) checkEffectCodes() {
	for _, code := range f.decl.effects {
		if !effectCodes[code.text] {
			f.diags.Warnf(source.CodeEffect, code.span, "`%s` is no known effect", code.text).Hint = suggest(f.unit, code.text, effectCodes)
		}
	}
}

// effect emits an effect, which a condition may not have.
func (f *function) effect(kind core.EffectKind, t *core.Type, at source.Span, args ...core.Operand) core.Operand {
	if f.touches = true; f.pure > 0 {
		return f.failf(source.CodeContract, at, "a specification or a quantifier can't have effects")
	}
	return f.b.Effect(kind, t, at, args...)
}

func (f *function) noteStore(at source.Span) {
	if f.stores = true; f.pure > 0 {
		f.failf(source.CodeContract, at, "a specification or a quantifier can't change an array, a collection or an object")
	}
}

func (f *function) noteCall(callee *function, args []core.Operand, at source.Span) {
	f.calls = append(f.calls, callSite{callee, at, f.pure > 0})
	f.noteHandedOver(args)
}

// checkEffects requires `cw` of each function that prints, and that specifications change nothing.
func checkEffects(functions []*function) {
	callers := map[*function][]*function{}
	for _, f := range functions {
		for _, call := range f.calls {
			callers[call.callee] = append(callers[call.callee], f)
		}
	}
	prints := reaching(functions, callers, func(f *function) bool { return !f.firstPrint.IsZero() })
	throws := reaching(functions, callers, (*function).mayThrow)
	touches := reaching(functions, callers, func(f *function) bool { return f.touches || f.exits && throws[f] })
	stores := reaching(functions, callers, func(f *function) bool { return f.stores })
	changes := func(f *function) bool {
		return stores[f] && slices.ContainsFunc(slices.Concat(f.Params, f.Captures), func(v *core.Var) bool { return holdsReference(v.Type) })
	}
	for _, f := range functions {
		printing, what := f.firstPrint, "prints"
		for _, call := range f.calls {
			switch {
			case call.pure && prints[call.callee]:
				f.failf(source.CodeContract, call.span, "a condition can't call `%s`, which prints", call.callee.Name)
			case call.pure && touches[call.callee]:
				f.failf(source.CodeContract, call.span, "a condition can't call `%s`, which has effects", call.callee.Name)
			case call.pure && changes(call.callee):
				f.failf(source.CodeContract, call.span, "a condition can't pass an array or an object to `%s`, which writes to one", call.callee.Name)
			case prints[call.callee] && printing.IsZero():
				printing, what = call.span, "calls `"+call.callee.Name+"`, which prints,"
			}
		}
		if stores[f] {
			f.Ensures = append(f.Ensures, f.ifItStores...)
		}
		switch impure := touches[f] || changes(f); {
		case impure && f.isLambda:
			f.fail(refusal(f.Span, "lambdas that have effects, or change what they are given,"))
		case impure && f.onceOnly:
			f.fail(refusal(f.Span, "static fields whose values have effects"))
		case impure && f.Ghost:
			f.failf(source.CodeContract, f.NameSpan, "`%s` is a specification function, so it can't have effects or change what it is given", f.Name)
		case !printing.IsZero() && !f.declares("cw") && (f.decl.kind == kindFunction || f.decl.kind == kindMethod):
			f.fail(withHint(problemf(source.CodeEffect, printing, "`%s` %s but doesn't declare the effect `cw`", f.Name, what), "add `§E{cw}` under its first line"))
		}
	}
}

// reaching finds the functions that pass the test, and those that call one of them.
func reaching(functions []*function, callers map[*function][]*function, test func(*function) bool) map[*function]bool {
	found := map[*function]bool{}
	queue := slices.DeleteFunc(slices.Clone(functions), not(test))
	for ; len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !found[f] {
			found[f] = true
			queue = append(queue, callers[f]...)
		}
	}
	return found
}
