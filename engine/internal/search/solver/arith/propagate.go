package arith

import (
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	// maxMoves is how often propagation may tighten a variable between two decisions.
	// With x < y and y < x it would creep on for ever; the simplex settles that at once.
	maxMoves = 2
	// maxBoundBits is the size past which a derived bound is not worth its arithmetic.
	maxBoundBits = 140
)

// A rule passes bounds between variables: either entries sum to 0, or it is a choice.
type rule struct {
	entries []linear.Entry
	choice  *choice
	queued  [2]bool // by side
}

// A pass is a rule's index, doubled, plus the side to which it takes its summands or branches.
type pass int32

func (p pass) rule() int32 { return int32(p >> 1) }
func (p pass) side() side  { return side(p & 1) }

// A choice says that v equals one of two branches.
type choice struct {
	v, ite   linear.Var
	branches [2]Affine
}

// AddChoice notes that v, which is ite or mentions it, equals x or y as ite takes one branch or the other.
// So v is bounded before it is known which.
func (t *Theory) AddChoice(v, ite linear.Var, x, y Affine) {
	t.addRule(rule{choice: &choice{v, ite, [2]Affine{x, y}}})
}

func (t *Theory) addRule(r rule) {
	first := pass(2 * len(t.rules))
	t.rules = append(t.rules, r)
	listen := func(v linear.Var, coef num.Int) {
		if v != NoVar {
			t.vars[v].passes = t.passSlab.Append(t.vars[v].passes, 4, first+pass(lower.times(coef)))
		}
	}
	for _, e := range r.entries {
		listen(e.Var, e.Coef)
	}
	if r.choice != nil {
		for _, branch := range r.choice.branches {
			listen(branch.Var, branch.Coef)
		}
	}
	t.enqueue(first)
	t.enqueue(first + 1)
}

func (t *Theory) enqueue(p pass) {
	if queued := &t.rules[p.rule()].queued[p.side()]; !*queued {
		*queued, t.queue = true, append(t.queue, p)
	}
}

// Propagate implements sat.Theory.
func (t *Theory) Propagate() (conflict *sat.Clause) {
	assigned := len(t.sat.Trail())
	t.implyNewAtoms()
	for t.next < len(t.queue) && conflict == nil && len(t.sat.Trail()) == assigned && !t.meter.Spent() {
		p := t.queue[t.next]
		if t.next++; t.next == len(t.queue) {
			t.queue, t.next = t.queue[:0], 0
		}
		r := &t.rules[p.rule()]
		if r.queued[p.side()] = false; r.choice != nil {
			conflict = t.applyChoice(p.rule(), p.side())
		} else {
			conflict = t.applySum(p.rule(), p.side())
		}
	}
	return conflict
}

// derive records a bound that a rule gives, if it is worth having.
func (t *Theory) derive(b bound) *sat.Clause {
	if !t.improves(b.v, b.side, b.value) {
		return nil
	}
	x := &t.vars[b.v]
	if x.round != t.round {
		x.round, x.moves = t.round, [2]int8{}
	}
	if (x.moves[b.side] >= maxMoves || b.value.BitLen() > maxBoundBits) && !t.excludes(b.v, b.side^1, b.value) {
		return nil
	}
	x.moves[b.side]++
	return t.tighten(b)
}

// applySum takes every summand to its extreme on side s. As they sum to 0, that limits each on the other side.
func (t *Theory) applySum(index int32, s side) *sat.Clause {
	entries := t.rules[index].entries
	t.meter.Spend(len(entries))
	free := none
	var total num.Int
	for i := range entries {
		e := &entries[i]
		if at := t.vars[e.Var].bounds[s.times(e.Coef)]; at != none {
			total = total.AddProduct(e.Coef, t.bounds[at].value)
		} else if free == none {
			free = i
		} else {
			return nil
		}
	}
	t.meter.Spend(len(entries) * (1 + total.BitLen()/64*8))
	if free != none {
		entries = entries[free : free+1]
	}
	for i := range entries {
		e := &entries[i]
		own, bounds := s.times(e.Coef), t.vars[e.Var].bounds
		var extreme num.Int
		if free == none {
			extreme = t.bounds[bounds[own]].value
		}
		// Most summands can't reach the end of their room, and a product tells that sooner than a quotient.
		if at := bounds[own^1]; at != none && !s.beyond(-total.AddProduct(e.Coef, t.bounds[at].value.Sub(extreme)).Sign()) {
			continue
		}
		b, room := bound{v: e.Var, side: own ^ 1, rule: index}, e.Coef.Mul(extreme).Sub(total)
		if b.side == upper {
			b.value = room.FloorDiv(e.Coef)
		} else {
			b.value = room.CeilDiv(e.Coef)
		}
		b.held = !b.value.Mul(e.Coef).Equal(room)
		if conflict := t.derive(b); conflict != nil {
			return conflict
		}
	}
	return nil
}

func (t *Theory) sumFact(entries []linear.Entry, b *bound, index int32) *linear.Fact {
	var s side
	for _, e := range entries {
		if e.Var == b.v {
			s = (b.side ^ 1).times(e.Coef)
		}
	}
	f := t.facts.New(linear.Added, len(entries)-1)
	for _, e := range entries {
		if e.Var != b.v {
			f.Premises, f.Factors = append(f.Premises, t.factBefore(e.Var, s.times(e.Coef), index)), append(f.Factors, e.Coef.Abs())
		}
	}
	return f
}

func (t *Theory) applyChoice(index int32, s side) *sat.Clause {
	c := t.rules[index].choice
	t.meter.Spend(2)
	b := bound{v: c.v, side: s, rule: index, held: true}
	for i, branch := range c.branches {
		extreme := branch.K
		if branch.Var != NoVar {
			at := t.vars[branch.Var].bounds[s.times(branch.Coef)]
			if at == none {
				return nil
			}
			extreme = extreme.AddProduct(branch.Coef, t.bounds[at].value)
		}
		if i == 0 || s.beyond(extreme.Cmp(b.value)) {
			b.value = extreme
		}
	}
	return t.derive(b)
}

func (t *Theory) choiceFact(c *choice, b *bound, index int32) *linear.Fact {
	conclusion := t.inequality(b.v, b.side, b.value)
	f := t.facts.New(linear.Either, 2)
	f.Expr, f.Ite, f.Premises, f.Factors = &conclusion, c.ite, f.Premises[:2], f.Factors[:2]
	for i, branch := range c.branches {
		if branch.Var != NoVar {
			f.Premises[i], f.Factors[i] = t.factBefore(branch.Var, b.side.times(branch.Coef), index), branch.Coef.Abs()
		}
	}
	return f
}
