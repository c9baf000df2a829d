package sat

import "slices"

const (
	bumpGrowth  = 1.05
	maxActivity = 1e100
)

// Learn resolves a conflict: it adds the clause at the first unique implication point and jumps
// back to where that clause forces a literal. If no decision is to blame it returns the empty clause.
func (s *Solver) Learn(conflict *Clause) (refutation *Resolvent) {
	level := s.highestLevel(conflict.Lits)
	s.PopTo(level)
	if level <= AssumptionLevel {
		return s.refute(conflict)
	}
	learned := newResolvent(conflict, s.levels[0])
	learned.Lits = append(learned.Lits, False)
	open := s.mark(conflict, learned)
	for i := len(s.trail) - 1; learned.Lits[0] == False; i-- {
		l := s.trail[i]
		if !s.vars[l.Var()].seen {
			continue
		}
		if open--; open == 0 {
			learned.Lits[0] = l.Not()
		} else {
			reason := s.Reason(l)
			learned.From = append(learned.From, reason)
			open += s.mark(reason, learned)
		}
		s.vars[l.Var()].seen = false
	}
	s.minimize(learned)
	slices.Reverse(learned.From)
	s.PopTo(s.highestLevel(learned.Lits[1:]))
	s.Add(&learned.Clause)
	s.decay()
	return nil
}

func newResolvent(conflict *Clause, settled int) *Resolvent {
	r := &Resolvent{From: append(make([]*Clause, 0, 8), conflict), Settled: settled}
	r.Origin = r
	return r
}

func (s *Solver) highestLevel(lits []Lit) int {
	level := int32(0)
	for _, l := range lits {
		level = max(level, s.vars[l.Var()].level)
	}
	return int(level)
}

// mark notes the unsettled literals of c. It adds those of earlier levels to learned, and counts the rest.
func (s *Solver) mark(c *Clause, learned *Resolvent) (current int) {
	s.meter.Spend(2 + len(c.Lits))
	for _, l := range c.Lits {
		v := &s.vars[l.Var()]
		if v.seen || v.level == 0 {
			continue
		}
		v.seen = true
		v.activity += s.bump
		if int(v.level) == len(s.levels) {
			current++
		} else {
			learned.Lits = append(learned.Lits, l)
		}
	}
	return current
}

// minimize drops the literals of learned that its others imply in one step, and clears their marks.
func (s *Solver) minimize(learned *Resolvent) {
	earlier := learned.Lits[1:]
	slices.SortFunc(earlier, func(a, b Lit) int { return s.Position(b) - s.Position(a) })
	learned.Lits = learned.Lits[:1]
	for _, l := range earlier {
		v := &s.vars[l.Var()]
		if v.reason != nil && !v.assumed && s.allMarked(v.reason) {
			learned.From = append(learned.From, v.reason)
		} else {
			learned.Lits = append(learned.Lits, l)
		}
		v.seen = false // the reasons still to come mention only older literals
	}
}

func (s *Solver) allMarked(c *Clause) bool {
	return !slices.ContainsFunc(c.Lits, func(l Lit) bool { return !s.vars[l.Var()].seen && s.vars[l.Var()].level > 0 })
}

// refute traces a conflict that involves no decision back to the assumptions.
func (s *Solver) refute(conflict *Clause) *Resolvent {
	empty := newResolvent(conflict, len(s.trail))
	if len(s.levels) > 0 {
		empty.Settled = s.levels[0]
	}
	s.mark(conflict, empty)
	for i := len(s.trail) - 1; i >= empty.Settled; i-- {
		if l := s.trail[i]; s.vars[l.Var()].seen {
			empty.From = append(empty.From, s.Reason(l))
			s.mark(s.Reason(l), empty)
			s.vars[l.Var()].seen = false
		}
	}
	slices.Reverse(empty.From)
	return empty
}

func (s *Solver) decay() {
	if s.bump = float64(s.bump * bumpGrowth); s.bump > maxActivity {
		for i := range s.vars {
			s.vars[i].activity /= maxActivity
		}
		s.bump /= maxActivity
	}
}
