package tests

import (
	"errors"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Comments hold what a dialect has no syntax for:
//
//	// proviso tape: random line 4 = 0.25     an event for the test below
//	// proviso test: scale(NaN)               a call that must not fail
const (
	tapeLabel = "proviso tape: "
	testLabel = "proviso test: "
)

// labelled is the rest of a line that is a comment with a label.
func labelled(file *source.File, line int, label string) (rest string, found bool) {
	text := strings.TrimSpace(file.LineText(line))
	if !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "--") {
		return "", false
	}
	return strings.CutPrefix(strings.TrimSpace(text[2:]), label)
}

func commentedCalls(file *source.File) (calls []call) {
	for line := 1; line <= file.Line(file.Span().End); line++ {
		if text, found := labelled(file, line, testLabel); found {
			calls = append(calls, call{name: text, line: line, tape: tapeAbove(file, line)})
		}
	}
	return calls
}

// tapeAbove is the tape in the comments just above a line, or "".
func tapeAbove(file *source.File, line int) string {
	var events []string
	for line--; line > 0; line-- {
		event, found := labelled(file, line, tapeLabel)
		if !found {
			break
		}
		events = append(events, event)
	}
	if events == nil {
		return ""
	}
	slices.Reverse(events)
	return "proviso tape 2\n" + strings.Join(events, "\n") + "\nend\n"
}

// tapeComments is the lines that tapeAbove reads a tape from, without their comment marks.
func tapeComments(tape string) (lines []string) {
	if tape == "" {
		return nil
	}
	events := strings.Split(strings.TrimSpace(tape), "\n")
	for _, event := range events[1 : len(events)-1] {
		lines = append(lines, tapeLabel+strings.TrimLeft(event, "0123456789 "))
	}
	return lines
}

func (c call) target(unit *compile.Unit) (*core.Func, []value.Value, error) {
	switch {
	case c.f == nil:
		return parseCall(unit, c.name)
	case c.f.Broken != "":
		return nil, nil, errors.New(c.f.Broken)
	}
	return c.f, nil, nil
}

// parseCall reads a call of one of the unit's own functions, though its program may have other files' too.
func parseCall(unit *compile.Unit, text string) (*core.Func, []value.Value, error) {
	own := *unit.Program
	own.File, own.Funcs = unit.File, unit.Funcs
	return literal.ParseCall(&own, text)
}
