package strength

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

func study(t testing.TB, path, text string, options Options) *Study {
	t.Helper()
	s := New(compile.Load(path, text, ""), options)
	if s.Unit.HasErrors() {
		t.Fatal(s.Unit.Diagnostics())
	}
	return s
}

func finish(t testing.TB, s *Study) *Study {
	t.Helper()
	for s.Next() {
	}
	if s.Unit.HasErrors() && !s.fragment {
		t.Fatal(s.Unit.Diagnostics())
	}
	return s
}

func example(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "..", "..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// findings is a line for each survivor, and one for each function that has none.
func findings(s *Study) []string {
	var lines []string
	for _, f := range s.Functions {
		switch {
		case f.Skipped != "":
			lines = append(lines, fmt.Sprintf("%s: skipped, %s %s", f.Name, f.Status, f.Counterexample))
		case len(f.Survivors) == 0 && f.Caught > 0:
			lines = append(lines, f.Name+": all caught")
		}
		for _, v := range f.Survivors {
			line := fmt.Sprintf("%s: %s | %s %s -> %s | %s", f.Name, v.After, v.Call, v.Original, v.Changed, v.Status)
			for _, event := range v.Events {
				line += " " + event.Value
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func expect(t *testing.T, s *Study, want, unwanted []string) {
	t.Helper()
	got := strings.Join(findings(s), "\n")
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in\n%s", text, got)
		}
	}
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			t.Errorf("%q is in\n%s", text, got)
		}
	}
}

func TestHeadlineExamples(t *testing.T) {
	for _, c := range []struct{ file, function, want string }{
		{"safe_subtract.ail", "safeSub", "safeSub: 0 | safeSub(1, 0) 1 -> 0 | proved"},
		{"payroll_chain.ail", "ficaTax", "if false then 16020000 else gross; | ficaTax(16020014) 1225530 -> 1225531 | proved"},
		{"date_dayofyear.ail", "isLeapYear", "isLeapYear: year % 4 == 0 | isLeapYear(100) false -> true | proved"},
	} {
		t.Run(c.file, func(t *testing.T) {
			s := finish(t, study(t, c.file, example(t, c.file), Options{Function: c.function}))
			expect(t, s, []string{c.want}, nil)
			for _, survivor := range s.Functions[0].Survivors {
				confirm(t, s.Unit, survivor)
			}
		})
	}
}

// confirm checks a survivor from its report alone, with none of the study's short cuts.
func confirm(t *testing.T, original *compile.Unit, s report.Survivor) {
	t.Helper()
	lines := strings.SplitAfter(original.File.Text, "\n")
	first, last := []rune(lines[s.Line-1]), []rune(lines[s.EndLine-1])
	edited := string(first[:s.Column-1]) + s.Replacement + string(last[s.EndColumn-1:])
	changed := compile.Load(original.File.Path, strings.Join(slices.Replace(lines, s.Line-1, s.EndLine, edited), ""), "")
	for _, verdict := range verify.Program(changed.Program, verify.Options{}) {
		if verdict.Func.HasContract && verdict.Status != verify.Proved {
			t.Errorf("with %s, %s is %s", s.After, verdict.Func.Name, verdict.Status)
		}
	}
	for unit, want := range map[*compile.Unit]string{original: s.Original, changed: s.Changed} {
		f, args, err := literal.ParseCall(unit.Program, s.Call)
		if err != nil {
			t.Fatal(err)
		}
		out := vm.New(vm.Compile(unit.Program)).Call(f, args, vm.Options{})
		if out.End != vm.Returned || unit.Show(f.Result.Type, out.Value) != want {
			t.Errorf("with %s, %s doesn't give %s", s.After, s.Call, want)
		}
	}
}

// TestCases reads testdata. In each file a comment that starts "want:" holds text
// that the findings must have, and one that starts "never:" text that they must not.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			marked := func(mark string) (texts []string) {
				for line := range strings.Lines(string(text)) {
					if _, rest, found := strings.Cut(line, mark); found {
						texts = append(texts, strings.TrimSpace(rest))
					}
				}
				return texts
			}
			s := finish(t, study(t, path, string(text), Options{}))
			expect(t, s, marked("// want:"), marked("// never:"))
			checkComparisons(t, s.Unit)
		})
	}
}

// checkComparisons validates the core that compares each function with a copy of itself.
func checkComparisons(t *testing.T, unit *compile.Unit) {
	t.Helper()
	copies := declared(compile.Load(unit.File.Path, unit.File.Text, "").Program)
	for i, f := range declared(unit.Program) {
		if err := core.Validate(compare(unit.Program, flow.Analyze(unit.Program), f, copies[i]).program); err != nil {
			t.Error(err)
		}
	}
}

func TestAnErrorCostsOnlyWhatDependsOnIt(t *testing.T) {
	const text = "func lost(x: int) -> int ensures { result > 0 } = missing\nfunc kept(x: int) -> int ensures { result > 0 } = 5"
	s := finish(t, New(compile.Load("a.ail", text, ""), Options{}))
	expect(t, s, []string{"lost: skipped, unknown", "= 4 | kept(0) 5 -> 4 | proved"}, nil)
}

func TestStudiesAreRepeatable(t *testing.T) {
	run := func() []report.StudiedFunction {
		return finish(t, study(t, "a.ig", example(t, "gcd_clamp.ig"), Options{Seed: 3, Cases: 50})).Functions
	}
	if first, second := run(), run(); !reflect.DeepEqual(first, second) {
		t.Errorf("%v\nthen\n%v", first, second)
	}
}

func BenchmarkHeadlineExamples(b *testing.B) {
	for _, name := range []string{"safe_subtract.ail", "escalation_guard.ail", "date_dayofyear.ail", "payroll_chain.ail", "gcd_clamp.ig"} {
		b.Run(name, func(b *testing.B) {
			for text := example(b, name); b.Loop(); {
				finish(b, study(b, name, text, Options{}))
			}
		})
	}
}
