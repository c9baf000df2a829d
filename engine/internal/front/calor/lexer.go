package calor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

const symbols = "()[]{},:+-*/%=!<>&|^~?#@.\\"

type lexer struct {
	text string // the file, cut off where the lexer must stop
	pos  int
}

// scan cuts a span of text into tokens. The last is a tokenEnd.
func scan(text string, span source.Span) []token {
	l := lexer{text: text[:span.End], pos: span.Start}
	tokens := make([]token, 0, 2+(span.End-span.Start)/5) // about right for ordinary code
	for indent := 0; ; {
		lineStart := l.skipBlanks()
		if span.Start == 0 && len(tokens) == 0 {
			lineStart = max(lineStart, 0)
		}
		if lineStart >= 0 {
			indent = len(indentation(l.text[lineStart:l.pos]))
		}
		start := l.pos
		t := l.token()
		t.span, t.first, t.indent = source.Span{Start: start, End: l.pos}, lineStart >= 0, indent
		tokens = append(tokens, t)
		if t.kind == tokenEnd {
			return tokens
		}
	}
}

// indentation is the blanks that open line, with a space for any that has width and isn't a tab.
func indentation(line string) string {
	var blanks strings.Builder
	for _, r := range line {
		switch {
		case !source.IsBlank(r):
			return blanks.String()
		case r == '\t':
			blanks.WriteByte('\t')
		case unicode.IsSpace(r) && r != '\r':
			blanks.WriteByte(' ')
		}
	}
	return blanks.String()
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
	for l.pos < len(l.text) && test(l.peek()) {
		l.advance()
	}
	return l.text[start:l.pos]
}

func (l *lexer) from(start int) source.Span { return source.Span{Start: start, End: l.pos} }

// skipBlanks moves to the next token, and returns where its line starts, or -1 if on the same line.
func (l *lexer) skipBlanks() int {
	lineStart := -1
	for {
		l.run(func(r rune) bool { return source.IsBlank(r) || r == ';' })
		switch {
		case l.accept("\n"):
			lineStart = l.pos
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

func (l *lexer) tag(start int) token {
	_ = l.accept("/") || l.accept("^")
	l.run(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	t := token{kind: tokenTag, text: l.text[start+len("§") : l.pos]}
	if strings.HasPrefix(l.rest(), "[") && !strings.HasPrefix(l.rest(), "[@") {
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
			if last := trim(l.text, start, at); last.Start < last.End || fields != nil {
				fields = append(fields, last)
			}
			return fields, true
		case r == ':' && braces == 0 && brackets <= 0:
			fields, start = append(fields, trim(l.text, start, at)), l.pos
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

// trim is the span from start to end without the blanks around it.
func trim(text string, start, end int) source.Span {
	blank := func(r rune) bool { return r == '\n' || source.IsBlank(r) }
	end = start + len(strings.TrimRightFunc(text[start:end], blank))
	return source.Span{Start: end - len(strings.TrimLeftFunc(text[start:end], blank)), End: end}
}

// checkLayout marks the first token of each line that the indented form forbids.
func checkLayout(text string, tokens []token) {
	open, brackets := []string{""}, 0
	for i := range tokens {
		t := &tokens[i]
		if t.kind == tokenTag && landmarkTags[t.text] {
			brackets = 0
		}
		if t.first && brackets <= 0 && t.kind != tokenEnd {
			line := indentation(text[strings.LastIndexByte(text[:t.span.Start], '\n')+1:])
			var problem *source.Diagnostic
			if open, problem = indentTo(open, line, t.span); t.problem == nil {
				t.problem = problem
			}
		}
		if t.kind == tokenSymbol {
			brackets += strings.Count("([{", t.text) - strings.Count(")]}", t.text)
		}
	}
}

// indentTo updates the stack of open indentations for a new line.
func indentTo(open []string, line string, at source.Span) ([]string, *source.Diagnostic) {
	dedented := false
	for len(open[len(open)-1]) > len(line) {
		open, dedented = open[:len(open)-1], true
	}
	outer := open[len(open)-1]
	if both := outer + line; strings.Contains(both, "\t") && strings.Contains(both, " ") {
		return open, withHint(problemf(source.CodeLayout, at, "this indentation mixes tabs and spaces"), "indent the whole file with one or the other")
	}
	if outer == line {
		return open, nil
	}
	if dedented {
		return append(open, line), withHint(problemf(source.CodeLayout, at, "this line's indentation matches no enclosing block"), "line it up with the statements it belongs to")
	}
	return append(open, line), nil
}
