package vcgen

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// maxSpelledOut is the longest range of constant length that is written as a conjunction.
const maxSpelledOut = 16

func (x *executor) quantify(s *core.Quantify) {
	// "Exists" is "not for all, not".
	flip := func(t term) term {
		if s.Exists && t != nil {
			return x.b.Not(t)
		}
		return t
	}
	x.set(s.Dst, flip(x.throughout(x.get(s.Lo), x.get(s.Hi), cmp.Or(s.Var.Name, "k"), func(at term) term {
		x.frame.set(s.Var, at)
		return flip(x.eval(s.Body))
	})))
}

// throughout is whether body is true at each position from lo up to hi. body is nil where no run gets through it.
func (x *executor) throughout(lo, hi term, name string, body func(at term) term) term {
	length, known := x.b.Sub(hi, lo).Const()
	count, small := length.Int64()
	if !known || !small || count > maxSpelledOut || x.followed > max(x.plan.Work, formulaWork*btoi(x.formula)) {
		return x.forAll(lo, hi, name, body)
	}
	all := x.b.Bool(true)
	for i := range count {
		x.followed++
		var holds term
		x.aside(all, func() { holds = x.through(func() term { return body(x.b.Add(lo, x.b.Int(i))) }) })
		if holds != nil {
			all = x.b.And(all, holds)
		}
	}
	return all
}

func btoi(v bool) int {
	if v {
		return 1
	}
	return 0
}

// through evaluates code that is run aside, and keeps as a fact that the runs which go on got through it.
// A formula has no facts, and must not depend on a call where the run wouldn't make it.
func (x *executor) through(evaluate func() term) term {
	if x.formula {
		return x.wherever(true, evaluate)
	}
	path := x.path
	value := evaluate()
	if !x.dead {
		got := x.since(path)
		x.path = path
		x.assume(got)
	}
	return value
}

// forAll runs body once, at an unknown position, which finds its faults. The run itself evaluates it at
// every position if the quantifier is true, and otherwise at the least counterexample: its facts hold there.
func (x *executor) forAll(lo, hi term, name string, body func(at term) term) term {
	b, at := x.b, x.Unknown(name, logic.Int)
	inRange, holds := b.And(b.Le(lo, at), b.Lt(at, hi)), b.Bool(true)
	first, last := x.bounds().Of(lo), x.bounds().Of(hi)
	for _, bounds := range []*logic.Bounds{x.stated, x.running} {
		bounds.Note(at, logic.Interval{Lo: first.Lo, Hi: last.Hi.Sub(num.Of(1)), HasLo: first.HasLo, HasHi: last.HasHi})
	}
	// The flag keeps what is found at that one position from bearing on the rest of the run.
	looking, start := b.Bool(true), len(x.vc.Facts)
	if !x.formula {
		looking = b.App(x.symbol("(inside the quantifier)", logic.Bool, x.now("", source.Span{})))
	}
	x.in(func(m *mode) { m.positions = append(slices.Clip(m.positions), at) }, func() {
		x.aside(b.And(looking, inRange), func() { holds = cmp.Or(x.through(func() term { return body(at) }), holds) })
	})
	q := b.Forall([]term{at}, b.Implies(inRange, holds))
	for i, end := start, len(x.vc.Facts); i < end; i++ {
		fact := x.vc.Facts[i]
		x.vc.Facts[i].Lazy, x.vc.Facts[i].inner = true, true
		if routine := fact.Source.Kind != FromMeaning && fact.Lazy; routine || fact.inner || fact.Claim.IsTrue() {
			continue
		}
		there := b.Substitute([]term{fact.Term(b)}, map[term]term{looking: b.Bool(true)})[0]
		everywhere := b.Forall([]term{at}, there)
		claims := []term{b.Implies(q, everywhere)}
		if q.Op == logic.OpForall {
			claims = append(claims, b.Or(q, b.Substitute([]term{there}, map[term]term{at: b.Witnesses(q)[0]})[0]))
		}
		x.in(func(m *mode) { m.premise = fact.Premise }, func() { x.add(Fact{Claim: b.And(claims...), Source: fact.Source, Lazy: fact.Lazy}) })
	}
	return q
}
