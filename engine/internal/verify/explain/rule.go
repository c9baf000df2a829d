package explain

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// tell words a step that forces a literal, or that is a contradiction if forced is noLit.
func (n *narrator) tell(step *proof.Step, forced proof.Lit) {
	if step.Rule == proof.Sum {
		n.tellSum(step, forced)
		return
	}
	if forced == noLit {
		n.tellClash(step)
		return
	}
	switch {
	case step.Rule == proof.Hypothesis || isUnpacking(step, forced):
	case step.Rule == proof.Product && forced == step.Lits[2]:
		n.say(func() string {
			return "Multiply " + n.literal(step.Lits[0].Not()) + " by " + n.literal(step.Lits[1].Not()) + ": " + n.literal(forced)
		})
	case isDenial(step, forced):
		n.say(func() string {
			return n.ground(step) + ", " + n.literal(forced.Not()) + " would give " + n.literal(step.Lits[1]) + ", so " + n.literal(forced)
		})
	case step.Rule == proof.Definition && step.Term.IsBool():
		n.say(func() string { return "Since " + n.reasons(step, forced) + ", " + n.literal(forced) })
	default:
		n.say(func() string {
			if reasons := n.reasons(step, forced); reasons != "" {
				return n.ground(step) + ", as " + reasons + ": " + n.literal(forced)
			}
			return n.ground(step) + ": " + n.literal(forced)
		})
	}
}

// tellClash words a step all of whose literals are known to be false.
func (n *narrator) tellClash(step *proof.Step) {
	if len(step.Lits) == 0 {
		n.say(func() string { return "That is impossible" })
		return
	}
	last := step.Lits[len(step.Lits)-1]
	if step.Rule == proof.Definition && step.Term.IsBool() {
		n.say(func() string { return "It is impossible that " + n.reasons(step, noLit) })
		return
	}
	// Let it force its last literal all the same, so that the reader sees the two things that clash.
	n.tell(step, last)
	if n.Atoms[last.Atom()].Term == nil {
		n.tellElimination(n.inequalityOf(last), n.inequalityOf(last.Not()), one, one)
	} else {
		n.say(func() string { return "It is impossible that " + n.literal(last) + " and " + n.literal(last.Not()) })
	}
}

// isUnpacking reports whether a step only takes one part of a conjunction or one half of an equation.
func isUnpacking(step *proof.Step, forced proof.Lit) bool {
	return step.Rule == proof.Definition && step.Term.IsBool() && len(step.Lits) == 2 && forced == step.Lits[1]
}

// isDenial reports whether a step rules out the condition under which a definition would apply.
func isDenial(step *proof.Step, forced proof.Lit) bool {
	return step.Rule == proof.Definition && !step.Term.IsBool() && len(step.Lits) == 2 && forced == step.Lits[0]
}

// ground names the reason that a step is true.
func (n *narrator) ground(step *proof.Step) string {
	switch {
	case step.Rule == proof.Product:
		return "By the rule of signs"
	case step.Rule == proof.Congruence:
		return "Comparing " + n.Term(step.Term, phrase.OfSum) + " with " + n.Term(step.Other, phrase.OfSum)
	case step.Term.Op == logic.OpApp:
		return "By the range of " + n.Term(step.Term, phrase.OfSum)
	case step.Term.Op == logic.OpQuo || step.Term.Op == logic.OpFloor:
		return "By how division rounds"
	}
	return "By the definition of " + n.Term(step.Term, phrase.OfSum)
}

// reasons lists the conditions under which a step forces a literal.
func (n *narrator) reasons(step *proof.Step, forced proof.Lit) string {
	var reasons []string
	for _, l := range step.Lits {
		if l == forced {
			continue
		}
		if reason := n.literal(l.Not()); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
		if n.Room < 0 {
			break
		}
	}
	return strings.Join(reasons, " and ")
}

func (n *narrator) literal(l proof.Lit) string {
	if t := n.Atoms[l.Atom()].Term; t != nil {
		return n.Part(t, !l.Negated()).Within(phrase.OfComparison)
	}
	return n.inequality(n.inequalityOf(l))
}

var one = num.Of(1)

// An inequality says that its summands, which are in the order of their monomials, and k add up to at least 0.
type inequality struct {
	summands []proof.Summand
	k        num.Int
}

func (n *narrator) inequalityOf(l proof.Lit) inequality {
	atom := n.Atoms[l.Atom()]
	if l.Negated() {
		return inequality{k: one.Neg()}.plus(one, inequality{atom.Summands, atom.K}, one.Neg())
	}
	return inequality{}.plus(one, inequality{atom.Summands, atom.K}, one)
}

func (p inequality) equal(q inequality) bool {
	rest := p.plus(one, q, one.Neg())
	return len(rest.summands) == 0 && rest.k.IsZero()
}

func (p inequality) coef(monomial int) num.Int {
	i, found := slices.BinarySearchFunc(p.summands, monomial, func(s proof.Summand, m int) int { return s.Monomial - m })
	if !found {
		return num.Int{}
	}
	return p.summands[i].Coef
}

// plus returns a*p + b*q.
func (p inequality) plus(a num.Int, q inequality, b num.Int) inequality {
	sum := inequality{k: a.Mul(p.k).Add(b.Mul(q.k))}
	all := slices.Concat(p.summands, q.summands)
	for i := range all {
		factor := a
		if i >= len(p.summands) {
			factor = b
		}
		all[i].Coef = all[i].Coef.Mul(factor)
	}
	slices.SortFunc(all, func(x, y proof.Summand) int { return x.Monomial - y.Monomial })
	for _, s := range all {
		if last := len(sum.summands) - 1; last >= 0 && sum.summands[last].Monomial == s.Monomial {
			s.Coef, sum.summands = s.Coef.Add(sum.summands[last].Coef), sum.summands[:last]
		}
		if !s.Coef.IsZero() {
			sum.summands = append(sum.summands, s)
		}
	}
	return sum
}

// content returns the gcd of g and the coefficients of p.
func (p inequality) content(g num.Int) num.Int {
	for _, s := range p.summands {
		g = num.GCD(g, s.Coef)
	}
	return g
}

// divided returns p / g, for a g that divides its coefficients, with the constant rounded down.
func (p inequality) divided(g num.Int) inequality {
	q := inequality{slices.Clone(p.summands), p.k.FloorDiv(g)}
	for i := range q.summands {
		q.summands[i].Coef = q.summands[i].Coef.Quo(g)
	}
	return q
}

// cancelled returns the monomials of p that drop out of a*p + b*q.
func cancelled(p, q inequality, a, b num.Int) (monomials []int) {
	for _, s := range p.summands {
		if a.Mul(s.Coef).Add(b.Mul(q.coef(s.Monomial))).IsZero() {
			monomials = append(monomials, s.Monomial)
		}
	}
	return monomials
}

// tellSum adds up a step's inequalities two at a time, in an order that removes a variable each time if it can.
func (n *narrator) tellSum(step *proof.Step, forced proof.Lit) {
	type addend struct {
		inequality
		factor num.Int
	}
	var addends []addend
	for i, l := range step.Lits {
		if l != forced {
			addends = append(addends, addend{n.inequalityOf(l.Not()), step.Factors[i]})
		}
	}
	if len(addends) == 0 {
		return
	}
	slices.SortStableFunc(addends, func(x, y addend) int { return len(y.summands) - len(x.summands) })
	total, rest := addends[0], addends[1:]
	for len(rest) > 0 {
		i := max(0, slices.IndexFunc(rest, func(next addend) bool {
			return len(cancelled(next.inequality, total.inequality, next.factor, total.factor)) > 0
		}))
		common := num.GCD(total.factor, rest[i].factor)
		sum, divisor := n.tellElimination(total.inequality, rest[i].inequality, total.factor.Quo(common), rest[i].factor.Quo(common))
		total, rest = addend{sum, common.Mul(divisor)}, slices.Delete(rest, i, i+1)
	}
	if g := total.content(num.Int{}); g.Cmp(one) > 0 {
		n.say(func() string { return "For whole numbers, that means " + n.inequality(total.divided(g)) })
	}
}

// tellElimination words a*p + b*q, and returns it in lowest terms.
func (n *narrator) tellElimination(p, q inequality, a, b num.Int) (sum inequality, divisor num.Int) {
	if sum, divisor = p.plus(a, q, b), one; len(sum.summands) > 0 {
		divisor = sum.content(sum.k)
		sum = sum.divided(divisor)
	}
	// The line before need not be quoted again.
	if n.lastSumAt == len(n.drafts) && n.lastSum.equal(q) {
		p, q, a, b = q, p, b, a
	}
	continues := n.lastSumAt == len(n.drafts) && n.lastSum.equal(p)
	n.lastSum, n.lastSumAt = sum, len(n.drafts)+1
	n.say(func() string {
		var names []string
		for _, m := range cancelled(p, q, a, b) {
			names = append(names, n.monomial(m).Words)
		}
		outcome := ": " + n.inequality(sum)
		if len(sum.summands) == 0 {
			outcome += ", which is impossible"
		}
		switch unknowns := strings.Join(names, ", "); {
		case continues && len(names) > 0:
			return "Eliminate " + unknowns + " from that and " + n.inequality(q) + outcome
		case continues:
			return "Add " + n.inequality(q) + " to that" + outcome
		case len(names) > 0:
			return "Eliminate " + unknowns + " from " + n.inequality(p) + " and " + n.inequality(q) + outcome
		}
		return "Add " + n.inequality(p) + " and " + n.inequality(q) + outcome
	})
	return sum, divisor
}

func (n *narrator) inequality(p inequality) string {
	parts := make([]phrase.Summand, len(p.summands))
	for i, s := range p.summands {
		parts[i] = phrase.Summand{Coef: s.Coef, Text: n.monomial(s.Monomial)}
	}
	return n.AtLeastZero(parts, p.k)
}

func (n *narrator) monomial(index int) phrase.Text {
	factors := n.Monomials[index]
	if len(factors) == 1 {
		return n.Text(factors[0])
	}
	words := make([]string, len(factors))
	for i, factor := range factors {
		words[i] = n.Term(factor, phrase.OfAtom)
	}
	return phrase.Text{Words: strings.Join(words, "*"), Precedence: phrase.OfProduct}
}
