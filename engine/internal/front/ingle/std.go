package ingle

import (
	"embed"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A standard module is Ingle text in std/, functions lowered in Go, or both. Its text is
// library code: it has no spans, and is taken never to fail and always to end.
type standardModule struct {
	natives map[string]*native
	// table names the struct of the text that is a Map or a Set, and methods are its own.
	table   string
	methods map[string]*native
	// wellFormed has, for a struct whose fields must agree, what makes them.
	wellFormed map[string]func(value.Value) value.Value
}

//go:embed std/*.ig
var standardTexts embed.FS

var standardModules map[string]*standardModule

// The table is filled here because lowering refers back to it.
func init() {
	standardModules = map[string]*standardModule{
		"string": {natives: stringFunctions}, "list": {natives: listFunctions},
		"map": {table: "Map", methods: mapMethods()}, "set": {table: "Set", methods: setMethods()},
		"slotmap": {wellFormed: map[string]func(value.Value) value.Value{"SlotMap": wellFormedSlotMap}},
		"json":    {natives: jsonFunctions}, "encoding": {natives: encodingFunctions}, "sha256": {natives: sha256Functions},
		"diff": {}, "html": {natives: htmlFunctions}, "markdown": {}, "highlight": {}, "sse": {},
		"time": {natives: timeFunctions}, "fs": {natives: fsFunctions}, "proc": {natives: procFunctions}, "http": {natives: httpFunctions},
	}
}

// lackingModules are Ingle's other standard modules.
var lackingModules = wordSet("draw ui flare layout http_server sqlite")

// prelude puts the variants in the order that the core expects.
const prelude = `
enum Option<T> { None  Some(value: T) }
enum Result<T, E> { Ok(value: T)  Err(error: E) }
interface Hash { fn hash(self) -> int }
interface Eq { fn eq(self, other: Self) -> bool }
interface Show { fn show(self) -> string }`

// libraryBase is the Base of a file that is in no file set, and so gives zero spans.
const libraryBase = -1

func libraryFile(text string) *source.File {
	file := source.NewFile("", text)
	file.Base = libraryBase
	return file
}

func (c *compiler) libraryModule(path, text string) *module {
	file := libraryFile(text)
	file.Path = path
	return c.newModule(file, newParser(file, c.diags).parseFile())
}

func (x *context) importStandard(name string, at source.Span) *module {
	std := standardModules[name]
	if std == nil {
		known := slices.AppendSeq(slices.Collect(maps.Keys(standardModules)), maps.Keys(lackingModules))
		if hint := check.KeywordHint(name, known...); hint != "" {
			x.errorf(source.CodeImport, at, "there is no standard module `%s`", name).Hint = hint
			return nil
		}
		x.diags.Warnf(source.CodeMissingImport, at, "proviso lacks `std/%s`, so a call into it may give any value", name).
			Hint = "a proof covers every value; a run stops where it needs one"
		return lacking
	}
	if x.standard[name] == nil {
		text, _ := standardTexts.ReadFile("std/" + name + ".ig") // a module may have none
		x.standard[name] = x.libraryModule("std/"+name, string(text))
		x.standard[name].std = std
	}
	return x.standard[name]
}

// Our style sheet is not Ingle's, so it is a primitive: no proof rests on its text.
var htmlFunctions = nativesOf(false, map[string]lowering{
	"_style() -> string": apply(&core.Prim{Name: "the style of html.page", Eval: func([]value.Value) value.Value {
		return value.String("main{max-width:45em;margin:auto;font-family:sans-serif}")
	}}),
})

// The modules that reach the operating system. But for the time, we never perform
// their calls: each gives any value of its type.
var (
	timeFunctions = nativesOf(false, map[string]lowering{
		"now() -> int": func(f *body, u use) core.Operand {
			return f.b.Divide(core.OpDiv, f.b.Effect(core.EffectNow, core.I64, u.at), integer(1000), "", nowhere)
		},
	})
	fsFunctions = nativesOf(false, map[string]lowering{
		"mkdir(path: string) -> int":  zeroIfDone("fs.mkdir"),
		"remove(path: string) -> int": zeroIfDone("fs.remove"),
	})
	procFunctions = nativesOf(false, map[string]lowering{
		"run(command: string) -> Run":     anyValue("proc.run"),
		"run_argv(argv: [string]) -> Run": anyValue("proc.run_argv"),
	})
	httpFunctions = nativesOf(false, map[string]lowering{
		"get(url: string, headers: string) -> string":                anyValue("http.get"),
		"post(url: string, headers: string, body: string) -> string": anyValue("http.post"),
		"open(url: string, headers: string, body: string) -> Ptr":    anyValue("http.open"),
		"next(stream: Ptr) -> string":                                anyValue("http.next"),
		"status(stream: Ptr) -> int":                                 anyValue("http.status"),
		"close(move stream: Ptr) -> int":                             anyValue("http.close"),
	})
)

func anyValue(name string) lowering {
	return func(f *body, u use) core.Operand {
		return f.b.Outside(core.EffectAny, name, u.result, u.at, u.args...).Dst
	}
}

func zeroIfDone(name string) lowering {
	return func(f *body, u use) core.Operand {
		return library.Clamp(f.b, anyValue(name)(f, u), integer(-1), integer(0))
	}
}
