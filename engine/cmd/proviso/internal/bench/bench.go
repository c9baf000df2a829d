// Package bench runs the benchmark suites: it sets a provider each task, judges
// what comes back in the engine's sandbox, and adds up the results.
package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/output"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Suite is some tasks, and the results of those judged so far.
type Suite interface {
	Assignments() []provider.Assignment
	// Reference gives the shipped solutions.
	Reference() provider.Reference
	// Judge records the answer to the assignment at an index.
	Judge(index int, answer provider.Answer) Outcome
	// Report is the suite's JSON form.
	Report(Run) any
	// Table is the totals, for a terminal.
	Table() string
}

// An Outcome is one result, for a terminal.
type Outcome struct {
	Full  string
	Brief string // empty unless something is wrong with the solution
}

// ReportVersion is the version of the JSON reports. Fields may be added within
// a version, and none is ever changed.
const ReportVersion = 1

// A Run is what the reports of both suites begin with.
type Run struct {
	Version  int             `json:"version"`
	Suite    string          `json:"suite"`
	Provider string          `json:"provider"`
	Model    string          `json:"model,omitempty"`
	Complete bool            `json:"complete"`
	Stopped  string          `json:"stopped,omitempty"` // why it isn't complete
	Pending  int             `json:"pending"`           // assignments left undone, which no total counts
	Resumed  int             `json:"resumed"`           // answers kept from an earlier run
	Usage    *provider.Usage `json:"usage,omitempty"`
}

// ResultsFile is the kind of file that holds a report.
var ResultsFile = output.Kind{Name: "results file", Matches: func(contents io.Reader) bool {
	var run Run
	return json.NewDecoder(contents).Decode(&run) == nil && run.Version > 0 && run.Provider != "" && (run.Suite == "contracts" || run.Suite == "safety")
}}

// Do judges a provider's answer to each assignment in turn, calling done after
// each. An error says why it stopped before the last.
func (r *Run) Do(ctx context.Context, suite Suite, solver provider.Provider, done func(Outcome)) error {
	assignments := suite.Assignments()
	r.Version, r.Pending = ReportVersion, len(assignments)
	for i, assignment := range assignments {
		answer, err := provider.Answer{}, ctx.Err()
		if err == nil {
			answer, err = solver.Solve(ctx, assignment)
		}
		if err != nil {
			if r.Stopped = err.Error(); errors.Is(err, context.Canceled) {
				r.Stopped = "interrupted"
			}
			return err
		}
		r.Pending--
		if answer.Resumed {
			r.Resumed++
		}
		if r.Usage != nil {
			r.Usage.Add(answer.Usage)
		}
		done(suite.Judge(i, answer))
	}
	r.Complete = true
	return nil
}

// A Result is what the results of both suites' tasks begin with.
type Result struct {
	ID           string             `json:"id"`
	Condition    provider.Condition `json:"condition"`
	Passed       bool               `json:"passed"`
	Reason       string             `json:"reason,omitempty"` // why it didn't pass
	Compiled     bool               `json:"compiled"`
	UsedVerifier bool               `json:"usedVerifier"`
	VerifierRuns int                `json:"verifierRuns"`
	Usage        provider.Usage     `json:"usage,omitzero"`
	Solution     string             `json:"solution"`
}

// compile starts an answer's result. The unit is nil if there is no solution.
func compile(a provider.Assignment, answer provider.Answer) (Result, *driver.Unit) {
	result := Result{
		ID: a.ID, Condition: a.Condition, Reason: answer.Failure,
		UsedVerifier: answer.Checks > 0, VerifierRuns: answer.Checks, Usage: answer.Usage,
	}
	if answer.Failure != "" {
		return result, nil
	}
	unit := driver.Load(a.FileName(), answer.Source, dialect.OfPath(a.FileName()))
	if result.Solution, result.Compiled = unit.File.Text, !unit.HasErrors(); !result.Compiled {
		result.Reason = "it doesn't compile: " + firstError(unit)
	}
	return result, unit
}

func firstError(unit *driver.Unit) string {
	for _, d := range unit.Diagnostics() {
		switch {
		case d.Warning:
		case d.Span.IsZero():
			return d.Message
		default:
			return fmt.Sprintf("line %d: %s", unit.Range(d.Span).Line, d.Message)
		}
	}
	return ""
}

func describeStop(v report.Violation) string {
	if v.Condition == "" {
		return v.Message
	}
	return fmt.Sprintf("%s: `%s` (line %d)", v.Message, v.Condition, v.Line)
}
