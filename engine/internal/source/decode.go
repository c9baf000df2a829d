package source

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// "\r\r\n" is what converting a file to CRLF twice leaves.
var lineEnds = [][2]string{{"\r\r\n", "\r\n"}, {"\r\n", "\n"}, {"\r", "\n"}}

// Decode turns a file's bytes into the text of a File: UTF-8, or UTF-16 with a byte order
// mark, with any style of line end. A byte that isn't UTF-8 is kept, since whether it
// matters depends on where it is. The result is false for bytes that are not such text at all.
func Decode(raw string) (string, bool) {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw) // these never fail
	// DOS tools end a file with Ctrl-Z, and some editors pad it with zeros.
	text = strings.TrimRight(text, "\x1a\x00")
	for _, end := range lineEnds {
		text = strings.ReplaceAll(text, end[0], end[1])
	}
	return text, !strings.Contains(text, "\x00")
}
