package phrase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// The logic has "for all values", and a program only "for all in a range". So the range is picked out of the body.

func (p *Printer) quantifier(q *logic.Term, holds bool) Text {
	if isPermutation(q) {
		return p.negatedIf(!holds, p.permutation(q))
	}
	outer := p.bound
	defer func() { p.bound = outer }()
	p.bound = Names{}
	maps.Copy(p.bound, outer)
	for i, v := range q.Args[1:] {
		p.bound[v] = p.freshName(p.variableName(q, i))
	}
	return p.over(q.Args[1:], p.conjuncts(nil, literal{q.Args[0], false}), holds)
}

// variableName is what the program calls a variable of q.
func (s Style) variableName(q *logic.Term, i int) string {
	if label := s.Builder.LabelOf(q); q.Op == logic.OpForall && len(label.Args) == len(q.Args)-1 && IsWord(label.Args[i].Symbol.Name) {
		return label.Args[i].Symbol.Name
	}
	return "k"
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// IsWord reports whether name could be a variable's.
func IsWord(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isLetter(r) })
}

func (p *Printer) freshName(wanted string) string {
	taken := map[string]bool{}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Values(p.names)), maps.Values(p.bound)) {
		for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !isLetter(r) }) {
			taken[word] = true
		}
	}
	return Unused(func(name string) bool { return taken[name] }, wanted, "k", "j", "m")
}

// Unused is the first of some names that isn't taken, or else the first with a number after it.
func Unused(taken func(string) bool, wanted ...string) string {
	for _, name := range wanted {
		if !taken(name) {
			return name
		}
	}
	for n := 2; ; n++ {
		if name := wanted[0] + strconv.Itoa(n); !taken(name) {
			return name
		}
	}
}

// over writes that no values of the variables meet all of some conditions or, unless holds, that some do.
func (p *Printer) over(variables []*logic.Term, met []literal, holds bool) Text {
	switch {
	case len(variables) == 0 && holds:
		return p.implication(deniedAll(met))
	case len(variables) == 0:
		return p.all(met)
	}
	word := map[bool]string{true: "forall", false: "exists"}[holds]
	for i, v := range variables {
		others := slices.Delete(slices.Clone(variables), i, i+1)
		lo, hi := boundOn(v, others, met, 1), boundOn(v, others, met, -1)
		if lo < 0 || hi < 0 {
			continue
		}
		from, to := p.limit(v, met[lo]), p.limit(v, met[hi])
		rest := slices.DeleteFunc(slices.Clone(met), func(l literal) bool { return l == met[lo] || l == met[hi] })
		body, k := p.over(others, rest, holds), atom(p.bound[v])
		if !p.Notation.Prefix {
			return Text{fmt.Sprintf("%s %s: %s..%s => %s", word, k.Words, from.Within(OfSum), to.Within(OfSum), body.Words), OfChoice}
		}
		if holds {
			return form(word, atom("(("+k.Words+" i32))"), p.implies(form("&&", form(">=", k, from), form("<", k, to)), body))
		}
		return form(word, atom("(("+k.Words+" i32))"), form("&&", form(">=", k, from), form("<", k, to), body))
	}
	names := joined(each(p, variables, p.Text), ", ", OfAtom)
	return p.loosely(Text{word + " " + names + ": " + p.over(nil, met, holds).Words, OfChoice})
}

// boundOn finds a condition that bounds v, from below if side is 1 and from above if it is -1, and mentions none of the others.
// Of several it takes the last, since the first are often only those of an index.
func boundOn(v *logic.Term, others []*logic.Term, met []literal, side int) int {
	for i, l := range slices.Backward(met) {
		if l.Op != logic.OpNonNeg || l.Mentions(others...) {
			continue
		}
		args, coefs, _ := PartsOf(l.Args[0])
		at := slices.Index(args, v)
		if at >= 0 && coefs[at].Abs().Is(1) && (coefs[at].Sign() == side) == l.holds &&
			!slices.ContainsFunc(args, func(arg *logic.Term) bool { return arg != v && arg.Mentions(v) }) {
			return i
		}
	}
	return -1
}

// limit is the first value of v that a lower bound lets in, or the first that an upper bound leaves out.
func (p *Printer) limit(v *logic.Term, bound literal) Text {
	args, coefs, k := PartsOf(bound.Args[0])
	sign := coefs[slices.Index(args, v)].Neg()
	var parts []Summand
	for i, arg := range args {
		if arg != v {
			parts = append(parts, Summand{coefs[i].Mul(sign), p.Text(arg)})
		}
	}
	if k = k.Mul(sign); sign.Sign() > 0 {
		k = k.Add(num.Of(1))
	}
	return p.sum(parts, k)
}

// isPermutation reports whether q says that each value is as often in some sequences and items as in some others.
func isPermutation(q *logic.Term) bool {
	if q.Op != logic.OpForall || len(q.Args) != 2 || q.Args[0].Op != logic.OpZero {
		return false
	}
	args, coefs, k := PartsOf(q.Args[0].Args[0])
	return k.IsZero() && !slices.ContainsFunc(coefs, func(c num.Int) bool { return !c.Abs().Is(1) }) &&
		slices.ContainsFunc(args, func(arg *logic.Term) bool { return arg.Op == logic.OpCount }) &&
		!slices.ContainsFunc(args, func(arg *logic.Term) bool { return counted(arg, q.Args[1]) == nil })
}

// counted is the sequence in which t counts v, or the one item that it compares v with. It is nil if t does neither.
func counted(t, v *logic.Term) *logic.Term {
	var sides []*logic.Term
	switch {
	case t.Op == logic.OpCount:
		sides = t.Args
	case !isBoxed(t):
	case t.Args[0].Op == logic.OpEq:
		sides = t.Args[0].Args
	case t.Args[0].Op == logic.OpZero:
		if args, coefs, k := PartsOf(t.Args[0].Args[0]); len(args) == 2 && k.IsZero() && coefs[0].Add(coefs[1]).IsZero() {
			sides = args
		}
	}
	if at := slices.Index(sides, v); at >= 0 && !sides[1-at].Mentions(v) {
		return sides[1-at]
	}
	return nil
}

func (p *Printer) permutation(q *logic.Term) Text {
	args, coefs, _ := PartsOf(q.Args[0].Args[0])
	side := func(sign int) Text {
		var items, lists []Text
		for i, arg := range args {
			switch {
			case coefs[i].Sign() != sign:
			case arg.Op == logic.OpCount:
				lists = append(lists, p.Text(arg.Args[0]))
			default:
				items = append(items, p.Text(counted(arg, q.Args[1])))
			}
		}
		if len(items) > 0 || len(lists) == 0 {
			lists = append([]Text{atom("[" + joined(items, ", ", OfChoice) + "]")}, lists...)
		}
		p.flawed = p.flawed || !p.Notation.Lists && len(lists)+len(items) > 1
		return p.operation(" ++ ", OfAtom, OfCons, lists...)
	}
	// The youngest sequence, which is the one that has changed, reads best first.
	youngest := slices.MaxFunc(args, func(x, y *logic.Term) int {
		return cmp.Or(int(counted(x, q.Args[1]).Born()-counted(y, q.Args[1]).Born()), x.ID-y.ID)
	})
	sign := coefs[slices.Index(args, youngest)].Sign()
	return p.builtIn("permutation", side(sign), side(-sign))
}

// comparesLengths reports whether t is an equation of nothing but the lengths of what a permutation speaks of.
func comparesLengths(t, permutation *logic.Term) bool {
	if t.Op != logic.OpZero {
		return false
	}
	args, _, _ := PartsOf(t.Args[0])
	return len(args) > 1 && !slices.ContainsFunc(args, func(arg *logic.Term) bool {
		return arg.Op != logic.OpLen || !logic.Any(permutation, func(part *logic.Term) bool { return part == arg.Args[0] })
	})
}
