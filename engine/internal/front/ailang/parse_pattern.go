package ailang

import "github.com/proviso-verify/proviso/engine/internal/source"

// pattern = patom { "::" patom } .
func (p *parser) pattern() *pattern {
	p.enter()
	defer p.leave()
	last := p.patternAtom()
	if !p.sees("::") {
		return last
	}
	list := &pattern{kind: patternList, span: last.span}
	for p.accept("::") {
		list.parts = append(list.parts, last)
		last = p.patternAtom()
	}
	list.rest, list.span = last, p.since(list.span)
	return list
}

func (p *parser) patterns(closing tokenKind) (parts []*pattern) {
	p.list(closing, func() { parts = append(parts, p.pattern()) })
	return parts
}

func namePattern(name ident) *pattern {
	return &pattern{kind: patternName, span: name.span, name: name}
}

func (p *parser) patternAtom() *pattern {
	q := &pattern{span: p.peek(0).span}
	switch {
	case p.seesLiteral():
		q.kind, q.literal = patternLiteral, p.literal()
	case p.accept("("):
		if q.kind, q.parts = patternTuple, p.patterns(")"); len(q.parts) == 1 {
			return q.parts[0]
		}
	case p.accept("["):
		p.listPattern(q)
	case p.accept("{"):
		p.recordPattern(q)
	case p.accept("::"):
		p.expect("(")
		q.kind, q.parts = patternList, []*pattern{p.pattern()}
		p.expect(",")
		q.rest = p.pattern()
		p.expect(")")
	default:
		if q.name = p.ident("a pattern"); isCapitalised(q.name.text) {
			q.kind = patternConstructor
			if p.accept("(") {
				q.parts = p.patterns(")")
			}
		}
	}
	q.span = p.since(q.span)
	return q
}

// "[" pattern,* [ "..." name ] "]"
func (p *parser) listPattern(q *pattern) {
	q.kind = patternList
	for !p.seesAny("]", "...") {
		q.parts = append(q.parts, p.pattern())
		if !p.accept(",") && !p.seesAny("]", "...") {
			p.unexpected("`,` or `]`", "")
		}
	}
	if p.accept("...") {
		q.rest = namePattern(ident{"_", p.previous().span})
		if p.sees(tokenName) {
			q.rest = namePattern(p.ident("a name"))
		}
		p.accept(",")
	}
	p.expect("]")
}

// "{" (name [ ":" pattern ]),* [ "..." ] "}"
func (p *parser) recordPattern(q *pattern) {
	q.kind = patternRecord
	for !p.seesAny("}", "...") {
		label := p.label()
		part := namePattern(label)
		if p.accept(":") {
			part = p.pattern()
		}
		q.labels, q.parts = append(q.labels, label), append(q.parts, part)
		if !p.accept(",") && !p.seesAny("}", "...") {
			p.unexpected("`,` or `}`", "")
		}
	}
	p.accept("...")
	p.expect("}")
	if len(q.labels) == 0 {
		q.kind, q.name = patternName, ident{"_", source.Span{}}
	}
}
