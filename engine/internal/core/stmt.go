package core

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Stmt is one step of a function. Each reads all its operands before it writes.
type Stmt interface{ isStmt() }

// Assign computes one operation into Dst.
type Assign struct {
	Dst  *Var
	Op   Op
	Args []Operand
	N    int   // the field or variant, for the operations that name one
	Site *Site // set just when the operation can fail; see Op.CanFail
	Span source.Span
}

// Store writes Value to a part of Var: `v.f[i].g = x`. It checks the steps of
// Path from the left. A KindArray step writes to the shared storage and leaves
// Var as it was.
type Store struct {
	Var   *Var
	Path  []Step // not empty
	Value Operand
	Span  source.Span
}

// A Step selects an element if Index is set, else a record's field.
type Step struct {
	Field int
	Index Operand // any integer type
	Site  *Site   // of a bad index; nil for a cell
}

// Call runs a function: Func, or else the function value Closure. A function
// value has no InOut parameter.
type Call struct {
	Dst     *Var
	Func    *Func
	Closure Operand
	Args    []Operand
	Span    source.Span
}

// MakeClosure makes a function value, copying Captures to Func.Captures.
type MakeClosure struct {
	Dst      *Var
	Func     *Func
	Captures []Operand
	Span     source.Span
}

// Apply runs a primitive of a dialect's library.
type Apply struct {
	Dst  *Var
	Prim *Prim
	Args []Operand
	Span source.Span
}

// A Prim is a library function written in Go. It is pure and total: the front
// end checks whatever could fail before applying it. The prover knows only that
// equal arguments give equal results, and whatever Facts follow the Apply.
// Its identity is the pointer.
type Prim struct {
	Name string // as the reader knows it, for "not proved" reasons
	// Eval must not change its arguments. It may return them or their parts.
	Eval func(args []value.Value) value.Value
	// Size bounds the result in bytes or elements. It is needed only if that can
	// be far more than the arguments' own size, so that the machine can stop first.
	Size func(args []value.Value) int64
	// Meaning tells the prover more of the few that it has rules for. A wrong one is a wrong PROVED.
	Meaning Meaning
}

// A Meaning is what a primitive computes. Positions in strings count bytes.
type Meaning uint8

// The meanings. The zero value says nothing.
const (
	MeansByte       Meaning = iota + 1 // (s, i) the byte at i, which lies in s
	MeansBytes                         // (s, lo, hi) the bytes from lo up to hi, which lie in order in s
	MeansPrefix                        // (s, part) whether s starts with part
	MeansSuffix                        // (s, part) whether s ends with part
	MeansOccurs                        // (s, part, i) whether s holds part at i
	MeansOffset                        // (s, n) where character n starts, or else the length; n isn't negative
	MeansWellFormed                    // (s) true of every string that a run holds, and perhaps of no other

	MeansSame // (x, y) whether they are one value, bit for bit
	// MeansPosition is of (items, key): where the first item that == key is, or -1. Items of another type than key's are records, and their first fields count.
	MeansPosition
	// MeansWritten is of (before, after, key, held), and of a value too if held is true of a map. It is whether a search of after
	// finds key just if held, with that value, and finds for every other key what a search of before does.
	MeansWritten

	MeansGrowth   // (x) of a float: a greater one gives no less, where neither gives a NaN
	MeansRounding // (x) likewise, and a whole number gives itself
)

// SearchName names a primitive with MeansPosition, and its results in the prover. No program can use it.
const SearchName = "key search"

// Fact tells the prover something true of the library, such as the length of a
// primitive's result. A wrong one is a wrong PROVED, so tests run the machine
// with Facts checked; otherwise it skips them. Its code never fails or overflows.
type Fact struct{ Expr }

// Check fails the run at Site unless Cond is true.
type Check struct {
	Cond Operand
	Site *Site
}

// Overflow cuts the run short, as an overflow, if Cond is true. It is for
// library functions that overflow in a way that no operation does.
type Overflow struct {
	Cond Operand
	Span source.Span
}

// If runs one of two lists.
type If struct {
	Cond       Operand
	Then, Else []Stmt
	Span       source.Span // of the condition; zero if the reader wrote none
}

// Block runs Body, which an Exit may leave early.
type Block struct{ Body []Stmt }

// Exit leaves an enclosing block. It is return, break, continue and the end of a match arm.
type Exit struct{ From *Block }

// Loop checks Invariants and runs Body, again and again, until an Exit leaves
// a block around it. A loop with a counter tests it at the start of Body and
// steps it at the end, so the invariants are also checked on the final count.
type Loop struct {
	Invariants []*Clause
	Measure    *Measure
	Body       []Stmt
	Span       source.Span // of the header
	// Endless is where a run fails that never leaves the loop: the measure's
	// site, or else one at the header. Link sets it, unless Span is zero.
	Endless *Site
}

// Quantify sets Dst to whether Body is true for all, or for some, Var with
// Lo <= Var < Hi. It counts up, and stops at the first value that decides. Var,
// Lo and Hi are I64. Body writes to nothing outside itself. A counterexample's
// witness is Var if that has a name, and else the first named variable that Body assigns.
type Quantify struct {
	Dst    *Var
	Exists bool
	Var    *Var
	Lo, Hi Operand
	Body   Expr
	Span   source.Span
}

// Effect touches the world outside the program, or a channel.
type Effect struct {
	Dst  *Var
	Kind EffectKind
	Args []Operand
	Prim *Prim  // the stand-in, for EffectForeign
	Name string // as the reader knows the call, for EffectAny and EffectUnknown
	// Changes are the variables that an EffectUnknown is handed by reference. They are among Args too.
	Changes []*Var
	Site    *Site // set for the kinds that can fault
	Span    source.Span
}

// Skippable reports whether s is an unknown call that the machine passes over:
// its result is unused, and it is handed nothing that it could change or call.
func (s *Effect) Skippable() bool {
	mutable := func(t *Type) bool { return t.Kind == KindArray || t.Kind == KindChannel || t.Kind == KindFunc }
	return s.Kind == EffectUnknown && s.Dst.Type.Kind == KindUnit && len(s.Changes) == 0 &&
		!slices.ContainsFunc(s.Args, func(x Operand) bool { return x.TypeOf().Contains(mutable) })
}

// Nursery runs Body, then the tasks that it spawned, on the serial scheduler.
// An Exit out of Body drops them unrun.
type Nursery struct {
	Body []Stmt
	Site *Site // of a deadlock, or too many tasks or nurseries
}

// Spawn queues a call in the innermost Nursery around it. The result is
// dropped, and InOut parameters are not copied back.
type Spawn struct{ Call *Call }

func (*Assign) isStmt()      {}
func (*Store) isStmt()       {}
func (*Call) isStmt()        {}
func (*MakeClosure) isStmt() {}
func (*Apply) isStmt()       {}
func (*Fact) isStmt()        {}
func (*Check) isStmt()       {}
func (*Overflow) isStmt()    {}
func (*If) isStmt()          {}
func (*Block) isStmt()       {}
func (*Exit) isStmt()        {}
func (*Loop) isStmt()        {}
func (*Quantify) isStmt()    {}
func (*Effect) isStmt()      {}
func (*Nursery) isStmt()     {}
func (*Spawn) isStmt()       {}
