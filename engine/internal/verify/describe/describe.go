// Package describe builds the report on a function from its verdict. A verdict
// points into a program; the report stands alone.
package describe

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A Description is the report on one function, without its tests, and what a cache needs to move it.
type Description struct {
	report.Function
	// Sentences are those of its strings that name lines, with what each was worded from.
	Sentences map[string]source.Text
	// Pinned is whether it holds a tape, whose lines can't be moved.
	Pinned bool
}

type describer struct {
	*compile.Unit
	*Description
	f      *core.Func
	tokens map[*core.Func][]surface.Token // of those that have had an edit, since one may have hundreds
}

// Function describes the verdict on a function of the unit's file.
func Function(unit *compile.Unit, result verify.Result) *Description {
	f := result.Func
	d := describer{unit, &Description{Sentences: map[string]source.Text{}}, f, map[*core.Func][]surface.Token{}}
	d.Function = report.Function{
		Name:        f.Name,
		Line:        unit.File.Line(f.NameSpan.Start),
		Status:      result.Status,
		Reason:      d.say(result.Reason),
		Assumes:     result.Assumes,
		Obligations: report.Each(result.Obligations, d.obligation),
		Warnings:    report.Each(result.Warnings, d.warning),
		Invariants:  report.Each(result.Invariants, d.invariant),
		Tests:       []report.Test{},
		Why:         d.explanation(result.Why),
	}
	if n := result.Fuzzed; n != nil && f.HasContract && result.Status != report.Proved {
		d.Runs = &report.Runs{Clean: n.Clean, Invalid: n.Invalid, Overflowed: n.Overflowed, Exited: n.Exited, Limited: n.Limited, Exhaustive: n.Exhaustive}
		if result.Status == report.Tested {
			d.Cases = n.Clean
			for _, b := range n.Unreached {
				d.Runs.Unreached = append(d.Runs.Unreached, report.Branch{Range: d.Range(b.Span), Condition: d.Excerpt(b.Span), When: b.When})
			}
		}
	}
	return d.Description
}

func (d describer) say(text source.Text) string {
	sentence := d.Say(text)
	if text.NamesLines() {
		d.Sentences[sentence] = text
	}
	return sentence
}

func (d describer) obligation(o verify.Obligation) report.Obligation {
	span := flow.SpanOf(o.Place)
	obligation := report.Obligation{
		Kind: o.Place.Kind(), Range: d.Range(span), Status: o.Status, Reason: d.say(o.Reason),
		Suggestion: o.Suggestion, Edits: d.edits(span, o.Suggestion, o.Offers...), Why: d.explanation(o.Why),
	}
	if o.Place.Site != nil {
		span = o.Place.Site.Span
	}
	obligation.Condition = d.Excerpt(span)
	if call := o.Place.Call; call != nil && call.Func != nil {
		obligation.Callee = call.Func.Name
	}
	if o.Counterexample != nil {
		obligation.Counterexample = d.counterexample(o.Counterexample, o.ByProver)
	}
	return obligation
}

func (d describer) counterexample(run *fuzz.Case, byProver bool) *report.Counterexample {
	c := &report.Counterexample{
		Call:      literal.Call(d.Program.Notation, d.f, run.Input.Args),
		Args:      launch.ArgumentsOf(d.f, run.Input.Args, d.Literal),
		FoundBy:   "fuzzer",
		Violation: launch.Violation(d.Unit, run.Outcome),
	}
	c.Events, c.Tape = d.recording(run.Input.Tape)
	if result := run.Outcome.Stop.EntryResult; result != nil && d.f.Result.Type.Kind != core.KindUnit {
		c.Result = d.Show(d.f.Result.Type, *result)
	}
	d.addDetails(c, run)
	if byProver {
		c.FoundBy = "prover"
	}
	return c
}

func (d describer) recording(recorded tape.Tape) (events []report.Event, text string) {
	if len(recorded) > 0 {
		d.Pinned, text = true, tape.Encode(d.Program.Files, recorded)
	}
	return launch.Events(d.Unit, recorded), text
}

func (d describer) warning(w verify.Warning) report.Warning {
	warning := report.Warning{Kind: w.Kind, Range: d.Range(w.Span), Message: w.Message, Suggestion: w.Suggestion, Edits: d.edits(w.Span, w.Suggestion)}
	if w.Witness != nil {
		warning.Witness = literal.Call(d.Program.Notation, d.f, w.Witness.Input.Args)
		warning.Events, warning.Tape = d.recording(w.Witness.Input.Tape)
	}
	return warning
}

func (d describer) invariant(i verify.Invariant) report.Invariant {
	file, line := d.Line(i.Span)
	return report.Invariant{File: file, Line: line, Condition: i.Condition}
}

func (d describer) explanation(why *verify.Explanation) *report.Explanation {
	if why == nil {
		return nil
	}
	x := &report.Explanation{Assumptions: report.Each(why.Assumptions, d.say), Steps: []report.Step{}, Omitted: why.Omitted}
	for _, line := range why.Steps {
		x.Steps = append(x.Steps, report.Step{Depth: line.Depth, Text: line.Text, Role: string(line.Role)})
	}
	return x
}
