package calor

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// holds reports whether every value of the integer type from is also one of to.
func holds(to, from *core.Type) bool { return to.Min() <= from.Min() && from.Max() <= to.Max() }

// widens reports whether any value of one type may be used as the other without a cast.
func widens(from, to *core.Type) bool {
	switch {
	case from == to:
		return true
	case isInteger(from) && isInteger(to):
		return to != char && holds(to, from)
	}
	return isNumber(from) && to == core.F64 || isInteger(from) && to == core.F32
}

// fits reports whether x is a constant in the range of t, and so needs no cast.
func fits(x core.Operand, t *core.Type) bool {
	c, constant := x.(core.Const)
	switch {
	case !constant:
		return false
	case isFloat(c.Type):
		return isFloat(t) && math.Abs(c.Value.Float()) <= math.MaxFloat32
	case !isInteger(c.Type) || !isInteger(t) || t == char || c.Type == char:
		return false
	case c.Type.Signed && c.Value.N < 0:
		return c.Value.N >= t.Min()
	}
	return uint64(c.Value.N) <= t.Max()
}

func assignable(x core.Operand, t *core.Type) bool { return widens(x.TypeOf(), t) || fits(x, t) }

func poisoned(operands ...core.Operand) bool {
	return slices.ContainsFunc(operands, func(x core.Operand) bool { return x.TypeOf() == invalid })
}

// conversion is the one operation that gives x, a number or a value of type t, the type t.
func conversion(x core.Operand, t *core.Type) (core.Op, core.Operand) {
	c, constant := x.(core.Const)
	switch from := x.TypeOf(); {
	case from == t:
		return core.OpMove, x
	case constant && isInteger(from) && isInteger(t):
		return core.OpMove, lowBits(t, c.Value.N)
	case constant && isFloat(from) && isFloat(t):
		return core.OpMove, core.FloatConst(t, c.Value.Float())
	case constant && isFloat(t) && from.Bits <= 32:
		return core.OpMove, core.FloatConst(t, float64(c.Value.N))
	case isFloat(t):
		return core.OpToFloat, x
	case isFloat(from):
		return core.OpToInt, x
	case holds(t, from):
		return core.OpConvert, x
	}
	return core.OpWrapConvert, x
}

func lowBits(t *core.Type, n int64) core.Const {
	spare := 64 - t.Bits
	if t.Signed {
		return core.IntConst(t, n<<spare>>spare)
	}
	return core.IntConst(t, int64(uint64(n)<<spare>>spare))
}

// convert is x as a value of type t, which conversion must allow.
func (f *function) convert(x core.Operand, t *core.Type, at source.Span) core.Operand {
	op, x := conversion(x, t)
	if op == core.OpMove {
		return x
	}
	return f.b.Op(op, t, at, x)
}

// coerce is x where a value of type t is needed.
func (f *function) coerce(x core.Operand, t *core.Type, at source.Span) core.Operand {
	switch from := x.TypeOf(); {
	case from == invalid || t == invalid:
		return poison
	case assignable(x, t):
		return f.convert(x, t, at)
	case t == core.F32 && f.widened[x]:
		// C# refuses this, but Calor's own examples are written so.
		f.diags.Warnf(source.CodeType, at, "a literal makes this an `f64`, which is rounded to `f32`").
			Hint = "C# needs `(cast f32 ...)` here, or literals such as `SINGLE:2.5`"
		return f.convert(x, t, at)
	default:
		return f.fail(withHint(problemf(source.CodeType, at, "expected %s, found %s", typeName(t), typeName(from)), coercionHint(x, t)))
	}
}

func coercionHint(x core.Operand, to *core.Type) string {
	_, constant := x.(core.Const)
	switch from := x.TypeOf(); {
	case constant && isInteger(from) && isInteger(to) && to != char:
		return "this value is out of the range of " + typeName(to)
	case isNumber(from) && isNumber(to):
		return "narrowing needs a cast: `(cast " + spell(to) + " ...)`"
	case isNumber(from) && to == core.Bool:
		return "compare it, as in `(!= x 0)`"
	case to == str && from != core.Unit:
		return "`(str x)` turns a value into text"
	case isOption(to) && assignable(x, payloadOf(to, core.Some)):
		return "put `§SM` before it"
	case isResult(to) && assignable(x, payloadOf(to, core.Ok)):
		return "put `§OK` before it"
	}
	return ""
}

// promoted is the type that a number has on its own as an operand.
func promoted(t *core.Type) *core.Type {
	if isInteger(t) && t.Bits < 32 {
		return core.I32
	}
	return t
}

// promotion is the type in which two numbers are computed with, or nil if there is none.
func promotion(x, y core.Operand) *core.Type {
	either := func(t *core.Type) bool { return x.TypeOf() == t || y.TypeOf() == t }
	both := func(t *core.Type) bool { return assignable(x, t) && assignable(y, t) }
	switch {
	case either(core.F64):
		return core.F64
	case either(core.F32):
		return core.F32
	case either(core.U64) && both(core.U64):
		return core.U64
	case either(core.U64):
		return nil
	case either(core.I64), either(core.U32) && !both(core.U32):
		return core.I64
	case either(core.U32):
		return core.U32
	}
	return core.I32
}

// promote gives two operands of op one numeric type, or poisons both.
func (f *function) promote(op string, x, y core.Operand, at source.Span) (core.Operand, core.Operand) {
	if poisoned(x, y) {
		return poison, poison
	}
	if !isNumber(x.TypeOf()) || !isNumber(y.TypeOf()) {
		return f.fail(mismatch(op, x, y, at)), poison
	}
	t := promotion(x, y)
	if t == nil {
		return f.fail(withHint(mismatch(op, x, y, at), "no type holds both; cast one of them")), poison
	}
	return f.convert(x, t, at), f.convert(y, t, at)
}

func mismatch(op string, x, y core.Operand, at source.Span) *source.Diagnostic {
	return problemf(source.CodeType, at, "`%s` can't be applied to %s and %s", op, typeName(x.TypeOf()), typeName(y.TypeOf()))
}

// asHint is what to want of an expression that stands beside a t but needn't be
// one. It can settle the type of a §NN, but must not narrow a number.
func asHint(t *core.Type) *core.Type {
	if isBuiltInSum(t) || t == invalid {
		return t
	}
	return nil
}

func (f *function) cast(c *cast) core.Operand {
	t := f.resolveValue(c.to)
	x := f.value(c.operand, asHint(t))
	switch from := x.TypeOf(); {
	case from == invalid || t == invalid:
		return poison
	case from == t, isNumber(from) && isNumber(t):
		return f.convert(x, t, c.span)
	case isEnum(from) && isNumber(t):
		return f.convert(f.enumNumber(x, c.span), t, c.span)
	case isNumber(from) && isEnum(t):
		return f.fail(withHint(refusal(c.span, "casts to an enum"), "choose the member with a match (`§W`)"))
	default:
		return f.fail(withHint(problemf(source.CodeType, c.span, "%s can't be cast to %s", typeName(from), typeName(t)), coercionHint(x, t)))
	}
}

// A merge joins the values of branches, whose common type is known only after the last.
type merge struct {
	f     *function
	want  *core.Type
	moves []*core.Assign
}

// branch lowers one branch's value.
func (m *merge) branch(e expr) {
	want := m.want
	if want == nil && len(m.moves) > 0 {
		want = asHint(m.moves[0].Args[0].TypeOf())
	}
	move := &core.Assign{Args: []core.Operand{m.f.value(e, want)}, Span: e.at()}
	m.moves = append(m.moves, move)
	m.f.b.Emit(move)
}

// result completes the branches' moves, and returns the variable that they set.
func (m *merge) result() core.Operand {
	values := make([]core.Operand, len(m.moves))
	for i, move := range m.moves {
		values[i] = move.Args[0]
	}
	if poisoned(values...) {
		return poison
	}
	t := commonType(values, m.want)
	dst := m.f.b.Temp(t)
	for i, move := range m.moves {
		if !assignable(values[i], t) {
			return m.f.coerce(values[i], t, move.Span)
		}
		move.Dst = dst
		move.Op, move.Args[0] = conversion(values[i], t)
	}
	return dst
}

// commonType is the type of one of the values that suits them all, unless that
// won't do where want is needed. If there is none, some value doesn't suit the result.
func commonType(values []core.Operand, want *core.Type) *core.Type {
	var types []*core.Type
	for _, x := range values {
		if isNumber(x.TypeOf()) && !slices.Contains(types, x.TypeOf()) {
			types = append(types, x.TypeOf())
		}
	}
	widensTo := func(x core.Operand, t *core.Type) bool { return widens(x.TypeOf(), t) }
	for _, suits := range []func(core.Operand, *core.Type) bool{widensTo, assignable} {
		for _, t := range types {
			if !slices.ContainsFunc(values, func(x core.Operand) bool { return !suits(x, t) }) && (want == nil || widens(t, want)) {
				return t
			}
		}
	}
	if want != nil && want != invalid && slices.ContainsFunc(values, func(x core.Operand) bool { return assignable(x, want) }) {
		return want
	}
	return values[0].TypeOf()
}
