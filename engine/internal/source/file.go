// Package source holds a program's text, positions in it, and the diagnostics
// that every stage reports against it.
package source

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Limits on a program's text. Each is refused with its name and value.
const (
	MaxBytes   = 1 << 20
	MaxNesting = 200
)

// A Span is a half-open range of offsets in a FileSet, within one of its files.
// The zero Span means "nowhere", as for library code.
type Span struct{ Start, End int }

// To is the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// IsZero reports whether s points nowhere.
func (s Span) IsZero() bool { return s == Span{} }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// A Position counts lines and columns from 1, columns in code points.
type Position struct{ Line, Column int }

// A File is decoded program text with "\n" line ends. Its methods take and give
// offsets of its FileSet: Text[i] is at offset Base+i.
type File struct {
	Path       string // as reports show it
	Text       string
	Base       int
	lineStarts []int // indexes of Text
}

// NewFile indexes the lines of a text that stands alone, at offset 0.
func NewFile(path, text string) *File {
	f := &File{Path: path, Text: text, lineStarts: make([]int, 1, strings.Count(text, "\n")+1)}
	for start := 0; len(f.lineStarts) < cap(f.lineStarts); {
		start += strings.IndexByte(text[start:], '\n') + 1
		f.lineStarts = append(f.lineStarts, start)
	}
	return f
}

// Span covers the whole file.
func (f *File) Span() Span { return Span{f.Base, f.Base + len(f.Text)} }

// Start is the empty span before the file's first character.
func (f *File) Start() Span { return Span{f.Base, f.Base} }

// Slice is the text of s.
func (f *File) Slice(s Span) string { return f.Text[s.Start-f.Base : s.End-f.Base] }

// Line is the number of the line that holds offset.
func (f *File) Line(offset int) int {
	return sort.SearchInts(f.lineStarts, max(offset-f.Base, 0)+1)
}

// Position is the line and column of offset.
func (f *File) Position(offset int) Position {
	line, end := f.Line(offset), min(max(offset-f.Base, 0), len(f.Text))
	return Position{line, utf8.RuneCountInString(f.Text[f.lineStarts[line-1]:end]) + 1}
}

// Offset is the inverse of Position. A column past the end of its line means that end.
func (f *File) Offset(p Position) int {
	text, column := f.LineText(p.Line), 1
	for i := range text {
		if column++; column > p.Column {
			return f.LineStart(p.Line) + i
		}
	}
	return f.LineStart(p.Line) + len(text)
}

// LineStart is the offset at which a line begins, or the file's end past the last.
func (f *File) LineStart(line int) int {
	if line > len(f.lineStarts) {
		return f.Span().End
	}
	return f.Base + f.lineStarts[max(line, 1)-1]
}

// LineText is the text of a line without its ending, or "" past the last.
func (f *File) LineText(line int) string {
	if line < 1 || line > len(f.lineStarts) {
		return ""
	}
	text, _, _ := strings.Cut(f.Text[f.lineStarts[line-1]:], "\n")
	return text
}

// Excerpt is the text of s on one line: each line break and the indentation
// around it become one space, and a specification comment's marker goes with them.
func (f *File) Excerpt(s Span) string {
	text := f.Slice(s)
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if i > 0 && (strings.HasPrefix(line, "//@") || strings.HasPrefix(line, "--@")) {
			line = strings.TrimSpace(line[len("//@"):])
		}
		lines[i] = line
	}
	return strings.Join(lines, " ")
}
