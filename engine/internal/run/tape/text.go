package tape

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The text form has a line for each event. The numbers show up a lost line, and
// the last line a lost end.
//
//	proviso tape 1
//	1 random line 4 = 0.25
//	2 read_file "notes.txt" line 7 = "milk\n"
//	end
const (
	heading = "proviso tape "
	version = "1"
	closing = "end"
)

// Encode writes t as text. Its spans are in file.
func Encode(file *source.FileSet, t Tape) string {
	var text strings.Builder
	text.WriteString(heading + version + "\n")
	for i, e := range t {
		fmt.Fprintf(&text, "%d %s line %d = %s\n", i+1, e.question(), e.line(file), formatValue(e.Type, e.Value))
	}
	text.WriteString(closing + "\n")
	return text.String()
}

// question is what the event answers.
func (e Event) question() string {
	if hasSubject(e.Kind) {
		return Name(e.Kind) + " " + strconv.Quote(e.Subject)
	}
	return Name(e.Kind)
}

func hasSubject(kind core.EffectKind) bool {
	return kind == core.EffectReadFile || kind == core.EffectFileExists || kind == core.EffectListDir || kind == core.EffectForeign
}

// describe is the event in a message.
func (e Event) describe(file *source.FileSet) string {
	return fmt.Sprintf("%s line %d = %s", clip(e.question()), e.line(file), clip(formatValue(e.Type, e.Value)))
}

// clip shortens text for a message.
func clip(text string) string {
	const longest = 60
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

func formatValue(t *core.Type, v value.Value) string {
	switch t.Kind {
	case core.KindBool:
		return strconv.FormatBool(v.Bool())
	case core.KindFloat:
		return formatFloat(v)
	case core.KindSum:
		if v.N == core.None {
			return "none"
		}
		return strconv.Quote(textOf(v))
	case core.KindString:
		return strconv.Quote(v.Text())
	}
	return strconv.FormatInt(v.N, 10)
}

// nanPrefix goes before the bits of a NaN, which a program can tell apart.
const nanPrefix = "nan:"

// formatFloat is the shortest text that reads back exactly, and never looks like an integer.
func formatFloat(v value.Value) string {
	if math.IsNaN(v.Float()) {
		return nanPrefix + strconv.FormatUint(uint64(v.N), 16)
	}
	text := strconv.FormatFloat(v.Float(), 'g', -1, 64)
	if !strings.ContainsAny(text, ".eI") {
		text += ".0"
	}
	return text
}

// A Damage is a fault in a tape's text.
type Damage struct {
	Line   int // of the tape. Event n is on line n+1
	Reason string
}

// Error names the line and the event.
func (d *Damage) Error() string {
	if d.Line == 1 {
		return "line 1 of the tape: " + d.Reason
	}
	return fmt.Sprintf("the tape is damaged at event %d (line %d of the tape): %s", d.Line-1, d.Line, d.Reason)
}

// Decode reads what Encode writes. Lines may also end in "\r\n". Its error is a *Damage.
func Decode(text string) (Tape, error) {
	nextLine := func() (line string) {
		line, text, _ = strings.Cut(text, "\n")
		return strings.TrimSuffix(line, "\r")
	}
	if found, ok := strings.CutPrefix(nextLine(), heading); !ok {
		return nil, &Damage{1, "this is not a tape, which starts with `" + heading + version + "`"}
	} else if found != version {
		return nil, &Damage{1, fmt.Sprintf("its version is %q, and this release plays version %s", clip(found), version)}
	}
	var t Tape
	for text != "" {
		line := nextLine()
		if line == closing && strings.TrimSpace(text) == "" {
			return t, nil
		}
		event, err := parseEvent(line, len(t)+1)
		if err != nil {
			return nil, &Damage{len(t) + 2, err.Error()}
		}
		t = append(t, event)
	}
	return nil, &Damage{len(t) + 2, "it is cut short, with no `" + closing + "`"}
}

func parseEvent(line string, number int) (e Event, err error) {
	rest, numbered := strings.CutPrefix(line, strconv.Itoa(number)+" ")
	switch {
	case line == closing:
		return e, errors.New("there is more after `" + closing + "`")
	case !numbered:
		return e, fmt.Errorf("expected a line that starts with %d, found %q", number, clip(line))
	case number > MaxEvents:
		return e, fmt.Errorf("tape limit of %d events exceeded", MaxEvents)
	}
	name, rest, _ := strings.Cut(rest, " ")
	kind := slices.Index(eventNames[:], name)
	if kind < 0 || name == "" {
		return e, fmt.Errorf("%q is no kind of event", clip(name))
	}
	if e.Kind = core.EffectKind(kind); hasSubject(e.Kind) {
		quoted, _ := strconv.QuotedPrefix(rest)
		subject, ok := unquote(quoted)
		if rest, numbered = strings.CutPrefix(rest[len(quoted):], " "); !ok || !numbered {
			return e, fmt.Errorf("expected a quoted string after %s", name)
		}
		e.Subject = subject
	}
	place, answer, _ := strings.Cut(rest, " = ")
	e.Line, _ = strconv.Atoi(strings.TrimPrefix(place, "line "))
	if e.Line < 0 || place != "line "+strconv.Itoa(e.Line) {
		return e, errors.New("expected `line`, a number, `=` and a value")
	}
	var ok bool
	e.Type = typeOfAnswer(e.Kind, answer)
	if e.Value, ok = parseValue(e.Type, answer); !ok {
		return e, fmt.Errorf("%q is no result of %s", clip(answer), name)
	}
	return e, nil
}

var optionalBytes = core.OptionOf(core.Bytes)

// typeOfAnswer is the widest type that an answer can have. A Player narrows it.
func typeOfAnswer(kind core.EffectKind, answer string) *core.Type {
	switch kind {
	case core.EffectRandom, core.EffectClock:
		return core.F64
	case core.EffectReadLine, core.EffectReadFile:
		return optionalBytes
	case core.EffectFileExists:
		return core.Bool
	case core.EffectListDir:
		return core.Bytes
	case core.EffectForeign:
		if strings.Trim(answer, "-0123456789") != "" {
			return core.F64
		}
	}
	return core.I64
}

func parseValue(t *core.Type, text string) (value.Value, bool) {
	switch t.Kind {
	case core.KindBool:
		return value.Bool(text == "true"), text == "true" || text == "false"
	case core.KindFloat:
		return parseFloat(text)
	case core.KindSum:
		if text == "none" {
			return value.Variant(core.None), true
		}
		inner, ok := unquote(text)
		return value.Variant(core.Some, value.String(inner)), ok
	case core.KindString:
		inner, ok := unquote(text)
		return value.String(inner), ok
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return value.Int(n), err == nil
}

func parseFloat(text string) (value.Value, bool) {
	if hex, isNaN := strings.CutPrefix(text, nanPrefix); isNaN {
		bits, err := strconv.ParseUint(hex, 16, 64)
		return value.Int(int64(bits)), err == nil && math.IsNaN(math.Float64frombits(bits))
	}
	f, err := strconv.ParseFloat(text, 64)
	return value.Float(f), err == nil && !math.IsNaN(f)
}

// unquote takes only double quotes, and no stray byte that Unquote would replace in silence.
func unquote(quoted string) (string, bool) {
	text, err := strconv.Unquote(quoted)
	return text, err == nil && quoted[0] == '"' && strings.ToValidUTF8(quoted, "") == quoted
}
