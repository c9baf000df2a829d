// Package fuzz looks for inputs on which a function fails, and makes them simplest.
//
// An input is the arguments together with all that the run reads from outside.
// Search draws inputs from a seed, runs them and sorts the outcomes; Shrink walks
// a case down the order of Simpler. Both count attempts and steps, never time, so
// a seed gives the same answer everywhere. Both work on plans (plan.go), in which
// every value is well formed and shared arrays are spelled out.
//
// They lean on a reading of the requires clauses as linear constraints (a domain),
// which lets them repair an invalid input instead of dropping it. That reading only
// proposes inputs: what is valid, and what fails, is always settled by a run.
//
// Every run goes through one function, which keeps each failure. So an input
// that was run for any other reason, and failed, is still among the Failures.
package fuzz

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// An Input is all that decides a run. Two arrays in Args are one just when they have the same Ref.
type Input struct {
	Args []value.Value
	Tape tape.Tape
}

// A Case is an input that was run. Its Tape is what the run really read.
type Case struct {
	Input   Input
	Outcome vm.Outcome

	plan Input
}

// A Fuzzer tests one function, on its machine's goroutine.
type Fuzzer struct {
	// Pulse, if set, is told of the steps of each run.
	Pulse func(steps int)

	machine  *vm.Machine
	f        *core.Func
	types    *types
	params   []*core.Type // as plans have them
	planned  bool         // whether a plan's arguments differ from those that are run
	refined  bool         // whether any parameter has a refinement inside
	host     host
	failures []Case

	// These are set when first needed.
	domain    *domain
	constants *constants
	checker   *vm.Machine // of refinements, which a host may need in the middle of a run
}

// New makes a fuzzer for f, a function of the program that m runs. f must not be broken.
func New(m *vm.Machine, f *core.Func) *Fuzzer {
	fz := &Fuzzer{machine: m, f: f, types: newTypes()}
	for _, param := range f.Params {
		fz.params = append(fz.params, fz.types.shape(param.Type))
		fz.planned = fz.planned || fz.types.needsPlan(param.Type)
		fz.refined = fz.refined || param.Type.Contains(isRefined)
	}
	return fz
}

func isRefined(t *core.Type) bool { return t.Refinement != nil }

func (fz *Fuzzer) prepare() {
	if fz.domain == nil {
		fz.domain = requiredDomain(fz.f)
		fz.constants = constantsOf(fz.f)
	}
}

// LongSteps is the step limit of RunLong: enough for a loop of a million passes or two.
const LongSteps = 20_000_000

// Run runs the function on an input from anywhere, such as a prover's model, with
// its output discarded. The case's Input is what was really run:
//
//   - A cell that doesn't hold one value, or a library value that is ill formed, is made well formed.
//   - Two arrays are one only if they have the same type.
//   - The tape's events are taken in order while they are of the kind asked for,
//     and the simplest value stands in where there is none or it is out of range.
//
// The run is Invalid if an argument breaks its type's refinement.
func (fz *Fuzzer) Run(in Input) Case { return fz.run(fz.planOf(in), vm.Options{}, nil) }

// RunLong is Run with LongSteps.
func (fz *Fuzzer) RunLong(in Input) Case { return fz.RunFor(in, LongSteps) }

// RunFor is Run with a given step limit.
func (fz *Fuzzer) RunFor(in Input, steps int64) Case {
	return fz.run(fz.planOf(in), vm.Options{Limits: vm.Limits{Steps: steps}}, nil)
}

// Failures holds, for each Place, the simplest run that has failed there, of all
// that this fuzzer has made for any purpose. They are in the order found.
func (fz *Fuzzer) Failures() []Case { return slices.Clone(fz.failures) }

// Inspect is c, a run that failed, with the Details of its failure.
func (fz *Fuzzer) Inspect(c Case) Case {
	if c.Outcome.End != vm.Failed {
		return c
	}
	const slowdown = 16
	steps := vm.CaseLimits.Steps + slowdown*max(c.Outcome.Steps, c.Outcome.HintSteps)
	inspected := fz.run(fz.planOf(c.Input), vm.Options{Limits: vm.Limits{Steps: steps}, Inspect: true}, nil)
	if inspected.Outcome.End != vm.Failed || inspected.Outcome.Stop.Place != c.Outcome.Stop.Place {
		return c
	}
	return inspected
}

// run is the one way that the function is run on a plan. What the plan's tape lacks comes from d, if that isn't nil.
func (fz *Fuzzer) run(plan Input, options vm.Options, d *drawer) Case {
	args := fz.build(plan.Args)
	c := Case{Input: Input{Args: args}}
	if fz.refined && fz.breaksRefinement(args, &c.Outcome) {
		c.plan = fz.planOf(c.Input)
		return c
	}
	c.Outcome = fz.call(args, plan.Tape, options, d)
	// With the usual steps, a hint that was passed over may fail first.
	if steps := options.Limits.Steps; c.Outcome.End == vm.Failed && c.Outcome.Unchecked && 0 < steps && steps < vm.CaseLimits.Steps {
		options.Limits.Steps = vm.CaseLimits.Steps
		c.Outcome = fz.call(args, fz.host.read, options, d)
	}
	c.Input.Tape = fz.host.read
	c.plan = fz.planOf(c.Input)
	if c.Outcome.End == vm.Failed {
		fz.failures = fz.withFailure(fz.failures, c)
	}
	return c
}

func (fz *Fuzzer) call(args []value.Value, script tape.Tape, options vm.Options, d *drawer) vm.Outcome {
	fz.host = host{script: script, drawer: d, fz: fz}
	steps := cmp.Or(options.Limits.Steps, vm.CaseLimits.Steps)
	options.Host, options.Limits = &fz.host, vm.CaseLimits
	options.Limits.Steps = steps
	outcome := fz.machine.Call(fz.f, args, options)
	if fz.Pulse != nil {
		const toDrawAnInput = 100
		fz.Pulse(int(outcome.Steps+outcome.HintSteps) + toDrawAnInput)
	}
	return outcome
}

// withFailure adds c to a list that holds the simplest failure at each place.
func (fz *Fuzzer) withFailure(failures []Case, c Case) []Case {
	i := slices.IndexFunc(failures, func(known Case) bool { return known.Outcome.Stop.Place == c.Outcome.Stop.Place })
	if i < 0 {
		return append(failures, c)
	}
	if fz.simpler(c.plan, failures[i].plan) {
		failures[i] = c
	}
	return failures
}

// breaksRefinement reports whether an argument does, and then makes the outcome say so.
func (fz *Fuzzer) breaksRefinement(args []value.Value, outcome *vm.Outcome) bool {
	for i, param := range fz.f.Params {
		t, steps := fz.unmet(param.Type, args[i])
		if outcome.Steps += steps; t != nil {
			outcome.End = vm.Invalid
			outcome.Stop = &vm.Stop{Span: t.Refinement.Span, Message: "an argument is not a valid " + t.Name}
			return true
		}
	}
	return false
}

// unmet is vm.Machine.Unmet, on a machine that is free.
func (fz *Fuzzer) unmet(t *core.Type, v value.Value) (*core.Type, int64) {
	if fz.checker == nil {
		fz.checker = vm.New(fz.machine.Program())
	}
	return fz.checker.Unmet(t, v, vm.CaseLimits)
}

// simplestInput is false if a parameter's type has no values.
func (fz *Fuzzer) simplestInput() (Input, bool) {
	args := make([]value.Value, len(fz.params))
	for i, t := range fz.params {
		if !fz.types.inhabited(t) {
			return Input{}, false
		}
		args[i] = fz.types.simplest(t)
	}
	return Input{Args: args}, true
}
