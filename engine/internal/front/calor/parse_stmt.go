package calor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// block reads the statements under opener.
func (p *parser) block(opener *token) []stmt {
	var body []stmt
	oneLine := p.oneLine
	p.oneLine = false
	for p.inside(opener) && !p.endsBlock() {
		if !p.note() {
			body = append(body, p.statement())
		}
	}
	p.oneLine = oneLine
	return body
}

// endsBlock reports whether the next tag is for an enclosing construct to read.
func (p *parser) endsBlock() bool {
	t := p.peek()
	return t.kind == tokenTag && slices.Contains([]string{"EI", "EL", "K", "/K", "/DO", "CA", "FI", "GET", "SET", "INIT", "/GET", "/SET", "/INIT", "/LAM", "/TR", "/USE", "/EACHKV", "/OP", "/CTOR", "/MT"}, t.text)
}

func (p *parser) statement() stmt {
	defer p.begin()()
	if t := p.peek(); t.marked && !p.isGhost && !t.isTag("PROOF") && !t.isWord("use") {
		p.isGhost = true
		defer func() { p.isGhost = false }()
		return &ghost{p.plainStatement()}
	}
	return p.plainStatement()
}

func (p *parser) plainStatement() stmt {
	tag := p.peek()
	p.margin = tag.indent
	if tag.isWord("use") {
		return p.use()
	}
	if tag.isSymbol("(") && p.isStep() {
		return p.primary()
	}
	if tag.kind == tokenTag {
		if s := p.simpleStatement(tag); s != nil {
			return s
		}
		if s := p.collectionStatement(tag); s != nil {
			return s
		}
		if s := p.compoundStatement(tag); s != nil {
			return s
		}
	}
	panic(p.notAStatement(tag))
}

func (p *parser) notAStatement(t *token) *source.Diagnostic {
	switch {
	case t.kind == tokenTag && headerTags[t.text]:
		return withHint(problemf(source.CodeMisplaced, t.span, "%s comes too late", t), "move it above the function's first statement")
	case t.isTag("IV"):
		return withHint(problemf(source.CodeMisplaced, t.span, "`§IV` is allowed only at module level"), "write `invariant condition` at the start of a loop's body, or in a class")
	case t.isWord("invariant", "decreases"):
		return withHint(problemf(source.CodeMisplaced, t.span, "%s is not at the start of a loop's body", t),
			"put it above the loop's first statement, indented like it; in the margin, `//@ ` counts as four blanks")
	case t.kind == tokenName && wordHint(t.text) != "":
		return withHint(p.unexpected("a statement"), wordHint(t.text))
	case t.kind == tokenTag && landmarkTags[t.text]:
		return withHint(problemf(source.CodeLayout, t.span, "%s can't stand inside a function", t), "line it up with the `§F` above")
	case t.kind == tokenName && t.problem == nil && t.first:
		return withHint(p.unexpected("a statement"), "a statement starts with a tag, such as `§R` to return or `§B` to declare")
	case t.isSymbol("-"):
		return withHint(p.unexpected("a statement"), negationHint)
	case t.isOperator():
		return withHint(p.unexpected("a statement"), prefixHint)
	case t.isSymbol(")"):
		return problemf(source.CodeSyntax, t.span, "this `)` closes nothing")
	}
	return p.unexpected("a statement")
}

func (p *parser) simpleStatement(tag *token) stmt {
	switch tag.text {
	case "B":
		return p.binding(p.next())
	case "ASSIGN":
		p.next()
		target, value := p.leadingExpr(), p.expr()
		if n, isName := target.(*name); isName {
			p.usage.assigned[n.text] = true
			p.noteWrite(*n, value)
		}
		return &assignment{p.since(tag.span), target, value}
	case "SETIDX", "PUT":
		requireFields(p.next(), 1, 1, "§"+tag.text+"{items} key value")
		target := p.indexing(tag.span, within(p, tag.fields[0], (*parser).expr), p.leadingExpr())
		value := p.expr()
		return &assignment{p.since(tag.span), target, value}
	case "R":
		var value expr
		if p.next(); p.startsExpr() {
			value = p.expr()
			p.usage.returnsNull = p.usage.returnsNull || mayBeNullLiteral(value)
		}
		p.usage.firstReturn = cmp.Or(p.usage.firstReturn, tag.span.Start)
		return &returning{p.since(tag.span), value}
	case "P", "Pf":
		p.next()
		value := p.expr()
		return &printing{p.since(tag.span), value, tag.text == "P"}
	case "BK", "CN":
		return &jump{node{p.next().span}, tag.text == "BK"}
	case "PROOF":
		c := p.clause(p.next(), tag.fields[min(1, len(tag.fields)):])
		return &c
	case "TH":
		p.next()
		value := p.expr()
		p.usage.throws = true
		return &throwing{p.since(tag.span), value}
	case "RT":
		return &throwing{node: node{p.next().span}}
	case "C", "ARR", "LIST", "DICT", "HSET", "AWAIT", "NEW":
		return p.primary()
	}
	return nil
}

func (p *parser) noteWrite(target name, value expr) {
	_, last, _ := cutLast(target.text)
	p.module.written[last], p.module.nulled[last] = true, p.module.nulled[last] || mayBeNullLiteral(value)
}

func mayBeNullLiteral(e expr) bool {
	if c, isChoice := e.(*choice); isChoice {
		return slices.ContainsFunc(c.values, mayBeNullLiteral)
	}
	n, isName := e.(*name)
	return isName && n.text == "null"
}

// collectionTags gives the method that each tag calls, and its number of arguments.
var collectionTags = map[string]struct {
	method string
	args   int
}{"PUSH": {"Add", 1}, "REM": {"Remove", 1}, "CLR": {"Clear", 0}, "INS": {"Insert", 2}}

func (p *parser) collectionStatement(tag *token) stmt {
	form, found := collectionTags[tag.text]
	if !found {
		return nil
	}
	c := p.methodOfTag(p.next(), form.method)
	for range form.args {
		c.args = append(c.args, p.leadingExpr())
	}
	c.node = p.since(tag.span)
	return c
}

// methodOfTag is the call, with no arguments yet, that a tag such as §PUSH{items} stands for.
func (p *parser) methodOfTag(tag *token, method string) *call {
	requireFields(tag, 1, 1, "§"+tag.text+"{items}")
	return &call{receiver: within(p, tag.fields[0], (*parser).expr), target: name{node{tag.word}, method}}
}

func (p *parser) compoundStatement(tag *token) stmt {
	defer p.enter(tag.span).Leave()
	switch tag.text {
	case "IF":
		return p.conditional(p.next())
	case "W":
		return p.match(p.next(), p.statementArm)
	case "WH":
		p.next()
		loop := &while{condition: p.expr()}
		loop.loopHead = p.loopBody(tag)
		p.end(tag, p.firstField(tag), "/WH")
		return loop
	case "DO":
		loop := &while{loopHead: p.loopBody(p.next()), testsLast: true}
		p.closer(tag, p.firstField(tag), "/DO")
		p.margin = tag.indent
		loop.condition = p.expr()
		return loop
	case "L":
		return p.counted(p.next())
	case "EACH":
		return p.each(p.next())
	case "EACHKV":
		return p.eachEntry(p.next())
	case "USE":
		return p.using(p.next())
	case "TR":
		return p.trying(p.next())
	}
	return nil
}

// loopBody = { "invariant" expr | measure } { stmt } . It follows the header that tag began.
func (p *parser) loopBody(tag *token) loopHead {
	loop := loopHead{node: p.since(tag.span)}
	for t := p.peek(); t.isWord("invariant", "decreases") && p.inside(tag); t = p.peek() {
		end := p.begin()
		if p.margin = t.indent; t.text == "invariant" {
			loop.invariants = append(loop.invariants, p.clause(p.next(), nil))
		} else {
			loop.measure = p.measure(loop.measure)
		}
		end()
	}
	loop.body = p.block(tag)
	return loop
}

// binding = §B{["~"]name[":"type]} [ expr ] .
func (p *parser) binding(tag *token) stmt {
	requireFields(tag, 1, 2, "§B{~total:i32} 0")
	b, fields := &binding{}, slices.Clone(tag.fields)
	for i := range fields {
		if strings.HasPrefix(p.text(fields[i]), "~") {
			b.mutable = true
			fields[i].Start++
		}
	}
	if len(fields) == 2 {
		if p.typeFirst(fields) {
			slices.Reverse(fields)
		}
		if p.text(fields[1]) != "var" {
			b.typ = within(p, fields[1], (*parser).typeExpr)
		}
	}
	b.name = within(p, fields[0], (*parser).name)
	if p.peek().isSymbol("=") {
		panic(withHint(p.unexpected("a value"), "the value follows the braces with no `=`"))
	}
	if !p.peek().first && p.startsExpr() {
		b.value = p.expr()
	}
	if b.node = p.since(tag.span); b.mutable {
		p.usage.assigned[b.name.text] = true
		p.noteWrite(b.name, b.value)
	}
	return b
}

// conditional = §IF{id} expr branch { §EI expr branch } [ §EL branch ] END .
func (p *parser) conditional(tag *token) stmt {
	c := &conditional{}
	p.ifs++
	for opener := tag; opener != nil; opener = p.nextBranch(tag) {
		p.margin = opener.indent
		if opener.isTag("EL") {
			c.bodies = append(c.bodies, p.branch(opener))
			break
		}
		c.conditions = append(c.conditions, p.expr())
		c.bodies = append(c.bodies, p.branch(opener))
	}
	p.ifs--
	if t := p.peek(); (t.isTag("EI") || t.isTag("EL")) && (p.closed || t.first && t.indent > tag.indent) {
		panic(withHint(problemf(source.CodeLayout, t.span, "%s belongs to no `§IF`", t), "it goes in the column of its `§IF`, with `§EL` last"))
	}
	p.end(tag, p.firstField(tag), "/I")
	c.node = p.since(tag.span)
	return c
}

// nextBranch reads the §EI or §EL that continues an §IF, if one does.
func (p *parser) nextBranch(tag *token) *token {
	t := p.peek()
	if (t.isTag("EI") || t.isTag("EL")) && (p.closed || !t.first || t.indent == tag.indent && !p.oneLine) {
		return p.next()
	}
	return nil
}

// branch = "→" stmt | { stmt } .
func (p *parser) branch(opener *token) []stmt {
	if !p.acceptSymbol("->") {
		return p.block(opener)
	}
	return p.oneStatement(opener, p.statement)
}

// oneStatement reads what follows an arrow.
func (p *parser) oneStatement(opener *token, parse func() stmt) []stmt {
	if !p.inside(opener) {
		panic(p.missing("a statement"))
	}
	outer := p.oneLine
	p.oneLine = !p.peek().first
	body := []stmt{parse()}
	p.oneLine = outer
	if t := p.peek(); p.inside(opener) && !p.endsBlock() {
		problem := p.unexpected("the end of the branch")
		if t.kind == tokenTag && problem.Code == source.CodeSyntax {
			problem = withHint(problemf(source.CodeLayout, t.span, "a branch after `→` holds exactly one statement"), "for more, drop the arrow and put them on lines of their own")
		}
		if !p.closed || t.kind != tokenTag {
			panic(problem)
		}
	}
	return body
}

// counted = §L{id:var:from:to[:step]} { stmt } END .
func (p *parser) counted(tag *token) stmt {
	id, fields := p.splitID(tag, 5)
	requireFields(&token{kind: tokenTag, text: tag.text, span: tag.span, fields: fields}, 3, 4, "§L{l1:i:1:10:1}")
	loop := &counted{variable: within(p, fields[0], (*parser).name)}
	loop.from, loop.to = within(p, fields[1], (*parser).expr), within(p, fields[2], (*parser).expr)
	if len(fields) == 4 {
		loop.step = within(p, fields[3], (*parser).expr)
	}
	loop.loopHead = p.loopBody(tag)
	p.end(tag, id, "/L")
	p.usage.assigned[loop.variable.text] = true
	return loop
}

// each = §EACH{id:var[:type[:index]]} expr loopBody END .
func (p *parser) each(tag *token) stmt {
	requireFields(tag, 1, 4, "§EACH{e1:item:i32} items")
	id, fields := "", tag.fields
	if second := min(1, len(fields)-1); len(fields) == 4 || second == 1 && !looksLikeType(p.text(fields[1])) && p.text(fields[1]) != "var" {
		id, fields = p.text(fields[0]), fields[1:]
	}
	loop := &each{variable: param{name: within(p, fields[0], (*parser).name)}}
	if len(fields) > 1 && p.text(fields[1]) != "var" && p.text(fields[1]) != "" {
		loop.variable.typ = within(p, fields[1], (*parser).typeExpr)
	}
	if len(fields) == 3 {
		loop.index = within(p, fields[2], (*parser).name)
	}
	loop.items = p.expr()
	loop.loopHead = p.loopBody(tag)
	p.end(tag, id, "/EACH")
	return loop
}

// eachEntry = §EACHKV{id:key:value} expr loopBody END .
func (p *parser) eachEntry(tag *token) stmt {
	requireFields(tag, 2, 3, "§EACHKV{e1:key:value} entries")
	id, n := "", len(tag.fields)
	if n == 3 {
		id = p.firstField(tag)
	}
	loop := &each{key: within(p, tag.fields[n-2], (*parser).name), variable: param{name: within(p, tag.fields[n-1], (*parser).name)}, items: p.expr()}
	loop.loopHead = p.loopBody(tag)
	p.end(tag, id, "/EACHKV")
	return loop
}

// trying = §TR{id} { stmt } { §CA[{type[:name]}] [ §WHEN expr ] { stmt } } [ §FI { stmt } ] END .
func (p *parser) trying(tag *token) stmt {
	t := &trying{node: node{tag.span}, body: p.block(tag)}
	continues := func(name string) bool {
		next := p.peek()
		return next.isTag(name) && (p.closed || !next.first || next.indent == tag.indent)
	}
	for continues("CA") {
		t.catches = append(t.catches, p.catch(p.next()))
	}
	if continues("FI") {
		t.finally = new(p.block(p.next()))
	}
	if t.catches == nil && t.finally == nil {
		panic(withHint(problemf(source.CodeSyntax, tag.span, "this `§TR` has no `§CA` or `§FI`"), "they go in the column of their `§TR`"))
	}
	p.end(tag, p.firstField(tag), "/TR")
	return t
}

// using = §USE{id:name[:type]} expr { stmt } END . It is a binding and a §TR whose §FI disposes of it.
func (p *parser) using(tag *token) stmt {
	requireFields(tag, 2, 3, "§USE{u1:reader:StreamReader} value")
	resource := &binding{name: within(p, tag.fields[1], (*parser).name), value: p.expr()}
	if resource.node = p.since(tag.span); len(tag.fields) == 3 {
		resource.typ = within(p, tag.fields[2], (*parser).typeExpr)
	}
	dispose := &call{node: node{tag.span}, receiver: &resource.name, target: name{node{tag.word}, "Dispose"}}
	guarded := &trying{node: node{tag.span}, body: p.block(tag), finally: &[]stmt{dispose}}
	p.end(tag, p.firstField(tag), "/USE")
	return &scoped{resource.node, []stmt{resource, guarded}}
}

func (p *parser) catch(tag *token) catch {
	requireFields(tag, 0, 2, "§CA{Exception:e}")
	c := catch{node: node{tag.span}}
	if len(tag.fields) > 0 {
		c.typ = within(p, tag.fields[0], (*parser).typeExpr)
	}
	if len(tag.fields) > 1 {
		c.variable = within(p, tag.fields[1], (*parser).name)
	}
	if t := p.peek(); t.isTag("WHEN") || t.isWord("when", "WHEN") {
		p.next()
		p.margin = tag.indent
		c.filter = p.expr()
	}
	c.body = p.block(tag)
	return c
}
