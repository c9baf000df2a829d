package induct_test

import (
	"fmt"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

const theory = `type Count = None | More(Count)
func both(a: Count, b: Count) -> Count = match a { None => b, More(n) => More(both(n, b)) }
func grid(a: Count, b: Count) -> Count = match a { None => None, More(n) => both(b, grid(n, b)) }
func tally(xs: [Count]) -> Count = match xs { [] => None, x :: rest => both(x, tally(rest)) }
func back(xs: [int]) -> [int] = match xs { [] => [], x :: rest => back(rest) ++ [x] }
func total(xs: [int]) -> int = match xs { [] => 0, x :: rest => x + total(rest) }
func totalTo(xs: [int], sum: int) -> int = match xs { [] => sum, x :: rest => totalTo(rest, sum + x) }
func rare(xs: [int]) -> [int] = match xs { [] => [], x :: rest => if x == 70001 then rest else rare(rest) ++ [x] }
func late(xs: [int], n: int) -> int = match xs { [] => 0, x :: rest => (if n == 40 then 0 else x) + late(rest, n + 1) }
type Tree = Leaf | Fork(Tree, Count, Tree)
func labels(t: Tree) -> [Count] = match t { Leaf => [], Fork(l, x, r) => labels(l) ++ (x :: labels(r)) }
func weight(t: Tree) -> Count = match t { Leaf => None, Fork(l, x, r) => both(weight(l), both(x, weight(r))) }
`

// proves runs the prover alone, so that no counterexample can hide a wrong proof.
func proves(t *testing.T, claim string, options verify.Options) bool {
	t.Helper()
	text := theory + fmt.Sprintf("func claim(a: Count, b: Count, xs: [int], t: Tree) -> bool\n  ensures { %s }\n= true\n", claim)
	options.SkipFuzzer, options.SkipAdvice = true, true
	for _, result := range verify.Program(compileText(t, text), options) {
		if result.Func.Name == "claim" {
			return result.Status == verify.Proved
		}
	}
	t.Fatal("the claim has no result")
	return false
}

func TestLemmasAreGuessedOnlyWhereThatIsAllowed(t *testing.T) {
	for _, claim := range []string{
		"back(back(xs)) == xs",
		"grid(a, b) == grid(b, a)",
		"totalTo(back(xs), 0) == total(xs)",
		"tally(labels(t)) == weight(t)",
	} {
		if !proves(t, claim, verify.Options{}) {
			t.Errorf("%s isn't proved", claim)
		}
		if proves(t, claim, verify.Options{SkipInference: true}) {
			t.Errorf("%s is proved, though it needs a guessed lemma", claim)
		}
	}
}

// The last two pass every small test, so the waterfall works on them in earnest.
func TestFalseClaimsAreNotProved(t *testing.T) {
	for _, claim := range []string{
		"grid(a, More(b)) == More(grid(b, a))",
		"totalTo(back(xs), 1) == total(xs)",
		"rare(rare(xs)) == xs",
		"late(xs, 0) == total(xs)",
	} {
		if proves(t, claim, verify.Options{}) {
			t.Errorf("%s is proved", claim)
		}
	}
}

func compileText(t *testing.T, text string) *core.Program {
	t.Helper()
	var diags source.Diagnostics
	program := ailang.Compile(load.Text("claim", text), &diags)
	for _, d := range diags.Sorted() {
		t.Fatal(d.Message)
	}
	return program
}
