package driver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// Verify gives the verdicts on the unit's functions, in source order.
func (u *Unit) Verify(options verify.Options) (results []verify.Result) {
	if u.Program == nil || !u.declares(options.Function) {
		return nil
	}
	u.Guard(func() { results = verify.Program(u.Program, options) })
	return results
}

// Observe gives each verdict to observer as it is reached. It reports whether that
// is all of them: if not, observer stopped it, or else there is a new diagnostic.
func (u *Unit) Observe(options verify.Options, observer verify.Observer) (finished bool) {
	if u.Program != nil && u.declares(options.Function) {
		u.Guard(func() { finished = verify.Observe(u.Program, options, observer) })
	}
	return finished
}

// declares reports whether name is empty or a function's, and records an error if not.
func (u *Unit) declares(name string) bool {
	var names []string
	for _, f := range u.Program.Funcs {
		if f.Role == core.RoleDeclared {
			names = append(names, f.Name)
		}
	}
	if name == "" || slices.Contains(names, name) {
		return true
	}
	u.refuse(source.CodeUndefined, source.DidYouMean(name, names), "there is no function `%s` to verify", name)
	return false
}

// A TestResult is how one example row fared.
type TestResult struct {
	Line     int
	Row      string
	Passed   bool
	Expected string
	Got      string // a value, or why the run stopped
}

// testLimits is generous to a row, yet lets a file of endless ones finish.
var testLimits = vm.Limits{Steps: 20_000_000, Memory: 64 << 20, Output: 1 << 20}

// Test runs one example row, in a sandbox.
func (u *Unit) Test(test core.Test) TestResult {
	result := TestResult{Line: u.File.Line(test.Span.Start), Row: u.Excerpt(test.Span)}
	if test.Run.Broken != "" {
		result.Got = "no run: " + test.Run.Broken
		return result
	}
	outcome := u.vm().Call(test.Run, nil, vm.Options{Limits: testLimits})
	if outcome.End != vm.Returned {
		result.Got = "no value: " + u.Violation(outcome).Message
		return result
	}
	fields, parts := test.Run.Result.Type.Fields, outcome.Value.Items()
	result.Passed = parts[0].Bool()
	result.Got, result.Expected = u.Show(fields[1].Type, parts[1]), u.Show(fields[2].Type, parts[2])
	return result
}

func (u *Unit) vm() *vm.Machine {
	if u.machine == nil {
		u.machine = vm.New(vm.Compile(u.Program))
	}
	return u.machine
}
