// Package phrase writes the prover's terms as a program would.
//
// Every term gets a text that can be read. Where the dialect has no way to say it, or it speaks of
// a value that has no name in scope, the printer notes that the text can't be pasted into a program.
package phrase

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A Precedence says how tightly a text binds.
type Precedence int

// The precedences, loosest first.
const (
	OfChoice Precedence = iota
	OfOr
	OfAnd
	OfComparison
	OfCons
	OfSum
	OfProduct
	OfAtom
)

// MaxTerms is the usual bound on one text: written out, a shared term can be exponentially long.
const MaxTerms = 150

// A Style is what all the texts about one function share.
type Style struct {
	Notation  *core.Notation
	Builder   *logic.Builder       // of the terms, for the names of bound variables
	Generator *vcgen.Generator     // that made their symbols
	Entry     int32                // the moment of the youngest parameter
	Narrow    map[*logic.Term]bool // the integers to widen, where they meet those of another type
}

// Infix is the style with operators between their operands, as a calculation is written.
func (s Style) Infix() Style {
	if s.Notation.Prefix {
		infix := *s.Notation
		infix.Prefix, infix.Choice, infix.SeqLen, infix.StringLen = false, "", "len(%s)", "len(%s)"
		s.Notation = &infix
	}
	return s
}

// A Printer writes one text.
type Printer struct {
	Style
	// Room counts down the terms written, and goes below zero if something had to be left out.
	Room int

	names  Names
	bound  Names // the variables of the quantifiers that are open
	flawed bool
}

// Printer starts a text in which some terms have names.
func (s Style) Printer(names Names) *Printer {
	return &Printer{Style: s, Room: MaxTerms, names: names}
}

// Write gives the text of t, and whether it is source that means t where the names are in scope.
func (s Style) Write(names Names, t *logic.Term) (text string, isSource bool) {
	p := s.Printer(names)
	text = p.Term(t, OfChoice)
	return text, p.WroteSource()
}

// WroteSource reports whether all that p has written is source.
func (p *Printer) WroteSource() bool { return !p.flawed && p.Room >= 0 }

// A Text is an expression that has been written.
type Text struct {
	Words string
	Precedence
}

func atom(words string) Text { return Text{words, OfAtom} }

// Within brackets t if it binds less tightly than its context.
func (t Text) Within(context Precedence) string {
	if t.Precedence < context {
		return "(" + t.Words + ")"
	}
	return t.Words
}

// loosely is a text that no program could hold.
func (p *Printer) loosely(t Text) Text {
	p.flawed = true
	return t
}

// Term writes t for a context.
func (p *Printer) Term(t *logic.Term, context Precedence) string { return p.Text(t).Within(context) }

// Text writes t, by its name if it has one.
func (p *Printer) Text(t *logic.Term) Text {
	if p.Narrow[t] {
		return atom(fmt.Sprintf(p.Notation.Widen, p.unwidened(t).Words))
	}
	return p.unwidened(t)
}

func (p *Printer) unwidened(t *logic.Term) Text {
	if name := p.names[t]; name != "" {
		return atom(name)
	}
	if p.Room--; p.Room < 0 {
		return atom("...")
	}
	switch {
	case t.IsBool():
		return p.condition(t, true)
	case t.Op == logic.OpConst:
		return p.sum(nil, t.K)
	case t.Op == logic.OpSum:
		return p.sum(p.Summands(t))
	case t.Op == logic.OpIte:
		return p.choice(t)
	case t.Op == logic.OpMul:
		return p.operation("*", OfAtom, OfProduct, p.Text(t.Args[0]), p.Text(t.Args[1]))
	case t.Op == logic.OpQuo, t.Op == logic.OpFloor:
		return p.division(t, " / ")
	case t.Op == logic.OpBitAnd:
		return atom(p.operation(" & ", OfAtom, OfChoice, p.Text(t.Args[0]), p.Text(t.Args[1])).Within(OfAtom))
	case p.isFloat(t.Sort):
		// A float is known by its rank, which arithmetic and comparison in a program don't see.
		p.flawed = true
	}
	return p.structure(t)
}

// operation joins operands, each in the given context, by an operator with the blanks that it has as an infix.
func (p *Printer) operation(operator string, context, binds Precedence, operands ...Text) Text {
	if len(operands) == 1 {
		return operands[0]
	}
	if p.Notation.Prefix {
		return form(strings.TrimSpace(operator), operands...)
	}
	return Text{joined(operands, operator, context), binds}
}

func form(head string, operands ...Text) Text {
	return atom("(" + head + " " + joined(operands, " ", OfChoice) + ")")
}

// builtIn is a call of something that specifications have, such as old.
func (s Style) builtIn(name string, args ...Text) Text {
	if s.Notation.Prefix {
		return form(name, args...)
	}
	return atom(name + "(" + joined(args, ", ", OfChoice) + ")")
}

func joined(texts []Text, separator string, context Precedence) string {
	words := make([]string, len(texts))
	for i, t := range texts {
		words[i] = t.Within(context)
	}
	return strings.Join(words, separator)
}

// each writes some things, until there is no more room.
func each[T any](p *Printer, things []T, write func(T) Text) (texts []Text) {
	for _, thing := range things {
		if texts = append(texts, write(thing)); p.Room < 0 {
			break
		}
	}
	return texts
}

func (p *Printer) choice(t *logic.Term) Text {
	// A part that isn't there has a default value, which no run ever sees.
	if t.Args[2].Op == logic.OpDefault {
		return p.loosely(p.Text(t.Args[1]))
	}
	format := p.Notation.Choice
	if format == "" {
		format, p.flawed = "if %s then %s else %s", true
	}
	words := fmt.Sprintf(format, p.Term(t.Args[0], OfOr), p.Term(t.Args[1], OfOr), p.Term(t.Args[2], OfChoice))
	if p.Notation.Prefix {
		return atom(words)
	}
	return Text{words, OfChoice}
}

// truncates reports whether t is a division that a program's / computes.
func truncates(t *logic.Term) bool {
	if t.Op != logic.OpFloor {
		return t.Op == logic.OpQuo
	}
	return t.Args[0].Range().AtLeast(num.Int{})
}

func (p *Printer) division(t *logic.Term, operator string) Text {
	divisor := atom(t.K.String())
	if t.Op == logic.OpQuo {
		divisor = atom(p.Term(t.Args[1], OfAtom))
	}
	quotient := p.operation(operator, OfProduct, OfProduct, p.Text(t.Args[0]), divisor)
	if truncates(t) {
		return quotient
	}
	return p.loosely(p.builtIn("floor", quotient))
}

func (s Style) isFloat(sort *logic.Sort) bool {
	return sort.Kind == logic.KindInt && (sort == s.Generator.SortOf(core.F64) || sort == s.Generator.SortOf(core.F32))
}
