package terminal

import (
	"strings"
	"testing"
	"unicode"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func TestCaretsLineUp(t *testing.T) {
	long := strings.Repeat("a", 500)
	for _, c := range []struct {
		name, line     string
		column, length int
		shown, carets  string
	}{
		{"plain", "let x = yy", 9, 2, "let x = yy", "        ^^"},
		{"tabs", "\ta\tb", 4, 1, "    a    b", "         ^"},
		{"wide characters", `"日本😀" + 名`, 9, 1, `"日本😀" + 名`, "           ^^"},
		{"a combining accent", "e\u0301 x", 4, 1, "e\u0301 x", "  ^"},
		{"a control character", "\x1b[2J x", 6, 1, `\x1b[2J x`, "        ^"},
		{"past the end", "ab", 3, 0, "ab", "  ^"},
		{"a long line", long + "X" + long, 501, 1, "…" + long[:36] + "X" + long[:36] + "…", strings.Repeat(" ", 37) + "^"},
	} {
		var p Printer
		at := engine.Range{Line: 1, Column: c.column, EndLine: 1, EndColumn: c.column + c.length}
		p.Diagnostics(source.NewFile("f", c.line), []engine.Diagnostic{{Severity: "error", Range: at}})
		_, got, _ := strings.Cut(p.String(), "\n")
		if want := "  1 | " + c.shown + "\n    | " + c.carets + "\n"; got != want {
			t.Errorf("%s: got\n%swant\n%s", c.name, got, want)
		}
	}
}

func TestColourIsOnlyOurOwn(t *testing.T) {
	const hostile = "\x1b]0;x\a\u009b\u202e\r\nPROVED"
	file := engine.File{Path: hostile, Functions: []engine.Function{{
		Name: hostile, Status: engine.Unknown, Reason: hostile, Warnings: []engine.Warning{{Kind: "index", Message: hostile}},
	}}}
	var uncoloured Printer
	uncoloured.Verdicts(file, false)
	if text := uncoloured.String(); strings.Contains(text, "\nPROVED") || strings.ContainsFunc(text, func(r rune) bool {
		return r != '\n' && unicode.IsControl(r) || r == '\u202e'
	}) {
		t.Errorf("raw characters in %q", text)
	}
	coloured := Printer{Colour: true}
	coloured.Verdicts(file, false)
	if !strings.Contains(coloured.String(), "\x1b[1;33mUNKNOWN\x1b[0m") {
		t.Errorf("no colour in %q", coloured.String())
	}
}

func TestEveryKindOfVerdict(t *testing.T) {
	at := engine.Range{Line: 2, Column: 5}
	file := engine.File{Path: "f.ig", Dialect: engine.Ingle, Functions: []engine.Function{
		{Name: "sum", Status: engine.Proved,
			Obligations: []engine.Obligation{{Kind: "ensures", Range: at, Condition: "result >= 0", Status: engine.Proved,
				Why: &engine.Explanation{Assumptions: []string{"n >= 0"}, Steps: []engine.Step{{Text: "if n == 0"}, {Depth: 1, Text: "0 >= 0"}}, Omitted: 2}}},
			Invariants: []engine.Invariant{{Line: 4, Condition: "s >= 0"}},
			Warnings: []engine.Warning{
				{Kind: "overflow", Range: at, Message: "`s + i` may overflow"},
				{Kind: "termination", Range: at, Message: "the loop isn't proved to end"}}},
		{Name: "spin", Status: engine.Proved, Warnings: []engine.Warning{{Kind: "noreturn", Range: at, Message: "no run returned", Witness: "spin(0)"}}},
		{Name: "outer", Status: engine.Refuted, Obligations: []engine.Obligation{{
			Kind: "requires", Callee: "inner", Range: at, Condition: "x > 0", Status: engine.Refuted, Edits: []engine.Edit{{Kind: "requires", Code: "requires n > 0"}},
			Counterexample: &engine.Counterexample{
				Call: "outer(0)", Events: []engine.Event{{Kind: "random", Line: 3, Value: "0.5"}},
				Violation: engine.Violation{Message: "precondition failed", Function: "inner", Args: []engine.Argument{{Name: "x", Value: "0"}},
					Route: []engine.Frame{{Function: "inner", Line: 9}, {Function: "outer", Line: 2}}}}}}},
		{Name: "hard", Status: engine.Tested, Cases: 4, Reason: "it uses floats", Runs: &engine.Runs{Clean: 4, Invalid: 2, Exhaustive: true},
			Obligations: []engine.Obligation{{Kind: "division", Range: at, Condition: "a / b", Status: engine.Tested, Reason: "it uses floats"}}},
		{Name: "lost", Status: engine.Unknown, Reason: "`y` is not defined"},
		{Name: "never", Status: engine.Vacuous, Reason: "no input is valid"},
		{Name: "rows", Status: engine.Uncontracted, Tests: []engine.Test{{Passed: true}, {Line: 7, Row: "(1, 3)", Got: "2", Expected: "3"}}},
		{Name: "main", Status: engine.Uncontracted},
	}}
	var p Printer
	var totals Totals
	totals.Add(file)
	p.Verdicts(file, true)
	p.Summary(totals)
	const want = `f.ig
  ✓ sum    PROVED if it returns
      proved      ensures result >= 0  (f.ig:2:5)
      Why?        given n >= 0
                  if n == 0
                    0 >= 0
                  (2 steps left out; --explain-all shows more)
      inferred    s >= 0, for the loop on line 4
      overflow    ` + "`s + i`" + ` may overflow; no witness  (f.ig:2:5)
      termination the loop isn't proved to end; no witness  (f.ig:2:5)
  ! spin   PROVED if it returns, but it was never seen to
      NORETURN    no run returned; witness: spin(0)  (f.ig:2:5)
  ✗ outer  COUNTEREXAMPLE
      call        outer(0)
      reading     random = 0.5 (line 3)
      fails       inner's requires x > 0  (f.ig:2:5)
      in          inner(x = 0)
      route       inner (line 9) <- outer (line 2)
      try adding  requires n > 0
  ~ hard   TESTED (4 cases)
      unproved    no zero divisor in a / b  (f.ig:2:5)
      because     it uses floats
      runs        4 clean, 2 turned away by requires; that is every valid input
  ? lost   UNKNOWN
      because     ` + "`y`" + ` is not defined
  ! never  VACUOUS
      because     no input is valid
  - rows   no contract
      test fails  (1, 3): got 2, expected 3  (f.ig:7)
      tests       1 of 2 rows passed
  - no contract: main

8 functions: 2 proved, 1 refuted, 1 tested, 1 unknown, 1 vacuous, 2 with no contract; 1 failed test; 3 warnings
`
	if got := p.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNothingIsSaidTwice(t *testing.T) {
	at := engine.Range{Line: 2, Column: 5}
	why := &engine.Explanation{Assumptions: []string{"i >= 0"}, Steps: []engine.Step{{Text: "0 >= 1"}}}
	var p Printer
	p.Verdicts(engine.File{Path: "f.ig", Functions: []engine.Function{{
		Name: "f", Status: engine.Unknown, Reason: "it uses floats; and no valid input was found",
		Obligations: []engine.Obligation{
			{Kind: "ensures", Range: at, Condition: "p", Status: engine.Unknown, Reason: "it uses floats"},
			{Kind: "call", Range: at, Condition: "g()", Status: engine.Proved},
			{Kind: "ensures", Range: at, Condition: "q", Status: engine.Unknown, Reason: "it uses floats"},
			{Kind: "index", Range: at, Condition: "xs[i]", Status: engine.Proved, Why: why},
			{Kind: "index", Range: at, Condition: "ys[i]", Status: engine.Proved, Why: why},
		},
	}}}, true)
	want := `f.ig
  ? f  UNKNOWN
      unproved    ensures p  (f.ig:2:5)
      unproved    ensures q  (f.ig:2:5)
      because     it uses floats
      proved      no bad index in xs[i]  (f.ig:2:5)
      Why?        given i >= 0
                  0 >= 1
      proved      no bad index in ys[i]  (f.ig:2:5)
      Why?        In the same way
      proved      1 routine check (calls, divisors, indexes)
      and         no valid input was found

`
	if got := p.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
