package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/stuck"
)

// A stop is the goal at which the proof of a place stopped. It is looked into only if it is reported.
type stop struct {
	*prove.Conditions
	goal     vcgen.Goal
	hasModel bool // the solver didn't just run out of steps
	reason   source.Text
	exact    bool // nothing that the goal depends on was summarised
}

// noteObstacle records what stood between goal and a proof.
func (a *analysis) noteObstacle(c *prove.Conditions, p *place, goal vcgen.Goal, answer prove.Answer) {
	if answer.Model != nil {
		p.exact = !slices.ContainsFunc(c.Cuts, answer.Model.Holds)
	}
	// A deeper plan has the same obstacle further off, unless it has cleared that one and met another.
	if p.stop == nil || p.stop.Conditions == c || p.exact && !a.cautious {
		hadModel := p.stop != nil && p.stop.goal == goal && p.stop.hasModel
		p.stop = &stop{Conditions: c, goal: goal, hasModel: hadModel || answer.Model != nil, exact: p.exact}
	}
}

// followsOn reports whether p is unproved only because something else is.
func (p *place) followsOn() bool { return p.argued || !p.reason.IsZero() }

// rootCause is the unproved place to look at first: one that fails of itself, and comes first in a run.
// A recursive call is unproved only because the function's own obligations are.
func (a *analysis) rootCause() *place {
	rank := func(p *place) int {
		const tier = 1 << 24
		switch {
		case a.proved(p):
			return 4 * tier
		case p.Site == nil:
			return 3 * tier
		case p.followsOn() || p.stop == nil:
			return 2 * tier
		}
		return p.stop.goal.Facts
	}
	return slices.MinFunc(a.places, func(p, q *place) int { return rank(p) - rank(q) })
}

func (a *analysis) reasonFor(p *place) source.Text {
	switch {
	case !p.reason.IsZero():
		return p.reason
	case p.argued:
		return a.whyWithheld(p)
	case p.stop != nil:
		if p.stop.reason.IsZero() {
			p.stop.reason = a.obstacle(p)
		}
		return p.stop.reason
	case a.options.SkipProver:
		return source.Say("no proof was attempted")
	}
	return source.Say("the function is too large for the prover")
}

// obstacle says which step fails, and what it lacks.
func (a *analysis) obstacle(p *place) source.Text {
	s := p.stop
	if s.goal.Gap != nil {
		return a.located(s.goal.Gap.Gap, s.goal.Gap.Span)
	}
	step, loop, entering := a.step(p)
	switch {
	case !s.hasModel && !s.Nonlinear.IsZero():
		return step.Join(a.located(fmt.Sprintf("`%s` isn't linear, and the prover's rules for products don't reach this far", a.quote(s.Nonlinear)), s.Nonlinear))
	case !s.hasModel:
		return step.Then("the search for a proof ran out of steps; an assert on the way would split it into easier ones")
	}
	// Only the root cause is worth a search for a state.
	search := &stuck.Search{}
	if p == a.rootCause() && !a.options.SkipAdvice {
		a.allow(hopefulBudget)
		search = stuck.Find(s.Conditions, s.goal.Question, a.library.Eval)
	}
	lack := a.lackOf(s)
	isPass := loop != nil && loop == lack.loop && !entering
	switch {
	case lack.unmodelled != nil:
		return step.Join(a.located(lack.unmodelled.Gap, lack.unmodelled.Span))
	case lack.undefined != nil:
		text := fmt.Sprintf("`%s` isn't shown to end, so its definition can't be unfolded", lack.undefined.Name)
		return step.Join(a.located(text, lack.undefined.NameSpan)).Then(": give it a decreases, with any requires that this needs")
	case len(lack.defined) > 0 && !search.Broken && (search.Plausible || lack.loop == nil):
		return step.Then(a.lemmaWanted(lack.defined, search))
	case search.Plausible && !s.exact || lack.loop == nil && lack.call == nil:
		return step.Then("the prover can't make this step, though no small state that was tried breaks it; an assert on the way may help")
	case lack.loop != nil && (lack.call == nil || !lack.direct):
		return step.Join(a.invariantWanted(s, lack.loop, isPass), a.state(s, lack.loop, isPass, search))
	case isPass:
		step = step.Then("either another invariant is missing, or ")
	}
	return step.Join(a.ensuresWanted(lack.call), a.state(s, lack.loop, isPass, search))
}

// step opens the reason for an invariant with which half of its proof fails. It gives the invariant's loop.
func (a *analysis) step(p *place) (text source.Text, of *vcgen.Loop, entering bool) {
	of, entering = loopOf(p.stop.Conditions, p, p.stop.goal.Question)
	switch {
	case of == nil:
		return text, nil, false
	case entering:
		text = a.located(fmt.Sprintf("`%s` isn't shown to hold on entry to the loop", a.quote(p.Site.Span)), of.Span)
	default:
		text = a.located(fmt.Sprintf("`%s` holds on entry, but isn't shown to be kept by a pass of the loop", a.quote(p.Site.Span)), of.Span)
	}
	return text.Then(": "), of, entering
}

// loopOf is the loop that has p as a written invariant, or nil, and whether q is about entering it.
func loopOf(c *prove.Conditions, p *place, q vcgen.Question) (loop *vcgen.Loop, entering bool) {
	for _, loop := range c.Loops {
		if c.Plan.Turns == 0 && slices.ContainsFunc(loop.Stmt.Invariants, func(c *core.Clause) bool { return c.Site == p.Site }) {
			return loop, q.Facts <= loop.Entry.Facts
		}
	}
	return nil, false
}

// whyWithheld says what the gate wouldn't let a proof rest on: of the fallen hints that it uses, the first that fails of itself.
func (a *analysis) whyWithheld(p *place) source.Text {
	c, verdict := p.in, a.prover.Verdict
	used := map[*vcgen.Premise]bool{}
	var use func(*vcgen.Premise)
	useAll := func(proof *prove.Proof) {
		for _, fact := range proof.Used().Facts {
			use(fact.Premise)
		}
	}
	use = func(premise *vcgen.Premise) {
		if premise == nil || used[premise] || !verdict.Fallen(premise) {
			return
		}
		used[premise] = true
		for _, other := range premise.Rests {
			use(other)
		}
		for _, q := range premise.Goals {
			if proof := c.ProofOf(q); proof != nil {
				useAll(proof)
			}
		}
	}
	for _, proof := range p.proofs {
		useAll(proof)
	}
	for _, goal := range goalsByPlace(c)[p.Place] {
		use(goal.Premise)
	}
	unanswered := func(q vcgen.Question) bool { return !q.Bad.IsFalse() && c.ProofOf(q) == nil }
	for _, premise := range c.Premises {
		switch {
		case !used[premise] || premise.Span.IsZero():
		case slices.ContainsFunc(premise.Goals, unanswered):
			return a.waitsOn(c, premise, premise.Goals[slices.IndexFunc(premise.Goals, unanswered)])
		case premise.Callee == a.f:
			return source.Say(fmt.Sprintf("it follows once the rest of `%s` is proved", a.f.Name))
		case premise.Callee != nil:
			return a.located(fmt.Sprintf("it follows once `%s`", premise.Callee.Name), premise.Span).Then(" is proved")
		}
	}
	return source.Say("its proof needs a hint that isn't proved")
}

// waitsOn names a hint whose question q has no answer.
func (a *analysis) waitsOn(c *prove.Conditions, hint *vcgen.Premise, q vcgen.Question) source.Text {
	what, failed := a.located("`"+a.quote(hint.Span)+"`", hint.Span), false
	if at := slices.IndexFunc(c.Failures, func(goal vcgen.Goal) bool { return goal.Question == q }); at >= 0 {
		place := c.Failures[at].Place
		if failed = a.byPlace[place] != nil && a.byPlace[place].failed(); place.Call != nil && place.Site != nil {
			what = a.located("the requires of `"+a.quote(place.Call.Span)+"`", place.Call.Span)
		}
	}
	if failed {
		return source.Say("its proof rests on ").Join(what).Then(", which fails")
	}
	return source.Say("it follows once ").Join(what).Then(" is proved")
}

func (a *analysis) located(text string, at source.Span) source.Text { return source.Say(text).At(at) }

// quote is the reader's text at a span, cut short if it is long.
func (a *analysis) quote(at source.Span) string {
	const longest = 100
	text := []rune(a.program.Files.Excerpt(at))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}
