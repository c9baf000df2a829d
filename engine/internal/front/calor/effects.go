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
	stores     bool // whether it writes to an array
	calls      []use
}

// A use is a call of a declared function.
type use struct {
	callee *function
	span   source.Span
	pure   bool // whether it is in a clause or a quantifier
}

func (f *function) checkEffectCodes() {
	for _, code := range f.decl.effects {
		if !effectCodes[code.text] {
			f.diags.Warnf(source.CodeEffect, code.span, "`%s` is no known effect", code.text).Hint = suggest(f.compiler, code.text, effectCodes)
		}
	}
}

// checkEffects requires `cw` of each function that prints, and that conditions change nothing.
func checkEffects(functions []*function) {
	callers := map[*function][]*function{}
	for _, f := range functions {
		for _, call := range f.calls {
			callers[call.callee] = append(callers[call.callee], f)
		}
	}
	prints := reaching(functions, callers, func(f *function) bool { return !f.firstPrint.IsZero() })
	stores := reaching(functions, callers, func(f *function) bool { return f.stores })
	for _, f := range functions {
		printing, what := f.firstPrint, "prints"
		for _, call := range f.calls {
			switch {
			case call.pure && prints[call.callee]:
				f.failf(source.CodeContract, call.span, "a condition can't call `%s`, which prints", call.callee.Name)
			case call.pure && stores[call.callee] && slices.ContainsFunc(call.callee.Params, reachesArray):
				f.failf(source.CodeContract, call.span, "a condition can't pass an array to `%s`, which writes to one", call.callee.Name)
			case prints[call.callee] && printing.IsZero():
				printing, what = call.span, "calls `"+call.callee.Name+"`, which prints,"
			}
		}
		if !printing.IsZero() && !slices.ContainsFunc(f.decl.effects, func(code name) bool { return code.text == "cw" }) {
			f.fail(withHint(problemf(source.CodeEffect, printing, "`%s` %s but doesn't declare the effect `cw`", f.Name, what), "add `§E{cw}` under its `§F` line"))
		}
	}
}

func reachesArray(v *core.Var) bool {
	return v.Type.Contains(func(t *core.Type) bool { return t.Kind == core.KindArray })
}

// reaching finds the functions that pass the test, and those that call one of them.
func reaching(functions []*function, callers map[*function][]*function, test func(*function) bool) map[*function]bool {
	found := map[*function]bool{}
	queue := slices.DeleteFunc(slices.Clone(functions), func(f *function) bool { return !test(f) })
	for ; len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !found[f] {
			found[f] = true
			queue = append(queue, callers[f]...)
		}
	}
	return found
}
