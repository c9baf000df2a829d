package calor

import (
	"math"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (f *function) call(c *call) core.Operand {
	target := c.target.text
	for _, declared := range []string{target, strings.TrimPrefix(target, f.module.name+".")} {
		if callee := f.functions[declared]; callee != nil {
			return f.callDeclared(c, callee)
		}
	}
	switch target = strings.TrimPrefix(target, "System."); target {
	case "Console.WriteLine", "Console.Write":
		return f.callConsole(c, target == "Console.WriteLine")
	case "Math.Abs", "Math.Min", "Math.Max", "Math.Clamp":
		return f.callMath(c, target)
	}
	if receiver, found := strings.CutSuffix(target, ".ToString"); found && len(c.args) == 0 {
		return f.show(f.variable(&name{c.target.node, receiver}), c.span)
	}
	f.unknownTarget(c.target)
	return f.skipArguments(c)
}

func (f *function) unknownTarget(target name) {
	owner, _, dotted := strings.Cut(target.text, ".")
	receiver, isLocal := f.scopes.Lookup(owner)
	switch problem := f.module.refused[owner]; {
	case isLocal && receiver.Type == invalid:
	case problem != nil:
		f.dependOn(owner, f.reason(problem))
	case dotted:
		f.fail(withHint(refusal(target.span, "calls into .NET or another module (`"+target.text+"`)"),
			source.DidYouMean(target.text, []string{"Console.WriteLine", "Console.Write", "Math.Abs", "Math.Min", "Math.Max", "Math.Clamp"})))
	default:
		f.fail(withHint(problemf(source.CodeUndefined, target.span, "there is no function `%s`", target.text), suggest(f.compiler, target.text, f.functions)))
	}
}

// skipArguments finds the errors in the arguments of a call that can't be made.
func (f *function) skipArguments(c *call) core.Operand {
	for _, arg := range c.args {
		f.value(arg, invalid)
	}
	return poison
}

// takes checks the number of arguments.
func (f *function) takes(c *call, n int) bool {
	if len(c.args) != n {
		f.failf(source.CodeArity, c.span, "`%s` takes %s, but is given %d", c.target.text, plural(n, "argument"), len(c.args))
	}
	return len(c.args) == n
}

func (f *function) callDeclared(c *call, callee *function) core.Operand {
	if !callee.callable {
		f.dependOn(callee.Name, callee.Broken)
		return f.skipArguments(c)
	}
	if !f.takes(c, len(callee.Params)) {
		return f.skipArguments(c)
	}
	args := make([]core.Operand, len(c.args))
	for i, arg := range c.args {
		args[i] = f.typed(arg, callee.Params[i].Type)
	}
	f.calls = append(f.calls, use{callee, c.span, f.pure > 0})
	return f.b.Call(callee.Func, c.span, args...)
}

func (f *function) callConsole(c *call, newline bool) core.Operand {
	switch {
	case len(c.args) > 1:
		return f.fail(withHint(refusal(c.span, "format strings"), "interpolate instead, as in `\"total: ${total}\"`"))
	case len(c.args) == 0 && newline:
		f.print(&constant{c.node, core.StringConst(str, "")}, newline, c.span)
	case f.takes(c, 1):
		f.print(c.args[0], newline, c.span)
	}
	return core.UnitValue
}

func (f *function) print(e expr, newline bool, at source.Span) {
	text := f.show(f.value(e, nil), e.at())
	if newline {
		text = f.b.Op(core.OpConcat, str, at, text, core.StringConst(str, "\n"))
	}
	f.b.Effect(core.EffectPrint, core.Unit, at, text)
	if f.firstPrint.IsZero() {
		f.firstPrint = at
	}
}

var mathArity = map[string]int{"Math.Abs": 1, "Math.Min": 2, "Math.Max": 2, "Math.Clamp": 3}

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

func (f *function) callMath(c *call, target string) core.Operand {
	if !f.takes(c, mathArity[target]) {
		return f.skipArguments(c)
	}
	args := f.numbers(c)
	switch t := args[0].TypeOf(); {
	case poisoned(args...):
		return poison
	case target == "Math.Clamp":
		return f.clamp(args[0], args[1], args[2], c.span)
	case isFloat(t) && target == "Math.Abs":
		return f.b.Apply(library.FloatAbs, t, c.span, args...)
	case isFloat(t):
		return f.floatExtreme(target, args[0], args[1], c.span)
	case target == "Math.Min":
		return library.Min(f.b, args[0], args[1])
	case target == "Math.Max":
		return library.Max(f.b, args[0], args[1])
	case t.Signed:
		return library.Abs(f.b, args[0], c.span)
	}
	return args[0]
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
		if args[i] = f.value(arg, nil); !poisoned(args[i]) && !isNumber(args[i].TypeOf()) {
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
	less := func(x, y core.Operand) core.Operand { return f.b.Op(core.OpLt, core.Bool, at, x, y) }
	f.b.Check(f.b.Op(core.OpNot, core.Bool, at, less(hi, lo)),
		&core.Site{Kind: core.SiteFault, Span: at, Code: faultArgument, Message: "the lower bound of Math.Clamp is above the upper"})
	clamped := f.b.Copy(x)
	f.b.If(less(x, lo), nowhere, func() { f.b.Move(clamped, lo, nowhere) }, nil)
	f.b.If(less(hi, x), nowhere, func() { f.b.Move(clamped, hi, nowhere) }, nil)
	return clamped
}
