package ingle

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A val is an expression that has been lowered.
type val struct {
	op        core.Operand
	typ       *typ
	place     *place // where it was read from, if from a variable or a part of one
	at        source.Span
	temporary *owner // set if it holds a resource that no variable owns
	// diverges is set for a call of `panic`, after which no `return` is needed.
	diverges bool
}

// A lowered is a val that stands as an expression, in a call that the library makes.
type lowered struct{ val }

func (e *lowered) span() source.Span { return e.at }

func bad(at source.Span) val { return val{op: core.UnitValue, typ: tBad, at: at} }

// expr lowers e. want guides inference and is not checked: it is tUnknown where
// any type will do, and tBad where an error has hidden what was wanted.
func (f *body) expr(e expr, want *typ) val {
	f.guard.Enter()
	defer f.guard.Leave()
	switch e := e.(type) {
	case *ident:
		return f.name(*e, want)
	case *parenExpr:
		v := f.expr(e.inner, want)
		v.at = e.at
		return v
	case *chain:
		return f.chain(e, call{want: want})
	case *unaryExpr:
		return f.unary(e, want)
	case *binaryExpr:
		return f.binary(e, want)
	case *lowered:
		return e.val
	case *implication:
		return f.implication(e)
	case *quantifier:
		return f.quantifier(e)
	case *interpolation:
		return f.interpolate(e)
	case *arrayLit:
		return f.arrayLiteral(e, want)
	case *structLit:
		return f.structLiteral(e, want)
	case *lambda:
		return f.lambda(e, want)
	}
	return f.literal(e, want, e.span())
}

// value is expr where a call that returns nothing won't do.
func (f *body) value(e expr, want *typ) val {
	v := f.expr(e, want)
	if v.typ == tUnit {
		f.errorf(source.CodeType, v.at, "this call gives no value").Hint = "call it as a statement of its own"
		return bad(v.at)
	}
	return v
}

// expect lowers e as a value of type want.
func (f *body) expect(e expr, want *typ) val { return f.coerce(f.value(e, want), want) }

// coerce checks v against want. It converts a struct to an interface and, in a
// specification, a slice to an array or back.
func (f *body) coerce(v val, want *typ) val {
	switch {
	case v.typ == tBad || want == tBad:
	case fits(v.typ, want):
		return v
	case differsInForeign(v.typ, want):
		return f.reinterpret(v, want)
	case f.spec && v.typ.isSequence() && want.isSequence() && fits(v.typ.elem(), want.elem()):
		return val{op: v.op, typ: f.compose(want.kind, nil, v.typ.elem()), at: v.at}
	case want.kind == kindInterface && v.typ.kind == kindStruct && satisfies(v.typ, want.decl):
		if f.dry {
			return val{op: f.b.Temp(f.coreOf(want)), typ: want, at: v.at}
		}
		return val{op: f.b.OpN(core.OpMakeVariant, f.variantFor(want, v.typ), f.coreOf(want), v.at, v.op), typ: want, at: v.at}
	default:
		f.mismatch(v, want)
	}
	return bad(v.at)
}

func (x *context) mismatch(v val, want *typ) {
	diagnostic := x.errorf(source.CodeType, v.at, "expected `%s`, found `%s`", want, v.typ)
	if diagnostic.Hint = conversionHint(v.typ, want); want.String() == v.typ.String() {
		diagnostic.Hint = "they are two types of one name, from different files"
	}
}

// conversionHint says how to get a want from a value of type t.
func conversionHint(t, want *typ) string {
	switch {
	case t.kind == kindInt && want.kind == kindFloat:
		return "write a float with a dot, as in `1.0`, or convert with `to_float(...)`"
	case t.kind == kindFloat && want.kind == kindInt:
		return "convert with `to_int(...)`"
	case t.isNumber() && t.kind == want.kind, t.underlying() == want, want.underlying() == t:
		return fmt.Sprintf("convert with `%s(...)`", want)
	case t.isNumber() && want == tBool:
		return "compare it, as in `n != 0`"
	case t.isScalar() && want == tString:
		return "interpolate it: `\"{value}\"`"
	case t.kind == kindArray && want.kind == kindSlice:
		return "take a slice of it: `xs[0..xs.len()]`"
	case t.kind == kindSlice && want.kind == kindArray:
		return "copy it with `.slice(lo, hi)`"
	case t.kind == kindStruct && want.kind == kindInterface:
		return fmt.Sprintf("declare it as `struct %s implements %s`", t.decl.name, want)
	case t.kind == kindEnum && slices.Contains(t.args, want):
		return "take it apart with `match` or `?`"
	case want.kind == kindEnum && len(want.args) > 0 && want.args[0] == t:
		if o, ok := outcomeOf(want); ok {
			return "wrap it: `" + o.success.name + "(...)`"
		}
	}
	return ""
}

// literal is the constant that e spells, here or in the declaration of a name used at the given span.
func (x *context) literal(e expr, want *typ, at source.Span) val {
	switch e := e.(type) {
	case *intLit:
		return x.integer(e, want, at)
	case *floatLit:
		if want.kind != kindFloat {
			want = tFloat
		}
		return val{op: core.FloatConst(want.core, e.value), typ: want, at: at}
	case *boolLit:
		if e.value {
			return val{op: core.True, typ: tBool, at: at}
		}
		return val{op: core.False, typ: tBool, at: at}
	}
	return val{op: text(e.(*textLit).text), typ: tString, at: at}
}

func text(s string) core.Const { return core.StringConst(core.Bytes, s) }

func integer(n int64) core.Const { return core.IntConst(core.I64, n) }

func (x *context) integer(e *intLit, want *typ, at source.Span) val {
	t := cmp.Or(e.suffix, want)
	if t.kind != kindInt {
		t = tInt
	}
	n, limit := int64(e.magnitude), t.core.Max()
	if e.negative {
		n, limit = -n, -uint64(t.core.Min())
	}
	if e.magnitude <= limit {
		return val{op: core.IntConst(t.core, n), typ: t, at: at}
	}
	if want == tBad && e.suffix == nil {
		return bad(at)
	}
	hint := fmt.Sprintf("`%s` holds %d to %d", t, t.core.Min(), t.core.Max())
	if t == tInt && !e.negative && e.magnitude > math.MaxInt64 {
		hint += "; add the suffix `u64` for a larger number"
	}
	x.errorf(source.CodeLiteral, at, "`%s` doesn't fit in `%s`", x.file.Excerpt(at), t).Hint = hint
	return bad(at)
}

func isBareNumber(e expr) bool {
	switch e := e.(type) {
	case *intLit:
		return e.suffix == nil
	case *floatLit:
		return true
	}
	return false
}

// adapts reports whether e is made of bare numbers, and so takes its type from its context.
func (f *body) adapts(e expr) bool {
	f.guard.Enter()
	defer f.guard.Leave()
	switch e := unparen(e).(type) {
	case *ident:
		k := f.constants[e.text]
		return k != nil && k.adapts() && f.findLocal(e.text) == nil
	case *chain:
		k := f.importedConstant(e)
		return k != nil && k.adapts()
	case *unaryExpr:
		return f.adapts(e.operand)
	case *binaryExpr:
		if level := levels[e.ops[0].text]; level == levelShift || !isArithmetic(level) {
			return level == levelShift && f.adapts(e.operands[0])
		}
		return !slices.ContainsFunc(e.operands, func(operand expr) bool { return !f.adapts(operand) })
	default:
		return isBareNumber(e)
	}
}

func (f *body) name(name ident, want *typ) val {
	if f.findLocal(name.text) != nil {
		l := f.useLocal(name)
		return val{op: l.v, typ: l.typ, place: placeOf(l, name.at), at: name.at}
	}
	if k := f.constants[name.text]; k != nil && name.text != "_" {
		return f.constant(f.module, name, want, name.at)
	}
	if v := f.findVariant(name.text, want); v != nil {
		return f.construct(v, call{at: name.at, name: name, want: want})
	}
	if fn := f.findFunction(name.text); fn != nil {
		f.referToFunction(name, fn)
		return f.functionValue(fn, want, name.at)
	}
	f.unknownName("name", name)
	return bad(name.at)
}

func (f *body) constant(home *module, name ident, want *typ, at source.Span) val {
	k := home.constants[name.text]
	f.refer(name, k.at, k.typ.String)
	if !f.usableFrom(home, name.text, k.broken) {
		return bad(at)
	}
	if k.ghost {
		f.useGhost("ghost constant", name)
	}
	if !k.adapts() {
		want = k.typ
	}
	return f.literal(k.literal, want, at)
}

// chain lowers a head and its suffixes. last says what is asked of the last suffix.
func (f *body) chain(e *chain, last call) val {
	callOf := func(i int) call {
		s, c := e.suffixes[i], call{want: tUnknown}
		if i == len(e.suffixes)-1 {
			c = last
		}
		c.at, c.name, c.args = s.at, s.name, s.args
		return c
	}
	v, next := f.namedHead(e, callOf)
	if next == 0 {
		v = f.value(e.head, tUnknown)
	}
	for i := next; i < len(e.suffixes); i++ {
		v = f.suffix(v, e.suffixes[i], callOf(i))
	}
	return v
}

// namedHead lowers the head, if it names a function, type or module, with the suffixes that this takes.
func (f *body) namedHead(e *chain, callOf func(int) call) (v val, taken int) {
	name, named := e.head.(*ident)
	if !named {
		return v, 0
	}
	s, l := e.suffixes[0], f.findLocal(name.text)
	switch decl := f.findType(name.text); {
	case s.kind == suffixCall && (l == nil || !l.typ.is(kindFunc, kindBad) && f.findFunction(name.text) != nil):
		first := callOf(0)
		first.name = *name
		return f.callName(first), 1
	case l != nil || !s.selects():
	case f.imports[name.text] != nil:
		return f.moduleMember(*name, e.suffixes, callOf)
	case decl != nil && decl.kind == kindEnum:
		f.referToType(*name, decl)
		return f.qualifiedVariant(decl, callOf(0)), 1
	}
	return v, 0
}

func (s *suffix) selects() bool { return s.kind == suffixField || s.kind == suffixMethod }

func (f *body) suffix(v val, s *suffix, c call) val {
	switch s.kind {
	case suffixField:
		if v.typ == tForeign {
			return f.unknownCall(s.name.text, call{at: s.at, receiver: &v, want: c.want})
		}
		if v.typ.kind == kindStruct && v.typ.decl.table && s.name.text == "count" {
			return val{op: f.b.Op(core.OpLen, core.I64, s.at, v.op), typ: tInt, at: s.at}
		}
		i, t := f.fieldOf(v.typ, s.name)
		if t == tBad {
			return bad(s.at)
		}
		return val{op: f.b.Field(v.op, i, s.at), typ: t, place: v.place.into(t, i, nil, s.at), at: s.at}
	case suffixMethod:
		return f.callMethod(v, s, c)
	case suffixCall:
		return f.callValue(v, c)
	case suffixTry:
		return f.try(v, s.at)
	}
	return f.subscript(f.sequence(v), s)
}

func (f *body) subscript(array val, s *suffix) val {
	before, from := array.version(), f.expect(s.from, tInt)
	var to val
	if s.kind == suffixSlice {
		var inclusive bool
		if to, inclusive = f.bound(s.to); inclusive && to.typ != tBad {
			to.op = f.successor(to.op) // no array is as long as the largest int
		}
	}
	elem := f.elementType(array.typ, s.at)
	if elem == tBad {
		return bad(s.at)
	}
	if array.version() != before {
		array.op = f.load(array.place)
	}
	if s.kind == suffixSlice {
		return val{op: f.slice(array.op, from.op, to.op, s.at), typ: f.compose(kindSlice, nil, elem), at: s.at}
	}
	return val{op: f.index(array.op, from.op, s.at), typ: elem, place: array.place.into(elem, 0, from.op, s.at), at: s.at}
}

// check fails the run at site unless cond holds. The library's code is written so that it does.
func (f *body) check(cond core.Operand, site *core.Site) {
	if !f.builtin {
		f.b.Check(cond, site)
	}
}

// test computes a comparison or connective that the reader didn't write.
func (f *body) test(op core.Op, args ...core.Operand) core.Operand {
	return f.b.Op(op, core.Bool, nowhere, args...)
}

func (f *body) slice(array, from, to core.Operand, at source.Span) core.Operand {
	ordered := f.test(core.OpAnd, f.test(core.OpLe, integer(0), from), f.test(core.OpLe, from, to))
	within := f.test(core.OpLe, to, f.b.Op(core.OpLen, core.I64, nowhere, array))
	f.check(f.test(core.OpAnd, ordered, within), &core.Site{Kind: core.SiteIndex, Span: at, Code: "slice_out_of_range", Message: "slice bounds out of range"})
	return f.b.Op(core.OpSlice, array.TypeOf(), at, array, from, to)
}

// try lowers `v?`.
func (f *body) try(v val, at source.Span) val {
	if v.typ == tBad {
		return bad(at)
	}
	if _, fallible := outcomeOf(f.returns); v.typ == tForeign && fallible && len(f.returns.args) > 0 {
		v = f.reinterpret(v, f.apply(f.returns.decl, append([]*typ{tForeign}, f.returns.args[1:]...)...))
	}
	owned := f.consume(v)
	given, ok := outcomeOf(v.typ)
	if !ok {
		f.errorf(source.CodeType, at, "`?` takes an `Option` or a `Result`, not `%s`", v.typ)
		return bad(at)
	}
	if returned, ok := f.canReturn(v.typ, given, at); ok {
		f.b.If(f.b.Is(v.op, given.success.index), at, nil, func() {
			var payload []core.Operand
			for i := range given.failure.fields {
				payload = append(payload, f.b.Payload(v.op, given.failure.index, i))
			}
			f.b.Move(f.b.Func.Result, f.b.OpN(core.OpMakeVariant, returned.index, f.coreOf(f.returns), at, payload...), at)
			f.dropSince(0)
			f.b.Exit(f.exit)
		})
	}
	payload := val{op: f.b.Payload(v.op, given.success.index, 0), typ: f.substitute(given.success.fields[0].typ, bindingsOf(v.typ)), at: at}
	if owned {
		return f.fresh(payload)
	}
	return payload
}

// canReturn finds the variant by which the function can pass on the failure of a t.
func (f *body) canReturn(t *typ, given outcome, at source.Span) (*variant, bool) {
	own, ok := outcomeOf(f.returns)
	switch {
	case f.clause != "":
		f.errorf(source.CodeContract, at, "`?` can't return from inside `%s`", f.clause).Hint = "use `is_some`, `is_ok` or `unwrap_or`"
	case f.inHint:
		f.refuseInHint(at, "?")
	case f.returns == tBad:
	case f.returns.partial:
		f.errorf(source.CodeType, at, "`?` needs to know what this lambda returns").Hint = "give the lambda a type: `let f: fn(int) -> Option<int> = ...`"
	case ok && own.failure.name == given.failure.name && slices.EqualFunc(own.failure.fields, given.failure.fields, func(a, b field) bool {
		return f.substitute(a.typ, bindingsOf(f.returns)) == f.substitute(b.typ, bindingsOf(t))
	}):
		f.writes++
		return own.failure, true
	default:
		f.errorf(source.CodeType, at, "`?` would return the `%s` of `%s` from a function that returns `%s`", given.failure.name, t, f.returns).
			Hint = "handle it here with `match`, or change the function's result type"
	}
	return nil, false
}
