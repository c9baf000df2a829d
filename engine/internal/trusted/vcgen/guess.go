package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// These turn what the search guesses into facts, and into the questions that justify them.
// Each panics with logic.IllSorted if a guess mentions what it may not.

func inScope(terms []term, allowed func(term) bool) {
	for _, t := range terms {
		if !t.Closed() || logic.Any(t, func(part term) bool { return part.Op == logic.OpApp && !allowed(part) }) {
			panic(logic.IllSorted("a guess is out of scope"))
		}
	}
}

// Allows reports whether an application means the same on every turn of l, or stands for its state.
// A guess that mentioned any other would treat a changing value as fixed.
func (l *Loop) Allows(application term) bool {
	return application.Symbol.Born < l.Born || slices.ContainsFunc(l.State, func(c Change) bool { return c.Term == application })
}

// OnEntry restates terms about the start of a turn for the state before the loop.
func (l *Loop) OnEntry(b *logic.Builder, terms []term) []term {
	return l.restate(b, terms, func(c Change) term { return c.Entry })
}

// AfterTurn restates them for the state at the end of the turn.
func (l *Loop) AfterTurn(b *logic.Builder, terms []term) []term {
	return l.restate(b, terms, func(c Change) term { return c.Next })
}

func (l *Loop) restate(b *logic.Builder, terms []term, value func(Change) term) []term {
	with := make(map[term]term, len(l.State))
	for _, c := range l.State {
		with[c.Term] = value(c)
	}
	return b.Substitute(terms, with)
}

// Invariant is the fact that claim holds at the start of every turn. It belongs just after l.Entry.
func (l *Loop) Invariant(b *logic.Builder, claim term) Fact {
	return Fact{Guard: l.Entry.Path.Term(b), Claim: claim, Source: Source{Kind: FromInference, Span: l.Span}}
}

// Induction asks whether any of claims can be false on entry, or after a turn.
func (l *Loop) Induction(b *logic.Builder, claims []term) []Question {
	inScope(claims, l.Allows)
	questions := []Question{{l.Entry, b.Not(b.And(l.OnEntry(b, claims)...))}}
	if l.Back != nil {
		questions = append(questions, Question{*l.Back, b.Not(b.And(l.AfterTurn(b, claims)...))})
	}
	return questions
}

// Descent asks whether a turn can go round again without measure falling. l.Back must be set.
func (l *Loop) Descent(b *logic.Builder, measure []term) Question {
	inScope(measure, l.Allows)
	return Question{*l.Back, b.Not(Falls(b, measure, l.AfterTurn(b, measure), b.Le))}
}

// Bind restates terms about the formals of f for one call. results may be nil, and must then not be mentioned.
func (g *Generator) Bind(f *core.Func, terms []term, keys, results []term) []term {
	formals, with := g.FormalsOf(f), map[term]term{}
	for i, key := range formals.Keys {
		with[key.Term] = keys[i]
	}
	for i, result := range results {
		with[formals.Results[i].Term] = result
	}
	inScope(terms, func(application term) bool { return application.Symbol.Born == 0 || with[application] != nil })
	return g.Builder.Substitute(terms, with)
}

// Promise is the fact that claim, about the formals of the callee, holds of one of the Recursions. It belongs just after the call's Point.
func (g *Generator) Promise(call Call, claim term) Fact {
	return Fact{
		Guard: call.Path.Term(g.Builder), Claim: g.Bind(call.Func, []term{claim}, call.Keys, call.Results)[0],
		Source: Source{FromSummary, call.Span, call.Func}, Lazy: true,
	}
}

// Keeps asks whether a recursive function can return with any of claims, about its formals, false. vc.Returned must be set.
func (vc *VC) Keeps(claims []term) Question {
	b := vc.Builder
	return Question{*vc.Returned, b.Not(b.And(vc.Bind(vc.Func, claims, vc.Keys, vc.Results(vc.Func, vc.Result))...))}
}

// A Ranking gives each function of a recursive group a Rank.
type Ranking map[*core.Func]Rank

// A Rank says, in terms of a function's formals, on which Domain its Measure falls at each recursive call.
type Rank struct {
	Domain  term
	Measure []term
}

// Edge asks whether a call of the group from f, at the given keys, can fail to be smaller, or can leave the domain.
func (g *Generator) Edge(r Ranking, f *core.Func, keys []term, call Call) Question {
	b, from, to := g.Builder, r[f], r[call.Func]
	if from.Domain == nil || to.Domain == nil || len(from.Measure) != len(to.Measure) {
		return Question{call.Point, b.Bool(true)}
	}
	good := Falls(b, g.Bind(f, from.Measure, keys, nil), g.Bind(call.Func, to.Measure, call.Keys, nil), b.Le)
	if good = b.And(good, b.Not(g.Outside(r, call).Bad)); call.Fits != nil {
		good = b.And(good, call.Fits)
	}
	return Question{call.Point, b.And(g.Bind(f, []term{from.Domain}, keys, nil)[0], b.Not(good))}
}

// Outside asks whether a call of a function that r ranks can lie outside its domain.
func (g *Generator) Outside(r Ranking, call Call) Question {
	return Question{call.Point, g.Builder.Not(g.Bind(call.Func, []term{r[call.Func].Domain}, call.Keys, nil)[0])}
}

// A Conjecture is a claim for all values of some unknowns, to be proved by induction on a measure of them.
type Conjecture struct {
	Unknowns []term
	Claim    term
	Measure  []term // none, for a proof with no induction
}

// Hypothesis is that c's claim holds at all values of a smaller measure.
func (g *Generator) Hypothesis(c Conjecture) term {
	with, others := map[term]term{}, make([]term, len(c.Unknowns))
	for i, unknown := range c.Unknowns {
		if unknown.Symbol.Born == 0 {
			panic(logic.IllSorted("a theorem may speak of that unknown"))
		}
		others[i] = g.Builder.App(&logic.Symbol{Name: unknown.Symbol.Name, Sort: unknown.Sort})
		with[unknown] = others[i]
	}
	inScope(append([]term{c.Claim}, c.Measure...), func(t term) bool { return t.Symbol.Born == 0 || with[t] != nil })
	b := g.Builder
	restated := b.Substitute(append([]term{c.Claim}, c.Measure...), with)
	return b.Forall(others, b.Implies(Falls(b, c.Measure, restated[1:], b.Le), restated[0]))
}
