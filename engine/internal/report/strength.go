package report

// A StrengthReport is what became of small changes to some files' code.
type StrengthReport struct {
	Version int        `json:"version"`
	Files   []Strength `json:"files"`
}

// A Strength is the findings on one file so far.
type Strength struct {
	Path        string            `json:"path"`
	Dialect     Dialect           `json:"dialect"`
	Diagnostics []Diagnostic      `json:"diagnostics"`
	Total       int               `json:"total"` // changes planned
	Done        int               `json:"done"`  // changes tried
	Functions   []StudiedFunction `json:"functions"`
}

// A StudiedFunction is what has become of the changes to one function.
type StudiedFunction struct {
	Name           string     `json:"name"`
	Line           int        `json:"line"`
	Status         Status     `json:"status"`                   // of the original
	Counterexample string     `json:"counterexample,omitempty"` // the failing call of an original that is refuted
	Skipped        string     `json:"skipped,omitempty"`        // why no change was made, if none was
	Caught         int        `json:"caught"`
	Survivors      []Survivor `json:"survivors"`
	Omitted        int        `json:"omitted,omitempty"` // changes left out because there are too many
}

// A Survivor is a change that meets the file's contracts and yet alters what the program does.
type Survivor struct {
	Kind string `json:"kind"`
	Range
	Replacement string `json:"replacement"` // for the text of the range
	Before      string `json:"before"`      // the line without the change
	After       string `json:"after"`       // and with it
	// Status is Proved if every contract that the change can affect is still proved, else Tested.
	Status Status `json:"status"`
	Difference
}

// A Difference is a valid input on which two versions of a program differ.
type Difference struct {
	Call     string     `json:"call"`
	Args     []Argument `json:"args"`
	Events   []Event    `json:"events,omitempty"` // what both runs read from outside
	Original string     `json:"original"`         // the result, with any arguments that the call writes to
	Changed  string     `json:"changed"`
}
