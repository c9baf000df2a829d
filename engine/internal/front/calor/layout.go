package calor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// depthOf measures what stands before a line's first token. A specification's
// marker and the blank after it count as four blanks in the margin, and elsewhere as nothing.
func depthOf(lead string) int {
	const marker = "//@ "
	before, after, marked := strings.Cut(lead, strings.TrimSpace(marker))
	switch depth, inner := len(indentation(before)), max(len(indentation(after))-1, 0); {
	case !marked:
		return depth
	case depth == 0:
		return len(marker) + inner
	default:
		return depth + inner
	}
}

// keepBlocksOpen indents each run of specification lines at least as deep as the
// code after it. Calor's compiler sees only comments, so they must end no block.
func keepBlocksOpen(tokens []token) {
	for start := 0; start < len(tokens); start++ {
		if !tokens[start].marked || !tokens[start].first {
			continue
		}
		end := start + slices.IndexFunc(tokens[start:], func(t token) bool { return !t.marked })
		least := slices.MinFunc(tokens[start:end], func(a, b token) int { return a.indent - b.indent }).indent
		if next := tokens[end]; next.kind != tokenEnd && next.indent > least {
			for i := start; i < end; i++ {
				tokens[i].indent += next.indent - least
			}
		}
		start = end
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

// checkLayout marks the first token of each line that the indented form forbids.
func checkLayout(file *source.File, tokens []token) {
	open, brackets := []string{""}, 0
	for i := range tokens {
		t := &tokens[i]
		if t.kind == tokenTag && landmarkTags[t.text] {
			brackets = 0
		}
		if t.first && brackets <= 0 && t.kind != tokenEnd && !t.marked {
			line := indentation(file.LineText(file.Line(t.span.Start)))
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
