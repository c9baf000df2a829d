// Package grade decides whether an answer to an exercise passes, and if not,
// says why in a sentence that a learner can act on.
//
// PROVED alone is easy to come by: drop the ensures, shut the awkward inputs out,
// never return on them, or return a constant. So an answer is also held against the
// author's two programs. The starter says what has to stay (lock.go). The solution says
// which inputs are valid and what must be promised (contracts.go), on which inputs a run
// has to return (returns.go), and with what (results.go).
//
// Each such question is a function in the typed core, which package verify settles
// (question.go). What only a run can show is a failure. What is neither shown nor
// proved is never called one: it passes with a note, or is Unproved.
package grade

import (
	"cmp"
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
	Prove    Kind = "prove"    // add invariants, measures and lemmas until the contract is proved
)

// A Results says which results of a Fix answer are right.
type Results string

// With neither of these, an answer need only meet the starter's contract.
const (
	ExactResults Results = "exact" // those that Solution gives
	AnyResults   Results = "any"   // any that meet Solution's contract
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
	// AcceptTested lets an answer pass unproved, if no input is found that breaks it.
	AcceptTested bool `json:"acceptTested,omitempty"`
	// Cases lists calls on which a Fix answer must give what Solution gives.
	Cases []string `json:"cases,omitempty"`
	// SkipInference leaves every invariant, measure and lemma of a Prove answer to the learner.
	SkipInference bool    `json:"skipInference,omitempty"`
	Results       Results `json:"results,omitempty"`
}

// A Wrong is a whole program with a bug in it.
type Wrong struct {
	Title  string `json:"title"`
	Source string `json:"source"`
}

// A Result is the grade of one answer.
type Result struct {
	Passed bool `json:"passed"`
	// Error says what is wrong with the exercise itself, or with the grader. There are then no Checks.
	Error string `json:"error,omitempty"`
	// Checks has the same entries for every answer to an exercise.
	Checks []Check `json:"checks"`
}

// A Status is how one check went.
type Status string

// The statuses.
const (
	Passed   Status = "passed"
	Failed   Status = "failed"
	Unproved Status = "unproved" // nothing shows the answer to be wrong, but a proof is needed
	Skipped  Status = "skipped"  // an earlier check failed
)

// A Check is one thing asked of an answer. Its texts put code between backticks.
type Check struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Finding
}

// A Finding is how a check went. One that didn't pass always has a Message, unless it was skipped.
type Finding struct {
	Status  Status `json:"status"`
	Message string `json:"message,omitempty"`
	Line    int    `json:"line,omitempty"` // in the answer
	Call    string `json:"call,omitempty"` // the input that shows it
}

// A probe gives nil if it has nothing to say. A finding with no Status is a failure.
type probe func() *Finding

// A step is a check that is yet to be made.
type step struct {
	id, title string
	run       probe
}

// worst gives the first failure, or else the first finding that is unproved, or else the first note.
func worst(probes ...probe) (kept *Finding) {
	for _, run := range probes {
		switch found := run(); {
		case found == nil:
		case found.Status == "":
			return found
		case kept == nil || kept.Status == Passed && found.Status == Unproved:
			kept = found
		}
	}
	return kept
}

// each is the worst finding about any of the named functions.
func each(names []string, check func(name string) *Finding) probe {
	var probes []probe
	for _, name := range names {
		probes = append(probes, func() *Finding { return check(name) })
	}
	return func() *Finding { return worst(probes...) }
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
			result = Result{Error: string(r), Checks: []Check{}}
		default:
			result = Result{Error: fmt.Sprintf("proviso has a bug, and can't grade this answer: %v", r), Checks: []Check{}}
		}
	}()
	result.Passed = true
	skipping := false
	for _, s := range steps(exercise, answer) {
		check := Check{ID: s.id, Title: s.title, Finding: Finding{Status: Skipped}}
		if !skipping {
			check.Finding = *cmp.Or(s.run(), &Finding{Status: Passed})
			check.Status = cmp.Or(check.Status, Failed)
			// One wrong version that gets through doesn't hide how the others fare.
			skipping = check.Status == Failed && s.id != rejectsID
		}
		result.Passed = result.Passed && check.Status == Passed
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
	case Prove:
		return newGrader(exercise, answer).proveSteps()
	case Input:
		return inputSteps(exercise, answer)
	}
	panic(flawf("there is no kind of exercise %q: use fix, contract, input or prove", exercise.Kind))
}

// at is a finding about a place in p.
func (p *program) at(span source.Span, format string, args ...any) *Finding {
	found := &Finding{Message: fmt.Sprintf(format, args...)}
	if !span.IsZero() && p.FileAt(span) == p.File {
		found.Line = p.File.Line(span.Start)
	}
	return found
}

// as makes a finding something other than a failure.
func (f *Finding) as(status Status) *Finding {
	f.Status = status
	return f
}

// on adds the call that shows a finding.
func (f *Finding) on(call string) *Finding {
	f.Call = call
	return f
}
