package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// name resolves a use of a name, and gives its type.
func (c *checker) name(e *nameExpr) (t *typ) {
	if e.meaning == nil {
		e.meaning = c.lookUp(e.name, e.span)
	}
	w := c.walkAt(e.span)
	switch m := e.meaning.(type) {
	case *symbol:
		if m.generics == nil {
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
	case *builtin:
		t, _ = w.instantiate(c.builtinScheme(m), &effects{})
	case *valueDecl:
		t = c.useDecl(e, m)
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

// builtinScheme reads the signature of a library function.
func (m *module) builtinScheme(b *builtin) scheme {
	s, known := m.builtinSchemes[b]
	if known {
		return s
	}
	c := (&module{compilation: m.compilation, types: m.ambientTypes}).newChecker(&valueDecl{})
	p := &parser{compilation: m.compilation, tokens: lex(b.signature)}
	s.typ = c.resolveType(p.typeExpr(), func(name string) *typ {
		c.typeParams[name] = &typ{kind: kindParam, name: name}
		s.generics = append(s.generics, c.typeParams[name])
		return c.typeParams[name]
	})
	m.builtinSchemes[b] = s
	return s
}

func (c *checker) lookUp(name string, at source.Span) meaning {
	if s, found := c.locals.Lookup(name); found {
		return s
	}
	return c.lookUpGlobal(name, at)
}

var concurrencyNames = wordSet("spawn channel send recv select")

func (c *checker) lookUpGlobal(name string, at source.Span) meaning {
	if m := c.values[name]; m != nil {
		return m
	}
	switch reason := c.unlisted(name); {
	case name == "result":
		c.errorf(source.CodeContract, at, "`result` exists only in `ensures`")
	case reason != "":
		return reason
	case concurrencyNames[name]:
		c.errorf(source.CodeUnsupported, at, "%s", notSupported(concurrency))
	case isBuiltinName(name):
		c.errorf(source.CodeUnsupported, at, "%s", notSupported("the builtin `"+name+"`")).Hint = c.didYouMean(name, keysOf(modules[ambient]))
	case c.firstTime("undefined " + name):
		d := c.errorf(source.CodeUndefined, at, "`%s` is not defined", name)
		if d.Hint = importHint(name); d.Hint == "" || c.declared[name] {
			d.Hint = c.undefinedHint(name)
		} else {
			c.values[name] = unavailable(c.reasonOf(d)) // one import mends every use in the file
		}
	}
	return unavailable(c.decl.broken)
}

// isBuiltinName reports whether name has the form of AILANG's own builtins, such as `_str_upper`.
func isBuiltinName(name string) bool {
	rest, ok := strings.CutPrefix(name, "_")
	return ok && strings.Index(rest, "_") > 0
}

// importHint says which imports would bring in name, if any would.
func importHint(name string) string {
	var imports []string
	for _, path := range modulePaths() {
		if modules[path][name] != nil {
			imports = append(imports, "`import "+path+" ("+name+")`")
		}
	}
	if imports == nil {
		return ""
	}
	return "add " + strings.Join(imports, " or ")
}

func (c *checker) undefinedHint(name string) string {
	switch {
	case habits[name] != "":
		return habits[name]
	case name == "old":
		return "a parameter never changes, so its own name gives its value on entry"
	case c.declared[name] && c.effects.clause:
		return "a contract sees the parameters and `result`, and not the body's names"
	case c.declared[name]:
		return "the `" + name + "` above is out of scope here: a name lasts to the end of its block, arm or `let … in`"
	}
	return c.didYouMean(name, func() []string {
		return slices.Concat(keysOf(c.values)(), c.locals.Names(), []string{"true", "false"})
	})
}

// qualify turns the `List.map` that may open e into one name.
func (c *checker) qualify(e *postfix) {
	alias, isName := e.operand.(*nameExpr)
	if !isName || e.suffixes[0].label.text == "" {
		return
	}
	path, isAlias := c.aliases[alias.name]
	if _, hidden := c.locals.Lookup(alias.name); !isAlias || hidden {
		return
	}
	member := e.suffixes[0]
	e.operand = &nameExpr{node: member.node, name: alias.name + "." + member.label.text, meaning: c.member(path, member.label)}
	e.suffixes = e.suffixes[1:]
}
