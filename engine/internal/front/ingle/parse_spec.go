package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Specifications are read like other code. A clause, statement or declaration lies
// wholly inside `//@` comments or wholly outside, so deleting them leaves the rest as it was.

var (
	functionClauses = []string{"requires", "ensures", "decreases", "use"}
	loopClauses     = []string{"invariant", "decreases", "use"}
)

// maybeMarked runs parse, as a specification if the next token is in one.
func (p *parser) maybeMarked(parse func()) {
	outer := p.marked
	p.marked = outer || p.peek(0).marked
	parse()
	p.marked = outer
}

// failAtMarker reports that what is being read crosses the edge of a specification comment.
func (p *parser) failAtMarker() {
	if p.marked {
		last := &p.tokens[p.pos-1]
		p.failAt(source.CodeSyntax, last.span, "this specification stops short after "+last.describe(), "finish it here, or go on in a next line that starts with `//@`")
	}
	p.failAt(source.CodeSyntax, p.peek(0).span, "a specification comment can't stand in the middle of other code", "put it among the clauses, or between two statements")
}

func (t *token) opensClause() bool {
	return t.is("requires", "ensures") || t.marked && t.isName("decreases")
}

func (p *parser) atClause(words []string) bool {
	t := p.peek(0)
	return (t.kind == tokenName || t.kind == tokenSymbol) && slices.Contains(words, t.text)
}

// atOurWord reports whether a statement opens with one of the words, which are also ordinary names.
func (p *parser) atOurWord(words ...string) bool {
	word, after := p.peek(0), p.peek(1)
	switch {
	case !p.atClause(words) || after.afterBreak && !word.marked || after.is(".", "}") || after.is(assignments...):
		return false
	case after.is("(", "["):
		return !p.declares(word.text)
	}
	return true
}

// declares reports whether the file seems to declare a function or variable of that name.
func (p *parser) declares(name string) bool {
	if p.declared == nil {
		p.declared = map[string]bool{}
		for i := 1; i < len(p.tokens)-1; i++ {
			if t := &p.tokens[i]; t.kind == tokenName && (p.tokens[i-1].is("fn", "let", "var", "for") || p.tokens[i+1].is(":")) {
				p.declared[t.text] = true
			}
		}
	}
	return p.declared[name]
}

// refuseMisspelt fails if the next token is nearly one of the words.
func (p *parser) refuseMisspelt(words []string) {
	if t := p.peek(0); t.kind == tokenName && !p.modifiesStruct(0) {
		if hint := check.KeywordHint(t.text, words...); hint != "" {
			p.hasContract = true
			p.failAt(source.CodeSyntax, t.span, "no clause starts with "+t.describe(), hint)
		}
	}
}

func (p *parser) clauses(words []string) (clauses []clause) {
	for p.atClause(words) && (p.peek(0).marked || !p.marked) {
		clauses = append(clauses, p.clause())
	}
	return clauses
}

// clause = ("requires" | "ensures" | "invariant") head | "decreases" head {"," head} | "use" call .
func (p *parser) clause() (c clause) {
	p.maybeMarked(func() {
		start := p.pos
		c = clause{keyword: p.next(), marked: p.marked}
		p.hasContract = p.hasContract || c.keyword.text != "use"
		c.expr = p.head()
		switch c.keyword.text {
		case "use":
			p.asCall(c.expr, "`use` takes a call of a lemma", "write `use lemma(argument)`")
			c.onReturn = p.mentions("result", start)
		case "decreases":
			measure := &tuple{parts: []expr{c.expr}}
			for p.accept(",") {
				measure.parts = append(measure.parts, p.head())
			}
			measure.node, c.expr = p.since(c.expr.span()), measure
		}
		if p.continues(",") {
			p.fail("a clause holds one condition", "join conditions with `&&`, or give each its own `"+c.keyword.text+"`")
		}
		p.refuseLeftovers()
	})
	return c
}

// refuseLeftovers fails if what comes next in a specification could only have been meant as more of the last expression.
func (p *parser) refuseLeftovers() {
	t := p.peek(0)
	switch {
	case !p.marked || p.atBreak():
	case t.is("=>", "->"):
		p.fail("expected the end of the condition, found "+t.describe(), "implication is written `==>`")
	case t.kind == tokenBad || t.is("=", ":", ")", "]", "..") || t.isName("and") || t.isName("or"):
		p.expected("the end of the condition")
	}
}

// mentions reports whether a variable of that name is among the tokens from start to here.
func (p *parser) mentions(name string, start int) bool {
	for i := start + 1; i < p.pos; i++ {
		if p.tokens[i].isName(name) && !p.tokens[i-1].is(".") && !p.tokens[i+1].is(":") {
			return true
		}
	}
	return false
}

func asUse(c clause) stmt { return &useStmt{node{c.keyword.at.To(c.expr.span())}, c} }

func (p *parser) ghostStmt() (s stmt) {
	p.maybeMarked(func() {
		s = p.stmt()
		p.refuseLeftovers()
	})
	if _, isUse := s.(*useStmt); isUse {
		return s
	}
	return &ghostStmt{s}
}

// atBareAssert reports whether an `assert` comes next whose condition is not all in one pair of brackets.
func (p *parser) atBareAssert() bool {
	if !p.peek(0).isName("assert") || !p.peek(1).is("(") {
		return p.atOurWord("assert")
	}
	ahead := 2
	for open := 1; open > 0 && p.peek(ahead).kind != tokenEnd && !p.peek(ahead).isName("assert"); ahead++ {
		if p.peek(ahead).is("(") {
			open++
		} else if p.peek(ahead).is(")") {
			open--
		}
	}
	after := p.peek(ahead)
	return !after.afterBreak && (precedence(after) > 0 || after.is("==>", ".", "["))
}

// bareAssert reads `assert p` as the call `assert(p)`.
func (p *parser) bareAssert() stmt {
	keyword, cond := p.next(), p.expr()
	at := p.since(keyword.at)
	p.hasContract = true
	return &callStmt{at, &chain{at, &keyword, []*suffix{{node: at, kind: suffixCall, args: []argument{{value: cond}}}}}, false}
}

func (p *parser) atQuantifier() bool {
	word, name := p.peek(0), p.peek(1)
	return (word.isName("forall") || word.isName("exists")) && name.kind == tokenName && !name.afterBreak && p.peek(2).is(":", "in", ",")
}

// quantifier = ("forall" | "exists") NAME (":" | "in") binary [end] "=>" expr .
func (p *parser) quantifier() expr {
	p.nest()
	e, operand := &quantifier{keyword: p.next(), name: p.next()}, func() expr { return p.binary(levelOr) }
	form := "`" + e.keyword.text + " " + e.name.text
	if p.at(",") {
		p.fail("a quantifier binds one name", "put one inside another: "+form+": 0..n => "+e.keyword.text+" j: 0..n => p`")
	}
	needsRange := p.next().text == ":"
	if e.from = operand(); p.continues("..") {
		e.to = p.rangeEnd(operand)
	} else if needsRange {
		p.failAt(source.CodeSyntax, e.from.span(), "a quantifier needs a range here", "write "+form+": lo..hi => p`, or "+form+" in xs => p`")
	}
	if !p.accept("=>") {
		p.fail("expected `=>`, found "+p.peek(0).describe(), "write "+form+": lo..hi => p`")
	}
	e.body = p.expr()
	e.node = p.since(e.keyword.at)
	p.unnest()
	return e
}
