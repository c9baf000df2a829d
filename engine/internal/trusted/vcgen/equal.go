package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// maxUnfolding is how many levels of two values with floats inside are compared part by part.
const maxUnfolding = 3

// IsInexact reports whether == on t differs from being one value: 0.0 == -0.0, and a NaN equals nothing.
func IsInexact(t *core.Type) bool { return t.Kind == core.KindFloat || t.Kind == core.KindOpaque }

// equal is left == right, for values of type t that are depth levels inside the ones compared.
func (x *executor) equal(t *core.Type, left, right term, depth int) term {
	b := x.b
	switch b.Spend(); {
	case t.Kind == core.KindFloat:
		return b.And(floats{b}.le(left, right), floats{b}.le(right, left))
	case t.Kind == core.KindString:
		same := b.Eq(x.wellFormed(t, left), x.wellFormed(t, right))
		x.add(Fact{Claim: b.Implies(same, b.Eq(x.chars(t, left), x.chars(t, right))), Source: Source{Kind: FromType}, Lazy: true})
		return same
	case left.Sort.Record:
		return x.equalFields(t, 0, left, right, depth)
	case t.Kind == core.KindArray || t.Kind == core.KindChannel || !t.Contains(IsInexact):
		return b.Eq(left, right)
	case t.Kind == core.KindOpaque || depth >= maxUnfolding:
		return x.equivalent(left, right)
	case t.Kind == core.KindSeq:
		return x.equalSeqs(t, left, right, depth)
	}
	conds := []term{b.Eq(b.Tag(left), b.Tag(right))}
	for i := range t.Variants {
		is := b.And(conds[0], b.Eq(b.Tag(left), b.Int(int64(i))))
		x.aside(is, func() {
			conds = append(conds, b.Implies(is, x.equalFields(t, i, left, right, depth+btoi(isRecursive(t)))))
		})
	}
	return b.And(conds...)
}

func (x *executor) equalFields(t *core.Type, variant int, left, right term, depth int) term {
	var same []term
	for i, field := range fieldsOf(t, variant) {
		same = append(same, x.equal(field.Type, x.Field(t, left, variant, i), x.Field(t, right, variant, i), depth))
	}
	return x.b.And(same...)
}

func (x *executor) equalSeqs(t *core.Type, left, right term, depth int) term {
	b, length := x.b, x.b.Length(left)
	if b.Length(right).Op == logic.OpConst {
		length = b.Length(right)
	}
	sameLength, sameItems := b.Eq(b.Length(left), b.Length(right)), b.Bool(true)
	x.aside(sameLength, func() {
		sameItems = x.throughout(b.Int(0), length, "k", func(i term) term {
			return x.equal(t.Elem, x.unboxed(t.Elem, b.Element(left, i)), x.unboxed(t.Elem, b.Element(right, i)), depth+1)
		})
	})
	return b.And(sameLength, sameItems)
}

// equivalent is an unknown relation that is symmetric and transitive, as == is at every type.
// Each value has a class, and the values of a negative class equal nothing.
func (x *executor) equivalent(left, right term) term {
	class := func(v term) term {
		return x.applied(core.OpEq, "class", Origin{Gap: "a value of a type parameter may be a NaN, which doesn't equal itself"}, logic.Int, v)
	}
	return x.b.And(x.b.Eq(class(left), class(right)), x.b.Ge(class(left), x.b.Int(0)))
}

// MayBeIrreflexive reports whether == compares values of type t by their contents, and those may include a NaN.
func MayBeIrreflexive(t *core.Type) bool { return t.Contains(IsInexact) && !t.Contains(HasIdentity) }

// Reflexive is whether parameter i equals itself, as a requires would put it. It is nil if that goes without saying.
func (vc *VC) Reflexive(i int) (holds term) {
	if t := vc.Func.Params[i].Type; MayBeIrreflexive(t) {
		vc.Builder.Within(maxWork, func() {
			x := vc.newExecutor(vc.Func, Plan{}, func(*core.Func) Summary { return Summary{} })
			x.formula = true
			holds = x.equal(t, vc.Params[i], vc.Params[i], 0)
		})
	}
	return holds
}
