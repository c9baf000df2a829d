package ailang

import (
	"slices"
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var (
	unsupportedDeclarations = map[string]string{
		"class": "type classes", "instance": "type class instances", "extern": "`extern` functions",
		"test": "`test` blocks", "property": "`property` blocks", "properties": "`properties` blocks",
	}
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
		return unsupportedDeclarations[t.text] != "" && !p.peek(1).startsLine &&
			slices.Contains([]tokenKind{tokenName, tokenString, "func"}, p.peek(1).kind) || p.seesForeignFunc()
	}
	return false
}

func (p *parser) seesForeignFunc() bool {
	return p.sees(tokenName, tokenName, "(") && foreignFuncWords[p.peek(0).text]
}

// A draft is what has been read of one declaration.
type draft struct {
	value      *valueDecl
	typ        *typeDecl
	imports    bool
	isCode     bool // it is an expression, and declares nothing
	endsInside bool // it ends in an expression or a type, which stray text could belong to
}

// declaration reads one declaration, keeping what it can of a faulty one.
func (p *parser) declaration() {
	start := p.at
	p.depth, p.margin = 0, p.indentation(p.peek(0))
	var d draft
	reason := p.attempt(func() {
		p.anyDeclaration(&d)
		p.endDeclaration(&d)
	})
	if reason != "" {
		p.skipDeclaration(start)
		p.salvage(&d, p.tokens[start:p.at], reason)
	}
	if d.value != nil {
		d.value.span = p.since(p.tokens[start].span)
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
	if t.kind == tokenEnd || p.startsDeclaration() {
		return
	}
	if p.atMargin() && (d.value == nil && d.typ == nil || !d.endsInside && t.kind == tokenName && !p.peekOpensClause()) {
		return
	}
	switch {
	case p.seesAny("requires", "ensures") || p.seesWord("tests", "["):
		p.unexpected("a declaration", "a clause goes between the signature and the body")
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
		v.broken, v.body, v.tests = reason, nil, nil
		v.hasContract = slices.ContainsFunc(tokens, func(t token) bool { return t.kind == "requires" || t.kind == "ensures" })
		return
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

// decl = { annotation } [ "export" ] ( func | typedecl | let ) .
func (p *parser) anyDeclaration(d *draft) {
	switch {
	case p.accept("module"):
		p.path()
		return
	case p.seesWord("std", "/"):
		d.imports = true
		p.unexpected("`import`", "write `import` before the module's path")
	case p.accept("import"):
		d.imports = true
		p.importDecl()
		return
	}
	v := &valueDecl{unrollHint: p.annotations()}
	for p.seesAny("export", "pure") {
		v.exported = p.next().kind == "export" || v.exported
	}
	switch t := p.peek(0); {
	case p.accept("type"):
		p.typeDecl(d)
	case p.accept("let"), p.accept("letrec"):
		p.constant(d, v)
	case p.accept("func"):
		p.nameFunction(d, v)
		p.function(d, v)
	case p.seesWord("extern", "func"):
		p.at += 2
		p.nameFunction(d, v)
		p.fail(source.CodeUnsupported, t.span, notSupported(unsupportedDeclarations[t.text]), "")
	case p.seesForeignFunc():
		p.next()
		p.nameFunction(d, v)
		p.fail(source.CodeSyntax, t.span, "expected `func`, found `"+t.text+"`", "a function starts with `func`")
	case t.kind == tokenName && unsupportedDeclarations[t.text] != "":
		p.refuse(unsupportedDeclarations[t.text], "")
	case p.startsCode():
		d.isCode = !p.sees(tokenName, "(") // which could be a function that lacks its `func`
		p.refuseTopLevelCode()
	default:
		p.unexpected("a declaration", "a file holds `import`, `type`, `func` and `let`; code to run goes in `func main()`")
	}
}

// path reads the tokens of a module's path, which have no space between them.
func (p *parser) path() ident {
	first := p.peek(0)
	if first.startsLine || !p.seesAny(tokenName, tokenString, ".", "..") && !keywords[string(first.kind)] {
		p.unexpected("a module's path, such as `std/list`", "")
	}
	if p.next().kind == tokenString {
		return ident{first.text, first.span}
	}
	for p.peek(0).span.Start == p.previous().span.End && !p.seesAny("(", "{", ";", tokenEnd, tokenStray) {
		p.next()
	}
	span := p.since(first.span)
	return ident{p.file.Text[span.Start:span.End], span}
}

// import = "import" path [ "as" Name ] [ "(" (name [ "as" name ]),* ")" ] .
func (p *parser) importDecl() {
	d := &importDecl{path: p.path(), bare: true}
	if p.accept("as") {
		d.alias, d.bare = p.ident("a name for the module").text, false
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

// annotations skips any that come next, and returns the N of `@verify(depth: N)`.
func (p *parser) annotations() (depth int) {
	for p.accept("@") {
		name := p.ident("an annotation's name")
		if name.text == "verify" && p.sees("(", tokenName, ":", tokenInt) && p.peek(1).text == "depth" {
			const deepest = 1000
			n, _ := strconv.Atoi(p.peek(3).text) // the greatest int if out of range
			depth = min(n, deepest)
		}
		if p.sees("(") {
			p.skipBracketed()
		}
	}
	return depth
}

func (p *parser) typeParams() (params []ident) {
	if p.accept("[") {
		p.list("]", func() { params = append(params, p.ident("a type parameter")) })
	}
	return params
}

// typedecl = "type" Name [ "[" name,* "]" ] "=" ( [ "|" ] ctor { "|" ctor } | type ) [ deriving ] .
func (p *parser) typeDecl(d *draft) {
	t := &typeDecl{name: p.ident("the type's name")}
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
			if p.sees(tokenName) && p.peek(0).text != "Eq" {
				p.refuse("`deriving ("+p.peek(0).text+")`", "`==` and `show` work without it")
			}
			p.ident("`Eq`")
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
				p.at += 2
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
	d.value, d.endsInside = v, true
	if p.accept(":") {
		v.annotation = p.typeExpr()
	}
	p.expect("=")
	v.body = p.expr()
}

func (p *parser) nameFunction(d *draft, v *valueDecl) {
	v.name, v.signature = p.ident("the function's name"), &signature{}
	p.tree.values = append(p.tree.values, v)
	d.value = v
}

// func = "func" name [ "[" name,* "]" ] signature { clause } ( block | "=" expr ) .
func (p *parser) function(d *draft, v *valueDecl) {
	v.typeParams = p.typeParams()
	*v.signature = p.signature()
	for p.clause(v) {
	}
	v.hasContract = len(v.clauses) > 0
	switch {
	case p.accept("="):
		d.endsInside = true
		v.body = p.expr()
	case p.sees("{"):
		v.body = p.braces()
	case p.sees(tokenEnd) || p.startsDeclaration() || p.sees(";"):
		p.fail(source.CodeMissingBody, v.name.span, "`"+v.name.text+"` has no body", "add `{ … }` or `= …` after its signature and clauses")
	default:
		p.unexpected("a clause or the function's body", source.DidYouMean(p.peek(0).text, []string{"requires", "ensures", "tests"}))
	}
}

// signature = "(" (name [ ":" type ]),* ")" [ "->" type ] [ effects ] .
func (p *parser) signature() (s signature) {
	p.expect("(")
	p.list(")", func() {
		if p.seesAny("(", "[", "{") {
			p.refuse("patterns as parameters", "name the parameter, then take it apart with `let`")
		}
		param := &param{name: p.ident("a parameter's name")}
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

// clause = ("requires" | "ensures") "{" expr,* "}" | "tests" "[" expr,* "]" .
func (p *parser) clause(v *valueDecl) bool {
	switch {
	case p.seesAny("requires", "ensures"):
		keyword := p.next()
		if !p.accept("{") {
			p.unexpected("`{`", "conditions go in braces: `"+keyword.text+" { x > 0 }`")
		}
		p.list("}", func() {
			start := p.peek(0).span
			v.clauses = append(v.clauses, clause{core.SiteKind(keyword.text), keyword.span, p.expr(), p.since(start)})
		})
	case p.seesWord("tests", "["):
		p.at += 2
		v.tests = append(v.tests, p.exprs("]")...)
	case p.seesWord("properties", "["), p.seesWord("properties", "{"):
		p.refuse(unsupportedDeclarations["properties"], "state the property in `ensures`")
	case p.sees("!") && v.signature.effects == nil:
		v.signature.effects = p.effects()
	default:
		return false
	}
	return true
}
