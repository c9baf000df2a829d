package ailang

import (
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var (
	unsupportedDeclarations = map[string]string{"class": "type classes", "instance": "type class instances"}
	// foreignFuncWords are read as `func`, after an error, so that the function is still listed.
	foreignFuncWords = wordSet("fn fun def function")
)

func (p *parser) startsDeclaration() bool {
	switch t := p.peek(0); t.kind {
	case "module", "import", "export", "let", "letrec":
		return true
	case "pure":
		return p.sees("pure", "func") || p.sees("pure", "export")
	case "func", "type", "@":
		return p.peek(1).kind == tokenName
	case tokenName:
		return unsupportedDeclarations[t.text] != "" && !p.peek(1).startsLine && p.peek(1).kind == tokenName ||
			p.seesTest() || p.seesWord("extern", "func") || p.seesWord("invariant", "{") && p.atMargin() || p.seesForeignFunc()
	}
	return false
}

func (p *parser) seesForeignFunc() bool {
	return p.sees(tokenName, tokenName, "(") && foreignFuncWords[p.peek(0).text]
}

// A draft is what has been read of one declaration.
type draft struct {
	value       *valueDecl
	typ         *typeDecl
	invariantOf *typeDecl
	imports     bool
	isCode      bool // it is an expression, and declares nothing
	endsInside  bool // it ends in an expression or a type, which stray text could belong to
}

// declaration reads one declaration, keeping what it can of a faulty one.
func (p *parser) declaration() {
	start := p.at
	p.depth, p.margin, p.value = 0, p.peek(0).indent, nil
	var d draft
	reason := p.attempt(func() {
		p.anyDeclaration(&d)
		p.refuseUnreadComments(p.tokens[start:p.at])
		p.endDeclaration(&d)
	})
	if reason != "" {
		p.skipDeclaration(start)
		p.salvage(&d, p.tokens[start:p.at], reason)
	}
	if d.value != nil {
		d.value.span = p.since(p.tokens[start].span)
	}
	if d.typ != nil && d.typ.span.IsZero() {
		d.typ.span = p.since(p.tokens[start].span)
	}
}

// endDeclaration fails if what follows could be meant as more of the declaration.
func (p *parser) endDeclaration(d *draft) {
	p.accept(";")
	t := p.peek(0)
	if d.value != nil && d.value.isFunction() && p.seesAny("let", "letrec") && !p.atMargin() {
		if d.endsInside {
			p.refuseStatements(t.span)
		}
		p.unexpected("a declaration", "the `}` before this ends the function")
	}
	if t.kind == tokenEnd || p.startsDeclaration() || d.value == nil && p.seesWord("invariant", "{") {
		return
	}
	if p.atMargin() && (d.value == nil && d.typ == nil || !d.endsInside && t.kind == tokenName && !p.peekOpensClause()) {
		return
	}
	switch {
	case p.seesClause():
		p.unexpected("a declaration", misplacedClause)
	case p.sees("in") && d.value != nil && !d.value.isFunction():
		p.refuseTopLevelCode()
	case p.atMargin() && p.startsCode() && !p.seesWord("std", "/"):
		if d.value == nil {
			return // it can't be more of a type, so it is refused on its own
		}
		p.refuseTopLevelCode()
	}
	p.unexpected("a declaration", "")
}

// startsCode reports whether what comes next is plainly an expression, and not a misspelt declaration.
func (p *parser) startsCode() bool {
	if p.sees(tokenName) {
		return p.peek(1).kind == "(" && !isCapitalised(p.peek(0).text) || precedence(p.peek(1).kind) > 0
	}
	return p.seesLiteral() || p.seesAny("match", "if", tokenHead)
}

func (p *parser) refuseTopLevelCode() {
	p.refuse("an expression at the top level", "move it into `func main()`")
}

// peekOpensClause reports whether the next name could be a misplaced or misspelt clause.
func (p *parser) peekOpensClause() bool { return p.sees(tokenName, "{") || p.sees(tokenName, "[") }

// salvage marks a declaration as broken, and notes what its tokens may have declared.
func (p *parser) salvage(d *draft, tokens []token, reason string) {
	if v := d.value; v != nil {
		v.broken, v.body, v.rows = reason, nil, nil
		v.hasContract = v.hasContract || statesContract(tokens)
		return
	}
	if d.invariantOf != nil {
		d.invariantOf.brokenInvariant = reason
	}
	if d.isCode {
		return
	}
	if d.typ != nil {
		d.typ.broken = reason
	}
	for i, t := range tokens {
		if t.kind == tokenName && (d.imports || i <= 2 || isCapitalised(t.text)) {
			p.tree.lost = append(p.tree.lost, lostName{t.text, reason, d.imports || d.typ != nil && isCapitalised(t.text)})
		}
	}
}

// decl = { annotation } [ "export" ] ( import | func | typedecl | let ) | test | invariant .
func (p *parser) anyDeclaration(d *draft) {
	switch {
	case p.seesWord("invariant", "{"):
		p.invariant(d)
		return
	case p.commented:
	case p.accept("module"):
		p.tree.path = p.path().text
		return
	case p.seesWord("std", "/"):
		d.imports = true
		p.unexpected("`import`", "write `import` before the module's path")
	case p.seesTest():
		p.test(d)
		return
	}
	v := &valueDecl{ghost: p.commented}
	p.annotations(v)
	for p.seesAny("export", "pure") {
		v.exported = p.next().kind == "export" || v.exported
	}
	switch t := p.peek(0); {
	case p.accept("let"), p.accept("letrec"):
		p.constant(d, v)
	case p.accept("func"):
		p.nameFunction(d, v)
		p.function(d, v)
	case p.commented:
		d.isCode = true
		p.refuseComment(t)
	case p.accept("import"):
		d.imports = true
		p.importDecl(v.exported)
	case p.accept("type"):
		p.typeDecl(d, v.exported)
	case p.seesWord("extern", "func"):
		p.at += 2
		p.nameFunction(d, v)
		p.header(v)
		v.body = &unknownCall{node{span: v.name.span}}
	default:
		p.refuseDeclaration(d, v)
	}
}

func (p *parser) refuseDeclaration(d *draft, v *valueDecl) {
	switch t := p.peek(0); {
	case p.seesForeignFunc():
		p.next()
		p.nameFunction(d, v)
		p.fail(source.CodeSyntax, t.span, "expected `func`, found `"+t.text+"`", "a function starts with `func`")
	case t.kind == tokenName && unsupportedDeclarations[t.text] != "":
		p.refuse(unsupportedDeclarations[t.text], "")
	case p.startsCode():
		d.isCode = !p.sees(tokenName, "(") // which could be a function that lacks its `func`
		p.refuseTopLevelCode()
	}
	p.unexpected("a declaration", "a file holds `import`, `type`, `func` and `let`; code to run goes in `func main()`")
}

// path reads the tokens of a module's path, which have no space between them.
func (p *parser) path() ident {
	first := p.peek(0)
	if first.startsLine || !p.seesAny(tokenName, tokenString, ".", "..") && !keywords[string(first.kind)] {
		p.unexpected("a module's path, such as `std/list`", "")
	}
	var text strings.Builder
	text.WriteString(p.next().text)
	for first.kind != tokenString && p.peek(0).glued && !p.seesAny("(", "{", ";", tokenStray) {
		text.WriteString(p.next().text)
	}
	return ident{text.String(), p.since(first.span)}
}

// import = "import" path [ "as" Name ] [ "(" (name [ "as" name ]),* ")" ] .
func (p *parser) importDecl(exported bool) {
	d := &importDecl{path: p.path(), bare: true, exported: exported}
	if p.accept("as") {
		d.alias, d.bare = p.ident("a name for the module"), false
	}
	if p.accept("(") {
		d.bare = false
		p.list(")", func() {
			name := p.ident("a name to import")
			as := name
			if p.accept("as") {
				as = p.ident("a new name")
			}
			d.names = append(d.names, importedName{name, as})
		})
	}
	p.tree.imports = append(p.tree.imports, d)
}

// annotations skips any that come next, but for `@verify(depth: N)` and the library's, such as `@fault("…")`.
func (p *parser) annotations(v *valueDecl) {
	for p.accept("@") {
		switch name := p.ident("an annotation's name"); {
		case name.text == "verify" && p.sees("(", tokenName, ":", tokenInt) && p.peek(1).text == "depth":
			const deepest = 1000
			n, _ := strconv.Atoi(p.peek(3).text) // the greatest int if out of range
			v.unrollHint = min(n, deepest)
		case faultKinds[name.text] != "" && p.sees("(", tokenString):
			v.fault = fault{name.text, p.peek(1).text}
		}
		if p.sees("(") {
			p.skipBracketed()
		}
	}
}

func (p *parser) typeParams() (params []ident) {
	if p.accept("[") {
		p.list("]", func() { params = append(params, p.ident("a type parameter")) })
	}
	return params
}

// typedecl = "type" Name [ "[" name,* "]" ] "=" ( [ "|" ] ctor { "|" ctor } | type ) [ deriving ] .
func (p *parser) typeDecl(d *draft, exported bool) {
	t := &typeDecl{name: p.ident("the type's name"), exported: exported}
	p.tree.types = append(p.tree.types, t)
	d.typ, d.endsInside = t, true
	t.params = p.typeParams()
	p.expect("=")
	if p.accept("|") || p.sees(tokenName, "|") || p.sees(tokenName, "(") && !p.peek(1).startsLine {
		for more := true; more; more = p.accept("|") {
			t.constructors = append(t.constructors, p.constructor())
		}
	} else {
		t.alias = p.typeExpr()
	}
	if p.accept("deriving") {
		p.expect("(")
		p.list(")", func() {
			switch class := p.ident("`Eq` or `Json`"); class.text {
			case "Eq", "Show":
			case "Json":
				t.derivesJSON = class.span
			default:
				p.fail(source.CodeUnsupported, class.span, notSupported("`deriving ("+class.text+")`"), "`==` and `show` work without it")
			}
		})
	}
}

// ctor = Name [ "(" ([ name ":" ] type),* ")" ] .
func (p *parser) constructor() constructorDecl {
	c := constructorDecl{name: p.ident("a constructor")}
	if !isCapitalised(c.name.text) {
		p.fail(source.CodeSyntax, c.name.span, "`"+c.name.text+"` can't be a constructor", "a constructor starts with a capital letter")
	}
	if p.accept("(") {
		p.list(")", func() {
			if p.sees(tokenName, ":") {
				c.labels = append(c.labels, p.next().text)
				p.next()
			}
			c.fields = append(c.fields, p.typeExpr())
		})
	}
	return c
}

func (p *parser) constant(d *draft, v *valueDecl) {
	if p.seesAny("(", "{") {
		p.refuse("a pattern in a top-level `let`", "give each value a `let` of its own")
	}
	v.name = p.ident("the constant's name")
	p.tree.values = append(p.tree.values, v)
	p.value, d.value, d.endsInside = v, v, true
	if p.accept(":") {
		v.annotation = p.typeExpr()
	}
	p.expect("=")
	v.body = p.expr()
}

func (p *parser) nameFunction(d *draft, v *valueDecl) {
	v.name, v.signature = p.ident("the function's name"), &signature{}
	p.tree.values = append(p.tree.values, v)
	p.value, d.value = v, v
}

// func = "func" name [ "[" name,* "]" ] signature { clause } ( block | "=" expr ) .
func (p *parser) function(d *draft, v *valueDecl) {
	p.header(v)
	switch {
	case p.accept("="):
		d.endsInside = true
		v.body = p.expr()
	case p.sees("{"):
		v.body = p.braces()
	case p.sees(tokenEnd) || p.startsDeclaration() || p.sees(";"):
		p.fail(source.CodeMissingBody, v.name.span, "`"+v.name.text+"` has no body", "add `{ … }` or `= …` after its signature and clauses")
	default:
		p.unexpected("a clause or the function's body", check.KeywordHint(p.peek(0).text, clauseWords...))
	}
}

// header reads what comes between a function's name and its body.
func (p *parser) header(v *valueDecl) {
	v.typeParams = p.typeParams()
	*v.signature = p.signature(nil)
	p.clauses(v)
}

// signature = "(" (param [ ":" type ]),* ")" [ "->" type ] [ effects ] .
func (p *parser) signature(lets *[]*statement) (s signature) {
	p.expect("(")
	p.list(")", func() {
		param := p.param(lets)
		if p.accept(":") {
			param.annotation = p.typeExpr()
		}
		s.params = append(s.params, param)
	})
	if p.sees(":") {
		p.unexpected("`->`", "the result's type follows `->`")
	}
	if p.accept("->") {
		s.result = p.typeExpr()
	}
	s.effects = p.effects()
	return s
}

// param reads a name or, if there are lets to add to, a pattern: that stands for
// a parameter which the body starts by taking apart.
func (p *parser) param(lets *[]*statement) *param {
	if !p.seesAny("(", "[", "{") {
		return &param{name: p.ident("a parameter's name")}
	}
	if lets == nil {
		p.refuse("a pattern as a parameter of a top-level function", "name the parameter, then take it apart with `let`")
	}
	parts := p.patternAtom()
	name := "argument " + strconv.Itoa(len(*lets)+1) // the space keeps it apart from the reader's names
	*lets = append(*lets, &statement{pattern: parts, value: &nameExpr{node: node{span: parts.span}, name: name}})
	return &param{name: ident{name, parts.span}}
}
