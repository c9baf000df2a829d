package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// worstFirst is the order in which a function takes its obligations' statuses.
var worstFirst = []Status{Refuted, Vacuous, Unknown, Tested, Proved}

// result gathers the verdict on a function.
func (a *analysis) result() Result {
	later := slices.Concat(a.terminationWarning(), a.overflowWarning())
	a.finishFuzzing()
	r := Result{Func: a.f, Status: Uncontracted, Fuzzed: a.findings}
	if a.f.HasContract {
		a.judge(&r)
	} else {
		r.Warnings = a.failureWarnings()
	}
	r.Warnings = slices.Concat(r.Warnings, later)
	if bug := a.prover.Bug; bug != nil {
		r.Warnings = append(r.Warnings, Warning{Kind: "internal", Span: a.f.NameSpan, Message: "internal error, which is a bug in proviso: " + bug.Error()})
	}
	return r
}

func (a *analysis) judge(r *Result) {
	r.Status = Proved
	if vacuous := a.validity.vacuous; vacuous != nil {
		r.Status, r.Reason = Vacuous, source.Say("no input meets the requires")
		if a.options.Explain {
			r.Why = a.explainVacuity(vacuous)
		}
	}
	for _, p := range a.places {
		o := a.obligation(p)
		o.Shielded = o.Status == Proved && a.shielded(p, r.Obligations)
		r.Obligations = append(r.Obligations, o)
		if slices.Index(worstFirst, o.Status) < slices.Index(worstFirst, r.Status) {
			r.Status = o.Status
		}
	}
	if r.Status == Proved || r.Status == Vacuous {
		r.Assumes = a.unknownCalls()
	}
	a.advise(r)
	switch r.Status {
	case Refuted:
		r.Reason = source.Text{}
	case Tested, Unknown:
		r.Reason = a.reasonFor(a.rootCause())
		switch {
		case r.Status != Unknown || a.options.SkipFuzzer:
		case a.options.SkipProver:
			r.Reason = source.Say(a.whyNoneReturned())
		default:
			r.Reason = r.Reason.Then("; and " + a.whyNoneReturned())
		}
	case Proved:
		r.NotTotal = a.wantedTotal[a.f.Index] && a.gate.Summary(a.f).Known().Total == vcgen.Machine
		if !a.validity.returns && a.findings != nil && r.Assumes == "" {
			message := a.whyNoneReturned() + ", so the proof says nothing"
			r.Warnings = append(r.Warnings, Warning{Kind: "noreturn", Span: a.f.NameSpan, Message: message})
		}
	}
}

// unknownCalls says what a proof takes for granted of the code that we don't have.
func (a *analysis) unknownCalls() string {
	var names []string
	for _, p := range a.places {
		for i := 0; p.in != nil && i < len(p.in.Unknowns); i++ {
			if name := "`" + p.in.Unknowns[i].Name + "`"; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return names[0] + " returns"
	}
	return listed(names) + " return"
}

func (a *analysis) obligation(p *place) Obligation {
	o := Obligation{Place: p.Place}
	switch {
	case p.failure != nil:
		o.Status, o.Counterexample, o.ByProver = Refuted, a.simplestFailure(p), p.byModel
		o.Suggestion = a.suggestion(p)
	case a.validity.vacuous != nil:
		o.Status = Vacuous
	case a.proved(p):
		o.Status = Proved
		if a.options.Explain {
			o.Why = a.explain(p)
		}
	case a.findings != nil && a.findings.Clean > 0:
		o.Status, o.Reason = Tested, a.reasonFor(p)
	default:
		o.Status, o.Reason = Unknown, a.reasonFor(p)
	}
	return o
}

// suggestion is suggestGuard, until a function with very many failures has had its share of them.
func (a *analysis) suggestion(p *place) string {
	const share = 2_000_000
	if a.suggesting > share {
		return ""
	}
	defer func(before int) { a.suggesting += a.prover.Spent - before }(a.prover.Spent)
	return a.suggestGuard(p)
}

func (a *analysis) whyNoneReturned() string {
	found := a.findings
	switch most := max(found.Overflowed, found.Exited, found.Limited); most {
	case 0:
		return "no valid input was found"
	case found.Limited:
		return "no valid input was seen to return: runs reach a limit first"
	case found.Overflowed:
		return "no valid input was seen to return: runs overflow first"
	}
	return "no valid input was seen to return: runs exit first"
}

// failureWarnings reports, for a function with no contract, the ways that it can fail.
func (a *analysis) failureWarnings() []Warning {
	// A channel made up for a parameter has nobody at its other end.
	takesChannel := slices.ContainsFunc(a.f.Params, func(param *core.Var) bool {
		return param.Type.Contains(func(t *core.Type) bool { return t.Kind == core.KindChannel })
	})
	var warnings []Warning
	for _, p := range a.places {
		needsWitness := p.Site == nil || p.Site.Kind == core.SiteFault
		if a.proved(p) || p.failure == nil && (needsWitness || a.ranEveryInput()) || needsWitness && takesChannel {
			continue
		}
		w := Warning{Kind: p.Kind(), Span: flow.SpanOf(p.Place), Message: a.risk(p)}
		if p.failure != nil {
			w.Witness, w.Suggestion = a.simplestFailure(p), a.suggestion(p)
		}
		warnings = append(warnings, w)
	}
	return warnings
}

func (a *analysis) risk(p *place) string {
	text := a.quote(flow.SpanOf(p.Place))
	can := "can"
	if p.failure == nil {
		can = "might"
	}
	if p.failure != nil && p.failure.Outcome.Stop.Endless {
		return fmt.Sprintf("`%s` can run for ever", text)
	}
	switch core.SiteKind(p.Kind()) {
	case core.SiteDivision:
		return fmt.Sprintf("`%s` %s divide by zero", text, can)
	case core.SiteIndex:
		return fmt.Sprintf("`%s` %s be out of range", text, can)
	case core.SiteRequires:
		return fmt.Sprintf("`%s` %s break the requires `%s`", text, can, a.quote(p.Site.Span))
	}
	return fmt.Sprintf("`%s` %s fail", text, can)
}
