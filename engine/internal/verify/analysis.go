package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// An analysis is the work on one function.
type analysis struct {
	*group
	f      *core.Func
	fuzzer *fuzz.Fuzzer
	hinted bool

	places   []*place
	byPlace  map[core.Place]*place
	validity validity
	overflow overflow
	ending   ending

	first   *prove.Conditions // under the modular plan; nil if the function is too large
	outline *prove.Conditions // the same without the library's loops, if it has no others
	latest  *prove.Conditions // of the quick stage

	nearMisses []fuzz.Input // models that didn't fail when run
	suspect    *fuzz.Input  // the simplest of them that reached a limit
	waited     bool         // for a long run
	findings   *fuzz.Findings
	searched   int // the cases that the fuzzer was asked for

	suggesting int                      // the steps spent on suggesting a requires
	explaining int                      // the steps spent on explaining the checks in its body
	relied     map[source.Span][]*place // on each clause, once an explanation has asked

	efforts            []infer.Effort // that have found invariants
	scale              int            // of its budgets
	spent, spentBefore int            // by the prover: on this function, and otherwise
	inferenceTooCostly bool           // it has run out of budget once, and would again
	exhausted          bool           // the last attempt used most of its budget
}

// A place is an obligation, and how far its verdict has got.
type place struct {
	core.Place
	// argued is whether the search has answered each of its goals. It is proved only if the gate then agrees.
	argued  bool
	proofs  []*prove.Proof
	in      *prove.Conditions // that it was argued or first refuted in
	byCases *vcgen.Box        // set if it was argued for each of these values in turn, and in is just one of them

	failure *fuzz.Case
	least   bool // no simpler input fails here
	byModel bool
	models  []*model.Model // of its goals in in, once it has failed

	stop      *stop       // where its proof stopped
	reason    source.Text // set if it was argued from something that isn't proved
	exact     bool        // following calls and loops further wouldn't help
	abandoned bool        // everything has been tried
}

func (p *place) open() bool { return !p.argued && p.failure == nil }

func (p *place) pending() bool { return p.open() && !p.abandoned }

func (g *group) newAnalysis(f *core.Func) *analysis {
	a := &analysis{group: g, f: f, hinted: f.HasContract && isGuided(f), scale: g.options.Effort * scaleFor(len(f.Vars)), byPlace: map[core.Place]*place{}, fuzzer: fuzz.New(g.machine, f)}
	a.fuzzer.Pulse = g.pulse
	for _, at := range g.graph.Places(f) {
		a.addPlace(at)
	}
	a.validity.seen = len(f.Requires) == 0 && !f.HasContract
	a.overflow.cleared = !g.graph.Has(f, flow.Overflows|flow.CallsValue) || !g.wanted(f) || g.options.SkipAdvice
	return a
}

func (a *analysis) addPlace(at core.Place) *place {
	p := &place{Place: at}
	a.places, a.byPlace[at] = append(a.places, p), p
	return p
}

// proved is the gate's word on a place.
func (a *analysis) proved(p *place) bool {
	return p.failure == nil && a.prover.Verdict.Proved(a.f, p.Place)
}

// hasFailed reports whether any obligation has a counterexample.
func (a *analysis) hasFailed() bool { return slices.ContainsFunc(a.places, (*place).failed) }

// hasOpen reports whether any obligation is worth more work.
func (a *analysis) hasOpen() bool {
	return !a.foundEnough() && slices.ContainsFunc(a.places, (*place).pending)
}

// unfinished reports whether following calls and loops further could settle an obligation.
func (a *analysis) unfinished() bool {
	if a.foundEnough() {
		return false
	}
	return a.validity.vacuous == nil && !a.validity.seen && len(a.f.Requires) > 0 && !a.cautious ||
		slices.ContainsFunc(a.places, func(p *place) bool { return p.pending() && !p.exact })
}
