// Package solver decides whether conditions can all hold, and backs its answer:
// with a model that has been evaluated, or with a certificate for the kernel.
//
// The search learns clauses from conflicts (package sat) over bounds on linear forms (package arith).
// It is led by a candidate point. Each round looks for a reason why that point is not a model, among
// the terms that the hypotheses depend on at that point, and removes the first kind that it finds:
//
//   - a clause is false: decide one of its literals;
//   - a term is outside the bounds of its sort: add that bound;
//   - a polynomial has a value that the equations rule out: multiply and add them (package ideal);
//   - a variable is fractional: branch, in a thin direction if need be (package lattice),
//     or run the Omega test (package omega);
//   - a function gives two results for the same arguments: add that instance of congruence;
//   - the Theory, which knows about all but arithmetic, has a lemma;
//   - a product differs from the product of its factors: multiply two inequalities together.
package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// An Answer says whether the hypotheses can all hold.
type Answer uint8

// The answers. The zero value claims nothing.
const (
	Unknown Answer = iota
	Sat
	Unsat
)

// String returns the answer's name in SMT-LIB.
func (a Answer) String() string { return [...]string{"unknown", "sat", "unsat"}[a] }

// A Result is the outcome of one query.
type Result struct {
	Answer Answer
	Model  *model.Model // for Sat: every hypothesis holds in it, as far as the Theory has looked
	Steps  int          // the work done

	search     *search
	refutation *sat.Resolvent
}

// Certify adds to a certificate the steps of an Unsat result, and gives the one that denies the query's conditions.
// Steps that an earlier result has added are shared. It may be called after later queries, but not during one.
func (r Result) Certify(into *proof.Certificate) (step int) {
	return r.search.certify(into, r.refutation)
}

// A Solver answers queries under a growing list of hypotheses. It is not safe for concurrent use.
//
// A query continues the search before it, and keeps what was encoded and learned, unless so
// much is left over from that search that starting afresh would be quicker.
type Solver struct {
	// Theory, if set, gives meaning to what is not arithmetic. Without one, all such terms are unknowns.
	Theory Theory
	// Opaque, if set, picks numbers to treat as unknowns (choices, calls and wide sums), and conjunctions, given as true, not to look into.
	Opaque func(*logic.Term) bool
	// LatestFirst starts each query with the two cases of its youngest choice. That suits a claim that extends one of the hypotheses.
	LatestFirst bool
	// Pulse, if set, is told now and then of the steps that a long query has taken.
	Pulse func(steps int)

	b      *logic.Builder
	hyps   []*logic.Term
	search *search
}

// New returns a solver for the terms of b.
func New(b *logic.Builder) *Solver { return &Solver{b: b} }

// Assert adds hypotheses to all later queries.
func (s *Solver) Assert(hyps ...*logic.Term) { s.hyps = append(s.hyps, hyps...) }

// Solve decides whether the hypotheses and all of conds can hold, within about budget steps.
func (s *Solver) Solve(conds []*logic.Term, budget int) Result {
	if s.search == nil || !s.search.worthResuming(s.hyps, conds) {
		s.search = newSearch(s)
	}
	current := s.search
	current.pulse, current.pulsed = s.Pulse, 0
	current.begin(s.hyps, conds, budget)
	if s.LatestFirst {
		current.splitLatest()
	}
	r := Result{search: current}
	r.Model, r.refutation = current.run()
	r.Steps = current.meter.Used
	switch {
	case r.Model != nil:
		r.Answer = Sat
	case r.refutation != nil:
		r.Answer = Unsat
	}
	// Hypotheses that contradict each other leave a conflict that the search can't get past.
	if r.Answer == Unknown || r.Answer == Unsat && !slices.ContainsFunc(r.refutation.From, isCondition) {
		s.search = nil
	}
	return r
}
