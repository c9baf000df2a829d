// Package terminal renders reports, diagnostics and violations as text, for
// people and for coding agents: every place is FILE:LINE:COLUMN, and every
// verdict is a fixed word.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Printer collects rendered text. The zero value writes no colour.
type Printer struct {
	Colour bool
	text   strings.Builder
}

// String is everything rendered so far.
func (p *Printer) String() string { return p.text.String() }

// A style is the parameter of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "36"
)

// say is the only way that text gets out, so nothing from a program can steer
// the terminal or forge a line of the report.
func (p *Printer) say(s style, format string, args ...any) *Printer {
	text := Escape(fmt.Sprintf(format, args...))
	if p.Colour && s != plain {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	p.text.WriteString(text)
	return p
}

func (p *Printer) end() { p.text.WriteByte('\n') }

// Escape spells out the characters that a terminal would act on and not show.
// A tab becomes a space.
func Escape(text string) string {
	var shown strings.Builder
	for _, r := range text {
		shown.WriteString(visible(r))
	}
	return shown.String()
}

func visible(r rune) string {
	switch {
	case r == '\t':
		return " "
	case r == '\n':
		return `\n`
	case r < utf8.RuneSelf && unicode.IsControl(r):
		return fmt.Sprintf(`\x%02x`, r)
	case unicode.IsControl(r), unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return fmt.Sprintf(`\u%04x`, r)
	}
	return string(r)
}

// doubleWidth is the main blocks that terminals draw two cells wide: East Asian
// scripts, full-width forms and emoji.
var doubleWidth = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x1100, Hi: 0x115F, Stride: 1}, {Lo: 0x2E80, Hi: 0xA4CF, Stride: 1}, {Lo: 0xAC00, Hi: 0xD7A3, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1}, {Lo: 0xFE30, Hi: 0xFE6F, Stride: 1}, {Lo: 0xFF01, Hi: 0xFF60, Stride: 1},
		{Lo: 0xFFE0, Hi: 0xFFE6, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x1F300, Hi: 0x1FAFF, Stride: 1}, {Lo: 0x20000, Hi: 0x3FFFD, Stride: 1}},
}

// width is the number of cells that escaped text takes.
func width(text string) int {
	cells := 0
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case unicode.Is(doubleWidth, r):
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

// count writes "1 case" or "2 cases".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
