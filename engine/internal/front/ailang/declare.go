package ailang

import (
	"fmt"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A meaning is what a name stands for: a *symbol, *valueDecl, *constructor,
// *boundBuiltin, *unknown or unavailable.
type meaning any

// A symbol is a parameter or local name.
type symbol struct {
	scheme
	name    ident
	number  int // counts up as a declaration's symbols are declared
	lambdas int // how many are around it
	ghost   bool
	// quantified marks a quantifier's variable, and used one that has been read.
	quantified, used bool
}

// An unknown is a function from a module that we lack. A call of it gives any
// value, if the code around it settles the type.
type unknown struct{ name, reason string }

// unavailable is the meaning of a name whose fault has been reported. It is the
// reason why each user is broken.
type unavailable string

// reasonIn is why a name can't be used freely, or "" if it can.
func reasonIn(m meaning) string {
	switch m := m.(type) {
	case *unknown:
		return m.reason
	case unavailable:
		return string(m)
	}
	return ""
}

// A module is a file, or a part of the standard library, and its top-level names.
type module struct {
	*compilation
	file *source.File // nil in the library
	tree *tree
	loading

	values        map[string]meaning
	types         map[string]*namedType
	exports       map[string]meaning
	exportedTypes map[string]*namedType
	aliases       map[string]*importDecl
	renamed       map[string]source.Span // the names that an import's `as` gives
	unimported    map[string]meaning     // library names that have been reported as undefined
	// An import that we lack may bring in names that it doesn't list. These are the
	// reasons to give for any undefined name, a capitalised one, and a type.
	anyName, anyConstructor, missingTypes unavailable

	invariants []*valueDecl
	unfinished []*valueDecl // see infer
	started    int
}

func (c *compilation) newModule(file *source.File, t *tree) *module {
	return &module{
		compilation: c, file: file, tree: t,
		values: map[string]meaning{}, types: maps.Clone(c.ambientTypes),
		exports: map[string]meaning{}, exportedTypes: map[string]*namedType{},
		aliases: map[string]*importDecl{}, renamed: map[string]source.Span{}, unimported: map[string]meaning{},
	}
}

func (m *module) isLibrary() bool { return m.file == nil }

// check declares and infers a file, once its imports have been.
func (m *module) check() {
	mark := m.diags.Len()
	m.refuel(len(m.file.Text))
	maps.Copy(m.values, m.standard(prelude).exports)
	m.declare()
	m.inferAll()
	m.noteErrors(mark)
}

// declare gives every top-level name its meaning. Later steps hide earlier ones.
func (m *module) declare() {
	m.declareImports()
	m.declareLost()
	m.declareTypes()
	m.deriveCodecs()
	m.declareValues()
	for _, d := range m.tree.types {
		if d.exported {
			m.exportType(d)
		}
	}
}

func (m *module) exportType(d *typeDecl) {
	named := m.types[d.name.text]
	if m.exportedTypes[d.name.text] = named; named.decl == nil { // it restates Option or Result
		for _, k := range named.typ.data.constructors {
			m.exports[k.name] = k
		}
	}
}

func (m *module) bind(name string, to meaning, exported bool) {
	m.values[name] = to
	delete(m.renamed, name)
	if exported {
		m.exports[name] = to
	}
}

// declareLost stands in for the names of declarations that didn't parse.
func (m *module) declareLost() {
	for _, lost := range m.tree.lost {
		if lost.hides || m.values[lost.name] == nil {
			m.values[lost.name] = unavailable(lost.reason)
		}
	}
}

func (m *module) declareValues() {
	first := map[string]*valueDecl{}
	for _, d := range m.tree.values {
		kind := source.SymbolConstant
		if d.isFunction() {
			kind = source.SymbolFunction
		}
		m.names.Define(source.Symbol{Kind: kind, Name: d.name.span, Extent: d.span, Detail: d.detail})
		if earlier := first[d.name.text]; earlier != nil {
			// Neither is usable, since we can't tell which one a use means.
			reason := m.duplicate(d.name, earlier.name)
			d.broken, earlier.broken = reason, reason
			m.bind(d.name.text, unavailable(dependsOn(d.name.text, reason)), d.exported || earlier.exported)
		} else if d.name.text != "_" {
			first[d.name.text] = d
			m.bind(d.name.text, d, d.exported)
		}
	}
}

// duplicate reports a second declaration of a name, and returns the reason.
func (m *module) duplicate(name, earlier ident) string {
	d := m.diags.Errorf(source.CodeDuplicate, name.span, "`%s` is declared twice", name.text)
	d.Hint = fmt.Sprintf("the first is on line %d", m.line(earlier.span))
	return m.reasonOf(d)
}

func dependsOn(name, reason string) string { return fmt.Sprintf("depends on `%s`: %s", name, reason) }

// dependsOnDecl is dependsOn for a broken declaration, which may be in another file.
func (m *module) dependsOnDecl(d *valueDecl) string {
	if d.module == m || d.module.isLibrary() {
		return dependsOn(d.name.text, d.broken)
	}
	return fmt.Sprintf("depends on `%s` in %s: %s", d.name.text, d.module.file.Path, d.broken)
}

// keysOf gives a map's keys on demand, in no order.
func keysOf[V any](table map[string]V) func() []string {
	return func() []string { return slices.Collect(maps.Keys(table)) }
}
