package literal

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// quote writes any string so that it reads back. The dialect spells the whole
// characters. Half a surrogate pair is `\uD83D`, and a stray byte is `\xc3` or,
// where that would mean the character U+00C3, `\x{c3}`.
func quote(n *core.Notation, t *core.Type, v value.Value) string {
	var quoted, whole strings.Builder
	flush := func() {
		text := n.Quote(whole.String())
		quoted.WriteString(text[1 : len(text)-1])
		whole.Reset()
	}
	escape := func(format string, code uint16) {
		flush()
		fmt.Fprintf(&quoted, format, code)
	}
	if t.Encoding == core.UTF16 {
		for units := value.Units(v.Text()); len(units) > 0; units = units[1:] {
			r := rune(units[0])
			if len(units) > 1 && utf16.DecodeRune(r, rune(units[1])) != utf8.RuneError {
				r, units = utf16.DecodeRune(r, rune(units[1])), units[1:]
			}
			if utf16.IsSurrogate(r) {
				escape(`\u%04X`, units[0])
			} else {
				whole.WriteRune(r)
			}
		}
	} else {
		for text := t.Decode(v); text != ""; {
			r, size := utf8.DecodeRuneInString(text)
			switch {
			case r != utf8.RuneError || size > 1:
				whole.WriteRune(r)
			case t.Encoding == core.RawBytes:
				escape(`\x%02x`, uint16(text[0]))
			default:
				escape(`\x{%02x}`, uint16(text[0]))
			}
			text = text[size:]
		}
	}
	flush()
	return `"` + quoted.String() + `"`
}
