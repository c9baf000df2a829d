package ailang

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A meaning is what a name stands for: a *symbol, *valueDecl, *constructor,
// *builtin or unavailable.
type meaning any

// A symbol is a parameter or local name.
type symbol struct{ scheme }

// unavailable is the meaning of a name whose fault has been reported. It is the
// reason why each user is broken.
type unavailable string

// A module is the top-level names of a file.
type module struct {
	*compilation
	tree    *tree
	values  map[string]meaning
	types   map[string]*namedType
	aliases map[string]ident // the path of each module imported with `as`
	// An import that we lack may bring in names that it doesn't list. These are
	// the reasons to give for any undefined name, and for a capitalised one.
	anyName, anyConstructor unavailable

	builtinSchemes map[*builtin]scheme
	ambientTypes   map[string]*namedType
	tests          []*valueDecl
	unfinished     []*valueDecl // see infer
	started        int
}

// declare gives every top-level name its meaning. Later steps hide earlier ones.
func declare(c *compilation, t *tree) *module {
	m := &module{
		compilation: c, tree: t,
		values: map[string]meaning{}, types: map[string]*namedType{}, aliases: map[string]ident{},
		builtinSchemes: map[*builtin]scheme{}, ambientTypes: map[string]*namedType{},
	}
	m.declareAmbient()
	m.declareImports()
	m.declareLost()
	m.declareTypes()
	m.declareValues()
	return m
}

func (m *module) declareAmbient() {
	for name, b := range modules[ambient] {
		m.values[name] = b
	}
	a, e := &typ{kind: kindParam, name: "a"}, &typ{kind: kindParam, name: "e"}
	// The order of the constructors is that of core.OptionOf and core.ResultOf.
	option, result := &dataType{name: "Option", params: []*typ{a}}, &dataType{name: "Result", params: []*typ{a, e}}
	option.add("None")
	option.add("Some", a)
	result.add("Ok", a)
	result.add("Err", e)
	for _, data := range []*dataType{option, result} {
		named := &namedType{params: data.params, typ: data.at(data.params)}
		m.types[data.name], m.ambientTypes[data.name] = named, named
		for _, c := range data.constructors {
			m.values[c.name] = c
		}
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
		if earlier := first[d.name.text]; earlier != nil {
			// Neither is usable, since we can't tell which one a use means.
			reason := m.duplicate(d.name, earlier.name)
			d.broken, earlier.broken = reason, reason
			m.values[d.name.text] = unavailable(dependsOn(d.name.text, reason))
		} else if d.name.text != "_" {
			first[d.name.text], m.values[d.name.text] = d, d
		}
	}
}

// duplicate reports a second declaration of a name, and returns the reason.
func (m *module) duplicate(name, earlier ident) string {
	d := m.diags.Errorf(source.CodeDuplicate, name.span, "`%s` is declared twice", name.text)
	d.Hint = fmt.Sprintf("the first is on line %d", m.file.Line(earlier.span.Start))
	return m.reasonOf(d)
}

func dependsOn(name, reason string) string { return fmt.Sprintf("depends on `%s`: %s", name, reason) }

// declareImports takes bare imports first, so that a listed name hides theirs.
func (m *module) declareImports() {
	for _, d := range m.tree.imports {
		if d.bare {
			for name, b := range modules[d.path.text] {
				m.values[name] = b
			}
		}
	}
	for _, d := range m.tree.imports {
		if d.alias != "" {
			m.aliases[d.alias] = d.path
		}
		if modules[d.path.text] == nil {
			m.importMissing(d)
			continue
		}
		for _, n := range d.names {
			if named := m.ambientTypes[n.name.text]; named != nil {
				m.types[n.as.text] = named
			} else {
				m.values[n.as.text] = m.member(d.path, n.name)
			}
		}
	}
}

func (m *module) lacking(path ident) unavailable {
	return unavailable(m.reason(path.span, "needs the module `"+path.text+"`, which proviso doesn't have"))
}

func (m *module) importMissing(d *importDecl) {
	warning := m.diags.Warnf(source.CodeMissingImport, d.path.span, "proviso doesn't have the module `%s`", d.path.text)
	if warning.Hint = m.didYouMean(d.path.text, modulePaths); warning.Hint == "" {
		warning.Hint = "functions that use it are left unverified; to check them, paste what they need into this file"
	}
	reason := m.lacking(d.path)
	if d.bare {
		m.anyName = reason
	}
	for _, n := range d.names {
		m.values[n.as.text] = reason
		if isCapitalised(n.as.text) {
			m.types[n.as.text] = &namedType{typ: invalidType(string(reason))}
			m.anyConstructor = reason
		}
	}
}

// member is the meaning of a name in the module at path.
func (m *module) member(path, name ident) meaning {
	members := modules[path.text]
	if members == nil {
		return m.lacking(path)
	}
	if b := members[name.text]; b != nil {
		return b
	}
	for _, ambientType := range []string{"Option", "Result"} {
		constructors := m.ambientTypes[ambientType].typ.data.constructors
		if i := slices.IndexFunc(constructors, func(c *constructor) bool { return c.name == name.text }); i >= 0 {
			return constructors[i]
		}
	}
	warning := m.diags.Warnf(source.CodeMissingImport, name.span, "proviso doesn't have `%s` from `%s`", name.text, path.text)
	if warning.Hint = m.didYouMean(name.text, keysOf(members)); warning.Hint == "" {
		warning.Hint = "functions that use it are left unverified"
	}
	return unavailable(m.reasonOf(warning))
}

// unlisted is why an undefined name may belong to an import that we lack, or "".
func (m *module) unlisted(name string) unavailable {
	if m.anyName == "" && isCapitalised(name) {
		return m.anyConstructor
	}
	return m.anyName
}

// keysOf gives a map's keys on demand, in no order.
func keysOf[V any](table map[string]V) func() []string {
	return func() []string {
		keys := make([]string, 0, len(table))
		for key := range table {
			keys = append(keys, key)
		}
		return keys
	}
}
