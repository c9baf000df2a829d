package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func printLine(b *core.Builder, kind core.EffectKind, line operand, at source.Span) operand {
	return b.Effect(kind, core.Unit, at, b.Op(core.OpConcat, core.Text, at, line, text("\n")))
}

var printlnBuiltin = builtin{"println", "string -> () ! {IO}", func(u *use) operand {
	return printLine(u.Builder, core.EffectPrint, u.args[0], u.at)
}}

var ioBuiltins = []builtin{
	printlnBuiltin,
	{"print", "string -> () ! {IO}", effect(core.EffectPrint)},
	{"eprintln", "string -> () ! {IO}", func(u *use) operand { return printLine(u.Builder, core.EffectPrintError, u.args[0], u.at) }},
	{"exit", "int -> () ! {IO}", effect(core.EffectExit)},
	{"readLineOpt", "() -> Option[string] ! {IO}", effect(core.EffectReadLine)},
	{"readLine", "() -> string ! {IO}", func(u *use) operand {
		return library.UnwrapOr(u.Builder, u.Effect(core.EffectReadLine, core.OptionOf(core.Text), u.at), core.Some, text(""))
	}},
}

var randBuiltins = []builtin{
	{"randInt, rand_int", "(int, int) -> int ! {Rand}", func(u *use) operand {
		u.require(u.Op(core.OpLe, core.Bool, u.at, u.args...), u.at, "empty_range", "the low end of `randInt`'s range is above the high end")
		return effect(core.EffectRandomInt)(u)
	}},
	{"randFloat, rand_float", "(float, float) -> float ! {Rand}", randFloat},
	{"randBool, rand_bool", "() -> bool ! {Rand}", func(u *use) operand {
		return u.Op(core.OpEq, core.Bool, u.at, u.Effect(core.EffectRandomInt, core.I64, u.at, integer(0), integer(1)), integer(1))
	}},
	{"randSeed, rand_seed", "int -> () ! {Rand}", effect(core.EffectSeed)},
}

func randFloat(u *use) operand {
	lo, hi := u.args[0], u.args[1]
	fraction := u.Effect(core.EffectRandom, core.F64, u.at)
	x := u.arithmetic("+", lo, u.arithmetic("*", fraction, u.arithmetic("-", hi, lo, u.at), u.at), u.at)
	// Rounding can reach hi, which the range leaves out.
	inRange := u.Op(core.OpAnd, core.Bool, u.at, u.compare("<=", lo, x, u.at), u.compare("<", x, hi, u.at))
	return u.Choose(core.F64, inRange, source.Span{}, func() operand { return x }, func() operand { return lo })
}

var clockBuiltins = []builtin{
	{"now", "() -> int ! {Clock}", effect(core.EffectNow)},
	{"sleep", "int -> () ! {Clock}", effect(core.EffectSleep)},
}

var fsBuiltins = []builtin{
	{"readFile", "string -> string ! {FS}", func(u *use) operand {
		contents := u.Effect(core.EffectReadFile, core.OptionOf(core.Text), u.at, u.args...)
		u.require(u.Is(contents, core.Some), u.at, "no_such_file", "`readFile` can't read the file")
		return u.Payload(contents, core.Some, 0)
	}},
	{"listDir", "string -> [string] ! {FS}", func(u *use) operand {
		u.require(u.Effect(core.EffectFileExists, core.Bool, u.at, u.args...), u.at, "no_such_file", "`listDir` can't find the folder")
		return u.Apply(listedNames, u.result, u.at, u.Effect(core.EffectListDir, core.Text, u.at, u.args...))
	}},
	{"appendFile", "(string, string) -> () ! {FS}", effect(core.EffectAppendFile)},
	{"fileExists", "string -> bool ! {FS}", effect(core.EffectFileExists)},
	{"writeFile", "(string, string) -> () ! {FS}", effect(core.EffectWriteFile)},
}

var listedNames = prim("listDir", func(args []value.Value) value.Value {
	var names []string
	for line := range strings.Lines(args[0].Text()) {
		names = append(names, strings.TrimRight(line, "/\n"))
	}
	slices.Sort(names)
	return texts(names)
})

// httpRequest gives any response that a server could.
func httpRequest(u *use) operand {
	response := *u.result.Variants[core.Ok].Fields[0].Type
	parts := &core.Type{Kind: core.KindRecord}
	for _, field := range response.Fields {
		if slices.Contains([]string{"body", "headers", "ok", "status"}, field.Name) {
			parts.Fields = append(parts.Fields, field)
		} else if field.Name != "bodyBytes" || field.Type.Name != "bytes" {
			d := u.diags.Errorf(source.CodeType, u.cause, "this takes a response to have a field `%s` that it doesn't have", field.Name)
			d.Hint = "it has `status`, `headers`, `body`, `bodyBytes: bytes` and `ok`"
			u.stop(d)
		}
	}
	// bodyBytes, if it is there, comes second. It follows from the body.
	extra := response.Fields[1 : 1+len(response.Fields)-len(parts.Fields)]
	response.Abstract = &core.Abstract{
		Parts: parts,
		Split: func(v value.Value) value.Value {
			return value.Of(slices.Delete(slices.Clone(v.Items()), 1, 1+len(extra))...)
		},
		Make: func(v value.Value) value.Value {
			body, headers, ok, status := v.Items()[0], v.Items()[1], v.Items()[2], v.Items()[3]
			if success := status.N/100 == 2; ok.Bool() && !success {
				status.N = 200
			} else if !ok.Bool() && (success || status.N < 100 || status.N > 999) {
				status.N = 404
			}
			if len(extra) == 0 {
				return value.Of(body, headers, ok, status)
			}
			return value.Of(body, bytesOf(core.Text.Decode(body)), headers, ok, status)
		},
	}
	result := *u.result
	result.Variants = []core.Variant{{Name: "Ok", Fields: []core.Field{{Type: &response}}}, u.result.Variants[core.Err]}
	return u.Outside(core.EffectAny, u.Func.Name, &result, u.at, u.args...).Dst
}
