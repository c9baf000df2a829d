package library

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A map is a sequence of (key, value) entries, and a set a sequence of keys, in
// the order of insertion and with no two keys equal by ==. So Len is the size, and
// indexing gives the entries. Only Position is a primitive: its Facts and the
// plain sequence operations around it give the laws, such as get after set.
//
// Those Facts are false of a sequence that repeats a key. A front end must build
// maps and sets only from the empty one, with the routines here.

// MapOf is the type of maps. Its literal is a sequence of pairs, between open and closing.
func MapOf(key, val *core.Type, open, closing string) *core.Type {
	return table(&core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: key}, {Type: val}}}, key, entryKey, open, closing)
}

// SetOf is the type of sets. Its literal is a sequence of keys, between open and closing.
func SetOf(key *core.Type, open, closing string) *core.Type {
	return table(key, key, itself, open, closing)
}

func entryKey(entry value.Value) value.Value { return entry.Items()[0] }
func itself(v value.Value) value.Value       { return v }

func table(entry, key *core.Type, keyOf func(value.Value) value.Value, open, closing string) *core.Type {
	build := func(parts value.Value) value.Value {
		var entries []value.Value
		for _, e := range parts.Items() {
			if i := positionIn(entries, keyOf, key, keyOf(e)); i >= 0 {
				entries[i] = e
			} else {
				entries = append(entries, e)
			}
		}
		return value.Of(entries...)
	}
	t := core.SeqOf(entry)
	t.Abstract = &core.Abstract{Parts: core.SeqOf(entry), Make: build, Split: itself, Open: open, Close: closing}
	return t
}

func positionIn(entries []value.Value, keyOf func(value.Value) value.Value, t *core.Type, key value.Value) int {
	return slices.IndexFunc(entries, func(entry value.Value) bool { return Equal(t, keyOf(entry), key) })
}

// isMap tells a map from a set, given a key of it.
func isMap(table, key core.Operand) bool { return !core.Identical(table.TypeOf().Elem, key.TypeOf()) }

func (l *Library) keySearch(table, key core.Operand) *core.Prim {
	keyOf, keyType := itself, key.TypeOf()
	if isMap(table, key) {
		keyOf = entryKey
	}
	return meaning(core.MeansPosition, l.Prim("key search", func(args []value.Value) value.Value {
		return value.Int(int64(positionIn(args[0].Items(), keyOf, keyType, args[1])))
	}, table.TypeOf().Elem, keyType))
}

// Position is where a map or set holds key, or -1.
func (l *Library) Position(b *core.Builder, table, key core.Operand, at source.Span) *core.Var {
	keyAt := func(i core.Operand) core.Operand { return element(b, table, i) }
	if isMap(table, key) {
		keyAt = func(i core.Operand) core.Operand { return b.Field(element(b, table, i), 0, nowhere) }
	}
	found := b.Apply(l.keySearch(table, key), core.I64, at, table, key)
	b.Fact(func() core.Operand {
		return both(b, test(b, core.OpLe, integer(-1), found), test(b, core.OpLt, found, Len(b, table)))
	})
	provided(b, func() core.Operand { return isFound(b, found) }, func() core.Operand { return test(b, core.OpEq, keyAt(found), key) })
	throughout(b, lengthOf(b, table), func(i core.Operand) core.Operand {
		return implies(b, test(b, core.OpEq, keyAt(i), key), test(b, core.OpEq, i, found))
	})
	return found
}

func isFound(b *core.Builder, position core.Operand) core.Operand {
	return test(b, core.OpLe, integer(0), position)
}

// Has is whether a map or set holds key.
func (l *Library) Has(b *core.Builder, table, key core.Operand, at source.Span) core.Operand {
	return isFound(b, l.Position(b, table, key, at))
}

// Lookup is an Option of the value that a map holds for key.
func (l *Library) Lookup(b *core.Builder, m, key core.Operand, at source.Span) *core.Var {
	i := l.Position(b, m, key, at)
	option := core.OptionOf(m.TypeOf().Elem.Fields[1].Type)
	return SomeIf(b, option, isFound(b, i), func() core.Operand { return b.Field(element(b, m, i), 1, nowhere) })
}

// Put makes the map in the variable m hold val for key. A key that is there keeps its place.
func (l *Library) Put(b *core.Builder, m *core.Var, key, val core.Operand, at source.Span) {
	i := l.Position(b, m, key, at)
	b.If(isFound(b, i), nowhere, func() {
		b.Move(m, l.call(b, "put", m.Type, at, func(b *core.Builder, p []*core.Var) core.Operand {
			changed := b.Copy(p[0])
			b.Emit(&core.Store{Var: changed, Path: []core.Step{{Index: p[1]}, {Field: 1}}, Value: p[2]})
			return changed
		}, m, i, val), nowhere)
	}, func() { push(b, m, b.Op(core.OpMakeRecord, m.Type.Elem, nowhere, key, val)) })
	l.placed(b, m, key, i)
}

// placed states where a key is once it has been stored, given its earlier position.
// That follows from Position's Facts, but at a place that no other term names.
func (l *Library) placed(b *core.Builder, table, key, earlier core.Operand) {
	b.Fact(func() core.Operand {
		place := pick(b, isFound(b, earlier), earlier, arithmetic(b, core.OpSub, Len(b, table), integer(1)))
		found := test(b, core.OpEq, b.Apply(l.keySearch(table, key), core.I64, nowhere, table, key), place)
		return implies(b, test(b, core.OpEq, key, key), found) // NaN is never found
	})
}

func push(b *core.Builder, xs *core.Var, x core.Operand) {
	b.Emit(&core.Assign{Dst: xs, Op: core.OpAppend, Args: []core.Operand{xs, x}})
}

// Add adds key to the set in the variable s, and gives whether it is new.
func (l *Library) Add(b *core.Builder, s *core.Var, key core.Operand, at source.Span) core.Operand {
	i := l.Position(b, s, key, at)
	isNew := test(b, core.OpNot, isFound(b, i))
	b.If(isNew, nowhere, func() { push(b, s, key) }, nil)
	l.placed(b, s, key, i)
	return isNew
}

// Remove takes key out of the map or set in the variable table, and gives whether it was there.
func (l *Library) Remove(b *core.Builder, table *core.Var, key core.Operand, at source.Span) core.Operand {
	i := l.Position(b, table, key, at)
	found := isFound(b, i)
	b.If(found, nowhere, func() {
		before := b.Op(core.OpSlice, table.Type, nowhere, table, integer(0), i)
		after := b.Op(core.OpSlice, table.Type, nowhere, table, arithmetic(b, core.OpAdd, i, integer(1)), Len(b, table))
		b.Move(table, b.Op(core.OpConcat, table.Type, nowhere, before, after), nowhere)
	}, nil)
	return found
}

// Keys is the sequence of a map's keys, in the order of insertion.
func (l *Library) Keys(b *core.Builder, m core.Operand, at source.Span) *core.Var {
	return l.column(b, "keys", 0, m, at)
}

// Values is the sequence of a map's values, in the order of Keys.
func (l *Library) Values(b *core.Builder, m core.Operand, at source.Span) *core.Var {
	return l.column(b, "values", 1, m, at)
}

func (l *Library) column(b *core.Builder, name string, field int, m core.Operand, at source.Span) *core.Var {
	t := core.SeqOf(m.TypeOf().Elem.Fields[field].Type)
	listed := l.call(b, name, t, at, func(b *core.Builder, p []*core.Var) core.Operand {
		return collect(b, t, func(add func(core.Operand)) {
			each(b, p[0], func(entry core.Operand) { add(b.Field(entry, field, nowhere)) })
		})
	}, m)
	return withElements(b, withLength(b, listed, core.OpEq, lengthOf(b, m)), func(i core.Operand) core.Operand {
		return b.Field(element(b, m, i), field, nowhere)
	})
}

// Equal is the core's OpEq at type t.
func Equal(t *core.Type, x, y value.Value) bool {
	type pairing struct {
		t    *core.Type
		x, y value.Value
	}
	pending := append(make([]pairing, 0, 8), pairing{t, x, y})
	for len(pending) > 0 {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch xs, ys := p.x.Items(), p.y.Items(); p.t.Kind {
		case core.KindFloat:
			if p.x.Float() != p.y.Float() {
				return false
			}
		case core.KindOpaque:
			if !value.OpaqueEqual(p.x, p.y) {
				return false
			}
		case core.KindArray, core.KindChannel:
			if p.x.Ref != p.y.Ref {
				return false
			}
		default:
			tagged := p.t.Kind != core.KindString && p.t.Kind != core.KindSeq && p.t.Kind != core.KindRecord
			if tagged && p.x.N != p.y.N || p.x.Text() != p.y.Text() || len(xs) != len(ys) {
				return false
			}
			for i := range xs {
				pending = append(pending, pairing{p.t.Item(p.x, i), xs[i], ys[i]})
			}
		}
	}
	return true
}
