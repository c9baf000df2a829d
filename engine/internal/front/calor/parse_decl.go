package calor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// file = [ §M{id:Name} ] { decl } END .
func parse(file *source.File, diags *source.Diagnostics) *module {
	p := &parser{file: file, diags: diags, tokens: scan(file.Text, source.Span{End: len(file.Text)})}
	if p.closed = anyTag(p.tokens, "/F", "/M"); !p.closed {
		checkLayout(file.Text, p.tokens)
	}
	m := &module{refused: map[string]*source.Diagnostic{}}
	if first := p.peek(); first.kind == tokenName && first.text == "module" && strings.Contains(file.Text, "→") && !strings.Contains(file.Text, "§") {
		report(diags, withHint(refusal(first.span, "keywords in place of tags, as in later versions of Calor,"), "write it with tags, as in `§M{m001:Name}`"))
		return m
	}
	if t := p.peek(); t.kind == tokenTag && (moduleTags[t.text] || !knownTags[t.text]) && anyTag(p.tokens, "M") {
		p.declarations(m) // what stands above the module
	}
	opener, id := p.peek(), ""
	if opener.isTag("M") && p.attempt(func() { id = p.moduleHeader(m) }) != nil {
		if opener.problem != nil && opener.problem.Code == source.CodeUnsupported {
			return m // the whole file is in the earliest syntax
		}
		p.resume(opener)
	}
	p.declarations(m)
	if cutShort := p.peek().kind == tokenEnd && len(m.functions) > 0 && m.functions[len(m.functions)-1].problem != nil; opener.isTag("M") && !cutShort {
		p.attempt(func() { p.end(opener, id, "/M") })
	}
	if t := p.peek(); t.isTag("M") {
		report(diags, refusal(t.span, "several modules in one file"))
	} else if t.kind != tokenEnd {
		report(diags, p.unexpected("the end of the file"))
	}
	return m
}

func (p *parser) moduleHeader(m *module) (id string) {
	tag := p.next()
	requireFields(tag, 1, 2, "§M{m001:Name}")
	id, fields := p.splitID(tag, 2)
	m.name = p.text(fields[0])
	return id
}

// decl = function | enum | §IV expr | note .
func (p *parser) declarations(m *module) {
	var previous *funcDecl
	for t := p.peek(); t.kind != tokenEnd && !t.isTag("/M") && !t.isTag("M"); t = p.peek() {
		last := previous
		previous = nil
		switch {
		case t.isTag("F"), t.isTag("AF"):
			previous = p.function()
			if previous.name.text != "" {
				m.functions = append(m.functions, previous)
			}
		case t.isTag("EN"):
			m.enums = append(m.enums, p.enum())
		case t.kind == tokenTag && (landmarkTags[t.text] || moduleTags[t.text]):
			p.otherDeclaration(m)
			previous = last
		default:
			problem := p.stray()
			report(p.diags, problem)
			start := p.pos
			p.resume(t)
			if last != nil {
				last.claim(p.tokens[start:p.pos], problem)
			}
		}
	}
}

// claim breaks f for the stray tokens after it, which may have been meant as
// part of it, unless they look like another function with a damaged first line.
func (f *funcDecl) claim(stray []token, problem *source.Diagnostic) {
	if first := stray[0]; len(f.body) > 0 && (first.kind != tokenTag || !knownTags[first.text]) && anyTag(stray, "I", "O", "E", "Q", "S") {
		return
	}
	f.problem = cmp.Or(f.problem, problem)
	f.hasContract = f.hasContract || anyTag(stray, "Q", "S", "PROOF")
}

func (p *parser) stray() *source.Diagnostic {
	t, problem := p.peek(), p.unexpected("a declaration such as `§F`")
	if problem.Code == source.CodeSyntax && t.kind == tokenTag && t.problem == nil && !p.closed {
		problem = problemf(source.CodeLayout, t.span, "%s is outside any function", t)
		problem.Hint = "indent it deeper than the `§F` that it belongs to"
	}
	return problem
}

// resume moves to the declaration after the one that opener began.
func (p *parser) resume(opener *token) {
	for t := p.peek(); t.kind != tokenEnd; t = p.peek() {
		if t.kind == tokenTag && (landmarkTags[t.text] || moduleTags[t.text] && !p.inside(opener)) {
			return
		}
		p.pos++
	}
}

// otherDeclaration reads what has no meaning, and skips what is out of scope.
func (p *parser) otherDeclaration(m *module) {
	start, tag := p.pos, p.peek()
	problem := p.attempt(func() {
		p.margin = tag.indent
		if p.acceptTag("IV") {
			p.expr()
		} else if !p.note() {
			panic(refuseTag(tag))
		}
	})
	if problem == nil {
		return
	}
	for _, field := range tag.fields[:min(2, len(tag.fields))] {
		declared, _, _ := strings.Cut(p.text(field), "<")
		m.refused[declared] = problem
	}
	p.pos = start + 1
	p.skipBody(tag)
}

// skipBody moves past the declaration that tag opened.
func (p *parser) skipBody(tag *token) {
	if !p.closed {
		for p.inside(tag) {
			p.pos++
		}
		p.acceptCloserOf(tag)
		return
	}
	for depth := 1; depth > 0 && p.peek().kind != tokenEnd; {
		t := p.peek()
		switch {
		case p.acceptCloserOf(tag):
			depth--
		case t.isTag(tag.text) && landmarkTags[t.text]:
			depth++
			p.pos++
		case t.isTag("F"), t.isTag("/M"), t.kind == tokenTag && landmarkTags[t.text] && !landmarkTags[tag.text]:
			return
		default:
			p.pos++
		}
	}
}

func (p *parser) acceptCloserOf(tag *token) bool {
	found := p.peek().isTag("/" + tag.text)
	if found {
		p.pos++
	}
	return found
}

// note = ( §AS | §TD | §FX | §HK ) [ string ] .
func (p *parser) note() bool {
	if t := p.peek(); t.kind != tokenTag || !noteTags[t.text] {
		return false
	}
	if p.next(); p.peek().kind == tokenString {
		p.next()
	}
	return true
}

// function = §F{id:Name[:vis]} [ signature ] { header } { stmt } END .
func (p *parser) function() *funcDecl {
	f, tag, start := &funcDecl{}, p.peek(), p.pos
	id, fields := p.splitID(tag, 3)
	if len(fields) > 0 {
		written, _, _ := strings.Cut(p.text(fields[0]), "<")
		f.id, f.name = id, name{node{fields[0]}, strings.Trim(written, "`")}
	}
	f.problem = p.attempt(func() {
		if p.next(); tag.isTag("AF") {
			panic(refuseTag(tag))
		}
		requireFields(tag, 1, 4, "§F{f001:Name:pub}")
		if strings.Contains(p.text(tag.span), "<") || p.peek().isSymbol("<") {
			panic(refusal(fields[0], "generic functions"))
		}
		within(p, fields[0], (*parser).name)
		p.signature(f)
		for p.inside(tag) && p.header(f) {
		}
		f.body = p.block(tag)
		if !p.closed && p.inside(tag) {
			panic(p.unexpected("a statement"))
		}
		p.end(tag, id, "/F")
	})
	if f.problem != nil {
		p.pos = max(p.pos, start+1)
		p.resume(tag)
	}
	f.node = p.since(tag.span)
	f.hasContract = len(f.requires) > 0 || anyTag(p.tokens[start:p.pos], "Q", "S", "PROOF")
	return f
}

// signature = "(" [ type ":" name { "," type ":" name } ] ")" [ "->" type ] .
func (p *parser) signature(f *funcDecl) {
	if open := p.peek().span; p.acceptSymbol("(") {
		p.brackets++
		for more := !p.peek().isSymbol(")"); more; more = p.acceptSymbol(",") {
			t := p.typeExpr()
			if isPassingMode(t.text) {
				panic(refusal(t.span, "`"+t.text+"` parameters"))
			}
			if !p.acceptSymbol(":") || p.peek().kind == tokenName && scalarTypes[p.peek().text] != nil && !looksLikeType(p.text(t.span)) {
				panic(withHint(p.unexpected("a type, a colon and a name"), "a parameter is written type first, as in `i32:count`"))
			}
			declared := param{p.name(), t}
			if p.acceptSymbol(":") {
				panic(refusal(p.peek().span, "`ref`, `out` and other kinds of parameters"))
			}
			p.parameter(f, declared, t.span)
		}
		p.closeBracket(open, ")")
	}
	if p.acceptSymbol("->") {
		f.result = p.typeExpr()
	}
}

func isPassingMode(word string) bool {
	return slices.Contains([]string{"ref", "out", "in", "params", "this"}, word)
}

// parameter adds a parameter, with the refinement `| expr` that may follow it.
func (p *parser) parameter(f *funcDecl, declared param, keyword source.Span) {
	f.params = append(f.params, declared)
	if p.acceptSymbol("|") {
		f.requires = append(f.requires, clause{keyword: keyword, condition: p.expr(), subject: declared.name.text})
	}
	if p.peek().isSymbol("=") {
		panic(refusal(p.peek().span, "default parameter values"))
	}
}

// header = §I{type:name} | §O{type} | §E{codes} | §Q[{msg}] expr | §S[{msg}] expr | note .
func (p *parser) header(f *funcDecl) bool {
	if t := p.peek(); t.kind != tokenTag || !headerTags[t.text] {
		return p.note()
	}
	tag := p.next()
	p.margin = tag.indent
	switch tag.text {
	case "I":
		requireFields(tag, 2, 3, "§I{i32:count}")
		if last := tag.fields[len(tag.fields)-1]; len(tag.fields) == 3 && isPassingMode(p.text(last)) {
			panic(refusal(last, "`"+p.text(last)+"` parameters"))
		}
		p.parameter(f, param{within(p, tag.fields[1], (*parser).name), within(p, tag.fields[0], (*parser).typeExpr)}, tag.keyword())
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
	}
	return true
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
		if span := trim(p.file.Text, start, start+len(written)); span.Start < span.End {
			codes = append(codes, name{node{span}, p.text(span)})
		}
		start += len(written) + len(",")
	}
	return codes
}

// clause reads a condition. Its message is "text", message="text", or else the raw fields.
func (p *parser) clause(tag *token, message []source.Span) clause {
	c := clause{keyword: tag.keyword()}
	if len(message) > 0 {
		all := message[0].To(message[len(message)-1])
		c.message = p.text(all)
		tokens := scan(p.file.Text, all)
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

// enum = §EN{id:Name[:vis][:type]} { name [ "=" integer ] } END .
func (p *parser) enum() *enumDecl {
	e, tag := &enumDecl{}, p.peek()
	id, fields := "", tag.fields
	if len(fields) > 1 && !enumOptions[p.text(fields[1])] {
		id, fields = p.text(fields[0]), fields[1:]
	}
	if len(fields) > 0 {
		e.name = name{node{fields[0]}, p.text(fields[0])}
	}
	e.problem = p.attempt(func() {
		requireFields(p.next(), 1, 4, "§EN{e001:Name}")
		e.name = within(p, fields[0], (*parser).name)
		for value := int64(0); p.inside(tag); value++ {
			declared := p.name()
			if p.acceptSymbol("=") {
				value = p.memberValue()
			}
			e.members = append(e.members, member{declared, value})
			p.acceptSymbol(",")
		}
		p.end(tag, id, "/EN")
		if len(e.members) == 0 {
			panic(problemf(source.CodeMissingBody, tag.span, "this enum has no members"))
		}
	})
	if e.problem != nil {
		p.resume(tag)
	}
	return e
}

var enumOptions = setOf("pub public priv pri private int internal i8 i16 i32 i64 u8 u16 u32 u64 sbyte byte short ushort uint long ulong")

func (p *parser) memberValue() int64 {
	t := p.next()
	if t.kind != tokenLiteral || t.constant.Type.Kind != core.KindInt || p.peek().kind == tokenSymbol && !p.peek().isSymbol(",") {
		panic(refusal(t.span, "enum values other than an integer literal"))
	}
	return t.constant.Value.N
}
