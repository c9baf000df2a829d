package calor

import (
	"cmp"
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
		f.declareMade(s.name, s)
	case *newCollection:
		f.declareMade(s.name, s)
	case *scoped:
		f.block(s.body)
	case *ghost:
		f.ghostStatement(s.stmt)
	case *use:
		if made := f.use(s); made != nil {
			f.b.Emit(made)
		}
	case *throwing:
		f.throwing(s)
	case *trying:
		f.trying(s)
	case *assignment:
		f.assignment(s)
	case *returning:
		f.returning(s)
	case *printing:
		f.print(f.show(f.value(s.value, nil), s.value.at()), s.newline, s.span)
	case *clause:
		f.assertion(s)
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
		f.expr(s, core.Unit)
	}
}

func (f *function) binding(s *binding) {
	if s.name.text == "_" && s.value != nil {
		f.expr(s.value, core.Unit)
		return
	}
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
	var refinements []*typeDecl
	if s.typ != nil {
		t, refinements = f.resolvePlace(s.typ, f.resolveValue)
		t = f.localType(s, t)
	}
	switch {
	case s.typ != nil && s.value != nil:
		x = f.value(s.value, t)
		f.allowNullFromUnknown(s.name, x)
		t = f.declaredFor(t, x)
		x = f.coerce(x, t, s.value.at())
	case s.typ != nil:
		if t.Cell || f.classOf[t] != nil || f.module.tested[s.name.text] {
			t = f.orNull(t, s.span)
		}
		x = f.zero(t, s.span)
	case s.value != nil:
		if x = f.value(s.value, nil); f.views[x] {
			x = f.fail(withHint(refusal(s.value.at(), "variables that follow a dictionary's keys or values"), "copy them, as in `§C{d.Keys.ToList}`"))
		}
		t = f.localType(s, x.TypeOf())
		x = f.coerce(x, t, s.span)
	default:
		x, t = f.fail(withHint(problemf(source.CodeType, s.span, "`%s` has neither a type nor a value", s.name.text), "a value must start on the line of its `§B`")), invalid
	}
	declared := f.declare(s.name, t)
	declared.mutable, declared.Ghost, declared.refinements = s.mutable || inScope, f.inGhost, refinements
	f.b.Move(declared.Var, x, s.span)
	f.checkRefinements(declared, s.span)
}

// localType is t, or what also holds null if the text gives that to a variable of this name.
func (f *function) localType(s *binding, t *core.Type) *core.Type {
	if mayBeNullLiteral(s.value) || f.decl.assigned[s.name.text] && f.module.nulled[s.name.text] {
		return f.orNull(t, s.span)
	}
	return t
}

// declaredFor is the type of a variable that is declared as t and starts as x. It takes on what C# doesn't write: that x, or its elements, may be null.
func (f *function) declaredFor(t *core.Type, x core.Operand) *core.Type {
	orNull := func(from, to *core.Type) bool {
		return isOption(from) && payloadOf(from, core.Some) == to && f.canBeNull(to)
	}
	switch from := x.TypeOf(); {
	case orNull(from, t):
		return f.orNull(t, nowhere)
	case isArray(from) && isArray(t) && orNull(from.Elem, t.Elem):
		return from
	}
	return t
}

func (f *function) rebind(s *binding, existing *local) {
	if s.typ != nil {
		if t, _ := f.resolvePlace(s.typ, f.resolveValue); t != existing.Type && f.orNull(t, s.span) != existing.Type && t != invalid && existing.Type != invalid {
			f.failf(source.CodeType, s.typ.span, "`%s` is already declared as %s", s.name.text, typeName(existing.Type))
			return
		}
	}
	f.assign(existing, s.name, s.value, s.span)
}

func redeclaration(s *binding, existing *local) *source.Diagnostic {
	n := s.name
	if s.mutable && !existing.mutable {
		return withHint(problemf(source.CodeImmutable, n.span, "`%s` is immutable", n.text), fmt.Sprintf("declare it as `§B{~%s}`", n.text))
	}
	return withHint(problemf(source.CodeDuplicate, n.span, "`%s` is already declared", n.text), fmt.Sprintf("to change it, write `§ASSIGN %s value`", n.text))
}

// declareMade lowers an array or a collection that stands as a statement, which declares its name.
func (f *function) declareMade(n name, made expr) {
	if n.text == "" {
		f.fail(withHint(problemf(source.CodeSyntax, made.at(), "this array has no name"), "write it like `§ARR{i32:items:10}`"))
		return
	}
	f.binding(&binding{node: node{made.at()}, name: n, value: made})
}

func (f *function) assign(target *local, n name, value expr, at source.Span) {
	f.names.Use(n.span, target.at)
	if f.inGhost && !target.Ghost {
		f.fail(withHint(problemf(source.CodeContract, n.span, "a specification comment can't assign to `%s`, which the program has", n.text), "declare a ghost with `//@ §B{~name} value`"))
	} else if target.Ghost {
		f.nameGhost(n)
	}
	target.assigned = true
	f.b.Move(target.Var, f.typed(value, target.Type), at)
	f.checkRefinements(target, at)
}

func (f *function) assignment(s *assignment) {
	switch target := s.target.(type) {
	case *name:
		if f.assignName(*target, s) {
			return
		}
	case *selection:
		f.assignMember(target.owner(), target.path.last(), s.value, s.span)
		return
	case *operation:
		if target.op.text == opIndex {
			f.store(target, s.value, s.span)
			return
		}
	}
	if !poisoned(f.expr(s.target, nil)) {
		f.failf(source.CodeImmutable, s.target.at(), "only a variable, a field or an element can be assigned to")
	}
	f.value(s.value, invalid)
}

// assignName lowers an assignment to a variable or a member, and reports whether n is one.
func (f *function) assignName(n name, s *assignment) bool {
	owner, dotted := n.qualifier()
	switch l, isLocal := f.scopes.Lookup(n.text); {
	case isLocal:
		f.assign(l, n, s.value, s.span)
	case dotted && f.startsWithValue(n.parts()[0]):
		f.assignMember(&owner, n.last(), s.value, s.span)
	case !dotted && f.class != nil && f.class.hasValue(n.text) && !f.class.isStatic(n.text):
		f.assignMember(&name{n.node, "this"}, n, s.value, s.span)
	case !dotted && (f.class == nil || !f.class.hasValue(n.text)):
		return false
	default:
		r := referent{class: f.class}
		if dotted {
			r = f.path(owner, nil)
		}
		if r.external != "" {
			f.unknownCall(n.text, &call{node: s.node, args: []expr{s.value}}, core.Unit)
		} else if r.class != nil {
			f.fail(withHint(refusal(n.span, "static fields that can change (`"+n.text+"`)"), "pass the state as a parameter, or keep it in an object"))
		}
		return r.external != "" || r.class != nil
	}
	return true
}

func (f *function) returning(s *returning) {
	if f.inGhost {
		f.failf(source.CodeContract, s.span, "a specification comment can't return")
		return
	}
	if m, isMatch := s.value.(*match); isMatch && slices.ContainsFunc(m.arms, arm.hasBody) {
		f.returnMatch(m)
		return
	}
	if f.returns == nil && s.value != nil {
		x := f.expr(s.value, nil)
		f.returns, f.Result.Type = x.TypeOf(), x.TypeOf()
		f.giveBack(x, s.span)
		return
	}
	f.returns = cmp.Or(f.returns, core.Unit)
	switch t := f.returns; {
	case f.decl.kind == kindConstructor && s.value != nil:
		f.failf(source.CodeType, s.value.at(), "a constructor returns no value")
	case s.value == nil && t != core.Unit && t != invalid && f.decl.kind != kindConstructor:
		f.failf(source.CodeType, s.span, "`%s` must return %s", f.Name, typeName(t))
	case s.value == nil:
	case t != core.Unit:
		f.giveBack(f.typed(s.value, t), s.span)
		return
	default:
		if found := f.expr(s.value, unusedIfCall(s.value)).TypeOf(); found != core.Unit && found != invalid && !f.isLambda && !f.missing["result"] {
			f.missing["result"] = true // one missing result type, one error
			f.fail(withHint(problemf(source.CodeType, s.value.at(), "`%s` returns nothing, but this is %s", f.Name, typeName(found)),
				fmt.Sprintf("give it a result type: `-> %[1]s` or `§O{%[1]s}`", spell(found))))
		}
	}
	f.returnNothing(s.span)
}

func unusedIfCall(e expr) *core.Type {
	if _, isCall := e.(*call); isCall {
		return core.Unit
	}
	return nil
}

// returnNothing leaves a void function, or a constructor, which gives its object.
func (f *function) returnNothing(at source.Span) {
	switch {
	case f.decl.kind == kindConstructor && !f.initialises:
		f.giveBack(f.self.Var, at)
	case f.catching:
		f.giveBack(core.UnitValue, at)
	default:
		f.leave(f.Body, 0)
	}
}

// giveBack returns x.
func (f *function) giveBack(x core.Operand, at source.Span) {
	if f.catching {
		x = f.b.OpN(core.OpMakeVariant, core.Ok, f.Result.Type, at, x)
	}
	f.b.Move(f.Result, x, at)
	f.leave(f.Body, 0)
}
