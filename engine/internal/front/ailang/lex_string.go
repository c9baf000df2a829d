package ailang

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// stringPart reads from a quote, or the brace that ends a hole, to the closing
// quote or the next hole. The token has the first kind or the second accordingly.
func (l *lexer) stringPart(closed, holed tokenKind) {
	start := l.at
	l.at++
	var text strings.Builder
	var problem *source.Diagnostic
	finish := func(kind tokenKind) {
		if problem != nil {
			kind = tokenBad
		}
		t := l.emit(kind, start)
		t.text, t.problem = text.String(), problem
	}
	for l.at < len(l.text) && !l.atBoundary() {
		switch {
		case l.sees(`"`):
			l.at++
			finish(closed)
			return
		case l.sees("${"):
			l.at += 2
			l.holes = append(l.holes, 0)
			finish(holed)
			return
		case l.sees(`\`):
			from := l.at
			if r, ok := l.escape(); ok {
				text.WriteRune(r)
			} else if problem == nil {
				problem = l.problem(from, source.CodeLiteral, "`"+l.text[from:l.at]+"` is not an escape", "write `\\\\` for a backslash")
			}
		default:
			text.WriteByte(l.text[l.at])
			l.at++
		}
	}
	l.unclosed = true
	problem = l.problem(start, source.CodeLiteral, "this string is never closed", "end it with `\"`")
	problem.Span.End = start + 1
	finish(tokenBad)
}

var escapes = map[rune]rune{'n': '\n', 't': '\t', 'r': '\r', '\\': '\\', '"': '"', '\'': '\'', '$': '$', 'e': 0x1b, '0': 0}

// escape reads a backslash and what it escapes.
func (l *lexer) escape() (rune, bool) {
	l.at++
	letter, size := utf8.DecodeRuneInString(l.rest())
	if letter == '\n' {
		return 0, false
	}
	l.at += size
	switch {
	case letter == 'x':
		return l.codePoint(2, 2)
	case letter == 'u' && l.sees("{"):
		l.at++
		r, ok := l.codePoint(1, 8)
		if !l.sees("}") {
			return 0, false
		}
		l.at++
		return r, ok
	case letter == 'u':
		return l.codePoint(4, 4)
	}
	r, ok := escapes[letter]
	return r, ok
}

// codePoint reads a number of hex digits between fewest and most.
func (l *lexer) codePoint(fewest, most int) (rune, bool) {
	start := l.at
	for l.at < min(len(l.text), start+most) && strings.IndexByte("0123456789abcdefABCDEF", l.text[l.at]) >= 0 {
		l.at++
	}
	n, err := strconv.ParseInt(l.text[start:l.at], 16, 32)
	return rune(n), err == nil && l.at-start >= fewest && utf8.ValidRune(rune(n))
}
