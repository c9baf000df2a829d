package verify

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
)

// explain words the proofs of an obligation: one for each way to reach it that took any reasoning.
// It is nil for a routine check that only repeats what is known, unless that is all there is to prove.
func (a *analysis) explain(p *place) *Explanation {
	if r := p.byCases; r != nil {
		text := fmt.Sprintf("The requires leaves %s only the values from %d to %d. The claim is proved for each of them in turn", r.Param.Name, r.Lo, r.Hi)
		return &Explanation{Steps: []explain.Line{{Text: text}}}
	}
	goals := slices.DeleteFunc(slices.Clone(p.vc.Failures), func(g vcgen.Goal) bool { return g.Place != p.Place })
	var arguments []explain.Argument
	for i, proof := range p.proofs {
		argument := a.argument(p.vc, proof, true)
		if argument.Heading = loopMoment(p, goals[i]); argument.Heading == "" && len(goals) > 1 {
			argument.Heading = fmt.Sprintf("Way %d of %d to get here", i+1, len(goals))
		}
		arguments = append(arguments, argument)
	}
	why := explain.Explain(a.b, a.length(), arguments...)
	if why.Obvious && !p.promise() && (len(arguments) == 0 || slices.ContainsFunc(a.places, (*place).promise)) {
		return nil
	}
	return &why
}

func (a *analysis) length() explain.Length {
	if a.options.AllSteps {
		return explain.Full
	}
	return explain.Short
}

// explainVacuity words the proof that no input is valid.
func (a *analysis) explainVacuity(v *vacuity) *Explanation {
	why := explain.Explanation{Steps: []explain.Line{{Text: "The requires is false on every path, once the values are filled in"}}}
	if v.proof != nil {
		why = explain.Explain(a.b, a.length(), a.argument(v.vc, v.proof, false))
	}
	return &why
}

// promise reports whether the function's author wrote the obligation down.
func (p *place) promise() bool {
	return slices.Contains([]core.SiteKind{core.SiteEnsures, core.SiteAssert, core.SiteInvariant}, core.SiteKind(p.Kind()))
}

// loopMoment says when a goal checks a loop's written invariant, and is empty if it doesn't.
func loopMoment(p *place, goal vcgen.Goal) string {
	for _, loop := range p.vc.Loops {
		switch {
		case p.vc.Unrolled || !slices.ContainsFunc(loop.Stmt.Invariants, func(c *core.Clause) bool { return c.Site == p.Site }):
		case goal.Facts < loop.Body:
			return "On entering the loop"
		default:
			return "After a turn of the loop"
		}
	}
	return ""
}

// argument sorts out the hypotheses that a proof uses. If it has a goal, that is the last of them.
func (a *analysis) argument(vc *vcgen.VC, proof *prove.Certificate, hasGoal bool) (argument explain.Argument) {
	hyps := proof.Hypotheses
	if hasGoal {
		hyps, argument.Failure = hyps[:len(hyps)-1], hyps[len(hyps)-1].Term
	}
	for _, i := range proof.Proof.Used() {
		if i == len(hyps) {
			continue
		}
		premise := explain.Premise{Claim: hyps[i].Term}
		if fact := hyps[i].Fact; fact != nil {
			premise.Guard, premise.Claim = fact.Guard, fact.Claim
			premise.Cite = func(text string, brief bool) source.Text { return a.cite(vc, fact.Source, text, brief) }
		}
		argument.Premises = append(argument.Premises, premise)
	}
	return argument
}

// cite says where the fact with that text comes from.
func (a *analysis) cite(vc *vcgen.VC, from vcgen.Source, text string, brief bool) source.Text {
	quote := a.quote(from.Span)
	switch from.Kind {
	case vcgen.FromRequires:
		if !brief || sameNames(quote, text) {
			return a.located("requires "+quote, from.Span)
		}
		text += ", from requires " + quote
	case vcgen.FromClause:
		if !brief {
			text = quote
			if from.Of != a.f {
				text += " in " + from.Of.Name + "'s own names"
			}
		}
		text += a.clauseOrigin(vc, from)
	case vcgen.FromNoOverflow:
		text += ", since " + quote + " didn't overflow"
	case vcgen.FromSummary:
		text += ", inferred of " + from.Of.Name + " by induction"
	case vcgen.FromInference:
		text += ", an inferred invariant of the loop"
	default:
		return source.Say(text + ", by what the operations mean")
	}
	return a.located(text, from.Span)
}

func (a *analysis) clauseOrigin(vc *vcgen.VC, from vcgen.Source) string {
	at := func(c *core.Clause) bool { return c.Site.Span == from.Span }
	switch ensures := slices.ContainsFunc(from.Of.Ensures, at); {
	case ensures && a.graph.Recursive(a.f) && a.graph.GroupOf(from.Of) == a.graph.GroupOf(a.f):
		return ", by induction, from the ensures of " + from.Of.Name
	case ensures && from.Of != a.f:
		return ", from the ensures of " + from.Of.Name
	case slices.ContainsFunc(vc.Loops, func(loop *vcgen.Loop) bool { return slices.ContainsFunc(loop.Stmt.Invariants, at) }):
		return ", the loop's invariant"
	}
	return ", checked earlier in the run"
}

// sameNames reports whether two conditions mention the same things, so that one needs no translating into the other.
func sameNames(x, y string) bool {
	names := func(text string) []string {
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		slices.Sort(words)
		return slices.Compact(words)
	}
	return slices.Equal(names(x), names(y))
}

// shielded reports whether the proof of an ensures counts on an earlier one that may be false:
// no run fails at it, but perhaps only because those that would have stop sooner.
func (a *analysis) shielded(p *place, earlier []Obligation) bool {
	return p.Kind() == string(core.SiteEnsures) && slices.ContainsFunc(earlier, func(o Obligation) bool {
		if o.Place.Kind() != p.Kind() || o.Status == Proved && !o.Shielded {
			return false
		}
		return p.vc.Returned == nil && len(p.proofs) == 0 || slices.ContainsFunc(p.proofs, func(proof *prove.Certificate) bool {
			return slices.ContainsFunc(proof.Used(), func(h prove.Hypothesis) bool {
				return h.Fact != nil && h.Fact.Source.Kind == vcgen.FromClause && h.Fact.Source.Span == o.Place.Site.Span
			})
		})
	})
}
