package library

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The routines here work on strings of every encoding. A character is what
// value.CharLen counts: a code point, or a UTF-16 unit.

// CharLen is the number of characters in s.
func CharLen(b *core.Builder, s core.Operand) *core.Var {
	return b.Op(core.OpCharLen, core.I64, nowhere, s)
}

// ByteLen is the number of bytes in s.
func ByteLen(b *core.Builder, s core.Operand) *core.Var {
	return b.Op(core.OpByteLen, core.I64, nowhere, s)
}

func isEmptyText(b *core.Builder, s core.Operand) core.Operand {
	return test(b, core.OpEq, ByteLen(b, s), integer(0))
}

// fitsIn is whether part is no longer than whole, in characters and in bytes.
func fitsIn(b *core.Builder, part, whole core.Operand) core.Operand {
	return both(b,
		test(b, core.OpLe, CharLen(b, part), CharLen(b, whole)),
		test(b, core.OpLe, ByteLen(b, part), ByteLen(b, whole)))
}

// isTrivialPart is whether part is empty or all of s.
func isTrivialPart(b *core.Builder, s, part core.Operand) core.Operand {
	return either(b, isEmptyText(b, part), test(b, core.OpEq, s, part))
}

// IndexOf is the first position of part in s, in characters, or -1. Its type t is I32 or I64.
func IndexOf(b *core.Builder, t *core.Type, s, part core.Operand, at source.Span) *core.Var {
	index := find(b, t, s, part, at)
	found := func() core.Operand { return test(b, core.OpLe, core.Const{Type: t}, index) }
	aligned(b, s, found, func() core.Operand { return widen(b, index) }, func() core.Operand { return firstByte(b, s, part) })
	aligned(b, s, found, func() core.Operand { return arithmetic(b, core.OpAdd, widen(b, index), CharLen(b, part)) },
		func() core.Operand { return arithmetic(b, core.OpAdd, firstByte(b, s, part), ByteLen(b, part)) })
	provided(b, found, func() core.Operand { return occurs(b, s, part, firstByte(b, s, part)) })
	return index
}

// find is IndexOf, for whoever needs to know only whether part is there.
func find(b *core.Builder, t *core.Type, s, part core.Operand, at source.Span) *core.Var {
	index := b.Apply(indexPrim, t, at, s, part)
	b.Fact(func() core.Operand {
		i := widen(b, index)
		room := arithmetic(b, core.OpSub, CharLen(b, s), CharLen(b, part))
		found := both(b, between(b, integer(0), i, room), fitsIn(b, part, s))
		return either(b, test(b, core.OpEq, i, integer(-1)), found)
	})
	b.Fact(func() core.Operand {
		return implies(b, isTrivialPart(b, s, part), test(b, core.OpEq, index, core.Const{Type: t}))
	})
	describeSearch(b, s, part, func() core.Operand { return test(b, core.OpLe, core.Const{Type: t}, index) })
	return index
}

// Contains is whether part occurs in s.
func Contains(b *core.Builder, s, part core.Operand, at source.Span) *core.Var {
	return b.Op(core.OpLe, core.Bool, at, integer(0), find(b, core.I64, s, part, at))
}

// StartsWith is whether s starts with part.
func StartsWith(b *core.Builder, s, part core.Operand, at source.Span) *core.Var {
	return hasAffix(b, startsWithPrim, s, part, at)
}

// EndsWith is whether s ends with part.
func EndsWith(b *core.Builder, s, part core.Operand, at source.Span) *core.Var {
	return hasAffix(b, endsWithPrim, s, part, at)
}

func hasAffix(b *core.Builder, prim *core.Prim, s, part core.Operand, at source.Span) *core.Var {
	has := b.Apply(prim, core.Bool, at, s, part)
	b.Fact(func() core.Operand { return implies(b, has, fitsIn(b, part, s)) })
	// inner is the length of what comes before the end of part that is inside s.
	inner := func(length func(*core.Builder, core.Operand) *core.Var) func() core.Operand {
		return func() core.Operand {
			if prim == startsWithPrim {
				return length(b, part)
			}
			return arithmetic(b, core.OpSub, length(b, s), length(b, part))
		}
	}
	aligned(b, s, just(has), inner(CharLen), inner(ByteLen))
	provided(b, just(has), func() core.Operand {
		index := b.Apply(indexPrim, core.I64, nowhere, s, part)
		if prim == startsWithPrim {
			return test(b, core.OpEq, integer(0), index)
		}
		return test(b, core.OpLe, integer(0), index)
	})
	return has
}

// Substring is the characters of s from lo up to hi, which may have any signed
// type. The caller ensures 0 <= lo <= hi <= length, as ClampRange does.
func Substring(b *core.Builder, s, lo, hi core.Operand, at source.Span) *core.Var {
	lo, hi = widen(b, lo), widen(b, hi)
	part := b.Apply(substringPrim, s.TypeOf(), at, s, lo, hi)
	b.Fact(func() core.Operand {
		return both(b, test(b, core.OpEq, CharLen(b, part), arithmetic(b, core.OpSub, hi, lo)), fitsIn(b, part, s))
	})
	b.Fact(func() core.Operand {
		// Raw bytes before the first character go with it.
		from := b.Choose(core.I64, test(b, core.OpLt, integer(0), lo), nowhere, func() core.Operand { return offsetOf(b, s, lo) }, just(integer(0)))
		to := offsetOf(b, s, hi)
		return both(b, between(b, from, to, ByteLen(b, s)), test(b, core.OpEq, part, b.Apply(byteSlicePrim, part.Type, nowhere, s, from, to)))
	})
	return part
}

// ByteSlice is Substring in bytes, for a string of RawBytes.
func ByteSlice(b *core.Builder, s, lo, hi core.Operand, at source.Span) *core.Var {
	part := b.Apply(byteSlicePrim, s.TypeOf(), at, s, lo, hi)
	b.Fact(func() core.Operand { return fitsIn(b, part, s) })
	return part
}

// Chars is the characters of s, each as a string.
func Chars(b *core.Builder, s core.Operand, at source.Span) *core.Var {
	chars := b.Apply(charsPrim, core.SeqOf(s.TypeOf()), at, s)
	withLength(b, chars, core.OpEq, func() core.Operand { return CharLen(b, s) })
	throughout(b, lengthOf(b, chars), func(i core.Operand) core.Operand {
		return test(b, core.OpEq, CharLen(b, element(b, chars, i)), integer(1))
	})
	return chars
}

// Split cuts s at each separator and keeps empty pieces. An empty separator gives s alone.
func Split(b *core.Builder, s, separator core.Operand, at source.Span) *core.Var {
	pieces := b.Apply(splitPrim, core.SeqOf(s.TypeOf()), at, s, separator)
	b.Fact(func() core.Operand {
		cuts := arithmetic(b, core.OpSub, Len(b, pieces), integer(1))
		occurs := both(b, test(b, core.OpNot, isEmptyText(b, separator)), search{separator}.succeeds(b, s))
		return both(b, between(b, integer(0), cuts, ByteLen(b, s)),
			implies(b, test(b, core.OpLt, integer(0), CharLen(b, separator)), test(b, core.OpLe, cuts, CharLen(b, s))),
			test(b, core.OpEq, occurs, test(b, core.OpLt, integer(0), cuts)))
	})
	b.Fact(func() core.Operand {
		first := element(b, pieces, integer(0))
		return both(b, fitsIn(b, first, s), implies(b, test(b, core.OpEq, Len(b, pieces), integer(1)), test(b, core.OpEq, first, s)))
	})
	return pieces
}

// Join puts separator between the strings of a sequence.
func Join(b *core.Builder, pieces, separator core.Operand, at source.Span) *core.Var {
	joined := b.Apply(joinPrim, separator.TypeOf(), at, pieces, separator)
	b.Fact(func() core.Operand { return implies(b, isEmpty(b, pieces), isEmptyText(b, joined)) })
	provided(b, func() core.Operand { return test(b, core.OpLt, integer(0), Len(b, pieces)) }, func() core.Operand {
		first, alone := element(b, pieces, integer(0)), test(b, core.OpEq, Len(b, pieces), integer(1))
		return both(b, fitsIn(b, first, joined), pick(b, alone, test(b, core.OpEq, first, joined), fitsIn(b, separator, joined)))
	})
	return joined
}

// Replace puts replacement for each occurrence of old in s. An empty old changes nothing.
func Replace(b *core.Builder, s, old, replacement core.Operand, at source.Span) *core.Var {
	return Join(b, Split(b, s, old, at), replacement, at)
}

// Repeat is n copies of s; none if n is negative.
func Repeat(b *core.Builder, s, n core.Operand, at source.Span) *core.Var {
	n = Max(b, n, integer(0))
	repeated := b.Apply(repeatPrim, s.TypeOf(), at, s, n)
	b.Fact(func() core.Operand {
		return both(b,
			test(b, core.OpEq, CharLen(b, repeated), arithmetic(b, core.OpMul, CharLen(b, s), n)),
			test(b, core.OpEq, ByteLen(b, repeated), arithmetic(b, core.OpMul, ByteLen(b, s), n)))
	})
	provided(b, func() core.Operand { return test(b, core.OpLt, integer(0), n) }, func() core.Operand {
		return both(b, b.Apply(startsWithPrim, core.Bool, nowhere, repeated, s), b.Apply(endsWithPrim, core.Bool, nowhere, repeated, s))
	})
	provided(b, func() core.Operand { return test(b, core.OpEq, ByteLen(b, s), integer(1)) }, func() core.Operand {
		return overPositions(b, false, n, func(i core.Operand) core.Operand {
			return test(b, core.OpEq, byteOf(b, repeated, i), byteOf(b, s, integer(0)))
		})
	})
	return repeated
}

// A Trimming says what Trim removes.
type Trimming uint8

// The trimmings. All but the last remove Unicode's white space.
const (
	TrimBoth Trimming = iota
	TrimStart
	TrimEnd
	TrimASCII // space, tab, carriage return and line feed, from both ends
)

// Trim removes white space from the ends of s.
func Trim(b *core.Builder, how Trimming, s core.Operand, at source.Span) *core.Var {
	trimmed := b.Apply(trimPrims[how], s.TypeOf(), at, s)
	b.Fact(func() core.Operand { return fitsIn(b, trimmed, s) })
	idempotent(b, trimPrims[how], trimmed)
	return trimmed
}

// idempotent states that prim leaves its own result as it is.
func idempotent(b *core.Builder, prim *core.Prim, result *core.Var) {
	b.Fact(func() core.Operand { return test(b, core.OpEq, b.Apply(prim, result.Type, nowhere, result), result) })
}

// A Casing says which letters ChangeCase changes, and to what.
type Casing uint8

// The casings. The first two use Unicode's simple mappings.
const (
	Upper Casing = iota
	Lower
	UpperASCII
	LowerASCII
)

// ChangeCase maps each character of s to one of the given case.
func ChangeCase(b *core.Builder, to Casing, s core.Operand, at source.Span) *core.Var {
	changed := b.Apply(casePrims[to], s.TypeOf(), at, s)
	b.Fact(func() core.Operand { return test(b, core.OpEq, CharLen(b, changed), CharLen(b, s)) })
	idempotent(b, casePrims[to], changed)
	if to == UpperASCII || to == LowerASCII {
		b.Fact(func() core.Operand { return test(b, core.OpEq, ByteLen(b, changed), ByteLen(b, s)) })
	}
	return changed
}

// Compare is -1, 0 or 1, as the bytes of x come before, equal or come after those of y.
func Compare(b *core.Builder, x, y core.Operand, at source.Span) *core.Var {
	sign := b.Apply(comparePrim, core.I64, at, x, y)
	b.Fact(func() core.Operand { return between(b, integer(-1), sign, integer(1)) })
	b.Fact(func() core.Operand {
		return test(b, core.OpEq, test(b, core.OpEq, sign, integer(0)), test(b, core.OpEq, x, y))
	})
	b.Fact(func() core.Operand {
		return test(b, core.OpEq, arithmetic(b, core.OpAdd, sign, b.Apply(comparePrim, core.I64, nowhere, y, x)), integer(0))
	})
	return sign
}

// ParseInt is Some of the I64 that s spells as an optional sign and digits, else None.
func ParseInt(b *core.Builder, s core.Operand, at source.Span) *core.Var {
	parsed := b.Apply(parseIntPrim, core.OptionOf(core.I64), at, s)
	b.Fact(func() core.Operand { return implies(b, isEmptyText(b, s), b.Is(parsed, core.None)) })
	return parsed
}

// IntToText is an integer of any type in decimal, as a string of type t.
func IntToText(b *core.Builder, t *core.Type, n core.Operand, at source.Span) *core.Var {
	const longest = len("-9223372036854775808")
	prim := signedTextPrim
	if !n.TypeOf().Signed {
		prim = unsignedTextPrim
	}
	text := b.Apply(prim, t, at, n)
	b.Fact(func() core.Operand {
		length := CharLen(b, text)
		return both(b, between(b, integer(1), length, integer(int64(longest))), test(b, core.OpEq, length, ByteLen(b, text)))
	})
	b.Fact(func() core.Operand {
		isDigit := func(i core.Operand) core.Operand { return between(b, integer('0'), byteOf(b, text, i), integer('9')) }
		first := pick(b, test(b, core.OpLt, n, core.Const{Type: n.TypeOf()}), test(b, core.OpEq, byteOf(b, text, integer(0)), integer('-')), isDigit(integer(0)))
		return both(b, first, isDigit(arithmetic(b, core.OpSub, ByteLen(b, text), integer(1))))
	})
	b.Fact(func() core.Operand { // padding a number with zeros depends on these
		var claims []core.Operand
		for i, greatest := range []int64{9, 99} {
			least := int64(0)
			if n.TypeOf().Signed {
				least = -(greatest / 10)
			}
			short := between(b, core.IntConst(n.TypeOf(), least), n, core.IntConst(n.TypeOf(), greatest))
			claims = append(claims, test(b, core.OpEq, short, test(b, core.OpLe, CharLen(b, text), integer(int64(i+1)))))
		}
		return both(b, claims...)
	})
	return text
}
