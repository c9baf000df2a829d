package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// ending is what is known of whether a function's runs end, beyond what the gate says.
type ending struct {
	complete bool // every valid input has been run to its end
	doubt    string
	at       source.Span
	witness  *fuzz.Case
}

func (a *analysis) ends() bool { return a.ending.complete || a.gate.Summary(a.f).Known().Ends }

// decideTermination settles, for functions that can call each other, whether each always ends.
func (g *group) decideTermination() {
	if !slices.ContainsFunc(g.members, func(a *analysis) bool { return !a.ends() }) {
		return
	}
	var bodies []*prove.Conditions
	g.each(func(a *analysis) {
		if a.doubtLoopsAndCalls(a.first); a.ending.doubt == "" {
			bodies = append(bodies, a.first)
		}
	})
	if len(bodies) == len(g.members) {
		g.rank(bodies, nil)
	}
	g.each(func(a *analysis) {
		if e := &a.ending; e.doubt == "" && !a.ends() {
			e.doubt, e.at = "the proof that it ends needs a hint that isn't proved", a.f.NameSpan
			if calls := a.recursiveCalls(a.first); len(calls) > 0 {
				e.doubt, e.at = "the recursion isn't proved to end", calls[0].Span
			}
		}
		a.settleDoubt()
	})
}

func (a *analysis) inGroup(call vcgen.Call) bool {
	return vcgen.Reported(call.Func) && a.graph.GroupOf(call.Func) == a.graph.GroupOf(a.f)
}

func (g *group) recursiveCalls(c *prove.Conditions) []vcgen.Call {
	return slices.DeleteFunc(slices.Clone(c.Unseen), func(call vcgen.Call) bool {
		return !vcgen.Reported(call.Func) || g.graph.GroupOf(call.Func) != g.graph.GroupOf(c.Func)
	})
}

// rank looks for a measure that falls at each call among the bodies of one group, on some domains or else
// everywhere. It submits all that has been proved of them, and gives the ranking if there is one.
func (g *group) rank(bodies []*prove.Conditions, domains []*logic.Term) (found *vcgen.Ranking) {
	recursions := make([]infer.Recursion, len(bodies))
	for i, c := range bodies {
		recursions[i] = infer.Recursion{Conditions: c, Func: c.Func, Keys: c.Keys, Written: infer.Written(c.VC), Calls: g.recursiveCalls(c)}
	}
	if domains == nil {
		domains = slices.Repeat([]*logic.Term{g.b.Bool(true)}, len(bodies))
	}
	if g.graph.Recursive(bodies[0].Func) {
		if ranking := infer.Rank(recursions, domains, !g.options.SkipInference); ranking != nil {
			found = &ranking
		}
	}
	if len(bodies) > 1 {
		g.prover.SubmitAll(bodies[1:])
	}
	bodies[0].Submit(func(e *gate.Evidence) { e.Ranking = found })
	return found
}

// doubtLoopsAndCalls notes the first thing, recursion apart, that isn't proved to end.
func (a *analysis) doubtLoopsAndCalls(c *prove.Conditions) {
	e := &a.ending
	if c == nil {
		e.doubt, e.at = "the function is too large to prove that it ends", a.f.NameSpan
		return
	}
	a.allow(unrolledBudget)
	defer a.submit(c)
	e.doubt, e.at = "", source.Span{}
	for i, loop := range c.Loops {
		if !infer.LoopEnds(c, i, !a.options.SkipInference || loop.Call != nil) {
			e.doubt, e.at = "the loop isn't proved to end", loop.Span
			if loop.Call != nil {
				e.doubt, e.at = fmt.Sprintf("a loop under `%s` isn't proved to end", a.quote(loop.Call.Span)), loop.Call.Span
			} else if loop.Stmt.Measure != nil {
				e.doubt += fmt.Sprintf(": `%s` isn't proved to fall and stay non-negative", a.quote(loop.Stmt.Measure.Site.Span))
			}
			if loop.Stmt.Measure == nil && receives(loop.Stmt) {
				e.doubt += ": it reads a channel, whose senders the prover doesn't follow"
			}
			return
		}
	}
	for _, call := range c.Unseen {
		if !a.inGroup(call) && !c.Unreachable(call.Point) && !a.endsHere(c, call) {
			e.doubt, e.at = fmt.Sprintf("the call to `%s` isn't proved to end", call.Func.Name), call.Span
			return
		}
	}
	for _, call := range c.Blind {
		if !c.Unreachable(call.Point) {
			e.doubt, e.at = fmt.Sprintf("a function value called by `%s` isn't proved to end", a.quote(call.Span)), call.Span
			return
		}
	}
}

func receives(loop *core.Loop) (found bool) {
	core.Walk(loop.Body, func(s core.Stmt) {
		if effect, ok := s.(*core.Effect); ok {
			found = found || effect.Kind == core.EffectReceive || effect.Kind == core.EffectTryReceive
		}
	})
	return found
}

// endsHere reports whether a recursion that may not end on every input is proved to end on those of call.
func (a *analysis) endsHere(c *prove.Conditions, call vcgen.Call) bool {
	if !a.graph.Recursive(call.Func) || a.graph.Has(call.Func, flow.CallsValue) || !takesPlainData(call.Func) || call.Keys == nil || a.options.SkipInference {
		return false
	}
	var bodies []*prove.Conditions
	for _, f := range a.graph.Groups[a.graph.GroupOf(call.Func)] {
		if !vcgen.Reported(f) || !sameSignature(f, call.Func) {
			return false
		}
		vc := a.gate.Conditions(f, modularPlan(f), nil)
		if vc == nil {
			return false
		}
		body := a.prover.Open(vc)
		for i := range body.Loops {
			if !infer.LoopEnds(body, i, true) {
				return false
			}
		}
		if bodies = append(bodies, body); len(a.recursiveCalls(body)) < len(body.Unseen) {
			return false
		}
	}
	for n, domain := range infer.Domains(c.Generator, call.Func) {
		if !c.Proves(c.Outside(vcgen.Ranking{call.Func: {Domain: domain}}, call)) {
			continue
		}
		domains := make([]*logic.Term, len(bodies))
		for i, body := range bodies {
			domains[i] = infer.Domains(c.Generator, body.Func)[n]
		}
		if a.rank(bodies, domains) != nil {
			return true
		}
	}
	return false
}

// settleDoubt looks for a run that doesn't end and, failing that, tries harder to prove that all do.
func (a *analysis) settleDoubt() {
	e := &a.ending
	if !a.ends() && a.validity.vacuous == nil {
		e.witness = a.endlessRun()
		e.complete = a.ranEveryInput()
	}
	if !a.ends() && e.witness == nil && a.first != nil {
		a.tryToEnd()
	}
	// With no valid input the body never runs, but the requires still does.
	inRequires := func(c *core.Clause) bool { return c.Site.Span.Contains(e.at) }
	if a.ends() || a.validity.vacuous != nil && !slices.ContainsFunc(a.f.Requires, inRequires) {
		e.doubt = ""
	}
}

func (a *analysis) tryToEnd() {
	if a.graph.Recursive(a.f) {
		// A call's argument may be smaller only by what is known of another function's result.
		if len(a.members) == 1 && len(a.first.Recursions) > 0 && a.f.HasContract {
			a.supply(a.first)
			a.promiseBounds(a.first)
			a.allow(sideBudget)
			a.rank([]*prove.Conditions{a.first}, nil)
		}
	} else {
		if a.strengthen(a.first, infer.Thorough, unrolledBudget) {
			a.doubtLoopsAndCalls(a.first)
		}
		if !a.ends() && a.first.HidesValues {
			if c := a.generate(vcgen.Plan{Work: transparent.Work}); c != nil {
				a.strengthen(c, infer.Quick, unrolledBudget)
				a.doubtLoopsAndCalls(c)
			}
		}
	}
	if !a.ends() && a.f.HasContract {
		if c := a.generate(shallow.Plan); c != nil && c.Ends() {
			c.Submit(nil)
		}
	}
}

// endlessRun finds an input that outlasts a budget far beyond a fuzz case's. An
// input that is merely large would mislead as a witness.
func (a *analysis) endlessRun() *fuzz.Case {
	if a.options.SkipFuzzer {
		return nil
	}
	if a.findings == nil {
		a.search(fuzz.Options{Seed: a.options.Seed, Cases: casesForWarnings, Starts: a.nearMisses, More: a.validInputs()})
	}
	if a.findings.Unfinished == nil || a.graph.Has(a.f, flow.Impure) {
		return nil
	}
	c := a.fuzzer.ShrinkWitness(*a.findings.Unfinished, func(out vm.Outcome) bool { return out.End == vm.Limited })
	steps := int64(fuzz.LongSteps)
	if !a.f.HasContract {
		steps /= 10
	}
	if c = a.fuzzer.RunFor(c.Input, steps); c.Outcome.End != vm.Limited {
		return nil
	}
	return &c
}

func (a *analysis) terminationWarning() []Warning {
	e := &a.ending
	shown := func(c fuzz.Case) bool { return c.Outcome.Stop.Endless }
	if e.doubt == "" || slices.ContainsFunc(a.fuzzer.Failures(), shown) {
		return nil
	}
	return []Warning{{Kind: "termination", Span: e.at, Message: e.doubt, Witness: e.witness}}
}
