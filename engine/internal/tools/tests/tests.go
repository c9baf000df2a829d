// Package tests runs the tests that a file holds, and writes new ones from counterexamples.
//
// AILANG has test rows, test blocks and properties. The other dialects have no syntax for
// tests, so there a test is a function with no parameters whose name starts with "test".
// In any dialect a comment can give a test its tape, or be a test itself (comments.go).
package tests

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
	"github.com/proviso-verify/proviso/engine/internal/verify/describe"
)

// A Status says how a test fared.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Proved  Status = "proved" // a property holds of every value
	Tested  Status = "tested" // a property held of the values tried
	Failed  Status = "failed"
	Unknown Status = "unknown" // it couldn't be run to its end
)

// A Result is the outcome of one test.
type Result struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"` // "row", "test" or "property"
	Line   int    `json:"line"`
	Status Status `json:"status"`
	Cases  int    `json:"cases,omitempty"`  // of a tested property
	Reason string `json:"reason,omitempty"` // why it didn't pass, or wasn't proved
	// Args are the simplest values of which a property is false, and Tape is what that run read.
	Args      []report.Argument `json:"args,omitempty"`
	Tape      string            `json:"tape,omitempty"`
	Violation *report.Violation `json:"violation,omitempty"`
	Output    string            `json:"output,omitempty"` // what a test that didn't pass printed
}

// OK reports whether the result is no reason to fail.
func (r Result) OK() bool { return r.Status != Failed && r.Status != Unknown }

// Options say which tests to run, and how to try properties.
type Options struct {
	Seed  uint64
	Cases int
	Name  string // run only the tests whose names contain it
}

// Run is Suite.Run, for one unit.
func Run(unit *compile.Unit, options Options) []Result { return NewSuite(options).Run(unit) }

// A Suite runs the tests of any number of units. Those that share a program share its machine and its proofs.
type Suite struct {
	options  Options
	programs map[*core.Program]*prepared
}

type prepared struct {
	runner   *launch.Runner
	verdicts map[*core.Func]verify.Result // on the properties
}

// NewSuite starts a suite.
func NewSuite(options Options) *Suite {
	return &Suite{options, map[*core.Program]*prepared{}}
}

func (s *Suite) wanted(name string) bool { return strings.Contains(name, s.options.Name) }

// Run gives the results of a unit's tests, in source order. Trouble is recorded in the unit.
func (s *Suite) Run(unit *compile.Unit) []Result {
	var results []Result
	finished := unit.Program != nil && unit.Guard(func() {
		if s.programs[unit.Program] == nil {
			s.programs[unit.Program] = &prepared{launch.New(unit), s.verifyProperties(unit)}
		}
		shared := s.programs[unit.Program]
		runner := shared.runner.For(unit)
		for _, row := range unit.Program.Tests {
			if unit.File.Span().Contains(row.Span) {
				if name := row.Of.Name + " " + unit.Excerpt(row.Span); s.wanted(name) {
					results = append(results, runRow(runner, name, row))
				}
			}
		}
		for _, test := range callsIn(unit) {
			if s.wanted(test.name) {
				results = append(results, test.run(runner))
			}
		}
		for _, claim := range claimsIn(unit) {
			if verdict, verified := shared.verdicts[claim.Run]; verified {
				result := propertyResult(describe.Function(unit, verdict).Function)
				result.Name, result.Kind, result.Line = nameOf(unit, claim), "property", unit.File.Line(claim.Span.Start)
				results = append(results, result)
			}
		}
	})
	if !finished {
		delete(s.programs, unit.Program) // its machine may have been left halfway
	}
	if !finished || results == nil {
		return []Result{}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return a.Line - b.Line })
	return results
}

func claimsIn(unit *compile.Unit) []core.Claim {
	return slices.DeleteFunc(slices.Clone(unit.Program.Claims), func(claim core.Claim) bool { return !unit.File.Span().Contains(claim.Span) })
}

func runRow(runner *launch.Runner, name string, row core.Test) Result {
	outcome := runner.Test(row)
	result := Result{Name: name, Kind: "row", Line: outcome.Line, Status: Failed, Reason: outcome.Got}
	switch {
	case outcome.Passed:
		result.Status, result.Reason = Passed, ""
	case row.Run.Broken != "":
		result.Status, result.Reason = Unknown, row.Run.Broken
	case outcome.Expected != "":
		result.Reason = "expected " + outcome.Expected + ", got " + outcome.Got
	}
	return result
}

// A call is a test that is one run.
type call struct {
	name string
	line int
	f    *core.Func // which takes nothing; nil if name is the text of the call
	tape string
}

func callsIn(unit *compile.Unit) []call {
	calls := commentedCalls(unit.File)
	add := func(name string, f *core.Func, start int) {
		line := unit.File.Line(start)
		calls = append(calls, call{name, line, f, tapeAbove(unit.File, line)})
	}
	for _, claim := range claimsIn(unit) {
		if len(claim.Run.Params) == 0 {
			add(nameOf(unit, claim), claim.Run, claim.Span.Start)
		}
	}
	for _, f := range unit.Funcs {
		if writers[unit.Dialect].byName && len(f.Params) == 0 && !f.Ghost && isTestName(f.Name) {
			add(f.Name, f, f.Span.Start)
		}
	}
	return calls
}

// isTestName is true of test, test_x, testX and TestX, and false of testimony and of a method.
func isTestName(name string) bool {
	if !strings.HasPrefix(name, "test") && !strings.HasPrefix(name, "Test") || strings.Contains(name, ".") {
		return false
	}
	next, _ := utf8.DecodeRuneInString(name[len("test"):])
	return !unicode.IsLower(next)
}

func nameOf(unit *compile.Unit, claim core.Claim) string {
	if claim.Of != nil {
		return claim.Of.Name + " " + unit.Excerpt(claim.Span)
	}
	return claim.Name
}

// run makes the call in an empty sandbox. Events may be left on its tape: a mended program needn't read them all.
func (c call) run(runner *launch.Runner) Result {
	result := Result{Name: c.name, Kind: "test", Line: c.line, Status: Unknown}
	f, args, err := c.target(runner.Unit)
	world := &tape.Sandbox{}
	options := vm.Options{Host: world, Limits: launch.TestLimits}
	if err == nil && c.tape != "" {
		player := &tape.Player{Host: world, File: runner.Program.Files}
		player.Tape, err = tape.Decode(c.tape)
		options.Host = player
	}
	if err != nil {
		result.Reason = err.Error()
		return result
	}
	outcome := runner.Machine().Call(f, args, options)
	switch outcome.End {
	case vm.Returned:
		if c.f == nil || f.Result.Type.Kind != core.KindBool || outcome.Value.Bool() {
			result.Status = Passed
			return result
		}
		result.Status, result.Reason = Failed, "it returned false"
	case vm.Exited:
		result.Reason = "the program called exit before the test's end"
	default:
		result.Violation = new(launch.Violation(runner.Unit, outcome))
		if result.Reason = result.Violation.Message; outcome.End != vm.Limited {
			result.Status = Failed
		}
	}
	const mostOutput = 2000
	result.Output = compile.Clip(world.Output.String()+world.Errors.String(), mostOutput)
	return result
}

// verifyProperties verifies each property of a unit's program, as a function whose contract is its claim.
func (s *Suite) verifyProperties(unit *compile.Unit) map[*core.Func]verify.Result {
	verdicts := map[*core.Func]verify.Result{}
	for _, claim := range unit.Program.Claims {
		if len(claim.Run.Params) > 0 && s.wanted(nameOf(unit, claim)) {
			verdicts[claim.Run] = verify.Result{Func: claim.Run, Status: verify.Unknown}
		}
	}
	if len(verdicts) == 0 {
		return nil
	}
	// For this one verification, the properties are the only functions that are reported on.
	for _, f := range unit.Program.Funcs {
		defer func(role core.Role, imported bool) { f.Role, f.Imported = role, imported }(f.Role, f.Imported)
		if _, isProperty := verdicts[f]; isProperty {
			f.Role = core.RoleDeclared
		} else if f.Reported() {
			f.Imported = true
		}
	}
	for _, verdict := range verify.Program(unit.Program, verify.Options{Seed: s.options.Seed, Cases: s.options.Cases, SkipAdvice: true}) {
		verdicts[verdict.Func] = verdict
	}
	return verdicts
}

func propertyResult(f report.Function) Result {
	for _, o := range f.Obligations {
		if c := o.Counterexample; c != nil {
			result := Result{Status: Failed, Reason: "it is false", Args: c.Args, Tape: c.Tape}
			if o.Kind != "ensures" {
				result.Reason, result.Violation = c.Violation.Message, &c.Violation
			}
			return result
		}
	}
	switch {
	case f.Status == report.Tested:
		return Result{Status: Tested, Cases: f.Cases, Reason: f.Reason}
	case f.Status != report.Proved || report.Warns(f, "noreturn"):
		return Result{Status: Unknown, Reason: cmp.Or(f.Reason, "no run of it was seen to end")}
	case report.Warns(f, "termination"):
		return Result{Status: Proved, Reason: "if it returns"}
	}
	return Result{Status: Proved}
}
