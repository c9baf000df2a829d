package arith

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// The tableau follows Dutertre and de Moura, "A Fast Linear-Arithmetic Solver for DPLL(T)", with two
// changes. Columns always hold integers, so a row needs only one denominator. And a slack has a row
// only from when the point breaks one of its bounds until those bounds are withdrawn.
type tableau struct {
	rows       []*row
	heldSlacks []linear.Var
	checked    int  // the point satisfies the bounds before this index, unless it is unsettled
	unsettled  bool // whether the last Check stopped short of a feasible point
	scratch    linear.Form
}

// A row says that the form, which includes its basic variable with the coefficient -value.Den, sums to 0.
type row struct {
	basic linear.Var
	form  linear.Form
	value Rational
}

// A Rational is Num/Den, not always in lowest terms. Den is positive.
type Rational struct{ Num, Den num.Int }

func (r Rational) cmp(k num.Int) int {
	if r.Den.Is(1) {
		return r.Num.Cmp(k)
	}
	return r.Num.Cmp(k.Mul(r.Den))
}

// IsInt reports whether r is whole.
func (r Rational) IsInt() bool { return r.Den.Is(1) || r.Num.Rem(r.Den).IsZero() }

// Floor returns r rounded down.
func (r Rational) Floor() num.Int { return r.Num.FloorDiv(r.Den) }

// Round returns the integer nearest r.
func (r Rational) Round() num.Int { return r.Num.Add(r.Den.Quo(num.Of(2))).FloorDiv(r.Den) }

// Value returns v at the current point.
func (t *Theory) Value(v linear.Var) Rational {
	switch x := &t.vars[v]; {
	case x.column:
		return Rational{x.value, linear.One}
	case x.row != nil:
		return x.row.value
	default:
		return t.Evaluate(x.form)
	}
}

// Evaluate returns a form over plain variables at the current point.
func (t *Theory) Evaluate(form linear.Form) Rational {
	t.meter.Spend(len(form))
	total := Rational{Den: linear.One}
	for _, e := range form {
		x := &t.vars[e.Var]
		switch {
		case x.column:
			total.Num = total.Num.Add(e.Coef.Mul(x.value).Mul(total.Den))
		case x.row.value.Den.Equal(total.Den):
			total.Num = total.Num.AddProduct(e.Coef, x.row.value.Num)
		default:
			r := x.row.value
			g := num.GCD(total.Den, r.Den)
			scale := r.Den.Quo(g)
			total = Rational{total.Num.Mul(scale).Add(e.Coef.Mul(r.Num).Mul(total.Den.Quo(g))), total.Den.Mul(scale)}
		}
	}
	return total
}

// Constrained returns the slacks whose bounds don't follow from those of other variables.
func (t *Theory) Constrained() []linear.Var { return t.heldSlacks }

// MoveTo discards the tableau and moves to the integer point that gives each plain variable value(v).
func (t *Theory) MoveTo(value func(linear.Var) num.Int) {
	t.meter.Spend(len(t.vars))
	for v := range t.vars {
		x := &t.vars[v]
		if x.row, x.column = nil, x.form == nil; x.column {
			x.value = value(linear.Var(v))
		}
	}
	t.rows, t.checked = t.rows[:0], 0
}

// limit returns the index of the bound that the simplex has to keep v within on side s, or none.
func (t *Theory) limit(v linear.Var, s side) int32 {
	if x := &t.vars[v]; x.form == nil || x.held > 0 {
		return x.bounds[s]
	}
	return none
}

// broken returns the index of the limit that v breaks if it has this value, or none.
func (t *Theory) broken(v linear.Var, value Rational) int32 {
	for s := lower; s <= upper; s++ {
		if i := t.limit(v, s); i != none && s.beyond(value.cmp(t.bounds[i].value)) {
			return i
		}
	}
	return none
}

// Check moves to a rational point within all the bounds, or returns a conflict.
// If the work runs out first it does neither.
func (t *Theory) Check() *sat.Clause {
	t.moveColumns()
	for pivots := 0; t.unsettled && !t.meter.Spent(); pivots++ {
		// Bland's rule is slow, but it can't cycle.
		bland := pivots > 20+2*len(t.rows)
		r, limit := t.brokenRow(bland)
		if r == nil {
			t.unsettled = t.addBrokenRows()
			continue
		}
		b := &t.bounds[limit]
		entering := t.entering(r, b.side, bland)
		if entering == NoVar {
			return t.Conflict(t.rowFact(r, b.side))
		}
		t.pivot(r, entering, b.value)
	}
	return nil
}

// moveColumns brings each column within its new bounds, and notes whether a row may now be outside its own.
func (t *Theory) moveColumns() {
	for ; t.checked < len(t.bounds); t.checked++ {
		v := t.bounds[t.checked].v
		x := &t.vars[v]
		if x.form != nil && x.held == 0 || t.unsettled && !x.column {
			continue
		}
		i := t.broken(v, t.Value(v))
		if i == none {
			continue
		}
		if t.unsettled = true; x.column {
			t.moveColumn(v, t.bounds[i].value)
		}
	}
}

func (t *Theory) moveColumn(v linear.Var, to num.Int) {
	t.meter.Spend(1 + len(t.rows)/2)
	delta := to.Sub(t.vars[v].value)
	t.vars[v].value = to
	for _, r := range t.rows {
		if c := r.form.Coef(v); !c.IsZero() {
			r.value.Num = r.value.Num.AddProduct(c, delta)
		}
	}
}

// brokenRow returns the shortest row whose variable is out of bounds, and the bound that it breaks.
func (t *Theory) brokenRow(bland bool) (best *row, limit int32) {
	t.meter.Spend(1 + len(t.rows))
	for _, r := range t.rows {
		if best != nil && (bland && r.basic > best.basic || !bland && len(r.form) >= len(best.form)) {
			continue
		}
		if i := t.broken(r.basic, r.value); i != none {
			best, limit = r, i
		}
	}
	return best, limit
}

func (t *Theory) addBrokenRows() (added bool) {
	for _, v := range t.heldSlacks {
		x := &t.vars[v]
		if x.column || x.row != nil || t.broken(v, t.Evaluate(x.form)) == none {
			continue
		}
		r := &row{basic: v, form: linear.AppendSum(t.Room(2*len(x.form)+2), linear.One, x.form, linear.MinusOne, linear.Form{{Var: v, Coef: linear.One}})}
		for _, e := range x.form {
			if other := t.vars[e.Var].row; other != nil {
				t.eliminate(r, r.form.Coef(e.Var), other)
			}
		}
		t.revalue(r)
		x.row, t.rows, added = r, append(t.rows, r), true
	}
	return added
}

// blocking returns the side of e's variable that stops it from mending a row whose basic variable breaks side s.
func blocking(e linear.Entry, s side) side { return (s ^ 1).times(e.Coef) }

// entering chooses a column that can move so as to mend r. It prefers those that are free to go far.
func (t *Theory) entering(r *row, s side, bland bool) linear.Var {
	t.meter.Spend(len(r.form))
	best, bestCost := NoVar, 0
	for _, e := range r.form {
		x := &t.vars[e.Var]
		limit := t.limit(e.Var, blocking(e, s))
		if e.Var == r.basic || limit != none && t.bounds[limit].value.Equal(x.value) {
			continue
		}
		if bland {
			return e.Var
		}
		cost := len(x.passes)
		if limit != none {
			cost += 1 << 20
			room := t.bounds[limit].value.Sub(x.value).Mul(e.Coef)
			cost -= room.BitLen() << 10
		}
		if best == NoVar || cost <= bestCost {
			best, bestCost = e.Var, cost
		}
	}
	return best
}

// rowFact adds up the bounds that keep r's variable from reaching its bound on side s.
func (t *Theory) rowFact(r *row, s side) *linear.Fact {
	f := t.facts.New(linear.Added, len(r.form))
	var shortfall num.Int
	for _, e := range r.form {
		shortfall = shortfall.Add(e.Coef.Mul(t.bounds[t.limit(e.Var, blocking(e, s))].value))
	}
	spare := shortfall.Abs().Sub(linear.One)
	for i, e := range r.form {
		f.Factors = append(f.Factors, e.Coef.Abs())
		f.Premises = append(f.Premises, t.fact(t.weakest(t.limit(e.Var, blocking(e, s)), f.Factors[i], &spare)))
	}
	return f
}

// pivot makes entering the basic variable of r, and the old one a column with the given value.
func (t *Theory) pivot(r *row, entering linear.Var, value num.Int) {
	leaving := &t.vars[r.basic]
	leaving.row, leaving.column, leaving.value = nil, true, value
	t.vars[entering].row, t.vars[entering].column, r.basic = r, false, entering
	if r.form.Coef(entering).Sign() > 0 {
		for i := range r.form {
			r.form[i].Coef = r.form[i].Coef.Neg()
		}
	}
	t.revalue(r)
	t.meter.Spend(4 + len(t.rows)/2)
	t.rows = slices.DeleteFunc(t.rows, func(other *row) bool {
		if x := &t.vars[other.basic]; x.form != nil && x.held == 0 {
			x.row = nil
			return true
		}
		if c := other.form.Coef(entering); other != r && !c.IsZero() {
			t.eliminate(other, c, r)
			t.revalue(other)
		}
		return false
	})
}

// eliminate removes from r the basic variable of by, which has the coefficient c there.
func (t *Theory) eliminate(r *row, c num.Int, by *row) {
	g := num.GCD(c, by.value.Den)
	sum := linear.AppendSum(t.scratch[:0], by.value.Den.Quo(g), r.form, c.Quo(g), by.form)
	den := sum.Coef(r.basic).Neg()
	if g = sum.GCD(den); !g.Is(1) {
		for i := range sum {
			sum[i].Coef = sum[i].Coef.Quo(g)
		}
	}
	t.meter.Spend((2 + len(r.form) + len(by.form)) * (1 + max(den.BitLen(), c.BitLen())/48*8))
	t.scratch, r.form = sum, append(r.form[:0], sum...)
}

func (t *Theory) revalue(r *row) {
	var total num.Int
	for _, e := range r.form {
		if e.Var == r.basic {
			r.value.Den = e.Coef.Neg()
		} else if value := t.vars[e.Var].value; !value.IsZero() {
			total = total.AddProduct(e.Coef, value)
		}
	}
	r.value.Num = total
}
