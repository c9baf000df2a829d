package verify

import (
	"cmp"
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
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// explain words the proofs of an obligation: one for each way to reach it that took any reasoning.
// It is nil for a routine check that only repeats what is known, unless that is all there is to prove.
func (a *analysis) explain(p *place) *Explanation {
	if r := p.byCases; r != nil {
		text := fmt.Sprintf("The requires leaves %s only the values from %d to %d. The claim is proved for each of them in turn", r.Param.Name, r.Lo, r.Hi)
		return &Explanation{Steps: []explain.Line{{Text: text}}}
	}
	if !p.promise() && slices.ContainsFunc(p.proofs, func(proof *prove.Proof) bool { return slices.ContainsFunc(proof.Question.Path.Conds(nil), isInternal) }) {
		return nil
	}
	var why explain.Explanation
	var arguments []explain.Argument
	lemmas := a.lemmasUsed(p.proofs)
	for i, lemma := range lemmas {
		why.Append(a.explainLemma(lemma, lemmas, fmt.Sprintf("Lemma %d, which the prover found: %s", i+1, a.stated(lemma))))
	}
	for i, proof := range p.proofs {
		heading := loopMoment(p, proof.Question)
		if heading == "" && len(p.proofs) > 1 {
			heading = fmt.Sprintf("Way %d of %d to get here:", i+1, len(p.proofs))
		} else if heading == "" && len(lemmas) > 0 {
			heading = "Now the claim:"
		}
		inductions := a.inductions(proof)
		for _, lemma := range inductions {
			why.Append(a.explainLemma(lemma, lemmas, heading))
		}
		if inductions == nil {
			arguments = append(arguments, a.argument(proof, lemmas))
			arguments[len(arguments)-1].Heading = heading
		}
	}
	if len(why.Steps) == 0 || len(arguments) > 0 {
		why.Append(explain.Explain(a.setting(cmp.Or(p.in, a.first)), arguments...))
	}
	if why.Obvious && !p.promise() && (len(arguments) == 0 || slices.ContainsFunc(a.places, (*place).promise)) {
		return nil
	}
	if a.unneeded(p) {
		why.Steps = append(why.Steps, explain.Line{Text: "No other obligation's proof uses this hint"})
	}
	return &why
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

// stated is a lemma in a line.
func (a *analysis) stated(lemma *induct.Theorem) string {
	s := a.statementOf(lemma)
	write := func(t *logic.Term) string {
		text, _ := a.style(lemma.Proof.Conditions()).Infix().Write(s.names, phrase.Unwrapped(a.b, t, nil))
		return text
	}
	if premises := write(a.b.And(s.premises...)); premises != "true" {
		return write(s.conclusion) + " whenever " + premises
	}
	return write(s.conclusion)
}

// explainLemma words the proof of a lemma, which may cite the others.
func (a *analysis) explainLemma(lemma *induct.Theorem, lemmas []*induct.Theorem, heading string) explain.Explanation {
	s := a.statementOf(lemma)
	setting := explain.Setting{Style: a.style(lemma.Proof.Conditions()), Inputs: s.names, Length: a.length()}
	instances, laws := lemma.Instances(a.b)
	argument := explain.Argument{Heading: heading, Failure: a.b.Not(s.conclusion), Laws: instances, Premises: a.theorems(lemma.Uses, lemmas)}
	for _, law := range laws {
		argument.Premises = append(argument.Premises, explain.Premise{Claim: law, Cite: unsaid})
	}
	if lemma.Hypothesis != nil {
		argument.Premises = append(argument.Premises, explain.Premise{Claim: lemma.Hypothesis, Cite: unsaid, Name: hypothesis})
	}
	if len(s.premises) > 0 {
		argument.Premises = append(argument.Premises, explain.Premise{Claim: a.b.And(s.premises...), Cite: unsaid, Name: "assumption"})
	}
	var on []string
	logic.Walk(lemma.Conjecture.Measure[:min(1, len(lemma.Conjecture.Measure))], func(t *logic.Term) {
		if s.names[t] != "" {
			on = append(on, s.names[t])
		}
	})
	if lemma.Hypothesis != nil && len(on) > 0 {
		argument.Opening = "By induction on " + listed(on)
	}
	return explain.Explain(setting, argument)
}

func unsaid(string, bool) source.Text { return source.Text{} }

func (a *analysis) setting(c *prove.Conditions) explain.Setting {
	return explain.Setting{Style: a.style(c), Inputs: namesOf(c, c.Heaps, inputsOf(c)), Length: a.length()}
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
		argument := a.argument(v.proof, nil)
		argument.Failure = nil
		why = explain.Explain(a.setting(v.proof.Conditions()), argument)
	}
	return &why
}

// promise reports whether the function's author wrote the obligation down.
func (p *place) promise() bool {
	return slices.Contains([]core.SiteKind{core.SiteEnsures, core.SiteAssert, core.SiteInvariant}, core.SiteKind(p.Kind()))
}

// loopMoment says when a goal checks a loop's written invariant, and is empty if it doesn't.
func loopMoment(p *place, q vcgen.Question) string {
	switch loop, entering := loopOf(p.in, p, q); {
	case loop == nil:
		return ""
	case entering:
		return "On entering the loop:"
	}
	return "After a pass of the loop:"
}

const hypothesis = "the induction hypothesis"

// argument sorts out what a proof uses. The lemmas are those that the reader has been shown.
func (a *analysis) argument(proof *prove.Proof, lemmas []*induct.Theorem) explain.Argument {
	used, vc := proof.Used(), proof.Conditions().VC
	argument := explain.Argument{Failure: proof.Question.Bad, Laws: used.Instances}
	for _, fact := range used.Facts {
		cite := func(text string, brief bool) source.Text { return a.cite(vc, fact.Source, text, brief) }
		if len(used.Instances) > 0 && (fact.Source.Kind == vcgen.FromType || fact.Source.Kind == vcgen.FromMeaning) {
			cite = unsaid
		}
		name := a.nameOf(vc, fact.Source)
		if loop := loopGuessing(proof.Conditions(), fact); loop != nil && a.restates(proof.Conditions(), loop, fact.Claim) {
			name = "the invariant"
			cite = func(text string, _ bool) source.Text {
				return a.located(text+", from the invariant of the loop", loop.Span)
			}
		}
		if name == hypothesis {
			argument.Opening = "By induction, following the recursion of " + a.f.Name
		}
		argument.Premises = append(argument.Premises, explain.Premise{Guard: fact.Guard, Claim: fact.Claim, Cite: cite, Name: name})
	}
	for _, cond := range proof.Question.Path.Conds(nil) {
		argument.Premises = append(argument.Premises, explain.Premise{Claim: cond, Unsaid: !used.Needs(cond) || isInternal(cond)})
	}
	argument.Premises = append(argument.Premises, a.theorems(used.Theorems, lemmas)...)
	return argument
}

func (a *analysis) theorems(claims []*logic.Term, lemmas []*induct.Theorem) (premises []explain.Premise) {
	for _, claim := range claims {
		premise := explain.Premise{Claim: claim, Cite: unsaid}
		switch theorem := a.library.Origin(claim); {
		case theorem == nil:
		case theorem.Kind == induct.Lemma:
			premise.Name = fmt.Sprintf("lemma %d", 1+slices.Index(lemmas, theorem))
		default:
			premise.Name = a.theoremName(theorem)
			premise.Cite = func(string, bool) source.Text { return a.located(premise.Name, theorem.Func.NameSpan) }
		}
		premises = append(premises, premise)
	}
	return premises
}

// isInternal reports whether cond has the flag under which the prover looks at one position of a quantifier.
func isInternal(cond *logic.Term) bool {
	return logic.Any(cond, func(t *logic.Term) bool { return t.IsUnknown() && strings.HasPrefix(t.Symbol.Name, "(") })
}

func (a *analysis) theoremName(theorem *induct.Theorem) string {
	switch name := cmp.Or(phrase.PlainName(theorem.Func.Name), "the lambda"); {
	case theorem.Kind == induct.Equation:
		return "the definition of " + name
	case slices.Contains(a.f.Lemmas, theorem.Func):
		return "the lemma " + name
	default:
		return "the ensures of " + name
	}
}

// nameOf is what a step calls a fact that it uses, or "" for one that goes without saying.
func (a *analysis) nameOf(vc *vcgen.VC, from vcgen.Source) string {
	at := func(c *core.Clause) bool { return c.Site.Span == from.Span }
	switch from.Kind {
	case vcgen.FromRequires:
		return "the requires"
	case vcgen.FromUse:
		return "the lemma " + from.Of.Name
	case vcgen.FromSummary:
		return "what was inferred of " + from.Of.Name
	case vcgen.FromInference:
		return "an inferred invariant"
	case vcgen.FromClause:
	default:
		return ""
	}
	switch ensures := slices.ContainsFunc(from.Of.Ensures, at); {
	case ensures && a.graph.Recursive(a.f) && a.graph.GroupOf(from.Of) == a.graph.GroupOf(a.f):
		return hypothesis
	case ensures && from.Of != a.f:
		return "the ensures of " + from.Of.Name
	case slices.ContainsFunc(vc.Loops, func(loop *vcgen.Loop) bool { return slices.ContainsFunc(loop.Stmt.Invariants, at) }):
		return "the invariant"
	}
	return "an earlier check"
}

// cite says where the fact with that text comes from.
func (a *analysis) cite(vc *vcgen.VC, from vcgen.Source, text string, brief bool) source.Text {
	quote, name := a.program.Files.Excerpt(from.Span), a.nameOf(vc, from)
	switch from.Kind {
	case vcgen.FromRequires:
		if !brief || sameNames(quote, text) {
			return a.located("requires "+quote, from.Span)
		}
		text += ", from requires " + quote
	case vcgen.FromClause:
		switch {
		case !brief:
			text = name + ": " + quote
		case name == hypothesis:
			text += ", by induction, from the ensures of " + from.Of.Name
		default:
			text += ", from " + name
		}
	case vcgen.FromNoOverflow:
		text += ", since " + a.quote(from.Span) + " didn't overflow"
	case vcgen.FromUse:
		text += ", by " + name
	case vcgen.FromSummary:
		text += ", inferred of " + from.Of.Name + " by induction"
	case vcgen.FromInference:
		text += ", an inferred invariant of the loop"
	default:
		return source.Say(text + ", by what the operations mean")
	}
	return a.located(text, from.Span)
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
