package narrow

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A hole is a part of the input. It is its own blocker, and is known while a decision has filled it.
type hole struct {
	node
	sort  *logic.Sort
	depth int       // how many parts of its own sort it lies in
	parts [][]*node // for each constructor, once that has been tried
}

func newHole(sort *logic.Sort, depth int) *hole {
	h := &hole{sort: sort, depth: depth}
	h.state, h.blocker = blocked, h
	return h
}

// A fit says whether a choice is open to a hole.
type fit uint8

const (
	fits      fit = iota
	tooDeep       // but later ones may not be
	pastDepth     // as are all later ones
	pastLast
)

// option is the value that a choice stands for, in a round of the given depth.
func (h *hole) option(choice, depth int) (value, fit) {
	switch h.sort.Kind {
	case logic.KindSeq:
		switch choice {
		case 0:
			return value{}, fits
		case 1:
			return h.construct(0, []*logic.Sort{h.sort.Elem, h.sort}, depth)
		}
	case logic.KindData:
		if choice < len(h.sort.Constructors) {
			var fields []*logic.Sort
			for _, field := range h.sort.Constructors[choice].Fields {
				fields = append(fields, field.Sort)
			}
			return h.construct(choice, fields, depth)
		}
	case logic.KindBool:
		return numberIn(logic.Flag.Range, choice, depth)
	default:
		return numberIn(h.sort.Range, choice, depth)
	}
	return value{}, pastLast
}

func (h *hole) construct(index int, fields []*logic.Sort, depth int) (value, fit) {
	if h.depth >= depth && slices.ContainsFunc(fields, h.recursIn) {
		return value{}, tooDeep
	}
	for len(h.parts) <= index {
		h.parts = append(h.parts, nil)
	}
	for _, sort := range fields[len(h.parts[index]):] {
		within := 0
		if h.recursIn(sort) {
			within = h.depth + 1
		}
		h.parts[index] = append(h.parts[index], &newHole(sort, within).node)
	}
	return value{int64(index), h.parts[index]}, fits
}

// recursIn reports whether a value of sort can hold one of the hole's own.
func (h *hole) recursIn(sort *logic.Sort) bool {
	for seen, i := []*logic.Sort{sort}, 0; i < len(seen); i++ {
		if seen[i] == h.sort {
			return true
		}
		inner := []*logic.Sort{seen[i].Elem}
		for _, constructor := range seen[i].Constructors {
			for _, field := range constructor.Fields {
				inner = append(inner, field.Sort)
			}
		}
		for _, other := range inner {
			if other != nil && !slices.Contains(seen, other) {
				seen = append(seen, other)
			}
		}
	}
	return false
}

// numberIn counts through a short range. In any other it counts up from 0 to the depth, and then a little way down.
func numberIn(within logic.Interval, choice, depth int) (value, fit) {
	const short = 16
	lo, loIsSmall := within.Lo.Int64()
	if width, small := within.Hi.Sub(within.Lo).Int64(); within.Finite() && loIsSmall && small && width < short {
		if int64(choice) > width {
			return value{}, pastLast
		}
		return value{number: lo + int64(choice)}, fits
	}
	n := int64(choice)
	if choice > depth {
		n = int64(depth - choice)
	}
	switch {
	case n < -int64(depth/4):
		return value{}, pastDepth
	case !within.Clamp(num.Of(n)).Is(n):
		return value{}, tooDeep
	}
	return value{number: n}, fits
}

// spell is what a hole holds, as a term. It gives m the values of a sort that has no literals.
func (h *hole) spell(g *vcgen.Generator, m *model.Model) term {
	b, v, filled := g.Builder, h.value, h.state == known
	if !filled {
		v, filled = h.simplest()
	}
	if !filled {
		return g.Unknown("any", h.sort)
	}
	parts := make([]term, len(v.parts))
	for i, part := range v.parts {
		parts[i] = part.blocker.spell(g, m)
	}
	switch h.sort.Kind {
	case logic.KindBool:
		return b.Bool(v.number != 0)
	case logic.KindInt:
		return b.Int(v.number)
	case logic.KindData:
		return b.Construct(h.sort.Constructors[v.number], parts...)
	case logic.KindSeq:
		if len(parts) == 0 {
			return b.List(h.sort)
		}
		return b.Cons(parts[0], parts[1])
	}
	token := g.Unknown("token", h.sort)
	m.Pin(token, num.Of(v.number))
	return token
}

// simplest is the first choice that holds nothing of the hole's own sort, if there is one.
func (h *hole) simplest() (value, bool) {
	for choice := 0; ; choice++ {
		if v, fit := h.option(choice, 0); fit != tooDeep {
			return v, fit == fits
		}
	}
}
