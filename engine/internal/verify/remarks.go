package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// What a finished proof can point out, at the end of an explanation.

// unreached points out the branches of a function's result that no valid input takes, of which its proof says nothing.
func (a *analysis) unreached(c *prove.Conditions) (lines []explain.Line) {
	const most = 8
	if c.Result == nil || c.Valid == nil || len(c.Cuts) > 0 || c.Plan.Turns > 0 {
		return nil
	}
	spent, asked, setting := a.prover.Spent, 0, a.setting(c)
	defer func() { a.prover.Spent = spent }()
	a.allow(hopefulBudget)
	var visit func(result *logic.Term, way []*logic.Term)
	visit = func(result *logic.Term, way []*logic.Term) {
		if asked++; result.Op != logic.OpIte || asked > 2*most {
			return
		}
		for i, cond := range []*logic.Term{result.Args[0], a.b.Not(result.Args[0])} {
			further := append(slices.Clip(way), cond)
			if !c.At(*c.Valid).Ask(further...).Refuted() {
				visit(result.Args[1+i], further)
			} else if text, isSource := setting.Style.Infix().Write(setting.Inputs, cond); isSource && phrase.Unwrapped(a.b, cond, nil) == cond {
				lines = append(lines, explain.Line{Text: "No valid input takes the branch where " + text})
			}
		}
	}
	visit(c.Result, nil)
	return lines
}

// unneeded reports whether p is a commented invariant or assertion that no other obligation of a proved function rests on.
func (a *analysis) unneeded(p *place) bool {
	if p.in == nil || p.Kind() != string(core.SiteInvariant) && p.Kind() != string(core.SiteAssert) || len(a.f.Ensures) == 0 ||
		!slices.ContainsFunc(p.in.Facts, func(fact vcgen.Fact) bool { return fact.Source.Span == p.Site.Span && fact.Premise != nil }) {
		return false
	}
	if a.relied == nil {
		a.relied = map[source.Span][]*place{}
		for _, user := range a.places {
			for _, proof := range user.proofs {
				for _, fact := range proof.Used().Facts {
					a.relied[fact.Source.Span] = append(a.relied[fact.Source.Span], user)
				}
			}
		}
	}
	// An inferred invariant may rest on any hint, or only repeat one.
	return !slices.ContainsFunc(p.in.Loops, func(loop *vcgen.Loop) bool { return len(a.relied[loop.Span]) > 0 }) &&
		!slices.ContainsFunc(a.places, func(other *place) bool { return !a.proved(other) }) &&
		!slices.ContainsFunc(a.relied[p.Site.Span], func(user *place) bool { return user != p })
}
