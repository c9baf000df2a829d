package ailang

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A namedType is what a type's name stands for: typ, with arguments for params.
type namedType struct {
	params []*typ
	typ    *typ // nil for an alias that is yet to be expanded

	decl      *typeDecl
	module    *module
	expanding bool
	open      []*typ // the open records in an alias, of which each use gets its own
	invariant *valueDecl
}

func newParams(names []ident) []*typ {
	params := make([]*typ, len(names))
	for i, name := range names {
		params[i] = &typ{kind: kindParam, name: name.text}
	}
	return params
}

func (m *module) declareTypes() {
	var declared []*namedType
	for _, d := range m.tree.types {
		if m.restatesAmbient(d) {
			continue
		}
		named := &namedType{params: newParams(d.params), decl: d, module: m}
		if earlier := m.types[d.name.text]; earlier != nil && earlier.module == m {
			d.broken = m.duplicate(d.name, earlier.decl.name)
			earlier.decl.broken = d.broken
		}
		m.types[d.name.text] = named
		delete(m.renamed, d.name.text)
		declared = append(declared, named)
		m.names.Define(source.Symbol{Kind: source.SymbolType, Name: d.name.span, Extent: d.span, Detail: func() string { return m.file.Excerpt(d.span) }})
	}
	for _, named := range declared {
		m.shape(named)
	}
	seen := map[string]ident{}
	for _, named := range declared {
		if named.typ == nil {
			m.expand(named)
		} else if named.decl.alias == nil {
			m.declareConstructors(named, seen)
		}
		m.declareInvariant(named)
	}
}

// restatesAmbient reports whether d spells out Option or Result as they already
// are. The library's results then fit the file's own type.
func (m *module) restatesAmbient(d *typeDecl) bool {
	ambient := m.ambientTypes[d.name.text]
	if ambient == nil || d.broken != "" || d.constructors == nil || d.invariants != nil || len(d.params) != len(ambient.params) || len(d.constructors) != len(ambient.typ.data.constructors) {
		return false
	}
	sameField := func(written *typeExpr, field *typ) bool {
		return written.name.text == d.params[slices.Index(ambient.params, field)].text && written.args == nil
	}
	for _, c := range ambient.typ.data.constructors {
		same := func(written constructorDecl) bool {
			return written.name.text == c.name && slices.EqualFunc(written.fields, c.fields, sameField)
		}
		if !slices.ContainsFunc(d.constructors, same) {
			return false
		}
	}
	return true
}

// shape settles whether a declaration is an alias and, if not, makes its type.
func (m *module) shape(named *namedType) {
	d := named.decl
	if a := d.alias; a != nil && a.kind == kindData && a.args == nil && a.module.text == "" && isCapitalised(a.name.text) &&
		(a.name.text == d.name.text || m.typeNamed(a.name.text) == nil) &&
		!slices.ContainsFunc(d.params, func(param ident) bool { return param.text == a.name.text }) {
		d.alias, d.constructors = nil, []constructorDecl{{name: a.name}}
	}
	switch {
	case d.broken != "":
		named.typ = invalidType(dependsOn(d.name.text, d.broken))
	case d.alias == nil:
		named.typ = (&dataType{name: d.name.text, params: named.params, module: m, exported: d.exported}).at(named.params)
	}
}

// within resolves types that are written in a type's declaration. If any is
// faulty, all are invalid.
func (m *module) within(named *namedType, written ...*typeExpr) []*typ {
	c := m.newChecker(&valueDecl{})
	types := make([]*typ, len(written))
	c.run(func() {
		c.declareTypeParams(named.decl.params, named.params)
		for i, t := range written {
			types[i] = c.resolveType(t, nil)
		}
		if named.decl.alias != nil {
			named.open = c.open
			return
		}
		for _, v := range c.open { // a constructor's field has one type
			if v = v.resolve(); v.kind == kindVar {
				v.link = &typ{kind: kindRecord, labels: v.labels, written: v.written, args: v.args}
			}
		}
	})
	if reason := c.decl.broken; reason != "" {
		if c.faulty {
			reason = dependsOn(named.decl.name.text, reason)
		}
		return slices.Repeat([]*typ{invalidType(reason)}, len(written))
	}
	return types
}

func (m *module) expand(alias *namedType) {
	alias.expanding = true
	alias.typ = m.within(alias, alias.decl.alias)[0]
	alias.expanding = false
}

func (m *module) declareConstructors(named *namedType, seen map[string]ident) {
	data := named.typ.data
	for _, c := range named.decl.constructors {
		if data == nil {
			m.bind(c.name.text, unavailable(named.typ.name), named.decl.exported)
			continue
		}
		if earlier, twice := seen[c.name.text]; twice {
			reason := dependsOn(c.name.text, m.duplicate(c.name, earlier))
			m.bind(c.name.text, unavailable(reason), named.decl.exported)
			data.add(c.name.text, invalidType(reason))
			continue
		}
		k := data.add(c.name.text, m.within(named, c.fields...)...)
		k.decl, seen[c.name.text] = c, c.name
		m.bind(c.name.text, k, named.decl.exported)
		m.names.Define(source.Symbol{Kind: source.SymbolVariant, Name: c.name.span, Extent: c.name.span, Detail: k.detail})
	}
}

func (c *checker) declareTypeParams(names []ident, params []*typ) {
	c.distinct(names, "type parameter")
	for _, param := range params {
		c.typeParams[param.name] = param
	}
}

// distinct reports whether the names all differ, and an error if they don't.
func (c *checker) distinct(names []ident, what string) bool {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.text] && (name.text != "_" || what == "field") {
			c.errorf(source.CodeDuplicate, name.span, "the %s `%s` is given twice", what, name.text)
			return false
		}
		seen[name.text] = true
	}
	return true
}

// resolveType is the type that t spells. implicit, if set, makes a type for a
// one-letter name that nothing declares.
func (c *checker) resolveType(t *typeExpr, implicit func(name string) *typ) *typ {
	c.guard.Enter()
	defer c.guard.Leave()
	args := make([]*typ, len(t.args))
	for i, arg := range t.args {
		args[i] = c.resolveType(arg, implicit)
	}
	switch t.kind {
	case kindUnit:
		return unitType
	case kindData:
		return c.resolveName(t, args, implicit)
	case kindFunc:
		return &typ{kind: kindFunc, args: args, effects: fixedEffects(t.effects)}
	case kindRecord:
		if !c.distinct(t.labels, "field") {
			return c.invalid()
		}
		if t.open {
			return c.openRecord(t.name.text, recordOf(t.labels, args), t.span)
		}
		return recordOf(t.labels, args)
	}
	return &typ{kind: t.kind, args: args}
}

func (c *checker) resolveName(t *typeExpr, args []*typ, implicit func(string) *typ) *typ {
	named := c.lookUpType(t, implicit)
	t.named = named
	if named.typ.kind == kindInvalid {
		c.breakWith(named.typ.name)
		return named.typ
	}
	if len(args) != len(named.params) {
		c.errorf(source.CodeArity, t.span, "`%s` takes %s, not %d", t.name.text, plural(len(named.params), "type argument"), len(args))
		return c.invalid()
	}
	if len(args) == 0 && named.open == nil {
		return named.typ
	}
	open := c.freshAll(len(named.open))
	s := c.walkAt(t.span).substitute(slices.Concat(named.params, named.open), slices.Concat(args, open))
	for i, v := range named.open {
		open[i].allowed, open[i].labels, open[i].written, open[i].args = records, slices.Clone(v.labels), v.written, s.applyAll(v.args)
	}
	c.open = append(c.open, open...)
	return s.apply(named.typ)
}

func (c *checker) lookUpType(t *typeExpr, implicit func(string) *typ) *namedType {
	name := t.name.text
	if t.module.text != "" {
		return c.qualifiedType(t)
	}
	if param := c.typeParams[name]; param != nil {
		return &namedType{typ: param}
	}
	named := c.typeNamed(name)
	switch {
	case named == nil && scalars[name] != nil:
		return &namedType{typ: scalars[name]}
	case named == nil && (name == "list" || name == "List"):
		elem := &typ{kind: kindParam}
		return &namedType{params: []*typ{elem}, typ: listOf(elem)}
	case named == nil && implicit != nil && len(name) == 1 && !isCapitalised(name):
		return &namedType{typ: implicit(name)}
	case named == nil:
		c.undefinedType(t)
		return &namedType{typ: c.invalid()}
	case named.expanding:
		c.errorf(source.CodeUnsupported, t.span, "%s", notSupported("an alias that contains itself, as `"+name+"` does")).
			Hint = "a recursive type needs a constructor, as in `type Tree = Node({children: [Tree]})`"
		return &namedType{typ: c.invalid()}
	case named.typ == nil:
		c.expand(named)
	}
	c.noteUse(t.name, named)
	return named
}

func (c *checker) qualifiedType(t *typeExpr) *namedType {
	from := c.aliases[t.module.text]
	if from == nil {
		c.errorf(source.CodeUndefined, t.module.span, "there is no module `%s`", t.module.text).Hint = "name one with `import path as " + t.module.text + "`"
		return &namedType{typ: c.invalid()}
	}
	c.names.Use(t.module.span, from.alias.span)
	value, named := c.member(from, t.name)
	if named == nil {
		if reason := reasonIn(value); reason != "" {
			return &namedType{typ: invalidType(reason)}
		}
		c.errorf(source.CodeType, t.name.span, "`%s` is not a type", t.name.text)
		return &namedType{typ: c.invalid()}
	}
	return named
}

var unsupportedTypes = map[string]string{"char": "the `char` type", "Chan": concurrency, "Channel": concurrency}

func (c *checker) undefinedType(t *typeExpr) {
	name := t.name.text
	if reason := cmp.Or(reasonIn(c.values[name]), string(c.unlisted(name)), string(c.missingTypes)); reason != "" && isCapitalised(name) {
		c.breakWith(reason)
	} else if feature := unsupportedTypes[name]; feature != "" {
		c.errorf(source.CodeUnsupported, t.span, "%s", notSupported(feature))
	} else {
		c.errorf(source.CodeUndefined, t.span, "there is no type `%s`", name).Hint = c.didYouMean(name, func() []string {
			return slices.Concat(keysOf(c.types)(), keysOf(scalars)(), keysOf(c.typeParams)())
		})
	}
}
