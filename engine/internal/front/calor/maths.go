package calor

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/calor/decimal"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func mathMethods() map[string]method {
	numeric := func(n int, lower func(c *invocation, args []core.Operand) core.Operand) method {
		return method{n, n, func(c *invocation) core.Operand {
			if args := c.numbers(c.call); !poisoned(args...) {
				return lower(c, args)
			}
			return poison
		}}
	}
	methods := map[string]method{
		"Abs": numeric(1, (*invocation).abs), "Sign": numeric(1, (*invocation).signOf), "Min": numeric(2, (*invocation).minMax), "Max": numeric(2, (*invocation).minMax),
		"Clamp": numeric(3, func(c *invocation, x []core.Operand) core.Operand { return c.clamp(x[0], x[1], x[2], c.span) }),
		"Round": {1, 3, (*invocation).round}, "Floor": {1, 1, (*invocation).round}, "Ceiling": {1, 1, (*invocation).round}, "Truncate": {1, 1, (*invocation).round},
	}
	for name, prim := range map[string]*core.Prim{
		"Sqrt": library.Sqrt, "Cbrt": library.Cbrt, "Exp": library.Exp, "Log": library.Log, "Log2": library.Log2, "Log10": library.Log10,
		"Sin": library.Sin, "Cos": library.Cos, "Tan": library.Tan, "Asin": library.Asin, "Acos": library.Acos, "Atan": library.Atan,
	} {
		methods[name] = method{1, 1, func(c *invocation) core.Operand { return c.b.Apply(prim, core.F64, c.span, c.arg(0, core.F64)) }}
	}
	for name, prim := range map[string]*core.Prim{"Pow": library.Pow, "Atan2": library.Atan2} {
		methods[name] = method{2, 2, func(c *invocation) core.Operand {
			return c.b.Apply(prim, core.F64, c.span, c.arg(0, core.F64), c.arg(1, core.F64))
		}}
	}
	return methods
}

func floatStatics() map[string]method {
	test := func(op string, with func(x core.Operand) core.Operand) method {
		return method{1, 1, func(c *invocation) core.Operand {
			size := c.b.Apply(library.FloatAbs, core.F64, c.span, c.arg(0, core.F64))
			return c.compare(op, size, with(size), c.span)
		}}
	}
	infinity := func(core.Operand) core.Operand { return core.FloatConst(core.F64, math.Inf(1)) }
	return map[string]method{"IsNaN": test("!=", func(x core.Operand) core.Operand { return x }), "IsInfinity": test("==", infinity), "IsFinite": test("<", infinity)}
}

func (c *invocation) abs(args []core.Operand) core.Operand {
	switch x, t := args[0], args[0].TypeOf(); {
	case isFloat(t):
		return c.b.Apply(library.FloatAbs, t, c.span, x)
	case t == dec:
		return c.b.Choose(dec, c.compare("<", x, decimalZero, c.span), nowhere,
			func() core.Operand { return c.decimalArithmetic("-", decimalZero, x, c.span) }, func() core.Operand { return x })
	case t.Signed:
		c.guardFault(faultOverflow, func() core.Operand { return c.compare("!=", x, core.IntConst(t, t.Min()), nowhere) })
		return library.Abs(c.b, x, c.span)
	default:
		return x
	}
}

func (c *invocation) signOf(args []core.Operand) core.Operand {
	x := args[0]
	if isFloat(x.TypeOf()) {
		c.check(c.compare("==", x, x, nowhere), &core.Site{Kind: core.SiteFault, Span: c.span, Code: "ArithmeticException", Message: "NaN has no sign"})
	}
	return c.ordering(x, c.anyValue(x.TypeOf()), c.span)
}

func (c *invocation) minMax(args []core.Operand) core.Operand {
	x, y, keepsFirst := args[0], args[1], "<="
	if c.target.text == "Max" {
		keepsFirst = ">="
	}
	switch t := x.TypeOf(); {
	case isFloat(t):
		return c.floatExtreme("Math."+c.target.text, x, y, c.span)
	case t == dec && keepsFirst == "<=":
		keepsFirst = "<" // of 1.0 and 1.00, .NET's Min gives the second
	}
	return c.b.Choose(x.TypeOf(), c.compare(keepsFirst, x, y, nowhere), nowhere, func() core.Operand { return x }, func() core.Operand { return y })
}

// roundings are the members of MidpointRounding, and the methods that round one way, in the order of decimal.Rounding.
var roundings = [][]string{{"ToEven", "Round"}, {"AwayFromZero"}, {"ToZero", "Truncate"}, {"ToNegativeInfinity", "Floor"}, {"ToPositiveInfinity", "Ceiling"}}

var (
	roundToEven    = floatPrim("Math.Round", func(x []value.Value) float64 { return math.RoundToEven(x[0].Float()) })
	floatRoundings = []*core.Prim{roundToEven, library.Round, library.Trunc, library.Floor, library.Ceil}
	// roundToPlaces scales, rounds and scales back, as .NET does.
	roundToPlaces = floatPrim("Math.Round", func(x []value.Value) float64 {
		const tooLargeForPlaces = 1e16
		if math.Abs(x[0].Float()) >= tooLargeForPlaces {
			return x[0].Float()
		}
		scale := math.Pow10(int(x[1].N))
		return floatRoundings[x[2].N].Eval([]value.Value{value.Float(x[0].Float() * scale)}).Float() / scale
	})
)

func (c *invocation) round() core.Operand {
	n, how := len(c.args), c.target.text
	if option := c.option(n-1, "MidpointRounding"); option != "" {
		n, how = n-1, option
	}
	mode := slices.IndexFunc(roundings, func(names []string) bool { return slices.Contains(names, how) })
	if mode < 0 || n == 0 || n > 2 {
		return nil
	}
	x, places, most := c.value(c.args[0], nil), core.Operand(zero32), int64(decimal.MaxScale)
	if x.TypeOf() != dec {
		x, most = c.coerce(x, core.F64, c.args[0].at()), 15
	}
	if n == 2 {
		places = c.arg(1, core.I32)
		c.check(c.inRange(places, zero32, core.IntConst(core.I32, most+1)), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultRange, Message: "the number of places is out of range"})
	}
	switch {
	case x.TypeOf() == dec:
		return c.roundDecimal(x, places, decimal.Rounding(mode), c.span)
	case n == 1:
		return c.b.Apply(floatRoundings[mode], core.F64, c.span, x)
	}
	return c.b.Apply(roundToPlaces, core.F64, c.span, x, places, core.IntConst(core.I32, int64(mode)))
}

// floatPrims have .NET's results for NaN and for zeros of both signs.
var floatPrims = map[string]*core.Prim{
	"Math.Min": floatPrim("Math.Min", func(x []value.Value) float64 { return min(x[0].Float(), x[1].Float()) }),
	"Math.Max": floatPrim("Math.Max", func(x []value.Value) float64 { return max(x[0].Float(), x[1].Float()) }),
}

func floatPrim(name string, eval func([]value.Value) float64) *core.Prim {
	return &core.Prim{Name: name, Eval: func(args []value.Value) value.Value {
		if x := eval(args); !math.IsNaN(x) {
			return value.Float(x)
		}
		return value.Float(math.NaN()) // the same bits on every platform
	}}
}

// floatExtreme is Math.Min or Math.Max, which equals one of its arguments unless either is NaN.
func (f *function) floatExtreme(target string, x, y core.Operand, at source.Span) core.Operand {
	extreme := f.b.Apply(floatPrims[target], x.TypeOf(), at, x, y)
	order := "<="
	if target == "Math.Max" {
		order = ">="
	}
	for _, pair := range [][2]core.Operand{{x, y}, {y, x}} {
		f.b.Fact(func() core.Operand {
			loses := f.b.Op(core.OpNot, core.Bool, nowhere, f.compare(order, pair[0], pair[1], nowhere))
			return f.b.Op(core.OpOr, core.Bool, nowhere, loses, f.compare("==", extreme, pair[0], nowhere))
		})
	}
	return extreme
}

// numbers gives the arguments the narrowest type that suits them all, as C# picks an overload.
func (f *function) numbers(c *call) []core.Operand {
	args := make([]core.Operand, len(c.args))
	for i, arg := range c.args {
		if args[i] = f.asNumber(f.value(arg, nil), arg.at()); !poisoned(args[i]) && !isNumber(args[i].TypeOf()) {
			args[i] = f.failf(source.CodeType, arg.at(), "expected a number, found %s", typeName(args[i].TypeOf()))
		}
	}
	if poisoned(args...) {
		return args
	}
	t := commonType(args, nil)
	for _, x := range args {
		if wider := promotion(f.b.Temp(t), x); !assignable(x, t) && wider != nil {
			t = wider
		}
	}
	for i, arg := range c.args {
		args[i] = f.coerce(args[i], t, arg.at())
	}
	return args
}

func (f *function) clamp(x, lo, hi core.Operand, at source.Span) core.Operand {
	less := func(x, y core.Operand) core.Operand { return f.compare("<", x, y, at) }
	f.check(f.b.Op(core.OpNot, core.Bool, at, less(hi, lo)),
		&core.Site{Kind: core.SiteFault, Span: at, Code: faultArgument, Message: "the lower bound of Math.Clamp is above the upper"})
	clamped := f.b.Copy(x)
	f.b.If(less(x, lo), nowhere, func() { f.b.Move(clamped, lo, nowhere) }, nil)
	f.b.If(less(hi, x), nowhere, func() { f.b.Move(clamped, hi, nowhere) }, nil)
	return clamped
}
