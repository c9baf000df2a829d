package terminal

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine"
)

// Totals counts what some files' reports hold. The zero value is empty.
type Totals struct {
	Files, Functions                                        int
	Proved, Refuted, Tested, Unknown, Vacuous, Uncontracted int
	Errors, Warnings, FailedTests                           int
}

// Add counts one more file.
func (t *Totals) Add(file engine.File) {
	t.Files++
	for _, d := range file.Diagnostics {
		if d.Severity == "error" {
			t.Errors++
		} else {
			t.Warnings++
		}
	}
	counters := map[engine.Status]*int{
		engine.Proved: &t.Proved, engine.Refuted: &t.Refuted, engine.Tested: &t.Tested,
		engine.Unknown: &t.Unknown, engine.Vacuous: &t.Vacuous, engine.Uncontracted: &t.Uncontracted,
	}
	for _, f := range file.Functions {
		t.Functions++
		*counters[f.Status]++
		t.Warnings += len(f.Warnings)
		for _, row := range f.Tests {
			if !row.Passed {
				t.FailedTests++
			}
		}
	}
}

// Summary renders the last line of a report. Zero counts are left out.
func (p *Printer) Summary(t Totals) {
	line := count(t.Functions, "function")
	if t.Files > 1 {
		line += " in " + count(t.Files, "file")
	}
	if verdicts := nonZero([]tally{
		{t.Proved, "proved"}, {t.Refuted, "refuted"}, {t.Tested, "tested"},
		{t.Unknown, "unknown"}, {t.Vacuous, "vacuous"}, {t.Uncontracted, "with no contract"},
	}); len(verdicts) > 0 {
		line += ": " + strings.Join(verdicts, ", ")
	}
	for _, other := range []tally{{t.Errors, "error"}, {t.FailedTests, "failed test"}, {t.Warnings, "warning"}} {
		if other.n > 0 {
			line += "; " + count(other.n, other.what)
		}
	}
	p.say(bold, "%s", line).end()
}

type tally struct {
	n    int
	what string
}

func nonZero(tallies []tally) []string {
	var texts []string
	for _, t := range tallies {
		if t.n > 0 {
			texts = append(texts, fmt.Sprintf("%d %s", t.n, t.what))
		}
	}
	return texts
}
