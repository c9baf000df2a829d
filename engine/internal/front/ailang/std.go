package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A builtin is a function of the standard library.
type builtin struct {
	names     string // its spellings, with spaces between
	signature string // its type, as AILANG writes it
	emit      emitter
}

// A use is one call of a builtin.
type use struct {
	*frame
	args   []core.Operand
	result *core.Type
	at     source.Span
}

type (
	operand = core.Operand
	emitter func(u *use) operand
)

// ambient is the module whose names need no import.
const ambient = "std/prelude"

var modules = map[string]map[string]*builtin{
	ambient:      index(ambientBuiltins),
	"std/string": index(stringBuiltins),
	"std/list":   index(listBuiltins),
	"std/option": index(optionBuiltins),
	"std/result": index(resultBuiltins),
	"std/math":   index(mathBuiltins),
	"std/io":     index(ioBuiltins),
	"std/rand":   index(randBuiltins),
	"std/clock":  index(clockBuiltins),
	"std/fs":     index(fsBuiltins),
}

func index(builtins []builtin) map[string]*builtin {
	byName := map[string]*builtin{}
	for i, b := range builtins {
		for name := range strings.FieldsSeq(b.names) {
			byName[name] = &builtins[i]
		}
	}
	return byName
}

func modulePaths() []string { return slices.Sorted(slices.Values(keysOf(modules)())) }

// operation emits one core operation on the arguments.
func operation(op core.Op) emitter {
	return func(u *use) operand { return u.Op(op, u.result, u.at, u.args...) }
}

func primitive(p *core.Prim) emitter {
	return func(u *use) operand { return u.Apply(p, u.result, u.at, u.args...) }
}

func effect(kind core.EffectKind) emitter {
	return func(u *use) operand { return u.Effect(kind, u.result, u.at, u.args...) }
}

// ofOne and ofTwo pass the arguments to a routine of the shared library.
func ofOne(routine func(*core.Builder, operand, source.Span) *core.Var) emitter {
	return func(u *use) operand { return routine(u.Builder, u.args[0], u.at) }
}

func ofTwo(routine func(*core.Builder, operand, operand, source.Span) *core.Var) emitter {
	return func(u *use) operand { return routine(u.Builder, u.args[0], u.args[1], u.at) }
}

// flipped is emit for a function that takes its two arguments the other way round.
func flipped(emit emitter) emitter {
	return func(u *use) operand {
		u.args = []operand{u.args[1], u.args[0]}
		return emit(u)
	}
}

// require faults unless cond is true.
func (u *use) require(cond operand, code, message string) {
	u.Check(cond, &core.Site{Kind: core.SiteFault, Span: u.at, Code: code, Message: message})
}

func text(s string) core.Const { return core.StringConst(core.Text, s) }

var (
	intToFloat = builtin{"intToFloat", "int -> float", operation(core.OpToFloat)}
	floatToInt = builtin{"floatToInt", "float -> int", operation(core.OpToInt)}
)

var ambientBuiltins = []builtin{
	printlnBuiltin, intToFloat, floatToInt,
	{"show", "a -> string", show},
	{"unreachable", "string -> a", unreachable},
	{"_list_length", "[a] -> int", operation(core.OpLen)},
	{"_list_head", "[a] -> a", func(u *use) operand { return u.Index(u.args[0], integer(0), badIndex, u.at) }},
	{"_list_nth", "([a], int) -> a", func(u *use) operand { return u.Index(u.args[0], u.args[1], badIndex, u.at) }},
	{"_list_contains", "([a], a) -> bool", listContains},
	{"_list_extract", "([a], int, int) -> [a]", func(u *use) operand {
		return library.Take(u.Builder, library.Drop(u.Builder, u.args[0], u.args[1], u.at), u.args[2], u.at)
	}},
	{"_str_len", "string -> int", operation(core.OpCharLen)},
	{"_str_slice", "(string, int, int) -> string", substring},
	{"_str_find", "(string, string) -> int", findText},
	{"_str_startsWith", "(string, string) -> bool", ofTwo(library.StartsWith)},
	{"_str_endsWith", "(string, string) -> bool", ofTwo(library.EndsWith)},
	{"eq_String", "(string, string) -> bool", operation(core.OpEq)},
	{"concat_String", "(string, string) -> string", operation(core.OpConcat)},
}

const badIndex = "index_out_of_bounds"

func show(u *use) operand { return u.library.Show(u.Builder, style, u.args[0], u.at) }

func unreachable(u *use) operand {
	message := "reached code marked `unreachable`"
	if given, ok := u.args[0].(core.Const); ok && given.Value.Text() != "" {
		message += ": " + given.Value.Text()
	}
	u.require(core.False, "unreachable", message)
	// No run gets here, but the code needs a value of the right type.
	return u.Index(core.Const{Type: core.SeqOf(u.result)}, integer(0), "", source.Span{})
}

var mathBuiltins = []builtin{
	intToFloat, floatToInt,
	{"floor", "float -> float", primitive(library.Floor)},
	{"ceil", "float -> float", primitive(library.Ceil)},
	{"round", "float -> float", primitive(library.Round)},
	{"sqrt", "float -> float", primitive(library.Sqrt)},
	{"pow", "(float, float) -> float", primitive(library.Pow)},
	{"absFloat abs_Float", "float -> float", primitive(library.FloatAbs)},
	{"absInt abs_Int", "int -> int", ofOne(library.Abs)},
	{"minInt", "(int, int) -> int", func(u *use) operand { return library.Min(u.Builder, u.args[0], u.args[1]) }},
	{"maxInt", "(int, int) -> int", func(u *use) operand { return library.Max(u.Builder, u.args[0], u.args[1]) }},
	{"clampInt", "(int, int, int) -> int", func(u *use) operand { return library.Clamp(u.Builder, u.args[0], u.args[1], u.args[2]) }},
}
