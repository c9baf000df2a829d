package logic

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Bounds are the intervals of terms where some conditions hold. The zero value assumes nothing.
type Bounds struct {
	// Running is whether the terms are values that a run holds, whose parts lie in the Machine ranges of their sorts.
	Running bool

	stated  map[*Term]Interval
	known   Table[knownInterval]
	version int // counts the changes that outdate all that is known
	guard   stack.Guard
}

// A knownInterval holds while its version is ahead of that of the Bounds.
type knownInterval struct {
	Interval
	version int
}

// Given is a copy of b that has assumed conds.
func (b *Bounds) Given(conds ...*Term) *Bounds {
	next := &Bounds{Running: b.Running, stated: maps.Clone(b.stated)}
	next.Assume(conds...)
	return next
}

// Assume takes in each comparison of one term with a constant, and ignores the rest.
func (b *Bounds) Assume(conds ...*Term) {
	const mostLooked = 2000
	// A condition may be a specification's, whose numbers needn't fit, so it is read with no Machine range.
	running := b.Running
	b.Running, b.version = false, b.version+1
	pending := make([]truth, 0, 8)
	// Last in, first out, so that each condition is read knowing those before it.
	for _, cond := range slices.Backward(conds) {
		pending = append(pending, truthOf(cond, true))
	}
	for looked := 0; len(pending) > 0 && looked < mostLooked; looked++ {
		t := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], b.implied(t)...)
		b.learn(t)
	}
	b.Running, b.version = running, b.version+1
}

// A truth is a condition that isn't a negation, and whether it holds.
type truth struct {
	cond  *Term
	holds bool
}

func truthOf(cond *Term, holds bool) truth {
	if cond.Op == OpNot {
		return truth{cond.Args[0], !holds}
	}
	return truth{cond, holds}
}

// implied lists what t says of the parts of a conjunction or a disjunction.
func (b *Bounds) implied(t truth) []truth {
	if t.cond.Op != OpAnd && t.cond.Op != OpOr {
		return nil
	}
	var parts []truth
	for _, part := range t.cond.Args {
		parts = append(parts, truthOf(part, t.holds))
	}
	if ofAll := (t.cond.Op == OpAnd) == t.holds; ofAll {
		return parts
	}
	if parts = slices.DeleteFunc(parts, b.rulesOut); len(parts) == 1 {
		return parts
	}
	return nil
}

func (b *Bounds) rulesOut(t truth) bool {
	if t.cond.Op != OpNonNeg {
		return false
	}
	known := b.Of(t.cond.Args[0])
	return t.holds && known.AtMost(minusOne) || !t.holds && known.AtLeast(num.Int{})
}

func (b *Bounds) learn(t truth) {
	var within Interval
	switch {
	case t.cond.Op == OpZero && t.holds:
		within = zero
	case t.cond.Op == OpNonNeg:
		within = Interval{Hi: minusOne, HasLo: t.holds, HasHi: !t.holds}
	default:
		return
	}
	// An atom's first coefficient is positive and its coefficients are coprime, so a lone one is 1.
	if l := linearOf(t.cond.Args[0]); len(l.args) == 1 && l.coefs[0].Is(1) {
		b.Note(l.args[0], within.plus(minusOne, Between(l.k, l.k)))
	}
}

// Note records that t lies within an interval wherever b is used.
func (b *Bounds) Note(t *Term, within Interval) {
	if b.stated == nil {
		b.stated = map[*Term]Interval{}
	}
	b.stated[t] = within.Meet(b.stated[t])
	if known := b.known.Find(t); known != nil {
		known.version = 0
	}
}

// Of is an interval that holds the integer t.
func (b *Bounds) Of(t *Term) Interval {
	if len(b.stated) == 0 && !b.Running || t.Op == OpConst {
		return t.span
	}
	known := b.known.At(t)
	if known.version > b.version {
		return known.Interval
	}
	b.guard.Enter()
	result := t.span.Meet(rangeOf(t, b.Of)).Meet(b.stated[t])
	b.guard.Leave()
	if b.Running && t.Op == OpLen {
		result = result.Meet(t.Args[0].Sort.Machine)
	} else if b.Running {
		result = result.Meet(t.Sort.Machine)
	}
	if result.Finite() && result.Lo.Cmp(result.Hi) > 0 {
		result = t.span // the conditions can't hold, which is for the solver to find
	}
	*known = knownInterval{result, b.version + 1}
	return result
}
