package phrase

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Unwrapped is t as its source would have it: without the cases in which a number leaves its machine type, which the operators imply.
// The terms in kept stay as they are.
func Unwrapped(b *logic.Builder, t *logic.Term, kept []*logic.Term) *logic.Term {
	fitting := map[*logic.Term]*logic.Term{}
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		if part.Op == logic.OpNonNeg && part.Args[0].Op == logic.OpSum && isMachineLimit(part.Args[0].K.Abs()) {
			fitting[part] = b.Bool(part.Args[0].K.Sign() > 0)
		}
	})
	if len(fitting) == 0 {
		return t
	}
	for _, part := range kept {
		fitting[part] = part
	}
	return rewritten(b, t, fitting, nil)
}

// Unchosen is the condition t with each choice of values, other than those in kept, made a choice between conditions.
func Unchosen(b *logic.Builder, t *logic.Term, kept []*logic.Term) *logic.Term {
	same, room := map[*logic.Term]*logic.Term{}, 8
	for _, part := range kept {
		same[part] = part
	}
	var lift func(*logic.Term) *logic.Term
	lift = func(comparison *logic.Term) *logic.Term {
		var choice *logic.Term
		if comparison.Op == logic.OpNot {
			return b.Not(lift(comparison.Args[0]))
		}
		if comparison.Op == logic.OpNonNeg || comparison.Op == logic.OpZero || comparison.Op == logic.OpEq {
			logic.Walk(comparison.Args, func(part *logic.Term) {
				if part.Op == logic.OpIte && same[part] == nil {
					choice = part
				}
			})
		}
		if choice == nil || room == 0 {
			return comparison
		}
		room--
		side := func(i int) *logic.Term {
			return lift(rewritten(b, comparison, map[*logic.Term]*logic.Term{choice: choice.Args[i]}, nil))
		}
		return b.And(b.Implies(choice.Args[0], side(1)), b.Or(choice.Args[0], side(2)))
	}
	return rewritten(b, t, same, lift)
}

// rewritten is t with some parts replaced, and every other passed through then, if that is set.
// Unlike Substitute, it takes parts that have a bound variable in them.
func rewritten(b *logic.Builder, t *logic.Term, with map[*logic.Term]*logic.Term, then func(*logic.Term) *logic.Term) *logic.Term {
	rebuilt := map[*logic.Term]*logic.Term{}
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		if rebuilt[part] = with[part]; rebuilt[part] != nil {
			return
		}
		args := make([]*logic.Term, len(part.Args))
		for i, arg := range part.Args {
			args[i] = rebuilt[arg]
		}
		if rebuilt[part] = b.Rebuild(part, args); part.Op == logic.OpForall && rebuilt[part].Op == logic.OpForall {
			b.Label(rebuilt[part], b.LabelOf(part))
		} else if then != nil {
			rebuilt[part] = then(rebuilt[part])
		}
	})
	return rebuilt[t]
}

func isMachineLimit(n num.Int) bool {
	const slack = 64
	for _, bits := range []int{31, 32, 48, 63, 64} {
		if n.Sub(num.Pow2(bits)).Abs().Cmp(num.Of(slack)) <= 0 {
			return true
		}
	}
	return false
}
