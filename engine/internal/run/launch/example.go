package launch

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// TestLimits is generous to a row, yet lets a file of endless ones finish.
var TestLimits = vm.Limits{Steps: 20_000_000, Memory: 64 << 20, Output: 1 << 20}

// Test runs one example row, in a sandbox.
func (u *Runner) Test(test core.Test) report.Test {
	result := report.Test{Line: u.FileAt(test.Span).Line(test.Span.Start), Row: u.Excerpt(test.Span)}
	if test.Run.Broken != "" {
		result.Got = "no run: " + test.Run.Broken
		return result
	}
	outcome := u.Machine().Call(test.Run, nil, vm.Options{Limits: TestLimits})
	if outcome.End != vm.Returned {
		result.Got = "no value: " + Violation(u.Unit, outcome).Message
		return result
	}
	fields, parts := test.Run.Result.Type.Fields, outcome.Value.Items()
	result.Passed = parts[0].Bool()
	result.Got, result.Expected = u.Show(fields[1].Type, parts[1]), u.Show(fields[2].Type, parts[2])
	return result
}
