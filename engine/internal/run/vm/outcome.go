package vm

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Options set up one run.
type Options struct {
	Host   tape.Host // nil is an empty tape.Sandbox
	Limits Limits    // a zero field takes its value from RunLimits
	// CheckFacts runs each core.Fact, and panics if one is false. It is for tests.
	CheckFacts bool
	// Inspect gives a failure its Details. The run may take more steps.
	Inspect bool
	// Coverage and Demand, if set, are filled in by the run.
	Coverage *Coverage
	Demand   *Demand
}

// Limits are the budgets of one run.
type Limits struct {
	// Steps counts instructions, and bulk operations by their size.
	Steps int64
	// Memory is in bytes that the run can still reach. Garbage doesn't count.
	Memory int64
	// Output is in bytes printed or written to files.
	Output int64
}

// The usual budgets.
var (
	// RunLimits is for running a program.
	RunLimits = Limits{Steps: 1_000_000_000, Memory: 256 << 20, Output: 16 << 20}
	// CaseLimits is for one fuzz case.
	CaseLimits = Limits{Steps: 200_000, Memory: 8 << 20, Output: 256 << 10}
)

// Limits that are the same for every run.
const (
	MaxCallDepth = 10_000
	MaxTasks     = 256 // in one nursery
	MaxNurseries = 16  // open inside one another
)

// A Limit is a budget that a run can use up, spelled as messages spell it.
type Limit string

// The budgets.
const (
	LimitSteps  Limit = "step"
	LimitDepth  Limit = "call depth"
	LimitMemory Limit = "memory"
	LimitOutput Limit = "output"
)

// An End says how a run finished.
type End uint8

// The ends.
const (
	Returned   End = iota
	Invalid        // the called function's own requires is false, or overflows
	Failed         // a false clause, a fault, a measure that doesn't fall, or a run shown to be endless
	Overflowed     // cut short by an overflow
	Exited         // cut short by exit
	Limited        // cut short by a budget, a call of unknown code, or an error from the host
)

// String is the end's name in lower case.
func (e End) String() string {
	return [...]string{"returned", "invalid", "failed", "overflowed", "exited", "limited"}[e]
}

// An Outcome is the result of one run.
type Outcome struct {
	End      End
	Value    value.Value // the result, once the function has returned
	ExitCode int
	Steps    int64
	// HintSteps is the work that went on hints and on coverage, which Steps leaves out.
	HintSteps int64
	// Unchecked is whether a hint was passed over for want of steps or memory.
	Unchecked bool
	// Skipped holds the calls of unknown code that were passed over, each once.
	Skipped []*core.Effect
	Stop    *Stop // nil just when End is Returned
	// Wrapped is the first wrap that lost bits and wasn't asked for, outside the
	// called function's own requires.
	Wrapped *Stop
	// WrappedInRequires is the first inside it.
	WrappedInRequires *Stop
}

// A Stop says where and why a run stopped.
type Stop struct {
	// Place is seen from the function that was called. Unless the run failed or
	// is invalid, it holds just the call under way there, if any.
	Place core.Place
	Site  *core.Site  // the innermost; nil unless a clause is false or there is a fault
	Span  source.Span // the innermost; in library code, that of the call into it
	// Message names a limit and its value, a deadlock and the like. It is empty
	// where Site says it all.
	Message     string
	Limit       Limit        // which was reached, if any
	Endless     bool         // the run was shown to repeat itself for ever
	Details     *Details     // of a failure, if the run was inspected
	IO          bool         // the host couldn't read or write
	Depth       int          // the calls under way, without library code
	Frames      []Frame      // those calls, innermost first; see InnerFrames
	Result      *value.Value // the innermost function's, when stopped in its ensures
	EntryResult *value.Value // the called function's, if its body returned
}

// A Frame is one call under way.
type Frame struct {
	Func *core.Func
	Span source.Span // how far it had got
	// Args are the arguments as passed. Below the outermost frame, an array or an
	// InOut parameter that isn't a scalar shows its present contents.
	Args []value.Value
}
