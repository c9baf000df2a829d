// Package verify reaches the verdicts. It tries cheap proofs first, then the
// fuzzer, then costly proofs of whatever is still open.
//
// Two rules hold throughout. An obligation is proved only if the gate says so, and
// refuted only by a run of the machine. All that this package decides is what to try next.
package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Options say what to verify, and how.
type Options struct {
	Seed     uint64
	Cases    int    // fuzz.DefaultCases if zero
	Effort   int    // multiplies the budgets
	Function string // report on this one alone, if set
	Explain  bool
	AllSteps bool // with Explain, don't cut a long proof short

	SkipProver, SkipFuzzer bool
	SkipInference          bool // guess no invariant, measure, contract or lemma
	SkipOffers             bool // offer no invariant, measure, contract or lemma as an edit
	SkipAdvice             bool // leave out suggestions, and warnings of overflow

	// These two are for the soak.
	SkipModels bool // run none of the solver's models, so that no counterexample hides a wrong proof
	MostSteps  int  // if set, caps each of the solver's budgets
}

// stopsEarly reports whether to leave out the slowest searches. Whoever writes
// every hint meets an open claim at each edit, and can ask for more effort.
func (o Options) stopsEarly() bool { return o.SkipInference && o.Effort == 1 }

// shared is what all the work on one program has in common.
type shared struct {
	program     *core.Program
	options     Options
	graph       *flow.Graph
	layouts     *vcgen.Program
	compiled    *vm.Program
	summaries   []Summary // each written with its group, and read only by that group and its callers
	called      []bool    // by a function that is being verified
	wantedTotal []bool
	heights     []int
}

// A verifier works on one group at a time, and keeps nothing from one to the next.
type verifier struct {
	*shared
	machine       *vm.Machine
	pulse         func(steps int)
	stopAtFailure bool
	activity      Activity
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
	options.Effort = min(max(options.Effort, 1), MaxEffort)
	graph := analyzeWithLemmas(program)
	s := &shared{
		program: program, options: options, graph: graph,
		layouts: vcgen.NewProgram(program, graph), compiled: vm.Compile(program),
		summaries: make([]Summary, len(program.Funcs)), wantedTotal: wantedTotal(program, graph), called: make([]bool, len(program.Funcs)),
	}
	s.heights = heights(program, graph)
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

// results verifies a group, and gives the verdicts that were asked for.
func (v *verifier) results(funcs []*core.Func) []Result {
	var results []Result
	for _, a := range v.verifyGroup(funcs) {
		if v.wanted(a.f) {
			results = append(results, a.result())
		}
	}
	return results
}
