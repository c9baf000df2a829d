package report

// A Hover is what an editor shows for the name at a place.
type Hover struct {
	Range
	Code string `json:"code"` // its declaration or type, in the dialect; a function's has its contract
	// Notes are sentences on a function's verdict, inferred invariants and proof. Code in them is in backticks.
	Notes []string `json:"notes"`
}

// A Symbol is a declaration, in the outline of a file.
type Symbol struct {
	Name     string   `json:"name"`
	Kind     string   `json:"kind"` // "function", "method", "type", "variant", "field", "constant" or "module"
	Detail   string   `json:"detail"`
	At       Range    `json:"at"`     // of the name
	Extent   Range    `json:"extent"` // of the whole declaration
	Children []Symbol `json:"children"`
}

// A Completion is a name that could be typed at a place.
type Completion struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"` // a Symbol's, or "parameter", "variable" or "keyword"
	Detail string `json:"detail"`
}

// A Navigation is all that is known of the name at a place. With no name there, it is empty.
type Navigation struct {
	Hover      *Hover  `json:"hover,omitempty"`
	Definition *Range  `json:"definition,omitempty"`
	References []Range `json:"references"` // in this file and those that it imports, the definition too
}
