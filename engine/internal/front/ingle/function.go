package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var nowhere source.Span

// A body checks and lowers one function, lambda or refinement.
type body struct {
	*context
	b       *core.Builder
	decl    *funcDecl // nil unless this is a declared function
	scopes  check.Scopes[*local]
	returns *typ        // tUnknown in a lambda, until a return settles it
	exit    *core.Block // what a return leaves
	// dry is set on the walk that checks a generic function, whose code is thrown away.
	dry bool
	// concrete is set in an instance, where the rules about a type parameter have already been applied.
	concrete bool

	outer    *body // around a lambda
	captures map[string]*local
	captured []core.Operand // in the outer function

	ownership
	within    source.Span // the innermost block
	loop      *loopLabels
	nurseries int
	panics    bool
	writes    int // how many changes of a variable, and returns by `?`, have been allowed
	specMode
}

// A local is a parameter or variable.
type local struct {
	name     string
	typ      *typ
	v        *core.Var
	origin   origin
	at       source.Span // of its name, where it is declared
	owner    *owner      // set if it holds a resource
	ghost    bool
	passed   *core.Var // of a parameter: what the caller gave
	writes   int       // how many of the statements lowered so far change it
	assigned []*place  // the targets of those that are assignments
	// A mut parameter that the body reassigns lives on in v, and stops reaching
	// the caller through shared once detached is set.
	shared, detached *core.Var
}

type origin uint8

const (
	fromLet origin = iota
	fromVar
	fromParam
	fromMutParam
	fromLoop
	fromPattern
	fromCapture
	fromQuantifier
)

func (l *local) mutable() bool { return l.origin == fromVar || l.origin == fromMutParam }

func newBody(x *context, f *core.Func, returns *typ) *body {
	return &body{context: x, b: core.NewBuilder(f), returns: returns, exit: f.Body}
}

// lowerFunction fills in an instance, and returns why it is broken, if it is.
func (c *compiler) lowerFunction(in instance, dry bool) string {
	d, x, bound := in.fn.decl, in.fn.module.newContext(in.fn.decl.name.at), bindings{in.fn.typeParams, in.args}
	for i, param := range bound.params {
		x.typeNames[param.name] = in.args[i]
	}
	if in.fn.owner != nil {
		x.typeNames["Self"] = c.substitute(in.fn.owner.self, bound)
	}
	params, result := c.specialise(&in.fn.signature, bound)
	f := newBody(x, in.core, result)
	f.dry, f.concrete = dry, !dry && len(in.args) > 0
	if f.concrete {
		x.names = nil
	}
	f.decl, f.spec, f.marked = d, d.ghost, d.ghost
	locals := make([]*local, len(params))
	for i, p := range params {
		locals[i] = &local{name: p.name, typ: p.typ, v: in.core.Params[i], passed: in.core.Params[i], origin: fromParam}
		if p.mode != "" {
			locals[i].origin = fromMutParam
		}
		if p.name != "self" {
			f.defineLocal(locals[i], d.params[i].name, d.at)
		}
	}
	f.scoped(locals, func() {
		f.preconditions(d, locals)
		f.b.Body(func() { f.functionBody(d, locals) })
	})
	if d.ghost {
		f.notePure("a specification function", in.core.Body.Body)
	}
	f.postconditions(d, locals)
	if x.builtin { // a report shows no name that the reader didn't write
		for _, v := range in.core.Vars {
			v.Name = ""
		}
	}
	return x.broken
}

// scoped runs lower in a new scope that holds the given locals.
func (f *body) scoped(locals []*local, lower func()) {
	f.scopes.Push()
	for _, l := range locals {
		f.scopes.Declare(l.name, l)
	}
	lower()
	f.scopes.Pop()
}

// declare adds a local to the innermost scope, which ends where the given span does.
func (f *body) declare(name ident, t *typ, v *core.Var, from origin, within source.Span) *local {
	if name.text != "_" && f.scopes.InInnermost(name.text) {
		f.errorf(source.CodeDuplicate, name.at, "`%s` is already declared in this scope", name.text).
			Hint = "choose another name, or declare it once with `var` and assign to it"
	}
	l := &local{name: name.text, typ: t, v: v, origin: from, ghost: v.Ghost}
	f.scopes.Declare(name.text, l)
	f.defineLocal(l, name, name.at.To(within))
	return l
}

func (f *body) functionBody(d *funcDecl, params []*local) {
	var detachable []*local
	for _, l := range params {
		if l.mutable() && (d.reassigned[l.name] || !l.v.InOut && l.typ.hasParts()) {
			passed := l.v
			l.v = f.b.Func.NewVar(l.name, passed.Type)
			f.b.Move(l.v, passed, nowhere)
			if passed.InOut {
				l.shared, l.detached = passed, f.b.Copy(core.False)
				detachable = append(detachable, l)
			}
		}
	}
	var moved []*local
	for i, l := range params {
		if d.params[i].mode == "move" && (d.name.text != "drop" || i > 0) {
			moved = append(moved, l)
		}
	}
	if len(detachable) == 0 {
		f.wholeBody(d.body, moved, "`"+d.name.text+"`", d.name.at)
		return
	}
	f.b.Block(func(exit *core.Block) {
		f.exit = exit
		f.wholeBody(d.body, moved, "`"+d.name.text+"`", d.name.at)
	})
	for _, l := range detachable {
		f.shareWrites(l)
	}
}

// shareWrites hands the caller what was written to a mut parameter before it was reassigned.
func (f *body) shareWrites(l *local) {
	f.b.If(l.detached, nowhere, nil, func() { f.b.Move(l.shared, l.v, nowhere) })
}

func (f *body) wholeBody(code *block, moved []*local, what string, at source.Span) {
	var returned bool
	f.within = code.at
	f.owning(moved, func() { returned = f.statements(code) })
	if f.returns == tUnknown {
		f.returns = tUnit
	}
	if !returned && f.returns != tUnit && f.returns != tBad {
		f.errorf(source.CodeMissingReturn, at, "%s can reach its end without returning a value", what).
			Hint = "every path needs a `return`; Ingle doesn't return the last expression"
	}
	if f.panics && f.returns != tUnit {
		// No run gets here, but the core wants a result on every path.
		f.b.Move(f.b.Func.Result, f.b.Apply(unreachedPrim, f.coreOf(f.returns), nowhere, core.False), nowhere)
	}
}

func (c *compiler) lowerRefinement(t *namedType) {
	where, refinement := *t.syntax.where, t.refinement
	f := newBody(t.module.newContext(t.syntax.name.at), refinement, tBool)
	f.scopes.Declare("self", &local{name: "self", typ: t.base, v: refinement.Params[0], origin: fromParam})
	test := f.pure("where", func() core.Operand { return f.expect(where.expr, tBool).op })
	f.b.Body(func() {
		f.emitAll(test.Code)
		f.b.Move(refinement.Result, test.Value, nowhere)
	})
	refinement.Broken = f.broken
}

func (f *body) emitAll(code []core.Stmt) {
	for _, s := range code {
		f.b.Emit(s)
	}
}

// findLocal looks for a local here and in the functions around a lambda.
func (f *body) findLocal(name string) *local {
	for ; f != nil && name != "_"; f = f.outer {
		if l, found := f.scopes.Lookup(name); found {
			return l
		}
	}
	return nil
}

// useLocal is findLocal for a name that is there. It captures one from outside a lambda.
func (f *body) useLocal(name ident) *local {
	if l, found := f.scopes.Lookup(name.text); found {
		f.refer(name, l.at, l.typ.String)
		if l.ghost {
			f.useGhost("ghost variable", name)
		}
		if f.inOld {
			return f.onEntry(l, name)
		}
		return l
	}
	if f.captures[name.text] == nil {
		outside := f.outer.useLocal(name)
		if t := outside.typ; !f.concrete && !f.spec && outside.origin != fromCapture && (t.kind == kindArray || t.kind == kindStruct && !t.decl.syntax.shared) {
			f.errorf(source.CodeType, name.at, "a lambda can't capture `%s`, which is a struct or an array", name.text).
				Hint = "pass it as a parameter, or copy the part you need into a variable first"
		}
		f.captures[name.text] = &local{name: name.text, typ: outside.typ, v: f.b.Func.NewCapture(name.text, outside.v.Type), origin: fromCapture, at: outside.at}
		f.captured = append(f.captured, outside.v)
	}
	l := f.captures[name.text]
	f.refer(name, l.at, l.typ.String)
	return l
}

func (f *body) lambda(e *lambda, want *typ) val {
	wanted := slices.Repeat([]*typ{tUnknown}, len(e.params)+1)
	switch {
	case want.kind == kindFunc && len(want.args) == len(wanted):
		wanted = slices.Clone(want.args)
	case want == tBad:
		wanted = slices.Repeat([]*typ{tBad}, len(wanted))
	case want == tForeign:
		wanted = append(slices.Repeat([]*typ{tForeign}, len(e.params)), tUnknown)
	case want != tUnknown:
		f.errorf(source.CodeType, e.at, "expected `%s`, found a lambda with %s", want, counted(len(e.params), "parameter"))
		return bad(e.at)
	}
	lowered := core.NewFunc("lambda", core.RoleLocal, core.Unit)
	if lowered.NameSpan, lowered.Span = e.at, e.at; f.builtin {
		lowered.Role = core.RoleLibrary
	}
	inner := newBody(f.context, lowered, wanted[len(e.params)])
	inner.outer, inner.captures, inner.dry, inner.concrete = f, map[string]*local{}, f.dry, f.concrete
	inner.spec, inner.marked = f.spec, f.marked
	ghostUses := f.ghostUses
	for i, p := range e.params {
		wanted[i] = f.lambdaParam(p, wanted[i])
		inner.declare(p.name, wanted[i], lowered.NewParam(p.name.text, f.coreOf(wanted[i])), fromParam, e.at)
	}
	inner.b.Body(func() { inner.wholeBody(e.body, nil, "this lambda", e.at) })
	lowered.Ghost = f.marked || f.ghostUses != ghostUses
	lowered.Result.Type, wanted[len(e.params)] = f.coreOf(inner.returns), inner.returns
	return f.closure(lowered, f.compose(kindFunc, nil, wanted...), inner.captured, e.at)
}

func (f *body) lambdaParam(p paramSyntax, wanted *typ) *typ {
	if p.typ != nil {
		return f.resolveType(p.typ)
	}
	if wanted.partial {
		f.errorf(source.CodeType, p.name.at, "the type of `%s` can't be inferred here", p.name.text).
			Hint = "give the lambda a type: `let f: fn(int) -> int = |x| ...`"
		return tBad
	}
	return wanted
}

func (f *body) closure(of *core.Func, t *typ, captured []core.Operand, at source.Span) val {
	dst := f.b.Temp(f.coreOf(t))
	f.b.Emit(&core.MakeClosure{Dst: dst, Func: of, Captures: captured, Span: at})
	return val{op: dst, typ: t, at: at}
}
