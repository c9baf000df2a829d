package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// operations has the core's operation for an operator on each kind of operand that takes it.
var operations = map[string]map[kind]core.Op{
	"+":  {kindInt: core.OpAdd, kindFloat: core.OpFloatAdd, kindString: core.OpConcat},
	"-":  {kindInt: core.OpSub, kindFloat: core.OpFloatSub},
	"*":  {kindInt: core.OpMul, kindFloat: core.OpFloatMul},
	"/":  {kindInt: core.OpDiv, kindFloat: core.OpFloatDiv},
	"%":  {kindInt: core.OpRem},
	"&":  {kindInt: core.OpBitAnd},
	"|":  {kindInt: core.OpBitOr},
	"^":  {kindInt: core.OpBitXor},
	"<<": {kindInt: core.OpShiftLeft},
	">>": {kindInt: core.OpShiftRight},
	"==": {kindInt: core.OpEq, kindFloat: core.OpEq, kindBool: core.OpEq, kindString: core.OpEq},
	"!=": {kindInt: core.OpNe, kindFloat: core.OpNe, kindBool: core.OpNe, kindString: core.OpNe},
	"<":  {kindInt: core.OpLt, kindFloat: core.OpLt},
	"<=": {kindInt: core.OpLe, kindFloat: core.OpLe},
	">":  {kindInt: core.OpLt, kindFloat: core.OpLt}, // with the operands swapped
	">=": {kindInt: core.OpLe, kindFloat: core.OpLe},
}

var prefixOperations = map[string]map[kind]core.Op{
	"-": {kindInt: core.OpNeg, kindFloat: core.OpFloatNeg},
	"~": {kindInt: core.OpBitNot},
	"!": {kindBool: core.OpNot},
}

// isArithmetic reports whether the operators of a level give the type of their left operand.
func isArithmetic(level int) bool { return level > levelAnd && !isComparison(level) }

func isComparison(level int) bool { return level == levelEquality || level == levelOrder }

func (f *body) unary(e *unaryExpr, want *typ) val {
	v := f.value(e.operand, numericOnly(want))
	if v.typ == tForeign {
		return f.unknownCall(e.op, call{at: e.at, receiver: &v, want: want})
	}
	op, ok := prefixOperations[e.op][v.typ.kind]
	if !ok {
		f.badOperand(e.op, v.typ, e.at)
		return bad(e.at)
	}
	if k, constant := v.op.(core.Const); constant && op == core.OpNeg && k.Type.Signed && k.Value.N != k.Type.Min() {
		return val{op: core.IntConst(k.Type, -k.Value.N), typ: v.typ, at: e.at}
	}
	return val{op: f.b.Op(op, v.typ.core, e.at, v.op), typ: v.typ, at: e.at}
}

// numericOnly is what an operand may learn from the type wanted of its operator.
func numericOnly(want *typ) *typ {
	if want.isNumber() || want == tBad {
		return want
	}
	return tUnknown
}

func (f *body) binary(e *binaryExpr, want *typ) val {
	level := levels[e.ops[0].text]
	if level <= levelAnd {
		return f.logical(e)
	}
	// Bare numbers take their type from the first operand that has one of its own,
	// so that one is lowered first, and its code is held back until its turn.
	sameTyped := e.operands
	if want = numericOnly(want); isComparison(level) {
		sameTyped, want = e.operands[:2], tUnknown
	} else if level == levelShift {
		sameTyped = e.operands[:1]
	}
	leader := max(0, slices.IndexFunc(sameTyped, func(operand expr) bool { return f.rank(operand) == rankTyped }))
	led := f.hold(func() val { return f.value(e.operands[leader], want) })
	operand := func(i int, want *typ) val {
		if i != leader {
			return f.value(e.operands[i], want)
		}
		f.emitAll(led.code)
		return led.val
	}
	left := operand(0, led.typ)
	for i, op := range e.ops {
		if level == levelShift {
			left = f.shift(op, left, operand(i+1, tUnknown))
		} else {
			left = f.operate(op, left, operand(i+1, left.typ))
		}
	}
	return left
}

func (f *body) logical(e *binaryExpr) val {
	join := f.b.AndThen
	if e.ops[0].text == "||" {
		join = f.b.OrElse
	}
	result := f.expect(e.operands[0], tBool).op
	for _, operand := range e.operands[1:] {
		result = join(result, func() core.Operand { return f.expect(operand, tBool).op })
	}
	return val{op: result, typ: tBool, at: e.at}
}

func (f *body) operate(symbol ident, x, y val) val {
	at, t, compares := x.at.To(y.at), x.typ, isComparison(levels[symbol.text])
	if x.typ == tBad || y.typ == tBad {
		return bad(at)
	}
	if x.typ == tForeign || y.typ == tForeign {
		return f.foreignOperation(symbol, x, y)
	}
	if f.spec && x.typ.isSequence() && y.typ.isSequence() && x.typ.elem() == y.typ.elem() {
		y.typ = x.typ
	}
	if x.typ != y.typ {
		f.errorf(source.CodeType, at, "`%s` can't mix `%s` and `%s`", symbol.text, x.typ, y.typ).Hint = mixingHint(symbol.text, x.typ, y.typ)
		return bad(at)
	}
	if compares {
		t = t.underlying()
	}
	op, ok := operations[symbol.text][t.kind]
	if !ok && f.spec {
		op, ok = f.specOperation(symbol.text, t)
	}
	switch {
	case !ok:
		f.badOperand(symbol.text, x.typ, at)
		return bad(at)
	case compares && symbol.text[0] == '>':
		x, y, t = y, x, tBool
	case compares:
		t = tBool
	}
	s := f.b.Assign(f.b.Temp(f.coreOf(t)), op, at, x.op, y.op)
	if op.CanFail(s.Args) {
		s.Site = &core.Site{Kind: core.SiteDivision, Span: at, Code: "division_by_zero", Message: "division by zero"}
		if op == core.OpRem {
			s.Site.Code, s.Site.Message = "modulo_by_zero", "modulo by zero"
		}
	}
	return val{op: s.Dst, typ: t, at: at}
}

func mixingHint(symbol string, x, y *typ) string {
	switch {
	case x == tBool && levels[symbol] == levelOrder:
		return "comparisons don't chain: write `a < b && b < c`"
	case y == tBool && x.kind == kindInt && isArithmetic(levels[symbol]):
		return "a comparison binds tighter than `&`, `|` and `^`: write `(a & b) == c`"
	case y == tString || y.kind == kindFloat:
		return conversionHint(x, y)
	}
	return conversionHint(y, x)
}

func (f *body) badOperand(symbol string, t *typ, at source.Span) {
	if t == tBad {
		return
	}
	diagnostic := f.errorf(source.CodeType, at, "`%s` doesn't work on `%s`", symbol, t)
	switch level := levels[symbol]; {
	case t.kind == kindNewtype:
		diagnostic.Hint = "unwrap it first with `" + t.underlying().String() + "(...)`"
	case f.spec && level == levelEquality:
		diagnostic.Hint = "it can hold a function, and functions don't compare"
	case t.kind == kindEnum && level == levelEquality:
		diagnostic.Hint = "use `match` to tell variants apart; only a specification compares them"
	case t.kind == kindParam:
		diagnostic.Hint = "give `" + t.name + "` a bound such as `Eq`, and call its method"
	case level == levelEquality:
		diagnostic.Hint = "only numbers, bools and strings compare; compare the parts"
	case t == tString && level == levelOrder:
		diagnostic.Hint = "use `less` from `std/string`"
	case t == tBool && (symbol == "&" || symbol == "|"):
		diagnostic.Hint = "write `" + symbol + symbol + "`"
	}
}

func (f *body) shift(symbol ident, x, count val) val {
	at, x, count := x.at.To(count.at), f.assume(x, tInt), f.assume(count, tInt)
	for _, v := range []val{x, count} {
		if v.typ.kind != kindInt {
			f.badOperand(symbol.text, v.typ, v.at)
			return bad(at)
		}
	}
	width := int64(x.typ.core.Bits)
	if k, constant := count.op.(core.Const); !constant || k.Value.N < 0 || k.Value.N >= width {
		t := count.typ.core
		inRange := f.test(core.OpAnd, f.test(core.OpLe, core.IntConst(t, 0), count.op), f.test(core.OpLt, count.op, core.IntConst(t, width)))
		f.check(inRange, fault(at, "shift_out_of_range", "shift amount out of range"))
	}
	return val{op: f.b.Op(operations[symbol.text][kindInt], x.typ.core, at, x.op, count.op), typ: x.typ, at: at}
}

// convert lowers `u8(x)` and its kin, which also unwrap a newtype.
func (f *body) convert(to *typ, c call) val {
	if !f.plainCall(to.name, 1, c) {
		return bad(c.at)
	}
	want := tUnknown
	if literal, ok := c.args[0].value.(*intLit); ok && to == tU64 && !literal.negative {
		want = tU64
	}
	v := f.assume(f.value(c.args[0].value, want), to)
	from, op, n := v.typ.underlying(), core.OpMove, 0
	switch {
	case from == tBad:
		return bad(c.at)
	case from == to:
	case from.kind == kindInt && (to == tU64 || to == tInt && from == tU64):
		op, n = core.OpWrapConvert, core.WrapIntended
	case from.kind == kindInt && to.kind == kindInt:
		op = core.OpConvert
	case from.kind == kindFloat && to.kind == kindFloat:
		op = core.OpToFloat
	default:
		f.errorf(source.CodeType, c.at, "`%s(...)` can't convert `%s`", to, v.typ).Hint = conversionHint(from, to)
		return bad(c.at)
	}
	return val{op: f.b.OpN(op, n, to.core, c.at, v.op), typ: to, at: c.at}
}
