package ingle

import (
	"errors"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The levels of the binary operators, loosest first.
const (
	levelOr = iota + 1
	levelAnd
	levelBitOr
	levelBitXor
	levelBitAnd
	levelEquality
	levelOrder
	levelShift
	levelSum
	levelProduct
)

var levels = map[string]int{
	"||": levelOr, "&&": levelAnd, "|": levelBitOr, "^": levelBitXor, "&": levelBitAnd,
	"==": levelEquality, "!=": levelEquality, "<": levelOrder, "<=": levelOrder, ">": levelOrder, ">=": levelOrder,
	"<<": levelShift, ">>": levelShift, "+": levelSum, "-": levelSum, "*": levelProduct, "/": levelProduct, "%": levelProduct,
}

// precedence is the level of a binary operator, and 0 for any other token.
func precedence(t *token) int {
	if t.kind != tokenSymbol {
		return 0
	}
	return levels[t.text]
}

// head reads an expression that a block may follow.
func (p *parser) head() expr {
	outer := p.inHead
	p.inHead = true
	e := p.expr()
	p.inHead = outer
	return e
}

// expr = binary { "==>" binary } .
func (p *parser) expr() expr {
	first := p.binary(levelOr)
	if !p.continues("==>") {
		return first
	}
	e := &implication{operands: []expr{first}}
	for p.continues("==>") {
		p.next()
		e.operands = append(e.operands, p.binary(levelOr))
	}
	e.node = p.since(first.span())
	return e
}

// binary = unary { BINOP unary } .
func (p *parser) binary(loosest int) expr {
	p.guard.Enter()
	left := p.unary()
	for level := precedence(p.peek(0)); level >= loosest && !p.atBreak(); level = precedence(p.peek(0)) {
		e := &binaryExpr{operands: append(make([]expr, 0, 2), left)}
		for precedence(p.peek(0)) == level && !p.atBreak() {
			e.ops = append(e.ops, p.next())
			e.operands = append(e.operands, p.binary(level+1))
		}
		e.node = p.since(left.span())
		left = e
	}
	p.guard.Leave()
	return left
}

// unary = ("!" | "-" | "~") unary | postfix .
func (p *parser) unary() expr {
	// A sign is part of its number, unless a suffix binds the number first.
	signedNumber := p.at("-") && p.peek(1).kind == tokenNumber && !p.peek(2).is(".")
	if !p.at("!", "-", "~") || signedNumber {
		return p.postfix()
	}
	p.nest()
	op, operand := p.next(), p.unary()
	p.unnest()
	return &unaryExpr{p.since(op.at), op.text, operand}
}

// postfix = primary { "." NAME | "(" args ")" | "[" expr [end] "]" | "?" } .
func (p *parser) postfix() expr {
	head := p.primary()
	var suffixes []*suffix
	for p.continues(".", "(", "[", "?") {
		s := p.suffix()
		s.node = p.since(head.span())
		suffixes = append(suffixes, s)
	}
	if suffixes == nil {
		return head
	}
	return &chain{p.since(head.span()), head, suffixes}
}

func (p *parser) suffix() *suffix {
	s := &suffix{}
	switch {
	case p.accept("?"):
		s.kind = suffixTry
	case p.accept("."):
		s.kind, s.name = suffixField, p.name()
		if p.continues("(") {
			s.kind, s.args = suffixMethod, p.arguments()
		}
	case p.at("("):
		s.kind, s.args = suffixCall, p.arguments()
	default:
		p.bracketed("[", "]", func() {
			s.kind, s.from = suffixIndex, p.expr()
			if p.at("..") {
				s.kind, s.to = suffixSlice, p.rangeEnd(p.expr)
			}
		})
	}
	return s
}

// args = [[NAME ":"] expr {"," [NAME ":"] expr} [","]] .
func (p *parser) arguments() (args []argument) {
	p.list("(", ")", func() {
		var arg argument
		if p.peek(0).kind == tokenName && p.peek(1).is(":") {
			label := p.next()
			arg.label = &label
			p.next()
		}
		if p.at("mut", "move") {
			p.fail("`"+p.peek(0).text+"` is written on the parameter, not on the argument", "leave it out here")
		}
		arg.value = p.expr()
		args = append(args, arg)
	})
	return args
}

func (p *parser) primary() expr {
	switch t := p.peek(0); {
	case t.kind == tokenNumber || t.is("-"):
		return p.number()
	case t.kind == tokenQuote:
		return p.stringLiteral()
	case p.atQuantifier():
		return p.quantifier()
	case t.kind == tokenName && p.atStructLiteral():
		return p.structLiteral()
	case t.kind == tokenName || t.is("self"):
		name := p.next()
		p.hasContract = p.hasContract || name.text == "assert" && p.at("(")
		return &name
	case t.is("true", "false"):
		return &boolLit{p.next().node, t.text == "true"}
	case t.is("("):
		return p.parenthesised()
	case t.is("["):
		e := &arrayLit{}
		p.list("[", "]", func() { e.items = append(e.items, p.expr()) })
		e.node = p.since(t.span)
		return e
	case t.is("|"):
		return p.lambda()
	case t.is("||") && !p.atBreak():
		p.fail("expected an expression, found `||`", "a lambda with no parameters is written `| |`, with a space")
	}
	p.expected("an expression")
	return nil
}

func (p *parser) parenthesised() expr {
	e, start := &parenExpr{}, p.peek(0).span
	p.bracketed("(", ")", func() {
		if e.inner = p.expr(); p.at(",") {
			p.fail("Ingle has no tuples", "declare a struct to hold the values")
		}
	})
	e.node = p.since(start)
	return e
}

var integerBases = map[string]int{"0x": 16, "0X": 16, "0b": 2, "0B": 2, "0o": 8, "0O": 8}

// number = ["-"] (INT | FLOAT) .
func (p *parser) number() expr {
	start := p.peek(0).span
	negative := p.accept("-")
	written := p.next().text
	at, digits := p.since(start), strings.ReplaceAll(written, "_", "")
	if strings.Contains(digits, ".") {
		return p.float(at, digits, negative)
	}
	e, base := &intLit{node: at, negative: negative}, 10
	if i := strings.IndexAny(digits, "iu"); i > 0 && scalarTypes[digits[i:]] != nil && digits[i:] != "int" {
		digits, e.suffix = digits[:i], scalarTypes[digits[i:]]
	}
	if prefixed, ok := integerBases[digits[:min(2, len(digits))]]; ok {
		digits, base = digits[2:], prefixed
	}
	var err error
	if e.magnitude, err = strconv.ParseUint(digits, base, 64); errors.Is(err, strconv.ErrRange) {
		p.failAt(source.CodeLiteral, at.at, "this number doesn't fit in 64 bits", "")
	} else if err != nil {
		p.failAt(source.CodeLiteral, at.at, "malformed number `"+written+"`", "an integer is digits with an optional suffix, such as `255u8`; a float is digits, a dot and digits")
	}
	return e
}

func (p *parser) float(at node, digits string, negative bool) expr {
	if strings.Trim(digits, "0123456789") != "." {
		p.failAt(source.CodeLiteral, at.at, "malformed number `"+p.file.Excerpt(at.at)+"`", "a float is digits, a dot and digits, with no exponent or suffix")
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		p.failAt(source.CodeLiteral, at.at, "this number is too large for a float", "")
	}
	if negative {
		value = -value
	}
	return &floatLit{at, value}
}

func (p *parser) stringLiteral() expr {
	start, plain, text := p.next().at, true, ""
	var parts []expr
	for p.peek(0).kind != tokenUnquote {
		if p.peek(0).kind == tokenHole {
			parts, plain = append(parts, p.hole()), false
			continue
		}
		piece := p.next()
		parts, text = append(parts, &textLit{piece.node, piece.text}), piece.text
	}
	p.next()
	if plain {
		return &textLit{p.since(start), text}
	}
	return &interpolation{p.since(start), parts}
}

func (p *parser) hole() expr {
	open, inHead := p.next().at, p.inHead
	if p.peek(0).kind == tokenHoleEnd {
		p.failAt(source.CodeLiteral, open.To(p.peek(0).span), "an interpolation can't be empty", "put the value inside, as in `{total}`, or write `\\{\\}` for plain braces")
	}
	p.nest()
	p.inHead = false
	e := p.expr()
	if p.peek(0).kind != tokenHoleEnd {
		p.fail("expected `}` to end the interpolation, found "+p.peek(0).describe(), "a hole holds one expression and no format; write `\\{` for a plain brace")
	}
	p.next()
	p.inHead = inHead
	p.unnest()
	return e
}

// atStructLiteral looks past a type's name for a brace. Where a block may
// follow, only `{ NAME :` opens a literal, since no block starts that way.
func (p *parser) atStructLiteral() bool {
	ahead := 1
	if p.peek(1).is(".") && p.peek(2).kind == tokenName {
		ahead = 3
	}
	if p.peek(ahead).is("<") {
		ahead = p.pastTypeArguments(ahead)
	}
	if brace := p.peek(ahead); !brace.is("{") || brace.marked != p.marked || brace.afterBreak && p.brackets == 0 {
		return false
	}
	return !p.inHead || p.peek(ahead+1).kind == tokenName && p.peek(ahead+2).is(":")
}

// pastTypeArguments looks from a "<" to the token after its ">". It returns 0
// if anything but types lies between.
func (p *parser) pastTypeArguments(ahead int) int {
	for open := 0; open <= source.MaxNesting; ahead++ {
		switch t := p.peek(ahead); {
		case t.is("<"):
			open++
		case t.is(">", ">>"):
			if open -= len(t.text); open <= 0 {
				return ahead + 1
			}
		case t.kind != tokenName && !t.is(",", ".", "[", "]", "fn", "(", ")", "->"):
			return 0
		}
	}
	return 0
}

// literal = type "{" { NAME ":" expr [","] } "}" .
func (p *parser) structLiteral() expr {
	e, inHead := &structLit{typ: p.typ()}, p.inHead
	p.nest()
	p.inHead = false
	p.expect("{")
	for !p.accept("}") {
		label := p.name()
		if !p.accept(":") {
			p.fail("expected `:` and a value for `"+label.text+"`, found "+p.peek(0).describe(), "a struct literal is written `Point { x: 1, y: 2 }`")
		}
		if p.atQuantifier() && p.peek(2).is(":") && p.declares(p.peek(0).text) { // a variable, then the next field
			name := p.next()
			e.fields = append(e.fields, argument{&label, &name})
			continue
		}
		e.fields = append(e.fields, argument{&label, p.expr()})
		p.accept(",")
	}
	p.inHead = inHead
	p.unnest()
	e.node = p.since(e.typ.at)
	return e
}

// lambda = "|" [NAME [":" type] {"," NAME [":" type]}] "|" (block | expr) .
func (p *parser) lambda() expr {
	e, start := &lambda{}, p.next().at
	for more := !p.at("|"); more; more = p.accept(",") {
		param := paramSyntax{name: p.name()}
		if p.accept(":") {
			param.typ = p.typ()
		}
		e.params = append(e.params, param)
	}
	p.expect("|")
	p.nest()
	if p.at("{") {
		e.body = p.braces()
	} else {
		value := p.expr()
		at := node{value.span()}
		e.body = &block{at, []stmt{&returnStmt{at, value}}}
	}
	p.unnest()
	e.node = p.since(start)
	return e
}
