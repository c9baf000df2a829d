package verify_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

var (
	mutants     = flag.Int("mutants", 3, "how many unsafe mutants of each file to try to prove")
	mutantSteps = flag.Int("mutant-steps", 300_000, "the cap on each of the solver's budgets for a mutant; 0 for none")
)

var (
	safeFunction = regexp.MustCompile(`// expect (\w+): proved\n(?:.+\n)+`)
	mutable      = regexp.MustCompile(`[<>=!]=|[-+]=|&&|\|\||[-+<>] |\b\d+\b`)
	mutations    = map[string][]string{
		"<=": {"<", "=="}, ">=": {">", "=="}, "==": {"!=", "<="}, "!=": {"==", ">"}, "+=": {"-="}, "-=": {"+="}, "&&": {"||"}, "||": {"&&"},
		"+ ": {"- "}, "- ": {"+ "}, "< ": {"<= ", "> "}, "> ": {">= ", "< "}, "0": {"1"}, "1": {"0", "2"}, "2": {"1", "3"}, "4": {"2"},
	}
)

// mutate changes one operator or number in a function that is proved, and gives that function's name.
func mutate(text string, dice *rand.Rand) (mutant, name string) {
	functions := safeFunction.FindAllStringSubmatchIndex(text, -1)
	for {
		f := functions[dice.IntN(len(functions))]
		tokens := mutable.FindAllStringIndex(text[f[0]:f[1]], -1)
		token := tokens[dice.IntN(len(tokens))]
		from, to := f[0]+token[0], f[0]+token[1]
		if others := mutations[text[from:to]]; others != nil {
			return text[:from] + others[dice.IntN(len(others))] + text[to:], text[f[2]:f[3]]
		}
	}
}

// Inference guesses from runs that get past the checks, so on a program that is nearly right it guesses much that is
// nearly true. The prover runs nothing here, since a counterexample would end its work before it had guessed.
func TestNoUnsafeMutantOfAnUnhintedProgramIsProved(t *testing.T) {
	for _, file := range []string{"powers.ig", "polynomials.ig", "phases.ig", "piecewise.ig", "unhinted_writes.ig", "unhinted_searches.ig", "unhinted.calr"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile("../../testdata/cases/" + file)
			if err != nil {
				t.Fatal(err)
			}
			dice := rand.New(rand.NewPCG(1, 2))
			for unsafe, tried := 0, 0; unsafe < *mutants; tried++ {
				if tried > 10**mutants {
					t.Fatalf("only %d of %d mutants fail", unsafe, tried)
				}
				if mutant, name := mutate(string(text), dice); holdsAgainstRuns(t, file, mutant, name) {
					unsafe++
				}
			}
		})
	}
}

// holdsAgainstRuns checks that nothing is proved at which a run fails. It reports whether any run does.
func holdsAgainstRuns(t *testing.T, file, mutant, name string) (unsafe bool) {
	t.Helper()
	unit := compile.Load(file, mutant, "")
	if unit.HasErrors() {
		return false
	}
	only := func(options verify.Options) verify.Result {
		options.Function, options.SkipAdvice = name, true
		results := verify.Program(unit.Program, options)
		return results[slices.IndexFunc(results, func(r verify.Result) bool { return r.Func.Name == name })]
	}
	failures := slices.DeleteFunc(only(verify.Options{SkipProver: true, Cases: 30}).Obligations, func(o verify.Obligation) bool {
		return o.Counterexample == nil || o.Counterexample.Outcome.Stop.Endless
	})
	if len(failures) == 0 {
		return false
	}
	proofs := only(verify.Options{SkipFuzzer: true, SkipModels: true, MostSteps: *mutantSteps})
	for _, o := range proofs.Obligations {
		if o.Status == verify.Proved && slices.ContainsFunc(failures, func(failure verify.Obligation) bool { return failure.Place == o.Place }) {
			t.Errorf("%s is proved where a run fails, in\n%s", name, mutant)
		}
	}
	for _, w := range proofs.Warnings {
		if w.Kind == "internal" {
			t.Errorf("%s: %s, in\n%s", name, w.Message, mutant)
		}
	}
	return true
}
