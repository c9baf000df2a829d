package value

import (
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
