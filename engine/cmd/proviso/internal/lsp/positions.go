package lsp

import (
	"cmp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// lines converts between the protocol's positions in a text, which count UTF-16 units
// from 0, and the engine's, which count code points from 1 and skip a byte order mark.
type lines struct {
	text   string
	starts []int
}

const byteOrderMark = "\ufeff"

func newLines(text string) lines {
	l := lines{text, []int{0}}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			l.starts = append(l.starts, i+1)
		}
	}
	return l
}

// line is the offset and the text of a line that is counted from 0. Past the last, it is empty.
func (l lines) line(n int) (start int, text string) {
	if n < 0 || n >= len(l.starts) {
		return len(l.text), ""
	}
	text = l.text[l.starts[n]:]
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	return l.starts[n], text
}

func (l lines) offset(p protocol.Position) int {
	start, text := l.line(int(p.Line))
	units := 0
	for i, r := range text {
		if units += utf16.RuneLen(r); units > int(p.Character) {
			return start + i
		}
	}
	return start + len(text)
}

func (l lines) toEngine(p protocol.Position) source.Position {
	start, _ := l.line(int(p.Line))
	before := l.text[start:l.offset(p)]
	if start == 0 {
		before = strings.TrimPrefix(before, byteOrderMark)
	}
	return source.Position{Line: int(p.Line) + 1, Column: utf8.RuneCountInString(before) + 1}
}

func (l lines) position(line, column int) protocol.Position {
	_, text := l.line(line - 1)
	if line == 1 && strings.HasPrefix(text, byteOrderMark) {
		column++
	}
	units := 0
	for _, r := range text {
		if column--; column <= 0 {
			break
		}
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(max(line-1, 0)), Character: uint32(units)}
}

// find is the range of a word on a line that is counted from 1, or else of all the line's text.
func (l lines) find(line int, word string) report.Range {
	_, text := l.line(line - 1)
	text = strings.TrimPrefix(text, byteOrderMark)
	if word == "" || !strings.Contains(text, word) {
		word = strings.TrimSpace(text)
	}
	// The word itself, and not the end of a longer one such as the keyword before it.
	at := strings.Index(text, word)
	for _, before := range []string{":", " "} {
		if i := strings.Index(text, before+word); i >= 0 {
			at = i + 1
		}
	}
	column := utf8.RuneCountInString(text[:at]) + 1
	return report.Range{Line: line, Column: column, EndLine: line, EndColumn: column + utf8.RuneCountInString(word)}
}

// A view converts the ranges of one file's report, which may lie in other files.
type view struct {
	*snapshot
	path  string
	texts map[string]lines
}

func (s *snapshot) view(path string) *view { return &view{s, path, map[string]lines{}} }

// lines is the text of a Range's file, as the editor has it or would open it.
func (v *view) lines(path string) lines {
	path = cmp.Or(path, v.path)
	if _, known := v.texts[path]; !known {
		text := v.input(path).Raw
		if v.open(path) == nil {
			text, _ = source.Decode(text)
		}
		v.texts[path] = newLines(text)
	}
	return v.texts[path]
}

func (v *view) rangeOf(r report.Range) protocol.Range {
	text := v.lines(r.File)
	return protocol.Range{Start: text.position(r.Line, r.Column), End: text.position(r.EndLine, r.EndColumn)}
}

func (v *view) location(r report.Range) protocol.Location {
	return protocol.Location{URI: v.uriOf(cmp.Or(r.File, v.path)), Range: v.rangeOf(r)}
}

// nameOf is where a function's name is.
func (v *view) nameOf(f report.Function) report.Range {
	return v.lines("").find(f.Line, f.Name[strings.LastIndexByte(f.Name, '.')+1:])
}

// wholeLine is the text of a line of a Range's file.
func (v *view) wholeLine(file string, line int) report.Range {
	r := v.lines(file).find(line, "")
	r.File = file
	return r
}

func (v *view) edit(changes []report.Change) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for _, change := range changes {
		at := v.location(change.Range)
		edit.Changes[at.URI] = append(edit.Changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: change.Text})
	}
	return edit
}
