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
	return isFloat(from) && to == core.F64 || isInteger(from) && (isFloat(to) || to == dec)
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

// conversion is the one operation that gives x the type t, where inOneStep says that there is one.
func conversion(x core.Operand, t *core.Type) (core.Op, core.Operand) {
	c, constant := x.(core.Const)
	switch from := x.TypeOf(); {
	case from == t:
		return core.OpMove, x
	case constant && isInteger(from) && isInteger(t):
		return core.OpMove, lowBits(t, c.Value.N)
	case constant && isInteger(from) && t == dec:
		return core.OpMove, core.StringConst(dec, integerText(from, c.Value))
	case constant && isFloat(from) && isFloat(t):
		return core.OpMove, core.FloatConst(t, c.Value.Float())
	case constant && isFloat(t) && isInteger(from) && from.Bits <= 32:
		return core.OpMove, core.FloatConst(t, float64(c.Value.N))
	case isFloat(t):
		return core.OpToFloat, x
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

func inOneStep(x core.Operand, t *core.Type) bool {
	_, constant := x.(core.Const)
	from := x.TypeOf()
	return from == t || isInteger(from) && (isInteger(t) || constant && t == dec) || isFloat(t) && (isInteger(from) || isFloat(from))
}

// saturate converts a float to an integer as .NET does: NaN is 0, and what doesn't fit is the
// nearest that does. A narrow type takes the low bits of an i32.
func (f *function) saturate(x core.Operand, t *core.Type, at source.Span) core.Operand {
	wide, x := promoted(t), f.convert(x, core.F64, at)
	least, most := core.IntConst(wide, wide.Min()), core.IntConst(wide, int64(wide.Max()))
	result := f.b.Copy(core.Const{Type: wide})
	// Each limit is reached by wrapping from the other, which earns the cast its overflow warning.
	clamp := func(op core.Op, from core.Const) func() {
		return func() { f.b.Move(result, f.b.Op(op, wide, at, from, core.IntConst(wide, 1)), nowhere) }
	}
	below := min(float64(wide.Min())-1, math.Nextafter(float64(wide.Min()), math.Inf(-1)))
	f.b.If(f.compare(">=", x, core.FloatConst(core.F64, float64(wide.Max())+1), nowhere), nowhere, clamp(core.OpWrapSub, least), func() {
		f.b.If(f.compare("<=", x, core.FloatConst(core.F64, below), nowhere), nowhere, clamp(core.OpWrapAdd, most), func() {
			f.b.If(f.compare("==", x, x, nowhere), nowhere, func() { f.b.Move(result, f.b.Op(core.OpToInt, wide, at, x), nowhere) }, nil)
		})
	})
	return f.convert(result, t, at)
}

// convert is the number x as one of type t.
func (f *function) convert(x core.Operand, t *core.Type, at source.Span) core.Operand {
	switch {
	case poisoned(x):
		return poison
	case inOneStep(x, t):
	case t == dec:
		return f.toDecimal(x, at)
	case x.TypeOf() == dec:
		return f.fromDecimal(x, t, at)
	default:
		return f.saturate(x, t, at)
	}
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
	case f.convertible(x, t):
		return f.adapt(x, t, at)
	case t == core.F32 && from == core.F64:
		// C# refuses this, but Calor's own examples are written so.
		f.diags.Warnf(source.CodeType, at, "this is an `f64`, which is rounded to `f32`").
			Hint = "C# needs `(cast f32 ...)` here, or literals such as `SINGLE:2.5`"
		return f.convert(x, t, at)
	default:
		return f.mistyped(x, t, at)
	}
}

func (f *function) mistyped(x core.Operand, t *core.Type, at source.Span) core.Operand {
	return f.fail(withHint(problemf(source.CodeType, at, "expected %s, found %s", typeName(t), typeName(x.TypeOf())), coercionHint(x, t)))
}

func coercionHint(x core.Operand, to *core.Type) string {
	_, constant := x.(core.Const)
	switch from := x.TypeOf(); {
	case constant && isInteger(from) && isInteger(to) && to != char:
		return "this value is out of the range of " + typeName(to)
	case constant && isFloat(from) && to == dec:
		return "a decimal is written with an `m`, as in `1.50m`"
	case isNumber(from) && isNumber(to):
		return "narrowing needs a cast: `(cast " + spell(to) + " ...)`"
	case isNumber(from) && to == core.Bool:
		return "compare it, as in `(!= x 0)`"
	case to == str && from != core.Unit:
		return "`(str x)` turns a value into text"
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
	case either(dec) && both(dec):
		return dec
	case either(dec):
		return nil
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
	case f.convertible(x, t):
		return f.coerce(x, t, c.span)
	case isOption(from) && payloadOf(from, core.Some) == t:
		return f.unwrap(x, core.Some, c.span)
	case f.isExternal(from):
		return f.unknown("cast to "+spell(t), t, c.span, x)
	case f.classOf[t] != nil:
		if x = f.narrowed(x, t, c.span); poisoned(x) {
			return poison
		}
		f.check(f.b.Is(x, core.Some), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultCast, Message: "this is no " + spell(t)})
		return f.b.Payload(x, core.Some, 0)
	case isEnum(from) && isNumber(t):
		return f.convert(f.enumNumber(x, c.span), t, c.span)
	case isNumber(from) && isEnum(t):
		return f.fail(withHint(refusal(c.span, "casts to an enum"), "choose the member with a match (`§W`)"))
	default:
		return f.fail(withHint(problemf(source.CodeType, c.span, "%s can't be cast to %s", typeName(from), typeName(t)), coercionHint(x, t)))
	}
}

// asNumber is x, or a float if it is the result of an unknown call.
func (f *function) asNumber(x core.Operand, at source.Span) core.Operand {
	if f.isUnknown(x.TypeOf()) {
		return f.coerce(x, core.F64, at)
	}
	return x
}

// convertible reports whether x may be used as a t with no cast.
func (f *function) convertible(x core.Operand, t *core.Type) bool {
	from := x.TypeOf()
	switch k := f.classOf[from]; {
	case assignable(x, t), f.extends(from, t), f.isUnknown(from):
		return true
	case f.isExternal(t):
		return t.Name == objectName || f.isUnknown(t) || f.isExternal(from) || k != nil && k.open
	case isOption(from) && isOption(t):
		return f.convertible(&core.Var{Type: payloadOf(from, core.Some)}, payloadOf(t, core.Some))
	case isOption(from):
		return f.canBeNull(t) && f.convertible(&core.Var{Type: payloadOf(from, core.Some)}, t)
	case isOption(t):
		return f.convertible(x, payloadOf(t, core.Some))
	case t == exception:
		return k != nil && k.throws != ""
	case isTuple(from) && isTuple(t):
		return slices.Equal(from.Parts(), t.Parts())
	}
	// The contents of a collection serve as a new one.
	return from.Kind == core.KindSeq && (t.Cell && t.Elem == from || isArray(t) && t.Elem == from.Elem)
}

// adapt makes a conversion that convertible allows, other than between numbers.
func (f *function) adapt(x core.Operand, t *core.Type, at source.Span) core.Operand {
	switch from := x.TypeOf(); {
	case f.extends(from, t):
		return f.upcast(x, t)
	case f.isExternal(t) && !holdsReference(from):
		return f.anyValue(t)
	case f.isExternal(t), f.isUnknown(from):
		return f.unknown("conversion to "+spell(t), t, at, x)
	case isOption(from) && isOption(t):
		return f.b.Choose(t, f.b.Is(x, core.Some), nowhere,
			func() core.Operand { return f.coerce(f.b.Payload(x, core.Some, 0), t, at) }, func() core.Operand { return core.Const{Type: t} })
	case isOption(from):
		return f.coerce(f.dereference(x, at), t, at)
	case isOption(t):
		return f.b.OpN(core.OpMakeVariant, core.Some, t, at, f.coerce(x, payloadOf(t, core.Some), at))
	case t == exception:
		return f.exceptionOf(x)
	case isTuple(t):
		return f.b.Op(core.OpMove, t, at, x)
	case t.Cell:
		return f.b.NewCell(t, x, at)
	}
	return f.arrayOf(f.b, x, t, at)
}
