package verify

import (
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// validity is what is known of a function's valid inputs.
type validity struct {
	seen    bool // one has been run, or the requires is known exactly and has a model
	returns bool // one has been run to its end
	vacuous *vacuity
}

// A vacuity is a proof that no input is valid. It has none if the requires is plainly false.
type vacuity struct{ proof *prove.Proof }

// examineValidity looks for a valid input that returns, or else a proof that none is valid.
func (a *analysis) examineValidity(c *prove.Conditions, limit budget) {
	if !a.f.HasContract || a.validity.seen || a.validity.vacuous != nil || c.Plan.Ranges != vcgen.Machine {
		return
	}
	a.allow(limit)
	var proof *prove.Proof
	var answer prove.Answer
	plainest := false
	if c.Valid != nil {
		answer.Model = c.At(*c.Valid).Plainest()
		if plainest = answer.Model != nil; !plainest {
			proof, answer = c.Prove(vcgen.Question{Point: *c.Valid, Bad: a.b.Bool(true)})
		}
	}
	if c.Valid == nil || proof != nil {
		if c.Submit(nil); a.prover.Verdict.Vacuous(a.f) {
			a.validity.vacuous = &vacuity{proof}
		}
	}
	if answer.Model == nil {
		return
	}
	// A run that fails in the requires itself doesn't show that any input is valid.
	run := a.try(c.VC, answer.Model)
	a.validity.seen = a.validity.seen || len(c.Cuts) == 0 || run != nil && run.Outcome.End != vm.Invalid && run.Outcome.End != vm.Failed
	// No valid integers are simpler than the plainest. The float nearest 0 is far from the simplest.
	if plainest && run != nil && run.Outcome.End == vm.Failed && len(run.Input.Tape)+len(c.Cuts) == 0 &&
		!slices.ContainsFunc(a.f.Params, func(param *core.Var) bool { return param.Type.Kind != core.KindInt }) {
		a.byPlace[run.Outcome.Stop.Place].least = true
	}
	if !a.validity.returns && c.Returned != nil {
		a.allow(sideBudget)
		if m := c.At(*c.Returned).Ask().Model; m != nil {
			a.try(c.VC, m)
		}
	}
}

// validInputs supplies the fuzzer with models of the requires, for domains too
// narrow to hit by chance. Each differs from those before it.
func (a *analysis) validInputs() func() (fuzz.Input, bool) {
	c := a.first
	if c == nil || c.Valid == nil || len(a.f.Requires) == 0 {
		return nil
	}
	var question *prove.Question
	var numbers []*logic.Term
	dice := rand.NewPCG(a.options.Seed, 0)
	return func() (fuzz.Input, bool) {
		if question == nil {
			a.allow(inferenceBudget)
			question = c.At(*c.Valid)
			numbers = infer.Quantities(c.VC)
		}
		var m *model.Model
		if len(numbers) > 0 {
			m = question.Ask(a.beyondRandomEdge(numbers, dice)).Model
		}
		if m == nil {
			m = question.Ask().Model
		}
		if m == nil {
			return fuzz.Input{}, false
		}
		same := make([]*logic.Term, len(numbers))
		for i, n := range numbers {
			same[i] = a.b.Eq(n, a.b.Const(m.Int(n)))
		}
		question.Assume(a.b.Not(a.b.And(same...)))
		return prove.InputOf(c.VC, m)
	}
}

// beyondRandomEdge pushes one of numbers away from zero, where the solver would leave it.
func (a *analysis) beyondRandomEdge(numbers []*logic.Term, dice *rand.PCG) *logic.Term {
	const widest = 24
	n := numbers[dice.Uint64()%uint64(len(numbers))]
	bits := dice.Uint64() % widest
	if n.Range().AtLeast(num.Int{}) {
		return a.b.Ge(n, a.b.Int(int64(dice.Uint64()%(2<<(bits/6))))) // perhaps a length, so keep it short
	}
	edge := a.b.Int(int64(dice.Uint64() % (2 << bits)))
	if dice.Uint64()%4 == 0 {
		return a.b.Le(n, a.b.Neg(edge))
	}
	return a.b.Ge(n, edge)
}
