package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// noteObstacle records what stood between goal and a proof.
func (a *analysis) noteObstacle(c *prove.Conditions, p *place, goal vcgen.Goal, answer prove.Answer) {
	if answer.Model != nil {
		p.exact = !slices.ContainsFunc(c.Cuts, answer.Model.Holds)
	}
	// A deeper plan has the same obstacle further off, unless it has cleared that one and met another.
	if p.reason.IsZero() || p.exact && !a.cautious {
		p.reason = a.obstacle(c, goal, answer)
	}
}

func (a *analysis) obstacle(c *prove.Conditions, goal vcgen.Goal, answer prove.Answer) source.Text {
	switch {
	case goal.Gap != nil:
		return a.located(goal.Gap.Gap, goal.Gap.Span)
	case answer.Model == nil && !c.Nonlinear.IsZero():
		return a.located(fmt.Sprintf("`%s` isn't linear, and the prover's rules for products don't reach this far", a.quote(c.Nonlinear)), c.Nonlinear)
	case answer.Model == nil:
		return a.located("the search for a proof ran out of steps", goal.Span)
	}
	if gap := gapBehind(c, goal); gap != nil {
		return a.located(gap.Gap, gap.Span)
	}
	return a.located("the input that seems to break it couldn't be run to that point", goal.Span)
}

// gapBehind is the unmodelled thing that goal depends on most directly, or nil.
func gapBehind(c *prove.Conditions, goal vcgen.Goal) (gap *vcgen.Origin) {
	var claims []*logic.Term
	c.EachFact(0, goal.Facts, func(fact *vcgen.Fact) { claims = append(claims, fact.Claim) })
	logic.Walk(slices.Concat([]*logic.Term{goal.Bad}, goal.Path.Conds(nil), claims), func(t *logic.Term) {
		if t.Op == logic.OpApp && gap == nil {
			gap = c.GapOf(t.Symbol)
		}
	})
	return gap
}

// whyWithheld says what the gate wouldn't let a proof rest on.
func (a *analysis) whyWithheld(p *place) source.Text {
	for _, premise := range p.in.Premises {
		switch {
		case !a.prover.Verdict.Fallen(premise) || premise.Span.IsZero():
		case premise.Callee != nil && p.Site == nil:
			return a.located(fmt.Sprintf("`%s` isn't proved never to fail", premise.Callee.Name), premise.Span)
		case premise.Callee == nil:
			return a.located(fmt.Sprintf("its proof needs `%s`, which isn't proved", a.quote(premise.Span)), premise.Span)
		}
	}
	return source.Say("its proof needs a hint that isn't proved")
}

func (a *analysis) located(text string, at source.Span) source.Text { return source.Say(text).At(at) }

// quote is the reader's text at a span, cut short if it is long.
func (a *analysis) quote(at source.Span) string {
	const longest = 60
	text := []rune(a.program.Files.Excerpt(at))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}
