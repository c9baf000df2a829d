package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// makeCongruent adds a lemma wherever the point gives a function two results for the same arguments.
func (s *search) makeCongruent() bool { return s.addCongruences(s.calls()) }

// calls lists the relevant applications of functions that give numbers.
func (s *search) calls() (calls []*logic.Term) {
	for _, v := range s.scan.relevant {
		if t := s.quantities[v].term; t != nil && t.IsInt() && !t.IsArithmetic() && t.Op != logic.OpWitness && len(t.Args) > 0 {
			calls = append(calls, t)
		}
	}
	return calls
}

func (s *search) addCongruences(calls []*logic.Term) bool {
	s.eachAlike(calls, func(t, other *logic.Term) {
		switch s.valueOf(s.number(t)).Cmp(s.valueOf(s.number(other))) {
		case -1:
			s.addCongruence(t, other)
		case 1:
			s.addCongruence(other, t)
		}
	})
	return len(s.pending) > 0
}

// eachAlike visits each call with the last before it that has the same function, and the same arguments at the point.
func (s *search) eachAlike(calls []*logic.Term, visit func(t, other *logic.Term)) {
	type call struct {
		op     logic.Op
		symbol *logic.Symbol
		args   uint64 // a hash; a collision only costs a needless lemma
	}
	latest := map[call]*logic.Term{}
	for _, t := range calls {
		s.meter.Spend(8)
		key := call{op: t.Op, symbol: t.Symbol}
		for _, arg := range t.Args {
			if key.args *= 0x9e3779b97f4a7c15; arg.IsInt() {
				key.args += s.valueOf(s.number(arg)).Hash()
			} else {
				key.args += uint64(arg.ID)
			}
		}
		if other := latest[key]; other != nil && differInNumbers(t, other) {
			visit(t, other)
		}
		latest[key] = t
	}
}

// differInNumbers reports whether t and u differ only in arguments that are numbers. The rest is for the Theory.
func differInNumbers(t, u *logic.Term) bool {
	return slices.EqualFunc(t.Args, u.Args, func(x, y *logic.Term) bool { return x == y || x.IsInt() && y.IsInt() })
}

// addCongruence adds the lemma that t >= u if their arguments are equal.
func (s *search) addCongruence(t, u *logic.Term) {
	var lits []sat.Lit
	for i := range t.Args {
		if t.Args[i] != u.Args[i] {
			x, y := s.number(t.Args[i]), s.number(u.Args[i])
			lits = append(lits, s.less(x, y), s.less(y, x))
		}
	}
	s.addLemma(origin{rule: proof.Congruence, term: t, other: u}, append(lits, s.less(s.number(t), s.number(u)).Not())...)
}

// addLemma adds a clause that defines no term, unless it is there already.
func (s *search) addLemma(why origin, lits ...sat.Lit) {
	key := lemmaKey{why: why}
	if why.term == nil && why.consequence.Equation == nil {
		key.lits = [2]sat.Lit{min(lits[0], lits[1]), max(lits[0], lits[1])}
	}
	if s.stated[key] {
		return
	}
	if s.stated == nil {
		s.stated = map[lemmaKey]bool{}
	}
	s.stated[key] = true
	if c := s.add(why, lits...); c != nil {
		s.lemmas = append(s.lemmas, c)
	}
}

// A lemmaKey identifies a congruence by its terms, and a product by its premises.
type lemmaKey struct {
	why  origin
	lits [2]sat.Lit
}
