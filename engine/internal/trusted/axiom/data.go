package axiom

import "github.com/proviso-verify/proviso/engine/internal/trusted/logic"

// constructor of x, index: a value with that tag is that constructor, holding the value's own fields.
func constructor(b *logic.Builder, t []term) term {
	x := t[0]
	require(t[1].Op == logic.OpConst, "a constructor's index")
	index, _ := t[1].K.Int64()
	made := x.Sort.Constructors[index]
	fields := make([]term, len(made.Fields))
	for i, field := range made.Fields {
		fields[i] = b.Payload(x, field)
	}
	return b.Implies(b.Is(x, made), b.Same(x, b.Construct(made, fields...)))
}

// empty of s: there is one sequence of length 0.
func empty(b *logic.Builder, t []term) term {
	return b.Implies(b.Le(b.Len(t[0]), b.Int(0)), b.Same(t[0], b.List(t[0].Sort)))
}

// nonEmpty of s: any other is its first element, followed by its tail.
func nonEmpty(b *logic.Builder, t []term) term {
	s := t[0]
	return b.Implies(b.Gt(b.Len(s), b.Int(0)), b.Same(s, b.Cons(b.Element(s, b.Int(0)), b.Tail(s))))
}

// extensionality of x, y: two records, or two sequences, are equal just when their parts are.
func extensionality(b *logic.Builder, t []term) term {
	x, y := t[0], t[1]
	if x.Sort.Kind == logic.KindSeq {
		sameElements := throughout(b, x, func(i term) term { return b.Eq(b.Element(x, i), b.Element(y, i)) })
		return b.Eq(b.Same(x, y), b.And(b.Eq(b.Len(x), b.Len(y)), sameElements))
	}
	require(len(x.Sort.Constructors) == 1, "extensionality of a sum")
	var same []term
	for _, field := range x.Sort.Constructors[0].Fields {
		same = append(same, b.Eq(b.Payload(x, field), b.Payload(y, field)))
	}
	return b.Eq(b.Same(x, y), b.And(same...))
}

// throughout is whether claim holds at each position of s.
func throughout(b *logic.Builder, s term, claim func(i term) term) term {
	i := b.App(&logic.Symbol{Name: "k", Sort: logic.Int})
	return b.Forall([]term{i}, b.Implies(b.Inside(s, i), claim(i)))
}

// split of s, i: a sequence is what comes before a position, followed by the rest.
func split(b *logic.Builder, t []term) term {
	s, i, start := t[0], t[1], b.Int(0)
	return b.Implies(b.InOrder(s, start, i), b.Same(s, b.Concat(b.Slice(s, start, i), b.Slice(s, i, b.Len(s)))))
}

// partSize of a field, an element, a tail or a slice: no part is larger than its whole, and a proper part is smaller.
func partSize(b *logic.Builder, t []term) term {
	part, whole := t[0], t[0].Args[0]
	require(!part.Sort.Text, "the size of a string")
	switch part.Op {
	case logic.OpSelect:
		if whole.Sort.Record {
			return b.Le(b.Size(part), b.Size(whole))
		}
		return b.Implies(b.Is(whole, part.Symbol.Of), b.Lt(b.Size(part), b.Size(whole)))
	case logic.OpAt:
		return b.Implies(b.Inside(whole, part.Args[1]), b.Lt(b.Size(part), b.Size(whole)))
	case logic.OpTail:
		return b.Implies(b.Inside(whole, b.Int(0)), b.Lt(b.Size(part), b.Size(whole)))
	}
	require(part.Op == logic.OpSlice, "the size of what is no part")
	return b.Le(b.Size(part), b.Size(whole))
}

// occurrence of s, i: the element at a position occurs.
func occurrence(b *logic.Builder, t []term) term {
	return b.Implies(b.Inside(t[0], t[1]), b.Gt(b.Count(t[0], b.Element(t[0], t[1])), b.Int(0)))
}

// position of s, x: what occurs has a position.
func position(b *logic.Builder, t []term) term {
	nowhere := throughout(b, t[0], func(i term) term { return b.Not(b.Eq(b.Element(t[0], i), t[1])) })
	return b.Implies(b.Gt(b.Count(t[0], t[1]), b.Int(0)), b.Not(nowhere))
}
