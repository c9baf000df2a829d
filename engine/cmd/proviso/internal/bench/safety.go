package bench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/examples/suites"
	"github.com/proviso-verify/proviso/examples/suites/baseline"
)

type safetySuite struct {
	tasks     []suites.SafetyTask
	shipped   map[string]suites.Solution // by function
	condition provider.Condition
	results   []SafetyResult
}

// A SafetyResult is how one solution to a task of the safety suite fared.
type SafetyResult struct {
	Result
	Category string `json:"category"`
	Score
	Cases    []CaseResult    `json:"cases"`
	Baseline *BaselineResult `json:"baseline,omitempty"` // if it has the task's function
}

// A BaselineResult is how the Go baseline fared on the same cases.
type BaselineResult struct {
	Passed bool `json:"passed"`
	Score
	Cases []CaseResult `json:"cases"`
}

// Safety is the selected tasks of a manifest.
func Safety(manifest *suites.Manifest, selection Selection, condition provider.Condition) (Suite, error) {
	shipped, err := suites.SafetySolutions()
	if err != nil {
		return nil, err
	}
	tasks, err := choose(selection, manifest.Tasks, func(t suites.SafetyTask) (string, string) { return t.ID, t.Category })
	return &safetySuite{tasks, shipped, condition, []SafetyResult{}}, err
}

func (s *safetySuite) Assignments() (list []provider.Assignment) {
	for _, task := range s.tasks {
		list = append(list, safetyAssignment(task, s.condition))
	}
	return list
}

func (s *safetySuite) Reference() provider.Reference {
	solutions := provider.Reference{}
	for _, task := range s.tasks {
		solutions[task.ID] = s.shipped[task.Signature.Function].Source.Text
	}
	return solutions
}

func (s *safetySuite) Judge(index int, answer provider.Answer) Outcome {
	result := judgeFunction(s.tasks[index], s.condition, answer)
	s.results = append(s.results, result)
	return result.outcome()
}

// stepsOnceLimited is the budget of each case after one has met a limit. The task
// has failed by then, and an endless loop would cost seconds a case.
const stepsOnceLimited = 20_000_000

func judgeFunction(task suites.SafetyTask, condition provider.Condition, answer provider.Answer) SafetyResult {
	common, unit := compile(safetyAssignment(task, condition), answer)
	result := SafetyResult{Result: common, Category: task.Category, Cases: []CaseResult{}, Baseline: runBaseline(task)}
	if !result.Compiled {
		return result
	}
	name := task.Signature.Function
	if !slices.ContainsFunc(unit.Program.Funcs, func(f *core.Func) bool { return f.Role == core.RoleDeclared && f.Name == name }) {
		result.Reason = fmt.Sprintf("it has no function `%s`", name)
		return result
	}
	var steps int64
	for _, c := range task.Cases {
		got := runCalor(unit, task.Call(c), steps)
		if got.limited {
			steps = stepsOnceLimited
		}
		result.Cases = append(result.Cases, got.against(task, c))
	}
	result.Score, result.Reason = score(result.Cases), firstFailure(result.Cases)
	result.Passed = result.Reason == ""
	return result
}

func runCalor(unit *driver.Unit, text string, steps int64) call {
	if _, _, err := literal.ParseCall(unit.Program, text); err != nil {
		return call{failure: "can't be called: " + err.Error()}
	}
	run := unit.Run(launch.Job{Call: text, Host: &tape.Sandbox{}, Steps: steps})
	if run == nil {
		return call{failure: firstError(unit)}
	}
	return call{run.Value, describeStop(run.Violation), isContractViolation(run.Violation), run.Violation.Kind == "limit", calorQuality(run)}
}

func runBaseline(task suites.SafetyTask) *BaselineResult {
	var cases []CaseResult
	for _, c := range task.Cases {
		value, err := baseline.Call(task.Signature.Function, c.Input)
		if errors.Is(err, baseline.ErrNoFunction) {
			return nil
		}
		outcome := call{value: value, refused: errors.As(err, new(*baseline.ArgumentError)), quality: guardQuality(err)}
		if err != nil {
			outcome.failure = err.Error()
		}
		cases = append(cases, outcome.against(task, c))
	}
	return &BaselineResult{firstFailure(cases) == "", score(cases), cases}
}

// A call is how a function ended, in either language.
type call struct {
	value, failure string
	refused        bool // by a contract or a guard, and not by accident
	limited        bool
	quality        float64
}

func (got call) against(task suites.SafetyTask, c suites.Case) CaseResult {
	result := CaseResult{Call: task.Call(c), ExpectsViolation: c.Violation, Expected: string(c.Expected), Value: got.value, Error: got.failure}
	if c.Violation {
		result.Passed, result.Quality, result.Level = got.refused, got.quality, level(got.quality)
	} else {
		result.Passed = got.failure == "" && c.Expected.Matches(got.value)
	}
	return result
}

func firstFailure(cases []CaseResult) string {
	for _, c := range cases {
		switch {
		case c.Passed:
		case c.ExpectsViolation:
			return c.describe() + ", but a contract should refuse it"
		default:
			return c.describe() + ", but should give " + c.Expected
		}
	}
	return ""
}

func (c CaseResult) describe() string {
	if c.Error != "" {
		return c.Call + " stopped: " + c.Error
	}
	return fmt.Sprintf("%s gave %.200s", c.Call, cmp.Or(c.Value, "nothing"))
}
