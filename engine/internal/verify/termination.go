package verify

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// ending is what is known of whether a function's runs end.
type ending struct {
	complete bool // some plan followed every loop and call to its end
	doubt    string
	at       source.Span
	witness  *fuzz.Case
}

// decideTermination settles, for functions that can call each other, whether each always ends.
func (v *verifier) decideTermination(members []*analysis) {
	if v.options.SkipProver || len(members) == 0 || !v.graph.Has(members[0].f, flow.Repeats|flow.CallsValue) {
		for _, a := range members {
			v.summaries[a.f.Index].Ends = true
		}
		return
	}
	for _, a := range members {
		a.doubtLoopsAndCalls(a.first)
	}
	if slices.ContainsFunc(members, (*analysis).recurses) {
		ends := !slices.ContainsFunc(members, func(a *analysis) bool { return a.ending.doubt != "" }) && recursionEnds(members)
		for _, a := range members {
			if !ends && a.ending.doubt == "" && a.recurses() {
				a.ending.doubt, a.ending.at = "the recursion isn't proved to end", a.recursiveCalls()[0].Span
			}
		}
	}
	for _, a := range members {
		a.settleDoubt()
	}
	for _, a := range members {
		v.summaries[a.f.Index].Ends = a.ending.doubt == ""
	}
}

func (a *analysis) inGroup(call vcgen.Call) bool {
	return vcgen.Reported(call.Func) && a.graph.GroupOf(call.Func) == a.graph.GroupOf(a.f)
}

func (a *analysis) recursiveCalls() []vcgen.Call {
	if a.first == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.first.Unseen), func(call vcgen.Call) bool { return !a.inGroup(call) })
}

func (a *analysis) recurses() bool { return len(a.recursiveCalls()) > 0 }

func recursionEnds(members []*analysis) bool {
	var vcs []*vcgen.VC
	for _, a := range members {
		vcs = append(vcs, a.first)
	}
	members[0].allow(unrolledBudget)
	return infer.RecursionEnds(members[0].prover, vcs, nil)
}

// doubtLoopsAndCalls notes the first thing, recursion apart, that isn't proved to end.
func (a *analysis) doubtLoopsAndCalls(vc *vcgen.VC) {
	e := &a.ending
	if vc == nil {
		e.doubt, e.at = "the function is too large to prove that it ends", a.f.NameSpan
		return
	}
	a.allow(unrolledBudget)
	e.doubt, e.at = "", source.Span{}
	for _, loop := range vc.Loops {
		if !infer.LoopEnds(a.prover, vc, loop) {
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
	for _, call := range vc.Unseen {
		if !a.inGroup(call) && !a.prover.Impossible(vc, call.Point) && !a.endsHere(vc, call) {
			e.doubt, e.at = fmt.Sprintf("the call to `%s` isn't proved to end", call.Func.Name), call.Span
			return
		}
	}
	for _, call := range vc.Blind {
		if !a.prover.Impossible(vc, call.Point) {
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
func (a *analysis) endsHere(vc *vcgen.VC, call vcgen.Call) bool {
	if !a.graph.Recursive(call.Func) || a.graph.Has(call.Func, flow.CallsValue) || !takesPlainData(call.Func) {
		return false
	}
	group := a.graph.Groups[a.graph.GroupOf(call.Func)]
	var bodies []*vcgen.VC
	for _, f := range group {
		if !vcgen.Reported(f) || !sameSignature(f, call.Func) {
			return false
		}
		body := a.generator.Generate(a.b, f, modular.Plan, a.summary)
		if body == nil || slices.ContainsFunc(body.Loops, func(loop *vcgen.Loop) bool { return !infer.LoopEnds(a.prover, body, loop) }) ||
			slices.ContainsFunc(body.Unseen, func(inner vcgen.Call) bool { return !slices.Contains(group, inner.Func) }) {
			return false
		}
		bodies = append(bodies, body)
	}
	return slices.ContainsFunc(infer.Domains(a.b, call.Args), func(domain infer.Domain) bool {
		return a.prover.Impossible(vc, call.Point, a.b.Not(domain(call.Args))) && infer.RecursionEnds(a.prover, bodies, domain)
	})
}

// settleDoubt looks for a run that doesn't end and, failing that, tries harder to prove that all do.
func (a *analysis) settleDoubt() {
	e := &a.ending
	if e.doubt != "" && !e.complete && a.validity.vacuous == nil {
		e.witness = a.endlessRun()
		e.complete = a.ranEveryInput()
	}
	if e.doubt != "" && !e.complete && e.witness == nil && a.first != nil {
		if !a.graph.Recursive(a.f) && a.strengthen(a.first, infer.Thorough, unrolledBudget) {
			a.doubtLoopsAndCalls(a.first)
		}
		if e.doubt != "" && !a.graph.Recursive(a.f) && a.first.HidesValues {
			if vc := a.generate(vcgen.Plan{Work: transparent.Work}); vc != nil {
				a.strengthen(vc, infer.Quick, unrolledBudget)
				a.doubtLoopsAndCalls(vc)
			}
		}
		if e.doubt != "" {
			vc := a.generate(shallow.Plan)
			e.complete = vc != nil && vc.Ends()
		}
	}
	// With no valid input the body never runs, but the requires still does.
	inRequires := func(c *core.Clause) bool { return c.Site.Span.Start <= e.at.Start && e.at.End <= c.Site.Span.End }
	if e.complete || a.validity.vacuous != nil && !slices.ContainsFunc(a.f.Requires, inRequires) {
		e.doubt = ""
	}
}

// endlessRun finds an input that outlasts a budget far beyond a fuzz case's. An
// input that is merely large would mislead as a witness.
func (a *analysis) endlessRun() *fuzz.Case {
	const cases = 40
	if a.options.SkipFuzzer {
		return nil
	}
	if a.findings == nil {
		a.search(fuzz.Options{Seed: a.options.Seed, Cases: cases, Starts: a.nearly, More: a.validInputs()})
	}
	if a.findings.Unfinished == nil || a.graph.Has(a.f, flow.Impure) {
		return nil
	}
	c := a.fuzzer.Shrink(*a.findings.Unfinished, func(out vm.Outcome) bool { return out.End == vm.Limited })
	if c = a.fuzzer.RunLong(c.Input); c.Outcome.End != vm.Limited {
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
