// Package core is the typed language that every dialect is lowered to, and the
// only one that the machine and the prover know.
//
// A function is a list of statements over numbered variables. Expressions are
// flattened to one operation each, and control is structured as in WebAssembly:
// blocks and loops that an Exit leaves. So a 5,000-term sum or a 1,000-arm
// else-if is a long list, not a deep tree, and the order of evaluation is the
// order of the list. There are no generics: a front end makes an instance of a
// function for each use.
package core

import (
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Program is some files and all that they import, lowered.
type Program struct {
	Files *source.FileSet // every span is in it
	// Roots are the files that are reported on. File is the first, which Main belongs to.
	Roots    []*source.File
	File     *source.File
	Notation *Notation
	// Funcs holds every function that another refers to. Those of RoleDeclared
	// are in source order within each file. Link fills in the rest of the list.
	Funcs []*Func
	// Main is what running the file calls, with no arguments; nil if nothing is.
	Main *Func
	// Finish, if set, takes Main's result and does what the dialect does with
	// it, such as printing it or faulting on an unhandled error.
	Finish *Func
	Tests  []Test
	Claims []Claim
	// Refinements are those of the types that Funcs use. Link finds them.
	Refinements []*Func
}

// A Role says where a function came from.
type Role uint8

// The roles.
const (
	// RoleDeclared is a function or method as the reader wrote it, in a root or an imported file.
	RoleDeclared Role = iota
	// RoleInstance is a generic function at the types of one use.
	RoleInstance
	// RoleLocal is a lambda, a constant's initialiser or other code from the file with no report of its own.
	RoleLocal
	// RoleLibrary is code from no file. Its spans are zero, it has no Site, and it always ends.
	RoleLibrary
)

// A Func is a function. A call runs Requires, Body and Ensures in turn.
type Func struct {
	Index    int    // its place in Program.Funcs, set by Link
	Name     string // "Type.method" for a method
	ID       string // the dialect's own label for it, if it has one
	Role     Role
	Exported bool
	Imported bool        // written in a file that is no root; set by Link
	Ghost    bool        // a specification function, which only specifications call
	Generic  bool        // declared with type parameters, which are KindOpaque here
	NameSpan source.Span // of the name
	Span     source.Span // of the whole declaration

	Captures []*Var // set from the closure, never assigned
	Params   []*Var
	Result   *Var // assigned before Body ends, unless its type is unit
	Vars     []*Var

	// Requires may read Params. Ensures may also read Result and any variable
	// that every path through Body assigns; all have their values at the return.
	// Neither writes to anything outside itself.
	Requires, Ensures   []*Clause
	Measure             *Measure // a written "decreases", over Params
	EntryUses, ExitUses []*Use   // taken after Requires, and before Ensures
	Body                *Block   // an Exit from it is a return
	// Unfolding, in a library routine that loops, gives the same result as Body by calling the routine itself.
	// Only the prover reads it, and trusts it as it does a Fact.
	Unfolding  *Block
	UnrollHint int // how deep the reader asks that recursion be unrolled

	// Lemmas are functions that this one's proof may rest on though it doesn't name them.
	// The verifier sets them. None is broken, and none depends on this function.
	Lemmas []*Func

	// Endless is where a run fails that calls this function for ever: the
	// measure's site, or else one at its name. Link sets it, but not in library code.
	Endless *Site

	// Spellings has the types in Params that the function's file must write with a qualifier.
	Spellings []Spelling

	// Broken is why the function can't be run or verified: an error in it or,
	// after Link, in something it refers to. Body and clauses are then unusable.
	Broken string
	// HasContract is whether the reader wrote a requires, ensures, assert,
	// invariant or decreases. The front end sets it, on a broken function too.
	HasContract bool
}

// Reported is whether f has a place in the report of a root file.
func (f *Func) Reported() bool { return f.Role == RoleDeclared && !f.Imported }

// A Var is a parameter, a local or a temporary of one function.
type Var struct {
	Index int    // its place in Func.Vars
	Name  string // empty for a temporary
	Type  *Type
	// InOut marks a parameter whose value at the return is copied back to the
	// caller's argument, which must be a variable passed in no other InOut place.
	InOut bool
	// Ghost marks a variable that only a Hint assigns, and only specifications read.
	Ghost bool
}

// A Const is a literal operand. Its type is a scalar, a string, an empty
// sequence or a variant with no payload.
type Const struct {
	Type  *Type
	Value value.Value
}

// An Operand is a *Var or a Const.
type Operand interface{ TypeOf() *Type }

// TypeOf is the variable's type.
func (v *Var) TypeOf() *Type { return v.Type }

// TypeOf is the constant's type.
func (c Const) TypeOf() *Type { return c.Type }

// An Expr is a computation: run Code, then read Value. No Exit leaves Code.
type Expr struct {
	Code  []Stmt
	Value Operand
}

// A Test is an example written beside a function. It changes no verdict.
type Test struct {
	Of   *Func
	Span source.Span
	// Run takes no arguments and returns a record: whether the row passed, the
	// value it got, and the value it expected.
	Run *Func
}

// A Claim is a named test or a property. It changes no verdict.
type Claim struct {
	Name string
	Of   *Func // the function among whose clauses it stands, or nil
	Span source.Span
	// Run is a RoleLocal function with a contract, which no run may fail. A
	// property's parameters are the values that it is claimed of.
	Run *Func
}

// A SiteKind is a way for a run to fail, spelled as reports spell it.
type SiteKind string

// The kinds of site.
const (
	SiteRequires  SiteKind = "requires"
	SiteEnsures   SiteKind = "ensures"
	SiteAssert    SiteKind = "assert"
	SiteInvariant SiteKind = "invariant"
	SiteDivision  SiteKind = "division"
	SiteIndex     SiteKind = "index"
	SiteFault     SiteKind = "fault"
	// SiteTermination is a written measure, or a loop or function that a run never leaves.
	SiteTermination SiteKind = "termination"
)

// A Site is a place where a run can fail. Its identity is the pointer.
type Site struct {
	Kind SiteKind
	Span source.Span // of the condition, or of the operation that can fail
	// Keyword is the span of the word or tag that opens a clause; zero elsewhere.
	Keyword source.Span
	Code    string // the dialect's own name for the failure, such as "modulo_by_zero"
	Message string // the reader's own message, or the library's; may be empty
}

// A Spelling is how one file writes the literals of a type from another.
type Spelling struct {
	Type *Type
	Name string // in place of Type.Name; for a sum, what stands before a variant and its dot
}

// A Notation says how a dialect spells values as literals.
type Notation struct {
	// NamedRecords writes `Slot { start: 1 }` and not `{start: 1}`.
	NamedRecords bool
	// QualifiedVariants writes `Plan.Free` and not `Free`, for a sum with a name.
	QualifiedVariants bool
	// Exponents allows `1e300`. Without it a float is written out in full.
	Exponents bool
	// Quote writes a string literal that holds text.
	Quote func(text string) string
	// Lambda writes a function literal.
	Lambda func(params []string, body string) string
	// Prefix writes conditions as `(&& (>= a 0) ok)` and not `a >= 0 && ok`.
	Prefix bool
	// SeqLen and StringLen are formats that write the length of the operand %s,
	// with nothing imported.
	SeqLen, StringLen string
	// ByteStrings says that the length of a string counts its bytes.
	ByteStrings bool
	// Lists says that a sequence is put together with `::` and `++`, and can't be indexed.
	Lists bool
	// Choice is a format that writes a condition and the two values that it chooses between, if an expression can.
	Choice string
	// Widen is a format that converts the narrow integer %s to the usual type, if operands must have one type.
	Widen string
	// OverflowNote is a clause that says how the dialect's own runtime differs from ours on overflow, if it does.
	OverflowNote string
}
