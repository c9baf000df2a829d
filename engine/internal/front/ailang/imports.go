package ailang

import (
	"cmp"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// declareImports takes bare imports first, so that a listed name hides theirs.
func (m *module) declareImports() {
	for _, d := range m.tree.imports {
		if m.checkTarget(d); d.bare {
			m.importAll(d)
		}
	}
	for _, d := range m.tree.imports {
		if d.alias.text != "" {
			m.aliases[d.alias.text] = d
			m.names.Define(source.Symbol{Kind: source.SymbolModule, Name: d.alias.span, Detail: func() string { return d.path.text }})
		}
		if d.target == nil {
			m.missingTypes = unavailable(m.lacking(d))
		}
		for _, n := range d.names {
			m.importName(d, n)
		}
	}
}

func (m *module) importAll(d *importDecl) {
	if d.target == nil {
		m.anyName = unavailable(m.lacking(d))
		return
	}
	maps.Copy(m.values, d.target.exports)
	maps.Copy(m.types, d.target.exportedTypes)
	if d.exported {
		maps.Copy(m.exports, d.target.exports)
		maps.Copy(m.exportedTypes, d.target.exportedTypes)
	}
}

func (m *module) importName(d *importDecl, n importedName) {
	name := n.as.text
	value, named := m.member(d, n.name)
	if reason := reasonIn(value); reason != "" && isCapitalised(name) {
		named, m.anyConstructor = &namedType{typ: invalidType(reason)}, unavailable(reason)
	}
	if value != nil {
		m.bind(name, value, d.exported)
	}
	if named != nil {
		if m.types[name] = named; d.exported {
			m.exportedTypes[name] = named
		}
	}
	if n.as != n.name {
		kind := source.SymbolFunction
		if isCapitalised(name) {
			kind = source.SymbolType
		}
		m.renamed[name] = n.as.span
		m.names.Define(source.Symbol{Kind: kind, Name: n.as.span, Detail: func() string { return d.path.text + "." + n.name.text }})
	}
}

// lacking is why the names of an import with no target are of no use.
func (m *module) lacking(d *importDecl) string {
	return cmp.Or(d.failure, m.reason(d.path.span, "needs the module `"+d.path.text+"`, which proviso can't find"))
}

// member is what a name means in an imported module: a value, a type or both.
func (m *module) member(from *importDecl, name ident) (meaning, *namedType) {
	target := from.target
	if target == nil {
		if from.failure != "" || isCapitalised(name.text) {
			return unavailable(m.lacking(from)), nil
		}
		return &unknown{name.text, m.lacking(from)}, nil
	}
	value, named := target.exports[name.text], target.exportedTypes[name.text]
	if target.isLibrary() && value == nil && named == nil && isCapitalised(name.text) {
		value, named = m.standard(prelude).exports[name.text], m.ambientTypes[name.text]
	}
	switch {
	case named != nil:
		m.noteOriginal(name, named)
	case value != nil:
		m.noteOriginal(name, value)
	default:
		return m.noMember(from, name), nil
	}
	return value, named
}

// noMember reports a name that a module doesn't export.
func (m *module) noMember(from *importDecl, name ident) meaning {
	target := from.target
	similar := m.didYouMean(name.text, func() []string { return slices.Concat(keysOf(target.exports)(), keysOf(target.exportedTypes)()) })
	if target.isLibrary() {
		warning := m.diags.Warnf(source.CodeMissingImport, name.span, "proviso doesn't have `%s` from `%s`", name.text, from.path.text)
		if warning.Hint = cmp.Or(similar, unknownCalls); isCapitalised(name.text) {
			return unavailable(m.reasonOf(warning))
		}
		return &unknown{name.text, m.reasonOf(warning)}
	}
	if slices.ContainsFunc(target.tree.lost, func(lost lostName) bool { return lost.name == name.text }) {
		return unavailable(m.reason(name.span, "`"+name.text+"` is in a part of "+target.file.Path+" that has an error"))
	}
	d := m.diags.Errorf(source.CodeUndefined, name.span, "`%s` has no `%s`", from.path.text, name.text)
	if d.Hint = similar; target.declares(name.text) {
		d.Message, d.Hint = "`"+from.path.text+"` doesn't export `"+name.text+"`", "add `export` to its declaration in "+target.file.Path
	}
	return unavailable(m.reasonOf(d))
}

const unknownCalls = "a call of it gives any value; where the type of that isn't settled, the caller is left unverified"

func (m *module) declares(name string) bool {
	switch v := m.values[name].(type) {
	case *valueDecl:
		return v.module == m
	case *constructor:
		return v.of.module == m
	}
	return m.types[name] != nil && m.types[name].module == m
}

// unlisted is why an undefined name may belong to an import that we lack, or "".
func (m *module) unlisted(name string) unavailable {
	if m.anyName == "" && isCapitalised(name) {
		return m.anyConstructor
	}
	return m.anyName
}

// loaded yields the modules that m imports, directly or not, the nearest first.
func (m *module) loaded(yield func(*module) bool) {
	seen := map[*module]bool{nil: true}
	for queue := []*module{m}; len(queue) > 0; queue = queue[1:] {
		for _, d := range queue[0].tree.imports {
			if seen[d.target] {
				continue
			}
			if seen[d.target], queue = true, append(queue, d.target); !yield(d.target) {
				return
			}
		}
	}
}

// typeNamed is the type of a name, or nil. Real files name a loaded module's types without listing them.
func (m *module) typeNamed(name string) *namedType {
	if m.types[name] != nil || !isCapitalised(name) || name == "List" {
		return m.types[name]
	}
	for other := range m.loaded {
		if named := other.exportedTypes[name]; named != nil {
			m.types[name] = named
			break
		}
	}
	return m.types[name]
}

// loadedConstructor is a constructor that a loaded module exports and m doesn't list, or nil.
func (m *module) loadedConstructor(name string) *constructor {
	if !isCapitalised(name) {
		return nil
	}
	for other := range m.loaded {
		if k, ok := other.exports[name].(*constructor); ok {
			m.values[name] = k
			return k
		}
	}
	return nil
}
