package source

import (
	"fmt"
	"strings"
	"unicode"
)

// DidYouMean is a hint that offers the candidate spelled most like name, or ""
// if none is close. The order of candidates doesn't matter.
func DidYouMean(name string, candidates []string) string {
	const longestName = 64
	if len(name) > longestName {
		return ""
	}
	best, bestDistance := "", max(1, len(name)/3)+1
	for _, candidate := range candidates {
		if candidate == name || abs(len(candidate)-len(name)) > bestDistance {
			continue
		}
		d := editDistance(strings.ToLower(name), strings.ToLower(candidate))
		if d >= len(name) && d > 0 {
			continue // nothing of the name would be left
		}
		if d < bestDistance || d == bestDistance && candidate < best {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean `%s`?", best)
}

func abs(n int) int { return max(n, -n) }

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// lookalikes are what word processors and web pages put in place of ASCII.
var lookalikes = map[rune]struct{ name, plain string }{
	'“': {"left curly quote", "`\"`"}, '”': {"right curly quote", "`\"`"}, '„': {"low curly quote", "`\"`"},
	'‘': {"left curly single quote", "`'` or `\"`"}, '’': {"right curly single quote", "`'` or `\"`"},
	'«': {"left angle quote", "`\"`"}, '»': {"right angle quote", "`\"`"},
	'—': {"em dash", "`--` or `-`"}, '–': {"en dash", "`-` or `--`"},
	'−': {"minus sign", "`-`"}, '‐': {"hyphen", "`-`"}, '‑': {"no-break hyphen", "`-`"},
	'≤': {"less-than-or-equal sign", "`<=`"}, '≥': {"greater-than-or-equal sign", "`>=`"}, '≠': {"not-equal sign", "`!=`"},
	'×': {"multiplication sign", "`*`"}, '÷': {"division sign", "`/`"}, '…': {"ellipsis", "`...`"},
	'→': {"arrow", "`->`"}, '⇒': {"double arrow", "`=>`"},
}

// BadCharacter records that r, at the given span, starts no token.
func (d *Diagnostics) BadCharacter(r rune, at Span) *Diagnostic {
	if known, ok := lookalikes[r]; ok {
		diagnostic := d.Errorf(CodeCharacter, at, "unexpected %s `%c` (%U)", known.name, r, r)
		diagnostic.Hint = "a word processor may have put it there; type " + known.plain
		return diagnostic
	}
	if !unicode.IsGraphic(r) {
		return d.Errorf(CodeCharacter, at, "unexpected invisible character %U", r)
	}
	return d.Errorf(CodeCharacter, at, "unexpected character `%c` (%U)", r, r)
}

// TooDeep records that the text nests past MaxNesting at the given span.
func (d *Diagnostics) TooDeep(at Span) *Diagnostic {
	diagnostic := d.Errorf(CodeLimit, at, "nesting is deeper than the limit of %d levels", MaxNesting)
	diagnostic.Hint = "move the inner part into a function of its own"
	return diagnostic
}

// IsBlank reports whether a lexer should skip r as it skips a space. That
// takes in no-break and zero-width spaces, which pasted code is full of.
func IsBlank(r rune) bool {
	return r == ' ' || (r < ' ' || r > '~') && isOtherBlank(r)
}

func isOtherBlank(r rune) bool {
	return r != '\n' && unicode.IsSpace(r) || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}
