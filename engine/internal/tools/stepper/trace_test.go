package stepper

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
)

func traceOf(t *testing.T, path, text, call string) *Trace {
	t.Helper()
	u := compile.Load(path, text, "")
	trace := New(u, launch.Options{Call: call, Input: "Ada\n"})
	if trace.Run == nil || u.HasErrors() {
		t.Fatal(u.Diagnostics())
	}
	return trace
}

func outlineNote(n report.Note) string {
	line := strings.Join(strings.Fields(fmt.Sprint(n.Line, " ", n.Kind, " ", n.Code, " ", n.Value)), " ")
	if n.Old {
		line += " (old)"
	}
	return line
}

func outlineNotes(snapshot report.Snapshot) (lines []string) {
	for _, note := range snapshot.Notes {
		lines = append(lines, outlineNote(note))
	}
	return lines
}

func wantLines(t *testing.T, got []string, want string) {
	t.Helper()
	if text := strings.Join(got, "\n"); text != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant%s", text, want)
	}
}

func TestTraceTellsEachStep(t *testing.T) {
	for _, c := range []struct{ path, text, call, want string }{
		{"a.ail", "func f(a: int, b: int) -> int\nrequires { a >= 0 }\nensures { result >= a + 1 }\n{ if a > b\nthen a\nelse a - b }", "f(2, 100)", `
1 call f(2, 100) a = 2, b = 100
2 requires a >= 0 true
4 branch a > b false
6 arm a - b -98
6 assign result -98
3 ensures result >= a + 1 false
  {result -98} >= {a + 1 3} false`},
		{"a.ig", "fn twice(n: int) -> int { return n * 2 }\nfn main() {\nlet name = read_line()\nfor i in 0..1 {\nprintln(twice(i))\n}\nassert(name == \"Bob\")\n}", "", `
2 call main()
3 effect read_line() Some("Ada")
3 assign name "Ada"
4 assign i 0
4 turn
4 branch for i in 0..1 true
>1 call twice(0) n = 0
>1 assign result 0
>1 return twice(0) 0
5 effect print("0\n")
4 assign i 1
4 turn
4 branch for i in 0..1 false
7 assert name == "Bob" false
  {name "Ada"} == { "Bob"} false`},
		{"a.calr", "§M{M}\n§F{F:pub} (i32:x) -> i32\n  §S (&& (< x 5) (> result x))\n  §IF (< x 0) → §R 1\n  §EL → §R x\n", "F(3)", `
2 call F(3) x = 3
4 branch (< x 0) false
5 assign result 3
3 ensures (&& (< x 5) (> result x)) false
  {x 3} < { 5} true
  {result 3} > {x 3} false`},
		{"a.ig", "fn f(x: int) -> int {\nlet y = x - 1\nreturn 1 / y }", "f(1)", `
1 call f(1) x = 1
2 assign y 0
3 stop 1 / y`},
		{"a.ig", "fn f(x: int) -> int {\nreturn x * x }", "f(9999999999)", `
1 call f(9999999999) x = 9999999999
2 stop x * x`},
		{"a.ail", "import std/list (map)\nfunc main() -> [int] {\nmap(\\x. x + 1, [7])\n}", "", `
2 call main()
>3 call lambda(7) x = 7
>3 assign result 8
>3 return lambda(7) 8
3 assign result [8]
2 return main() [8]`},
		{"a.ail", "type T = A | B(int)\nfunc f(t: T) -> int = match t {\nA => 0,\nB(n) => n }", "f(B(2))", `
2 call f(B(2)) t = B(2)
3 branch A false
4 assign n 2
4 arm n 2
2 assign result 2
2 return f(B(2)) 2`},
		{"a.ail", "func f(o: Option[int]) -> int = match o {\nSome(n) if n > 5 => n,\n_ => 0 }", "f(Some(2))", `
1 call f(Some(2)) o = Some(2)
2 branch Some(n) true
2 assign n 2
2 guard Some(n) false
3 arm 0 0
1 assign result 0
1 return f(Some(2)) 0`},
	} {
		trace := traceOf(t, c.path, c.text, c.call)
		var got []string
		for _, snapshot := range trace.Window(0, trace.Count+5).Snapshots {
			got = append(got, strings.Repeat(">", len(snapshot.Stack)-1)+outlineNote(snapshot.Note))
			for _, c := range snapshot.Comparisons {
				left, right := c.Sides[0], c.Sides[1]
				got = append(got, fmt.Sprintf("  {%s %s} %s {%s %s} %t", left.Name, left.Value, c.Operator, right.Name, right.Value, c.Holds))
			}
		}
		wantLines(t, got, c.want)
	}
}

func TestTheLastSceneHasTrueValues(t *testing.T) {
	const setFirst = "§M{M}\n§F{Set:pub} ([i32]:a) -> void\n  §ASSIGN §IDX a 0 5\n§F{F:pub} ([i32]:a) -> void\n"
	for _, c := range []struct{ name, path, text, call, variables, operands string }{
		{"shadowing", "a.ig", "fn f(n: int) {\nif n > 0 {\nlet n = 99\n}\n}", "f(1)", "n = 1, n (line 3) = 99", ""},
		{"a callee's write", "a.calr", setFirst + "  §C{Set} §A a §/C\n", "F([1, 2])", "a = [5, 2]", ""},
		{"an alias's write", "a.calr", setFirst + "  §B{b} a\n  §ASSIGN §IDX b 1 7\n", "F([1, 2])", "a = [1, 7], b = [1, 7]", ""},
		{"division", "a.ig", "fn f(a: int) -> int { return a / (a - 1) }", "f(1)", "a = 1", "a = 1, a - 1 = 0"},
		{"a store", "a.ig", "fn f(a: int) {\nvar xs = [1]\nxs[a + 1] = 5\n}", "f(3)", "a = 3, xs = [1]", "xs = [1], a + 1 = 4"},
		{"overflow in place", "a.ig", "fn f(a: int) {\nvar x = a\nx *= x\n}", "f(9999999999)", "a = 9999999999, x = 9999999999", "x = 9999999999"},
		{"an operand written over", "a.ig", "fn f(a: i8) {\nvar x = a\nx += a\n}", "f(100)", "a = 100, x = 100", "a = 100"},
	} {
		trace := traceOf(t, c.path, c.text, c.call)
		snapshot := trace.Window(trace.Count-1, 1).Snapshots[0]
		if report.Pairs(snapshot.Variables) != c.variables || report.Pairs(snapshot.Operands) != c.operands {
			t.Errorf("%s: got %q and the operands %q", c.name, report.Pairs(snapshot.Variables), report.Pairs(snapshot.Operands))
		}
	}
}

const longLoop = `fn next(n: int) -> int { return n + 1 }
fn count(n: int) -> int {
    var i = 0
    var early = 0
    loop {
        if i == 2000 { early = i }
        if i == n { return early }
        i = next(i)
    }
}`

func TestEveryStepOfALongRunIsInReach(t *testing.T) {
	const turns, stepsPerTurn = 10_000, 7
	trace := traceOf(t, "a.ig", longLoop, fmt.Sprintf("count(%d)", turns))
	if trace.Count/stepsPerTurn != turns+1 || len(trace.ends.Steps) != 2*stretch {
		t.Fatalf("%d steps, of which %d are held", trace.Count, len(trace.ends.Steps))
	}
	for _, turn := range []int{9999, 5000, 5001, 2001, 8000} {
		// Three steps come before the loop, and one more in the turn that sets early.
		snapshot := trace.Window(3+turn*stepsPerTurn+1+1, 1).Snapshots[0]
		if got, want := report.Pairs(snapshot.Variables), fmt.Sprintf("n = %d, i = %d, early = 2000", turns, turn); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		wantLines(t, outlineNotes(snapshot), fmt.Sprintf(`
2 call count(%[1]d) n = %[1]d
3 assign i 0
4 assign early 0
6 assign early 2000 (old)
7 branch i == n false (old)
8 return next(%d) %[3]d (old)
8 assign i %[3]d (old)
6 branch i == 2000 false`, turns, turn-1, turn))
	}
	// Both edges of the steps that are held at first.
	for _, from := range []int{stretch - 4, trace.Count - stretch - 4} {
		kinds := map[string]int{}
		for _, snapshot := range trace.Window(from, stepsPerTurn).Snapshots {
			kinds[snapshot.Kind]++
		}
		if fmt.Sprint(kinds) != "map[assign:2 branch:2 call:1 return:1 turn:1]" {
			t.Errorf("a turn from step %d has %v", from, kinds)
		}
	}
}

func TestACallInTheMiddleOfALongRunKnowsItsReturn(t *testing.T) {
	trace := traceOf(t, "a.ig", longLoop+"\nfn main() {\nfor i in 0..4 { count(900 + i) }\n}", "")
	for number := trace.Count / 2; number < trace.Count/2+stretch; number += 499 {
		for _, call := range trace.Window(number, 1).Snapshots[0].Stack {
			if end := trace.Window(call.End, 1).Snapshots[0]; call.End < number || end.Kind != "return" || end.Stack[0].Start != call.Start {
				t.Errorf("at step %d, %s is said to return at %d", number, call.Call, call.End)
			}
		}
	}
}

func TestAStepKnowsTheCallThatAClauseMade(t *testing.T) {
	trace := traceOf(t, "a.ig", "fn one() -> int { return 1 }\nfn two() -> int { return one() + 1 }\nfn f() -> int\nensures result < two()\n{ return one() }", "f()")
	var got []string
	for _, snapshot := range trace.Window(0, trace.Count).Snapshots {
		if call := snapshot.ClauseCall; call != nil {
			got = append(got, fmt.Sprint(snapshot.Kind, " ", call.Start, "-", call.End))
		}
	}
	wantLines(t, got, "call 5-10\ncall 5-10\nassign 5-10\nreturn 5-10\nassign 5-10\nreturn 5-10")
}

func TestADeepStackKeepsBothEnds(t *testing.T) {
	trace := traceOf(t, "a.ig", "fn down(n: int) -> int {\nif n == 0 { return 1 / n }\nreturn down(n - 1) }", "down(9000)")
	stack := trace.Window(trace.Count-1, 1).Snapshots[0].Stack
	if len(stack) != 8 || stack[0] != (report.StackCall{Call: "down(0)", Line: 2, Start: 18000}) || stack[5].Omitted != 9001-8 ||
		stack[7] != (report.StackCall{Call: "down(9000)", Line: 3}) {
		t.Errorf("got %+v", stack)
	}
}

func TestATaskIsCalledFromWhereItWasSpawned(t *testing.T) {
	trace := traceOf(t, "a.ig", "fn work(n: int) { println(n) }\nfn main() {\nnursery {\nspawn work(1)\nspawn work(2)\n}\n}", "")
	var got []string
	for _, snapshot := range trace.Window(0, trace.Count).Snapshots {
		if snapshot.Kind == "effect" {
			got = append(got, fmt.Sprint(snapshot.Stack[0].Call, " ", snapshot.Stack[1].Call, " ", snapshot.Stack[1].Line))
		}
	}
	if want := []string{"work(1) main() 4", "work(2) main() 5"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLongValuesAreCutShort(t *testing.T) {
	trace := traceOf(t, "a.ig", "fn main() {\nvar s = \"é\"\nfor i in 0..12 { s = s + s }\n}", "")
	s := trace.Window(trace.Count-1, 1).Snapshots[0].Variables[0].Value
	if !strings.HasSuffix(s, "éé…") || len(s) > longestNote+len("…") {
		t.Errorf("got %s", s)
	}
}

func BenchmarkTrace(b *testing.B) {
	u := compile.Load("a.ig", longLoop, "")
	for b.Loop() {
		trace := New(u, launch.Options{Call: "count(100000)"})
		b.ReportMetric(float64(trace.Count), "steps")
	}
}
