package report

// A TraceWindow is some steps of a run.
type TraceWindow struct {
	StopKind    string       `json:"stopKind,omitempty"` // of the run's Violation, if it has one
	StopMessage string       `json:"stopMessage,omitempty"`
	Total       int          `json:"total"` // steps in the whole run; 0 if there was none
	Snapshots   []Snapshot   `json:"snapshots"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// A Snapshot is a run as it stands after one step.
type Snapshot struct {
	Note        `json:"step"`
	Comparisons []Comparison `json:"comparisons"`         // those that a false clause made
	Operands    []Argument   `json:"operands"`            // of an operation that stopped the run
	Witnesses   []Argument   `json:"witnesses,omitempty"` // the values that decided a false clause's quantifiers
	Figures     []Figure     `json:"figures,omitempty"`
	// ClauseCall is the outermost call under way that a clause made, if any. It has only its Start and End.
	ClauseCall *StackCall `json:"clauseCall,omitempty"`
	// Notes are the latest that happened at each place in the innermost call, oldest first.
	Notes     []Note      `json:"notes"`
	Variables []Argument  `json:"variables"` // of the innermost call, as last assigned
	Stack     []StackCall `json:"stack"`     // innermost first
}

// A Note is one step in the program's own words.
type Note struct {
	// Kind is "call", "assign", "branch", "guard", "arm", "turn", "effect", "return", "stop", or a clause's keyword.
	Kind string `json:"kind"`
	Range
	Code  string `json:"code"`  // the call, variable, condition or operation
	Value string `json:"value"` // what that gave; of a call, its arguments by name
	Old   bool   `json:"old"`   // whether it is left from an earlier turn of a loop
}

// A Comparison is one with its two sides, in the order in which they were written.
type Comparison struct {
	Code     string      `json:"code"`
	Operator string      `json:"operator"`
	Sides    [2]Argument `json:"sides"` // a side has no name if it is a constant
	Holds    bool        `json:"holds"`
}

// A StackCall is a call under way.
type StackCall struct {
	Call    string `json:"call"`
	File    string `json:"file,omitempty"`    // as in a Range
	Line    int    `json:"line"`              // how far it has got
	Start   int    `json:"start"`             // the number of its first step
	End     int    `json:"end,omitempty"`     // that of its return, if known
	Omitted int    `json:"omitted,omitempty"` // calls left out after this one
}
