package phrase

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A literal is a condition, or its negation.
type literal struct {
	*logic.Term
	holds bool
}

func (l literal) denied() literal { return literal{l.Term, !l.holds} }

// Part writes the condition t or its negation, with the negation pushed inward.
func (p *Printer) Part(t *logic.Term, holds bool) Text {
	if p.Room--; p.Room < 0 || p.names[t] != "" {
		return p.negatedIf(!holds, p.Text(t))
	}
	return p.condition(t, holds)
}

func (p *Printer) literal(l literal) Text { return p.Part(l.Term, l.holds) }

func (p *Printer) condition(t *logic.Term, holds bool) Text {
	switch t.Op {
	case logic.OpTrue, logic.OpFalse:
		return atom(strconv.FormatBool(t.IsTrue() == holds))
	case logic.OpNot:
		return p.Part(t.Args[0], !holds)
	case logic.OpNonNeg, logic.OpZero:
		return p.comparison(t, holds)
	case logic.OpAnd, logic.OpOr:
		if left, right := p.equivalent(t); left != nil {
			return p.equation(holds, p.Text(left), p.Text(right))
		}
		if (t.Op == logic.OpAnd) == holds {
			return p.all(p.conjuncts(nil, literal{t, holds}))
		}
		return p.any(p.disjuncts(literal{t, holds}))
	case logic.OpEq:
		left, right := t.Args[0], t.Args[1]
		if prominence(right) > prominence(left) {
			left, right = right, left
		}
		return p.equation(holds, p.Text(left), p.Text(right))
	case logic.OpForall:
		return p.quantifier(t, holds)
	}
	return p.negatedIf(!holds, p.structure(t))
}

// prominence orders the sides of an equation: a call reads best on the left, and a literal on the right.
func prominence(t *logic.Term) int {
	switch {
	case t.Op == logic.OpApp && len(t.Args) > 0:
		return 2
	case t.Op == logic.OpConstruct || t.IsBuilt():
		return 0
	}
	return 1
}

// conjuncts appends the literals that must all hold for l to.
func (p *Printer) conjuncts(parts []literal, l literal) []literal {
	switch {
	case p.names[l.Term] != "" || len(parts) > p.Room || p.IsEquivalence(l.Term):
	case l.Op == logic.OpNot:
		return p.conjuncts(parts, literal{l.Args[0], !l.holds})
	case l.Op == logic.OpAnd && l.holds, l.Op == logic.OpOr && !l.holds:
		for _, arg := range l.Args {
			parts = p.conjuncts(parts, literal{arg, l.holds})
		}
		return parts
	}
	if slices.Contains(parts, l) || p.isInsideTable(l) {
		return parts
	}
	return append(parts, l)
}

func (p *Printer) disjuncts(l literal) []literal { return deniedAll(p.conjuncts(nil, l.denied())) }

func deniedAll(literals []literal) []literal {
	denied := make([]literal, len(literals))
	for i, l := range literals {
		denied[i] = l.denied()
	}
	return denied
}

func (p *Printer) all(parts []literal) Text {
	if len(parts) == 0 {
		return atom("true")
	}
	// A permutation says of itself that the lengths are equal.
	if i := slices.IndexFunc(parts, func(l literal) bool { return l.holds && isPermutation(l.Term) }); i >= 0 {
		parts = slices.DeleteFunc(slices.Clone(parts), func(l literal) bool { return l.holds && comparesLengths(l.Term, parts[i].Term) })
	}
	return p.operation(" && ", OfAnd, OfAnd, each(p, guardsFirst(parts), p.literal)...)
}

func (p *Printer) any(parts []literal) Text {
	if len(parts) == 0 {
		return atom("false")
	}
	return p.operation(" || ", OfOr, OfOr, each(p, guardsFirst(parts), p.literal)...)
}

// guardsFirst puts what may fault after what may keep it from doing so, since a program evaluates from the left.
func guardsFirst(parts []literal) []literal {
	rank := func(l literal) int {
		if logic.Any(l.Term, func(t *logic.Term) bool { return t.Op == logic.OpQuo && t.Args[1].Op != logic.OpConst }) {
			return 1
		}
		return min(Weight(l.Term), 1)
	}
	return slices.SortedStableFunc(slices.Values(parts), func(x, y literal) int { return rank(x) - rank(y) })
}

// Claim writes a condition, as an implication if it has alternatives.
func (p *Printer) Claim(t *logic.Term) string {
	return p.implication(p.disjuncts(literal{t, true})).Words
}

// implication writes that one of some literals holds, as the last following from the denial of the others.
func (p *Printer) implication(parts []literal) Text {
	if len(parts) < 2 {
		return p.any(parts)
	}
	point := slices.MaxFunc(parts, func(x, y literal) int { return cmp.Or(Weight(x.Term)-Weight(y.Term), x.ID-y.ID) })
	premises := slices.DeleteFunc(slices.Clone(parts), func(l literal) bool { return l == point })
	return p.implies(p.all(deniedAll(premises)), p.literal(point))
}

// Weight counts the calls and elements in t. The builder orders alternatives its own way, and the heaviest is most often the point.
func Weight(t *logic.Term) (weight int) {
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		if part.Op == logic.OpApp && len(part.Args) > 0 && part.Symbol.Name != "len" || part.Op == logic.OpAt || part.Op == logic.OpCount {
			weight++
		}
	})
	return weight
}

// equivalent finds the two conditions that t says are equal, where the builder has left "both or neither".
func (p *Printer) equivalent(t *logic.Term) (left, right *logic.Term) {
	if t.Op != logic.OpOr || len(t.Args) != 2 || t.Args[0].Op != logic.OpAnd || t.Args[1].Op != logic.OpAnd {
		return nil, nil
	}
	b := p.Builder
	without := func(junction, part *logic.Term) *logic.Term {
		return b.And(slices.DeleteFunc(slices.Clone(junction.Args), func(arg *logic.Term) bool { return arg == part })...)
	}
	for i, both := range t.Args {
		for _, part := range both.Args {
			neither := t.Args[1-i]
			if part.Op != logic.OpNot && slices.Contains(neither.Args, b.Not(part)) && b.Not(without(both, part)) == without(neither, b.Not(part)) &&
				(left == nil || Weight(part) > Weight(left)) {
				left, right = part, without(both, part)
			}
		}
	}
	return left, right
}

// IsEquivalence reports whether t is written as an equation of two conditions.
func (p *Printer) IsEquivalence(t *logic.Term) bool {
	left, _ := p.equivalent(t)
	return left != nil
}

func (p *Printer) implies(premise, conclusion Text) Text {
	if p.Notation.Prefix {
		return form("->", premise, conclusion)
	}
	return Text{premise.Within(OfOr) + " ==> " + conclusion.Words, OfChoice}
}

func (p *Printer) negatedIf(negate bool, t Text) Text {
	switch {
	case !negate:
		return t
	case p.Notation.Prefix:
		return form("!", t)
	}
	return atom("!" + t.Within(OfAtom))
}

func (p *Printer) equation(holds bool, left, right Text) Text {
	if holds {
		return p.operation(" == ", OfCons, OfComparison, left, right)
	}
	return p.operation(" != ", OfCons, OfComparison, left, right)
}

func (p *Printer) comparison(t *logic.Term, holds bool) Text {
	if t.Op == logic.OpNonNeg && vcgen.IsSearch(t.Args[0]) {
		return p.negatedIf(!holds, p.search("has", t.Args[0]))
	}
	if text, found := p.test(t, holds); found {
		return text
	}
	parts, k := p.Summands(t.Args[0])
	switch {
	case len(parts) == 0:
		return atom(strconv.FormatBool(holds == (k.IsZero() || t.Op == logic.OpNonNeg && k.Sign() > 0)))
	case t.Op == logic.OpZero && holds:
		return p.relation(parts, k, " == ", " == ")
	case t.Op == logic.OpZero:
		return p.relation(parts, k, " != ", " != ")
	case k.Is(-1) && holds:
		return p.relation(parts, num.Int{}, " > ", " < ")
	case holds:
		return p.relation(parts, k, " >= ", " <= ")
	case k.IsZero():
		return p.relation(parts, k, " < ", " > ")
	}
	return p.relation(parts, k.Add(num.Of(1)), " <= ", " >= ")
}

// test writes a comparison of numbers that stand for truth values or variants.
func (p *Printer) test(t *logic.Term, holds bool) (text Text, found bool) {
	args, coefs, k := PartsOf(t.Args[0])
	if !slices.ContainsFunc(args, isCoded) {
		return text, false
	}
	x, index := args[0], -1
	if n, small := k.Neg().Int64(); small && len(args) == 1 && coefs[0].Is(1) {
		index = int(n)
	}
	pair := t.Op == logic.OpZero && len(args) == 2 && k.IsZero() && coefs[0].Add(coefs[1]).IsZero()
	switch {
	case x.Sort == logic.Flag && (index == 1 || index == 0 && t.Op == logic.OpZero):
		return p.negatedIf(holds != (index == 1), p.Text(x)), true
	case pair && x.Op != logic.OpTag && args[1].Op != logic.OpTag:
		return p.equation(holds, p.value(x, args[1].Sort), p.value(args[1], x.Sort)), true
	case t.Op != logic.OpZero || index < 0:
	case index < len(x.Sort.Values):
		return p.equation(holds, p.Text(x), p.variant(x.Sort, x.Sort.Values[index])), true
	case x.Op == logic.OpTag && index < len(x.Args[0].Sort.Constructors):
		c, whole := x.Args[0].Sort.Constructors[index], p.Text(x.Args[0])
		if len(c.Fields) == 0 {
			return p.equation(holds, whole, p.variant(c.Sort, c.Name)), true
		}
		return p.loosely(Text{whole.Within(OfSum) + map[bool]string{true: " is a ", false: " is no "}[holds] + c.Name, OfComparison}), true
	}
	p.flawed = true
	return text, false
}

// isCoded reports whether t is a number only to the prover.
func isCoded(t *logic.Term) bool {
	return t.Sort == logic.Flag || t.Sort.Values != nil || t.Op == logic.OpTag
}
