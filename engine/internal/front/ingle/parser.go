package ingle

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A parser reads one file. A syntax error unwinds by panic to the declaration
// around it, which is marked broken; reading goes on at the next one.
type parser struct {
	file   *source.File
	diags  *source.Diagnostics
	tokens []token
	pos    int
	syntax *fileSyntax
	// declared has the names that the file may declare, which win over our own words.
	declared map[string]bool

	guard       stack.Guard
	depth       int       // of nesting
	brackets    int       // open ( and [, inside which a line break ends nothing
	marked      bool      // what is being read is in specification comments
	inHead      bool      // a `{` here may open the block that follows the expression
	function    *funcDecl // the last one read, while stray text could be the rest of it
	strayClause string    // the error of a clause that stands before the next function, if one does

	// What the function being read has so far.
	reassigned  map[string]bool
	hasContract bool
}

type syntaxError struct{ diagnostic *source.Diagnostic }

func newParser(file *source.File, diags *source.Diagnostics) *parser {
	syntax := &fileSyntax{unread: map[string]string{}}
	return &parser{file: file, diags: diags, tokens: tokenize(file, diags), syntax: syntax, reassigned: map[string]bool{}}
}

// reasonOf is how an error reads as the reason that a function is broken.
func reasonOf(file *source.File, d *source.Diagnostic) string {
	return fmt.Sprintf("%s (line %d)", d.Message, file.Line(d.Span.Start))
}

// attempt runs parse, and returns the reason if it met a syntax error.
func (p *parser) attempt(parse func()) (reason string) {
	marked := p.marked
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			reason = reasonOf(p.file, failure.diagnostic)
			p.guard, p.depth, p.brackets, p.inHead, p.marked = stack.Guard{}, 0, 0, false, marked
		default:
			panic(failure)
		}
	}()
	parse()
	return ""
}

func (p *parser) failAt(code source.Code, at source.Span, message, hint string) {
	diagnostic := p.diags.Errorf(code, at, "%s", message)
	diagnostic.Hint = hint
	panic(syntaxError{diagnostic})
}

// fail reports an error at the next token, unless that has an error of its own.
func (p *parser) fail(message, hint string) {
	t := p.peek(0)
	if p.marked && !t.marked {
		p.failAtMarker()
	}
	if t.kind == tokenBad {
		panic(syntaxError{t.report(p.diags)})
	}
	p.failAt(source.CodeSyntax, t.span, message, hint)
}

// foreignHints are for the habits that people bring from other languages.
var foreignHints = map[string]string{
	"and":   "write `&&`",
	"or":    "write `||`",
	"as":    "convert with a call, such as `u8(x)` or `to_float(n)`",
	"if":    "`if` is a statement in Ingle: assign or return inside its branches",
	"match": "`match` is a statement in Ingle: assign or return inside its arms",
	"=":     "compare with `==`",
}

func (p *parser) expected(what string) {
	t := p.peek(0)
	message := fmt.Sprintf("expected %s, found %s", what, t.describe())
	if t.afterBreak && p.atBreak() && (t.is(".") || precedence(t) > 0) {
		p.fail(fmt.Sprintf("a line can't start with `%s`", t.text), "the line above is already complete; move `"+t.text+"` to its end")
	}
	if t.kind == tokenSymbol && keywords[t.text] && what == "a name" {
		p.fail(message, "`"+t.text+"` is a keyword; choose another name")
	}
	p.fail(message, foreignHints[t.text])
}

func (p *parser) peek(ahead int) *token { return &p.tokens[min(p.pos+ahead, len(p.tokens)-1)] }

func (p *parser) next() ident {
	t := p.peek(0)
	if t.marked != p.marked {
		p.failAtMarker()
	}
	p.pos = min(p.pos+1, len(p.tokens)-1)
	return ident{node{t.span}, t.text}
}

func (p *parser) at(symbols ...string) bool { return p.peek(0).is(symbols...) }

// atBreak reports whether a line break, or the edge of a specification comment, has just ended a statement.
func (p *parser) atBreak() bool {
	t := p.peek(0)
	return t.afterBreak && p.brackets == 0 || t.marked != p.marked
}

// continues reports whether one of the symbols comes next, in the same statement.
func (p *parser) continues(symbols ...string) bool { return p.at(symbols...) && !p.atBreak() }

func (p *parser) accept(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.expected("`" + symbol + "`")
	}
}

func (p *parser) name() ident {
	if p.peek(0).kind != tokenName {
		p.expected("a name")
	}
	return p.next()
}

// since is the node that runs from start to the last token read.
func (p *parser) since(start source.Span) node { return node{start.To(p.tokens[max(p.pos-1, 0)].span)} }

// nest notes one more level of nesting. Pair it with unnest.
func (p *parser) nest() {
	if p.depth++; p.depth > source.MaxNesting {
		panic(syntaxError{p.diags.TooDeep(p.peek(0).span)})
	}
	p.guard.Enter()
}

func (p *parser) unnest() {
	p.depth--
	p.guard.Leave()
}

// bracketed reads open, what inside reads, and end.
func (p *parser) bracketed(open, end string, inside func()) {
	p.nest()
	p.expect(open)
	inHead := p.inHead
	p.inHead = false
	p.brackets++
	inside()
	p.expect(end)
	p.brackets--
	p.inHead = inHead
	p.unnest()
}

// list = open [item {"," item} [","]] end .
func (p *parser) list(open, end string, item func()) {
	p.bracketed(open, end, func() {
		for !p.at(end) {
			item()
			if !p.accept(",") && !p.at(end) {
				p.expected("`,` or `" + end + "`")
			}
		}
	})
}

// type = "[" type "]" | "fn" "(" [types] ")" ["->" type] | [NAME "."] NAME ["<" types ">"] .
func (p *parser) typ() *typeSyntax {
	t, start := &typeSyntax{}, p.peek(0).span
	argument := func() { t.args = append(t.args, p.typ()) }
	switch {
	case p.at("["):
		t.kind = kindArray
		p.bracketed("[", "]", argument)
	case p.accept("fn"):
		t.kind = kindFunc
		p.list("(", ")", argument)
		p.nest()
		t.args = append(t.args, p.resultType())
		p.unnest()
	case p.at("("):
		p.fail("Ingle has no tuple types", "declare a struct, or leave out `->` for a function that returns nothing")
	case p.peek(0).kind != tokenName:
		p.expected("a type")
	default:
		t.module, t.name = p.qualifiedName()
		if p.continues("<") {
			p.angled(argument)
		}
	}
	t.node = p.since(start)
	return t
}

// interfaceName = [NAME "."] NAME .
func (p *parser) interfaceName() *typeSyntax {
	t, start := &typeSyntax{}, p.peek(0).span
	t.module, t.name = p.qualifiedName()
	t.node = p.since(start)
	return t
}

func (p *parser) qualifiedName() (qualifier *ident, name ident) {
	first := p.name()
	if !p.continues(".") {
		return nil, first
	}
	p.next()
	return &first, p.name()
}

func (p *parser) resultType() *typeSyntax {
	if p.accept("->") {
		return p.typ()
	}
	return nil
}

// angled = "<" item {"," item} ">" , where the last may be half of ">>" or ">=".
func (p *parser) angled(item func()) {
	p.nest()
	p.expect("<")
	for item(); p.accept(","); {
		item()
	}
	if t := p.peek(0); t.is(">>", ">=") {
		t.text, t.span.Start = t.text[1:], t.span.Start+1
	} else {
		p.expect(">")
	}
	p.unnest()
}
