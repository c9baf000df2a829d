package vcgen

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// How values become terms:
//
//	integer        an unbounded integer
//	bool           a condition; 0 or 1 where it is stored
//	float          its place in the IEEE total order; see RankOf
//	enumeration    the index of its variant
//	record, sum    a data sort
//	string         the sequence of its stored bytes
//	array          a reference, whose elements a heap holds
//	anything else  an opaque value

// sorts gives identical types one sort. Integers of any sort mix, so an enumeration keeps its own, with its own names.
type sorts struct {
	byType map[*core.Type]*logic.Sort
	byHead map[typeHead][]*core.Type // one of each shape
	types  map[*logic.Sort]*core.Type
	heaps  map[*logic.Sort]*logic.Sort // by the sort of an array's elements
	fitted map[typeHead]*logic.Sort
	guard  stack.Guard
}

type typeHead struct {
	kind        core.Kind
	bits, parts int
	signed      bool
}

func headOf(t *core.Type) typeHead {
	return typeHead{t.Kind, t.Bits, len(t.Fields) + len(t.Variants), t.Signed}
}

// SortOf is the sort in which values of t are stored.
func (g *Generator) SortOf(t *core.Type) *logic.Sort {
	s := &g.sorts
	if known := s.byType[t]; known != nil {
		return known
	}
	var made []*logic.Sort
	sort := s.make(t, &made)
	inhabit(made)
	return sort
}

func (s *sorts) make(t *core.Type, made *[]*logic.Sort) *logic.Sort {
	switch {
	case s.byType[t] != nil:
		return s.byType[t]
	case t.Kind == core.KindBool:
		return logic.Flag
	case t.Kind == core.KindArray:
		return logic.Ref
	case s.byHead == nil:
		s.byHead = map[typeHead][]*core.Type{}
	}
	alike := s.byHead[headOf(t)]
	if i := slices.IndexFunc(alike, func(u *core.Type) bool { return core.Identical(t, u) }); i >= 0 && !IsEnum(t) {
		s.byType[t] = s.byType[alike[i]]
		return s.byType[t]
	}
	sort := &logic.Sort{Kind: logic.KindOpaque, Name: t.Name}
	s.byType[t], s.byHead[headOf(t)], *made = sort, append(alike, t), append(*made, sort)
	s.types[sort] = t
	s.guard.Enter()
	defer s.guard.Leave()
	switch {
	case t.Kind == core.KindInt, t.Kind == core.KindFloat:
		sort.Kind, sort.Machine = logic.KindInt, Limits(t)
	case t.Kind == core.KindString:
		sort.Kind, sort.Elem, sort.Text, sort.Machine = logic.KindSeq, logic.Int, true, logic.Between(num.Int{}, maxBytes(t))
	case t.Kind == core.KindSeq:
		sort.Kind, sort.Machine = logic.KindSeq, logic.Between(num.Int{}, MaxLen(t))
		sort.Elem = s.make(t.Elem, made)
	case IsEnum(t):
		sort.Kind, sort.Values = logic.KindInt, []string{}
		sort.Range = logic.Between(num.Int{}, num.Of(int64(max(0, len(t.Variants)-1))))
		for _, v := range t.Variants {
			sort.Values = append(sort.Values, v.Name)
		}
	case t.Kind == core.KindSum:
		sort.Kind = logic.KindData
		for _, v := range t.Variants {
			s.addConstructor(sort, v.Name, v.Fields, made)
		}
	case t.Kind == core.KindRecord, t.Kind == core.KindUnit:
		sort.Kind, sort.Record = logic.KindData, true
		s.addConstructor(sort, t.Name, t.Fields, made)
	}
	return sort
}

func (s *sorts) addConstructor(sort *logic.Sort, name string, fields []core.Field, made *[]*logic.Sort) {
	c := &logic.Symbol{Name: name, Sort: sort, Index: len(sort.Constructors)}
	sort.Constructors = append(sort.Constructors, c)
	for i, field := range fields {
		c.Fields = append(c.Fields, &logic.Symbol{Name: cmp.Or(field.Name, fmt.Sprint(i)), Sort: s.make(field.Type, made), Index: i, Of: c})
	}
}

// inhabit gives a spare constructor to each data sort that has no finite value. Of an empty sort anything could be proved.
func inhabit(made []*logic.Sort) {
	empty := map[*logic.Sort]bool{}
	for _, sort := range made {
		empty[sort] = sort.Kind == logic.KindData
	}
	buildable := func(c *logic.Symbol) bool {
		return !slices.ContainsFunc(c.Fields, func(field *logic.Symbol) bool { return empty[field.Sort] })
	}
	for changed := true; changed; {
		changed = false
		for _, sort := range slices.Backward(made) {
			if empty[sort] && slices.ContainsFunc(sort.Constructors, buildable) {
				empty[sort], changed = false, true
			}
		}
	}
	for _, sort := range made {
		if empty[sort] {
			sort.Record, sort.Constructors = false, append(sort.Constructors, &logic.Symbol{Name: "none", Sort: sort, Index: len(sort.Constructors)})
		}
	}
}

// fittedSort is the numbers that a run can hold as t. An unknown of that sort is one such number.
func (s *sorts) fittedSort(t *core.Type) *logic.Sort {
	if s.fitted == nil {
		s.fitted = map[typeHead]*logic.Sort{}
	}
	if s.fitted[headOf(t)] == nil {
		s.fitted[headOf(t)] = &logic.Sort{Range: Limits(t)}
	}
	return s.fitted[headOf(t)]
}

// Limits is the values of an integer type, or the ranks of a float's.
func Limits(t *core.Type) logic.Interval {
	if t.Kind == core.KindFloat {
		t = core.I64
	}
	return logic.Between(num.Of(t.Min()), num.OfUint(t.Max()))
}

// MaxLen is a length that no string, sequence or array of type t exceeds: a run
// would pass its memory limit long before. The smaller ones are .NET's.
func MaxLen(t *core.Type) num.Int {
	switch {
	case t.Kind == core.KindArray:
		return num.Of(math.MaxInt32)
	case t.Kind == core.KindString && t.Encoding == core.UTF16:
		return num.Pow2(30)
	}
	return num.Pow2(48)
}

func maxBytes(t *core.Type) num.Int {
	if t.Encoding == core.RawBytes {
		return MaxLen(t)
	}
	return MaxLen(t).Mul(num.Of(maxBytesPerChar))
}

// IsEnum reports whether t is a sum none of whose variants has a payload.
func IsEnum(t *core.Type) bool {
	return t.Kind == core.KindSum && !slices.ContainsFunc(t.Variants, func(v core.Variant) bool { return len(v.Fields) > 0 })
}

// isShared reports whether two values of t can be alike and yet not the same.
func isShared(t *core.Type) bool { return t.Kind == core.KindArray || t.Kind == core.KindChannel }

func isFunc(t *core.Type) bool { return t.Kind == core.KindFunc }

// HasIdentity reports whether a value of t is more than what can be written down of it.
func HasIdentity(t *core.Type) bool { return isShared(t) || isFunc(t) }

// isRecursive reports whether a value of t can hold another of the same type.
func isRecursive(t *core.Type) bool {
	return slices.ContainsFunc(t.Parts(), func(part *core.Type) bool {
		return part.Contains(func(inner *core.Type) bool { return inner.Kind == t.Kind && core.Identical(inner, t) })
	})
}
