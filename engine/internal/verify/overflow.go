package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// overflow is what is known of a function's arithmetic. It gets one warning at most.
type overflow struct {
	cleared  bool // proved not to overflow, or not of interest
	witness  *fuzz.Case
	unproved source.Span // the first operation that may overflow
}

func (o *overflow) open() bool { return !o.cleared && o.witness == nil }

// overflowIn is where a run first overflowed or wrapped, or nil.
func overflowIn(out vm.Outcome) *vm.Stop {
	switch {
	case out.End == vm.Invalid:
		return nil
	case out.Wrapped != nil:
		return out.Wrapped
	case out.End == vm.Overflowed:
		return out.Stop
	}
	return nil
}

func (o *overflow) learnFrom(c fuzz.Case) {
	if o.open() && overflowIn(c.Outcome) != nil {
		o.witness = &c
	}
}

// examineOverflow finds a witness, or proves that the function's own operations all fit.
func (a *analysis) examineOverflow(c *prove.Conditions) {
	const mostModels, mostInherited = 2, 256
	o := &a.overflow
	if !o.open() || c.Plan.Ranges != vcgen.Machine {
		return
	}
	// Polynomial invariants make each question hard, and seldom bound anything.
	if a.allow(sideBudget); slices.Contains(a.efforts, infer.Polynomial) {
		a.allow(glanceBudget)
	}
	models, inherited, unproved := 0, 0, source.Span{}
	for _, goal := range c.Overflows {
		// A callee's overflow is worth repeating here only with a witness.
		if inherited += btoi(goal.Inherited); goal.Inherited && (models > 0 || inherited > mostInherited || a.prover.Budget < sideBudget.total/2) {
			continue
		}
		answer := c.At(goal.Point).Ask(goal.Bad)
		if answer.Model != nil {
			models++
			if a.try(c.VC, answer.Model); o.witness != nil {
				return
			}
		}
		if !goal.Inherited && unproved.IsZero() && !answer.Refuted() {
			unproved = goal.Span
		}
		if !unproved.IsZero() && (models >= mostModels || a.prover.Budget <= 0) {
			break
		}
	}
	o.cleared, o.unproved = unproved.IsZero(), unproved
}

func (a *analysis) overflowWarning() []Warning {
	o := &a.overflow
	if o.witness == nil {
		if o.cleared || o.unproved.IsZero() || a.ranEveryInput() {
			return nil
		}
		return []Warning{{Kind: "overflow", Span: o.unproved, Message: fmt.Sprintf("`%s` isn't proved to fit its type", a.quote(o.unproved))}}
	}
	at := ownSpan(overflowIn(o.witness.Outcome))
	witness := *o.witness
	if !a.isTall() {
		witness = a.fuzzer.ShrinkOverflow(witness, func(out vm.Outcome) bool {
			stop := overflowIn(out)
			return stop != nil && ownSpan(stop) == at
		})
	}
	outcome := "overflow, which stops the run"
	if witness.Outcome.Wrapped != nil {
		outcome = "wrap around"
	} else if note := a.program.Notation.OverflowNote; note != "" {
		outcome = "overflow, which stops the run here; " + note + ", and the proof is for whole numbers without bound"
	}
	warning := Warning{Kind: "overflow", Span: at, Witness: &witness, Message: fmt.Sprintf("`%s` can %s", a.quote(at), outcome)}
	if a.first != nil && slices.ContainsFunc(a.first.Overflows, func(goal vcgen.Goal) bool { return goal.Span == at && !goal.Inherited }) {
		warning.Suggestion = a.suggestRange(a.first, a.first.Overflows)
	}
	return []Warning{warning}
}

// ownSpan is where a stop is in the text of the function that was called first.
func ownSpan(stop *vm.Stop) source.Span {
	if stop.Place.Call != nil {
		return stop.Place.Call.Span
	}
	return stop.Span
}
