package calor

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// objectExpr reads the expressions that make or use objects, collections and functions.
func (p *parser) objectExpr(tag *token) expr {
	switch tag.text {
	case "THIS", "BASE":
		return p.mention(name{node{tag.span}, strings.ToLower(tag.text)})
	case "NEW":
		return p.creation(tag)
	case "D":
		requireFields(tag, 1, 1, "§D{Point} §FL{X} 1 §FL{Y} 2")
		c := &creation{typ: within(p, tag.fields[0], (*parser).typeExpr), settings: p.settings("FL")}
		p.acceptTag("/D")
		c.node = p.since(tag.span)
		return c
	case "WITH":
		c := &creation{original: p.leadingExpr(), settings: p.settings("SET")}
		p.acceptTag("/WITH")
		c.node = p.since(tag.span)
		return c
	case "LIST", "HSET", "DICT":
		return p.newCollection(tag)
	case "HAS":
		c := p.methodOfTag(tag, "Contains")
		if p.acceptTag("KEY") {
			c.target.text = "ContainsKey"
		} else if p.acceptTag("VAL") {
			c.target.text = "ContainsValue"
		}
		c.args = []expr{p.expr()}
		c.node = p.since(tag.span)
		return c
	case "CNT":
		if len(tag.fields) > 0 {
			return &selection{node{tag.span}, p.methodOfTag(tag, "").receiver, name{node{tag.word}, "Count"}}
		}
		items := p.expr()
		return &selection{p.since(tag.span), items, name{node{tag.word}, "Count"}}
	case "LAM":
		return p.lambda(tag)
	case "AWAIT", "^":
		operand := p.expr()
		if c, isCall := operand.(*call); isCall && tag.isTag("AWAIT") {
			c.awaited = true
			return c
		}
		return &operation{node: p.since(tag.span), op: name{node{tag.word}, "§" + tag.text}, operands: []expr{operand}}
	}
	panic(refuseTag(tag))
}

// creation = §NEW{type} [ "(" ")" ] { §A argument } { §INIT{name} expr | name "=" expr } [ §/NEW ] .
func (p *parser) creation(tag *token) expr {
	requireFields(tag, 1, 3, "§NEW{Account} §A 100 §/NEW")
	c := &creation{typ: within(p, tag.fields[0], (*parser).typeExpr)}
	for _, field := range tag.fields[1:] {
		c.typ.args = append(c.typ.args, within(p, field, (*parser).typeExpr))
	}
	if p.peek().isSymbol("(") && p.ahead(1).isSymbol(")") {
		p.pos += 2
	}
	if p.calls == 0 || p.closesFirst() {
		outer := p.calls
		p.calls = 0
		c.args = p.argumentList()
		p.calls = outer
	}
	c.settings = p.settings("INIT")
	for p.peek().kind == tokenName && p.ahead(1).isSymbol("=") {
		field := p.name()
		p.next()
		c.settings = append(c.settings, fieldSetting{field, p.leadingExpr()})
		p.acceptSymbol(",")
	}
	for _, s := range c.settings {
		p.noteWrite(s.field, s.value)
	}
	p.acceptTag("/NEW")
	c.node = p.since(tag.span)
	return c
}

// closesFirst reports whether the §NEW just read is closed before the call around it, and so owns the next §A.
func (p *parser) closesFirst() bool {
	const farthest = 1000 // which keeps a line of unclosed ones linear
	for i, open := 0, 0; i < farthest && p.ahead(i).kind != tokenEnd; i++ {
		switch t := p.ahead(i); {
		case t.isTag("/NEW") && open == 0:
			return true
		case t.isTag("NEW"):
			open++
		case t.isTag("/NEW"):
			open--
		case t.first && t.indent <= p.margin && !t.isTag("A"):
			return false
		}
	}
	return false
}

// settings = { TAG{name} expr } .
func (p *parser) settings(tagName string) (settings []fieldSetting) {
	for tag := p.peek(); len(tag.fields) == 1 && p.acceptTag(tagName); tag = p.peek() {
		settings = append(settings, fieldSetting{within(p, tag.fields[0], (*parser).name), p.leadingExpr()})
	}
	return settings
}

var collectionNames = map[string]string{"LIST": listName, "HSET": setName, "DICT": dictionaryName}

// newCollection = ( §LIST | §HSET ){name:type} { expr } [ closer ] | §DICT{name:key:value} { §KV expr expr } [ closer ] .
func (p *parser) newCollection(tag *token) expr {
	if tag.isTag("DICT") {
		requireFields(tag, 3, 3, "§DICT{ages:str:i32}")
	} else {
		requireFields(tag, 2, 2, "§"+tag.text+"{items:i32}")
	}
	c := &newCollection{name: within(p, tag.fields[0], (*parser).name), typ: &typeExpr{name: name{node{tag.span}, collectionNames[tag.text]}}}
	for _, field := range tag.fields[1:] {
		c.typ.args = append(c.typ.args, within(p, field, (*parser).typeExpr))
	}
	p.items(tag, c.name.text, func() {
		if tag.isTag("DICT") {
			if !p.acceptTag("KV") {
				panic(p.unexpected("`§KV`"))
			}
			c.items = append(c.items, p.leadingExpr())
		}
		c.items = append(c.items, p.leadingExpr())
	})
	c.node = p.since(tag.span)
	return c
}

// items reads what a collection is made of: up to its closer or, with none, as far as its indentation goes.
func (p *parser) items(tag *token, id string, item func()) {
	p.brackets++
	for (p.closed || p.inside(tag) || p.brackets > 1 || p.isFlushItem(tag)) && (p.acceptTag("A") || p.startsExpr() || p.peek().isTag("KV")) {
		item()
	}
	if p.brackets--; p.closed || p.peek().isTag("/"+tag.text) {
		p.closer(tag, id, "/"+tag.text)
	}
}

// isFlushItem reports whether an item stands in the column of tag. No statement starts with a plain value.
func (p *parser) isFlushItem(tag *token) bool {
	t := p.peek()
	return t.kind != tokenTag && t.kind != tokenEnd && !t.isWord(hintWords...) && t.indent == tag.indent
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// newArray = §ARR{type:name:size} | §ARR{name:type} { expr } §/ARR{name} . The name may be left out.
func (p *parser) newArray(tag *token) expr {
	requireFields(tag, 1, 3, "§ARR{i32:items:10}")
	a, fields := &newArray{}, slices.Clone(tag.fields)
	if len(fields) > 1 && !p.typeFirst(fields) {
		fields[0], fields[1] = fields[1], fields[0]
	}
	a.elem = within(p, fields[0], (*parser).typeExpr)
	if n := len(fields); n == 3 || n == 2 && !isNameStart(firstRune(p.text(fields[1]))) {
		a.size, fields = within(p, fields[n-1], (*parser).expr), fields[:n-1]
	}
	if len(fields) == 2 {
		a.name = within(p, fields[1], (*parser).name)
	}
	if a.size == nil {
		p.items(tag, a.name.text, func() { a.items = append(a.items, p.leadingExpr()) })
	}
	a.node = p.since(tag.span)
	return a
}

// lambda = §LAM{id{:name:type}} [ §E{codes} ] ( expr | { stmt } ) §/LAM{id} .
func (p *parser) lambda(tag *token) expr {
	l, fields := &lambda{}, tag.fields[min(1, len(tag.fields)):]
	if len(fields) > 0 && p.text(fields[0]) == "async" {
		panic(refusal(fields[0], "async lambdas"))
	} else if len(fields) > 0 && p.text(fields[0]) == "static" {
		fields = fields[1:]
	}
	for pair := range slices.Chunk(fields, 2) {
		declared := param{name: within(p, pair[0], (*parser).name)}
		if len(pair) == 2 && p.text(pair[1]) != "object" {
			declared.typ = within(p, pair[1], (*parser).typeExpr)
		}
		l.params = append(l.params, declared)
	}
	outer := p.context
	p.record(&l.usage)
	p.acceptTag("E")
	if p.calls, p.brackets = 0, 0; !p.peek().first && p.startsExpr() {
		l.value = p.expr()
	}
	for l.value == nil && !p.endsBlock() && p.peek().kind != tokenEnd {
		l.body = append(l.body, p.statement())
	}
	if p.context = outer; p.usage != nil {
		p.usage.mentions = append(p.usage.mentions, l.mentions...)
	}
	p.closer(tag, p.firstField(tag), "/LAM")
	l.node = p.since(tag.span)
	return l
}
