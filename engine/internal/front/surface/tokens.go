package surface

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Token is one of the dialect's own tokens. A string is one, with all that is in it.
type Token struct {
	source.Span
	Text      string
	Partner   int  // the index of the matching bracket; its own if it has none
	Breaks    bool // whether it starts a line
	Commented bool // whether it is in a specification comment
}

// Opens reports whether t is an opening bracket.
func (t Token) Opens() bool { return t.Text == "(" || t.Text == "[" || t.Text == "{" || t.Text == "#[" }

// Closes reports whether t is a closing bracket.
func (t Token) Closes() bool { return t.Text == ")" || t.Text == "]" || t.Text == "}" }

// Tokens lists the tokens of a file that are within a span.
func (sp *Spelling) Tokens(file *source.File, within source.Span) []Token {
	// The lexer starts at the margin, to see a marker that opens the line.
	start := file.LineStart(file.Line(within.Start))
	part := source.NewFile(file.Path, file.Slice(source.Span{Start: start, End: within.End}))
	part.Base = start
	spans, last := sp.Lex(part), Token{Span: part.Start()}
	tokens := make([]Token, 0, len(spans))
	for _, span := range spans {
		gap := file.Slice(source.Span{Start: min(last.End, span.Start), End: span.Start})
		lineStart := strings.LastIndexByte(gap, '\n') + 1
		last = Token{Span: span, Text: file.Slice(span), Breaks: lineStart > 0, Commented: lineStart == 0 && last.Commented || strings.Contains(gap[lineStart:], "@")}
		if span.Start >= within.Start {
			tokens = append(tokens, last)
		}
	}
	return paired(tokens)
}

// paired gives each of some tokens its Partner among them.
func paired(tokens []Token) []Token {
	var open []int
	for i, t := range tokens {
		tokens[i].Partner = i
		if last := len(open) - 1; t.Opens() {
			open = append(open, i)
		} else if t.Closes() && last >= 0 {
			tokens[i].Partner, tokens[open[last]].Partner, open = open[last], i, open[:last]
		}
	}
	return tokens
}

// withoutComments is some tokens less those of specification comments.
func withoutComments(tokens []Token) []Token {
	return paired(slices.DeleteFunc(tokens, func(t Token) bool { return t.Commented }))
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
