package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A lemma is a statement that the waterfall may use: a theorem, or one whose proof it has planned.
type lemma struct {
	statement
	closed  term
	measure []term
	plan    *step // nil for a theorem
}

// A rule rewrites instances of from. One that is ordered, such as commutativity, applies only where that goes downwards.
type rule struct {
	*lemma
	from, to term
	ordered  bool
}

// A fact is a lemma that is no rule. A goal gets its instance wherever all the triggers match.
type fact struct {
	*lemma
	triggers []term
}

type head struct {
	op     logic.Op
	symbol *logic.Symbol
}

func headOf(t term) head { return head{t.Op, t.Symbol} }

// adopt takes in the theorems that have come since it was last called.
func (w *waterfall) adopt() {
	for ; w.adopted < len(w.Theorems); w.adopted++ {
		switch t := w.origins[w.Theorems[w.adopted]]; {
		case t.rewrites != nil:
			w.addRule(rule{lemma: &lemma{statement: statement{unknowns: t.rewrites.keys}, closed: t.Claim}, from: t.rewrites.call, to: t.rewrites.body})
		case (t.Kind == Contract || t.Kind == Lemma) && t.Claim.Op == logic.OpForall && w.planned[t.Claim] == nil:
			unknowns := w.renamed(t.Claim.Args[1:])
			w.learn(&lemma{statement: statement{unknowns: unknowns}, closed: t.Claim}, w.b.Instantiate(t.Claim, unknowns...))
		}
	}
}

// learn makes rules and facts of a claim that follows from a lemma.
func (w *waterfall) learn(l *lemma, claim term) {
	w.learned++
	for _, part := range conjunctsOf(w.b, claim) {
		if part = asEquation(w.b, part); !part.Quantified() && !w.learnRule(l, part) {
			w.learnFact(l, part)
		}
	}
}

func (w *waterfall) addRule(r rule) { w.rules[headOf(r.from)] = append(w.rules[headOf(r.from)], r) }

func (w *waterfall) learnRule(l *lemma, claim term) (learned bool) {
	atom, positive := atomOf(claim)
	var readings [][2]term
	if flag := flagOf(atom); flag != nil {
		readings = [][2]term{{flag, w.b.Box(w.b.Bool(positive))}}
	} else if positive {
		readings = w.solutions(atom)
	}
	readings = slices.DeleteFunc(readings, func(r [2]term) bool {
		return len(w.calls(r[0])) == 0 || isConstructor(r[0]) || r[0].IsArithmetic() || !w.covers(r[:1], claim)
	})
	for _, r := range readings {
		if w.above(r[0], r[1], true) {
			w.addRule(rule{l, r[0], r[1], false})
			return true
		}
	}
	for _, r := range readings {
		w.addRule(rule{l, r[0], r[1], true})
	}
	return len(readings) > 0
}

// covers reports whether the patterns mention every variable of t.
func (w *waterfall) covers(patterns []term, t term) bool {
	bound := w.variablesOf(patterns...)
	return !slices.ContainsFunc(w.variablesOf(t), func(v term) bool { return !slices.Contains(bound, v) })
}

func (w *waterfall) learnFact(l *lemma, claim term) {
	calls := w.calls(claim)
	slices.SortStableFunc(calls, func(x, y term) int { return w.size(y) - w.size(x) })
	var triggers []term
	for _, call := range calls {
		if len(triggers) == 0 || !w.covers(triggers, call) {
			triggers = append(triggers, call)
		}
	}
	if len(triggers) > 0 && w.covers(triggers, claim) {
		w.facts = append(w.facts, fact{&lemma{statement: statement{unknowns: l.unknowns, conclusion: claim}, closed: l.closed}, triggers})
	}
}

// asEquation rewrites "both or neither" as an equation of two boxed truth values, which can be a rule.
func asEquation(b *logic.Builder, t term) term {
	if t.Op != logic.OpOr || len(t.Args) != 2 {
		return t
	}
	for _, both := range t.Args {
		for i := 0; both.Op == logic.OpAnd && i < len(both.Args); i++ {
			x, y := both.Args[i], b.And(slices.Delete(slices.Clone(both.Args), i, i+1)...)
			if x.Op != logic.OpNot && b.Eq(x, y) == t {
				return b.Eq(b.Box(x), b.Box(y))
			}
		}
	}
	return t
}

// match extends values, those of the variables, so that pattern is t. If it can't, they may be left changed.
func (w *waterfall) match(pattern, t term, variables, values []term) bool {
	// Shared parts are matched once for each way to them, which can be exponentially many.
	if w.steps++; w.steps > w.left() {
		return false
	}
	if i := slices.Index(variables, pattern); i >= 0 {
		if values[i] == nil && pattern.Sort.Has(t) {
			values[i] = t
		}
		return values[i] == t
	}
	if pattern.Op == logic.OpSum && len(pattern.Args) == 1 && pattern.Coefs[0].Is(1) && t.IsInt() {
		return w.match(pattern.Args[0], w.b.Sub(t, w.b.Const(pattern.K)), variables, values)
	}
	if headOf(pattern) != headOf(t) || pattern.Sort != t.Sort || len(pattern.Args) != len(t.Args) || !pattern.K.Equal(t.K) {
		return false
	}
	for i, arg := range pattern.Args {
		if t.Op == logic.OpSum && !t.Coefs[i].Equal(pattern.Coefs[i]) || !w.match(arg, t.Args[i], variables, values) {
			return false
		}
	}
	return true
}

// matches lists the ways to extend values so that each pattern is one of the terms.
func (w *waterfall) matches(patterns, terms, variables, values []term) (all [][]term) {
	if len(patterns) == 0 {
		return [][]term{values}
	}
	for _, t := range terms {
		if headOf(t) != headOf(patterns[0]) {
			continue
		}
		if extended := slices.Clone(values); w.match(patterns[0], t, variables, extended) {
			all = append(all, w.matches(patterns[1:], terms, variables, extended)...)
		}
	}
	return all
}

// completed gives a value to each variable that doesn't matter.
func (w *waterfall) completed(variables, values []term) []term {
	for i, v := range variables {
		if values[i] == nil {
			values[i] = w.b.Default(v.Sort)
		}
	}
	return values
}
