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

// sessionFor gives the session that has got furthest without passing a point. Two are kept,
// so that a question about the requires doesn't cost those about the body what they have learned.
func (c *Conditions) sessionFor(at vcgen.Point) *session {
	progress := func(s *session) int {
		if s == nil || s.version != c.version {
			return -1
		}
		return s.facts
	}
	ahead, behind := &c.sessions[0], &c.sessions[1]
	if progress(*behind) > progress(*ahead) {
		*ahead, *behind = *behind, *ahead
	}
	if (*ahead).serves(c, at) {
		return *ahead
	}
	// The terms that instances brought keep their costs, which would hold back a later question.
	if progress(*ahead) < 0 || (*ahead).theory.HasInstances() {
		*ahead = nil
	}
	if !(*behind).serves(c, at) {
		*behind = c.newSession(false)
	}
	return *behind
}

// advance gives the solver the facts before a point.
func (s *session) advance(c *Conditions, at vcgen.Point) {
	s.Assert(c.Theorems[s.theorems:]...)
	s.theorems, s.theory.Effort = len(c.Theorems), c.Effort
	c.Charge(at.Facts - s.facts)
	c.EachFact(s.facts, at.Facts, func(fact *vcgen.Fact) { s.take(c, fact) })
	s.facts = at.Facts
}

func (s *session) take(c *Conditions, fact *vcgen.Fact) {
	t, isClause := fact.Term(c.Builder), fact.Source.Kind == vcgen.FromClause
	if c.factOf[t] == nil {
		c.factOf[t] = fact
	}
	if s.clauses = s.clauses || fact.Lazy && isClause; fact.Lazy && (!isClause || !s.eager) {
		s.theory.Hold(t)
	} else {
		s.Assert(t)
	}
}

// A Question asks whether a run can reach one point in some condition.
type Question struct {
	c           *Conditions
	at          vcgen.Point
	given       []term // besides its path
	session     *session
	farReaching bool // whether the nearby facts have fallen short
}

// At starts a question about a point.
func (c *Conditions) At(at vcgen.Point) *Question {
	return &Question{c: c, at: at}
}

// Assume adds cond to all that is asked from now on.
func (q *Question) Assume(cond term) { q.given = append(q.given, cond) }

// An Answer is a model, a refutation, or neither.
type Answer struct {
	Model  *model.Model // of all the facts, if the solver found one
	result solver.Result
}

// Refuted reports whether the solver says that there is no such run. That may
// guide a search, but only the gate can make a verdict of it.
func (a Answer) Refuted() bool { return a.result.Answer == solver.Unsat }

// Ask looks for a run that reaches the point with all of conds true.
func (q *Question) Ask(conds ...term) Answer {
	c := q.c
	if c.Budget <= 0 {
		return Answer{}
	}
	if q.isFar() {
		answer := q.askNearby(conds)
		if answer.Refuted() || c.Shortsighted {
			return answer
		}
		q.farReaching = true
	}
	if !q.session.serves(c, q.at) {
		q.session = c.sessionFor(q.at)
	}
	q.session.advance(c, q.at)
	if !q.session.clauses || q.session.eager {
		return q.solve(conds, c.PerQuestion/2)
	}
	if q.farReaching {
		if answer := q.askAsNextStep(conds); answer.Refuted() {
			return answer
		}
		defer func(before int) { c.far.questions, c.far.steps = c.far.questions+1, c.far.steps+c.Spent-before }(c.Spent)
	}
	// A check that was passed earlier may be just the lemma that this needs, or may only be in the way.
	const firstShare = 16
	lazy, answer := q.session, q.solve(conds, c.PerQuestion/firstShare)
	for _, next := range []*session{nil, lazy} {
		if answer.result.Answer == solver.Unknown && c.Budget > 0 {
			if q.session = next; next == nil {
				q.session = c.newSession(true)
				q.session.advance(c, q.at)
			}
			answer = q.solve(conds, c.PerQuestion/2)
		}
	}
	return answer
}

func (q *Question) solve(conds []term, steps int) Answer {
	c, s := q.c, q.session
	conds = slices.Concat(q.at.Path.Conds(nil), q.given, conds)
	result := s.Solve(conds, min(c.Budget, steps))
	c.Charge(result.Steps + len(conds) + 1)
	return Answer{Model: result.Model, result: result}
}
