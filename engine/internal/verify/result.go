package verify

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
)

// A Status is a verdict, spelled as reports spell it.
type Status = report.Status

// The statuses.
const (
	Proved       = report.Proved
	Refuted      = report.Refuted
	Tested       = report.Tested
	Unknown      = report.Unknown
	Vacuous      = report.Vacuous
	Uncontracted = report.Uncontracted
)

// A Summary is what a function's callers may know of it. A cache keeps it from one
// version of a program to the next, so it must point into none.
type Summary = gate.Summary

// An Addition is a clause or a lemma to offer as an edit. Its Func may be left nil for the function itself.
type Addition = surface.Addition

// A Result is the verdict on one declared function.
type Result struct {
	Func        *core.Func
	Status      Status
	Reason      source.Text    // why it is tested, unknown or vacuous
	Assumes     string         // what a proof takes for granted beyond the requires
	Fuzzed      *fuzz.Findings // nil if the fuzzer wasn't needed
	Obligations []Obligation   // in source order; none without a contract
	Warnings    []Warning
	Invariants  []Invariant
	NotTotal    bool         // a proof could have used its contract, had that been proved with no run cut short
	Why         *Explanation // of a vacuous contract, with Options.Explain
}

// An Obligation is the verdict on one place where a run could fail.
type Obligation struct {
	Place          core.Place
	Status         Status
	Reason         source.Text
	Counterexample *fuzz.Case // the simplest failing run
	ByProver       bool       // whether the prover, not the fuzzer, found it
	Shielded       bool       // proved only for the runs that get past an earlier, unproved ensures
	Suggestion     string     // a requires condition in the program's dialect
	Offers         []Offer    // anything else that would help
	Why            *Explanation
}

// A Warning is a risk that changes no status.
type Warning struct {
	Kind       string
	Span       source.Span
	Message    string
	Witness    *fuzz.Case // nil if it is merely unproved
	Suggestion string
}

// An Invariant is an inferred fact about the loop at Span that a proof used.
type Invariant struct {
	Span      source.Span
	Condition string
}

// An Explanation is a checked proof, made readable.
type Explanation = explain.Explanation

// brokenResult is the verdict on a function that can't be verified. Without a contract there is nothing to know.
func brokenResult(f *core.Func) Result {
	if !f.HasContract {
		return Result{Func: f, Status: Uncontracted}
	}
	return Result{Func: f, Status: Unknown, Reason: source.Say(f.Broken)}
}
