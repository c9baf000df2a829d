package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Tests and properties are examples: each becomes a function of its own, which
// nothing calls and which changes no verdict.

func (p *parser) seesTest() bool {
	return (p.seesWord("test", tokenString) || p.seesWord("property", tokenString)) && !p.peek(1).startsLine
}

func newTest(name ident, kind testKind, of *valueDecl) *valueDecl {
	return &valueDecl{name: name, span: name.span, signature: &signature{}, test: kind, testOf: of}
}

// test = "test" string block | "property" string "{" property "}" .
func (p *parser) test(d *draft) {
	kind := testBlock
	if p.next().text == "property" {
		kind = testProperty
	}
	title := p.next()
	v := newTest(ident{title.text, title.span}, kind, nil)
	p.value, d.value, p.tree.tests = v, v, append(p.tree.tests, v)
	opening := p.expect("{")
	if kind == testBlock {
		v.body = p.block(opening.span)
		return
	}
	p.property(v)
	p.accept(";")
	p.expect("}")
}

// property = [ "forall" "(" param,* ")" [ "where" expr ] "=>" ] expr . It is a function that promises to return true.
func (p *parser) property(v *valueDecl) {
	start := p.peek(0).span
	if p.sees("forall", "(") {
		p.next()
		*v.signature = p.signature(nil)
		if t := p.peek(0); t.kind == tokenName && t.text == "where" {
			condition := p.condition(core.SiteRequires, p.next())
			v.clauses = append(v.clauses, &condition)
		}
		p.expect("=>")
	}
	claim := p.peek(0).span
	body := p.expr()
	claim = p.since(claim)
	v.signature.result = &typeExpr{kind: kindData, name: ident{text: "bool"}}
	v.clauses = append(v.clauses, &clause{kind: core.SiteEnsures, keyword: start, condition: &nameExpr{name: "result"}, span: claim})
	v.body, v.span, v.hasContract = body, p.since(start), true
}

// rowDecl rewrites a row of f's tests as a constant: (got == expected, got, expected).
func (m *module) rowDecl(f *valueDecl, row expr) *valueDecl {
	whole := node{span: spanOf(row)}
	test := &valueDecl{name: ident{"test of " + f.name.text, whole.span}, span: whole.span, test: testRow, testOf: f}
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
	call := &postfix{whole, &nameExpr{node: whole, name: f.name.text, meaning: f}, []*suffix{{node: whole, args: args}}}
	passed := &chain{whole, []expr{use(got), use(want)}, []tokenKind{"=="}, []source.Span{whole.span}}
	outcome := &tupleExpr{whole, []expr{passed, use(got), use(want)}}
	test.body = &block{node: whole, statements: []*statement{let(got, call), let(want, expected), {value: outcome}}}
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

func (l *lowering) test(d *valueDecl, of *core.Func) {
	test := core.Test{Of: of, Span: d.span, Run: l.declared(d)}
	if d.test == testRow {
		l.program.Tests = append(l.program.Tests, test)
		return
	}
	l.program.Claims = append(l.program.Claims, core.Claim{Of: of, Name: d.name.text, Span: d.span, Run: test.Run})
}

// setTestBody makes a `test` block assert its value, unless it has none.
func (f *frame) setTestBody(d *valueDecl) {
	last, t := d.body.(*block).last(), f.Func.Result.Type
	if t.Kind != core.KindBool && t.Kind != core.KindUnit {
		f.stop(f.diags.Errorf(source.CodeType, spanOf(last.value), "a test ends with a `bool` or an `assert`, and this is %s", describe(d.typ.result())))
	}
	f.Func.Result.Type, f.Func.HasContract = core.Unit, true
	f.Body(func() {
		if passed := f.expr(d.body); t.Kind == core.KindBool {
			f.Check(passed, &core.Site{Kind: core.SiteAssert, Span: spanOf(last.value), Keyword: d.name.span})
		}
	})
}
