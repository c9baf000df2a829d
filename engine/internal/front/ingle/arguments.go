package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A call is the use of a function, variant or conversion.
type call struct {
	at       source.Span
	name     ident // of what is called, if it is named
	receiver *val  // already lowered; it comes before args
	args     []argument
	want     *typ
	spawned  bool
	unused   bool // whether its result is dropped
}

// A checkedCall is a call whose arguments have been lowered, and fit.
type checkedCall struct {
	at       source.Span
	args     []val
	typeArgs []*typ
	result   *typ
}

// abandon finds the errors in the arguments of a call that can't be checked.
func (f *body) abandon(c call) val {
	for _, arg := range c.args {
		f.expr(arg.value, tBad)
	}
	return bad(c.at)
}

// takes checks that a call has count arguments, its receiver aside, and that none is named.
func (f *body) takes(name string, count int, c call) bool {
	if i := slices.IndexFunc(c.args, func(arg argument) bool { return arg.label != nil }); i >= 0 {
		f.errorf(source.CodeSyntax, c.args[i].label.at, "`%s` takes no named arguments here", name).Hint = "only a variant does, and then all are named"
	} else if len(c.args) != count {
		diagnostic := f.errorf(source.CodeArity, c.at, "`%s` takes %s, but is given %d", name, counted(max(count, 0), "argument"), len(c.args))
		if name == "print" || name == "println" {
			diagnostic.Hint = "pass one string, as in `" + name + "(\"total: {n}\")`"
		}
	} else {
		return true
	}
	f.abandon(c)
	return false
}

func (f *body) notSpawned(c call) bool {
	if c.spawned {
		f.errorf(source.CodeType, c.at, "`spawn` takes a call of a function declared in this file").Hint = "wrap this in a function, and spawn that"
	}
	return !c.spawned
}

// plainCall checks the form of a call that is no call in the core.
func (f *body) plainCall(name string, count int, c call) bool {
	return f.notSpawned(c) && f.takes(name, count, c)
}

// checkCall lowers the arguments of a call, and infers its type arguments.
func (f *body) checkCall(s *signature, c call) (checked checkedCall, ok bool) {
	count := len(s.params)
	if c.receiver != nil {
		count--
	}
	if !f.takes(s.name, count, c) {
		return checked, false
	}
	bound := unbound(s.typeParams)
	if c.receiver != nil {
		bound.infer(s.params[0].typ, c.receiver.typ)
	}
	// A struct that is wanted as an interface is still inferred as itself.
	if c.want.kind != kindInterface && c.want != tBad {
		bound.infer(s.result, c.want)
	}
	if c.want == tBad && len(c.args) == 0 && c.receiver == nil && len(s.typeParams) > 0 {
		return checked, false
	}
	args, ok := f.arguments(s.params, bound, c)
	if c.want == tForeign {
		f.assumeForeign(bound)
	}
	if !ok || !f.inferred(s.name, bound, c) || !f.satisfy(bound, s.name, c.at) {
		return checked, false
	}
	return checkedCall{c.at, args, bound.types, f.substitute(s.result, bound)}, true
}

func (f *body) inferred(name string, bound bindings, c call) bool {
	i := slices.IndexFunc(bound.types, func(t *typ) bool { return t.partial })
	if i >= 0 && c.want != tBad {
		if c.want.decl != nil || c.want.isScalar() {
			f.errorf(source.CodeType, c.at, "expected `%s`, but `%s` gives something else, or its `%s` can't be inferred", c.want, name, bound.params[i])
		} else {
			f.errorf(source.CodeType, c.at, "the `%s` of this `%s` can't be inferred", bound.params[i], name).
				Hint = "annotate the variable, as in `let x: Option<int> = None` or `let c: Channel<int> = channel(1)`"
		}
	}
	return i < 0
}

// A held is a value whose code has been lowered, but not yet emitted.
type held struct {
	val
	code    []core.Stmt
	version version
}

func (f *body) hold(lower func() val) (h held) {
	h.code = f.b.Code(func() { h.val = lower() })
	h.version = h.val.version()
	return h
}

// The ranks order arguments by how much they need to learn from the others.
const (
	rankTyped  = iota
	rankNumber // has a type to fall back on
	rankEmpty  // `[]`, `None` or an `Err`
	rankLambda
)

func (f *body) rank(e expr) int {
	switch e := unparen(e).(type) {
	case *lambda:
		return rankLambda
	case *arrayLit:
		if len(e.items) == 0 {
			return rankEmpty
		}
		return f.rank(e.items[0])
	case *ident:
		if fn := f.functions[e.text]; f.findLocal(e.text) == nil && (f.findVariant(e.text, tUnknown) != nil || fn != nil && len(fn.typeParams) > 0) {
			return rankEmpty
		}
	}
	if f.adapts(e) {
		return rankNumber
	}
	return rankTyped
}

// arguments lowers each argument against its parameter, extending bound. They
// are checked in order of rank and run in the order written.
func (f *body) arguments(params []param, bound bindings, c call) (args []val, ok bool) {
	all, ok := make([]held, len(params)), true
	fit := func(i int, v val) val {
		bound.infer(params[i].typ, v.typ)
		if v.typ == tForeign && params[i].typ.open {
			f.assumeForeign(bound)
		}
		fitted := f.coerce(v, f.substitute(params[i].typ, bound))
		if fitted.typ == tBad {
			ok = false
			for j, t := range bound.types {
				if t.partial {
					bound.types[j] = tBad
				}
			}
		} else if params[i].mode == "mut" && v.place != nil && fitted.typ != v.typ && v.typ != tForeign {
			f.errorf(source.CodeType, v.at, "a `mut` parameter of type `%s` can't write back to a `%s`", fitted.typ, v.typ).Hint = "declare the variable as `" + fitted.typ.String() + "`"
		}
		if params[i].mode == "move" {
			f.consume(v)
		}
		return fitted
	}
	first := len(params) - len(c.args)
	if c.receiver != nil {
		all[0] = f.hold(func() val { return fit(0, *c.receiver) })
	}
	for _, i := range f.checkingOrder(c.args, len(bound.params) > 0) {
		all[first+i] = f.hold(func() val {
			return fit(first+i, f.value(c.args[i].value, f.substitute(params[first+i].typ, bound)))
		})
	}
	return f.release(all, params), ok
}

func (f *body) checkingOrder(args []argument, generic bool) []int {
	order, ranks := make([]int, len(args)), make([]int, len(args))
	for i, arg := range args {
		if order[i] = i; generic {
			ranks[i] = f.rank(arg.value)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return ranks[i] - ranks[j] })
	return order
}

// release emits the code of the arguments in order. Where a later one changes
// what an earlier one named, as in `f(s, s.pop())`, a borrowed argument shows
// the change and one that is handed over, or is a struct of numbers, doesn't.
func (f *body) release(all []held, params []param) []val {
	args := make([]val, len(all))
	var borrowed []int
	for i, h := range all {
		f.emitAll(h.code)
		args[i] = h.val
		switch p := params[i]; {
		case h.val.version() == h.version || !h.typ.hasParts():
		case p.mode == "mut" || p.name == "self" || p.mode == "" && !isFlat(h.typ):
			borrowed = append(borrowed, i)
		default:
			args[i].op = f.b.Copy(h.op)
		}
	}
	for _, i := range borrowed {
		args[i].op = f.load(args[i].place)
	}
	return args
}

func isFlat(t *typ) bool {
	return t.kind == kindStruct && !t.decl.table && !slices.ContainsFunc(t.core.Fields, func(f core.Field) bool {
		return f.Type.Kind != core.KindInt && f.Type.Kind != core.KindFloat && f.Type.Kind != core.KindBool
	})
}

func operandsOf(vals []val) []core.Operand {
	operands := make([]core.Operand, len(vals))
	for i, v := range vals {
		operands[i] = v.op
	}
	return operands
}
