package tape

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The text form has a line for each event. The last line shows up a lost end.
//
//	proviso tape 1
//	1 random line 4 = 0.25
//	2 read_file "notes.txt" line 7 = "milk\n"
//	end
const (
	heading = "proviso tape "
	closing = "end"
)

// Encode writes t as text. Its spans are in file.
func Encode(file *source.FileSet, t Tape) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s%d\n", heading, t.version())
	for i, e := range t {
		fmt.Fprintf(&text, "%d %s line %d = %s\n", i+1, e.question(), e.line(file), e.answer())
	}
	text.WriteString(closing + "\n")
	return text.String()
}

// version is the oldest that can hold t. The second added three kinds of event.
func (t Tape) version() int {
	if slices.ContainsFunc(t, func(e Event) bool { return isLaunch(e.Kind) || e.Kind == core.EffectAny }) {
		return 2
	}
	return 1
}

// isLaunch is true of what a program is given when it starts.
func isLaunch(kind core.EffectKind) bool { return kind == core.EffectArgs || kind == core.EffectEnv }

// question is what the event answers.
func (e Event) question() string {
	if hasSubject(e.Kind) {
		return Name(e.Kind) + " " + strconv.Quote(e.Subject)
	}
	return Name(e.Kind)
}

func hasSubject(kind core.EffectKind) bool {
	switch kind {
	case core.EffectReadFile, core.EffectFileExists, core.EffectListDir, core.EffectEnv, core.EffectForeign, core.EffectAny:
		return true
	}
	return false
}

// describe is the event in a message.
func (e Event) describe(file *source.FileSet) string {
	return fmt.Sprintf("%s line %d = %s", clip(e.question()), e.line(file), clip(e.answer()))
}

// clip shortens text for a message.
func clip(text string) string {
	const longest = 60
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

// A Damage is a fault in a tape's text.
type Damage struct {
	Event  int // counted from 1; 0 for the heading
	Line   int // of the tape
	Reason string
}

// Error names the line and the event.
func (d *Damage) Error() string {
	if d.Event == 0 {
		return fmt.Sprintf("line %d of the tape: %s", d.Line, d.Reason)
	}
	return fmt.Sprintf("the tape is damaged at event %d (line %d of the tape): %s", d.Event, d.Line, d.Reason)
}

// A reader gives a tape's lines as an editor may have left them: with any line
// ends, with blanks around them, and with empty lines between.
type reader struct {
	rest string
	line int // the number of the last one read
}

// next is the next line that isn't blank, or "" at the end.
func (r *reader) next() string {
	for r.rest != "" {
		end := strings.IndexAny(r.rest, "\r\n")
		if end < 0 {
			end = len(r.rest)
		}
		line := strings.TrimSpace(strings.TrimPrefix(r.rest[:end], "\uFEFF"))
		r.rest = strings.TrimPrefix(strings.TrimPrefix(r.rest[end:], "\r"), "\n")
		if r.line++; line != "" {
			return line
		}
	}
	return ""
}

// heading reads the first line, and gives the version that it names.
func (r *reader) heading() (version string, found bool) {
	return strings.CutPrefix(strings.Join(strings.Fields(r.next()), " "), heading)
}

// HasHeading reports whether text starts as a tape of any version does.
func HasHeading(text string) bool {
	version, found := (&reader{rest: text}).heading()
	return found && strings.Trim(version, "0123456789") == ""
}

// Decode reads what Encode writes, and what a person has made of that by hand.
// Its error is a *Damage.
func Decode(text string) (Tape, error) {
	lines := &reader{rest: text}
	if version, found := lines.heading(); !found {
		return nil, &Damage{0, max(lines.line, 1), "this is not a tape, which starts with `" + heading + "1`"}
	} else if version != "1" && version != "2" {
		return nil, &Damage{0, lines.line, fmt.Sprintf("its version is %q, and this release plays versions 1 and 2", clip(version))}
	}
	var t Tape
	for {
		line := lines.next()
		switch {
		case line == "":
			return nil, &Damage{len(t) + 1, lines.line + 1, "it is cut short, with no `" + closing + "`"}
		case line == closing && lines.next() == "":
			return t, nil
		case line == closing:
			return nil, &Damage{len(t) + 1, lines.line, "there is more after `" + closing + "`"}
		case len(t) == MaxEvents:
			return nil, &Damage{len(t) + 1, lines.line, errTooManyEvents.Error()}
		}
		event, err := parseEvent(line)
		if err != nil {
			return nil, &Damage{len(t) + 1, lines.line, err.Error()}
		}
		event.tapeLine = lines.line
		t = append(t, event)
	}
}

// firstWord splits a line, which starts with no blank, after its first word.
func firstWord(line string) (word, rest string) {
	if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

// parseEvent reads: [NUMBER] KIND [SUBJECT] "line" NUMBER "=" VALUE. The first number
// is only a label, so that events can be deleted and added with no renumbering.
func parseEvent(line string) (e Event, err error) {
	name, rest := firstWord(line)
	if strings.Trim(name, "0123456789") == "" {
		name, rest = firstWord(rest)
	}
	kind := slices.Index(eventNames[:], name)
	if kind < 0 || name == "" {
		return e, fmt.Errorf("%q is no kind of event", clip(name))
	}
	var ok bool
	if e.Kind = core.EffectKind(kind); hasSubject(e.Kind) {
		quoted, _ := strconv.QuotedPrefix(rest)
		if e.Subject, ok = unquote(quoted); !ok {
			return e, fmt.Errorf("expected a quoted string after %s", name)
		}
		rest = rest[len(quoted):]
	}
	place, answer, _ := strings.Cut(rest, "=")
	word, number := firstWord(strings.TrimSpace(place))
	answer = strings.TrimSpace(answer)
	if e.Line, err = strconv.Atoi(number); err != nil || word != "line" || e.Line < 0 || answer == "" {
		return e, errors.New("expected `line`, a number, `=` and a value")
	}
	if e.Kind == core.EffectAny {
		e.literal = answer
		return e, nil
	}
	e.Type = typeOfAnswer(e.Kind, answer)
	if e.Value, ok = parseValue(e.Type, answer); !ok {
		return e, fmt.Errorf("%q is no result of %s", clip(answer), name)
	}
	return e, nil
}
