package grade

import (
	"cmp"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

const huntedCases = 100

// patientLimits is for a run that has outlasted a fuzz case's.
var patientLimits = vm.Limits{Steps: 10_000_000, Memory: 64 << 20, Output: 1 << 20}

// checkReturns asks that a function return wherever the solution does. A proof
// says nothing of a run that overflows, exits or never ends.
func (g *grader) checkReturns(name string) *Finding {
	p, f := g.answer, g.answer.named(name)
	if !g.leadsToOpen(f) || p.File.Text == g.solution.File.Text {
		return nil
	}
	h := g.newHunt(name)
	in, mayExit := h.run(h.exit != nil || p.mayOverflow() || len(unsaid(h.theirs, h.theirs.Requires, h.mine, h.mine.Requires)) > 0)
	if in != nil {
		return g.cutShort(f, *in)
	}
	if found := g.checkEnds(name); found != nil {
		return found
	}
	if mayExit {
		return p.at(h.exit.Span, "`%s` ends the run without a result, and it isn't proved that no valid input gets there.", p.Excerpt(h.exit.Span)).as(Unproved)
	}
	return nil
}

// checkEnds asks for a proof that a function ends, if the solution has one.
func (g *grader) checkEnds(name string) *Finding {
	p := g.answer
	for _, kind := range []string{"noreturn", "termination"} {
		if w := warning(p.verdict(name), kind); w != nil && warning(g.solution.verdict(name), kind) == nil {
			found := p.at(w.Span, "A proof of `%s` speaks only of the runs that return, and %s.", name, w.Message)
			if kind == "termination" && w.Witness == nil {
				return cmp.Or(g.unreadHint(), g.withMeasureAdvice(found).as(Unproved))
			}
			return found
		}
	}
	return nil
}

func warning(verdict verify.Result, kind string) *verify.Warning {
	if i := slices.IndexFunc(verdict.Warnings, func(w verify.Warning) bool { return w.Kind == kind }); i >= 0 {
		return &verdict.Warnings[i]
	}
	return nil
}

func (p *program) mayOverflow() bool {
	return slices.ContainsFunc(p.declared, func(f *core.Func) bool { return warning(p.verdict(f.Name), "overflow") != nil })
}

// cutShort describes a run of the answer that doesn't return.
func (g *grader) cutShort(f *core.Func, in fuzz.Input) *Finding {
	p := g.answer
	call, out := p.spell(f, in), p.run(f, in).Outcome
	if out.Stop == nil {
		return nil
	}
	span := out.Stop.Span
	const why = "A run that is cut short breaks no contract, but this input has an answer."
	switch out.End {
	case vm.Exited:
		return p.at(span, "`%s` exits instead of returning. %s", call, why).on(call)
	case vm.Limited:
		return p.at(span, "`%s` goes on and on instead of returning. %s", call, why).on(call)
	case vm.Invalid:
		return p.at(span, "On `%s` your requires overflows at `%s`, which shuts that input out.", call, p.Excerpt(span)).on(call)
	case vm.Failed:
		return p.at(span, "`%s` %s.", call, p.failure(f, out)).on(call)
	}
	return p.at(span, "`%s` overflows at `%s` instead of returning. %s", call, p.Excerpt(span), why).on(call)
}

// A hunt looks for an input on which the solution returns and the answer doesn't.
//
// Its question calls the answer, and requires that a call of the solution returns.
// So where the solution overflows the input is invalid, and any overflow is the answer's.
type hunt struct {
	pair
	question
	exit *core.Site // fails at each of the answer's exits; nil if it has none
}

func (g *grader) newHunt(name string) *hunt {
	h := &hunt{pair: g.separate(g.solution, name)}
	markStops(h.theirs, func(exit *core.Effect) core.Stmt { return &core.Overflow{Cond: core.True, Span: exit.Span} })
	markStops(h.mine, func(exit *core.Effect) core.Stmt {
		h.exit = &core.Site{Kind: core.SiteAssert, Span: exit.Span}
		return &core.Check{Cond: core.False, Site: h.exit}
	})
	q := shell(h.theirs, core.RoleDeclared)
	q.Requires = h.theirs.Requires
	if g.Kind == Contract {
		requireModest(q)
	}
	requireReturn(q, h.theirs)
	b := core.NewBuilder(q)
	b.Body(func() { callWithCopies(b, h.mine, q.Params) })
	h.question = ask(q, h.author, h.answer)
	return h
}

// requireModest keeps 64-bit arguments within 31 bits. A contract such as `low + high == a + b` is
// right, and that its sums can overflow near the ends of the type is no reason to refuse it.
func requireModest(q *core.Func) {
	b := core.NewBuilder(q)
	for _, param := range q.Params {
		if t := param.Type; t.Kind == core.KindInt && t.Bits == 64 {
			require(q, b.Expr(func() core.Operand {
				return b.Op(core.OpAnd, core.Bool, nowhere,
					b.Op(core.OpLe, core.Bool, nowhere, core.IntConst(t, t.Min()>>32), param),
					b.Op(core.OpLe, core.Bool, nowhere, param, core.IntConst(t, math.MaxInt32)))
			}))
		}
	}
}

// markStops rewrites a function and all that it reaches, so that the overflows reported are just
// those that cut a run short, and each exit comes after the statement that before gives for it.
func markStops(root *core.Func, before func(exit *core.Effect) core.Stmt) {
	for _, f := range reach([]core.Stmt{&core.Call{Func: root}}, nil) {
		replaceEach(f, func(s core.Stmt) core.Stmt {
			if assign, ok := s.(*core.Assign); ok && assign.Op >= core.OpWrapAdd && assign.Op <= core.OpWrapConvert {
				assign.N = core.WrapIntended
			}
			if effect, ok := s.(*core.Effect); ok && effect.Kind == core.EffectExit {
				return &core.Block{Body: []core.Stmt{before(effect), effect}}
			}
			return s
		})
		// The prover then looks for an overflow where it is, and not at the call that leads to it.
		if f.Role != core.RoleLibrary && !slices.Contains(reach([]core.Stmt{f.Body}, nil), f) {
			f.Role = core.RoleLocal
		}
	}
}

// run gives the simplest input of the answer that it finds, or else whether an exit may be reachable.
func (h *hunt) run(withProver bool) (in *fuzz.Input, mayExit bool) {
	var candidates []*fuzz.Case
	if withProver {
		verdict := h.verdict(true)
		for _, o := range verdict.Obligations {
			candidates = append(candidates, o.Counterexample)
		}
		for _, w := range verdict.Warnings {
			candidates = append(candidates, w.Witness)
		}
		mayExit = h.exit != nil && verdict.Status != verify.Proved && verdict.Status != verify.Vacuous
	}
	fuzzer := h.fuzzer(h.Func)
	if in = h.firstConfirmed(fuzzer, candidates); in == nil {
		found := fuzzer.Search(fuzz.Options{Cases: huntedCases})
		candidates = []*fuzz.Case{found.Overflow, found.Unfinished}
		for _, c := range found.Failures {
			candidates = append(candidates, &c)
		}
		in = h.firstConfirmed(fuzzer, candidates)
	}
	return in, mayExit
}

func (h *hunt) firstConfirmed(fuzzer *fuzz.Fuzzer, candidates []*fuzz.Case) *fuzz.Input {
	for _, candidate := range candidates {
		if candidate == nil || h.answersShare(candidate.Input) == nil {
			continue
		}
		c := fuzzer.Run(candidate.Input)
		end := c.Outcome.End
		var longestReturn int64
		c = fuzzer.Shrink(c, func(out vm.Outcome) bool {
			if out.End == vm.Returned {
				longestReturn = max(longestReturn, out.Steps)
			}
			return out.End == end
		})
		if own := h.answersShare(c.Input); own != nil && (end != vm.Limited || h.isEndless(*own, longestReturn)) {
			return own
		}
	}
	return nil
}

// answersShare turns an input of the question into one of the answer, without
// what the solution read. It is nil unless only the solution returns on it.
func (h *hunt) answersShare(in fuzz.Input) *fuzz.Input {
	solved := h.fuzzer(h.theirs).Run(in)
	own := fuzz.Input{Args: in.Args, Tape: in.Tape[min(len(in.Tape), len(solved.Input.Tape)):]}
	if solved.Outcome.End != vm.Returned || h.fuzzer(h.mine).Run(own).Outcome.End == vm.Returned {
		return nil
	}
	return &own
}

// isEndless tells a run that spins from one that is merely long, given the
// simplest input that reaches a limit. A slow algorithm all but reaches that
// limit on slightly simpler inputs, or finishes with more patience.
func (h *hunt) isEndless(in fuzz.Input, longestReturn int64) bool {
	const gradual = 8
	out := vm.New(vm.Compile(h.program)).Call(h.mine, in.Args, vm.Options{Limits: patientLimits})
	return out.End == vm.Limited && longestReturn*gradual < min(out.Steps, vm.CaseLimits.Steps)
}
