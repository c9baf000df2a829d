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
	expanding bool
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
		named := &namedType{params: newParams(d.params), decl: d}
		if earlier := m.types[d.name.text]; earlier != nil && earlier.decl != nil {
			d.broken = m.duplicate(d.name, earlier.decl.name)
			earlier.decl.broken = d.broken
		}
		m.types[d.name.text] = named
		declared = append(declared, named)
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
	}
}

// restatesAmbient reports whether d spells out Option or Result as they already
// are. The library's results then fit the file's own type.
func (m *module) restatesAmbient(d *typeDecl) bool {
	ambient := m.ambientTypes[d.name.text]
	if ambient == nil || d.broken != "" || len(d.params) != len(ambient.params) || len(d.constructors) != len(ambient.typ.data.constructors) {
		return false
	}
	sameField := func(written *typeExpr, field *typ) bool {
		return written.name == d.params[slices.Index(ambient.params, field)].text && written.args == nil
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
	if a := d.alias; a != nil && a.args == nil && isCapitalised(a.name) && (a.name == d.name.text || m.types[a.name] == nil) &&
		!slices.ContainsFunc(d.params, func(param ident) bool { return param.text == a.name }) {
		d.alias, d.constructors = nil, []constructorDecl{{name: ident{a.name, a.span}}}
	}
	switch {
	case d.broken != "":
		named.typ = invalidType(dependsOn(d.name.text, d.broken))
	case d.alias == nil:
		named.typ = (&dataType{name: d.name.text, params: named.params}).at(named.params)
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
			m.values[c.name.text] = unavailable(named.typ.name)
			continue
		}
		if earlier, twice := seen[c.name.text]; twice {
			reason := dependsOn(c.name.text, m.duplicate(c.name, earlier))
			m.values[c.name.text] = unavailable(reason)
			data.add(c.name.text, invalidType(reason))
			continue
		}
		data.add(c.name.text, m.within(named, c.fields...)...)
		seen[c.name.text], m.values[c.name.text] = c.name, data.constructors[len(data.constructors)-1]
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
		return recordOf(t.labels, args)
	}
	return &typ{kind: t.kind, args: args}
}

func (c *checker) resolveName(t *typeExpr, args []*typ, implicit func(string) *typ) *typ {
	named := c.lookUpType(t, implicit)
	if named.typ.kind == kindInvalid {
		c.breakWith(named.typ.name)
		return named.typ
	}
	if len(args) != len(named.params) {
		c.errorf(source.CodeArity, t.span, "`%s` takes %s, not %d", t.name, plural(len(named.params), "type argument"), len(args))
		return c.invalid()
	}
	if len(args) == 0 {
		return named.typ
	}
	return c.walkAt(t.span).substitute(named.params, args).apply(named.typ)
}

func (c *checker) lookUpType(t *typeExpr, implicit func(string) *typ) *namedType {
	if param := c.typeParams[t.name]; param != nil {
		return &namedType{typ: param}
	}
	named := c.types[t.name]
	switch {
	case named == nil && scalars[t.name] != nil:
		return &namedType{typ: scalars[t.name]}
	case named == nil && (t.name == "list" || t.name == "List"):
		elem := &typ{kind: kindParam}
		return &namedType{params: []*typ{elem}, typ: listOf(elem)}
	case named == nil && implicit != nil && len(t.name) == 1 && !isCapitalised(t.name):
		return &namedType{typ: implicit(t.name)}
	case named == nil:
		c.undefinedType(t)
		return &namedType{typ: c.invalid()}
	case named.expanding:
		c.errorf(source.CodeUnsupported, t.span, "%s", notSupported("an alias that contains itself, as `"+t.name+"` does")).
			Hint = "a recursive type needs a constructor, as in `type Tree = Node({children: [Tree]})`"
		return &namedType{typ: c.invalid()}
	case named.typ == nil:
		c.expand(named)
	}
	return named
}

var unsupportedTypes = map[string]string{"bytes": "the `bytes` type", "Array": "arrays", "array": "arrays", "char": "the `char` type", "Chan": concurrency, "Channel": concurrency}

func (c *checker) undefinedType(t *typeExpr) {
	lost, _ := c.values[t.name].(unavailable)
	if reason := cmp.Or(lost, c.unlisted(t.name)); reason != "" && isCapitalised(t.name) {
		c.breakWith(string(reason))
	} else if feature := unsupportedTypes[t.name]; feature != "" {
		c.errorf(source.CodeUnsupported, t.span, "%s", notSupported(feature))
	} else {
		c.errorf(source.CodeUndefined, t.span, "there is no type `%s`", t.name).Hint = c.didYouMean(t.name, func() []string {
			return slices.Concat(keysOf(c.types)(), keysOf(scalars)(), keysOf(c.typeParams)())
		})
	}
}
