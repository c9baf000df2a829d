package vcgen

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// No program mentions the functions here: they are for guessed invariants. Each is defined by a recursion that ends, so some function meets its law.

// A Ghost is the definition of one: Call is Body, for all its arguments.
type Ghost struct{ Law, Call, Body term }

func (g *Generator) ghost(call, body term) Ghost {
	return Ghost{g.Closure(call.Args, g.Builder.Eq(call, body)), call, body}
}

type (
	sumKey      struct{}
	exponentKey struct{ base int64 }
)

// PrefixSum is the sum of the first n elements of a sequence of integers.
func (g *Generator) PrefixSum(list, n term) term {
	return g.applied(sumKey{}, "prefix sum", Origin{}, logic.Int, list, n)
}

// PrefixSumLaw defines PrefixSum for one sort of sequence. The recursion goes down n and stops at 0.
func (g *Generator) PrefixSumLaw(sort *logic.Sort) Ghost {
	b, list, n := g.Builder, g.Unknown("list", sort), g.Unknown("n", logic.Int)
	last := b.Sub(n, b.Int(1))
	return g.ghost(g.PrefixSum(list, n), b.Ite(b.Lt(last, b.Int(0)), b.Int(0), b.Add(g.PrefixSum(list, last), b.At(list, last))))
}

// Exponent is how many times unit must be multiplied by base to make x, or -1 if that never does. A unit below 1 makes only itself.
func (g *Generator) Exponent(base int64, x, unit term) term {
	return g.applied(exponentKey{base}, fmt.Sprint("exponent of ", base), Origin{}, logic.Int, x, unit)
}

// ExponentLaw defines Exponent for one base. The recursion divides a positive x by a base of at least 2.
func (g *Generator) ExponentLaw(base int64) Ghost {
	if base < 2 {
		panic(logic.IllSorted("a base is at least 2"))
	}
	b, x, unit := g.Builder, g.Unknown("x", logic.Int), g.Unknown("unit", logic.Int)
	zero, rest := b.Int(0), g.Exponent(base, b.Quo(x, b.Int(base)), unit)
	divides := b.And(b.Gt(unit, zero), b.Gt(x, unit), b.Eq(b.Rem(x, b.Int(base)), zero), b.Ge(rest, zero))
	return g.ghost(g.Exponent(base, x, unit), b.Ite(b.Eq(x, unit), zero, b.Ite(divides, b.Add(rest, b.Int(1)), b.Int(-1))))
}
