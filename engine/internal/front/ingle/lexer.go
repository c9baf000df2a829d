package ingle

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenName
	tokenSymbol // a keyword or punctuation
	tokenNumber
	// A string is tokenQuote, then tokenText and holes, then tokenUnquote. A hole
	// is tokenHole, the tokens of an expression, and tokenHoleEnd.
	tokenQuote
	tokenText
	tokenHole
	tokenHoleEnd
	tokenUnquote
	tokenBad
)

type token struct {
	kind tokenKind
	// afterBreak is set if a line break that can end a statement comes before the token.
	afterBreak bool
	indent     int32 // of its line, in characters
	text       string
	span       source.Span
	// report says what is wrong with a tokenBad. The parser calls it, so that a
	// declaration gets its first error alone.
	report func(*source.Diagnostics) *source.Diagnostic
}

var keywords = wordSet(`let var fn return struct enum interface implements match case if else for in loop break
	continue nursery spawn move mut self true false import as requires ensures extern type where`)

var statementEnders = wordSet(`self true false return break continue ) ] } ?`)

var twoCharSymbols = wordSet(`-> .. == != <= >= << >> && || += -= *= /= %= &= |= ^=`)

const oneCharSymbols = "()[]{}<>,.:=+-*/%&|^~!?"

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

type lexer struct {
	text      string
	pos       int
	tokens    []token
	lineBreak bool // since the last token
	indent    int32
	holes     int // open around pos
	// scanned is how far the last malformed string was read. Strings that start
	// before it may not span lines, which keeps a file full of them linear.
	scanned int
}

// tokenize splits text into tokens, the last of which is tokenEnd.
func tokenize(text string) []token {
	l := &lexer{text: text, tokens: make([]token, 0, len(text)/4+1)}
	l.measureIndent()
	for l.skipBlanks(); l.pos < len(text); l.skipBlanks() {
		if text[l.pos] == '"' {
			l.outerString()
		} else {
			l.token()
		}
	}
	l.pos = len(strings.TrimRight(text, " \t\n"))
	l.add(tokenEnd, l.pos, "")
	return l.tokens
}

func (l *lexer) add(kind tokenKind, start int, text string) {
	t := token{kind: kind, indent: l.indent, text: text, span: source.Span{Start: start, End: l.pos}}
	if l.lineBreak && len(l.tokens) > 0 {
		last := l.tokens[len(l.tokens)-1]
		t.afterBreak = last.kind != tokenSymbol || statementEnders[last.text]
	}
	l.lineBreak = false
	l.tokens = append(l.tokens, t)
}

func (l *lexer) addBad(start int, report func(*source.Diagnostics) *source.Diagnostic) {
	l.add(tokenBad, start, "")
	l.tokens[len(l.tokens)-1].report = report
}

func (l *lexer) addError(code source.Code, at source.Span, message, hint string) {
	l.addBad(at.Start, func(d *source.Diagnostics) *source.Diagnostic {
		diagnostic := d.Errorf(code, at, "%s", message)
		diagnostic.Hint = hint
		return diagnostic
	})
}

func (l *lexer) measureIndent() {
	l.indent = 0
	for _, r := range l.text[l.pos:] {
		if !source.IsBlank(r) {
			return
		}
		l.indent++
	}
}

func (l *lexer) lineEnd(from int) int {
	if n := strings.IndexByte(l.text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(l.text)
}

func (l *lexer) skipBlanks() {
	for l.pos < len(l.text) {
		r, size := utf8.DecodeRuneInString(l.text[l.pos:])
		switch {
		case r == '\n':
			l.pos++
			l.lineBreak = true
			l.measureIndent()
		case source.IsBlank(r):
			l.pos += size
		case strings.HasPrefix(l.text[l.pos:], "//"):
			l.pos = l.lineEnd(l.pos)
		default:
			return
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

func (l *lexer) skipWord() {
	for l.pos < len(l.text) && isWordByte(l.text[l.pos]) {
		l.pos++
	}
}

// token reads any token but a string.
func (l *lexer) token() {
	start, rest := l.pos, l.text[l.pos:]
	switch {
	case isDigit(rest[0]):
		l.skipWord()
		if l.pos+1 < len(l.text) && l.text[l.pos] == '.' && isDigit(l.text[l.pos+1]) {
			l.pos++
			l.skipWord()
		}
		l.add(tokenNumber, start, l.text[start:l.pos])
	case isWordByte(rest[0]):
		l.skipWord()
		if word := l.text[start:l.pos]; keywords[word] {
			l.add(tokenSymbol, start, word)
		} else {
			l.add(tokenName, start, word)
		}
	case strings.HasPrefix(rest, "/*"):
		l.pos += 2
		l.addError(source.CodeSyntax, source.Span{Start: start, End: l.pos}, "Ingle has no block comments", "start each line of the comment with `//`")
	case len(rest) > 1 && twoCharSymbols[rest[:2]]:
		l.pos += 2
		l.add(tokenSymbol, start, rest[:2])
	case strings.IndexByte(oneCharSymbols, rest[0]) >= 0:
		l.pos++
		l.add(tokenSymbol, start, rest[:1])
	default:
		l.badCharacter()
	}
}

var characterHints = map[rune]string{
	';':  "Ingle has no semicolons: a line break ends a statement",
	'\'': "text goes in double quotes, a single character too",
	'#':  "a comment starts with `//`",
}

func (l *lexer) badCharacter() {
	r, size := utf8.DecodeRuneInString(l.text[l.pos:])
	at := source.Span{Start: l.pos, End: l.pos + size}
	l.pos = at.End
	l.addBad(at.Start, func(d *source.Diagnostics) *source.Diagnostic {
		diagnostic := d.BadCharacter(r, at)
		if hint, ok := characterHints[r]; ok {
			diagnostic.Hint = hint
		}
		return diagnostic
	})
}

// A stringFault is why a string could not be read.
type stringFault struct {
	hole    int // where the hole at fault opens; 0 if the closing quote is missing
	tooDeep bool
}

// outerString reads a string that is in no hole. A malformed one costs the
// rest of its first line, and not the declarations that it ran on into.
func (l *lexer) outerString() {
	before, start := *l, l.pos
	fault := l.string()
	if fault == nil {
		return
	}
	before.scanned = max(l.scanned, l.pos)
	*l = before
	l.pos = l.lineEnd(start)
	hole := source.Span{Start: fault.hole, End: fault.hole + 1}
	switch {
	case fault.tooDeep:
		l.addBad(start, func(d *source.Diagnostics) *source.Diagnostic { return d.TooDeep(hole) })
	case fault.hole > 0 && fault.hole < l.pos:
		l.addError(source.CodeLiteral, hole, "this `{` opens an interpolation, but no expression and `}` follow", "write `\\{` for a plain brace")
	default:
		l.addError(source.CodeLiteral, source.Span{Start: start, End: l.pos}, "this string is never closed", "end it with `\"`, and write `\\{` for a plain brace inside it")
	}
}

var escapes = map[byte]byte{'n': '\n', 't': '\t', 'r': '\r', '0': 0}

func (l *lexer) string() *stringFault {
	oneLine := l.holes > 0 || l.pos < l.scanned
	l.pos++
	l.add(tokenQuote, l.pos-1, `"`)
	for {
		l.stringText(oneLine)
		if l.pos == len(l.text) || l.text[l.pos] == '\n' {
			return &stringFault{}
		}
		if l.text[l.pos] == '"' {
			l.pos++
			l.add(tokenUnquote, l.pos-1, `"`)
			return nil
		}
		if fault := l.hole(); fault != nil {
			return fault
		}
	}
}

func (l *lexer) stringText(oneLine bool) {
	start := l.pos
	var text []byte
	for ; l.pos < len(l.text); l.pos++ {
		c := l.text[l.pos]
		if c == '"' || c == '{' || c == '\n' && oneLine {
			break
		}
		if c == '\\' && l.pos+1 < len(l.text) && (!oneLine || l.text[l.pos+1] != '\n') {
			l.pos++
			c = l.text[l.pos]
			if escaped, ok := escapes[c]; ok {
				c = escaped
			}
		}
		text = append(text, c)
	}
	if len(text) > 0 {
		l.add(tokenText, start, string(text))
	}
}

// hole reads `{expr}`, which must lie on one line.
func (l *lexer) hole() *stringFault {
	fault := &stringFault{hole: l.pos, tooDeep: l.holes >= source.MaxNesting}
	if fault.tooDeep {
		return fault
	}
	l.holes++
	l.pos++
	l.add(tokenHole, fault.hole, "{")
	for braces := 0; ; {
		if l.skipBlanks(); l.lineBreak || l.pos == len(l.text) || l.text[l.pos] == '\\' {
			return fault
		}
		switch c := l.text[l.pos]; {
		case c == '"':
			if inner := l.string(); inner != nil {
				fault.tooDeep = inner.tooDeep
				return fault
			}
			continue
		case c == '}' && braces == 0:
			l.holes--
			l.pos++
			l.add(tokenHoleEnd, l.pos-1, "}")
			return nil
		case c == '}':
			braces--
		case c == '{':
			braces++
		}
		l.token()
	}
}

func (t *token) is(symbols ...string) bool {
	return t.kind == tokenSymbol && slices.Contains(symbols, t.text)
}

func (t *token) isName(name string) bool { return t.kind == tokenName && t.text == name }

// describe names the token for an error message.
func (t *token) describe() string {
	switch t.kind {
	case tokenEnd:
		return "the end of the file"
	case tokenQuote:
		return "a string"
	}
	return "`" + t.text + "`"
}
