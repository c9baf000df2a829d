package system

import (
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/output"
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

// maxTapeBytes is room for all that one run can read, with its escapes.
const maxTapeBytes = 1 << 30

// ReadTape reads a recording's text.
func ReadTape(path string) (string, error) {
	text, err := readAtMost(path, maxTapeBytes+1)
	switch {
	case err != nil:
		return "", fmt.Errorf("can't read the tape %s: %w", path, reason(err))
	case text == "":
		return "", fmt.Errorf("the tape %s is empty", path)
	case len(text) > maxTapeBytes:
		return "", fmt.Errorf("the tape %s is larger than the limit of 1 GiB", path)
	}
	return decodeText(text), nil
}

// TapeFile is the kind of file that holds a recording. It is private, since it has all that the program read.
var TapeFile = output.Kind{Name: "tape", Private: true, Matches: func(contents io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(contents, 1024)) // what can't be read is no tape
	return tape.HasHeading(decodeText(string(start)))
}}

// TapeAllowsArgs reports whether a recording has either these arguments for its program, or none.
func TapeAllowsArgs(recording string, args []string) bool {
	events, _ := tape.Decode(recording) // the run reports any damage
	at := slices.IndexFunc(events, func(e tape.Event) bool { return e.Kind == core.EffectArgs })
	return at < 0 || slices.EqualFunc(events[at].Value.Items(), args, func(v value.Value, arg string) bool { return v.Text() == arg })
}

// decodeText reads a file that a shell or an editor may have saved as UTF-16.
func decodeText(raw string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw) // these replace what they can't decode, and never fail
	return text
}
