// Package fuzz looks for inputs on which a function fails, and makes them simplest.
//
// An input is the arguments together with all that the run reads from outside.
// Search draws inputs from a seed, runs them and sorts the outcomes; Shrink walks
// a case down the order of Simpler. Both count attempts and steps, never time, so
// a seed gives the same answer everywhere.
//
// Both lean on a reading of the requires clauses as linear constraints (a domain),
// which lets them mend an invalid input instead of dropping it. That reading only
// proposes inputs: what is valid, and what fails, is always settled by a run.
package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// An Input is all that decides a run.
type Input struct {
	Args []value.Value
	Tape tape.Tape
}

// A Case is an input that was run. Its Tape is what the run really read.
type Case struct {
	Input   Input
	Outcome vm.Outcome
}

// A Fuzzer tests one function, on its machine's goroutine.
type Fuzzer struct {
	// Pulse, if set, is told of the steps of each run.
	Pulse func(steps int)

	machine *vm.Machine
	f       *core.Func
	types   *types
	refined bool // whether any parameter has a refinement inside
	host    host

	// These are set by prepare, since Run has no use for them.
	domain    *domain
	constants *constants
}

// New makes a fuzzer for f, a function of the program that m runs. f must not be broken.
func New(m *vm.Machine, f *core.Func) *Fuzzer {
	refined := slices.ContainsFunc(f.Params, func(param *core.Var) bool {
		return param.Type.Contains(func(t *core.Type) bool { return t.Refinement != nil })
	})
	return &Fuzzer{machine: m, f: f, types: newTypes(), refined: refined}
}

func (fz *Fuzzer) prepare() {
	if fz.domain == nil {
		fz.domain = requiredDomain(fz.f)
		fz.constants = constantsOf(fz.f)
	}
}

// Run runs the function on one input, with its output discarded. It takes the
// tape's events in order while they are of the kind asked for, and the simplest
// value where there is none or it is out of range. The run is Invalid if an
// argument breaks its type's refinement.
func (fz *Fuzzer) Run(in Input) Case { return fz.run(in, vm.CaseLimits.Steps, nil) }

// run is Run with a step limit. What the tape lacks comes from d, if it isn't nil.
func (fz *Fuzzer) run(in Input, steps int64, d *drawer) Case {
	if refused, broken := fz.brokenRefinement(in.Args); broken {
		return Case{Input{Args: in.Args}, refused}
	}
	fz.host = host{script: in.Tape, drawer: d}
	limits := vm.CaseLimits
	limits.Steps = steps
	outcome := fz.machine.Call(fz.f, in.Args, vm.Options{Host: &fz.host, Limits: limits})
	if fz.Pulse != nil {
		const toDrawAnInput = 100
		fz.Pulse(int(outcome.Steps) + toDrawAnInput)
	}
	return Case{Input{in.Args, fz.host.read}, outcome}
}

func (fz *Fuzzer) brokenRefinement(args []value.Value) (refused vm.Outcome, broken bool) {
	if !fz.refined {
		return refused, false
	}
	for _, n := range fz.dissect(Input{Args: args}).nodes {
		if n.t.Refinement == nil {
			continue
		}
		holds, steps := fz.satisfies(n.t, n.v)
		refused.Steps += steps
		if !holds {
			refused.End = vm.Invalid
			refused.Stop = &vm.Stop{Span: n.t.Refinement.Span, Message: "an argument is not a valid " + n.t.Name}
			return refused, true
		}
	}
	return refused, false
}

// satisfies runs t's refinement on v.
func (fz *Fuzzer) satisfies(t *core.Type, v value.Value) (holds bool, steps int64) {
	outcome := fz.machine.Call(t.Refinement, []value.Value{v}, vm.Options{Limits: vm.CaseLimits})
	return outcome.End == vm.Returned && outcome.Value.Bool(), outcome.Steps
}

// simplestInput is false if a parameter's type has no values.
func (fz *Fuzzer) simplestInput() (Input, bool) {
	args := make([]value.Value, len(fz.f.Params))
	for i, param := range fz.f.Params {
		if !fz.types.inhabited(param.Type) {
			return Input{}, false
		}
		args[i] = fz.types.simplest(param.Type)
	}
	return Input{Args: args}, true
}
