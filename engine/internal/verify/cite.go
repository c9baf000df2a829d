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

// What an explanation calls each thing that a proof uses.

const hypothesis = explain.Hypothesis

// argument sorts out what a proof uses. The lemmas are those that the reader has been shown.
func (a *analysis) argument(proof *prove.Proof, lemmas []*induct.Theorem) explain.Argument {
	used, vc := proof.Used(), proof.Conditions().VC
	argument := explain.Argument{Failure: proof.Question.Bad, Laws: used.Instances}
	for _, fact := range used.Facts {
		cite := func(text string, brief bool) source.Text { return a.cite(vc, fact.Source, text, brief) }
		if len(used.Instances) > 0 && (fact.Source.Kind == vcgen.FromType || fact.Source.Kind == vcgen.FromMeaning) {
			cite = unsaid
		}
		// That a write took place goes without saying, and what follows from it is too long to write out.
		if logic.Any(fact.Claim, vcgen.IsWrite) {
			if cite = unsaid; fact.Claim.Op != logic.OpNonNeg {
				cite = func(string, bool) source.Text { return source.Say("that a key holds what was last written to it") }
			}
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
		case theorem.Kind == induct.Summation:
			premise.Name = "the definition of a sum"
		case theorem.Kind == induct.Exponent:
			premise.Name = "the definition of a power"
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
