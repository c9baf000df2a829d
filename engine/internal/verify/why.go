package verify

import (
	"cmp"
	"fmt"
	"slices"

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
	if p.byCases != nil {
		return &Explanation{Steps: []explain.Line{{Text: casesText(*p.byCases)}}}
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
		setting := a.setting(cmp.Or(p.in, a.first))
		if p.Kind() != string(core.SiteEnsures) {
			setting.Spent = &a.explaining
		}
		why.Append(explain.Explain(setting, arguments...))
	}
	if why.Obvious && !p.promise() && (len(arguments) == 0 || slices.ContainsFunc(a.places, (*place).promise)) {
		return nil
	}
	if a.unneeded(p) {
		why.Steps = append(why.Steps, explain.Line{Text: "No other obligation's proof uses this hint"})
	}
	if len(a.f.Ensures) > 0 && p.Site == a.f.Ensures[0].Site && p.in != nil {
		why.Steps = append(why.Steps, a.unreached(p.in)...)
	}
	return &why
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
