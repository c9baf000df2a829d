package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A string is the sequence of its bytes. The primitives that have a Meaning are written in
// terms of that sequence, and the library's Facts describe the others in terms of these.

// maxSpelledText is the longest literal whose bytes are each written out.
const maxSpelledText = 64

// textOp is the result of a primitive on strings, or nil if its Meaning is no such thing.
func (x *executor) textOp(prim *core.Prim, args []Leaf) term {
	b, terms := x.b, Terms(args)
	switch prim.Meaning {
	case core.MeansByte:
		return b.Element(terms[0], terms[1])
	case core.MeansBytes:
		return b.Slice(terms[0], terms[1], terms[2])
	case core.MeansPrefix:
		return x.occurs(terms[0], terms[1], b.Int(0))
	case core.MeansSuffix:
		return x.occurs(terms[0], terms[1], b.Sub(b.Length(terms[0]), b.Length(terms[1])))
	case core.MeansOccurs:
		return x.occurs(terms[0], terms[1], terms[2])
	case core.MeansOffset:
		return x.offset(prim, args[0].Type, terms[0], terms[1], 0)
	case core.MeansWellFormed:
		return b.Bool(x.isWellFormed(args[0].Type))
	}
	return nil
}

// isWellFormed reports whether the strings of type t here are known to be whole characters. A theorem speaks of all sequences of bytes.
func (x *executor) isWellFormed(t *core.Type) bool {
	return x.plan.Ranges == Machine && !x.formula && t.Encoding != core.RawBytes
}

// occurs is whether the bytes of part are those of text from a position on.
func (x *executor) occurs(text, part, from term) term {
	b := x.b
	same := func(i term) term { return b.Eq(b.Element(text, b.Add(from, i)), b.Element(part, i)) }
	conds := []term{b.Ge(from, b.Int(0)), b.Le(b.Add(from, b.Length(part)), b.Length(text))}
	if part.Op != logic.OpList || len(part.Args) > maxSpelledText {
		i := x.Unknown("k", logic.Int)
		return b.And(append(conds, b.Forall([]term{i}, b.Implies(b.Inside(part, i), same(i))))...)
	}
	for i := range part.Args {
		conds = append(conds, same(b.Int(int64(i))))
	}
	return b.And(conds...)
}

// offset is where character n of text starts, or its length if it has no such character. It means nothing if n is negative.
func (x *executor) offset(prim *core.Prim, t *core.Type, text, n term, depth int) term {
	const deepest = 6
	b, chars, length := x.b, x.chars(t, text), x.b.Len(text)
	of := func(piece int, n term) term { return x.offset(prim, t, text.Args[piece], n, depth+1) }
	literal, known := TextOf(text)
	switch {
	case known && value.CharLen(literal) == len(literal):
		return b.Ite(b.Lt(n, chars), n, length)
	case known && len(literal) <= maxSpelledText:
		at := length
		for i := value.CharLen(literal) - 1; i >= 0; i-- {
			at = b.Ite(b.Le(n, b.Int(int64(i))), b.Int(prim.Eval([]value.Value{value.String(literal), value.Int(int64(i))}).N), at)
		}
		return at
	case text.Op == logic.OpConcat && depth < deepest:
		first := x.chars(t, text.Args[0])
		return b.Ite(b.Lt(n, first), of(0, n), b.Add(b.Len(text.Args[0]), of(1, b.Sub(n, first))))
	case text.Op == logic.OpIte && depth < deepest:
		return b.Ite(text.Args[0], of(1, n), of(2, n))
	}
	at := x.applied(prim, prim.Name, Origin{}, logic.Natural, text, n)
	// Each character takes a byte at least.
	inside := b.And(b.Le(n, at), b.Le(b.Sub(chars, n), b.Sub(length, at)))
	x.assume(b.Implies(b.Ge(n, b.Int(0)), b.Ite(b.Lt(n, chars), inside, b.Eq(at, length))))
	if x.isWellFormed(t) {
		x.assume(b.Implies(b.Eq(n, b.Int(0)), b.Eq(at, b.Int(0))))
	}
	return at
}
