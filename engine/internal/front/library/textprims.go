package library

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

var (
	indexPrim = &core.Prim{Name: "string search", Eval: func(args []value.Value) value.Value {
		s := args[0].Text()
		offset := strings.Index(s, args[1].Text())
		if offset < 0 {
			return value.Int(-1)
		}
		return value.Int(int64(value.CharLen(s[:offset])))
	}}
	startsWithPrim = &core.Prim{Name: "starts with", Meaning: core.MeansPrefix, Eval: func(args []value.Value) value.Value {
		return value.Bool(strings.HasPrefix(args[0].Text(), args[1].Text()))
	}}
	endsWithPrim = &core.Prim{Name: "ends with", Meaning: core.MeansSuffix, Eval: func(args []value.Value) value.Value {
		return value.Bool(strings.HasSuffix(args[0].Text(), args[1].Text()))
	}}
	substringPrim = &core.Prim{Name: "substring", Eval: func(args []value.Value) value.Value {
		s := args[0].Text()
		if args[1].N > 0 {
			s = s[endOfChars(s, args[1].N):]
		}
		return value.String(s[:endOfChars(s, args[2].N-args[1].N)])
	}}
	byteSlicePrim = &core.Prim{Name: "byte slice", Meaning: core.MeansBytes, Eval: func(args []value.Value) value.Value {
		return value.String(args[0].Text()[args[1].N:args[2].N])
	}}
	charsPrim = &core.Prim{Name: "chars", Eval: func(args []value.Value) value.Value {
		s := args[0].Text()
		chars := make([]value.Value, value.CharLen(s))
		for i := range chars {
			end := endOfChars(s, 1)
			chars[i], s = value.String(s[:end]), s[end:]
		}
		return value.Of(chars...)
	}}
	splitPrim = &core.Prim{Name: "split", Eval: func(args []value.Value) value.Value {
		if args[1].Text() == "" {
			return value.Of(args[0])
		}
		var pieces []value.Value
		for piece := range strings.SplitSeq(args[0].Text(), args[1].Text()) {
			pieces = append(pieces, value.String(piece))
		}
		return value.Of(pieces...)
	}}
	joinPrim   = &core.Prim{Name: "join", Eval: join, Size: joinSize}
	repeatPrim = &core.Prim{Name: "repeat", Eval: repeat, Size: repeatSize}

	trimPrims = [...]*core.Prim{
		TrimBoth:  textPrim("trim", strings.TrimSpace),
		TrimStart: textPrim("trim", func(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }),
		TrimEnd:   textPrim("trim", func(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }),
		TrimASCII: textPrim("trim", func(s string) string { return strings.Trim(s, " \t\r\n") }),
	}
	casePrims = [...]*core.Prim{
		Upper:      casePrim("upper case", unicode.ToUpper, unicode.MaxRune),
		Lower:      casePrim("lower case", unicode.ToLower, unicode.MaxRune),
		UpperASCII: casePrim("upper case", unicode.ToUpper, unicode.MaxASCII),
		LowerASCII: casePrim("lower case", unicode.ToLower, unicode.MaxASCII),
	}

	comparePrim = &core.Prim{Name: "string order", Eval: func(args []value.Value) value.Value {
		return value.Int(int64(strings.Compare(args[0].Text(), args[1].Text())))
	}}
	parseIntPrim = &core.Prim{Name: "integer parsing", Eval: func(args []value.Value) value.Value {
		n, err := strconv.ParseInt(args[0].Text(), 10, 64)
		if err != nil {
			return value.Variant(core.None)
		}
		return value.Variant(core.Some, value.Int(n))
	}}
	signedTextPrim = &core.Prim{Name: "integer to text", Eval: func(args []value.Value) value.Value {
		return value.String(strconv.FormatInt(args[0].N, 10))
	}}
	unsignedTextPrim = &core.Prim{Name: "integer to text", Eval: func(args []value.Value) value.Value {
		return value.String(strconv.FormatUint(uint64(args[0].N), 10))
	}}
)

// endOfChars is the length in bytes of the longest prefix of s that has n characters.
func endOfChars(s string, n int64) int {
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			if n == 0 {
				return i
			}
			n--
		}
	}
	return len(s)
}

func join(args []value.Value) value.Value {
	var joined strings.Builder
	for i, piece := range args[0].Items() {
		if i > 0 {
			joined.WriteString(args[1].Text())
		}
		joined.WriteString(piece.Text())
	}
	return value.String(joined.String())
}

func joinSize(args []value.Value) int64 {
	var size int64
	for _, piece := range args[0].Items() {
		size += int64(len(piece.Text()) + len(args[1].Text()))
	}
	return size
}

func repeat(args []value.Value) value.Value {
	if args[0].Text() == "" {
		return args[0]
	}
	return value.String(strings.Repeat(args[0].Text(), int(args[1].N)))
}

// tooLarge is a Size beyond any budget that is still safe to add to one.
const tooLarge = math.MaxInt64 >> 16

func repeatSize(args []value.Value) int64 {
	length, n := int64(len(args[0].Text())), args[1].N
	if length > 0 && n > tooLarge/length {
		return tooLarge
	}
	return length * n
}

func textPrim(name string, change func(string) string) *core.Prim {
	return &core.Prim{Name: name, Eval: func(args []value.Value) value.Value { return value.String(change(args[0].Text())) }}
}

// casePrim maps the characters up to last. Unlike strings.Map it keeps bytes
// that aren't UTF-8, as surrogates and raw strings need.
func casePrim(name string, change func(rune) rune, last rune) *core.Prim {
	return textPrim(name, func(s string) string {
		changed := make([]byte, 0, len(s))
		for s != "" {
			r, size := utf8.DecodeRuneInString(s)
			if r == utf8.RuneError || r > last {
				changed = append(changed, s[:size]...)
			} else {
				changed = utf8.AppendRune(changed, change(r))
			}
			s = s[size:]
		}
		return string(changed)
	})
}
