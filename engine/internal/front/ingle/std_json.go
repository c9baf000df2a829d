package ingle

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// JSON is read here, and not by encoding/json, because programs print the
// wording and the position of its errors.

var jsonFunctions = nativesOf(true, map[string]lowering{
	"parse(text: string) -> Result<Json, string>": apply(prim("json.parse", parseJSON)),
	"stringify(j: Json) -> string": apply(&core.Prim{
		Name: "json.stringify",
		Eval: func(args []value.Value) value.Value { return value.String(string(appendJSON(nil, args[0], 0))) },
		Size: func(args []value.Value) int64 { return jsonSize(args[0], 0, maxJSONSize) },
	}),
})

// The variants of Json, in the order of std/json.ig.
const (
	jsonNull = iota
	jsonBool
	jsonInt
	jsonReal
	jsonStr
	jsonArr
	jsonObj
)

const (
	maxJSONDepth = 64
	maxJSONSize  = 1 << 28 // as far as the size of a text is counted before it is written
)

// jsonSize is about the length of j as text. Shared parts can make that far more than j's own size.
func jsonSize(j value.Value, depth int, most int64) int64 {
	size := int64(8 + len(j.Text()))
	for _, part := range j.Items() {
		if size < most && depth < 4*maxJSONDepth {
			size += jsonSize(part, depth+1, most-size)
		}
	}
	return size
}

func appendJSON(out []byte, j value.Value, depth int) []byte {
	var payload value.Value
	if j.N != jsonNull {
		payload = j.Items()[0]
	}
	switch {
	case j.N == jsonBool:
		return strconv.AppendBool(out, payload.Bool())
	case j.N == jsonInt:
		return strconv.AppendInt(out, payload.N, 10)
	case j.N == jsonReal && math.Abs(payload.Float()) <= math.MaxFloat64:
		return append(out, FormatFloat(payload.Float())...)
	case j.N == jsonStr:
		return appendJSONString(out, payload.Text())
	case j.N < jsonArr || depth >= maxJSONDepth:
		return append(out, "null"...)
	}
	out = append(out, "[{"[j.N-jsonArr])
	for i, item := range payload.Items() {
		if i > 0 {
			out = append(out, ',')
		}
		if j.N == jsonObj {
			out, item = append(appendJSONString(out, item.Items()[0].Text()), ':'), item.Items()[1]
		}
		out = appendJSON(out, item, depth+1)
	}
	return append(out, "]}"[j.N-jsonArr])
}

// jsonEscapes are the letters that follow a backslash, and jsonEscaped what each stands for.
const jsonEscapes, jsonEscaped = `"\bfnrt/`, "\"\\\b\f\n\r\t/"

func appendJSONString(out []byte, s string) []byte {
	out = append(out, '"')
	for _, c := range []byte(s) {
		switch i := strings.IndexByte(jsonEscaped, c); {
		case i >= 0 && c != '/':
			out = append(out, '\\', jsonEscapes[i])
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

type jsonReader struct {
	text, rest string
	overrun    int    // how many characters were asked for past the end
	err        string // the first
}

func parseJSON(text value.Value) value.Value {
	r := &jsonReader{text: text.Text(), rest: text.Text()}
	j := r.value(0)
	if r.skipBlanks(); r.rest != "" {
		r.fail("trailing characters after the JSON value")
	}
	if r.err != "" {
		return failed(r.err)
	}
	return value.Variant(core.Ok, j)
}

func (r *jsonReader) fail(message string) {
	if r.err == "" {
		r.err = fmt.Sprintf("%s at position %d", message, utf8.RuneCountInString(r.text[:len(r.text)-len(r.rest)])+r.overrun)
	}
	r.rest = ""
}

func (r *jsonReader) skipBlanks() { r.rest = strings.TrimLeft(r.rest, " \t\r\n") }

// accept reads the next character if it is one of chars.
func (r *jsonReader) accept(chars string) bool {
	found := r.rest != "" && strings.IndexByte(chars, r.rest[0]) >= 0
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

func (r *jsonReader) peek() string {
	_, size := utf8.DecodeRuneInString(r.rest)
	return r.rest[:size]
}

func (r *jsonReader) next() string {
	c := r.peek()
	if r.rest = r.rest[len(c):]; c == "" {
		r.overrun++
	}
	return c
}

func (r *jsonReader) value(depth int) (j value.Value) {
	r.skipBlanks()
	switch c := r.peek(); {
	case c == "":
		r.fail("unexpected end of input")
	case c == `"`:
		return value.Variant(jsonStr, r.string())
	case (c == "[" || c == "{") && depth == maxJSONDepth:
		r.fail(fmt.Sprintf("maximum nesting depth (%d) exceeded", maxJSONDepth))
	case c == "[":
		return value.Variant(jsonArr, r.list("]", "array", func() value.Value { return r.value(depth + 1) }))
	case c == "{":
		return value.Variant(jsonObj, r.list("}", "object", func() value.Value { return r.member(depth + 1) }))
	case c == "t" || c == "f":
		r.word(strconv.FormatBool(c == "t"))
		return value.Variant(jsonBool, value.Bool(c == "t"))
	case c == "n":
		r.word("null")
	case c == "-" || isDigit(c[0]):
		return r.number()
	default:
		r.fail("unexpected character '" + c + "'")
	}
	return j
}

func (r *jsonReader) word(word string) {
	for i := range len(word) {
		if !r.accept(word[i : i+1]) {
			r.fail("expected '" + word + "'")
		}
	}
}

func (r *jsonReader) list(end, what string, item func() value.Value) value.Value {
	var items []value.Value
	r.next()
	if r.skipBlanks(); r.accept(end) {
		return value.Of()
	}
	for more := true; more; more = r.accept(",") {
		items = append(items, item())
		r.skipBlanks()
	}
	if !r.accept(end) {
		r.fail("expected ',' or '" + end + "' in " + what)
	}
	return value.Of(items...)
}

func (r *jsonReader) member(depth int) value.Value {
	if r.skipBlanks(); r.peek() != `"` {
		r.fail("expected a string key in object")
	}
	key := r.string()
	if r.skipBlanks(); !r.accept(":") {
		r.fail("expected ':' after object key")
	}
	return value.Of(key, r.value(depth))
}

func (r *jsonReader) string() value.Value {
	var text []byte
	for r.next(); r.err == "" && !r.accept(`"`); {
		if r.rest == "" {
			r.fail("unterminated string")
		} else if c := r.next(); c == `\` {
			text = utf8.AppendRune(text, r.escape())
		} else if text = append(text, c...); c[0] < ' ' {
			r.fail("an unescaped control character is not allowed in a string")
		}
	}
	return value.String(string(text))
}

func (r *jsonReader) escape() rune {
	letter := r.next()
	if i := strings.Index(jsonEscapes, letter); i >= 0 && letter != "" {
		return rune(jsonEscaped[i])
	}
	if letter != "u" {
		r.fail(`invalid string escape '\` + letter + "'")
	}
	const firstLow = 0xDC00
	switch unit := r.unit(); {
	case !utf16.IsSurrogate(unit):
		return unit
	case unit >= firstLow:
		r.fail("unexpected low surrogate")
	case !r.accept(`\`) || !r.accept("u"):
		r.fail("unpaired high surrogate")
	default:
		if joined := utf16.DecodeRune(unit, r.unit()); joined != utf8.RuneError {
			return joined
		}
		r.fail("invalid low surrogate after a high surrogate")
	}
	return utf8.RuneError
}

func (r *jsonReader) unit() (unit rune) {
	for range 4 {
		digit, err := strconv.ParseUint(r.next(), 16, 4)
		if err != nil {
			r.fail(`invalid \u hex digit`)
		}
		unit = unit<<4 | rune(digit)
	}
	return unit
}

const decimalDigits = "0123456789"

func (r *jsonReader) digits(where string) {
	rest := strings.TrimLeft(r.rest, decimalDigits)
	if len(rest) == len(r.rest) {
		r.fail("expected a digit " + where)
		return
	}
	r.rest = rest
}

func (r *jsonReader) number() value.Value {
	start := r.rest
	if r.accept("-"); !r.accept("0") {
		r.digits("in number")
	} else if r.rest != "" && isDigit(r.rest[0]) {
		r.fail("a number may not have a leading zero")
	}
	if r.accept(".") {
		r.digits("after the decimal point")
	}
	if r.accept("eE") {
		r.accept("+-")
		r.digits("in the exponent")
	}
	text := start[:len(start)-len(r.rest)]
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value.Variant(jsonInt, value.Int(n))
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		r.fail("number out of range")
	}
	return value.Variant(jsonReal, value.Float(x))
}
