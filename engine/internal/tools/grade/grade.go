// Package grade decides whether an answer to an exercise passes, and if not,
// says why in a sentence that a learner can act on.
//
// PROVED alone is easy to come by: drop the ensures, shut the awkward inputs
// out, or never return on them. So an answer is also held against the author's
// two programs. The starter says what has to stay (lock.go, clauses.go), and the
// solution says on which inputs a run has to return (returns.go). Programs are
// compared as typed core (match.go), where layout, comments and local names are
// gone and every name has been resolved.
package grade

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Kind is what an exercise asks for.
type Kind string

// The kinds.
const (
	Fix      Kind = "fix"      // change the code until the contract is proved
	Contract Kind = "contract" // write a contract that only the right code meets
	Input    Kind = "input"    // give a call that fails
)

// An Exercise is all that grading needs.
type Exercise struct {
	Kind    Kind   `json:"kind"`
	Dialect string `json:"dialect"`
	// Program is the code to break, for Input. Starter and Solution are then calls, and otherwise programs.
	Program  string `json:"program,omitempty"`
	Starter  string `json:"starter"`
	Solution string `json:"solution"`
	// Wrong lists the versions of Starter that a Contract answer must reject.
	Wrong []Wrong `json:"wrong,omitempty"`
	// AcceptTested lets a Contract answer pass unproved, if no input is found that breaks it.
	AcceptTested bool `json:"acceptTested,omitempty"`
	// Cases lists calls on which a Fix answer must give what Solution gives.
	Cases []string `json:"cases,omitempty"`
}

// A Wrong is a whole program with a bug in it.
type Wrong struct {
	Title  string `json:"title"`
	Source string `json:"source"`
}

// A Result is the grade of one answer.
type Result struct {
	Passed bool
	// Error says what is wrong with the exercise itself, or with the grader. There are then no Checks.
	Error string
	// Checks has the same entries for every answer to an exercise.
	Checks []Check
}

// A Status is how one check went.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped" // an earlier check failed
)

// A Check is one thing asked of an answer. Its texts put code between backticks.
type Check struct {
	ID     string
	Title  string
	Status Status
	Finding
}

// A Finding is what a check has to say. A check that failed always has a Message.
type Finding struct {
	Message string
	Line    int    // in the answer; zero if it is about no line
	Call    string // the input that shows it, if there is one
}

// A step is a check that is yet to be made.
type step struct {
	id, title string
	run       func() (passed bool, finding Finding)
	// independent marks a step whose failure doesn't skip those after it.
	independent bool
}

// gate is a step that has something to say only when it fails.
func gate(id, title string, problem func() *Finding) step {
	return step{id: id, title: title, run: func() (bool, Finding) {
		if found := problem(); found != nil {
			return false, *found
		}
		return true, Finding{}
	}}
}

// A flaw is the panic with which grading gives up on a badly written exercise.
type flaw string

func flawf(format string, args ...any) flaw { return flaw(fmt.Sprintf(format, args...)) }

// Grade checks an answer: a program, or for Input a call.
func Grade(exercise Exercise, answer string) (result Result) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case flaw:
			result = Result{Error: string(r)}
		default:
			result = Result{Error: fmt.Sprintf("proviso has a bug, and can't grade this answer: %v", r)}
		}
	}()
	result.Passed = true
	skipping := false
	for _, s := range steps(exercise, answer) {
		check := Check{ID: s.id, Title: s.title, Status: Skipped}
		if !skipping {
			var passed bool
			check.Status = Passed
			if passed, check.Finding = s.run(); !passed {
				check.Status, result.Passed, skipping = Failed, false, !s.independent
			}
		}
		result.Checks = append(result.Checks, check)
	}
	return result
}

func steps(exercise Exercise, answer string) []step {
	switch exercise.Kind {
	case Fix:
		return newGrader(exercise, answer).fixSteps()
	case Contract:
		return newGrader(exercise, answer).contractSteps()
	case Input:
		return inputSteps(exercise, answer)
	}
	panic(flawf("there is no kind of exercise %q: use fix, contract or input", exercise.Kind))
}

// at is a finding about a place in p.
func (p *program) at(span source.Span, format string, args ...any) *Finding {
	found := &Finding{Message: fmt.Sprintf(format, args...)}
	if !span.IsZero() {
		found.Line = p.File.Line(span.Start)
	}
	return found
}

// on adds the call that shows a finding.
func (f *Finding) on(call string) *Finding {
	f.Call = call
	return f
}
