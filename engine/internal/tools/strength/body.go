package strength

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A body is the tokens of a function's body, and the means to find where its expressions start and end.
type body struct {
	*surface.Spelling
	text   string // of the whole file, which is the first of its set
	tokens []surface.Token
	prefix bool // whether operators come before their operands
}

// span covers the tokens from one index up to, and not including, another.
func (b *body) span(from, to int) source.Span { return b.tokens[from].To(b.tokens[to-1].Span) }

// symbol is the token at i, with an operator that is written as a word turned into its symbol.
func (b *body) symbol(i int) string {
	if symbol, isWord := b.Words[b.tokens[i].Text]; isWord && (!b.prefix || b.heads(i)) {
		return symbol
	}
	return b.tokens[i].Text
}

// heads reports whether the token at i is the operator of a prefix form.
func (b *body) heads(i int) bool { return b.prefix && i > 0 && b.tokens[i-1].Text == "(" }

// isBinary reports whether the token at i is a symbol that can join two operands.
func (b *body) isBinary(i int) bool {
	text := b.tokens[i].Text
	return !b.prefix && strings.Trim(text, "+-*/%<>=&|^:") == "" || text == "!="
}

// isUnary reports whether the minus sign at i has one operand.
func (b *body) isUnary(i int) bool {
	if b.prefix {
		return len(b.operandsOf(i)) < 2
	}
	return i == 0 || b.tokens[i-1].Opens() || b.isBinary(i-1) || slices.Contains(b.Enders, b.tokens[i-1].Text)
}

// parted reports whether a line break before the token at i ends an expression.
func (b *body) parted(i int) bool { return b.tokens[i].Breaks && !b.isBinary(i) && !b.isBinary(i-1) }

func (b *body) ends(i int, stops []string) bool {
	return slices.Contains(b.Enders, b.tokens[i].Text) || slices.Contains(stops, b.tokens[i].Text)
}

// endOf is the index after the expression that starts at from. Any of stops ends it too.
func (b *body) endOf(from int, stops ...string) int {
	i := from
	for i < len(b.tokens) && !b.tokens[i].Closes() && !b.ends(i, stops) && !b.parted(i) {
		i = b.tokens[i].Partner + 1
	}
	return i
}

// startOf is the index at which the expression before the token at to starts. Any of stops bounds it too.
func (b *body) startOf(to int, stops ...string) int {
	i := to
	for i > 0 && !b.tokens[i-1].Opens() && !b.ends(i-1, stops) && !b.parted(i) {
		i = b.tokens[i-1].Partner
	}
	return i
}

// operandsOf splits the prefix form whose operator is at head. It is nil if there is no such form.
func (b *body) operandsOf(head int) []source.Span {
	if !b.heads(head) {
		return nil
	}
	var operands []source.Span
	for i, end := head+1, b.tokens[head-1].Partner; i < end; {
		next := b.operandEnd(i, end)
		operands, i = append(operands, b.span(i, next)), next
	}
	return operands
}

// tagOperands is how many operands a tag with no closer takes.
var tagOperands = map[string]int{"§LEN": 1, "§IDX": 2, "§C": 1}

// operandEnd is the index after the operand at from: tokens with no space between
// them, or a tag and all that belongs to it.
func (b *body) operandEnd(from, limit int) int {
	i := from
	for wanted := 1; wanted > 0 && i < limit; wanted-- {
		if closer := b.closerOf(i, limit); closer > i {
			i = closer
		} else {
			wanted += tagOperands[b.tokens[i].Text]
		}
		for i = b.tokens[i].Partner + 1; i < limit && b.tokens[i].Start == b.tokens[i-1].End && b.tokens[i].Text != "("; {
			i = b.tokens[i].Partner + 1
		}
	}
	return i
}

// closerOf is the index of the tag that closes the one at from, or from if none does before limit.
func (b *body) closerOf(from, limit int) int {
	name, isTag := strings.CutPrefix(b.tokens[from].Text, "§")
	for i, depth := from, 0; isTag && i < limit; i = b.tokens[i].Partner + 1 {
		switch b.tokens[i].Text {
		case "§" + name:
			depth++
		case "§/" + name:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return from
}
