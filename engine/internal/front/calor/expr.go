package calor

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// expr lowers e. The type that its context wants, which may be nil, only settles
// what e leaves open, such as the type of a §NN or of an unknown call; it is Unit
// if the value is unused. An operand keeps its value while later ones are computed.
func (f *function) expr(e expr, want *core.Type) core.Operand {
	f.guard.Enter()
	defer f.guard.Leave()
	switch e := e.(type) {
	case *constant:
		return e.value
	case *name:
		return f.variable(e, want)
	case *lowered:
		return e.value
	case *selection:
		return f.selection(e, want)
	case *argument:
		return f.failf(source.CodeSyntax, e.span, "this call takes no `ref`, `out` or named argument")
	case *operation:
		if e.op.text == opTuple {
			return f.tuple(e, want)
		}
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
		return f.call(e, want)
	case *construction:
		return f.construction(e, want)
	case *newArray:
		return f.newArray(e)
	case *newCollection:
		return f.newCollection(e)
	case *creation:
		return f.creation(e)
	case *typeTest:
		return f.typeTest(e)
	case *lambda:
		return f.lambda(e, want)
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
	if f.isUnknown(x.TypeOf()) {
		return f.coerce(x, core.I32, e.at())
	}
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
		want = f.compose("Option", c.span, f.resolveValue(c.typ))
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
	key := composite{"Option", []*core.Type{x.TypeOf()}}
	switch c.tag {
	case "OK":
		key = composite{"Result", []*core.Type{x.TypeOf(), str}}
	case "ERR":
		key = composite{"Result", []*core.Type{core.Unit, x.TypeOf()}}
	}
	return f.b.OpN(core.OpMakeVariant, variant, f.compose(key.name, c.span, key.args...), c.span, x)
}

func (f *function) newArray(a *newArray) core.Operand {
	elem := f.resolveValue(a.elem)
	if a.size != nil && (f.classOf[elem] != nil || elem.Cell || f.module.tested[opIndex]) {
		elem = f.orNull(elem, a.span)
	}
	t := f.compose(arrayName, a.span, elem)
	if a.size == nil {
		items := make([]core.Operand, len(a.items))
		for i, item := range a.items {
			items[i] = f.typed(item, elem)
		}
		return f.b.Op(core.OpMakeSeq, t, a.span, items...)
	}
	size := f.typed(a.size, core.I64)
	f.check(f.atMost(zero64, size), &core.Site{Kind: core.SiteFault, Span: a.size.at(), Code: faultOverflow, Message: "the size of an array is negative"})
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

// inRange is lo <= x && x < hi, for integers of one signed type.
func (f *function) inRange(x, lo, hi core.Operand) core.Operand {
	return f.both(f.atMost(lo, x), f.b.Op(core.OpLt, core.Bool, nowhere, x, hi))
}

// both is x && y, which are already computed.
func (f *function) both(x, y core.Operand) core.Operand {
	if x == core.Operand(core.True) {
		return y
	}
	return f.b.Op(core.OpAnd, core.Bool, nowhere, x, y)
}

func (f *function) negation(x core.Operand) core.Operand {
	return f.b.Op(core.OpNot, core.Bool, nowhere, x)
}

func boolConst(holds bool) core.Const {
	if holds {
		return core.True
	}
	return core.False
}

func (f *function) length(x core.Operand, at source.Span) core.Operand {
	x = f.dereference(x, at)
	switch t := x.TypeOf(); {
	case t == invalid:
		return poison
	case t == str, t == stringBuilder:
		return f.b.Op(core.OpCharLen, core.I32, at, f.items(x, at))
	case f.isCollection(t):
		return f.b.Op(core.OpLen, core.I32, at, f.items(x, at))
	case f.isExternal(t):
		return f.unknown(spell(t)+".Length", core.I32, at, x)
	default:
		return f.failf(source.CodeType, at, "%s has no length", typeName(t))
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
