package infer

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A Relation is what is claimed of a function's arguments and result, as an ensures would state it.
type Relation struct {
	guess     func(g *callGuesser) // must add the same templates, and as many features, for every call
	templates []template           // a nil one has been given up
}

// features lists what the templates speak of in one call.
func (r *Relation) features(b *logic.Builder, args []symbolic.Value, result symbolic.Value) []*logic.Term {
	g := newCallGuesser(b, args, result)
	if r.guess(g); r.templates == nil {
		r.templates = g.templates
	}
	return g.features
}

// Claims states r of one call.
func (r *Relation) Claims(b *logic.Builder, args []symbolic.Value, result symbolic.Value) []*logic.Term {
	var claims []*logic.Term
	features := r.features(b, args, result)
	for _, t := range r.templates {
		if t != nil {
			claims = t.claims(claims, b, features)
		}
	}
	return claims
}

// Prove assumes the relations of functions that call each other, and weakens them
// wherever a body fails to give them, until they hold by induction. It reports
// whether it got that far. generate must follow none of those calls.
func Prove(p *prove.Prover, group []*core.Func, relations map[*core.Func]*Relation, generate func(*core.Func) *vcgen.VC) bool {
	for changed := true; changed; {
		changed = false
		for _, f := range group {
			vc := generate(f)
			if vc == nil || p.Budget <= 0 {
				return false
			}
			changed = vc.Returned != nil && relations[f].weaken(p, vc) || changed
		}
	}
	return true
}

// weaken makes r true of vc's result, and reports whether that took any change.
func (r *Relation) weaken(p *prove.Prover, vc *vcgen.VC) (changed bool) {
	b, question := vc.Builder, p.At(vc, *vc.Returned)
	features := r.features(b, vc.Params, vc.Result)
	for i, t := range r.templates {
		if t == nil {
			continue
		}
		answer := question.Ask(b.Not(b.And(t.claims(nil, b, features)...)))
		switch {
		case answer.Certify() != nil:
			continue
		case answer.Model == nil:
			r.templates[i] = nil
		default:
			r.observe(valuesIn(answer.Model, features))
		}
		changed = true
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

func (t *candidate) claims(claims []*logic.Term, _ *logic.Builder, features []*logic.Term) []*logic.Term {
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

func (t *guarded) claims(claims []*logic.Term, b *logic.Builder, features []*logic.Term) []*logic.Term {
	if !t.seen {
		return append(claims, b.Not(features[t.guard]))
	}
	for _, claim := range t.inner.claims(nil, b, features) {
		claims = append(claims, b.Implies(features[t.guard], claim))
	}
	return claims
}
