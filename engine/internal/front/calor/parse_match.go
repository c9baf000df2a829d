package calor

import "github.com/proviso-verify/proviso/engine/internal/source"

// match = §W{id} expr { §K pattern [ §WHEN expr ] rest } END .
func (p *parser) match(tag *token, rest func(opener *token, a *arm)) *match {
	m := &match{subject: p.leadingExpr()}
	m.node = p.since(tag.span)
	flush := p.peek().first && p.peek().indent == tag.indent // arms may stand in the column of their §W
	for p.peek().isTag("K") && (p.ownsArm(tag) || flush && p.peek().indent == tag.indent) {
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

// pattern = literal | name | §VAR{name} | §PTYPE{type:name} | §PREL{op} expr | ( §SM | §OK | §ERR ) pattern | §NN | "(" op { pattern } ")" .
func (p *parser) pattern() expr {
	t := p.peek()
	switch {
	case t.kind == tokenLiteral, t.kind == tokenString, t.kind == tokenName, t.isTag("NN"):
		return p.primary()
	case t.isTag("PTYPE"):
		requireFields(p.next(), 1, 2, "§PTYPE{Circle:c}")
		test := &typeTest{node: node{t.span}, typ: within(p, t.fields[0], (*parser).typeExpr)}
		if len(t.fields) == 2 {
			test.bound = within(p, t.fields[1], (*parser).name)
		}
		return test
	case t.isTag("VAR"):
		requireFields(p.next(), 1, 1, "§VAR{n}")
		bound := within(p, t.fields[0], (*parser).name)
		return &bound
	}
	defer p.enter(t.span).Leave()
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
