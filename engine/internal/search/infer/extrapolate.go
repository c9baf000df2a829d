package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Extrapolate guesses, with no proof, that the polynomial equations of short runs hold however long a loop runs. They are
// its closed form, so a model now jumps to any turn. Nothing may be proved from c until restore is called.
//
// The breaks ask for a turn after which a closed form stops holding, as when a number wraps around.
func Extrapolate(c *prove.Conditions, e *eval.Evaluator) (breaks []vcgen.Question, restore func()) {
	proved := make([][]vcgen.Fact, len(c.Loops))
	for i, guesses := range seededPools(c, Polynomial, e) {
		loop := c.Loops[i]
		proved[i] = c.Guessed(loop.Entry)
		facts := slices.Clip(proved[i])
		equations := filter(guesses.claims(), maxRelations, func(claim term) bool { return claim.Op == logic.OpZero })
		for _, equation := range equations {
			facts = append(facts, loop.Invariant(c.Builder, equation))
		}
		if c.Guess(loop.Entry, facts); len(equations) > 0 && loop.Back != nil {
			breaks = append(breaks, loop.Induction(c.Builder, equations)[1])
		}
	}
	return breaks, func() {
		for i, loop := range c.Loops {
			c.Guess(loop.Entry, proved[i])
		}
	}
}

// WithinTurns is the condition that no counter of a loop has taken more than so many steps.
func WithinTurns(c *prove.Conditions, turns int64) term {
	b, f, within := c.Builder, newFlow(c), c.Builder.Bool(true)
	for _, loop := range c.Loops {
		for _, s := range f.steppers(loop) {
			moved := b.Scale(num.Of(int64(s.step.Sign())), b.Sub(s.now, s.entry))
			within = b.And(within, b.Le(moved, b.Const(s.step.Abs().Mul(num.Of(turns)))))
		}
	}
	return within
}
