package ingle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// findFunction is the free function that a name calls, or nil.
func (f *body) findFunction(name string) *function {
	own := f.function(name)
	ghost := own != nil && own.decl.ghost
	switch {
	case ghost && f.marked: // Ingle's compiler sees neither, so no builtin need win
	case builtins[name] != nil:
		return f.prelude.nativeFunction(builtins[name])
	case (own == nil || ghost) && optionHelpers[name] != nil && f.syntax.unread[name] == "":
		return f.prelude.nativeFunction(optionHelpers[name])
	}
	return own
}

func (f *body) callName(c call) val {
	name := c.name
	fn, decl := f.findFunction(name.text), f.types[name.text]
	switch v := f.findVariant(name.text, c.want); {
	case name.text == "assert":
		return f.assert(c)
	case fn != nil:
		return f.callFunction(fn, c)
	case scalarTypes[name.text] != nil:
		return f.convert(scalarTypes[name.text], c)
	case v != nil:
		return f.construct(v, c)
	case decl != nil && decl.kind == kindNewtype:
		return f.wrap(decl, c)
	case f.constants[name.text] != nil:
		return f.callValue(f.name(name, tUnknown), c)
	case name.text == "panic" && f.syntax.unread[name.text] == "":
		return f.panicCall(c)
	case name.text == "old" && f.syntax.unread[name.text] == "":
		return f.old(c)
	case name.text == "permutation" && f.syntax.unread[name.text] == "":
		return f.permutation(c)
	}
	if graphicsBuiltins[name.text] && f.syntax.unread[name.text] == "" {
		return f.unknownCall(name.text, c)
	}
	f.unknownName("function", name)
	return f.abandon(c)
}

// panicCall lowers `panic(message)`. A site's message is fixed, so a computed one is shown as it was written.
func (f *body) panicCall(c call) val {
	if !f.plainCall("panic", 1, c) {
		return val{op: core.UnitValue, typ: tBad, at: c.at, diverges: true}
	}
	argument := c.args[0].value
	f.expect(argument, tString)
	message := f.file.Excerpt(argument.span())
	if plain, ok := argument.(*textLit); ok {
		message = plain.text
	}
	f.panics = true
	f.b.Check(core.False, fault(c.at, "panic", cmp.Or(message, "panic")))
	return val{op: core.UnitValue, typ: tUnit, at: c.at, diverges: true}
}

func (f *body) callable(fn *function, at source.Span) bool {
	if fn.decl != nil && fn.decl.ghost {
		f.useGhost("specification function", ident{node{at}, fn.name})
	}
	return f.usableFrom(fn.module, fn.name, fn.unusable)
}

func (f *body) callFunction(fn *function, c call) val {
	f.referToFunction(c.name, fn)
	if !f.callable(fn, c.at) || (fn.native != nil || fn.unknown) && !f.notSpawned(c) {
		return f.abandon(c)
	}
	checked, ok := f.checkCall(&fn.signature, c)
	if !ok {
		return bad(c.at)
	}
	result := val{op: f.b.Temp(f.coreOf(checked.result)), typ: checked.result, at: c.at}
	f.lend(fn.params, checked.args, c.spawned, func(args []core.Operand) (callee *core.Func) {
		switch {
		case f.dry || f.broken != "": // the code is thrown away
		case fn.unknown || fn.native != nil && boundsForeign(fn.typeParams, checked.typeArgs):
			result.op = f.callOutside(fn, args, result.op.TypeOf(), c)
		case fn.native != nil:
			result.op = fn.native.lower(f, use{args, checked.args, result.op.TypeOf(), c.at})
		case fn.owner != nil && fn.owner.kind == kindInterface && checked.typeArgs[0].kind == kindParam:
			result.op = f.abstractCall(fn, checked.typeArgs[0], use{args, checked.args, result.op.TypeOf(), c.at})
		default:
			callee = f.callee(fn, checked)
			f.emitCall(&core.Call{Dst: result.op.(*core.Var), Func: callee, Args: args, Span: c.at}, c.spawned)
		}
		return callee
	})
	if c.spawned || fn.unknown {
		return result
	}
	return f.fresh(result)
}

func (f *body) callee(fn *function, c checkedCall) *core.Func {
	if fn.owner != nil && fn.owner.kind == kindInterface {
		return f.dispatcherOf(fn, c.at)
	}
	return f.instantiate(fn, c.typeArgs, core.RoleInstance)
}

func (f *body) emitCall(s *core.Call, spawned bool) {
	if spawned {
		f.b.Emit(&core.Spawn{Call: s})
	} else {
		f.b.Emit(s)
	}
}

func (f *body) callValue(callee val, c call) val {
	if callee.typ == tForeign {
		c.receiver = &callee
		return f.unknownCall(f.file.Excerpt(callee.at), c)
	}
	if callee.typ.kind != kindFunc {
		if callee.typ != tBad {
			f.errorf(source.CodeType, callee.at, "this is a `%s`, not a function", callee.typ)
		}
		return f.abandon(c)
	}
	s := &signature{name: callee.typ.String(), result: callee.typ.funcResult()}
	for _, t := range callee.typ.funcParams() {
		s.params = append(s.params, param{typ: t})
	}
	checked, ok := f.checkCall(s, c)
	if !ok {
		return bad(c.at)
	}
	dst := f.b.Temp(f.coreOf(s.result))
	f.emitCall(&core.Call{Dst: dst, Closure: callee.op, Args: operandsOf(checked.args), Span: c.at}, c.spawned)
	return val{op: dst, typ: s.result, at: c.at}
}

// functionValue lowers the name of a function that isn't called.
func (f *body) functionValue(fn *function, want *typ, at source.Span) val {
	switch {
	case !f.callable(fn, at):
		return bad(at)
	case fn.unknown || fn.native != nil && !fn.native.isValue:
		f.errorf(source.CodeType, at, "`%s` can only be called, not used as a value", fn.name).Hint = "call it in a lambda: `|x| " + fn.name + "(x)`"
		return bad(at)
	case slices.ContainsFunc(fn.params, func(p param) bool { return p.mode == "mut" && p.typ.hasParts() }):
		f.errorf(source.CodeUnsupported, at, "using `%s` as a value is not supported, because it has a `mut` parameter", fn.name).Hint = "call it by name"
		return bad(at)
	}
	var parts []*typ
	for _, p := range fn.params {
		parts = append(parts, p.typ)
	}
	declared, bound := f.compose(kindFunc, nil, append(parts, fn.result)...), unbound(fn.typeParams)
	bound.infer(declared, want)
	if !f.inferred(fn.name, bound, call{at: at, want: want}) || !f.satisfy(bound, fn.name, at) {
		return bad(at)
	}
	switch t := f.substitute(declared, bound); {
	case f.dry || f.broken != "":
		return f.closure(nil, t, nil, at)
	case fn.native != nil:
		return f.closure(f.wrapNative(fn, t, at), t, nil, at)
	default:
		return f.closure(f.instantiate(fn, bound.types, core.RoleInstance), t, nil, at)
	}
}

// wrapNative makes a function of type t that calls one of a standard module.
func (f *body) wrapNative(fn *function, t *typ, at source.Span) *core.Func {
	wrapper := core.NewFunc(fn.name, core.RoleLocal, f.coreOf(t.funcResult()))
	wrapper.NameSpan, wrapper.Span = at, at
	var vals []val
	for _, param := range t.funcParams() {
		vals = append(vals, val{op: wrapper.NewParam("", f.coreOf(param)), typ: param, at: at})
	}
	inner := newBody(f.context, wrapper, t.funcResult())
	inner.b.Body(func() {
		inner.b.Return(fn.native.lower(inner, use{operandsOf(vals), vals, wrapper.Result.Type, at}), at)
	})
	return wrapper
}

// A methodKind is what `x.f(a)` means.
type methodKind uint8

const (
	methodOwn   methodKind = iota + 1 // of the type, or of one of its bounds
	methodClone                       // the built-in copy
	methodField                       // a call of the function in a field
	methodFree                        // the free function `f(x, a)`
)

func (f *body) callMethod(receiver val, s *suffix, c call) val {
	if receiver.typ == tBad {
		return f.abandon(c)
	}
	t, name := receiver.typ, s.name.text
	if t == tForeign {
		c.receiver = &receiver
		return f.unknownCall(name, c)
	}
	meaning := cmp.Or(f.methodKinds[s], f.methodKindOf(t, name))
	if f.dry && t.kind == kindParam {
		f.methodKinds[s] = meaning
	}
	switch meaning {
	case methodOwn:
		c.receiver = &receiver
		return f.callFunction(f.ownMethod(t, name), c)
	case methodClone:
		if !f.plainCall(name, 0, c) {
			return bad(c.at)
		}
		return val{op: f.b.Copy(receiver.op), typ: t, at: c.at}
	case methodField:
		return f.callValue(f.suffix(receiver, &suffix{node: node{receiver.at.To(s.name.at)}, kind: suffixField, name: s.name}, c), c)
	case methodFree:
		c.receiver = &receiver
		return f.callFunction(f.findFunction(name), c)
	}
	f.unknownMethod(t, s.name)
	return f.abandon(c)
}

func (f *body) methodKindOf(t *typ, name string) methodKind {
	switch {
	case f.declaredMethod(t, name) != nil || nativeMethods[t.kind][name] != nil:
		return methodOwn
	case name == "clone" && t.is(kindStruct, kindArray, kindParam):
		return methodClone
	case t.kind == kindStruct:
		if _, found := t.decl.fieldIndex[name]; found {
			return methodField
		}
	case f.findFunction(name) != nil:
		if fn := f.findFunction(name); len(fn.params) > 0 || fn.unusable != "" {
			return methodFree
		}
	}
	return 0
}

// declaredMethod is a method of a struct or interface, or of the bounds of a type parameter.
func (f *body) declaredMethod(t *typ, name string) *function {
	if t.decl != nil {
		return t.decl.methods[name]
	}
	for _, bound := range t.bounds {
		if method := bound.methods[name]; method != nil {
			return method
		}
	}
	return nil
}

// ownMethod finds a method that t is known to have. A scalar or an enum has
// those of the built-in interfaces only where it stands for a type parameter.
func (f *body) ownMethod(t *typ, name string) *function {
	if method := f.declaredMethod(t, name); method != nil {
		return method
	}
	return f.prelude.nativeFunction(cmp.Or(nativeMethods[t.kind][name], keyMethods[name]))
}

var foreignMethods = map[string]string{
	"push": "append", "add": "append", "pop": "remove_last", "length": "len", "size": "len", "remove": "remove_at",
}

func (f *body) unknownMethod(t *typ, name ident) {
	if t.kind != kindStruct && !f.usable(name.text, f.syntax.unread[name.text]) {
		return
	}
	var declared map[string]*function
	if t.decl != nil {
		declared = t.decl.methods
	}
	hint := f.suggest(name.text, maps.Keys(declared), maps.Keys(nativeMethods[t.kind]))
	switch {
	case nativeMethods[t.kind][foreignMethods[name.text]] != nil:
		hint = "Ingle calls it `" + foreignMethods[name.text] + "`"
	case t.kind == kindEnum && (name.text == "unwrap" || name.text == "expect"):
		hint = "use `match`, `?` or `unwrap_or`"
	case t.kind == kindParam:
		hint = "give `" + t.name + "` a bound with that method: `<" + t.name + ": Interface>`"
	case t == tString && stringFunctions[name.text] != nil:
		hint = "add `import \"std/string\" as str`, and call `str." + name.text + "(...)`"
	case t.kind == kindStruct && f.functions[name.text] != nil:
		hint = "it is a free function: call `" + name.text + "(...)`"
	}
	f.errorf(source.CodeUndefined, name.at, "`%s` has no method `%s`", t, name.text).Hint = hint
}
