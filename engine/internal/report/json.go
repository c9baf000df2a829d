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
	escaped := make([]byte, 0, buffer.Len())
	for _, r := range string(bytes.TrimSpace(buffer.Bytes())) {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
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
