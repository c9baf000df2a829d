package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// inference is what is known of a top-level declaration's type.
type inference struct {
	scheme
	checker *checker
	// annotated is set if the signature gives the whole type, so that uses need not wait for the body.
	annotated bool
	// The numbers of Tarjan's algorithm. order is 0 until the body is first looked at.
	order, lowest int
	finished      bool
}

// A checker infers the types in one declaration.
type checker struct {
	*module
	decl       *valueDecl
	faulty     bool // an error was found in the declaration itself
	typeParams map[string]*typ
	locals     check.Scopes[*symbol]
	declared   map[string]bool // every local name so far, in scope or not
	reported   map[string]bool // see firstTime
	level      int
	effects    *effects       // of the code being checked
	scopeEnd   int            // where the innermost scope ends
	symbols    int            // how many have been declared
	lambdas    int            // how many are around the code being checked, outside any specification
	spec       *specification // around the code being checked, if any
	oldFrom    int            // inside `old`, the count of symbols declared before it; else 0
	unknowns   bool           // it calls something that we lack
	walks      slab.Of[walk]
	openRecords
}

func (m *module) newChecker(d *valueDecl) *checker {
	return &checker{module: m, decl: d, typeParams: map[string]*typ{}, declared: map[string]bool{}, reported: map[string]bool{}, level: 1}
}

func (c *checker) run(work func()) { c.breakWith(c.attempt(work)) }

// breakWith marks the declaration as broken, unless it already is.
func (c *checker) breakWith(reason string) {
	if c.decl.broken == "" {
		c.decl.broken = reason
	}
}

func (c *checker) errorf(code source.Code, at source.Span, format string, args ...any) *source.Diagnostic {
	return c.blame(c.diags.Errorf(code, at, format, args...))
}

// firstTime reports whether a fault that one edit would mend everywhere is new to the declaration.
func (c *checker) firstTime(fault string) bool {
	seen := c.reported[fault]
	c.reported[fault] = true
	return !seen
}

// blame makes d the reason why the declaration is broken, if it is the first of its own.
func (c *checker) blame(d *source.Diagnostic) *source.Diagnostic {
	if !c.faulty {
		c.faulty, c.decl.broken = true, c.reasonOf(d)
	}
	return d
}

// invalid is the type of a part of a declaration that has just been broken.
func (c *checker) invalid() *typ { return invalidType(c.decl.broken) }

func (c *checker) fresh() *typ { return &typ{kind: kindVar, allowed: anyKind, level: c.level} }

func (c *checker) freshAll(n int) []*typ {
	vars := make([]*typ, n)
	for i := range vars {
		vars[i] = c.fresh()
	}
	return vars
}

func (m *module) inferAll() {
	for _, d := range m.tree.values {
		for _, row := range d.rows {
			m.tree.tests = append(m.tree.tests, m.rowDecl(d, row))
		}
	}
	slices.SortStableFunc(m.tree.tests, func(a, b *valueDecl) int { return a.span.Start - b.span.Start })
	all := slices.Concat(m.tree.values, m.invariants, m.tree.tests)
	for _, d := range all {
		m.readSignature(d)
	}
	for _, d := range all {
		m.infer(d)
	}
	m.attachInvariants()
}

// readSignature gives d a type, with variables for whatever isn't written.
func (m *module) readSignature(d *valueDecl) {
	c := m.newChecker(d)
	if d.module = m; d.body == nil {
		return
	}
	d.checker = c
	implicit := func(name string) *typ {
		c.typeParams[name] = &typ{kind: kindParam, name: name}
		d.generics = append(d.generics, c.typeParams[name])
		return c.typeParams[name]
	}
	c.run(func() {
		d.generics = newParams(d.typeParams)
		c.declareTypeParams(d.typeParams, d.generics)
		if !d.isFunction() {
			d.typ = c.writtenOrFresh(d.annotation, implicit)
			return
		}
		row := fixedEffects(d.signature.effects)
		row.owner, row.fixed = d, d.test != testBlock // a test may have any effects
		if d.ghost && len(row.names) > 0 {
			c.errorf(source.CodeContract, d.name.span, "a specification function can't have effects")
		}
		d.typ = c.signatureType(d.signature, row, implicit)
		c.findInvariants()
		c.walkAt(d.name.span).openCallbacks(d.typ)
		d.annotated = len(c.walkAt(d.name.span).generalise(0, d.typ)) == 0
	})
}

func (c *checker) writtenOrFresh(t *typeExpr, implicit func(string) *typ) *typ {
	if t == nil {
		return c.fresh()
	}
	return c.resolveType(t, implicit)
}

// localType is the type that an annotation inside a body, which may be nil, asks for.
// A function type there with no row takes the effects of its value.
func (c *checker) localType(t *typeExpr) *typ {
	if t == nil {
		return c.fresh()
	}
	return c.walkAt(t.span).withRows(c.resolveType(t, c.freshType), func() *effects { return &effects{} })
}

func (c *checker) freshType(string) *typ { return c.fresh() }

func (c *checker) signatureType(s *signature, e *effects, implicit func(string) *typ) *typ {
	params, names := make([]*typ, len(s.params)), make([]ident, len(s.params))
	for i, param := range s.params {
		params[i], names[i] = c.writtenOrFresh(param.annotation, implicit), param.name
	}
	c.distinct(names, "parameter")
	return funcOf(params, c.writtenOrFresh(s.result, implicit), e)
}

// infer checks the body of d, if that hasn't been started.
//
// A use of a declaration that isn't annotated needs its body checked first. Those
// that need each other are found as they are met, by Tarjan's algorithm. They
// share their variables, and are generalised together when the first one ends.
func (m *module) infer(d *valueDecl) {
	if d.order > 0 || d.typ == nil {
		return
	}
	m.started++
	d.order, d.lowest = m.started, m.started
	first := len(m.unfinished)
	m.unfinished = append(m.unfinished, d)
	d.checker.run(d.checker.body)
	if d.lowest == d.order {
		m.finish(m.unfinished[first:])
		m.unfinished = m.unfinished[:first]
	}
}

func (m *module) finish(group []*valueDecl) {
	first := group[0]
	var generics []*typ
	first.checker.run(func() { generics = first.checker.groupGenerics(group) })
	broken := slices.IndexFunc(group, func(d *valueDecl) bool { return d.broken != "" })
	for _, d := range group {
		d.generics, d.finished = generics, true
		if broken >= 0 {
			d.checker.breakWith(dependsOn(group[broken].name.text, group[broken].broken))
		}
	}
}

func (c *checker) groupGenerics(group []*valueDecl) []*typ {
	w := c.walkAt(c.decl.name.span)
	var params, types []*typ
	for _, d := range group {
		params, types = append(params, d.generics...), append(types, d.typ)
	}
	if slices.ContainsFunc(group, func(d *valueDecl) bool { return d.hasContract || d.invariants != nil }) {
		// A verdict on ints would say nothing of floats, so such a function takes only ints.
		for _, v := range w.generalise(0, types...) {
			if v.allowed != anyKind && !slices.ContainsFunc(group, func(d *valueDecl) bool { return d.checker.isOpen(v) }) {
				v.link = &typ{kind: v.defaultKind(), labels: v.labels, args: v.args}
			}
		}
	}
	return append(params, w.generalise(0, types...)...)
}

func (c *checker) body() {
	d := c.decl
	c.scopeEnd = d.span.End
	markTail(d.body)
	if !d.isFunction() {
		// A row of tests may call a function with any effects.
		c.effects = &effects{fixed: d.test == notTest, owner: d}
		c.check(d.body, d.typ)
		return
	}
	c.declareParams(d.signature, d.typ)
	c.effects = d.typ.effects
	c.check(d.body, d.typ.result())
	c.contract()
}

func (c *checker) declareParams(s *signature, t *typ) {
	for i, param := range s.params {
		param.symbol = c.declareLocal(param.name, t.args[i], source.SymbolParameter)
	}
}

func (c *checker) declareLocal(name ident, t *typ, kind source.SymbolKind) *symbol {
	c.symbols++
	s := &symbol{scheme: scheme{typ: t}, name: name, number: c.symbols, lambdas: c.lambdas}
	if name.text == "_" {
		return s
	}
	c.locals.Declare(name.text, s)
	c.declared[name.text] = true
	if c.names != nil && !isMadeUp(name.text) {
		c.names.Define(source.Symbol{Kind: kind, Name: name.span, Scope: source.Span{Start: name.span.Start, End: c.scopeEnd}, Detail: t.String})
	}
	return s
}

// isMadeUp reports whether a name is one of ours, which have a space to keep them apart from the reader's.
func isMadeUp(name string) bool { return strings.Contains(name, " ") }

// scoped runs work in a new scope, which lasts to the end of a span.
func (c *checker) scoped(to source.Span, work func()) {
	outer := c.scopeEnd
	c.scopeEnd = to.End
	c.locals.Push()
	work()
	c.locals.Pop()
	c.scopeEnd = outer
}

// useDecl is the type of a use of a top-level declaration.
func (c *checker) useDecl(e *nameExpr, d *valueDecl) (t *typ) {
	c.decl.needs = append(c.decl.needs, d)
	if d.ghost {
		c.useGhost(e)
	}
	if !d.annotated {
		c.infer(d)
	}
	switch {
	case d.typ == nil || d.finished && !d.annotated && d.broken != "":
		return invalidType(c.dependsOnDecl(d))
	case d.annotated || d.finished:
		e.callbacks = &effects{}
		t, e.typeArgs = c.walkAt(e.span).instantiate(d.scheme, e.callbacks)
		return t
	}
	c.decl.lowest = min(c.decl.lowest, d.lowest)
	if _, isLambda := d.body.(*lambda); !d.isFunction() && !isLambda {
		if d.broken == "" {
			d.broken = c.reasonOf(c.errorf(source.CodeType, e.span, "the value of `%s` depends on itself", d.name.text))
		}
		return invalidType(dependsOn(d.name.text, d.broken))
	}
	return d.typ
}
