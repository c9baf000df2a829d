package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/lattice"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/omega"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	// plainBranches is how many branches on single variables come before anything costlier.
	plainBranches = 8
	// directionsLast is for how many branches a set of thin directions is used.
	directionsLast = 8
	// maxDimension is the largest lattice worth reducing.
	maxDimension = 40
	// openWidthBits is how many bits wider than its coefficients an unbounded form is taken to be.
	openWidthBits = 24
	// firstOmega is how many branches come before the first try of the Omega test.
	firstOmega = 32
	// omegaShare is the part of the work so far that one try of the Omega test may take.
	omegaShare = 4
	// minOmegaWork lets the Omega test settle a small problem on its first try.
	minOmegaWork = 2000
)

// branching schedules the ways of getting to an integer point. Branch and bound is cheap and learns
// clauses, but may never end. The Omega test always ends, but may take very long. So they take turns.
type branching struct {
	count     int // branches so far
	nextOmega int // the count at which to try the Omega test again

	directions []linear.Form // thin ones
	freshUntil int           // the count at which to look for them again
}

// makeIntegral takes a step towards integer values for the relevant variables, if any needs it.
func (s *search) makeIntegral() bool {
	v := s.fractional()
	if v == arith.NoVar {
		return false
	}
	b := &s.integers
	if b.count++; b.count > max(b.nextOmega, firstOmega) {
		if s.tryOmega() {
			return true
		}
		b.nextOmega = 2 * b.count
	}
	thin := b.count > plainBranches
	if thin {
		v = s.thinnest(v)
	}
	s.branch(v, thin)
	return true
}

// thinnest returns a variable for a thin direction in which the point is fractional, or else v.
func (s *search) thinnest(v linear.Var) linear.Var {
	b := &s.integers
	for {
		fresh := b.count >= b.freshUntil
		if fresh {
			b.directions, b.freshUntil = s.thinDirections(v), b.count+directionsLast
		}
		for _, form := range b.directions {
			if !s.arith.Evaluate(form).IsInt() {
				return s.arith.Name(linear.Expr{Form: form}).Var
			}
		}
		if fresh || b.directions == nil {
			return v
		}
		b.freshUntil = 0
	}
}

// thinDirections reduces the lattice of the relevant variables that are not fixed and are tied to v.
func (s *search) thinDirections(v linear.Var) []linear.Form {
	var ties []linear.Var
	for _, slack := range s.arith.Constrained() {
		if !slices.ContainsFunc(s.arith.Form(slack), func(e linear.Entry) bool { return s.quantity(e.Var).visited != s.scan.stamp }) {
			ties = append(ties, slack)
		}
	}
	vars, slabs := []linear.Var{v}, []lattice.Slab(nil)
	for i := 0; i < len(vars); i++ {
		if len(vars) > maxDimension {
			return nil
		}
		s.meter.Spend(len(ties))
		slabs = append(slabs, s.slabOf(vars[i], linear.Of(vars[i]).Form))
		ties = slices.DeleteFunc(ties, func(slack linear.Var) bool {
			form := s.arith.Form(slack)
			if form.Coef(vars[i]).IsZero() {
				return false
			}
			slabs = append(slabs, s.slabOf(slack, form))
			for _, e := range form {
				if lo, hi := s.arith.Range(e.Var); (lo == nil || hi == nil || !lo.Equal(*hi)) && !slices.Contains(vars, e.Var) {
					vars = append(vars, e.Var)
				}
			}
			return true
		})
	}
	slices.Sort(vars)
	return lattice.Directions(vars, slabs, &s.meter)
}

func (s *search) slabOf(v linear.Var, form linear.Form) lattice.Slab {
	if lo, hi := s.arith.Range(v); lo != nil && hi != nil {
		return lattice.Slab{Form: form, Width: hi.Sub(*lo)}
	}
	bits := 0
	for _, e := range form {
		bits = max(bits, e.Coef.BitLen())
	}
	return lattice.Slab{Form: form, Width: num.Pow2(bits + openWidthBits)}
}

// fractional returns the relevant variable with the fewest possible values among those that aren't whole.
func (s *search) fractional() linear.Var {
	s.meter.Spend(len(s.scan.relevant))
	best, bestWidth := arith.NoVar, 0
	for _, v := range s.scan.relevant {
		if s.arith.Value(v).IsInt() {
			continue
		}
		width := 1 << 20
		if lo, hi := s.arith.Range(v); lo != nil && hi != nil {
			width = hi.Sub(*lo).BitLen()
		}
		if best == arith.NoVar || width < bestWidth {
			best, bestWidth = v, width
		}
	}
	return best
}

// branch decides on which side of its fractional value v lies. It first tries the side nearer 0, for
// a small model; in a thin direction it takes the nearer side, as the other may well be empty.
func (s *search) branch(v linear.Var, thin bool) {
	above := s.value(v).Add(linear.One)
	l, up := s.derivedBound(v, above), above.Sign() <= 0
	if thin {
		up = s.arith.Value(v).Round().Equal(above)
	}
	if !up {
		l = l.Not()
	}
	s.sat.Decide(l)
}

// derivedBound returns the literal for v >= k, noting if it is the search's own idea.
func (s *search) derivedBound(v linear.Var, k num.Int) sat.Lit {
	known := s.sat.Len()
	return s.derived(known, s.arith.AtLeast(v, k))
}

// derived notes that l is the search's own idea, if it is not among the first known variables.
func (s *search) derived(known int, l sat.Lit) sat.Lit {
	if l.Var() >= known {
		s.gate(l).derived = true
	}
	return l
}

// tryOmega runs the Omega test on the current bounds, and reports whether it reached an answer.
func (s *search) tryOmega() bool {
	meter := work.Meter{Limit: min(minOmegaWork+s.meter.Used/omegaShare, s.meter.Limit-s.meter.Used)}
	var rows []omega.Row
	s.arith.Constraints(func(e linear.Expr, f *linear.Fact) { rows = append(rows, omega.Row{Expr: e, Fact: f}) })
	values, contradiction := omega.Solve(rows, s.arith.Len(), &meter)
	s.meter.Spend(meter.Used)
	switch {
	case values != nil:
		s.arith.MoveTo(func(v linear.Var) num.Int { return values[v] })
	case contradiction != nil:
		s.pending = append(s.pending, s.arith.Conflict(contradiction))
	}
	return values != nil || contradiction != nil
}
