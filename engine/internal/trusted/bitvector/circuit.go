package bitvector

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Limits on the inputs of a circuit.
const (
	MaxInputs = 256
	MaxWidth  = 256
	MaxOffset = 4096
)

// An Input is a term that is taken as a variable, whatever it is made of.
type Input struct {
	Term *logic.Term
	// An integer has Width bits, and then a sign if it is Signed.
	Width  int
	Signed bool
	// Offset places its bits in the order: bit i is beside bit i+Offset of an input with none.
	Offset int
}

// Range is the values that the circuit allows an integer input.
func (in Input) Range() logic.Interval {
	past := num.Pow2(in.Width)
	if in.Signed {
		return logic.Between(past.Neg(), past.Sub(num.Of(1)))
	}
	return logic.Between(num.Int{}, past.Sub(num.Of(1)))
}

// A Circuit gives terms their values, as functions of the bits of its inputs.
type Circuit struct {
	diagrams
	inputs int
	words  map[*logic.Term]Word // a condition's has one bit
	guard  stack.Guard
}

// New makes a circuit with no inputs.
func New() *Circuit { return &Circuit{diagrams: newDiagrams(), words: map[*logic.Term]Word{}} }

func require(ok bool, what logic.IllSorted) {
	if !ok {
		panic(what)
	}
}

// Declare gives an input variables of its own.
func (c *Circuit) Declare(in Input) {
	require(c.inputs < MaxInputs && 0 <= in.Width && in.Width <= MaxWidth && -MaxOffset <= in.Offset && in.Offset <= MaxOffset, "an input of a circuit")
	require(in.Term.IsInt() || in.Term.IsBool() && in.Width == 0, "an input that is no number")
	c.words[in.Term] = wordOf(in.Width+1, func(i int) Bit {
		if i == in.Width && !in.Signed && in.Term.IsInt() {
			return False
		}
		return c.decide(decision{int32((i+in.Offset)*MaxInputs + c.inputs), False, True})
	})
	c.inputs++
}

// Computes reports whether a circuit can work t out from its arguments.
func Computes(t *logic.Term) bool {
	switch t.Op {
	case logic.OpConst, logic.OpSum, logic.OpMul, logic.OpBitAnd, logic.OpTrue, logic.OpFalse, logic.OpNonNeg, logic.OpZero, logic.OpNot, logic.OpAnd, logic.OpOr:
		return true
	case logic.OpFloor:
		return isPowerOfTwo(t.K)
	case logic.OpQuo:
		return t.Args[1].Op == logic.OpConst && isPowerOfTwo(t.Args[1].K)
	}
	return t.Op == logic.OpIte && t.IsInt()
}

func isPowerOfTwo(k num.Int) bool { return k.Sign() > 0 && k.Equal(num.Pow2(k.BitLen()-1)) }

// Holds is whether the condition t is true.
func (c *Circuit) Holds(t *logic.Term) Bit { return c.Word(t)[0] }

// Word is the value of t, which is an input or is computed from inputs.
func (c *Circuit) Word(t *logic.Term) Word {
	if c.words[t] == nil {
		require(Computes(t), "a circuit lacks an input")
		c.guard.Enter()
		defer c.guard.Leave()
		if c.spend(); t.IsBool() {
			c.words[t] = Word{c.condition(t)}
		} else {
			c.words[t] = c.number(t)
		}
	}
	return c.words[t]
}

func (c *Circuit) condition(t *logic.Term) Bit {
	some, all := False, True
	switch t.Op {
	case logic.OpNonNeg:
		return c.not(c.Word(t.Args[0]).sign())
	case logic.OpZero, logic.OpNot:
		for _, bit := range c.Word(t.Args[0]) {
			some = c.or(some, bit)
		}
		return c.not(some)
	case logic.OpOr, logic.OpFalse:
		for _, arg := range t.Args {
			some = c.or(some, c.Holds(arg))
		}
		return some
	}
	for _, arg := range t.Args {
		all = c.And(all, c.Holds(arg))
	}
	return all
}

func (c *Circuit) number(t *logic.Term) Word {
	var sum tally
	switch args := t.Args; t.Op {
	case logic.OpFloor:
		return c.Word(args[0]).shifted(t.K.BitLen() - 1)
	case logic.OpQuo:
		// Adding one less than the divisor to a negative number rounds it up.
		x, divisor := c.Word(args[0]), args[1].K
		c.include(&sum, num.Of(1), 1, x)
		c.include(&sum, divisor.Sub(num.Of(1)), 1, Word{x.sign(), False})
		return c.total(sum).shifted(divisor.BitLen() - 1)
	case logic.OpBitAnd:
		x, y := c.Word(args[0]), c.Word(args[1])
		return wordOf(max(len(x), len(y)), func(i int) Bit { return c.And(x.at(i), y.at(i)) })
	case logic.OpIte:
		test, x, y := c.Holds(args[0]), c.Word(args[1]), c.Word(args[2])
		return wordOf(max(len(x), len(y)), func(i int) Bit { return c.choose(test, x.at(i), y.at(i)) })
	case logic.OpMul:
		x, y := c.Word(args[0]), c.Word(args[1])
		for i, bit := range x {
			weight := num.Pow2(i)
			if i == len(x)-1 {
				weight = weight.Neg()
			}
			c.include(&sum, weight, 1, wordOf(len(y), func(j int) Bit { return c.And(bit, y[j]) }))
		}
	default:
		c.include(&sum, t.K, 1, Word{True, False})
		for i, arg := range args {
			// In x + y - 2*(x & y) no column carries, if the last is kept in the columns of the others.
			if half := t.Coefs[i].Quo(num.Of(2)); arg.Op == logic.OpBitAnd && half.Add(half).Equal(t.Coefs[i]) && slices.ContainsFunc(t.Coefs, half.Neg().Equal) {
				c.include(&sum, half, 2, c.Word(arg))
			} else {
				c.include(&sum, t.Coefs[i], 1, c.Word(arg))
			}
		}
	}
	return c.total(sum)
}
