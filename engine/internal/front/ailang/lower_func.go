package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A frame lowers the code of one core function.
type frame struct {
	*lowering
	*core.Builder
	outer     *frame // where a lambda stands
	scope     *typeScope
	locals    map[*symbol]*core.Var
	captured  []core.Operand // outer's variable for each of the function's captures
	templates map[*symbol]*template
	effectful bool // see variant
}

// A template is a generic let. A copy of its value is made for each type that it is used at.
type template struct {
	name   string
	value  expr
	scope  *typeScope
	place  *core.Block // stands where the let does, and gathers the copies
	copies map[string]*symbol
}

func (l *lowering) newFrame(fn *core.Func, outer *frame, scope *typeScope) *frame {
	return &frame{lowering: l, Builder: core.NewBuilder(fn), outer: outer, scope: scope, locals: map[*symbol]*core.Var{}, templates: map[*symbol]*template{}}
}

func (f *frame) typeOf(n *node) *core.Type { return f.types.lower(n.typ, f.scope, n.span) }

func (f *frame) addParams(s *signature) {
	for _, param := range s.params {
		f.locals[param.symbol] = f.Func.NewParam(param.name.text, f.types.lower(param.symbol.typ, f.scope, param.name.span))
	}
}

// setBody makes e the function's body, after any code already emitted.
func (f *frame) setBody(e expr) {
	f.Func.Result.Type = f.typeOf(e.info())
	f.Func.Body.Body = append(f.Func.Body.Body, f.Code(func() { f.Move(f.Func.Result, f.expr(e), spanOf(e)) })...)
}

// local is the variable for s, which a lambda captures on first use.
func (f *frame) local(s *symbol) *core.Var {
	v := f.locals[s]
	if v == nil {
		outer := f.outer.local(s)
		v = f.Func.NewCapture(outer.Name, outer.Type)
		f.locals[s], f.captured = v, append(f.captured, outer)
	}
	return v
}

func (f *frame) bind(bound []check.Binding) {
	for _, b := range bound {
		f.locals[b.Key.(*symbol)] = b.Var
	}
}

func (f *frame) let(s *statement) {
	if bind, ok := s.checked.(check.Bind); ok && bind.Key.(*symbol).generics != nil {
		t := &template{bind.Name, s.value, f.scope, &core.Block{}, map[string]*symbol{}}
		f.templates[bind.Key.(*symbol)] = t
		f.Emit(t.place)
		return
	}
	f.bind(check.Destructure(f.Builder, s.checked, f.expr(s.value)))
}

// copyOf is the symbol for the generic let s at the given types.
func (f *frame) copyOf(s *symbol, typeArgs []*core.Type) *symbol {
	for f.templates[s] == nil {
		f = f.outer
	}
	t, key := f.templates[s], f.types.key(typeArgs)
	if t.copies[key] != nil {
		return t.copies[key]
	}
	if len(t.copies) > 0 {
		f.countInstance(spanOf(t.value))
	}
	made, scope := &symbol{}, f.scope
	f.scope = newTypeScope(t.scope, s.generics, typeArgs)
	code := f.Code(func() {
		x := f.expr(t.value)
		f.locals[made] = f.Func.NewVar(t.name, x.TypeOf())
		f.Move(f.locals[made], x, spanOf(t.value))
	})
	f.scope, t.place.Body, t.copies[key] = scope, append(t.place.Body, code...), made
	return made
}

func (f *frame) innerFrame(name string, at source.Span) *frame {
	fn := core.NewFunc(name, core.RoleLocal, core.Unit)
	if fn.NameSpan, fn.Span = at, at; f.Func.Role == core.RoleLibrary {
		fn.Role = core.RoleLibrary
	}
	inner := f.newFrame(fn, f, f.scope)
	inner.effectful = f.effectful
	return inner
}

func (f *frame) closure(fn *core.Func, n *node, captures []core.Operand) core.Operand {
	s := &core.MakeClosure{Dst: f.Temp(f.typeOf(n)), Func: fn, Captures: captures, Span: n.span}
	f.Emit(s)
	return s.Dst
}

func (f *frame) lambda(e *lambda) core.Operand {
	inner := f.innerFrame("lambda", e.span)
	inner.addParams(&e.signature)
	// A recursive lambda starts by making a closure of itself from its own captures.
	self := &core.MakeClosure{Func: inner.Func, Span: e.span}
	if e.self != nil {
		self.Dst = inner.Temp(f.typeOf(&e.node))
		inner.locals[e.self], inner.Func.Body.Body = self.Dst, []core.Stmt{self}
	}
	inner.setBody(e.body)
	for _, capture := range inner.Func.Captures {
		self.Captures = append(self.Captures, capture)
	}
	return f.closure(inner.Func, &e.node, inner.captured)
}

// typeArgs is what the generics of a name's meaning stand for at e.
func (f *frame) typeArgs(e *nameExpr, generics []*typ) []*core.Type {
	if e.typeArgs != nil {
		generics = e.typeArgs
	}
	return f.types.lowerAll(generics, f.scope, e.span)
}

func (f *frame) name(e *nameExpr) core.Operand {
	switch m := e.meaning.(type) {
	case *symbol:
		if m.generics != nil {
			m = f.copyOf(m, f.typeArgs(e, m.generics))
		}
		return f.local(m)
	case *valueDecl:
		if constant, ok := m.body.(*literal); ok && m.broken == "" && !m.isFunction() {
			return constant.value
		}
		if !m.isFunction() {
			return f.callByName(e, nil, &e.node)
		}
		if !m.module.isLibrary() {
			return f.closure(f.callee(e, m), &e.node, nil)
		}
	case *constructor:
		if len(m.fields) == 0 {
			return f.callByName(e, nil, &e.node)
		}
	}
	return f.wrap(e)
}

// wrap makes a function value of a constructor or a library function.
func (f *frame) wrap(e *nameExpr) core.Operand {
	inner, t := f.innerFrame(e.name, e.span), f.typeOf(&e.node)
	var args []core.Operand
	for _, param := range t.Params {
		args = append(args, inner.Func.NewParam("x", param))
	}
	inner.Func.Result.Type = t.Result
	inner.Body(func() {
		inner.Move(inner.Func.Result, inner.callByName(e, args, &node{e.span, e.typ.resolve().result()}), e.span)
	})
	return f.closure(inner.Func, &e.node, nil)
}

// isCallable reports whether a call of e needs no function value.
func isCallable(e *nameExpr) bool {
	switch m := e.meaning.(type) {
	case *valueDecl:
		return m.isFunction()
	case *symbol:
		return false
	}
	return true
}

// callByName applies a top-level name to args. The call has the span and type of n.
func (f *frame) callByName(e *nameExpr, args []core.Operand, n *node) core.Operand {
	t := f.typeOf(n)
	switch m := e.meaning.(type) {
	case *constructor:
		if len(args) == 0 {
			return core.IntConst(t, int64(m.index))
		}
		return f.OpN(core.OpMakeVariant, m.index, t, n.span, args...)
	case *boundBuiltin:
		return (&use{frame: f, args: args, result: t, at: n.span, pure: f.types.trustRows && !f.hasEffectfulCallbacks(e)}).run(m.emit)
	case *unknown:
		if !isSettled(n.typ) {
			panic(abandon(m.reason))
		}
		return f.Outside(core.EffectUnknown, m.name, t, n.span, args...).Dst
	}
	d := e.meaning.(*valueDecl)
	if d.module.isLibrary() {
		f.guardCall(e, d, args, n.span)
	}
	return f.call(f.callee(e, d), t, n.span, args)
}

// call is Builder.Call for a function that may still be a shell.
func (f *frame) call(fn *core.Func, result *core.Type, at source.Span, args []core.Operand) core.Operand {
	call := &core.Call{Dst: f.Temp(result), Func: fn, Args: args, Span: at}
	f.Emit(call)
	return call.Dst
}

// callee is the instance of d that e names.
func (f *frame) callee(e *nameExpr, d *valueDecl) *core.Func {
	effectful := d.broken == "" && d.isFunction() && d.typ.effects.generic && f.hasEffectfulCallbacks(e)
	if effectful && d.specifiesCallbacks && !d.module.isLibrary() {
		f.stop(f.diags.Errorf(source.CodeEffect, e.span, "a specification in `%s` calls the function that it is given, so it doesn't allow one with effects", d.name.text))
	}
	return f.instance(d, f.typeArgs(e, d.generics), variant{effectful: effectful})
}

func (f *frame) hasEffectfulCallbacks(e *nameExpr) bool {
	if e.callbacks == nil { // a recursive use
		return f.effectful
	}
	return e.callbacks.any(f.effectful)
}

// isSettled reports whether inference left nothing of t open.
func isSettled(t *typ) bool {
	seen := map[*typ]bool{}
	for pending := []*typ{t}; len(pending) > 0; pending = pending[1:] {
		if t = pending[0].resolve(); t.kind == kindVar {
			return false
		}
		if !seen[t] {
			seen[t], pending = true, append(pending, t.args...)
		}
	}
	return true
}
