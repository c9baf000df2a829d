package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// The inputs of sample runs are small, and are drawn so that loops turn and branches go both ways.

// unknown draws the value of an unknown when it is first needed.
func (s *sampler) unknown(t term) (eval.Value, bool) {
	switch label := s.c.Builder.LabelOf(t); {
	case label.Alias:
		return s.e.Value(label.Args[0]), true
	case len(t.Args) == 1 && t.Args[0].Sort == logic.Ref && t.Symbol.Name == "len":
		length, known := s.lengths[s.e.Value(t.Args[0])]
		return length, known
	case isParsed(t):
		return s.bind(t, s.parsed(t.Sort)), true
	case !t.IsUnknown() || t.Symbol.Born == 0:
		return eval.Value{}, false
	case t.Sort == logic.Ref:
		return s.bind(t, s.newArray()), true
	case t.IsInt() && !t.Range().Contains(logic.Between(num.Int{}, num.Of(64))) || !t.IsInt():
		return s.bind(t, s.e.Draw(t.Sort, s.dice, s.size)), true
	}
	// Sizes are often parameters, so a number is often the length that the sequences have.
	n, within := s.e.Draw(logic.Int, s.dice, s.size), s.c.Bounds.Of(t)
	if !s.independent && s.dice.IntN(2) == 0 {
		n = num.Of(int64(s.size))
	}
	if s.geometric && s.size%2 == 0 {
		const mostBits = 16
		n = num.Of(s.dice.Int64N(2 << s.dice.IntN(mostBits)))
	}
	if s.waived != nil {
		within = t.Range()
	}
	if within.AtLeast(num.Of(2)) {
		n = n.Abs().Add(within.Lo)
	}
	return s.bind(t, within.Clamp(n)), true
}

// isParsed reports whether t is data that the library makes of one text, such as a line of input. A random text would seldom give anything.
func isParsed(t term) bool {
	return len(t.Args) == 1 && t.Born() > 0 && t.Closed() && t.Args[0].Sort.Text && t.Sort.Kind == logic.KindData
}

// parsed is mostly a variant that holds a number, of either sign.
func (s *sampler) parsed(sort *logic.Sort) eval.Value {
	for _, constructor := range sort.Constructors {
		if len(constructor.Fields) == 1 && constructor.Fields[0].Sort.Kind == logic.KindInt {
			n := int64(1) // which is how a program is told to go on
			if s.dice.IntN(3) > 0 {
				n = s.dice.Int64N(int64(3*s.size/2)) - int64(s.size/2)
			}
			if s.eager && n != 0 {
				n = 1
			}
			return s.e.Make(constructor, []eval.Value{constructor.Fields[0].Sort.Range.Clamp(num.Of(n))})
		}
	}
	return s.e.Draw(sort, s.dice, s.size)
}

func (s *sampler) newArray() eval.Value {
	return s.e.Make(nil, []eval.Value{num.Of(int64(len(s.lengths) + len(s.bound)<<16)), {}})
}

func (s *sampler) drawInputs() {
	var heaps []binding
	for i, param := range s.c.Func.Params {
		for _, leaf := range s.c.Leaves(nil, vcgen.Leaf{Type: param.Type, Term: s.c.Params[i]}) {
			switch leaf.Type.Kind {
			case core.KindSeq:
				list := s.drawList(leaf.Term, s.size)
				if leaf.Type.Abstract != nil {
					list = withoutRepeats(s.e, leaf.Term.Sort, list)
				}
				s.bind(leaf.Term, list)
			case core.KindArray:
				load, length := s.c.Load(s.c.Heaps, leaf.Type, leaf.Term), s.size
				if leaf.Type.Cell {
					length = 1
				}
				ref, elements := s.bind(leaf.Term, s.newArray()), s.drawList(load, length)
				s.lengths[ref] = num.Of(int64(len(s.e.Object(elements).Items)))
				at := slices.IndexFunc(heaps, func(h binding) bool { return h.unknown == load.Args[0] })
				if at < 0 {
					at, heaps = len(heaps), append(heaps, binding{load.Args[0], s.e.Make(nil, nil)})
				}
				heaps[at].value = s.e.Apply(s.c.Builder.Store(load.Args[0], leaf.Term, load), []eval.Value{heaps[at].value, ref, elements})
			}
		}
	}
	for _, heap := range heaps {
		s.bind(heap.unknown, heap.value)
	}
}

// drawList is a value for a sequence, of at least the given length. Its elements are now few and now many, and now and then in order.
func (s *sampler) drawList(list term, length int) eval.Value {
	sort := list.Sort
	if length > 1 && s.dice.IntN(4) == 0 {
		length += s.dice.IntN(5)
	}
	like := s.drawn[sort]
	if s.dice.IntN(3) > 0 {
		like = nil
	}
	items, spread, signed := make([]eval.Value, length), []int{1, 4, 30}[s.dice.IntN(3)], s.dice.IntN(2) == 0
	for i := range items {
		if items[i] = s.e.Draw(sort.Elem, s.dice, spread); sort.Elem.Kind == logic.KindInt && !signed {
			items[i] = items[i].Abs()
		}
		if within := s.elementRange(list); within.AtLeast(num.Of(2)) {
			items[i] = items[i].Add(within.Lo)
		}
		if len(s.landmarks) > 0 && s.dice.IntN(3) == 0 {
			items[i] = s.nearLandmark(sort.Elem, items[i])
		}
		items[i] = sort.Elem.Machine.Clamp(s.elementRange(list).Clamp(items[i]))
	}
	if sort.Elem.Kind == logic.KindInt && s.dice.IntN(3) == 0 {
		slices.SortFunc(items, num.Int.Cmp)
	}
	// Lists that are compared would otherwise differ at once.
	for i := range min(len(items), len(like)) {
		if s.dice.IntN(8) > 0 {
			items[i] = like[i]
		}
	}
	s.drawn[sort] = items
	return s.e.Make(nil, items)
}

// landmarksOf lists the constants that loops compare an element with, or a part of one, and that small numbers seldom reach.
func landmarksOf(c *prove.Conditions) (landmarks []num.Int) {
	const small = 3 // bits
	var work []term
	for _, loop := range c.Loops {
		if loop.Back != nil {
			work = append(work, loop.Back.Path.Conds(nil)...)
		}
		for _, change := range loop.State {
			work = append(work, change.Next)
		}
	}
	walk(work, func(t term) {
		if !isComparison(t) || t.Args[0].Op != logic.OpSum || len(t.Args[0].Args) != 1 {
			return
		}
		if sum := t.Args[0]; sum.K.BitLen() > small && !isWidthBound(sum.K) && readsElement(sum) {
			landmarks = append(landmarks, sum.K.Neg())
		}
	})
	return sortedSet(landmarks)
}

// nearLandmark is v with one of its numbers moved to a landmark, or next to it.
func (s *sampler) nearLandmark(sort *logic.Sort, v eval.Value) eval.Value {
	switch {
	case sort.Kind == logic.KindInt:
		return sort.Range.Clamp(s.landmarks[s.dice.IntN(len(s.landmarks))].Add(num.Of(s.dice.Int64N(3) - 1)))
	case sort.Kind != logic.KindSeq && sort.Kind != logic.KindData || len(s.e.Object(v).Items) == 0:
		return v
	}
	whole := s.e.Object(v)
	items, i, part := slices.Clone(whole.Items), s.dice.IntN(len(whole.Items)), sort.Elem
	if whole.Symbol != nil {
		part = whole.Symbol.Fields[i].Sort
	}
	items[i] = s.nearLandmark(part, items[i])
	return s.e.Make(whole.Symbol, items)
}

// elementRange holds what the function requires of every element of a list, so that fewer draws are in vain.
func (s *sampler) elementRange(list term) logic.Interval {
	if within, known := s.ranges[list]; known {
		return within
	}
	b, k, within := s.c.Builder, s.c.Unknown("k", logic.Int), logic.Interval{}
	for _, claim := range conjuncts(bodiesAt(b, required(s.c), k)) {
		atom, element := atomOf(claim), b.Element(list, k)
		if atom.Op != logic.OpNonNeg || !element.IsInt() {
			continue
		}
		form := atom.Args[0]
		if atom != claim {
			form = b.Sub(b.Int(-1), form)
		}
		if lo, bounded := b.Sub(element, form).Const(); bounded {
			within.Lo, within.HasLo = lo, true
		} else if hi, bounded := b.Add(element, form).Const(); bounded {
			within.Hi, within.HasHi = hi, true
		}
	}
	s.ranges[list] = within
	return within
}
