package verify

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/induct"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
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
	var arguments []explain.Argument
	for i, proof := range p.proofs {
		argument := a.argument(proof, true)
		if argument.Heading = loopMoment(p, proof.Question); argument.Heading == "" && len(p.proofs) > 1 {
			argument.Heading = fmt.Sprintf("Way %d of %d to get here", i+1, len(p.proofs))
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
		why = explain.Explain(a.b, a.length(), a.argument(v.proof, false))
	}
	return &why
}

// promise reports whether the function's author wrote the obligation down.
func (p *place) promise() bool {
	return slices.Contains([]core.SiteKind{core.SiteEnsures, core.SiteAssert, core.SiteInvariant}, core.SiteKind(p.Kind()))
}

// loopMoment says when a goal checks a loop's written invariant, and is empty if it doesn't.
func loopMoment(p *place, q vcgen.Question) string {
	for _, loop := range p.in.Loops {
		switch {
		case p.in.Plan.Turns > 0 || !slices.ContainsFunc(loop.Stmt.Invariants, func(c *core.Clause) bool { return c.Site == p.Site }):
		case q.Facts <= loop.Entry.Facts:
			return "On entering the loop"
		default:
			return "After a turn of the loop"
		}
	}
	return ""
}

// argument sorts out what a proof uses.
func (a *analysis) argument(proof *prove.Proof, hasGoal bool) (argument explain.Argument) {
	used, vc := proof.Used(), proof.Conditions().VC
	if hasGoal {
		argument.Failure = proof.Question.Bad
	}
	for _, fact := range used.Facts {
		cite := func(text string, brief bool) source.Text { return a.cite(vc, fact.Source, text, brief) }
		argument.Premises = append(argument.Premises, explain.Premise{Guard: fact.Guard, Claim: fact.Claim, Cite: cite})
	}
	for _, instance := range used.Instances {
		cite := func(text string, _ bool) source.Text { return source.Say(text + ", by what the operations mean") }
		argument.Premises = append(argument.Premises, explain.Premise{Claim: instance.Claim(a.b), Cite: cite})
	}
	for _, cond := range proof.Question.Path.Conds(nil) {
		if used.Needs(cond) {
			argument.Premises = append(argument.Premises, explain.Premise{Claim: cond})
		}
	}
	for _, theorem := range used.Theorems {
		argument.Premises = append(argument.Premises, explain.Premise{Claim: theorem, Cite: func(text string, _ bool) source.Text { return a.citeTheorem(theorem, text) }})
	}
	return argument
}

func (a *analysis) citeTheorem(claim *logic.Term, text string) source.Text {
	switch theorem := a.library.Origin(claim); {
	case theorem == nil:
		return source.Say(text)
	case theorem.Kind == induct.Equation:
		return a.located("the definition of "+theorem.Func.Name, theorem.Func.NameSpan)
	case theorem.Kind == induct.Contract:
		return a.located("the contract of "+theorem.Func.Name, theorem.Func.NameSpan)
	default:
		return source.Say(explain.Term(a.b, theorem.Conjecture.Claim) + ", proved by induction")
	}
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
	case vcgen.FromUse:
		text += ", by the lemma " + from.Of.Name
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
		return p.in != nil && p.in.Returned == nil && len(p.proofs) == 0 || slices.ContainsFunc(p.proofs, func(proof *prove.Proof) bool {
			return slices.ContainsFunc(proof.Used().Facts, func(fact *vcgen.Fact) bool {
				return fact.Source.Kind == vcgen.FromClause && fact.Source.Span == o.Place.Site.Span
			})
		})
	})
}
