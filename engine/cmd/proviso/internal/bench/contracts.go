package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/examples/suites"
)

type contractSuite struct {
	tasks      []suites.ContractTask
	conditions []provider.Condition
	results    []ContractResult
}

// A ContractResult is how one solution to a task of the contract suite fared.
type ContractResult struct {
	Result
	Difficulty     suites.Difficulty `json:"difficulty"`
	WroteContracts bool              `json:"wroteContracts"`
	Contract       Verdict           `json:"contract"`
}

// A Verdict is on the task's own contract, which the solver never saw.
type Verdict struct {
	Met      bool          `json:"met"` // proved, or tested
	Status   engine.Status `json:"status"`
	Function string        `json:"function,omitempty"`
	Detail   string        `json:"detail,omitempty"`
}

// Contracts is the selected tasks of the contract suite, once in each condition.
func Contracts(selection Selection, conditions []provider.Condition) (Suite, error) {
	tasks, err := suites.Contracts()
	if err != nil {
		return nil, err
	}
	tasks, err = choose(selection, tasks, func(t suites.ContractTask) (string, string) { return t.ID, string(t.Difficulty) })
	return &contractSuite{tasks: tasks, conditions: conditions, results: []ContractResult{}}, err
}

// Assignments takes each task through every condition before the next, so that
// a run cut short still compares like with like.
func (s *contractSuite) Assignments() (list []provider.Assignment) {
	for i := range len(s.tasks) * len(s.conditions) {
		list = append(list, contractAssignment(s.at(i)))
	}
	return list
}

func (s *contractSuite) at(index int) (suites.ContractTask, provider.Condition) {
	return s.tasks[index/len(s.conditions)], s.conditions[index%len(s.conditions)]
}

func (s *contractSuite) Reference() provider.Reference {
	solutions := provider.Reference{}
	for _, task := range s.tasks {
		solutions[task.ID] = task.Solution.Source.Text
	}
	return solutions
}

func (s *contractSuite) Judge(index int, answer provider.Answer) Outcome {
	task, condition := s.at(index)
	result := judgeProgram(task, condition, answer)
	s.results = append(s.results, result)
	return s.outcome(result)
}

func judgeProgram(task suites.ContractTask, condition provider.Condition, answer provider.Answer) ContractResult {
	common, unit := compile(contractAssignment(task, condition), answer)
	result := ContractResult{Result: common, Difficulty: task.Difficulty, Contract: Verdict{Status: engine.Unknown, Detail: common.Reason}}
	if unit != nil && unit.Program != nil {
		result.WroteContracts = slices.ContainsFunc(unit.Program.Funcs, func(f *core.Func) bool { return f.Role == core.RoleDeclared && f.HasContract })
	}
	if !result.Compiled {
		return result
	}
	result.Reason = checkOutput(unit, task.Output)
	result.Passed = result.Reason == ""
	j := task.Judge(unit.File.Text)
	result.Contract = Verdict{j.Status == engine.Proved || j.Status == engine.Tested, j.Status, j.Function, j.Detail}
	return result
}

// checkOutput runs main, and says what is wrong with the run, if anything.
func checkOutput(unit *driver.Unit, expected string) string {
	world := &tape.Sandbox{}
	run := unit.Run(launch.Job{Host: world})
	switch {
	case run == nil:
		return firstError(unit)
	case run.Stopped():
		return "the run stopped: " + describeStop(run.Violation)
	case run.Outcome.ExitCode != 0:
		return fmt.Sprintf("it exited with status %d", run.Outcome.ExitCode)
	}
	got, want := outputLines(world.Output.String()), outputLines(expected)
	for i := range max(len(got), len(want)) {
		switch {
		case i >= len(got):
			return fmt.Sprintf("the output ends before line %d, %q", i+1, want[i])
		case i >= len(want):
			return fmt.Sprintf("the output has an extra line, %.200q", got[i])
		case got[i] != want[i]:
			return fmt.Sprintf("line %d of the output is %.200q, not %q", i+1, got[i], want[i])
		}
	}
	return ""
}

// outputLines drops the blanks at the end of each line and of the whole.
func outputLines(output string) (lines []string) {
	const blanks = " \t\r\n"
	for line := range strings.Lines(strings.TrimRight(output, blanks)) {
		lines = append(lines, strings.TrimRight(line, blanks))
	}
	return lines
}
