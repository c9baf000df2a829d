package ingle

import (
	"cmp"
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// file = { fn | struct | enum | const | newtype | extern | iface | import } .
func (p *parser) parseFile() *fileSyntax {
	for p.peek(0).kind != tokenEnd {
		switch t := p.peek(0); {
		case t.is("fn"):
			p.maybeMarked(func() { p.funcDecl(nil) })
		case t.is("let"):
			p.maybeMarked(p.constDecl)
		case t.marked:
			p.strayText()
		case t.is("struct", "enum", "interface", "type"), p.modifiesStruct(0):
			p.typeDecl()
		case t.is("extern"):
			p.externBlock()
		case t.is("import"):
			p.importDecl()
		default:
			p.strayText()
		}
	}
	return p.syntax
}

func (p *parser) modifiesStruct(ahead int) bool {
	t := p.peek(ahead)
	return (t.isName("rc") || t.isName("resource")) && p.peek(ahead+1).is("struct")
}

// startsDecl reports whether the next tokens can only open a declaration.
func (p *parser) startsDecl() bool {
	return p.at("fn", "struct", "enum", "interface", "type") && p.peek(1).kind == tokenName ||
		p.at("import", "extern") && p.peek(1).kind == tokenQuote || p.modifiesStruct(0)
}

// declaration runs parse. After a syntax error it skips to the next declaration,
// or to the end of the struct if inside one, and returns the reason.
func (p *parser) declaration(inStruct bool, parse func()) (reason string) {
	start := p.pos
	if reason = p.attempt(parse); reason == "" {
		return ""
	}
	indent, braces := p.tokens[start].indent, 0
	resumeFrom := max(p.pos, start+1)
	for p.pos = start; p.peek(0).kind != tokenEnd; p.pos++ {
		t := p.peek(0)
		// Braces may be what is wrong, so indentation gets a say too.
		outside := braces <= 0 || t.indent <= indent
		closesStruct := inStruct && t.is("}") && (braces == 0 && t.indent == indent || t.indent < indent)
		constant := !inStruct && t.is("let") && braces <= 0 && t.afterBreak && t.indent == 0
		field := inStruct && braces <= 0 && t.kind == tokenName && p.peek(1).is(":") && (t.afterBreak && t.indent <= indent || p.pos > 0 && p.tokens[p.pos-1].is("}"))
		if p.pos >= resumeFrom && (outside && p.startsDecl() || closesStruct || constant || field) {
			break
		}
		braces += braceStep(t)
	}
	return reason
}

func braceStep(t *token) int {
	switch {
	case t.is("{"):
		return 1
	case t.is("}"):
		return -1
	}
	return 0
}

// markUnread notes that the names between start and here may have been meant as declarations.
func (p *parser) markUnread(start int, reason string) {
	for _, t := range p.tokens[start:p.pos] {
		if t.kind == tokenName {
			p.syntax.unread[t.text] = reason
		}
	}
}

var strayHints = map[string]string{
	"var":       "there is no top-level `var`; use `let` for a constant, or move it into a function",
	"}":         "there is one closing brace too many above",
	"requires":  "a contract goes between the signature and the body",
	"ensures":   "a contract goes between the signature and the body",
	"decreases": "a measure goes between the signature and the body",
	"invariant": "it goes inside a `struct`, or in the first lines of a loop's body",
	"func":      "a function starts with `fn`",
	"function":  "a function starts with `fn`",
	"def":       "a function starts with `fn`",
	"const":     "a constant starts with `let`",
}

// strayText skips what is no declaration. If it looks like the rest of the
// function before it, or the contract of the one after, that was not read as meant.
func (p *parser) strayText() {
	start, first := p.pos, p.peek(0)
	reason := p.declaration(false, func() {
		hint := cmp.Or(strayHints[first.text], check.KeywordHint(first.text, "fn", "struct", "enum", "interface", "import", "extern", "type", "let"))
		switch {
		case hint != "":
		case first.marked:
			hint = "outside a function, a specification comment holds a `fn` or a `let`"
		default:
			hint = "statements go inside a function, such as `fn main() { ... }`"
		}
		p.fail("expected a declaration, found "+first.describe(), hint)
	})
	p.markUnread(start, reason)
	p.blameLastFunction(start, reason)
	if first.opensClause() && p.at("fn") && p.followsDirectly(p.pos) {
		p.strayClause = reason
	}
}

// followsDirectly reports whether no empty line comes between a token and the one before it.
func (p *parser) followsDirectly(i int) bool {
	return i > 0 && p.file.Line(p.tokens[i].span.Start) <= p.file.Line(p.tokens[i-1].span.Start)+1
}

func (p *parser) blameLastFunction(start int, reason string) {
	if p.function == nil || p.function.broken != "" {
		return
	}
	braces, belongs := 0, p.tokens[start].is("else", "{") || p.tokens[start].opensClause()
	for i := start; i < p.pos && !belongs; i++ {
		braces += braceStep(&p.tokens[i])
		belongs = braces < 0
	}
	if belongs {
		p.function.broken = reason
		p.function.hasContract = p.function.hasContract || p.mentionsContract(start)
	}
}

// mentionsContract reports whether the tokens from start to here hold a clause or an assert.
func (p *parser) mentionsContract(start int) bool {
	for i := start; i < p.pos; i++ {
		t, after := &p.tokens[i], &p.tokens[i+1]
		if t.opensClause() || t.isName("assert") && after.is("(") || t.isName("invariant") {
			return true
		}
	}
	return false
}

// fn = sig { clause } block .
func (p *parser) funcDecl(owner *typeDecl) {
	start, d := p.pos, &funcDecl{owner: owner, ghost: p.marked, reassigned: map[string]bool{}}
	p.function, p.reassigned, p.hasContract = d, d.reassigned, false
	d.broken = p.declaration(owner != nil, func() {
		p.signature(d)
		d.clauses = p.clauses(functionClauses)
		p.refuseMisspelt(functionClauses)
		if p.peek(0).kind == tokenEnd || p.startsDecl() || p.at("}", "let") && p.peek(0).indent <= p.tokens[start].indent {
			p.failAt(source.CodeMissingBody, d.name.at, "`"+d.name.text+"` has no body", "add `{ ... }` after its signature and contract")
		}
		d.body = p.braces()
	})
	d.node = p.since(p.tokens[start].span)
	d.hasContract = p.hasContract || d.broken != "" && p.mentionsContract(start)
	if p.strayClause != "" {
		d.broken, d.hasContract = p.strayClause, true
	}
	p.reassigned, p.strayClause = map[string]bool{}, ""
	if d.name.text == "" {
		p.markUnread(start, d.broken)
		return
	}
	p.syntax.funcs = append(p.syntax.funcs, d)
	if owner != nil {
		owner.methods = append(owner.methods, d)
	}
}

// sig = "fn" NAME [tparams] "(" [param {"," param} [","]] ")" ["->" type] .
func (p *parser) signature(d *funcDecl) {
	p.expect("fn")
	d.name = p.name()
	d.typeParams = p.typeParams()
	mutable := 0
	p.list("(", ")", func() {
		if p.at("mut") {
			mutable++
			p.limitCount(mutable, "`mut` parameters")
		}
		d.params = append(d.params, p.param())
	})
	if p.at(":") || p.peek(0).kind == tokenName && !p.atBreak() && !p.atClause(functionClauses) {
		p.refuseMisspelt(functionClauses)
		p.fail("expected `->` or `{`, found "+p.peek(0).describe(), "the result's type follows an arrow: `fn f() -> int`")
	}
	d.result = p.resultType()
	d.hasHeader = true
}

// limitCount bounds the things that every call compares pair by pair.
func (p *parser) limitCount(n int, what string) {
	const most = 32
	if n > most {
		p.failAt(source.CodeLimit, p.peek(0).span, fmt.Sprintf("there are more than the limit of %d %s", most, what), "")
	}
}

// param = ["mut" | "move"] ("self" | NAME ":" type) .
func (p *parser) param() (param paramSyntax) {
	if p.at("mut", "move") {
		param.mode = p.next().text
	}
	if p.at("self") {
		param.name = p.next()
		return param
	}
	field := p.field()
	param.name, param.typ = field.name, field.typ
	return param
}

// field = NAME ":" type .
func (p *parser) field() fieldSyntax {
	name := p.name()
	if !p.accept(":") {
		p.fail("expected `:` and a type after `"+name.text+"`, found "+p.peek(0).describe(), "write the name first, then its type: `count: int`")
	}
	return fieldSyntax{name, p.typ()}
}

// tparams = "<" NAME [":" NAME {"+" NAME}] {"," ...} ">" .
func (p *parser) typeParams() (params []typeParamSyntax) {
	if !p.at("<") {
		return nil
	}
	p.angled(func() {
		p.limitCount(len(params)+1, "type parameters")
		param := typeParamSyntax{name: p.name()}
		for more := p.accept(":"); more; more = p.accept("+") {
			p.limitCount(len(param.bounds)+1, "bounds")
			param.bounds = append(param.bounds, p.interfaceName())
		}
		params = append(params, param)
	})
	return params
}

// const = "let" NAME [":" type] "=" expr .
func (p *parser) constDecl() {
	start, d := p.pos, &constDecl{ghost: p.marked}
	d.broken = p.declaration(false, func() {
		p.next()
		d.name = p.name()
		if p.accept(":") {
			d.typ = p.typ()
		}
		p.expect("=")
		d.value = p.expr()
		p.endOfDecl()
	})
	if d.broken != "" {
		p.blameLastFunction(start, d.broken)
	}
	if d.name.text != "" {
		p.syntax.consts = append(p.syntax.consts, d)
	}
}

// extern = "extern" STRING "{" { sig } "}" .
func (p *parser) externBlock() {
	start := p.pos
	p.function = nil
	reason := p.declaration(false, func() {
		p.next()
		if abi := p.plainString(); abi.text != "c" {
			p.failAt(source.CodeUnsupported, abi.at, "`extern \""+abi.text+"\"` is not supported", "only `extern \"c\"` is")
		}
		p.syntax.externs = append(p.syntax.externs, p.signatures(nil)...)
	})
	if reason != "" {
		p.markUnread(start, reason)
	}
}

// import = "import" STRING "as" NAME .
func (p *parser) importDecl() {
	start, d := p.pos, &importDecl{}
	p.function = nil
	d.broken = p.declaration(false, func() {
		p.next()
		d.path = p.plainString()
		if !p.accept("as") {
			p.failAt(source.CodeSyntax, d.path.at, "an import needs a name", "write `import \"std/string\" as str`")
		}
		d.alias = p.name()
	})
	if d.broken != "" {
		p.markUnread(start, d.broken)
		return
	}
	p.syntax.imports = append(p.syntax.imports, d)
}

func (p *parser) plainString() ident {
	if p.peek(0).kind != tokenQuote {
		p.expected("a string")
	}
	e := p.stringLiteral()
	text, plain := e.(*textLit)
	if !plain {
		p.failAt(source.CodeSyntax, e.span(), "this string can't hold an interpolation", "write `\\{` for a plain brace")
	}
	return ident{text.node, text.text}
}
