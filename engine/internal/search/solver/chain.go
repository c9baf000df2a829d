package solver

import (
	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// How deeply ites have to nest to be spread before the search, and once it has proved hard.
const (
	longChain  = 64
	shortChain = 6
)

func (s *search) depth(t *logic.Term) (depth int32) {
	for _, e := range s.number(t).Form {
		depth = max(depth, s.quantity(e.Var).depth)
	}
	return depth
}

// spreadChains lets the comparisons in the query be bounded arm by arm. If t is a long else-if, then
// t - x is a choice among each arm minus x, and these may have bounds where no arm has one itself.
func (s *search) spreadChains(depth int32) {
	if s.deepest < depth {
		return
	}
	var forms []linear.Form
	seen := map[*logic.Term]bool{}
	var pending []*logic.Term
	for _, given := range s.given {
		pending = append(pending, given.claim)
	}
	for pending = append(pending, s.conds...); len(pending) > 0; {
		t := pending[len(pending)-1]
		switch pending = pending[:len(pending)-1]; {
		case seen[t] || !t.IsBool() || t.Op == logic.OpForall:
		case t.Op == logic.OpNonNeg || t.Op == logic.OpZero:
			forms = append(forms, s.number(t.Args[0]).Form)
		default:
			pending = append(pending, t.Args...)
		}
		seen[t] = true
	}
	s.meter.Spend(len(seen))
	for allowance := 2 * s.encoded; len(forms) > 0 && allowance > 0; forms = forms[1:] {
		before := len(forms)
		forms = append(forms, s.spread(forms[0])...)
		allowance -= len(forms) - before
	}
}

// spread makes form a choice between the branches of its only ite, if it has one, and returns those.
func (s *search) spread(form linear.Form) []linear.Form {
	ite := arith.NoVar
	for _, e := range form {
		if s.quantity(e.Var).depth > 0 {
			if ite != arith.NoVar {
				return nil
			}
			ite = e.Var
		}
	}
	if ite == arith.NoVar || len(form) == 1 {
		return nil
	}
	slack := s.arith.Name(linear.Expr{Form: form}).Var
	if s.quantity(slack).depth > 0 {
		return nil
	}
	s.quantity(slack).depth = s.quantity(ite).depth
	whole, t := linear.Expr{Form: s.arith.Form(slack)}, s.quantity(ite).term
	x := whole.Plus(whole.Form.Coef(ite), s.number(t.Args[1]).Minus(linear.Of(ite)))
	y := whole.Plus(whole.Form.Coef(ite), s.number(t.Args[2]).Minus(linear.Of(ite)))
	s.arith.AddChoice(slack, ite, s.arith.Name(x), s.arith.Name(y))
	return []linear.Form{x.Form, y.Form}
}
