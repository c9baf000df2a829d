package logic

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

// Box returns t as a value that can be stored or passed: a condition becomes 1 or 0.
func (b *Builder) Box(t *Term) *Term {
	if !t.IsBool() {
		return t
	}
	if t.Op == OpNonNeg {
		if flag := b.Add(t.Args[0], b.Int(1)); flag.Sort == Flag {
			return flag
		}
	}
	return b.Ite(t, b.Int(1), b.Int(0))
}

// Unbox undoes Box, for a value that was stored as the given sort.
func (b *Builder) Unbox(sort *Sort, t *Term) *Term {
	if sort == Flag {
		return b.Ge(t, b.Int(1))
	}
	return t
}

// Construct returns the value that a constructor makes of fields.
func (b *Builder) Construct(constructor *Symbol, fields ...*Term) *Term {
	sort := constructor.Sort
	need(sort.Kind == KindData && sort.Constructors[constructor.Index] == constructor && len(fields) == len(constructor.Fields), "a constructor")
	// A record of all the fields of another is that one.
	whole := len(fields) > 0 && len(sort.Constructors) == 1
	for i, field := range fields {
		need(constructor.Fields[i].Sort.Has(field), "a field's value")
		whole = whole && field.Op == OpSelect && field.Symbol == constructor.Fields[i] && field.Args[0] == fields[0].Args[0]
	}
	if whole {
		return fields[0].Args[0]
	}
	return b.intern(head{op: OpConstruct, sort: sort, symbol: constructor}, fields, nil)
}

// Tag returns the index of the constructor of x.
func (b *Builder) Tag(x *Term) *Term {
	need(x.Sort.Kind == KindData, "a tag")
	switch {
	case x.Op == OpConstruct:
		return b.Int(int64(x.Symbol.Index))
	case len(x.Sort.Constructors) == 1:
		return b.Int(0)
	case x.Op == OpIte:
		return b.part(partKey{op: OpTag, whole: x}, func() *Term { return b.eachBranch(x, b.Tag) })
	}
	return b.node(OpTag, Natural, x)
}

// Is returns whether x was made by the constructor.
func (b *Builder) Is(x *Term, constructor *Symbol) *Term {
	need(x.Sort == constructor.Sort, "a constructor of another sort")
	return b.Eq(b.Tag(x), b.Int(int64(constructor.Index)))
}

// eachBranch returns f(choice) as a choice between two results of f.
func (b *Builder) eachBranch(choice *Term, f func(*Term) *Term) *Term {
	return b.Ite(choice.Args[0], f(choice.Args[1]), f(choice.Args[2]))
}

// Select returns a field of x.
func (b *Builder) Select(x *Term, field *Symbol) *Term {
	if x.Op != OpConstruct && x.Op != OpIte {
		return b.Payload(x, field)
	}
	return b.Ite(b.Is(x, field.Of), b.Payload(x, field), b.Default(field.Sort))
}

// Payload equals Select wherever x has the field, and is simpler.
func (b *Builder) Payload(x *Term, field *Symbol) *Term {
	need(field.Of != nil && x.Sort == field.Of.Sort && field.Of.Fields[field.Index] == field, "a field of another sort")
	switch {
	case x.Op == OpConstruct && x.Symbol == field.Of:
		return x.Args[field.Index]
	case x.Op == OpConstruct:
		return b.Default(field.Sort)
	case x.Op != OpIte:
		return b.intern(head{op: OpSelect, sort: field.Sort, symbol: field}, []*Term{x}, nil)
	}
	return b.part(partKey{op: OpSelect, whole: x, field: field}, func() *Term {
		return b.eitherPart(x, func(side *Term) bool { return b.Is(side, field.Of).IsFalse() }, func(side *Term) *Term { return b.Payload(side, field) })
	})
}

// eitherPart is eachBranch, leaving out a branch that plainly lacks the part.
func (b *Builder) eitherPart(choice *Term, lacks func(*Term) bool, part func(*Term) *Term) *Term {
	switch {
	case lacks(choice.Args[1]):
		return part(choice.Args[2])
	case lacks(choice.Args[2]):
		return part(choice.Args[1])
	}
	return b.eachBranch(choice, part)
}

// Size counts the variants and the sequence elements in x, a sequence or a value of a data sort. What is inside a string isn't counted.
func (b *Builder) Size(x *Term) *Term {
	need(x.Sort.Kind == KindData || x.Sort.Kind == KindSeq, "a size")
	if x.Sort.Kind == KindSeq {
		if each, fixed := fixedSize(x.Sort.Elem); fixed {
			return b.Scale(num.Of(1+each), b.Len(x))
		}
	}
	return b.part(partKey{op: OpSize, whole: x}, func() *Term {
		switch x.Op {
		case OpIte:
			return b.eachBranch(x, b.Size)
		case OpConstruct:
			return b.sizeOfConstruct(x)
		case OpCons:
			return b.Add(b.Add(b.Int(1), b.Size(x.Args[0])), b.Size(x.Args[1]))
		case OpConcat:
			return b.Add(b.Size(x.Args[0]), b.Size(x.Args[1]))
		case OpList:
			size := b.Int(int64(len(x.Args)))
			for _, item := range x.Args {
				size = b.Add(size, b.Size(item))
			}
			return size
		}
		return b.node(OpSize, Natural, x)
	})
}

func (b *Builder) sizeOfConstruct(x *Term) *Term {
	size := b.Int(1)
	if x.Sort.Record {
		size = b.Int(0)
	}
	for i, field := range x.Symbol.Fields {
		if each, fixed := fixedSize(field.Sort); fixed {
			size = b.Add(size, b.Int(each))
		} else {
			size = b.Add(size, b.Size(x.Args[i]))
		}
	}
	return size
}

// fixedSize is what any value of the sort adds to the Size of what holds it, if all add the same.
func fixedSize(sort *Sort) (size int64, fixed bool) {
	if sort.Values != nil {
		return 1, true
	}
	return 0, sort.Kind != KindData && (sort.Kind != KindSeq || sort.Text)
}

// Load returns what heap holds at ref.
func (b *Builder) Load(heap, ref *Term) *Term {
	need(heap.Sort.Kind == KindHeap && ref.Sort == Ref, "a load")
	if heap.Op != OpStore && heap.Op != OpIte && ref.Op != OpIte {
		return b.node(OpLoad, heap.Sort.Elem, heap, ref)
	}
	return b.part(partKey{op: OpLoad, whole: heap, which: ref}, func() *Term {
		switch heap.Op {
		case OpStore:
			return b.either(b.Eq(ref, heap.Args[1]), func() *Term { return heap.Args[2] }, func() *Term { return b.Load(heap.Args[0], ref) })
		case OpIte:
			return b.eachBranch(heap, func(side *Term) *Term { return b.Load(side, ref) })
		}
		return b.eachBranch(ref, func(side *Term) *Term { return b.Load(heap, side) })
	})
}

// Store returns heap, holding contents at ref.
func (b *Builder) Store(heap, ref, contents *Term) *Term {
	need(heap.Sort.Kind == KindHeap && ref.Sort == Ref && heap.Sort.Elem.Has(contents), "a store")
	if heap.Op == OpStore && heap.Args[1] == ref {
		heap = heap.Args[0]
	}
	return b.node(OpStore, heap.Sort, heap, ref, contents)
}

// either is Ite for branches that are costly to make.
func (b *Builder) either(cond *Term, then, otherwise func() *Term) *Term {
	switch {
	case cond.IsTrue():
		return then()
	case cond.IsFalse():
		return otherwise()
	}
	return b.Ite(cond, then(), otherwise())
}
