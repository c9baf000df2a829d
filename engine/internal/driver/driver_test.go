package driver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

func TestAPanicIsADiagnosticAndNeverAResult(t *testing.T) {
	for stage, gaveResult := range map[string]func(*Unit) bool{
		"verify": func(u *Unit) bool { return u.Verify(verify.Options{}) != nil },
		"run":    func(u *Unit) bool { return u.Run(launch.Job{Host: &tape.Sandbox{}}) != nil },
		"replay": func(u *Unit) bool { return u.Replay(launch.Job{Host: &tape.Sandbox{}}) != nil },
	} {
		u := Load("a.ail", "func main() -> int ensures { result == 1 } = 1", "")
		u.Program.Main.Body = nil
		if gaveResult(u) {
			t.Errorf("%s gave a result", stage)
		}
		if d := u.Diagnostics(); len(d) != 1 || d[0].Code != source.CodeInternal || !strings.Contains(d[0].Hint, "report") {
			t.Errorf("%s: got %+v", stage, d)
		}
	}
}

func TestLongTextIsShortenedBetweenCharacters(t *testing.T) {
	u := compile.Read("a.ig", "a"+strings.Repeat("é", 2000)+"z", "")
	want := "a" + strings.Repeat("é", 29) + " … " + strings.Repeat("é", 30) + "z"
	if got := u.Excerpt(source.Span{End: len(u.File.Text)}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASharedValueIsNotWrittenOutExponentially(t *testing.T) {
	u := Load("a.ail", `type Tree = Leaf | Node(Tree, Tree)
func grow(n: int) -> Tree = if n == 0 then Leaf else { let t = grow(n - 1); Node(t, t) }`, "")
	for call, want := range map[string]string{"grow(1)": "Node(Leaf, Leaf)", "grow(80)": "<too large to show>"} {
		if run := u.Run(launch.Job{Call: call, Host: &tape.Sandbox{}}); run == nil || run.Value != want {
			t.Errorf("%s: got %+v, %v", call, run, u.Diagnostics())
		}
	}
}

func TestADeepRouteKeepsItsEnds(t *testing.T) {
	u := Load("a.ail", "func down(n: int) -> int = if n == 0 then 1 / n else\n down(n - 1)\nfunc main() -> int = down(99)", "")
	route := u.Run(launch.Job{Host: &tape.Sandbox{}}).Violation.Route
	want := "down (line 1) <- " + strings.Repeat("down (line 2) <- ", 11) + "… 85 more <- " + strings.Repeat("down (line 2) <- ", 3) + "main (line 3)"
	if report.Chain(route) != want {
		t.Errorf("got %s", report.Chain(route))
	}
}

func TestARefusalThatNamesItsCauseIsKept(t *testing.T) {
	u := Load("a.calr", "module Sums\n\nfn add(a: i32, b: i32) → i32\n  return a + b\n", "")
	if d := u.Diagnostics(); len(d) != 1 || !strings.Contains(d[0].Message, "later versions of Calor") {
		t.Errorf("got %+v", d)
	}
}

func TestAPanicInAProjectIsTriedAgainInSmallerParts(t *testing.T) {
	inputs := []Input{
		{Path: "a.ail", Raw: "import b (one)\nfunc two() -> int ensures { result == 2 } = one() + 1"},
		{Path: "b.ail", Raw: "module b\nexport func one() -> int ensures { result == 1 } = 1"},
	}
	var got []report.Status
	p := newPipeline(load.Tree{}, inputs, Options{}, nil, func(r Result) {
		for _, f := range r.Report.Functions {
			got = append(got, f.Status)
		}
	})
	p.decode()
	b, _ := p.nextBatch()
	if len(b.inputs) != 2 {
		t.Fatalf("the project's first program has %d files", len(b.inputs))
	}
	p.units[1].Funcs[0].Body = nil
	p.verify(b)
	if !slices.Equal(got, []report.Status{report.Proved, report.Proved}) {
		t.Errorf("got %v", got)
	}
}

func TestAnotherFileAddsToAnInterface(t *testing.T) {
	const (
		shape = "interface Shape { fn area(self) -> int }\nstruct Square implements Shape {\n side: int\n fn area(self) -> int { return 4 }\n}\n"
		size  = "fn size(x: %sShape) -> int ensures result >= 0 { return x.area() }"
		hole  = "import \"a\" as a\nstruct Hole implements a.Shape {\n side: int\n fn area(self) -> int { return AREA }\n}"
		dot   = "struct Dot implements Hash {\n side: int\n fn hash(self) -> int { return AREA }\n}\n"
	)
	far := strings.Repeat("// between them\n", 40_000) + "fn one() -> int { return 1 }"
	hashed := strings.NewReplacer("Dot", "Pip", "AREA", "4").Replace(dot) + "fn size(x: Hash) -> int ensures result >= 0 { return x.hash() }"
	for name, texts := range map[string][]string{
		"far behind":            {shape + fmt.Sprintf(size, ""), far, far, far, hole},
		"through a third file":  {shape, "import \"a\" as a\n" + fmt.Sprintf(size, "a."), hole},
		"built in, from behind": {hashed, far, dot},
		"built in, from ahead":  {dot, far, hashed},
	} {
		// The session has the first round's verdicts when the second comes.
		var session Session
		for _, round := range []struct {
			area string
			want report.Status
		}{{"1", report.Proved}, {"0 - 1", report.Refuted}} {
			var inputs []Input
			for i, text := range texts {
				inputs = append(inputs, Input{Path: string(rune('a'+i)) + ".ig", Raw: strings.ReplaceAll(text, "AREA", round.area)})
			}
			var got []report.Status
			note := func(r Result) {
				for _, f := range r.Report.Functions {
					if f.Name == "size" {
						got = append(got, f.Status)
					}
				}
			}
			Verify(load.Tree{}, inputs, Options{}, note)
			session.Verify(load.Tree{}, inputs, Options{}, note)
			if !slices.Equal(got, []report.Status{round.want, round.want}) {
				t.Errorf("%s, with %s: size is %q, afresh and in a session", name, round.area, got)
			}
		}
	}
}
