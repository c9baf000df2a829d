package logic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	// maxConsed is the longest list that is written as conses, which is how recursion takes one apart.
	maxConsed = 16
	// maxPieces is the longest chain that a concatenation is moved to the end of, so that n appends aren't quadratic.
	maxPieces = 48
	// MaxJoinedText is the longest literal that two strings are joined into.
	MaxJoinedText = 4096
)

func needSeq(s *Term) { need(s.Sort.Kind == KindSeq, "a sequence is wanted") }

// IsEmpty reports whether t is the empty sequence itself.
func (t *Term) IsEmpty() bool { return t.Op == OpList && len(t.Args) == 0 }

// List returns the sequence of items.
func (b *Builder) List(sort *Sort, items ...*Term) *Term {
	need(sort.Kind == KindSeq && !slices.ContainsFunc(items, func(x *Term) bool { return !sort.Elem.Has(x) }), "a list")
	if sort.Text || len(items) > maxConsed {
		return b.node(OpList, sort, items...)
	}
	list := b.node(OpList, sort)
	for _, item := range slices.Backward(items) {
		list = b.Cons(item, list)
	}
	return list
}

// Cons returns x followed by s.
func (b *Builder) Cons(x, s *Term) *Term {
	need(s.Sort.Kind == KindSeq && s.Sort.Elem.Has(x), "a cons")
	return b.node(OpCons, s.Sort, x, s)
}

// Concat returns s followed by t. It brackets to the right.
func (b *Builder) Concat(s, t *Term) *Term {
	need(s.Sort.Kind == KindSeq && s.Sort == t.Sort, "a concatenation")
	switch {
	case s.IsEmpty():
		return t
	case t.IsEmpty():
		return s
	case s.Op == OpCons && s.pieces < maxPieces:
		return b.Cons(s.Args[0], b.Concat(s.Args[1], t))
	case s.Op == OpConcat && s.pieces < maxPieces:
		return b.Concat(s.Args[0], b.Concat(s.Args[1], t))
	case s.Op == OpList && t.Op == OpList && len(s.Args)+len(t.Args) <= MaxJoinedText:
		return b.List(s.Sort, slices.Concat(s.Args, t.Args)...)
	case s.Op == OpList && t.Op == OpConcat && t.Args[0].Op == OpList && len(s.Args)+len(t.Args[0].Args) <= MaxJoinedText:
		return b.node(OpConcat, s.Sort, b.Concat(s, t.Args[0]), t.Args[1])
	}
	return b.node(OpConcat, s.Sort, s, t)
}

// Fill returns count copies of x.
func (b *Builder) Fill(sort *Sort, count, x *Term) *Term {
	need(sort.Kind == KindSeq && count.IsInt() && sort.Elem.Has(x), "a fill")
	return b.node(OpFill, sort, count, x)
}

// Update returns s with x at position i.
func (b *Builder) Update(s, i, x *Term) *Term {
	need(s.Sort.Kind == KindSeq && i.IsInt() && s.Sort.Elem.Has(x), "an update")
	if s.Op == OpUpdate && s.Args[1] == i {
		s = s.Args[0]
	}
	return b.node(OpUpdate, s.Sort, s, i, x)
}

// Slice returns the part of s from lo up to hi.
func (b *Builder) Slice(s, lo, hi *Term) *Term {
	needSeq(s)
	needInts(lo, hi)
	from, _ := lo.K.Int64()
	to, _ := hi.K.Int64()
	switch {
	case lo == hi:
		return b.List(s.Sort)
	case lo == b.Int(0) && hi == b.Len(s):
		return s
	case s.Op == OpList && lo.Op == OpConst && hi.Op == OpConst && b.InOrder(s, lo, hi).IsTrue():
		return b.List(s.Sort, s.Args[from:to]...)
	}
	return b.node(OpSlice, s.Sort, s, lo, hi)
}

// InOrder returns whether 0 <= lo <= hi <= the length of s.
func (b *Builder) InOrder(s, lo, hi *Term) *Term {
	return b.And(b.Le(b.Int(0), lo), b.Le(lo, hi), b.Le(hi, b.Len(s)))
}

// Tail returns s without its first element.
func (b *Builder) Tail(s *Term) *Term {
	needSeq(s)
	switch s.Op {
	case OpCons:
		return s.Args[1]
	case OpList:
		return b.List(s.Sort, s.Args[min(1, len(s.Args)):]...)
	case OpIte:
		return b.part(partKey{op: OpTail, whole: s}, func() *Term { return b.eachBranch(s, b.Tail) })
	}
	return b.node(OpTail, s.Sort, s)
}

// Len returns the length of s.
func (b *Builder) Len(s *Term) *Term { return b.length(s, true) }

// Length equals Len wherever each tail, slice and fill that s is made of had legal bounds, and is simpler.
func (b *Builder) Length(s *Term) *Term { return b.length(s, false) }

func (b *Builder) length(s *Term, exact bool) *Term {
	needSeq(s)
	of := func(s *Term) *Term { return b.length(s, exact) }
	ifLegal := func(legal func() *Term, length *Term) *Term {
		if !exact {
			return length
		}
		return narrowed(b.Ite(legal(), length, b.Int(0)), Natural.Range)
	}
	return b.part(partKey{op: OpLen, exact: exact, whole: s}, func() *Term {
		switch args := s.Args; s.Op {
		case OpList:
			return b.Int(int64(len(args)))
		case OpCons:
			return b.Add(b.Int(1), of(args[1]))
		case OpConcat:
			return b.Add(of(args[0]), of(args[1]))
		case OpUpdate:
			return of(args[0])
		case OpFill:
			return ifLegal(func() *Term { return b.Ge(args[0], b.Int(0)) }, args[0])
		case OpSlice:
			return ifLegal(func() *Term { return b.InOrder(args[0], args[1], args[2]) }, b.Sub(args[2], args[1]))
		case OpTail:
			return ifLegal(func() *Term { return b.Ge(of(args[0]), b.Int(1)) }, b.Sub(of(args[0]), b.Int(1)))
		case OpIte:
			return b.eachBranch(s, of)
		}
		return b.node(OpLen, Natural, s)
	})
}

// Inside returns whether s has the position i.
func (b *Builder) Inside(s, i *Term) *Term { return b.And(b.Le(b.Int(0), i), b.Lt(i, b.Len(s))) }

// IsBuilt reports whether the sequence s is put together from parts, so that its length and elements are known by theirs.
func (t *Term) IsBuilt() bool { return t.Op == OpIte || t.Op >= OpList && t.Op <= OpTail }

// At returns the element of s at position i.
func (b *Builder) At(s, i *Term) *Term {
	if !s.IsBuilt() {
		return b.Element(s, i)
	}
	// An array that no write has touched is then read as it was before them, whatever is known of its length.
	if s.isLoadUnlessWritten() {
		return b.part(partKey{op: OpAt, exact: true, whole: s, which: i}, func() *Term {
			return b.eachBranch(s, func(side *Term) *Term { return b.At(side, i) })
		})
	}
	return b.either(b.Inside(s, i), func() *Term { return b.Element(s, i) }, func() *Term { return b.Default(s.Sort.Elem) })
}

// isLoadUnlessWritten reports whether t is a choice whose last resort is what a heap holds.
func (t *Term) isLoadUnlessWritten() bool {
	last := t
	for last.Op == OpIte {
		last = last.Args[2]
	}
	return last != t && last.Op == OpLoad
}

// Element equals At wherever s has the position i, and is simpler.
func (b *Builder) Element(s, i *Term) *Term {
	needSeq(s)
	needInts(i)
	if !s.IsBuilt() {
		return b.node(OpAt, s.Sort.Elem, s, i)
	}
	args := s.Args
	of := func(s, i *Term) func() *Term { return func() *Term { return b.Element(s, i) } }
	return b.part(partKey{op: OpAt, whole: s, which: i}, func() *Term {
		if whole := s.cutFrom(); whole != s && whole.IsBuilt() {
			return b.Element(whole, b.positionIn(whole, s, i))
		}
		switch s.Op {
		case OpList:
			return b.pick(s, args, 0, i)
		case OpCons:
			return b.either(b.Or(b.Le(i, b.Int(0)), b.Bool(args[1].IsEmpty())), func() *Term { return args[0] }, of(args[1], b.Sub(i, b.Int(1))))
		case OpConcat:
			return b.either(b.Lt(i, b.Len(args[0])), of(args[0], i), of(args[1], b.Sub(i, b.Len(args[0]))))
		case OpFill:
			return args[1]
		case OpUpdate:
			return b.either(b.Eq(i, args[1]), func() *Term { return args[2] }, of(args[0], i))
		case OpSlice:
			return b.Element(args[0], b.Add(args[1], i))
		case OpTail:
			return b.Element(args[0], b.Add(i, b.Int(1)))
		}
		return b.eitherPart(s, (*Term).IsEmpty, func(side *Term) *Term { return b.Element(side, i) })
	})
}

// cutFrom is the one sequence that s is made of pieces of, as after a removal that may have happened; or else s.
// Reading each piece in turn would double the reads of that sequence, and n removals would take 2^n.
func (t *Term) cutFrom() *Term {
	switch args := t.Args; {
	case t.Op == OpConcat && args[0].Op == OpSlice && args[1].Op == OpSlice && args[0].Args[0] == args[1].Args[0]:
		return args[0].Args[0]
	case t.Op == OpIte && args[1].Op == OpConcat && args[1].cutFrom() == args[2]:
		return args[2]
	case t.Op == OpIte && args[2].Op == OpConcat && args[2].cutFrom() == args[1]:
		return args[1]
	}
	return t
}

// positionIn is where whole has the element that s, which is cut from it, has at i.
func (b *Builder) positionIn(whole, s, i *Term) *Term {
	switch args := s.Args; {
	case s == whole:
		return i
	case s.Op == OpIte:
		return b.Ite(args[0], b.positionIn(whole, args[1], i), b.positionIn(whole, args[2], i))
	case s.Op == OpSlice:
		return b.Add(args[1], i)
	}
	first := b.Len(s.Args[0])
	return b.Ite(b.Lt(i, first), b.positionIn(whole, s.Args[0], i), b.positionIn(whole, s.Args[1], b.Sub(i, first)))
}

// pick selects by bisection, so that a long table makes a shallow term.
func (b *Builder) pick(list *Term, items []*Term, first int, i *Term) *Term {
	switch len(items) {
	case 0:
		return b.Default(list.Sort.Elem)
	case 1:
		return items[0]
	}
	half := len(items) / 2
	return b.either(b.Lt(i, b.Int(int64(first+half))),
		func() *Term { return b.pick(list, items[:half], first, i) },
		func() *Term { return b.pick(list, items[half:], first+half, i) })
}

// Count returns how often x occurs in s.
func (b *Builder) Count(s, x *Term) *Term {
	need(s.Sort.Kind == KindSeq && s.Sort.Elem.Has(x), "a count")
	args := s.Args
	of := func(s *Term) *Term { return b.Count(s, x) }
	is := func(item *Term, when ...*Term) *Term {
		return b.Ite(b.And(append(when, b.Eq(item, x))...), b.Int(1), b.Int(0))
	}
	return b.part(partKey{op: OpCount, whole: s, which: x}, func() *Term {
		switch s.Op {
		case OpList:
			total := b.Const(num.Int{})
			for _, item := range args {
				total = b.Add(total, is(item))
			}
			return total
		case OpCons:
			return b.Add(is(args[0]), of(args[1]))
		case OpConcat:
			return b.Add(of(args[0]), of(args[1]))
		case OpFill:
			return b.Ite(b.Eq(args[1], x), b.Len(s), b.Int(0))
		case OpUpdate:
			inside := b.Inside(args[0], args[1])
			return b.Sub(b.Add(of(args[0]), is(args[2], inside)), is(b.Element(args[0], args[1]), inside))
		case OpTail:
			return b.Sub(of(args[0]), is(b.Element(args[0], b.Int(0)), b.Inside(args[0], b.Int(0))))
		case OpIte:
			return b.eachBranch(s, of)
		}
		return b.node(OpCount, Natural, s, x)
	})
}
