package symbolic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Constant describes v, which has no array, function or channel inside.
func (s *Space) Constant(t *core.Type, v value.Value) Value {
	switch t.Kind {
	case core.KindBool:
		return s.b.Bool(v.Bool())
	case core.KindInt:
		if !t.Signed {
			return s.b.Const(num.OfUint(uint64(v.N)))
		}
		return s.b.Int(v.N)
	case core.KindFloat:
		return Float{s.b.Int(RankOf(v.Float()))}
	case core.KindString:
		return s.Text(v.Text())
	case core.KindOpaque:
		return Opaque{s.b.Int(v.N)}
	case core.KindSeq:
		items := make([]Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = s.Constant(t.Elem, item)
		}
		return s.List(t.Elem, items)
	case core.KindSum:
		return s.Variant(t, int(v.N), s.constants(t.Variants[v.N].Fields, v))
	}
	return s.constants(t.Fields, v)
}

func (s *Space) constants(fields []core.Field, v value.Value) Record {
	record := make(Record, len(fields))
	for i, field := range fields {
		record[i] = s.Constant(field.Type, v.Items()[i])
	}
	return record
}

// Text describes a known string. The empty one has ID 0.
func (s *Space) Text(text string) String {
	if s.textIDs[text] == nil {
		s.textIDs[text] = s.b.Int(int64(len(s.texts)))
		s.texts = append(s.texts, text)
	}
	return String{s.textIDs[text], s.b.Int(int64(len(text))), s.b.Int(int64(value.CharLen(text)))}
}

// Join is the string x followed by y.
func (s *Space) Join(x, y String) String {
	if folded, ok := s.foldTexts(x.ID, y.ID); ok {
		return folded
	}
	// IDs are joined from the left, whatever the brackets, so that equal texts have equal IDs.
	const mostPieces = 32
	rest, pieces := y.ID, []*logic.Term{}
	for ; s.isNamed(rest, "join") && len(pieces) < mostPieces; rest = rest.Args[0] {
		pieces = append(pieces, rest.Args[1])
	}
	id := s.joinIDs(x.ID, rest)
	for _, piece := range slices.Backward(pieces) {
		id = s.joinIDs(id, piece)
	}
	return String{id, s.b.Add(x.Bytes, y.Bytes), s.b.Add(x.Chars, y.Chars)}
}

func (s *Space) joinIDs(x, y *logic.Term) *logic.Term {
	switch empty := s.Text("").ID; {
	case x == empty:
		return y
	case y == empty:
		return x
	case s.isNamed(x, "join"):
		if folded, ok := s.foldTexts(x.Args[1], y); ok {
			x, y = x.Args[0], folded.ID
		}
	}
	if folded, ok := s.foldTexts(x, y); ok {
		return folded.ID
	}
	return s.Named("join", x, y)
}

// foldTexts joins the strings with the given IDs, if both are known and short.
func (s *Space) foldTexts(x, y *logic.Term) (String, bool) {
	const longest = 4096
	left, leftKnown := s.knownText(String{ID: x})
	right, rightKnown := s.knownText(String{ID: y})
	if !leftKnown || !rightKnown || len(left)+len(right) > longest {
		return String{}, false
	}
	return s.Text(left + right), true
}

func (s *Space) knownText(x String) (string, bool) {
	if id, ok := x.ID.Const(); ok {
		return s.textWithID(id)
	}
	return "", false
}

func (s *Space) textWithID(id num.Int) (string, bool) {
	if n, small := id.Int64(); small && n >= 0 && n < int64(len(s.texts)) {
		return s.texts[n], true
	}
	return "", false
}

// Variant is the given variant of t, holding payload.
func (s *Space) Variant(t *core.Type, variant int, payload Record) *Sum {
	tag := s.b.Int(int64(variant))
	v := &Sum{ID: tag, Tag: tag, payload: func(asked int) Record {
		if asked != variant {
			return nil
		}
		return append(Record{}, payload...)
	}}
	if !IsEnum(t) {
		v.ID = s.Named("variant", s.Keys([]*logic.Term{tag}, payload)...)
	}
	return v
}

// List is the sequence of items, which have type elem.
func (s *Space) List(elem *core.Type, items []Value) *Seq {
	length := s.b.Int(int64(len(items)))
	xs := &Seq{ID: s.Named("list", s.Keys([]*logic.Term{length}, Record(items))...), Len: length}
	if len(items) == 0 {
		xs.at = s.NewFamily(core.SeqOf(elem), "[]", &Origin{}).elements(nil)
		return xs
	}
	xs.at = func(index *logic.Term) Value { return s.pick(items, 0, index) }
	return xs
}

// pick selects by bisection, so that a long table makes a shallow term.
func (s *Space) pick(items []Value, first int, index *logic.Term) Value {
	if len(items) == 1 {
		return items[0]
	}
	half := len(items) / 2
	switch low := s.b.Lt(index, s.b.Int(int64(first+half))); {
	case low.IsTrue():
		return s.pick(items[:half], first, index)
	case low.IsFalse():
		return s.pick(items[half:], first+half, index)
	default:
		return s.Merge(low, s.pick(items[:half], first, index), s.pick(items[half:], first+half, index))
	}
}

// Fill is count copies of x.
func (s *Space) Fill(count *logic.Term, x Value) *Seq {
	return &Seq{ID: s.Named("fill", s.Keys([]*logic.Term{count}, x)...), Len: count, at: func(*logic.Term) Value { return x }}
}

// Concat is xs followed by ys.
func (s *Space) Concat(xs, ys *Seq) *Seq {
	switch empty := s.b.Int(0); {
	case xs.Len == empty:
		return ys
	case ys.Len == empty:
		return xs
	}
	return &Seq{ID: s.Named("concat", xs.ID, ys.ID), Len: s.b.Add(xs.Len, ys.Len), at: func(i *logic.Term) Value {
		return s.either(s.b.Lt(i, xs.Len), xs, i, ys, s.b.Sub(i, xs.Len))
	}}
}

// Slice is the part of xs from lo up to hi, which must lie within it.
func (s *Space) Slice(xs *Seq, lo, hi *logic.Term) *Seq {
	if lo == s.b.Int(0) && hi == xs.Len {
		return xs
	}
	part := &Seq{Len: s.b.Sub(hi, lo), at: func(i *logic.Term) Value { return s.At(xs, s.b.Add(lo, i)) }}
	if part.ID = s.suffixID(xs, lo, hi); part.ID != nil {
		part.suffixOf = xs
	} else {
		part.ID = s.Named("slice", xs.ID, lo, hi)
	}
	return part
}

// Update is xs with x at index.
func (s *Space) Update(xs *Seq, index *logic.Term, x Value) *Seq {
	return &Seq{ID: s.Named("update", s.Keys([]*logic.Term{xs.ID, index}, x)...), Len: xs.Len, at: func(i *logic.Term) Value {
		return s.override(s.b.Eq(i, index), func() Value { return x }, func() Value { return s.At(xs, i) })
	}}
}

// override is Merge for values that are costly to make.
func (s *Space) override(cond *logic.Term, x, y func() Value) Value {
	switch {
	case cond.IsTrue():
		return x()
	case cond.IsFalse():
		return y()
	}
	return s.Merge(cond, x(), y())
}
