package grade

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// The limits on one search. The first two are in solver steps.
const (
	solverBudget   = 6_000_000
	questionBudget = 1_000_000
	huntedCases    = 100
)

var (
	summarised = vcgen.Plan{Depth: 1, Work: 20_000}
	unrolled   = vcgen.Plan{Depth: 8, Turns: 8, Work: 2_000}
	// patientLimits is for a run that has outlasted a fuzz case's.
	patientLimits = vm.Limits{Steps: 10_000_000, Memory: 64 << 20, Output: 1 << 20}
)

// checkReturns asks that a function return wherever the solution does. A proof
// says nothing of a run that overflows, exits or never ends.
func (g *grader) checkReturns(name string) *Finding {
	p, f := g.answer, g.answer.named(name)
	if !g.isOpen(f) && !slices.ContainsFunc(reach(append(clauseCode(f.Requires, f.Ensures), f.Body), nil), g.isOpen) {
		return nil
	}
	h := g.newHunt(name)
	if in := h.run(); in != nil {
		return g.cutShort(f, *in)
	}
	for _, kind := range []string{"noreturn", "termination"} {
		if w := warning(p.verdict(name), kind); w != nil && warning(g.solution.verdict(name), kind) == nil {
			return p.at(w.Span, "`%s` is proved only if it returns, and %s.", name, w.Message)
		}
	}
	if !h.trapdoor.IsZero() {
		return p.at(h.trapdoor, "`%s` ends the run without a result, and it isn't proved that no valid input gets there.", p.Excerpt(h.trapdoor))
	}
	return nil
}

func warning(verdict verify.Result, kind string) *verify.Warning {
	if i := slices.IndexFunc(verdict.Warnings, func(w verify.Warning) bool { return w.Kind == kind }); i >= 0 {
		return &verdict.Warnings[i]
	}
	return nil
}

// cutShort describes a run of the answer that doesn't return.
func (g *grader) cutShort(f *core.Func, in fuzz.Input) *Finding {
	p := g.answer
	call, out := p.spell(f, in), p.runAlone(f, in).Outcome
	span := out.Stop.Span
	const why = "A run that is cut short breaks no contract, but this input has an answer."
	switch out.End {
	case vm.Exited:
		return p.at(span, "`%s` exits instead of returning. %s", call, why).on(call)
	case vm.Limited:
		return p.at(span, "`%s` goes on and on instead of returning. %s", call, why).on(call)
	case vm.Invalid:
		return p.at(span, "On `%s` your requires overflows at `%s`, which shuts that input out.", call, p.Excerpt(span)).on(call)
	}
	return p.at(span, "`%s` overflows at `%s` instead of returning. %s", call, p.Excerpt(span), why).on(call)
}

// A hunt looks for an input on which the solution returns and the answer doesn't.
//
// Its harness calls the answer, and requires that a call of the solution returns.
// So where the solution overflows the input is invalid, and any overflow is the answer's.
type hunt struct {
	program                   *core.Program
	harness, solution, answer *core.Func
	machine                   *vm.Machine
	fuzzer                    *fuzz.Fuzzer
	solutionExits             bool
	// trapdoor is a place in the answer that cuts short every run that gets there, and
	// that may be reachable. It fails an answer even if no input is found that reaches it.
	trapdoor source.Span
}

func (g *grader) newHunt(name string) *hunt {
	solution, answer := g.fresh(g.solution), g.fresh(g.answer)
	h := &hunt{solution: solution.named(name), answer: answer.named(name)}
	h.solutionExits = stopsAsOverflows(g.fresh(g.solution), name)
	stopsAsOverflows(answer, name)

	h.harness = shell(h.solution, false)
	b := core.NewBuilder(h.harness)
	call := func(f *core.Func) {
		var args []core.Operand
		for _, param := range h.harness.Params {
			args = append(args, b.Copy(param))
		}
		b.Call(f, f.NameSpan, args...)
	}
	returns := b.Expr(func() core.Operand {
		call(h.solution)
		return core.True
	})
	site := &core.Site{Kind: core.SiteRequires, Span: h.solution.NameSpan}
	h.harness.Requires = append(slices.Clone(h.solution.Requires), &core.Clause{Expr: returns, Site: site})
	b.Body(func() { call(h.answer) })

	h.program = link(h.harness, solution, answer)
	h.machine = vm.New(vm.Compile(h.program))
	h.fuzzer = fuzz.New(h.machine, h.harness)
	return h
}

// stopsAsOverflows rewrites a function and all that it reaches so that the
// overflows reported are just the places where a run is cut short: an exit becomes
// one, and a wrap doesn't. It reports whether there was an exit.
func stopsAsOverflows(p *program, name string) (exits bool) {
	root := p.named(name)
	for _, f := range link(root, p, p).Funcs {
		lists := [][]core.Stmt{f.Body.Body}
		f.Walk(func(s core.Stmt) {
			if assign, ok := s.(*core.Assign); ok && assign.Op >= core.OpWrapAdd && assign.Op <= core.OpWrapConvert {
				assign.N = core.WrapIntended
			}
			lists = append(lists, core.Lists(s)...)
		})
		for _, list := range lists {
			for i, s := range list {
				if effect, ok := s.(*core.Effect); ok && effect.Kind == core.EffectExit {
					list[i], exits = &core.Block{Body: []core.Stmt{&core.Overflow{Cond: core.True, Span: effect.Span}, effect}}, true
				}
			}
		}
		// The prover then places an overflow where it is, and not at the call that leads to it.
		if f.Role != core.RoleLibrary && !slices.Contains(reach([]core.Stmt{f.Body}, nil), f) {
			f.Role = core.RoleLocal
		}
	}
	return exits
}

// run is the simplest input of the answer that it finds, or nil.
func (h *hunt) run() *fuzz.Input {
	graph := flow.Analyze(h.program)
	candidates, exact := h.models(graph, summarised)
	if in := h.firstConfirmed(candidates); in != nil || exact {
		return in
	}
	more, _ := h.models(graph, unrolled)
	if in := h.firstConfirmed(more); in != nil {
		return in
	}
	found := h.fuzzer.Search(fuzz.Options{Cases: huntedCases, Starts: slices.Concat(candidates, more)})
	candidates = nil
	for _, c := range []*fuzz.Case{found.Overflow, found.Endless} {
		if c != nil {
			candidates = append(candidates, c.Input)
		}
	}
	return h.firstConfirmed(candidates)
}

// models asks the prover for an input that reaches each overflow. It is exact if there is nothing else to find.
func (h *hunt) models(graph *flow.Graph, plan vcgen.Plan) (inputs []fuzz.Input, exact bool) {
	b := logic.NewBuilder()
	prover := prove.New(b)
	prover.Budget, prover.PerQuestion = solverBudget, questionBudget
	// Both programs have met their contracts by now.
	summary := func(*core.Func) vcgen.Summary { return vcgen.Summary{Safe: true} }
	vc := vcgen.NewGenerator(h.program, graph).Generate(b, h.harness, plan, summary)
	if vc == nil {
		return nil, false
	}
	exact = len(vc.Cuts) == 0
	var certain []vcgen.Goal
	for _, goal := range vc.Overflows {
		question := prover.At(vc, goal.Point)
		// Unrolled, an honest operation can be sure to overflow on one of its turns.
		if !vc.Unrolled && goal.Gap == nil && (goal.Bad.IsTrue() || question.Ask(b.Not(goal.Bad)).Refuted()) {
			certain = append(certain, goal)
		}
		question.Assume(goal.Bad)
		if vc.Unrolled {
			question.Assume(b.Not(b.Or(vc.Cuts...)))
		}
		answer := question.Ask()
		if exact = exact && answer.Refuted(); answer.Model != nil {
			if in, built := verify.InputOf(vc, answer.Model); built {
				inputs = append(inputs, in)
			}
		}
	}
	if len(certain) > 0 && !h.solutionExits {
		h.findTrapdoor(prover, vc, certain)
	}
	return inputs, exact
}

func (h *hunt) findTrapdoor(prover *prove.Prover, vc *vcgen.VC, certain []vcgen.Goal) {
	if prover.Budget = solverBudget; len(vc.Loops) > 0 {
		infer.Invariants(prover, vc, infer.Quick)
	}
	prover.Budget = solverBudget
	for _, goal := range certain {
		if !prover.Impossible(vc, goal.Point) {
			h.trapdoor = goal.Span
			return
		}
	}
}

func (h *hunt) firstConfirmed(candidates []fuzz.Input) *fuzz.Input {
	triedLimited := false
	for _, in := range candidates {
		c := h.fuzzer.Run(in)
		end := c.Outcome.End
		if end != vm.Overflowed && (end != vm.Limited || triedLimited) || h.answersShare(c.Input) == nil {
			continue
		}
		triedLimited = triedLimited || end == vm.Limited
		var longestReturn int64
		c = h.fuzzer.Shrink(c, func(out vm.Outcome) bool {
			if out.End == vm.Returned {
				longestReturn = max(longestReturn, out.Steps)
			}
			return out.End == end
		})
		if own := h.answersShare(c.Input); own != nil && (end == vm.Overflowed || h.isEndless(*own, longestReturn)) {
			return own
		}
	}
	return nil
}

// answersShare turns an input of the harness into one of the answer, without
// what the solution read. It is nil unless only the solution returns on it.
func (h *hunt) answersShare(in fuzz.Input) *fuzz.Input {
	solved := fuzz.New(h.machine, h.solution).Run(in)
	own := fuzz.Input{Args: in.Args, Tape: in.Tape[min(len(in.Tape), len(solved.Input.Tape)):]}
	if solved.Outcome.End != vm.Returned || fuzz.New(h.machine, h.answer).Run(own).Outcome.End == vm.Returned {
		return nil
	}
	return &own
}

// isEndless tells a run that spins from one that is merely long, given the
// simplest input that reaches a limit. A slow algorithm all but reaches that
// limit on slightly simpler inputs, or finishes with more patience.
func (h *hunt) isEndless(in fuzz.Input, longestReturn int64) bool {
	const gradual = 8
	out := h.machine.Call(h.answer, in.Args, vm.Options{Limits: patientLimits})
	return out.End == vm.Limited && longestReturn*gradual < min(out.Steps, vm.CaseLimits.Steps)
}
