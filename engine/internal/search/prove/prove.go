// Package prove puts questions about conditions to the solver, and gathers the answers as evidence for the gate.
package prove

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/search/theory"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

type term = *logic.Term

// A Prover holds the budget, and what else is shared by the questions about the terms of one builder.
type Prover struct {
	// Budget is the solver steps left for all questions, and PerQuestion the most that one may take.
	Budget, PerQuestion int
	Spent               int // in all
	// Pulse, if set, is told of the prover's steps as it goes, even in the middle of a question.
	Pulse func(steps int)
	Rules *theory.Rules

	Gate    *gate.Gate   // that evidence goes to; nil if only models are wanted
	Verdict gate.Verdict // its latest
	Bug     error        // the first evidence that it rejected
}

// Rejected reports whether the gate gave an error, which is a bug in the search, and keeps it.
func (p *Prover) Rejected(err error) bool {
	if p.Bug == nil {
		p.Bug = err
	}
	return err != nil
}

// New makes a prover with no budget yet.
func New(g *gate.Gate) *Prover { return &Prover{Rules: theory.NewRules(), Gate: g} }

// Charge takes steps from the budget.
func (p *Prover) Charge(steps int) {
	if p.Budget, p.Spent = p.Budget-steps, p.Spent+steps; p.Pulse != nil {
		p.Pulse(steps)
	}
}

// A session is a solver that has been given the facts up to some point. Questions
// asked in the order of the run share one, so that each fact is taken in once.
//
// The solver gets the facts that are usually needed, and a lazy one when a model breaks it.
// Most proofs never see the 64-bit bounds or the checks that came before, and stay small.
type session struct {
	*solver.Solver
	theory   *theory.Theory
	facts    int  // how many it has
	version  int  // of the guesses among them
	theorems int  // likewise
	eager    bool // whether it has all the checks that came before
	clauses  bool // whether that makes a difference
}

func (c *Conditions) newSession(eager bool) *session {
	s := &session{Solver: solver.New(c.Builder), theory: theory.New(c.Builder, c.Rules), version: c.version, eager: eager}
	s.Theory, s.Pulse = s.theory, c.Pulse
	return s
}

func (s *session) serves(c *Conditions, at vcgen.Point) bool {
	return s != nil && s.version == c.version && s.facts <= at.Facts
}

// advance gives the solver the facts before a point.
func (s *session) advance(c *Conditions, at vcgen.Point) {
	s.Assert(c.Theorems[s.theorems:]...)
	s.theorems, s.theory.Effort = len(c.Theorems), c.Effort
	c.Charge(at.Facts - s.facts)
	c.EachFact(s.facts, at.Facts, func(fact *vcgen.Fact) {
		t, isClause := fact.Term(c.Builder), fact.Source.Kind == vcgen.FromClause
		if c.factOf[t] == nil {
			c.factOf[t] = fact
		}
		if s.clauses = s.clauses || fact.Lazy && isClause; fact.Lazy && (!isClause || !s.eager) {
			s.theory.Hold(t)
		} else {
			s.Assert(t)
		}
	})
	s.facts = at.Facts
}

// A Question asks whether a run can reach one point in some condition.
type Question struct {
	c       *Conditions
	at      vcgen.Point
	given   []term
	session *session
}

// At starts a question about a point.
func (c *Conditions) At(at vcgen.Point) *Question {
	return &Question{c: c, at: at, given: at.Path.Conds(nil)}
}

// Assume adds cond to all that is asked from now on.
func (q *Question) Assume(cond term) { q.given = append(q.given, cond) }

// An Answer is a model, a refutation, or neither.
type Answer struct {
	Model   *model.Model // of all the facts, if the solver found one
	Impasse func() theory.Impasse
	result  solver.Result
}

// Refuted reports whether the solver says that there is no such run. That may
// guide a search, but only the gate can make a verdict of it.
func (a Answer) Refuted() bool { return a.result.Answer == solver.Unsat }

// Ask looks for a run that reaches the point with all of conds true.
func (q *Question) Ask(conds ...term) Answer {
	c := q.c
	if !q.session.serves(c, q.at) {
		if !c.session.serves(c, q.at) {
			c.session = c.newSession(false)
		}
		q.session = c.session
	}
	// Half is kept back for a second try: a check that was passed earlier may be just the lemma that this needs.
	answer := q.solve(conds)
	if answer.result.Answer == solver.Unknown && q.session.clauses && !q.session.eager {
		q.session = c.newSession(true)
		answer = q.solve(conds)
	}
	return answer
}

func (q *Question) solve(conds []term) Answer {
	c, s := q.c, q.session
	if c.Budget <= 0 {
		return Answer{}
	}
	s.advance(c, q.at)
	result := s.Solve(slices.Concat(q.given, conds), min(c.Budget, c.PerQuestion/2))
	c.Charge(result.Steps + len(q.given) + 1)
	return Answer{Model: result.Model, Impasse: s.theory.Impasse, result: result}
}
