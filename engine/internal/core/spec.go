package core

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Clause is one condition of a contract. A run fails at Site if it is false.
type Clause struct {
	Expr
	Site *Site
	// Hint marks a clause written in a comment, which runs as a Hint does. The
	// requires of the function called first is the exception: it is plain code
	// there, so one that overflows makes the input invalid.
	Hint bool
}

// A Measure is a written "decreases". It is evaluated at the start of each pass
// of its loop, after the invariants, or of each call of its function, after the
// requires. A run fails at Site unless, since the pass before or the nearest
// unfinished call of the same function in the same recursion, the first part
// that differs has fallen and was not negative.
//
// The dialects' own compilers never run a measure, so it runs as a Hint does
// whether or not it is commented. One that is passed over is compared with nothing.
type Measure struct {
	// Parts are integers, or values that stand for their Size.
	Parts []Expr
	Site  *Site // of kind SiteTermination
	Hint  bool  // written in a comment
}

// Hint is commented code, such as an assertion or an assignment to a ghost
// variable. It can fail, and otherwise changes no run: it has no effects, no Exit
// leaves it, and of what is outside it writes only ghost variables.
//
// It has a budget of its own, and is passed over if it overflows or uses that up.
// The ghost variables that it assigns are then unset, and whatever reads an
// unset one is passed over too.
type Hint struct{ Body []Stmt }

// Use names an instance of the lemma Func for the prover. It is never run. Code
// computes Args, and is bound by the rules of an Expr.
type Use struct {
	Code []Stmt
	Func *Func
	Args []Operand
	Span source.Span
}

// Old evaluates Expr with the parameters and the heap as they were on entry.
// Expr reads only parameters and the variables of quantifiers around it. Dst
// holds no array; see OpElements.
type Old struct {
	Dst *Var
	Expr
}

func (*Hint) isStmt() {}
func (*Use) isStmt()  {}
func (*Old) isStmt()  {}

// Hint emits what build emits as a hint.
func (b *Builder) Hint(build func()) { b.Emit(&Hint{b.Code(build)}) }

// Old is the value on entry of what build computes.
func (b *Builder) Old(build func() Operand) *Var {
	e := b.Expr(build)
	dst := b.Temp(e.Value.TypeOf())
	b.Emit(&Old{dst, e})
	return dst
}

// Use makes an instance of lemma, to Emit or to add to a function's EntryUses or ExitUses.
func (b *Builder) Use(lemma *Func, at source.Span, args func() []Operand) *Use {
	use := &Use{Func: lemma, Span: at}
	use.Code = b.Code(func() { use.Args = args() })
	return use
}

// Measure makes a measure whose parts, written at the given span, are what each of parts computes.
func (b *Builder) Measure(keyword, at source.Span, parts ...func() Operand) *Measure {
	m := &Measure{Site: &Site{Kind: SiteTermination, Span: at, Keyword: keyword}}
	for _, part := range parts {
		m.Parts = append(m.Parts, b.Expr(part))
	}
	return m
}

// HasHints reports whether f has a commented clause or statement: one that no run needs to get past.
func (f *Func) HasHints() bool {
	commented := func(c *Clause) bool { return c.Hint }
	found := slices.ContainsFunc(f.Requires, commented) || slices.ContainsFunc(f.Ensures, commented)
	f.Walk(func(s Stmt) {
		switch s := s.(type) {
		case *Hint:
			found = true
		case *Loop:
			found = found || slices.ContainsFunc(s.Invariants, commented)
		}
	})
	return found
}
