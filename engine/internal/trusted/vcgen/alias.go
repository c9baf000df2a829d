package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// Arrays of different types are different arrays, unless some choice of the type parameters makes the types one.

func isOpaque(t *core.Type) bool { return t.Kind == core.KindOpaque }

// distinguish states that arguments of different types are different arrays, though their types are stored alike.
func (x *executor) distinguish(args []Leaf) {
	args = slices.DeleteFunc(args, func(arg Leaf) bool { return arg.Type.Kind != core.KindArray || arg.Type.Contains(isOpaque) })
	for i, arg := range args {
		for _, other := range args[:i] {
			if core.Identical(arg.Type, other.Type) && !core.SameType(arg.Type, other.Type) {
				x.add(Fact{Claim: x.b.Not(x.b.Eq(arg.Term, other.Term)), Source: Source{Kind: FromType}})
			}
		}
	}
}

// lookalikesIn lists the pairs of array types under the parameters of f that have two heaps here, and may have one in an instance.
func lookalikesIn(f *core.Func) (pairs [][2]*core.Type) {
	if !slices.ContainsFunc(f.Params, func(v *core.Var) bool { return v.Type.Contains(isOpaque) }) {
		return nil
	}
	var arrays []*core.Type
	for _, param := range f.Params {
		arrays = append(arrays, arrayTypes(param.Type)...)
	}
	for _, t := range arrays {
		for _, u := range arrays {
			if !core.Identical(t, u) && unifies(t, u, map[[2]*core.Type]bool{}) {
				pairs = append(pairs, [2]*core.Type{t, u})
			}
		}
	}
	return pairs
}

// unifies is false only if no choice of type parameters makes t and u one type.
func unifies(t, u *core.Type, seen map[[2]*core.Type]bool) bool {
	holds := func(whole, part *core.Type) bool { return whole.Contains(func(t *core.Type) bool { return t == part }) }
	switch {
	case t == u || seen[[2]*core.Type{t, u}]:
		return true
	case isOpaque(t) || isOpaque(u):
		return !holds(t, u) && !holds(u, t)
	}
	seen[[2]*core.Type{t, u}] = true
	return headOf(t) == headOf(u) && t.Cell == u.Cell && slices.EqualFunc(t.Parts(), u.Parts(), func(t, u *core.Type) bool { return unifies(t, u, seen) })
}

// mayAlias reports whether a write to an array of type t may change one in the heap for u, which is another.
func (x *executor) mayAlias(t, u *core.Type) bool {
	return slices.ContainsFunc(x.lookalikes, func(pair [2]*core.Type) bool { return core.Identical(t, pair[0]) && core.Identical(u, pair[1]) })
}
