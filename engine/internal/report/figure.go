package report

// A Figure is what a picture shows of one array, list or tree at one step of a run.
type Figure struct {
	// Kind is "array", "grid" (an array of arrays) or "list", which have Rows,
	// or "chain" (a list of the program's own type) or "tree", which have Nodes.
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Aliases  []string `json:"aliases,omitempty"` // other names for the very same array
	Function string   `json:"function"`          // that Name belongs to
	// Outer is set if the name is a caller's: the innermost call has only a part of the whole, or nothing to draw.
	Outer bool `json:"outer,omitempty"`

	Height int    `json:"height,omitempty"` // of a grid, in rows
	Rows   []Row  `json:"rows,omitempty"`   // in order; of a tall grid, only some
	Nodes  []Node `json:"nodes,omitempty"`  // level by level

	Pointers []Pointer   `json:"pointers,omitempty"`
	Marks    []Mark      `json:"marks,omitempty"`
	Claims   []CellClaim `json:"claims,omitempty"`
}

// A Row is an array or a list, or one row of a grid.
type Row struct {
	At     int    `json:"at"`
	Length int    `json:"length"`
	Cells  []Cell `json:"cells"` // in order; of a long row, only some
}

// A Cell is one element.
type Cell struct {
	At   int    `json:"at"`
	Text string `json:"text"`
}

// A Node is a part of a recursive value.
type Node struct {
	// Kind is "node", "empty" (a leaf that holds nothing), "more" (in place of what is left out) or "again" (an object that is drawn already).
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Parent int    `json:"parent"`          // -1 for the root
	Field  string `json:"field,omitempty"` // of the parent
	Same   int    `json:"same"`            // of "again": the node that it is
}

// A Pointer is a variable that holds a position, or a part of a list or a tree.
type Pointer struct {
	Name  string `json:"name"`
	At    int    `json:"at"`              // a cell, which may be out of range, or a node
	IsRow bool   `json:"isRow,omitempty"` // whether it is a row of a grid instead
}

// A Mark singles out a cell or a node.
type Mark struct {
	// Kind is "read" or "written" (since the step before), "witness" (of an exists), "breaks" (a clause) or "outside" (a bad index).
	Kind string `json:"kind"`
	Row  int    `json:"row"`
	At   int    `json:"at"`
}

// A CellClaim is a clause about a range of cells, as it was last checked.
type CellClaim struct {
	Kind      string    `json:"kind"` // the clause's keyword
	Code      string    `json:"code"`
	Place     int       `json:"place"` // its rank among the function's claims, which never changes
	Holds     bool      `json:"holds"`
	Stale     bool      `json:"stale,omitempty"` // whether something that it reads has been assigned since
	Stretches []Stretch `json:"stretches,omitempty"`
}

// A Stretch is the cells from one up to another, which is left out. A claim's may overlap.
type Stretch struct {
	Name string `json:"name,omitempty"` // of the quantifier's variable
	Row  int    `json:"row"`
	From int    `json:"from"`
	To   int    `json:"to"`
}
