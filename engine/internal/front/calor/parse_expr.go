package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The operations that have no spelling in parentheses.
const (
	opIndex       = "§IDX"
	opLength      = "§LEN"
	opInterpolate = "${}"
	opFormat      = "${:}"
	opFromEnd     = "§^"
	opTuple       = "(,)"
	opAwait       = "§AWAIT"
)

const (
	negationHint = "negation is written `(- x)`"
	prefixHint   = "an operator comes first, inside parentheses, as in `(+ a b)`"
)

var operatorWords = map[string]string{
	"and": "&&", "or": "||", "not": "!", "implies": "->", "mod": "%", "add": "+", "sub": "-", "mul": "*", "div": "/",
	"eq": "==", "ne": "!=", "neq": "!=", "lt": "<", "le": "<=", "lte": "<=", "gt": ">", "ge": ">=", "gte": ">=",
}

var pairedSymbols = setOf("== != <= >= && || << >> ** ?? ?. ++ --")

func canonical(op string) string {
	op = strings.ToLower(op)
	if symbol, isWord := operatorWords[op]; isWord {
		return symbol
	}
	return op
}

func isOrdering(op string) bool { return op == "<" || op == "<=" || op == ">" || op == ">=" }

// startsExpr reports whether an expression of the present statement comes next.
func (p *parser) startsExpr() bool {
	t := p.peek()
	if t.marked != p.marked && p.brackets == 0 || t.first && p.brackets == 0 && (!p.closed && t.indent <= p.margin || t.isWord(hintWords...)) {
		return false
	}
	switch t.kind {
	case tokenTag:
		return valueTags[t.text] || !knownTags[t.text] && !t.first && t.text != "" && t.text[0] != '/'
	case tokenSymbol:
		return t.text == "(" || t.text == "#"
	}
	return t.kind != tokenEnd
}

// expr = primary { "{" expr "}" | "[" expr "]" | "." name } .
func (p *parser) expr() expr {
	if !p.startsExpr() {
		problem := p.missing("an expression")
		if p.peek().isSymbol("-") {
			problem.Hint = negationHint
		} else if t := p.peek(); t.isOperator() && !t.first {
			problem.Hint = prefixHint
		}
		panic(problem)
	}
	e := p.primary()
	for t := p.peek(); !t.first && (t.isSymbol("{") || p.touching() && (t.isSymbol("[") || t.isSymbol("."))); t = p.peek() {
		defer p.enter(t.span).Leave()
		if p.next(); t.isSymbol(".") {
			path := p.name()
			e = &selection{p.since(e.at()), e, path}
			continue
		}
		p.brackets++
		index := p.leadingExpr()
		p.closeBracket(t.span, map[string]string{"{": "}", "[": "]"}[t.text])
		e = p.indexing(e.at(), e, index)
	}
	return e
}

// leadingExpr reads an expression that something must follow, so that no §/C in it is an outer call's.
func (p *parser) leadingExpr() expr {
	calls := p.calls
	p.calls = 0
	e := p.expr()
	p.calls = calls
	return e
}

func (p *parser) indexing(start source.Span, array, index expr) expr {
	return &operation{node: p.since(start), op: name{node{start}, opIndex}, operands: []expr{array, index}}
}

func (p *parser) closeBracket(open source.Span, closer string) {
	if t := p.peek(); !t.isSymbol(closer) && t.problem == nil && (t.first || t.kind == tokenEnd) && (t.kind != tokenTag || knownTags[t.text]) {
		panic(problemf(source.CodeSyntax, open, "this `%s` is never closed", p.text(open)))
	}
	p.expectSymbol(closer)
	p.brackets--
}

func (p *parser) primary() expr {
	t := p.next()
	switch {
	case t.kind == tokenLiteral:
		return &constant{node{t.span}, t.constant}
	case t.kind == tokenName, t.isSymbol("#"):
		return p.mention(name{node{t.span}, t.text})
	case t.kind == tokenString && len(t.pieces) == 1:
		return &constant{node{t.span}, core.StringConst(str, t.pieces[0].text)}
	}
	defer p.enter(t.span).Leave()
	switch t.kind {
	case tokenString:
		return p.interpolation(t)
	case tokenTag:
		return p.tagged(t)
	}
	p.brackets++
	return p.parenthesised(t)
}

func (p *parser) interpolation(t *token) expr {
	o := &operation{node: node{t.span}, op: name{node{t.span}, opInterpolate}}
	for _, piece := range t.pieces {
		if !piece.hole.IsZero() {
			o.operands = append(o.operands, within(p, piece.hole, (*parser).hole))
		} else if piece.text != "" {
			o.operands = append(o.operands, &constant{o.node, core.StringConst(str, piece.text)})
		}
	}
	return o
}

// hole = expr [ "," width ] [ ":" format ] .
func (p *parser) hole() expr {
	e := p.expr()
	if n, isName := e.(*name); isName && p.acceptSymbol("(") {
		c := &call{target: *n} // holes also take C#'s way to write a call
		for more := !p.peek().isSymbol(")"); more; more = p.acceptSymbol(",") {
			c.args = append(c.args, p.leadingExpr())
		}
		p.expectSymbol(")")
		c.node, e = p.since(n.span), c
	}
	if t := p.peek(); t.isSymbol(":") || t.isSymbol(",") {
		p.pos = len(p.tokens) - 1
		clause := t.span.To(p.peek().span)
		return &operation{node: node{e.at().To(clause)}, op: name{node{clause}, opFormat}, operands: []expr{e, &constant{node{clause}, core.StringConst(str, p.text(clause))}}}
	} else if t.kind != tokenEnd {
		panic(withHint(p.unexpected("`}`"), "`${}` holds one Calor expression, as in `${(+ a b)}` or `${§C{F} x}`"))
	}
	return e
}

func (p *parser) tagged(tag *token) expr {
	switch tag.text {
	case "C":
		return p.call(tag)
	case "W":
		return p.match(tag, p.valueArm)
	case "IF":
		return p.choice(tag)
	case "ARR":
		return p.newArray(tag)
	case "LEN":
		requireFields(tag, 0, 0, "§LEN items")
		operand := p.expr()
		return &operation{node: p.since(tag.span), op: name{node{tag.span}, opLength}, operands: []expr{operand}}
	case "IDX":
		if requireFields(tag, 0, 1, "§IDX items i"); len(tag.fields) == 1 {
			return p.indexing(tag.span, within(p, tag.fields[0], (*parser).expr), p.expr())
		}
		return p.indexing(tag.span, p.leadingExpr(), p.expr())
	case "SM", "OK", "ERR":
		payload := p.expr()
		return &construction{node: p.since(tag.span), tag: tag.text, payload: payload}
	case "NN":
		none := &construction{node: node{tag.span}, tag: tag.text}
		if requireFields(tag, 0, 1, "§NN{i32}"); len(tag.fields) == 1 {
			field := tag.fields[0]
			field.Start = field.End - len(strings.TrimPrefix(p.text(field), "type="))
			none.typ = within(p, field, (*parser).typeExpr)
		}
		return none
	}
	return p.objectExpr(tag)
}

// parenthesised = "(" ( op { expr } [ ":" mode ] | "cast" type expr | quantifier | expr ) ")" .
func (p *parser) parenthesised(open *token) expr {
	finish := func() node {
		p.closeBracket(open.span, ")")
		return p.since(open.span)
	}
	if t := p.peek(); p.startsExpr() && (t.kind != tokenName || p.ahead(1).isSymbol(")") || p.ahead(1).isSymbol(",")) {
		e := p.leadingExpr()
		if p.peek().isSymbol(",") {
			tuple := &operation{op: name{node{open.span}, opTuple}, operands: []expr{e}}
			for p.acceptSymbol(",") {
				tuple.operands = append(tuple.operands, p.leadingExpr())
			}
			tuple.node = finish()
			return tuple
		}
		if !p.peek().isSymbol(")") && !p.peek().first {
			panic(p.misplacedOperator(t))
		}
		finish()
		return e
	}
	o := &operation{op: p.operator(), operands: make([]expr, 0, 2)}
	switch o.op.text {
	case "cast":
		to, operand := p.typeExpr(), p.leadingExpr()
		return &cast{finish(), to, operand}
	case "is", "as":
		test := &typeTest{converts: o.op.text == "as", operand: p.leadingExpr(), typ: p.typeExpr()}
		test.node = finish()
		return test
	case "forall", "exists":
		q := p.quantifier(o.op.text == "exists")
		q.node = finish()
		return q
	}
	p.operands(o)
	o.node = finish()
	p.noteOperation(o)
	if o.op.text != "?" {
		return o
	}
	if len(o.operands) != 3 {
		panic(withHint(problemf(source.CodeArity, o.span, "`?` takes 3 operands, but has %d", len(o.operands)), "write it like `(? condition yes no)`"))
	}
	return &choice{o.node, o.operands[:1], o.operands[1:]}
}

// isStep reports whether the next `(` opens an increment or a decrement, which may stand as a statement.
func (p *parser) isStep() bool {
	return p.ahead(1).isWord("inc", "dec", "pre", "post") && !p.ahead(2).isSymbol(":") || p.ahead(1).kind == tokenSymbol && steps[p.ahead(1).text+p.ahead(2).text].op != ""
}

func (p *parser) misplacedOperator(first *token) *source.Diagnostic {
	if t := p.peek(); t.problem != nil {
		return t.problem
	}
	return withHint(problemf(source.CodeSyntax, first.span, "expected an operator, found %s", first), "the operator comes first, as in `(+ a b)`")
}

// operator reads a pair of symbols such as `<=`, or a word with its hyphens such as `char-at`.
func (p *parser) operator() name {
	first := p.peek()
	if first.kind != tokenName && (first.kind != tokenSymbol || strings.Contains("()[]{},:", first.text)) {
		panic(p.missing("an operator"))
	}
	text := p.next().text
	if first.kind == tokenSymbol && p.touching() && p.peek().kind == tokenSymbol && pairedSymbols[text+p.peek().text] {
		text += p.next().text
	}
	for first.kind == tokenName && p.touching() && p.peek().isSymbol("-") && p.ahead(1).kind == tokenName {
		p.next()
		p.next()
	}
	at := p.since(first.span)
	if first.kind == tokenName && at.span != first.span {
		text = p.text(at.span)
	}
	if feature := refusedOperator(canonical(text)); feature != "" {
		panic(refusal(at.span, feature+" (`"+text+"`)"))
	}
	return name{at, canonical(text)}
}

func refusedOperator(op string) (feature string) {
	switch {
	case slices.Contains([]string{"typeof", "sizeof", "default"}, op):
		return ".NET type operators"
	case op == "?.":
		return "null-conditional members"
	}
	return ""
}

func (p *parser) operands(o *operation) {
	for p.startsExpr() {
		o.operands = append(o.operands, p.leadingExpr())
	}
	if p.acceptSymbol(":") {
		o.mode = p.operator()
	}
	if t := p.peek(); t.kind == tokenSymbol && t.text != ")" && !t.first {
		if len(o.operands) == 0 && operations[o.op.text].lower == nil {
			panic(p.misplacedOperator(&p.tokens[p.pos-1]))
		}
		panic(withHint(p.unexpected("an operand or `)`"), "operands are parted by spaces, and each operator has its own parentheses, as in `(+ a (- b))`"))
	}
}

// quantifier = ( "forall" | "exists" ) "(" ( name "in" expr | { "(" name type ")" } ) ")" expr .
func (p *parser) quantifier(exists bool) *quantifier {
	q := &quantifier{exists: exists}
	p.expectSymbol("(")
	if p.peek().kind == tokenName && p.ahead(1).isWord("in") {
		q.variables = []param{{name: p.name()}}
		p.next()
		q.over = p.leadingExpr()
		p.expectSymbol(")")
	}
	for more := q.over == nil; more; more = !p.acceptSymbol(")") {
		if !p.peek().isSymbol("(") {
			panic(withHint(p.unexpected("`(`"), "each variable has its own parentheses, as in `((i i32) (j i32))`; for a collection's elements, write `(x in xs)`"))
		}
		if open := p.next(); len(q.variables) > 0 {
			defer p.enter(open.span).Leave()
		}
		q.variables = append(q.variables, param{name: p.name(), typ: p.typeExpr()})
		p.expectSymbol(")")
	}
	q.body = p.leadingExpr()
	return q
}

// choice = §IF{id} expr "→" expr { §EI expr "→" expr } §EL "→" expr [ §/I{id} ] .
func (p *parser) choice(tag *token) expr {
	c := &choice{}
	for more := true; more; more = p.acceptTag("EI") {
		c.conditions = append(c.conditions, p.leadingExpr())
		p.expectSymbol("->")
		c.values = append(c.values, p.leadingExpr())
	}
	if !p.acceptTag("EL") {
		panic(withHint(p.missing("`§EL`"), "an `§IF` that gives a value needs one for every case"))
	}
	p.expectSymbol("->")
	c.values = append(c.values, p.expr())
	if t := p.peek(); t.isTag("/I") {
		// The closer is optional, so it may be that of an enclosing §IF statement.
		id, given := p.firstField(tag), p.firstField(t)
		if p.ifs == 0 || !p.closed || p.brackets > 0 || given == id && (id != "" || !t.first || p.ahead(1).isTag("/I")) || given == "" && !t.first {
			p.closer(tag, id, "/I")
		}
	}
	c.node = p.since(tag.span)
	return c
}

// noteOperation records what an operation assigns, or tests for null.
func (p *parser) noteOperation(o *operation) {
	_, isStep := steps[o.op.text]
	testsNull := o.op.text == "??" || (o.op.text == "==" || o.op.text == "!=") && slices.ContainsFunc(o.operands, mayBeNullLiteral)
	for _, operand := range o.operands {
		switch operand := operand.(type) {
		case *operation:
			if testsNull {
				p.module.tested[operand.op.text] = true
			}
		case *name:
			if testsNull {
				p.module.tested[operand.last().text] = true
			} else if isStep && p.usage != nil {
				p.usage.assigned[operand.text], p.usage.passedOut[operand.text] = true, true
				p.noteWrite(*operand, nil)
			}
		}
	}
}
