package engine

import "github.com/proviso-verify/proviso/engine/internal/report"

// ReportVersion is the version of the JSON form of a Report. Fields may be
// added within a version, and none is ever changed.
const ReportVersion = report.Version

// The parts of a report. The manual's page on JSON describes each field.
type (
	Report         = report.Report         // the verdicts on some files
	File           = report.File           // the verdicts on one
	Heading        = report.Heading        // a function's name and line
	Dialect        = report.Dialect        // one of the languages that proviso reads
	Range          = report.Range          // a stretch of source
	Diagnostic     = report.Diagnostic     // an error or a warning about a program's text
	Status         = report.Status         // a verdict on a function or an obligation
	Function       = report.Function       // the verdict on one function
	Runs           = report.Runs           // how the fuzzer's inputs ended
	Branch         = report.Branch         // a branch that no test took
	Obligation     = report.Obligation     // one place where a run could fail
	Edit           = report.Edit           // a suggestion that an editor can apply
	Change         = report.Change         // one replacement of an Edit
	Counterexample = report.Counterexample // a valid input that was run, and failed
	Argument       = report.Argument       // a parameter's value
	Event          = report.Event          // a value that a run read from outside
	Violation      = report.Violation      // where and why a run stopped short
	Frame          = report.Frame          // a call under way
	Warning        = report.Warning        // a risk that changes no status
	Invariant      = report.Invariant      // a fact about a loop that the prover found
	Test           = report.Test           // the result of an example row
	Explanation    = report.Explanation    // a checked proof, in the reader's own names
	Step           = report.Step           // one line of an Explanation
)

// The results of running a program.
type (
	RunResult    = report.RunResult    // what one run did
	ReplayResult = report.ReplayResult // how a second run fared on the first one's tape
	EventCount   = report.EventCount   // how many events of one kind a run recorded
	End          = report.End          // how a run finished
)

// The dialects.
const (
	AILANG = report.AILANG
	Ingle  = report.Ingle
	Calor  = report.Calor
)

// The statuses. A valid input is one on which the requires clauses are true.
const (
	Proved       = report.Proved       // no valid input makes a run fail, and the proof was checked
	Refuted      = report.Refuted      // a valid input was run, and failed
	Tested       = report.Tested       // not proved, but some valid inputs ran clean
	Unknown      = report.Unknown      // not proved, and no valid input could be run to its end
	Vacuous      = report.Vacuous      // it is proved that no input is valid
	Uncontracted = report.Uncontracted // there is no contract
)

// The ends.
const (
	Returned = report.Returned
	Exited   = report.Exited   // the program called exit
	Stopped  = report.Stopped  // see the Violation
	Rejected = report.Rejected // there was no run; see the Diagnostics
)
