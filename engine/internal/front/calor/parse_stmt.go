package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// block reads the statements under opener.
func (p *parser) block(opener *token) []stmt {
	var body []stmt
	oneLine := p.oneLine
	p.oneLine = false
	for p.inside(opener) && !p.endsBlock() {
		if !p.note() {
			body = append(body, p.statement())
		}
	}
	p.oneLine = oneLine
	return body
}

// endsBlock reports whether the next tag is for an enclosing construct to read.
func (p *parser) endsBlock() bool {
	t := p.peek()
	return t.kind == tokenTag && slices.Contains([]string{"EI", "EL", "K", "/K", "/DO"}, t.text)
}

func (p *parser) statement() stmt {
	tag := p.peek()
	p.margin = tag.indent
	if tag.kind == tokenTag {
		if s := p.simpleStatement(tag); s != nil {
			return s
		}
		if s := p.compoundStatement(tag); s != nil {
			return s
		}
	}
	panic(p.notAStatement(tag))
}

func (p *parser) notAStatement(t *token) *source.Diagnostic {
	switch {
	case t.kind == tokenTag && headerTags[t.text]:
		return withHint(problemf(source.CodeMisplaced, t.span, "%s comes too late", t), "move it above the function's first statement")
	case t.isTag("IV"):
		return withHint(problemf(source.CodeMisplaced, t.span, "`§IV` is allowed only at module level"), "loop invariants are inferred; `§PROOF` asserts a condition")
	case t.isTag("F"), t.isTag("EN"):
		return withHint(problemf(source.CodeLayout, t.span, "%s can't stand inside a function", t), "line it up with the `§F` above")
	case t.kind == tokenName && t.problem == nil && t.first:
		return withHint(p.unexpected("a statement"), "a statement starts with a tag, such as `§R` to return or `§B` to declare")
	case t.isSymbol("-"):
		return withHint(p.unexpected("a statement"), negationHint)
	case t.isOperator():
		return withHint(p.unexpected("a statement"), prefixHint)
	case t.isSymbol(")"):
		return problemf(source.CodeSyntax, t.span, "this `)` closes nothing")
	}
	return p.unexpected("a statement")
}

func (p *parser) simpleStatement(tag *token) stmt {
	switch tag.text {
	case "B":
		return p.binding(p.next())
	case "ASSIGN":
		p.next()
		target, value := p.leadingExpr(), p.expr()
		return &assignment{p.since(tag.span), target, value}
	case "SETIDX":
		requireFields(p.next(), 1, 1, "§SETIDX{array} index value")
		target := p.indexing(tag.span, within(p, tag.fields[0], (*parser).expr), p.leadingExpr())
		value := p.expr()
		return &assignment{p.since(tag.span), target, value}
	case "R":
		var value expr
		if p.next(); p.startsExpr() {
			value = p.expr()
		}
		return &returning{p.since(tag.span), value}
	case "P", "Pf":
		p.next()
		value := p.expr()
		return &printing{p.since(tag.span), value, tag.text == "P"}
	case "BK", "CN":
		return &jump{node{p.next().span}, tag.text == "BK"}
	case "PROOF":
		c := p.clause(p.next(), tag.fields[min(1, len(tag.fields)):])
		return &c
	case "C", "ARR":
		return p.primary()
	}
	return nil
}

func (p *parser) compoundStatement(tag *token) stmt {
	defer p.enter(tag.span)()
	switch tag.text {
	case "IF":
		return p.conditional(p.next())
	case "W":
		return p.match(p.next(), p.statementArm)
	case "WH":
		p.next()
		loop := &while{condition: p.expr()}
		loop.node, loop.body = p.since(tag.span), p.loopBody(tag, p.firstField(tag))
		return loop
	case "DO":
		loop := &while{node: node{tag.span}, testsLast: true, body: p.block(p.next())}
		p.closer(tag, p.firstField(tag), "/DO")
		p.margin = tag.indent
		loop.condition = p.expr()
		return loop
	case "L":
		return p.counted(p.next())
	case "EACH":
		return p.each(p.next())
	}
	return nil
}

func (p *parser) loopBody(tag *token, id string) []stmt {
	body := p.block(tag)
	p.end(tag, id, "/"+tag.text)
	return body
}

// binding = §B{["~"]name[":"type]} [ expr ] .
func (p *parser) binding(tag *token) stmt {
	requireFields(tag, 1, 2, "§B{~total:i32} 0")
	b, fields := &binding{}, slices.Clone(tag.fields)
	for i := range fields {
		if p.file.Text[fields[i].Start] == '~' {
			b.mutable = true
			fields[i].Start++
		}
	}
	if len(fields) == 2 {
		if p.typeFirst(fields) {
			slices.Reverse(fields)
		}
		b.typ = within(p, fields[1], (*parser).typeExpr)
	}
	b.name = within(p, fields[0], (*parser).name)
	if p.peek().isSymbol("=") {
		panic(withHint(p.unexpected("a value"), "the value follows the braces with no `=`"))
	}
	if !p.peek().first && p.startsExpr() {
		b.value = p.expr()
	}
	b.node = p.since(tag.span)
	return b
}

// conditional = §IF{id} expr branch { §EI expr branch } [ §EL branch ] END .
func (p *parser) conditional(tag *token) stmt {
	c := &conditional{}
	p.ifs++
	for opener := tag; opener != nil; opener = p.nextBranch(tag) {
		p.margin = opener.indent
		if opener.isTag("EL") {
			c.bodies = append(c.bodies, p.branch(opener))
			break
		}
		c.conditions = append(c.conditions, p.expr())
		c.bodies = append(c.bodies, p.branch(opener))
	}
	p.ifs--
	if t := p.peek(); (t.isTag("EI") || t.isTag("EL")) && (p.closed || t.first && t.indent > tag.indent) {
		panic(withHint(problemf(source.CodeLayout, t.span, "%s belongs to no `§IF`", t), "it goes in the column of its `§IF`, with `§EL` last"))
	}
	p.end(tag, p.firstField(tag), "/I")
	c.node = p.since(tag.span)
	return c
}

// nextBranch reads the §EI or §EL that continues an §IF, if one does.
func (p *parser) nextBranch(tag *token) *token {
	t := p.peek()
	if (t.isTag("EI") || t.isTag("EL")) && (p.closed || !t.first || t.indent == tag.indent && !p.oneLine) {
		return p.next()
	}
	return nil
}

// branch = "→" stmt | { stmt } .
func (p *parser) branch(opener *token) []stmt {
	if !p.acceptSymbol("->") {
		return p.block(opener)
	}
	return p.oneStatement(opener, p.statement)
}

// oneStatement reads what follows an arrow.
func (p *parser) oneStatement(opener *token, parse func() stmt) []stmt {
	if !p.inside(opener) {
		panic(p.missing("a statement"))
	}
	outer := p.oneLine
	p.oneLine = !p.peek().first
	body := []stmt{parse()}
	p.oneLine = outer
	if t := p.peek(); p.inside(opener) && !p.endsBlock() {
		problem := p.unexpected("the end of the branch")
		if t.kind == tokenTag && problem.Code == source.CodeSyntax {
			problem = withHint(problemf(source.CodeLayout, t.span, "a branch after `→` holds exactly one statement"), "for more, drop the arrow and put them on lines of their own")
		}
		if !p.closed || t.kind != tokenTag {
			panic(problem)
		}
	}
	return body
}

// counted = §L{id:var:from:to[:step]} { stmt } END .
func (p *parser) counted(tag *token) stmt {
	id, fields := p.splitID(tag, 5)
	requireFields(&token{kind: tokenTag, text: tag.text, span: tag.span, fields: fields}, 3, 4, "§L{l1:i:1:10:1}")
	loop := &counted{node: node{tag.span}, variable: within(p, fields[0], (*parser).name)}
	loop.from, loop.to = within(p, fields[1], (*parser).expr), within(p, fields[2], (*parser).expr)
	if len(fields) == 4 {
		loop.step = within(p, fields[3], (*parser).expr)
	}
	loop.body = p.loopBody(tag, id)
	return loop
}

// each = §EACH{id:var[:type]} expr { stmt } END .
func (p *parser) each(tag *token) stmt {
	requireFields(tag, 1, 3, "§EACH{e1:item:i32} items")
	id, fields := "", tag.fields
	if len(fields) == 3 || len(fields) == 2 && !looksLikeType(p.text(fields[1])) {
		id, fields = p.text(fields[0]), fields[1:]
	}
	loop := &each{variable: param{name: within(p, fields[0], (*parser).name)}}
	if len(fields) == 2 && p.text(fields[1]) != "var" {
		loop.variable.typ = within(p, fields[1], (*parser).typeExpr)
	}
	loop.items = p.expr()
	loop.node, loop.body = p.since(tag.span), p.loopBody(tag, id)
	return loop
}

// match = §W{id} expr { §K pattern [ §WHEN expr ] rest } END .
func (p *parser) match(tag *token, rest func(opener *token, a *arm)) *match {
	m := &match{subject: p.leadingExpr()}
	m.node = p.since(tag.span)
	for p.peek().isTag("K") && p.ownsArm(tag) {
		opener := p.next()
		p.margin = opener.indent
		a := arm{pattern: p.pattern()}
		if p.acceptTag("WHEN") {
			a.guard = p.expr()
		}
		rest(opener, &a)
		p.acceptTag("/K")
		m.arms = append(m.arms, a)
	}
	if len(m.arms) == 0 {
		panic(p.missing("an arm (`§K`)"))
	}
	p.end(tag, p.firstField(tag), "/W")
	return m
}

func (p *parser) ownsArm(tag *token) bool { return p.closed || p.brackets > 0 || p.inside(tag) }

// statementArm = "→" ( expr | stmt ) | { stmt } . The value after an arrow is returned.
func (p *parser) statementArm(opener *token, a *arm) {
	if !p.acceptSymbol("->") {
		a.body = p.block(opener)
		return
	}
	a.body = p.oneStatement(opener, func() stmt {
		if !p.startsExpr() {
			return p.statement()
		}
		value := p.expr()
		return &returning{node{value.at()}, value}
	})
}

// valueArm = "→" [ §R ] expr | §R expr | stmt { stmt } .
func (p *parser) valueArm(opener *token, a *arm) {
	if p.acceptSymbol("->") || p.peek().isTag("R") {
		if t := p.peek(); p.acceptTag("R") {
			p.margin = t.indent
		}
		a.value = p.leadingExpr()
		return
	}
	if p.peek().kind == tokenTag {
		a.body = p.block(opener)
	}
	if a.body == nil {
		panic(p.missing("`→`"))
	}
}

// pattern = literal | name | §VAR{name} | §PREL{op} expr | ( §SM | §OK | §ERR ) pattern | §NN | "(" op { pattern } ")" .
func (p *parser) pattern() expr {
	t := p.peek()
	switch {
	case t.kind == tokenLiteral, t.kind == tokenString, t.kind == tokenName, t.isTag("NN"):
		return p.primary()
	case t.isTag("VAR"):
		requireFields(p.next(), 1, 1, "§VAR{n}")
		bound := within(p, t.fields[0], (*parser).name)
		return &bound
	}
	defer p.enter(t.span)()
	switch {
	case t.isTag("PREL"):
		return p.relation(p.next())
	case t.isTag("SM"), t.isTag("OK"), t.isTag("ERR"):
		p.next()
		payload := p.pattern()
		return &construction{node: p.since(t.span), tag: t.text, payload: payload}
	case p.acceptSymbol("("):
		p.brackets++
		o := &operation{op: p.operator()}
		for more := true; more; more = !p.peek().isSymbol(")") {
			o.operands = append(o.operands, p.pattern())
		}
		p.closeBracket(t.span, ")")
		o.node = p.since(t.span)
		return o
	}
	panic(p.missing("a pattern"))
}

func (p *parser) relation(tag *token) expr {
	op := canonical(p.firstField(tag))
	if len(tag.fields) != 1 || !isOrdering(op) {
		panic(problemf(source.CodeSyntax, tag.span, "`§PREL` takes one of `{gt}`, `{gte}`, `{lt}` and `{lte}`"))
	}
	bound := p.expr()
	return &relation{p.since(tag.span), op[0] == '>', len(op) == 2, bound}
}
