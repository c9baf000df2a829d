package calor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// file = [ §M{id:Name} ] { decl } END .
func parse(file *source.File, diags *source.Diagnostics) *module {
	m := &module{refused: map[string]*source.Diagnostic{}, namespaces: map[string]bool{}, aliases: map[string]string{}}
	m.written, m.nulled, m.tested = map[string]bool{}, map[string]bool{}, map[string]bool{}
	spec := &check.SpecComments{File: file, Diags: diags, Openers: specOpeners}
	p := &parser{file: file, diags: diags, module: m, tokens: scan(file, file.Span(), spec)}
	p.closed = slices.ContainsFunc(p.tokens, func(t token) bool { return !t.marked && (t.isTag("/F") || t.isTag("/M")) })
	if !p.closed {
		checkLayout(file, p.tokens)
		keepBlocksOpen(p.tokens)
	}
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
	m.name = name{node{fields[0]}, p.text(fields[0])}
	m.addNamespace(m.name.text)
	return id
}

func (m *module) addNamespace(dotted string) {
	for part := range strings.SplitSeq(dotted, ".") {
		m.namespaces[part] = true
	}
}

// decl = function | enum | class | record | delegate | §U | §NS | §IV expr | note .
func (p *parser) declarations(m *module) {
	var previous *funcDecl
	for t := p.peek(); t.kind != tokenEnd && !t.isTag("/M") && !t.isTag("M"); t = p.peek() {
		last := previous
		previous = nil
		switch {
		case t.isTag("F"), t.isTag("AF"):
			previous = p.function(kindFunction)
			if previous.name.text != "" {
				m.functions = append(m.functions, previous)
			}
		case p.typeDeclaration():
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
	f.hasContract = f.hasContract || holdsContract(stray)
}

func (p *parser) stray() *source.Diagnostic {
	t, problem := p.peek(), p.unexpected("a declaration such as `§F`")
	if problem.Code == source.CodeSyntax && (t.kind == tokenTag || t.isWord(hintWords...)) && t.problem == nil && !p.closed {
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
		switch {
		case p.acceptTag("IV"):
			p.expr()
		case p.acceptTag("RTYPE"), p.acceptTag("ITYPE"):
			m.refinements = append(m.refinements, p.refinement(tag))
		case p.acceptTag("U"):
			m.imports = true
			if n := len(tag.fields); n > 1 && looksLikeType(p.text(tag.fields[n-2])) {
				m.aliases[p.text(tag.fields[n-2])] = p.text(tag.fields[n-1])
			} else if n > 1 && p.text(tag.fields[n-2]) == "static" {
				m.opened = append(m.opened, p.text(tag.fields[n-1]))
			}
		case p.acceptTag("NS"):
			if _, fields := p.splitID(tag, 2); len(fields) > 0 {
				m.addNamespace(p.text(fields[0]))
			}
		case p.acceptTag("/NS"), p.acceptTag("EEXT"), p.acceptTag("/EEXT"), p.note():
		case knownTags[tag.text]:
			panic(problemf(source.CodeMisplaced, tag.keyword(), "%s is outside any class", tag))
		default:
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

// refinement = §RTYPE{id:Name:type} expr | §ITYPE{id:Name:type:size} [ expr ] .
func (p *parser) refinement(tag *token) *refinementDecl {
	r, fields := &refinementDecl{predicate: clause{keyword: tag.word}}, tag.fields
	if tag.isTag("ITYPE") {
		requireFields(tag, 3, 4, "§ITYPE{t1:Sized:i32[]:n}")
		r.size, fields = within(p, fields[len(fields)-1], (*parser).name), fields[:len(fields)-1]
	} else {
		requireFields(tag, 2, 3, "§RTYPE{r1:Natural:i32} (>= # 0)")
	}
	r.name, r.base = within(p, fields[len(fields)-2], (*parser).name), within(p, fields[len(fields)-1], (*parser).typeExpr)
	if tag.isTag("RTYPE") || p.peek().isSymbol("(") {
		r.predicate = p.clause(tag, nil)
	}
	r.node = p.since(tag.span)
	return r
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

// note = ( §AS | §TD | ... ) [ string ] | ( §EX | §PT ) rest-of-line .
func (p *parser) note() bool {
	tag := p.peek()
	if tag.kind != tokenTag || !noteTags[tag.text] {
		return false
	}
	p.pos++
	for (tag.isTag("EX") || tag.isTag("PT")) && !p.peek().first && p.peek().kind != tokenEnd {
		p.pos++
	}
	if p.peek().kind == tokenString {
		p.next()
	}
	return true
}

// typeDeclaration reads one if it comes next. A nested one joins the module's own.
func (p *parser) typeDeclaration() bool {
	switch t, m := p.peek(), p.module; {
	case t.isTag("EN"):
		m.enums = append(m.enums, p.enum())
	case t.isTag("CL"), t.isTag("IFACE"):
		m.addClass(p.class())
	case t.isTag("D"):
		m.addClass(p.recordDecl())
	case t.isTag("DEL"):
		m.delegates = append(m.delegates, p.function(kindFunction))
	default:
		return false
	}
	return true
}
