package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/tools/stepper"
)

// A Trace is a run that can be stepped through, forward and back. It takes
// little memory however long the run is. It belongs to one goroutine.
type Trace = stepper.Trace

// NewTrace makes the run that engine.Run would. Whatever goes wrong, now or
// later, is a diagnostic in each Window.
func NewTrace(src engine.Source, options engine.RunOptions) *Trace {
	return stepper.New(unitOf(src), options)
}
