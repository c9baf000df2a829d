package axiom

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/bitvector"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// maxCircuitWork bounds the memory that one instance of BitByBit can take.
const maxCircuitWork = 4_000_000

// Contradiction is the instance of BitByBit which says that conds can't all hold while the inputs are in their ranges.
func Contradiction(b *logic.Builder, inputs []bitvector.Input, conds []term) Instance {
	terms := append([]term{b.Int(int64(len(conds)))}, conds...)
	for _, in := range inputs {
		terms = append(terms, in.Term, b.Int(int64(in.Width)), b.Bool(in.Signed), b.Int(int64(in.Offset)))
	}
	return Of(BitByBit, terms...)
}

// bitByBit of n, that many conditions, and then inputs: conditions that no setting of the inputs' bits makes all true aren't all true.
func bitByBit(b *logic.Builder, t []term) term {
	small := func(n term) int {
		require(n.Op == logic.OpConst && n.K.BitLen() < 30, "a count of bits")
		value, _ := n.K.Int64()
		return int(value)
	}
	conds, circuit := t[1:1+small(t[0])], bitvector.New()
	var escapes []term
	for rest := t[1+len(conds):]; len(rest) > 0; rest = rest[4:] {
		in := bitvector.Input{Term: rest[0], Width: small(rest[1]), Signed: rest[2].IsTrue(), Offset: small(rest[3])}
		if circuit.Declare(in); !in.Term.IsBool() {
			escapes = append(escapes, b.Lt(in.Term, b.Const(in.Range().Lo)), b.Gt(in.Term, b.Const(in.Range().Hi)))
		}
	}
	all := bitvector.True
	circuit.Within(maxCircuitWork, func() {
		for _, cond := range conds {
			escapes, all = append(escapes, b.Not(cond)), circuit.And(all, circuit.Holds(cond))
		}
	})
	require(all == bitvector.False, "the conditions may all hold")
	return b.Or(escapes...)
}
