package vcgen

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// Rounding keeps order. So each float operation is related to the last few before it:
// two of one kind are in the order of their operands, and a whole number is left as it is.

// An outcome is an operation or a primitive at some operands, with the symbol for its result.
type outcome struct {
	op       core.Op
	prim     *core.Prim
	from, to *core.Type
	x, y     term // y is x if there is one operand
	result   term
}

func (o outcome) converts() bool { return o.op == core.OpToFloat && o.from.Kind == core.KindInt }

func (o outcome) isLike(other outcome) bool {
	return o.op == other.op && o.prim == other.prim && headOf(o.to) == headOf(other.to) && (headOf(o.from) == headOf(other.from) || o.converts() && other.converts())
}

// noteWhole takes each operand that is a whole constant as the conversion of an integer, which rounding then leaves as it is.
func (x *executor) noteWhole(operands []core.Operand) {
	for _, operand := range operands {
		c, constant := operand.(core.Const)
		if !constant || c.Type.Kind != core.KindFloat || c.Type.Bits != 64 {
			continue
		}
		if v := c.Value.Float(); v == math.Trunc(v) && 1 < math.Abs(v) && math.Abs(v) <= 1<<53 {
			n := x.b.Int(int64(v))
			x.relate(outcome{core.OpToFloat, nil, core.I64, c.Type, n, n, x.b.Int(RankOf(v))})
		}
	}
}

// relate states what holds of this outcome and the recent ones.
func (x *executor) relate(this outcome) {
	const mostKept, mostRelated = 16, 4
	if len(x.positions) > 0 || x.unbounded || slices.Contains(x.outcomes, this) {
		return
	}
	f, related := floats{x.b}, 0
	for _, other := range slices.Backward(x.outcomes) {
		if law := f.And(f.orderOf(this, other), f.orderOf(other, this)); !law.IsTrue() {
			if x.assumeLazily(law); related == mostRelated-1 {
				break
			}
			related++
		}
	}
	x.outcomes = append(x.outcomes[max(0, len(x.outcomes)+1-mostKept):], this)
}

// orderOf says when the result of a is at most that of b. It is true if nothing is known.
func (f floats) orderOf(a, b outcome) term {
	switch {
	case a.isLike(b) && a.converts():
		return f.And(f.Implies(f.Le(a.x, b.x), f.Le(a.result, b.result)), f.Implies(f.And(f.exact(a), f.exact(b), f.Lt(a.x, b.x)), f.Lt(a.result, b.result)))
	case a.isLike(b) && a.op == core.OpToInt:
		return f.Implies(f.le(a.x, b.x), f.Le(a.result, b.result))
	case a.isLike(b):
		return f.Implies(f.And(f.isNumber(a.result), f.isNumber(b.result), f.growsTo(a, b)), f.le(a.result, b.result))
	case !a.converts() || a.to.Bits != 64 || b.from.Kind != core.KindFloat || b.from.Bits != 64:
	case b.op == core.OpToInt:
		return f.truncationLaws(a, b)
	case b.prim != nil && b.prim.Meaning == core.MeansRounding:
		return f.And(f.Implies(f.le(a.result, b.x), f.le(a.result, b.result)), f.Implies(f.le(b.x, a.result), f.le(b.result, a.result)))
	}
	return f.Bool(true)
}

// exact is whether a conversion surely loses nothing.
func (f floats) exact(conversion outcome) term {
	most := map[int]int64{32: 1 << 24, 64: 1 << 53}[conversion.to.Bits]
	return f.And(f.Le(f.Int(-most), conversion.x), f.Le(conversion.x, f.Int(most)))
}

// growsTo is a condition on which the exact result of a is at most that of b, which is of the same kind.
func (f floats) growsTo(a, b outcome) term {
	le, zero := f.le, f.of(0)
	switch a.op {
	case core.OpFloatAdd:
		return f.Or(f.And(le(a.x, b.x), le(a.y, b.y)), f.And(le(a.x, b.y), le(a.y, b.x)))
	case core.OpFloatSub:
		return f.And(le(a.x, b.x), le(b.y, a.y))
	case core.OpFloatMul:
		// x*y <= u*y <= u*v
		grows := func(x, y, u, v term) term {
			return f.And(le(x, u), le(zero, y), le(y, v), f.Or(le(zero, u), le(v, y)))
		}
		return f.Or(grows(a.x, a.y, b.x, b.y), grows(a.y, a.x, b.y, b.x), grows(a.x, a.y, b.y, b.x), grows(a.y, a.x, b.x, b.y))
	case core.OpFloatDiv:
		return f.And(le(a.x, b.x), f.lt(zero, b.y), le(b.y, a.y), f.Or(le(zero, b.x), le(a.y, b.y)))
	}
	return le(a.x, b.x)
}

// truncationLaws relates an integer n, as a float, to the whole part of a float v.
func (f floats) truncationLaws(conversion, truncation outcome) term {
	n, float, v, whole, zero := conversion.x, conversion.result, truncation.x, truncation.result, f.of(0)
	return f.Implies(f.isNumber(v), f.And(
		f.Implies(f.And(f.exact(conversion), f.le(float, v)), f.Le(n, whole)),
		f.Implies(f.And(f.exact(conversion), f.le(v, float)), f.Le(whole, n)),
		f.Implies(f.Or(f.Lt(n, whole), f.And(f.Le(n, whole), f.le(zero, v))), f.le(float, v)),
		f.Implies(f.Or(f.Gt(n, whole), f.And(f.Ge(n, whole), f.le(v, zero))), f.le(v, float)),
	))
}
