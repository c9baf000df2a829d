package library

import "github.com/proviso-verify/proviso/engine/internal/core"

// A routine runs as a loop, so that a long list takes no stack. For induction the prover is given the same routine as a recursion.

// unfolding gives the routine being built its equation over the list that is its first parameter: what it is for
// an empty one, and otherwise in terms of the first element. again calls the routine on the rest, with the other arguments given.
func unfolding(b *core.Builder, empty core.Operand, step func(first core.Operand, again recur) core.Operand) {
	f, xs := b.Func, b.Func.Params[0]
	f.Unfolding = &core.Block{Body: b.Code(func() {
		b.Move(f.Result, b.Choose(f.Result.Type, isEmpty(b, xs), nowhere, just(empty), func() core.Operand {
			rest := b.Op(core.OpSlice, xs.Type, nowhere, xs, integer(1), Len(b, xs))
			return step(element(b, xs, integer(0)), func(others ...core.Operand) core.Operand {
				return b.Call(f, nowhere, append([]core.Operand{rest}, others...)...)
			})
		}), nowhere)
	})}
}

// recur calls a routine on the rest of its list.
type recur = func(others ...core.Operand) core.Operand
