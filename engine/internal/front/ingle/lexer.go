package ingle

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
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
	marked     bool  // in a specification comment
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

var twoCharSymbols = wordSet(`-> => .. == != <= >= << >> && || += -= *= /= %= &= |= ^=`)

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
	base      int // the offset of text in its file set
	comments  *check.SpecComments
	pos       int
	marked    bool // whether the rest of the line is a specification
	tokens    []token
	lineBreak bool // since the last token
	indent    int32
	holes     int // open around pos
	// scanned is how far the last malformed string was read. Strings that start
	// before it may not span lines, which keeps a file full of them linear.
	scanned int
}

// specOpeners are the words that a specification comment may start with.
var specOpeners = strings.Fields("requires ensures decreases invariant assert use fn let var")

// changesVariable reports whether a marked line reads as a write to a ghost variable.
func changesVariable(line string) bool {
	tokens := tokenize(source.NewFile("", strings.Split(line, "//")[0]), &source.Diagnostics{})
	writes := func(t token) bool { return t.is(assignments...) || t.is("(") }
	return tokens[0].kind == tokenName && (tokens[1].is(assignments...) || tokens[1].is(".", "[") && slices.ContainsFunc(tokens, writes))
}

// Tokens gives the spans of a file's tokens, those in specification comments too. A whole string is one.
func Tokens(file *source.File) []source.Span {
	tokens, quotes := tokenize(file, &source.Diagnostics{}), 0
	spans := make([]source.Span, 0, len(tokens))
	for _, t := range tokens {
		if quotes > 0 {
			spans[len(spans)-1].End = t.span.End
		} else if t.kind != tokenEnd {
			spans = append(spans, t.span)
		}
		switch t.kind {
		case tokenQuote:
			quotes++
		case tokenUnquote:
			quotes--
		}
	}
	return spans
}

// tokenize splits a file into tokens, the last of which is tokenEnd.
func tokenize(file *source.File, diags *source.Diagnostics) []token {
	text := file.Text
	l := &lexer{text: text, base: file.Base, tokens: make([]token, 0, check.AboutTokens(text, "()[]{},;:."))}
	l.comments = &check.SpecComments{File: file, Diags: diags, Openers: specOpeners, AlsoOpens: changesVariable}
	l.measureIndent()
	for l.skipBlanks(); l.pos < len(text); l.skipBlanks() {
		if text[l.pos] == '"' {
			l.outerString()
		} else {
			l.token()
		}
	}
	l.pos, l.marked = len(strings.TrimRight(text, " \t\n")), false
	l.add(tokenEnd, l.pos, "")
	return l.tokens
}

func (l *lexer) span(start, end int) source.Span {
	if l.base == libraryBase {
		return nowhere
	}
	return source.Span{Start: l.base + start, End: l.base + end}
}

// joiners start no statement, so a line of a specification that starts with one goes on from the line above.
var joiners = wordSet(`&& || ==> => == != < <= > >= + * / %`)

func (l *lexer) add(kind tokenKind, start int, text string) {
	t := token{kind: kind, marked: l.marked, indent: l.indent, text: text, span: l.span(start, l.pos)}
	if l.lineBreak && len(l.tokens) > 0 {
		last := l.tokens[len(l.tokens)-1]
		joins := kind == tokenSymbol && (text == "==>" || l.marked && joiners[text])
		t.afterBreak = !joins && (last.kind != tokenSymbol || statementEnders[last.text])
	}
	l.lineBreak = false
	l.tokens = append(l.tokens, t)
}

func (l *lexer) addBad(start int, report func(*source.Diagnostics) *source.Diagnostic) {
	l.add(tokenBad, start, "")
	l.tokens[len(l.tokens)-1].report = report
}

func (l *lexer) addError(code source.Code, at source.Span, message, hint string) {
	l.addBad(at.Start-l.base, func(d *source.Diagnostics) *source.Diagnostic {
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
			l.lineBreak, l.marked = true, false
			l.measureIndent()
		case source.IsBlank(r):
			l.pos += size
		case !strings.HasPrefix(l.text[l.pos:], "//"):
			return
		case l.holes == 0 && l.comments.IsCode(l.pos):
			l.pos += check.MarkerWidth
			l.marked = true
		default:
			l.pos = l.lineEnd(l.pos)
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
		l.addError(source.CodeSyntax, l.span(start, l.pos), "Ingle has no block comments", "start each line of the comment with `//`")
	case strings.HasPrefix(rest, "==>"):
		l.pos += 3
		l.add(tokenSymbol, start, rest[:3])
	case len(rest) > 1 && rest[1] != ' ' && !isWordByte(rest[1]) && twoCharSymbols[rest[:2]]:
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
	at := l.span(l.pos, l.pos+size)
	l.pos += size
	l.addBad(l.pos-size, func(d *source.Diagnostics) *source.Diagnostic {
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
	hole := l.span(fault.hole, fault.hole+1)
	switch {
	case fault.tooDeep:
		l.addBad(start, func(d *source.Diagnostics) *source.Diagnostic { return d.TooDeep(hole) })
	case fault.hole > 0 && fault.hole < l.pos:
		l.addError(source.CodeLiteral, hole, "this `{` opens an interpolation, but no expression and `}` follow", "write `\\{` for a plain brace")
	default:
		l.addError(source.CodeLiteral, l.span(start, l.pos), "this string is never closed", "end it with `\"`, and write `\\{` for a plain brace inside it")
	}
}

var escapes = map[byte]byte{'n': '\n', 't': '\t', 'r': '\r', '0': 0}

func (l *lexer) string() *stringFault {
	oneLine := l.holes > 0 || l.marked || l.pos < l.scanned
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
