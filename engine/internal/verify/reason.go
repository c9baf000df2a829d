package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// noteObstacle records what stood between goal and a proof.
func (a *analysis) noteObstacle(vc *vcgen.VC, p *place, goal vcgen.Goal, answer prove.Answer) {
	if answer.Model != nil {
		p.settled = !slices.ContainsFunc(vc.Cuts, answer.Model.Holds)
	}
	// A deeper plan has the same obstacle further off, unless it has cleared that one and met another.
	if p.reason.IsZero() || p.settled {
		p.reason = a.obstacle(vc, goal, answer)
	}
}

func (a *analysis) obstacle(vc *vcgen.VC, goal vcgen.Goal, answer prove.Answer) source.Text {
	switch {
	case goal.Gap != nil:
		return a.located(goal.Gap.Gap, goal.Gap.Span)
	case answer.Refuted():
		return source.Say("the proof checker rejected the proof, which is a bug in proviso: please report it")
	case answer.Model == nil && !vc.Nonlinear.IsZero():
		return a.located(fmt.Sprintf("`%s` isn't linear, and the prover's rules for products don't reach this far", a.quote(vc.Nonlinear)), vc.Nonlinear)
	case answer.Model == nil:
		return a.located("the search for a proof ran out of steps", goal.Span)
	}
	if gap := gapBehind(vc, goal); gap != nil {
		return a.located(gap.Gap, gap.Span)
	}
	return a.located("the input that seems to break it couldn't be run to that point", goal.Span)
}

// gapBehind is the unmodelled thing that goal depends on most directly, or nil.
func gapBehind(vc *vcgen.VC, goal vcgen.Goal) *symbolic.Origin {
	var claims []*logic.Term
	prove.EachFact(vc.Facts[:goal.Facts], nil, func(fact *vcgen.Fact) { claims = append(claims, fact.Claim) })
	var gap *symbolic.Origin
	logic.Walk(slices.Concat([]*logic.Term{goal.Bad}, goal.Path.Conds(nil), claims), func(t *logic.Term) {
		// A quantifier is usually in the way only because of what it ranges over.
		if t.Op == logic.OpApp && (gap == nil || gap.Gap == vcgen.QuantifierGap) && vc.Space.OriginOf(t.Symbol).Gap != "" {
			gap = vc.Space.OriginOf(t.Symbol)
		}
	})
	return gap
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
