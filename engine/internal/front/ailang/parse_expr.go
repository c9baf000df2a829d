package ailang

import (
	"errors"
	"slices"
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// precedence is higher for an operator that binds tighter, and 0 for any other token.
func precedence(op tokenKind) int {
	switch op {
	case "==>":
		return 1
	case "|>":
		return 2
	case "||":
		return 3
	case "&&":
		return 4
	case "^":
		return 5
	case "&":
		return 6
	case "==", "!=":
		return 7
	case "<", "<=", ">", ">=":
		return 8
	case "<<", ">>":
		return 9
	case "::":
		return 10
	case "++":
		return 11
	case "+", "-":
		return 12
	case "*", "/", "%":
		return 13
	}
	return 0
}

func (p *parser) expr() expr {
	p.enter()
	defer p.leave()
	return p.afterGhosts()
}

// afterGhosts reads an expression, and any commented statements before it.
func (p *parser) afterGhosts() expr {
	start, ghosts := p.peek(0).span, p.ghostStatements()
	e := p.binary(1)
	if ghosts != nil {
		return p.letBlock(start, ghosts, e)
	}
	return e
}

// branch reads the expression after `then`, `=>` or the like. If it opens with a
// bracket, the two count as one level of nesting.
func (p *parser) branch() expr {
	p.enter()
	defer p.leave()
	p.shareLevel()
	return p.afterGhosts()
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
		c := newChain(left)
		for precedence(p.peek(0).kind) == level {
			c.ops = append(c.ops, p.next().kind)
			p.guard.Enter()
			c.operands = append(c.operands, p.binary(level+1))
			p.guard.Leave()
			c.spans = append(c.spans, p.since(start))
		}
		c.span = p.since(start)
		if left = c; c.ops[0] == "|>" {
			left = p.pipeline(c)
		}
	}
	return left
}

// newChain has room for one operation, which is all that most have.
func newChain(first expr) *chain {
	block := &struct {
		chain    chain
		operands [2]expr
		ops      [1]tokenKind
		spans    [1]source.Span
	}{operands: [2]expr{first}}
	block.chain = chain{operands: block.operands[:1], ops: block.ops[:0], spans: block.spans[:0]}
	return &block.chain
}

// pipeline rewrites `x |> f` as `f(x)`, and `x |> g(a, _)` as `g(a, x)`.
func (p *parser) pipeline(c *chain) expr {
	isHole := func(e expr) bool { name, ok := e.(*nameExpr); return ok && name.name == "_" }
	piped := c.operands[0]
	for i, stage := range c.operands[1:] {
		call, ok := stage.(*postfix)
		if !ok {
			call = &postfix{operand: stage}
		}
		var args []expr
		if ok {
			args = call.suffixes[len(call.suffixes)-1].args
		}
		if hole := slices.IndexFunc(args, isHole); hole < 0 {
			call.suffixes = append(call.suffixes, &suffix{node: node{span: spanOf(stage)}, args: []expr{piped}})
		} else if args[hole] = piped; slices.ContainsFunc(args, isHole) {
			p.fail(source.CodeSyntax, spanOf(args[slices.IndexFunc(args, isHole)]), "a stage of a pipe has at most one `_`", "write a lambda, as in `\\x. f(x, x)`")
		}
		piped, call.span = call, c.spans[i]
	}
	return piped
}

func (p *parser) unary() expr {
	if !p.seesAny("-", "!", "not", "~") || p.seesLiteral() {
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
		var s suffix
		switch t := p.peek(0); {
		case t.kind == "(" && !t.startsLine:
			p.next()
			s.args = p.exprs(")")
		case p.sees(".", tokenInt):
			p.fail(source.CodeSyntax, t.span.To(p.peek(1).span), "a tuple's parts have no names", "take it apart with `let (a, b) = …`")
		case p.accept("."):
			s.label = p.label()
		case t.kind == "[" && t.glued:
			p.fail(source.CodeSyntax, t.span, "there is no `xs[i]`", "`nth(xs, i)` from std/list gives an Option, and `_list_nth(xs, i)` the element")
		case suffixes == nil:
			return operand
		default:
			return &postfix{p.nodeSince(start), operand, suffixes}
		}
		s.span = p.since(start)
		suffixes = append(suffixes, new(s))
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
	case p.seesAssertion():
		return p.assertion()
	case p.seesUse():
		return p.lemmaUse()
	case p.seesExists():
		return p.quantifier()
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
	case "[", "#[":
		p.next()
		items := p.exprs("]")
		return &listExpr{p.nodeSince(t.span), items, t.kind == "#["}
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
		return p.quantifier()
	}
	p.unexpected("an expression", "")
	return nil
}

// refuseForm refuses the constructs that open with a word that is otherwise a name.
func (p *parser) refuseForm() {
	word, next := p.peek(0).text, p.peek(1)
	switch {
	case next.startsLine:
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
		e.value = integer(p.intValue(sign, t.text, e.span))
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

func (p *parser) intValue(sign, digits string, at source.Span) int64 {
	base := baseOf(digits)
	if base == 10 {
		n, err := strconv.ParseInt(sign+digits, base, 64)
		if err != nil {
			p.fail(source.CodeLiteral, at, "this number doesn't fit in an `int`", "the largest is 9223372036854775807")
		}
		return n
	}
	bits, err := strconv.ParseUint(digits[2:], base, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		p.fail(source.CodeLiteral, at, "this number doesn't fit in an `int`", "an `int` has 64 bits")
	case err != nil:
		p.fail(source.CodeLiteral, at, "`"+digits+"` is not a number in base "+strconv.Itoa(base), "")
	case sign != "":
		bits = -bits
	}
	return int64(bits)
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

// lambda = "\" param { param } "." expr .
func (p *parser) lambda() expr {
	e := &lambda{node: node{span: p.next().span}}
	var lets []*statement
	for len(e.params) == 0 || !p.accept(".") {
		if !p.seesAny(tokenName, "(", "[", "{") {
			p.unexpected("a parameter or `.`", "a lambda is written `\\x y. x + y`")
		}
		e.params = append(e.params, p.param(&lets))
	}
	return p.finishLambda(e, lets, p.branch())
}

func (p *parser) finishLambda(e *lambda, lets []*statement, body expr) expr {
	if e.body, e.span = body, p.since(e.span); lets != nil {
		e.body = p.letBlock(spanOf(body), lets, body)
	}
	return e
}

// "func" signature block
func (p *parser) funcLiteral() expr {
	e := &lambda{node: node{span: p.next().span}}
	var lets []*statement
	e.signature = p.signature(&lets)
	if p.accept("=>") {
		return p.finishLambda(e, lets, p.branch())
	}
	if !p.sees("{") {
		p.unexpected("the function's body, in braces", "")
	}
	return p.finishLambda(e, lets, p.braces())
}
