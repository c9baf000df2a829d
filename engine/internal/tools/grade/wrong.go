package grade

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// A hybrid is a wrong version's code under the contracts of another program.
type hybrid struct {
	contracts, code *program
	open            []*core.Func
}

// graft makes what the learner would get by typing p's contracts into the wrong version.
func (g *grader) graft(p *program, wrong Wrong) *hybrid {
	h := &hybrid{contracts: g.fresh(p), code: load(wrong.Source, g.Dialect).authored(fmt.Sprintf("the wrong version %q", wrong.Title))}
	kept := g.keptFunctions()
	h.contracts.redirect(func(f *core.Func) *core.Func {
		if !f.Reported() || g.isOpen(f) || !slices.Contains(kept, g.starter.named(f.Name)) {
			return nil
		}
		return h.code.named(f.Name)
	})
	h.code.redirect(func(f *core.Func) *core.Func {
		if !g.isOpen(f) {
			return nil
		}
		return h.contracts.named(f.Name)
	})
	for _, name := range g.open {
		f, donor := h.contracts.named(name), h.code.named(name)
		if donor == nil || !sameSignature(f, donor) {
			panic(flawf("the wrong version %q changes the signature of `%s`", wrong.Title, name))
		}
		transplant(f, donor)
		h.open = append(h.open, f)
	}
	return h
}

// transplant gives f the body of donor, which is then of no further use.
func transplant(f, donor *core.Func) {
	for _, v := range donor.Vars {
		v.Index, f.Vars = len(f.Vars), append(f.Vars, v)
	}
	b := core.NewBuilder(f)
	f.Body, f.Measure = &core.Block{}, nil
	b.Body(func() {
		for i, param := range donor.Params {
			param.InOut = false
			b.Move(param, f.Params[i], f.NameSpan)
		}
		b.Emit(donor.Body)
		for i, param := range f.Params {
			if param.InOut {
				b.Move(param, donor.Params[i], f.NameSpan)
			}
		}
		if f.Result.Type.Kind != core.KindUnit {
			b.Move(f.Result, donor.Result, f.NameSpan)
		}
	})
}

// rejects reports whether a run failed on a false ensures of the grafted
// contracts. A fault, in the code or in a clause, is no credit to them.
func (h *hybrid) rejects(out vm.Outcome) bool {
	return out.End == vm.Failed && slices.ContainsFunc(h.open, func(f *core.Func) bool {
		return slices.ContainsFunc(f.Ensures, func(clause *core.Clause) bool { return clause.Site == out.Stop.Site })
	})
}

// rejection finds a run that rejects, and which of the open functions it calls.
func (h *hybrid) rejection() (which int, run *fuzz.Case) {
	for i, f := range h.open {
		for _, o := range ask(f, h.contracts, h.code).verdict(false).Obligations {
			if o.Counterexample != nil && h.rejects(o.Counterexample.Outcome) {
				return i, o.Counterexample
			}
		}
	}
	return 0, nil
}

func (g *grader) checkRejects(wrong Wrong) *Finding {
	mine := g.graft(g.answer, wrong)
	which, run := mine.rejection()
	if run == nil {
		// The solution's contract knows where to look.
		if which, run = g.graft(g.solution, wrong).rejection(); run == nil {
			panic(flawf("no ensures of the solution rejects the wrong version %q", wrong.Title))
		}
		again := ask(mine.open[which], mine.contracts, mine.code).fuzzer(mine.open[which]).Run(run.Input)
		run = &again
	}
	p, f, out := g.answer, g.answer.named(g.open[which]), run.Outcome
	call := p.spell(f, run.Input)
	switch {
	case mine.rejects(out):
		return p.at(out.Stop.Span, "In that version `%s` %s.", call, p.failure(f, out)).on(call).as(Passed)
	case out.End != vm.Returned:
		return p.at(f.NameSpan, "In that version `%s` goes wrong, but your contract faults or overflows on it where it should be false. "+
			"Put a condition first that makes the rest safe to work out.", call).on(call)
	}
	found := p.at(f.NameSpan, "In that version `%s` goes wrong, and your contract lets it through.", call)
	if right := p.run(f, run.Input).Outcome; right.End == vm.Returned && p.returns(f, right) != p.returns(f, out) {
		found = p.at(f.NameSpan, "In that version `%s` %s, not `%s`, and your contract lets it through.", call, p.returns(f, out), p.Show(f.Result.Type, right.Value))
	}
	return found.on(call)
}
