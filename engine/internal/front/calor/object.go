package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// inClass runs lower as if it stood in class k, with no local but the object.
func (f *function) inClass(k *class, self *local, lower func()) {
	f.inSetting(k.setting, self, lower)
}

func (f *function) inSetting(s setting, self *local, lower func()) {
	outer, scopes, outerSelf := f.setting, f.scopes, f.self
	f.setting, f.scopes, f.self = s, check.Scopes[*local]{}, self
	lower()
	f.setting, f.scopes, f.self = outer, scopes, outerSelf
}

func (f *function) variableOf(x core.Operand) *core.Var {
	if v, isVar := x.(*core.Var); isVar {
		return v
	}
	return f.b.Copy(x)
}

// dispatch gives the value of type t that lower computes for x as an object of exactly one class.
func (f *function) dispatch(x core.Operand, t *core.Type, lower func(k *class, object core.Operand) core.Operand) core.Operand {
	family := f.familyOf(x.TypeOf())
	if !x.TypeOf().Transparent {
		return lower(family[0], x)
	}
	result, last := f.b.Temp(t), len(family)-1
	arm := func(i int) { f.b.Move(result, lower(family[i], f.b.Payload(x, i, 0)), nowhere) }
	f.b.Block(func(done *core.Block) {
		for i := range last {
			f.b.If(f.b.Is(x, i), nowhere, func() {
				arm(i)
				f.b.Exit(done)
			}, nil)
		}
		arm(last)
	})
	return result
}

// upcast is x as a value of t, whose family holds every class that x can be.
func (f *function) upcast(x core.Operand, t *core.Type) core.Operand {
	if x.TypeOf() == t {
		return x
	}
	return f.dispatch(x, t, func(k *class, object core.Operand) core.Operand {
		if !t.Transparent {
			return object
		}
		return f.b.OpN(core.OpMakeVariant, slices.Index(f.familyOf(t), k), t, nowhere, object)
	})
}

// extends reports whether every class that a value of one type can be is in the family of another.
func (tt *typeTable) extends(from, to *core.Type) bool {
	family := tt.familyOf(from)
	return family != nil && tt.classOf[to] != nil && tt.classOf[from].isA(tt.classOf[to]) &&
		!slices.ContainsFunc(family, func(k *class) bool { return !slices.Contains(tt.familyOf(to), k) })
}

// whenA gives what then makes of x as a k, or else otherwise, as for null. Both have type t.
func (f *function) whenA(x core.Operand, k *class, t *core.Type, then func(core.Operand) core.Operand, otherwise func() core.Operand) core.Operand {
	switch {
	case isOption(x.TypeOf()):
		return f.b.Choose(t, f.b.Is(x, core.Some), nowhere, func() core.Operand { return f.whenA(f.b.Payload(x, core.Some, 0), k, t, then, otherwise) }, otherwise)
	case f.extends(x.TypeOf(), k.typ):
		return then(x)
	}
	return f.dispatch(x, t, func(exact *class, object core.Operand) core.Operand {
		if f.extends(exact.own, k.typ) {
			return then(object)
		}
		return otherwise()
	})
}

// member reads a field or a property of an object.
func (f *function) member(x core.Operand, n name, want *core.Type, at source.Span) core.Operand {
	k := f.classOf[x.TypeOf()]
	field, getters := k.field(n.text), k.methodsNamed(getterPrefix+n.text)
	switch {
	case !f.usable(k):
		return poison
	case k.hasValue(n.text) && k.isStatic(n.text):
		return f.staticMember(k, n, at)
	case field != nil:
		return f.readField(x, field, n, at)
	case getters != nil:
		return f.callDeclared(&call{node: node{at}, target: n}, getters, x, want)
	case k.open:
		return f.unknown(k.decl.name.text+"."+n.text, want, at, x)
	}
	return f.noMember(k, n)
}

func (f *function) noMember(k *class, n name) core.Operand {
	return f.fail(withHint(problemf(source.CodeUndefined, n.span, "%s has no member `%s`", typeName(k.typ), n.text), suggest(f.unit, n.text, k.methods, k.valueNames()...)))
}

func (f *function) useField(field *field, n name) bool {
	if f.names.Use(n.span, field.name.span); field.broken != "" {
		f.dependOn(field.owner.unit, field.owner.decl.name.text+"."+n.text, field.broken)
	}
	return field.broken == ""
}

func (f *function) readField(x core.Operand, field *field, n name, at source.Span) core.Operand {
	if !f.useField(field, n) {
		return poison
	}
	return f.dispatch(x, field.typ, func(k *class, object core.Operand) core.Operand {
		if k.own.Cell {
			object = f.b.Load(object, at)
		}
		return f.b.Field(object, field.index, at)
	})
}

// staticMember reads a static property, or a static field that never changes.
func (f *function) staticMember(k *class, n name, at source.Span) core.Operand {
	field, reading := k.field(n.text), &call{node: node{at}, target: n}
	switch {
	case !k.hasValue(n.text) || field == nil && k.methodsNamed(getterPrefix+n.text) == nil:
		return f.noMember(k, n)
	case !k.isStatic(n.text):
		return f.failf(source.CodeMisplaced, at, "`%s` belongs to each object of %s, not to the class", n.text, typeName(k.typ))
	case field == nil:
		return f.callDeclared(reading, k.methodsNamed(getterPrefix+n.text), nil, nil)
	case !f.useField(field, n):
		return poison
	case holdsReference(field.typ) || !field.frozen && (field.visible || field.owner.module.written[n.text]):
		return f.fail(withHint(refusal(at, "static fields that can change (`"+n.text+"`)"), "pass the state as a parameter, or keep it in an object"))
	case field.value == nil:
		return f.zero(field.typ, at)
	}
	if literal, isLiteral := field.value.(*constant); isLiteral {
		return f.coerce(literal.value, field.typ, literal.span)
	}
	if field.getter == nil {
		decl := &funcDecl{node: field.node, name: field.name, unwritten: true, modifiers: modifiers{static: true}, result: field.fieldDecl.typ, body: []stmt{&returning{field.node, field.value}}}
		field.getter = newFunction(field.owner.setting, decl, 0)
		field.getter.onceOnly = true
	}
	return f.callDeclared(reading, []*function{field.getter}, nil, nil)
}

// assignMember gives a value to a field or a property of what owner computes.
func (f *function) assignMember(owner expr, n name, value expr, at source.Span) {
	x := f.dereference(f.value(owner, nil), at)
	k := f.classOf[x.TypeOf()]
	if k == nil || k.own.Cell {
		f.setMember(x, n, value, at)
		return
	}
	// A struct is a value, so the changed copy goes back where it came from.
	changed := f.b.Copy(x)
	f.setMember(changed, n, value, at)
	switch target, isName := owner.(*name); {
	case k.decl.kind == kindRecord:
		f.fail(withHint(problemf(source.CodeImmutable, at, "a record's field can't be assigned to"), "make a changed copy with `§WITH`"))
	case isName && isThis(target.text) && f.decl.kind == kindConstructor && f.pure == 0:
		f.b.Move(f.self.Var, changed, at)
	case isName && !isThis(target.text):
		f.assignment(&assignment{node{at}, target, &lowered{target.node, changed}})
	default:
		f.fail(refusal(at, "assignments to a struct's field, other than through a variable or in its constructor,"))
	}
}

// setMember assigns to a member of an object, or of the struct or record in the variable x.
func (f *function) setMember(x core.Operand, n name, value expr, at source.Span) {
	k := f.classOf[x.TypeOf()]
	switch {
	case poisoned(x) || k != nil && !f.usable(k):
	case f.isExternal(x.TypeOf()) || k != nil && k.open && !k.hasValue(n.text):
		f.unknown(spell(x.TypeOf())+"."+n.text, core.Unit, at, x, f.value(value, f.external(objectName, nil)))
		return
	case k == nil:
		f.failf(source.CodeImmutable, at, "`%s` of %s can't be assigned to", n.text, typeName(x.TypeOf()))
	case !k.hasValue(n.text):
		f.noMember(k, n)
	case k.isStatic(n.text):
		f.fail(refusal(at, "static fields that can change (`"+n.text+"`)"))
	case k.field(n.text) != nil:
		if field := k.field(n.text); f.useField(field, n) {
			f.writeField(x, field, f.typed(value, field.typ), at)
			return
		}
	case k.methodsNamed(setterPrefix+n.text) == nil:
		f.failf(source.CodeImmutable, at, "`%s` has no `§SET`", n.text)
	default:
		f.callDeclared(&call{node: node{at}, target: n, args: []expr{value}}, k.methodsNamed(setterPrefix+n.text), x, core.Unit)
		return
	}
	f.value(value, invalid)
}

func (f *function) writeField(x core.Operand, field *field, value core.Operand, at source.Span) {
	f.dispatch(x, core.Unit, func(k *class, object core.Operand) core.Operand {
		path := []core.Step{{Field: field.index}}
		if k.own.Cell {
			path = slices.Insert(path, 0, core.Content)
			if self := f.self; self == nil || x != core.Operand(self.Var) || f.decl.kind != kindConstructor || f.pure > 0 {
				f.noteStore(at)
			}
		}
		f.b.Emit(&core.Store{Var: f.variableOf(object), Path: path, Value: value, Span: at})
		return core.UnitValue
	})
}

// typeTest lowers `is` and `as`.
func (f *function) typeTest(test *typeTest) core.Operand {
	x, t := f.value(test.operand, nil), f.resolveObject(test.typ)
	if test.converts {
		return f.narrowed(x, t, test.span)
	}
	if x = f.narrowed(x, t, test.span); poisoned(x) {
		return poison
	}
	return f.b.Is(x, core.Some)
}

// narrowed is an Option that holds x if it has type t.
func (f *function) narrowed(x core.Operand, t *core.Type, at source.Span) core.Operand {
	from, option := x.TypeOf(), f.compose(nullableName, at, t)
	if isOption(from) {
		from = payloadOf(from, core.Some)
	}
	switch k := f.classOf[t]; {
	case from == invalid || option == invalid:
		return poison
	case from == t && t != exception && !f.isExternal(t):
		return f.coerce(x, option, at)
	case f.classOf[from] != nil && k != nil:
		some := func(object core.Operand) core.Operand { return f.coerce(object, option, at) }
		return f.whenA(x, k, option, some, func() core.Operand { return core.Const{Type: option} })
	case f.isExternal(from):
		return f.unknown("is "+spell(t), option, at, x)
	}
	return f.fail(refusal(at, "tests of whether "+typeName(x.TypeOf())+" is "+typeName(t)))
}
