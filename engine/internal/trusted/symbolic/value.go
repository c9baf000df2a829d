// Package symbolic describes a program's values with logic terms, so that one
// description stands for the value in every run.
//
// Integers and booleans are terms. Larger values are terms for their lengths
// and tags, and Go functions that give their parts on demand, which is how
// recursive types and sequences of unknown length stay finite. Each also has an
// ID: a term that names the value, equal for two values of one type just when
// they are stored alike. IDs are what unknown functions are applied to.
package symbolic

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A Value is a *logic.Term (an integer or a bool), Float, String, *Seq, Array,
// Record, *Sum, *Closure or Opaque. Unit is the empty Record.
type Value any

// A Float is a float's place in the IEEE total order; see RankOf.
type Float struct{ Rank *logic.Term }

// A String is known by its lengths alone.
type String struct{ ID, Bytes, Chars *logic.Term }

// A Seq is a sequence. Read its elements with Space.At.
type Seq struct {
	ID, Len  *logic.Term
	at       func(index *logic.Term) Value
	read     map[*logic.Term]Value
	suffixOf *Seq // what this is a few items short of, if that is known
}

// An Array is a reference to elements in a Heap.
type Array struct{ Ref, Len *logic.Term }

// A Record is its fields.
type Record []Value

// A Sum is a value of a sum type. Read its payloads with Space.Payload.
type Sum struct {
	ID, Tag *logic.Term // the same term, if no variant has a payload
	payload func(variant int) Record
	read    map[int]Record
}

// A Closure is a function value: Func with its Captures, or else Then or Else
// as Cond says, or else a function of which nothing is known.
type Closure struct {
	ID         *logic.Term
	Func       *core.Func
	Captures   []Value
	Cond       *logic.Term
	Then, Else *Closure
}

// An Opaque is a channel, or a value of a type parameter.
type Opaque struct{ ID *logic.Term }

// At is the element of xs at index. Out of range it is a value that means nothing.
func (s *Space) At(xs *Seq, index *logic.Term) Value {
	return remember(s, &xs.read, index, xs.at)
}

// Payload is what v holds if it is the given variant. It is nil if v can't be.
func (s *Space) Payload(v *Sum, variant int) Record {
	return remember(s, &v.read, variant, v.payload)
}

// remember computes each part once: merged values share their sources, so
// reading them afresh would take exponential time.
func remember[K comparable, V any](s *Space, known *map[K]V, key K, compute func(K) V) V {
	part, ok := (*known)[key]
	if !ok {
		s.guard.Enter()
		part = compute(key)
		s.guard.Leave()
		s.Spend()
		if *known == nil {
			*known = map[K]V{}
		}
		(*known)[key] = part
	}
	return part
}

// Keys appends integer terms that together name v.
func (s *Space) Keys(keys []*logic.Term, v Value) []*logic.Term {
	switch v := v.(type) {
	case *logic.Term:
		if v.IsBool() {
			v = s.b.Ite(v, s.b.Int(1), s.b.Int(0))
		}
		return append(keys, v)
	case Float:
		return append(keys, v.Rank)
	case String:
		return append(keys, v.ID)
	case *Seq:
		return append(keys, v.ID)
	case Array:
		return append(keys, v.Ref)
	case *Sum:
		return append(keys, v.ID)
	case *Closure:
		return append(keys, v.ID)
	case Opaque:
		return append(keys, v.ID)
	}
	s.Spend()
	for _, field := range v.(Record) {
		keys = s.Keys(keys, field)
	}
	return keys
}

// A Leaf is one of the terms that a value holds outright.
type Leaf struct {
	Term     *logic.Term
	Quantity bool // an integer or a length, which is worth doing arithmetic on
}

// Leaves appends the leaves of v. Values of one type have as many, in the same order.
func Leaves(leaves []Leaf, v Value) []Leaf {
	switch v := v.(type) {
	case *logic.Term:
		return append(leaves, Leaf{v, !v.IsBool()})
	case Float:
		return append(leaves, Leaf{Term: v.Rank})
	case String:
		return append(leaves, Leaf{Term: v.ID}, Leaf{v.Bytes, true}, Leaf{v.Chars, true})
	case *Seq:
		return append(leaves, Leaf{Term: v.ID}, Leaf{v.Len, true})
	case Array:
		// Not Ref: an allocation in a loop has the same one on every turn, so nothing may be inferred of it.
		return append(leaves, Leaf{v.Len, true})
	case *Sum:
		return append(leaves, Leaf{Term: v.ID}, Leaf{Term: v.Tag})
	case *Closure:
		return append(leaves, Leaf{Term: v.ID})
	case Opaque:
		return append(leaves, Leaf{Term: v.ID})
	}
	for _, field := range v.(Record) {
		leaves = Leaves(leaves, field)
	}
	return leaves
}

// Quantities lists the integers and lengths that v holds outright.
func Quantities(v Value) []*logic.Term {
	var quantities []*logic.Term
	for _, leaf := range Leaves(nil, v) {
		if leaf.Quantity {
			quantities = append(quantities, leaf.Term)
		}
	}
	return quantities
}

// Merge is x where cond holds, and y elsewhere.
func (s *Space) Merge(cond *logic.Term, x, y Value) Value {
	switch {
	case cond.IsTrue():
		return x
	case cond.IsFalse():
		return y
	}
	s.Spend()
	pick := func(a, b *logic.Term) *logic.Term { return s.b.Ite(cond, a, b) }
	switch x := x.(type) {
	case *logic.Term:
		return pick(x, y.(*logic.Term))
	case Float:
		return Float{pick(x.Rank, y.(Float).Rank)}
	case String:
		y := y.(String)
		return String{pick(x.ID, y.ID), pick(x.Bytes, y.Bytes), pick(x.Chars, y.Chars)}
	case Array:
		return Array{pick(x.Ref, y.(Array).Ref), pick(x.Len, y.(Array).Len)}
	case Opaque:
		return Opaque{pick(x.ID, y.(Opaque).ID)}
	case *Seq:
		return s.mergeSeqs(cond, x, y.(*Seq))
	case *Sum:
		return s.mergeSums(cond, x, y.(*Sum))
	case *Closure:
		if y := y.(*Closure); x != y {
			return &Closure{ID: pick(x.ID, y.ID), Cond: cond, Then: x, Else: y}
		}
		return x
	}
	return s.mergeRecords(cond, x.(Record), y.(Record))
}

func (s *Space) mergeRecords(cond *logic.Term, x, y Record) Record {
	if len(x) == 0 || &x[0] == &y[0] {
		return x
	}
	merged := make(Record, len(x))
	for i := range x {
		merged[i] = s.Merge(cond, x[i], y[i])
	}
	return merged
}

func (s *Space) mergeSeqs(cond *logic.Term, x, y *Seq) *Seq {
	if x == y {
		return x
	}
	return &Seq{ID: s.b.Ite(cond, x.ID, y.ID), Len: s.b.Ite(cond, x.Len, y.Len), at: func(i *logic.Term) Value {
		return s.either(cond, x, i, y, i)
	}}
}

// either is x[i] where cond holds and y[j] elsewhere. It reads only what can be chosen.
func (s *Space) either(cond *logic.Term, x *Seq, i *logic.Term, y *Seq, j *logic.Term) Value {
	empty := s.b.Int(0)
	switch {
	case cond.IsTrue() || y.Len == empty:
		return s.At(x, i)
	case cond.IsFalse() || x.Len == empty:
		return s.At(y, j)
	}
	return s.Merge(cond, s.At(x, i), s.At(y, j))
}

func (s *Space) mergeSums(cond *logic.Term, x, y *Sum) *Sum {
	if x == y {
		return x
	}
	return &Sum{ID: s.b.Ite(cond, x.ID, y.ID), Tag: s.b.Ite(cond, x.Tag, y.Tag), payload: func(variant int) Record {
		left, right := s.Payload(x, variant), s.Payload(y, variant)
		switch {
		case left == nil:
			return right
		case right == nil:
			return left
		}
		return s.mergeRecords(cond, left, right)
	}}
}
