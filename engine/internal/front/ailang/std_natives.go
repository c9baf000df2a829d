package ailang

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// native is the code of an extern function of the library, or nil.
func native(path, name string) emitter {
	switch strings.TrimPrefix(path, "std/") {
	case "string":
		return stringNatives[name]
	case "math":
		return mathNatives[name]
	case "array":
		return arrayNatives[name]
	case "map", "set", "list":
		return tableNatives[name]
	case "bytes":
		return bytesNatives[name]
	case "crypto":
		return cryptoNatives[name]
	case "datetime":
		return dateNatives[name]
	case "json":
		return jsonNatives[name]
	case "xml":
		return xmlNatives[name]
	case "env", "fs", "net":
		return worldNatives[name]
	}
	return nil
}

func prim(name string, eval func(args []value.Value) value.Value) *core.Prim {
	return &core.Prim{Name: name, Eval: eval}
}

// prims makes an emitter of each primitive, and adds the others.
func prims(evals map[string]func(args []value.Value) value.Value, others map[string]emitter) map[string]emitter {
	all := map[string]emitter{}
	for name, eval := range evals {
		all[name] = primitive(prim(name, eval))
	}
	for name, emit := range others {
		all[name] = emit
	}
	return all
}

type evals = map[string]func(args []value.Value) value.Value

func texts(pieces []string) value.Value {
	items := make([]value.Value, len(pieces))
	for i, piece := range pieces {
		items[i] = value.String(piece)
	}
	return value.Of(items...)
}

func optionOf(v value.Value, err error) value.Value {
	if err != nil {
		return value.Variant(core.None)
	}
	return value.Variant(core.Some, v)
}

func resultOf(v value.Value, err error) value.Value {
	if err != nil {
		return value.Variant(core.Err, value.String(err.Error()))
	}
	return value.Variant(core.Ok, v)
}

var stringNatives = prims(evals{
	"charCode": func(args []value.Value) value.Value {
		r, _ := utf8.DecodeRuneInString(args[0].Text())
		return value.Int(int64(r))
	},
	"words": func(args []value.Value) value.Value { return texts(strings.Fields(args[0].Text())) },
	"splitAt": func(args []value.Value) value.Value {
		return texts(strings.FieldsFunc(args[0].Text(), func(r rune) bool { return strings.ContainsRune(args[1].Text(), r) }))
	},
}, map[string]emitter{"replaceMany": primitive(&core.Prim{
	Name: "replaceMany",
	Eval: func(args []value.Value) value.Value {
		var pairs []string
		for _, pair := range args[1].Items() {
			if old := pair.Items()[0].Text(); old != "" { // which would match inside a character
				pairs = append(pairs, old, pair.Items()[1].Text())
			}
		}
		return value.String(strings.NewReplacer(pairs...).Replace(args[0].Text()))
	},
	Size: func(args []value.Value) (size int64) {
		s := args[0].Text()
		for _, pair := range args[1].Items() {
			size += int64(strings.Count(s, pair.Items()[0].Text())) * int64(len(pair.Items()[1].Text()))
		}
		return size + int64(len(s))
	},
})})

var mathNatives = map[string]emitter{"shiftUnsigned": func(u *use) operand {
	bits := u.OpN(core.OpWrapConvert, core.WrapIntended, core.U64, u.at, u.args[0])
	return u.OpN(core.OpWrapConvert, core.WrapIntended, core.I64, u.at, u.Op(core.OpShiftRight, core.U64, u.at, bits, u.args[1]))
}}

func bytesOf(raw string) value.Value {
	items := make([]value.Value, len(raw))
	for i := range items {
		items[i].N = int64(raw[i])
	}
	return value.Of(items...)
}

func rawBytes(v value.Value) []byte {
	raw := make([]byte, len(v.Items()))
	for i, item := range v.Items() {
		raw[i] = byte(item.N)
	}
	return raw
}

func toBase64(encoding *base64.Encoding) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value { return value.String(encoding.EncodeToString(rawBytes(args[0]))) }
}

func fromBase64(encoding *base64.Encoding) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value {
		raw, err := encoding.DecodeString(args[0].Text())
		return optionOf(bytesOf(string(raw)), err)
	}
}

var bytesNatives = prims(evals{
	"fromString": func(args []value.Value) value.Value { return bytesOf(core.Text.Decode(args[0])) },
	"toString": func(args []value.Value) value.Value {
		return value.String(strings.ToValidUTF8(string(rawBytes(args[0])), "\uFFFD"))
	},
	"fromInts":      func(args []value.Value) value.Value { return value.Of(slices.Clone(args[0].Items())...) },
	"toInts":        func(args []value.Value) value.Value { return value.Of(slices.Clone(args[0].Items())...) },
	"toBase64":      toBase64(base64.StdEncoding),
	"toBase64URL":   toBase64(base64.RawURLEncoding),
	"fromBase64":    fromBase64(base64.StdEncoding),
	"fromBase64URL": fromBase64(base64.RawURLEncoding),
}, map[string]emitter{
	"length": operation(core.OpLen), "concat": operation(core.OpConcat), "between": operation(core.OpSlice),
	"at": func(u *use) operand {
		return u.Op(core.OpConvert, core.I64, u.at, u.Index(u.args[0], u.args[1], "", u.at))
	},
})

func moment(v value.Value) time.Time { return time.UnixMilli(v.N).UTC() }

func formatTime(layout string) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value { return value.String(moment(args[0]).Format(layout)) }
}

func parseTime(layout string) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value {
		t, err := time.ParseInLocation(layout, args[0].Text(), time.UTC)
		return optionOf(value.Int(t.UnixMilli()), err)
	}
}

var dateNatives = prims(evals{
	"year":  func(args []value.Value) value.Value { return value.Int(int64(moment(args[0]).Year())) },
	"month": func(args []value.Value) value.Value { return value.Int(int64(moment(args[0]).Month())) },
	"day":   func(args []value.Value) value.Value { return value.Int(int64(moment(args[0]).Day())) },
	"addMonths": func(args []value.Value) value.Value {
		return value.Int(moment(args[0]).AddDate(0, int(args[1].N), 0).UnixMilli())
	},
	"addYears": func(args []value.Value) value.Value {
		return value.Int(moment(args[0]).AddDate(int(args[1].N), 0, 0).UnixMilli())
	},
	"makeDateTime": func(args []value.Value) value.Value {
		n := func(i int) int { return int(args[i].N) }
		return value.Int(time.Date(n(0), time.Month(n(1)), n(2), n(3), n(4), n(5), 0, time.UTC).UnixMilli())
	},
	"formatISODate": formatTime(time.DateOnly), "formatRFC3339": formatTime(time.RFC3339),
	"formatMonthShort": formatTime("Jan"), "formatWeekdayFull": formatTime("Monday"),
	"parseISODate": parseTime(time.DateOnly), "parseRFC3339": parseTime(time.RFC3339),
}, nil)

// worldNatives serve std/env, std/fs and std/net.
var worldNatives = prims(evals{
	"urlEncode": func(args []value.Value) value.Value {
		return value.String(strings.ReplaceAll(url.QueryEscape(core.Text.Decode(args[0])), "+", "%20"))
	},
	"formEncode": func(args []value.Value) value.Value { return value.String(url.QueryEscape(core.Text.Decode(args[0]))) },
	"raw":        func(args []value.Value) value.Value { return core.Text.Encode(string(rawBytes(args[0]))) },
	// The wording of an error is ours, so the prover is not told it.
	"complaint": func(args []value.Value) value.Value { return value.String(args[0].Text() + ": " + args[1].Text()) },
}, map[string]emitter{
	"variable": effect(core.EffectEnv), "getArgs": effect(core.EffectArgs), "contents": effect(core.EffectReadFile),
	"httpRequest": httpRequest, "httpRequestBytes": httpRequest,
})
