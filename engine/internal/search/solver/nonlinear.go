package solver

import (
	"math/big"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// Every nonlinear lemma says that the product of two non-negative things is non-negative. Signs,
// monotonicity, squares and tangents differ only in which two, so they share one search: gather
// inequalities that hold at the point, and multiply the pairs whose product does not.
const (
	lemmasPerRound  = 6
	fixEvery        = 4 // every so many rounds, try for a model by fixing factors
	maxNewMonomials = 2
	costOfMonomial  = 6   // of each new one, beside the costs of the premises
	maxValueBits    = 256 // beyond this the values are running away
)

// refineProducts adds lemmas that rule out the point, and reports whether it found any.
func (s *search) refineProducts() bool {
	p := &s.products
	if p.wishes = nil; s.addCongruences(p.terms) || s.mayReduce() && s.reduce(true) {
		return true
	}
	if p.rounds++; p.rounds%fixEvery == 0 && s.fixFactors() {
		return true
	}
	s.multiplyPremises()
	return len(s.pending) > 0 || s.fixFactors() || s.reduce(true)
}

func (s *search) isWrong(x split) bool {
	s.meter.Spend(3)
	return !s.value(x.whole).Equal(s.value(x.left).Mul(s.value(x.right)))
}

func (s *search) multiplyPremises() {
	type candidate struct{ a, b, cost int }
	var candidates []candidate
	premises := s.premises()
	mentions := map[linear.Var][]int{}
	for i, p := range premises {
		for _, e := range p.Form {
			mentions[e.Var] = append(mentions[e.Var], i)
		}
	}
	tried := map[[2]int]bool{}
	for _, x := range slices.Clone(s.products.splits) {
		if !s.isWrong(x) {
			continue
		}
		for _, a := range mentions[x.left] {
			for _, b := range mentions[x.right] {
				if pair := [2]int{min(a, b), max(a, b)}; !tried[pair] && !s.meter.Spent() {
					tried[pair] = true
					if fresh, broken := s.breaksProduct(premises[a].Expr, premises[b].Expr); broken {
						candidates = append(candidates, candidate{a, b, premises[a].cost + premises[b].cost + costOfMonomial*fresh})
					}
				}
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return x.cost - y.cost })
	for _, c := range candidates {
		if len(s.pending) >= lemmasPerRound {
			break
		}
		s.addProduct(premises[c.a].Expr, premises[c.b].Expr)
	}
}

// breaksProduct reports whether x*y is negative at the point, and how many new monomials it has.
// Those count as having their true values.
func (s *search) breaksProduct(x, y linear.Expr) (fresh int, broken bool) {
	s.meter.Spend(6)
	total := s.valueOf(x).Mul(s.valueOf(y))
	for _, a := range x.Form {
		for _, b := range y.Form {
			n := s.monomialNumber(a.Var, b.Var)
			m := s.products.monomials[n]
			if m.v != arith.NoVar {
				excess := s.value(m.v).Sub(s.value(a.Var).Mul(s.value(b.Var)))
				total = total.Add(a.Coef.Mul(b.Coef).Mul(excess))
			} else if fresh++; fresh > maxNewMonomials || m.degree > s.products.degree {
				return fresh, false
			}
		}
	}
	return fresh, total.Sign() < 0
}

// addProduct adds the lemma that x*y >= 0 if x >= 0 and y >= 0, whose coefficients are coprime.
func (s *search) addProduct(x, y linear.Expr) {
	known := s.sat.Len()
	literal := func(e linear.Expr) sat.Lit { return s.derived(known, s.nonNegative(e)) }
	s.addLemma(origin{rule: proof.Product}, literal(x).Not(), literal(y).Not(), literal(s.multiply(x, y)))
}

// fixFactors wishes one factor of each wrong product to be a constant, and adds the four
// tangent lemmas that then make the product exact. It reports whether any of them is new.
func (s *search) fixFactors() bool {
	fixed := map[linear.Var]num.Int{}
	for _, whole := range s.scan.relevant {
		q := s.quantities[whole]
		if q.powers == nil || !s.isWrong(split{whole, q.uses[0], q.uses[1]}) {
			continue
		}
		u, v := q.uses[0], q.uses[1]
		_, uFixed := fixed[u]
		if _, vFixed := fixed[v]; !uFixed && (vFixed || s.value(v).Abs().Cmp(s.value(u).Abs()) < 0) {
			u, v = v, u
		}
		a, known := fixed[u]
		if !known {
			a = s.guess(split{whole, u, v})
		}
		b := s.value(v)
		if u == v {
			b = a
		}
		if a.BitLen()+b.BitLen() > maxValueBits {
			continue
		}
		fixed[u] = a
		x, y := linear.Of(u).Shift(a.Neg()), linear.Of(v).Shift(b.Neg())
		for _, pair := range [...][2]linear.Expr{{x, y}, {x, y.Neg()}, {x.Neg(), y}, {x.Neg(), y.Neg()}} {
			s.addProduct(pair[0], pair[1])
		}
		s.products.wishes = append(s.products.wishes, s.nonNegative(x), s.nonNegative(x.Neg()))
	}
	return len(s.pending) > 0
}

// guess returns a value for x.left. It is the present one unless it can do better, and has not been tried.
func (s *search) guess(x split) num.Int {
	value, whole := s.value(x.left), s.value(x.whole)
	better := value
	switch {
	case x.left == x.right && whole.Sign() > 0:
		if better = num.OfBig(new(big.Int).Sqrt(whole.Big())); value.Sign() < 0 {
			better = better.Neg()
		}
	case value.IsZero():
		better = linear.One
	}
	lo, hi := s.arith.Range(x.left)
	if lo != nil {
		better = num.Max(better, *lo)
	}
	if hi != nil {
		better = num.Min(better, *hi)
	}
	if key := (guess{x.whole, better.Hash()}); !s.products.guessed[key] {
		if s.products.guessed == nil {
			s.products.guessed = map[guess]bool{}
		}
		s.products.guessed[key] = true
		return better
	}
	return value
}

type guess struct {
	whole linear.Var
	value uint64
}

// grantWish decides the next wish that is still open.
func (s *search) grantWish() bool {
	for p := &s.products; len(p.wishes) > 0; {
		l := p.wishes[0]
		if p.wishes = p.wishes[1:]; s.sat.IsOpen(l) {
			s.sat.Decide(l)
			return true
		}
	}
	return false
}
