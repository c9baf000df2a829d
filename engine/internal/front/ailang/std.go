package ailang

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// sources holds the part of the standard library that is written in AILANG. There,
//
//   - code must end, and never fail, on all arguments that meet its requires;
//   - a requires is checked at the reader's call, as the fault that its annotation names;
//   - an ensures is a Fact, which the prover trusts and the tests check;
//   - an extern function is an emitter in natives or, if it has none, an effect that gives any value.
//
//go:embed std
var sources embed.FS

// A builtin is a function of the standard library whose code is emitted at each call.
type builtin struct {
	names     string // its spellings, with commas between
	signature string // its type, as AILANG writes it
	emit      emitter
}

// A boundBuiltin is a builtin as one compilation sees it.
type boundBuiltin struct {
	*builtin
	module *module
	known  scheme
}

// A use is one call of a builtin.
type use struct {
	*frame
	args   []core.Operand
	result *core.Type
	at     source.Span
	pure   bool // any function among args has no effects
}

type (
	operand = core.Operand
	emitter func(u *use) operand
)

func (u *use) run(emit emitter) operand {
	x := emit(u)
	if x.TypeOf() != u.result {
		x = u.Op(core.OpMove, u.result, u.at, x) // the library's own copy of a type lacks its names
	}
	return x
}

// prelude is the module whose names need no import.
const prelude = "std/prelude"

// anyLength is what `length` means in a specification or a test, unless the file gives it a meaning of its own.
const anyLength = "length of either"

func builtinsOf(path string) []builtin {
	switch strings.TrimPrefix(path, "std/") {
	case "prelude":
		return preludeBuiltins
	case "string":
		return stringBuiltins
	case "list":
		return listBuiltins
	case "option":
		return optionBuiltins
	case "result":
		return resultBuiltins
	case "math":
		return mathBuiltins
	case "io":
		return ioBuiltins
	case "rand":
		return randBuiltins
	case "clock":
		return clockBuiltins
	case "fs":
		return fsBuiltins
	}
	return nil
}

// standardPaths lists the library's modules, the most used first.
func standardPaths() []string {
	paths := strings.Fields("std/list std/string std/option std/result std/math std/io std/rand std/clock")
	entries, _ := fs.ReadDir(sources, "std") // it is embedded, so it can be read
	for _, entry := range entries {
		if path := "std/" + strings.TrimSuffix(entry.Name(), ".ail"); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// standard is the library's module at path, or nil. It is compiled on first use.
func (c *compilation) standard(path string) *module {
	if m := c.std[path]; m != nil || !strings.HasPrefix(path, "std/") {
		return m
	}
	text, err := sources.ReadFile(path + ".ail")
	builtins := builtinsOf(path)
	if err != nil && builtins == nil {
		return nil
	}
	m := c.libraryModule(string(text))
	m.tree.path, c.std[path] = path, m
	for i := range builtins {
		b := &boundBuiltin{builtin: &builtins[i], module: m}
		for name := range strings.SplitSeq(b.names, ", ") {
			m.bind(name, b, name != anyLength)
		}
	}
	m.checkLibrary(len(text))
	return m
}

// libraryModule parses library code, and loads what it imports.
func (c *compilation) libraryModule(text string) *module {
	m := c.newModule(nil, parse(c, lexLibrary(text)))
	for _, d := range m.tree.imports {
		d.target = c.standard(d.path.text)
	}
	if text != "" {
		maps.Copy(m.values, c.standard(prelude).exports)
	}
	return m
}

// checkLibrary declares and infers library code, on a budget of its own.
func (m *module) checkLibrary(textLength int) {
	defer func(outer budget) { m.budget = outer }(m.budget)
	if m.refuel(textLength); m.tree.path == prelude {
		for _, name := range []string{"Option", "Result"} {
			for _, k := range m.ambientTypes[name].typ.data.constructors {
				m.bind(k.name, k, true)
			}
		}
	}
	m.declare()
	m.inferAll()
}

// scheme reads a builtin's signature. A callback with no row may have any effects, which its caller then has.
func (b *boundBuiltin) scheme() scheme {
	if b.known.typ != nil {
		return b.known
	}
	c := b.module.newChecker(&valueDecl{})
	p := &parser{compilation: c.compilation, tokens: lexLibrary(b.signature)}
	t := c.resolveType(p.typeExpr(), func(name string) *typ {
		if c.typeParams[name] = (&typ{kind: kindParam, name: name}); b.names == anyLength {
			c.typeParams[name] = &typ{kind: kindVar, allowed: appendable}
		}
		b.known.generics = append(b.known.generics, c.typeParams[name])
		return c.typeParams[name]
	})
	c.walkAt(source.Span{}).openCallbacks(t)
	b.known.typ = t
	return b.known
}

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

func text(s string) core.Const { return core.StringConst(core.Text, s) }

var (
	intToFloat = builtin{"intToFloat", "int -> float", operation(core.OpToFloat)}
	floatToInt = builtin{"floatToInt", "float -> int", operation(core.OpToInt)}
)

var preludeBuiltins = []builtin{
	printlnBuiltin, intToFloat, floatToInt,
	{"show", "a -> string", show},
	{"permutation", "([a], [a]) -> bool", func(u *use) operand {
		return u.Op(core.OpPermutation, core.Bool, u.at, u.comparable(u.args[0], u.at), u.comparable(u.args[1], u.at))
	}},
	{anyLength, "a -> int", func(u *use) operand {
		if u.args[0].TypeOf().Kind == core.KindString {
			return operation(core.OpCharLen)(u)
		}
		return operation(core.OpLen)(u)
	}},
	{"_io_print", "string -> () ! {IO}", effect(core.EffectPrint)},
	{"_io_println", printlnBuiltin.signature, printlnBuiltin.emit},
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
	u.require(core.False, u.at, "unreachable", message)
	return u.unreached(u.result)
}

var mathBuiltins = []builtin{
	intToFloat, floatToInt,
	{"floor", "float -> float", primitive(library.Floor)},
	{"ceil", "float -> float", primitive(library.Ceil)},
	{"round", "float -> float", primitive(library.Round)},
	{"sqrt", "float -> float", primitive(library.Sqrt)},
	{"pow", "(float, float) -> float", primitive(library.Pow)},
	{"sin", "float -> float", primitive(library.Sin)},
	{"cos", "float -> float", primitive(library.Cos)},
	{"tan", "float -> float", primitive(library.Tan)},
	{"asin", "float -> float", primitive(library.Asin)},
	{"acos", "float -> float", primitive(library.Acos)},
	{"atan", "float -> float", primitive(library.Atan)},
	{"atan2", "(float, float) -> float", primitive(library.Atan2)},
	{"exp", "float -> float", primitive(library.Exp)},
	{"log", "float -> float", primitive(library.Log)},
	{"log10", "float -> float", primitive(library.Log10)},
	{"bitwiseOr", "(int, int) -> int", operation(core.OpBitOr)},
	{"absFloat, abs_Float", "float -> float", primitive(library.FloatAbs)},
	{"absInt, abs_Int", "int -> int", ofOne(library.Abs)},
	{"minInt", "(int, int) -> int", func(u *use) operand { return library.Min(u.Builder, u.args[0], u.args[1]) }},
	{"maxInt", "(int, int) -> int", func(u *use) operand { return library.Max(u.Builder, u.args[0], u.args[1]) }},
	{"clampInt", "(int, int, int) -> int", func(u *use) operand { return library.Clamp(u.Builder, u.args[0], u.args[1], u.args[2]) }},
}
