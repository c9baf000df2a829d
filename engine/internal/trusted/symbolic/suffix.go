package symbolic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Recursion takes a list apart at the front, and builds one there. Here the two undo
// each other, so that a function is seen to be applied to the same list twice.

// suffixID is the ID of the slice of xs from lo up to hi, if that drops a few items from the front. Otherwise it is nil.
func (s *Space) suffixID(xs *Seq, lo, hi *logic.Term) *logic.Term {
	const mostDropped = 4
	n, constant := lo.Const()
	dropped, small := n.Int64()
	if !constant || !small || dropped < 1 || dropped > mostDropped || hi != xs.Len {
		return nil
	}
	id := xs.ID
	for range dropped {
		id = s.restID(id)
	}
	return id
}

// restID is the ID of a sequence without its first item. Of an empty one it means nothing.
func (s *Space) restID(id *logic.Term) *logic.Term {
	return remember(s, &s.rests, id, func(id *logic.Term) *logic.Term {
		switch {
		case id.Op == logic.OpIte:
			return s.b.Ite(id.Args[0], s.restID(id.Args[1]), s.restID(id.Args[2]))
		case s.isNamed(id, "concat") && s.listedItems(id.Args[0]) == 1:
			return id.Args[1]
		case s.listedItems(id) > 0:
			count, keys := s.listedItems(id), id.Args[1:]
			return s.Named("list", append([]*logic.Term{s.b.Int(int64(count - 1))}, keys[len(keys)/count:]...)...)
		}
		return s.Named("rest", id)
	})
}

// listedItems is how many items List was given, if it made id, and otherwise 0.
func (s *Space) listedItems(id *logic.Term) int {
	if !s.isNamed(id, "list") {
		return 0
	}
	count, _ := id.Args[0].K.Int64()
	return int(count)
}

// Prepend is x, of type elem, followed by xs.
func (s *Space) Prepend(elem *core.Type, x Value, xs *Seq) *Seq {
	if whole := xs.suffixOf; whole != nil {
		before := s.b.Sub(s.b.Sub(whole.Len, xs.Len), s.b.Int(1))
		if before.Op == logic.OpConst && slices.Equal(s.Keys(nil, x), s.Keys(nil, s.At(whole, before))) {
			return s.Slice(whole, before, whole.Len)
		}
	}
	return s.Concat(s.List(elem, []Value{x}), xs)
}
