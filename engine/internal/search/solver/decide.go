package solver

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A scanner follows the hypotheses down through whatever makes each clause true at the current point.
// What it doesn't reach, such as the branch of an ite that is not taken, needs no decision and no value.
type scanner struct {
	stamp    int32
	open     []openClause  // the false clauses reached, the most active last
	relevant []linear.Var  // the plain variables reached
	atoms    []sat.Lit     // the literals reached that arithmetic says nothing of
	bounds   []sat.Lit     // those that it does
	zeros    []linear.Var  // those that the equations reached fix, where that has not been decided
	claims   []*logic.Term // of the lemmas reached
	lits     []sat.Lit     // still to visit
	vars     []linear.Var  // still to visit
}

type openClause struct {
	clause   *sat.Clause
	activity float64
}

// decide makes a decision towards satisfying a clause that the point doesn't, and reports whether there is one.
func (s *search) decide() bool {
	if s.grantWish() {
		return true
	}
	for scanned := false; ; {
		if len(s.scan.open) == 0 {
			if scanned {
				return false
			}
			s.rescan()
			scanned = true
			continue
		}
		last := len(s.scan.open) - 1
		c := s.scan.open[last].clause
		if s.support(c) == sat.False {
			s.sat.Decide(s.choose(c))
			return true
		}
		s.scan.open = s.scan.open[:last]
	}
}

// choose picks an open literal of c. Of a disjunction it makes one part true. Any other clause is an
// implication, and there it makes a premise true, so that the case at hand is followed to its end.
func (s *search) choose(c *sat.Clause) sat.Lit {
	why := c.Origin.(*origin)
	implication := why.rule == proof.Congruence || why.rule == proof.Product || why.rule == proof.Definition && !why.term.IsBool()
	if why.rule == proof.Axiom {
		for _, l := range s.added[why.term].when {
			if s.sat.IsOpen(l) {
				return l
			}
		}
	}
	best := sat.False
	for _, l := range c.Lits {
		switch {
		case !s.sat.IsOpen(l):
		case implication:
			return l.Not()
		case best == sat.False || s.sat.Activity(l) > s.sat.Activity(best):
			best = l
		}
	}
	return best
}

// support returns the first literal of c that is true, by assignment or at the current point, or else False.
func (s *search) support(c *sat.Clause) sat.Lit {
	s.meter.Spend(1 + len(c.Lits)/4)
	for _, l := range c.Lits {
		if s.sat.IsTrue(l) {
			return l
		}
	}
	for _, l := range c.Lits {
		if s.sat.IsOpen(l) && s.holds(l) {
			return l
		}
	}
	return sat.False
}

// holds reports whether the point alone makes l true.
func (s *search) holds(l sat.Lit) bool {
	s.meter.Spend(1)
	if s.arith.VarOf(l) != arith.NoVar {
		return s.arith.Holds(l)
	}
	g := s.gate(l)
	if g.zero == nil || g.zero.Var == arith.NoVar {
		return false
	}
	value := s.arith.Value(g.zero.Var)
	return value.IsInt() && value.Floor().Mul(g.zero.Coef).Add(g.zero.K).IsZero() != l.Negated()
}

func (s *search) rescan() {
	scan := &s.scan
	scan.stamp++
	scan.relevant, scan.atoms, scan.claims = scan.relevant[:0], scan.atoms[:0], scan.claims[:0]
	scan.bounds, scan.zeros = scan.bounds[:0], scan.zeros[:0]
	s.visitLemmas(s.given)
	scan.lits = append(scan.lits, s.roots...)
	for len(scan.lits)+len(scan.vars) > 0 {
		if last := len(scan.vars) - 1; last >= 0 {
			v := scan.vars[last]
			scan.vars = scan.vars[:last]
			s.visitVariable(v)
		} else {
			l := scan.lits[len(scan.lits)-1]
			scan.lits = scan.lits[:len(scan.lits)-1]
			s.visitLiteral(l)
		}
	}
	for _, c := range s.lemmas {
		if s.support(c) == sat.False {
			s.noteOpen(c)
		}
	}
	s.meter.Spend(2 * len(scan.open))
	slices.Reverse(scan.open)
	slices.SortStableFunc(scan.open, func(a, b openClause) int { return cmp.Compare(a.activity, b.activity) })
}

func (s *search) visitLiteral(l sat.Lit) {
	if v := s.arith.VarOf(l); v != arith.NoVar {
		s.scan.bounds = append(s.scan.bounds, l)
		s.reach(v)
		return
	}
	g := s.gate(l)
	if g.visited == s.scan.stamp || g.term == nil {
		return
	}
	g.visited = s.scan.stamp
	switch {
	case g.term.Op == logic.OpApp || g.term.Op == logic.OpEq || g.term.Op == logic.OpForall:
		s.scan.atoms = append(s.scan.atoms, l)
		for _, used := range g.uses {
			s.reach(used)
		}
		s.visitLemmas(g.lemmas)
	case s.sat.IsOpen(l):
		if s.reach(g.zero.Var); !l.Negated() {
			s.scan.zeros = append(s.scan.zeros, g.zero.Var)
		}
	default:
		s.visitClauses(g.clauses)
	}
}

func (s *search) reach(v linear.Var) {
	if q := s.quantity(v); q.visited != s.scan.stamp {
		q.visited = s.scan.stamp
		s.scan.vars = append(s.scan.vars, v)
	}
}

func (s *search) visitVariable(v linear.Var) {
	if form := s.arith.Form(v); form != nil {
		s.meter.Spend(1 + len(form)/4)
		for _, e := range form {
			s.reach(e.Var)
		}
		return
	}
	s.scan.relevant = append(s.scan.relevant, v)
	for _, used := range s.quantities[v].uses {
		s.reach(used)
	}
	s.visitClauses(s.quantities[v].clauses)
	s.visitLemmas(s.quantities[v].lemmas)
}

func (s *search) visitLemmas(lemmas []*lemma) {
	for _, l := range lemmas {
		dormant := slices.ContainsFunc(l.when, func(when sat.Lit) bool { return !s.sat.IsTrue(when) && !s.holds(when) })
		if !dormant && l.visited != s.scan.stamp && l.clause[0] != nil {
			l.visited, s.scan.claims = s.scan.stamp, append(s.scan.claims, l.claim)
			s.visitClauses(l.clause[:])
		}
	}
}

func (s *search) visitClauses(clauses []*sat.Clause) {
	for _, c := range clauses {
		if l := s.support(c); l != sat.False {
			s.scan.lits = append(s.scan.lits, l)
		} else {
			s.noteOpen(c)
		}
	}
}

func (s *search) noteOpen(c *sat.Clause) {
	open := openClause{clause: c}
	for _, l := range c.Lits {
		if s.sat.IsOpen(l) {
			open.activity = max(open.activity, s.sat.Activity(l))
		}
	}
	s.scan.open = append(s.scan.open, open)
}
