package grade

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/tools/outcome"
)

var nowhere source.Span

// checkCases compares the answer with the solution on the author's examples. Both get the same clock and random numbers.
func (g *grader) checkCases() *Finding {
	for i, call := range g.Cases {
		f, args := g.readCase(call)
		options := func() vm.Options {
			return vm.Options{Host: &tape.Sandbox{Dice: tape.Dice(i)}, Limits: patientLimits}
		}
		want := g.solution.machine().Call(f, args, options())
		if want.End != vm.Returned {
			panic(flawf("the solution doesn't return on the case `%s`", call))
		}
		p, mine := g.answer, g.answer.named(f.Name)
		if mine == nil || !sameSignature(f, mine) {
			return &Finding{Message: "`" + f.Name + "` has to stay, with the parameters and result that it had."}
		}
		got, what := p.machine().Call(mine, args, options()), "doesn't return"
		if got.End == vm.Returned {
			if p.Literal(f.Result.Type, got.Value) == p.Literal(f.Result.Type, want.Value) {
				continue
			}
			what = p.returns(f, got)
		}
		return p.at(mine.NameSpan, "`%s` %s, but should give `%s`.%s", call, what, p.Show(f.Result.Type, want.Value), beyondTheContract).on(call)
	}
	return nil
}

const beyondTheContract = " The contract doesn't say everything that the task does."

func (g *grader) readCase(call string) (*core.Func, []value.Value) {
	f, args, err := literal.ParseCall(g.solution.Program, call)
	if err != nil {
		panic(flawf("the case `%s` can't be read: %v", call, err))
	}
	return f, args
}

// compared names the functions whose results the task fixes: those of its cases, or else the graded ones that it changes.
func (g *grader) compared() (names []string) {
	for _, call := range g.Cases {
		if f, _ := g.readCase(call); !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	if names != nil {
		return names
	}
	return slices.DeleteFunc(slices.Clone(g.graded), func(name string) bool { return !g.leadsToOpen(g.starter.named(name)) })
}

// checkResults looks for the simplest valid input on which the answer and the solution part.
// The examples have the last word, since they also cover what can't be compared in general.
func (g *grader) checkResults() *Finding {
	for _, name := range g.compared() {
		if mine := g.answer.named(name); mine == nil || !sameSignature(g.solution.named(name), mine) {
			return g.checkCases()
		}
	}
	return worst(each(g.compared(), g.checkAgrees), g.checkCases)
}

// An agreement asks whether two versions of a function always have the same outcomes.
type agreement struct {
	question
	both *core.Func // returns the outcomes of the solution and of the answer
	site *core.Site
}

// agreement is nil if the two can't be given the same readings.
func (c pair) agreement() *agreement {
	a := &agreement{site: &core.Site{Kind: core.SiteAssert, Span: c.mine.NameSpan}, both: shell(c.theirs, core.RoleLocal)}
	q := shell(c.theirs, core.RoleDeclared)
	q.Requires = c.theirs.Requires
	writesArrays := false
	for _, f := range []*core.Func{c.theirs, c.mine} {
		writesArrays = writesArrays || flow.Analyze(ask(f, c.author, c.answer).program).Has(f, flow.WritesArrays)
	}
	want, got := outcome.View(c.theirs, writesArrays), outcome.View(c.mine, writesArrays)
	a.both.Result = a.both.NewVar("", &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: want.Result.Type}, {Type: got.Result.Type}}})
	b, rewind := core.NewBuilder(a.both), &core.Block{}
	b.Body(func() {
		first := callWithCopies(b, want, a.both.Params)
		b.Emit(rewind)
		second := callWithCopies(b, got, a.both.Params)
		b.Return(b.Op(core.OpMakeRecord, a.both.Result.Type, nowhere, first.Dst, second.Dst), nowhere)
	})
	if !shareReadings(a.both, rewind) {
		return nil
	}
	b = core.NewBuilder(q)
	b.Body(func() {
		seen := callWithCopies(b, a.both, q.Params).Dst
		b.Check(b.Call(outcome.Sameness(want.Result.Type), q.NameSpan, b.Field(seen, 0, nowhere), b.Field(seen, 1, nowhere)), a.site)
	})
	a.question = ask(q, c.author, c.answer)
	return a
}

func (g *grader) checkAgrees(name string) *Finding {
	p, f := g.answer, g.answer.named(name)
	c := g.pair(g.solution, name)
	if sameThroughout(c.theirs, c.mine) {
		return nil
	}
	a := c.agreement()
	if a == nil {
		return p.at(f.NameSpan, "`%s` reads from outside in a function value or a task, so it can't be compared with the solution.", name).as(Unproved)
	}
	failure, proved := a.settle(func(place core.Place) bool { return place.Site == a.site })
	if proved {
		return nil
	}
	var unreached source.Span
	if failure == nil {
		// Without a proof, a rare branch is where a difference would hide.
		var starts []fuzz.Input
		starts, unreached = g.reachBranches(name)
		failure = a.search(starts)
	}
	switch {
	case failure != nil:
		return g.difference(f, a, failure.Input)
	case !unreached.IsZero():
		return p.at(unreached, "`%s` agrees with the solution on every input tried. But none was found that takes one side of `%s`, "+
			"and it isn't proved that none does.", name, p.Excerpt(unreached)).as(Unproved)
	}
	return p.at(f.NameSpan, "`%s` agrees with the solution on every input tried, down each of its branches. That is tested, and not proved.", name).as(Passed)
}

func (a *agreement) search(starts []fuzz.Input) *fuzz.Case {
	fuzzer := a.fuzzer(a.Func)
	parts := func(out vm.Outcome) bool { return out.End == vm.Failed && out.Stop.Site == a.site }
	for _, c := range fuzzer.Search(fuzz.Options{Starts: starts}).Failures {
		if parts(c.Outcome) {
			c = fuzzer.Shrink(c, parts)
			return &c
		}
	}
	return nil
}

func (g *grader) difference(f *core.Func, a *agreement, in fuzz.Input) *Finding {
	p, seen := g.answer, a.fuzzer(a.both).Run(in).Outcome.Value.Items()
	call, fields := p.spell(f, in), a.both.Result.Type.Fields[0].Type.Fields
	text := fmt.Sprintf("`%s` doesn't do what the solution does.", call)
	for i, field := range slices.Backward(fields) {
		switch want, got := p.Show(field.Type, seen[0].Items()[i]), p.Show(field.Type, seen[1].Items()[i]); {
		case want == got:
		case i == 0:
			text = fmt.Sprintf("`%s` returns `%s`, but should give `%s`.", call, got, want)
		default:
			text = fmt.Sprintf("`%s` leaves `%s` as `%s`, but should leave `%s`.", call, field.Name, got, want)
		}
	}
	return p.at(f.NameSpan, "%s%s%s", text, p.reading(in), beyondTheContract).on(call)
}

// checkSuffices asks that the answer's code meet whatever one of the author's contracts says and its own doesn't.
func (g *grader) checkSuffices(author *program, name string) *Finding {
	p, f := g.answer, g.answer.named(name)
	c := g.pair(author, name)
	claims := standalone(c.theirs, unsaid(c.mine, c.mine.Ensures, c.theirs, c.theirs.Ensures))
	if len(claims) == 0 {
		return nil
	}
	q := shell(c.mine, core.RoleDeclared)
	q.Requires = c.mine.Requires
	var call *core.Call
	b := core.NewBuilder(q)
	b.Body(func() {
		run, args := callWithCopies(b, c.mine, q.Params), slices.Clone(q.Params)
		for _, v := range outcomes(c.mine) {
			if i := slices.Index(c.mine.Params, v); i >= 0 {
				args = append(args, run.Args[i].(*core.Var))
			} else {
				args = append(args, run.Dst)
			}
		}
		call = callWithCopies(b, puppet(c.theirs, claims), args)
	})
	failure, proved := ask(q, c.author, c.answer).settle(func(place core.Place) bool { return place.Call == call })
	switch {
	case proved:
		return nil
	case failure == nil:
		return p.at(f.NameSpan, "No input was found on which `%s` is wrong, but it isn't proved to do all that the task asks.", name).as(g.ifOnlyTested(name))
	}
	spelt, out := p.spell(f, failure.Input), p.run(f, failure.Input).Outcome
	return p.at(f.NameSpan, "`%s` %s, which is not what the task asks for.%s", spelt, p.returns(f, out), p.reading(failure.Input)).on(spelt)
}
