package prove_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// open gives the conditions of the only function of an Ingle program.
func open(t *testing.T, text string) *prove.Conditions {
	t.Helper()
	var diags source.Diagnostics
	program := ingle.Compile(load.Text("test", text), &diags)
	for _, d := range diags.Sorted() {
		t.Fatal(d.Message)
	}
	f := program.Funcs[slices.IndexFunc(program.Funcs, (*core.Func).Reported)]
	g := gate.New(vcgen.NewProgram(program, flow.Analyze(program)), []*core.Func{f}, func(*core.Func) gate.Summary { return gate.Summary{} })
	p := prove.New(g)
	p.Budget, p.PerQuestion = 1e8, 1e7
	return p.Open(g.Conditions(f, vcgen.Plan{Work: 1000}, nil))
}

func proveAll(t *testing.T, c *prove.Conditions) {
	t.Helper()
	for _, goal := range c.Failures {
		c.Proves(goal.Question)
	}
	if c.Submit(nil); c.Bug != nil {
		t.Fatal(c.Bug)
	}
}

func TestSimplestInput(t *testing.T) {
	c := open(t, "fn f(a: int, b: int, xs: [int]) -> int\n requires a < -3 && xs.len() > 1\n ensures result != 1000\n{ return b + xs[1] * 2 }")
	goal := c.Failures[len(c.Failures)-1]
	question := c.At(goal.Point)
	question.Assume(goal.Bad)
	m, least := prove.Simplest(question, question.Ask().Model)
	input, built := prove.InputOf(c.VC, m)
	items := input.Args[2].Items()
	if got := fmt.Sprint(input.Args[0].N, input.Args[1].N, len(items), items[0].N, items[1].N); !built || !least || got != "-4 0 2 0 500" {
		t.Errorf("got %s; built %v, least %v", got, built, least)
	}
}

func TestAProofNamesOnlyWhatItUses(t *testing.T) {
	c := open(t, "fn f(a: int, b: int) -> int\n requires a > b\n requires b * 3 != a\n ensures result > 0\n{ return a - b }")
	proof, _ := c.Prove(c.Failures[0].Question)
	if facts := proof.Used().Facts; len(facts) != 1 || facts[0].Source.Span != c.Func.Requires[0].Site.Span {
		t.Errorf("it used %v", facts)
	}
}

func TestAWithheldHintGivesNothing(t *testing.T) {
	c := open(t, "fn f(a: int) -> int\n ensures result > 5\n{\n //@ assert(a > 5)\n return a\n}")
	ensures := c.Failures[1]
	if proveAll(t, c); c.ProofOf(ensures.Question) == nil || c.Verdict.Proved(c.Func, ensures.Place) || !c.Doubt() {
		t.Fatal("the search should use the hint, and the gate refuse it")
	}
	if c.Without(c.Doubted).Proves(ensures.Question) {
		t.Error("proved with no hint")
	}
}

// A running maximum, checked after each step, and a last claim that is false.
func maxima(n int) string {
	text := fmt.Sprintf("fn f(xs: [int], x: int) -> int\n requires xs.len() >= %d\n ensures result == x\n{\n var t = x\n", n)
	for i := range n {
		text += fmt.Sprintf(" if xs[%d] > t { t = xs[%[1]d] }\n assert(t >= x)\n", i)
	}
	return text + " return t\n}"
}

func TestStepsGrowWithALongFunction(t *testing.T) {
	var steps []int
	for _, n := range []int{100, 400} {
		c := open(t, maxima(n))
		last := c.Failures[len(c.Failures)-1]
		c.Failures = c.Failures[:len(c.Failures)-1]
		proveAll(t, c)
		if slices.ContainsFunc(c.Failures, func(goal vcgen.Goal) bool { return !c.Verdict.Proved(c.Func, goal.Place) }) || c.Verdict.Proved(c.Func, last.Place) {
			t.Fatalf("with %d steps, just the last claim should be open", n)
		}
		steps = append(steps, c.Spent)
	}
	if steps[1] > 6*steps[0] {
		t.Errorf("four times the function took %v steps", steps)
	}
}
