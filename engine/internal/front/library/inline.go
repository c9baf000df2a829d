package library

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Min is the lesser of two integers of one type.
func Min(b *core.Builder, x, y core.Operand) *core.Var {
	return pick(b, test(b, core.OpLe, x, y), x, y)
}

// Max is the greater of two integers of one type.
func Max(b *core.Builder, x, y core.Operand) *core.Var {
	return pick(b, test(b, core.OpLe, y, x), x, y)
}

// Abs is the magnitude of a signed integer. It overflows on the least value.
func Abs(b *core.Builder, x core.Operand, at source.Span) *core.Var {
	t := x.TypeOf()
	negate := func() core.Operand { return b.Op(core.OpNeg, t, at, x) }
	return b.Choose(t, test(b, core.OpLt, x, core.Const{Type: t}), nowhere, negate, just(x))
}

// Clamp is lo if x is below it, else hi if x is above that, else x. All have one integer type.
func Clamp(b *core.Builder, x, lo, hi core.Operand) *core.Var {
	return b.Choose(x.TypeOf(), test(b, core.OpLt, x, lo), nowhere, just(lo), func() core.Operand { return Min(b, x, hi) })
}

// ClampRange clamps lo to 0..length, then hi to lo..length.
func ClampRange(b *core.Builder, lo, hi, length core.Operand) (from, to core.Operand) {
	from = Clamp(b, lo, integer(0), length)
	return from, Clamp(b, hi, from, length)
}

// None is the empty value of an Option type.
func None(option *core.Type) core.Const {
	return core.Const{Type: option, Value: value.Variant(core.None)}
}

// SomeIf is an Option of type t: Some of x if cond holds, running x only then.
func SomeIf(b *core.Builder, t *core.Type, cond core.Operand, x func() core.Operand) *core.Var {
	some := func() core.Operand { return b.OpN(core.OpMakeVariant, core.Some, t, nowhere, x()) }
	return b.Choose(t, cond, nowhere, some, just(None(t)))
}

// UnwrapOr is the payload of sum if it is the given variant, else fallback.
func UnwrapOr(b *core.Builder, sum core.Operand, variant int, fallback core.Operand) *core.Var {
	payload := func() core.Operand { return b.Payload(sum, variant, 0) }
	return b.Choose(fallback.TypeOf(), b.Is(sum, variant), nowhere, payload, just(fallback))
}

// AndThen gives the payload of an Option or Result to the function value f if it
// is the given variant. The other variant is carried over to the type that f returns.
func AndThen(b *core.Builder, sum core.Operand, variant int, f core.Operand, at source.Span) *core.Var {
	return replaceVariant(b, f.TypeOf().Result, sum, variant, func() core.Operand {
		return b.CallClosure(f, at, b.Payload(sum, variant, 0))
	})
}

// MapPayload is an Option or Result of type t: sum, with the function value f
// applied to the payload of the given variant.
func MapPayload(b *core.Builder, t *core.Type, sum core.Operand, variant int, f core.Operand, at source.Span) *core.Var {
	return replaceVariant(b, t, sum, variant, func() core.Operand {
		return b.OpN(core.OpMakeVariant, variant, t, nowhere, b.CallClosure(f, at, b.Payload(sum, variant, 0)))
	})
}

func replaceVariant(b *core.Builder, t *core.Type, sum core.Operand, variant int, replacement func() core.Operand) *core.Var {
	return b.Choose(t, b.Is(sum, variant), nowhere, replacement, func() core.Operand {
		other := 1 - variant
		var payload []core.Operand
		for field := range t.Variants[other].Fields {
			payload = append(payload, b.Payload(sum, other, field))
		}
		return b.OpN(core.OpMakeVariant, other, t, nowhere, payload...)
	})
}

// Len is the length of a sequence.
func Len(b *core.Builder, xs core.Operand) *core.Var {
	return b.Op(core.OpLen, core.I64, nowhere, xs)
}

func element(b *core.Builder, xs, i core.Operand) *core.Var { return b.Index(xs, i, "", nowhere) }

// Nth is Some of xs[i], or None if i is out of range.
func Nth(b *core.Builder, xs, i core.Operand) *core.Var {
	inRange := both(b, test(b, core.OpLe, integer(0), i), test(b, core.OpLt, i, Len(b, xs)))
	return SomeIf(b, core.OptionOf(xs.TypeOf().Elem), inRange, func() core.Operand { return element(b, xs, i) })
}

// Take is the first n elements of xs, with n clamped to its length.
func Take(b *core.Builder, xs, n core.Operand, at source.Span) *core.Var {
	return b.Op(core.OpSlice, xs.TypeOf(), at, xs, integer(0), Clamp(b, n, integer(0), Len(b, xs)))
}

// Drop is what Take leaves.
func Drop(b *core.Builder, xs, n core.Operand, at source.Span) *core.Var {
	length := Len(b, xs)
	return b.Op(core.OpSlice, xs.TypeOf(), at, xs, Clamp(b, n, integer(0), length), length)
}
