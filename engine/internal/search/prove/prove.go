// Package prove puts questions about a VC to the solver, and has the kernel
// check the answers that a verdict rests on.
package prove

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A Prover answers questions about the VCs made with one builder.
type Prover struct {
	// Budget is the solver steps left for all questions, and PerQuestion the most that one may take.
	Budget, PerQuestion int
	Spent               int // in all

	b      *logic.Builder
	solver *solver.Solver
}

// New makes a prover for terms of b.
func New(b *logic.Builder) *Prover { return &Prover{b: b, solver: solver.New(b)} }

// Watch has pulse told of the prover's steps as it goes, even in the middle of a question.
func (p *Prover) Watch(pulse func(steps int)) { p.solver.Pulse = pulse }

// Charge takes steps from the budget.
func (p *Prover) Charge(steps int) {
	if p.Budget, p.Spent = p.Budget-steps, p.Spent+steps; p.solver.Pulse != nil {
		p.solver.Pulse(steps)
	}
}

// A Question asks whether a run can reach one point in some condition.
//
// It starts with the facts that are usually needed, and adds a lazy one when a
// model breaks it. Most proofs never see the 64-bit bounds or the checks that
// came before, and stay small.
type Question struct {
	prover *Prover
	given  []Hypothesis
	lazy   []*vcgen.Fact
}

// A Hypothesis is one thing assumed. Fact is nil for a branch condition, and
// for the conditions asked about.
type Hypothesis struct {
	Term *logic.Term
	Fact *vcgen.Fact
}

// At starts a question about a point of vc.
func (p *Prover) At(vc *vcgen.VC, at vcgen.Point) *Question {
	q := &Question{prover: p}
	EachFact(vc.Facts[:at.Facts], nil, func(fact *vcgen.Fact) {
		if fact.Lazy {
			q.lazy = append(q.lazy, fact)
		} else {
			q.assume(fact)
		}
	})
	for _, cond := range at.Path.Conds(nil) {
		q.given = append(q.given, Hypothesis{Term: cond})
	}
	p.Charge(len(q.given) + len(q.lazy))
	return q
}

// EachFact visits facts in order, and those in their groups other than skip.
func EachFact(facts []vcgen.Fact, skip *vcgen.Group, visit func(*vcgen.Fact)) {
	for i := range facts {
		switch fact := &facts[i]; fact.Group {
		case nil:
			visit(fact)
		case skip:
		default:
			EachFact(fact.Group.Facts, skip, visit)
		}
	}
}

// Breaks reports whether fact is false in model.
func Breaks(model *logic.Model, fact *vcgen.Fact) bool {
	return model.Holds(fact.Guard) && !model.Holds(fact.Claim)
}

func (q *Question) assume(fact *vcgen.Fact) {
	q.given = append(q.given, Hypothesis{q.prover.b.Implies(fact.Guard, fact.Claim), fact})
}

// Assume adds cond to all that is asked from now on.
func (q *Question) Assume(cond *logic.Term) { q.given = append(q.given, Hypothesis{Term: cond}) }

// An Answer is a model, a refutation, or neither.
type Answer struct {
	Model *logic.Model // of all the facts, if the solver found one

	refuted bool
	hyps    []Hypothesis
	result  solver.Result
}

// Ask looks for a run that reaches the point with all of conds true.
func (q *Question) Ask(conds ...*logic.Term) Answer {
	p := q.prover
	left, hinted := p.PerQuestion, false
	for min(left, p.Budget) > 0 {
		hyps := slices.Clip(q.given)
		for _, cond := range conds {
			hyps = append(hyps, Hypothesis{Term: cond})
		}
		// Half is kept back for a second try with more facts.
		result := p.solver.Solve(termsOf(hyps), min(left, p.Budget, p.PerQuestion/2))
		spent := result.Steps + len(hyps) + len(q.lazy) + 1
		left -= spent
		p.Charge(spent)
		switch result.Answer {
		case solver.Unsat:
			return Answer{refuted: true, hyps: hyps, result: result}
		case solver.Sat:
			if !q.promote(func(fact *vcgen.Fact) bool { return Breaks(result.Model, fact) }) {
				return Answer{Model: result.Model}
			}
		default:
			// A check that was passed earlier may be just the lemma that this needs.
			if hinted || !q.promote(func(fact *vcgen.Fact) bool { return fact.Source.Kind == vcgen.FromClause }) {
				return Answer{}
			}
			hinted = true
		}
	}
	return Answer{}
}

// promote assumes the lazy facts that pass the test, and reports whether any did.
func (q *Question) promote(test func(*vcgen.Fact) bool) bool {
	before := len(q.given)
	q.lazy = slices.DeleteFunc(q.lazy, func(fact *vcgen.Fact) bool {
		if !test(fact) {
			return false
		}
		q.assume(fact)
		return true
	})
	return len(q.given) > before
}

func termsOf(hyps []Hypothesis) []*logic.Term {
	terms := make([]*logic.Term, len(hyps))
	for i, hyp := range hyps {
		terms[i] = hyp.Term
	}
	return terms
}

// Refuted reports whether the solver says that there is no such run. That may
// guide a search, but only Certify can support a verdict.
func (a Answer) Refuted() bool { return a.refuted }

// A Certificate is a refutation that the kernel has accepted.
type Certificate struct {
	Hypotheses []Hypothesis // the conditions asked about come last
	Proof      *proof.Proof
}

// Certify is the checked proof that there is no such run, or nil.
func (a Answer) Certify() *Certificate {
	if !a.refuted {
		return nil
	}
	p := a.result.Proof()
	if kernel.Check(termsOf(a.hyps), p) != nil {
		return nil
	}
	return &Certificate{a.hyps, p}
}

// Terms lists the terms of the hypotheses, as the proof numbers them.
func (c *Certificate) Terms() []*logic.Term { return termsOf(c.Hypotheses) }

// Used lists the hypotheses that the proof needs.
func (c *Certificate) Used() []Hypothesis {
	var used []Hypothesis
	for _, i := range c.Proof.Used() {
		used = append(used, c.Hypotheses[i])
	}
	return used
}

// Impossible reports whether it is proved that no run reaches the point with all of conds true.
func (p *Prover) Impossible(vc *vcgen.VC, at vcgen.Point, conds ...*logic.Term) bool {
	return p.At(vc, at).Ask(conds...).Certify() != nil
}
