package vcgen

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// Float arithmetic is known by its range and by a few laws. Rounding keeps order,
// so the results at the ends of the operands' ranges bound every other.

const floatGap = "floating-point arithmetic is modelled only by its sign and range"

func (x *executor) floatOp(s *core.Assign, args []symbolic.Value) symbolic.Value {
	if s.Op == core.OpToInt {
		return x.toInt(s, args[0].(symbolic.Float))
	}
	result, f := x.floatResult(s, args).(symbolic.Float), floats{x.b, x.space}
	if s.Op == core.OpFloatNeg {
		operand := args[0].(symbolic.Float)
		number := x.space.IsNumber(operand)
		x.assume(x.b.Or(number, x.b.Not(x.space.IsNumber(result))))
		return symbolic.Float{Rank: x.b.Ite(number, f.negated(operand).Rank, result.Rank)}
	}
	ends := x.floatEnds(s, args)
	constant := !slices.ContainsFunc(x.space.Keys(nil, symbolic.Record(args)), isUnknown)
	if ends == nil || !constant {
		for _, law := range f.lawsOf(s.Op, result, args) {
			x.assumeLazily(law)
		}
	}
	if ends == nil {
		return result
	}
	ranks := make([]int64, len(ends))
	for i, end := range ends {
		ranks[i] = symbolic.RankOf(core.FloatConst(s.Dst.Type, end).Value.Float())
	}
	lo, hi := slices.Min(ranks), slices.Max(ranks)
	if constant {
		return symbolic.Float{Rank: x.b.Int(lo)}
	}
	// A zero inside the range may have either sign.
	if lo == 0 {
		lo = -1
	}
	if hi == -1 {
		hi = 0
	}
	return symbolic.Float{Rank: x.narrowed(s, result.Rank, interval{num.Of(lo), num.Of(hi)})}
}

// boundsHere adds what the nearest branches say. It is too costly for every integer operation.
func (x *executor) boundsHere() *bounds {
	const mostBranches = 16
	outer := x.path
	for outer != nil && x.path.depth-outer.depth < mostBranches {
		outer = outer.Parent
	}
	if outer == x.path {
		return x.bounds
	}
	return x.bounds.given(x.path.Conds(outer)...)
}

func isUnknown(t *logic.Term) bool { return t.Op != logic.OpConst }

// floatResult names the result of s, so that equal operands give equal results.
func (x *executor) floatResult(s *core.Assign, args []symbolic.Value) symbolic.Value {
	types := make([]*core.Type, len(args))
	for i, arg := range s.Args {
		types[i] = arg.TypeOf()
	}
	origin := &symbolic.Origin{Gap: floatGap, Span: x.spanOf(s.Span)}
	return x.resultOf(s.Op, fmt.Sprint("float", s.Op-core.OpFloatAdd+1), origin, s.Dst.Type, types, args)
}

// narrowed is v, which here lies in the given interval.
func (x *executor) narrowed(s *core.Assign, v *logic.Term, within interval) *logic.Term {
	narrow := x.space.Between(v.Symbol.Name, within.lo, within.hi, x.space.Now(floatGap, x.spanOf(s.Span)))
	x.assumeLazily(x.b.Eq(narrow, v))
	return narrow
}

// floatEnds lists results among which are the least and the greatest that s can
// give, before rounding to its type. It is nil if they aren't known to be numbers.
func (x *executor) floatEnds(s *core.Assign, args []symbolic.Value) []float64 {
	if n, ok := args[0].(*logic.Term); ok {
		return x.integerEnds(n, s.Dst.Type)
	}
	left := x.endsOfFloat(args[0].(symbolic.Float))
	if s.Op == core.OpToFloat || left == nil {
		return left
	}
	right := x.endsOfFloat(args[1].(symbolic.Float))
	switch {
	case right == nil, s.Op == core.OpFloatDiv && spansZero(right):
		return nil
	case s.Op == core.OpFloatMul && (spansZero(left) && !isFinite(right) || spansZero(right) && !isFinite(left)):
		return nil
	}
	var ends []float64
	for _, a := range left {
		for _, b := range right {
			ends = append(ends, floatArithmetic(s.Op, a, b))
		}
	}
	// Any other NaN comes of two infinities, which are ends.
	if slices.ContainsFunc(ends, math.IsNaN) {
		return nil
	}
	return ends
}

func spansZero(ends []float64) bool { return ends[0] <= 0 && ends[1] >= 0 }

func isFinite(ends []float64) bool { return !math.IsInf(ends[0], 0) && !math.IsInf(ends[1], 0) }

func floatArithmetic(op core.Op, a, b float64) float64 {
	switch op {
	case core.OpFloatAdd:
		return a + b
	case core.OpFloatSub:
		return a - b
	case core.OpFloatMul:
		return a * b
	}
	return a / b
}

// endsOfFloat is the least and the greatest that v can be here. It is nil if v may be a NaN.
func (x *executor) endsOfFloat(v symbolic.Float) []float64 {
	ranks, ok := x.boundsHere().of(v.Rank)
	lo, hi := symbolic.FloatOf(ranks.lo), symbolic.FloatOf(ranks.hi)
	if !ok || math.IsNaN(lo) || math.IsNaN(hi) {
		return nil
	}
	return []float64{lo, hi}
}

func (x *executor) integerEnds(n *logic.Term, t *core.Type) []float64 {
	const exactBits = 53
	known, ok := x.boundsHere().of(n)
	// Rounding twice, first to 64 bits and then to 32, isn't rounding once.
	if !ok || t.Bits == 32 && max(known.lo.BitLen(), known.hi.BitLen()) > exactBits {
		return nil
	}
	lo, _ := known.lo.Big().Float64()
	hi, _ := known.hi.Big().Float64()
	return []float64{lo, hi}
}

func (x *executor) toInt(s *core.Assign, v symbolic.Float) *logic.Term {
	t := s.Dst.Type
	least, past := float64(t.Min()), 2*float64(t.Max()/2+1)
	// Fractions just below the least integer truncate up to it.
	if below := math.Nextafter(least-1, 0); below < least {
		least = below
	}
	x.mustFit(x.space.FloatWithin(v, least, math.Nextafter(past, 0)), s.Span)
	result := x.floatResult(s, []symbolic.Value{v}).(*logic.Term)
	f := floats{x.b, x.space}
	x.assumeLazily(f.Eq(f.Ge(v.Rank, f.of(1)), f.Ge(result, f.Int(1))))
	x.assumeLazily(f.Eq(f.Le(v.Rank, f.of(-1)), f.Le(result, f.Int(-1))))
	ends := x.endsOfFloat(v)
	if ends == nil || !isFinite(ends) {
		return result
	}
	lo, hi := truncate(ends[0]), truncate(ends[1])
	if lo.Equal(hi) {
		return x.b.Const(lo)
	}
	return x.narrowed(s, result, interval{lo, hi})
}

func truncate(f float64) num.Int {
	n, _ := big.NewFloat(f).Int(nil)
	return num.OfBig(n)
}
