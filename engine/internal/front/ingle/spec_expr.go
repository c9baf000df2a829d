package ingle

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// implication lowers `a ==> b ==> c` as `!(a && b) || c`, which stays flat.
func (f *body) implication(e *implication) val {
	condition := func(i int) func() core.Operand {
		return func() core.Operand { return f.expect(e.operands[i], tBool).op }
	}
	given, last := condition(0)(), len(e.operands)-1
	for i := 1; i < last; i++ {
		given = f.b.AndThen(given, condition(i))
	}
	return val{op: f.b.Choose(core.Bool, given, nowhere, condition(last), func() core.Operand { return core.True }), typ: tBool, at: e.at}
}

func (f *body) quantifier(e *quantifier) val {
	if e.to == nil {
		return val{op: f.overElements(e), typ: tBool, at: e.at}
	}
	lo := f.expect(e.from, tInt)
	hi, inclusive := f.bound(e.to)
	if inclusive {
		f.errorf(source.CodeSyntax, e.to.span(), "a quantifier's range leaves out its end").Hint = "write `lo..hi + 1`"
	}
	i := f.b.Func.NewVar(e.name.text, core.I64)
	return val{op: f.quantify(e, i, lo.op, hi.op, func() *local { return &local{typ: tInt, v: i} }), typ: tBool, at: e.at}
}

func (f *body) overElements(e *quantifier) core.Operand {
	xs, elem := f.sequence(f.value(e.from, tUnknown)), tBad
	if xs.typ.isSequence() {
		elem = xs.typ.elem()
	} else if xs.typ != tBad {
		f.errorf(source.CodeType, xs.at, "`%s` can't run over `%s`", e.keyword.text, xs.typ).Hint = "give it an array or a range, such as `0..n` or `s.bytes()`"
	}
	i := f.b.Temp(core.I64)
	return f.quantify(e, i, integer(0), f.b.Op(core.OpLen, core.I64, nowhere, xs.op), func() *local {
		item := f.b.Func.NewVar(e.name.text, f.coreOf(elem))
		if elem != tBad {
			f.b.Move(item, f.b.Index(xs.op, i, "", nowhere), e.name.at)
		}
		return &local{typ: elem, v: item}
	})
}

// quantify emits e with i from lo up to hi. bind gives what e's name means at each i.
func (f *body) quantify(e *quantifier, i *core.Var, lo, hi core.Operand, bind func() *local) core.Operand {
	s := &core.Quantify{Dst: f.b.Temp(core.Bool), Exists: e.keyword.text == "exists", Var: i, Lo: lo, Hi: hi, Span: e.at}
	s.Body = f.pure(e.keyword.text, func() (holds core.Operand) {
		f.scoped(nil, func() {
			bound := bind()
			f.declare(e.name, bound.typ, bound.v, fromQuantifier, e.at)
			holds = f.expect(e.body, tBool).op
		})
		return holds
	})
	f.b.Emit(s)
	return s.Dst
}

// old lowers `old(e)`. Ingle has no references, so that is e with each parameter as it was on entry.
func (f *body) old(c call) val {
	if !f.plainCall("old", 1, c) {
		return bad(c.at)
	}
	if f.outer != nil {
		f.errorf(source.CodeContract, c.at, "`old` can't stand inside a lambda").Hint = "put it around the whole call, or use a quantifier"
		return f.abandon(c)
	}
	var v val
	outer := f.inOld
	f.inOld = true
	f.emitAll(f.pure("old", func() core.Operand {
		v = f.value(c.args[0].value, c.want)
		return v.op
	}).Code)
	f.inOld = outer
	return val{op: v.op, typ: v.typ, at: c.at}
}

// onEntry is what a name means inside `old`.
func (f *body) onEntry(l *local, name ident) *local {
	switch {
	case l.passed != nil && l.mutable():
		return &local{name: l.name, typ: l.typ, v: f.b.Old(func() core.Operand { return l.passed }), origin: fromParam}
	case l.passed == nil && l.origin != fromQuantifier:
		f.errorf(source.CodeContract, name.at, "`%s` has no value on entry, so `old` can't read it", name.text).
			Hint = "`old` reads parameters; keep the rest outside it, as in `old(xs)[i]`"
	}
	return l
}

func (f *body) permutation(c call) val {
	elem := &typ{kind: kindParam, name: "T", open: true}
	array := f.compose(kindArray, nil, elem)
	checked, ok := f.checkCall(&signature{"permutation", []*typ{elem}, []param{{typ: array}, {typ: array}}, tBool}, c)
	if !ok || !f.notSpawned(c) {
		return bad(c.at)
	}
	if f.holdsFunction(checked.typeArgs[0]) {
		f.errorf(source.CodeType, c.at, "`%s` can't be compared, because it can hold a function", checked.typeArgs[0])
	}
	return val{op: f.b.Op(core.OpPermutation, core.Bool, c.at, operandsOf(checked.args)...), typ: tBool, at: c.at}
}

func (c *compiler) holdsFunction(t *typ) bool {
	return c.coreOf(t).Contains(func(part *core.Type) bool { return part.Kind == core.KindFunc })
}

// specOperation is what an operator means in a specification, on a type that Ingle's own don't take.
func (c *compiler) specOperation(symbol string, t *typ) (op core.Op, ok bool) {
	if symbol == "+" {
		return core.OpConcat, t.isSequence()
	}
	return operations[symbol][kindBool], levels[symbol] == levelEquality && !c.holdsFunction(t)
}
