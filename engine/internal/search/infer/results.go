package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A Relation is what is claimed of a function's formals, as an ensures would state it.
type Relation struct {
	b               *logic.Builder
	inputs, outputs []term // the first few numbers and lengths among the formals
	features        []term
	templates       []template // a nil one has been given up
	byCases         []int      // the features to relate in each case of what the body tests
}

func newRelation(g *vcgen.Generator, f *core.Func) *Relation {
	const mostInputs, mostOutputs = 4, 2
	inputs, outputs := quantities(g, g.FormalsOf(f).Keys), quantities(g, g.FormalsOf(f).Results)
	return &Relation{b: g.Builder, inputs: inputs[:min(len(inputs), mostInputs)], outputs: outputs[:min(len(outputs), mostOutputs)]}
}

// sample takes in the results of some calls of the function of c on small arguments, if e can run it. A result costs the solver far more, once the claims have products.
func (r *Relation) sample(c *prove.Conditions, e *eval.Evaluator) {
	const calls, sizes = 96, 12
	g, f := c.Generator, c.Func
	d := g.Definition(f, vcgen.Unbounded)
	if d == nil || !logic.Any(d.Call, func(t term) bool { return e.Functions[t.Symbol] != nil }) {
		return
	}
	keys, dice, steps := vcgen.Terms(g.FormalsOf(f).Keys), eval.NewDice(1), e.Steps
	features := g.Bind(f, r.features, keys, g.Results(f, d.Call))
	for n := range calls {
		drawn := e.Try(calls, func() {
			for _, key := range keys {
				e.Bind(key, e.Draw(key.Sort, dice, 1+n%sizes))
			}
		})
		if valid, _ := e.Eval(d.Requires); drawn && !valid.IsZero() {
			if values, defined := valuesOf(e, features); defined {
				r.observe(values)
			}
		}
	}
	for _, key := range keys {
		e.Unbind(key)
	}
	c.Charge(e.Steps - steps)
}

func (r *Relation) claims() (claims []term) {
	for _, t := range r.templates {
		if t != nil {
			claims = t.claims(claims, r.b, r.features)
		}
	}
	return filter(claims, len(claims), func(claim term) bool { return !claim.IsTrue() })
}

// Contract assumes the relations of functions that call each other, and weakens them wherever a body fails to give
// them, until they hold by induction. It submits what is left, or is nil. The bodies must follow none of those calls.
func Contract(bodies []*prove.Conditions, relations map[*core.Func]*Relation, e *eval.Evaluator) *gate.Contract {
	for _, c := range bodies {
		if r := relations[c.Func]; r.byCases != nil {
			r.split(c)
			r.sample(c, e)
		}
	}
	contract := gate.Contract{}
	for changed := true; changed; {
		changed = false
		for _, c := range bodies {
			contract[c.Func] = relations[c.Func].claims()
		}
		for _, c := range bodies {
			trial := c.Without(nil)
			trial.Promise(&contract)
			if changed = c.Returned != nil && relations[c.Func].weaken(trial) || changed; c.Budget <= 0 {
				return nil
			}
		}
	}
	for _, c := range bodies {
		if c.Promise(&contract); c.Returned != nil && !c.Proves(c.Keeps(contract[c.Func])) {
			return nil
		}
		c.Submit(nil)
	}
	return &contract
}

// weaken makes r true of the result of c, and reports whether that took any change.
func (r *Relation) weaken(c *prove.Conditions) (changed bool) {
	b, question := r.b, c.At(*c.Returned)
	features := c.Bind(c.Func, r.features, c.Keys, c.Results(c.Func, c.Result))
	for i, t := range r.templates {
		if t == nil {
			continue
		}
		answer := question.Ask(b.Not(b.And(t.claims(nil, b, features)...)))
		if answer.Refuted() {
			continue
		}
		before := t.claims(nil, b, r.features)
		if answer.Model != nil {
			r.observe(valuesIn(answer.Model, features))
		}
		if changed = true; slices.Equal(before, t.claims(nil, b, r.features)) {
			r.templates[i] = nil
		}
	}
	return changed
}

func (r *Relation) observe(values []num.Int) {
	for _, t := range r.templates {
		if t != nil {
			t.observe(values, false)
		}
	}
}

// A candidate claims a condition until it has been seen false.
type candidate struct {
	feature int
	broken  bool
}

func (t *candidate) observe(values []num.Int, _ bool) {
	t.broken = t.broken || values[t.feature].IsZero()
}

func (t *candidate) claims(claims []term, _ *logic.Builder, features []term) []term {
	if t.broken {
		return claims
	}
	return append(claims, features[t.feature])
}

// A guarded template speaks only of the calls that meet a condition.
type guarded struct {
	guard int
	inner template
	seen  bool
}

func (t *guarded) observe(values []num.Int, _ bool) {
	if !values[t.guard].IsZero() {
		t.inner.observe(values, !t.seen)
		t.seen = true
	}
}

func (t *guarded) claims(claims []term, b *logic.Builder, features []term) []term {
	if !t.seen {
		return append(claims, b.Not(features[t.guard]))
	}
	for _, claim := range t.inner.claims(nil, b, features) {
		claims = append(claims, b.Implies(features[t.guard], claim))
	}
	return claims
}
