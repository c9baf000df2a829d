package ingle

import (
	"cmp"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// block reads a block that is one level deeper than what is around it.
func (p *parser) block() *block {
	p.nest()
	b := p.braces()
	p.unnest()
	return b
}

// block = "{" { stmt } "}" .
func (p *parser) braces() *block { return p.bracesAfter(func() {}) }

// bracesAfter reads a block whose first lines are read by lead.
func (p *parser) bracesAfter(lead func()) *block {
	b, open, inHead := &block{}, p.peek(0).span, p.inHead
	p.expect("{")
	p.inHead = false
	lead()
	for !p.accept("}") {
		if p.at("fn") && p.peek(0).indent > p.tokens[p.pos-1].indent {
			p.fail("a function can't be declared inside another", "move it to the top level, or use a lambda: `|x| x + 1`")
		}
		if p.peek(0).kind == tokenEnd || p.startsDecl() {
			p.failAt(source.CodeSyntax, open, "this `{` is never closed", "add the missing `}`")
		}
		b.stmts = append(b.stmts, p.stmt())
	}
	p.inHead = inHead
	b.node = p.since(open)
	return b
}

// sameLine checks that the brace after the header of an if, for or match is on its line.
func (p *parser) sameLine(keyword string) {
	if p.at("{") && p.atBreak() && p.peek(0).marked == p.marked {
		p.fail("the `{` of `"+keyword+"` must be on the line of its header", "move it to the end of the line above")
	}
}

func (p *parser) stmt() stmt {
	start := p.peek(0).span
	switch {
	case p.peek(0).marked && !p.marked:
		return p.ghostStmt()
	case p.atOurWord("use"):
		return asUse(p.clause())
	case p.atBareAssert():
		return p.bareAssert()
	case p.at("let", "var"):
		return p.letStmt()
	case p.accept("return"):
		s := &returnStmt{}
		if t := p.peek(0); !t.afterBreak && t.marked == p.marked && !t.is("}") {
			s.value = p.expr()
		}
		s.node = p.since(start)
		return s
	case p.at("break", "continue"):
		return &jumpStmt{p.next()}
	case p.at("if"):
		return p.ifStmt()
	case p.at("{"):
		return p.block()
	case p.at("loop", "for"):
		return p.loopStmt()
	case p.at("match"):
		return p.matchStmt()
	case p.accept("nursery"):
		return &nurseryStmt{node{start}, p.block()}
	case p.accept("spawn"):
		call := p.asCall(p.expr(), "`spawn` takes a call", "write `spawn work(argument)`")
		return &callStmt{p.since(start), call, true}
	case p.at("requires", "ensures"):
		p.fail("`"+p.peek(0).text+"` can't stand inside a body", "a contract goes between the signature and the `{`; use `assert(...)` here")
	}
	return p.simpleStmt()
}

// let = ("let" | "var") NAME [":" type] "=" expr .
func (p *parser) letStmt() stmt {
	keyword := p.next()
	if p.at("mut") {
		p.fail("Ingle has no `"+keyword.text+" mut`", "declare a variable that changes with `var`")
	}
	s := &letStmt{mutable: keyword.text == "var", name: p.name()}
	if p.accept(":") {
		s.typ = p.typ()
	}
	if !p.accept("=") {
		p.fail("expected `=` and a value for `"+s.name.text+"`, found "+p.peek(0).describe(), "every variable starts with a value")
	}
	s.value = p.expr()
	s.node = p.since(keyword.at)
	return s
}

var foreignStatements = map[string]string{
	"while":     "write `loop { if !(condition) { break } ... }`",
	"elif":      "write `else if`",
	"switch":    "write `match`",
	"invariant": "it goes in the first lines of a loop's body",
	"decreases": "it goes in the first lines of a loop's body, or among a function's clauses",
}

var (
	assignments    = strings.Fields("= += -= *= /= %= &= |= ^=")
	statementWords = strings.Fields("let var return if else for loop match break continue nursery spawn assert use invariant decreases requires ensures")
)

// simple = place ("=" | "+=" | ...) expr | call .
func (p *parser) simpleStmt() stmt {
	first, second := p.peek(0), p.peek(1)
	target := p.expr()
	if p.continues(assignments...) {
		if name, whole := unparen(target).(*ident); whole {
			p.reassigned[name.text] = true
		}
		op, value := p.next(), p.expr()
		return &assignStmt{p.since(target.span()), target, op, value}
	}
	if hint, foreign := foreignStatements[first.text]; foreign && first.kind == tokenName && (!second.is("(", ".") || p.continues("{")) {
		p.failAt(source.CodeSyntax, first.span, "`"+first.text+"` starts no statement in Ingle", hint)
	}
	if p.peek(0).kind == tokenBad {
		p.expected("a statement")
	}
	misspelt := ""
	if _, alone := target.(*ident); alone && (!p.atBreak() && !p.at("}") || len(first.text) >= len("break")) {
		misspelt = check.KeywordHint(first.text, statementWords...)
	}
	call := p.asCall(target, "only a call can stand as a statement", cmp.Or(misspelt, "write `return` before a result, or `let _ =` to drop a value"))
	return &callStmt{call.node, call, false}
}

func (p *parser) asCall(e expr, message, hint string) *chain {
	if c, ok := e.(*chain); ok {
		if last := c.suffixes[len(c.suffixes)-1]; last.kind == suffixCall || last.kind == suffixMethod {
			return c
		}
	}
	p.failAt(source.CodeSyntax, e.span(), message, hint)
	return nil
}

// if = "if" head block ["else" (if | block)] .
func (p *parser) ifStmt() stmt {
	s := &ifStmt{node: p.next().node}
	for {
		cond := p.head()
		p.sameLine("if")
		s.arms = append(s.arms, ifArm{cond, p.block()})
		if !p.accept("else") {
			return s
		}
		if !p.accept("if") {
			s.otherwise = p.block()
			return s
		}
	}
}

// loop = ("loop" | "for" names "in" head [end]) { clause } "{" { clause } { stmt } "}" .
func (p *parser) loopStmt() stmt {
	s, keyword := &loopStmt{}, p.next()
	if keyword.text == "for" {
		p.forHeader(s)
		p.sameLine("for")
	}
	s.node = p.since(keyword.at)
	clauses := p.clauses(loopClauses)
	p.refuseMisspelt(loopClauses)
	if keyword.text == "for" && len(clauses) > 0 && clauses[0].marked && !p.marked {
		p.diags.Warnf(source.CodeSyntax, clauses[0].keyword.at, "Ingle's own compiler wants the `{` of `for` on the line of its header").
			Hint = "move these comments to the first lines of the body"
	}
	p.nest()
	s.body = p.bracesAfter(func() {
		for p.atOurWord(loopClauses...) {
			clauses = append(clauses, p.clause())
		}
	})
	p.unnest()
	var uses []stmt
	for _, c := range clauses {
		if c.keyword.text == "use" {
			uses = append(uses, asUse(c))
		} else {
			s.clauses = append(s.clauses, c)
		}
	}
	s.body.stmts = append(uses, s.body.stmts...)
	return s
}

func (p *parser) forHeader(s *loopStmt) {
	var item ident
	if p.at("(") {
		p.bracketed("(", ")", func() {
			index := p.name()
			p.expect(",")
			s.index, item = &index, p.name()
		})
	} else {
		item = p.name()
	}
	s.item = &item
	p.expect("in")
	s.from = p.head()
	if p.continues("..") {
		s.to = p.rangeEnd(p.head)
	}
}

// end = (".." | "..=") expr .
func (p *parser) rangeEnd(value func() expr) expr {
	dots := p.next()
	if !p.accept("=") {
		return value()
	}
	last := value()
	return &inclusiveEnd{p.since(dots.at), last}
}

// match = "match" head "{" { "case" pat {"|" pat} ["if" head] block } "}" .
func (p *parser) matchStmt() stmt {
	keyword := p.next()
	s := &matchStmt{subject: p.head()}
	s.node = p.since(keyword.at)
	p.sameLine("match")
	p.expect("{")
	for !p.accept("}") {
		if !p.accept("case") {
			p.fail("expected `case` or `}`, found "+p.peek(0).describe(), "an arm is written `case Some(x) { ... }`")
		}
		arm := matchArm{patterns: []*pattern{p.pattern(0)}}
		for p.accept("|") {
			arm.patterns = append(arm.patterns, p.pattern(0))
		}
		if p.accept("if") {
			arm.guard = p.head()
		}
		if p.at("=>", "->", ":") {
			p.fail("expected `{`, found "+p.peek(0).describe(), "an arm's block follows its pattern directly: `case Some(x) { ... }`")
		}
		arm.body = p.block()
		s.arms = append(s.arms, arm)
	}
	return s
}

// pat = ["-"] INT | STRING | "true" | "false" | [NAME "."] NAME ["(" pat {"," pat} ")"] .
func (p *parser) pattern(level int) *pattern {
	pat, t := &pattern{}, p.peek(0)
	switch {
	case t.kind == tokenName:
		pat.qualifier, pat.name = p.qualifiedName()
		if pat.hasParts = p.at("("); pat.hasParts {
			if level == 2 {
				p.fail("a pattern nests one level at most", "bind this part to a name, and match on it inside the arm")
			}
			p.list("(", ")", func() { pat.parts = append(pat.parts, p.pattern(level+1)) })
		}
	case t.kind != tokenNumber && t.kind != tokenQuote && !t.is("-", "true", "false"):
		p.expected("a pattern")
	case level > 0:
		p.fail("a literal can't stand inside a pattern", "bind a name and test it in a guard: `case Some(n) if n == 0`")
	case t.kind == tokenQuote:
		text := p.plainString()
		pat.literal = &textLit{text.node, text.text}
	case t.is("-") && p.peek(1).kind != tokenNumber:
		p.expected("a pattern")
	default:
		pat.literal = p.primary()
	}
	pat.node = p.since(t.span)
	return pat
}
