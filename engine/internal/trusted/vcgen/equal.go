package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// maxUnfolding is how many levels of two trees or nested sequences are compared part by part.
const maxUnfolding = 3

// equal is left == right, for values of type t that are depth levels inside the ones compared.
func (x *executor) equal(t *core.Type, left, right symbolic.Value, depth int) *logic.Term {
	x.space.Spend()
	switch left := left.(type) {
	case *logic.Term:
		return x.b.Eq(left, right.(*logic.Term))
	case symbolic.Float:
		return x.b.And(x.space.FloatLe(left, right.(symbolic.Float)), x.space.FloatLe(right.(symbolic.Float), left))
	case symbolic.String:
		return x.equalStrings(t, left, right.(symbolic.String))
	case symbolic.Array:
		return x.b.Eq(left.Ref, right.(symbolic.Array).Ref)
	case *symbolic.Seq:
		return x.equalSeqs(t, left, right.(*symbolic.Seq), depth)
	case *symbolic.Sum:
		return x.equalSums(t, left, right.(*symbolic.Sum), depth)
	case symbolic.Record:
		return x.equalFields(t.Fields, left, right.(symbolic.Record), depth)
	}
	gap := x.space.Now("a value of a type parameter may be a NaN, which doesn't equal itself", source.Span{})
	return x.space.Flag("equal", gap)
}

func (x *executor) equalFields(fields []core.Field, left, right symbolic.Record, depth int) *logic.Term {
	same := make([]*logic.Term, len(fields))
	for i, field := range fields {
		same[i] = x.equal(field.Type, left[i], right[i], depth)
	}
	return x.b.And(same...)
}

func (x *executor) equalStrings(t *core.Type, left, right symbolic.String) *logic.Term {
	x.wellFormed(t, left)
	x.wellFormed(t, right)
	same := x.b.Eq(left.ID, right.ID)
	x.assumeLazily(x.b.Implies(same, x.b.And(x.b.Eq(left.Bytes, right.Bytes), x.b.Eq(left.Chars, right.Chars))))
	return same
}

// sameValue is a condition that stands for the equality of two values with the
// given IDs. With floats inside, being stored alike isn't the same as being equal.
func (x *executor) sameValue(t *core.Type, left, right *logic.Term) *logic.Term {
	if t.Contains(func(part *core.Type) bool { return part.Kind == core.KindFloat || part.Kind == core.KindOpaque }) {
		return x.space.Flag("equal", x.space.Now("", source.Span{}))
	}
	return x.b.Eq(left, right)
}

func (x *executor) equalSeqs(t *core.Type, left, right *symbolic.Seq, depth int) *logic.Term {
	same, sameLength := x.sameValue(t, left.ID, right.ID), x.b.Eq(left.Len, right.Len)
	if same.IsTrue() || sameLength.IsFalse() {
		return x.b.And(same, sameLength)
	}
	if depth >= maxUnfolding {
		x.assume(x.b.Implies(same, sameLength))
		return same
	}
	length := left.Len
	if right.Len.Op == logic.OpConst {
		length = right.Len
	}
	sameAt := func(i *logic.Term) *logic.Term {
		return x.equal(t.Elem, x.space.At(left, i), x.space.At(right, i), depth+1)
	}
	sameItems := x.b.Bool(true)
	x.aside(sameLength, func() {
		if sameItems = x.spellOut(x.b.Int(0), length, sameAt); sameItems == nil {
			sameItems = x.space.Flag("same elements", x.space.Now("", source.Span{}))
			x.forAll(sameItems, x.b.Int(0), length, "i", sameAt)
		}
	})
	x.assume(x.b.Eq(same, x.b.And(sameLength, sameItems)))
	return same
}

func (x *executor) equalSums(t *core.Type, left, right *symbolic.Sum, depth int) *logic.Term {
	sameTag := x.b.Eq(left.Tag, right.Tag)
	if symbolic.IsEnum(t) || sameTag.IsFalse() {
		return sameTag
	}
	same := x.sameValue(t, left.ID, right.ID)
	if same.IsTrue() {
		return same
	}
	if isTree(t) {
		if depth++; depth > maxUnfolding {
			x.assume(x.b.Implies(same, sameTag))
			return same
		}
	}
	conds := []*logic.Term{sameTag}
	for i, variant := range t.Variants {
		is := x.b.And(sameTag, x.b.Eq(left.Tag, x.b.Int(int64(i))))
		leftPayload, rightPayload := x.space.Payload(left, i), x.space.Payload(right, i)
		if len(leftPayload) > 0 && len(rightPayload) > 0 {
			x.aside(is, func() {
				conds = append(conds, x.b.Implies(is, x.equalFields(variant.Fields, leftPayload, rightPayload, depth)))
			})
		}
	}
	byParts := x.b.And(conds...)
	x.assumeLazily(x.b.Eq(same, byParts))
	return byParts
}
