package verify

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A budget is in solver steps, of which a million take 30 to 70 ms: in all, and for one question.
type budget struct{ total, question int }

var (
	proofBudget     = budget{40_000_000, 20_000_000} // for a function's obligations
	inferenceBudget = budget{15_000_000, 2_000_000}  // for its invariants
	nonlinearBudget = budget{10_000_000, 4_000_000}  // for obligations with products, where a proof comes soon or never
	unrolledBudget  = budget{6_000_000, 4_000_000}   // for either, once unrolling has multiplied the cases
	hopefulBudget   = budget{1_000_000, 500_000}     // for unrolling that could only clear a warning
	sideBudget      = budget{3_000_000, 1_000_000}   // for each thing that changes no status, such as a warning
)

// A stage is one attempt at everything that is still open.
type stage struct {
	vcgen.Plan
	proof, inference budget
}

// The stages, in the order tried.
var (
	modular     = stage{vcgen.Plan{Contracts: true, Work: 1_000}, proofBudget, inferenceBudget}
	transparent = stage{vcgen.Plan{Depth: 1, Work: 20_000}, proofBudget, inferenceBudget}
	shallow     = stage{vcgen.Plan{Depth: 16, Turns: 16, Work: 5_000}, unrolledBudget, sideBudget}
	related     = stage{transparent.Plan, unrolledBudget, sideBudget}
	deep        = stage{vcgen.Plan{Depth: 128, Turns: 128, Work: 30_000}, unrolledBudget, budget{}}
)

// An analysis is the work on one function.
type analysis struct {
	*verifier
	f      *core.Func
	b      *logic.Builder
	prover *prove.Prover
	fuzzer *fuzz.Fuzzer

	places   []*place
	byPlace  map[core.Place]*place
	validity validity
	overflow overflow
	ending   ending

	first       *vcgen.VC    // under the modular plan; nil if the function is too large
	related     relations    // inferred of recursive callees, for this function's goals
	nearly      []fuzz.Input // models that didn't fail when run
	suspect     *fuzz.Input  // the simplest of them that reached a limit
	waited      bool         // for a long run
	findings    *fuzz.Findings
	spentBefore int  // by the prover, when the work on this function began
	overwhelmed bool // inference has run out of budget once, and would again
	exhausted   bool // the last stage used most of its budget
	searched    int  // the cases that the fuzzer was asked for
}

// A place is an obligation, and how far its verdict has got.
type place struct {
	core.Place
	proved  bool
	proofs  []*prove.Certificate
	vc      *vcgen.VC    // that it was proved or first refuted in
	byCases *vcgen.Range // set if it was proved for each of these values in turn, and vc is just one of them
	failure *fuzz.Case
	least   bool // no simpler input fails here
	byModel bool

	reason  source.Text // why the last attempt at a proof failed
	settled bool        // following calls and loops further wouldn't help
}

func (p *place) open() bool { return !p.proved && p.failure == nil }

func (v *verifier) newAnalysis(f *core.Func, b *logic.Builder, prover *prove.Prover) *analysis {
	a := &analysis{verifier: v, f: f, b: b, prover: prover, byPlace: map[core.Place]*place{}, related: relations{}}
	a.fuzzer = fuzz.New(v.machine, f)
	a.fuzzer.Pulse = v.pulse
	for _, at := range v.graph.Places(f) {
		if at.Site != nil && at.Site.Kind == core.SiteTermination {
			continue // added if a run fails there
		}
		// A failure inside a callee is that callee's to report, unless this function makes a promise.
		p := &place{Place: at, settled: at.Site == nil && !f.HasContract && !v.called[f.Index]}
		a.places, a.byPlace[at] = append(a.places, p), p
	}
	a.validity.seen = len(f.Requires) == 0 && !f.HasContract
	a.overflow.cleared = !v.graph.Has(f, flow.Overflows|flow.CallsValue) || !v.wanted(f) || v.options.SkipAdvice
	return a
}

// allow gives the questions that follow a budget. Once the function has had its
// share of work, that is only enough for easy ones.
func (a *analysis) allow(limit budget) {
	const share, least = 100_000_000, 200_000
	a.prover.Budget, a.prover.PerQuestion = min(limit.total, max(least, share-a.prover.Spent+a.spentBefore)), limit.question
}

// safe reports whether it is proved that no run fails.
func (a *analysis) safe() bool {
	return !slices.ContainsFunc(a.places, func(p *place) bool { return !p.proved })
}

// reopenCalls forgets the proofs that may have leant on a callee's being safe.
func (a *analysis) reopenCalls() {
	for _, p := range a.places {
		if p.Site == nil && p.proved {
			*p = place{Place: p.Place}
		}
	}
}

// unfinished reports whether following calls and loops further could settle an obligation.
func (a *analysis) unfinished() bool {
	if a.foundEnough() {
		return false
	}
	return a.validity.vacuous == nil && !a.validity.seen && len(a.f.Requires) > 0 ||
		slices.ContainsFunc(a.places, func(p *place) bool { return p.open() && !p.settled })
}

// decide settles what it can of the open obligations.
func (a *analysis) decide() {
	if a.options.SkipProver {
		a.first = a.generate(modular.Plan)
		a.fuzz()
		return
	}
	if a.first != nil && !slices.ContainsFunc(a.places, (*place).open) {
		return
	}
	if a.first == nil {
		a.spentBefore = a.prover.Spent
	}
	if a.settledByRunning() {
		return
	}
	vc := a.attempt(modular)
	if a.first = vc; vc == nil {
		a.fuzz()
		return
	}
	if a.foundEnough() {
		return
	}
	if a.unfinished() && (vc.UsedContracts || len(vc.Cuts) > len(vc.Loops)) || a.overflow.open() && (vc.UsedContracts || vc.HidesValues) {
		vc = cmp.Or(a.attempt(transparent), vc)
	}
	if a.fuzz(); len(vc.Cuts) > 0 {
		a.persist(vc)
	} else if !vc.Nonlinear.IsZero() {
		a.proveByCases()
	}
	a.waitOut()
}

// settledByRunning deals with a function such as main, which promises nothing and
// has no arguments. Unless it reads from outside, one run shows all it can do.
func (a *analysis) settledByRunning() bool {
	if a.f.HasContract || a.called[a.f.Index] || len(a.f.Params) > 0 || a.options.SkipFuzzer {
		return false
	}
	a.search(fuzz.Options{Seed: a.options.Seed, Cases: a.options.Cases})
	return a.findings.Exhaustive
}

// persist tries the costly ways to get past the loops and calls that vc summarises.
func (a *analysis) persist(vc *vcgen.VC) {
	if a.allow(hopefulBudget); a.unfinished() && infer.CommonDivisors(a.prover, vc) {
		a.examine(vc, unrolledBudget)
	}
	affordable := true
	if a.unfinished() || a.overflow.open() && !a.ranEveryInput() {
		a.attempt(shallow)
		affordable = !a.exhausted
	}
	readsLater := slices.ContainsFunc(vc.Loops, func(loop *vcgen.Loop) bool { return len(loop.Positions) > 0 })
	if readsLater && a.unfinished() && a.strengthen(vc, infer.Positional, inferenceBudget) {
		a.examine(vc, unrolledBudget)
	}
	if a.unfinished() && a.strengthen(vc, infer.Thorough, inferenceBudget) {
		a.examine(vc, unrolledBudget)
	}
	for _, degree := range []int{1, 2} {
		if a.unfinished() && a.relateCallees(degree) {
			a.attempt(related)
		}
	}
	a.proveByCases()
	if a.unfinished() && affordable {
		s := deep
		s.Depth = max(s.Depth, a.f.UnrollHint)
		a.attempt(s)
	}
}

func (a *analysis) generate(plan vcgen.Plan) *vcgen.VC {
	if plan.Turns > 0 {
		if a.allow(unrolledBudget); !a.unfinished() {
			a.allow(hopefulBudget)
		}
		plan.Unreachable = func(vc *vcgen.VC, at vcgen.Point) (unreachable, giveUp bool) {
			return a.prover.Impossible(vc, at), a.prover.Budget <= 0
		}
	}
	summary := a.summary
	if plan.Depth == transparent.Depth {
		summary = func(f *core.Func) vcgen.Summary { return a.related.extend(a.boundedSummary(f), f) }
	}
	return a.generator.Generate(a.b, a.f, plan, summary)
}

func (a *analysis) attempt(s stage) *vcgen.VC {
	vc := a.generate(s.Plan)
	if a.exhausted = vc == nil || vc.Unrolled && a.prover.Budget <= 0; a.exhausted {
		return nil
	}
	if a.needsInvariants(vc, s) {
		a.strengthen(vc, infer.Quick, s.inference)
	}
	a.examine(vc, s.proof)
	return vc
}

// needsInvariants reports whether any open question of vc could be helped by them.
func (a *analysis) needsInvariants(vc *vcgen.VC, s stage) bool {
	if s.Turns > 0 {
		return s.inference.total > 0 && a.unfinished()
	}
	return a.unfinished() || len(vc.Unseen) > 0 ||
		slices.ContainsFunc(vc.Loops, func(loop *vcgen.Loop) bool { return !loop.Ends }) ||
		a.overflow.open() && slices.ContainsFunc(vc.Overflows, func(goal vcgen.Goal) bool { return !goal.Inherited })
}

func (a *analysis) strengthen(vc *vcgen.VC, effort infer.Effort, limit budget) bool {
	if len(vc.Loops) == 0 || a.overwhelmed {
		return false
	}
	a.allow(limit)
	found := infer.Invariants(a.prover, vc, effort)
	a.overwhelmed = !found && !vc.Unrolled
	return found
}

// examine asks vc every question that is still open.
func (a *analysis) examine(vc *vcgen.VC, limit budget) {
	if !vc.Nonlinear.IsZero() && limit == proofBudget {
		limit = nonlinearBudget
	}
	a.examineValidity(vc, limit)
	goals := map[core.Place][]vcgen.Goal{}
	for _, goal := range vc.Failures {
		if a.byPlace[goal.Place] == nil {
			panic("verify: a goal belongs to no obligation of " + a.f.Name)
		}
		goals[goal.Place] = append(goals[goal.Place], goal)
	}
	a.allow(limit)
	for _, p := range a.places {
		if p.open() && !p.settled && !a.foundEnough() {
			a.examinePlace(vc, p, goals[p.Place])
		}
	}
	a.exhausted = a.prover.Budget < limit.total/2
	// Unrolling that isn't complete leaves the same doubt one turn further off.
	if (!vc.Unrolled || len(vc.Cuts) == 0) && !a.foundEnough() {
		a.examineOverflow(vc)
	}
	a.ending.complete = a.ending.complete || vc.Ends()
}

// examinePlace proves every goal of p, or tries to turn a model of one into a counterexample.
func (a *analysis) examinePlace(vc *vcgen.VC, p *place, goals []vcgen.Goal) {
	// After a goal that isn't proved, the rest matter only as ways to a simpler counterexample.
	const mostModels = 6
	var proofs []*prove.Certificate
	models, least := 0, true
	for _, goal := range goals {
		if models == mostModels || !p.reason.IsZero() && a.prover.Budget <= 0 {
			return
		}
		question := a.prover.At(vc, goal.Point)
		answer := question.Ask(goal.Bad)
		if proof := answer.Certify(); proof != nil {
			proofs = append(proofs, proof)
			continue
		}
		if models++; models == 1 {
			a.noteObstacle(vc, p, goal, answer)
		}
		question.Assume(goal.Bad)
		least = answer.Model != nil && a.refute(vc, p, question, answer.Model) && least
	}
	p.least = least && p.failure != nil && len(vc.Draws) == 0
	if models == 0 && p.failure == nil {
		p.proved, p.proofs, p.vc, p.reason = true, proofs, vc, source.Text{}
	}
}
