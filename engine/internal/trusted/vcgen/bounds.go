package vcgen

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// An interval is the integers from lo to hi, both included.
type interval struct{ lo, hi num.Int }

func (i interval) meet(j interval) interval {
	return interval{num.Max(i.lo, j.lo), num.Min(i.hi, j.hi)}
}

func (i interval) hull(j interval) interval {
	return interval{num.Min(i.lo, j.lo), num.Max(i.hi, j.hi)}
}

// corners bounds op over two intervals, for an op that is monotone in each argument.
func (i interval) corners(j interval, op func(a, b num.Int) num.Int) interval {
	first := op(i.lo, j.lo)
	result := interval{first, first}
	for _, v := range []num.Int{op(i.lo, j.hi), op(i.hi, j.lo), op(i.hi, j.hi)} {
		result = result.hull(interval{v, v})
	}
	return result
}

// bounds works out intervals for terms, given the function's requires. Most
// arithmetic then plainly fits its type, and needs neither a wrap nor a query.
type bounds struct {
	known map[*logic.Term]interval
	guard stack.Guard
	// stated holds what known can't work out again: the requires, and note's intervals.
	stated map[*logic.Term]interval
}

// given is these bounds where conds hold.
func (b *bounds) given(conds ...*logic.Term) *bounds {
	const mostLooked = 2000
	next := &bounds{stated: maps.Clone(b.stated)}
	var pending []truth
	for _, cond := range conds {
		pending = append(pending, truthOf(cond, true))
	}
	// Last in, first out, so that each condition is read knowing those before it.
	slices.Reverse(pending)
	for looked := 0; len(pending) > 0 && looked < mostLooked; looked++ {
		t := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], next.implied(t)...)
		next.learn(t.cond, t.holds)
	}
	return next
}

// A truth is a condition that isn't a negation, and whether it holds.
type truth struct {
	cond  *logic.Term
	holds bool
}

func truthOf(cond *logic.Term, holds bool) truth {
	if cond.Op == logic.OpNot {
		return truth{cond.Args[0], !holds}
	}
	return truth{cond, holds}
}

// implied lists what t says of the parts of a conjunction or a disjunction.
func (b *bounds) implied(t truth) []truth {
	if t.cond.Op != logic.OpAnd && t.cond.Op != logic.OpOr {
		return nil
	}
	var parts []truth
	for _, part := range t.cond.Args {
		parts = append(parts, truthOf(part, t.holds))
	}
	if ofAll := (t.cond.Op == logic.OpAnd) == t.holds; ofAll {
		return parts
	}
	// A float comparison can also be false for a NaN, which may have been ruled out.
	if parts = slices.DeleteFunc(parts, b.ruleOut); len(parts) == 1 {
		return parts
	}
	return nil
}

func (b *bounds) ruleOut(t truth) bool {
	if t.cond.Op != logic.OpNonNeg {
		return false
	}
	known, ok := b.of(t.cond.Args[0])
	return ok && (t.holds && known.hi.Sign() < 0 || !t.holds && known.lo.Sign() >= 0)
}

// learn takes in a comparison of one unknown with a constant, and ignores anything else.
func (b *bounds) learn(atom *logic.Term, holds bool) {
	if atom.Op != logic.OpNonNeg && (atom.Op != logic.OpZero || !holds) {
		return
	}
	// The atom compares sign*unknown + offset with 0.
	unknown, rising, offset := atom.Args[0], true, num.Int{}
	if sum := unknown; sum.Op == logic.OpSum {
		if len(sum.Args) != 1 || !sum.Coefs[0].Abs().Is(1) {
			return
		}
		unknown, rising, offset = sum.Args[0], sum.Coefs[0].Sign() > 0, sum.K
	}
	lo, hi, ok := unknown.Range()
	if !ok {
		return
	}
	if !holds {
		rising, offset = !rising, offset.Neg().Sub(num.Of(1))
	}
	edge := offset
	if rising {
		edge = offset.Neg()
	}
	if rising || atom.Op == logic.OpZero {
		lo = edge
	}
	if !rising || atom.Op == logic.OpZero {
		hi = edge
	}
	b.note(unknown, interval{lo, hi})
}

// note records that t lies within the interval, wherever the run is.
func (b *bounds) note(t *logic.Term, within interval) {
	if old, ok := b.stated[t]; ok {
		within = within.meet(old)
	}
	if b.stated == nil {
		b.stated = map[*logic.Term]interval{}
	}
	b.stated[t] = within
	delete(b.known, t)
}

// of is an interval that holds the integer t, if one is known.
func (b *bounds) of(t *logic.Term) (interval, bool) {
	if result, ok := b.known[t]; ok {
		return result, true
	}
	lo, hi, ok := t.Range()
	result := interval{lo, hi}
	if !ok || len(b.stated) == 0 {
		return result, ok
	}
	b.guard.Enter()
	if derived, ok := b.derive(t); ok {
		result = result.meet(derived)
	}
	b.guard.Leave()
	if stated, ok := b.stated[t]; ok {
		result = result.meet(stated)
	}
	if result.lo.Cmp(result.hi) > 0 {
		result = interval{lo, hi} // the requires can't hold, which the solver will find
	}
	if b.known == nil {
		b.known = map[*logic.Term]interval{}
	}
	b.known[t] = result
	return result, true
}

func (b *bounds) derive(t *logic.Term) (interval, bool) {
	args := t.Args
	switch t.Op {
	case logic.OpIte:
		args = args[1:]
	case logic.OpSum, logic.OpMul, logic.OpQuo, logic.OpFloor:
	default:
		return interval{}, false
	}
	parts := make([]interval, len(args))
	for i, arg := range args {
		var ok bool
		if parts[i], ok = b.of(arg); !ok {
			return interval{}, false
		}
	}
	switch t.Op {
	case logic.OpIte:
		return parts[0].hull(parts[1]), true
	case logic.OpMul:
		return parts[0].corners(parts[1], num.Int.Mul), true
	case logic.OpFloor:
		return interval{parts[0].lo.FloorDiv(t.K), parts[0].hi.FloorDiv(t.K)}, true
	case logic.OpQuo:
		if parts[1].lo.Sign()*parts[1].hi.Sign() > 0 {
			return parts[0].corners(parts[1], num.Int.Quo), true
		}
		reach := num.Max(parts[0].lo.Abs(), parts[0].hi.Abs())
		return interval{reach.Neg(), reach}, true
	}
	sum := interval{t.K, t.K}
	for i, part := range parts {
		scaled := part.corners(interval{t.Coefs[i], t.Coefs[i]}, num.Int.Mul)
		sum = interval{sum.lo.Add(scaled.lo), sum.hi.Add(scaled.hi)}
	}
	return sum, true
}
