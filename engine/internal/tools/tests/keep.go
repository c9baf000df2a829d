package tests

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
)

// ErrKept says that the file has the test already.
var ErrKept = errors.New("the file already has a test of that counterexample")

// A draft is the lines of a new test, and the line of the file that they go after.
type draft struct {
	indent string
	lines  []string
	after  int
}

// Keep gives the edit that adds a counterexample to a compiled unit's file as a test, which fails
// until the code is mended. The test is in the dialect's own syntax if that can spell the values,
// and otherwise a comment. Either way, it has been run, and fails as the call does.
func Keep(unit *compile.Unit, callText, tape string) (edit report.Edit, err error) {
	if unit.Program == nil {
		return edit, errors.New("the file doesn't compile")
	}
	f, args, err := parseCall(unit, callText)
	if err != nil {
		return edit, err
	}
	original := call{name: callText, tape: tape}.run(launch.New(unit))
	if original.Status != Failed {
		return edit, fmt.Errorf("%s doesn't fail", callText)
	}
	w := writers[unit.Dialect]
	drafts := []draft{w.call(unit, f, args), {lines: []string{w.comment + testLabel + callText}, after: lastLine(unit.File)}}
	return place(unit, callText, tape, drafts, func(r Result) bool {
		return r.Violation != nil && r.Violation.Kind == original.Violation.Kind && r.Violation.Condition == original.Violation.Condition
	})
}

// KeepProperty is Keep for the values of which a property is false.
func KeepProperty(unit *compile.Unit, failed Result) (report.Edit, error) {
	claims := claimsIn(unit)
	at := slices.IndexFunc(claims, func(claim core.Claim) bool {
		return len(claim.Run.Params) > 0 && unit.File.Line(claim.Span.Start) == failed.Line && nameOf(unit, claim) == failed.Name
	})
	if at < 0 || failed.Status != Failed {
		return report.Edit{}, fmt.Errorf("%s is no property that fails", failed.Name)
	}
	title := failed.Name + ", with " + report.Pairs(failed.Args)
	return place(unit, title, failed.Tape, []draft{propertyTest(unit, claims[at], title, failed.Args)}, func(Result) bool { return true })
}

// withoutLayout drops from a text what changes when code moves: its indentation, and the lines that events name.
func withoutLayout(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(text) {
		if question, answer, isEvent := strings.Cut(line, " = "); isEvent && strings.Contains(question, tapeLabel) {
			line = strings.TrimRight(question, "0123456789") + answer
		}
		plain.WriteString(strings.TrimSpace(line) + "\n")
	}
	return plain.String()
}

// place makes an edit of the first draft that compiles and fails in the right way.
func place(unit *compile.Unit, title, tape string, drafts []draft, failsAlike func(Result) bool) (report.Edit, error) {
	mark := writers[unit.Dialect].comment
	comments := report.Each(append([]string{"Once a counterexample: " + title}, tapeComments(tape)...), func(line string) string { return mark + line })
	if strings.Contains(withoutLayout(unit.File.Text), withoutLayout(strings.Join(comments, "\n"))) {
		return report.Edit{}, ErrKept
	}
	for _, d := range drafts {
		if d.lines == nil {
			continue
		}
		code := d.indent + strings.Join(slices.Concat(comments, d.lines), "\n"+d.indent)
		end := unit.File.LineStart(d.after) + len(unit.File.LineText(d.after))
		at := end - unit.File.Base
		edited := unit.Edited(unit.File.Text[:at] + "\n\n" + code + unit.File.Text[at:])
		if edited.Program == nil || len(edited.Diagnostics()) > len(unit.Diagnostics()) {
			continue
		}
		for _, test := range callsIn(edited) {
			if test.line != d.after+2+len(comments) {
				continue
			}
			if result := test.run(launch.New(edited)); result.Status == Failed && failsAlike(result) {
				p := unit.File.Position(end)
				change := report.Change{Range: report.Range{Line: p.Line, Column: p.Column, EndLine: p.Line, EndColumn: p.Column}, Text: "\n\n" + code}
				return report.Edit{Kind: "test", Title: "Keep `" + compile.Clip(title, 60) + "` as a test", Code: code, Changes: []report.Change{change}}, nil
			}
		}
	}
	return report.Edit{}, fmt.Errorf("%s can't be written as a test of this file", title)
}
