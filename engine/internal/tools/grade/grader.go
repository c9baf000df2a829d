package grade

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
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
	// claims names the starter's lemmas that have no proof for a body. In a Prove answer they may be given one.
	claims []string
}

func newGrader(exercise Exercise, answer string) *grader {
	g := &grader{Exercise: exercise, proofOnly: exercise.Kind != Contract}
	g.starter = load(g.Starter, g.Dialect).authored("the starter")
	if g.Kind == Prove {
		g.claims = bareClaims(g.starter)
		g.starter = g.load(g.Starter)
	}
	g.solution, g.answer = g.load(g.Solution).authored("the solution"), g.load(answer)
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
	if exercise.Kind == Prove {
		if g.open = g.graded; !g.proofOnly {
			panic(flaw("the solution changes code, which an exercise of kind prove locks"))
		}
	} else if len(g.open) == 0 {
		panic(flaw("the solution changes none of the starter's functions"))
	}
	if len(g.graded) == 0 {
		panic(flaw("the solution gives none of the starter's functions a contract"))
	}
	return g
}

func (g *grader) isOpen(f *core.Func) bool {
	return (f.Reported() || f.Role == core.RoleInstance) && slices.Contains(g.open, f.Name)
}

func (g *grader) leadsToOpen(f *core.Func) bool {
	return g.isOpen(f) || slices.ContainsFunc(reach(append(clauseCode(f.Requires, f.Ensures), f.Body), nil), g.isOpen)
}

// fresh compiles p again, for a question that is going to rewrite and renumber it.
func (g *grader) fresh(p *program) *program { return g.load(p.File.Text) }

func (g *grader) load(text string) *program {
	p := load(text, g.Dialect)
	if p.options.SkipInference, p.options.SkipOffers = g.SkipInference, true; g.Kind == Prove {
		g.additionsAsHints(p)
	}
	return p
}

func (g *grader) fixSteps() []step {
	kept := "The contract is kept"
	if g.proofOnly {
		kept = "The code and the contract are kept"
	}
	steps := []step{
		{"compiles", "The program compiles", g.answer.firstError},
		{"locked", kept, g.checkLocks},
		{"proved", "The contract is proved", each(g.graded, g.checkProved)},
		{"returns", "Valid inputs return", each(g.graded, g.checkReturns)},
	}
	const right = "Every result is right"
	switch {
	case g.Results == ExactResults:
		steps = append(steps, step{"cases", right, g.checkResults})
	case g.Results == AnyResults || g.Cases != nil:
		suffices := each(g.graded, func(name string) *Finding { return g.checkSuffices(g.solution, name) })
		steps = append(steps, step{"cases", right, func() *Finding { return worst(g.checkCases, suffices) }})
	}
	return steps
}

func (g *grader) proveSteps() []step {
	return []step{
		{"compiles", "The program compiles", g.answer.firstError},
		{"locked", "The code and the contract are kept", g.checkLocks},
		{"proved", "The contract is proved", each(g.graded, g.checkProof)},
		{"returns", "Every run ends", each(g.graded, g.checkEnds)},
	}
}

const rejectsID = "rejects"

func (g *grader) contractSteps() []step {
	steps := []step{
		{"compiles", "The program compiles", g.answer.firstError},
		{"locked", "The code is unchanged", g.checkLocks},
		{"admits", "Just the intended inputs are allowed", each(g.open, g.checkAdmits)},
		{"proved", "The contract holds for this code", each(g.graded, g.checkProved)},
		{"returns", "Every clause gives an answer", each(g.graded, g.checkReturns)},
	}
	for _, wrong := range g.Wrong {
		steps = append(steps, step{rejectsID, "Rejects: " + wrong.Title, func() *Finding { return g.checkRejects(wrong) }})
	}
	if slices.ContainsFunc(g.open, func(name string) bool { return len(g.solution.named(name).Ensures) > 0 }) {
		steps = append(steps, step{"promises", "It promises all that the task asks", each(g.open, g.checkPromises)})
	}
	return steps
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
