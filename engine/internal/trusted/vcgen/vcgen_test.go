package vcgen_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// compile gives the function f of a program in any dialect, and a generator for it.
func compile(t *testing.T, text string) (*vcgen.Generator, *core.Func) {
	t.Helper()
	var diags source.Diagnostics
	front := ingle.Compile
	if strings.Contains(text, "§") {
		front = calor.Compile
	} else if strings.Contains(text, "func ") {
		front = ailang.Compile
	}
	program := front(load.Text("test", text), &diags)
	for _, d := range diags.Sorted() {
		t.Fatal(d.Message)
	}
	f := program.Funcs[slices.IndexFunc(program.Funcs, func(f *core.Func) bool { return f.Name == "f" })]
	return vcgen.NewProgram(program, flow.Analyze(program)).NewGenerator(), f
}

// generate describes f, with every callee known to be as good as callees says.
func generate(t *testing.T, text string, ranges vcgen.Ranges, callees vcgen.Summary) *vcgen.VC {
	t.Helper()
	g, f := compile(t, text)
	return g.Generate(f, vcgen.Plan{Ranges: ranges, Contracts: true, Work: 1000}, func(*core.Func) vcgen.Summary { return callees })
}

func from(vc *vcgen.VC, kind vcgen.SourceKind) []vcgen.Fact {
	return slices.DeleteFunc(slices.Clone(vc.Facts), func(fact vcgen.Fact) bool { return fact.Source.Kind != kind })
}

func TestAGoalComesBeforeTheFactThatItWasPassed(t *testing.T) {
	vc := generate(t, "fn f(xs: [int], i: int) -> int\n ensures result > 0\n { return 7 / xs[i] }", vcgen.Machine, vcgen.Summary{})
	if len(vc.Failures) != 3 {
		t.Fatalf("got %d goals", len(vc.Failures))
	}
	for _, goal := range vc.Failures {
		if at := slices.IndexFunc(vc.Facts, func(fact vcgen.Fact) bool { return fact.Claim == vc.Builder.Not(goal.Bad) }); at != goal.Facts {
			t.Errorf("the goal at %s has %d facts, and is itself fact %d", goal.Place.Kind(), goal.Facts, at)
		}
	}
}

func TestOnlyTheRealProgramIsKnownNotToOverflow(t *testing.T) {
	for _, c := range []struct {
		marker string
		ranges vcgen.Ranges
		known  bool
	}{{"", vcgen.Machine, true}, {"//@ ", vcgen.Machine, false}, {"", vcgen.Fitted, false}, {"", vcgen.Unbounded, false}} {
		vc := generate(t, "fn f(x: int) {\n"+c.marker+"assert(x * 5 != 7)\n}", c.ranges, vcgen.Summary{})
		if got := len(from(vc, vcgen.FromNoOverflow)) > 0; got != c.known {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAllThatAHintGivesRestsOnItsGoals(t *testing.T) {
	vc := generate(t, "fn f(xs: [int], i: int) {\n //@ assert(forall k: 0..i => 7 / xs[k] > 1)\n}", vcgen.Machine, vcgen.Summary{})
	facts := from(vc, vcgen.FromClause)
	if len(facts) == 0 || len(vc.Failures) != 3 {
		t.Fatalf("got %d facts and %d goals", len(facts), len(vc.Failures))
	}
	for _, fact := range facts {
		if fact.Premise == nil || len(fact.Premise.Goals) != len(vc.Failures) {
			t.Errorf("%v rests on %+v", fact.Claim, fact.Premise)
		}
	}
}

func TestACalleeInAHintGivesItsEnsuresOnlyIfItIsTotal(t *testing.T) {
	const text = "fn g(x: int) -> int\n ensures result > 99\n { return g(x) }\nfn f(x: int) {\n //@ let y = g(x)\n //@ use g(x)\n}"
	for total, want := range map[vcgen.Ranges]int{vcgen.Machine: 0, vcgen.Unbounded: 2} {
		vc := generate(t, text, vcgen.Machine, vcgen.Summary{Safe: true, Ends: true, Total: total})
		if got := len(from(vc, vcgen.FromClause)) + len(from(vc, vcgen.FromUse)); got != want {
			t.Errorf("total on ranges %d: got %d facts, want %d", total, got, want)
		}
	}
}

func TestALoopForgetsJustWhatItMayWrite(t *testing.T) {
	for body, want := range map[string]string{
		"§ASSIGN n 1":                                 "n",
		"§SETIDX{a} 0 1":                              "a",
		"§ASSIGN p.x 1":                               "p.x",
		"§C{set} §A b §/C":                            "b",
		"§B{c:[i32]} a\n    §SETIDX{c} 0 1":           "a",
		"§SETIDX{a} 0 1\n    §ASSIGN a b":             "heap a",
		"§B{c} §ARR{i32:t:1}\n    §C{set} c":          "",
		"§SETIDX{a} 0 1\n    §ASSIGN a §ARR{i32:t:1}": "heap a",
	} {
		text := "§CL{P}\n  §FLD{i32:x:pub}\n  §FLD{i32:y:pub}\n§F{set} ([i32]:a)\n  §SETIDX{a} 0 1\n" +
			"§F{f} ([i32]:a, [i32]:b, P:p, i32:n)\n  §WH (> n 0)\n    " + body + "\n"
		var names []string
		for _, change := range generate(t, text, vcgen.Machine, vcgen.Summary{}).Loops[0].State {
			names = append(names, change.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestOnlyAFunctionOfItsArgumentsHasADefinition(t *testing.T) {
	for text, want := range map[string]bool{
		"fn f(n: int) -> int { if n <= 0 { return 0 }\n return f(n - 1) }":               true,
		"fn f(n: int) -> float { return random() }":                                      false,
		"fn f(n: int) -> int { var i = 0\n loop { if i > n { return i }\n i += 1 } }":    false,
		"fn f(mut xs: [int]) -> int { xs.append(1)\n return 0 }":                         false,
		"fn f(n: int) -> int { let again: fn(int) -> int = |k| f(k)\n return again(n) }": false,
		"func f(n: int) -> int = (\\k. f(k) + 1)(n)":                                     false,
		"type Small = int where self < 7\nfn f(s: Small) -> int { return 0 }":            false,
		"§F{f} ([i32]:a) -> i32\n  §R a{0}":                                              true,
		"§F{f} ([i32]:a, [i32]:b) -> bool\n  §R (== a b)":                                false,
		"§F{f} ([i32]:a) -> i32\n  §SETIDX{a} 0 1\n  §R 0":                               false,
	} {
		if g, f := compile(t, text); (g.Definition(f, vcgen.Unbounded) != nil) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

// Even with no range on its numbers, the proof of this lemma knew that an array's length is a real one.
func TestALemmaAboutArraysSaysNothingOfLongerSequences(t *testing.T) {
	g, f := compile(t, "§F{f} ([i32]:a) -> bool\n  §S (<= (len a) 2147483647)\n  §R true")
	b, lemma := g.Builder, g.Lemma(f, vcgen.Unbounded)
	if lemma.Op == logic.OpForall {
		lemma = b.Instantiate(lemma, b.Fill(lemma.Args[1].Sort, b.Int(1<<40), b.Int(0)))
	}
	if !lemma.IsTrue() {
		t.Errorf("got %v", lemma)
	}
}

func TestConditionsGrowWithTheProgramAndNotItsPaths(t *testing.T) {
	work := func(branches int) int {
		text := "fn f(x: int, xs: [int]) -> int\n ensures result >= 0\n { var n = 0\n"
		for i := range branches {
			text += fmt.Sprintf("if xs[%d] > x { n = n / 2 + %d } else { assert(n != x) }\n", i, i)
		}
		return generate(t, text+"return n }", vcgen.Machine, vcgen.Summary{}).Builder.Work
	}
	if small, large := work(100), work(400); large > 5*small {
		t.Errorf("four times the program takes %d steps, for %d", large, small)
	}
}

func TestFloatsAreRankedAndComparedAsTheMachineDoes(t *testing.T) {
	floats := []float64{-math.NaN(), math.Inf(-1), -1, -math.SmallestNonzeroFloat64, math.Copysign(0, -1), 0, math.SmallestNonzeroFloat64, 1, math.Inf(1), math.NaN()}
	for op, meaning := range map[string]func(x, y float64) bool{
		"<": func(x, y float64) bool { return x < y }, "<=": func(x, y float64) bool { return x <= y }, "==": func(x, y float64) bool { return x == y },
	} {
		vc := generate(t, "fn f(x: float, y: float) -> bool { return x "+op+" y }", vcgen.Machine, vcgen.Summary{})
		for _, x := range floats {
			if back := vcgen.FloatOf(num.Of(vcgen.RankOf(x))); math.Float64bits(back) != math.Float64bits(x) {
				t.Errorf("%v comes back as %v", x, back)
			}
			for _, y := range floats {
				ranks := map[*logic.Term]logictest.Value{vc.Params[0]: {N: num.Of(vcgen.RankOf(x))}, vc.Params[1]: {N: num.Of(vcgen.RankOf(y))}}
				if got := logictest.NewWorld(0).With(ranks).Value(vc.Result).Holds(); got != meaning(x, y) {
					t.Errorf("%v %s %v is %v", x, op, y, got)
				}
			}
		}
	}
}

func TestATheoremIsClosed(t *testing.T) {
	g, _ := compile(t, "fn f() {}")
	x, y := g.Unknown("x", logic.Int), g.Unknown("y", logic.Int)
	if claim := g.Builder.Le(x, y); g.Closure([]*logic.Term{x}, claim) != nil || g.Closure([]*logic.Term{x, y}, claim) == nil {
		t.Error("only the claim for all of both is a theorem")
	}
}

func TestAnEquationSaysNothingWhereTheBodyFails(t *testing.T) {
	g, f := compile(t, "fn f(n: int) -> int { if n <= 0 { return 7 / n }\n return f(n - 1) }")
	n, b := g.FormalsOf(f).Keys[0].Term, g.Builder
	for at, silent := range map[int64]bool{0: true, -1: false} {
		if got := b.Substitute([]*logic.Term{g.Definition(f, vcgen.Unbounded).Equation}, map[*logic.Term]*logic.Term{n: b.Int(at)})[0]; got.IsTrue() != silent {
			t.Errorf("at %d it says %v", at, got)
		}
	}
}

func TestAValueThatCanBeGivenItselfHasNoLaw(t *testing.T) {
	for param, want := range map[string]bool{"int": true, "Knot": false} {
		g, f := compile(t, "type Knot = Knot((Knot) -> bool)\nfunc g(k: "+param+") -> bool = true\nfunc f() -> ("+param+") -> bool = g")
		value, _ := g.FuncOf(g.Generate(f, vcgen.Plan{}, nil).Result.Symbol)
		if law, _, _ := g.Application(value); (law != nil) != want {
			t.Errorf("of a %s: got %v", param, law)
		}
	}
}

func TestALemmaIsUsedOnlyOnValuesThatCannotFail(t *testing.T) {
	for value, want := range map[string]int{`\k. k`: 1, `\k. 7 / k`: 0} {
		text := "func g(h: (int) -> int, n: int) -> int ensures { n > 7 } = 0\nfunc f(n: int) -> int {\n//@ use g(" + value + ", n)\n0 }"
		if got := len(from(generate(t, text, vcgen.Machine, vcgen.Summary{Safe: true, Total: vcgen.Unbounded}), vcgen.FromUse)); got != want {
			t.Errorf("%s gives %d facts", value, got)
		}
	}
}

// The logic has ill-formed strings too, of which a lemma would then speak.
func TestOnlyTheStringsOfARunAreWellFormed(t *testing.T) {
	for ranges, want := range map[vcgen.Ranges]bool{vcgen.Machine: true, vcgen.Unbounded: false} {
		vc := generate(t, "fn f(s: string) -> int { return s.len() }", ranges, vcgen.Summary{})
		if got := len(from(vc, vcgen.FromType)) > 0; got != want {
			t.Errorf("with ranges %d: got %v", ranges, got)
		}
	}
}

func TestTheLibrarysFactsAreOnlyOfNumbersThatFit(t *testing.T) {
	vc := generate(t, "func f(n: int) -> string = show(n)", vcgen.Unbounded, vcgen.Summary{})
	b, facts := vc.Builder, from(vc, vcgen.FromMeaning)
	for _, fact := range facts {
		if there := b.Substitute([]*logic.Term{fact.Term(b)}, map[*logic.Term]*logic.Term{vc.Params[0]: b.Const(num.Pow2(80))})[0]; !there.IsTrue() {
			t.Errorf("of 2^80 it says %v", there)
		}
	}
	if len(facts) == 0 {
		t.Error("the library says nothing")
	}
}

// Induction over a sort with no values would prove anything of it.
func TestEverySortHasAValue(t *testing.T) {
	g, f := compile(t, "type Never = Again(Never)\nfunc f(n: Never) -> int = 0")
	if made := g.SortOf(f.Params[0].Type).Constructors; len(made[len(made)-1].Fields) > 0 {
		t.Error("every constructor needs a value already")
	}
}

func TestAPrimitiveIsRunOnlyOnNumbersThatFit(t *testing.T) {
	for factor, want := range map[string]bool{"1": true, "4": false} {
		vc := generate(t, "func f() -> string = show(4611686018427387904 * "+factor+")", vcgen.Unbounded, vcgen.Summary{})
		if _, known := vcgen.TextOf(vc.Result); known != want {
			t.Errorf("times %s gives %v", factor, vc.Result)
		}
	}
}

// A guessed contract is of calls that meet their requires and return. One in a hint needn't return, and a commented requires stops no call.
func TestWhichCallsAGuessedContractSpeaksOf(t *testing.T) {
	for _, c := range []struct {
		requires, call string
		want           int
	}{{"", "", 1}, {"", "//@ ", 0}, {"//@ ", "", 0}} {
		text := "fn g(n: int) -> int\n" + c.requires + "requires n > 0\n{ return g(n) }\nfn f(n: int) {\n" + c.call + "let r = g(n)\n}"
		if got := len(generate(t, text, vcgen.Machine, vcgen.Summary{}).Recursions); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAValueWithEffectsMayDoAnything(t *testing.T) {
	for name, body := range map[string]string{
		"write the array that it is handed": "§B{before} a{0}\n  §B{ignored} §C{h} §A a §/C\n  §R (== before a{0})",
		"give another result each time":     "§R (== §C{k} §A 0 §/C §C{k} §A 0 §/C)",
	} {
		text := "§F{f} (Func<[i32],i32>:h, Func<i32,i32>:k, [i32]:a) -> bool\n  " + body
		if generate(t, text, vcgen.Machine, vcgen.Summary{}).Result.IsTrue() {
			t.Errorf("it is taken not to %s", name)
		}
	}
}

func TestOnlyTheNumbersOfARunAreKnownToFit(t *testing.T) {
	for ranges, want := range map[vcgen.Ranges]bool{vcgen.Machine: true, vcgen.Unbounded: false} {
		vc := generate(t, "fn f(x: int) -> int { return wrapping_add(x, 0) }", ranges, vcgen.Summary{})
		if got := vc.Result == vc.Params[0]; got != want {
			t.Errorf("with ranges %d the result is %v", ranges, vc.Result)
		}
	}
}
