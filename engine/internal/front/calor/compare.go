package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var comparisonOps = map[string]core.Op{"==": core.OpEq, "!=": core.OpNe, "<": core.OpLt, "<=": core.OpLe, ">": core.OpLt, ">=": core.OpLe}

func (f *function) comparison(o *operation) core.Operand {
	left, right, op := o.operands[0], o.operands[1], o.op.text
	if none, isNone := left.(*construction); !isOrdering(op) && (f.isNull(left) || isNone && none.payload == nil) {
		left, right = right, left // the other side has the type, and this one runs no code
	}
	x := f.value(left, nil)
	if !isOrdering(op) && f.isNull(right) {
		return f.compareWithNull(op, x, o.span)
	}
	y := f.value(right, asHint(x.TypeOf()))
	if own := f.overloaded(o.op, o.span, x, y); own != nil {
		return own
	}
	return f.compare(op, x, y, o.span)
}

func (f *function) compare(op string, x, y core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case poisoned(x, y):
		return poison
	case f.isExternal(t) || f.isExternal(y.TypeOf()):
		return f.unknown(op, core.Bool, at, x, y)
	case t == y.TypeOf() && isEnum(t) && isOrdering(op):
		x, y = f.enumNumber(x, at), f.enumNumber(y, at)
	case isOrdering(op) || isNumber(t) && isNumber(y.TypeOf()) && (t != y.TypeOf() || t == dec):
		x, y = f.promote(op, x, y, at)
	case t != y.TypeOf() || !f.comparesPlainly(t):
		same := f.same(op, x, y, at)
		if op == "!=" && !poisoned(same) {
			return f.b.Op(core.OpNot, core.Bool, at, same)
		}
		return same
	}
	if poisoned(x, y) {
		return poison
	}
	if x.TypeOf() == dec {
		x, y = f.compareDecimal(x, y, at), zero32
	}
	if op[0] == '>' {
		x, y = y, x
	}
	return f.b.Op(comparisonOps[op], core.Bool, at, x, y)
}

// comparesPlainly reports whether == at type t is the core's.
func (f *function) comparesPlainly(t *core.Type) bool {
	switch {
	case isReference(t):
		return !holdsFunction(t)
	case isFloat(t):
		return true
	case isBuiltInSum(t), t.Kind == core.KindSeq, isTuple(t):
		return !t.Contains(func(part *core.Type) bool {
			return part == dec || part.Kind == core.KindFunc || f.isExternal(part) || part.Kind == core.KindRecord && f.classOf[part] != nil && !f.equalsPlainly(part)
		})
	}
	return f.equalsPlainly(t)
}

// same is x == y where the types differ, or the core's equality won't do.
func (f *function) same(op string, x, y core.Operand, at source.Span) core.Operand {
	from, to := x.TypeOf(), y.TypeOf()
	equal := func(x, y core.Operand, at source.Span) core.Operand { return f.compare("==", x, y, at) }
	no := func() core.Operand { return core.False }
	switch {
	case isOption(from) && isOption(to):
		return f.b.Choose(core.Bool, f.b.Is(x, core.Some), nowhere,
			func() core.Operand { return equal(f.b.Payload(x, core.Some, 0), y, at) }, func() core.Operand { return f.b.Is(y, core.None) })
	case isOption(from):
		return f.b.Choose(core.Bool, f.b.Is(x, core.Some), nowhere, func() core.Operand { return equal(f.b.Payload(x, core.Some, 0), y, at) }, no)
	case isOption(to):
		return f.same(op, y, x, at)
	case from == to && isTuple(from):
		return f.equalFields(x, y, at, equal)
	case from == to && f.classOf[from] != nil && !isReference(from):
		return f.equals(x, y, at)
	case from == to:
		return f.fail(refusal(at, "comparisons of "+typeName(from)))
	case from.Kind == core.KindSeq && f.isCollection(to) || to.Kind == core.KindSeq && f.isCollection(from):
		if x, y = f.sequence(x, at), f.sequence(y, at); x.TypeOf() == y.TypeOf() {
			return equal(x, y, at)
		}
	case from.Transparent:
		return f.dispatch(x, core.Bool, func(_ *class, object core.Operand) core.Operand { return equal(object, y, at) })
	case to.Transparent:
		return f.same(op, y, x, at)
	case isReference(from) && isReference(to):
		return core.False // an object has one type
	}
	return f.fail(mismatch(op, x, y, at))
}
