package tape

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Limits on a tape, which keep an endless loop from filling memory with one.
const (
	MaxEvents    = 1_000_000
	MaxTextBytes = 64 << 20
)

var (
	errTooManyEvents = fmt.Errorf("tape limit of %d events exceeded", MaxEvents)
	errTooMuchText   = fmt.Errorf("tape limit of %d bytes exceeded", MaxTextBytes)
)

// A Recorder is a host that notes what passes between a run and another host.
type Recorder struct {
	Host Host
	Tape Tape
	// Full is the limit at which the recorder stopped the run, if it did. The tape is then incomplete.
	Full error

	output    strings.Builder // both streams, in order
	textBytes int
}

// Perform asks the wrapped host, and records the answer.
func (rec *Recorder) Perform(r Request) (value.Value, error) {
	if r.Kind == core.EffectPrint || r.Kind == core.EffectPrintError {
		rec.output.WriteString(r.Text(0))
	}
	if !Recorded(r.Kind) {
		return rec.Host.Perform(r)
	}
	if len(rec.Tape) == MaxEvents {
		rec.Full = errTooManyEvents
	} else if rec.textBytes > MaxTextBytes {
		rec.Full = errTooMuchText
	}
	if rec.Full != nil {
		return value.Value{}, rec.Full
	}
	answer, err := rec.Host.Perform(r)
	if err == nil {
		event := r.Event(answer)
		rec.Tape = append(rec.Tape, event)
		rec.textBytes += len(event.Subject) + len(textOf(answer))
	}
	return answer, err
}

// A Run is all that can be told of a run from outside.
type Run struct {
	Output string
	Ending string // how and where it ended, to follow "it", such as "returned"
	Value  value.Value
	Tape   Tape
}

// Run completes the recording with how the run ended.
func (rec *Recorder) Run(ending string, result value.Value) Run {
	return Run{rec.output.String(), ending, result, rec.Tape}
}

// Compare says where the second run parts from the first, or gives "" if it
// reproduces it. A run that faults or exits the same way twice is reproduced.
func Compare(file *source.FileSet, first, second Run) string {
	for i := range min(len(first.Tape), len(second.Tape)) {
		if a, b := first.Tape[i], second.Tape[i]; a.Kind != b.Kind || a.Span != b.Span || a.Subject != b.Subject || !sameBits(a.Value, b.Value) {
			return fmt.Sprintf("event %d was `%s`, then `%s`", i+1, a.describe(file), b.describe(file))
		}
	}
	switch {
	case first.Ending != second.Ending:
		return fmt.Sprintf("the first run %s, the second %s", first.Ending, second.Ending)
	case len(first.Tape) != len(second.Tape):
		return fmt.Sprintf("the first run read %s, the second %d", countEvents(len(first.Tape)), len(second.Tape))
	case first.Output != second.Output:
		same := 0
		for same < min(len(first.Output), len(second.Output)) && first.Output[same] == second.Output[same] {
			same++
		}
		return fmt.Sprintf("the output differs on its line %d", strings.Count(first.Output[:same], "\n")+1)
	case !sameBits(first.Value, second.Value):
		return "the results differ"
	}
	return ""
}

func countEvents(n int) string {
	if n == 1 {
		return "1 event"
	}
	return fmt.Sprintf("%d events", n)
}

// sameBits compares two values of one type as they are stored, so a NaN is equal to itself.
func sameBits(a, b value.Value) bool {
	var seen map[[2]*value.Object]bool
	for pending := [][2]value.Value{{a, b}}; len(pending) > 0; {
		x, y := pending[len(pending)-1][0], pending[len(pending)-1][1]
		pending = pending[:len(pending)-1]
		if x.N != y.N || x.Text() != y.Text() || len(x.Items()) != len(y.Items()) {
			return false
		}
		if pair := [2]*value.Object{x.Ref, y.Ref}; len(x.Items()) > 0 && x.Ref != y.Ref && !seen[pair] {
			if seen == nil {
				seen = map[[2]*value.Object]bool{}
			}
			seen[pair] = true
			for i, item := range x.Items() {
				pending = append(pending, [2]value.Value{item, y.Items()[i]})
			}
		}
	}
	return true
}
