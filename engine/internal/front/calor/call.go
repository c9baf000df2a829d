package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// call lowers §C. want is Unit if the result is unused.
func (f *function) call(c *call, want *core.Type) core.Operand {
	if c.receiver != nil {
		return f.callMethod(f.value(c.receiver, nil), c, want)
	}
	owner, dotted := c.target.qualifier()
	if !dotted || f.functions[c.target.text] != nil {
		return f.callByBareName(c, want)
	}
	method, head, qualifier := *c, owner.parts()[0], owner.text
	method.target = c.target.last()
	if qualifier == "Console" && !f.startsWithValue(head) && f.types[qualifier] == nil && !f.answersTo(qualifier) {
		return f.callDotNet(qualifier, &method, want) // which needs no look at the folder
	}
	if !f.startsWithValue(head) && f.types[head.text] == nil {
		if overloads, found := f.findFunctions(c.target); found {
			return f.callDeclared(c, overloads, nil, want)
		}
	}
	if qualifier == "base" && f.class != nil {
		return f.callBase(&method, want)
	}
	switch r := f.path(owner, nil); {
	case r.value != nil:
		return f.callMethod(r.value, &method, want)
	case r.class != nil:
		return f.callStatic(r.class, &method, want)
	case r.enum != nil:
		f.failf(source.CodeUndefined, c.target.span, "`%s` has no functions", r.enum.name)
	case !isDotNet(r.external) && (f.answersTo(qualifier) || f.neighbours().modules[qualifier] != nil):
		f.fail(withHint(problemf(source.CodeUndefined, c.target.span, "there is no function `%s`", c.target.text),
			suggest(f.unit, method.target.text, f.neighbours().functions, mapKeys(f.functions)...)))
	default:
		return f.callDotNet(r.external, &method, want)
	}
	return f.skipArguments(c)
}

func (f *function) callByBareName(c *call, want *core.Type) core.Operand {
	target := c.target
	var methods []*function
	if f.class != nil {
		methods = f.class.methodsNamed(target.text)
	}
	l, isLocal := f.scopes.Lookup(target.text)
	switch {
	case isLocal && l.Type.Kind == core.KindFunc, !isLocal && methods == nil && f.class != nil && f.class.hasValue(target.text):
		return f.callValue(f.variable(&target, nil), c)
	case slices.ContainsFunc(methods, (*function).takesThis) && (f.self != nil || !slices.ContainsFunc(methods, not((*function).takesThis))):
		return f.callDeclared(c, methods, f.this(target), want)
	case methods != nil:
		return f.callDeclared(c, methods, nil, want)
	}
	if overloads, found := f.findFunctions(target); found {
		return f.callDeclared(c, overloads, nil, want)
	}
	switch {
	case isLocal:
		return f.callValue(f.variable(&target, nil), c)
	case f.class != nil && f.class.open && f.self != nil:
		return f.unknownCall(target.text, c, want, f.this(target))
	}
	for _, owner := range f.module.opened {
		if _, known := dotNetRoutine(owner, target.text); known {
			return f.callDotNet(owner, c, want)
		}
	}
	names := mapKeys(f.functions)
	if f.class != nil {
		names = append(names, mapKeys(f.class.methods)...)
	}
	f.fail(withHint(problemf(source.CodeUndefined, target.span, "there is no function `%s`", target.text), suggest(f.unit, target.text, f.neighbours().functions, names...)))
	return f.skipArguments(c)
}

// mapKeys lists some of a map's keys, for a suggestion: all, unless that would make errors slow.
func mapKeys[T any](m map[string]T) (keys []string) {
	const most = 1000
	if len(m) <= most {
		for key := range m {
			keys = append(keys, key)
		}
	}
	return keys
}

func (f *function) callStatic(k *class, c *call, want *core.Type) core.Operand {
	methods := k.methodsNamed(c.target.text)
	if methods == nil {
		f.noMember(k, c.target)
		return f.skipArguments(c)
	}
	return f.callDeclared(c, methods, nil, want)
}

func (f *function) callBase(c *call, want *core.Type) core.Operand {
	self, base := f.this(c.target), f.class.base
	if base == nil || base.methodsNamed(c.target.text) == nil {
		return f.unknownCall("base."+c.target.text, c, want, self)
	}
	exact := *c
	exact.exact = true
	return f.callDeclared(&exact, base.methodsNamed(c.target.text), self, want)
}

// callMethod calls c.target on x.
func (f *function) callMethod(x core.Operand, c *call, want *core.Type) core.Operand {
	if result := f.callOnSum(x, c); result != nil {
		return result
	}
	x = f.dereference(x, c.span)
	t, method := x.TypeOf(), c.target.text
	if k := f.classOf[t]; k != nil && f.usable(k) {
		if methods := k.methodsNamed(method); methods != nil {
			return f.callDeclared(c, methods, x, want)
		} else if k.hasValue(method) {
			return f.callValue(f.member(x, c.target, nil, c.span), c)
		}
	} else if k != nil || t == invalid {
		return f.skipArguments(c)
	}
	if extensions := f.extensionsOf(t, method); extensions != nil {
		extended := *c
		extended.args = append([]expr{&lowered{c.target.node, x}}, c.args...)
		return f.callDeclared(&extended, extensions, nil, want)
	}
	if t.Kind == core.KindFunc && method == "Invoke" {
		return f.callValue(x, c)
	}
	return f.callBuiltIn(x, c, want)
}

// extensionsOf lists the functions of one name whose first parameter is the enum or class t, as those under §EEXT are.
func (f *function) extensionsOf(t *core.Type, name string) (found []*function) {
	home := f.unit
	if e := f.enumOf[t]; e != nil && f.functions[name] == nil {
		home = e.home
	}
	for _, g := range home.functions[name] {
		if isEnum(t) && (!g.sign() || len(g.params) > 0 && g.params[0].Type == t) {
			found = append(found, g)
		}
	}
	return found
}

// skipArguments finds the errors in the arguments of a call that can't be made.
func (f *function) skipArguments(c *call) core.Operand {
	for _, arg := range c.args {
		f.value(plain(arg), invalid)
	}
	return poison
}

// plain is an argument without its label or mode.
func plain(arg expr) expr {
	if a, isArgument := arg.(*argument); isArgument {
		return a.value
	}
	return arg
}

// valueOf is the value of an argument that has been lowered, or nil.
func valueOf(arg expr) core.Operand {
	if l, isLowered := plain(arg).(*lowered); isLowered {
		return l.value
	}
	return nil
}

// takes checks the number of arguments.
func (f *function) takes(c *call, n int) bool {
	if len(c.args) != n {
		f.failf(source.CodeArity, c.span, "`%s` takes %s, but is given %d", c.target.text, plural(n, "argument"), len(c.args))
	}
	return len(c.args) == n
}

// callDeclared calls the one of some overloads that suits the arguments. self is the object, if there is one.
func (f *function) callDeclared(c *call, overloads []*function, self core.Operand, want *core.Type) core.Operand {
	if len(overloads) == 0 || self != nil && poisoned(self) {
		return f.skipArguments(c)
	}
	if len(overloads) > mostOverloads {
		return f.dependOn(overloads[0].unit, c.target.text, "it is declared too many times")
	}
	for _, g := range overloads {
		if !g.sign() {
			g.require()
			f.dependOn(g.unit, g.Name, g.Broken)
			return f.skipArguments(c)
		}
	}
	if len(overloads) > 1 || len(overloads[0].decl.typeParams) > 0 {
		c = f.withArgumentsLowered(c)
	}
	callee := f.chooseOverload(c, overloads)
	if callee == nil {
		return f.skipArguments(c)
	}
	if callee.decl.kind != kindConstructor {
		f.names.Use(c.target.last().span, callee.NameSpan)
	}
	placed, problem := callee.place(c)
	switch {
	case problem != nil:
		f.fail(problem)
	case callee.Ghost && !f.nameGhost(c.target):
	case callee.takesThis() && self == nil:
		f.failf(source.CodeMisplaced, c.target.span, "`%s` needs an object to be called on", callee.Name)
	case callee.decl.async && !c.awaited:
		f.fail(withHint(refusal(c.span, "calls of an async function that aren't awaited at once"), "put `§AWAIT` before it"))
	default:
		return f.callPlaced(c, callee, placed, self, want)
	}
	return f.skipArguments(c)
}

func (f *function) callPlaced(c *call, callee *function, placed []expr, self core.Operand, want *core.Type) core.Operand {
	declared := callee
	if len(callee.decl.typeParams) > 0 {
		if callee = f.instantiate(callee, c, placed); callee == nil {
			return poison
		} else if !callee.sign() {
			callee.require()
			return f.dependOn(callee.unit, callee.Name, callee.Broken)
		}
	}
	args := f.arguments(c, callee, placed)
	switch decl := callee.decl; {
	case poisoned(args...):
		return poison
	case !callee.takesThis():
		return f.invoke(callee, nil, args, c.span)
	case c.exact || !decl.virtual && !decl.abstract && !decl.override && callee.class.decl.kind != kindInterface:
		return f.invoke(callee, self, args, c.span)
	case declared != callee:
		return f.fail(refusal(c.span, "generic methods that can be overridden"))
	}
	return f.dispatch(self, callee.returns, func(k *class, object core.Operand) core.Operand {
		return f.coerce(f.callImplementation(k, callee, object, args, c.span, want), callee.returns, c.span)
	})
}

// callImplementation runs a virtual method on an object of exactly class k.
func (f *function) callImplementation(k *class, virtual *function, object core.Operand, args []core.Operand, at source.Span, want *core.Type) core.Operand {
	property := name{virtual.decl.name.node, strings.TrimPrefix(strings.TrimPrefix(virtual.decl.name.text, getterPrefix), setterPrefix)}
	field, method := k.field(property.text), k.implementation(virtual)
	switch {
	case field != nil && virtual.decl.kind == kindGetter:
		return f.member(object, name{text: property.text}, nil, at)
	case field != nil && virtual.decl.kind == kindSetter:
		f.setMember(object, name{text: property.text}, &lowered{node{at}, args[0]}, at)
		return core.UnitValue
	case method == nil:
		method = virtual
	}
	if !method.decl.abstract {
		return f.invoke(method, object, args, at)
	}
	if want == core.Unit {
		f.unknown(virtual.Name, core.Unit, at, append([]core.Operand{object}, args...)...)
		return f.anyValue(virtual.returns)
	}
	return f.unknown(virtual.Name, virtual.returns, at, append([]core.Operand{object}, args...)...)
}

// invoke emits the call itself. Where an exception could be caught, it calls the variant that gives it back.
func (f *function) invoke(callee *function, self core.Operand, args []core.Operand, at source.Span) core.Operand {
	v := callee.variant
	if f.pure > 0 {
		v.catching = callee.mayThrow()
	} else if f.handler != nil {
		v.catching, v.caught = true, f.handler.caught
	}
	callee = callee.varied(nil, v, at)
	if callee.require(); !callee.sign() {
		return f.dependOn(callee.unit, callee.Name, callee.Broken)
	}
	if self != nil {
		if !f.extends(self.TypeOf(), callee.class.typ) && self.TypeOf() != callee.class.typ {
			return f.fail(refusal(at, "calls between abstract classes that nothing extends"))
		}
		args = append([]core.Operand{f.upcast(self, callee.class.typ)}, args...)
	}
	f.noteCall(callee, args, at)
	result := f.b.Call(callee.Func, at, args...)
	if !v.catching {
		return result
	}
	if f.pure > 0 {
		f.b.Check(f.b.Is(result, core.Ok), &core.Site{Kind: core.SiteFault, Span: at, Code: "Exception", Message: "this call throws, inside a condition"})
	} else {
		f.b.If(f.b.Is(result, core.Err), nowhere, func() { f.raise(f.b.Payload(result, core.Err, 0), nowhere) }, nil)
	}
	return f.b.Payload(result, core.Ok, 0)
}
