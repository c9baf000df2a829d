package calor

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/calor/decimal"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// dec is `decimal`. A value is the text that it prints as, which lets a literal be a
// core constant. Its operations are primitives, with Facts about order and sign.
var dec = &core.Type{Kind: core.KindString, Encoding: core.UTF16, Name: "decimal", Abstract: &core.Abstract{
	Parts: &core.Type{Kind: core.KindSum, Variants: []core.Variant{
		wholeDecimal: {Name: "Whole", Fields: []core.Field{{Type: core.I32}}},
		centsDecimal: {Name: "Cents", Fields: []core.Field{{Type: core.I32}}},
		anyDecimal:   {Name: "Any", Fields: []core.Field{{Name: "high", Type: core.U64}, {Name: "scale", Type: core.U8}, {Name: "low", Type: core.I64}}},
	}},
	Make: makeDecimal, Split: splitDecimal,
	Format: func(v value.Value) string { return decimalOf(v).String() + "m" },
	Parse: func(text string) (value.Value, int) {
		rest := strings.TrimLeft(text, "-.0123456789")
		d, ok := decimal.Parse(text[:len(text)-len(rest)])
		if !ok {
			return value.Value{}, 0
		}
		if strings.HasPrefix(rest, "m") || strings.HasPrefix(rest, "M") {
			rest = rest[1:]
		}
		return decimalValue(d), len(text) - len(rest)
	},
}}

// The ways to make a decimal. Most draws are then sums of money, which are also the simplest counterexamples.
const (
	wholeDecimal = iota
	centsDecimal
	anyDecimal // from the digits' high bits, the scale, and their low bits with the sign
)

const lowBitCount = 62

func makeDecimal(parts value.Value) value.Value {
	items := parts.Items()
	if parts.N != anyDecimal {
		d, _ := decimal.New(big.NewInt(items[0].N), 2*int(parts.N))
		return decimalValue(d)
	}
	high, scale, low := uint64(items[0].N), int(items[1].N), big.NewInt(items[2].N)
	digits := new(big.Int).Lsh(new(big.Int).SetUint64(high%(1<<(decimal.Bits-lowBitCount))), lowBitCount)
	if digits.Add(digits, new(big.Int).Abs(low)); low.Sign() < 0 {
		digits.Neg(digits)
	}
	d, _ := decimal.New(digits, scale%(decimal.MaxScale+1)) // zero if it is just too large
	return decimalValue(d)
}

func splitDecimal(v value.Value) value.Value {
	digits, scale := decimalOf(v).Parts()
	if digits.BitLen() < core.I32.Bits && (scale == 0 || scale == 2) {
		return value.Variant(scale/2, value.Int(digits.Int64()))
	}
	high := new(big.Int).Rsh(new(big.Int).Abs(digits), lowBitCount)
	if digits.Sign() < 0 && digits.TrailingZeroBits() >= lowBitCount {
		high.Sub(high, big.NewInt(1)) // so that the low part is not zero, and has a sign
	}
	low := new(big.Int).Abs(digits)
	low.Sub(low, new(big.Int).Lsh(high, lowBitCount))
	return value.Variant(anyDecimal, value.Int(high.Int64()), value.Int(int64(scale)), value.Int(low.Int64()*int64(digits.Sign())))
}

// decimalOf reads a value. Text that is no decimal, as a prover's model may be, is zero.
func decimalOf(v value.Value) decimal.Decimal {
	d, _ := decimal.Parse(v.Text())
	return d
}

func decimalValue(d decimal.Decimal) value.Value { return value.String(d.String()) }
func decimalConst(d decimal.Decimal) core.Const  { return core.Const{Type: dec, Value: decimalValue(d)} }

var (
	decimalZero      = core.StringConst(dec, "0")
	decimalConstants = map[string]core.Const{
		"Zero": decimalZero, "One": core.StringConst(dec, "1"), "MaxValue": decimalConst(decimal.Max), "MinValue": decimalConst(decimal.Max.Neg()),
	}
	// A checkedDecimal is a result, and whether there is one.
	checkedDecimal = tupleOf([]*core.Type{dec, core.Bool})
)

func checked(d decimal.Decimal, fits bool) value.Value {
	return value.Of(decimalValue(d), value.Bool(fits))
}

func decimalPrim(name string, op func(x, y decimal.Decimal) (decimal.Decimal, bool)) *core.Prim {
	return &core.Prim{Name: "decimal " + name, Eval: func(args []value.Value) value.Value { return checked(op(decimalOf(args[0]), decimalOf(args[1]))) }}
}

var (
	decimalOps = map[string]*core.Prim{
		"+": decimalPrim("addition", decimal.Decimal.Add), "-": decimalPrim("subtraction", decimal.Decimal.Sub), "*": decimalPrim("multiplication", decimal.Decimal.Mul),
		"/": decimalPrim("division", decimal.Decimal.Div), "%": decimalPrim("remainder", decimal.Decimal.Rem),
	}
	compareDecimals = &core.Prim{Name: "decimal comparison", Eval: func(args []value.Value) value.Value {
		return value.Int(int64(decimalOf(args[0]).Compare(decimalOf(args[1]))))
	}}
	roundDecimal = &core.Prim{Name: "Math.Round", Eval: func(args []value.Value) value.Value {
		return decimalValue(decimalOf(args[0]).Round(int(max(args[1].N, 0)), decimal.Rounding(args[2].N)))
	}}
)

// rank is -1, 0 or 1, as x is less than, equal to or greater than y.
func (f *function) rank(x, y core.Operand) core.Operand {
	return f.b.Apply(compareDecimals, core.I32, nowhere, x, y)
}

// decimalLaw states a Fact of ranks and signs.
type decimalLaw struct{ *function }

func (l decimalLaw) sign(x core.Operand) core.Operand { return l.rank(x, decimalZero) }

func (l decimalLaw) is(x core.Operand, op string, y core.Operand) core.Operand {
	return l.compare(op, x, y, nowhere)
}

// when states that claim holds if cond does.
func (l decimalLaw) when(cond, claim func() core.Operand) {
	l.b.Fact(func() core.Operand { return l.b.Op(core.OpOr, core.Bool, nowhere, l.negation(cond()), claim()) })
}

// follows states that where one rank is not below zero neither is another, and likewise above.
func (l decimalLaw) follows(cause, effect func() core.Operand) {
	for _, op := range []string{"<=", ">="} {
		l.when(func() core.Operand { return l.is(cause(), op, zero32) }, func() core.Operand { return l.is(effect(), op, zero32) })
	}
}

func (f *function) compareDecimal(x, y core.Operand, at source.Span) core.Operand {
	order, l := f.b.Apply(compareDecimals, core.I32, at, x, y), decimalLaw{f}
	f.b.Fact(func() core.Operand {
		bounded := f.inRange(order, core.IntConst(core.I32, -1), core.IntConst(core.I32, 2))
		return f.both(bounded, l.is(f.b.Op(core.OpAdd, core.I32, nowhere, order, f.rank(y, x)), "==", zero32))
	})
	l.when(func() core.Operand { return f.b.Op(core.OpEq, core.Bool, nowhere, x, y) }, func() core.Operand { return l.is(order, "==", zero32) })
	l.follows(func() core.Operand { return order }, func() core.Operand { return f.b.Op(core.OpSub, core.I32, nowhere, l.sign(x), l.sign(y)) })
	return order
}

func (f *function) decimalArithmetic(op string, x, y core.Operand, at source.Span) core.Operand {
	if divisor, isConstant := y.(core.Const); (op == "/" || op == "%") && (!isConstant || decimalOf(divisor.Value).Compare(decimalOf(decimalZero.Value)) == 0) {
		f.check(f.compare("!=", y, decimalZero, at), &core.Site{Kind: core.SiteDivision, Span: at, Code: faultDivision})
	}
	result := f.unlessOverflowed(f.b.Apply(decimalOps[op], checkedDecimal, at, x, y), at)
	l := decimalLaw{f}
	sign := func(x core.Operand) func() core.Operand { return func() core.Operand { return l.sign(x) } }
	same := func(a, b func() core.Operand) { f.b.Fact(func() core.Operand { return l.is(a(), "==", b()) }) }
	switch op {
	case "+":
		l.follows(sign(y), func() core.Operand { return f.rank(result, x) })
		l.follows(sign(x), func() core.Operand { return f.rank(result, y) })
		for _, op := range []string{"<=", ">="} {
			l.when(func() core.Operand { return f.both(l.is(l.sign(x), op, zero32), l.is(l.sign(y), op, zero32)) },
				func() core.Operand { return l.is(l.sign(result), op, zero32) })
		}
	case "-":
		same(sign(result), func() core.Operand { return f.rank(x, y) })
		l.follows(sign(y), func() core.Operand { return f.rank(x, result) })
	case "%":
		l.follows(sign(x), sign(result))
	default:
		for _, pair := range [][3]string{{">=", ">=", ">="}, {"<=", "<=", ">="}, {">=", "<=", "<="}, {"<=", ">=", "<="}} {
			l.when(func() core.Operand { return f.both(l.is(l.sign(x), pair[0], zero32), l.is(l.sign(y), pair[1], zero32)) },
				func() core.Operand { return l.is(l.sign(result), pair[2], zero32) })
		}
	}
	return result
}

func (f *function) unlessOverflowed(result core.Operand, at source.Span) core.Operand {
	f.overflowIf(f.negation(f.b.Field(result, 1, nowhere)), at)
	return f.b.Field(result, 0, nowhere)
}

func (f *function) roundDecimal(x, places core.Operand, mode decimal.Rounding, at source.Span) core.Operand {
	rounded, l := f.b.Apply(roundDecimal, dec, at, x, places, core.IntConst(core.I32, int64(mode))), decimalLaw{f}
	l.follows(func() core.Operand { return l.sign(x) }, func() core.Operand { return l.sign(rounded) })
	return rounded
}

func integerText(t *core.Type, v value.Value) string {
	if t.Signed {
		return strconv.FormatInt(v.N, 10)
	}
	return strconv.FormatUint(uint64(v.N), 10)
}

// toDecimal converts an integer or a float.
func (f *function) toDecimal(x core.Operand, at source.Span) core.Operand {
	t := x.TypeOf()
	if isFloat(t) {
		return f.unlessOverflowed(f.b.Apply(f.library.Prim("cast to decimal", func(args []value.Value) value.Value {
			return checked(decimal.FromFloat(args[0].Float(), t.Bits))
		}, t), checkedDecimal, at, x), at)
	}
	d := f.b.Apply(f.library.Prim("cast to decimal", func(args []value.Value) value.Value { return value.String(integerText(t, args[0])) }, t), dec, at, x)
	f.b.Fact(func() core.Operand {
		return f.compare("==", decimalLaw{f}.sign(d), f.ordering(x, core.Const{Type: t}, nowhere), nowhere)
	})
	return d
}

// fromDecimal converts to a float, or to an integer, which drops the fraction and must fit.
func (f *function) fromDecimal(x core.Operand, t *core.Type, at source.Span) core.Operand {
	if isFloat(t) {
		return f.b.Apply(f.library.Prim("cast from decimal", func(args []value.Value) value.Value {
			nearest, _ := strconv.ParseFloat(decimalOf(args[0]).String(), t.Bits)
			return value.Float(nearest)
		}, t), t, at, x)
	}
	return f.unlessOverflowed(f.b.Apply(f.library.Prim("cast from decimal", func(args []value.Value) value.Value {
		whole, _ := decimalOf(args[0]).Round(0, decimal.TowardZero).Parts()
		switch {
		case whole.Cmp(big.NewInt(t.Min())) < 0 || whole.Cmp(new(big.Int).SetUint64(t.Max())) > 0:
			return value.Of(value.Int(0), value.Bool(false))
		case t.Signed:
			return value.Of(value.Int(whole.Int64()), value.Bool(true))
		}
		return value.Of(value.Int(int64(whole.Uint64())), value.Bool(true))
	}, t), tupleOf([]*core.Type{t, core.Bool}), at, x), at)
}
