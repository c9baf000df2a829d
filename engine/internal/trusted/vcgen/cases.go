package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// A Range is some values of an integer parameter, from Lo to Hi.
type Range struct {
	Param  *core.Var
	Lo, Hi int64
}

// A Case is the inputs whose parameter is Value or, if Rest is set, is outside the range.
type Case struct {
	Range
	Value int64
	Rest  bool
}

// Cases divides up all inputs, valid or not. So nothing rests on the range being right.
// The greatest value comes first, as it is usually the hardest.
func (r Range) Cases() []Case {
	var cases []Case
	for below := range r.Hi - r.Lo + 1 {
		cases = append(cases, Case{Range: r, Value: r.Hi - below})
	}
	return append(cases, Case{Range: r, Rest: true})
}

// restrict is the value of param in case c, which may be nil.
func (c *Case) restrict(x *executor, param *core.Var, unknown symbolic.Value) symbolic.Value {
	switch {
	case c == nil || c.Param != param:
		return unknown
	case c.Rest:
		n := unknown.(*logic.Term)
		x.assume(x.b.Or(x.b.Lt(n, x.b.Int(c.Lo)), x.b.Gt(n, x.b.Int(c.Hi))))
		return unknown
	}
	return x.b.Int(c.Value)
}

func (x *executor) narrowRanges() []Range {
	const mostValues, farthest = 128, 32 // the second in bits
	var ranges []Range
	for i, param := range x.vc.Func.Params {
		if param.Type.Kind != core.KindInt || param.Type.Refinement != nil {
			continue
		}
		within, known := x.bounds.of(x.vc.Params[i].(*logic.Term))
		lo, _ := within.lo.Int64()
		hi, _ := within.hi.Int64()
		if known && max(within.lo.BitLen(), within.hi.BitLen()) <= farthest && hi-lo < mostValues {
			ranges = append(ranges, Range{param, lo, hi})
		}
	}
	slices.SortStableFunc(ranges, func(a, b Range) int { return int((a.Hi - a.Lo) - (b.Hi - b.Lo)) })
	return ranges
}
