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
	if t.first && !p.closed && p.brackets == 0 && t.indent <= p.margin {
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

// expr = primary { "{" expr "}" } .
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
	for open := p.peek(); !open.first && p.acceptSymbol("{"); open = p.peek() {
		defer p.enter(open.span)()
		p.brackets++
		index := p.leadingExpr()
		p.closeBracket(open.span, "}")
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
		return &name{node{t.span}, t.text}
	case t.kind == tokenString && len(t.pieces) == 1:
		return &constant{node{t.span}, core.StringConst(str, t.pieces[0].text)}
	}
	defer p.enter(t.span)()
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

func (p *parser) hole() expr {
	e := p.expr()
	if t := p.peek(); t.isSymbol(":") || t.isSymbol(",") {
		panic(refusal(t.span, "format clauses in `${}`"))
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
	panic(refuseTag(tag))
}

// parenthesised = "(" ( op { expr } [ ":" mode ] | "cast" type expr | quantifier | expr ) ")" .
func (p *parser) parenthesised(open *token) expr {
	finish := func() node {
		p.closeBracket(open.span, ")")
		return p.since(open.span)
	}
	if t := p.peek(); p.startsExpr() && (t.kind != tokenName || p.ahead(1).isSymbol(")")) {
		e := p.leadingExpr()
		if !p.peek().isSymbol(")") && !p.peek().first {
			panic(p.misplacedOperator(t))
		}
		finish()
		return e
	}
	o := &operation{op: p.operator()}
	switch o.op.text {
	case "cast":
		to, operand := p.typeExpr(), p.leadingExpr()
		return &cast{finish(), to, operand}
	case "forall", "exists":
		q := p.quantifier(o.op.text == "exists")
		q.node = finish()
		return q
	}
	p.operands(o)
	o.node = finish()
	if o.op.text != "?" {
		return o
	}
	if len(o.operands) != 3 {
		panic(withHint(problemf(source.CodeArity, o.span, "`?` takes 3 operands, but has %d", len(o.operands)), "write it like `(? condition yes no)`"))
	}
	return &choice{o.node, o.operands[:1], o.operands[1:]}
}

func (p *parser) misplacedOperator(first *token) *source.Diagnostic {
	switch t := p.peek(); {
	case t.isSymbol(","):
		return refusal(t.span, "tuples")
	case t.problem != nil:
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
	case slices.Contains([]string{"is", "as", "typeof", "nameof", "sizeof", "default"}, op):
		return ".NET type operators"
	case op == "??" || op == "?.":
		return "null operators"
	case strings.HasPrefix(op, "regex-"):
		return "regular expressions"
	case strings.HasPrefix(op, "sb-"):
		return "string builders"
	case slices.Contains([]string{"fmt", "lpad", "rpad", "split", "join"}, op):
		return "formatting, splitting and joining strings"
	case slices.Contains([]string{"inc", "dec", "pre-inc", "pre-dec", "post-inc", "post-dec", "++", "--"}, op):
		return "increments and decrements"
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

// quantifier = ( "forall" | "exists" ) "(" { "(" name type ")" } ")" expr .
func (p *parser) quantifier(exists bool) *quantifier {
	q := &quantifier{exists: exists}
	p.expectSymbol("(")
	for more := true; more; more = !p.acceptSymbol(")") {
		if !p.peek().isSymbol("(") {
			panic(withHint(p.unexpected("`(`"), "each variable has its own parentheses, as in `((i i32) (j i32))`"))
		}
		if open := p.next(); len(q.variables) > 0 {
			defer p.enter(open.span)()
		}
		q.variables = append(q.variables, param{p.name(), p.typeExpr()})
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

// call = §C{name} { §A expr } [ §/C ] | §C{name} expr [ §/C ] .
func (p *parser) call(tag *token) expr {
	requireFields(tag, 1, 1, "§C{Name} §A argument §/C")
	if strings.Contains(p.text(tag.span), "<") {
		panic(refusal(tag.fields[0], "generic calls"))
	}
	c := &call{target: within(p, tag.fields[0], (*parser).name)}
	if p.peek().isTag("A") {
		p.arguments(c)
	} else {
		p.soleArgument(c)
	}
	c.node = p.since(tag.span)
	return c
}

func (p *parser) arguments(c *call) {
	p.calls++
	for p.peek().isTag("A") {
		if tag := p.next(); len(tag.fields) > 0 || p.peek().isSymbol("[") {
			panic(refusal(tag.span, "`ref`, `out` and named arguments"))
		}
		c.args = append(c.args, p.expr())
	}
	p.calls--
	p.acceptTag("/C")
}

func (p *parser) soleArgument(c *call) {
	if !p.peek().first && p.startsExpr() {
		c.args = []expr{p.expr()}
		if t := p.peek(); !t.first && p.startsExpr() && (t.kind != tokenTag || !p.closed) && t.problem == nil {
			panic(withHint(problemf(source.CodeSyntax, t.span, "a call without `§A` takes one argument"), "write `§C{"+c.target.text+"} §A first §A second §/C`"))
		}
	}
	if p.peek().isTag("/C") && p.closerToSpare() {
		p.next()
	}
}

// closerToSpare reports whether the open calls with §A can all be closed without the next §/C.
func (p *parser) closerToSpare() bool {
	closers, brackets := 0, 0
	for i := 0; closers <= p.calls; i++ {
		switch t := p.ahead(i); {
		case t.isSymbol("("):
			brackets++
		case t.kind == tokenEnd, t.isSymbol(")") && brackets == 0:
			return false
		case t.isSymbol(")"):
			brackets--
		case brackets > 0 || t.kind != tokenTag:
		case t.isTag("/C"):
			closers++
		case t.isTag("C") && p.ahead(i+1).isTag("A"):
			closers--
		case t.isTag("A"):
			if closers == p.calls {
				return true // or else this argument would have no call
			}
		case !valueTags[t.text], t.first && !p.ahead(i-1).isTag("A"):
			return false
		}
	}
	return true
}

// newArray = §ARR{type:name:size} | §ARR{name:type} { expr } §/ARR{name} . The name may be left out.
func (p *parser) newArray(tag *token) expr {
	requireFields(tag, 1, 3, "§ARR{i32:items:10}")
	a, fields := &newArray{}, slices.Clone(tag.fields)
	if len(fields) > 1 && !p.typeFirst(fields) {
		fields[0], fields[1] = fields[1], fields[0]
	}
	a.elem = within(p, fields[0], (*parser).typeExpr)
	if n := len(fields); n == 3 || n == 2 && !isNameStart(rune(p.file.Text[fields[1].Start])) {
		a.size, fields = within(p, fields[n-1], (*parser).expr), fields[:n-1]
	}
	if len(fields) == 2 {
		a.name = within(p, fields[1], (*parser).name)
	}
	if a.size == nil {
		p.brackets++
		for p.startsExpr() || p.acceptTag("A") {
			a.items = append(a.items, p.leadingExpr())
		}
		p.brackets--
		p.closer(tag, a.name.text, "/ARR")
	}
	a.node = p.since(tag.span)
	return a
}
