package explain

import (
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A precedence says how tightly a text binds.
type precedence int

const (
	ofChoice precedence = iota
	ofOr
	ofAnd
	ofComparison
	ofSum
	ofProduct
	ofAtom
)

// maxTerms bounds one text: written out, a shared term can be exponentially long.
const maxTerms = 150

// Term returns t as a program would write it. Parts that have labels are shown by them.
func Term(b *logic.Builder, t *logic.Term) string {
	c := newCopier(b)
	t = c.copy(t)
	return c.labels.printer().term(t, ofChoice)
}

// labels are the reader's names for some terms.
type labels map[*logic.Term]string

func (l labels) printer() *printer { return &printer{labels: l, room: maxTerms} }

// A printer writes one line. Its room goes below zero if something had to be left out.
type printer struct {
	labels labels
	room   int
}

type text struct {
	string
	precedence
}

func (t text) within(context precedence) string {
	if t.precedence < context {
		return "(" + t.string + ")"
	}
	return t.string
}

func (p *printer) term(t *logic.Term, context precedence) string { return p.named(t).within(context) }

func (p *printer) named(t *logic.Term) text {
	if label := p.labels[t]; label != "" {
		return text{label, ofAtom}
	}
	return p.spelled(t)
}

func (p *printer) spelled(t *logic.Term) text {
	if p.room--; p.room < 0 {
		return text{"...", ofAtom}
	}
	switch t.Op {
	case logic.OpConst:
		return sumText(nil, t.K)
	case logic.OpApp:
		return text{p.application(t), ofAtom}
	case logic.OpSum:
		return sumText(p.summands(t))
	case logic.OpIte:
		return text{"if " + p.term(t.Args[0], ofOr) + " then " + p.term(t.Args[1], ofOr) + " else " + p.term(t.Args[2], ofChoice), ofChoice}
	case logic.OpMul:
		return text{p.term(t.Args[0], ofAtom) + "*" + p.term(t.Args[1], ofAtom), ofProduct}
	case logic.OpQuo, logic.OpFloor:
		return p.division(t, " / ")
	}
	if !t.IsBool() {
		return p.structure(t)
	}
	return p.condition(t, true)
}

// truncates reports whether t is a division that a program's / computes.
func truncates(t *logic.Term) bool {
	if t.Op != logic.OpFloor {
		return t.Op == logic.OpQuo
	}
	return t.Args[0].Range().AtLeast(num.Int{})
}

func (p *printer) division(t *logic.Term, operator string) text {
	out := p.term(t.Args[0], ofProduct) + operator
	switch {
	case t.Op == logic.OpQuo:
		return text{out + p.term(t.Args[1], ofAtom), ofProduct}
	case truncates(t):
		return text{out + t.K.String(), ofProduct}
	}
	return text{"floor(" + out + t.K.String() + ")", ofAtom}
}

// application fills each "[]" in the symbol's name with an argument, and lists any others as a call's.
func (p *printer) application(t *logic.Term) string {
	var out strings.Builder
	rest, args := t.Symbol.Name, t.Args
	for ; len(args) > 0 && strings.Contains(rest, "[]"); args = args[1:] {
		before, after, _ := strings.Cut(rest, "[]")
		out.WriteString(before + "[" + p.term(args[0], ofChoice) + "]")
		rest = after
	}
	if out.WriteString(rest); len(args) > 0 {
		out.WriteString("(" + p.list(args, ", ", func(arg *logic.Term) string { return p.term(arg, ofChoice) }) + ")")
	}
	return out.String()
}

func (p *printer) list(terms []*logic.Term, separator string, show func(*logic.Term) string) string {
	var parts []string
	for _, t := range terms {
		if parts = append(parts, show(t)); p.room < 0 {
			break
		}
	}
	return strings.Join(parts, separator)
}

// condition returns t or its negation, with the negation pushed inward.
func (p *printer) condition(t *logic.Term, holds bool) text {
	switch t.Op {
	case logic.OpTrue, logic.OpFalse:
		return text{strconv.FormatBool(t.IsTrue() == holds), ofAtom}
	case logic.OpNot:
		return p.part(t.Args[0], !holds)
	case logic.OpNonNeg, logic.OpZero:
		if flag := flagIn(t); flag != nil {
			return negatedIf(!holds, p.named(flag))
		}
		return text{p.comparison(t, holds), ofComparison}
	case logic.OpAnd, logic.OpOr:
		separator, binds := " || ", ofOr
		if (t.Op == logic.OpAnd) == holds {
			separator, binds = " && ", ofAnd
		}
		return text{p.list(t.Args, separator, func(arg *logic.Term) string { return p.part(arg, holds).within(binds) }), binds}
	case logic.OpEq:
		return text{p.term(t.Args[0], ofSum) + equality(holds) + p.term(t.Args[1], ofSum), ofComparison}
	case logic.OpForall:
		names := p.list(t.Args[1:], ", ", func(v *logic.Term) string { return p.term(v, ofAtom) })
		return negatedIf(!holds, text{"forall " + names + ": " + p.term(t.Args[0], ofChoice), ofChoice})
	}
	return negatedIf(!holds, text{p.application(t), ofAtom})
}

func (p *printer) part(t *logic.Term, holds bool) text {
	if p.room--; p.room < 0 || p.labels[t] != "" {
		return negatedIf(!holds, p.named(t))
	}
	return p.condition(t, holds)
}

func negatedIf(negate bool, t text) text {
	if negate {
		return text{"!" + t.within(ofAtom), ofAtom}
	}
	return t
}

func (p *printer) comparison(t *logic.Term, holds bool) string {
	if text := p.variantTest(t, holds); text != "" {
		return text
	}
	parts, k := p.summands(t.Args[0])
	switch {
	case t.Op == logic.OpZero && holds:
		return relation(parts, k, "==", "==")
	case t.Op == logic.OpZero:
		return relation(parts, k, "!=", "!=")
	case k.Is(-1) && holds:
		return relation(parts, num.Int{}, ">", "<")
	case holds:
		return relation(parts, k, ">=", "<=")
	case k.IsZero():
		return relation(parts, k, "<", ">")
	}
	return relation(parts, k.Add(num.Of(1)), "<=", ">=")
}

// variantTest writes a test of a variant's number with the variant's name, or is empty if t is not one.
func (p *printer) variantTest(t *logic.Term, holds bool) string {
	args, coefs, k := partsOf(t.Args[0])
	if t.Op != logic.OpZero || len(args) != 1 || !coefs[0].Is(1) {
		return ""
	}
	for i, name := range args[0].Sort.Values {
		if k.Is(int64(-i)) {
			return p.term(args[0], ofSum) + equality(holds) + name
		}
	}
	if index, _ := k.Neg().Int64(); args[0].Op == logic.OpTag && index >= 0 && int(index) < len(args[0].Args[0].Sort.Constructors) {
		return p.term(args[0].Args[0], ofSum) + map[bool]string{true: " is ", false: " is not "}[holds] + args[0].Args[0].Sort.Constructors[index].Name
	}
	return ""
}

func equality(holds bool) string {
	if holds {
		return " == "
	}
	return " != "
}

// flagIn returns the truth value, kept as a number, that the comparison t says is true, or else nil.
func flagIn(t *logic.Term) *logic.Term {
	args, coefs, k := partsOf(t.Args[0])
	if t.Op == logic.OpNonNeg && len(args) == 1 && coefs[0].Is(1) && k.Is(-1) && args[0].Sort == logic.Flag {
		return args[0]
	}
	return nil
}
