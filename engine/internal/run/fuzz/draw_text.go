package fuzz

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// alphabets are what strings are made of. Each has only what every dialect can write in a literal.
var alphabets = [][]rune{
	[]rune("ab"),
	[]rune("abcdefghijklmnopqrstuvwxyz"),
	[]rune("abcxyzABCXYZ  "),
	[]rune("0123456789"),
	[]rune(plainLetters),
	[]rune("a ,.-\t\n"),
	[]rune("aéßİΩ€中😀"),
}

// text draws valid UTF-8, which every encoding can hold.
func (d *drawer) text() string {
	known := d.fz.constants.texts
	if len(d.texts) > 0 && d.chance(3) {
		known = d.texts
	}
	switch kind := d.IntN(13); {
	case kind < 2:
		return pick(d, known)
	case kind == 2:
		return d.editText(pick(d, known))
	case kind == 3:
		parts := [...]string{d.word(), pick(d, known), d.word(), pick(d, d.fz.constants.texts), d.word()}
		from := d.IntN(2)
		return strings.Join(parts[from:2+d.IntN(4)], "")
	case kind == 4:
		return strconv.FormatInt(d.integer(core.I64).N, 10)
	case kind < 8 && len(d.fz.constants.separators) > 0:
		return d.formatted()
	}
	return d.word()
}

func (d *drawer) word() string {
	alphabet, letters := pick(d, alphabets), make([]rune, d.length())
	for i := range letters {
		letters[i] = pick(d, alphabet)
	}
	return string(letters)
}

// separator is one of the code's own, if it has any.
func (d *drawer) separator() string {
	if len(d.fz.constants.separators) == 0 {
		return pick(d, d.fz.constants.texts)
	}
	return pick(d, d.fz.constants.separators)
}

// formatted draws fields between the code's own separators, as in a date, a path or a version.
func (d *drawer) formatted() string {
	var text strings.Builder
	if d.chance(5) {
		text.WriteString(pick(d, d.fz.constants.texts))
	}
	separator, mixed, numeric, nested := d.separator(), d.chance(3), d.chance(2), d.chance(5)
	for i := range 1 + d.IntN(4) + d.IntN(8)/6*d.IntN(5) {
		if mixed {
			separator = d.separator()
		}
		if i > 0 {
			text.WriteString(separator)
		}
		switch {
		case nested:
			text.WriteString(d.numerals())
		case numeric:
			text.WriteString(d.numeral())
		default:
			text.WriteString(d.field())
		}
	}
	if d.chance(5) {
		text.WriteString(pick(d, d.fz.constants.texts))
	}
	return text.String()
}

// numeral is a number near one of the code's own or a small one, sometimes signed or padded with zeros.
func (d *drawer) numeral() string {
	n := d.Int64N(13)
	switch d.IntN(8) {
	case 0, 1, 2:
		n = d.near(pick(d, d.fz.constants.ints))
	case 3:
		n = d.integer(core.I64).N
	case 4:
		n = -n
	}
	return fmt.Sprintf("%0*d", [...]int{1, 1, 1, 2, 2, 4}[d.IntN(6)], n)
}

// numerals is a few of them, with one separator between.
func (d *drawer) numerals() string {
	parts := make([]string, 1+d.IntN(4))
	for i := range parts {
		parts[i] = d.numeral()
	}
	return strings.Join(parts, d.separator())
}

func (d *drawer) field() string {
	switch d.IntN(6) {
	case 0:
		return ""
	case 1:
		return pick(d, d.fz.constants.texts)
	case 2:
		return d.word()
	case 3:
		return string(pick(d, alphabets[0]))
	}
	return d.numeral()
}

// tokens cuts text into runs of digits, runs of letters and single other characters.
func tokens(text string) []string {
	kind := func(r rune) int {
		switch {
		case unicode.IsDigit(r):
			return 1
		case unicode.IsLetter(r):
			return 2
		}
		return 0
	}
	var found []string
	start, last := 0, 0
	for i, r := range text {
		if i > 0 && (kind(r) != last || last == 0) {
			found, start = append(found, text[start:i]), i
		}
		last = kind(r)
	}
	return append(found, text[start:])
}

// editText makes one small change to text.
func (d *drawer) editText(text string) string {
	if d.chance(3) {
		return d.editTokens(tokens(text))
	}
	letters := []rune(text)
	at := d.IntN(len(letters) + 1)
	before, after := string(letters[:at]), string(letters[at:])
	rest := string(letters[min(at+1, len(letters)):])
	switch d.IntN(10) {
	case 0:
		return before
	case 1:
		return before + rest
	case 2:
		return strings.ToUpper(before) + after
	case 3:
		return before + pick(d, d.fz.constants.texts) + after
	case 4:
		return before + string(pick(d, pick(d, alphabets))) + rest
	case 5:
		return pick(d, []string{" " + text, text + " "})
	case 6:
		return before + d.separator() + rest
	case 7:
		return before + strconv.Itoa(d.IntN(10)) + rest
	}
	return before + string(pick(d, pick(d, alphabets))) + after
}

func (d *drawer) editTokens(parts []string) string {
	i := d.IntN(len(parts))
	switch d.IntN(9) {
	case 0:
		parts[i] = d.field()
	case 6:
		return strings.Join(parts[:i], "") + d.numerals()
	case 1:
		parts[i] += d.separator() + d.field()
	case 2:
		parts[i] = strings.Join(parts[i:min(i+1+d.IntN(3), len(parts))], "") + parts[i]
	case 3:
		// All at once, since a parser of numbers gives no sign of getting nearer.
		digit := '0' + rune(d.IntN(2))
		return strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) || !unicode.IsLetter(r) && strings.ContainsRune(strings.Join(d.fz.constants.separators, ""), r) {
				return r
			}
			return digit
		}, strings.Join(parts, ""))
	case 4:
		parts[i] = pick(d, []string{pick(d, d.fz.constants.texts) + parts[i], parts[i] + pick(d, d.fz.constants.texts)})
	case 5:
		parts[i] = d.numeral()
	default:
		parts[i] = sameWidth(parts[i], d.near(pick(d, d.fz.constants.ints)))
	}
	return strings.Join(parts, "")
}

// sameWidth writes n in at least as many characters as old has.
func sameWidth(old string, n int64) string { return fmt.Sprintf("%0*d", len(old), n) }
