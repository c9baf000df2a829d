package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A specification is a clause, an assertion or a commented statement that is being checked.
type specification struct{ namesGhost bool }

// specifying runs work on code that may have no effects, and may name ghosts. It reports whether it did.
func (c *checker) specifying(work func()) (namesGhost bool) {
	outer, outerEffects := c.spec, c.effects
	if c.effects = (&effects{fixed: true, clause: true}); outer == nil {
		c.spec = &specification{}
	}
	work()
	namesGhost = c.spec.namesGhost
	c.spec, c.effects = outer, outerEffects
	return namesGhost
}

// contract checks the clauses of a function, whose parameters are in scope.
func (c *checker) contract() {
	d := c.decl
	d.result = &symbol{scheme: scheme{typ: d.typ.result()}}
	withResult := func(work func()) {
		c.scoped(d.span, func() {
			c.symbols++
			d.result.number, d.result.used = c.symbols, false
			c.locals.Declare("result", d.result)
			work()
		})
	}
	for _, clause := range d.clauses {
		if clause.kind == core.SiteEnsures {
			withResult(func() { c.condition(clause) })
		} else {
			c.condition(clause)
		}
	}
	for _, use := range d.uses {
		withResult(func() { c.lemmaUse(use) })
		use.atExit = d.result.used
	}
	if m := d.measure; m != nil {
		m.hint = c.specifying(func() {
			for _, part := range m.parts {
				c.typeOf(part)
			}
		}) || m.hint
	}
}

// condition checks a clause or an assertion. One within a specification is part of that, and no hint of its own.
func (c *checker) condition(e *clause) {
	nested := c.spec != nil
	namesGhost := c.specifying(func() { c.check(e.condition, boolType) })
	e.hint = !nested && (e.hint || namesGhost)
}

// isHintItself reports whether a commented statement is an `assert` or a `use`, which sees to its own rules.
func (s *statement) isHintItself() bool {
	switch s.value.(type) {
	case *assertion, *lemmaUse:
		return s.pattern == nil
	}
	return false
}

func (c *checker) ghostStatement(s *statement) {
	if s.isHintItself() {
		c.typeOf(s.value)
		return
	}
	c.specifying(func() {
		if s.pattern == nil { // `let … in`
			c.typeOf(s.value)
			return
		}
		c.let(s, nil, nil)
		for _, name := range boundNames(s.pattern) {
			if local, found := c.locals.Lookup(name); found {
				local.ghost = true
			}
		}
	})
}

func boundNames(p *pattern) (names []string) {
	for pending := []*pattern{p}; len(pending) > 0; pending = pending[1:] {
		if q := pending[0]; q != nil {
			if pending = append(append(pending, q.parts...), q.rest); q.kind == patternName {
				names = append(names, q.name.text)
			}
		}
	}
	return names
}

func (c *checker) useLocal(e *nameExpr, s *symbol) {
	s.used = true
	c.noteWholeUse(e, s)
	switch {
	case !s.ghost:
	case c.spec != nil && s.lambdas < c.lambdas:
		// The lambda is real code, so what it captures must exist in a real run.
		c.errorf(source.CodeContract, e.span, "a lambda can't read the ghost variable `%s` from outside it", e.name).Hint = "declare it inside the lambda"
	default:
		c.useGhost(e)
	}
}

// useGhost checks a use of something that a comment declares.
func (c *checker) useGhost(e *nameExpr) {
	if c.spec != nil {
		c.spec.namesGhost = true
	} else if !c.decl.ghost {
		c.errorf(source.CodeContract, e.span, "`%s` is declared in a comment, so only a specification may use it", e.name).
			Hint = "remove the `--@` from its declaration, or give it another name"
	}
}

func (c *checker) lemmaUse(e *lemmaUse) {
	c.specifying(func() { c.typeOf(e.call) })
	name, _ := e.call.operand.(*nameExpr)
	if name != nil && reasonIn(name.meaning) != "" {
		return
	}
	var lemma *valueDecl
	if name != nil && len(e.call.suffixes) == 1 {
		lemma, _ = name.meaning.(*valueDecl)
	}
	if lemma == nil || !lemma.isFunction() || lemma.module.isLibrary() {
		c.errorf(source.CodeContract, e.call.span, "`use` needs a call of a lemma").Hint = "a lemma is a top-level function with an `ensures`, and no effects"
	} else if lemma.broken == "" && lemma.invariants == nil && !slices.ContainsFunc(lemma.clauses, func(c *clause) bool { return c.kind == core.SiteEnsures }) {
		c.diags.Warnf(source.CodeContract, name.span, "`%s` has no `ensures`, so this `use` gives nothing", name.name)
	}
}

func (c *checker) quantifier(e *quantifier) *typ {
	t := intType
	if e.collection != nil {
		t = c.elementOf(e.collection)
	} else {
		c.check(e.lo, intType)
		c.check(e.hi, intType)
	}
	outer := c.effects
	c.effects = &effects{fixed: true, clause: true}
	c.scoped(e.span, func() {
		e.symbol = c.declareLocal(e.variable, t, source.SymbolVariable)
		e.symbol.quantified = true
		c.check(e.body, boolType)
	})
	c.effects = outer
	return boolType
}

func (c *checker) elementOf(collection expr) *typ {
	t, elem := c.typeOf(collection), c.fresh()
	if t.kind == kindData && t.data.native != nil && len(t.args) == 1 {
		return t.args[0]
	}
	if !c.walkAt(spanOf(collection)).unify(listOf(elem), t) {
		c.errorf(source.CodeType, spanOf(collection), "expected a list, an array or a set, found %s", describe(t)).
			Hint = "`chars(s)` lists a string's characters, and `keys(m)` a map's keys"
		return c.invalid()
	}
	return elem
}

// unwrapOld turns the `old(x)` that may open e into an oldExpr.
func (c *checker) unwrapOld(e *postfix, name *nameExpr) {
	_, hidden := c.locals.Lookup("old")
	if call := e.suffixes[0]; name.name == "old" && len(call.args) == 1 && !hidden && c.values["old"] == nil && (c.spec != nil || c.decl.ghost) {
		e.operand, e.suffixes = &oldExpr{call.node, call.args[0]}, e.suffixes[1:]
	}
}

// old checks `old(e)`. Nothing ever changes, so all it does is reach a parameter that a `let` hides.
func (c *checker) old(e *oldExpr) *typ {
	outer := c.oldFrom
	c.oldFrom = c.symbols
	t := c.typeOf(e.inner)
	c.oldFrom = outer
	return t
}

// onEntry is the meaning, inside `old`, of a name declared outside it.
func (c *checker) onEntry(name ident) meaning {
	if c.decl.isFunction() {
		for _, param := range c.decl.signature.params {
			if param.name.text == name.text {
				c.noteUse(name, param.symbol)
				return param.symbol
			}
		}
	}
	c.errorf(source.CodeContract, name.span, "`%s` has no value on entry, so `old` can't read it", name.text).Hint = "`old` reads parameters, and the variables of quantifiers"
	return unavailable(c.decl.broken)
}
