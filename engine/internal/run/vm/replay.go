package vm

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

// A Replay is a recorded run, and how a second run fared on its tape.
type Replay struct {
	Outcome    Outcome // of the recorded run
	Tape       tape.Tape
	Used       int    // the events that the second run read
	Difference string // where the two part; empty if they are identical
	Full       error  // the limit that cut the recording short, if one did. Then there was no second run
}

// Replay runs f, or the whole program if f is nil, on options.Host while
// recording. Then it runs it again from the tape, printing and writing nothing.
func (m *Machine) Replay(f *core.Func, args []value.Value, options Options) Replay {
	if options.Host == nil {
		options.Host = &tape.Sandbox{}
	}
	record := func(host tape.Host) (Outcome, *tape.Recorder) {
		recorder, recording := &tape.Recorder{Host: host}, options
		recording.Host = recorder
		return m.start(f, args, recording, nil), recorder
	}
	files := m.program.source.Files
	outcome, first := record(options.Host)
	if first.Full != nil {
		return Replay{Outcome: outcome, Full: first.Full}
	}
	player := &tape.Player{Host: options.Host, Tape: first.Tape, File: files, Quiet: true}
	again, second := record(player)
	difference := tape.Compare(files, first.Run(m.ending(outcome), outcome.Value), second.Run(m.ending(again), again.Value))
	return Replay{Outcome: outcome, Tape: first.Tape, Used: player.Used, Difference: difference}
}

// ending tells apart the ways and places in which a run can end.
func (m *Machine) ending(o Outcome) string {
	if o.Stop == nil {
		return o.End.String()
	}
	reason := o.Stop.Message
	if o.End == Exited {
		reason = fmt.Sprint("exit ", o.ExitCode)
	} else if reason == "" && o.Stop.Site != nil {
		reason = string(o.Stop.Site.Kind)
	}
	at := m.program.source.Files.Position(o.Stop.Span.Start)
	return fmt.Sprintf("stopped at %d:%d (%s)", at.Line, at.Column, reason)
}
