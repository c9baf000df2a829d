package ailang

import (
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// precedence is higher for an operator that binds tighter, and 0 for any other token.
func precedence(op tokenKind) int {
	switch op {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=":
		return 3
	case "<", "<=", ">", ">=":
		return 4
	case "::":
		return 5
	case "++":
		return 6
	case "+", "-":
		return 7
	case "*", "/", "%":
		return 8
	}
	return 0
}

func (p *parser) expr() expr {
	p.enter()
	defer p.leave()
	return p.binary(1)
}

// branch reads the expression after `then`, `=>` or the like. If it opens with a
// bracket, the two count as one level of nesting.
func (p *parser) branch() expr {
	p.enter()
	defer p.leave()
	p.shareLevel()
	return p.binary(1)
}

// shareLevel makes a bracket that comes next part of the present level of nesting.
func (p *parser) shareLevel() { p.shared = p.peek(0) }

func (p *parser) exprs(closing tokenKind) (items []expr) {
	p.list(closing, func() { items = append(items, p.expr()) })
	return items
}

func (p *parser) nodeSince(start source.Span) node { return node{span: p.since(start)} }

// binary reads operators of the given precedence and tighter.
func (p *parser) binary(loosest int) expr {
	start := p.peek(0).span
	left := p.unary()
	for level := precedence(p.peek(0).kind); level >= loosest; level = precedence(p.peek(0).kind) {
		c := &chain{operands: []expr{left}}
		for precedence(p.peek(0).kind) == level {
			c.ops = append(c.ops, p.next().kind)
			p.guard.Enter()
			c.operands = append(c.operands, p.binary(level+1))
			p.guard.Leave()
			c.spans = append(c.spans, p.since(start))
		}
		c.span = p.since(start)
		left = c
	}
	return left
}

func (p *parser) unary() expr {
	if !p.seesAny("-", "!", "not") || p.seesLiteral() {
		return p.postfix()
	}
	op := p.next()
	p.enter()
	defer p.leave()
	p.shareLevel()
	operand := p.unary()
	return &unary{p.nodeSince(op.span), op.kind, operand}
}

func (p *parser) postfix() expr {
	start := p.peek(0).span
	operand := p.operand()
	var suffixes []*suffix
	for {
		s := &suffix{}
		switch t := p.peek(0); {
		case t.kind == "(" && !t.startsLine:
			p.next()
			s.args = p.exprs(")")
		case p.sees(".", tokenInt):
			p.fail(source.CodeSyntax, t.span.To(p.peek(1).span), "a tuple's parts have no names", "take it apart with `let (a, b) = …`")
		case p.accept("."):
			s.label = p.label()
		case t.kind == "[" && t.span.Start == p.previous().span.End:
			p.fail(source.CodeSyntax, t.span, "there is no `xs[i]`", "`nth(xs, i)` from std/list gives an Option, and `_list_nth(xs, i)` the element")
		case suffixes == nil:
			return operand
		default:
			return &postfix{p.nodeSince(start), operand, suffixes}
		}
		s.span = p.since(start)
		suffixes = append(suffixes, s)
	}
}

func (p *parser) operand() expr {
	t := p.peek(0)
	if t == p.shared && t.nesting() > 0 {
		p.depth--
		defer func() { p.depth++ }()
	}
	switch {
	case p.seesLiteral():
		return p.literal()
	case t.kind == tokenName:
		p.refuseForm()
		return &nameExpr{node: node{span: p.next().span}, name: t.text}
	case p.sees("func", tokenName) && !p.atMargin():
		p.fail(source.CodeSyntax, t.span, "a named function can't be inside another", "write `let name = \\x. …`, or move it to the top level")
	case p.sees("func", "("):
		return p.funcLiteral()
	}
	switch t.kind {
	case tokenHead:
		return p.interpolation()
	case "(":
		return p.parenthesised()
	case "[":
		p.next()
		items := p.exprs("]")
		return &listExpr{p.nodeSince(t.span), items}
	case "{":
		return p.braces()
	case "if":
		return p.ifExpr()
	case "let", "letrec":
		return p.letIn()
	case "match":
		return p.match()
	case `\`:
		return p.lambda()
	case "forall":
		return p.forall()
	}
	p.unexpected("an expression", "")
	return nil
}

// refuseForm refuses the constructs that open with a word that is otherwise a name.
func (p *parser) refuseForm() {
	word, next := p.peek(0).text, p.peek(1)
	switch {
	case next.startsLine:
	case word == "exists" && (next.kind == tokenName || p.sees(tokenName, "(", tokenName, ":")):
		p.refuse("`exists`", "write `not (forall i: lo..hi => not p)`")
	case word == "spawn" && (next.kind == tokenName || next.kind == "func" || next.kind == `\`),
		(word == "spawn" || word == "select") && next.kind == "{" && p.previous().kind != "match":
		p.refuse(concurrency, "")
	case isCapitalised(word) && p.sees(tokenName, "{", tokenName, ":"):
		p.fail(source.CodeSyntax, p.peek(0).span, "a record is written without its type's name", "remove `"+word+"`; a constructor takes `"+word+"({ … })`")
	}
}

const concurrency = "`spawn` and channels"

func (p *parser) seesLiteral() bool {
	return p.seesAny(tokenInt, tokenFloat, tokenString, "true", "false") || p.sees("-", tokenInt) || p.sees("-", tokenFloat)
}

// literal reads a string, a bool, or a number with its sign.
func (p *parser) literal() *literal {
	start, sign := p.peek(0).span, ""
	if p.accept("-") {
		sign = "-"
	}
	t := p.next()
	e := &literal{node: p.nodeSince(start)}
	switch t.kind {
	case tokenInt:
		n, err := strconv.ParseInt(sign+t.text, 10, 64)
		if err != nil {
			p.fail(source.CodeLiteral, e.span, "this number doesn't fit in an `int`", "the largest is 9223372036854775807")
		}
		e.value = core.IntConst(core.I64, n)
	case tokenFloat:
		f, err := strconv.ParseFloat(sign+t.text, 64)
		if err != nil {
			p.fail(source.CodeLiteral, e.span, "this number doesn't fit in a `float`", "the largest is about 1.8e308")
		}
		e.value = core.FloatConst(core.F64, f)
	case tokenString:
		e.value = core.StringConst(core.Text, t.text)
	case "true":
		e.value = core.True
	default:
		e.value = core.False
	}
	return e
}

func (p *parser) interpolation() expr {
	start := p.peek(0).span
	var parts []expr
	for {
		t := p.next()
		if t.text != "" {
			parts = append(parts, &literal{node{span: t.span}, core.StringConst(core.Text, t.text)})
		}
		if t.kind == tokenTail {
			return &interpolation{p.nodeSince(start), parts}
		}
		parts = append(parts, p.expr())
		if !p.seesAny(tokenMiddle, tokenTail) {
			p.unexpected("the `}` that closes `${`", "")
		}
	}
}

func (p *parser) parenthesised() expr {
	start := p.next().span
	items := p.exprs(")")
	switch len(items) {
	case 0:
		return &literal{p.nodeSince(start), core.UnitValue}
	case 1:
		return items[0]
	}
	return &tupleExpr{p.nodeSince(start), items}
}

// braces reads a record, an update or a block.
func (p *parser) braces() expr {
	start := p.next().span
	afterPath := 1
	for p.peek(afterPath).kind == "." && p.peek(afterPath+1).kind == tokenName {
		afterPath += 2
	}
	record := &recordExpr{}
	switch {
	case p.sees(tokenName) && p.peek(afterPath).kind == "|":
		record.base = p.postfix()
		p.next()
	case !p.sees(tokenName, ":") && !p.sees(tokenString, ":"):
		return p.block(start)
	}
	p.list("}", func() {
		record.labels = append(record.labels, p.label())
		p.expect(":")
		record.values = append(record.values, p.expr())
	})
	record.span = p.since(start)
	return record
}

// lambda = "\" name { name } "." expr .
func (p *parser) lambda() expr {
	e := &lambda{node: node{span: p.next().span}}
	for len(e.params) == 0 || !p.accept(".") {
		switch {
		case p.seesAny("(", "[", "{"):
			p.refuse("patterns as lambda parameters", "name the parameter, then take it apart with `let`")
		case !p.sees(tokenName):
			p.unexpected("a parameter or `.`", "a lambda is written `\\x y. x + y`")
		}
		e.params = append(e.params, &param{name: p.ident("a parameter")})
	}
	e.body = p.branch()
	e.span = p.since(e.span)
	return e
}

// "func" signature block
func (p *parser) funcLiteral() expr {
	e := &lambda{node: node{span: p.next().span}}
	e.signature = p.signature()
	switch {
	case p.sees("{"):
		e.body = p.braces()
	case p.accept("=>"):
		e.body = p.branch()
	default:
		p.unexpected("the function's body, in braces", "")
	}
	e.span = p.since(e.span)
	return e
}

// "forall" name ":" expr ".." expr "=>" expr
func (p *parser) forall() expr {
	if p.sees("forall", "(") {
		p.refuse("`forall` over a type", "give a range of integers: `forall i: 0..n => …`")
	}
	e := &forall{node: node{span: p.next().span}}
	e.variable = p.ident("a name")
	p.expect(":")
	e.lo = p.expr()
	p.expect("..")
	e.hi = p.expr()
	p.expect("=>")
	e.body = p.branch()
	e.span = p.since(e.span)
	return e
}
