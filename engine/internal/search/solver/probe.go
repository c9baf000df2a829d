package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Clauses learned from a sum of n ites speak of all their conditions at once, so a search can take
// 2^n conflicts to see what each ite shows alone. Probing looks at them one at a time, inner ones first.
const (
	// firstProbe is the number of conflicts after which a search is hard enough for probing to pay.
	firstProbe = 12
	// probeShare is how many times the work so far one round of probing may take.
	probeShare = 2
)

// probe learns what holds of ites whichever branch is taken, carrying on from where it last stopped.
func (s *search) probe() {
	for limit := (1 + probeShare) * s.meter.Used; s.probed < len(s.quantities) && s.meter.Used < limit; s.probed++ {
		q := s.quantities[s.probed]
		if q.term == nil || q.term.Op != logic.OpIte || !q.term.IsInt() {
			continue
		}
		test := s.condition(q.term.Args[0], eitherWay)
		s.probeRange(linear.Var(s.probed), test)
		if s.comparesBranches(q.term) {
			// A maximum or an absolute value is at least each of its branches.
			for _, c := range q.clauses {
				s.suppose(c.Lits[len(c.Lits)-1].Not())
			}
		}
	}
	s.suppose()
}

// splitLatest learns what it can from each branch of the youngest ite.
func (s *search) splitLatest() {
	var latest *logic.Term
	for _, q := range s.quantities {
		if q.term != nil && q.term.Op == logic.OpIte && (latest == nil || q.term.ID > latest.ID) {
			latest = q.term
		}
	}
	if latest != nil {
		test := s.condition(latest.Args[0], eitherWay)
		s.suppose(test)
		s.suppose(test.Not())
		s.suppose()
	}
}

// suppose withdraws all decisions and makes these, learning from any conflict. It reports whether they all stand.
func (s *search) suppose(lits ...sat.Lit) bool {
	s.sat.PopTo(sat.AssumptionLevel)
	for _, l := range lits {
		if !s.settle() || s.sat.IsTrue(l.Not()) {
			return false
		}
		if s.sat.IsOpen(l) {
			s.sat.Decide(l)
		}
	}
	return s.settle() && !slices.ContainsFunc(lits, func(l sat.Lit) bool { return !s.sat.IsTrue(l) })
}

// probeRange bounds the ite v by the looser of the bounds that it has in its two cases.
func (s *search) probeRange(v linear.Var, test sat.Lit) {
	var los, his []num.Int
	for _, l := range [...]sat.Lit{test, test.Not()} {
		if !s.suppose(l) {
			return
		}
		lo, hi := s.arith.Range(v)
		if lo != nil {
			los = append(los, *lo)
		}
		if hi != nil {
			his = append(his, *hi)
		}
	}
	if len(los) == 2 {
		s.suppose(s.derivedBound(v, num.Min(los[0], los[1])).Not(), test)
	}
	if len(his) == 2 {
		s.suppose(s.derivedBound(v, num.Max(his[0], his[1]).Add(linear.One)), test)
	}
}

// comparesBranches reports whether the condition of an ite speaks of a variable that its branches differ in.
func (s *search) comparesBranches(ite *logic.Term) bool {
	if ite.Args[0].Op != logic.OpNonNeg {
		return false
	}
	x, y := s.number(ite.Args[1]).Form, s.number(ite.Args[2]).Form
	return slices.ContainsFunc(s.number(ite.Args[0].Args[0]).Form, func(e linear.Entry) bool { return !x.Coef(e.Var).Equal(y.Coef(e.Var)) })
}
