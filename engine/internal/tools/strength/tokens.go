package strength

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A spelling is as much of a dialect's surface as proposing changes needs.
type spelling struct {
	comments []string // what starts one; each runs to the end of its line
	constant string   // the word that declares one, outside any function
	returns  string   // the word before a result; empty if a body is an expression
	guard    string   // the word between a pattern and its guard
	// words are operators written as names, with the symbol for each.
	words map[string]string
	// enders are the tokens that end an expression, closing brackets apart.
	enders []string
	// A dialect that doesn't bracket a body has headers, the tags that come before it, and a closer.
	headers []string
	closer  string
}

var spellings = map[dialect.Name]*spelling{
	dialect.AILANG: {
		comments: []string{"--", "//"},
		constant: "let",
		guard:    "if",
		words:    map[string]string{"not": "!"},
		enders:   strings.Fields(", ; : = => if then else in match"),
	},
	dialect.Ingle: {
		comments: []string{"//"},
		constant: "let",
		returns:  "return",
		guard:    "if",
		enders:   strings.Fields(", ; : = if else return match"),
	},
	dialect.Calor: {
		comments: []string{"//"},
		returns:  "§R",
		guard:    "§WHEN",
		words: map[string]string{
			"add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "%", "and": "&&", "or": "||", "not": "!",
			"eq": "==", "ne": "!=", "neq": "!=", "lt": "<", "le": "<=", "lte": "<=", "gt": ">", "ge": ">=", "gte": ">=",
		},
		enders:  strings.Fields("→ -> §EI §EL §K §/I §/K §/W §/L §/WH §/F"),
		headers: strings.Fields("§F §I §O §E §Q §S §AS §TD §FX §HK"),
		closer:  "§/F",
	},
}

var longSymbols = strings.Fields("<= >= == != && || << >> += -= *= /= %= ++ :: -> => ..")

// A token is a word, a literal or a symbol.
type token struct {
	source.Span
	text    string
	partner int  // the index of the matching bracket; its own if it has none
	breaks  bool // whether it starts a line
}

func (t token) opens() bool  { return t.text == "(" || t.text == "[" || t.text == "{" }
func (t token) closes() bool { return t.text == ")" || t.text == "]" || t.text == "}" }

// tokenize splits some text roughly. A mistake here costs a change, and never makes a wrong report.
func tokenize(text string, within source.Span, sp *spelling) []token {
	var tokens []token
	var open []int
	breaks := false
	for at := within.Start; at < within.End; {
		rest := text[at:within.End]
		if n := blankLength(rest, sp); n > 0 {
			at, breaks = at+n, breaks || strings.Contains(rest[:n], "\n")
			continue
		}
		n := tokenLength(rest)
		t := token{source.Span{Start: at, End: at + n}, rest[:n], len(tokens), breaks}
		if last := len(open) - 1; t.opens() {
			open = append(open, len(tokens))
		} else if t.closes() && last >= 0 {
			t.partner, tokens[open[last]].partner, open = open[last], len(tokens), open[:last]
		}
		tokens, at, breaks = append(tokens, t), at+n, false
	}
	return tokens
}

// constantsIn is the set of names that a file declares as constants.
func constantsIn(text string, sp *spelling) map[string]bool {
	names := map[string]bool{}
	tokens := tokenize(text, source.Span{End: len(text)}, sp)
	for i := 0; i+1 < len(tokens); i = max(i, tokens[i].partner) + 1 {
		// An indented one belongs to a function that has no brackets.
		if t := tokens[i]; t.text == sp.constant && (t.Start == 0 || text[t.Start-1] == '\n') {
			names[tokens[i+1].text] = true
		}
	}
	return names
}

// blankLength is the length of the space or comment that text starts with.
func blankLength(text string, sp *spelling) int {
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
