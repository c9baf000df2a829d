package ailang

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	startsLine bool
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

// symbols has the longer of two that start alike first. Those in
// unsupportedSymbols and habits are here so that an error can name them.
var symbols = strings.Fields(`( ) , { } [ ] ... .. . ==> === == => = !== != ! <= << < >= >> > && & || |> | ++ += + :: : -> -= - ** * /* / % \ ; @ ^ ~ ? #[`)

type lexer struct {
	text       string
	at         int
	tokens     []token
	startsLine bool
	holes      []int // for each open hole, how many braces are open inside it
	// wary ends a string at a line that starts a declaration.
	wary     bool
	unclosed bool
}

// lex cuts text into tokens. Strings may span lines, so one missing quote turns
// the rest of a file inside out; such a file is read again, warily.
func lex(text string) []token {
	l := &lexer{text: text}
	if l.run(); l.unclosed || len(l.holes) > 0 {
		l = &lexer{text: text, wary: true}
		l.run()
	}
	return l.tokens
}

func (l *lexer) run() {
	const bytesPerToken = 3 // a little under what is usual, so that the list seldom grows
	l.tokens = make([]token, 0, len(l.text)/bytesPerToken+1)
	l.startsLine = true
	for l.skipSpace(); l.at < len(l.text); l.skipSpace() {
		l.token()
	}
	end := 0
	if len(l.tokens) > 0 {
		end = l.tokens[len(l.tokens)-1].span.End
	}
	l.tokens = append(l.tokens, token{kind: tokenEnd, span: source.Span{Start: end, End: end}, startsLine: true})
}

func (l *lexer) rest() string { return l.text[l.at:] }

func (l *lexer) sees(prefix string) bool { return strings.HasPrefix(l.rest(), prefix) }

func (l *lexer) skipWhile(test func(rune) bool) {
	l.at = len(l.text) - len(strings.TrimLeftFunc(l.rest(), test))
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
			l.startsLine = true
		case l.sees("--") || l.sees("//"):
			l.skipWhile(func(r rune) bool { return r != '\n' })
		default:
			return
		}
	}
}

// atBoundary reports whether a wary lexer is at the line break before a declaration.
func (l *lexer) atBoundary() bool {
	return l.wary && (l.sees("\nexport ") || l.sees("\npure func ") || l.sees("\nfunc ") || l.sees("\ntype "))
}

func (l *lexer) emit(kind tokenKind, start int) *token {
	l.tokens = append(l.tokens, token{kind: kind, span: source.Span{Start: start, End: l.at}, text: l.text[start:l.at], startsLine: l.startsLine})
	l.startsLine = false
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
	for _, symbol := range symbols {
		if symbol[0] != l.text[l.at] || !l.sees(symbol) {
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
	case l.at == end:
		l.emit(kind, start)
	case l.text[start:end] == "0" && strings.ContainsRune("xXoObB", rune(l.text[end])):
		l.refuse(start, "hex, octal and binary literals", "write the number in decimal")
	default:
		l.emit(tokenBad, start).problem = l.problem(start, source.CodeLiteral, "`"+l.text[start:l.at]+"` is not a number", "a number has only digits, as in `1000`, `1.5` or `2e9`")
	}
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
