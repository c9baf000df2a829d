package strength

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// The prover's limits on one comparison. The first two are in solver steps.
const (
	solverBudget   = 4_000_000
	questionBudget = 1_500_000
	unrolling      = 16 // turns of a loop, or calls of a recursion
	followedWork   = 5_000
)

// A search looks for an input that tells two versions apart. The prover and the
// fuzzer only propose inputs; consider settles what each shows, by running it.
type search struct {
	*comparison
	options   Options
	originals int // the functions numbered below this are the original's
	graph     *flow.Graph
	machine   *vm.Machine
	fuzzer    *fuzz.Fuzzer // of the harness

	failure    *fuzz.Input // on which only the changed version breaks the contract
	difference *difference // the simplest yet
}

// A difference is an input on which both versions return, with what their views gave.
type difference struct {
	input fuzz.Input
	seen  [2]value.Value
}

// run searches until it has a failure, or the simplest difference that it can find.
func (s *search) run() {
	s.graph, s.machine = flow.Analyze(s.program), vm.New(vm.Compile(s.program))
	s.fuzzer = fuzz.New(s.machine, s.harness)
	// Straight-line code is the prover's strength. Loops cost it far more than they cost a run.
	if s.graph.Has(s.harness, flow.Repeats) {
		if s.fuzz(); s.failure == nil && s.difference == nil {
			s.prove()
		}
	} else if settled := s.prove(); !settled && s.failure == nil {
		s.fuzz()
	}
}

func (s *search) call(f *core.Func, in fuzz.Input) fuzz.Case {
	return fuzz.New(s.machine, f).Run(in)
}

// consider runs each version on in, and reports whether that showed anything.
func (s *search) consider(in fuzz.Input) bool {
	before := s.call(s.views[0], in)
	if before.Outcome.End != vm.Returned {
		return false
	}
	in = before.Input
	after := s.call(s.views[1], in)
	if !readAlike(in.Tape, after.Input.Tape) {
		return false
	}
	if len(after.Input.Tape) > len(in.Tape) {
		in = after.Input
	}
	if after.Outcome.End == vm.Failed && s.original.HasContract && s.call(s.changed, in).Outcome.End == vm.Failed {
		s.failure = &in
		return true
	}
	if after.Outcome.End != vm.Returned {
		return false
	}
	seen := [2]value.Value{before.Outcome.Value, after.Outcome.Value}
	if same := s.machine.Call(s.same, seen[:], vm.Options{}); same.End != vm.Returned || same.Value.Bool() {
		return false
	}
	if s.difference == nil || s.fuzzer.Simpler(in, s.difference.input) {
		s.difference = &difference{in, seen}
	}
	return true
}

// readAlike reports whether a run that was given the first tape kept to it, for
// as long as both went on. It may not, if the change is to what it asks for.
func readAlike(given, read tape.Tape) bool {
	n := min(len(given), len(read))
	return slices.EqualFunc(given[:n], read[:n], func(a, b tape.Event) bool { return a.Kind == b.Kind && a.Value.N == b.Value.N })
}

func (s *search) fuzz() {
	options := fuzz.Options{Seed: s.options.Seed, Cases: s.options.Cases}
	if s.difference != nil {
		options.Starts = []fuzz.Input{s.difference.input}
	}
	failures := s.fuzzer.Search(options).Failures
	for _, c := range failures {
		s.considerRun(c.Input)
	}
	disagrees := func(out vm.Outcome) bool { return out.End == vm.Failed && out.Stop.Place.Site == s.agreement }
	for _, c := range failures {
		if s.failure == nil && disagrees(c.Outcome) {
			s.considerRun(s.fuzzer.Shrink(c, disagrees).Input)
		}
	}
}

// considerRun takes the input of a run of the harness. There the versions read
// one after the other, and so may differ just by what they drew; here they are
// given the same draws: the simplest, each half of that run's, and some by chance.
func (s *search) considerRun(in fuzz.Input) {
	const chances = 32
	s.consider(fuzz.Input{Args: in.Args})
	if len(in.Tape) == 0 {
		return
	}
	s.consider(in)
	s.consider(fuzz.Input{Args: in.Args, Tape: in.Tape[len(in.Tape)/2:]})
	for i := uint64(0); i < chances && s.failure == nil && s.difference == nil; i++ {
		recorder := &tape.Recorder{Host: &tape.Sandbox{Dice: tape.Dice(s.options.Seed + i)}}
		s.machine.Call(s.original, in.Args, vm.Options{Host: recorder, Limits: vm.CaseLimits})
		s.consider(fuzz.Input{Args: in.Args, Tape: recorder.Tape})
	}
}

// prove asks the solver for a disagreement and, if there is none, for a failure
// of the changed version. It reports whether that leaves the fuzzer nothing to find.
func (s *search) prove() (settled bool) {
	generator, prover := vcgen.NewProgram(s.program, s.graph).NewGenerator(), prove.New(nil)
	b := generator.Builder
	var growing *prove.Conditions
	prover.Budget, prover.PerQuestion = solverBudget, questionBudget
	plan := vcgen.Plan{Depth: unrolling, Turns: unrolling, Work: followedWork}
	plan.Unreachable = func(vc *vcgen.VC, at vcgen.Point) (unreachable, giveUp bool) {
		if growing == nil {
			growing = prover.Open(vc)
		}
		return growing.At(at).Ask().Refuted(), prover.Budget < solverBudget/2
	}
	// The original's failures are of no interest, so it is taken to have none.
	summary := func(f *core.Func) vcgen.Summary { return vcgen.Summary{Safe: f.Index < s.originals, Ends: true} }
	vc := generator.Generate(s.harness, plan, summary)
	if vc == nil {
		return false
	}
	c := prover.Open(vc)
	settled = len(vc.Cuts) == 0
	// The agreement comes last in the run, and is asked about first.
	for _, goal := range slices.Backward(vc.Failures) {
		if goal.Place.Call == s.firstCall || goal.Place.Call == nil && goal.Place.Site != s.agreement {
			continue
		}
		question := c.At(goal.Point)
		question.Assume(b.And(goal.Bad, b.Not(b.Or(vc.Cuts...)), sameDraws(vc)))
		answer := question.Ask()
		if answer.Model == nil {
			settled = settled && answer.Refuted()
			continue
		}
		s.considerModel(vc, answer.Model)
		if s.failure == nil {
			simplest, least := prove.Simplest(question, answer.Model)
			settled = s.considerModel(vc, simplest) && least && settled
		}
		if s.failure != nil || s.difference != nil {
			break
		}
	}
	return settled
}

// sameDraws says that the second half of vc's draws repeats the first, if they pair up.
func sameDraws(vc *vcgen.VC) *logic.Term {
	var same []*logic.Term
	half := len(vc.Draws) / 2
	for i, first := range vc.Draws[:half] {
		if second := vc.Draws[half+i]; first.Effect.Kind == second.Effect.Kind && first.Value.Sort == second.Value.Sort {
			same = append(same, vc.Builder.Eq(first.Value, second.Value))
		}
	}
	return vc.Builder.And(same...)
}

// considerModel is consider for the input that a model describes, unless that is too large to build.
func (s *search) considerModel(vc *vcgen.VC, m *model.Model) bool {
	in, built := prove.InputOf(vc, m)
	return built && s.consider(in)
}
