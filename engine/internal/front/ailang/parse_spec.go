package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// inComment runs read on the specification comments before the next token, if
// there are any. What it leaves stays there.
func (p *parser) inComment(read func()) {
	t := p.peek(0)
	if t.comment == nil {
		return
	}
	tokens, at := p.tokens, p.at
	defer func() { p.tokens, p.at, p.commented = tokens, at, false }()
	p.tokens, p.at, p.commented, t.comment = t.comment, 0, true, nil
	if read(); !p.sees(tokenEnd) {
		t.comment = p.tokens[p.at:]
	}
}

func (p *parser) refuseUnreadComments(tokens []token) {
	for _, t := range tokens {
		if t.comment != nil {
			p.refuseComment(&t.comment[0])
		}
	}
}

const (
	misplacedClause    = "a clause goes between the signature and the body"
	misplacedStatement = "it goes before a statement or a whole expression, inside a function's body"
	misplacedInvariant = "an `invariant` goes just after its type; there are no loops"
)

var commentPlaces = map[string]string{
	"requires": misplacedClause, "ensures": misplacedClause, "decreases": misplacedClause,
	"assert": misplacedStatement, "use": misplacedStatement, "let": misplacedStatement,
	"invariant": misplacedInvariant, "func": "a specification function goes at the top level",
}

// refuseComment fails at the first token of a specification that can't stand where it does.
func (p *parser) refuseComment(first *token) {
	if hint := commentPlaces[first.text]; hint != "" {
		p.fail(source.CodeMisplaced, first.span, "`"+first.text+"` can't stand here", hint)
	}
	hint := source.DidYouMean(first.text, specOpeners)
	if hint == "" {
		hint = "a specification opens with one of `" + strings.Join(specOpeners, "`, `") + "`"
	}
	p.fail(source.CodeSyntax, first.span, "expected a specification, found `"+first.text+"`", hint)
}

// statesContract reports whether tokens that didn't parse hold a contract, or a misspelt one.
func statesContract(tokens []token) bool {
	for i, t := range tokens {
		opensBraces := i+1 < len(tokens) && tokens[i+1].kind == "{"
		misspelt := t.kind == tokenName && opensBraces && source.DidYouMean(t.text, []string{"requires", "ensures"}) != ""
		if t.kind == "requires" || t.kind == "ensures" || misspelt || statesContract(t.comment) ||
			t.kind == tokenName && (t.text == "assert" || t.text == "decreases") {
			return true
		}
	}
	return false
}

// declaresAssert reports whether the tokens declare or import the name `assert`.
func declaresAssert(tokens []token) bool {
	for i, t := range tokens[:len(tokens)-1] {
		if t.kind == tokenName && t.text == "assert" &&
			(i > 0 && tokens[i-1].kind == "func" || slices.Contains([]tokenKind{",", ")", "=", ":", "."}, tokens[i+1].kind)) {
			return true
		}
	}
	return false
}

var clauseWords = strings.Fields("requires ensures decreases use tests properties")

func (p *parser) seesClause() bool {
	return p.seesAny("requires", "ensures") || p.seesWord("decreases", "{") || p.seesWord("tests", "[") || p.seesWord("properties", "[")
}

func (p *parser) clauses(v *valueDecl) {
	for more := true; more; more = p.clause(v) {
		p.inComment(func() { p.clauses(v) })
	}
}

// clause = ("requires" | "ensures" | "decreases") "{" expr,* "}" | use | ("tests" | "properties") "[" expr,* "]" .
func (p *parser) clause(v *valueDecl) bool {
	switch t := p.peek(0); {
	case p.seesAny("requires", "ensures"):
		v.hasContract = true
		v.clauses = append(v.clauses, p.conditions(core.SiteKind(t.text))...)
	case t.kind == tokenName && t.text == "decreases":
		v.hasContract = true
		p.measure(v)
	case p.seesUse():
		v.uses = append(v.uses, p.lemmaUse())
	case p.commented && !v.ghost:
		return false
	case p.seesWord("tests", "["):
		p.at += 2
		v.rows = append(v.rows, p.exprs("]")...)
	case p.seesWord("properties", "["):
		p.at += 2
		p.list("]", func() {
			property := newTest(ident{"property of " + v.name.text, p.peek(0).span}, testProperty, v)
			p.property(property)
			p.tree.tests = append(p.tree.tests, property)
		})
	case p.sees("!") && v.signature.effects == nil:
		v.signature.effects = p.effects()
	default:
		return false
	}
	return true
}

// openClause reads a clause's keyword and its brace.
func (p *parser) openClause(example string) *token {
	keyword := p.next()
	if !p.accept("{") {
		p.unexpected("`{`", "it goes in braces: `"+keyword.text+" { "+example+" }`")
	}
	return keyword
}

func (p *parser) conditions(kind core.SiteKind) (clauses []*clause) {
	keyword := p.openClause("x > 0")
	p.list("}", func() {
		c := p.condition(kind, keyword)
		clauses = append(clauses, &c)
	})
	return clauses
}

func (p *parser) condition(kind core.SiteKind, keyword *token) clause {
	start := p.peek(0).span
	return clause{kind, keyword.span, p.expr(), p.since(start), p.commented}
}

func (p *parser) measure(v *valueDecl) {
	keyword := p.openClause("n")
	if v.measure != nil {
		p.fail(source.CodeDuplicate, keyword.span, "`"+v.name.text+"` has a `decreases` already", "give one, with all its parts: `decreases { a, b }`")
	}
	if p.sees("}") {
		p.unexpected("a measure", "")
	}
	m := &measureClause{keyword: keyword.span, span: p.peek(0).span, hint: p.commented}
	p.list("}", func() { m.parts, m.span = append(m.parts, p.expr()), p.since(m.span) })
	v.measure = m
}

// invariant = "invariant" "{" expr,* "}" . It belongs to the type just before it.
func (p *parser) invariant(d *draft) {
	var last *typeDecl
	if n := len(p.tree.types); n > 0 {
		last = p.tree.types[n-1]
	}
	if n := len(p.tree.values); last == nil || n > 0 && !p.tree.values[n-1].ghost && p.tree.values[n-1].span.Start > last.span.Start {
		d.isCode = true
		p.refuseComment(p.peek(0))
	}
	d.isCode, d.invariantOf = true, last
	last.invariants = append(last.invariants, p.conditions(core.SiteRequires)...)
}

// ghostStatements reads the commented statements before the next token.
func (p *parser) ghostStatements() (ghosts []*statement) {
	p.inComment(func() {
		for p.seesAny("let", "letrec") || p.seesAssertion() || p.seesUse() {
			ghosts = append(ghosts, p.statements()...)
			p.accept(";")
		}
	})
	for _, s := range ghosts {
		s.ghost = true
	}
	return ghosts
}

func (p *parser) seesAssertion() bool {
	t := p.peek(0)
	return t.kind == tokenName && t.text == "assert" && (p.commented || !p.ownAssert)
}

// "assert" expr
func (p *parser) assertion() expr {
	keyword := p.next()
	if p.value != nil && p.value.test == notTest {
		p.value.hasContract = true
	}
	c := p.condition(core.SiteAssert, keyword)
	return &assertion{p.nodeSince(keyword.span), c}
}

func (p *parser) seesUse() bool { return p.seesWord("use", tokenName) && !p.peek(1).startsLine }

// use = "use" call .
func (p *parser) lemmaUse() *lemmaUse {
	keyword := p.next()
	e := p.postfix()
	call, ok := e.(*postfix)
	if !ok || call.suffixes[len(call.suffixes)-1].label.text != "" {
		p.fail(source.CodeSyntax, spanOf(e), "expected a call after `use`", "name the lemma and its arguments, as in `use appendNil(xs)`")
	}
	return &lemmaUse{node: p.nodeSince(keyword.span), call: call}
}

func (p *parser) seesExists() bool {
	return p.seesWord("exists", tokenName) && !p.peek(1).startsLine && (p.peek(2).kind == ":" || p.peek(2).kind == "in")
}

// ("forall" | "exists") name ( ":" expr ".." expr | "in" expr ) "=>" expr
func (p *parser) quantifier() expr {
	keyword := p.next()
	overRange := "give a range, as in `" + keyword.text + " i: 0..n => …`, or a list, as in `" + keyword.text + " x in xs => …`"
	if p.sees("(") {
		p.fail(source.CodeUnsupported, keyword.span, notSupported("`forall` over a type, outside a `property`"), overRange)
	}
	e := &quantifier{exists: keyword.kind != "forall", variable: p.ident("a name")}
	switch {
	case p.accept("in"):
		e.collection = p.expr()
	case p.accept(":"):
		if e.lo = p.expr(); !p.accept("..") {
			p.unexpected("`..`", overRange)
		}
		e.hi = p.expr()
	default:
		p.unexpected("`:` or `in`", overRange)
	}
	p.expect("=>")
	e.body = p.branch()
	e.span = p.since(keyword.span)
	return e
}
