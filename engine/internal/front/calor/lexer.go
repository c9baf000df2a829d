package calor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const symbols = "()[]{},:+-*/%=!<>&|^~?#@.\\"

type lexer struct {
	text string // the file, cut off where the lexer must stop
	base int    // the file's offset in its set
	pos  int
	spec *check.SpecComments // nil where a comment can't be a specification
}

// scan cuts a span of a file into tokens. The last is a tokenEnd.
func scan(file *source.File, span source.Span, spec *check.SpecComments) []token {
	l := lexer{text: file.Text[:span.End-file.Base], base: file.Base, pos: span.Start - file.Base, spec: spec}
	tokens := make([]token, 0, check.AboutTokens(l.text[l.pos:], "()[],="))
	for indent := 0; ; {
		lineStart := l.skipBlanks()
		if span.Start == file.Base && len(tokens) == 0 {
			lineStart = max(lineStart, 0)
		}
		if lineStart >= 0 {
			indent = depthOf(l.text[lineStart:l.pos])
		}
		start := l.pos
		t := l.token()
		t.span, t.first, t.indent = l.from(start), lineStart >= 0, indent
		t.marked = spec != nil && t.kind != tokenEnd && spec.Holds(start)
		tokens = append(tokens, t)
		if t.kind == tokenEnd {
			return tokens
		}
	}
}

// skipAttribute moves past a .NET attribute such as `[@Range(1, 9)]`, if it ends on its line.
func (l *lexer) skipAttribute() bool {
	start := l.pos
	for depth := 0; l.pos < len(l.text) && l.peek() != '\n'; {
		if l.peek() == '"' {
			l.quoted()
			continue
		}
		switch l.advance() {
		case '[':
			depth++
		case '@':
			if l.pos > start+len("[@") {
				l.pos = start // giving up at the next one keeps a line of them linear
				return false
			}
		case ']':
			if depth--; depth == 0 {
				return true
			}
		}
	}
	l.pos = start
	return false
}

func (l *lexer) rest() string { return l.text[l.pos:] }

func (l *lexer) peek() rune {
	r, _ := utf8.DecodeRuneInString(l.rest())
	return r
}

func (l *lexer) advance() rune {
	r, size := utf8.DecodeRuneInString(l.rest())
	l.pos += size
	return r
}

func (l *lexer) accept(prefix string) bool {
	found := strings.HasPrefix(l.rest(), prefix)
	if found {
		l.pos += len(prefix)
	}
	return found
}

func (l *lexer) run(test func(rune) bool) string {
	start := l.pos
	l.pos = check.Skip(l.text, start, test)
	return l.text[start:l.pos]
}

func (l *lexer) from(start int) source.Span {
	return source.Span{Start: l.base + start, End: l.base + l.pos}
}

// skipBlanks moves to the next token, and returns where its line starts, or -1 if on the same line.
func (l *lexer) skipBlanks() int {
	lineStart := -1
	for {
		l.run(func(r rune) bool { return source.IsBlank(r) || r == ';' })
		switch {
		case l.accept("\n"):
			lineStart = l.pos
		case l.spec != nil && strings.HasPrefix(l.rest(), "//") && l.spec.IsCode(l.pos):
			l.pos += check.MarkerWidth
		case strings.HasPrefix(l.rest(), "[@") && l.skipAttribute():
		case l.accept("//"):
			l.run(func(r rune) bool { return r != '\n' })
		default:
			return lineStart
		}
	}
}

func bad(problem *source.Diagnostic) token { return token{kind: tokenBad, problem: problem} }

func isNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }
func isWordPart(r rune) bool  { return isNameStart(r) || unicode.IsDigit(r) }
func isNamePart(r rune) bool  { return isWordPart(r) || r == '.' }

func (l *lexer) token() token {
	start := l.pos
	switch r := l.peek(); {
	case l.pos == len(l.text):
		return token{kind: tokenEnd}
	case startsNumber(l.rest()):
		return l.number(start, "")
	case isNameStart(r):
		return l.word()
	case r == '"':
		return l.quoted()
	case r == '\'':
		return l.character()
	case l.accept("§"):
		return l.tag(start)
	case l.accept("->"), l.accept("→"):
		return token{kind: tokenSymbol, text: "->"}
	case l.accept("∀"):
		return token{kind: tokenName, text: "forall"}
	case l.accept("∃"):
		return token{kind: tokenName, text: "exists"}
	case l.accept("`"):
		name := l.run(func(r rune) bool { return r != '`' && r != '\n' })
		if !l.accept("`") || name == "" {
			return bad(problemf(source.CodeSyntax, l.from(start), "a backquoted name needs some text and a closing backquote"))
		}
		return token{kind: tokenName, text: name}
	}
	r := l.advance()
	if strings.ContainsRune(symbols, r) {
		return token{kind: tokenSymbol, text: l.text[start:l.pos]}
	}
	return bad(new(source.Diagnostics).BadCharacter(r, l.from(start)))
}

func (l *lexer) tagName() {
	if !l.accept("^") {
		l.accept("/")
		l.run(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
}

func (l *lexer) tag(start int) token {
	l.tagName()
	t := token{kind: tokenTag, text: l.text[start+len("§") : l.pos]}
	if spelling, isAlias := tagAliases[t.text]; isAlias {
		t.text = spelling
	}
	t.word = l.from(start)
	if strings.HasPrefix(l.rest(), "[") && !strings.HasPrefix(l.rest(), "[@") && t.text != "A" {
		t.problem = withHint(refusal(l.from(start), "tags with square brackets, Calor's earliest syntax,"), "write the fields in braces, as in `§M{m001:Name}`")
	}
	end := l.pos
	l.run(source.IsBlank)
	if !l.accept("{") {
		l.pos = end
		return t
	}
	brace := l.from(l.pos - 1)
	var closed bool
	if t.fields, closed = l.fields(); !closed {
		t.problem = problemf(source.CodeSyntax, brace, "this `{` is never closed")
	}
	return t
}

// fields reads up to the `}` that closes a tag's fields, and splits them at
// the outermost colons. It gives up at a line that starts with a tag.
func (l *lexer) fields() (fields []source.Span, closed bool) {
	start, braces, brackets, inString := l.pos, 0, 0, false
	for l.pos < len(l.text) {
		at := l.pos
		switch r := l.advance(); {
		case r == '\n':
			inString = false
			if l.run(source.IsBlank); strings.HasPrefix(l.rest(), "§") {
				l.pos = at
				return fields, false
			}
		case r == '"':
			inString = !inString
		case inString:
			if r == '\\' {
				l.advance()
			}
		case r == '}' && braces == 0:
			if last := l.trim(start, at); last.Start < last.End || fields != nil {
				fields = append(fields, last)
			}
			return fields, true
		case r == ':' && braces == 0 && brackets <= 0:
			fields, start = append(fields, l.trim(start, at)), l.pos
		case r == '{':
			braces++
		case r == '}':
			braces--
		case r == '(':
			brackets++
		case r == ')':
			brackets--
		}
	}
	return fields, false
}

func (l *lexer) trim(start, end int) source.Span { return trim(l.text[start:end], l.base+start) }

// trim is the span of a text that is at the given offset, without the blanks around it.
func trim(text string, offset int) source.Span {
	blank := func(r rune) bool { return r == '\n' || source.IsBlank(r) }
	text = strings.TrimRightFunc(text, blank)
	end := offset + len(text)
	return source.Span{Start: end - len(strings.TrimLeftFunc(text, blank)), End: end}
}

// Tokens lists a file's tokens, those of specification comments too. A tag gives
// its name, and then its braces and what is between them as tokens of their own.
func Tokens(file *source.File) []source.Span {
	spans := make([]source.Span, 0, check.AboutTokens(file.Text, "()[]{},:"))
	spec := &check.SpecComments{File: file, Diags: &source.Diagnostics{}, Openers: specOpeners}
	l := lexer{text: file.Text, base: file.Base, spec: spec}
	for l.skipBlanks(); l.pos < len(l.text); l.skipBlanks() {
		start := l.pos
		if l.accept("§") {
			l.tagName()
		} else if t := l.token(); t.kind == tokenSymbol && pairedSymbols[t.text+string(l.peek())] {
			l.advance()
		}
		spans = append(spans, l.from(start))
	}
	return spans
}
