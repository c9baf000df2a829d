package value

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// CharLen counts the bytes of text that start a character. That is the number
// of code points in UTF-8 and of units in the form that ToUnits makes, and it
// adds up over concatenation whatever the bytes are.
func CharLen(text string) int {
	count := 0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// ToUnits stores UTF-16 units as a string. Each unit, a surrogate too, takes
// the one to three bytes that UTF-8 would give it (CESU-8), so the results
// join and compare as plain bytes.
func ToUnits(units []uint16) string {
	text := make([]byte, 0, len(units))
	for _, u := range units {
		if utf16.IsSurrogate(rune(u)) {
			text = append(text, 0xE0|byte(u>>12), 0x80|byte(u>>6)&0x3F, 0x80|byte(u)&0x3F)
		} else {
			text = utf8.AppendRune(text, rune(u))
		}
	}
	return string(text)
}

// Units undoes ToUnits.
func Units(text string) []uint16 {
	units := make([]uint16, 0, len(text))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if text[i] == 0xED && i+2 < len(text) {
			r, size = 0xD000|rune(text[i+1]&0x3F)<<6|rune(text[i+2]&0x3F), 3
		}
		units = append(units, uint16(r))
		i += size
	}
	return units
}

// EscapeBytes stores each byte b that isn't UTF-8 as the lone surrogate U+DC00+b, as Python's
// surrogateescape does. No byte is lost, and every character still has one to four bytes.
func EscapeBytes(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	escaped := make([]byte, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if b := text[0]; r == utf8.RuneError && size == 1 {
			escaped = append(escaped, 0xED, 0xB0|b>>6, 0x80|b&0x3F)
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	return string(escaped)
}

// UnescapeBytes undoes EscapeBytes.
func UnescapeBytes(text string) string {
	if !strings.Contains(text, "\xED") {
		return text
	}
	raw := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if b := text[i]; b == 0xED && i+2 < len(text) && text[i+1]&^1 == 0xB2 {
			raw = append(raw, text[i+1]<<6|text[i+2]&0x3F)
			i += 2
		} else {
			raw = append(raw, b)
		}
	}
	return string(raw)
}
