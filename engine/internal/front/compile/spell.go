package compile

import (
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// FileAt is the file that a span is in. One that points nowhere is in the unit's own.
func (u *Unit) FileAt(s source.Span) *source.File {
	if s.IsZero() || u.Project == nil {
		return u.File
	}
	return u.Project.Files.File(s.Start)
}

// FileNamed is the file of a report's Range.
func (u *Unit) FileNamed(path string) *source.File {
	if path != "" {
		for _, file := range u.Project.Files.All() {
			if file.Path == path {
				return file
			}
		}
	}
	return u.File
}

// Range places a span. One that points nowhere is empty, at the start of the unit's file.
func (u *Unit) Range(s source.Span) report.Range { return u.RangeIn(u.FileAt(s), s) }

// RangeIn places a span that is known to be in a file.
func (u *Unit) RangeIn(file *source.File, s source.Span) report.Range {
	start, end := file.Position(s.Start), file.Position(s.End)
	r := report.Range{Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column}
	if file != u.File {
		r.File = file.Path
	}
	return r
}

// Line is the line of a span, and the path of its file unless that is the unit's own.
func (u *Unit) Line(s source.Span) (path string, line int) {
	file := u.FileAt(s)
	if file != u.File {
		path = file.Path
	}
	return path, file.Line(s.Start)
}

// Say words a text for a reader of the unit's file.
func (u *Unit) Say(text source.Text) string {
	return text.Render(func(s source.Span) string { return report.Where(u.Line(s)) })
}

// longestText bounds, in bytes, what is shown of a condition or a value. Without
// it the n overlapping operations of a long chain would make a quadratic report.
const longestText = 2000

// Excerpt is a span's text on one line, without its middle if it is very long.
func (u *Unit) Excerpt(s source.Span) string {
	const kept = 60
	switch file := u.FileAt(s); {
	case s.IsZero():
		return ""
	case s.End-s.Start <= longestText:
		return file.Excerpt(s)
	default:
		text := file.Slice(s)
		head := source.Span{Start: s.Start, End: s.Start + runeStart(text, kept)}
		tail := source.Span{Start: s.Start + runeStart(text, len(text)-kept), End: s.End}
		return file.Excerpt(head) + " … " + file.Excerpt(tail)
	}
}

// Clip cuts a text short, between characters, if it is longer than most bytes.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return text[:runeStart(text, most)] + "…"
}

func runeStart(text string, offset int) int {
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

// Literal spells a value in full, unless sharing has made it far larger written
// out than it is in memory.
func (u *Unit) Literal(t *core.Type, v value.Value) string {
	const budget = 4 << 20
	if text, fits := literal.FormatWithin(u.Program.Notation, t, v, budget); fits {
		return text
	}
	return "<too large to show>"
}

// Show spells a value for reading, cut short if it is very long.
func (u *Unit) Show(t *core.Type, v value.Value) string { return Clip(u.Literal(t, v), longestText) }
