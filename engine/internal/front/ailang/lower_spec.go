package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (f *frame) addContract(d *valueDecl) {
	fn := f.Func
	for _, use := range d.invariants {
		if use.position < len(fn.Params) {
			f.addInvariant(use, fn.Params[use.position], core.SiteRequires)
		}
	}
	for _, c := range d.clauses {
		f.addClause(c, c.kind, "")
	}
	for _, use := range d.invariants {
		if use.position == len(fn.Params) {
			f.addInvariant(use, fn.Result, core.SiteEnsures)
		}
	}
	for _, use := range d.uses {
		if use.atExit {
			fn.ExitUses = append(fn.ExitUses, f.lemmaUse(use))
		} else {
			fn.EntryUses = append(fn.EntryUses, f.lemmaUse(use))
		}
	}
	if d.measure != nil {
		f.addMeasure(d.measure)
	}
}

func (f *frame) addClause(c *clause, kind core.SiteKind, message string) {
	lowered := &core.Clause{
		Expr: f.Expr(func() core.Operand { return f.expr(c.condition) }),
		Site: &core.Site{Kind: kind, Span: c.span, Keyword: c.keyword, Message: message}, Hint: c.hint,
	}
	if kind == core.SiteRequires {
		f.Func.Requires = append(f.Func.Requires, lowered)
	} else {
		f.Func.Ensures = append(f.Func.Ensures, lowered)
	}
}

func (f *frame) addInvariant(use invariantUse, self *core.Var, kind core.SiteKind) {
	of, scope := use.of, f.scope
	f.scope = newTypeScope(nil, of.generics, f.types.lowerAll(use.typeArgs, scope, of.name.span))
	f.locals[of.signature.params[0].symbol] = self
	for _, c := range of.clauses {
		f.addClause(c, kind, of.name.text+", for "+self.Name)
	}
	f.scope = scope
}

func (f *frame) addMeasure(m *measureClause) {
	parts := make([]func() core.Operand, len(m.parts))
	for i, part := range m.parts {
		parts[i] = func() core.Operand {
			x := f.expr(part)
			switch x.TypeOf().Kind {
			case core.KindInt, core.KindString, core.KindSeq, core.KindSum, core.KindRecord:
			default:
				d := f.diags.Errorf(source.CodeType, spanOf(part), "%s can't be a measure", describe(part.info().typ))
				d.Hint = "a measure is an `int`, or a list, string or other data, which stands for its size"
				f.stop(d)
			}
			return x
		}
	}
	f.Func.Measure = f.Measure(m.keyword, m.span, parts...)
	f.Func.Measure.Hint = m.hint
}

func (f *frame) lemmaUse(e *lemmaUse) *core.Use {
	name := e.call.operand.(*nameExpr)
	return f.Use(f.callee(name, name.meaning.(*valueDecl)), e.call.span, func() []core.Operand { return f.exprs(e.call.suffixes[0].args) })
}

func (f *frame) assertion(e *assertion) {
	verify := func() {
		f.Check(f.expr(e.condition), &core.Site{Kind: core.SiteAssert, Span: e.clause.span, Keyword: e.keyword})
	}
	if e.hint {
		f.Hint(verify)
	} else {
		verify()
	}
}

func (f *frame) ghostStatement(s *statement) {
	if s.isHintItself() {
		f.expr(s.value)
		return
	}
	f.Hint(func() {
		x := f.expr(s.value)
		if s.pattern == nil {
			return
		}
		bound := check.Destructure(f.Builder, s.checked, x)
		for _, b := range bound {
			b.Var.Ghost = true
		}
		f.bind(bound)
	})
}

// implication groups to the right, so it is true as soon as a premise is false.
func (f *frame) implication(e *chain) core.Operand {
	last := len(e.ops)
	premises := f.expr(e.operands[0])
	for _, premise := range e.operands[1:last] {
		premises = f.AndThen(premises, func() core.Operand { return f.expr(premise) })
	}
	return f.Choose(core.Bool, premises, source.Span{},
		func() core.Operand { return f.expr(e.operands[last]) }, func() core.Operand { return core.True })
}

func (f *frame) quantifier(e *quantifier) core.Operand {
	q := &core.Quantify{Dst: f.Temp(core.Bool), Exists: e.exists, Var: f.Temp(core.I64), Lo: integer(0), Span: e.span}
	if e.collection == nil {
		q.Var.Name, q.Lo, q.Hi = e.variable.text, f.expr(e.lo), f.expr(e.hi)
		f.locals[e.symbol] = q.Var
		q.Body = f.Expr(func() core.Operand { return f.expr(e.body) })
	} else {
		xs := f.expr(e.collection)
		q.Hi = library.Len(f.Builder, xs)
		q.Body = f.Expr(func() core.Operand {
			f.locals[e.symbol] = f.Func.NewVar(e.variable.text, xs.TypeOf().Elem)
			f.Move(f.locals[e.symbol], f.Index(xs, q.Var, "", source.Span{}), source.Span{})
			return f.expr(e.body)
		})
	}
	f.Emit(q)
	return q.Dst
}
