// Package arith is the arithmetic half of the search. It keeps bounds on integer variables, spreads
// them by interval reasoning, and finds a rational point within them by the simplex method.
//
// Every linear form that is compared with a constant gets a variable of its own, a slack, so that every
// atom is a bound on one variable. Other variables are called plain. Each conflict comes with a Fact.
package arith

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// NoVar stands for no variable.
const NoVar linear.Var = -1

type variable struct {
	form      linear.Form // of a slack, over plain variables
	remainder linear.Var  // of a quotient: the slack for what its division leaves
	bounds    [2]int32    // by side: an index into Theory.bounds, or none
	atoms     []threshold // by rising k
	passes    []pass      // those that read its lower bound; their opposites read the upper
	held      int32       // how many of a slack's bounds don't follow from others over the rationals

	round int32
	moves [2]int8 // by side: how often propagation has tightened it in that round

	value  num.Int // when it is a column
	row    *row    // when it is basic
	column bool
}

// A threshold is the literal that a variable is at least k.
type threshold struct {
	k   num.Int
	lit sat.Lit
}

type atom struct {
	v linear.Var
	k num.Int
}

// A Theory is the arithmetic of one search.
type Theory struct {
	sat   *sat.Solver
	meter *work.Meter
	guard stack.Guard

	vars    []variable
	forms   linear.Index
	slacks  []linear.Var // by form
	atoms   []atom       // by Boolean variable; v is NoVar if it is not arithmetic
	unknown []sat.Lit    // new atoms, not yet compared with the bounds

	bounds []bound
	levels []int // where each level above 0 starts in bounds
	mark   int32

	rules []rule
	queue []pass // from next on, those to make
	next  int
	round int32

	tableau
	facts         linear.Facts
	passSlab      slab.Of[pass]
	entrySlab     slab.Of[linear.Entry]
	thresholdSlab slab.Of[threshold]
	clauseSlab    slab.Of[sat.Clause]
	litSlab       slab.Of[sat.Lit]
}

// New returns the theory for s, and makes s use it.
func New(s *sat.Solver, meter *work.Meter) *Theory {
	t := &Theory{sat: s, meter: meter, round: 1}
	s.Theory = t
	return t
}

// Grow makes room for some more variables and literals.
func (t *Theory) Grow(variables, literals int) {
	t.vars, t.rules, t.bounds = slices.Grow(t.vars, variables), slices.Grow(t.rules, variables), slices.Grow(t.bounds, 3*variables)
	t.atoms, t.unknown = slices.Grow(t.atoms, literals), slices.Grow(t.unknown, literals)
	t.slacks, t.queue = slices.Grow(t.slacks, variables), slices.Grow(t.queue, 2*variables)
	t.forms.Grow(variables)
}

// NewVar returns a new plain variable.
func (t *Theory) NewVar() linear.Var {
	t.vars = append(t.vars, variable{remainder: NoVar, bounds: [2]int32{none, none}, column: true})
	return linear.Var(len(t.vars) - 1)
}

// Len returns the number of variables, slacks included.
func (t *Theory) Len() int { return len(t.vars) }

// Form returns what the slack v stands for, or nil if v is plain.
func (t *Theory) Form(v linear.Var) linear.Form { return t.vars[v].form }

// expanded returns v in terms of plain variables.
func (t *Theory) expanded(v linear.Var) linear.Form {
	if form := t.vars[v].form; form != nil {
		return form
	}
	return t.Of(v).Form
}

// Room returns an empty form with room for n entries, which lasts as long as the search.
func (t *Theory) Room(n int) linear.Form { return t.entrySlab.Cut(n) }

// Of is linear.Of, in the theory's Room.
func (t *Theory) Of(v linear.Var) linear.Expr {
	return linear.Expr{Form: append(t.Room(1), linear.Entry{Var: v, Coef: linear.One})}
}

// An Affine is Coef*Var + K, or just K if Var is NoVar.
type Affine struct {
	Var     linear.Var
	Coef, K num.Int
}

// Name returns e, which is over plain variables, in terms of one variable.
func (t *Theory) Name(e linear.Expr) Affine { return t.name(e, nil) }

// Offset returns x + scale*v, for a plain v that is not in x. Bounds will pass between x, v and the result.
func (t *Theory) Offset(x Affine, scale num.Int, v linear.Var) Affine {
	if x.Var == NoVar {
		return Affine{v, scale, x.K}
	}
	parts := t.expanded(x.Var)
	form := linear.AppendSum(t.Room(len(parts)+1), x.Coef, parts, scale, linear.Form{{Var: v, Coef: linear.One}})
	return t.name(linear.Expr{Form: form, K: x.K}, append(t.Room(3), linear.Entry{Var: x.Var, Coef: x.Coef}, linear.Entry{Var: v, Coef: scale}))
}

// name is Name, given another way to write e's form that suits propagation better, or nil.
func (t *Theory) name(e linear.Expr, parts linear.Form) Affine {
	switch len(e.Form) {
	case 0:
		return Affine{Var: NoVar, K: e.K}
	case 1:
		return Affine{e.Form[0].Var, e.Form[0].Coef, e.K}
	}
	t.meter.Spend(4 + 2*len(e.Form))
	factor, form := e.Form.Primitive()
	n, added := t.forms.Number(form)
	if added {
		slack := t.NewVar()
		t.vars[slack].form, t.vars[slack].column = form, false
		t.slacks = append(t.slacks, slack)
		if parts == nil {
			parts = t.byRemainders(e.Form)
		}
		t.addRule(rule{entries: append(parts, linear.Entry{Var: slack, Coef: factor.Neg()})})
	}
	return Affine{t.slacks[n], factor, e.K}
}

// NoteRemainder records that rest is what the division with quotient q leaves.
func (t *Theory) NoteRemainder(q linear.Var, rest Affine) {
	if rest.Var != q {
		t.vars[q].remainder = rest.Var
	}
}

// byRemainders rewrites form to mention the remainders inside it, whose bounds are far tighter than their parts'.
func (t *Theory) byRemainders(form linear.Form) linear.Form {
	var found linear.Form
	for _, e := range slices.Backward(form) {
		rest := t.vars[e.Var].remainder
		if rest == NoVar {
			continue
		}
		c, per := form.Coef(e.Var), t.vars[rest].form.Coef(e.Var)
		if c.IsZero() || !c.Rem(per).IsZero() {
			continue
		}
		if shorter := linear.Sum(linear.One, form, c.Quo(per).Neg(), t.vars[rest].form); len(shorter) < len(form) || len(shorter) == len(form) && per.BitLen() > 1 {
			form, found = shorter, append(found, linear.Entry{Var: rest, Coef: c.Quo(per)})
		}
	}
	return append(append(t.Room(len(form)+len(found)+1), form...), found...)
}

// NonNegative returns the literal for x >= 0.
func (t *Theory) NonNegative(x Affine) sat.Lit {
	switch {
	case x.Var == NoVar && x.K.Sign() >= 0:
		return sat.True
	case x.Var == NoVar:
		return sat.False
	case x.Coef.Sign() > 0:
		return t.AtLeast(x.Var, x.K.Neg().CeilDiv(x.Coef))
	}
	return t.AtLeast(x.Var, x.K.FloorDiv(x.Coef.Neg()).Add(linear.One)).Not()
}

// Neg returns -x.
func (x Affine) Neg() Affine { return Affine{x.Var, x.Coef.Neg(), x.K.Neg()} }

// Shift returns x + k.
func (x Affine) Shift(k num.Int) Affine { return Affine{x.Var, x.Coef, x.K.Add(k)} }

// AtLeast returns the literal for v >= k.
func (t *Theory) AtLeast(v linear.Var, k num.Int) sat.Lit {
	x := &t.vars[v]
	i := x.atomsUpTo(k)
	if i > 0 && x.atoms[i-1].k.Equal(k) {
		return x.atoms[i-1].lit
	}
	t.meter.Spend(8 + len(x.atoms)/16)
	lit := t.sat.NewVar()
	x.atoms = t.thresholdSlab.Insert(x.atoms, i, threshold{k, lit})
	for len(t.atoms) < lit.Var() {
		t.atoms = append(t.atoms, atom{v: NoVar})
	}
	t.atoms, t.unknown = append(t.atoms, atom{v, k}), append(t.unknown, lit)
	return lit
}

// atomsUpTo counts the thresholds that are at most k.
func (x *variable) atomsUpTo(k num.Int) int {
	lo, hi := 0, len(x.atoms)
	for lo < hi {
		if mid := (lo + hi) >> 1; !k.Less(x.atoms[mid].k) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// VarOf returns the variable that l bounds, or NoVar.
func (t *Theory) VarOf(l sat.Lit) linear.Var {
	if l.Var() < len(t.atoms) {
		return t.atoms[l.Var()].v
	}
	return NoVar
}

// boundOf returns what the arithmetic literal l says.
func (t *Theory) boundOf(l sat.Lit) (v linear.Var, s side, value num.Int) {
	a := t.atoms[l.Var()]
	if l.Negated() {
		return a.v, upper, a.k.Sub(linear.One)
	}
	return a.v, lower, a.k
}

// Inequality returns what the arithmetic literal l says, over plain variables.
func (t *Theory) Inequality(l sat.Lit) linear.Expr { return t.inequality(t.boundOf(l)) }

func (t *Theory) inequality(v linear.Var, s side, value num.Int) linear.Expr {
	e := linear.Expr{Form: t.expanded(v), K: value.Neg()}
	if s == upper {
		return linear.Expr{Form: linear.AppendSum(t.Room(len(e.Form)), linear.MinusOne, e.Form, linear.One, nil), K: value}
	}
	return e
}

// Holds reports whether the arithmetic literal l is true at the current point.
// Between two integers, a literal and its opposite are both false.
func (t *Theory) Holds(l sat.Lit) bool {
	v, s, value := t.boundOf(l)
	return !s.beyond(t.Value(v).cmp(value))
}
