package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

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

// tatom = ( [ Name "." ] name [ "[" type,* "]" ] | "[" type "]" | record ) { label } .
func (p *parser) typeAtom() *typeExpr {
	t := &typeExpr{span: p.peek(0).span}
	switch {
	case p.accept("["):
		t.kind, t.args = kindList, []*typeExpr{p.typeExpr()}
		p.expect("]")
	case p.accept("{"):
		p.recordType(t)
	default:
		if t.kind, t.name = kindData, p.ident("a type"); p.sees(".", tokenName) && p.peek(0).glued {
			p.next()
			t.module, t.name = t.name, p.ident("a type")
		}
		if p.accept("[") {
			p.list("]", func() { t.args = append(t.args, p.typeExpr()) })
		}
	}
	p.skipFlowLabels(t.name.text)
	t.span = p.since(t.span)
	return t
}

// label = "<" name ">" | "{" "not" name "}" . Flow labels change nothing at run time.
func (p *parser) skipFlowLabels(typeName string) {
	if p.sees("<") && isCapitalised(typeName) && (!p.sees("<", tokenName, ">") || isTypeName(p.peek(1).text)) {
		p.fail(source.CodeSyntax, p.peek(0).span, "type arguments go in square brackets", "write `"+typeName+"[int]`")
	}
	if p.accept("<") {
		p.ident("a label")
		p.expect(">")
	}
	if !p.sees("{", "not", tokenName, "}") {
		return
	}
	// After bool this may be a function's body.
	follower := p.peek(4).kind
	if typeName != "bool" || slices.Contains([]tokenKind{",", ")", "]", "{", "=", "!", "requires", "ensures"}, follower) {
		p.at += 4
	}
}

func isTypeName(name string) bool {
	return scalars[name] != nil || isCapitalised(name) || len(name) == 1
}

// record = "{" (name ":" type),* [ "|" name | "..." ] "}" .
func (p *parser) recordType(t *typeExpr) {
	for !p.seesAny("}", "|", "...") {
		t.labels = append(t.labels, p.label())
		p.expect(":")
		t.args = append(t.args, p.typeExpr())
		if !p.accept(",") && !p.seesAny("}", "|", "...") {
			p.unexpected("`,` or `}`", "")
		}
	}
	if t.open = !p.sees("}"); p.accept("|") || p.accept("...") && p.sees(tokenName) {
		t.name = p.ident("a name for the other fields")
	}
	p.expect("}")
	if t.kind = kindRecord; len(t.args) == 0 && !t.open {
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
