package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// function = ( §F | §AF | §MT | §AMT | §DEL ){id:Name[:vis[:modifiers]]} [ generics ] definition | §CTOR{id:vis} definition .
func (p *parser) function(kind funcKind) *funcDecl {
	tag, start := p.peek(), p.pos
	f := &funcDecl{kind: kind, ghost: tag.marked, async: tag.isTag("AF") || tag.isTag("AMT")}
	id, fields := p.heading(tag)
	switch {
	case kind == kindConstructor:
		if f.name = (name{node{tag.word}, constructorName}); len(fields) > 0 && !isModifierList(p.text(fields[0])) {
			id = p.text(fields[0])
		}
		f.modifiers = p.modifiers(fields)
	case len(fields) > 0:
		f.name, f.modifiers = p.declaredName(fields[0]), p.modifiers(fields[1:])
	}
	f.id = id
	f.problem = p.attempt(func() {
		defer p.begin()()
		if p.next(); kind != kindConstructor {
			requireFields(tag, 1, 5, "§"+tag.text+"{f001:Name:pub}")
		}
		if tag.isTag("OP") {
			if f.name = (name{node{fields[0]}, p.text(fields[0])}); !overloadable[f.name.text] {
				panic(refusal(fields[0], "a class's conversions and its operator `"+f.name.text+"`"))
			}
		} else if kind != kindConstructor {
			f.typeParams = p.generics(fields[0])
		}
		p.signature(f)
		p.definition(f, tag)
		p.end(tag, id, "/"+tag.text)
	})
	if f.problem != nil {
		p.pos = max(p.pos, start+1)
		p.resume(tag)
	}
	f.node = p.since(tag.span)
	f.hasContract = len(f.requires) > 0 || holdsContract(p.tokens[start:p.pos])
	return f
}

// definition = { header } { stmt } .
func (p *parser) definition(f *funcDecl, tag *token) {
	defer p.record(&f.usage)()
	p.isGhost = f.ghost
	for p.inside(tag) && p.header(f) {
	}
	f.body = p.block(tag)
	if p.isGhost = false; !p.closed && p.inside(tag) && f.kind != kindGetter && f.kind != kindSetter {
		panic(p.unexpected("a statement"))
	}
}

var overloadable = setOf("+ - * / % & | ^ << >> == != < <= > >=")

func holdsContract(tokens []token) bool {
	return anyTag(tokens, "Q", "S", "PROOF") ||
		slices.ContainsFunc(tokens, func(t token) bool { return (t.first || t.marked) && t.isWord("invariant", "decreases") })
}

// heading parts a declaration's optional id from its name and modifiers.
func (p *parser) heading(tag *token) (id string, rest []source.Span) {
	if n := len(tag.fields); n > 1 && (looksLikeID(p.text(tag.fields[0])) && n > 2 || !isModifierList(p.text(tag.fields[1]))) {
		return p.text(tag.fields[0]), tag.fields[1:]
	}
	return "", tag.fields
}

// declaredName is the name in a field, without its type parameters. It is read even if malformed.
func (p *parser) declaredName(field source.Span) name {
	written, _, _ := strings.Cut(p.text(field), "<")
	return name{node{source.Span{Start: field.Start, End: field.Start + len(written)}}, strings.Trim(written, "`")}
}

// generics = "<" name { "," name } ">" , inside the field of the name or after the tag.
func (p *parser) generics(field source.Span) []name {
	list := func(p *parser) (names []name) {
		for more := p.acceptSymbol("<"); more; more = p.acceptSymbol(",") {
			if p.peek().isWord("in", "out") && p.ahead(1).kind == tokenName {
				p.next()
			}
			names = append(names, p.name())
		}
		if names != nil {
			p.expectSymbol(">")
		}
		return names
	}
	return append(within(p, field, func(p *parser) []name {
		p.name()
		return list(p)
	}), list(p)...)
}

var (
	visibleWords  = setOf("pub public int internal")
	modifierWords = setOf(`pub public int internal priv pri private pro prot protected priv prot int st stat static abs abstract
		virt virtual over ovr override seal sealed partial struct readonly const req required new volatile async get set init`)
)

func modifierList(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' || r == '-' })
}

func isModifierList(text string) bool {
	return text == strings.ToLower(text) && !slices.ContainsFunc(modifierList(text), func(word string) bool { return !modifierWords[word] })
}

func (p *parser) modifiers(fields []source.Span) (m modifiers) {
	for _, field := range fields {
		for _, word := range modifierList(p.text(field)) {
			m.visible = m.visible || visibleWords[word]
			switch word {
			case "st", "stat", "static":
				m.static = true
			case "abs", "abstract":
				m.abstract = true
			case "virt", "virtual":
				m.virtual = true
			case "over", "ovr", "override":
				m.override = true
			case "const":
				m.static, m.frozen = true, true
			case "readonly":
				m.frozen = true
			case "partial":
				m.partial = true
			case "struct":
				m.isStruct = true
			}
		}
	}
	return m
}

// signature = "(" [ type ":" name [ ":" mode ] { "," ... } ] ")" [ "->" type ] .
func (p *parser) signature(f *funcDecl) {
	if open := p.peek().span; (!p.peek().first || !p.isStep()) && p.acceptSymbol("(") {
		p.brackets++
		for more := !p.peek().isSymbol(")"); more; more = p.acceptSymbol(",") {
			declared := param{typ: p.typeExpr()}
			if !p.acceptSymbol(":") || p.peek().kind == tokenName && scalarTypes[p.peek().text] != nil && !looksLikeType(p.text(declared.typ.span)) {
				panic(withHint(p.unexpected("a type, a colon and a name"), "a parameter is written type first, as in `i32:count`"))
			}
			if declared.name = p.name(); p.acceptSymbol(":") {
				declared.byRef = passesByRef(p.name())
			}
			p.parameter(f, declared, declared.typ.span)
		}
		p.closeBracket(open, ")")
	}
	if p.acceptSymbol("->") {
		f.result = p.typeExpr()
	}
}

func passesByRef(mode name) bool {
	if mode.text == "params" {
		panic(refusal(mode.span, "`params` parameters"))
	}
	return mode.text == "ref" || mode.text == "out"
}

// parameter adds a parameter, with the refinement `| expr` and the default `= expr` that may follow it.
func (p *parser) parameter(f *funcDecl, declared param, keyword source.Span) {
	if p.acceptSymbol("|") {
		f.requires = append(f.requires, clause{keyword: keyword, condition: p.expr(), subject: declared.name.text})
	}
	if p.acceptSymbol("=") {
		declared.fallback = p.expr()
	}
	f.params = append(f.params, declared)
}

// header = §I{type:name} | §O{type} | §E{codes} | §Q[{msg}] expr | §S[{msg}] expr | §WHERE ... | measure | use | chained | note .
func (p *parser) header(f *funcDecl) bool {
	defer p.begin()()
	tag := p.peek()
	p.margin = tag.indent
	switch {
	case tag.isWord("decreases"):
		f.measure = p.measure(f.measure)
	case tag.isWord("use"):
		f.uses = append(f.uses, p.use())
	case f.kind == kindConstructor && f.chained == nil && (tag.isTag("BASE") || tag.isTag("THIS")):
		f.chained = p.chainedCall(p.next())
	case tag.kind == tokenTag && headerTags[tag.text]:
		p.taggedHeader(f, p.next())
	default:
		return p.note()
	}
	return true
}

func (p *parser) taggedHeader(f *funcDecl, tag *token) {
	if tag.marked && !f.ghost && !tag.isTag("Q") && !tag.isTag("S") {
		panic(problemf(source.CodeContract, tag.keyword(), "%s is part of the program, so it can't be in a specification comment", tag))
	}
	switch tag.text {
	case "I":
		requireFields(tag, 2, 3, "§I{i32:count}")
		declared := param{name: within(p, tag.fields[1], (*parser).name), typ: within(p, tag.fields[0], (*parser).typeExpr)}
		if len(tag.fields) == 3 {
			declared.byRef = passesByRef(name{node{tag.fields[2]}, p.text(tag.fields[2])})
		}
		p.parameter(f, declared, tag.keyword())
	case "O":
		requireFields(tag, 1, 1, "§O{i32}")
		result := within(p, tag.fields[0], (*parser).typeExpr)
		if f.result != nil && p.text(f.result.span) != p.text(result.span) {
			panic(problemf(source.CodeDuplicate, tag.span, "this function already has another result type"))
		}
		f.result = result
	case "E":
		f.effects = append(f.effects, p.effects(tag)...)
	case "Q":
		f.requires = append(f.requires, p.clause(tag, tag.fields))
	case "S":
		f.ensures = append(f.ensures, p.clause(tag, tag.fields))
	case "WHERE":
		p.skipConstraint()
	}
}

// skipConstraint moves past what follows §WHERE. Each use of a generic is checked at its own types.
func (p *parser) skipConstraint() {
	for t := p.peek(); !t.first && t.kind != tokenEnd && t.kind != tokenTag; t = p.peek() {
		p.next()
	}
}

// chained = ( §BASE | §THIS ) { §A expr } [ closer ] .
func (p *parser) chainedCall(tag *token) *call {
	c := &call{target: name{node{tag.span}, strings.ToLower(tag.text)}, args: p.argumentList()}
	p.acceptTag("/" + tag.text)
	c.node = p.since(tag.span)
	return c
}

// measure = "decreases" expr { expr } .
func (p *parser) measure(earlier *measure) *measure {
	keyword := p.next()
	if earlier != nil {
		panic(withHint(problemf(source.CodeDuplicate, keyword.span, "there is already a `decreases` here"), "put the parts in one, as in `decreases a b`"))
	}
	m := &measure{keyword: keyword.span, marked: keyword.marked, parts: []expr{p.expr()}}
	for p.acceptSymbol(",") || p.startsExpr() && (!p.closed || !p.peek().first) {
		m.parts = append(m.parts, p.expr())
	}
	m.node = p.since(m.parts[0].at())
	return m
}

// use = "use" call .
func (p *parser) use() *use {
	keyword, before := p.next(), len(p.usage.mentions)
	e := p.expr()
	c, isCall := e.(*call)
	if !isCall {
		panic(withHint(problemf(source.CodeSyntax, e.at(), "`use` takes a call of a lemma"), "write it like `use §C{Lemma} §A x §/C`"))
	}
	return &use{p.since(keyword.span), c, slices.ContainsFunc(p.usage.mentions[before:], func(n name) bool { return n.head() == "result" })}
}

// effects splits §E's fields at commas, since a code may hold a colon.
func (p *parser) effects(tag *token) []name {
	if len(tag.fields) == 0 {
		return nil
	}
	var codes []name
	all := tag.fields[0].To(tag.fields[len(tag.fields)-1])
	start := all.Start
	for written := range strings.SplitSeq(p.text(all), ",") {
		if span := trim(written, start); span.Start < span.End {
			codes = append(codes, name{node{span}, p.text(span)})
		}
		start += len(written) + len(",")
	}
	return codes
}

// clause reads a condition. Its message is "text", message="text", or else the raw fields.
func (p *parser) clause(tag *token, message []source.Span) clause {
	c := clause{keyword: tag.keyword(), marked: tag.marked}
	if len(message) > 0 {
		all := message[0].To(message[len(message)-1])
		c.message = p.text(all)
		tokens := scan(p.file, all, nil)
		if len(tokens) > 2 && tokens[0].text == "message" && tokens[1].isSymbol("=") {
			tokens = tokens[2:]
		}
		if len(tokens) == 2 && len(tokens[0].pieces) == 1 {
			c.message = tokens[0].pieces[0].text
		}
	}
	c.condition = p.expr()
	c.node = p.since(tag.span)
	return c
}
