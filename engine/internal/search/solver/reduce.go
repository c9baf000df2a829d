package solver

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/ideal"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// Linear arithmetic can add equations, but can't multiply one by a variable. So the equations that
// the point rests on are completed to a basis, and the polynomials that matter are rewritten by it.
const (
	stepsPerBasis   = 40_000
	stepsPerRewrite = 20_000
	// Reduction may take this many steps of a query, and beyond them half of all.
	freeReduction    = 100_000
	rewritesPerRound = 8
	narrow           = 2 // the width of a range
)

// reduction is what a search remembers of its equations.
type reduction struct {
	ring   *ideal.Ring
	givens map[[2]sat.Lit]*ideal.Equation
	bounds map[*ideal.Equation][2]sat.Lit // the inverse
	bases  map[string]*basis              // by the literals of the givens
	spent  int                            // in this query
}

type basis struct {
	*ideal.Basis
	givens   []*ideal.Equation
	rewrites map[linear.Var]rewrite
	modulo   map[*logic.Term]modulus
	divided  map[linear.Var]bool // the quotients that have been looked at
}

type rewrite struct {
	*ideal.Equation
	constant bool
}

// A consequence is one half of a derived equation: its polynomial, times sign, is at least 0.
type consequence struct {
	*ideal.Equation
	sign int64
}

// mayReduce reports whether there are products, and reduction hasn't had more than its share of the work.
func (s *search) mayReduce() bool {
	return len(s.products.splits) > 0 && s.reduction.spent <= freeReduction+s.meter.Used/2
}

// reduce adds consequences of the equations that the point breaks, and reports whether there are any.
// Unless it is to be thorough, it adds only those that give a polynomial a constant value.
func (s *search) reduce(thorough bool) bool {
	r, start := &s.reduction, s.meter.Used
	defer func() { r.spent += s.meter.Used - start }()
	wrong := slices.DeleteFunc(slices.Clone(s.scan.relevant), func(v linear.Var) bool {
		q := &s.quantities[v]
		return q.powers == nil || s.arith.Value(v).IsInt() && !s.isWrong(split{v, q.uses[0], q.uses[1]})
	})
	if len(wrong) == 0 {
		return false
	}
	b := s.basisOf(s.equations(thorough))
	if b.Absurd != nil {
		s.addEquation(b.Absurd)
		return len(s.pending) > 0
	}
	for _, l := range s.scan.bounds {
		if v := s.arith.VarOf(l); s.degree(s.expression(v)) > 1 {
			if found := s.rewrite(b, v); found.constant && s.breaks(found.Equation) {
				s.addEquation(found.Equation)
			}
		}
	}
	if len(s.pending) == 0 {
		s.divideExactly(b)
	}
	if !thorough || len(s.pending) > 0 {
		return len(s.pending) > 0
	}
	for _, e := range b.Equations {
		if !slices.ContainsFunc(e.Polynomial, func(t ideal.Term) bool { return t.Monomial != ideal.One && s.variableOf(t.Monomial) == arith.NoVar }) && s.breaks(e) {
			s.addEquation(e)
		}
	}
	for _, v := range wrong {
		if found := s.rewrite(b, v); len(s.pending) < 2*rewritesPerRound && found.Equation != nil && s.breaks(found.Equation) {
			s.addEquation(found.Equation)
		}
	}
	return len(s.pending) > 0
}

// equations lists the pairs of bounds that hold a variable of the scan at its value.
func (s *search) equations(thorough bool) (pairs [][2]sat.Lit) {
	const below, above = 1, 2
	held := map[linear.Var]int{}
	note := func(v linear.Var, sides int) {
		s.meter.Spend(3)
		if value := s.arith.Value(v); value.IsInt() {
			lo, hi := s.arith.Range(v)
			// Such a variable, as a remainder by 2 is, is taken case by case.
			if thorough && lo != nil && hi != nil && hi.Sub(*lo).Cmp(num.Of(narrow)) <= 0 {
				sides = below | above
			}
			if lo != nil && lo.Equal(value.Floor()) {
				sides |= below
			}
			if hi != nil && hi.Equal(value.Floor()) {
				sides |= above
			}
			if sides != 0 {
				held[v] |= sides
			}
		}
	}
	for _, v := range s.scan.relevant {
		note(v, 0)
	}
	if thorough {
		// Congruence says nothing of two calls until the point gives them different values.
		s.eachAlike(s.calls(), func(t, other *logic.Term) {
			if gap := s.number(t).Minus(s.number(other)); len(gap.Form) > 0 && s.valueOf(gap).IsZero() {
				note(s.arith.Name(gap).Var, below|above)
			}
		})
	}
	for _, v := range s.scan.zeros {
		note(v, below|above)
	}
	for _, l := range s.scan.bounds {
		switch v := s.arith.VarOf(l); {
		case !s.sat.IsOpen(l) || !s.valueOf(s.arith.Inequality(l)).IsZero():
			note(v, 0)
		case l.Negated():
			note(v, above)
		default:
			note(v, below)
		}
	}
	for _, v := range slices.Sorted(maps.Keys(held)) {
		if k := s.value(v); held[v] == below|above {
			pairs = append(pairs, [2]sat.Lit{s.derivedBound(v, k), s.derivedBound(v, k.Add(linear.One)).Not()})
		}
	}
	return pairs
}

func (s *search) basisOf(pairs [][2]sat.Lit) *basis {
	r := &s.reduction
	if r.ring == nil {
		r.ring, r.bases = ideal.NewRing(&s.meter), map[string]*basis{}
		r.givens, r.bounds = map[[2]sat.Lit]*ideal.Equation{}, map[*ideal.Equation][2]sat.Lit{}
	}
	var key []byte
	givens := make([]*ideal.Equation, len(pairs))
	for i, pair := range pairs {
		if r.givens[pair] == nil {
			e := &ideal.Equation{Polynomial: s.polynomial(s.arith.Inequality(pair[0]))}
			r.givens[pair], r.bounds[e] = e, pair
		}
		givens[i], key = r.givens[pair], binary.AppendUvarint(key, uint64(pair[0]))
	}
	if r.bases[string(key)] == nil {
		r.bases[string(key)] = &basis{
			Basis: r.ring.Complete(givens, s.products.degree+1, stepsPerBasis), givens: givens,
			rewrites: map[linear.Var]rewrite{}, modulo: map[*logic.Term]modulus{}, divided: map[linear.Var]bool{},
		}
	}
	return r.bases[string(key)]
}

func (s *search) rewrite(b *basis, v linear.Var) rewrite {
	found, known := b.rewrites[v]
	if !known {
		found.Equation, found.constant = b.Rewrite(s.polynomial(s.expression(v)), stepsPerRewrite)
		b.rewrites[v] = found
	}
	return found
}

// expression returns v in terms of plain variables.
func (s *search) expression(v linear.Var) linear.Expr {
	if form := s.arith.Form(v); form != nil {
		return linear.Expr{Form: form}
	}
	return linear.Of(v)
}

func (s *search) polynomial(e linear.Expr) ideal.Polynomial {
	terms := append(make([]ideal.Term, 0, len(e.Form)+1), ideal.Term{Monomial: ideal.One, Coef: e.K})
	for _, entry := range e.Form {
		terms = append(terms, ideal.Term{Monomial: s.reduction.ring.Monomial(s.powersOf(entry.Var)), Coef: entry.Coef})
	}
	return s.reduction.ring.Polynomial(terms)
}

// variableOf returns the variable for m, which is not One, or NoVar if it has none yet.
func (s *search) variableOf(m ideal.Monomial) linear.Var {
	p, powers := &s.products, s.reduction.ring.Powers(m)
	if degreeOf(powers) == 1 {
		return powers[0].Var
	}
	return p.monomials[p.number(powers)].v
}

// factorsOf lists the variables of m, each as often as it is a factor.
func (s *search) factorsOf(m ideal.Monomial) (factors []linear.Var) {
	for _, power := range s.reduction.ring.Powers(m) {
		factors = append(factors, slices.Repeat([]linear.Var{power.Var}, int(power.Coef.Low64()))...)
	}
	return factors
}

// breaks reports whether e may be false at the point. A monomial with no variable counts as having its true value.
func (s *search) breaks(e *ideal.Equation) bool {
	s.meter.Spend(4 * len(e.Polynomial))
	terms, total := e.Split()
	var known []linear.Entry
	for _, t := range terms {
		if v := s.variableOf(t.Monomial); v != arith.NoVar {
			known = append(known, linear.Entry{Var: v, Coef: t.Coef})
			continue
		}
		value := t.Coef
		for _, factor := range s.factorsOf(t.Monomial) {
			value = value.Mul(s.value(factor))
		}
		total = total.Add(value)
	}
	value := s.arith.Evaluate(linear.Collect(known))
	return !value.IsInt() || !value.Floor().Add(total).IsZero()
}

// addEquation adds the lemmas that e holds wherever the equations that it follows from do.
func (s *search) addEquation(e *ideal.Equation) {
	var denials []sat.Lit
	for _, given := range e.Givens() {
		denials = append(denials, s.reduction.bounds[given][0].Not(), s.reduction.bounds[given][1].Not())
	}
	zero := s.linearised(e.Polynomial)
	for _, sign := range [...]int64{1, -1} {
		known, lits := s.sat.Len(), slices.Clip(denials)
		l := s.derived(known, s.nonNegative(linear.Expr{}.Plus(num.Of(sign), zero)))
		if slices.Contains(lits, l.Not()) {
			continue
		}
		if !slices.Contains(lits, l) {
			lits = append(lits, l)
		}
		s.addLemma(origin{rule: proof.Product, consequence: consequence{e, sign}}, lits...)
	}
}

// linearised returns p with a variable for each monomial.
func (s *search) linearised(p ideal.Polynomial) linear.Expr {
	terms, k := p.Split()
	entries := make([]linear.Entry, len(terms))
	for i, t := range terms {
		if entries[i] = (linear.Entry{Var: s.variableOf(t.Monomial), Coef: t.Coef}); entries[i].Var == arith.NoVar {
			factors := s.factorsOf(t.Monomial)
			for entries[i].Var = factors[0]; len(factors) > 1; factors = factors[1:] {
				entries[i].Var = s.times(entries[i].Var, factors[1])
			}
		}
	}
	return linear.Expr{Form: linear.Collect(entries), K: k}
}
