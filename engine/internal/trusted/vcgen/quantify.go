package vcgen

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// Bounds on the instances of quantifiers.
const (
	maxSpelledOut  = 16 // a constant range this short is just a conjunction
	instanceRounds = 2
	maxInstances   = 400
)

// QuantifierGap is the Origin.Gap of a quantifier's truth.
const QuantifierGap = "the quantifier needs more cases than the prover tries"

// A quantifier is a claim that body holds for every integer from lo up to hi.
// Where the claim is false there is a witness. Where it is true, the body is
// instantiated after the run, at the positions that the run reads.
type quantifier struct {
	holds, lo, hi *logic.Term
	witness       *logic.Term
	body          func(at *logic.Term) *logic.Term // nil if no run gets through it
	instances     *Group
	done          map[*logic.Term]bool
	shifts        []*logic.Term // how far from its position the body reads, if that is a constant but 0

	frame  frame
	path   *Path
	heap   *symbolic.Heap
	bounds *bounds
}

func (x *executor) quantify(s *core.Quantify) {
	lo, hi := x.term(s.Lo), x.term(s.Hi)
	// "Exists" is "not for all, not".
	flip := func(t *logic.Term) *logic.Term {
		if s.Exists && t != nil {
			return x.b.Not(t)
		}
		return t
	}
	body := func(at *logic.Term) *logic.Term {
		x.frame.set(s.Var, at)
		holds, _ := x.eval(s.Body).(*logic.Term)
		return flip(holds)
	}
	holds := x.spellOut(lo, hi, body)
	if holds == nil {
		position, name := cmp.Or(s.Var.Name, "k"), "(the forall holds)"
		if s.Exists {
			name = "(the exists fails)"
		}
		holds = x.space.Flag(name, x.space.Now(QuantifierGap, x.spanOf(s.Span)))
		x.forAll(holds, lo, hi, position, body)
	}
	x.set(s.Dst, flip(holds))
}

// spellOut is the conjunction of body over a short range of known length, else nil.
func (x *executor) spellOut(lo, hi *logic.Term, body func(*logic.Term) *logic.Term) *logic.Term {
	length, known := x.b.Sub(hi, lo).Const()
	count, small := length.Int64()
	if !known || !small || count > maxSpelledOut || x.followed > x.plan.Work {
		return nil
	}
	all := x.b.Bool(true)
	for i := range count {
		x.followed++
		x.aside(all, func() {
			if holds := body(x.b.Add(lo, x.b.Int(i))); holds != nil {
				all = x.b.And(all, holds)
			}
		})
	}
	return all
}

// forAll makes holds mean that body is true throughout lo..hi. It runs body once,
// at an unknown position: that finds its faults, and is the witness where holds is false.
func (x *executor) forAll(holds, lo, hi *logic.Term, name string, body func(*logic.Term) *logic.Term) {
	// The last value allowed is past the range, for when there is no witness.
	first, last := symbolic.Limits(core.I64)
	if known, ok := x.bounds.of(hi); ok {
		last = num.Min(last, known.hi)
	}
	if known, ok := x.bounds.of(lo); ok {
		first = num.Min(num.Max(first, known.lo), last)
	}
	witness := x.space.Between(name, first, last, x.space.Now("", source.Span{}))
	inRange, fails, read := x.within(witness, lo, hi), x.b.Bool(false), len(x.space.Indexes)
	x.aside(inRange, func() {
		if atWitness := body(witness); atWitness != nil {
			fails = x.b.Not(atWitness)
		}
	})
	x.assume(x.b.Or(holds, x.b.And(inRange, fails)))
	x.space.Indexes = append(x.space.Indexes, witness)

	q := &quantifier{
		holds: holds, lo: lo, hi: hi, body: body, instances: x.group(), done: map[*logic.Term]bool{},
		witness: witness, shifts: x.shiftsFrom(witness, x.space.Indexes[read:]),
		frame: *x.frame, path: x.path, heap: x.heap, bounds: x.bounds,
	}
	q.frame.vars, q.frame.trail, q.frame.targets = slices.Clone(x.frame.vars), nil, nil
	x.quantifiers = append(x.quantifiers, q)
}

func (x *executor) shiftsFrom(position *logic.Term, reads []*logic.Term) []*logic.Term {
	const most = 2
	var shifts []*logic.Term
	for _, at := range reads {
		if shift := x.b.Sub(at, position); shift.Op == logic.OpConst && at != position && !slices.Contains(shifts, shift) && len(shifts) < most {
			shifts = append(shifts, shift)
		}
	}
	return shifts
}

func (x *executor) within(i, lo, hi *logic.Term) *logic.Term {
	return x.b.And(x.b.Le(lo, i), x.b.Lt(i, hi))
}

// instantiate states each quantifier's body at the positions read so far. That
// reads further positions, and may meet further quantifiers, for the next round.
func (x *executor) instantiate() {
	x.followed = 0
	budget, ofTheRun := maxInstances, x.quantifiers
	state := func(q *quantifier, at *logic.Term) {
		if !q.done[at] && budget > 0 {
			q.done[at] = true
			budget--
			x.instance(q, at)
		}
	}
	for range instanceRounds {
		indexes := slices.Clone(x.space.Indexes)
		for i := 0; i < len(x.quantifiers) && budget > 0; i++ {
			q := x.quantifiers[i]
			for _, at := range slices.Concat(x.endsOf(q), indexes) {
				state(q, at)
			}
		}
	}
	// A claim about the rest of a list is needed one place before a claim about the whole.
	for _, q := range ofTheRun {
		for _, shift := range q.shifts {
			for _, other := range ofTheRun {
				if other != q && budget > 0 {
					state(q, x.b.Sub(other.witness, shift))
				}
			}
		}
	}
}

// endsOf lists the last position of q and the first few. With all of a short
// range stated, a model is a real input.
func (x *executor) endsOf(q *quantifier) []*logic.Term {
	ends := []*logic.Term{x.b.Sub(q.hi, x.b.Int(1))}
	for i := range int64(min(x.plan.Turns, maxSpelledOut) + 1) {
		ends = append(ends, x.b.Add(q.lo, x.b.Int(i)))
	}
	return ends
}

func (x *executor) instance(q *quantifier, at *logic.Term) {
	x.frame, x.path, x.heap, x.bounds, x.dead = &q.frame, q.path, q.heap, q.bounds, false
	first := len(q.instances.Facts)
	x.onTheSide(q.instances, func() {
		x.aside(x.b.And(q.holds, x.within(at, q.lo, q.hi)), func() {
			if holds := q.body(at); holds != nil {
				x.assume(holds)
			}
		})
	})
	for i := first; i < len(q.instances.Facts); i++ {
		q.instances.Facts[i].Lazy = true
	}
}
