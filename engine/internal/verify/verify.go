// Package verify reaches the verdicts. It tries cheap proofs first, then the
// fuzzer, then costly proofs of whatever is still open.
//
// Two rules hold throughout. An obligation is proved only by certificates that
// the kernel has accepted, and refuted only by a run of the machine.
package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Options say what to verify, and how.
type Options struct {
	Seed     uint64
	Cases    int    // fuzz.DefaultCases if zero
	Function string // report on this one alone, if set
	Explain  bool
	AllSteps bool // with Explain, don't cut a long proof short

	SkipProver, SkipFuzzer bool
	SkipAdvice             bool // leave out suggestions, and warnings of overflow
}

// shared is what all the work on one program has in common.
type shared struct {
	program   *core.Program
	options   Options
	graph     *flow.Graph
	generator *vcgen.Generator
	compiled  *vm.Program
	summaries []vcgen.Summary // each written with its group, and read only by that group and its callers
	called    []bool          // by a function that is being verified
}

// A verifier works on one group at a time. What it keeps between groups only saves
// work, so a verdict doesn't depend on which verifier reaches it.
type verifier struct {
	*shared
	machine *vm.Machine
	bounds  relations // of recursive functions, once they have been needed
	pulse   func(steps int)
	hasty   bool // one failure is all that is wanted
}

// Program gives the verdict on each declared function, in source order.
func Program(program *core.Program, options Options) []Result {
	finished := make([]Result, len(program.Funcs))
	newSchedule(program, options, Observer{Settled: func(_ Group, results []Result) {
		for _, result := range results {
			finished[result.Func.Index] = result
		}
	}}).run()
	return slices.DeleteFunc(finished, func(result Result) bool { return result.Func == nil })
}

// Observe is Program, with each verdict given to observer as soon as it is
// reached. It reports whether it got to the end, and wasn't stopped.
func Observe(program *core.Program, options Options, observer Observer) (finished bool) {
	return newSchedule(program, options, observer).run()
}

func newShared(program *core.Program, options Options) *shared {
	if options.Cases <= 0 {
		options.Cases = fuzz.DefaultCases
	}
	graph := flow.Analyze(program)
	s := &shared{
		program: program, options: options, graph: graph,
		generator: vcgen.NewGenerator(program, graph), compiled: vm.Compile(program),
		summaries: make([]vcgen.Summary, len(program.Funcs)), called: make([]bool, len(program.Funcs)),
	}
	s.markCalled()
	return s
}

func (s *shared) wanted(f *core.Func) bool {
	return f.Reported() && (s.options.Function == "" || s.options.Function == f.Name)
}

// needed reports whether f is to be verified, for its own sake or for its summary.
func (s *shared) needed(f *core.Func) bool {
	return vcgen.Reported(f) && (s.wanted(f) || s.called[f.Index] && !s.options.SkipProver)
}

// markCalled finds the functions whose summaries are needed. Callers come after
// their callees in Groups, so one pass backwards does it.
func (s *shared) markCalled() {
	for _, group := range slices.Backward(s.graph.Groups) {
		if !slices.ContainsFunc(group, func(f *core.Func) bool { return s.wanted(f) || s.called[f.Index] }) {
			continue
		}
		for _, f := range group {
			for _, callee := range s.graph.Dependencies(f) {
				s.called[callee.Index] = true
			}
		}
	}
}

func (v *verifier) newProver(b *logic.Builder) *prove.Prover {
	prover := prove.New(b)
	prover.Watch(v.pulse)
	return prover
}

// results verifies a group, and gives the verdicts that were asked for.
func (v *verifier) results(group []*core.Func) []Result {
	var results []Result
	for _, a := range v.verifyGroup(group) {
		if v.wanted(a.f) {
			results = append(results, a.result())
		}
	}
	// These were inferred while the group's summaries were still being settled.
	for _, f := range group {
		delete(v.bounds, f)
	}
	return results
}

func (v *verifier) summary(f *core.Func) vcgen.Summary { return v.summaries[f.Index] }

// verifyGroup verifies functions that can call each other, by induction: each is
// assumed safe at the calls. That is sound if all then are, for the innermost
// failing call of a failing run would fail at an obligation of its own. Any that
// isn't safe loses the assumption, and the calls are looked at again.
func (v *verifier) verifyGroup(group []*core.Func) []*analysis {
	var members []*analysis
	b := logic.NewBuilder()
	prover := v.newProver(b)
	for _, f := range group {
		if v.needed(f) {
			members = append(members, v.newAnalysis(f, b, prover))
			v.summaries[f.Index].Safe = v.graph.Recursive(f)
		}
	}
	for settled := false; !settled; {
		settled = true
		for _, a := range members {
			if a.decide(); a.foundEnough() {
				return members
			}
		}
		for _, a := range members {
			summary := &v.summaries[a.f.Index]
			if v.graph.Recursive(a.f) && !summary.Safe {
				continue
			}
			settled = settled && (a.safe() || !summary.Safe)
			summary.Safe = a.safe()
		}
		for _, a := range members {
			if !settled {
				a.reopenCalls()
			}
		}
	}
	v.decideTermination(members)
	return members
}
