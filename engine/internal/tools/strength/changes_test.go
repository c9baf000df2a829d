package strength

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
)

// changedLines lists the lines that the changes to a file's first function give, if they compile.
func changedLines(t *testing.T, path, text string) []string {
	t.Helper()
	s := study(t, path, text, Options{})
	var lines []string
	for _, job := range s.pending {
		if job.finding == 0 && s.compile(job.change) != nil {
			_, after := diff(s.Unit.File, job.change)
			lines = append(lines, after)
		}
	}
	return lines
}

func TestChanges(t *testing.T) {
	for _, c := range []struct {
		name, path, text string
		want             []string
	}{
		{"infix logic", "a.ail", "func f(a: bool, b: bool, c: bool) -> bool ensures { true } {\na || not b && c\n}", []string{
			"false", "true", "not b && c", "a", "a || c", "a || not b", "a && not b && c", "a || b && c", "a || not b || c",
		}},
		{"a chain over lines", "a.ig", "fn f(a: bool, b: bool) -> bool ensures true {\nreturn a &&\n  b\n}", []string{
			"return false", "return true", "return b", "return a", "return a ||",
		}},
		{"prefix logic", "a.calr", "§F{f} (bool:a, [bool]:b) -> bool\n  §Q (> b.Length 1)\n  §R (and a §IDX b 0 (! a))\n", []string{
			"§R false", "§R true", "§R (and §IDX b 0 (! a))", "§R (and a (! a))", "§R (and a §IDX b 0)",
			"§R (|| a §IDX b 0 (! a))", "§R (and a §IDX b 0 a)", "§R (and a §IDX b 1 (! a))", "§R (and a §IDX b -1 (! a))",
		}},
		{"the closed form", "a.calr", "§M{m:M}\n§F{f1:F:pub}\n§I{i32:x}\n§O{i32}\n§Q (&& (> x 0) (< x 5))\n§S (>= result -9)\n§R (- x)\n§/F{f1}\n§/M{m}", []string{
			"§R 0", "§R 1", "§R -9", "§R x",
		}},
		{"a sign never opens a comment", "a.ail", "func f(x: int) -> int ensures { true } =\nx-0 -- 5 + 5", []string{
			"0 -- 5 + 5", "1 -- 5 + 5", "x+0 -- 5 + 5", "x-1 -- 5 + 5", "x- -1 -- 5 + 5",
		}},
		{"numbers keep their form", "a.ig", "fn f(x: float) -> float ensures true {\n// 1 < 2\nlet n = 0x10\nlet m = 1_0u8\nreturn 2.50\n}", []string{
			"return 0.0", "let n = 17", "let n = 15", "let n = 0",
			"let m = 11u8", "let m = 9u8", "let m = 0u8", "return 3.50", "return 1.50", "return 0.00",
		}},
		{"a named constant", "a.ig", "let CAP = 40\nfn f() -> int ensures result <= CAP {\nreturn CAP\n}", []string{
			"return 0", "return 1", "return 40", "return (CAP + 1)", "return (CAP - 1)",
		}},
		{"a match guard", "a.ail", "func f(b: bool, s: string) -> string ensures { true } = match s {\nt if b => t,\n_ => \"1 + 1\"\n}", []string{
			`func f(b: bool, s: string) -> string ensures { true } = ""`, "t if false => t,", "t if true => t,", `_ => ""`,
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := changedLines(t, c.path, c.text); !slices.Equal(got, c.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}

func TestContractsAndMainAreNeverChanged(t *testing.T) {
	const text = `
fn bound() -> int { return 7 + 7 }
fn count(n: int) -> int
    requires n >= 0 && n < 7 + 7
    ensures result < bound()
{
    var i = 0
    loop
        invariant i <= n && 7 == 7
        decreases n - i + 7
    {
        if i == n { return i }
        assert(i + 7 > 7 - 7)
        i += 1
    }
}
fn main() { assert(count(7) == 7)
    println(7 + 7) }
`
	s := study(t, "a.ig", text, Options{})
	if s.Total() == 0 {
		t.Fatal("no changes")
	}
	for _, job := range s.pending {
		if before, after := diff(s.Unit.File, job.change); strings.Contains(before, "7") {
			t.Errorf("%s became %s", before, after)
		}
	}
}

func TestLongCodeIsSampledAndShownInBrief(t *testing.T) {
	s := New(compile.Load("a.ail", "func f(x: int) -> int ensures { true } = x"+strings.Repeat(" + 1", 1000), ""), Options{})
	if s.Total() != mostChanges || s.Functions[0].Omitted < 3000 {
		t.Errorf("%d changes, and %d omitted", s.Total(), s.Functions[0].Omitted)
	}
	for _, job := range s.pending {
		if before, after := diff(s.Unit.File, job.change); before == after || len(before) > 300 || len(after) > 300 {
			t.Fatalf("%s became %s", before, after)
		}
	}
}
