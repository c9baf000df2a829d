package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

const (
	maxPremiseWidth = 8
	maxCompared     = 12 // how many factors are compared with each other
)

// What a premise costs, by where it comes from. All but the first bring a new case split.
const (
	costOfKnown = iota
	costOfOperandSign
	costOfFactorSign
	costOfComparison
)

// A premise is an inequality that holds at the point, to be multiplied by another.
type premise struct {
	linear.Expr
	cost int // lower for those more likely to give a lemma of lasting use
}

type premiseList struct {
	*search
	list     []premise
	forms    linear.Index
	byForm   [][]int // indexes into list
	factors  []linear.Var
	isFactor map[linear.Var]bool
}

// premises returns the hypotheses' inequalities that are on the trail, and the signs and order of factors.
func (s *search) premises() []premise {
	p := premiseList{search: s, isFactor: map[linear.Var]bool{}}
	for _, x := range s.products.splits {
		p.addFactor(x.left)
		p.addFactor(x.right)
	}
	s.meter.Spend(len(s.products.splits) + len(s.sat.Trail()))
	for _, l := range s.sat.Trail() {
		if s.arith.VarOf(l) != arith.NoVar && !s.gate(l).derived {
			p.offer(s.arith.Inequality(l), costOfKnown)
		}
	}
	for _, v := range p.factors {
		p.offerSign(linear.Of(v), costOfFactorSign)
	}
	for _, t := range s.products.terms {
		if t.Op == logic.OpMul {
			p.offerSign(s.number(t.Args[0]), costOfOperandSign)
			p.offerSign(s.number(t.Args[1]), costOfOperandSign)
		}
	}
	for i, u := range p.factors[:min(len(p.factors), maxCompared)] {
		for _, v := range p.factors[:i] {
			p.offerSign(linear.Of(u).Minus(linear.Of(v)), costOfComparison)
		}
	}
	return p.list
}

func (p *premiseList) addFactor(v linear.Var) {
	if p.isFactor[v] {
		return
	}
	p.isFactor[v], p.factors = true, append(p.factors, v)
	lo, hi := p.arith.SettledRange(v)
	if lo != nil {
		p.offer(linear.Of(v).Shift(lo.Neg()), costOfKnown)
	}
	if hi != nil {
		p.offer(linear.Of(v).Neg().Shift(*hi), costOfKnown)
	}
}

// offer lists e, unless it is of no use or something about as cheap implies it.
func (p *premiseList) offer(e linear.Expr, cost int) {
	p.meter.Spend(8)
	if len(e.Form) > maxPremiseWidth || !slices.ContainsFunc(e.Form, func(x linear.Entry) bool { return p.isFactor[x.Var] }) {
		return
	}
	e = e.Tightened()
	n, added := p.forms.Number(e.Form)
	if added {
		p.byForm = append(p.byForm, nil)
	}
	cost += len(e.Form) - 1 + e.K.BitLen()/8
	if !slices.ContainsFunc(p.byForm[n], func(i int) bool { return p.list[i].K.Cmp(e.K) <= 0 && p.list[i].cost <= cost }) {
		p.byForm[n], p.list = append(p.byForm[n], len(p.list)), append(p.list, premise{e, cost})
	}
}

func (p *premiseList) offerSign(e linear.Expr, cost int) {
	for _, side := range [...]linear.Expr{e, e.Neg()} {
		sign := p.valueOf(side).Sign()
		if sign >= 0 {
			p.offer(side, cost)
		}
		if sign > 0 {
			p.offer(side.Shift(linear.MinusOne), cost)
		}
	}
}
