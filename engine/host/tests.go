package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/tools/tests"
)

// A TestRun is what became of a file's tests, as "proviso test --json" has it.
type TestRun struct {
	Diagnostics []engine.Diagnostic `json:"diagnostics"`
	Tests       []tests.Result      `json:"tests"`
}

// Test runs a file's tests, and checks its properties with the options' seed and cases.
func Test(src engine.Source, options engine.Options) TestRun {
	unit := unitOf(src)
	results := tests.Run(unit, tests.Options{Seed: options.Seed, Cases: options.Cases})
	return TestRun{unit.Problems(), results}
}
