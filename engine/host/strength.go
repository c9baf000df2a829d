package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/tools/strength"
)

// A Strength measures a program's contracts one change at a time, so that its
// caller can show progress, and stop whenever it likes. It belongs to one goroutine.
type Strength = strength.Study

// NewStrength verifies a program and plans the changes to it. Whatever goes
// wrong, now or later, is a diagnostic in the Report.
func NewStrength(src engine.Source, options engine.Options) *Strength {
	return strength.New(unitOf(src), strength.Options{Seed: options.Seed, Cases: options.Cases, Function: options.Function})
}
