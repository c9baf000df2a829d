// Package sat is the Boolean half of the search: clauses, unit propagation, and learning from conflicts.
//
// Its caller makes the decisions. Level 0 holds what is settled for good, level 1 the assumptions of
// one query, and each higher level one decision. Every learned clause remembers its antecedents.
package sat

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
)

// A Lit is twice a variable's number, plus one if it is negated.
type Lit int32

// The constants are the literals of variable 0.
const (
	True  Lit = 0
	False Lit = 1
)

// AssumptionLevel is the level of a query's assumptions.
const AssumptionLevel = 1

// Var returns the number of l's variable.
func (l Lit) Var() int { return int(l >> 1) }

// Negated reports whether l denies its variable.
func (l Lit) Negated() bool { return l&1 != 0 }

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// A Clause says that one of Lits is true.
type Clause struct {
	Lits []Lit
	// Origin is the caller's justification, or the *Resolvent that the clause is part of.
	Origin any

	watched []Lit // Lits, reordered so that the first two are watched
}

// A Resolvent is a clause that follows by propagating From in order, given the first Settled literals of the trail.
type Resolvent struct {
	Clause
	From    []*Clause
	Settled int
}

// A Theory gives meaning to some literals. A clause that it returns is a conflict: all its literals are false.
type Theory interface {
	// Assert notes that l has become true.
	Assert(l Lit) *Clause
	// Propagate draws consequences, and may stop early once it has called Imply.
	Propagate() *Clause
	// Explain returns the clause that forced l, given the token passed to Imply.
	Explain(l Lit, token int32) *Clause
	// Push opens a level, and PopTo closes those above level.
	Push()
	PopTo(level int)
}

type variable struct {
	reason   *Clause
	activity float64
	level    int32
	position int32 // on the trail
	token    int32 // the theory's reason, or noToken
	seen     bool
	assumed  bool
}

const noToken = -1

type watch struct {
	clause  *Clause
	blocker Lit // if it is true the clause needs no visit
}

// A Solver holds clauses and a partial assignment.
type Solver struct {
	Theory Theory

	meter   *work.Meter
	vars    []variable
	isTrue  []bool    // by literal
	watches [][]watch // by literal
	trail   []Lit
	levels  []int // where each level above 0 starts on the trail
	head    int   // the trail before this has been propagated
	bump    float64

	watchSlab slab.Of[watch]
	litSlab   slab.Of[Lit]
}

// New returns a solver with no clauses. Set its Theory before use.
func New(meter *work.Meter) *Solver {
	const usual = 16
	s := &Solver{meter: meter, bump: 1, head: 1}
	s.Grow(usual)
	s.assign(s.NewVar(), nil, noToken)
	return s
}

// Grow makes room for n more variables.
func (s *Solver) Grow(n int) {
	s.vars, s.trail = slices.Grow(s.vars, n), slices.Grow(s.trail, n)
	s.isTrue, s.watches = slices.Grow(s.isTrue, 2*n), slices.Grow(s.watches, 2*n)
}

// NewVar returns the positive literal of a new variable.
func (s *Solver) NewVar() Lit {
	s.vars = append(s.vars, variable{})
	s.isTrue = append(s.isTrue, false, false)
	s.watches = append(s.watches, nil, nil)
	return Lit(len(s.isTrue) - 2)
}

// IsTrue reports whether l is assigned true.
func (s *Solver) IsTrue(l Lit) bool { return s.isTrue[l] }

// IsOpen reports whether l is unassigned.
func (s *Solver) IsOpen(l Lit) bool { return !s.isTrue[l] && !s.isTrue[l^1] }

// Level returns the current level.
func (s *Solver) Level() int { return len(s.levels) }

// Trail returns the true literals, oldest first.
func (s *Solver) Trail() []Lit { return s.trail }

// Position returns the index on the trail of an assigned variable.
func (s *Solver) Position(l Lit) int { return int(s.vars[l.Var()].position) }

// Activity measures how much l's variable has had to do with recent conflicts.
func (s *Solver) Activity(l Lit) float64 { return s.vars[l.Var()].activity }

// Reason returns the clause that forced the true literal l, or nil for a decision.
func (s *Solver) Reason(l Lit) *Clause {
	v := &s.vars[l.Var()]
	if v.reason == nil && v.token != noToken {
		v.reason = s.Theory.Explain(l, v.token)
	}
	return v.reason
}

func (s *Solver) assign(l Lit, reason *Clause, token int32) {
	v := &s.vars[l.Var()]
	v.reason, v.token, v.level, v.position, v.assumed = reason, token, int32(len(s.levels)), int32(len(s.trail)), false
	s.isTrue[l] = true
	s.trail = append(s.trail, l)
}

// Imply makes l true for a reason that the theory will explain if asked. If l is already false
// nothing happens: the theory meets that conflict when the opposite literal is asserted.
func (s *Solver) Imply(l Lit, token int32) {
	if s.IsOpen(l) {
		s.assign(l, nil, token)
	}
}

// Push opens a level.
func (s *Solver) Push() {
	s.levels = append(s.levels, len(s.trail))
	s.Theory.Push()
}

// Decide opens a level on which the open literal l is true.
func (s *Solver) Decide(l Lit) {
	s.Push()
	s.assign(l, nil, noToken)
}

// Assume makes the one literal of c true at AssumptionLevel, and reports whether that is possible.
// Nothing learned will depend on c.
func (s *Solver) Assume(c *Clause) bool {
	l := c.Lits[0]
	if s.IsOpen(l) {
		s.assign(l, c, noToken)
		s.vars[l.Var()].assumed = true
	}
	return s.isTrue[l]
}

// PopTo undoes the levels above level.
func (s *Solver) PopTo(level int) {
	if level >= len(s.levels) {
		return
	}
	start := s.levels[level]
	for _, l := range s.trail[start:] {
		s.isTrue[l] = false
	}
	s.trail, s.levels, s.head = s.trail[:start], s.levels[:level], min(s.head, start)
	s.Theory.PopTo(level)
}

// Add adds c at any level, and reports whether it is free of conflict. A clause of one literal returns to level 0.
func (s *Solver) Add(c *Clause) bool {
	s.meter.Spend(4 + len(c.Lits))
	lits := s.litSlab.Clone(c.Lits...)
	slices.Sort(lits)
	lits = slices.Compact(lits)
	if len(lits) <= 1 {
		s.PopTo(0)
	}
	if len(lits) == 0 {
		return false
	}
	for i := range min(2, len(lits)) {
		for j := i + 1; j < len(lits); j++ {
			if s.watchRank(lits[j]) > s.watchRank(lits[i]) {
				lits[i], lits[j] = lits[j], lits[i]
			}
		}
	}
	if c.watched = lits; len(lits) > 1 {
		s.watch(lits[0], watch{c, lits[1]})
		s.watch(lits[1], watch{c, lits[0]})
	}
	if s.IsOpen(lits[0]) && (len(lits) == 1 || s.isTrue[lits[1].Not()]) {
		s.assign(lits[0], c, noToken)
	}
	return !s.isTrue[lits[0].Not()]
}

// watchRank is highest for the literals that will be the last to be false.
func (s *Solver) watchRank(l Lit) int {
	if s.isTrue[l.Not()] {
		return s.Position(l)
	}
	return len(s.trail)
}

func (s *Solver) watch(l Lit, w watch) {
	s.watches[l] = s.watchSlab.Append(s.watches[l], 1, w)
}

// Propagate draws the consequences of the trail, and returns a conflict if it finds one.
func (s *Solver) Propagate() *Clause {
	for {
		for s.head < len(s.trail) {
			l := s.trail[s.head]
			s.head++
			if conflict := s.falsified(l.Not()); conflict != nil {
				return conflict
			}
			if conflict := s.Theory.Assert(l); conflict != nil {
				return conflict
			}
		}
		if conflict := s.Theory.Propagate(); conflict != nil || s.head == len(s.trail) {
			return conflict
		}
	}
}

// falsified visits the clauses that watch l, which has become false.
func (s *Solver) falsified(l Lit) (conflict *Clause) {
	watches := s.watches[l]
	s.meter.Spend(1 + len(watches)/2)
	kept := 0
	for _, w := range watches {
		if conflict == nil && !s.isTrue[w.blocker] {
			lits := w.clause.watched
			if lits[0] == l {
				lits[0], lits[1] = lits[1], l
			}
			w.blocker = lits[0]
			switch {
			case s.isTrue[lits[0]]:
			case s.rewatch(w):
				continue
			case s.isTrue[lits[0].Not()]:
				conflict = w.clause
			default:
				s.assign(lits[0], w.clause, noToken)
			}
		}
		watches[kept] = w
		kept++
	}
	s.watches[l] = watches[:kept]
	return conflict
}

// rewatch moves a clause's second watch to a literal that is not false, if it has one.
func (s *Solver) rewatch(w watch) bool {
	lits := w.clause.watched
	s.meter.Spend(len(lits) / 16)
	for i := 2; i < len(lits); i++ {
		if !s.isTrue[lits[i].Not()] {
			lits[1], lits[i] = lits[i], lits[1]
			s.watch(lits[1], w)
			return true
		}
	}
	return false
}

// Len returns the number of variables.
func (s *Solver) Len() int { return len(s.vars) }
