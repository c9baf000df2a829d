package calor

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The names of the members that Calor gives none.
const (
	constructorName = "new"
	getterPrefix    = "get_"
	operatorPrefix  = "operator"
	setterPrefix    = "set_"
)

// addClass adds a class, or joins it to the other parts of a partial one.
func (m *module) addClass(c *classDecl) {
	if c.name.text == "" {
		return
	}
	if c.partial {
		if i := slices.IndexFunc(m.classes, func(other *classDecl) bool { return other.partial && other.name.text == c.name.text }); i >= 0 {
			first := m.classes[i]
			first.bases, first.fields = append(first.bases, c.bases...), append(first.fields, c.fields...)
			first.methods, first.invariants = append(first.methods, c.methods...), append(first.invariants, c.invariants...)
			first.usage.mentions, first.problem = append(first.usage.mentions, c.usage.mentions...), cmp.Or(first.problem, c.problem)
			return
		}
	}
	m.classes = append(m.classes, c)
}

// class = ( §CL | §IFACE ){id:Name[:Base][:modifiers]} [ generics ] { member } END .
func (p *parser) class() *classDecl {
	c, tag, start := &classDecl{}, p.peek(), p.pos
	id, fields := p.heading(tag)
	if len(fields) > 0 {
		c.name, c.modifiers = p.declaredName(fields[0]), p.modifiers(fields[1:])
	}
	if c.isStruct {
		c.kind = kindStruct
	} else if tag.isTag("IFACE") {
		c.kind = kindInterface
	}
	problem := p.attempt(func() {
		defer p.enter(tag.span).Leave()
		requireFields(p.next(), 1, 4, "§"+tag.text+"{c001:Name:pub}")
		c.typeParams = p.generics(fields[0])
		for _, field := range fields[1:] {
			if !isModifierList(p.text(field)) {
				c.bases = append(c.bases, within(p, field, (*parser).typeExpr))
			}
		}
		for p.insideClass(tag) {
			p.member(c)
		}
		p.end(tag, id, "/"+tag.text)
	})
	if problem != nil {
		c.problem, p.pos = problem, start+1
		p.skipBody(tag)
	}
	c.node = p.since(tag.span)
	return c
}

func (p *parser) insideClass(tag *token) bool {
	t := p.peek()
	if p.closed {
		return t.kind != tokenEnd && !t.isTag("/CL") && !t.isTag("/IFACE") && !t.isTag("/M") && (!t.isTag("F") || t.marked)
	}
	return p.inside(tag)
}

// member = method | constructor | field | property | §EXT{type} | §IMPL{type} | "invariant" expr | type declaration | note .
func (p *parser) member(c *classDecl) {
	tag, start := p.peek(), p.pos
	switch {
	case tag.isTag("MT"), tag.isTag("AMT"), tag.isTag("F"):
		method := p.function(kindMethod)
		method.static = method.static || tag.isTag("F")
		c.addMethod(method)
	case tag.isTag("OP"):
		operator := p.function(kindMethod)
		operator.static, operator.name.text = true, operatorPrefix+operator.name.text
		c.addMethod(operator)
		c.problem = cmp.Or(c.problem, operator.problem) // without it, an expression would mean something else
	case tag.isTag("CTOR"):
		c.addMethod(p.function(kindConstructor))
	case p.typeDeclaration():
	default:
		// A member that isn't read may bear on any other, unless it is only an event or an indexer.
		if problem := p.attempt(func() { p.smallMember(c, tag) }); problem != nil {
			if !tag.isTag("EVT") && !tag.isTag("IXER") {
				c.problem = cmp.Or(c.problem, problem)
			}
			for p.pos = max(p.pos, start+1); p.peek().kind != tokenEnd && !p.peek().isLandmark() && (p.closed || p.inside(tag)); {
				p.pos++
			}
		}
	}
}

func (c *classDecl) addMethod(f *funcDecl) {
	if f.name.text != "" {
		f.abstract = f.abstract || c.kind == kindInterface && len(f.body) == 0
		c.methods = append(c.methods, f)
	}
}

func (p *parser) smallMember(c *classDecl, tag *token) {
	p.margin = tag.indent
	switch {
	case tag.isWord("invariant"):
		defer p.begin()()
		defer p.record(&c.usage)()
		c.invariants = append(c.invariants, p.clause(p.next(), nil))
	case p.acceptTag("EXT"), p.acceptTag("IMPL"):
		requireFields(tag, 1, 1, "§"+tag.text+"{Name}")
		c.bases = append(c.bases, within(p, tag.fields[0], (*parser).typeExpr))
	case p.acceptTag("WHERE"):
		p.skipConstraint()
	case p.acceptTag("FLD"), p.acceptTag("FL"):
		c.fields = append(c.fields, p.field(tag))
	case p.acceptTag("PROP"):
		p.property(c, tag)
	case !p.note():
		problem := p.unexpected("a member such as `§FLD` or `§MT`")
		if tag.kind == tokenName {
			problem.Hint = wordHint(tag.text)
		}
		panic(problem)
	}
}

// field = §FLD{type:name[:vis[:modifiers]]} [ initial ] .
func (p *parser) field(tag *token) *fieldDecl {
	requireFields(tag, 2, 4, "§FLD{i32:count:priv}")
	f := &fieldDecl{modifiers: p.modifiers(tag.fields[2:])}
	f.typ, f.name, f.value = within(p, tag.fields[0], (*parser).typeExpr), within(p, tag.fields[1], (*parser).name), p.initial()
	f.node = p.since(tag.span)
	return f
}

// initial = [ "=" ] expr .
func (p *parser) initial() expr {
	defer p.record(&usage{})()
	if p.acceptSymbol("=") || !p.peek().first && p.startsExpr() {
		return p.expr()
	}
	return nil
}

// property = §PROP{id:Name:type[:vis[:modifiers][:accessors]]} { accessor } [ initial ] [ §/PROP ] .
func (p *parser) property(c *classDecl, tag *token) {
	fields := tag.fields
	if n := len(fields); n > 2 && !isModifierList(p.text(fields[2])) || n > 2 && looksLikeID(p.text(fields[0])) {
		fields = fields[1:]
	}
	requireFields(&token{kind: tokenTag, text: tag.text, span: tag.span, fields: fields}, 2, 5, "§PROP{p001:Name:str:pub:get,set}")
	f := &fieldDecl{modifiers: p.modifiers(fields[2:]), name: within(p, fields[0], (*parser).name), typ: within(p, fields[1], (*parser).typeExpr)}
	var accessors []*funcDecl
	for t := p.peek(); t.isTag("GET") || t.isTag("SET") || t.isTag("INIT"); t = p.peek() {
		accessors = append(accessors, p.accessor(f))
	}
	f.value = p.initial()
	p.acceptTag("/PROP")
	f.node = p.since(tag.span)
	switch {
	case f.abstract || c.kind == kindInterface:
		for _, kind := range []funcKind{kindGetter, kindSetter} {
			accessor := accessorOf(f, kind)
			accessor.abstract = true
			c.methods = append(c.methods, accessor)
		}
	case slices.ContainsFunc(accessors, func(a *funcDecl) bool { return len(a.body) > 0 || a.hasContract }):
		c.methods = append(c.methods, accessors...)
	default:
		c.fields = append(c.fields, f)
	}
}

func accessorOf(f *fieldDecl, kind funcKind) *funcDecl {
	a := &funcDecl{node: f.node, modifiers: f.modifiers, kind: kind, name: name{f.name.node, getterPrefix + f.name.text}, result: f.typ}
	if kind == kindSetter {
		a.name.text, a.result, a.params = setterPrefix+f.name.text, nil, []param{{name: name{text: "value"}, typ: f.typ}}
	}
	return a
}

// accessor = ( §GET | §SET | §INIT ) definition [ closer ] .
func (p *parser) accessor(f *fieldDecl) *funcDecl {
	start, tag, kind := p.pos, p.next(), kindSetter
	if tag.isTag("GET") {
		kind = kindGetter
	}
	a := accessorOf(f, kind)
	p.definition(a, tag)
	p.acceptTag("/" + tag.text)
	a.node, a.hasContract = p.since(tag.span), holdsContract(p.tokens[start:p.pos])
	return a
}

// recordDecl = §D{[id:]Name} [ "(" type ":" name { "," ... } ")" ] { §FL{type:name} | member } .
func (p *parser) recordDecl() *classDecl {
	c, tag, start := &classDecl{kind: kindRecord}, p.peek(), p.pos
	_, fields := p.heading(tag)
	if len(fields) > 0 {
		c.name, c.modifiers = p.declaredName(fields[0]), p.modifiers(fields[1:])
	}
	problem := p.attempt(func() {
		defer p.enter(tag.span).Leave()
		requireFields(p.next(), 1, 3, "§D{Point} (i32:X, i32:Y)")
		c.typeParams = p.generics(fields[0])
		var header funcDecl
		p.signature(&header)
		for _, declared := range header.params {
			c.fields = append(c.fields, &fieldDecl{node: declared.name.node, name: declared.name, typ: declared.typ, value: declared.fallback})
		}
		for p.inside(tag) && (!p.closed || p.peek().isTag("FL") || p.peek().isWord("invariant")) {
			p.member(c)
		}
		p.acceptTag("/D")
	})
	if problem != nil {
		c.problem, p.pos = problem, start+1
		p.skipBody(tag)
	}
	c.node = p.since(tag.span)
	return c
}

// enum = §EN{id:Name[:vis][:type]} { name [ "=" constant ] } END .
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
		// Nothing else starts with a name, so members may stand in the column of their §EN.
		for value := int64(0); p.inside(tag) || p.peek().kind == tokenName && !p.peek().isWord(hintWords...) && p.peek().indent == tag.indent; value++ {
			declared := p.name()
			if p.acceptSymbol("=") {
				value = p.memberValue()
			}
			e.members = append(e.members, enumMember{declared, value})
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
	e.node = p.since(tag.span)
	return e
}

var enumOptions = setOf("pub public priv pri private int internal i8 i16 i32 i64 u8 u16 u32 u64 sbyte byte short ushort uint long ulong")

// memberValue = integer | "(" integer ")" .
func (p *parser) memberValue() int64 {
	bracketed := p.acceptSymbol("(")
	t := p.next()
	if t.kind != tokenLiteral || t.constant.Type.Kind != core.KindInt || bracketed && !p.acceptSymbol(")") || p.peek().kind == tokenSymbol && !p.peek().isSymbol(",") {
		panic(refusal(t.span, "enum values other than an integer literal"))
	}
	return t.constant.Value.N
}
