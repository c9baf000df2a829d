package mcp

import (
	"context"
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// runSteps is a tenth of the command line's budget: about a second, since a run can't be stopped halfway.
const runSteps = 100_000_000

type runRequest struct {
	Program
	Call  string            `json:"call,omitempty" jsonschema:"Such as safeSub(2, 100). By default, main."`
	Tape  string            `json:"tape,omitempty" jsonschema:"A counterexample's tape, which supplies all that the run reads."`
	Input string            `json:"input,omitempty" jsonschema:"The program's standard input."`
	Files map[string]string `json:"files,omitempty" jsonschema:"The only files that the program can read, by path."`
	Args  []string          `json:"args,omitempty" jsonschema:"The program's command-line arguments."`
	Seed  uint32            `json:"seed,omitempty" jsonschema:"Of the program's random numbers."`
}

type runAnswer struct {
	End         report.End `json:"end" jsonschema:"returned, exited, stopped (see violation) or rejected (see diagnostics)"`
	Value       string     `json:"value,omitempty"`
	Output      string     `json:"output,omitempty"`
	ErrorOutput string     `json:"errorOutput,omitempty"`
	ExitCode    int        `json:"exitCode,omitempty"`
	Violation   *Violation `json:"violation,omitempty"`
	Diagnostics []Problem  `json:"diagnostics,omitempty"`
	Next        string     `json:"next"`
}

// A Violation is why a run stopped short.
type Violation struct {
	Kind      string `json:"kind"`
	Message   string `json:"message"`
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Condition string `json:"condition,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Result    string `json:"result,omitempty"`
	Route     string `json:"route,omitempty" jsonschema:"The calls under way, innermost first."`
}

func (s *server) run(_ context.Context, r runRequest) (runAnswer, error) {
	tree, in, err := s.input(r.Program)
	if err != nil {
		return runAnswer{}, err
	}
	unit, world := driver.LoadIn(tree, in), &tape.Sandbox{Dice: tape.Dice(r.Seed), Input: r.Input, Files: r.Files, Args: r.Args}
	run := unit.Run(launch.Job{Call: r.Call, Tape: r.Tape, Host: world, Steps: runSteps})
	answer := runAnswer{
		End: report.Returned, Output: clipOutput(world.Output.String()), ErrorOutput: clipOutput(world.Errors.String()),
		Diagnostics: problems(in.Path, unit.Problems()), Next: "This one run met its contracts. Call verify to check every input.",
	}
	switch {
	case run == nil:
		answer.End, answer.Next = report.Rejected, mendErrors
	case run.Stopped():
		v := run.Violation
		answer.End, answer.Next = report.Stopped, nextAfterStop(run)
		answer.Violation = &Violation{v.Kind, v.Message, v.File, v.Line, v.Condition, compile.Clip(report.Pairs(v.Args), mostValue), v.Result, report.Chain(v.Route)}
	case run.Outcome.End == vm.Exited:
		answer.End, answer.ExitCode = report.Exited, run.Outcome.ExitCode
	default:
		answer.Value = compile.Clip(run.Value, mostValue)
	}
	return answer, nil
}

func clipOutput(text string) string {
	if len(text) <= mostText {
		return text
	}
	return fmt.Sprintf("%s (%d bytes in all)", compile.Clip(text, mostText), len(text))
}

func nextAfterStop(run *launch.Run) string {
	switch kind := run.Violation.Kind; {
	case run.Outcome.End == vm.Invalid:
		return "The call doesn't meet the function's own requires, so this is no bug. Try an input that does."
	case kind == "tape":
		return "The program no longer reads what the tape holds. Call verify for a new counterexample."
	case kind == "io":
		return "That effect is never performed. Give its result on a tape, or run a function that doesn't need it."
	case kind == "limit":
		return "The run met a limit. Look for a loop or a recursion that doesn't end, or try a smaller input."
	}
	return "Mend the code at the violation, or the caller that passed those arguments, then call verify."
}
