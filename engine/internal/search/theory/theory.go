// Package theory gives the solver what it needs to know beyond arithmetic: equality, data
// types, sequences, quantifiers, and the facts that are held back until they are needed.
//
// The solver stops at a point that satisfies all its clauses. The theory groups the values there
// into classes by congruence closure, and looks for an instance of a law (package axiom) that the point
// breaks or says nothing of. It adds the cheapest kind that it finds, and the search goes on. When it
// finds none, the point is a model as far as the theory can tell.
//
// Instances bring new terms, which could bring instances without end. So each term has a
// cost, that of the instance that brought it, and a query goes only as deep as its Effort allows.
package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

type term = *logic.Term

// An Effort is how many instances may follow one from another.
type Effort int

// step is the cost of an instance. One that only evaluates a function on known constructors costs 1.
const step = 8

// maxInstances bounds those of one query, for each step of its effort.
const maxInstances = 400

// A Theory serves one solver.
type Theory struct {
	Effort Effort

	b     *logic.Builder
	rules *Rules
	lazy  []term // hypotheses to add only when a model breaks them

	// Since the search was restarted:
	waiting  []term // those of lazy that it hasn't been given
	costs    map[term]int
	followed int // of the script

	// In this query:
	level     int // the greatest cost allowed so far
	instances int
	bits      bitwise
}

// New makes a theory of the terms of b. Theories of one builder can share their rules.
func New(b *logic.Builder, rules *Rules) *Theory { return &Theory{b: b, rules: rules, Effort: 2} }

// Hold takes a hypothesis that is seldom needed.
func (t *Theory) Hold(hypothesis term) {
	t.lazy, t.waiting = append(t.lazy, hypothesis), append(t.waiting, hypothesis)
}

// HasInstances reports whether the search holds terms that only instances of laws have brought.
func (t *Theory) HasInstances() bool { return len(t.costs) > 0 }

// Restart implements solver.Theory.
func (t *Theory) Restart() { t.waiting, t.costs, t.followed = slices.Clone(t.lazy), nil, 0 }

// Begin implements solver.Theory.
func (t *Theory) Begin() {
	t.level, t.instances, t.bits = min(step, step*int(t.Effort)), 0, bitwise{}
}

// A round is the work on one point.
type round struct {
	*Theory
	*graph
	p     *solver.Point
	m     *model.Model
	added bool
	// postponed is the least cost of an instance that was too costly for the present level, or 0.
	postponed int
}

// Refine implements solver.Theory.
func (t *Theory) Refine(p *solver.Point) *model.Model {
	work := t.b.Work
	defer func() { p.Spend(3 * (t.b.Work - work)) }()
	r := &round{Theory: t, p: p, graph: newGraph(p)}
	if r.followScript(); r.added {
		return nil
	}
	if r.resolveConflicts(); r.added {
		return nil
	}
	r.m = p.Model(r.name)
	r.m.Shapes = r.shapes()
	for _, refine := range []func(){r.readParts, r.addWitnesses, r.addNumberLaws, r.release, r.checkBitsEarly} {
		if refine(); r.added {
			return nil
		}
	}
	for limit := (int(t.Effort) + 1) * step; ; t.level = r.postponed {
		r.postponed = 0
		for _, refine := range []func(){r.splitCases, r.instantiate, r.compareSlices, r.compareParts} {
			if refine(); r.added {
				return nil
			}
		}
		if r.postponed == 0 || r.postponed >= limit || t.instances > maxInstances*int(t.Effort) || !p.Spend(0) {
			if r.checkBits(); r.added {
				return nil
			}
			r.correctBits()
			return r.m
		}
		r.postponed = min(limit-1, r.postponed/step*step+step-1)
	}
}

// release adds the held hypotheses that the model breaks.
func (r *round) release() {
	if len(r.waiting) == 0 || !r.p.Satisfies(r.m) {
		return
	}
	r.p.Spend(2 * len(r.waiting))
	r.waiting = slices.DeleteFunc(r.waiting, func(hypothesis term) bool {
		broken := !r.m.Holds(hypothesis)
		if broken && r.p.Add(solver.Lemma{Claim: hypothesis}) {
			r.added = true
		}
		return broken
	})
}

// affords reports whether an instance of this cost is due, and otherwise notes it for later.
func (r *round) affords(cost int) bool {
	if cost > r.level && (r.postponed == 0 || cost < r.postponed) {
		r.postponed = cost
	}
	return cost <= r.level
}

// state adds an instance of a law, which matters with trigger where all of when hold. Its new terms have the given cost.
func (r *round) state(instance axiom.Instance, cost int, trigger term, when ...term) bool {
	return r.stateClaim(instance.Claim(r.b), instance, cost, trigger, when...)
}

func (r *round) stateClaim(claim term, instance axiom.Instance, cost int, trigger term, when ...term) bool {
	if claim.IsTrue() {
		return false
	}
	if cost > 0 {
		r.price(claim, cost)
	}
	news := r.p.Add(solver.Lemma{Claim: claim, Instance: &instance, Trigger: trigger, When: when})
	r.added = r.added || news
	return news
}

// price gives a cost to the terms in t that the search hasn't met.
func (r *round) price(t term, cost int) {
	if _, priced := r.costs[t]; priced || r.p.Knows(t) {
		return
	}
	if r.costs == nil {
		r.costs = map[term]int{}
	}
	r.costs[t] = cost
	for _, arg := range model.Arguments(t) {
		r.price(arg, cost)
	}
}

// settled reports whether the model makes a condition true, whatever the terms that the search hasn't met may be.
func (r *round) settled(cond term) bool {
	value, sure := r.m.Sure(cond)
	return sure && !value.IsZero()
}
