// Package solver decides whether conditions over the integers can all hold, and backs its answer:
// with a model that has been evaluated, or with a certificate for the kernel.
//
// The search learns clauses from conflicts (package sat) over bounds on linear forms (package arith).
// It is led by a candidate point. Each round looks for a reason why that point is not a model, among
// the terms that the hypotheses depend on at that point, and removes the first kind that it finds:
//
//   - a clause is false: decide one of its literals;
//   - a symbol is outside its declared bounds: add that bound;
//   - a variable is fractional: branch, in a thin direction if need be (package lattice),
//     or run the Omega test (package omega);
//   - a function gives two results for the same arguments: add that instance of congruence;
//   - a product differs from the product of its factors: multiply two inequalities together.
package solver

import (
	"slices"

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
	Model  *logic.Model // for Sat: every hypothesis holds in it
	Steps  int          // the work done

	hyps       []*logic.Term
	search     *search
	refutation *sat.Clause
}

// Proof writes out the certificate of an Unsat result, and is nil for any other.
// It may be called after later queries, but not during one.
func (r Result) Proof() *proof.Proof {
	if r.Answer != Unsat {
		return nil
	}
	return certify(r.search, r.hyps, r.refutation)
}

// A Solver answers queries about the terms of one builder. It is not safe for concurrent use.
//
// A query that only adds a little to an earlier one, as in a bisection, continues its search and keeps
// what was learned. Any other starts afresh, so nothing that is left over can slow it.
type Solver struct {
	// Pulse, if set, is told now and then of the steps that a long query has taken.
	Pulse func(steps int)
	last  *search
}

// New returns a solver for the terms of a builder, to which it adds none.
func New(*logic.Builder) *Solver { return &Solver{} }

// Solve decides whether all of hyps can hold, within about budget steps.
func (s *Solver) Solve(hyps []*logic.Term, budget int) Result {
	if s.last == nil || !s.last.resume(hyps, budget) {
		s.last = newSearch(hyps, budget)
	}
	current := s.last
	current.pulse, current.pulsed = s.Pulse, 0
	r := Result{hyps: slices.Clone(hyps), search: current}
	r.Model, r.refutation = current.run(hyps)
	r.Steps = current.meter.Used
	switch {
	case r.Model != nil:
		r.Answer = Sat
	case r.refutation != nil:
		r.Answer = Unsat
	}
	if r.Answer == Unknown || current.sat.Level() == 0 {
		s.last = nil
	}
	return r
}
