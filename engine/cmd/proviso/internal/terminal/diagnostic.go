package terminal

import (
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Diagnostics renders a report's diagnostics, each with its line of file and a caret.
func (p *Printer) Diagnostics(file *source.File, diagnostics []engine.Diagnostic) {
	for _, d := range diagnostics {
		p.heading(file, d.Range, d.Severity, d.Code, d.Message)
		p.hint(d.Hint)
	}
}

// Problems renders a unit's diagnostics likewise.
func (p *Printer) Problems(unit *driver.Unit) { p.Diagnostics(unit.File, unit.Problems()) }

func (p *Printer) hint(text string) {
	if text != "" {
		p.say(cyan, "  hint:").say(plain, " %s", text).end()
	}
}

// Violation renders where and why a run of a unit stopped.
func (p *Printer) Violation(unit *driver.Unit, v engine.Violation) {
	file := unit.FileNamed(v.Range.File)
	p.heading(file, v.Range, "error", v.Kind, v.Message)
	const indent = 2
	p.detail(indent, "function", v.Function)
	p.detail(indent, "condition", v.Condition)
	p.detail(indent, "arguments", report.Pairs(v.Args))
	p.detail(indent, "result", v.Result)
	p.detail(indent, "route", report.Chain(v.Route))
}

func (p *Printer) heading(file *source.File, at engine.Range, severity, code, message string) {
	s := red
	if severity == "warning" {
		s = yellow
	}
	// An empty range at the very start is about the file as a whole.
	wholeFile := at == engine.Range{Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	if wholeFile {
		p.say(bold, "%s:", file.Path)
	} else {
		p.say(bold, "%s:%d:%d:", file.Path, at.Line, at.Column)
	}
	p.say(plain, " ").say(s, "%s[%s]:", severity, code).say(bold, " %s", message).end()
	if wholeFile {
		return
	}
	before, marked, after := excerpt(file.LineText(at.Line), at)
	number := strconv.Itoa(at.Line)
	p.say(dim, "  %s |", number).say(plain, "%s", strings.TrimRight(" "+before+marked+after, " ")).end()
	p.say(dim, "  %*s |", len(number), "").say(plain, " %*s", width(before), "")
	p.say(s, "%s", strings.Repeat("^", max(1, width(marked)))).end()
}

// excerpt cuts a line around the part that at covers, leaving out what is far from it.
func excerpt(line string, at engine.Range) (before, marked, after string) {
	const wholeLine, context, mostMarked = 120, 36, 60
	runes := []rune(line)
	start, end := min(at.Column-1, len(runes)), len(runes)
	if at.EndLine == at.Line {
		end = max(start, min(at.EndColumn-1, end))
	}
	from, to := 0, len(runes)
	if len(runes) > wholeLine {
		end = min(end, start+mostMarked)
		from, to = max(0, start-context), min(to, end+context)
	}
	show := func(part []rune) string { return Escape(strings.ReplaceAll(string(part), "\t", "    ")) }
	before, marked, after = show(runes[from:start]), show(runes[start:end]), show(runes[end:to])
	if from > 0 {
		before = "…" + before
	}
	if to < len(runes) {
		after += "…"
	}
	return before, marked, after
}

// labelWidth lines up the details under a verdict or a violation.
const labelWidth = 12

// detail writes one labelled line, unless it has nothing to say.
func (p *Printer) detail(indent int, label, text string) {
	if text != "" {
		p.label(indent, dim, label).say(plain, "%s", text).end()
	}
}

func (p *Printer) label(indent int, s style, label string) *Printer {
	return p.say(plain, "%*s", indent, "").say(s, "%s", label).say(plain, "%*s", max(1, labelWidth-len(label)), "")
}
