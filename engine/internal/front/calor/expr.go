package calor

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The names of faults, which are those of the exceptions that .NET throws.
const (
	faultDivision = "DivideByZeroException"
	faultIndex    = "IndexOutOfRangeException"
	faultRange    = "ArgumentOutOfRangeException"
	faultArgument = "ArgumentException"
	faultMatch    = "SwitchExpressionException"
	faultSize     = "OverflowException"
)

// expr lowers e. The type that its context wants, which may be nil, only settles
// what e leaves open, such as the type of a §NN. No expression writes to a
// variable, so an operand keeps its value while later ones are computed.
func (f *function) expr(e expr, want *core.Type) core.Operand {
	f.guard.Enter()
	defer f.guard.Leave()
	switch e := e.(type) {
	case *constant:
		return e.value
	case *name:
		return f.variable(e)
	case *operation:
		return f.operation(e)
	case *cast:
		return f.cast(e)
	case *choice:
		m := &merge{f: f, want: want}
		f.branches(e.conditions, func(i int) { m.branch(e.values[i]) })
		return m.result()
	case *match:
		return f.matchValue(e, want)
	case *quantifier:
		return f.quantifier(e)
	case *call:
		return f.call(e)
	case *construction:
		return f.construction(e, want)
	case *newArray:
		return f.newArray(e)
	}
	panic(fmt.Sprintf("calor: %T is no expression", e))
}

// value is expr where void won't do.
func (f *function) value(e expr, want *core.Type) core.Operand {
	x := f.expr(e, want)
	if x.TypeOf() == core.Unit {
		return f.failf(source.CodeType, e.at(), "this call returns nothing, but a value is needed")
	}
	return x
}

// typed is expr where only the type t will do.
func (f *function) typed(e expr, t *core.Type) core.Operand {
	return f.coerce(f.value(e, t), t, e.at())
}

func (f *function) condition(e expr) core.Operand { return f.typed(e, core.Bool) }

// integer lowers an expression of any integer type.
func (f *function) integer(e expr) core.Operand {
	x := f.value(e, nil)
	if !poisoned(x) && !isInteger(x.TypeOf()) {
		return f.failf(source.CodeType, e.at(), "expected an integer, found %s", typeName(x.TypeOf()))
	}
	return x
}

// branches runs branch i for the first condition i that holds, else the one after the last.
func (f *function) branches(conditions []expr, branch func(i int)) {
	last := len(conditions) - 1
	final := func() {
		f.b.If(f.condition(conditions[last]), conditions[last].at(), func() { branch(last) }, func() { branch(last + 1) })
	}
	if last == 0 {
		final()
		return
	}
	f.b.Block(func(done *core.Block) {
		for i, condition := range conditions[:last] {
			f.b.If(f.condition(condition), condition.at(), func() {
				branch(i)
				f.b.Exit(done)
			}, nil)
		}
		final()
	})
}

func (f *function) construction(c *construction, want *core.Type) core.Operand {
	if c.typ != nil {
		want = f.compose(composite{name: "Option", first: f.resolveValue(c.typ)}, c.span)
	}
	variant, settled := variantOf(want, c.tag)
	switch {
	case settled && c.payload == nil:
		return core.Const{Type: want}
	case settled:
		return f.b.OpN(core.OpMakeVariant, variant, want, c.span, f.typed(c.payload, payloadOf(want, variant)))
	case want == invalid:
		if c.payload != nil {
			f.value(c.payload, invalid)
		}
		return poison
	case c.payload == nil && want != nil:
		return f.failf(source.CodeType, c.span, "expected %s, found an Option", typeName(want))
	case c.payload == nil:
		return f.fail(withHint(problemf(source.CodeType, c.span, "the type of this `§NN` can't be inferred"), "name it, as in `§NN{i32}`"))
	}
	x := f.value(c.payload, nil)
	key := composite{name: "Option", first: x.TypeOf()}
	switch c.tag {
	case "OK":
		key = composite{"Result", x.TypeOf(), str}
	case "ERR":
		key = composite{"Result", core.Unit, x.TypeOf()}
	}
	return f.b.OpN(core.OpMakeVariant, variant, f.compose(key, c.span), c.span, x)
}

func (f *function) newArray(a *newArray) core.Operand {
	elem := f.resolveValue(a.elem)
	t := f.compose(composite{name: "[]", first: elem}, a.span)
	if a.size == nil {
		items := make([]core.Operand, len(a.items))
		for i, item := range a.items {
			items[i] = f.typed(item, elem)
		}
		return f.b.Op(core.OpMakeSeq, t, a.span, items...)
	}
	size := f.typed(a.size, core.I64)
	f.require(f.atMost(core.IntConst(core.I64, 0), size), &core.Site{Kind: core.SiteFault, Span: a.size.at(), Code: faultSize, Message: "the size of an array is negative"})
	return f.b.Op(core.OpFill, t, a.span, size, f.zero(elem, a.span))
}

// atMost is x <= y, for two integers of one signed type.
func (f *function) atMost(x, y core.Operand) core.Operand {
	a, known := x.(core.Const)
	if b, alsoKnown := y.(core.Const); known && alsoKnown && a.Value.N <= b.Value.N {
		return core.True
	}
	return f.b.Op(core.OpLe, core.Bool, nowhere, x, y)
}

// require fails the run at site unless cond holds.
func (f *function) require(cond core.Operand, site *core.Site) {
	if cond != core.Operand(core.True) {
		f.b.Check(cond, site)
	}
}

func (f *function) length(x core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case t == invalid:
		return poison
	case t == str:
		return f.b.Op(core.OpCharLen, core.I32, at, x)
	case t.Kind == core.KindArray:
		return f.b.Op(core.OpLen, core.I32, at, x)
	default:
		return f.failf(source.CodeType, at, "%s has no length", typeName(t))
	}
}

func (f *function) index(o *operation) core.Operand {
	xs, i := f.value(o.operands[0], nil), f.integer(o.operands[1])
	switch t := xs.TypeOf(); {
	case poisoned(xs, i):
		return poison
	case t == str:
		return f.charAt(xs, f.coerce(i, core.I32, o.operands[1].at()), o.span)
	case t.Kind == core.KindArray:
		return f.b.Index(xs, i, faultIndex, o.span)
	default:
		return f.failf(source.CodeType, o.operands[0].at(), "expected an array, found %s", typeName(t))
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
