package calor

import (
	"fmt"
	"path"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A unit is one file and what it declares.
type unit struct {
	*compiler
	file      *source.File
	module    *module
	functions map[string][]*function // more than one if the name is overloaded
	types     map[string]*typeDecl
	heirs     map[string][]*classDecl // the classes that name each as a base
	declared  []*function             // those that are reported on, in source order
	folder    *folder                 // nil until a name is sought outside the file

	isIncluded  bool
	suggestions int
}

// A typeDecl is a name for a type: an enum, a class with its instances, a delegate or a refinement.
type typeDecl struct {
	unit       *unit
	name       name
	enum       *enum
	class      *classDecl
	instances  map[string]*class
	opaque     []*core.Type // the class's own type parameters
	delegate   *funcDecl
	refinement *refinementDecl
	resolving  bool
}

// unit reads a file, once.
func (c *compiler) unit(file *source.File) *unit {
	if u := c.units[file]; u != nil {
		return u
	}
	u := &unit{
		compiler: c, file: file, module: parse(file, c.allDiags),
		functions: map[string][]*function{}, types: map[string]*typeDecl{}, heirs: map[string][]*classDecl{},
	}
	c.units[file] = u
	for _, decl := range u.module.enums {
		u.addType(&typeDecl{name: decl.name, enum: u.declareEnum(decl)}, decl.span)
	}
	for _, decl := range u.module.classes {
		u.addType(&typeDecl{name: decl.name, class: decl, opaque: u.opaqueTypes(decl.typeParams), instances: map[string]*class{}}, decl.span)
		decl.selfLinked = !decl.isValue() && slices.ContainsFunc(decl.fields, func(f *fieldDecl) bool { return !f.static && f.typ.text == decl.name.text })
		for _, base := range decl.bases {
			_, bare, _ := cutLast(base.text)
			u.heirs[bare] = append(u.heirs[bare], decl)
		}
	}
	for _, decl := range u.module.delegates {
		u.addType(&typeDecl{name: decl.name, delegate: decl}, decl.span)
	}
	for _, decl := range u.module.refinements {
		u.addType(&typeDecl{name: decl.name, refinement: decl}, decl.span)
	}
	for _, decl := range u.module.functions {
		name := decl.name.text
		u.functions[name] = append(u.functions[name], newFunction(setting{unit: u}, decl, len(u.functions[name])))
	}
	return u
}

func (u *unit) addType(t *typeDecl, extent source.Span) {
	t.unit = u
	u.names.Define(source.Symbol{Kind: source.SymbolType, Name: t.name.span, Extent: extent})
	first := u.types[t.name.text]
	if first == nil {
		u.types[t.name.text] = t
		return
	}
	problem := problemf(source.CodeDuplicate, t.name.span, "`%s` is declared twice", t.name.text)
	report(u.allDiags, problem)
	u.module.refused[t.name.text] = problem
}

// include makes all of a file's functions part of the program, since any may be a lemma.
func (u *unit) include() {
	if u.isIncluded {
		return
	}
	u.isIncluded, u.included = true, append(u.included, u)
	u.queue = append(u.queue, newTask(u, u.declareAll))
}

func (u *unit) declareAll(*function) {
	for _, overloads := range u.functions {
		u.declared = append(u.declared, overloads...)
	}
	for _, decl := range u.module.classes {
		t := u.types[decl.name.text]
		if t.class != decl {
			continue
		}
		k := t.instance(t.opaque)
		k.checkInvariants()
		for _, constructor := range k.methods[constructorName] {
			constructor.require() // even the one that isn't written, which holds the fields' initial values
		}
		for _, f := range k.members {
			if !f.decl.abstract {
				u.declared = append(u.declared, f)
			} else {
				f.sign()
			}
		}
	}
	slices.SortFunc(u.declared, func(a, b *function) int { return a.Span.Start - b.Span.Start })
	for i, f := range u.declared {
		if f.ID == "" {
			f.ID = fmt.Sprintf("f%03d", i+1)
		}
		f.require()
	}
}

// main is the function or static method `Main` that takes nothing, or only the command line.
func (u *unit) main() *core.Func {
	for _, f := range u.declared {
		switch {
		case f.decl.name.text != "Main" || f.takesThis() || f.Ghost:
		case len(f.decl.params) == 0:
			return f.Func
		case len(f.Params) == 1 && spell(f.Params[0].Type) == "[str]":
			return f.withCommandLine()
		}
	}
	return nil
}

func (f *function) withCommandLine() *core.Func {
	start := core.NewFunc(f.Name, core.RoleLocal, f.Result.Type)
	b := core.NewBuilder(start)
	b.Body(func() {
		args := f.arrayOf(b, b.Effect(core.EffectArgs, core.SeqOf(str), f.NameSpan), f.Params[0].Type, f.NameSpan)
		b.Return(b.Call(f.Func, f.NameSpan, args), nowhere)
	})
	return start
}

// A folder indexes what the Calor files that stand together offer each other.
type folder struct {
	modules   map[string][]*unit
	functions map[string][]*unit
	types     map[string][]*unit
}

// neighbours reads the rest of u's folder. A file that can't be read offers nothing.
func (u *unit) neighbours() *folder {
	if u.folder != nil {
		return u.folder
	}
	siblings, key := u.project.Siblings(u.file, dialect.Calor), path.Dir(u.project.Name(u.file))
	if u.folder = u.folders[key]; u.folder != nil {
		return u.folder
	}
	u.folder = &folder{modules: map[string][]*unit{}, functions: map[string][]*unit{}, types: map[string][]*unit{}}
	u.folders[key] = u.folder
	seen := map[*source.File]bool{}
	for _, name := range siblings {
		if file, err := u.project.Open(u.file, name); err == nil && !seen[file] {
			seen[file] = true
			u.folder.add(u.unit(file))
		}
	}
	return u.folder
}

func (d *folder) add(u *unit) {
	d.modules[u.module.name.text] = append(d.modules[u.module.name.text], u)
	for name := range u.functions {
		d.functions[name] = append(d.functions[name], u)
	}
	for name := range u.types {
		d.types[name] = append(d.types[name], u)
	}
}

// offering lists the other files, of those given, that a qualifier allows. An empty one allows all.
func (u *unit) offering(candidates []*unit, qualifier string) []*unit {
	return slices.DeleteFunc(slices.Clone(candidates), func(other *unit) bool { return other == u || !other.answersTo(qualifier) })
}

// answersTo reports whether a qualifier is made of the names of u's module and namespaces.
func (u *unit) answersTo(qualifier string) bool {
	return qualifier == "" || !slices.ContainsFunc(name{text: qualifier}.parts(), func(part name) bool { return !u.module.namespaces[part.text] })
}

// dependOnFile notes that u uses what another file declares.
func (u *unit) dependOnFile(other *unit) {
	_, _ = u.project.Open(u.file, u.project.Name(other.file)) // it has been read, so this only records the need
	other.include()
}

// findFunctions gives the overloads of a module's function, by its bare or qualified name.
// It gives none and true if it has reported why the name can't be used.
func (f *function) findFunctions(n name) (overloads []*function, found bool) {
	qualifier, bare, _ := cutLast(n.text)
	if own := f.functions[n.text]; own != nil {
		return own, true
	} else if own := f.functions[bare]; own != nil && f.answersTo(qualifier) {
		return own, true
	}
	holders := f.offering(f.neighbours().functions[bare], qualifier)
	hidden := func(g *function) bool { return !g.decl.visible }
	sharing := slices.DeleteFunc(slices.Clone(holders), func(u *unit) bool { return !slices.ContainsFunc(u.functions[bare], not(hidden)) })
	switch {
	case len(holders) == 0:
		return nil, false
	case len(sharing) == 0:
		f.fail(withHint(problemf(source.CodeUndefined, n.span, "`%s` is private to %s", bare, holders[0].file.Path), "declare it there as `§F{id:"+bare+":pub}`"))
	case len(sharing) > 1:
		f.fail(ambiguity(n, sharing))
	default:
		f.dependOnFile(sharing[0])
		return slices.DeleteFunc(slices.Clone(sharing[0].functions[bare]), hidden), true
	}
	return nil, true
}

func not[T any](test func(T) bool) func(T) bool { return func(x T) bool { return !test(x) } }

func ambiguity(n name, holders []*unit) *source.Diagnostic {
	problem := problemf(source.CodeDuplicate, n.span, "`%s` is declared in both %s and %s", n.text, holders[0].file.Path, holders[1].file.Path)
	if _, bare, _ := cutLast(n.text); holders[0].module.name.text != holders[1].module.name.text {
		problem.Hint = "name its module, as in `" + holders[0].module.name.text + "." + bare + "`"
	}
	return problem
}

// findType gives the declaration of a type by its bare or qualified name. It gives
// nil and true if the name can't be used, and f is broken.
func (f *function) findType(n name) (t *typeDecl, found bool) {
	qualifier, bare, _ := cutLast(n.text)
	if _, outer, _ := cutLast(qualifier); f.types[outer] != nil && f.types[outer].class != nil && f.types[bare] != nil {
		qualifier = "" // a nested type
	}
	home := f.unit
	if f.types[bare] == nil && f.module.refused[bare] == nil || !f.answersTo(qualifier) {
		switch holders := f.offering(f.neighbours().types[bare], qualifier); len(holders) {
		case 0:
			return nil, false
		case 1:
			home = holders[0]
			f.dependOnFile(home)
		default:
			f.fail(ambiguity(n, holders))
			return nil, true
		}
	}
	if problem := home.module.refused[bare]; problem != nil {
		f.dependOn(home, bare, home.reason(problem))
		return nil, true
	}
	f.names.Use(n.last().span, home.types[bare].name.span)
	return home.types[bare], true
}
