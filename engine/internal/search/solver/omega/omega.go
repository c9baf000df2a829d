// Package omega decides whether linear inequalities have an integer solution, by Fourier–Motzkin
// elimination made exact as in Pugh, "The Omega Test" (1991).
//
// Each inequality is tightened by the gcd of its coefficients. An equality is solved for a variable,
// after Euclid's algorithm, as a change of variables, has given it a coefficient of 1. Otherwise a variable
// is eliminated by adding each of its lower bounds to each upper bound: the real shadow. If that has no
// solution, there is none; if it has one that leaves room for the variable, that is a solution. Failing
// both, a solution either lies well clear of every lower bound (the dark shadow), or at one of finitely
// many distances from one of them (the splinters). Every path removes a variable, so it ends.
package omega

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Row is an inequality with coprime coefficients, and the reason why it holds.
type Row struct {
	linear.Expr
	Fact *linear.Fact
}

// Solve returns a value for each of n variables, or else a contradiction, or neither if the work runs out.
// The values are as near 0 as comes easily.
func Solve(rows []Row, n int, meter *work.Meter) ([]num.Int, *linear.Fact) {
	s := &search{meter: meter, given: n, values: make([]num.Int, n)}
	contradiction := s.solve(rows)
	if contradiction != nil || meter.Spent() {
		return nil, contradiction
	}
	return s.values[:n], nil
}

// A search's methods return a contradiction, or nil when values satisfy the rows or the work has run out.
type search struct {
	meter   *work.Meter
	guard   stack.Guard
	facts   linear.Facts
	given   int // how many variables are the caller's
	values  []num.Int
	origins []linear.Form // what each variable after those stands for
}

func (s *search) solve(rows []Row) *linear.Fact {
	if s.meter.Spent() {
		return nil
	}
	s.guard.Enter()
	defer s.guard.Leave()
	rows, equality, contradiction := s.simplify(rows)
	switch {
	case contradiction != nil || len(rows) == 0:
		return contradiction
	case equality != nil:
		return s.solveEquality(rows, equality[0], equality[1])
	}
	return s.eliminate(rows, s.cheapest(rows))
}

// simplify keeps the tightest row in each direction. Of any that oppose each other and leave
// exactly one value, it returns the pair with the smallest coefficient.
func (s *search) simplify(rows []Row) (kept []Row, equality *[2]Row, contradiction *linear.Fact) {
	var (
		index linear.Index
		pairs [][2]Row
	)
	for _, r := range rows {
		s.meter.Spend(8 + 2*len(r.Form))
		if len(r.Form) == 0 {
			if r.K.Sign() < 0 {
				return nil, nil, r.Fact
			}
			continue
		}
		sign, form := r.Form.Primitive()
		n, added := index.Number(form)
		if added {
			pairs = append(pairs, [2]Row{})
		}
		if old := &pairs[n][max(0, sign.Sign())]; old.Fact == nil || r.K.Cmp(old.K) < 0 {
			*old = r
		}
	}
	for i, pair := range pairs {
		if pair[0].Fact != nil && pair[1].Fact != nil {
			switch gap := pair[0].K.Add(pair[1].K); {
			case gap.Sign() < 0:
				return nil, nil, s.facts.Add(linear.One, pair[0].Fact, linear.One, pair[1].Fact)
			case gap.IsZero() && (equality == nil || smaller(smallest(pair[0].Form), smallest(equality[0].Form)) < 0):
				equality = &pairs[i]
			}
		}
		for _, r := range pair {
			if r.Fact != nil {
				kept = append(kept, r)
			}
		}
	}
	return kept, equality, nil
}

func smaller(a, b linear.Entry) int { return a.Coef.Abs().Cmp(b.Coef.Abs()) }

func smallest(form linear.Form) linear.Entry { return slices.MinFunc(form, smaller) }

// Cancel returns a*p + b*q, with the least factors that make v drop out. Its signs in p and q must differ.
func Cancel(v linear.Var, p, q linear.Expr) (sum linear.Expr, a, b num.Int) {
	a, b = q.Form.Coef(v).Abs(), p.Form.Coef(v).Abs()
	g := num.GCD(a, b)
	a, b = a.Quo(g), b.Quo(g)
	return linear.Expr{Form: linear.Sum(a, p.Form, b, q.Form), K: a.Mul(p.K).Add(b.Mul(q.K))}, a, b
}

// cancel returns the row that follows from p and q and doesn't mention v.
func (s *search) cancel(v linear.Var, p, q Row) Row {
	sum, a, b := Cancel(v, p.Expr, q.Expr)
	s.meter.Spend((10 + len(p.Form) + len(q.Form)) * (1 + sum.K.BitLen()/64*4))
	return Row{sum.Tightened(), s.facts.Add(a, p.Fact, b, q.Fact)}
}

// solveEquality uses the rows p and q, which say that p is 0, to remove a variable.
func (s *search) solveEquality(rows []Row, p, q Row) *linear.Fact {
	pivot := smallest(p.Form)
	if !pivot.Coef.Abs().Is(1) {
		return s.changeVariable(rows, p.Form, pivot)
	}
	for i, r := range rows {
		switch r.Form.Coef(pivot.Var).Sign() * pivot.Coef.Sign() {
		case -1:
			rows[i] = s.cancel(pivot.Var, r, p)
		case 1:
			rows[i] = s.cancel(pivot.Var, r, q)
		}
	}
	contradiction := s.solve(rows)
	s.values[pivot.Var] = s.rest(p.Expr, pivot.Var).Mul(pivot.Coef).Neg()
	return contradiction
}

// changeVariable replaces the pivot by a new variable that absorbs most of the other coefficients
// of form. The change maps integer points to integer points both ways, so each row keeps its fact.
func (s *search) changeVariable(rows []Row, form linear.Form, pivot linear.Entry) *linear.Fact {
	var meaning linear.Expr
	for _, e := range form {
		if q := e.Coef.Quo(pivot.Coef); !q.IsZero() {
			meaning.Form = append(meaning.Form, linear.Entry{Var: e.Var, Coef: q})
		}
	}
	fresh := linear.Var(len(s.values))
	s.origins, s.values = append(s.origins, s.original(meaning).Form), append(s.values, s.rest(meaning, fresh))
	zero := meaning.Minus(linear.Of(fresh))
	for i, r := range rows {
		rows[i].Expr = r.Plus(r.Form.Coef(pivot.Var).Neg(), zero)
	}
	contradiction := s.solve(rows)
	s.values[pivot.Var] = s.rest(zero, pivot.Var).Neg()
	return contradiction
}

// original returns e in terms of the caller's variables.
func (s *search) original(e linear.Expr) linear.Expr {
	out := linear.Expr{K: e.K}
	for _, entry := range e.Form {
		part := linear.Of(entry.Var)
		if n := int(entry.Var) - s.given; n >= 0 {
			part.Form = s.origins[n]
		}
		out = out.Plus(entry.Coef, part)
	}
	return out
}

// rest returns the value of e without its term in v.
func (s *search) rest(e linear.Expr, v linear.Var) num.Int {
	total := e.K
	for _, entry := range e.Form {
		if entry.Var != v {
			total = total.Add(entry.Coef.Mul(s.values[entry.Var]))
		}
	}
	return total
}
