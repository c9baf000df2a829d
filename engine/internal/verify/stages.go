package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/search/theory"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// An attempt is one way to describe a function, with budgets for what is then asked.
type attempt struct {
	vcgen.Plan
	proof, inference budget
}

// The attempts, in the order made.
var (
	modular     = attempt{vcgen.Plan{Contracts: true, Nesting: nesting, Work: 1_000}, proofBudget, inferenceBudget}
	transparent = attempt{vcgen.Plan{Depth: 1, Work: 20_000}, proofBudget, inferenceBudget}
	shallow     = attempt{vcgen.Plan{Depth: 16, Turns: 16, Work: 5_000}, unrolledBudget, sideBudget}
	deep        = attempt{vcgen.Plan{Depth: 128, Turns: 128, Work: 30_000}, unrolledBudget, budget{}}
)

// greaterEffort is how far instances are followed on a second try.
const greaterEffort = 4

// quickStage settles most functions: the cheap proofs, and then the fuzzer.
func (a *analysis) quickStage() {
	// A few runs show most of the ways in which a function that promises nothing can fail.
	costly := a.graph.Has(a.f, flow.Repeats) && (a.hasOpen() || a.overflow.open())
	if !a.f.HasContract && a.wanted(a.f) && (costly || len(a.f.Params) == 0) && !a.options.SkipFuzzer {
		a.search(fuzz.Options{Seed: a.options.Seed, Cases: casesForWarnings})
		if a.ranEveryInput() && !a.called[a.f.Index] {
			a.ending.complete = true
			return
		}
	}
	if a.proveQuickly(); !a.foundEnough() {
		a.fuzz()
	}
}

func (a *analysis) proveQuickly() {
	plan := modularPlan(a.f)
	if !a.f.HasContract {
		plan.Work /= 5
	}
	c := a.generate(plan)
	if a.first, a.latest = c, c; c == nil {
		return
	}
	if a.hinted {
		a.supply(c)
	} else if !a.f.HasContract {
		c.Effort = 0
	}
	a.proveByVariants()
	a.proveByFacts(plan)
	a.latest = a.pursue(c, modular)
	if a.first = a.latest; a.unfinished() && (c.UsedContracts || len(c.Cuts) > len(c.Loops) && a.f.HasContract) || a.overflow.open() && (c.UsedContracts || c.HidesValues) {
		if a.isTall() {
			a.followBodies(nesting)
		}
		if !a.isTall() || a.f.HasContract && a.unfinished() {
			a.followBodies(0)
		}
	}
}

// proveByFacts tries a function whose only loops are the library's without them, which spares finding their invariants.
func (a *analysis) proveByFacts(plan vcgen.Plan) {
	loops := a.first.Loops
	if !a.hasOpen() || a.cautious || len(loops) == 0 || a.first.HasWrittenLoop() {
		return
	}
	plan.Facts = true
	if a.outline = a.generate(plan); a.outline != nil {
		a.outline.Effort += theory.Effort(2 * len(loops)) // an element is traced through each by an instance and a witness
	}
	a.proveOutline(glanceBudget)
}

// proveOutline examines the outline only if it proves every obligation. A model of it says too little to be worth running.
func (a *analysis) proveOutline(limit budget) {
	c := a.outline
	if c == nil || !a.hasOpen() {
		return
	}
	if a.allow(limit); !slices.ContainsFunc(c.Failures, func(goal vcgen.Goal) bool { return !c.Proves(goal.Question) }) {
		a.examine(c, limit)
	}
}

// modularPlan has room for the clauses of all the calls in a long function.
func modularPlan(f *core.Func) vcgen.Plan {
	const long, workPerClause, varsPerWork, most = 100, 8, 8, 100_000
	plan, work := modular.Plan, 0
	if len(f.Vars) > long {
		f.Walk(func(s core.Stmt) {
			if call, ok := s.(*core.Call); ok && call.Func != nil && call.Func.HasContract {
				work += workPerClause*(len(call.Func.Requires)+len(call.Func.Ensures)) + len(call.Func.Vars)/varsPerWork
			}
		})
	}
	plan.Work = max(plan.Work, min(work, most))
	return plan
}

func (a *analysis) followBodies(depth int) {
	plan := transparent.Plan
	plan.Nesting = depth
	if c := a.generate(plan); c != nil {
		a.promiseBounds(c)
		a.latest = a.pursue(c, transparent)
	}
}

// deepStage tries the costly ways to prove what the fuzzer couldn't break.
func (a *analysis) deepStage() {
	const smallFunction = 60 // variables
	if a.first == nil {
		return
	}
	if !a.f.HasContract {
		// A short loop with a fixed count is quickly followed to its end.
		if len(a.first.Loops) > 0 && len(a.f.Vars) <= smallFunction && (a.unfinished() || a.overflow.open()) && !a.ranEveryInput() {
			a.make(shallow)
		}
		return
	}
	a.useTheorems()
	if len(a.latest.Cuts) > 0 {
		a.persist(a.latest)
	} else if !a.latest.Nonlinear.IsZero() {
		a.proveByCases()
	}
	a.proveOutline(sideBudget)
	a.tryHarder(a.first)
	a.proveExhaustively()
	a.narrow(a.first, fullNarrowing)
	a.jump(a.latest)
	a.waitOut()
}

// useTheorems brings in definitions and lemmas, invariants that may speak of them, and induction.
func (a *analysis) useTheorems() {
	if a.first == nil || !a.hasOpen() {
		return
	}
	if a.supply(a.first) {
		a.examine(a.first, unrolledBudget)
	}
	if a.hinted {
		a.tryHarder(a.first)
	}
	for _, c := range slices.Compact([]*prove.Conditions{a.first, a.latest}) {
		if a.unfinished() && len(c.Loops) > 0 && (c == a.first || len(c.Loops) > len(a.first.Loops)) {
			a.definePowers(c)
			a.supply(c)
			a.strengthenInTurn(c, infer.Sampled, infer.Quick)
			a.relateSums(c)
		}
	}
	a.narrow(a.first, briefNarrowing)
	a.induct(a.first)
}

// relateSums tries invariants that speak of the sum of a list, where two loops add up the same one.
func (a *analysis) relateSums(c *prove.Conditions) {
	if !a.unfinished() || a.options.SkipInference {
		return
	}
	if sort := infer.SummedTwice(c); sort != nil {
		a.library.DefineSum(sort)
		a.supply(c)
		a.strengthenInTurn(c, infer.Sampled)
	}
}

// definePowers lets invariants say that one number is another times a power, where a loop divides what was multiplied.
func (a *analysis) definePowers(c *prove.Conditions) bool {
	if a.options.SkipInference {
		return false
	}
	bases := infer.Bases(c)
	for _, base := range bases {
		a.library.DefinePowers(base)
	}
	return len(bases) > 0 && a.supply(c)
}

// strengthenInTurn tries each effort while the one before it found something, which may be what the next needs.
func (a *analysis) strengthenInTurn(c *prove.Conditions, efforts ...infer.Effort) {
	for _, effort := range efforts {
		if !a.unfinished() || !a.strengthen(c, effort, inferenceBudget) {
			return
		}
		a.examine(c, unrolledBudget)
	}
}

func (a *analysis) supply(c *prove.Conditions) bool {
	a.allow(sideBudget)
	return a.library.Supply(c)
}

// induct tries induction on the goals of each open place.
func (a *analysis) induct(c *prove.Conditions) {
	defer a.doing("trying induction")()
	if !a.hasOpen() || len(c.Theorems) == 0 {
		return
	}
	a.allow(inductionBudget)
	goals, progress := goalsByPlace(c), false
	for _, p := range a.places {
		if p.pending() && !slices.ContainsFunc(goals[p.Place], func(goal vcgen.Goal) bool {
			return goal.Gap != nil || !c.Proves(goal.Question) && a.library.Prove(c, goal.Question) == nil
		}) {
			progress = true
		}
	}
	if progress {
		a.examine(c, sideBudget)
	}
}

// persist tries to get past the loops and calls that c summarises.
func (a *analysis) persist(c *prove.Conditions) {
	const fewLoops = 12
	affordable, polynomial := !a.options.stopsEarly(), a.needsPolynomials(c)
	if polynomial {
		a.strengthenInTurn(c, infer.Extremes)
	}
	if affordable && (a.unfinished() || a.overflow.open() && !a.ranEveryInput() && !a.isTall()) {
		a.make(shallow)
		affordable = !a.exhausted
	}
	a.strengthenInTurn(c, infer.Thorough, infer.Sampled)
	if a.unfinished() && len(c.Loops) <= fewLoops && infer.IsNumeric(c) {
		if !c.Nonlinear.IsZero() && !a.needsPolynomials(c) {
			a.strengthenInTurn(c, infer.Polynomial)
		}
		a.strengthenInTurn(c, infer.Phases)
		if !polynomial {
			a.strengthenInTurn(c, infer.Extremes)
		}
	}
	for _, degree := range []int{1, 2} {
		if a.unfinished() && a.relateCallees(c, degree) {
			a.examine(c, unrolledBudget)
		}
	}
	a.proveByCases()
	if a.unfinished() && affordable {
		s := deep
		s.Depth = max(s.Depth, a.f.UnrollHint)
		a.make(s)
	}
}

// tryHarder follows instances further, if there are quantifiers to have any.
func (a *analysis) tryHarder(c *prove.Conditions) {
	defer a.doing("trying more instances")()
	quantified := slices.ContainsFunc(c.Facts, func(fact vcgen.Fact) bool { return fact.Claim.Quantified() })
	if usual := c.Effort; a.hasOpen() && (quantified || len(c.Theorems) > 0) {
		c.Effort = greaterEffort + theory.Effort(a.options.Effort-1)
		a.examine(c, sideBudget)
		c.Effort = usual
	}
}

func (a *analysis) make(s attempt) {
	defer a.doing("following its loops and calls")()
	c := a.generate(s.Plan)
	if a.exhausted = c == nil || a.prover.Budget <= 0; !a.exhausted {
		a.pursue(c, s)
	}
}

// generate has the gate build conditions. While it unrolls, it asks whether any run goes further.
func (a *analysis) generate(plan vcgen.Plan) *prove.Conditions {
	var c *prove.Conditions
	if most := a.options.MostSteps; most > 0 {
		plan.Work = min(plan.Work, most/stepsPerStatement)
	}
	if plan.Turns > 0 && plan.Case == nil {
		if a.allow(unrolledBudget); !a.unfinished() {
			a.allow(hopefulBudget)
		}
		plan.Unreachable = func(vc *vcgen.VC, at vcgen.Point) (unreachable, giveUp bool) {
			if c == nil {
				c = a.prover.Open(vc)
			}
			return c.Unreachable(at), a.prover.Budget <= 0
		}
	}
	switch vc := a.gate.Conditions(a.f, plan, a.assumed); {
	case vc == nil:
		return nil
	case c == nil:
		return a.prover.Open(vc)
	}
	c.Restart()
	return c
}

// pursue infers the plain invariants and asks every open question. It gives the conditions that it ended with.
func (a *analysis) pursue(c *prove.Conditions, s attempt) *prove.Conditions {
	effort := infer.Quick
	for {
		if s.Turns == 0 && a.needsPolynomials(c) {
			a.strengthen(c, infer.Linear, s.inference)
			if a.definePowers(c) {
				a.strengthen(c, infer.Sampled, polynomialBudget)
			}
			a.strengthen(c, infer.Polynomial, polynomialBudget)
		} else if a.needsInvariants(c, s) {
			switch effort = infer.Quick; {
			case a.options.SkipInference:
			case a.hinted && infer.NeedsPolynomials(c): // whoever writes hints has written the nonlinear ones
				effort, s.inference = infer.Linear, polynomialBudget
			case infer.IsCrowded(c):
				effort = infer.Focused
			}
			a.strengthen(c, effort, s.inference)
		}
		if a.allow(s.proof); !a.cautious || !c.Doubt() {
			break
		}
		c = c.Without(c.Doubted)
	}
	a.examine(c, s.proof)
	if effort == infer.Focused && a.overflow.open() && !a.unfinished() && a.strengthen(c, infer.Quick, s.inference) {
		a.examineOverflow(c)
	}
	return c
}

// needsInvariants reports whether any open question of c could be helped by them.
func (a *analysis) needsInvariants(c *prove.Conditions, s attempt) bool {
	if s.Turns > 0 {
		return s.inference.total > 0 && a.unfinished()
	}
	return a.unfinished() || len(c.Unseen) > 0 ||
		slices.ContainsFunc(c.Loops, func(loop *vcgen.Loop) bool { return !loop.Ends }) ||
		a.overflow.open() && slices.ContainsFunc(c.Overflows, func(goal vcgen.Goal) bool { return !goal.Inherited })
}

// needsPolynomials reports whether to look for polynomial invariants at once. Without them, the solver would search long for a model of the claim's failure.
func (a *analysis) needsPolynomials(c *prove.Conditions) bool {
	return a.f.HasContract && !a.hinted && !a.options.SkipInference && a.unfinished() && infer.NeedsPolynomials(c)
}

func (a *analysis) strengthen(c *prove.Conditions, effort infer.Effort, limit budget) bool {
	defer a.doing("looking for invariants")()
	if len(c.Loops) == 0 || a.inferenceTooCostly && !effort.Runs() {
		return false
	}
	if a.options.SkipInference {
		if effort != infer.Quick {
			return false
		}
		effort = infer.Counters
	}
	a.allow(limit)
	found := infer.Invariants(c, effort, a.library.Eval)
	if found {
		a.efforts = append(a.efforts, effort)
	}
	a.inferenceTooCostly = a.inferenceTooCostly || a.prover.Budget <= 0 && c.Plan.Turns == 0 && !effort.Runs()
	return found
}
