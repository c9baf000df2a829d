package ingle

import "github.com/proviso-verify/proviso/engine/internal/source"

var typeKeywords = map[string]kind{"struct": kindStruct, "enum": kindEnum, "interface": kindInterface, "type": kindNewtype}

func (p *parser) typeDecl() {
	start, d := p.pos, &typeDecl{}
	p.function = nil
	reason := p.declaration(false, func() {
		if !p.at("struct", "enum", "interface", "type") {
			d.shared = p.next().text == "rc"
			d.resource = !d.shared
		}
		d.kind = typeKeywords[p.next().text]
		d.name = p.name()
		p.typeBody(d)
	})
	d.node = p.since(p.tokens[start].span)
	if reason != "" {
		d.broken = reason
		if d.kind == kindEnum || d.name.text == "" {
			p.markUnread(start, reason)
		}
	}
	if d.name.text != "" {
		p.syntax.types = append(p.syntax.types, d)
	}
}

func (p *parser) typeBody(d *typeDecl) {
	switch d.kind {
	case kindStruct:
		p.structBody(d)
	case kindEnum:
		d.typeParams = p.typeParams()
		p.members(func() { d.variants = append(d.variants, p.variant()) })
	case kindInterface:
		d.methods = p.signatures(d)
	default:
		p.expect("=")
		d.base = p.typ()
		if p.at("where") {
			d.where = &clause{keyword: p.next(), expr: p.expr()}
		}
		p.endOfDecl()
	}
}

// endOfDecl checks that nothing more was meant of a declaration that no brace closes.
func (p *parser) endOfDecl() {
	t := p.peek(0)
	if !p.atBreak() && !p.startsDecl() && !t.is("let") && t.kind != tokenEnd || precedence(t) > 0 || t.is(".") || t.kind == tokenBad {
		p.expected("the end of the line")
	}
}

// members = "{" { member } "}" .
func (p *parser) members(member func()) {
	p.expect("{")
	for !p.accept("}") {
		p.refuseComma()
		member()
	}
}

func (p *parser) refuseComma() {
	if p.at(",") {
		p.fail("members are not separated by commas", "put each on a line of its own, or just a space between them")
	}
}

// variant = NAME ["(" field {"," field} ")"] .
func (p *parser) variant() variantSyntax {
	v := variantSyntax{name: p.name()}
	if p.continues("(") {
		p.list("(", ")", func() { v.fields = append(v.fields, p.field()) })
	}
	return v
}

func (p *parser) signatures(owner *typeDecl) (decls []*funcDecl) {
	p.members(func() {
		d := &funcDecl{owner: owner}
		p.signature(d)
		decls = append(decls, d)
	})
	return decls
}

// struct = "struct" NAME [tparams] ["implements" NAME {"," NAME}] "{" { field | fn | "invariant" expr } "}" .
func (p *parser) structBody(d *typeDecl) {
	indent := p.peek(0).indent
	if !p.structHeader(d) {
		return
	}
	for !p.accept("}") {
		// An unindented function with no receiver is the next declaration.
		isMethod := p.at("fn") && (p.peek(0).indent > indent || !p.atBreak() || p.takesSelf())
		switch {
		case isMethod:
			p.maybeMarked(func() { p.funcDecl(d) })
		case p.peek(0).kind == tokenEnd || p.startsDecl():
			if p.function != nil && p.function.broken != "" {
				d.broken = p.function.broken // its error took the brace with it
				return
			}
			p.failAt(source.CodeSyntax, d.name.at, "the `{` of `"+d.name.text+"` is never closed", "add a `}` after its last member")
		default:
			if reason := p.declaration(true, func() { p.fieldOrInvariant(d) }); reason != "" {
				d.broken = reason
			}
		}
	}
}

func (p *parser) fieldOrInvariant(d *typeDecl) {
	p.refuseComma()
	words := []string{"invariant"}
	if !p.peek(1).is(":") {
		if p.atClause(words) {
			d.invariants = append(d.invariants, p.clause())
			return
		}
		p.refuseMisspelt(words)
	}
	d.fields = append(d.fields, p.field())
}

// structHeader reads up to the opening brace, and reports whether there is one.
// It looks for that past an error too, so that the methods are still listed.
func (p *parser) structHeader(d *typeDecl) bool {
	start := p.pos
	reason := p.attempt(func() {
		d.typeParams = p.typeParams()
		for more := p.accept("implements"); more; more = p.accept(",") {
			d.implements = append(d.implements, p.interfaceName())
		}
		p.expect("{")
	})
	if reason == "" {
		return true
	}
	for !p.at("{") && !p.atBreak() && !p.startsDecl() && p.peek(0).kind != tokenEnd {
		p.next()
	}
	d.broken = reason
	p.markUnread(start, reason)
	return p.accept("{")
}

// takesSelf reports whether the signature that starts here has a receiver.
func (p *parser) takesSelf() bool {
	ahead := 1
	for t := p.peek(ahead); t.kind == tokenName || t.is("<", ">", ",", ":", "+", "(", "mut", "move"); t = p.peek(ahead) {
		ahead++
	}
	return p.peek(ahead).is("self")
}
