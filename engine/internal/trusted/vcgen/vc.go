// Package vcgen runs a function on unknown inputs, and writes down as logic
// what must be impossible for it never to fail.
//
// The run visits each statement once. Branches are merged into if-then-else
// terms, so the result grows with the program and not with its paths. What the
// run has got past (a requires, a check, arithmetic that didn't overflow) is a
// Fact, and a Goal may use just the facts before it. That order is what keeps a
// call that never returns, or a check that fails later, from proving anything
// about what came first.
//
// A loop or call that isn't followed is summarised: what it may change becomes
// unknown. So every real run is a model of the facts, and a goal with no model
// is proved; but a model need not be a real run, and has to be tried.
package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// A Plan says how far to look into calls and loops.
type Plan struct {
	Contracts bool  // let a proved callee's ensures stand in for its body
	Depth     int   // recursive calls to follow, one inside another
	Turns     int   // turns of a loop to follow, not counting those that are certain
	Work      int   // statements and values, after which everything is summarised
	Case      *Case // if set, only the runs of this case are described
	// Unreachable, if set, is asked before following recursion or a loop further.
	// It must say unreachable only with a checked proof.
	Unreachable func(vc *VC, at Point) (unreachable, giveUp bool)
}

// A Summary is what is known of a function when its requires holds and its
// array parameters are distinct.
type Summary struct {
	Safe bool // no run fails
	Ends bool // every run ends, if the function values in its arguments do
	// Inferred, if set, states what else is proved of every call that returns.
	Inferred func(b *logic.Builder, args []symbolic.Value, result symbolic.Value) []*logic.Term
}

// A VC is the verification conditions of one function under one plan.
type VC struct {
	Func    *core.Func
	Builder *logic.Builder
	Space   *symbolic.Space
	Params  []symbolic.Value
	Heap    *symbolic.Heap // on entry
	Measure *logic.Term    // the written one, on entry
	Result  symbolic.Value // nil if the body never returns

	Narrow     []Range // of the integer parameters to which the requires leaves few values, fewest first
	Facts      []Fact
	Valid      *Point // past the requires; nil if no run gets there
	Returned   *Point // past the ensures; likewise
	Failures   []Goal
	Overflows  []Goal
	Loops      []*Loop // the summarised ones, outer before inner
	Unseen     []Call  // summarised calls that aren't known to end
	Blind      []Call  // where a function value that may not end is called out of sight; Func is nil
	Recursions []Call  // summarised calls of recursive functions
	Draws      []Draw
	Cuts       []*logic.Term // the conditions under which a run meets a summary

	Unrolled      bool        // Plan.Turns wasn't zero
	UsedContracts bool        // Plan.Contracts made a difference
	HidesValues   bool        // a function value that may overflow, or not end, is called out of sight
	Nonlinear     source.Span // the first product or quotient of two unknowns
}

// Ends reports whether every loop and call was followed to its end, or is known to have one.
func (vc *VC) Ends() bool { return len(vc.Loops)+len(vc.Unseen)+len(vc.Blind) == 0 }

// A Point is a moment of the run: the number of facts so far, and the branches taken.
type Point struct {
	Facts int
	Path  *Path
}

// A Fact says that Claim holds wherever Guard does. It may instead hold a Group.
type Fact struct {
	Guard, Claim *logic.Term
	Source       Source
	// Lazy facts are seldom needed, and are best added only when a model breaks them.
	Lazy  bool
	Group *Group
}

// A Group holds facts that are worked out after the run but belong at one
// moment of it: a loop's invariants, or a quantifier's instances.
type Group struct{ Facts []Fact }

// A Source says where a fact comes from, for explanations.
type Source struct {
	Kind SourceKind
	Span source.Span
	Of   *core.Func // whose clause it is
}

// A SourceKind is a reason to believe a fact.
type SourceKind uint8

// The kinds of source.
const (
	FromMeaning  SourceKind = iota // of an operation, a type or the library
	FromClause                     // a clause or check that the run got past
	FromRequires                   // the function's own
	FromNoOverflow
	FromInference // an inferred invariant of the loop at Span
	FromSummary   // an inferred fact about the result of the call at Span
)

// A Goal is proved by showing that Bad is false at Point.
type Goal struct {
	Point
	Bad   *logic.Term
	Place core.Place
	Span  source.Span
	// Gap is set if Bad stands for a failure that the prover couldn't look for.
	Gap *symbolic.Origin
	// Inherited marks an overflow inside a callee that has a report of its own.
	Inherited bool
}

// A Loop is a summarised loop, seen at the start of an arbitrary turn.
type Loop struct {
	Stmt   *core.Loop
	Span   source.Span // in the reader's text, even for library code
	Call   *core.Call  // in the function itself, that the loop runs under; nil if it is the function's own
	Origin *symbolic.Origin
	Ends   bool // known already

	Entry Point
	Back  *Point // the end of a turn that goes round again; nil if none does
	State []Change
	// Context holds the quantities in scope that the loop doesn't change.
	Context    []*logic.Term
	Invariants *Group      // for inference to fill; true at the start of every turn
	Body       int         // the index of the first fact after Invariants
	Measure    *logic.Term // the written one
	// Positions are unknowns from later in the run at which some sequence is read.
	// Nothing up to Back constrains them, so what is proved of the loop at one of
	// them is proved at every position: an invariant can say "for all" without
	// a quantifier. State includes the elements at these positions.
	Positions []*logic.Term

	done      int // the clock at Back
	sequences []sequenceChange
	picks     *Group // where trackPicks says that its variables came from
}

// A Change is one leaf of a variable that a loop assigns.
type Change struct {
	Entry, Head, Next *logic.Term // before the loop, at the start of a turn, and at its end
	Quantity          bool
}

// A Call is a summarised call.
type Call struct {
	Point
	Func   *core.Func
	Args   []symbolic.Value
	Result symbolic.Value // of one of the Recursions
	Span   source.Span    // of the call in the function itself that it is, or runs under
}

// A Draw is a value read from outside the program.
type Draw struct {
	Effect *core.Effect
	When   *logic.Term
	Value  symbolic.Value
}
