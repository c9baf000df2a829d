package induct

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Equations are applied downwards in Kamin and Lévy's lexicographic path order, so that rewriting ends.

// rank puts a function above those that it calls, and one with an accumulator above those without, which are easier to reason about.
func (w *waterfall) rank(symbol *logic.Symbol) int {
	const accumulates, callsAnother, plain = 16, 2, 1
	if rank, known := w.ranks[symbol]; known {
		return rank
	}
	w.ranks[symbol] = 0
	d, rank := w.definitions[symbol], 0
	if d == nil {
		return 0
	}
	for _, call := range w.calls(d.Body) {
		if call.Symbol != symbol {
			rank = max(rank, w.rank(call.Symbol)/2*2+callsAnother)
		}
	}
	if slices.ContainsFunc(w.calls(d.Body), func(call term) bool { return call.Symbol == symbol && w.accumulates(d, call) }) {
		rank += accumulates
	}
	// Other functions distribute over an operator such as append.
	if len(d.keys) != 2 || d.keys[0].Sort != symbol.Sort || d.keys[1].Sort != symbol.Sort {
		rank += plain
	}
	w.ranks[symbol] = rank
	return rank
}

func (w *waterfall) accumulates(d *definition, call term) bool {
	for i, arg := range call.Args {
		if !slices.Contains(d.decisive, i) && !isPath(arg, d.keys) && w.occurs(d.keys[i], arg) {
			return true
		}
	}
	return false
}

// builtins are the operators that rank above constructors, the lowest first.
var builtins = []logic.Op{logic.OpIte, logic.OpSum, logic.OpMul, logic.OpConcat, logic.OpCount, logic.OpLen, logic.OpSize}

func (w *waterfall) precedence(t term) [3]int {
	switch {
	case t.Op == logic.OpConst:
		return [3]int{0, 0, t.ID}
	case isVariable(t):
		return [3]int{1, 0, t.ID}
	case w.isCall(t):
		return [3]int{4, w.rank(t.Symbol), w.definitions[t.Symbol].Call.ID}
	case t.Op == logic.OpApp:
		return [3]int{3, len(builtins), 0}
	case t.Op == logic.OpConstruct:
		return [3]int{2, len(t.Args), t.Symbol.Index}
	}
	return [3]int{3, slices.Index(builtins, t.Op), -int(t.Op)}
}

// above reports whether s is above t. If general is set, that must hold whatever is put in place of the variables.
func (w *waterfall) above(s, t term, general bool) bool {
	if s == t {
		return false
	}
	key := comparison{s, t, general}
	result, known := w.compared[key]
	if !known {
		w.steps += 6
		result = w.compare(s, t, general)
		w.compared[key] = result
	}
	return result
}

type comparison struct {
	s, t    term
	general bool
}

func (w *waterfall) compare(s, t term, general bool) bool {
	if slices.ContainsFunc(s.Args, func(arg term) bool { return arg == t || w.above(arg, t, general) }) {
		return true
	}
	if general && (isVariable(s) || isVariable(t)) || slices.ContainsFunc(t.Args, func(arg term) bool { return !w.above(s, arg, general) }) {
		return false
	}
	p, q := w.precedence(s), w.precedence(t)
	if order := slices.Compare(p[:], q[:]); order != 0 {
		return order > 0
	}
	// The arguments that a recursion goes down come first, so that unfolding goes downwards too.
	var first []int
	if w.isCall(s) {
		first = w.definitions[s.Symbol].decisive
	}
	for _, i := range first {
		if s.Args[i] != t.Args[i] {
			return w.above(s.Args[i], t.Args[i], general)
		}
	}
	for i := range min(len(s.Args), len(t.Args)) {
		if s.Args[i] != t.Args[i] {
			return w.above(s.Args[i], t.Args[i], general)
		}
	}
	return cmp.Or(len(s.Args)-len(t.Args), s.K.Cmp(t.K)) > 0
}
