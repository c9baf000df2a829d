package library

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// To the prover a string is a sequence of bytes. Only Facts use these primitives, to say what the others do to that sequence.

var (
	bytePrim = &core.Prim{Name: "byte", Meaning: core.MeansByte, Eval: func(args []value.Value) value.Value {
		if s, i := args[0].Text(), args[1].N; 0 <= i && i < int64(len(s)) {
			return value.Int(int64(s[i]))
		}
		return value.Int(0)
	}}
	occursPrim = &core.Prim{Name: "occurs", Meaning: core.MeansOccurs, Eval: func(args []value.Value) value.Value {
		s, at := args[0].Text(), args[2].N
		return value.Bool(0 <= at && at <= int64(len(s)) && strings.HasPrefix(s[at:], args[1].Text()))
	}}
	offsetPrim = &core.Prim{Name: "offset", Meaning: core.MeansOffset, Eval: func(args []value.Value) value.Value {
		return value.Int(int64(endOfChars(args[0].Text(), args[1].N)))
	}}
	byteIndexPrim = &core.Prim{Name: "string search", Eval: func(args []value.Value) value.Value {
		return value.Int(int64(strings.Index(args[0].Text(), args[1].Text())))
	}}
	wellFormedPrim = &core.Prim{Name: "well formed", Meaning: core.MeansWellFormed, Eval: func([]value.Value) value.Value { return value.Bool(true) }}
)

func byteOf(b *core.Builder, s, i core.Operand) core.Operand {
	return b.Apply(bytePrim, core.I64, nowhere, s, i)
}

func occurs(b *core.Builder, s, part, at core.Operand) core.Operand {
	return b.Apply(occursPrim, core.Bool, nowhere, s, part, at)
}

func offsetOf(b *core.Builder, s, n core.Operand) core.Operand {
	return b.Apply(offsetPrim, core.I64, nowhere, s, n)
}

// aligned states that character n of s starts at a given byte, where cond holds. Raw bytes may not be whole characters.
func aligned(b *core.Builder, s core.Operand, cond, n, at func() core.Operand) {
	if s.TypeOf().Encoding != core.RawBytes {
		provided(b, func() core.Operand { return both(b, b.Apply(wellFormedPrim, core.Bool, nowhere, s), cond()) },
			func() core.Operand { return test(b, core.OpEq, offsetOf(b, s, n()), at()) })
	}
}

// firstByte is where part first occurs in s, in bytes, or -1.
func firstByte(b *core.Builder, s, part core.Operand) core.Operand {
	return b.Apply(byteIndexPrim, core.I64, nowhere, s, part)
}

// describeSearch states that a part which is found is there, and is nowhere sooner. Of a long one that would be too costly.
func describeSearch(b *core.Builder, s, part core.Operand, found func() core.Operand) {
	const longest = 4
	provided(b, func() core.Operand { return test(b, core.OpLe, ByteLen(b, part), integer(longest)) }, func() core.Operand {
		at, isFound := firstByte(b, s, part), found()
		sooner := overPositions(b, true, pick(b, isFound, at, ByteLen(b, s)), func(i core.Operand) core.Operand { return occurs(b, s, part, i) })
		return both(b, implies(b, isFound, occurs(b, s, part, at)), test(b, core.OpNot, sooner))
	})
}
