package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Theory exploration, as in Claessen, Johansson, Rosén and Smallbone's HipSpec, finds equations by running terms and
// comparing the results. Here, as in Kurashige and others' CCLemma, the left sides come from a goal that is stuck.

type explorer struct {
	functions []term // a call of each function that the goal leads to, the lowest first
	operators []operator
	constants []term
	banks     map[string]*bank // by their variables
	equations map[term][]term  // the conjectures about each left side
}

// explore proves equations that rewrite parts of g, and reports whether it found any.
func (w *waterfall) explore(g *goal, nesting int) (found bool) {
	const mostPatterns = 24
	var patterns []term
	terms := w.parts(g.own()...)
	for level := range 3 {
		for _, t := range terms {
			for _, pattern := range w.patternsOf(t, level) {
				variables := w.variablesOf(pattern)
				if pattern = w.replace(pattern, variables, w.renamed(variables)); len(variables) <= 4 && !slices.Contains(patterns, pattern) {
					patterns = append(patterns, pattern)
				}
			}
		}
		for _, pattern := range patterns[:min(len(patterns), mostPatterns)] {
			found = w.explorePattern(pattern, nesting) || found
		}
		// The more general lemmas may be enough.
		if patterns = nil; found && w.rewrites(g) {
			return true
		}
	}
	return false
}

func (w *waterfall) explorePattern(pattern term, nesting int) (found bool) {
	if w.assume(nil, nil); w.spent() || w.normalise(pattern) != pattern && !w.permutes(pattern, w.normalise(pattern)) {
		return false
	}
	equations, known := w.equations[pattern]
	if !known {
		equations = w.equationsFor(pattern)
		w.equations[pattern] = equations
	}
	for _, equation := range equations {
		if w.assume(nil, nil); !w.normalise(equation).IsTrue() && w.conjecture(statement{conclusion: equation}, nesting) != nil {
			found = true
		}
	}
	return found
}

// permutes reports whether two terms are made of the same operators and variables.
func (w *waterfall) permutes(x, y term) bool {
	counts := map[head]int{}
	var count func(t term, by int)
	count = func(t term, by int) {
		if counts[headOf(t)] += by; counts[headOf(t)] == 0 {
			delete(counts, headOf(t))
		}
		for _, arg := range t.Args {
			count(arg, by)
		}
	}
	count(x, 1)
	count(y, -1)
	return headOf(x) == headOf(y) && len(counts) == 0
}

// patternsOf lists left sides that t is an instance of: at level 0 its function alone, at level 1 with that of one argument, and then more.
func (w *waterfall) patternsOf(t term, level int) (patterns []term) {
	const largest = 12
	measures := t.Op == logic.OpLen || t.Op == logic.OpCount
	if !w.isCall(t) && (!measures || !w.isCall(t.Args[0]) || level == 0) {
		return nil
	}
	var variables, subterms []term
	hide := func(t term, shared bool) term {
		if i := slices.Index(subterms, t); i >= 0 && shared {
			return variables[i]
		}
		sort := t.Sort
		if t.IsInt() && t.Op != logic.OpApp {
			sort = logic.Int
		}
		variables, subterms = append(variables, w.fresh(sort, variables)), append(subterms, t)
		return variables[len(variables)-1]
	}
	// keep copies t down to what hidden picks, given each part's depth and the argument of t that it is in.
	keep := func(shared bool, hidden func(part term, depth, arg int) bool) {
		variables, subterms = nil, nil
		var visit func(part term, depth, arg int) term
		visit = func(part term, depth, arg int) term {
			if depth > 0 && (isVariable(part) || part.IsArithmetic() || hidden(part, depth, arg)) {
				return hide(part, shared)
			}
			args := make([]term, len(part.Args))
			for i, inner := range part.Args {
				if depth == 0 {
					arg = i
				}
				args[i] = visit(inner, depth+1, arg)
				if args[i].IsInt() && inner.Op == logic.OpConst && inner.K.BitLen() <= 1 && part.Op != logic.OpApp {
					args[i] = inner
				}
			}
			return w.b.Rebuild(part, args)
		}
		if pattern := visit(t, 0, 0); w.size(pattern) <= largest && headOf(pattern) == headOf(t) {
			patterns = append(patterns, pattern)
		}
	}
	switch level {
	case 0:
		keep(false, func(term, int, int) bool { return true })
	case 1:
		for i, arg := range t.Args {
			if !isVariable(arg) && !arg.IsArithmetic() {
				keep(false, func(_ term, depth, arg int) bool { return depth > 1 || arg != i })
			}
		}
	default:
		keep(true, func(_ term, depth, _ int) bool { return depth > 1 })
		keep(true, func(part term, depth, _ int) bool { return depth > 1 && (depth > 2 || !w.isCall(part)) })
		keep(true, func(part term, depth, _ int) bool { return depth > 1 && !isConstructor(part) })
	}
	return patterns
}

// equationsFor conjectures what a left side equals: the first smaller term, or else some that permute it.
func (w *waterfall) equationsFor(pattern term) (equations []term) {
	const most = 2
	sides := []term{pattern}
	if w.numbers[pattern.Sort] != nil {
		sides = append(sides, w.b.Size(pattern))
	}
	for _, side := range sides {
		target, permutations := side, 0
		if side != pattern {
			target = w.numberOf(pattern)
		}
		for other := range w.bankOf(w.variablesOf(pattern)).equals(target) {
			w.assume(nil, nil)
			if side != pattern {
				other = w.b.Add(other, w.b.Int(1))
			}
			other = w.normalise(other)
			equation := w.b.Eq(side, other)
			smaller := w.above(side, other, true)
			if slices.Contains(equations, equation) || w.normalise(equation).IsTrue() || !smaller && (permutations == most || !w.permutes(side, other)) || !w.holds(equation) {
				continue
			}
			if smaller {
				return append([]term{equation}, equations...)
			}
			equations, permutations = append(equations, equation), permutations+1
		}
	}
	return equations
}
