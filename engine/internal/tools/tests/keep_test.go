package tests

import (
	"errors"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/verify"
	"github.com/proviso-verify/proviso/engine/internal/verify/describe"
)

func apply(unit *compile.Unit, edit report.Edit) *compile.Unit {
	change := edit.Changes[0]
	at := unit.File.LineStart(change.Line) + len(unit.File.LineText(change.Line)) - unit.File.Base
	return unit.Edited(unit.File.Text[:at] + change.Text + unit.File.Text[at:])
}

func TestEveryCounterexampleOfTheCasesCanBeKept(t *testing.T) {
	cases, err := casefile.Load("../../../testdata/conformance")
	if err != nil {
		t.Fatal(err)
	}
	kept, commented := 0, 0
	for _, c := range cases {
		unit := compile.Load(c.Path, c.Text, "")
		if unit.HasErrors() {
			continue
		}
		for _, result := range verify.Program(unit.Program, verify.Options{SkipProver: true, SkipAdvice: true, Cases: 20}) {
			for _, o := range describe.Function(unit, result).Obligations {
				if o.Counterexample == nil {
					continue
				}
				edit, err := Keep(unit, o.Counterexample.Call, o.Counterexample.Tape)
				if err != nil {
					t.Errorf("%s: %v", c.Name(), err)
					continue
				}
				if kept++; strings.Contains(edit.Code, testLabel) {
					t.Log(c.Name(), o.Counterexample.Call)
					commented++
				}
				if _, err := Keep(apply(unit, edit), o.Counterexample.Call, o.Counterexample.Tape); !errors.Is(err, ErrKept) {
					t.Errorf("%s: keeping %s twice gives %v", c.Name(), o.Counterexample.Call, err)
				}
			}
		}
	}
	if kept < 50 || commented > kept/8 {
		t.Errorf("%d of %d tests are comments", commented, kept)
	}
}

func TestAKeptTestFailsUntilTheCodeIsMended(t *testing.T) {
	for _, c := range []struct{ path, text, call, tape, bug, mended, want string }{
		{"a.ail", "func dbl(x: int) -> int ensures { result > x } = x + 0", "dbl(0)", "", "+ 0", "+ 1",
			"test \"dbl(0)\" {\n  let _ = dbl(0);\n  true\n}"},
		{"a.ig", "fn grow(mut xs: [int], n: int) ensures xs.len() > 0 { if n > 0 { xs.append(n) } }\n", "grow([], 0)", "", "n > 0", "n >= 0",
			"fn test_grow() {\n    var xs: [int] = []\n    grow(xs, 0)\n}"},
		{"a.ig", "struct T { n: int\n fn get(self, k: int) -> int ensures result > k { return self.n } }\n", "T.get(T { n: 0 }, 0)", "", "self.n", "k + 1",
			"var subject = T { n: 0 }\n    let _ = subject.get(0)"},
		{"a.ig", "fn draw() -> float ensures result < 0.5 { return random() }\n", "draw()", "proviso tape 1\n1 random line 1 = 0.5\nend\n", "random() }", "random() / 2.0 }",
			"// proviso tape: random line 1 = 0.5\nfn test_draw() {"},
		{"a.ig", "fn same(x: float) -> bool ensures result { return x == x }\n", "same(NaN)", "", "x == x", "true", "// proviso test: same(NaN)"},
		{"a.calr", "§M{m1:M}\n  §F{f1:Bump:pub} ([i32]:a, [i32]:b) -> i32\n    §S (== result 1)\n    §SETIDX{a} 0 1\n    §SETIDX{b} 0 2\n    §R §IDX a 0\n", "Bump([0], a)", "", "§R §IDX a 0", "§R 1",
			"  §F{t002:Test_Bump:pub}\n    §O{void}\n    §ARR{a:i32} 0 §/ARR{a}\n    §C{Bump} §A a §A a §/C"},
		{"a.calr", "§M{m1:M}\n§F{f1:Say:pub}\n§I{str:s}\n§O{i32}\n§E{cw}\n§S (> result 0)\n§P s\n§R (len s)\n§/F{f1}\n§/M{m1}\n", `Say("")`, "", "(len s)", "1",
			"  §E{cw}\n  §C{Say} §A \"\" §/C\n§/F{t002}"},
	} {
		unit := compile.Load(c.path, c.text, "")
		edit, err := Keep(unit, c.call, c.tape)
		if err != nil || !strings.Contains(edit.Code, c.want) {
			t.Errorf("%s: got %v %v\n%s", c.call, err, unit.Problems(), edit.Code)
			continue
		}
		edited := apply(unit, edit)
		before, after := Run(edited, Options{}), Run(edited.Edited(strings.Replace(edited.File.Text, c.bug, c.mended, 1)), Options{})
		if len(before) != 1 || before[0].Status != Failed || len(after) != 1 || after[0].Status != Passed {
			t.Errorf("%s: got %+v, and then %+v", c.call, before, after)
		}
	}
}

func TestACallThatPassesIsNotKept(t *testing.T) {
	unit := compile.Load("a.ail", "func id(x: int) -> int ensures { result == x } = x", "")
	if _, err := Keep(unit, "id(0)", ""); err == nil || !strings.Contains(err.Error(), "doesn't fail") {
		t.Errorf("got %v", err)
	}
}
