// Package tape is a running program's view of the outside world, and the means
// to record what it saw there and play that back.
//
// Every effect but the channel operations reaches one Host. A Sandbox is a host
// with nothing real behind it. A Recorder and a Player wrap any other host.
package tape

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Host performs a program's effects, except exit and those on channels.
type Host interface {
	// Perform gives a value of r.Type() in the range that r.Kind promises; the
	// zero Value for unit. An error ends the run as limited, with the error's text.
	Perform(r Request) (value.Value, error)
}

// An IOError is a host's failure to read or write, where any other error is one of our limits.
type IOError struct{ Err error }

func (e IOError) Error() string { return e.Err.Error() }

func (e IOError) Unwrap() error { return e.Err }

// A Request is one effect that a run asks of its host.
type Request struct {
	Effect *core.Effect
	Kind   core.EffectKind
	Span   source.Span   // the effect's own, or that of the call into library code
	Args   []value.Value // valid only until Perform returns
}

// Type is the type of the answer.
func (r Request) Type() *core.Type { return r.Effect.Dst.Type }

// Text is string argument i as plain text.
func (r Request) Text(i int) string { return r.Effect.Args[i].TypeOf().Decode(r.Args[i]) }

// AnswerText answers a request for a string.
func (r Request) AnswerText(text string) value.Value { return r.Type().Encode(text) }

// AnswerOption answers a request for an Option of a string: None unless found.
// A request for a plain string gets the text either way.
func (r Request) AnswerOption(text string, found bool) value.Value {
	switch {
	case r.Type().Kind == core.KindString:
		return r.AnswerText(text)
	case !found:
		return value.Variant(core.None)
	}
	return value.Variant(core.Some, textType(r.Type()).Encode(text))
}

// AnswerList answers a request for a sequence of strings.
func (r Request) AnswerList(texts []string) value.Value {
	items := make([]value.Value, len(texts))
	for i, text := range texts {
		items[i] = r.Type().Elem.Encode(text)
	}
	return value.Of(items...)
}

// AnswerForeign answers an EffectForeign by running its stand-in.
func (r Request) AnswerForeign() value.Value { return r.Effect.Prim.Eval(r.Args) }

// NotPerformed is how a host refuses an EffectAny, which only a tape or the fuzzer can answer.
func (r Request) NotPerformed() error {
	return IOError{fmt.Errorf("proviso doesn't perform `%s`: its result can come only from a tape", r.Effect.Name)}
}

// Event is what a tape keeps of answering r with v.
func (r Request) Event(v value.Value) Event {
	return Event{Kind: r.Kind, Span: r.Span, Type: r.Type(), Value: v, Subject: r.subject()}
}

// subject is what r asks about, so that playback can tell when that has changed.
func (r Request) subject() string {
	const longestArgument = 60
	switch r.Kind {
	case core.EffectReadFile, core.EffectFileExists, core.EffectListDir, core.EffectEnv:
		return r.Text(0)
	case core.EffectAny:
		return r.Effect.Name
	case core.EffectForeign:
		args := make([]string, len(r.Args))
		for i, arg := range r.Args {
			if text := arg.Text(); len(text) > longestArgument {
				arg = value.String(text[:longestArgument])
			}
			args[i] = formatValue(r.Effect.Args[i].TypeOf(), arg)
		}
		return r.Effect.Prim.Name + "(" + strings.Join(args, ", ") + ")"
	}
	return ""
}

// An Event is one recorded result.
type Event struct {
	Kind  core.EffectKind
	Span  source.Span
	Type  *core.Type
	Value value.Value
	// Subject is the path, the variable or the call that was asked about, if any.
	Subject string
	// Line stands in for Span in a decoded event, whose program may have changed since.
	Line int

	tapeLine int    // of a decoded event
	literal  string // a decoded EffectAny's value. It has no Type until a request gives it one
}

// line is where in file the event was recorded, or 0 if that isn't known.
func (e Event) line(file *source.FileSet) int {
	if e.Span.IsZero() || file == nil {
		return e.Line
	}
	return file.Line(e.Span.Start)
}

// A Tape holds the events of one run, in order.
type Tape []Event

// eventNames spells the recorded kinds of effect.
var eventNames = [...]string{
	core.EffectRandom:     "random",
	core.EffectRandomInt:  "random_int",
	core.EffectClock:      "clock",
	core.EffectNow:        "now",
	core.EffectReadLine:   "read_line",
	core.EffectReadFile:   "read_file",
	core.EffectFileExists: "file_exists",
	core.EffectListDir:    "list_dir",
	core.EffectArgs:       "args",
	core.EffectEnv:        "env",
	core.EffectForeign:    "ffi",
	core.EffectAny:        "any",
}

// Name spells a recorded kind as tapes do. It is "" for any other kind.
func Name(kind core.EffectKind) string {
	if int(kind) < len(eventNames) {
		return eventNames[kind]
	}
	return ""
}

// Recorded reports whether results of this kind go on a tape.
func Recorded(kind core.EffectKind) bool { return Name(kind) != "" }
