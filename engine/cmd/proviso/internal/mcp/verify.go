package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/ci"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

type verifyRequest struct {
	Program
	Function string `json:"function,omitempty" jsonschema:"Report on this function alone."`
	Seed     uint32 `json:"seed,omitempty" jsonschema:"The fuzzer's seed."`
}

type verifyAnswer struct {
	Passed      bool      `json:"passed" jsonschema:"Whether some contract was checked, and nothing is in error, refuted, vacuous or unknown."`
	Summary     string    `json:"summary"`
	Diagnostics []Problem `json:"diagnostics,omitempty"`
	Functions   []Verdict `json:"functions" jsonschema:"Worst first. One with no contract is listed only if it has a warning."`
	Omitted     int       `json:"omitted,omitempty" jsonschema:"Functions left out of a long list."`
	Next        string    `json:"next"`
}

// A Verdict is the gist of the report on a function.
type Verdict struct {
	Name     string        `json:"name"`
	Path     string        `json:"path"`
	Line     int           `json:"line"`
	Status   report.Status `json:"status" jsonschema:"proved, refuted, tested, unknown, vacuous or uncontracted"`
	Reason   string        `json:"reason,omitempty"`
	Failures []Failure     `json:"failures,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
	// Suggestions are clauses to add, each with where it goes.
	Suggestions []string `json:"suggestions,omitempty"`
}

// A Failure is a counterexample.
type Failure struct {
	Line    int    `json:"line"`
	Call    string `json:"call"`
	Message string `json:"message"`
	Tape    string `json:"tape,omitempty" jsonschema:"What the call read from outside. Give it to run with the call."`
}

// reports verifies until ctx ends. The session keeps what was finished, for the next call.
func (s *server) reports(ctx context.Context, tree load.Tree, inputs []driver.Input, options driver.Options) (files []report.File, err error) {
	s.session.Pause = func(func() report.File) bool { return ctx.Err() != nil }
	if !s.session.Verify(tree, inputs, options, func(r driver.Result) { files = append(files, r.Report) }) {
		return nil, fmt.Errorf("not finished after %s. The verdicts reached so far are kept: call again to go on, or ask about one file or function", s.timeLimit)
	}
	return files, nil
}

var worstFirst = []report.Status{report.Refuted, report.Vacuous, report.Unknown, report.Tested, report.Proved, report.Uncontracted}

func (s *server) verify(ctx context.Context, r verifyRequest) (verifyAnswer, error) {
	tree, inputs, err := s.inputs(r.Program)
	if err != nil {
		return verifyAnswer{}, err
	}
	files, err := s.reports(ctx, tree, inputs, driver.Options{Function: r.Function, Seed: uint64(r.Seed)})
	if err != nil {
		return verifyAnswer{}, err
	}
	var totals terminal.Totals
	answer, loud := verifyAnswer{Functions: []Verdict{}}, false
	for _, file := range files {
		totals.Add(file)
		answer.Diagnostics = append(answer.Diagnostics, problems(file.Path, file.Diagnostics)...)
		for _, f := range file.Functions {
			if verdict := verdictOf(file.Path, f); f.Status != report.Uncontracted || len(verdict.Warnings) > 0 {
				answer.Functions = append(answer.Functions, verdict)
			}
			loud = loud || report.Warns(f, "noreturn") || report.Warns(f, "termination")
		}
	}
	slices.SortStableFunc(answer.Diagnostics, func(a, b Problem) int { return cmp.Compare(a.Severity, b.Severity) })
	slices.SortStableFunc(answer.Functions, func(a, b Verdict) int { return slices.Index(worstFirst, a.Status) - slices.Index(worstFirst, b.Status) })
	answer.Omitted = max(0, len(answer.Functions)-mostItems)
	answer.Diagnostics, answer.Functions = first(answer.Diagnostics, mostErrors), first(answer.Functions, mostItems)

	var summary terminal.Printer
	summary.Summary(totals)
	answer.Summary, answer.Next = strings.TrimSpace(summary.String()), nextAfter(totals, loud)
	answer.Passed = totals.Errors+totals.Refuted+totals.Vacuous+totals.Unknown == 0 && totals.Proved+totals.Tested > 0
	return answer, nil
}

func verdictOf(path string, f report.Function) Verdict {
	const mostEach = 5
	v := Verdict{Name: f.Name, Path: path, Line: f.Line, Status: f.Status, Reason: f.Reason}
	for _, finding := range ci.Findings(report.File{Functions: []report.Function{f}}, false) {
		message := compile.Clip(finding.Message, mostValue)
		if c := finding.Counterexample; c != nil {
			v.Failures = append(v.Failures, Failure{finding.Range.Line, compile.Clip(c.Call, mostText), message, compile.Clip(c.Tape, mostText)})
		} else if !finding.IsVerdict() {
			v.Warnings = append(v.Warnings, report.Where(finding.Range.File, finding.Range.Line)+": "+message)
		}
		for _, edit := range finding.Edits {
			// Most functions can overflow, and an agent would put a bound on each.
			if suggestion := suggestionOf(edit); !finding.IsQuiet() && !slices.Contains(v.Suggestions, suggestion) {
				v.Suggestions = append(v.Suggestions, suggestion)
			}
		}
	}
	v.Failures, v.Warnings, v.Suggestions = first(v.Failures, mostEach), first(v.Warnings, mostEach), first(v.Suggestions, mostEach)
	return v
}

func suggestionOf(edit report.Edit) string {
	if edit.Kind == "requires" || len(edit.Changes) == 0 {
		return edit.Code
	}
	return "at " + report.Where(edit.Changes[0].File, edit.Changes[0].Line) + ": " + strings.TrimSpace(edit.Changes[0].Text)
}

func nextAfter(t terminal.Totals, mayNotReturn bool) string {
	switch {
	case t.Errors > 0:
		return mendErrors
	case t.Refuted > 0:
		return "Each failure was really run. Mend the body so that its call meets the contract, and verify again. Add a requires only if no caller should pass that input."
	case t.Vacuous > 0:
		return "No input meets the requires of a vacuous function, so its contract says nothing. Mend the requires, and verify again."
	case t.Unknown > 0:
		return "An unknown function could be neither proved nor run. Remove the cause that its reason names, and verify again."
	case t.FailedTests > 0:
		return "A test row fails; see the warnings. Mend the body or the row, and verify again."
	case t.Tested > 0:
		return "No failure was found, but a tested function is not proved. Call explain on it, then add the invariant, lemma or callee's ensures that its proof needs."
	case t.Proved == 0:
		return "No contract was checked. Write an ensures that says what each function must return, and verify again."
	case mayNotReturn:
		return "The contracts hold whenever a run returns, but see the warnings: some run may not. Mend that or add a decreases clause, and verify again."
	}
	return "Every contract is proved. Call strength to learn whether they say enough."
}

type explainRequest struct {
	Program
	Function string `json:"function" jsonschema:"The function to explain. A method is Type.method."`
}

type explainAnswer struct {
	Diagnostics []Problem     `json:"diagnostics,omitempty"`
	Status      report.Status `json:"status,omitempty"`
	Explanation string        `json:"explanation,omitempty"`
	Next        string        `json:"next"`
}

func (s *server) explain(ctx context.Context, r explainRequest) (explainAnswer, error) {
	tree, in, err := s.input(r.Program)
	if err == nil && r.Function == "" {
		err = errors.New("name the function to explain")
	}
	if err != nil {
		return explainAnswer{}, err
	}
	files, err := s.reports(ctx, tree, []driver.Input{in}, driver.Options{Function: r.Function, Explain: true})
	if err != nil {
		return explainAnswer{}, err
	}
	var totals terminal.Totals
	var text terminal.Printer
	file := files[0]
	totals.Add(file)
	text.Verdicts(file, true)
	answer := explainAnswer{Diagnostics: problems(file.Path, file.Diagnostics), Explanation: compile.Clip(strings.TrimSpace(text.String()), mostText), Next: mendErrors}
	for _, f := range file.Functions {
		answer.Status, answer.Next = f.Status, nextAfter(totals, report.Warns(f, "noreturn") || report.Warns(f, "termination"))
		if f.Status == report.Tested && totals.Errors == 0 {
			answer.Next = "Add what the explanation says that the proof lacks, and verify again. The reference page named prover says what can be proved."
		}
	}
	return answer, nil
}
