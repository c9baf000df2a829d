package engine

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A reporter turns the stages' results, which point into a program, into the
// report's types, which stand alone.
type reporter struct{ *driver.Unit }

// each converts a list. The result is never nil, so its JSON is never null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (r reporter) at(s source.Span) Range { return Range(r.Range(s)) }

func (r reporter) line(s source.Span) int { return r.File.Line(s.Start) }

func (r reporter) diagnostics() []Diagnostic {
	return each(r.Diagnostics(), func(d source.Diagnostic) Diagnostic {
		return Diagnostic{Severity: driver.Severity(d), Code: string(d.Code), Message: d.Message, Range: r.at(d.Span), Hint: d.Hint}
	})
}

// tests runs the example rows of the functions that options ask about.
func (r reporter) tests(options Options) map[*core.Func][]Test {
	tests := map[*core.Func][]Test{}
	for _, row := range r.Program.Tests {
		if options.Function == "" || options.Function == row.Of.Name {
			tests[row.Of] = append(tests[row.Of], Test(r.Test(row)))
		}
	}
	return tests
}

// function is a verdict, without the function's tests.
func (r reporter) function(result verify.Result) Function {
	f := result.Func
	function := Function{
		Name:        f.Name,
		Line:        r.line(f.NameSpan),
		Status:      Status(result.Status),
		Reason:      result.Reason,
		Assumes:     result.Assumes,
		Obligations: each(result.Obligations, func(o verify.Obligation) Obligation { return r.obligation(f, o) }),
		Warnings:    each(result.Warnings, func(w verify.Warning) Warning { return r.warning(f, w) }),
		Invariants:  each(result.Invariants, func(i verify.Invariant) Invariant { return Invariant{r.line(i.Span), i.Condition} }),
		Tests:       []Test{},
		Why:         explanation(result.Why),
	}
	if n := result.Fuzzed; n != nil && f.HasContract && result.Status != verify.Proved {
		function.Runs = &Runs{n.Clean, n.Invalid, n.Overflowed, n.Exited, n.Limited, n.Exhaustive}
		if result.Status == verify.Tested {
			function.Cases = n.Clean
		}
	}
	return function
}

func (r reporter) obligation(f *core.Func, o verify.Obligation) Obligation {
	span := driver.PlaceSpan(o.Place)
	obligation := Obligation{
		Kind: o.Place.Kind(), Range: r.at(span),
		Status: Status(o.Status), Reason: o.Reason, Suggestion: o.Suggestion, Why: explanation(o.Why),
	}
	if o.Place.Site != nil {
		span = o.Place.Site.Span
	}
	obligation.Condition = r.Excerpt(span)
	if call := o.Place.Call; call != nil && call.Func != nil {
		obligation.Callee = call.Func.Name
	}
	if o.Counterexample != nil {
		obligation.Counterexample = r.counterexample(f, o.Counterexample, o.ByProver)
	}
	return obligation
}

func (r reporter) counterexample(f *core.Func, run *fuzz.Case, byProver bool) *Counterexample {
	c := &Counterexample{
		Call:      literal.Call(r.Program.Notation, f, run.Input.Args),
		Args:      arguments(driver.ArgumentsOf(f, run.Input.Args, r.Literal)),
		FoundBy:   "fuzzer",
		Events:    r.events(run.Input.Tape),
		Violation: r.violation(r.Violation(run.Outcome)),
	}
	if result := run.Outcome.Stop.EntryResult; result != nil && f.Result.Type.Kind != core.KindUnit {
		c.Result = r.Show(f.Result.Type, *result)
	}
	if byProver {
		c.FoundBy = "prover"
	}
	if len(run.Input.Tape) > 0 {
		c.Tape = tape.Encode(r.Program.Files, run.Input.Tape)
	}
	return c
}

func arguments(args driver.Arguments) []Argument {
	return each(args, func(a driver.Argument) Argument { return Argument(a) })
}

func (r reporter) events(recorded tape.Tape) []Event {
	return each(recorded, func(e tape.Event) Event { return Event{tape.Name(e.Kind), r.line(e.Span), r.Show(e.Type, e.Value)} })
}

func (r reporter) violation(v driver.Violation) Violation {
	return Violation{
		Kind: v.Kind, Message: v.Message, File: r.File.Path, Range: Range(v.Range),
		Function: v.Function, Condition: v.Condition, Result: v.Result,
		Args:  arguments(v.Args),
		Route: each(v.Route, func(f driver.Frame) Frame { return Frame(f) }),
	}
}

func (r reporter) warning(f *core.Func, w verify.Warning) Warning {
	warning := Warning{Kind: w.Kind, Range: r.at(w.Span), Message: w.Message, Suggestion: w.Suggestion}
	if w.Witness != nil {
		warning.Witness = literal.Call(r.Program.Notation, f, w.Witness.Input.Args)
	}
	return warning
}

func explanation(why *verify.Explanation) *Explanation {
	if why == nil {
		return nil
	}
	x := &Explanation{Assumptions: append([]string{}, why.Assumptions...), Steps: []Step{}, Omitted: why.Omitted}
	for _, line := range why.Steps {
		x.Steps = append(x.Steps, Step{line.Depth, line.Text})
	}
	return x
}

// run describes a run that printed to world; a nil one couldn't start.
func (r reporter) run(run *driver.Run, world *tape.Sandbox) RunResult {
	result := RunResult{Path: r.File.Path, Dialect: Dialect(r.Dialect), Diagnostics: r.diagnostics(), End: Rejected}
	if run == nil {
		return result
	}
	result.Output, result.ErrorOutput = world.Output.String(), world.Errors.String()
	switch {
	case run.Stopped():
		violation := r.violation(run.Violation)
		result.End, result.Violation = Stopped, &violation
	case run.Outcome.End == vm.Exited:
		result.End, result.ExitCode = Exited, run.Outcome.ExitCode
	default:
		result.End, result.Value = Returned, run.Value
	}
	return result
}

func (r reporter) replay(replay *driver.Replay, world *tape.Sandbox) ReplayResult {
	if replay == nil {
		return ReplayResult{Run: r.run(nil, world), Events: []Event{}, Counts: []EventCount{}}
	}
	const mostListed = 1000
	result := ReplayResult{
		Run: r.run(replay.Run, world), Identical: replay.Difference == "", Difference: replay.Difference,
		Events: r.events(replay.Events[:min(mostListed, len(replay.Events))]), Counts: []EventCount{}, Tape: replay.Tape,
	}
	places := map[core.EffectKind]int{}
	for _, event := range replay.Events {
		if _, seen := places[event.Kind]; !seen {
			places[event.Kind] = len(result.Counts)
			result.Counts = append(result.Counts, EventCount{Kind: tape.Name(event.Kind)})
		}
		result.Counts[places[event.Kind]].Count++
	}
	return result
}
