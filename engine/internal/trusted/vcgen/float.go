package vcgen

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Float arithmetic is known by its range and by a few laws. Rounding keeps order,
// so the results at the ends of the operands' ranges bound every other.

const floatGap = "floating-point arithmetic is modelled only by its sign and range"

func (x *executor) floatOp(s *core.Assign, args []term) term {
	if s.Op == core.OpToInt {
		return x.toInt(s, args[0])
	}
	result, f := x.floatResult(s), floats{x.b}
	if s.Op == core.OpFloatNeg {
		number := f.isNumber(args[0])
		x.assume(x.b.Or(number, x.b.Not(f.isNumber(result))))
		return x.b.Ite(number, f.negated(args[0]), result)
	}
	ends := x.floatEnds(s, args)
	constant := !slices.ContainsFunc(args, func(t term) bool { return t.Op != logic.OpConst })
	var laws []term
	switch {
	case ends != nil && constant:
	case s.Args[0].TypeOf().Kind == core.KindInt:
		laws = f.conversionLaws(result, args[0])
	case s.Op != core.OpToFloat:
		laws = f.lawsOf(s.Op, result, args)
	}
	for _, law := range laws {
		x.assumeLazily(law)
	}
	if !constant {
		x.noteWhole(s.Args)
		x.relate(outcome{s.Op, nil, s.Args[0].TypeOf(), s.Dst.Type, args[0], args[len(args)-1], result})
	}
	return x.amongEnds(s.Dst.Type, s.Span, result, ends, constant)
}

// growing is the result of a primitive that keeps order, at v.
func (x *executor) growing(s *core.Apply, v, result term) term {
	t := s.Dst.Type
	x.relate(outcome{prim: s.Prim, from: t, to: t, x: v, y: v, result: result})
	ends := x.endsOfFloat(v)
	for i, end := range ends {
		// The end of a range of 32-bit floats need not be one.
		if ends[i] = s.Prim.Eval([]value.Value{core.FloatConst(t, end).Value}).Float(); math.IsNaN(ends[i]) || t.Bits != 64 {
			return result
		}
	}
	return x.amongEnds(t, s.Span, result, ends, false)
}

// amongEnds is result, which lies between the least and the greatest of ends, if there are any. If it is constant they are the same.
func (x *executor) amongEnds(t *core.Type, at source.Span, result term, ends []float64, constant bool) term {
	if ends == nil {
		return result
	}
	ranks := make([]int64, len(ends))
	for i, end := range ends {
		ranks[i] = RankOf(core.FloatConst(t, end).Value.Float())
	}
	lo, hi := slices.Min(ranks), slices.Max(ranks)
	if constant {
		return x.b.Int(lo)
	}
	// A zero inside the range may have either sign.
	if lo == 0 {
		lo = -1
	}
	if hi == -1 {
		hi = 0
	}
	return x.narrowed(at, result, logic.Between(num.Of(lo), num.Of(hi)))
}

// boundsHere adds what the nearest branches say. It is too costly for every integer operation.
func (x *executor) boundsHere() *logic.Bounds {
	const mostBranches = 16
	outer := x.path
	for outer != nil && x.path.depth-outer.depth < mostBranches {
		outer = outer.Parent
	}
	if outer == x.path {
		return x.bounds()
	}
	return x.bounds().Given(x.path.Conds(outer)...)
}

// floatResult names the result of s, so that equal operands give equal results.
func (x *executor) floatResult(s *core.Assign) term {
	origin := Origin{Gap: floatGap, Span: x.spanOf(s.Span)}
	return x.held(s.Dst.Type, x.resultOf(s.Op, fmt.Sprint("float", s.Op-core.OpFloatAdd+1), origin, s.Dst.Type, x.operands(s.Args)))
}

// narrowed is v, which here lies in the given interval.
func (x *executor) narrowed(at source.Span, v term, within logic.Interval) term {
	if x.unbounded || len(x.positions) > 0 {
		x.assumeLazily(x.within(v, within))
		return v
	}
	narrow := x.unknown(&logic.Sort{Range: within}, v.Symbol.Name, x.now(floatGap, x.spanOf(at)))
	x.assumeLazily(x.b.Eq(narrow, v))
	return narrow
}

// floatEnds lists results among which are the least and the greatest that s can
// give, before rounding to its type. It is nil if they aren't known to be numbers.
func (x *executor) floatEnds(s *core.Assign, args []term) []float64 {
	if s.Args[0].TypeOf().Kind == core.KindInt {
		return x.integerEnds(args[0], s.Dst.Type)
	}
	left := x.endsOfFloat(args[0])
	if s.Op == core.OpToFloat || left == nil {
		return left
	}
	right := x.endsOfFloat(args[1])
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
func (x *executor) endsOfFloat(v term) []float64 {
	ranks := x.boundsHere().Of(v)
	lo, hi := FloatOf(ranks.Lo), FloatOf(ranks.Hi)
	if !ranks.Finite() || math.IsNaN(lo) || math.IsNaN(hi) {
		return nil
	}
	return []float64{lo, hi}
}

func (x *executor) integerEnds(n term, t *core.Type) []float64 {
	known := x.boundsHere().Of(n)
	if !x.unbounded {
		known = known.Meet(logic.Between(Limits(core.I64).Lo, Limits(core.U64).Hi))
	}
	// Rounding twice, first to 64 bits and then to 32, isn't rounding once.
	if widest := map[int]int{32: 53, 64: 64}[t.Bits]; !known.Finite() || max(known.Lo.BitLen(), known.Hi.BitLen()) > widest {
		return nil
	}
	lo, _ := known.Lo.Big().Float64()
	hi, _ := known.Hi.Big().Float64()
	return []float64{lo, hi}
}

func (x *executor) toInt(s *core.Assign, v term) term {
	t, f := s.Dst.Type, floats{x.b}
	least, past := float64(t.Min()), 2*float64(t.Max()/2+1)
	// Fractions just below the least integer truncate up to it.
	if below := math.Nextafter(least-1, 0); below < least {
		least = below
	}
	x.mustFit(f.within(v, least, math.Nextafter(past, 0)), s.Span)
	result := x.floatResult(s)
	x.assumeLazily(f.Eq(f.Ge(v, f.of(1)), f.Ge(result, f.Int(1))))
	x.assumeLazily(f.Eq(f.Le(v, f.of(-1)), f.Le(result, f.Int(-1))))
	x.relate(outcome{s.Op, nil, s.Args[0].TypeOf(), t, v, v, result})
	ends := x.endsOfFloat(v)
	if ends == nil || !isFinite(ends) {
		return result
	}
	lo, hi := truncate(ends[0]), truncate(ends[1])
	if lo.Equal(hi) {
		return x.b.Const(lo)
	}
	return x.narrowed(s.Span, result, logic.Between(lo, hi))
}

func truncate(f float64) num.Int {
	n, _ := big.NewFloat(f).Int(nil)
	return num.OfBig(n)
}
