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
	var all []generalisation
	for _, literals := range w.variants(g) {
		for _, found := range w.generalisations(literals, g.taken, strict) {
			if !slices.ContainsFunc(all, func(other generalisation) bool { return other.claim(w.b) == found.claim(w.b) }) {
				all = append(all, found)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y generalisation) int { return x.size - y.size })
	for _, found := range all[:min(len(all), most)] {
		if l := w.conjecture(found.statement, nesting); l != nil {
			values := make([]term, len(l.unknowns))
			for i, v := range l.unknowns {
				values[i] = w.replace(v, found.unknowns, found.values)
			}
			log.cite(l.closed, values)
			return true
		}
	}
	return false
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
	add := func(denied term) {
		literals := append(slices.Clone(premises), w.cancelled(premises, denied))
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

// generalisations puts variables in place of more and more subterms, the largest first. Unless strict is set it only drops premises.
func (w *waterfall) generalisations(literals, taken []term, strict bool) (all []generalisation) {
	const mostSubterms = 16
	var variables, subterms []term
	offer := func(literals []term) bool {
		s, supported := w.needed(literals)
		if !supported {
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
