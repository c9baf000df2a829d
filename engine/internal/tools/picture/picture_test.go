package picture_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/tools/stepper"
)

var update = flag.Bool("update", false, "write the figures in testdata again")

func traceOf(t testing.TB, path, text, call string) *stepper.Trace {
	t.Helper()
	u := compile.Load(path, text, "")
	trace := stepper.New(u, launch.Options{Call: call})
	if trace.Run == nil || u.HasErrors() {
		t.Fatal(call, u.Problems())
	}
	return trace
}

func snapshots(t testing.TB, trace *stepper.Trace, from, count int) []report.Snapshot {
	t.Helper()
	window := trace.Window(from, count)
	if len(window.Snapshots) == 0 {
		t.Fatal(window.Diagnostics)
	}
	return window.Snapshots
}

func outlineNode(nodes []report.Node, n int) string {
	text := map[string]string{"node": nodes[n].Text, "empty": "·", "more": "…", "again": fmt.Sprint("^", nodes[n].Same)}[nodes[n].Kind]
	var children []string
	for i, child := range nodes {
		if child.Parent == n {
			children = append(children, outlineNode(nodes, i))
		}
	}
	if children == nil {
		return text
	}
	return text + "(" + strings.Join(children, " ") + ")"
}

// outline puts a figure on one line. A node is given by its text and number.
func outline(f report.Figure) string {
	text := f.Kind + " " + strings.Join(append([]string{f.Name}, f.Aliases...), "=")
	if f.Outer {
		text += " of " + f.Function
	}
	for _, row := range f.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cell.Text)
		}
		text += " [" + strings.Join(cells, " ") + "]"
	}
	where := func(row, at int) string {
		switch {
		case f.Nodes != nil:
			return fmt.Sprintf("%s#%d", f.Nodes[at].Text, at)
		case f.Kind == "grid" && row >= 0:
			return fmt.Sprint(row, ",", at)
		}
		return fmt.Sprint(at)
	}
	if f.Nodes != nil {
		text += " " + outlineNode(f.Nodes, 0)
	}
	for _, p := range f.Pointers {
		text += " " + p.Name + map[bool]string{false: "@", true: "@row"}[p.IsRow] + where(-1, p.At)
	}
	for _, m := range f.Marks {
		text += " " + m.Kind + ":" + where(m.Row, m.At)
	}
	for _, c := range f.Claims {
		text += fmt.Sprintf(" {%s %t", c.Kind, c.Holds) + map[bool]string{true: " stale"}[c.Stale]
		for _, s := range c.Stretches {
			text += fmt.Sprintf(" %s:%s..%d", s.Name, where(s.Row, s.From), s.To)
		}
		text += "}"
	}
	return text
}

func outlines(s report.Snapshot) string {
	return strings.Join(report.Each(s.Figures, outline), "; ")
}

// Each program in testdata names calls in comments that start "draw". Its .txt file has the steps at which their figures change.
func TestFigures(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(path) == ".txt" {
			continue
		}
		var got strings.Builder
		for line := range strings.Lines(string(text)) {
			_, call, isCall := strings.Cut(strings.TrimSpace(line), " draw ")
			if !isCall {
				continue
			}
			fmt.Fprintln(&got, call)
			trace, before := traceOf(t, path, string(text), call), ""
			for _, s := range snapshots(t, trace, 0, trace.Count) {
				if now := outlines(s); now != before {
					fmt.Fprintf(&got, "  %-28s %s\n", compile.Clip(s.Kind+" "+s.Code, 24), strings.TrimSpace(now+" "+report.Pairs(s.Witnesses)))
					before = now
				}
			}
		}
		if *update {
			if err := os.WriteFile(path+".txt", []byte(got.String()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path + ".txt"); err != nil || got.String() != string(want) {
			t.Errorf("%s (%v): got\n%s", path, err, &got)
		}
	}
}

func TestALongArrayShowsWhatIsPointedOut(t *testing.T) {
	const program = `fn f(n: int) {
var xs = [0]
for i in 1..n { xs.append(i) }
let at = n / 2
xs[at] = -1
assert(forall k: 10..n => xs[k] >= 0)
}`
	trace := traceOf(t, "a.ig", program, "f(5000)")
	f := snapshots(t, trace, trace.Count-1, 1)[0].Figures[0]
	cells := map[int]string{}
	for _, cell := range f.Rows[0].Cells {
		cells[cell.At] = cell.Text
	}
	if len(cells) != 100 || cells[0] != "0" || cells[10] != "10" || cells[2500] != "-1" || cells[2501] != "2501" || cells[4999] != "4999" {
		t.Errorf("got %v", cells)
	}
	if got := outline(f); !strings.HasSuffix(got, "] at@2500 n@5000 breaks:2500 {assert false k:10..5000}") {
		t.Errorf("got %s", got)
	}
	// Steps far from those that were drawn, in either direction. Three come before the loop, and four in each turn.
	for _, turn := range []int{3000, 70, 3200} {
		f := snapshots(t, trace, 3+4*turn+2, 1)[0].Figures[0]
		if f.Rows[0].Length != turn+2 || len(f.Marks) != 1 || f.Marks[0] != (report.Mark{Kind: "written", At: turn + 1}) {
			t.Errorf("turn %d: a length of %d, and %v", turn, f.Rows[0].Length, f.Marks)
		}
	}
}

func TestLargeValuesAreCutShort(t *testing.T) {
	const program = `type Tree = Leaf | Node(Tree, int, Tree)
type Nat = Zero | Next(Nat)
func full(n: int) -> Tree = if n == 0 then Leaf else { let t = full(n - 1); Node(t, n, t) }
func nat(n: int) -> Nat = if n == 0 then Zero else Next(nat(n - 1))
func long(n: int) -> string = if n == 0 then "é" else { let s = long(n - 1); "${s}${s}" }
func show(t: Tree, n: Nat, ts: [Tree], s: [string]) -> int = 0
func main() -> int = show(full(60), nat(3000), [full(60)], [long(12)])`
	trace := traceOf(t, "a.ail", program, "")
	figures := snapshots(t, trace, trace.Count-3, 1)[0].Figures
	for i, want := range []int{127 + 128, 100 + 1} {
		if nodes := figures[i].Nodes; len(nodes) != want || nodes[want-1].Kind != "more" {
			t.Errorf("%s has %d nodes", figures[i].Name, len(nodes))
		}
	}
	if got, want := outline(figures[2])+outline(figures[3]), `list ts […]list s ["`+strings.Repeat("é", 19)+"…]"; got != want {
		t.Errorf("got %s", got)
	}
}

func BenchmarkFigures(b *testing.B) {
	const program = "fn f(n: int) {\nvar xs = [0]\nfor i in 1..n { xs.append(xs[i - 1] + 1) }\n}"
	for _, n := range []int{10, 1000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				trace := traceOf(b, "a.ig", program, fmt.Sprintf("f(%d)", n))
				snapshots(b, trace, trace.Count-32, 32)
			}
		})
	}
}
