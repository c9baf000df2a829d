package grade

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A grader is the work on one answer that is a program.
type grader struct {
	Exercise
	starter, solution, answer *program
	// open names the starter's functions that the solution changes. They are the learner's to change.
	open []string
	// graded names those that have a contract in the solution, and so must meet one.
	graded []string
	// proofOnly is whether the solution leaves all code alone, and adds only what helps the prover.
	proofOnly bool
}

func newGrader(exercise Exercise, answer string) *grader {
	g := &grader{Exercise: exercise, proofOnly: exercise.Kind == Fix}
	g.starter = load(g.Starter, g.Dialect).authored("the starter")
	g.solution = load(g.Solution, g.Dialect).authored("the solution")
	g.answer = load(answer, g.Dialect)
	for _, f := range g.starter.declared {
		solved := g.solution.named(f.Name)
		if solved == nil {
			continue
		}
		if g.starter.File.Excerpt(f.Span) != g.solution.File.Excerpt(solved.Span) || !sameBody(f, solved) {
			g.open = append(g.open, f.Name)
		}
		g.proofOnly = g.proofOnly && sameBody(f, solved)
		if solved.HasContract {
			g.graded = append(g.graded, f.Name)
		}
	}
	if len(g.open) == 0 {
		panic(flaw("the solution changes none of the starter's functions"))
	}
	if len(g.graded) == 0 {
		panic(flaw("the solution gives none of the starter's functions a contract"))
	}
	return g
}

func (g *grader) isOpen(f *core.Func) bool {
	return (f.Role == core.RoleDeclared || f.Role == core.RoleInstance) && slices.Contains(g.open, f.Name)
}

// fresh compiles p again, for a caller that is going to rewrite it.
func (g *grader) fresh(p *program) *program { return load(p.File.Text, g.Dialect) }

// each is a check that stops at the first of the named functions to have a problem.
func each(names []string, problem func(name string) *Finding) func() *Finding {
	return func() *Finding {
		for _, name := range names {
			if found := problem(name); found != nil {
				return found
			}
		}
		return nil
	}
}

func (g *grader) fixSteps() []step {
	kept := "The contract is kept"
	if g.proofOnly {
		kept = "The code and the contract are kept"
	}
	steps := []step{
		gate("compiles", "The program compiles", g.answer.firstError),
		gate("locked", kept, g.checkLocks),
		gate("proved", "The contract is proved", each(g.graded, g.checkProved)),
		gate("returns", "Valid inputs return", each(g.graded, g.checkReturns)),
	}
	if len(g.Cases) > 0 {
		steps = append(steps, gate("cases", "The examples come out right", g.checkCases))
	}
	return steps
}

func (g *grader) contractSteps() []step {
	steps := []step{
		gate("compiles", "The program compiles", g.answer.firstError),
		gate("locked", "The code is unchanged", g.checkLocks),
		gate("admits", "Every intended input is allowed", each(g.open, g.checkAdmits)),
		gate("proved", "The contract holds for this code", each(g.graded, g.checkProved)),
		gate("returns", "Every clause gives an answer", each(g.graded, g.checkReturns)),
	}
	for _, wrong := range g.Wrong {
		run := func() (bool, Finding) { return g.checkRejects(wrong) }
		steps = append(steps, step{id: "rejects", title: "Rejects: " + wrong.Title, run: run, independent: true})
	}
	return steps
}

func (g *grader) checkProved(name string) *Finding {
	p, verdict := g.answer, g.answer.verdict(name)
	f := verdict.Func
	switch verdict.Status {
	case verify.Proved:
		return nil
	case verify.Uncontracted:
		return p.at(f.NameSpan, "`%s` has no contract yet.", name)
	case verify.Vacuous:
		return p.at(f.NameSpan, "No input meets the requires of `%s`, so its contract says nothing.", name)
	case verify.Refuted:
		i := slices.IndexFunc(verdict.Obligations, func(o verify.Obligation) bool { return o.Counterexample != nil })
		return g.counterexample(f, verdict.Obligations[i].Counterexample)
	case verify.Tested:
		// A proof can't be asked for where the solution has none, unless a proof is the task.
		if (g.Kind == Contract || !g.isOpen(f)) && (g.AcceptTested || g.solution.verdict(name).Status == verify.Tested) {
			return nil
		}
	}
	return p.at(f.NameSpan, "No input was found that breaks `%s`, but it isn't proved: %s. This exercise asks for a proof.", name, p.Say(verdict.Reason))
}

func (g *grader) counterexample(f *core.Func, c *fuzz.Case) *Finding {
	p := g.answer
	call := p.spell(f, c.Input)
	found := p.at(c.Outcome.Stop.Span, "`%s` %s.", call, p.failure(f, c.Outcome)).on(call)
	if len(c.Input.Tape) > 0 {
		found.Message += " That depends on what the run reads from outside."
	}
	if p.pinned {
		found.Message += " Here an ensures means each parameter as it was passed, whatever the body assigns to it."
	}
	return found
}

func (g *grader) checkCases() *Finding {
	for i, call := range g.Cases {
		if found := g.checkCase(call, uint64(i)); found != nil {
			return found
		}
	}
	return nil
}

// checkCase gives both programs the same clock, and the same random numbers.
func (g *grader) checkCase(call string, seed uint64) *Finding {
	g.solution.Program.Link()
	f, args, err := literal.ParseCall(g.solution.Program, call)
	if err != nil {
		panic(flawf("the case `%s` can't be read: %v", call, err))
	}
	want := g.solution.runSeeded(f, args, seed)
	if want.End != vm.Returned {
		panic(flawf("the solution doesn't return on the case `%s`", call))
	}
	p, mine := g.answer, g.answer.named(f.Name)
	if mine == nil || !sameSignature(f, mine) {
		return &Finding{Message: "`" + f.Name + "` has to stay, with the parameters and result that it had."}
	}
	got, outcome := p.runSeeded(mine, args, seed), "doesn't return"
	if got.End == vm.Returned {
		if p.Literal(f.Result.Type, got.Value) == p.Literal(f.Result.Type, want.Value) {
			return nil
		}
		outcome = p.returns(f, got)
	}
	return p.at(mine.NameSpan, "`%s` %s, but should give `%s`. The contract doesn't say everything that the task does.",
		call, outcome, p.Show(f.Result.Type, want.Value)).on(call)
}

// whatToChange is the sentence that follows news of a change to something locked.
func (g *grader) whatToChange() string {
	if g.proofOnly {
		return "The code is right: add only what the proof needs."
	}
	what := "body"
	if g.Kind == Contract {
		what = "contract"
	}
	return "Change only the " + what + " of `" + strings.Join(g.open, "` and `") + "`."
}
