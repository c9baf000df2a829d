package suites

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/examples"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A shipped is a solution of either suite, and its task's way to try a trap.
type shipped struct {
	Solution
	try func(examples.Trap) (Trial, error)
}

func shippedSolutions() map[string][]shipped {
	bySuite := map[string][]shipped{}
	for _, task := range must(Contracts()) {
		bySuite["contracts"] = append(bySuite["contracts"], shipped{task.Solution, task.Try})
	}
	solutions := must(SafetySolutions())
	for _, task := range must(Safety()).Tasks {
		solution := solutions[task.Signature.Function]
		try := func(trap examples.Trap) (Trial, error) { return task.Try(solution, trap) }
		bySuite["safety"] = append(bySuite["safety"], shipped{solution, try})
	}
	return bySuite
}

func TestNineInTenAreProvedAndTheRestSayWhyNot(t *testing.T) {
	t.Parallel()
	counts := map[engine.Status]int{}
	for _, solution := range slices.Concat(slices.Collect(maps.Values(shippedSolutions()))...) {
		report := engine.Verify(solution.Source, engine.Options{})
		if len(report.Diagnostics) > 0 {
			t.Errorf("%s: %+v", report.Path, report.Diagnostics)
		}
		var tested []string
		for _, f := range report.Functions {
			counts[f.Status]++
			switch f.Status {
			case engine.Tested:
				tested = append(tested, f.Name)
			case engine.Proved, engine.Uncontracted:
			default:
				t.Errorf("%s: %s is %s", report.Path, f.Name, f.Status)
			}
			for _, warning := range f.Warnings {
				if warning.Kind != "overflow" {
					t.Errorf("%s: %s: %s", report.Path, f.Name, warning.Message)
				}
			}
		}
		slices.Sort(tested)
		if explained := slices.Sorted(maps.Keys(solution.Tested)); !slices.Equal(tested, explained) {
			t.Errorf("%s: %v are only tested, but `tested` explains %v", report.Path, tested, explained)
		}
	}
	if proved := counts[engine.Proved]; proved == 0 || proved < 9*counts[engine.Tested] {
		t.Errorf("fewer than 90%% are proved: %v", counts)
	}
}

// Solutions that are only tested are left out: each change to one spends the prover's whole budget.
func TestNoSmallChangeSurvivesAProvedSolution(t *testing.T) {
	t.Parallel()
	for _, solution := range slices.Concat(slices.Collect(maps.Values(shippedSolutions()))...) {
		if len(solution.Tested) > 0 {
			continue
		}
		study := host.NewStrength(solution.Source, engine.Options{})
		for study.Next() {
		}
		if result := string(host.JSON(study.Report())); study.Total() == 0 || strings.Contains(result, `"survivors":[{`) {
			t.Error(result)
		}
	}
}

func TestEveryTrapIsWrong(t *testing.T) {
	t.Parallel()
	for suite, solutions := range shippedSolutions() {
		caughtByExamples := map[bool]int{}
		for _, solution := range solutions {
			if len(solution.Traps) == 0 {
				t.Errorf("%s has no trap", solution.Source.Path)
			}
			for _, trap := range solution.Traps {
				trial := must(solution.try(trap))
				caughtByExamples[trial.Examples != ""]++
				if trial.Fuzzer == "" && trial.Prover == "" {
					t.Errorf("%s: no contract catches %s", solution.Source.Path, trap.Name)
				}
				for _, call := range []string{trial.Fuzzer, trial.Prover} {
					if call != "" {
						checkWitness(t, solution.Source, trial.Source, call)
					}
				}
			}
		}
		if len(caughtByExamples) != 2 {
			t.Errorf("%s: the examples should catch some traps and miss others: %v", suite, caughtByExamples)
		}
	}
}

// checkWitness holds that a call fails with the trap, and that without it the
// call returns or is refused.
func checkWitness(t *testing.T, right, wrong engine.Source, call string) {
	t.Helper()
	failsInside := func(source engine.Source) bool {
		run := engine.Run(source, engine.RunOptions{Call: call})
		if run.End == engine.Rejected {
			t.Fatalf("%s: %s: %+v", source.Path, call, run.Diagnostics)
		}
		return run.Violation != nil && (run.Violation.Kind != "requires" || len(run.Violation.Route) > 1)
	}
	if failsInside(right) || !failsInside(wrong) {
		t.Errorf("%s: %s doesn't tell the trap from the solution", right.Path, call)
	}
}

func TestATrapThatDoesNotApplyIsAnError(t *testing.T) {
	trap := examples.Trap{Name: "stale", Title: "Stale", Edits: []examples.Edit{{Find: "no such text", Replace: "other text"}}}
	if _, err := must(Contracts())[0].Try(trap); err == nil {
		t.Error("there is no error")
	}
}
