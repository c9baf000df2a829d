package vcgen

import "github.com/proviso-verify/proviso/engine/internal/trusted/logic"

// sumKey identifies the function that PrefixSum applies. No program mentions it: it is for guessed invariants.
type sumKey struct{}

// PrefixSum is the sum of the first n elements of a sequence of integers.
func (g *Generator) PrefixSum(list, n term) term {
	return g.applied(sumKey{}, "prefix sum", Origin{}, logic.Int, list, n)
}

// PrefixSumLaw defines PrefixSum for one sort of sequence: call is body, for all its arguments.
// The recursion goes down n and stops at 0, so some function meets the law.
func (g *Generator) PrefixSumLaw(sort *logic.Sort) (law, call, body term) {
	b, list, n := g.Builder, g.Unknown("list", sort), g.Unknown("n", logic.Int)
	last := b.Sub(n, b.Int(1))
	call, body = g.PrefixSum(list, n), b.Ite(b.Lt(last, b.Int(0)), b.Int(0), b.Add(g.PrefixSum(list, last), b.At(list, last)))
	return g.Closure(call.Args, b.Eq(call, body)), call, body
}
