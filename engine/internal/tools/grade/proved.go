package grade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

func (g *grader) checkProved(name string) *Finding {
	p, verdict := g.answer, g.answer.verdict(name)
	f := verdict.Func
	switch verdict.Status {
	case verify.Proved:
		return nil
	case verify.Uncontracted:
		return p.at(f.NameSpan, "`%s` has no contract yet.", name)
	case verify.Vacuous:
		return p.at(f.NameSpan, "No input meets the requires of `%s`, so its contract says nothing.", name)
	case verify.Refuted:
		return g.counterexample(verdict)
	}
	if verdict.Status == verify.Tested && g.ifOnlyTested(name) == Passed {
		return p.at(f.NameSpan, "No input was found that breaks `%s`. That is tested, and not proved, which will do here.", name).as(Passed)
	}
	if found := cmp.Or(g.unreadHint(), g.brokenHelper(f)); found != nil {
		return found
	}
	found := g.stopped(verdict)
	if g.Kind == Prove {
		found.Message = fmt.Sprintf("`%s` isn't proved yet. %s", name, found.Message)
	} else {
		found.Message = fmt.Sprintf("No input was found that breaks `%s`, but this exercise asks for a proof. %s", name, found.Message)
	}
	return found
}

// ifOnlyTested is what becomes of a claim about a function that has neither a proof nor a counterexample.
// A proof can't be asked for where the solution has none, unless a proof is the task.
func (g *grader) ifOnlyTested(name string) Status {
	isTheTask := g.Kind != Contract && slices.Contains(g.open, name) || g.Kind == Prove
	if g.AcceptTested || !isTheTask && g.solution.verdict(name).Status == verify.Tested {
		return Passed
	}
	return Unproved
}

// stopped says where a function's proof stops.
func (g *grader) stopped(verdict verify.Result) *Finding {
	p, at := g.answer, verdict.Func.NameSpan
	reason := p.Say(verdict.Reason)
	for _, o := range slices.Backward(verdict.Obligations) {
		if o.Status != verify.Proved && o.Place.Site != nil && o.Place.Call == nil && p.Say(o.Reason) == reason {
			at = o.Place.Site.Span
		}
	}
	return p.at(at, "Where it stops: %s.", reason).as(Unproved)
}

func (g *grader) counterexample(verdict verify.Result) *Finding {
	p, f := g.answer, verdict.Func
	c := verdict.Obligations[slices.IndexFunc(verdict.Obligations, func(o verify.Obligation) bool { return o.Counterexample != nil })].Counterexample
	call := p.spell(f, c.Input)
	found := p.at(c.Outcome.Stop.Span, "`%s` %s.%s", call, p.failure(f, c.Outcome), p.reading(c.Input)).on(call)
	if site := c.Outcome.Stop.Site; p.pinned && site != nil && site.Kind == core.SiteEnsures {
		found.Message += " Here an ensures means each parameter as it was passed, whatever the body assigns to it."
	}
	return found
}
