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
//
// No run has to get past a hint, and none past an induction hypothesis. What those
// give rests on a Premise, and the gate withholds it until the premise is proved.
package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A term is any value of the program: an integer, a condition, a record and so on.
type term = *logic.Term

// Ranges say which integers a function is run on.
type Ranges uint8

// The ranges. What is proved with one holds with those before it.
const (
	// Machine is the real program: values have their widths, and an overflow stops the run.
	Machine Ranges = iota
	// Fitted is unbounded arithmetic, on arguments whose numbers and lengths fit their types.
	Fitted
	// Unbounded is unbounded arithmetic on any arguments.
	Unbounded
)

// A Plan says how far to look into calls and loops. Every plan gives sound conditions.
type Plan struct {
	Ranges    Ranges
	Contracts bool  // let a proved callee's ensures stand in for its body
	Facts     bool  // let what the library states of a routine stand in for its loop
	Depth     int   // recursive calls to follow, one inside another
	Nesting   int   // if set, how deep to follow the calls of functions that are known to return
	Turns     int   // turns of a loop to follow, not counting those that are certain
	Work      int   // statements and values, after which everything is summarised
	Case      *Case // if set, only the runs of this case are described
	// Unreachable, if set, is asked before following recursion or a loop further.
	// Each point that it calls unreachable is one of VC.Pruned.
	Unreachable func(vc *VC, at Point) (unreachable, giveUp bool)
}

// A Summary is what is known of a function where its requires holds, and its
// arguments of pure function types always return and never fail.
type Summary struct {
	Safe bool // no run fails
	Ends bool // every run ends, if the function values in its arguments do
	// Total is the widest ranges on which it is safe and always returns. Machine says nothing.
	Total Ranges
	// Result holds the integer that any run returns.
	Result logic.Interval
	// Assumed marks an induction hypothesis. Whatever uses it rests on a Premise.
	Assumed bool
}

// A VC is the verification conditions of one function under one plan.
type VC struct {
	*Generator
	Func   *core.Func
	Plan   Plan
	Params []term
	Keys   []term // what the Formals of a recursive function stand for
	Heaps  Heaps  // on entry
	Result term   // nil if the body never returns

	Returns  logic.Interval // holds the Result of every run, if that is an integer
	Bounds   *logic.Bounds  // what the requires says of single numbers
	Measure  []term         // the written one, on entry
	Facts    []Fact
	Premises []*Premise
	Valid    *Point // past the requires; nil if no run gets there
	Returned *Point // past the ensures; likewise

	Failures    []Goal
	Overflows   []Goal
	Pruned      []Question // nothing follows from the VC unless these are proved
	Loops       []*Loop    // the summarised ones, outer before inner
	Unseen      []Call     // summarised calls that aren't known to end
	Blind       []Call     // where a run may fail to return in a way that can't be looked into; Func is nil
	Conditional []*Premise // that some calls end rests on these
	Recursions  []Call     // summarised calls of recursive functions, once they have returned
	Draws       []Draw
	Cuts        []term         // the conditions under which a run meets a summary
	Unknowns    []*core.Effect // calls of code that we don't have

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

// A Fact says that Claim holds wherever Guard does, if its Premise stands.
type Fact struct {
	Guard, Claim term
	Premise      *Premise // nil if it needs none
	Source       Source
	Lazy         bool // advice to the search: it is seldom needed
	inner        bool // about one position of a quantifier
}

// Term is the fact as one condition.
func (f *Fact) Term(b *logic.Builder) term { return b.Implies(f.Guard, f.Claim) }

// A Premise is something that some facts rest on. It stands if all its parts do.
type Premise struct {
	Goals  []Question
	Rests  []*Premise // which may rest on it in turn
	Callee *core.Func // is as its Assumed summary says
	Span   source.Span
}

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
	FromMeaning  SourceKind = iota // of an operation or the library
	FromType                       // a machine range
	FromClause                     // a clause or check that the run got past
	FromRequires                   // the function's own
	FromNoOverflow
	FromUse       // of the lemma Of
	FromInference // a guessed invariant of the loop at Span
	FromSummary   // a guessed fact about the result of the call at Span
)

// A Question is answered by showing that Bad is false at Point.
type Question struct {
	Point
	Bad term
}

// Conds lists what a run would have to meet.
func (q Question) Conds() []term { return append(q.Path.Implied(), q.Bad) }

// A Goal is one way to fail, or to overflow.
type Goal struct {
	Question
	Premise *Premise // that must stand as well, if any
	Place   core.Place
	Span    source.Span
	// Gap is set if Bad stands for a failure that the prover couldn't look for.
	Gap *Origin
	// Inherited marks an overflow inside a callee that has a report of its own.
	Inherited bool
}

// A Loop is a summarised loop, seen at the start of an arbitrary turn.
type Loop struct {
	Stmt *core.Loop
	Span source.Span // in the reader's text, even for library code
	Call *core.Call  // in the function itself, that the loop runs under; nil if it is the function's own
	Born int32       // of the unknowns of its State; older ones are the same on every turn
	Ends bool        // known already

	Entry   Point
	Back    *Point // the end of a turn that goes round again; nil if none does
	State   []Change
	Context []Leaf // what is in scope that the loop doesn't change
	Measure []term // the written one

	// Func is the function that the loop is written in. Its variables, by index, and the
	// arrays hold Vars and Heaps at the start of a turn. These only put names to terms.
	Func  *core.Func
	Vars  []term
	Heaps Heaps
}

// A Leaf is a value that is no record.
type Leaf struct {
	Name string
	Type *core.Type
	Term term
}

// A Change is one leaf that a loop assigns. Its Term is the unknown that stands for it at the start of a turn.
type Change struct {
	Leaf
	Entry, Next term // before the loop, and at the end of a turn
}

// A Call is a summarised call.
type Call struct {
	Point
	Func    *core.Func
	Keys    []term // for the Formals of Func
	Results []term // likewise, in one of the Recursions
	Span    source.Span
	Valid   bool // whether the function values in its arguments are ones that Func is proved for
	Fits    term // in a Fitted Definition, whether that speaks of these arguments too; else nil
}

// A Draw is a value read from outside the program.
type Draw struct {
	Effect      *core.Effect
	When, Value term
}

// An Origin says where an unknown came from.
type Origin struct {
	// Gap says what the prover couldn't see through, if the unknown stands for
	// that and not for an input. It is a clause such as "`hash` isn't modelled".
	Gap  string
	Span source.Span
	born int32
}
