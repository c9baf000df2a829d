package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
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
	{"randInt rand_int", "(int, int) -> int ! {Rand}", func(u *use) operand {
		u.require(u.Op(core.OpLe, core.Bool, u.at, u.args...), "empty_range", "the low end of `randInt`'s range is above the high end")
		return effect(core.EffectRandomInt)(u)
	}},
	{"randFloat rand_float", "(float, float) -> float ! {Rand}", randFloat},
	{"randBool rand_bool", "() -> bool ! {Rand}", func(u *use) operand {
		return u.Op(core.OpEq, core.Bool, u.at, u.Effect(core.EffectRandomInt, core.I64, u.at, integer(0), integer(1)), integer(1))
	}},
	{"randSeed rand_seed", "int -> () ! {Rand}", effect(core.EffectSeed)},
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
		u.require(u.Is(contents, core.Some), "no_such_file", "`readFile` can't read the file")
		return u.Payload(contents, core.Some, 0)
	}},
	{"fileExists", "string -> bool ! {FS}", effect(core.EffectFileExists)},
	{"writeFile", "(string, string) -> () ! {FS}", effect(core.EffectWriteFile)},
}
