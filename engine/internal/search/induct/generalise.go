package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A stuck goal is often an instance of a simpler truth. As in Boyer and Moore's prover, the hypothesis is used
// on one side, subterms become variables and premises are dropped; tests say how far that can go.

// A generalisation is a statement, and what its variables are in the goal.
type generalisation struct {
	statement
	values []term
	size   int
}

// generalise refutes g by a lemma that it is an instance of, and reports whether it could.
func (w *waterfall) generalise(g *goal, log *step, nesting int, strict bool) bool {
	most := 1
	if strict {
		most = 3
	}
	all := w.generalisationsOf(w.variants(g), g.taken, strict)
	for _, found := range all[:min(len(all), most)] {
		if l := w.conjecture(found.statement, nesting); l != nil {
			w.useLemma(l, found, log)
			return true
		}
	}
	return false
}

// useLemma cites the lemma that proves a generalisation.
func (w *waterfall) useLemma(l *lemma, found generalisation, log *step) {
	values := make([]term, len(l.unknowns))
	for i, v := range l.unknowns {
		values[i] = w.replace(v, found.unknowns, found.values)
	}
	log.cite(l.closed, values)
}

// generalisationsOf lists those of each set of literals, the simplest first.
func (w *waterfall) generalisationsOf(variants [][]term, taken []term, strict bool) (all []generalisation) {
	for _, literals := range variants {
		for _, found := range w.generalisations(literals, taken, strict) {
			if !slices.ContainsFunc(all, func(other generalisation) bool { return other.claim(w.b) == found.claim(w.b) }) {
				all = append(all, found)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y generalisation) int { return x.size - y.size })
	return all
}

// conclusionOf picks the literal that reads best as a conclusion denied.
func (w *waterfall) conclusionOf(literals []term) (best int) {
	most := -1
	for i, t := range literals {
		score := w.size(t) + 8*len(w.calls(t))
		if atom, positive := atomOf(t); !positive && isEquation(atom) {
			score *= 2
		}
		if score > most {
			best, most = i, score
		}
	}
	return best
}

// variants lists sets of literals that follow from g, in the order in which they had best be dropped: the conclusion is last.
func (w *waterfall) variants(g *goal) (all [][]term) {
	const most = 5
	own := g.own()
	if len(own) == 0 {
		return nil
	}
	i := w.conclusionOf(own)
	conclusion := own[i]
	premises := slices.Concat(termsOf(slices.DeleteFunc(slices.Clone(g.literals), func(l literal) bool { return !l.spare })), own[:i], own[i+1:])
	// An equation that the hypothesis gave is used and then thrown away: as a premise it would let almost any guess pass its tests.
	kept := slices.DeleteFunc(slices.Clone(premises), func(t term) bool { return isEquation(t) && !slices.Contains(own, t) })
	add := func(denied term) {
		literals := append(slices.Clone(kept), w.cancelled(kept, denied))
		if len(all) < most && !slices.ContainsFunc(all, func(other []term) bool { return slices.Equal(other, literals) }) {
			all = append(all, literals)
		}
	}
	add(conclusion)
	atom, positive := atomOf(conclusion)
	for _, premise := range premises {
		for _, r := range w.solutions(premise) {
			use := func(t term) term { return w.replace(t, r[:1], r[1:]) }
			switch {
			case !fits(r[1], r[0]) || isConstructor(r[0]) && len(r[0].Args) == 0:
			case atom.Op == logic.OpEq && !positive:
				add(w.b.Not(w.b.Eq(use(atom.Args[0]), atom.Args[1])))
				add(w.b.Not(w.b.Eq(atom.Args[0], use(atom.Args[1]))))
			case !isVariable(r[0]):
				add(use(conclusion))
			}
		}
	}
	return all
}

// cancelled strips from a denied equation what its sides have in common, while the rest seems to be true.
func (w *waterfall) cancelled(premises []term, denied term) term {
	atom, positive := atomOf(denied)
	readings := w.solutions(atom)
	if positive || len(readings) == 0 {
		return denied
	}
	for x, y := readings[0][0], readings[0][1]; headOf(x) == headOf(y) && len(x.Args) == len(y.Args) && !x.IsArithmetic(); {
		var differing []int
		for i := range x.Args {
			if x.Args[i] != y.Args[i] {
				differing = append(differing, i)
			}
		}
		if len(differing) != 1 {
			break
		}
		if x, y = x.Args[differing[0]], y.Args[differing[0]]; x.Sort != y.Sort {
			break
		}
		inner := w.b.Not(w.b.Eq(x, y))
		if w.satisfiable(append(slices.Clip(premises), inner)) {
			break
		}
		denied = inner
	}
	return denied
}

// generalisations puts variables in place of more and more subterms: those that are shared first, and the largest. Unless strict is set it only drops premises.
func (w *waterfall) generalisations(literals, taken []term, strict bool) (all []generalisation) {
	const mostSubterms = 16
	var variables, subterms []term
	offer := func(literals []term) bool {
		s, supported := w.needed(literals)
		// Nothing is gained by a variable that a premise then defines.
		if !supported || slices.ContainsFunc(s.premises, func(premise term) bool {
			return slices.ContainsFunc(w.solutions(premise), func(r [2]term) bool { return slices.Contains(variables, r[0]) && !w.occurs(r[0], r[1]) })
		}) {
			return false
		}
		old := w.variablesOf(s.claim(w.b))
		found := generalisation{statement: statement{unknowns: w.renamed(old)}}
		for _, v := range old {
			found.values = append(found.values, w.replace(v, variables, subterms))
		}
		for _, premise := range s.premises {
			found.premises = append(found.premises, w.replace(premise, old, found.unknowns))
		}
		found.conclusion = w.replace(s.conclusion, old, found.unknowns)
		if found.size = w.size(found.claim(w.b)) - len(old); strict != slices.Equal(old, found.values) {
			all = append(all, found)
		}
		return true
	}
	if !strict {
		offer(literals)
		return all
	}
	candidates := slices.DeleteFunc(w.parts(literals[len(literals)-1]), func(t term) bool {
		return t.Sort == logic.Flag || !w.isCall(t) && !isConstructor(t) && t.Op != logic.OpConcat && (t.Op != logic.OpApp || len(t.Args) == 0)
	})
	slices.Reverse(candidates)
	shared := w.shared(literals[len(literals)-1])
	slices.SortStableFunc(candidates, func(x, y term) int { return int(truth(slices.Contains(shared, y)) - truth(slices.Contains(shared, x))) })
	for _, t := range candidates[:min(len(candidates), mostSubterms)] {
		if w.spent() || !w.occurs(t, literals[len(literals)-1]) {
			continue
		}
		v := w.fresh(t.Sort, slices.Concat(taken, variables))
		next := changed(literals, func(literal term) term { return w.replace(literal, []term{t}, []term{v}) })
		if variables, subterms = append(variables, v), append(subterms, t); offer(next) {
			literals = next
		} else {
			variables, subterms = variables[:len(variables)-1], subterms[:len(subterms)-1]
		}
	}
	return all
}

// shared lists the parts of t that are arguments in more than one place.
func (w *waterfall) shared(t term) (found []term) {
	var once []term
	for _, part := range w.parts(t) {
		for _, arg := range part.Args {
			if !slices.Contains(once, arg) {
				once = append(once, arg)
			} else if len(arg.Args) > 0 && !slices.Contains(found, arg) {
				found = append(found, arg)
			}
		}
	}
	return found
}

// needed makes a statement of the literals that tests show to be needed, and reports whether enough tests bear it out.
func (w *waterfall) needed(literals []term) (statement, bool) {
	const leastSupport = 6
	backwards := func(literals []term) []term {
		reversed := slices.Clone(literals)
		slices.Reverse(reversed)
		return reversed
	}
	if w.satisfiable(backwards(literals)) {
		return statement{}, false
	}
	for i := 0; i < len(literals); {
		rest := slices.Delete(slices.Clone(literals), i, i+1)
		// A bound on a number may be what keeps a function in its domain.
		if w.satisfiable(backwards(rest)) || len(w.calls(literals[i])) == 0 && w.countPassing(rest, true) > w.countPassing(literals, true) && literals[i].Op == logic.OpNonNeg {
			i++
		} else {
			literals = rest
		}
	}
	i := w.conclusionOf(literals)
	s := statement{conclusion: w.b.Not(literals[i]), premises: slices.Delete(slices.Clone(literals), i, i+1)}
	return s, w.countPassing(append(slices.Clip(s.premises), s.conclusion), false) >= leastSupport
}
