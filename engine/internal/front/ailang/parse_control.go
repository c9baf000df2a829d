package ailang

import "github.com/proviso-verify/proviso/engine/internal/source"

// block = "{" { (let | expr) sep } "}" . The brace at start has been read.
func (p *parser) block(start source.Span) expr {
	var statements []*statement
	for statements = p.ghostStatements(); !p.accept("}"); statements = append(statements, p.ghostStatements()...) {
		switch {
		case p.accept(";"):
		case p.sees(tokenEnd) || p.atNextDeclaration():
			p.fail(source.CodeSyntax, start, "this `{` is never closed", "add a `}` at the end of the block")
		default:
			statements = append(statements, p.statements()...)
		}
	}
	return &block{node: p.nodeSince(start), statements: statements}
}

// statements reads an expression, or a chain of lets.
func (p *parser) statements() (statements []*statement) {
	if p.seesAny("let", "letrec") {
		statements = p.letStatements()
	} else {
		statements = []*statement{{value: p.expr()}}
	}
	if !p.seesAny(";", "}") && !p.peek(0).startsLine {
		p.unexpected(afterStatement, "")
	}
	return statements
}

// atNextDeclaration reports whether what comes next can only be the next top-level declaration.
func (p *parser) atNextDeclaration() bool {
	return p.startsDeclaration() && !p.seesAny("let", "letrec") && p.atMargin()
}

// letChain reads lets for as long as each is followed by `in`, and then the
// body. The body is nil if the last has no `in`.
func (p *parser) letChain() (lets []*statement, body expr) {
	for p.seesAny("let", "letrec") {
		lets = append(lets, p.let())
		if !p.accept("in") {
			return lets, nil
		}
		lets = append(lets, p.ghostStatements()...)
	}
	return lets, p.branch()
}

// let = ("let" | "letrec") pattern [ ":" type ] "=" expr .
func (p *parser) let() *statement {
	s := &statement{recursive: p.next().kind == "letrec"}
	if p.seesWord("rec", tokenName) {
		p.fail(source.CodeSyntax, p.previous().span.To(p.peek(0).span), "expected a name after `let`", "write `letrec` as one word")
	}
	if p.sees(tokenName, "=") || p.sees(tokenName, ":") {
		s.pattern = namePattern(p.ident("a name")) // even if it is capitalised
	} else {
		s.pattern = p.pattern()
	}
	if p.accept(":") {
		s.annotation = p.typeExpr()
	}
	p.expect("=")
	if s.value = p.branch(); p.sees("?") {
		s.try = p.next()
	}
	return s
}

func (p *parser) letBlock(start source.Span, lets []*statement, body expr) expr {
	return &block{node: p.nodeSince(start), statements: append(lets, &statement{value: body})}
}

// letStatements reads a chain of lets in a block, where the last needs no `in`.
func (p *parser) letStatements() []*statement {
	start := p.peek(0).span
	lets, body := p.letChain()
	if body == nil {
		return lets
	}
	return []*statement{{value: p.letBlock(start, lets, body)}}
}

// letIn reads lets that are in no block. Each ends at `in`, `;` or a line break, and one expression follows the last.
func (p *parser) letIn() expr {
	start := p.peek(0).span
	var all []*statement
	for {
		lets, body := p.letChain()
		if all = append(all, lets...); body != nil {
			return p.letBlock(start, all, body)
		}
		if !p.accept(";") && !p.peek(0).startsLine || p.seesAny(tokenEnd, "}") || p.startsDeclaration() && p.atMargin() {
			p.unexpected("`in`", "")
		}
		all = append(all, p.ghostStatements()...)
	}
}

func (p *parser) refuseStatements(at source.Span) {
	p.fail(source.CodeUnsupported, at, notSupported("several statements without braces"), "put `{` and `}` around them, or use `let … in`")
}

// "if" expr "then" expr "else" expr
func (p *parser) ifExpr() expr {
	e := &ifExpr{node: node{span: p.peek(0).span}}
	for more := true; more; more = p.sees("if") && p.peek(0).comment == nil {
		keyword := p.next().span
		e.conditions = append(e.conditions, p.branch())
		if !p.accept("then") {
			p.unexpected("`then`", "write `if condition then a else b`")
		}
		e.branches = append(e.branches, p.branch())
		if !p.accept("else") {
			p.missingElse(keyword)
		}
	}
	e.branches = append(e.branches, p.branch())
	e.span = p.since(e.span)
	return e
}

func (p *parser) missingElse(keyword source.Span) {
	if !p.seesAny(";", "}", ")", ",") && !p.peek(0).startsLine {
		p.unexpected("`else`", "")
	}
	if p.elseFollows() {
		p.refuseStatements(p.peek(0).span)
	}
	p.fail(source.CodeSyntax, keyword, "this `if` has no `else`", "both branches are needed; `else ()` does nothing")
}

// elseFollows reports whether an `else` with no `if` comes before the enclosing bracket closes.
func (p *parser) elseFollows() bool {
	defer func(at int) { p.at = at }(p.at)
	for depth, ifs := 0, 0; depth >= 0 && !p.sees(tokenEnd) && !p.sees("func", tokenName) && (!p.startsDeclaration() || !p.atMargin()); depth += p.next().nesting() {
		switch {
		case depth > 0:
		case p.sees("if"):
			ifs++
		case p.sees("else"):
			if ifs--; ifs < 0 {
				return true
			}
		}
	}
	return false
}

// "match" expr "{" { pattern [ "if" expr ] "=>" expr [ "," ] } "}"
func (p *parser) match() expr {
	e := &matchExpr{keyword: p.next().span}
	e.subject = p.branch()
	p.accept("with")
	if !p.accept("{") {
		const hint = "write `match x { pattern => value, … }`"
		if p.previous().kind == "with" {
			p.fail(source.CodeUnsupported, p.previous().span, notSupported("`match … with` without braces"), hint)
		}
		p.unexpected("`{`", hint)
	}
	for !p.accept("}") {
		if len(e.arms) > 0 && p.previous().kind != "," && p.seesStatement() {
			p.refuseStatements(p.peek(0).span)
		}
		e.arms = append(e.arms, p.arm())
		p.accept(",")
	}
	e.span = p.since(e.keyword)
	return e
}

// seesStatement reports whether what comes next is a statement and can't be a pattern.
func (p *parser) seesStatement() bool {
	return p.seesAny(";", "let", "if", "match") || p.sees(tokenName, "(") && !isCapitalised(p.peek(0).text)
}

func (p *parser) arm() *arm {
	a := &arm{pattern: p.pattern()}
	if p.accept("if") {
		a.guard = p.expr()
	}
	if p.sees("|") {
		p.refuse("several patterns in one arm", "give each pattern an arm of its own")
	}
	p.expect("=>")
	a.body = p.branch()
	return a
}
