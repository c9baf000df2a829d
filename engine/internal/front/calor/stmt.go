package calor

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (f *function) block(body []stmt) {
	f.guard.Enter()
	f.scopes.Push()
	for _, s := range body {
		f.statement(s)
	}
	f.scopes.Pop()
	f.guard.Leave()
}

func (f *function) statement(s stmt) {
	switch s := s.(type) {
	case *binding:
		f.binding(s)
	case *newArray:
		f.declareArray(s)
	case *assignment:
		f.assignment(s)
	case *returning:
		f.returning(s)
	case *printing:
		f.print(s.value, s.newline, s.span)
	case *clause:
		f.b.Check(f.pureCondition(s.condition), s.site(core.SiteAssert))
	case *conditional:
		f.branches(s.conditions, func(i int) {
			if i < len(s.bodies) {
				f.block(s.bodies[i])
			}
		})
	case *match:
		f.match(s, func(a arm) { f.block(a.body) }, nil)
	case *while:
		f.while(s)
	case *counted:
		f.counted(s)
	case *each:
		f.each(s)
	case *jump:
		f.jump(s)
	default:
		f.expr(s, nil)
	}
}

func (f *function) binding(s *binding) {
	existing, inScope := f.scopes.Lookup(s.name.text)
	if inScope && s.mutable && existing.mutable && s.value != nil {
		f.rebind(s, existing)
		return
	}
	if inScope {
		f.fail(redeclaration(s, existing))
	}
	var x core.Operand
	var t *core.Type
	switch {
	case s.typ != nil && s.value != nil:
		t = f.resolveValue(s.typ)
		x = f.typed(s.value, t)
	case s.typ != nil:
		t = f.resolveValue(s.typ)
		x = f.zero(t, s.span)
	case s.value != nil:
		x = f.value(s.value, nil)
		t = x.TypeOf()
	default:
		x, t = f.fail(withHint(problemf(source.CodeType, s.span, "`%s` has neither a type nor a value", s.name.text), "a value must start on the line of its `§B`")), invalid
	}
	declared := f.declare(s.name.text, t)
	declared.mutable = s.mutable || inScope
	f.b.Move(declared.Var, x, s.span)
}

func (f *function) rebind(s *binding, existing *local) {
	if s.typ != nil {
		if t := f.resolveValue(s.typ); t != existing.Type && t != invalid && existing.Type != invalid {
			f.failf(source.CodeType, s.typ.span, "`%s` is already declared as %s", s.name.text, typeName(existing.Type))
			return
		}
	}
	f.assign(existing, s.value, s.span)
}

func redeclaration(s *binding, existing *local) *source.Diagnostic {
	n := s.name
	if s.mutable && !existing.mutable {
		return withHint(problemf(source.CodeImmutable, n.span, "`%s` is immutable", n.text), fmt.Sprintf("declare it as `§B{~%s}`", n.text))
	}
	return withHint(problemf(source.CodeDuplicate, n.span, "`%s` is already declared", n.text), fmt.Sprintf("to change it, write `§ASSIGN %s value`", n.text))
}

func (f *function) declareArray(a *newArray) {
	if a.name.text == "" {
		f.fail(withHint(problemf(source.CodeSyntax, a.span, "this array has no name"), "write it like `§ARR{i32:items:10}`"))
		return
	}
	f.binding(&binding{node: a.node, name: a.name, value: a})
}

func (f *function) assign(target *local, value expr, at source.Span) {
	target.assigned = true
	f.b.Move(target.Var, f.typed(value, target.Type), at)
}

func (f *function) assignment(s *assignment) {
	switch target := s.target.(type) {
	case *name:
		if l, found := f.scopes.Lookup(target.text); found {
			f.assign(l, s.value, s.span)
			return
		}
	case *operation:
		if target.op.text == opIndex {
			f.store(target, s.value, s.span)
			return
		}
	}
	if !poisoned(f.expr(s.target, nil)) {
		f.failf(source.CodeImmutable, s.target.at(), "only a variable or an array's element can be assigned to")
	}
	f.value(s.value, invalid)
}

func (f *function) store(target *operation, value expr, at source.Span) {
	xs, i := f.value(target.operands[0], nil), f.integer(target.operands[1])
	array, isVar := xs.(*core.Var)
	if t := xs.TypeOf(); !isVar || t.Kind != core.KindArray {
		if t != invalid {
			f.failf(source.CodeType, target.operands[0].at(), "expected an array, found %s", typeName(t))
		}
		f.value(value, invalid)
		return
	}
	f.stores = true
	step := core.Step{Index: i, Site: &core.Site{Kind: core.SiteIndex, Span: target.span, Code: faultIndex}}
	f.b.Emit(&core.Store{Var: array, Path: []core.Step{step}, Value: f.typed(value, array.Type.Elem), Span: at})
}

func (f *function) returning(s *returning) {
	if m, isMatch := s.value.(*match); isMatch && slices.ContainsFunc(m.arms, arm.hasBody) {
		f.returnMatch(m)
		return
	}
	switch t := f.Result.Type; {
	case s.value == nil && t != core.Unit && t != invalid:
		f.failf(source.CodeType, s.span, "`%s` must return %s", f.Name, typeName(t))
	case s.value == nil:
	case t != core.Unit:
		f.b.Move(f.Result, f.typed(s.value, t), s.span)
	default:
		if found := f.expr(s.value, nil).TypeOf(); found != core.Unit && found != invalid && !f.missing["result"] {
			f.missing["result"] = true // one missing result type, one error
			f.fail(withHint(problemf(source.CodeType, s.value.at(), "`%s` returns nothing, but this is %s", f.Name, typeName(found)),
				fmt.Sprintf("give it a result type: `-> %[1]s` or `§O{%[1]s}`", spell(found))))
		}
	}
	f.b.Exit(f.Body)
}
