package ailang

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A tokenKind is a keyword's or symbol's own text, or one of the constants below.
type tokenKind string

const (
	tokenEnd    tokenKind = "the end of the file"
	tokenName   tokenKind = "a name"
	tokenInt    tokenKind = "an integer"
	tokenFloat  tokenKind = "a float"
	tokenString tokenKind = "a string"
	// A string with holes is a head, then the tokens of each hole with a middle
	// between them, then a tail.
	tokenHead   tokenKind = "the start of a string"
	tokenMiddle tokenKind = "the middle of a string"
	tokenTail   tokenKind = "the end of a string"
	tokenStray  tokenKind = "a stray character"
	tokenBad    tokenKind = "a malformed token"
)

type token struct {
	kind       tokenKind
	span       source.Span
	text       string // of a string, with its escapes undone
	indent     int    // the bytes before it, if it starts a line; a marker and its blank count as none
	startsLine bool
	glued      bool // no space comes before it
	marked     bool // it is in a specification comment
	// comment is the tokens of the specification comments just before it, and a tokenEnd.
	// Keeping them aside means that no comment can change how the program reads.
	comment []token
	// problem is what is wrong with a tokenBad. The parser reports it only on
	// reaching it, so that one slip gives one error.
	problem *source.Diagnostic
}

var keywords = wordSet("module import export as pure func type deriving let letrec in if then else match with requires ensures forall not true false")

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// symbols has the longer of two that start alike first. Those in habits are here so that an error can name them.
var symbols = strings.Fields(`( ) , { } [ ] ... .. . ==> === == => = !== != ! <= << < >= >> > && & || |> | ++ += + :: : -> -= - ** * /* / % \ ; @ ^ ~ ? #[`)

// symbolsFrom has them by their first byte.
var symbolsFrom = func() (from [256][]string) {
	for _, symbol := range symbols {
		from[symbol[0]] = append(from[symbol[0]], symbol)
	}
	return from
}()

type lexer struct {
	text       string
	at         int
	tokens     []token
	startsLine bool
	holes      []int // for each open hole, how many braces are open inside it
	// wary ends a string at a line that starts a declaration.
	wary     bool
	unclosed bool

	specs  *check.SpecComments // nil in library code
	margin int                 // where the present line's indentation is counted from
	marked bool                // the rest of the line is a specification
}

// specOpeners are the words that may open a specification comment.
var specOpeners = strings.Fields("requires ensures decreases invariant assert use func let")

func opensWithModifier(code string) bool {
	return strings.HasPrefix(code, "pure ") || strings.HasPrefix(code, "export ") || strings.HasPrefix(code, "letrec ")
}

// lex cuts a file into tokens. Strings may span lines, so one missing quote turns
// the rest of a file inside out; such a file is read again, warily.
func lex(file *source.File, diags *source.Diagnostics) []token {
	read := func(wary bool) *lexer {
		specs := &check.SpecComments{File: &source.File{Text: file.Text}, Diags: &source.Diagnostics{}, Openers: specOpeners, AlsoOpens: opensWithModifier}
		l := &lexer{text: file.Text, wary: wary, specs: specs}
		l.run()
		return l
	}
	l := read(false)
	if l.unclosed || len(l.holes) > 0 {
		l = read(true)
	}
	place := func(s *source.Span) { s.Start, s.End = s.Start+file.Base, s.End+file.Base }
	for _, d := range l.specs.Diags.Since(0) {
		place(&d.Span)
		diags.Warnf(d.Code, d.Span, "%s", d.Message).Hint = d.Hint
	}
	for i := range l.tokens {
		if place(&l.tokens[i].span); l.tokens[i].problem != nil {
			place(&l.tokens[i].problem.Span)
		}
	}
	return setCommentsAside(l.tokens)
}

// Tokens lists where a file's tokens are, those of specification comments too. A string with holes is one.
func Tokens(file *source.File) []source.Span {
	tokens, depth := lex(file, &source.Diagnostics{}), 0
	spans := make([]source.Span, 0, len(tokens))
	add := func(t *token) {
		if depth > 0 {
			spans[len(spans)-1].End = t.span.End
		} else if t.kind != tokenEnd {
			spans = append(spans, t.span)
		}
		switch t.kind {
		case tokenHead:
			depth++
		case tokenTail:
			depth = max(depth-1, 0)
		}
	}
	for i := range tokens {
		for j := range tokens[i].comment {
			add(&tokens[i].comment[j])
		}
		add(&tokens[i])
	}
	return spans
}

// lexLibrary cuts the library's own text into tokens, which have no place in any file.
func lexLibrary(text string) []token {
	l := &lexer{text: text}
	l.run()
	for i := range l.tokens {
		l.tokens[i].span = source.Span{}
	}
	return l.tokens
}

func setCommentsAside(tokens []token) []token {
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.marked }) {
		return tokens
	}
	code := tokens[:0]
	var comment []token
	for _, t := range tokens {
		if t.marked {
			comment = append(comment, t)
			continue
		}
		if comment != nil {
			t.comment, comment = withEnd(comment), nil
		}
		code = append(code, t)
	}
	return code
}

func withEnd(tokens []token) []token {
	end := 0
	if len(tokens) > 0 {
		end = tokens[len(tokens)-1].span.End
	}
	return append(tokens, token{kind: tokenEnd, span: source.Span{Start: end, End: end}, startsLine: true})
}

func (l *lexer) run() {
	l.tokens = make([]token, 0, check.AboutTokens(l.text, "()[]{},;:."))
	l.startsLine = true
	for l.skipSpace(); l.at < len(l.text); l.skipSpace() {
		l.token()
	}
	l.tokens = withEnd(l.tokens)
}

func (l *lexer) rest() string { return l.text[l.at:] }

func (l *lexer) sees(prefix string) bool { return strings.HasPrefix(l.rest(), prefix) }

func (l *lexer) skipWhile(test func(rune) bool) {
	l.at = check.Skip(l.text, l.at, test)
}

func (l *lexer) skipSpace() {
	for {
		l.skipWhile(source.IsBlank)
		switch {
		case l.sees("\n"):
			if l.atBoundary() {
				l.holes = nil
			}
			l.at++
			l.startsLine, l.margin, l.marked = true, l.at, false
		case !l.sees("--") && !l.sees("//"):
			return
		case l.specs != nil && l.specs.IsCode(l.at):
			l.at += check.MarkerWidth
			l.startsLine, l.margin, l.marked = true, l.margin+check.MarkerWidth+1, true
		default:
			l.skipWhile(func(r rune) bool { return r != '\n' })
		}
	}
}

// atBoundary reports whether a wary lexer is at the line break before a declaration.
func (l *lexer) atBoundary() bool {
	return l.wary && (l.sees("\nexport ") || l.sees("\npure func ") || l.sees("\nfunc ") || l.sees("\ntype "))
}

func (l *lexer) emit(kind tokenKind, start int) *token {
	t := token{kind: kind, span: source.Span{Start: start, End: l.at}, text: l.text[start:l.at], startsLine: l.startsLine, marked: l.marked}
	if t.startsLine {
		t.indent = start - l.margin
	} else {
		t.glued = l.tokens[len(l.tokens)-1].span.End == start
	}
	l.tokens, l.startsLine = append(l.tokens, t), false
	return &l.tokens[len(l.tokens)-1]
}

func (l *lexer) problem(start int, code source.Code, message, hint string) *source.Diagnostic {
	return &source.Diagnostic{Code: code, Span: source.Span{Start: start, End: l.at}, Message: message, Hint: hint}
}

func (l *lexer) refuse(start int, feature, hint string) {
	l.emit(tokenBad, start).problem = l.problem(start, source.CodeUnsupported, notSupported(feature), hint)
}

func notSupported(feature string) string { return "proviso doesn't support " + feature }

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }
func inName(r rune) bool     { return startsName(r) || isDigit(r) || r == '\'' }

func (l *lexer) token() {
	start := l.at
	r, size := utf8.DecodeRuneInString(l.rest())
	switch {
	case startsName(r):
		l.word()
	case isDigit(r):
		l.number()
	case r == '"':
		l.stringPart(tokenString, tokenHead)
	case r == '}' && len(l.holes) > 0 && l.holes[len(l.holes)-1] == 0:
		l.holes = l.holes[:len(l.holes)-1]
		l.stringPart(tokenTail, tokenMiddle)
	case r == '\'':
		l.at++
		l.skipWhile(func(r rune) bool { return r != '\'' && r != '\n' })
		if l.sees("'") {
			l.at++
		}
		l.refuse(start, "character literals", "write a string, in double quotes")
	case !l.symbol():
		l.at += size
		l.emit(tokenStray, start)
	}
}

func (l *lexer) symbol() bool {
	for _, symbol := range symbolsFrom[l.text[l.at]] {
		if !l.sees(symbol) {
			continue
		}
		l.at += len(symbol)
		l.emit(tokenKind(symbol), l.at-len(symbol))
		if top := len(l.holes) - 1; top >= 0 && symbol == "{" {
			l.holes[top]++
		} else if top >= 0 && symbol == "}" {
			l.holes[top]--
		}
		return true
	}
	return false
}

func (l *lexer) word() {
	start := l.at
	l.skipWhile(inName)
	switch word := l.text[start:l.at]; {
	case keywords[word]:
		l.emit(tokenKind(word), start)
	case word == "_" && l.sees("?"):
		l.at++
		l.refuse(start, "typed holes", "")
	case l.sees(`"""`):
		_, after, _ := strings.Cut(l.rest()[3:], `"""`)
		l.at = len(l.text) - len(after)
		l.refuse(start, "quasiquotes", "write an ordinary string")
	default:
		l.emit(tokenName, start)
	}
}

func (l *lexer) number() {
	start, kind := l.at, tokenInt
	l.skipWhile(isDigit)
	if l.skipDigitsAfter(".") {
		kind = tokenFloat
	}
	if l.skipDigitsAfter("e", "e-", "e+", "E", "E-", "E+") {
		kind = tokenFloat
	}
	end := l.at
	l.skipWhile(inName)
	switch {
	case l.at == end, baseOf(l.text[start:l.at]) != 10:
		l.emit(kind, start)
	default:
		l.emit(tokenBad, start).problem = l.problem(start, source.CodeLiteral, "`"+l.text[start:l.at]+"` is not a number", "a number has only digits, as in `1000`, `1.5` or `2e9`")
	}
}

// baseOf is the base of an integer's text, from a prefix such as `0x`.
func baseOf(number string) int {
	switch strings.ToLower(number[:min(2, len(number))]) {
	case "0x":
		return 16
	case "0o":
		return 8
	case "0b":
		return 2
	}
	return 10
}

// skipDigitsAfter skips one of the prefixes and the digits that follow it, if any do.
func (l *lexer) skipDigitsAfter(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if after, ok := strings.CutPrefix(l.rest(), prefix); ok && after != "" && isDigit(rune(after[0])) {
			l.at += len(prefix)
			l.skipWhile(isDigit)
			return true
		}
	}
	return false
}
