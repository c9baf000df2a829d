package surface

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

var longSymbols = strings.Fields("<= >= == != && || << >> += -= *= /= %= ++ :: -> => ..")

// A Token is a word, a literal or a symbol.
type Token struct {
	source.Span
	Text    string
	Partner int  // the index of the matching bracket; its own if it has none
	Breaks  bool // whether it starts a line
}

func (t Token) Opens() bool  { return t.Text == "(" || t.Text == "[" || t.Text == "{" }
func (t Token) Closes() bool { return t.Text == ")" || t.Text == "]" || t.Text == "}" }

// Tokens splits some text roughly. A mistake here costs a change, and never makes a wrong report.
func (sp *Spelling) Tokens(file *source.File, within source.Span) []Token {
	var tokens []Token
	var open []int
	breaks := false
	for at := within.Start; at < within.End; {
		rest := file.Slice(source.Span{Start: at, End: within.End})
		if n := blankLength(rest, sp); n > 0 {
			at, breaks = at+n, breaks || strings.Contains(rest[:n], "\n")
			continue
		}
		n := tokenLength(rest)
		t := Token{source.Span{Start: at, End: at + n}, rest[:n], len(tokens), breaks}
		if last := len(open) - 1; t.Opens() {
			open = append(open, len(tokens))
		} else if t.Closes() && last >= 0 {
			t.Partner, tokens[open[last]].Partner, open = open[last], len(tokens), open[:last]
		}
		tokens, at, breaks = append(tokens, t), at+n, false
	}
	return tokens
}

// Constants is the set of names that a file declares as constants.
func (sp *Spelling) Constants(file *source.File) map[string]bool {
	names := map[string]bool{}
	tokens := sp.Tokens(file, file.Span())
	for i := 0; i+1 < len(tokens); i = max(i, tokens[i].Partner) + 1 {
		// An indented one belongs to a function that has no brackets.
		if t := tokens[i]; t.Text == sp.Constant && t.Start == file.LineStart(file.Line(t.Start)) {
			names[tokens[i+1].Text] = true
		}
	}
	return names
}

// blankLength is the length of the space or comment that text starts with.
func blankLength(text string, sp *Spelling) int {
	if r, size := utf8.DecodeRuneInString(text); r == '\n' || source.IsBlank(r) {
		return size
	}
	if !slices.Contains(sp.comments, text[:min(2, len(text))]) {
		return 0
	}
	_, after, _ := strings.Cut(text, "\n")
	return len(text) - len(after)
}

func tokenLength(text string) int {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '"':
		return stringLength(text)
	case r == '§':
		return wordEnd(text, len(text)-len(strings.TrimPrefix(text[size:], "/")))
	case isDigit(text[0]):
		end := wordEnd(text, 0)
		if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
			return wordEnd(text, end+1)
		}
		return end
	case isWordRune(r):
		return wordEnd(text, 0)
	case slices.Contains(longSymbols, text[:min(2, len(text))]):
		return 2
	}
	return size
}

func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func wordEnd(text string, from int) int {
	return len(text) - len(strings.TrimLeftFunc(text[from:], isWordRune))
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
