package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// lambda makes a function value. C# shares the variables that one uses, so only those that never change can be copied.
func (f *function) lambda(l *lambda, want *core.Type) core.Operand {
	if want == nil || want.Kind != core.KindFunc || len(want.Params) != len(l.params) {
		want = nil
	}
	g := newFunction(f.setting, &funcDecl{node: l.node, name: name{l.node, "lambda"}, usage: l.usage, body: l.body}, 0)
	g.Name, g.Role, g.Generic, g.Ghost, g.diags, g.isLambda, g.readsGhosts = "a lambda in "+f.Name, core.RoleLocal, false, f.readsGhosts, f.diags, true, f.readsGhosts
	captures := f.capture(g, l)
	types := make([]*core.Type, len(l.params))
	for i, p := range l.params {
		switch {
		case p.typ != nil:
			types[i] = g.resolveValue(p.typ)
		case want != nil:
			types[i] = want.Params[i]
		default:
			types[i] = g.external(objectName, nil)
		}
		g.introduce(&local{Var: g.NewParam(p.name.text, types[i]), at: p.name.span, mutable: true, isParam: true}, source.SymbolParameter)
	}
	if g.returns = nil; want != nil {
		g.returns, g.Result.Type = want.Result, want.Result
	}
	g.b.Body(func() {
		if l.value != nil {
			g.returning(&returning{node{l.value.at()}, l.value})
		} else {
			g.statements()
		}
	})
	g.task = func(*function) {}
	g.require()
	if g.Broken != "" {
		f.breakFor(g.Broken)
		return poison
	}
	made := &core.MakeClosure{Dst: f.b.Temp(f.compose(funcName, l.span, append(types, g.Result.Type)...)), Func: g.Func, Captures: captures, Span: l.span}
	f.b.Emit(made)
	return made.Dst
}

// capture gives g the variables of f that the lambda mentions, and returns their values.
func (f *function) capture(g *function, l *lambda) (values []core.Operand) {
	seen := map[string]bool{}
	for _, p := range l.params {
		seen[p.name.text] = true
	}
	for _, n := range l.mentions {
		head := n.parts()[0]
		outer, isLocal := f.scopes.Lookup(head.text)
		switch {
		case seen[head.text]:
		case isLocal && (f.decl.assigned[head.text] || l.assigned[head.text] || outer.InOut):
			g.fail(withHint(refusal(head.span, "lambdas that use a variable which can change (`"+head.text+"`)"), "copy it to an immutable local first"))
			fallthrough
		case isLocal:
			values = append(values, f.read(outer, head))
			g.scopes.Declare(head.text, &local{Var: g.NewCapture(head.text, outer.Type), at: outer.at, isParam: true})
		case f.self != nil && g.self == nil && (f.startsWithValue(head) || f.class.methodsNamed(head.text) != nil):
			values, g.self = append(values, f.this(head)), &local{Var: g.NewCapture("this", f.self.Type), isParam: true}
		}
		seen[head.text] = true
	}
	return values
}

func (f *function) callValue(x core.Operand, c *call) core.Operand {
	switch t := x.TypeOf(); {
	case t == invalid:
	case f.isExternal(t):
		return f.unknownCall(c.target.text, c, nil, x)
	case t.Kind != core.KindFunc:
		f.failf(source.CodeType, c.target.span, "`%s` is %s, which can't be called", c.target.text, typeName(t))
	case f.handler != nil && f.pure == 0:
		f.fail(refusal(c.span, "calls of a function value under a `§TR`"))
	case f.takes(c, len(t.Params)):
		args := make([]core.Operand, len(c.args))
		for i, arg := range c.args {
			args[i] = f.typed(arg, t.Params[i])
		}
		return f.b.CallClosure(x, c.span, args...)
	}
	return f.skipArguments(c)
}

// routineValue is a function value of type t, made of library code.
func (f *function) routineValue(t *core.Type, name string, lower func(g *function) core.Operand) core.Operand {
	key := name + f.keyOf([]*core.Type{t})
	if f.routines[key] == nil {
		g := newFunction(setting{unit: f.unit}, &funcDecl{}, 0)
		g.Name, g.Role, g.Result.Type, f.routines[key] = name, core.RoleLibrary, t.Result, g.Func
		for _, param := range t.Params {
			g.NewParam("", param)
		}
		g.b.Body(func() { g.b.Return(lower(g), nowhere) })
	}
	made := &core.MakeClosure{Dst: f.b.Temp(t), Func: f.routines[key]}
	f.b.Emit(made)
	return made.Dst
}

func (f *function) someFunction(t *core.Type) core.Operand {
	return f.routineValue(t, "default", func(g *function) core.Operand { return g.anyValue(t.Result) })
}
