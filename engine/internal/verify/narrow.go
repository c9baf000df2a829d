package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/narrow"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// The steps of narrowing for one function: before a search for lemmas, which a false claim would waste, and after it.
const (
	briefNarrowing = 150_000
	fullNarrowing  = 5_000_000
)

// narrow looks for a failure that needs a large input of one special shape, such as a tour of a graph.
func (a *analysis) narrow(c *prove.Conditions, steps int) {
	if a.options.SkipFuzzer || a.options.SkipModels || len(c.Recursions) == 0 || a.options.stopsEarly() && steps > briefNarrowing {
		return
	}
	defer a.doing("testing")()
	goals := slices.DeleteFunc(slices.Clone(c.Failures), func(goal vcgen.Goal) bool {
		p := a.byPlace[goal.Place]
		return p == nil || !p.open() || goal.Bad.IsFalse() || goal.Gap != nil
	})
	for _, goal := range goals {
		if a.hasFailed() {
			return
		}
		for input := range narrow.Inputs(c.VC, goal.Question, a.options.Effort*steps/len(goals), a.prover.Charge) {
			run := a.fuzzer.RunFor(input, fuzz.LongSteps/10)
			if a.learnFrom(run, true); run.Outcome.End == vm.Failed {
				break
			}
		}
	}
}
