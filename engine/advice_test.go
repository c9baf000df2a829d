package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

var lesson = engine.Options{SkipInference: true}

// last is the report on the last function of a program, which must compile.
func last(t *testing.T, text string, options engine.Options) engine.Function {
	t.Helper()
	file := engine.Verify(engine.Source{Text: text}, options)
	if slices.ContainsFunc(file.Diagnostics, func(d engine.Diagnostic) bool { return d.Severity == "error" }) {
		t.Fatalf("%v in\n%s", file.Diagnostics, text)
	}
	return file.Functions[len(file.Functions)-1]
}

func edited(text string, edit engine.Edit) string {
	offset := func(line, column int) int {
		lines := strings.SplitAfter(text, "\n")
		return len(strings.Join(lines[:line-1], "")) + len(string([]rune(lines[line-1])[:column-1]))
	}
	for _, c := range slices.Backward(edit.Changes) {
		text = text[:offset(c.Line, c.Column)] + c.Text + text[offset(c.EndLine, c.EndColumn):]
	}
	return text
}

func editsOf(f engine.Function) (edits []engine.Edit) {
	for _, o := range f.Obligations {
		edits = append(edits, o.Edits...)
	}
	return edits
}

const listLaws = `
func app(xs: [int], ys: [int]) -> [int] = match xs { [] => ys, x :: rest => x :: app(rest, ys) }
func rev(xs: [int]) -> [int] = match xs { [] => [], x :: rest => app(rev(rest), [x]) }
`

func TestWhatInferenceFindsCanBePastedIn(t *testing.T) {
	for want, text := range map[string]string{
		"invariant forall k: 0..i => xs[k] <= best": `
fn top(xs: [int]) -> int
    //@ ensures forall k: 0..xs.len() => xs[k] <= result
{
    var best = 0
    for i in 0..xs.len() { if xs[i] > best { best = xs[i] } }
    return best
}`,
		"old(tank.level)": `
struct Tank { level: int }
fn fill(mut tank: Tank, n: int)
    requires n >= 0
    //@ ensures tank.level == old(tank.level) + 2 * n
{
    var k = 0
    loop {
        if k >= n { break }
        tank.level += 2
        k += 1
    }
}`,
		"invariant forall k: 0..i => ": `
fn floor(mut xs: [int])
    //@ ensures xs.len() == old(xs.len())
    //@ ensures forall k: 0..xs.len() => xs[k] >= 0 && xs[k] >= old(xs[k])
{ for i in 0..xs.len() { if xs[i] < 0 { xs[i] = 0 } } }`,
		"(old a{k})": `
§M{m1:M}
  §F{f1:Negate:pub} ([bool]:a) -> void
//@ §S (forall ((k i32)) (-> (&& (>= k 0) (< k (len a))) (!= a{k} (old a{k}))))
    §B{~i:i32} 0
    §WH (< i (len a))
      §SETIDX{a} i (! a{i})
      §ASSIGN i (+ i 1)
`,
		"func twiceLemma(": listLaws + "func twice(xs: [int]) -> bool ensures { rev(rev(xs)) == xs } = true",
		"fn twice_lemma(": `
enum List { Nil  Cons(head: int, tail: List) }
fn snoc(a: List, y: int) -> List { match a { case Nil { return Cons(y, Nil) } case Cons(x, rest) { return Cons(x, snoc(rest, y)) } } }
fn rev(a: List) -> List { match a { case Nil { return Nil } case Cons(x, rest) { return snoc(rev(rest), x) } } }
fn twice(a: List) -> bool
    ensures rev(rev(a)) == a
{ return true }`,
		"ensures { result >= 0 }": `
func size(xs: [int]) -> int = match xs { [] => 0, _ :: rest => 1 + size(rest) }
func price(xs: [int], ys: [int]) -> int
  ensures { result >= 5 }
= 5 + size(xs) + size(ys)
`,
	} {
		found := last(t, text, engine.Options{})
		if found.Status != engine.Proved || len(editsOf(found)) != 1 {
			t.Fatalf("%s: %s with the edits %v", want, found.Status, editsOf(found))
		}
		for _, edit := range slices.Concat(editsOf(found), editsOf(last(t, text, lesson))) {
			if !strings.Contains(edit.Code, want) {
				t.Errorf("no %s in\n%s", want, edit.Code)
			}
			if again := last(t, edited(text, edit), lesson); again.Status != engine.Proved || len(editsOf(again)) > 0 {
				t.Errorf("%s (%s) with\n%s", again.Status, again.Reason, edited(text, edit))
			}
		}
	}
}

func TestALessonIsOfferedWhatFinishesItsProof(t *testing.T) {
	text := `
//@ fn triangle(n: int) -> int {
//@     if n <= 0 { return 0 }
//@     return triangle(n - 1) + n
//@ }
fn total(n: int) -> int
    requires n >= 0
    //@ ensures result == triangle(n)
{
    var sum = 0
    for i in 0..n { sum += i + 1 }
    return sum
}`
	stopped := last(t, text, lesson)
	edits := editsOf(stopped)
	if stopped.Status != engine.Tested || len(edits) != 1 || edits[0].Code != "invariant sum == triangle(i)\ndecreases n" {
		t.Fatalf("%s with %v", stopped.Status, edits)
	}
	if again := last(t, edited(text, edits[0]), lesson); again.Status != engine.Proved {
		t.Errorf("%s (%s) with\n%s", again.Status, again.Reason, edited(text, edits[0]))
	}
}

func TestAReasonTellsWhichStepFails(t *testing.T) {
	counting := func(invariants ...string) string {
		return "fn count(n: int) -> int\n requires n >= 0\n ensures result == 2 * n\n{\n var i = 0\n var s = 0\n loop\n //@ invariant " +
			strings.Join(invariants, "\n //@ invariant ") + "\n {\n if i >= n { return s }\n i += 1\n s += 2\n }\n}"
	}
	for text, wants := range map[string][]string{
		counting("i <= n"): {"the invariant `i <= n` of the loop (line 7) is too weak to give `result == 2 * n`", "the loop stands at `n = ", "no run is known"},
		// The ensures is unproved only because the invariant is.
		counting("i < n || s == 2 * n"): {"`i < n || s == 2 * n` holds on entry, but isn't shown to be kept by a pass"},
		`fn twice(n: int) -> int
    requires n >= 0
    ensures result == 2 * n
{
    var a = 0
    for i in 0..n { a += 1 }
    var b = a
    for j in 0..n {
        //@ invariant b == n + j
        b += 1
    }
    return b
}`: {"`b == n + j` isn't shown to hold on entry to the loop (line 8): the loop (line 6) needs an invariant"},
		`§F{f1:Fill:pub} ([i32]:first, [i32]:xs) -> void
  §E{mut}
  §Q (> (len first) 0)
  §L{l1:i:0:(- (len xs) 1):1}
    //@ invariant (forall ((k i32)) (-> (&& (<= 0 k) (< k i)) (== xs{k} (old first{0}))))
    §SETIDX{xs} i first{0}`: {"another invariant must rule out"},
		listLaws + "func twice(xs: [int]) -> bool ensures { rev(rev(xs)) == xs } = true": {"lacks a lemma about", "`rev`", "held in every small state"},
		`fn half(n: int) -> int
    requires n >= 0
    ensures result >= 0
{
    var h = 0
    loop
        invariant h >= 0
    { if 2 * h + 2 > n { return h } h += 1 }
}
fn less(n: int) -> int
    requires n >= 0
    ensures result <= n
{ return half(n) }`: {"the ensures of `half` doesn't say enough about this call (line 13)", "half(n) = "},
	} {
		f := last(t, text, lesson)
		for _, want := range wants {
			if !strings.Contains(f.Reason, want) {
				t.Errorf("%s is %s, and %q lacks %q", f.Name, f.Status, f.Reason, want)
			}
		}
	}
}

func TestAnInductionReadsAsInATextbook(t *testing.T) {
	f := last(t, listLaws+"func unit(xs: [int]) -> bool ensures { app(xs, []) == xs } = true", engine.Options{Explain: true})
	var got strings.Builder
	for _, step := range f.Obligations[0].Why.Steps {
		got.WriteString("\n" + strings.Repeat("  ", step.Depth) + step.Text)
	}
	const want = `
By induction on xs
To show: app(xs, []) == xs
Case xs == []:
  To show: app([], []) == []
  By the definition of app, app([], []) == []
  The claim follows
Case xs == x :: rest:
  To show: app(x :: rest, []) == x :: rest
  By the definition of app, app(x :: rest, []) == x :: app(rest, [])
  By the induction hypothesis, app(rest, []) == rest
  The claim follows`
	if got.String() != want {
		t.Errorf("got%s", got.String())
	}
}

func TestAProofPointsOutWhatItDidNotNeed(t *testing.T) {
	f := last(t, `fn same(n: int) -> int
    requires n >= 0
    ensures result >= 0
{
    //@ assert n != -3
    if n < 0 { return -1 }
    return n
}`, engine.Options{Explain: true})
	for i, want := range []string{"No valid input takes the branch where n < 0", "No other obligation's proof uses this hint"} {
		if steps := f.Obligations[i].Why.Steps; steps[len(steps)-1].Text != want {
			t.Errorf("got %v, want %q last", steps, want)
		}
	}
}

func TestARequiresIsSuggestedOnlyAsADomain(t *testing.T) {
	for text, want := range map[string]string{
		"fn left(used: int, days: int) -> int\n ensures used != days || result == 0\n{ return days - used + 1 }": "",
		"fn share(n: int) -> int\n requires n < 5\n{ return 100 / n }":                                           "n != 0",
		"fn even(a: int, b: int) -> int\n requires a % b == 0\n ensures result == 0\n{ return 0 }":               "b != 0",
		"fn at(xs: [int], i: int) -> int\n requires xs.len() > 0\n{ return xs[i] }":                              "i >= 0 && i < xs.len()",
		"fn second(xs: [int]) -> int\n requires xs.len() > 0\n{ return xs[1] }":                                  "xs.len() >= 2",
		"func same[a](xs: [a]) -> [a] ensures { result == xs } = xs":                                             "xs == xs",
		// The hint would give x <= 1, but it overflows first, and is passed over.
		"fn digit(x: int) -> int\n ensures result >= 0 && result < 9\n{\n//@ assert(x * 9223372036854775807 <= 9223372036854775807)\nreturn x }": "",
		`func app[a](xs: [a], ys: [a]) -> [a] = match xs { [] => ys, x :: r => x :: app(r, ys) }
func nothing[a](xs: [a]) -> bool ensures { app(xs, []) == xs } = true`: "xs == xs",
		`§M{m1:M}
  §F{f1:Bump:pub} ([i32]:a, [i32]:b) -> i32
    §Q (&& (> (len a) 0) (> (len b) 0))
    §S (== result 1)
    §SETIDX{a} 0 1
    §SETIDX{b} 0 2
    §R a{0}
`: "(!= a b)",
	} {
		f := last(t, text, engine.Options{})
		at := slices.IndexFunc(f.Obligations, func(o engine.Obligation) bool { return o.Counterexample != nil })
		if at < 0 || f.Obligations[at].Suggestion != want {
			t.Errorf("%s: want %q in %+v", f.Name, want, f.Obligations)
		} else if want != "" {
			if again := last(t, edited(text, f.Obligations[at].Edits[0]), engine.Options{}); again.Status != engine.Proved {
				t.Errorf("%s is %s with %s", f.Name, again.Status, want)
			}
		}
	}
}

// What the prover is told of a library call repeats its function value's calls, which are no further obligations.
func TestALibraryCallIsOneObligation(t *testing.T) {
	for _, call := range []string{"map(\\e. 10 / e, xs)", "filter(\\e. 10 / e > 1, xs)"} {
		text := "import std/list (map, filter)\nfunc f(xs: [int]) -> [int] requires { true } = " + call
		f := engine.Verify(engine.Source{Path: "f.ail", Text: text}, engine.Options{}).Functions[0]
		if len(f.Obligations) != 1 || f.Obligations[0].Status != engine.Refuted {
			t.Errorf("%s has %+v", call, f.Obligations)
		}
	}
}

func TestAProofAboutAMapSpeaksOfItsKeys(t *testing.T) {
	const text = `import "std/map" as mp
fn f(mut m: mp.Map<int, int>, n: int)
    //@ ensures forall k: 0..n => m.get(k).unwrap_or(0) == 7
{ for i in 0..n { m.set(i, 7) } }
fn g(mut m: mp.Map<int, int>)
    ensures m.has(1)
{ m.set(1, 0)  m.remove(2) }`
	file := engine.Verify(engine.Source{Text: text, Dialect: engine.Ingle}, engine.Options{Explain: true, AllSteps: true})
	shown := string(host.ReportJSON(file))
	for _, words := range []string{"has(m, k)", "m[k]", "a key holds what was last written to it"} {
		if !strings.Contains(shown, words) {
			t.Errorf("%q is missing from %s", words, shown)
		}
	}
	if strings.Contains(shown, "key search") || strings.Contains(shown, "key written") {
		t.Errorf("a name of the prover's own is in %s", shown)
	}
}
