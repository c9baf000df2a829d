package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A function such as quicksort recurs on the result of another, and ends only because that is no larger
// than its argument. Such bounds are guessed and proved, as in Walther's "On proving the termination of algorithms by machine".

// boundResults proves bounds on the calls in the arguments of some recursions, and reports whether any is new.
func (l *Library) boundResults(definitions []*vcgen.Definition) bool {
	var keys []term
	for _, d := range definitions {
		for _, call := range d.Calls {
			keys = append(keys, call.Keys...)
		}
	}
	if !slices.ContainsFunc(keys, l.Recurses) {
		return false
	}
	w, before := l.planner(), len(l.Theorems)
	for _, t := range w.parts(keys...) {
		call := t
		for call.Op == logic.OpSelect {
			call = call.Args[0]
		}
		if !w.isCall(call) {
			continue
		}
		variables := w.renamed(l.definitions[call.Symbol].keys)
		for _, bound := range w.boundsOn(w.replace(t, []term{call}, []term{l.b.App(call.Symbol, variables...)}), variables) {
			if w.holds(bound) {
				l.rewrite(statement{conclusion: bound}, false)
			}
		}
	}
	return len(l.Theorems) > before
}

// boundsOn lists what may be true of the size of a result, given its arguments.
func (w *waterfall) boundsOn(result term, args []term) (bounds []term) {
	b, zero := w.b, w.b.Int(0)
	atLeastZero := func(t term) term { return b.Ite(b.Ge(t, zero), t, zero) }
	size := b.Size
	if result.Sort.Kind == logic.KindSeq {
		size = b.Len
	}
	total := zero
	for _, arg := range args {
		switch {
		case result.IsInt() && arg.Sort.Kind == logic.KindSeq:
			bounds = append(bounds, b.Eq(result, b.Len(arg)))
		case arg.Sort == result.Sort && isRecursive(arg.Sort):
			total = b.Add(total, size(arg))
		}
	}
	if total == zero {
		return bounds
	}
	for _, arg := range args {
		if arg.IsInt() && result.Sort.Kind == logic.KindSeq {
			bounds = append(bounds, b.Le(size(result), atLeastZero(arg)), b.Le(size(result), atLeastZero(b.Sub(total, arg))))
		}
	}
	return append(bounds, b.Le(size(result), total))
}
