package literal

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A scanner reads the words, numbers and strings of a literal. It gives up by
// panicking with a *syntaxError, which attempt recovers.
type scanner struct {
	byteEscapes bool // whether \xHH is a byte in UTF-8 text too, and not a code point
	text        string
	at          int // a byte offset
}

type syntaxError struct {
	column  int // in code points, from 1
	message string
}

func (e *syntaxError) Error() string { return fmt.Sprintf("column %d: %s", e.column, e.message) }

// attempt runs read and returns the error that it gave up with, if any.
func attempt(read func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *syntaxError:
			err = cause
		default:
			panic(cause)
		}
	}()
	read()
	return nil
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	panic(&syntaxError{utf8.RuneCountInString(s.text[:offset]) + 1, fmt.Sprintf(format, args...)})
}

// expected gives up, naming what should have come next and what did.
func (s *scanner) expected(what string) {
	start := s.skipBlanks()
	found := "the end"
	if token := s.token(); token != "" {
		found = quoted(token)
	}
	s.failAt(start, "expected %s, found %s", what, found)
}

// quoted is a piece of the text as a message shows it.
func quoted(text string) string {
	const longest = 40
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "..."
	}
	return "`" + text + "`"
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *scanner) rest() string { return s.text[s.at:] }

// takeWhile consumes the characters that pass the test.
func (s *scanner) takeWhile(test func(rune) bool) string {
	start := s.at
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.rest(), test))
	return s.text[start:s.at]
}

// skipBlanks moves to the next token and returns its offset.
func (s *scanner) skipBlanks() int {
	s.takeWhile(func(r rune) bool { return r == '\n' || source.IsBlank(r) })
	return s.at
}

// word consumes a run of letters, digits and underscores, which may be empty.
func (s *scanner) word() string {
	s.skipBlanks()
	return s.takeWhile(isWordRune)
}

// token consumes a word or one other character. It is "" at the end.
func (s *scanner) token() string {
	if word := s.word(); word != "" {
		return word
	}
	_, size := utf8.DecodeRuneInString(s.rest())
	s.at += size
	return s.text[s.at-size : s.at]
}

// accept consumes the tokens of text if they all come next.
func (s *scanner) accept(text string) bool {
	start, wanted := s.at, scanner{text: text}
	for token := wanted.token(); token != ""; token = wanted.token() {
		if s.token() != token {
			s.at = start
			return false
		}
	}
	return true
}

// sees reports whether the tokens of text come next.
func (s scanner) sees(text string) bool { return s.accept(text) }

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.expected(quoted(text))
	}
}

// number consumes a signed number, and returns it without underscores.
func (s *scanner) number(what string) (negative bool, digits string) {
	start := s.at
	negative = s.accept("-") || s.accept("−")
	s.skipBlanks()
	previous := ' '
	digits = s.takeWhile(func(r rune) bool {
		exponentSign := (r == '-' || r == '+') && (previous == 'e' || previous == 'E')
		previous = r
		return isWordRune(r) || r == '.' || exponentSign
	})
	if digits == "" {
		s.at = start
		s.expected(what)
	}
	return negative, strings.ReplaceAll(digits, "_", "")
}

var integerSuffixes = []string{"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "ul", "l", "u"}

func (s *scanner) integer(t *core.Type) value.Value {
	start := s.skipBlanks()
	negative, digits := s.number("an integer")
	size, err := parseMagnitude(strings.ToLower(digits))
	written := quoted(s.text[start:s.at])
	if errors.Is(err, strconv.ErrSyntax) {
		s.failAt(start, "expected an integer, found %s", written)
	}
	if err != nil || negative && size > -uint64(t.Min()) || !negative && size > t.Max() {
		s.failAt(start, "%s is outside the range %d to %d", written, t.Min(), t.Max())
	}
	if negative {
		size = -size
	}
	return value.Int(int64(size))
}

func parseMagnitude(digits string) (uint64, error) {
	for _, suffix := range integerSuffixes {
		if bare, found := strings.CutSuffix(digits, suffix); found {
			digits = bare
			break
		}
	}
	base := 10
	if len(digits) > 1 && digits[0] == '0' && strings.Contains("xob", digits[1:2]) {
		base = 0 // taken from the prefix; a bare leading zero isn't octal
	}
	return strconv.ParseUint(digits, base, 64)
}

func (s *scanner) float(t *core.Type) value.Value {
	start := s.skipBlanks()
	negative, digits := s.number("a number")
	f, err := strconv.ParseFloat(digits, t.Bits)
	switch written := quoted(s.text[start:s.at]); {
	case errors.Is(err, strconv.ErrSyntax):
		s.failAt(start, "expected a number, found %s", written)
	case err != nil:
		s.failAt(start, "%s is too large for a %d-bit float", written, t.Bits)
	case math.IsNaN(f):
		f = math.NaN()
	case negative:
		f = -f
	}
	return value.Float(f)
}

// string reads a string literal. It has no holes: braces and dollars are text.
func (s *scanner) string(t *core.Type) value.Value {
	start := s.skipBlanks()
	if !s.accept(`"`) {
		s.expected("a string in straight double quotes")
	}
	var text []byte
	for {
		text = append(text, t.Encode(s.takeWhile(func(r rune) bool { return r != '"' && r != '\\' })).Text()...)
		switch {
		case strings.HasPrefix(s.rest(), `"`):
			s.at++
			return value.String(string(text))
		case len(s.rest()) < 2:
			s.failAt(start, "the string has no closing quote")
		}
		text = append(text, s.escape(t)...)
	}
}

// escape reads a backslash and what follows, and returns that in t's encoding.
func (s *scanner) escape(t *core.Type) string {
	const written, meant = `ntr0abfve\"'/${}`, "\n\t\r\x00\a\b\f\v\x1b\\\"'/${}"
	start := s.at
	letter, size := utf8.DecodeRuneInString(s.text[start+1:])
	s.at += 1 + size
	if i := strings.IndexRune(written, letter); i >= 0 {
		return meant[i : i+1]
	}
	if letter != 'x' && letter != 'u' && letter != 'U' {
		s.failAt(start, "unknown escape %s; write `\\\\` for a backslash", quoted(s.text[start:s.at]))
	}
	braced := strings.HasPrefix(s.rest(), "{")
	r := s.hexEscape(start, letter)
	switch {
	case letter == 'x' && r <= math.MaxUint8 && (t.Encoding == core.RawBytes || t.Encoding == core.UTF8 && (s.byteEscapes || braced)):
		return t.Encode(string([]byte{byte(r)})).Text()
	case utf16.IsSurrogate(r) && t.Encoding == core.UTF16:
		return value.ToUnits([]uint16{uint16(r)})
	case !utf8.ValidRune(r):
		s.failAt(start, "%s is not a character", quoted(s.text[start:s.at]))
	}
	return t.Encode(string(r)).Text()
}

// hexEscape reads the rest of \xHH, \x{HH}, \uHHHH, \UHHHHHHHH or \u{H...}.
func (s *scanner) hexEscape(start int, letter rune) rune {
	rest, width := s.rest(), 2<<strings.IndexRune("xuU", letter)
	digits, complete := rest[:min(width, len(rest))], len(rest) >= width
	if letter != 'U' && strings.HasPrefix(rest, "{") {
		digits, _, complete = strings.Cut(rest[1:], "}")
		width = len(digits) + 2
	}
	code, err := strconv.ParseUint(digits, 16, 31)
	if err != nil || !complete {
		s.failAt(start, "malformed escape; write `\\xHH`, `\\uHHHH` or `\\u{H}` with hexadecimal digits")
	}
	s.at += width
	return rune(code)
}
