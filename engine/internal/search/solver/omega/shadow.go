package omega

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// cheapest returns the variable to eliminate: one whose shadow is exact if possible, and small.
func (s *search) cheapest(rows []Row) linear.Var {
	type tally struct{ count, bits [2]int } // by sign; bits is 0 while every coefficient is 1
	tallies := make([]tally, len(s.values))
	s.meter.Spend(len(tallies))
	for _, r := range rows {
		for _, e := range r.Form {
			t, sign := &tallies[e.Var], max(0, e.Coef.Sign())
			t.count[sign]++
			t.bits[sign] = max(t.bits[sign], e.Coef.BitLen()-1)
		}
	}
	best, bestBits, bestGrowth := -1, 0, 0
	for v, t := range tallies {
		total := t.count[0] + t.count[1]
		bits, growth := min(t.bits[0], t.bits[1]), t.count[0]*t.count[1]-total
		if total > 0 && (best < 0 || bits < bestBits || bits == bestBits && growth <= bestGrowth) {
			best, bestBits, bestGrowth = v, bits, growth
		}
	}
	return linear.Var(best)
}

// A Projection sorts rows by what they say of v: Near and Far are its bounds on the two sides.
type Projection struct {
	v                 linear.Var
	Near, Far, Others []Row
}

// Project sorts rows by v, with its lower bounds near.
func Project(rows []Row, v linear.Var) Projection {
	p := Projection{v: v}
	for _, r := range rows {
		switch r.Form.Coef(v).Sign() {
		case 1:
			p.Near = append(p.Near, r)
		case -1:
			p.Far = append(p.Far, r)
		default:
			p.Others = append(p.Others, r)
		}
	}
	return p
}

func (s *search) eliminate(rows []Row, v linear.Var) *linear.Fact {
	p := Project(rows, v)
	if contradiction := s.solveShadow(p, p.Near); contradiction != nil || s.meter.Spent() || s.extend(p) {
		return contradiction
	}
	if turned := (Projection{v, p.Far, p.Near, p.Others}); turned.splinters().Cmp(p.splinters()) < 0 {
		p = turned
	}
	return s.solveDarkShadow(rows, p)
}

// solveShadow solves what is left of p when each of near is added to each of p.Far.
func (s *search) solveShadow(p Projection, near []Row) *linear.Fact {
	shadow := slices.Clone(p.Others)
	for _, a := range near {
		for _, b := range p.Far {
			if s.meter.Spent() {
				return nil
			}
			shadow = append(shadow, s.cancel(p.v, a, b))
		}
	}
	return s.solve(shadow)
}

// extend gives p.v a value within its bounds, if the other values leave room for one.
func (s *search) extend(p Projection) bool {
	rows := slices.Concat(p.Near, p.Far)
	value := s.values[p.v]
	if int(p.v) < s.given {
		value = num.Int{}
	}
	breaks := func(r Row) bool { return r.Form.Coef(p.v).Mul(value).Add(s.rest(r.Expr, p.v)).Sign() < 0 }
	for _, r := range rows {
		if c := r.Form.Coef(p.v); breaks(r) {
			if value = s.rest(r.Expr, p.v).FloorDiv(c.Abs()); c.Sign() > 0 {
				value = value.Neg()
			}
		}
	}
	s.values[p.v] = value
	return !slices.ContainsFunc(rows, breaks)
}

// Margin returns how far a point must be from the near bound r for every far bound to leave room for an integer.
func (p Projection) Margin(r Row) num.Int {
	var most num.Int
	for _, far := range p.Far {
		most = num.Max(most, far.Form.Coef(p.v).Abs())
	}
	a := r.Form.Coef(p.v).Abs()
	return a.Mul(most).Sub(a).FloorDiv(most)
}

func (p Projection) splinters() (count num.Int) {
	for _, r := range p.Near {
		count = count.Add(p.Margin(r))
	}
	return count
}

func (s *search) suppose(e linear.Expr) Row {
	original := s.original(e)
	return Row{e, &linear.Fact{Kind: linear.Supposed, Expr: &original}}
}

// solveDarkShadow tries the points that keep their margin from every near bound, then each splinter.
func (s *search) solveDarkShadow(rows []Row, p Projection) *linear.Fact {
	inner := slices.Clone(p.Near)
	for i, r := range p.Near {
		if margin := p.Margin(r); !margin.IsZero() {
			inner[i] = s.suppose(r.Shift(margin.Neg()))
		}
	}
	contradiction := s.solveShadow(p, inner)
	if contradiction == nil {
		s.extend(p)
		return nil
	}
	for _, r := range p.Near {
		// Here contradiction supposes that r >= distance. Refuting r == distance-1 weakens that by one.
		for distance := p.Margin(r); distance.Sign() > 0; distance = distance.Sub(linear.One) {
			past := r.Shift(distance.Neg())
			atMost, atLeast := s.suppose(past.Opposite()), r
			if !distance.Is(1) {
				atLeast = s.suppose(past.Shift(linear.One))
			}
			splinter := s.solve(append(slices.Clip(rows), atMost, atLeast))
			if splinter == nil {
				return nil
			}
			contradiction = &linear.Fact{Kind: linear.Split, Expr: atMost.Fact.Expr, Premises: []*linear.Fact{splinter, contradiction}}
		}
	}
	return contradiction
}
