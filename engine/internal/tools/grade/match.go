package grade

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A matcher tells whether code from two programs is the same, but for the names
// of its variables. A function that the file declares is matched by its name, and has
// to be compared in its own right, unless the match is deep. Any other, such as a
// lambda, a constant's initialiser or a library function, is matched by its code.
//
// Invariants, measures and other hints are left out: they help a proof, and change no result.
type matcher struct {
	vars, reverse map[*core.Var]*core.Var
	blocks        map[*core.Block]*core.Block
	// assumed holds the pairs of functions and of types under comparison, which ends recursion.
	assumed map[[2]any]bool
	deep    bool
}

// newMatcher starts a comparison of code inside f and g, and reports whether their signatures match.
func newMatcher(f, g *core.Func, assumed map[[2]any]bool, deep bool) (*matcher, bool) {
	m := &matcher{map[*core.Var]*core.Var{}, map[*core.Var]*core.Var{}, map[*core.Block]*core.Block{}, assumed, deep}
	return m, f.Generic == g.Generic && slices.EqualFunc(f.Params, g.Params, m.variable) &&
		slices.EqualFunc(f.Captures, g.Captures, m.variable) && m.variable(f.Result, g.Result)
}

func sameSignature(f, g *core.Func) bool {
	_, same := newMatcher(f, g, map[[2]any]bool{}, false)
	return same
}

func sameBody(f, g *core.Func) bool {
	m, same := newMatcher(f, g, map[[2]any]bool{}, false)
	return same && m.stmt(f.Body, g.Body)
}

// sameThroughout compares f and g, and all that they call.
func sameThroughout(f, g *core.Func) bool {
	return (&matcher{assumed: map[[2]any]bool{}, deep: true}).function(f, g)
}

// sameClause compares a clause of f with one of g.
func sameClause(f, g *core.Func, a, b *core.Clause) bool {
	m, same := newMatcher(f, g, map[[2]any]bool{}, true)
	m.assume(f, g)
	return same && m.clause(a, b)
}

func (m *matcher) assume(a, b any) (already bool) {
	already, m.assumed[[2]any{a, b}] = m.assumed[[2]any{a, b}], true
	return already
}

func (m *matcher) function(f, g *core.Func) bool {
	switch {
	case f == nil || g == nil:
		return f == g
	case !m.deep && (f.Reported() || g.Reported()):
		return f.Reported() == g.Reported() && f.Name == g.Name
	case m.assume(f, g):
		return true
	}
	inner, same := newMatcher(f, g, m.assumed, m.deep)
	return same && slices.EqualFunc(f.Requires, g.Requires, inner.clause) && inner.stmt(f.Body, g.Body)
}

func (m *matcher) typ(a, b *core.Type) bool {
	if a == b || m.assume(a, b) {
		return true
	}
	fields := func(x, y []core.Field) bool {
		return slices.EqualFunc(x, y, func(x, y core.Field) bool { return x.Name == y.Name })
	}
	variant := func(x, y core.Variant) bool { return x.Name == y.Name && fields(x.Fields, y.Fields) }
	return a.Kind == b.Kind && a.Bits == b.Bits && a.Signed == b.Signed && a.Encoding == b.Encoding &&
		fields(a.Fields, b.Fields) && slices.EqualFunc(a.Variants, b.Variants, variant) &&
		m.function(a.Refinement, b.Refinement) && slices.EqualFunc(a.Parts(), b.Parts(), m.typ)
}

func (m *matcher) variable(a, b *core.Var) bool {
	if m.vars[a] != nil || m.reverse[b] != nil {
		return m.vars[a] == b
	}
	m.vars[a], m.reverse[b] = b, a
	return a.InOut == b.InOut && m.typ(a.Type, b.Type)
}

func (m *matcher) operand(a, b core.Operand) bool {
	switch a := a.(type) {
	case *core.Var:
		b, ok := b.(*core.Var)
		return ok && m.variable(a, b)
	case core.Const:
		b, ok := b.(core.Const)
		return ok && a.Value.N == b.Value.N && a.Value.Text() == b.Value.Text() && m.typ(a.Type, b.Type)
	}
	return b == nil
}

func (m *matcher) clause(a, b *core.Clause) bool {
	return m.code(a.Code, b.Code) && m.operand(a.Value, b.Value)
}

func (m *matcher) code(a, b []core.Stmt) bool {
	return slices.EqualFunc(withoutHints(a), withoutHints(b), m.stmt)
}

func withoutHints(code []core.Stmt) []core.Stmt {
	return slices.DeleteFunc(slices.Clone(code), func(s core.Stmt) bool {
		switch s.(type) {
		case *core.Hint, *core.Use:
			return true
		}
		return false
	})
}

func (m *matcher) stmt(a, b core.Stmt) bool {
	if loop, ok := a.(*core.Loop); ok {
		other, ok := b.(*core.Loop)
		return ok && m.code(loop.Body, other.Body)
	}
	return m.head(a, b) && slices.EqualFunc(core.Writes(a), core.Writes(b), m.variable) &&
		slices.EqualFunc(core.Lists(a), core.Lists(b), m.code) && slices.EqualFunc(core.Reads(a), core.Reads(b), m.operand)
}

// head compares what two statements hold besides their operands and inner code.
func (m *matcher) head(a, b core.Stmt) (same bool) {
	switch a := a.(type) {
	case *core.Assign:
		b, ok := b.(*core.Assign)
		return ok && a.Op == b.Op && a.N == b.N
	case *core.Store:
		b, ok := b.(*core.Store)
		return ok && slices.EqualFunc(a.Path, b.Path, func(x, y core.Step) bool { return x.Field == y.Field && (x.Index == nil) == (y.Index == nil) })
	case *core.Call:
		b, ok := b.(*core.Call)
		return ok && m.function(a.Func, b.Func)
	case *core.MakeClosure:
		b, ok := b.(*core.MakeClosure)
		return ok && m.function(a.Func, b.Func)
	case *core.Apply:
		b, ok := b.(*core.Apply)
		return ok && samePrim(a.Prim, b.Prim)
	case *core.Effect:
		b, ok := b.(*core.Effect)
		return ok && a.Kind == b.Kind && a.Name == b.Name && (a.Prim == nil || a.Prim.Name == b.Prim.Name)
	case *core.Quantify:
		b, ok := b.(*core.Quantify)
		return ok && a.Exists == b.Exists
	case *core.Exit:
		b, ok := b.(*core.Exit)
		return ok && m.blocks[a.From] == b.From
	case *core.Block:
		m.blocks[a], same = b.(*core.Block)
	case *core.If:
		_, same = b.(*core.If)
	case *core.Check:
		_, same = b.(*core.Check)
	case *core.Old:
		_, same = b.(*core.Old)
	case *core.Fact:
		_, same = b.(*core.Fact)
	case *core.Overflow:
		_, same = b.(*core.Overflow)
	case *core.Nursery:
		_, same = b.(*core.Nursery)
	case *core.Spawn:
		_, same = b.(*core.Spawn)
	}
	return same
}

// samePrim goes by identity, since different primitives can share a name. The
// exception is show, which each program makes anew for the type of its argument.
func samePrim(a, b *core.Prim) bool { return a == b || a.Name == "show" && b.Name == "show" }
