package ailang

import (
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var stringBuiltins = []builtin{
	{"length", "string -> int", operation(core.OpCharLen)},
	{"startsWith", "(string, string) -> bool", ofTwo(library.StartsWith)},
	{"endsWith", "(string, string) -> bool", ofTwo(library.EndsWith)},
	{"contains", "(string, string) -> bool", ofTwo(library.Contains)},
	{"substring", "(string, int, int) -> string", substring},
	{"find", "(string, string) -> int", findText},
	{"split", "(string, string) -> [string]", split},
	{"join", "(string, [string]) -> string", flipped(ofTwo(library.Join))},
	{"concat", "[string] -> string", func(u *use) operand { return library.Join(u.Builder, u.args[0], text(""), u.at) }},
	{"trim", "string -> string", func(u *use) operand { return library.Trim(u.Builder, library.TrimBoth, u.args[0], u.at) }},
	{"toUpper", "string -> string", func(u *use) operand { return library.ChangeCase(u.Builder, library.Upper, u.args[0], u.at) }},
	{"toLower", "string -> string", func(u *use) operand { return library.ChangeCase(u.Builder, library.Lower, u.args[0], u.at) }},
	{"intToStr", "int -> string", show},
	{"floatToStr", "float -> string", func(u *use) operand {
		s := primitive(floatToStr)(u)
		u.Fact(func() operand { return u.compare("<", integer(0), library.CharLen(u.Builder, s), source.Span{}) })
		return s
	}},
	{"stringToInt", "string -> Option[int]", ofOne(library.ParseInt)},
	{"stringToFloat", "string -> Option[float]", primitive(stringToFloat)},
	{"chars", "string -> [string]", ofOne(library.Chars)},
	{"repeat", "(string, int) -> string", ofTwo(library.Repeat)},
	{"compare", "(string, string) -> int", ofTwo(library.Compare)},
}

func substring(u *use) operand {
	from, to := library.ClampRange(u.Builder, u.args[1], u.args[2], library.CharLen(u.Builder, u.args[0]))
	return library.Substring(u.Builder, u.args[0], from, to, u.at)
}

func findText(u *use) operand {
	return library.IndexOf(u.Builder, core.I64, u.args[0], u.args[1], u.at)
}

func split(u *use) operand {
	s, separator := u.args[0], u.args[1]
	return u.Choose(u.result, u.Op(core.OpEq, core.Bool, u.at, library.CharLen(u.Builder, separator), integer(0)), source.Span{},
		func() operand { return library.Chars(u.Builder, s, u.at) },
		func() operand { return library.Split(u.Builder, s, separator, u.at) })
}

var floatToStr = &core.Prim{Name: "floatToStr", Eval: func(args []value.Value) value.Value {
	return value.String(floatText(args[0].Float()))
}}

var stringToFloat = &core.Prim{Name: "stringToFloat", Eval: func(args []value.Value) value.Value {
	s := args[0].Text()
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || strings.Contains(s, "_") {
		return value.Variant(core.None)
	}
	return value.Variant(core.Some, library.Float(f))
}}
