package dialect

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A block is a fenced part of a Markdown text.
type block struct {
	open, close int // indexes of the fence lines; close is past the last line if there is none
	named       Name
}

// Unfence takes code out of the Markdown it was pasted with, and gives the
// dialect that a fence names. Fences and prose become blank lines, so the code
// keeps its positions. A program that merely holds a fence, in a string say, is
// left as it is: nothing that looks like a declaration is ever dropped.
func Unfence(text string) (string, Name) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return text, ""
	}
	lines := strings.Split(text, "\n")
	blocks := findBlocks(lines)
	if len(blocks) == 0 {
		return text, ""
	}
	if weigh(outside(lines, blocks)).strongest >= declaration {
		return dropEdgeFences(lines)
	}
	code, named := make([]string, len(lines)), Name("")
	for _, b := range blocks {
		body := lines[b.open+1 : b.close]
		if len(blocks) == 1 || b.named != "" || Detect(strings.Join(body, "\n")) != "" {
			copy(code[b.open+1:], body)
			if named == "" {
				named = b.named
			}
		}
	}
	// With no code in the fences, they are no reason to drop the rest.
	if unfenced := strings.Join(code, "\n"); strings.TrimSpace(unfenced) != "" {
		return unfenced, named
	}
	return dropEdgeFences(lines)
}

func findBlocks(lines []string) []block {
	var blocks []block
	for i := 0; i < len(lines); i++ {
		marker, info := fence(lines[i])
		if marker == "" {
			continue
		}
		b := block{open: i, named: namedBy(info)}
		for i++; i < len(lines); i++ {
			if closer, rest := fence(lines[i]); rest == "" && strings.HasPrefix(closer, marker) {
				break
			}
		}
		b.close = i
		blocks = append(blocks, b)
	}
	return blocks
}

// fence splits a fence line into its run of marks and its info string.
func fence(line string) (marker, info string) {
	line = strings.TrimFunc(line, source.IsBlank)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

// namedBy reads an info string such as "ailang", "{.ingle}" or "calor title=x".
func namedBy(info string) Name {
	for word := range strings.FieldsFuncSeq(info, func(r rune) bool { return !isNameRune(r) }) {
		if name := Named(word); name != "" {
			return name
		}
	}
	return ""
}

// outside is the text around the blocks, less the prose's `inline code`.
func outside(lines []string, blocks []block) string {
	var text strings.Builder
	for i := 0; i < len(lines); i++ {
		if len(blocks) > 0 && blocks[0].open == i {
			i, blocks = blocks[0].close, blocks[1:]
			continue
		}
		before, _, _ := strings.Cut(lines[i], "`")
		text.WriteString(before + "\n")
	}
	return text.String()
}

// dropEdgeFences blanks a fence on the first or last line that has any text,
// which is what a selection that missed the other one leaves.
func dropEdgeFences(lines []string) (string, Name) {
	first, last := 0, len(lines)-1
	for first < last && strings.TrimSpace(lines[first]) == "" {
		first++
	}
	for first < last && strings.TrimSpace(lines[last]) == "" {
		last--
	}
	var named Name
	for _, i := range []int{last, first} {
		if marker, info := fence(lines[i]); marker != "" {
			lines[i], named = "", namedBy(info)
		}
	}
	return strings.Join(lines, "\n"), named
}
