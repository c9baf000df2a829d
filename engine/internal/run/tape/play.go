package tape

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Player is a host that answers from a tape. It skips writes to files, sleeps
// and seeds. Only printing, the arguments and the environment reach the wrapped host.
//
// An event needn't come from the line that recorded it, so a tape outlives
// edits that don't change what the program asks for.
type Player struct {
	Host  Host
	Tape  Tape
	File  *source.FileSet // of the program being run, for the lines in errors
	Quiet bool            // skips printing too

	Used int // the events played so far
	// Parted is set once the run has asked for something that the tape doesn't hold.
	Parted *Parting
}

// A Parting says where a run and its tape part ways.
type Parting struct {
	Event  int         // counted from 1
	Span   source.Span // of the request; zero if the run had ended
	Line   int         // likewise
	Reason string
}

// Error names the event, its line on the tape and the program's line.
func (p *Parting) Error() string {
	return fmt.Sprintf("the run parts from the tape at event %d (line %d of the tape): %s", p.Event, p.Event+1, p.Reason)
}

// Perform answers r from the tape.
func (p *Player) Perform(r Request) (value.Value, error) {
	switch r.Kind {
	case core.EffectWriteFile, core.EffectSleep, core.EffectSeed:
		return value.Value{}, nil
	case core.EffectPrint, core.EffectPrintError:
		if p.Quiet {
			return value.Value{}, nil
		}
	}
	if !Recorded(r.Kind) {
		return p.Host.Perform(r)
	}
	asked := r.Event(value.Value{})
	if objection := p.objection(r, asked); objection != "" {
		line := asked.line(p.File)
		p.Parted = &Parting{p.Used + 1, r.Span, line, fmt.Sprintf("line %d asks for %s, but %s", line, asked.question(), objection)}
		return value.Value{}, p.Parted
	}
	p.Used++
	return p.Tape[p.Used-1].Value, nil
}

// objection says why the next event can't answer r, or is "".
func (p *Player) objection(r Request, asked Event) string {
	if p.Used == len(p.Tape) {
		return "the tape has ended"
	}
	switch next := p.Tape[p.Used]; {
	case next.Kind != asked.Kind || next.Subject != asked.Subject:
		return fmt.Sprintf("the tape has %s from line %d", next.question(), next.line(p.File))
	case !holds(asked.Type, next.Type, next.Value) || !r.Admits(next.Value):
		return fmt.Sprintf("the tape's %s is no possible answer", clip(formatValue(next.Type, next.Value)))
	}
	return ""
}

// Finish is for when the run is over. It gives the parting, if there was one or if events are left.
func (p *Player) Finish() error {
	if p.Parted == nil && p.Used < len(p.Tape) {
		next := p.Tape[p.Used]
		p.Parted = &Parting{Event: p.Used + 1, Reason: fmt.Sprintf("the run has ended, but the tape has %s left, starting with %s from line %d",
			countEvents(len(p.Tape)-p.Used), next.question(), next.line(p.File))}
	}
	if p.Parted == nil {
		return nil
	}
	return p.Parted
}

// holds reports whether v, which was recorded at the type from, is a value of t.
func holds(t, from *core.Type, v value.Value) bool {
	if t.Kind != from.Kind {
		return false
	}
	switch t.Kind {
	case core.KindInt:
		return t.Bits == 64 || t.Min() <= v.N && v.N <= int64(t.Max())
	case core.KindFloat:
		return t.Bits == 64 || math.IsNaN(v.Float()) || float64(float32(v.Float())) == v.Float()
	case core.KindSum:
		t = t.Variants[core.Some].Fields[0].Type
	}
	switch text := textOf(v); t.Encoding {
	case core.UTF8:
		return utf8.ValidString(text)
	case core.UTF16:
		return value.ToUnits(value.Units(text)) == text
	}
	return true
}
