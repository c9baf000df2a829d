// Package report holds the results that every surface shows: the Go API, JSON, the
// terminal, the page and the editors. They are plain data, and point into no program.
//
// Package engine exports most of these types under the same names, so a field may be
// added and never changed.
package report

// Version is the version of the JSON form of a Report. Fields may be
// added within a version, and none is ever changed.
const Version = 1

// A Report is the verdicts on some files.
type Report struct {
	Version int    `json:"version"`
	Files   []File `json:"files"`
}

// A File is the verdicts on one program.
type File struct {
	Path        string       `json:"path"`
	Dialect     Dialect      `json:"dialect"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	Functions   []Function   `json:"functions"`
	// Planned lists every function of the file. Only the report on unfinished work has it.
	Planned []Heading `json:"planned,omitempty"`
}

// A Heading tells one function of a file from the others.
type Heading struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Doing says what is being tried on a slow function that has no verdict yet, such as "looking for invariants".
	Doing string `json:"doing,omitempty"`
}

// A Dialect is one of the languages that proviso reads.
type Dialect string

// The dialects.
const (
	AILANG Dialect = "ailang"
	Ingle  Dialect = "ingle"
	Calor  Dialect = "calor"
)

// A Range is a stretch of source. Lines and columns count from 1, columns in
// code points, and the end is just past the last character.
type Range struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
	// File is the path of the imported file that it is in. It is empty for the file reported on.
	File string `json:"file,omitempty"`
}

// A Diagnostic is an error or a warning about a program's text.
type Diagnostic struct {
	Severity string `json:"severity"` // "error" or "warning"
	Code     string `json:"code"`
	Message  string `json:"message"`
	Range
	Hint string `json:"hint"`
}

// A Status is a verdict on a function or on one of its obligations.
type Status string

// The statuses. A valid input is one on which the requires clauses are true.
const (
	Proved       Status = "proved"       // no valid input makes a run fail, and the proof was checked
	Refuted      Status = "refuted"      // a valid input was run, and failed
	Tested       Status = "tested"       // not proved, but some valid inputs ran clean
	Unknown      Status = "unknown"      // not proved, and no valid input could be run to its end
	Vacuous      Status = "vacuous"      // it is proved that no input is valid
	Uncontracted Status = "uncontracted" // there is no contract
)

// A Function is the verdict on one function: the worst of its obligations'.
type Function struct {
	Name        string       `json:"name"`
	Line        int          `json:"line"`
	Status      Status       `json:"status"`
	Reason      string       `json:"reason,omitempty"`  // why it is tested, unknown or vacuous
	Assumes     string       `json:"assumes,omitempty"` // what its proof takes for granted: that some arrays are different ones
	Cases       int          `json:"cases,omitempty"`   // valid inputs that ran clean, when tested
	Runs        *Runs        `json:"runs,omitempty"`    // if the fuzzer was needed
	Obligations []Obligation `json:"obligations"`
	Warnings    []Warning    `json:"warnings"`
	Invariants  []Invariant  `json:"invariants,omitempty"`
	Tests       []Test       `json:"tests,omitempty"`
	Why         *Explanation `json:"why,omitempty"` // the proof that it is vacuous, on request
}

// Runs counts the inputs that the fuzzer tried, by how each ended.
type Runs struct {
	Clean      int  `json:"clean"`
	Invalid    int  `json:"invalid"` // turned away by the requires clauses
	Overflowed int  `json:"overflowed"`
	Exited     int  `json:"exited"`
	Limited    int  `json:"limited"`    // out of steps, memory, output or call depth
	Exhaustive bool `json:"exhaustive"` // whether every valid input was among them
	// Unreached lists the branches that no test took.
	Unreached []Branch `json:"unreached,omitempty"`
}

// A Branch is one way for a condition, or a pattern's match, to come out.
type Branch struct {
	Range
	Condition string `json:"condition"`
	When      bool   `json:"when"`
}

// An Obligation is one place where a run could fail.
type Obligation struct {
	// Kind is "ensures", "assert", "invariant", "requires" (a callee's),
	// "division", "index", "fault", "call" (a failure inside a callee) or "termination".
	Kind string `json:"kind"`
	Range
	Condition      string          `json:"condition"`
	Callee         string          `json:"callee,omitempty"` // for "requires" and "call"
	Status         Status          `json:"status"`
	Reason         string          `json:"reason,omitempty"` // what stood in the way of a proof
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	// Suggestion is a condition that, as one more requires, is proved to remove the counterexample
	// and to leave some input valid. For a failure inside a requires, it goes before the others.
	Suggestion string       `json:"suggestion,omitempty"`
	Edits      []Edit       `json:"edits,omitempty"` // that suggestion and any others, best first
	Why        *Explanation `json:"why,omitempty"`   // the proof, on request
}

// An Edit is a suggestion that an editor can apply.
type Edit struct {
	Kind    string   `json:"kind"` // "requires", "ensures", "invariant", "decreases" or "lemma"
	Title   string   `json:"title"`
	Code    string   `json:"code"`    // the clause or lemma, as the dialect writes it
	Changes []Change `json:"changes"` // in order, and none overlapping
}

// A Change replaces the text of a range, which may be empty.
type Change struct {
	Range
	Text string `json:"text"`
}

// A Counterexample is the simplest valid input found to fail. It has been run.
// Values are spelled as source literals.
type Counterexample struct {
	Call      string     `json:"call"`
	Args      []Argument `json:"args"`
	Result    string     `json:"result,omitempty"` // if the body returned
	FoundBy   string     `json:"foundBy"`          // "prover" or "fuzzer"
	Events    []Event    `json:"events,omitempty"` // what the run read from outside, in order
	Tape      string     `json:"tape,omitempty"`   // those events, for RunOptions.Tape
	Violation Violation  `json:"violation"`

	Changed   []Argument `json:"changed,omitempty"`   // the final values of the parameters that the call changed
	Witnesses []Argument `json:"witnesses,omitempty"` // the values that decided the false condition's quantifiers
	// When and Locals are for an invariant, an assertion or a loop that doesn't end, in the function that it is in.
	When    string     `json:"when,omitempty"` // such as "on entry to the loop" or "in pass 3 of the loop"
	Locals  []Argument `json:"locals,omitempty"`
	Skipped []string   `json:"skipped,omitempty"` // calls of unknown code that the run passed over
	// Wrapped is arithmetic in the requires that wraps around, so that the input is valid though it may not look it.
	Wrapped string `json:"wrapped,omitempty"`
}

// An Argument is a parameter's value, or another variable's.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// SameAs names an earlier parameter that was passed this very array, if any.
	SameAs string `json:"sameAs,omitempty"`
}

// An Event is one value that a run read from outside the program.
type Event struct {
	Kind    string `json:"kind"`              // such as "random", "clock" or "read_line"
	Subject string `json:"subject,omitempty"` // the path, variable or call that was asked about
	File    string `json:"file,omitempty"`    // as in a Range
	Line    int    `json:"line"`
	Value   string `json:"value"`
}

// A Violation is where and why a run stopped short.
type Violation struct {
	// Kind is an obligation's kind other than "call", or "overflow", or "limit",
	// or "tape" when a run parts from the recording that it plays.
	Kind    string `json:"kind"`
	Message string `json:"message"`
	File    string `json:"file"` // never empty for a file with a path, unlike the Range's own
	Range
	Function  string     `json:"function"`
	Condition string     `json:"condition"`
	Args      []Argument `json:"args"`             // of Function
	Result    string     `json:"result,omitempty"` // of Function, in an ensures
	Route     []Frame    `json:"route"`            // the calls under way, innermost first
}

// A Frame is a call under way, and the line it had reached.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file,omitempty"` // as in a Range
	Line     int    `json:"line"`
	Omitted  int    `json:"omitted,omitempty"` // calls left out after this one, from a very long route
}

// A Warning is a risk that changes no status.
type Warning struct {
	// Kind is "overflow", "noreturn" or "termination" or, in a function with no
	// contract, "division", "index", "requires", "fault" or "call".
	Kind string `json:"kind"`
	Range
	Message    string  `json:"message"`
	Witness    string  `json:"witness,omitempty"`    // a call that was run and shows it; without one it is merely unproved
	Events     []Event `json:"events,omitempty"`     // what the witness read from outside
	Tape       string  `json:"tape,omitempty"`       // those events, for RunOptions.Tape
	Suggestion string  `json:"suggestion,omitempty"` // as in an Obligation
	Edits      []Edit  `json:"edits,omitempty"`
}

// An Invariant is a fact about a loop that the prover found and used.
type Invariant struct {
	File      string `json:"file,omitempty"` // as in a Range
	Line      int    `json:"line"`
	Condition string `json:"condition"`
}

// A Test is the result of an example row written beside a function.
type Test struct {
	Line     int    `json:"line"`
	Row      string `json:"row"`
	Passed   bool   `json:"passed"`
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"` // a value, or why the run stopped
}

// An Explanation is a checked proof, in the reader's own names.
type Explanation struct {
	Assumptions []string `json:"assumptions"` // those that the proof uses
	Steps       []Step   `json:"steps"`
	Omitted     int      `json:"omitted,omitempty"` // steps left out to keep it short
}

// A Step is one line of an Explanation, Depth cases deep.
type Step struct {
	Depth int    `json:"depth"`
	Text  string `json:"text"`
	// Role is "induction" (which it opens), "case", "goal" (what is left to show), "hypothesis" (a use of an induction's) or empty.
	Role string `json:"role,omitempty"`
}
