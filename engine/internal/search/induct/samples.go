package induct

import (
	"math"
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Each variable has a fixed list of small values, and so each term has one, which is worked
// out once. They come in batches, of which the first is enough to kill most false conjectures.
const (
	batchSize = 32
	batches   = 8
	undefined = math.MinInt32
)

type batch [batchSize]int32

type tests struct {
	results logic.Table[[batches]*batch]
	drawn   uint64
}

// valuesOf is what t comes to in one batch of tests.
func (w *waterfall) valuesOf(t term, n int) *batch {
	known := &w.results.At(t)[n]
	if *known != nil {
		return *known
	}
	result := new(batch)
	if isVariable(t) {
		w.drawn++
		dice := eval.NewDice(w.drawn)
		for i := range result {
			result[i] = w.valueOf(func() eval.Value { return w.Eval.Draw(t.Sort, dice, 5-(i+n)%5) })
		}
		w.steps += 10 * batchSize
	} else {
		args, values := make([]*batch, len(t.Args)), make([]int32, len(t.Args))
		for i, arg := range t.Args {
			args[i] = w.valuesOf(arg, n)
		}
		for i := range result {
			for j, arg := range args {
				values[j] = arg[i]
			}
			result[i] = w.compute(t, values)
		}
	}
	*known = result
	return result
}

func (w *waterfall) valueOf(compute func() eval.Value) int32 {
	const mostSteps = 1500
	var value eval.Value
	if !w.Eval.Try(mostSteps, func() { value = compute() }) {
		return undefined
	}
	return narrow(value)
}

func narrow(value eval.Value) int32 {
	if n, small := value.Int64(); small && n == int64(int32(n)) {
		return int32(n)
	}
	return undefined
}

func truth(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}

// compute applies the operator of t to some values.
func (w *waterfall) compute(t term, args []int32) int32 {
	w.steps++
	if t.Op == logic.OpIte && args[0] != undefined {
		return args[2-args[0]]
	}
	defined := true
	for _, arg := range args {
		if isJunction(t) && arg == truth(t.Op == logic.OpOr) {
			return arg
		}
		defined = defined && arg != undefined
	}
	if !defined {
		return undefined
	}
	switch t.Op {
	case logic.OpConst, logic.OpSum:
		total := t.K
		for i, arg := range args {
			total = total.Add(t.Coefs[i].Mul(num.Of(int64(arg))))
		}
		return narrow(total)
	case logic.OpTrue, logic.OpAnd:
		return 1
	case logic.OpFalse, logic.OpOr:
		return 0
	case logic.OpNonNeg:
		return truth(args[0] >= 0)
	case logic.OpZero, logic.OpNot:
		return truth(args[0] == 0)
	case logic.OpEq:
		return truth(args[0] == args[1])
	case logic.OpForall, logic.OpWitness:
		return undefined
	}
	w.steps += 4
	values := make([]eval.Value, len(args))
	for i, arg := range args {
		values[i] = num.Of(int64(arg))
	}
	return w.valueOf(func() eval.Value { return w.Eval.Apply(t, values) })
}

// passing marks the tests of a batch in which all the conditions hold or, if perhaps is set, are undefined.
func (w *waterfall) passing(conds []term, n int, perhaps bool) uint32 {
	all := uint32(math.MaxUint32)
	for _, cond := range conds {
		if all == 0 {
			break
		}
		w.steps++
		for i, value := range w.valuesOf(cond, n) {
			if value == 0 || value == undefined && !perhaps {
				all &^= 1 << i
			}
		}
	}
	return all
}

// satisfiable reports whether all the conditions hold in some test.
func (w *waterfall) satisfiable(conds []term) bool {
	for n := range batches {
		if w.passing(conds, n, false) != 0 {
			return true
		}
	}
	return false
}

func (w *waterfall) countPassing(conds []term, perhaps bool) (count int) {
	for n := range batches {
		count += bits.OnesCount32(w.passing(conds, n, perhaps))
	}
	return count
}

// holds reports whether a claim passes every test, and is defined in enough of them.
func (w *waterfall) holds(claim term) bool {
	return !w.satisfiable([]term{w.b.Not(claim)}) && w.countPassing([]term{claim}, false) >= batchSize
}
