package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// JSON is a value of this package's types as one line, with no newline. It leaves
// "<" as it is: escape that before putting the result in a script element.
func JSON(v any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // only a type with no JSON form can fail
	}
	// JSON is often read in a terminal, which acts on more characters than JSON must escape.
	text := bytes.TrimSpace(buffer.Bytes())
	escaped, done := make([]byte, 0, len(text)), 0
	for i, c := range text {
		if c <= '~' {
			continue
		}
		if r, size := utf8.DecodeRune(text[i:]); unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			escaped, done = fmt.Appendf(append(escaped, text[done:i]...), `\u%04x`, r), i+size
		}
	}
	return append(escaped, text[done:]...)
}

// Of is the report on some files.
func Of(files ...File) Report { return Report{Version, append([]File{}, files...)} }

// Each makes a list for a report. It is never nil, so its JSON is never null.
func Each[From, To any](items []From, build func(From) To) []To {
	built := make([]To, len(items))
	for i, item := range items {
		built[i] = build(item)
	}
	return built
}
