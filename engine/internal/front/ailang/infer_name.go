package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// name resolves a use of a name, and gives its type.
func (c *checker) name(e *nameExpr) (t *typ) {
	if e.meaning == nil {
		e.meaning = c.lookUp(ident{e.name, e.span})
	}
	w := c.walkAt(e.span)
	switch m := e.meaning.(type) {
	case *symbol:
		if c.useLocal(e, m); m.generics == nil {
			return m.typ
		}
		t, e.typeArgs = w.instantiate(m.scheme, nil)
		return t
	case *constructor:
		fields, result := c.useConstructor(m, e.span)
		if len(fields) == 0 {
			return result
		}
		return funcOf(fields, result, &effects{})
	case *boundBuiltin:
		e.callbacks = &effects{}
		t, _ = w.instantiate(m.scheme(), e.callbacks)
	case *valueDecl:
		t = c.useDecl(e, m)
	case *unknown:
		if !e.called || c.effects.clause {
			return invalidType(m.reason)
		}
		if c.unknowns = true; c.decl.isFunction() && (len(c.decl.typ.effects.names) > 0 || c.decl.test != notTest) {
			c.flow(&effects{fixed: true, names: []string{unknownEffects}}, c.effects, e.span)
		}
		return c.fresh()
	case unavailable:
		return invalidType(string(m))
	}
	return widenable(t)
}

// widenable lets a named function stand beside one with more effects, as in a list of both.
func widenable(t *typ) *typ {
	if t = t.resolve(); t.kind != kindFunc || !t.effects.fixed {
		return t
	}
	return &typ{kind: kindFunc, args: t.args, effects: &effects{names: slices.Clone(t.effects.names)}}
}

func (c *checker) useConstructor(k *constructor, at source.Span) (fields []*typ, result *typ) {
	args := c.freshAll(len(k.of.params))
	return c.walkAt(at).substitute(k.of.params, args).applyAll(k.fields), k.of.at(args)
}

func (c *checker) lookUp(name ident) meaning {
	s, found := c.locals.Lookup(name.text)
	if !found {
		return c.lookUpGlobal(name)
	}
	if s.number <= c.oldFrom && !s.quantified {
		return c.onEntry(name)
	}
	if !isMadeUp(name.text) {
		c.noteUse(name, s)
	}
	return s
}

var concurrencyNames = wordSet("spawn channel send recv select")

func (c *checker) lookUpGlobal(id ident) meaning {
	name, at := id.text, id.span
	if m := c.valueNamed(name); m != nil {
		c.noteUse(id, m)
		return m
	}
	switch reason := c.unlisted(name); {
	case name == "result":
		c.errorf(source.CodeContract, at, "`result` exists only in `ensures`")
	case reason != "" && isCapitalised(name):
		return reason
	case reason != "":
		return &unknown{name, string(reason)}
	case concurrencyNames[name]:
		c.errorf(source.CodeUnsupported, at, "%s", notSupported(concurrency))
	case isBuiltinName(name):
		d := c.diags.Warnf(source.CodeMissingImport, at, "proviso doesn't have the builtin `%s`", name)
		d.Hint = c.didYouMean(name, keysOf(c.standard(prelude).values))
		c.values[name] = &unknown{name, c.reasonOf(d)}
		return c.values[name]
	case c.firstTime("undefined " + name):
		d := c.errorf(source.CodeUndefined, at, "`%s` is not defined", name)
		if d.Hint = c.importHint(name); d.Hint == "" || c.declared[name] {
			d.Hint = c.undefinedHint(name)
		} else {
			c.unimported[name] = unavailable(c.reasonOf(d)) // one import mends every use in the file
		}
	}
	return unavailable(c.decl.broken)
}

// valueNamed is the top-level meaning of a name, or nil.
func (c *checker) valueNamed(name string) meaning {
	m := c.values[name]
	if _, isBuiltin := m.(*boundBuiltin); name == "length" && (m == nil || isBuiltin && c.renamed[name].IsZero()) &&
		(c.spec != nil || c.decl.ghost || c.decl.test != notTest) {
		return c.standard(prelude).values[anyLength]
	}
	if m != nil {
		return m
	}
	if k := c.loadedConstructor(name); k != nil {
		return k
	}
	return c.unimported[name]
}

// isBuiltinName reports whether name has the form of AILANG's own builtins, such as `_str_upper`.
func isBuiltinName(name string) bool {
	rest, ok := strings.CutPrefix(name, "_")
	return ok && strings.Index(rest, "_") > 0
}

// importHint says which imports would bring in name, if any would.
func (c *compilation) importHint(name string) string {
	var imports []string
	for _, path := range standardPaths() {
		if c.standard(path).exports[name] != nil {
			imports = append(imports, "`import "+path+" ("+name+")`")
		}
	}
	const mostOffered = 3
	if imports == nil {
		return ""
	}
	return "add " + strings.Join(imports[:min(len(imports), mostOffered)], " or ")
}

func (c *checker) undefinedHint(name string) string {
	switch {
	case habits[name] != "":
		return habits[name]
	case name == "old":
		return "`old(e)` belongs in a specification"
	case c.declared[name] && c.effects.clause:
		return "a contract sees the parameters and `result`, and not the body's names"
	case c.declared[name]:
		return "the `" + name + "` above is out of scope here: a name lasts to the end of its block, arm or `let … in`"
	}
	return c.didYouMean(name, func() []string {
		return slices.Concat(keysOf(c.values)(), c.locals.Names(), []string{"true", "false", "assert"})
	})
}

// qualify turns the `List.map` that may open e into one name.
func (c *checker) qualify(e *postfix) {
	alias, isName := e.operand.(*nameExpr)
	if !isName || e.suffixes[0].label.text == "" {
		return
	}
	from := c.aliases[alias.name]
	if _, hidden := c.locals.Lookup(alias.name); from == nil || hidden {
		return
	}
	c.names.Use(alias.span, from.alias.span)
	member := e.suffixes[0]
	value, _ := c.member(from, member.label)
	if value == nil {
		value = unavailable(c.reasonOf(c.errorf(source.CodeType, member.label.span, "`%s` is a type, not a value", member.label.text)))
	}
	e.operand = &nameExpr{node: member.node, name: alias.name + "." + member.label.text, meaning: value}
	e.suffixes = e.suffixes[1:]
}

// noteUse tells an editor what a name means. It is a meaning or a *namedType.
func (m *module) noteUse(name ident, of any) {
	if m.names == nil {
		return
	}
	if renamed, ok := m.renamed[name.text]; ok {
		if _, local := of.(*symbol); !local {
			m.names.Use(name.span, renamed)
			return
		}
	}
	m.noteOriginal(name, of)
}

// noteOriginal is noteUse for a name as its own module spells it.
func (m *module) noteOriginal(name ident, of any) {
	var definition source.Span
	var detail func() string
	switch of := of.(type) {
	case *symbol:
		definition, detail = of.name.span, of.typ.String
	case *valueDecl:
		definition, detail = of.name.span, of.detail
	case *constructor:
		definition, detail = of.decl.name.span, of.detail
	case *boundBuiltin:
		detail = func() string { return of.signature }
	case *namedType:
		if of.decl != nil {
			definition = of.decl.name.span
		}
	}
	if !definition.IsZero() {
		m.names.Use(name.span, definition)
	} else if detail != nil {
		m.names.Describe(name.span, detail)
	}
}

func (d *valueDecl) detail() string {
	if d.typ == nil {
		return ""
	}
	return d.typ.String()
}

func (k *constructor) detail() string {
	if k.fields == nil {
		return k.of.at(k.of.params).String()
	}
	return funcOf(k.fields, k.of.at(k.of.params), &effects{}).String()
}
