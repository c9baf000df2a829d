package ingle

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A module is one file, with the names that it declares.
type module struct {
	*compiler
	file    *source.File
	syntax  *fileSyntax
	builtin bool            // the prelude or a standard module, whose code has no spans and can't fail
	std     *standardModule // nil for any other
	spending

	imports    map[string]*module // by alias
	aliases    map[string]source.Span
	types      map[string]*namedType
	restated   map[string]*typeDecl // the file's own copies of Option and Result
	variants   map[string]*variant
	constants  map[string]*constant
	functions  map[string]*function // free ones, C's too
	namedTypes []*namedType         // in source order
	declared   []*function          // methods too, in source order
}

// lacking stands for each standard module that we don't have.
var lacking = &module{syntax: &fileSyntax{}}

func (c *compiler) newModule(file *source.File, syntax *fileSyntax) *module {
	m := &module{
		compiler: c, file: file, syntax: syntax, builtin: file.Base == libraryBase,
		imports: map[string]*module{}, aliases: map[string]source.Span{}, types: map[string]*namedType{}, restated: map[string]*typeDecl{},
		variants: map[string]*variant{}, constants: map[string]*constant{}, functions: map[string]*function{},
	}
	c.modules = append(c.modules, m)
	return m
}

func (c *compiler) moduleOf(file *source.File) *module {
	if c.parsed[file] == nil {
		c.parsed[file] = newParser(file, c.diags).parseFile()
	}
	if c.byFile[file] == nil {
		c.byFile[file] = c.newModule(file, c.parsed[file])
	}
	return c.byFile[file]
}

// loadModules reads the roots, and each file that they lead to, once.
func (c *compiler) loadModules() {
	c.prelude = c.libraryModule("", prelude)
	for _, root := range c.project.Roots {
		c.moduleOf(root)
	}
	for i := 0; i < len(c.modules); i++ {
		for _, d := range c.modules[i].syntax.imports {
			c.modules[i].declareImport(d)
		}
	}
}

func (m *module) declareImport(d *importDecl) {
	x, alias := m.newContext(d.path.at), d.alias.text
	var imported *module
	if name, standard := strings.CutPrefix(d.path.text, "std/"); standard {
		imported = x.importStandard(name, d.path.at)
	} else {
		imported = x.importFile(d.path)
	}
	if earlier := m.imports[alias]; earlier != nil && earlier != imported && x.broken == "" {
		x.duplicate("import", d.alias)
	}
	if x.broken != "" {
		imported = &module{file: m.file, syntax: &fileSyntax{abandoned: x.broken}}
	}
	m.imports[alias], m.aliases[alias] = imported, d.alias.at
	x.define(source.SymbolModule, d.alias, d.path.at.To(d.alias.at), func() string { return d.path.text })
}

func (x *context) importFile(path ident) *module {
	file, err := x.project.Import(x.file, path.text+".ig")
	if err == nil {
		x.names.Use(path.at, file.Start())
		return x.moduleOf(file)
	}
	diagnostic := x.errorf(source.CodeImport, path.at, "%s", err)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
	case strings.HasSuffix(path.text, ".ig"):
		diagnostic.Hint = "leave out the `.ig`"
	case standardModules[path.text] != nil:
		diagnostic.Hint = "did you mean `std/" + path.text + "`?"
	default:
		diagnostic.Hint = "the path starts from the folder of this file"
	}
	return nil
}

// warnOfBrokenImports tells each file of the first error in a file that it imports, since its report shows only its own.
func (c *compiler) warnOfBrokenImports() {
	first := map[*source.File]source.Diagnostic{}
	for _, d := range slices.Backward(c.diags.Sorted()) {
		if !d.Warning {
			first[c.project.Files.File(d.Span.Start)] = d
		}
	}
	for _, m := range c.modules {
		for _, d := range m.syntax.imports {
			file := m.imports[d.alias.text].file
			if fault, found := first[file]; found && file != m.file {
				c.diags.Warnf(source.CodeImport, d.path.at, "%s has an error: %s", file.Path, reasonOf(file, &fault)).
					Hint = "only what depends on it goes unverified"
			}
		}
	}
}

// reachable lists m and the files that its imports lead to.
func (m *module) reachable() []*module {
	found, seen := []*module{m}, map[*module]bool{m: true}
	for i := 0; i < len(found); i++ {
		for _, d := range found[i].syntax.imports {
			if next := found[i].imports[d.alias.text]; !seen[next] {
				seen[next], found = true, append(found, next)
			}
		}
	}
	return found
}

// function is the free function that m declares under a name, or nil.
func (m *module) function(name string) *function {
	if m.std != nil && m.std.natives[name] != nil {
		return m.nativeFunction(m.std.natives[name])
	}
	return m.functions[name]
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }

// imported is the usable module of that alias, or nil.
func (x *context) imported(alias ident) *module {
	m := x.imports[alias.text]
	if m == nil {
		x.undefined("module", alias).Hint = x.suggest(alias.text, maps.Keys(x.imports))
		return nil
	}
	x.refer(alias, x.aliases[alias.text], nil)
	if !x.usable(alias.text, m.syntax.abandoned) {
		return nil
	}
	return m
}

// reach reports whether a name that another module may declare can be used here.
func (x *context) reach(from *module, what string, name ident, declared bool) bool {
	switch {
	case declared && isPrivate(name.text) && from != x.module:
		x.errorf(source.CodeUndefined, name.at, "`%s` is private to %s", name.text, from.file.Path).Hint = "a name that starts with `_` stays in its own file"
	case declared:
		return true
	case from == lacking:
		x.errorf(source.CodeUnsupported, name.at, "`%s` is in a module that proviso lacks", name.text)
	case x.usableFrom(from, name.text, from.syntax.unread[name.text]):
		var natives map[string]*native
		if from.std != nil {
			natives = from.std.natives
		}
		x.errorf(source.CodeUndefined, name.at, "`%s` has no %s `%s`", from.file.Path, what, name.text).
			Hint = x.suggest(name.text, maps.Keys(from.functions), maps.Keys(natives), maps.Keys(from.constants), maps.Keys(from.types), maps.Keys(from.variants))
	}
	return false
}

// importedType is the type of that name in a module. It is nil after an error, and if the module is.
func (x *context) importedType(from *module, name ident) *namedType {
	if from == nil {
		return nil
	}
	decl := from.types[name.text]
	if from.restated[name.text] != nil {
		decl = x.prelude.types[name.text]
	}
	if !x.reach(from, "type", name, decl != nil) {
		return nil
	}
	return decl
}

// qualifyHint offers the alias under which an imported module declares name.
func (m *module) qualifyHint(name string) string {
	for _, d := range m.syntax.imports {
		from := m.imports[d.alias.text]
		if !isPrivate(name) && (from.types[name] != nil || from.function(name) != nil || from.constants[name] != nil || from.variants[name] != nil) {
			return "did you mean `" + d.alias.text + "." + name + "`?"
		}
	}
	return ""
}

// importedConstant is the constant that e names, as in `m.LIMIT`, or nil.
func (f *body) importedConstant(e *chain) *constant {
	alias, named := e.head.(*ident)
	if !named || len(e.suffixes) > 1 || e.suffixes[0].kind != suffixField || f.imports[alias.text] == nil || f.findLocal(alias.text) != nil {
		return nil
	}
	return f.imports[alias.text].constants[e.suffixes[0].name.text]
}

// moduleMember lowers what a chain that starts with an alias names, and says how many suffixes that took.
func (f *body) moduleMember(alias ident, suffixes []*suffix, callOf func(int) call) (v val, taken int) {
	from, c, called := f.imported(alias), callOf(0), suffixes[0].kind == suffixMethod
	if from == nil {
		return f.abandon(c), 1
	}
	name := c.name.text
	if from == lacking {
		return f.unknownCall(alias.text+"."+name, c), 1
	}
	fn, k, decl, variant := from.function(name), from.constants[name], from.types[name], from.variants[name]
	what := "name"
	if called {
		what = "function"
	}
	switch {
	case !f.reach(from, what, c.name, fn != nil || k != nil || decl != nil || variant != nil):
	case fn != nil && called:
		return f.callFunction(fn, c), 1
	case fn != nil:
		f.referToFunction(c.name, fn)
		return f.functionValue(fn, c.want, c.at), 1
	case k != nil && !called:
		return f.constant(from, c.name, c.want, c.at), 1
	case decl != nil && decl.kind == kindEnum && !called && len(suffixes) > 1 && suffixes[1].selects():
		f.referToType(c.name, decl)
		return f.qualifiedVariant(decl, callOf(1)), 2
	case variant != nil:
		return f.construct(variant, c), 1
	case decl != nil && decl.kind == kindNewtype && called:
		return f.wrap(decl, c), 1
	default:
		hint := ""
		if decl != nil {
			hint = constructionHints[decl.kind]
		}
		f.errorf(source.CodeType, c.name.at, "`%s.%s` is not a %s", alias.text, name, cmp.Or(strings.TrimPrefix(what, "name"), "value")).Hint = hint
	}
	return f.abandon(c), 1
}
