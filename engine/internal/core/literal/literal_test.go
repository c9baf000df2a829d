package literal_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

var (
	named = &core.Notation{
		NamedRecords: true, QualifiedVariants: true, Quote: strconv.Quote,
		Lambda: func(params []string, body string) string { return "|" + strings.Join(params, ", ") + "| " + body },
	}
	plain = &core.Notation{
		Exponents: true, Quote: strconv.Quote,
		Lambda: func(params []string, body string) string {
			return "func(" + strings.Join(params, ", ") + ") { " + body + " }"
		},
	}

	slot    = &core.Type{Kind: core.KindRecord, Name: "Slot", Fields: []core.Field{{Name: "start", Type: core.I64}, {Name: "end", Type: core.I64}}}
	empty   = &core.Type{Kind: core.KindRecord, Name: "Empty"}
	pair    = &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: core.I64}, {Type: core.Bool}}}
	single  = &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: core.I64}}}
	plan    = &core.Type{Kind: core.KindSum, Name: "Plan", Variants: []core.Variant{{Name: "Free"}, {Name: "Paid", Fields: []core.Field{{Name: "seats", Type: core.U8}}}}}
	percent = &core.Type{Kind: core.KindInt, Bits: 64, Signed: true, Name: "Percent", Newtype: true}
	shape   = &core.Type{Kind: core.KindSum, Name: "Shape", Transparent: true, Variants: []core.Variant{
		{Name: "Slot", Fields: []core.Field{{Type: slot}}}, {Name: "Empty", Fields: []core.Field{{Type: empty}}}, {Name: "int", Fields: []core.Field{{Type: core.I64}}},
	}}
	binary = core.FuncOf([]*core.Type{core.I64, core.I64}, core.I64)
	chain  = chainType()
)

func chainType() *core.Type {
	t := &core.Type{Kind: core.KindSum, Name: "Chain"}
	t.Variants = []core.Variant{{Name: "End"}, {Name: "Link", Fields: []core.Field{{Type: t}}}}
	return t
}

func ints(ns ...int64) value.Value {
	items := make([]value.Value, len(ns))
	for i, n := range ns {
		items[i] = value.Int(n)
	}
	return value.Of(items...)
}

func programIn(n *core.Notation) *core.Program {
	p := &core.Program{Notation: n}
	declare := func(name string, params ...core.Field) *core.Func {
		f := core.NewFunc(name, core.RoleDeclared, core.I64)
		for _, param := range params {
			f.NewParam(param.Name, param.Type)
		}
		p.Funcs = append(p.Funcs, f)
		return f
	}
	declare("main")
	declare("safeSub", core.Field{Name: "a", Type: core.I64}, core.Field{Name: "b", Type: core.I64})
	declare("Slot.shift", core.Field{Name: "self", Type: slot}, core.Field{Name: "by", Type: core.I64})
	declare("Copy", core.Field{Name: "from", Type: core.ArrayOf(core.I32)}, core.Field{Name: "to", Type: core.ArrayOf(core.I32)})
	declare("apply", core.Field{Name: "f", Type: binary})
	declare("half").Broken = "line 3 has a type error"
	p.Link()
	return p
}

func TestFormatIsReadBack(t *testing.T) {
	tests := []struct {
		notation *core.Notation
		t        *core.Type
		v        value.Value
		want     string
	}{
		{plain, core.Unit, value.Value{}, "()"},
		{plain, core.Bool, value.Bool(true), "true"},
		{plain, core.I8, value.Int(-128), "-128"},
		{plain, core.I64, value.Int(math.MinInt64), "-9223372036854775808"},
		{plain, core.U64, value.Int(-1), "18446744073709551615"},
		{plain, &core.Type{Kind: core.KindOpaque}, value.Int(-3), "-3"},
		{plain, core.F64, value.Float(2.5), "2.5"},
		{plain, core.F64, value.Float(0), "0.0"},
		{plain, core.F64, value.Float(math.Copysign(0, -1)), "-0.0"},
		{plain, core.F64, value.Float(math.NaN()), "NaN"},
		{plain, core.F64, value.Float(math.Inf(1)), "Inf"},
		{plain, core.F32, value.Float(math.Inf(-1)), "-Inf"},
		{plain, core.F64, value.Float(1e300), "1e300"},
		{plain, core.F64, value.Float(-1.5e-7), "-1.5e-7"},
		{named, core.F64, value.Float(1e22), "10000000000000000000000.0"},
		{named, core.F32, value.Float(float64(float32(0.1))), "0.1"},
		{plain, core.Text, value.String("a\"\\\n\x01é{$"), `"a\"\\\n\x01é{$"`},
		{plain, core.Bytes, value.String("\xff"), `"\xff"`},
		{plain, core.Units16, core.Units16.Encode("a😀"), `"a😀"`},
		{plain, core.SeqOf(core.I64), value.Value{}, "[]"},
		{plain, core.ArrayOf(core.I64), ints(1, 2), "[1, 2]"},
		{plain, pair, ints(1, 1), "(1, true)"},
		{plain, single, ints(1), "(1,)"},
		{plain, slot, ints(1, 2), "{start: 1, end: 2}"},
		{named, slot, ints(1, 2), "Slot { start: 1, end: 2 }"},
		{named, empty, value.Value{}, "Empty {}"},
		{named, core.OptionOf(core.I64), value.Variant(core.Some, value.Int(3)), "Some(3)"},
		{named, plan, value.Variant(0), "Plan.Free"},
		{plain, plan, value.Variant(1, value.Int(4)), "Paid(4)"},
		{named, percent, value.Int(5), "Percent(5)"},
		{named, shape, value.Variant(1, value.Of()), "Empty {}"},
		{named, shape, value.Variant(2, value.Int(7)), "7"},
		{named, binary, value.Value{N: value.ConstantFunc, Ref: ints(7).Ref}, "|x, y| 7"},
		{plain, binary, value.Value{N: value.ConstantFunc - 2}, "func(x, y) { y }"},
		{named, core.FuncOf(nil, core.Bool), value.Value{N: value.ConstantFunc, Ref: ints(0).Ref}, "|| false"},
		{named, core.ChannelOf(core.I64), value.Of(), "channel(1)"},
	}
	for _, test := range tests {
		if got := literal.Format(test.notation, test.t, test.v); got != test.want {
			t.Errorf("Format gave %s, want %s", got, test.want)
		}
		read, err := literal.Parse(programIn(test.notation), test.t, test.want)
		if err != nil || !same(read, test.v) {
			t.Errorf("Parse(%s) gave %+v, %v", test.want, read, err)
		}
	}
}

func same(a, b value.Value) bool {
	if a.N != b.N || a.Text() != b.Text() || len(a.Items()) != len(b.Items()) {
		return false
	}
	for i, item := range a.Items() {
		if !same(item, b.Items()[i]) {
			return false
		}
	}
	return true
}

func TestParse(t *testing.T) {
	tests := []struct {
		t          *core.Type
		text, want string // want is the value as Format writes it, or the error
	}{
		{core.I32, " 1_000 ", "1000"},
		{core.I64, "0755", "755"},
		{core.U8, "0xFFu8", "255"},
		{core.I64, "−5L", "-5"},
		{core.F64, "3", "3.0"},
		{core.F64, "-infinity", "-Inf"},
		{core.F64, "2.5e-1", "0.25"},
		{core.Text, `"\u{1F600}\u00e9\x41\{\$\e\0"`, `"😀éA{$\x1b\x00"`},
		{core.Units16, `"\uD83D\uDE00"`, `"😀"`},
		{core.SeqOf(core.Bool), "[True,false,]", "[true, false]"},
		{slot, "{end: 2 start: 1}", "Slot { start: 1, end: 2 }"},
		{plan, "Paid(seats: 2)", "Plan.Paid(2)"},
		{percent, "5", "Percent(5)"},
		{binary, "|left, right| left", "|x, y| x"},
		{binary, "safeSub", "<function>"},

		{core.U8, "256", "column 1: `256` is outside the range 0 to 255"},
		{core.U8, "-1", "column 1: `-1` is outside the range 0 to 255"},
		{core.I64, "99999999999999999999", "column 1: `99999999999999999999` is outside the range -9223372036854775808 to 9223372036854775807"},
		{core.I64, "2.5", "column 1: expected an integer, found `2.5`"},
		{core.I64, "", "column 1: expected an integer, found the end"},
		{core.I64, "1 + 2", "column 3: expected the end, found `+`"},
		{core.F32, "1e39", "column 1: `1e39` is too large for a 32-bit float"},
		{core.F64, "many", "column 1: expected a number, found `many`"},
		{core.Bool, "1", "column 1: expected `true` or `false`, found `1`"},
		{core.Text, "“a”", "column 1: expected a string in straight double quotes, found `“`"},
		{core.Text, `"a\`, "column 1: the string has no closing quote"},
		{core.Text, `"é\q"`, "column 3: unknown escape `\\q`; write `\\\\` for a backslash"},
		{core.Text, `"\uD800"`, "column 2: `\\uD800` is not a character"},
		{core.Text, `"\u{1"`, "column 2: malformed escape; write `\\xHH`, `\\uHHHH` or `\\u{H}` with hexadecimal digits"},
		{core.SeqOf(core.I64), "[1 2]", "column 4: expected `,` or `]`, found `2`"},
		{pair, "(1)", "column 1: the tuple takes 2 values, not 1"},
		{slot, "Slut {}", "column 1: expected `Slot {`, found `Slut`"},
		{slot, "Slot { start: 1 }", "column 1: the field `end` is missing"},
		{slot, "Slot { end: 1, end: 2 }", "column 16: the field `end` is given twice"},
		{slot, "Slot { strat: 1 }", "column 8: there is no field `strat`; did you mean `start`?"},
		{plan, "Plan.Gold", "column 6: there is no variant `Gold`; use one of `Free`, `Paid`"},
		{shape, "Circle {}", "column 1: expected a value of `Slot` or `Empty`, found `Circle`"},
		{binary, "main", "column 1: `main` doesn't have the parameter and result types wanted here"},
		{binary, "<function>", "column 1: expected a function's name or `|x, y| ...`, found `<`"},
	}
	for _, test := range tests {
		var got string
		if v, err := literal.Parse(programIn(named), test.t, test.text); err != nil {
			got = err.Error()
		} else {
			got = literal.Format(named, test.t, v)
		}
		if got != test.want {
			t.Errorf("Parse(%s)\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestParseCall(t *testing.T) {
	for text, want := range map[string]string{
		"main()":                        "main()",
		" safeSub( 2,100 ) ":            "safeSub(2, 100)",
		"safeSub(a: 2, b: 3)":           "safeSub(2, 3)",
		"Slot.shift({start:0,end:0},1)": "Slot.shift(Slot { start: 0, end: 0 }, 1)",
		"Copy([1], [1])":                "Copy([1], [1])",
		"Copy([1], from)":               "Copy([1], from)",
		"safeSub(1)":                    "column 8: `safeSub` takes 2 values, not 1",
		"safeSub(1, 2, 3)":              "column 15: `safeSub` takes 2 values, and this is one more",
		"safeSub":                       "column 8: expected `(`, found the end",
		"safesub(1, 2)":                 "column 1: there is no function `safesub`; did you mean `safeSub`?",
		"half()":                        "column 1: `half` can't be run: line 3 has a type error",
		"":                              "column 1: expected a call, such as `f(1, 2)`, found the end",
	} {
		var got string
		if f, args, err := literal.ParseCall(programIn(named), text); err != nil {
			got = err.Error()
		} else {
			got = literal.Call(named, f, args)
		}
		if got != want {
			t.Errorf("ParseCall(%s)\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDeepValues(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("Link(", depth) + "End" + strings.Repeat(")", depth) }
	v, err := literal.Parse(programIn(plain), chain, nested(20_000))
	if err != nil || literal.Format(plain, chain, v) != nested(20_000) {
		t.Errorf("a value 20,000 deep was not read back: %v", err)
	}
	if _, err := literal.Parse(programIn(plain), chain, nested(100_000)); err == nil || !strings.Contains(err.Error(), "limit of 100000") {
		t.Errorf("a value past the depth limit gave %v", err)
	}
}

func FuzzParseCall(f *testing.F) {
	for _, seed := range []string{"safeSub(0x1, -2)", "Slot.shift(Slot { start: 0, end: 0 }, 1)", "Copy([1], from)", "apply(|a, b| 3)"} {
		f.Add(seed)
	}
	program := programIn(named)
	f.Fuzz(func(t *testing.T, text string) {
		callee, args, err := literal.ParseCall(program, text)
		if err != nil {
			return
		}
		written := literal.Call(named, callee, args)
		if _, _, err := literal.ParseCall(program, written); err != nil && !strings.Contains(written, "<function>") {
			t.Errorf("%s was written as %s, which gave %v", text, written, err)
		}
	})
}
