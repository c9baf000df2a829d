package source

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func saveUTF16(order binary.AppendByteOrder, text string) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return string(raw)
}

func TestDecode(t *testing.T) {
	const program = "§M{m}\n  // café – 😀\n  §R → 1\n"
	crlf := strings.ReplaceAll(program, "\n", "\r\n")
	for _, c := range []struct{ name, raw, want string }{
		{"empty", "", ""},
		{"UTF-8", program, program},
		{"BOM", "\ufeff" + program, program},
		{"CRLF", crlf, program},
		{"CR", "a\rb\r\rc", "a\nb\n\nc"},
		{"CRLF twice over", "a\r\r\nb", "a\nb"},
		{"Ctrl-Z", program + "\x1a", program},
		{"a bad byte", "// caf\xe9", "// caf\xe9"},
		{"padding", program + strings.Repeat("\x00", 200), program},
		{"UTF-16LE", saveUTF16(binary.LittleEndian, "\ufeff"+crlf), program},
		{"UTF-16BE", saveUTF16(binary.BigEndian, "\ufeff"+crlf), program},
	} {
		if got, ok := Decode(c.raw); got != c.want || !ok {
			t.Errorf("%s: got %q, %t; want %q", c.name, got, ok, c.want)
		}
	}
}

func TestDecodeRefusesBinaryFiles(t *testing.T) {
	for _, raw := range []string{
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01",
		"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00>\x00",
		saveUTF16(binary.LittleEndian, "fn unmarked() {}"),
		"fn main() {}\x00 and then a good deal more text",
	} {
		if text, ok := Decode(raw); ok {
			t.Errorf("%q was read as %q", raw, text)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("\xff\xfea\x00\x00\xd8\r\x00")
	f.Add("Â§R â†\x92\r\n")
	f.Fuzz(func(t *testing.T, raw string) {
		if text, _ := Decode(raw); strings.Contains(text, "\r") {
			t.Errorf("%q has other than plain line ends", text)
		}
	})
}
