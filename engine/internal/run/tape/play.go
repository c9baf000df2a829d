package tape

import (
	"cmp"
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Player is a host that answers from a tape. It skips sleeps and seeds, and
// passes output to the wrapped host, which must keep written files off the disk.
//
// An event needn't come from the line that recorded it, so a tape outlives
// edits that don't change what the program asks for.
type Player struct {
	Host  Host
	Tape  Tape
	File  *source.FileSet // of the program being run, for the lines in errors
	Quiet bool            // skips output too

	Used int // the events played so far
	// Parted is set once the run has asked for something that the tape doesn't hold.
	Parted *Parting

	history History
	version int // of Tape; 0 until it is needed
}

// A Parting says where a run and its tape part ways.
type Parting struct {
	Event    int // counted from 1
	TapeLine int
	Span     source.Span // of the request; zero if the run had ended
	Line     int         // likewise
	Reason   string
}

// Error names the event, its line on the tape and the program's line.
func (p *Parting) Error() string {
	return fmt.Sprintf("the run parts from the tape at event %d (line %d of the tape): %s", p.Event, p.TapeLine, p.Reason)
}

// Perform answers r from the tape.
func (p *Player) Perform(r Request) (value.Value, error) {
	switch {
	case r.Kind == core.EffectSleep, r.Kind == core.EffectSeed, p.Quiet && !Recorded(r.Kind):
		return value.Value{}, nil
	case !Recorded(r.Kind), isLaunch(r.Kind) && p.leavesLaunchToHost():
		return p.Host.Perform(r)
	}
	asked := r.Event(value.Value{})
	answer, objection := p.next(r, asked)
	if objection != "" {
		line := asked.line(p.File)
		p.part(r.Span, line, fmt.Sprintf("line %d asks for %s, but %s", line, asked.question(), objection))
		return value.Value{}, p.Parted
	}
	p.Used++
	p.history.Note(r, answer)
	return answer, nil
}

// leavesLaunchToHost is true of a tape of version 1, which was recorded without the arguments and the environment.
func (p *Player) leavesLaunchToHost() bool {
	if p.version == 0 {
		p.version = p.Tape.version()
	}
	return p.version == 1
}

// next is the next event's value, or why that event can't answer r.
func (p *Player) next(r Request, asked Event) (answer value.Value, objection string) {
	if p.Used == len(p.Tape) {
		return answer, "the tape has ended"
	}
	event := p.Tape[p.Used]
	if event.Kind != asked.Kind || event.Subject != asked.Subject {
		return answer, fmt.Sprintf("the tape has %s from line %d", event.question(), event.line(p.File))
	}
	answer, ok := event.valueFor(asked.Type)
	if objection = "it is not a value of the type asked for"; ok {
		objection = p.history.Objection(r, answer)
	}
	if objection != "" {
		objection = fmt.Sprintf("the tape's %s is no possible answer: %s", clip(event.answer()), objection)
	}
	return answer, objection
}

// part notes a parting at the next event.
func (p *Player) part(span source.Span, line int, reason string) {
	tapeLine := p.Used + 2 // as Encode would write it
	if p.Used < len(p.Tape) {
		tapeLine = cmp.Or(p.Tape[p.Used].tapeLine, tapeLine)
	} else if p.Used > 0 {
		tapeLine = max(p.Tape[p.Used-1].tapeLine+1, tapeLine)
	}
	p.Parted = &Parting{p.Used + 1, tapeLine, span, line, reason}
}

// Finish is for when the run is over. It gives the parting, if there was one or if events are left.
func (p *Player) Finish() error {
	if p.Parted == nil && p.Used < len(p.Tape) {
		next := p.Tape[p.Used]
		p.part(source.Span{}, 0, fmt.Sprintf("the run has ended, but the tape has %s left, starting with %s from line %d",
			countEvents(len(p.Tape)-p.Used), next.question(), next.line(p.File)))
	}
	if p.Parted == nil {
		return nil
	}
	return p.Parted
}
