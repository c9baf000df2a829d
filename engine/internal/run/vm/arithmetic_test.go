package vm

import (
	"math"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

var (
	integerTypes = takes(core.I8, core.I16, core.I32, core.I64, core.U8, core.U16, core.U32, core.U64)
	floatTypes   = takes(core.F32, core.F64)
	comparisons  = []core.Op{core.OpEq, core.OpNe, core.OpLt, core.OpLe}
)

// edges are the values of t at which arithmetic changes its behaviour.
func edges(t *core.Type) (values []core.Const) {
	if t.Kind == core.KindFloat {
		for _, f := range []float64{0, 0.1, 0.9, 1, 3, 127.9, 128, 129, 255.9, 256, 1<<24 + 1, 1 << 31, 1 << 32, 1 << 63, 1<<63 + 1<<11, 1 << 64, 1e-40, 3e38, 1e308, math.Inf(1)} {
			values = append(values, core.FloatConst(t, f), core.FloatConst(t, -f))
		}
		return append(values, core.Const{Type: t, Value: value.Int(quietNaN)})
	}
	seen := map[int64]bool{}
	// The last is just above halfway between two f32s, so rounding it twice goes wrong.
	for _, i := range []int64{0, 1, 2, 7, t.Min(), t.Min() + 1, int64(t.Max()), int64(t.Max() / 2), 1 << (t.Bits / 2), 1<<31 - 2, 1<<31 - 1, 1 << 31, 3037000500, 1<<60 + 1<<36 + 1} {
		for _, i := range []int64{truncate(t, i), truncate(t, -i)} {
			if !seen[i] {
				seen[i] = true
				values = append(values, core.IntConst(t, i))
			}
		}
	}
	return values
}

// An operation is one Assign, tried with each operand as a variable and as a constant.
type operation struct {
	op     core.Op
	n      int
	result *core.Type
	branch bool // the result decides a branch, which fuses with it
}

func (o operation) function(args []core.Const, constant int) *core.Func {
	var types []*core.Type
	for _, arg := range args {
		types = append(types, arg.Type)
	}
	return define(o.result, types, func(w writer, params []*core.Var) {
		s := &core.Assign{Dst: w.Temp(o.result), Op: o.op, N: o.n, Span: here}
		for _, param := range params {
			s.Args = append(s.Args, param)
		}
		if constant >= 0 {
			s.Args[constant] = args[constant]
		}
		if o.op.CanFail(s.Args) {
			s.Site = site(core.SiteDivision)
		}
		w.Emit(s)
		if !o.branch {
			w.Return(s.Dst, here)
			return
		}
		yes, no := func() { w.Return(core.True, here) }, func() { w.Return(core.False, here) }
		if o.n == 0 {
			w.If(s.Dst, here, yes, no)
		} else {
			w.If(w.do(core.OpNot, s.Dst), here, no, yes)
		}
	})
}

// check tries o on every choice of one value from each list.
func (o operation) check(t *testing.T, lists ...[]core.Const) {
	type key struct {
		constant int
		n        int64
	}
	machines := map[key]*Machine{}
	for i := range len(lists[0]) * len(lists[len(lists)-1]) {
		args := []core.Const{lists[0][i%len(lists[0])]}
		values := []value.Value{args[0].Value}
		if len(lists) == 2 {
			args = append(args, lists[1][i/len(lists[0])])
			values = append(values, args[1].Value)
		} else if i == len(lists[0]) {
			return
		}
		for constant := -1; constant < len(args); constant++ {
			k := key{constant: constant}
			if constant >= 0 {
				k.n = values[constant].N
			}
			if machines[k] == nil {
				machines[k] = load(t, o.function(args, constant))
			}
			f, ref := machines[k].program.source.Funcs[0], reference{}
			want, stop := ref.run(f, values)
			got := machines[k].Call(f, values, Options{})
			if got.End != stop.end || got.Value != want || (got.Wrapped != nil) != ref.wrapped {
				t.Fatalf("on %v got %+v, want %v %v, wrapped %v, from\n%s", args, got, stop.end, want, ref.wrapped, f.Dump())
			}
		}
	}
}

func TestIntegersAreExactAtEveryWidth(t *testing.T) {
	for _, typ := range integerTypes {
		xs := edges(typ)
		for _, op := range []core.Op{core.OpAdd, core.OpSub, core.OpMul, core.OpDiv, core.OpRem, core.OpBitAnd, core.OpBitOr, core.OpBitXor} {
			operation{op: op, result: typ}.check(t, xs, xs)
		}
		for _, op := range []core.Op{core.OpWrapAdd, core.OpWrapSub, core.OpWrapMul} {
			operation{op: op, result: typ}.check(t, xs, xs)
			operation{op: op, n: core.WrapIntended, result: typ}.check(t, xs, xs)
		}
		for _, op := range []core.Op{core.OpNeg, core.OpWrapNeg, core.OpBitNot} {
			operation{op: op, result: typ}.check(t, xs)
		}
		counts := []core.Const{core.IntConst(core.U8, 0), core.IntConst(core.U8, 1), core.IntConst(core.U8, int64(typ.Bits-1))}
		operation{op: core.OpShiftLeft, result: typ}.check(t, xs, counts)
		operation{op: core.OpShiftRight, result: typ}.check(t, xs, counts)
	}
}

func TestFloatsRoundToTheirWidth(t *testing.T) {
	for _, typ := range floatTypes {
		for _, op := range []core.Op{core.OpFloatAdd, core.OpFloatSub, core.OpFloatMul, core.OpFloatDiv} {
			operation{op: op, result: typ}.check(t, edges(typ), edges(typ))
		}
		operation{op: core.OpFloatNeg, result: typ}.check(t, edges(typ))
	}
}

func TestComparisonsAloneAndInBranches(t *testing.T) {
	for _, typ := range takes(core.I8, core.U32, core.I64, core.U64, core.F64) {
		for _, op := range comparisons {
			for _, o := range []operation{{op, 0, core.Bool, false}, {op, 0, core.Bool, true}, {op, 1, core.Bool, true}} {
				o.check(t, edges(typ), edges(typ))
			}
		}
	}
	bools := []core.Const{core.False, core.True}
	for _, op := range []core.Op{core.OpAnd, core.OpOr, core.OpEq, core.OpNe} {
		operation{op: op, result: core.Bool}.check(t, bools, bools)
	}
}

func TestConversions(t *testing.T) {
	for _, integer := range integerTypes {
		for _, to := range integerTypes {
			operation{op: core.OpConvert, result: to}.check(t, edges(integer))
			operation{op: core.OpWrapConvert, result: to}.check(t, edges(integer))
		}
		for _, float := range floatTypes {
			operation{op: core.OpToFloat, result: float}.check(t, edges(integer))
			operation{op: core.OpToInt, result: integer}.check(t, edges(float))
		}
	}
	operation{op: core.OpToFloat, result: core.F32}.check(t, edges(core.F64))
	operation{op: core.OpToFloat, result: core.F64}.check(t, edges(core.F32))
}
