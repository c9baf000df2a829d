package dialect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The weights of evidence. Detection needs at least a clause's worth.
const (
	habit       = 1 // a word that the dialect uses and prose does too
	clause      = 3
	declaration = 6
)

// Detect tells the dialect of a program or a fragment by the shapes in it,
// outside comments and strings. It gives none if nothing stands out.
func Detect(text string) Name { return weigh(text).winner(clause) }

// evidence is a score for each dialect.
type evidence struct {
	ailang, ingle, calor int
	strongest            int // the weight of the clearest single sign
}

func (e *evidence) add(score *int, weight int) {
	*score += weight
	e.strongest = max(e.strongest, weight)
}

// winner is the dialect with the best score, if some sign weighs atLeast.
func (e evidence) winner(atLeast int) Name {
	switch {
	case e.strongest < atLeast:
		return ""
	case e.ailang > max(e.ingle, e.calor):
		return AILANG
	case e.ingle > max(e.ailang, e.calor):
		return Ingle
	case e.calor > max(e.ailang, e.ingle):
		return Calor
	}
	return ""
}

func weigh(text string) evidence {
	var e evidence
	var words []string
	for line := range strings.Lines(text) {
		words = split(words[:0], line)
		if len(words) == 2 && words[0] == "package" {
			return evidence{} // Go also says "func"
		}
		for i := range words {
			e.note(words[i:], i == 0)
		}
	}
	return e
}

// note weighs the shape that starts at the first of words.
func (e *evidence) note(words []string, startsLine bool) {
	at := func(i int) string {
		if i < len(words) {
			return words[i]
		}
		return ""
	}
	// Looking only a short way ahead keeps a long line linear.
	has := func(word string) bool { return slices.Contains(words[:min(24, len(words))], word) }
	switch word, next := at(0), at(1); {
	case word == "§" && (next == "/" || next != "" && 'A' <= next[0] && next[0] <= 'Z'):
		e.add(&e.calor, declaration)

	case word == "func" && isName(next) && (at(2) == "(" || at(2) == "["),
		startsLine && word == "module" && isName(next) && (at(2) == "" || at(2) == "/" || at(2) == "-"),
		startsLine && word == "import" && next == "std" && at(2) == "/":
		e.add(&e.ailang, declaration)
	case word == "fn" && isName(next) && (at(2) == "(" || at(2) == "<"),
		startsLine && (word == "struct" || word == "enum") && isName(next) && has("{"),
		startsLine && (word == "import" || word == "extern") && next == `"`:
		e.add(&e.ingle, declaration)

	case (word == "requires" || word == "ensures") && next == "{",
		startsLine && (word == "export" || word == "pure") && (next == "func" || next == "pure" || next == "type"),
		startsLine && word == "func" && isName(next),
		startsLine && word == "type" && has("=") && (has("|") || has("{")) && !has("where"):
		e.add(&e.ailang, clause)
	case startsLine && (word == "requires" || word == "ensures") && (has("=") || has("<") || has(">")),
		startsLine && word == "fn" && isName(next),
		startsLine && word == "type" && has("=") && has("where"):
		e.add(&e.ingle, clause)

	case word == "then" || word == "--":
		e.add(&e.ailang, habit)
	case word == "return" || word == "var" || word == "case":
		e.add(&e.ingle, habit)
	}
}

func isName(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return isNameRune(r) && !unicode.IsDigit(r)
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// split appends a line's names and single symbols to words. A string becomes
// its opening quote, and a "--" comment its dashes.
func split(words []string, line string) []string {
	for line != "" && !strings.HasPrefix(line, "//") {
		if strings.HasPrefix(line, "--") {
			return append(words, "--")
		}
		r, size := utf8.DecodeRuneInString(line)
		switch {
		case r == '"':
			words, size = append(words, `"`), stringLength(line)
		case isNameRune(r):
			size = len(line) - len(strings.TrimLeftFunc(line, isNameRune))
			words = append(words, line[:size])
		case r != '\n' && !source.IsBlank(r):
			words = append(words, line[:size])
		}
		line = line[size:]
	}
	return words
}

// stringLength measures the string that opens line, or the whole line if it doesn't close.
func stringLength(line string) int {
	for i := 1; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(line)
}
