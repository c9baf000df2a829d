package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// casesForWarnings is few, since a witness for a warning is either easy to find or out of reach.
const casesForWarnings = 40

// try runs the input that m describes, and takes in whatever the run shows.
func (a *analysis) try(vc *vcgen.VC, m *model.Model) *fuzz.Case {
	const mostKept = 16
	if a.options.SkipModels {
		return nil
	}
	input, ok := prove.InputOf(vc, m)
	if !ok {
		return nil
	}
	c := a.fuzzer.Run(input)
	a.learnFrom(c, true)
	if c.Outcome.End == vm.Limited && (a.suspect == nil || a.fuzzer.Simpler(c.Input, *a.suspect)) {
		a.suspect = &c.Input
	}
	if c.Outcome.End != vm.Failed && len(a.nearMisses) < mostKept {
		a.nearMisses = append(a.nearMisses, c.Input)
	}
	return &c
}

// learnFrom takes in what a run shows.
func (a *analysis) learnFrom(c fuzz.Case, fromModel bool) {
	switch c.Outcome.End {
	case vm.Invalid:
		return
	case vm.Returned:
		a.validity.seen, a.validity.returns = true, true
	case vm.Failed:
		p := a.byPlace[c.Outcome.Stop.Place]
		if p == nil { // an endless run
			p = a.addPlace(c.Outcome.Stop.Place)
		}
		if a.proved(p) && !c.Outcome.Stop.Endless {
			panic("verify: a run of " + a.f.Name + " fails at an obligation that was proved")
		}
		if p.failure == nil || !p.least && a.fuzzer.Simpler(c.Input, p.failure.Input) {
			p.byModel = p.byModel || p.failure == nil && fromModel
			p.failure, p.argued = &c, false
		}
		a.tryInnermost(c)
	}
	a.overflow.learnFrom(c)
}

// finishFuzzing searches harder if a claim is still open, and takes in every run that has failed.
func (a *analysis) finishFuzzing() {
	if a.f.HasContract && !a.options.SkipProver && !a.options.stopsEarly() && a.wanted(a.f) && !a.hasFailed() && a.findings != nil && !a.ranEveryInput() && slices.ContainsFunc(a.places, (*place).open) {
		a.search(fuzz.Options{Seed: a.options.Seed, Cases: a.options.Cases, Starts: a.nearMisses, More: a.validInputs(), Deep: true})
	}
	for _, c := range a.fuzzer.Failures() {
		a.learnFrom(c, false)
	}
}

// tryInnermost runs, by itself, the call in which a recursion failed.
func (a *analysis) tryInnermost(c fuzz.Case) {
	frames := c.Outcome.Stop.Frames
	i := slices.IndexFunc(frames, func(frame vm.Frame) bool { return frame.Func == a.f })
	if i < 0 || i == len(frames)-1 || !takesPlainData(a.f) || a.graph.Has(a.f, flow.Impure) {
		return
	}
	// The shorter stack is what ends this recursion.
	if inner := a.fuzzer.Run(fuzz.Input{Args: frames[i].Args}); inner.Outcome.End == vm.Failed && len(inner.Outcome.Stop.Frames) < len(frames) {
		a.learnFrom(inner, false)
	}
}

// takesPlainData reports whether f's arguments are values alone, with nothing shared or to be called.
func takesPlainData(f *core.Func) bool {
	return !slices.ContainsFunc(f.Params, func(param *core.Var) bool { return param.InOut || param.Type.Contains(vcgen.HasIdentity) })
}

func failsAt(c *fuzz.Case, p *place) bool {
	return c != nil && c.Outcome.End == vm.Failed && c.Outcome.Stop.Place == p.Place
}

// refute tries to turn a model of question into a run that fails at p. It
// reports whether it found one that no other model of question is simpler than.
func (a *analysis) refute(c *prove.Conditions, p *place, question *prove.Question, m *model.Model) bool {
	if a.options.SkipModels {
		return false
	}
	first := a.try(c.VC, m)
	narrowed := false
	if first != nil && !failsAt(first, p) {
		// A run that meets no summary is described exactly, so its model is far likelier to be real.
		if !slices.ContainsFunc(c.Cuts, m.Holds) {
			return false
		}
		question.Assume(a.b.Not(a.b.Or(c.Cuts...)))
		if m, narrowed = question.Ask().Model, true; m == nil {
			return false
		}
	}
	m, least := prove.Simplest(question, m)
	found := failsAt(a.try(c.VC, m), p)
	if p.failure != nil && p.in == nil {
		p.in = c
	}
	if p.in == c {
		p.models = append(p.models, m)
	}
	return found && least && !narrowed
}

// fuzz searches once, if anything is open that a run could settle.
func (a *analysis) fuzz() {
	options := fuzz.Options{Seed: a.options.Seed, Cases: a.options.Cases, Starts: a.nearMisses, More: a.validInputs()}
	switch {
	case a.searched == options.Cases || a.options.SkipFuzzer || a.validity.vacuous != nil || a.ranEveryInput() || !a.wanted(a.f) && !a.f.HasContract:
		return
	case slices.ContainsFunc(a.places, (*place).open), a.options.SkipProver:
	case a.isTall() && (a.validity.returns || !a.f.HasContract):
		a.tryExtremes()
		return
	case a.findings == nil && (a.overflow.open() || a.f.HasContract && !a.validity.returns):
		options.Cases = casesForWarnings
	default:
		return
	}
	a.search(options)
}

func (a *analysis) search(options fuzz.Options) {
	defer a.doing("testing")()
	findings := a.fuzzer.Search(options)
	a.findings, a.searched = &findings, options.Cases
	if findings.Clean > 0 {
		a.validity.seen, a.validity.returns = true, true
	}
	for _, c := range findings.Failures {
		a.learnFrom(c, false)
	}
	if findings.Overflow != nil {
		a.learnFrom(*findings.Overflow, false)
	}
}

// waitOut gives one long run to a function whose loops outlast a fuzz case: on the
// simplest such input if none has returned, else on one that the prover suspects.
func (a *analysis) waitOut() {
	defer a.doing("waiting for a long run")()
	if !a.f.HasContract || a.findings == nil || a.findings.Unfinished == nil || a.waited {
		return
	}
	input := a.findings.Unfinished.Input
	switch open := slices.ContainsFunc(a.places, (*place).open); {
	case !a.validity.returns && (open || !a.hasFailed()):
	case open && a.suspect != nil:
		input = *a.suspect
	default:
		return
	}
	c := a.fuzzer.RunLong(input)
	if a.waited = true; c.Outcome.End == vm.Returned && a.findings.Clean == 0 {
		a.findings.Clean = 1
	}
	a.learnFrom(c, a.suspect != nil && a.validity.returns)
}

func (a *analysis) ranEveryInput() bool { return a.findings != nil && a.findings.Exhaustive }

// simplestFailure is p's failure, shrunk unless the prover has shown that it is the least.
func (a *analysis) simplestFailure(p *place) *fuzz.Case {
	if !p.least {
		shrink := a.fuzzer.ShrinkWitness
		if a.f.HasContract {
			shrink = a.fuzzer.Shrink
		}
		shrunk := shrink(*p.failure, func(out vm.Outcome) bool { return out.End == vm.Failed && out.Stop.Place == p.Place })
		p.failure, p.least = &shrunk, true
	}
	p.failure = new(a.fuzzer.Inspect(*p.failure))
	return p.failure
}
