package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// blank is a new object of exactly class k, whose fields are zero.
func (f *function) blank(k *class) core.Operand {
	fields := make([]core.Operand, len(k.fields))
	for i, field := range k.fields {
		fields[i] = f.anyValue(field.typ)
	}
	record := f.b.Op(core.OpMakeRecord, k.record(), nowhere, fields...)
	if k.own.Cell {
		return f.b.NewCell(k.own, record, nowhere)
	}
	return record
}

// someObject is a value of t, one of k's types. A routine makes it, so that the code stays as small as the classes.
func (f *function) someObject(k *class, t *core.Type) core.Operand {
	if t == k.typ {
		k = k.simplest
	}
	if k.maker == nil {
		g := newFunction(k.setting, &funcDecl{name: name{text: constructorName}}, 0)
		k.maker, g.Role, g.Generic, g.Result.Type = g.Func, core.RoleLibrary, false, k.own
		g.b.Body(func() { g.b.Return(g.blank(k), nowhere) })
	}
	return f.upcast(f.b.Call(k.maker, f.NameSpan), t)
}

// prepareObject does what comes before a constructor's own statements: the fields' initial values, and the base's constructor.
func (f *function) prepareObject() {
	k, chained := f.class, f.decl.chained
	if chained == nil {
		chained = &call{node: f.decl.name.node, target: name{f.decl.name.node, "base"}}
	}
	if chained.target.text == "this" {
		if k.decl.isValue() {
			f.fail(refusal(chained.span, "constructors of a struct that call another"))
			return
		}
		f.initialise(k, chained)
		return
	}
	for _, field := range k.ownFields {
		if field.value != nil && field.broken == "" {
			f.writeField(f.self.Var, field, f.initialValue(field), field.span)
		}
	}
	switch {
	case k.base != nil:
		f.initialise(k.base, chained)
	case k.throws != "":
		f.writeField(f.self.Var, k.fields[0], f.exceptionText(k.throws, k.decl.name.text, chained.args), chained.span)
	case len(chained.args) > 0:
		f.unknownCall("base", chained, core.Unit)
	}
}

func (f *function) initialValue(field *field) (x core.Operand) {
	f.inClass(field.owner, nil, func() { x = f.typed(field.value, field.typ) })
	return x
}

func (f *function) initialise(k *class, c *call) {
	var constructors []*function
	for _, constructor := range k.methods[constructorName] {
		constructors = append(constructors, constructor.varied(nil, variant{initialises: true}, c.span))
	}
	f.callDeclared(c, constructors, f.self.Var, core.Unit)
}

// creation lowers §NEW, §D and §WITH.
func (f *function) creation(c *creation) core.Operand {
	var x core.Operand
	if c.original == nil {
		x = f.construct(f.resolveObject(c.typ), c)
	} else if x = f.value(c.original, nil); !poisoned(x) && (f.classOf[x.TypeOf()] == nil || isReference(x.TypeOf())) {
		x = f.failf(source.CodeType, c.original.at(), "`§WITH` copies a record or a struct, but this is %s", typeName(x.TypeOf()))
	}
	if len(c.settings) > 0 {
		x = f.b.Copy(x)
	}
	for _, s := range c.settings {
		f.setMember(x, s.field, s.value, s.field.span.To(s.value.at()))
	}
	return x
}

func (f *function) construct(t *core.Type, c *creation) core.Operand {
	making := &call{node: c.node, target: c.typ.name, args: c.args}
	switch k := f.classOf[t]; {
	case t == invalid:
	case t == exception:
		return f.newException(c.typ.last().text, c.args)
	case t == stringBuilder:
		return f.newBuilder(c.args, c.span)
	case t.Cell && k == nil:
		return f.newCollectionFrom(t, making)
	case isTuple(t) && f.takes(making, len(t.Fields)):
		return f.tuple(&operation{node: c.node, operands: c.args}, t)
	case k == nil:
		return f.newExternal(t, making)
	case k.decl.abstract || k.decl.kind == kindInterface:
		f.failf(source.CodeType, c.typ.span, "%s is abstract, so it has no objects of its own", typeName(t))
	case k.decl.kind == kindRecord:
		return f.newRecord(k, c)
	case k.decl.kind == kindStruct && len(c.args) == 0 && !slices.ContainsFunc(k.methods[constructorName], func(m *function) bool { return len(m.decl.params) == 0 }):
		return f.blank(k)
	case k.methods[constructorName] == nil:
		f.takes(making, 0)
	default:
		if object := f.callDeclared(making, k.methods[constructorName], nil, nil); !poisoned(object) {
			return f.upcast(object, k.typ)
		}
		return poison
	}
	return f.skipArguments(making)
}

// newRecord takes the first fields from the arguments. The others need a setting or a default.
func (f *function) newRecord(k *class, c *creation) core.Operand {
	if len(c.args) > len(k.fields) {
		return f.failf(source.CodeArity, c.span, "%s has %s, but is given %d", typeName(k.typ), plural(len(k.fields), "field"), len(c.args))
	}
	values := make([]core.Operand, len(k.fields))
	for i, field := range k.fields {
		switch {
		case !f.useField(field, name{text: field.name.text}):
			return poison
		case i < len(c.args):
			values[i] = f.typed(c.args[i], field.typ)
		case slices.ContainsFunc(c.settings, func(s fieldSetting) bool { return s.field.text == field.name.text }):
			values[i] = f.anyValue(field.typ)
		case field.value != nil && !field.evaluating:
			field.evaluating = true
			values[i] = f.initialValue(field)
			field.evaluating = false
		default:
			return f.failf(source.CodeArity, c.span, "this %s lacks its field `%s`", typeName(k.typ), field.name.text)
		}
	}
	return f.b.Op(core.OpMakeRecord, k.own, c.span, values...)
}

// tuple lowers `(a, b)`.
func (f *function) tuple(o *operation, want *core.Type) core.Operand {
	suits := want != nil && isTuple(want) && len(want.Fields) == len(o.operands)
	values, types := make([]core.Operand, len(o.operands)), make([]*core.Type, len(o.operands))
	for i, e := range o.operands {
		if suits {
			values[i] = f.typed(e, want.Fields[i].Type)
		} else {
			values[i] = f.value(e, nil)
		}
		types[i] = values[i].TypeOf()
	}
	return f.b.Op(core.OpMakeRecord, f.compose(tupleName, o.span, types...), o.span, values...)
}
