package arith

import (
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

type side uint8

const (
	lower side = iota
	upper
)

// beyond reports whether a value breaks a bound on side s, given how it compares with the bound.
func (s side) beyond(cmp int) bool { return s == lower && cmp < 0 || s == upper && cmp > 0 }

// times returns the side of v that bounds c*v on side s.
func (s side) times(c num.Int) side {
	if c.Sign() < 0 {
		return s ^ 1
	}
	return s
}

const none = -1

// A bound is one tightening of one variable.
type bound struct {
	value    num.Int
	fact     *linear.Fact // made when first needed
	v        linear.Var
	previous int32   // the bound that it replaced, or none
	rule     int32   // the rule that gave it, or none
	lit      sat.Lit // otherwise, the literal that did
	side     side
	held     bool
}

// Push implements sat.Theory.
func (t *Theory) Push() {
	t.levels = append(t.levels, len(t.bounds))
	t.round++
}

// PopTo implements sat.Theory.
func (t *Theory) PopTo(level int) {
	start := t.levels[level]
	for i := len(t.bounds) - 1; i >= start; i-- {
		b := &t.bounds[i]
		x := &t.vars[b.v]
		x.bounds[b.side] = b.previous
		if b.held {
			if x.held--; x.held == 0 {
				t.heldSlacks = t.heldSlacks[:len(t.heldSlacks)-1]
			}
		}
	}
	for _, p := range t.queue[t.next:] {
		t.rules[p.rule()].queued[p.side()] = false
	}
	t.bounds, t.levels, t.queue, t.next = t.bounds[:start], t.levels[:level], t.queue[:0], 0
	t.checked = min(t.checked, start)
	t.round++
}

// Assert implements sat.Theory.
func (t *Theory) Assert(l sat.Lit) *sat.Clause {
	if t.VarOf(l) == NoVar {
		return nil
	}
	v, s, value := t.boundOf(l)
	if !t.improves(v, s, value) {
		return nil
	}
	return t.tighten(bound{v: v, side: s, value: value, rule: none, lit: l, held: true})
}

func (t *Theory) improves(v linear.Var, s side, value num.Int) bool {
	switch i := t.vars[v].bounds[s]; {
	case i == none:
		return true
	case s == lower:
		return t.bounds[i].value.Less(value)
	default:
		return value.Less(t.bounds[i].value)
	}
}

// excludes reports whether v's bound on side s rules out value.
func (t *Theory) excludes(v linear.Var, s side, value num.Int) bool {
	switch i := t.vars[v].bounds[s]; {
	case i == none:
		return false
	case s == lower:
		return value.Less(t.bounds[i].value)
	default:
		return t.bounds[i].value.Less(value)
	}
}

// tighten records b, which improves on the present bound, and returns the conflict if there is one.
func (t *Theory) tighten(b bound) *sat.Clause {
	x := &t.vars[b.v]
	t.meter.Spend(3 + len(x.passes)/4)
	index := int32(len(t.bounds))
	b.previous, b.held = x.bounds[b.side], b.held && x.form != nil
	if t.excludes(b.v, b.side^1, b.value) {
		t.bounds = append(t.bounds, b)
		opposite := x.bounds[b.side^1]
		spare := b.value.Sub(t.bounds[opposite].value).Abs().Sub(linear.One)
		clash := t.facts.Add(linear.One, t.fact(t.weakest(opposite, linear.One, &spare)), linear.One, t.fact(index))
		t.bounds = t.bounds[:index]
		return t.Conflict(clash)
	}
	t.bounds, x.bounds[b.side] = append(t.bounds, b), index
	if b.held {
		if x.held++; x.held == 1 {
			t.heldSlacks = append(t.heldSlacks, b.v)
		}
	}
	for _, p := range x.passes {
		if p.rule() != b.rule {
			t.enqueue(p ^ pass(b.side))
		}
	}
	t.implyAtoms(x, &b, index)
	return nil
}

// weakest returns the oldest bound that can stand in for the one at index in a contradiction, where
// it is multiplied by factor and there is spare to give away. Older bounds make for more general lessons.
func (t *Theory) weakest(index int32, factor num.Int, spare *num.Int) int32 {
	for b := &t.bounds[index]; b.previous != none; b = &t.bounds[index] {
		t.meter.Spend(1)
		left := spare.Sub(factor.Mul(b.value.Sub(t.bounds[b.previous].value).Abs()))
		if left.Sign() < 0 {
			break
		}
		*spare, index = left, b.previous
	}
	return index
}

// implyAtoms assigns the atoms of x that b decides and the bound before it did not.
func (t *Theory) implyAtoms(x *variable, b *bound, index int32) {
	if len(x.atoms) == 0 {
		return
	}
	from, to := 0, len(x.atoms)
	if b.side == lower {
		if to = x.atomsUpTo(b.value); b.previous != none {
			from = x.atomsUpTo(t.bounds[b.previous].value)
		}
	} else if from = x.atomsUpTo(b.value); b.previous != none {
		to = x.atomsUpTo(t.bounds[b.previous].value)
	}
	for _, a := range x.atoms[from:to] {
		t.sat.Imply(a.lit^sat.Lit(b.side), index)
	}
}

// implyNewAtoms assigns the new atoms that the bounds already decide.
func (t *Theory) implyNewAtoms() {
	for _, l := range t.unknown {
		a := t.atoms[l.Var()]
		if t.excludes(a.v, upper, a.k) {
			t.sat.Imply(l.Not(), t.vars[a.v].bounds[upper])
		} else if !t.improves(a.v, lower, a.k) {
			t.sat.Imply(l, t.vars[a.v].bounds[lower])
		}
	}
	t.unknown = t.unknown[:0]
}

// Explain implements sat.Theory.
func (t *Theory) Explain(l sat.Lit, token int32) *sat.Clause {
	denial := t.facts.Asserted(int32(l.Not()))
	return t.Conflict(t.facts.Add(linear.One, t.fact(token), linear.One, denial))
}

// Conflict returns the clause that not all the unsettled literals under a contradiction hold.
func (t *Theory) Conflict(contradiction *linear.Fact) *sat.Clause {
	t.mark++
	clause := t.clauseSlab.New()
	clause.Origin = contradiction
	pending := append(make([]*linear.Fact, 0, 32), contradiction)
	for len(pending) > 0 {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if f == nil || f.Settled || f.Mark == t.mark {
			continue
		}
		t.meter.Spend(1 + len(f.Premises))
		if f.Mark = t.mark; f.Kind == linear.Asserted {
			clause.Lits = t.litSlab.Append(clause.Lits, 4, sat.Lit(f.Lit).Not())
		}
		pending = append(pending, f.Premises...)
	}
	return clause
}

// fact returns the derivation of the bound with this index.
func (t *Theory) fact(index int32) *linear.Fact {
	b := &t.bounds[index]
	if b.fact != nil {
		return b.fact
	}
	t.guard.Enter()
	switch {
	case b.rule == none:
		b.fact = t.facts.Asserted(int32(b.lit))
	case t.rules[b.rule].choice != nil:
		b.fact = t.choiceFact(t.rules[b.rule].choice, b, index)
	default:
		b.fact = t.sumFact(t.rules[b.rule].entries, b, index)
	}
	t.guard.Leave()
	t.meter.Spend(6 + 2*len(b.fact.Premises))
	b.fact.Settled = len(t.levels) == 0 || int(index) < t.levels[0]
	return b.fact
}

// boundBefore returns the bound that v had before the one with this index was made.
func (t *Theory) boundBefore(v linear.Var, s side, index int32) int32 {
	i := t.vars[v].bounds[s]
	for ; i >= index; i = t.bounds[i].previous {
		t.meter.Spend(1)
	}
	return i
}

func (t *Theory) factBefore(v linear.Var, s side, index int32) *linear.Fact {
	return t.fact(t.boundBefore(v, s, index))
}

// Range returns v's bounds, or nil where it has none. They are good until the next bound is made.
func (t *Theory) Range(v linear.Var) (lo, hi *num.Int) { return t.rangeBefore(v, len(t.bounds)) }

// SettledRange is Range for the bounds that rest on no decision.
func (t *Theory) SettledRange(v linear.Var) (lo, hi *num.Int) {
	if len(t.levels) <= sat.AssumptionLevel {
		return t.Range(v)
	}
	return t.rangeBefore(v, t.levels[sat.AssumptionLevel])
}

func (t *Theory) rangeBefore(v linear.Var, index int) (lo, hi *num.Int) {
	if i := t.boundBefore(v, lower, int32(index)); i != none {
		lo = &t.bounds[i].value
	}
	if i := t.boundBefore(v, upper, int32(index)); i != none {
		hi = &t.bounds[i].value
	}
	return lo, hi
}

// Constraints visits inequalities, over plain variables, that together imply every bound.
func (t *Theory) Constraints(visit func(linear.Expr, *linear.Fact)) {
	for v := range t.vars {
		for _, s := range [...]side{lower, upper} {
			if i := t.limit(linear.Var(v), s); i != none {
				visit(t.inequality(linear.Var(v), s, t.bounds[i].value), t.fact(i))
			}
		}
	}
}
