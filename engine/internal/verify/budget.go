package verify

import "slices"

// MaxEffort bounds Options.Effort.
const MaxEffort = 10

// stepsPerStatement is about what it costs to follow a statement, and then to reason about it.
const stepsPerStatement = 40

// A budget is in solver steps, of which a million take 30 to 70 ms: in all, and for one question.
type budget struct{ total, question int }

var (
	proofBudget      = budget{40_000_000, 20_000_000} // for a function's obligations
	inferenceBudget  = budget{15_000_000, 2_000_000}  // for its invariants
	nonlinearBudget  = budget{10_000_000, 4_000_000}  // for obligations with products, where a proof comes soon or never
	polynomialBudget = budget{6_000_000, 1_000_000}   // for invariants with products, likewise
	inductionBudget  = budget{30_000_000, 1_000_000}  // for its lemmas
	unrolledBudget   = budget{6_000_000, 4_000_000}   // for anything, once unrolling has multiplied the cases
	hopefulBudget    = budget{1_000_000, 500_000}     // for unrolling that could only clear a warning
	glanceBudget     = budget{500_000, 200_000}       // for a warning that is unlikely to be cleared
	exhaustiveBudget = budget{25_000_000, 500_000}    // for trying every valid input
	sideBudget       = budget{3_000_000, 1_000_000}   // for each thing that changes no status, such as a warning
)

// allow gives the questions that follow a budget. Once the function has had its share of
// work, that is only enough for easy ones. A function that promises nothing has a small share.
func (a *analysis) allow(limit budget) {
	share, least := 100_000_000, 200_000
	if !a.f.HasContract {
		share, least = 1_000_000/a.scale, 50_000
	} else if slices.ContainsFunc(a.places, func(p *place) bool { return p.failed() && !p.failure.Outcome.Stop.Endless }) {
		// The verdict is settled, and the reader is waiting for the counterexample.
		share = 4_000_000
	} else if a.cautious {
		limit = budget{min(limit.total, sideBudget.total), min(limit.question, sideBudget.question)}
	}
	a.prover.Budget, a.prover.PerQuestion = min(a.scale*limit.total, max(least, a.scale*share-a.prover.Spent+a.spentBefore)), a.scale*limit.question
	if most := a.options.MostSteps; most > 0 {
		a.prover.Budget = min(a.prover.Budget, most, max(most/8, 3*most-a.prover.Spent+a.spentBefore))
	}
}

// scaleFor is how many times the usual budgets a function gets, so that size alone loses no proof. Its size is its variables, temporaries included.
func scaleFor(size int) int {
	const usual, most = 250, 8
	return min(1+size/usual, most)
}
