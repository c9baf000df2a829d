// Package provider is where the solutions to benchmark tasks come from.
package provider

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
)

// A Condition says whether a solver is told of the verifier, and may use it.
type Condition string

// The conditions.
const (
	Baseline  Condition = "baseline"
	ToolAware Condition = "tool-aware"
)

// An Assignment is all that a solver learns of a task. It has no field for the
// task's contract or its test cases, so no provider can let them slip.
type Assignment struct {
	ID        string
	Extension string // of the solution's file, with its dot
	Condition Condition
	Prompt    string
}

// FileName is what a solver calls its solution.
func (a Assignment) FileName() string { return "solution" + a.Extension }

// An Answer is what came of an assignment.
type Answer struct {
	Source  string
	Failure string // why there is no solution to judge
	Checks  int    // runs of the verifier
	Resumed bool   // whether all of it was kept from an earlier run
	Usage   Usage
}

// Usage is what an answer took of a model, whichever run paid for it.
type Usage struct {
	InputTokens  int64   `json:"inputTokens"`
	OutputTokens int64   `json:"outputTokens"`
	Dollars      float64 `json:"dollars"`
}

// Add counts more usage.
func (u *Usage) Add(more Usage) {
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
	u.Dollars += more.Dollars
}

// A Provider solves assignments, one at a time.
type Provider interface {
	// Solve gives an error only if the whole run must stop. The assignment then
	// counts as not yet done.
	Solve(context.Context, Assignment) (Answer, error)
}

// ErrBudget stops a run whose next request might cost more than is left.
var ErrBudget = errors.New("the budget is used up")

// Reference gives the shipped solutions, by the id of their task.
type Reference map[string]string

// Solve implements Provider.
func (r Reference) Solve(_ context.Context, a Assignment) (Answer, error) {
	if r[a.ID] == "" {
		return Answer{Failure: "no solution is shipped for this task"}, nil
	}
	return Answer{Source: r[a.ID]}, nil
}

// A Dir is a folder with a file for each task, named by its id. One in a
// subfolder named for the condition comes first.
type Dir string

// Solve implements Provider.
func (d Dir) Solve(_ context.Context, a Assignment) (Answer, error) {
	name := a.ID + a.Extension
	if !filepath.IsLocal(name) {
		return Answer{Failure: "the task's id can't be a file's name"}, nil
	}
	for _, folder := range []string{string(a.Condition), "."} {
		if answer, exists := readSolution(filepath.Join(string(d), folder, name)); exists {
			return answer, nil
		}
	}
	return Answer{Failure: "there is no " + filepath.Join(string(d), name)}, nil
}

func readSolution(path string) (answer Answer, exists bool) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Answer{}, false
	case err == nil && !info.Mode().IsRegular(): // a pipe would never end
		return Answer{Failure: filepath.Base(path) + " is not a regular file"}, true
	}
	if answer.Source, err = (system.Input{Path: path}).Read(); err != nil {
		answer.Failure = err.Error()
	}
	return answer, true
}

// Program picks the solution out of a reply in Markdown: the last fenced block
// that is in the assignment's dialect, else the last block, else the whole text.
func (a Assignment) Program(reply string) string {
	wanted := dialect.OfPath(a.FileName())
	var last, lastWanted, label string
	var block *strings.Builder
	for line := range strings.Lines(reply) {
		info, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && block == nil:
			block, label = &strings.Builder{}, strings.Trim(info, "` ")
		case isFence:
			last, block = block.String(), nil
			if dialect.Named(label) == wanted || dialect.Detect(last) == wanted {
				lastWanted = last
			}
		case block != nil:
			block.WriteString(line)
		}
	}
	return cmp.Or(lastWanted, last, reply)
}
