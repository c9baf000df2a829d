package calor

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/calor/decimal"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func startsNumber(text string) bool {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "-"), ".")
	return text != "" && isDigit(rune(text[0]))
}

// prefixSuffixes gives the suffix that each prefix of a typed number stands for.
var prefixSuffixes = map[string]string{
	"INT": "", "LONG": "L", "UINT": "U", "ULONG": "UL", "FLOAT": "D", "SINGLE": "F", "DEC": "M", "DECIMAL": "M",
}

// word reads a name, a bool, or a typed literal such as INT:3.
func (l *lexer) word() token {
	start := l.pos
	word := l.run(isNamePart)
	if end := l.pos; l.accept(":") {
		prefix := strings.ToUpper(word)
		if suffix, numeric := prefixSuffixes[prefix]; numeric && startsNumber(l.rest()) {
			return l.number(start, suffix)
		}
		if prefix == "STR" && l.peek() == '"' {
			return l.quoted()
		}
		if next := strings.ToLower(l.run(isNamePart)); prefix == "BOOL" && (next == "true" || next == "false") {
			word, end = next, l.pos
		}
		l.pos = end
	}
	switch word {
	case "true":
		return token{kind: tokenLiteral, constant: core.True}
	case "false":
		return token{kind: tokenLiteral, constant: core.False}
	}
	return token{kind: tokenName, text: word}
}

// number reads a number whose token began at start. One with no suffix of its own takes the implied one.
func (l *lexer) number(start int, implied string) token {
	negative := l.accept("-")
	base, digits, fractional := 10, "", false
	if l.accept("0x") || l.accept("0X") {
		base, digits = 16, l.run(func(r rune) bool { return r == '_' || unicode.Is(unicode.ASCII_Hex_Digit, r) })
	} else {
		digits, fractional = l.decimal()
	}
	digits = strings.ReplaceAll(digits, "_", "")
	suffix := strings.ToUpper(l.run(isWordPart))
	if suffix == "" {
		suffix = implied
	}
	at := l.from(start)
	switch {
	case base == 10 && suffix == "M":
		return decimalLiteral(at, digits, negative)
	case base == 10 && (suffix == "F" || suffix == "D" || suffix == "" && fractional):
		return floatLiteral(at, digits, negative, suffix)
	case fractional || digits == "" || integerSuffixes[suffix] == nil:
		return bad(problemf(source.CodeLiteral, at, "malformed number"))
	}
	return integerLiteral(at, digits, base, negative, integerSuffixes[suffix])
}

func (l *lexer) decimal() (digits string, fractional bool) {
	start := l.pos
	isPart := func(r rune) bool { return r == '_' || isDigit(r) }
	l.run(isPart)
	if l.peek() == '.' && startsNumber(l.rest()) {
		l.advance()
		l.run(isPart)
		fractional = true
	}
	if end := l.pos; l.accept("e") || l.accept("E") {
		_ = l.accept("+") || l.accept("-")
		if l.run(isDigit) == "" {
			l.pos = end
		} else {
			fractional = true
		}
	}
	return l.text[start:l.pos], fractional
}

// integerSuffixes lists the types that each suffix allows, the preferred one first.
var integerSuffixes = map[string][]*core.Type{
	"": {core.I32, core.I64, core.U64}, "L": {core.I64}, "U": {core.U32, core.U64}, "UL": {core.U64}, "LU": {core.U64},
}

func integerLiteral(at source.Span, digits string, base int, negative bool, types []*core.Type) token {
	magnitude, err := strconv.ParseUint(digits, base, 64)
	for _, t := range types {
		switch {
		case err != nil:
		case !negative && magnitude <= t.Max():
			return token{kind: tokenLiteral, constant: core.IntConst(t, int64(magnitude))}
		case negative && magnitude <= -uint64(t.Min()):
			return token{kind: tokenLiteral, constant: core.IntConst(t, -int64(magnitude))}
		}
	}
	return bad(problemf(source.CodeLiteral, at, "this integer is out of range"))
}

func floatLiteral(at source.Span, digits string, negative bool, suffix string) token {
	t := core.F64
	if suffix == "F" {
		t = core.F32
	}
	f, err := strconv.ParseFloat(digits, t.Bits)
	if err != nil {
		return bad(problemf(source.CodeLiteral, at, "this number is too large for %s", typeName(t)))
	}
	if negative {
		f = math.Copysign(f, -1)
	}
	return token{kind: tokenLiteral, constant: core.FloatConst(t, f)}
}

func decimalLiteral(at source.Span, digits string, negative bool) token {
	if negative {
		digits = "-" + digits
	}
	d, fits := decimal.Parse(digits)
	if !fits {
		return bad(problemf(source.CodeLiteral, at, "this number is too large for `decimal`"))
	}
	return token{kind: tokenLiteral, constant: decimalConst(d)}
}

// A backslash and a letter of escapeLetters stand for the same place in escapeValues.
const (
	escapeLetters = `nrt0abfv\"'/${}`
	escapeValues  = "\n\r\t\x00\a\b\f\v\\\"'/${}"
)

// unit reads one character or escape of a string. An unknown escape keeps its backslash.
func (l *lexer) unit() rune {
	r := l.advance()
	if i := strings.IndexRune(escapeLetters, l.peek()); r == '\\' && i >= 0 {
		l.advance()
		return rune(escapeValues[i])
	}
	return r
}

// quoted reads a "string" or a """string""".
func (l *lexer) quoted() token {
	start, quote := l.pos, `"`
	if l.accept(`"""`) {
		quote = `"""`
		l.accept("\n")
	} else {
		l.advance()
	}
	t := token{kind: tokenString}
	var text strings.Builder
	for !l.accept(quote) {
		switch {
		case l.pos == len(l.text) || l.peek() == '\n' && quote == `"`:
			return bad(problemf(source.CodeLiteral, l.from(start), "this string is never closed"))
		case startsHole(l.rest()):
			hole, closed := l.hole()
			if !closed {
				return bad(withHint(problemf(source.CodeLiteral, hole, "this `${` is never closed"), "write `\\${` for the characters themselves"))
			}
			t.pieces = append(t.pieces, piece{text: text.String()}, piece{hole: hole})
			text.Reset()
		default:
			text.WriteRune(l.unit())
		}
	}
	t.pieces = append(t.pieces, piece{text: text.String()})
	return t
}

// startsHole tells an interpolation from `${0}`, which is a placeholder for .NET and stays text.
func startsHole(text string) bool {
	inside, found := strings.CutPrefix(text, "${")
	after := strings.TrimLeftFunc(inside, isDigit)
	return found && (after == inside || strings.IndexAny(after[:min(1, len(after))], "}:,") != 0)
}

// hole reads `${...}`, on one line, and returns the span between the braces.
func (l *lexer) hole() (inside source.Span, closed bool) {
	start := l.pos
	l.accept("${")
	for depth, inString := 1, false; l.pos < len(l.text) && l.peek() != '\n'; {
		switch r := l.advance(); {
		case r == '"':
			inString = !inString
		case r == '\\' && l.peek() != '\n':
			l.advance()
		case r == '{' && !inString:
			depth++
		case r == '}' && !inString:
			if depth--; depth == 0 {
				return source.Span{Start: l.base + start + len("${"), End: l.base + l.pos - 1}, true
			}
		}
	}
	return source.Span{Start: l.base + start, End: l.base + start + len("${")}, false
}

func (l *lexer) character() token {
	start := l.pos
	l.advance()
	if l.peek() != '\n' {
		if r := l.unit(); r <= math.MaxUint16 && l.accept("'") {
			return token{kind: tokenLiteral, constant: core.IntConst(char, int64(r))}
		}
	}
	l.pos = start + 1
	return bad(withHint(problemf(source.CodeLiteral, l.from(start), "single quotes hold exactly one character"), "a string takes double quotes"))
}

// quote writes a string literal that holds text.
func quote(text string) string {
	var literal strings.Builder
	literal.WriteByte('"')
	for at, r := range text {
		if i := strings.IndexRune(escapeValues, r); i >= 0 && (r < ' ' || r == '"' || r == '\\' || strings.HasPrefix(text[at:], "${")) {
			literal.WriteByte('\\')
			r = rune(escapeLetters[i])
		}
		literal.WriteRune(r)
	}
	return literal.String() + `"`
}
