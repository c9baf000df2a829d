package verify

import (
	"slices"
	"sort"

	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A failure after millions of turns is out of the fuzzer's reach, and no unrolling gets there. But where the invariants give
// a loop's state in closed form, a model of the failure gives its input. That input is then run, every turn of it.

// The most that jumps may run: steps for one function, and turns of one loop.
const (
	jumpSteps = 120_000_000
	jumpTurns = jumpSteps / 4
)

type jumper struct {
	*analysis
	c      *prove.Conditions
	nearby *logic.Term // that a failure is near enough to be run to
	left   int64       // steps
	run    []fuzz.Input
}

// jump looks for such a failure, if some run has outlasted a case: first by what is proved of the loops, and then by what short runs suggest.
func (a *analysis) jump(c *prove.Conditions) {
	const fewLoops = 12
	if !a.hasOpen() || a.hasFailed() || a.findings == nil || a.findings.Unfinished == nil ||
		len(c.Loops) == 0 || len(c.Loops) > fewLoops || a.options.SkipModels || a.options.stopsEarly() {
		return
	}
	defer a.doing("waiting for a long run")()
	j := &jumper{analysis: a, c: c, nearby: infer.WithinTurns(c, jumpTurns), left: jumpSteps}
	var failures []vcgen.Question
	for _, goal := range c.Failures {
		if p := a.byPlace[goal.Place]; p != nil && p.open() && !goal.Bad.IsFalse() {
			failures = append(failures, goal.Question)
		}
	}
	if a.allow(sideBudget); j.landsOn(failures) {
		return
	}
	a.allow(polynomialBudget)
	breaks, restore := infer.Extrapolate(c, a.library.Eval)
	defer restore()
	if len(breaks) > 0 {
		j.landsOn(append(failures, breaks...))
	}
}

// landsOn runs the simplest model of each question, and reports whether one has failed.
func (j *jumper) landsOn(questions []vcgen.Question) bool {
	for _, q := range questions {
		m := j.modelOf(q)
		if m == nil {
			continue
		}
		input, ok := prove.InputOf(j.c.VC, m)
		isSame := func(other fuzz.Input) bool { return !j.fuzzer.Simpler(input, other) && !j.fuzzer.Simpler(other, input) }
		if !ok || j.left <= 0 || slices.ContainsFunc(j.run, isSame) {
			continue
		}
		c := j.fuzzer.RunFor(input, j.left)
		j.run, j.left = append(j.run, input), j.left-c.Outcome.Steps
		if j.learnFrom(c, true); c.Outcome.End == vm.Failed {
			return true
		}
	}
	return false
}

func (j *jumper) modelOf(q vcgen.Question) *model.Model {
	question := j.c.At(q.Point)
	question.Assume(q.Bad)
	question.Assume(j.nearby)
	switch answer := question.Ask(); {
	case answer.Model != nil:
		m, _ := prove.Simplest(question, answer.Model)
		return m
	case !answer.Refuted() && q.Bad.Op == logic.OpZero:
		return j.rootOf(q.Bad.Args[0], q.Point)
	}
	return nil
}

// rootOf finds by bisection an argument at which a closed form is 0. The solver is slow to invert a polynomial, and quick to work one out.
func (j *jumper) rootOf(form *logic.Term, at vcgen.Point) *model.Model {
	const mostArguments = 2
	arguments := infer.Quantities(j.c.VC)
	for _, argument := range arguments[:min(len(arguments), mostArguments)] {
		j.allow(sideBudget)
		modelAt := func(n int) *model.Model { return j.c.At(at).Ask(j.b.Eq(argument, j.b.Int(int64(n)))).Model }
		sign, beyond := 0, 1
		hasCrossed := func(n int) bool {
			m := modelAt(n)
			if m != nil && sign == 0 {
				sign = m.Int(form).Sign()
			}
			return m != nil && m.Int(form).Sign() != sign
		}
		for beyond <= jumpTurns && !hasCrossed(beyond) {
			beyond *= 2
		}
		if beyond > jumpTurns {
			continue
		}
		root := modelAt(sort.Search(beyond, hasCrossed))
		if root != nil && root.Int(form).IsZero() {
			return root
		}
	}
	return nil
}
