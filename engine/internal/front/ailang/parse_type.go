package ailang

// type = tatom [ "->" type [ effects ] ] .
func (p *parser) typeExpr() *typeExpr {
	p.enter()
	defer p.leave()
	start := p.peek(0).span
	var parts []*typeExpr
	if p.accept("(") {
		p.list(")", func() { parts = append(parts, p.typeExpr()) })
	} else {
		parts = []*typeExpr{p.typeAtom()}
	}
	switch {
	case p.accept("->"):
		t := &typeExpr{kind: kindFunc, args: append(parts, p.typeExpr()), effects: p.effects()}
		t.span = p.since(start)
		return t
	case len(parts) == 0:
		return &typeExpr{kind: kindUnit, span: p.since(start)}
	case len(parts) == 1:
		return parts[0]
	}
	return &typeExpr{kind: kindTuple, span: p.since(start), args: parts}
}

// tatom = name [ "[" type,* "]" ] | "[" type "]" | "{" (name ":" type),* "}" .
func (p *parser) typeAtom() *typeExpr {
	t := &typeExpr{span: p.peek(0).span}
	switch {
	case p.accept("["):
		t.kind, t.args = kindList, []*typeExpr{p.typeExpr()}
		p.expect("]")
	case p.accept("{"):
		p.recordType(t)
	default:
		t.kind, t.name = kindData, p.ident("a type").text
		if p.accept("[") {
			p.list("]", func() { t.args = append(t.args, p.typeExpr()) })
		}
		p.refuseLabel(t.name)
	}
	t.span = p.since(t.span)
	return t
}

func (p *parser) refuseLabel(typeName string) {
	const feature = "information-flow labels"
	switch {
	case p.sees("<") && isCapitalised(typeName):
		p.refuse(feature, "if these are type arguments, write them in square brackets: `"+typeName+"[int]`")
	case p.sees("<"):
		p.refuse(feature, "remove the label")
	case p.sees("{", "not", tokenName, "}") && p.peek(0).span.Start == p.previous().span.End && typeName != "bool":
		// After a space, or after bool, this is a function's body.
		p.refuse(feature, "remove the label")
	}
}

func (p *parser) recordType(t *typeExpr) {
	refuseOpen := func() {
		if p.seesAny("|", "...", "..") {
			p.refuse("open record types", "list every field")
		}
	}
	t.kind = kindRecord
	p.list("}", func() {
		refuseOpen()
		t.labels = append(t.labels, p.label())
		p.expect(":")
		t.args = append(t.args, p.typeExpr())
		refuseOpen()
	})
	if len(t.args) == 0 {
		t.kind = kindUnit
	}
}

func (p *parser) label() ident {
	if p.sees(tokenString) {
		p.refuse("quoted field names", "use a plain name")
	}
	return p.ident("a field's name")
}

// effects = "!" "{" (name [ "[" anything "]" ] { "@" name "=" int }),* "}" .
func (p *parser) effects() *row {
	if !p.accept("!") {
		return nil
	}
	if !p.accept("{") {
		p.unexpected("`{`", "effects go in braces: `! {IO}`")
	}
	r := &row{}
	p.list("}", func() {
		for more := true; more; more = p.accept("|") {
			r.names = append(r.names, p.effect())
		}
	})
	return r
}

func (p *parser) effect() string {
	name := p.ident("an effect, such as `IO`")
	if p.sees("[") {
		p.skipBracketed()
	}
	for p.accept("@") {
		p.ident("a budget, such as `limit`")
		p.expect("=")
		if !p.accept(tokenInt) {
			p.unexpected("an integer", "")
		}
	}
	return name.text
}
