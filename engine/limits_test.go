package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

// returning is a program whose function f(x) returns body, for x from 0 to 1000,
// and promises a result that isn't negative.
func returning(dialect engine.Dialect, body string) engine.Source {
	frame := map[engine.Dialect]string{
		engine.AILANG: "func f(x: int) -> int requires { x >= 0, x <= 1000 } ensures { result >= 0 } = %s\n",
		engine.Ingle:  "fn f(x: int) -> int\n  requires x >= 0 && x <= 1000\n  ensures result >= 0\n{\n%s\n}\n",
		engine.Calor:  "§M{M}\n§F{f} (i32:x) -> i32\n  §Q (&& (>= x 0) (<= x 1000))\n  §S (>= result 0)\n%s\n",
	}
	return engine.Source{Text: fmt.Sprintf(frame[dialect], body), Dialect: dialect}
}

// numbered repeats format n times, with "#" for the count so far.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

func nested(depth int) map[engine.Dialect]string {
	closers := strings.Repeat(")", depth)
	return map[engine.Dialect]string{
		engine.AILANG: strings.Repeat("(1 + ", depth) + "x" + closers,
		engine.Ingle:  "return " + strings.Repeat("(1 + ", depth) + "x" + closers,
		engine.Calor:  "  §R " + strings.Repeat("(+ 1 ", depth) + "x" + closers,
	}
}

func wantRefusal(t *testing.T, name string, file engine.File, part string) {
	t.Helper()
	if d := file.Diagnostics; len(d) != 1 || d[0].Code != "limit" || !strings.Contains(d[0].Message, part) {
		t.Errorf("%s: want one refusal that says %q, got %+v", name, part, d)
	}
}

func TestSourceSizeLimit(t *testing.T) {
	src := returning(engine.Ingle, "return x")
	src.Text += strings.Repeat(" ", 1<<20-len(src.Text))
	if got := verdicts(engine.Verify(src, engine.Options{})); len(got) != 1 || got[0] != "f proved" {
		t.Errorf("at the limit: got %v", got)
	}
	src.Text += " "
	wantRefusal(t, "past the limit", engine.Verify(src, engine.Options{}), "1 MiB")
}

func TestNestingLimit(t *testing.T) {
	for _, depth := range []int{201, 100_000} {
		for dialect, body := range nested(depth) {
			wantRefusal(t, string(dialect), engine.Verify(returning(dialect, body), engine.Options{}), "200")
		}
	}
}

func TestLongCodeIsNotNesting(t *testing.T) {
	for name, c := range map[string]struct {
		bodies map[engine.Dialect]string
		f7     string
	}{
		"190 levels": {nested(190), "197"},
		"a sum": {map[engine.Dialect]string{
			engine.AILANG: "x" + strings.Repeat(" + x", 4999),
			engine.Ingle:  "return x" + strings.Repeat(" + x", 4999),
			engine.Calor:  "  §R (+" + strings.Repeat(" x", 5000) + ")",
		}, "35000"},
		"else if": {map[engine.Dialect]string{
			engine.AILANG: numbered("if x == # then #0 + 1 else ", 1000) + "0",
			engine.Ingle:  numbered("if x == # { return #0 + 1 } else ", 1000) + "{ return 0 }",
			engine.Calor:  "  §IF (< x 0) -> §R 0\n" + numbered("  §EI (== x #) -> §R (+ #0 1)\n", 1000) + "  §R 0",
		}, "71"},
	} {
		for dialect, body := range c.bodies {
			t.Run(name+" in "+string(dialect), func(t *testing.T) {
				src := returning(dialect, body)
				if got := verdicts(engine.Verify(src, engine.Options{})); len(got) != 1 || got[0] != "f proved" {
					t.Errorf("got %v", got)
				}
				if run := engine.Run(src, engine.RunOptions{Call: "f(7)"}); run.Value != c.f7 {
					t.Errorf("f(7) gave %+v, want %s", run, c.f7)
				}
			})
		}
	}
}

func TestRunLimits(t *testing.T) {
	const recursion = "fn down(n: int) -> int {\n  if n == 0 { return 0 }\n  return down(n - 1) + 1\n}\n"
	const doubling = "fn main() {\n  var s = \"x\"\n  for i in 0..20 { s = s + s }\n"
	if run := engine.Run(engine.Source{Text: recursion}, engine.RunOptions{Call: "down(9999)"}); run.Value != "9999" {
		t.Errorf("at the call depth limit: got %+v", run)
	}
	for part, text := range map[string]string{
		"call depth": recursion + "fn main() { println(down(10000)) }",
		"memory":     doubling + "  loop { s = s + s }\n}",
		"output":     doubling + "  loop { print(s) }\n}",
		"step":       doubling + "  for i in 0..1000000000 { let t = s + s }\n}",
	} {
		v := engine.Run(engine.Source{Text: text}, engine.RunOptions{}).Violation
		if v == nil || v.Kind != "limit" || !strings.Contains(v.Message, part) || !strings.ContainsAny(v.Message, "0123456789") || len(v.Route) > 20 {
			t.Errorf("%s: got %+v", part, v)
		}
	}
}

func TestDiagnosticsAreBounded(t *testing.T) {
	file := engine.Verify(engine.Source{Text: numbered("fn f#() -> int { return y }\n", 500)}, engine.Options{})
	if n := len(file.Diagnostics); n != 101 || !strings.Contains(file.Diagnostics[n-1].Message, "400 more") {
		t.Errorf("got %d diagnostics", n)
	}
}

func BenchmarkVerify(b *testing.B) {
	const function = "fn f#(a: int, b: int) -> int\n  requires a >= # && b >= 0\n  ensures result >= 0\n{\n  if a >= b { return a - b }\n  return 0\n}\n"
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n, " functions"), func(b *testing.B) {
			src := engine.Source{Text: numbered(function, n)}
			b.ReportAllocs()
			for b.Loop() {
				engine.Verify(src, engine.Options{})
			}
		})
	}
}
