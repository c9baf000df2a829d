package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A goal is some literals that can't all hold: premises, the conditions of a case, and a conclusion denied.
type goal struct {
	literals []literal
	values   []term // of the conjecture's unknowns, in this case
	bound    []term // its measure, likewise
	taken    []term // the variables that have been used on the way here
	focus    term   // a call whose pattern match is half done
	bridged  bool   // whether it is to show a premise of a conditional lemma

	splits, depth int // on the way here: those that were chosen, and all
}

// A literal is a condition, and the rewriting that it allows.
type literal struct {
	term     term
	from, to term
	// A spare one is an instance of the hypothesis or a lemma: it may help, but nothing is split for its sake.
	spare   bool
	counted bool // whether it has been restated in numbers
	settled bool // whether the others have been rewritten by it
}

func (g *goal) terms() []term { return termsOf(g.literals) }

func termsOf(literals []literal) []term {
	terms := make([]term, len(literals))
	for i, l := range literals {
		terms[i] = l.term
	}
	return terms
}

// own lists the literals that aren't spare.
func (g *goal) own() []term {
	return termsOf(slices.DeleteFunc(slices.Clone(g.literals), func(l literal) bool { return l.spare }))
}

// with is the case of g in which cond holds.
func (g *goal) with(cond term) *goal {
	child := *g
	child.literals, child.depth = append([]literal{{term: cond}}, g.literals...), g.depth+1
	return &child
}

// orient reads a literal as a rewrite.
func (w *waterfall) orient(t term, spare bool) literal {
	atom, positive := atomOf(t)
	l := literal{term: t, from: atom, to: w.b.Bool(positive), spare: spare, settled: true}
	if flag := flagOf(atom); flag != nil {
		l.from, l.to = flag, w.b.Box(l.to)
	}
	if !positive {
		return l
	}
	readings := slices.DeleteFunc(w.solutions(atom), func(r [2]term) bool {
		return !fits(r[1], r[0]) || r[0].IsArithmetic() || r[0].Op == logic.OpTag || w.occurs(r[0], r[1]) ||
			r[0].Op == logic.OpLen && isVariable(r[0].Args[0]) && r[1].Op == logic.OpConst
	})
	i := slices.IndexFunc(readings, func(r [2]term) bool { return isVariable(r[0]) && !spare && len(w.calls(r[1])) == 0 })
	if i < 0 {
		i = slices.IndexFunc(readings, func(r [2]term) bool { return w.above(r[0], r[1], false) })
	}
	if i >= 0 {
		l.from, l.to = readings[i][0], readings[i][1]
	}
	return l
}

// simplify rewrites each literal of g by the others, and reports whether they contradict each other.
// The first few, up to ready, are so already.
func (w *waterfall) simplify(g *goal, ready int, log *step) (refuted bool) {
	const mostTurns = 250
	done, pending := slices.Clone(g.literals[:ready]), slices.Clone(g.literals[ready:])
	for turn := 0; len(pending) > 0 && turn < mostTurns; turn++ {
		next := pending[0]
		pending = pending[1:]
		w.assume(done, log)
		t := w.normalise(next.term)
		parts := conjunctsOf(w.b, t)
		switch {
		case t.IsFalse():
			return true
		case t.IsTrue():
			// A literal of the goal's own mustn't be lost to a spare twin.
			if i := slices.IndexFunc(done, func(l literal) bool { return l.from == w.recalled }); i >= 0 && !next.spare && !isEquation(done[i].term) {
				done[i].spare = false
			}
			continue
		case w.fuel <= 0 && next.spare:
			continue
		case w.fuel <= 0:
			g.depth = maxDepth
		case len(parts) > 1:
			for _, part := range slices.Backward(parts) {
				pending = slices.Insert(pending, 0, literal{term: part, spare: next.spare})
			}
			continue
		}
		if t == next.term && next.settled {
			done = append(done, next)
			continue
		}
		l := w.orient(t, next.spare)
		l.counted = next.counted && t.Op == logic.OpNot
		touched := l.from
		if subject := comparedIn(l.from); subject != nil {
			touched = subject
		}
		// These go first, since those that are pending have yet to be rewritten by them.
		var kept, stale []literal
		for _, other := range done {
			if w.occurs(touched, other.term) {
				stale = append(stale, other)
			} else {
				kept = append(kept, other)
			}
		}
		done, pending = append(kept, l), append(stale, pending...)
	}
	w.assume(done, log)
	if values := changed(g.values, w.normalise); values != nil {
		g.values = values
	}
	if bound := changed(g.bound, w.normalise); bound != nil {
		g.bound = bound
	}
	for _, l := range pending {
		done = append(done, w.orient(l.term, l.spare))
	}
	g.literals = slices.DeleteFunc(done, func(l literal) bool { return isVariable(l.from) && len(pending) == 0 })
	return false
}

// comparedIn is the first part of the sum in a comparison, and nil for any other term.
func comparedIn(atom term) term {
	if atom.Op != logic.OpNonNeg && atom.Op != logic.OpZero {
		return nil
	}
	parts, _, _ := summands(atom.Args[0])
	return parts[0]
}

// contradictory asks the solver whether some conditions clash by arithmetic and propositional logic alone.
func (w *waterfall) contradictory(conds []term) bool {
	const budget = 20_000
	telling := 0
	for _, cond := range conds {
		if atom, _ := atomOf(cond); atom.Op != logic.OpEq && flagOf(atom) == nil {
			telling++
		}
	}
	if telling < 2 && !slices.ContainsFunc(w.parts(conds...), func(t term) bool { return t.Op == logic.OpFloor || t.Op == logic.OpQuo || t.Op == logic.OpMul }) {
		return false
	}
	result := solver.New(w.b).Solve(conds, budget)
	w.steps += result.Steps + 200
	return result.Answer == solver.Unsat
}
