package verify

import (
	"math/rand/v2"

	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// validity is what is known of a function's valid inputs.
type validity struct {
	seen    bool // one has been run, or the requires is known exactly and has a model
	returns bool // one has been run to its end
	vacuous *vacuity
}

// A vacuity is a proof that no input is valid. Its certificate is nil if the
// requires is plainly false.
type vacuity struct {
	vc    *vcgen.VC
	proof *prove.Certificate
}

// examineValidity looks for a valid input that returns, or else a proof that none is valid.
func (a *analysis) examineValidity(vc *vcgen.VC, limit budget) {
	if !a.f.HasContract || a.validity.seen || a.validity.vacuous != nil {
		return
	}
	if vc.Valid == nil {
		a.validity.vacuous = &vacuity{vc: vc}
		return
	}
	a.allow(limit)
	answer := a.prover.At(vc, *vc.Valid).Ask()
	if proof := answer.Certify(); proof != nil {
		a.validity.vacuous = &vacuity{vc, proof}
	}
	if answer.Model == nil {
		return
	}
	// A run that fails in the requires itself doesn't show that any input is valid.
	c := a.try(vc, answer.Model)
	a.validity.seen = a.validity.seen || len(vc.Cuts) == 0 || c != nil && c.Outcome.End != vm.Invalid && c.Outcome.End != vm.Failed
	if !a.validity.returns && vc.Returned != nil {
		a.allow(sideBudget)
		if model := a.prover.At(vc, *vc.Returned).Ask().Model; model != nil {
			a.try(vc, model)
		}
	}
}

// validInputs supplies the fuzzer with models of the requires, for domains too
// narrow to hit by chance. Each differs from those before it.
func (a *analysis) validInputs() func() (fuzz.Input, bool) {
	vc := a.first
	if vc == nil || vc.Valid == nil || len(a.f.Requires) == 0 {
		return nil
	}
	var question *prove.Question
	var numbers []*logic.Term
	dice := rand.NewPCG(a.options.Seed, 0)
	return func() (fuzz.Input, bool) {
		if question == nil {
			a.allow(inferenceBudget)
			question = a.prover.At(vc, *vc.Valid)
			numbers = symbolic.Quantities(symbolic.Record(vc.Params))
		}
		var model *logic.Model
		if len(numbers) > 0 {
			model = question.Ask(a.beyondRandomEdge(numbers, dice)).Model
		}
		if model == nil {
			model = question.Ask().Model
		}
		if model == nil {
			return fuzz.Input{}, false
		}
		same := make([]*logic.Term, len(numbers))
		for i, n := range numbers {
			same[i] = a.b.Eq(n, a.b.Const(model.Int(n)))
		}
		question.Assume(a.b.Not(a.b.And(same...)))
		return InputOf(vc, model)
	}
}

// beyondRandomEdge pushes one of numbers away from zero, where the solver would leave it.
func (a *analysis) beyondRandomEdge(numbers []*logic.Term, dice *rand.PCG) *logic.Term {
	const widest = 24
	n := numbers[dice.Uint64()%uint64(len(numbers))]
	bits := dice.Uint64() % widest
	if lo, _, _ := n.Range(); lo.Sign() >= 0 {
		return a.b.Ge(n, a.b.Int(int64(dice.Uint64()%(2<<(bits/6))))) // perhaps a length, so keep it short
	}
	edge := a.b.Int(int64(dice.Uint64() % (2 << bits)))
	if dice.Uint64()%4 == 0 {
		return a.b.Le(n, a.b.Neg(edge))
	}
	return a.b.Ge(n, edge)
}
