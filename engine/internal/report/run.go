package report

// An End says how a run finished.
type End string

// The ends.
const (
	Returned End = "returned"
	Exited   End = "exited"   // the program called exit
	Stopped  End = "stopped"  // see the Violation
	Rejected End = "rejected" // there was no run; see the Diagnostics
)

// A RunResult is what one run did.
type RunResult struct {
	Path        string       `json:"path"`
	Dialect     Dialect      `json:"dialect"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	End         End          `json:"end"`
	Output      string       `json:"output"`
	ErrorOutput string       `json:"errorOutput,omitempty"` // what it printed to standard error
	// Value is the result as a source literal, unless it is unit. AILANG also
	// prints the value of main, so there it ends the Output too.
	Value     string     `json:"value,omitempty"`
	ExitCode  int        `json:"exitCode"` // what the program passed to exit, else 0
	Violation *Violation `json:"violation,omitempty"`
}

// A ReplayResult compares a recorded run with a second one that read its tape.
type ReplayResult struct {
	// Run is the recorded run. If it was Rejected, the rest is empty.
	Run       RunResult `json:"run"`
	Identical bool      `json:"identical"`
	// Difference says where the two runs part, if they do.
	Difference string       `json:"difference,omitempty"`
	Events     []Event      `json:"events"` // the first 1,000; the tape has them all
	Counts     []EventCount `json:"counts"` // of each kind that occurs, in order of first use
	Tape       string       `json:"tape"`   // the recording, for RunOptions.Tape
}

// An EventCount is how many events of one kind a run recorded.
type EventCount struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}
