package check

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// SpecComments tells a lexer which line comments are specifications, to be read
// as code. Marked lines that follow each other form a run, which is code or
// comment as a whole, by its first word. What looks like a specification and
// isn't read gets a warning.
type SpecComments struct {
	File  *source.File
	Diags *source.Diagnostics
	// Openers are the words that may open a run, such as "ensures" or "§Q".
	Openers []string
	// AlsoOpens, if set, accepts other first lines, such as an assignment.
	AlsoOpens func(code string) bool

	// Positions here are indexes of File.Text.
	code    []source.Span // the lines read as code, from their markers on
	runEnd  int           // where the last line of the present run ends
	run     runState
	decided int // comments before this offset have been seen
}

type runState uint8

const (
	noRun runState = iota
	codeRun
	commentRun
)

// MarkerWidth is the length of a marker, "//@" or "--@".
const MarkerWidth = 3

// IsCode is called with the index in File.Text of each line comment's "//" or
// "--", in order. If it reports true, the lexer skips MarkerWidth bytes and
// reads on. Asking again about an offset gives the same answer.
func (s *SpecComments) IsCode(offset int) bool {
	if offset < s.decided {
		_, found := slices.BinarySearchFunc(s.code, offset, func(line source.Span, at int) int { return line.Start - at })
		return found
	}
	s.decided = offset + 1
	if s.Holds(s.File.Base + offset) { // a comment within a specification
		return false
	}
	line, _, _ := strings.Cut(s.File.Text[offset:], "\n")
	rest, marked := strings.CutPrefix(line[2:], "@")
	code := strings.TrimLeftFunc(rest, source.IsBlank)
	end := offset + len(line)
	if !s.continuesRun(offset) {
		s.run = noRun
	}
	switch {
	case !marked:
		s.warnOfSplitMarker(offset, line)
		return false
	case code == rest && code != "":
		s.warnOfMissingBlank(offset, line)
		s.runEnd = end
		return false
	case s.run == noRun && code != "":
		s.openRun(code, end)
	}
	if s.runEnd = end; s.run == codeRun {
		s.code = append(s.code, source.Span{Start: offset, End: end})
	}
	return s.run == codeRun
}

// Holds reports whether a span that starts at offset is in a comment that was read as code.
func (s *SpecComments) Holds(offset int) bool {
	offset -= s.File.Base
	i := sort.Search(len(s.code), func(i int) bool { return s.code[i].End > offset })
	return i < len(s.code) && s.code[i].Start <= offset
}

func (s *SpecComments) continuesRun(offset int) bool {
	return s.run != noRun && strings.TrimRightFunc(s.File.Text[s.runEnd:offset], source.IsBlank) == "\n"
}

func (s *SpecComments) openRun(code string, end int) {
	word := firstWord(code)
	if slices.Contains(s.Openers, word) || s.AlsoOpens != nil && s.AlsoOpens(code) {
		s.run = codeRun
		return
	}
	s.run = commentRun
	hint := KeywordHint(word, s.Openers...)
	switch {
	case hint != "":
	case strings.HasPrefix(code[len(word):], "(") && slices.Contains(s.Openers, "use"):
		hint = "to apply a lemma, write `use " + word + "(...)`"
	default:
		hint = "open it with one of `" + strings.Join(s.Openers, "`, `") + "`, or drop the `@` from a plain comment"
	}
	start := end - len(code)
	s.warn(start, start+len(word), hint, "no specification starts with `%s`, so this comment is not checked", word)
}

func (s *SpecComments) warnOfMissingBlank(offset int, line string) {
	code := line[MarkerWidth:]
	word := firstWord(code)
	if s.run == codeRun || slices.Contains(s.Openers, word) || KeywordHint(word, s.Openers...) != "" || s.AlsoOpens != nil && s.AlsoOpens(code) {
		s.warn(offset, offset+MarkerWidth+len(word), "write `"+line[:MarkerWidth]+" "+word+"`", "`%s` needs a blank after it, so this line is not checked", line[:MarkerWidth])
	}
}

// warnOfSplitMarker is for `// @ ensures`, which some formatters make of a marker.
func (s *SpecComments) warnOfSplitMarker(offset int, line string) {
	rest, split := strings.CutPrefix(strings.TrimLeftFunc(line[2:], source.IsBlank), "@ ")
	if word := firstWord(strings.TrimLeftFunc(rest, source.IsBlank)); split && slices.Contains(s.Openers, word) {
		s.warn(offset, offset+len(line)-len(rest)-1, "write `"+line[:2]+"@ "+word+"`", "a blank splits the marker `%s@`, so this line is not checked", line[:2])
	}
}

func (s *SpecComments) warn(start, end int, hint, format string, args ...any) {
	s.Diags.Warnf(source.CodeContract, source.Span{Start: s.File.Base + start, End: s.File.Base + end}, format, args...).Hint = hint
}

// firstWord is the name or tag that code starts with, or else its first character.
func firstWord(code string) string {
	for i, r := range code {
		inWord := r == '_' || r == '§' && i == 0 || unicode.IsLetter(r) || unicode.IsDigit(r)
		switch {
		case !inWord && i == 0:
			_, size := utf8.DecodeRuneInString(code) // 1 for a byte that isn't UTF-8
			return code[:size]
		case !inWord:
			return code[:i]
		}
	}
	return code
}
