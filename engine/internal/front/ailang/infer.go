package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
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
	effects    *effects // of the code being checked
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
		m.readSignature(d)
	}
	for _, d := range m.tree.values {
		m.infer(d)
	}
	for _, d := range m.tree.values {
		for _, row := range d.tests {
			test := m.testDecl(d, row)
			m.readSignature(test)
			m.infer(test)
			m.tests = append(m.tests, test)
		}
	}
}

// readSignature gives d a type, with variables for whatever isn't written.
func (m *module) readSignature(d *valueDecl) {
	c := m.newChecker(d)
	if d.body == nil {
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
		row.owner = d
		d.typ = c.signatureType(d.signature, row, implicit)
		if !d.hasContract {
			for i, param := range d.signature.params {
				row.generic = openCallbacks(param.annotation, d.typ.args[i]) || row.generic
			}
		}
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
func (c *checker) localType(t *typeExpr) *typ { return c.writtenOrFresh(t, c.anyType) }

func (c *checker) anyType(string) *typ { return c.fresh() }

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
	if slices.ContainsFunc(group, func(d *valueDecl) bool { return d.hasContract }) {
		// A verdict on ints would say nothing of floats, so such a function takes only ints.
		for _, v := range w.generalise(0, types...) {
			if v.allowed != anyKind {
				v.link = &typ{kind: v.defaultKind(), labels: v.labels, args: v.args}
			}
		}
	}
	return append(params, w.generalise(0, types...)...)
}

func (c *checker) body() {
	d := c.decl
	if !d.isFunction() {
		// A row of tests may call a function with any effects.
		c.effects = &effects{fixed: d.testOf == nil, owner: d}
		c.check(d.body, d.typ)
		return
	}
	c.declareParams(d.signature, d.typ)
	c.effects = d.typ.effects
	c.check(d.body, d.typ.result())

	c.effects = &effects{fixed: true, clause: true}
	d.result = &symbol{scheme{typ: d.typ.result()}}
	for _, clause := range d.clauses {
		c.locals.Push()
		if clause.kind == core.SiteEnsures {
			c.locals.Declare("result", d.result)
		}
		c.check(clause.condition, boolType)
		c.locals.Pop()
	}
}

func (c *checker) declareParams(s *signature, t *typ) {
	for i, param := range s.params {
		param.symbol = c.declareLocal(param.name.text, t.args[i])
	}
}

func (c *checker) declareLocal(name string, t *typ) *symbol {
	s := &symbol{scheme{typ: t}}
	if name != "_" {
		c.locals.Declare(name, s)
		c.declared[name] = true
	}
	return s
}

// useDecl is the type of a use of a top-level declaration.
func (c *checker) useDecl(e *nameExpr, d *valueDecl) (t *typ) {
	if !d.annotated {
		c.infer(d)
	}
	switch {
	case d.typ == nil || d.finished && !d.annotated && d.broken != "":
		return invalidType(dependsOn(d.name.text, d.broken))
	case d.annotated || d.finished:
		t, e.typeArgs = c.walkAt(e.span).instantiate(d.scheme, &effects{})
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

// testDecl rewrites a row of f's tests as a constant: (got == expected, got, expected).
func (m *module) testDecl(f *valueDecl, row expr) *valueDecl {
	whole := node{span: spanOf(row)}
	test := &valueDecl{name: ident{"test of " + f.name.text, whole.span}, span: whole.span, testOf: f}
	args, expected := splitRow(row, len(f.signature.params))
	if expected == nil {
		d := m.diags.Errorf(source.CodeArity, whole.span, "this row doesn't fit `%s`, which takes %s", f.name.text, plural(len(f.signature.params), "argument"))
		d.Hint = "a row is `(input, expected)`, and the input is a tuple if there are several arguments"
		test.broken = m.reasonOf(d)
		return test
	}
	// The spaces keep these apart from the reader's names.
	const got, want = "the result", "the expected result"
	use := func(name string) expr { return &nameExpr{node: node{span: spanOf(expected)}, name: name} }
	let := func(name string, value expr) *statement {
		return &statement{pattern: namePattern(ident{name, whole.span}), value: value}
	}
	call := &postfix{whole, &nameExpr{node: whole, name: f.name.text}, []*suffix{{node: whole, args: args}}}
	passed := &chain{whole, []expr{use(got), use(want)}, []tokenKind{"=="}, []source.Span{whole.span}}
	outcome := &tupleExpr{whole, []expr{passed, use(got), use(want)}}
	test.body = &block{whole, []*statement{let(got, call), let(want, expected), {value: outcome}}}
	return test
}

// splitRow gives the arguments and the expected value of a row of tests, or nils.
func splitRow(row expr, arity int) (args []expr, expected expr) {
	tuple, ok := row.(*tupleExpr)
	if !ok {
		return nil, nil
	}
	args, expected = tuple.items[:len(tuple.items)-1], tuple.items[len(tuple.items)-1]
	if len(args) == 1 && arity != 1 {
		switch input := args[0].(type) {
		case *tupleExpr:
			args = input.items
		case *literal:
			if input.value.Type == core.Unit {
				args = nil
			}
		}
	}
	if len(args) != arity {
		return nil, nil
	}
	return args, expected
}
