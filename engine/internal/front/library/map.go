package library

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A map is a sequence of (key, value) entries, and a set a sequence of keys, in
// the order of insertion and with no two keys equal by ==. So Len is the size, and
// indexing gives the entries. The search for a key is a primitive: its Facts and the
// plain sequence operations around it give the laws, such as get after set.
// Each write also states that law outright, by the primitive written, which saves deriving it over and over.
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

// keysOf gives the key of an entry of a table.
func keysOf(table, key core.Operand) func(entry value.Value) value.Value {
	if isMap(table, key) {
		return entryKey
	}
	return itself
}

func (l *Library) keySearch(table, key core.Operand) *core.Prim {
	keyOf, keyType := keysOf(table, key), key.TypeOf()
	return meaning(core.MeansPosition, l.Prim(core.SearchName, func(args []value.Value) value.Value {
		return value.Int(int64(positionIn(args[0].Items(), keyOf, keyType, args[1])))
	}, table.TypeOf().Elem, keyType))
}

// written is the primitive with MeansWritten.
func (l *Library) written(table, key core.Operand) *core.Prim {
	keyOf, keyType, hasValues := keysOf(table, key), key.TypeOf(), isMap(table, key)
	search := func(table, key value.Value) (found bool, val value.Value) {
		i := positionIn(table.Items(), keyOf, keyType, key)
		if i >= 0 && hasValues {
			val = table.Items()[i].Items()[1]
		}
		return i >= 0, val
	}
	return meaning(core.MeansWritten, l.Prim("a write", func(args []value.Value) value.Value {
		before, after, key := args[0], args[1], args[2]
		keys := []value.Value{key}
		for _, entry := range slices.Concat(before.Items(), after.Items()) {
			keys = append(keys, keyOf(entry))
		}
		return value.Bool(!slices.ContainsFunc(keys, func(sought value.Value) bool {
			held, want := search(before, sought)
			if Equal(keyType, sought, key) {
				held, want = args[3].N != 0, args[len(args)-1]
			}
			found, got := search(after, sought)
			return found != held || found && hasValues && !isSame(got, want)
		}))
	}, table.TypeOf().Elem, keyType))
}

// A Change emits a write to the map or set in a variable.
type Change func(table *core.Var)

// write makes a change, and states what it comes to: effect is the arguments of MeansWritten from the key on.
func (l *Library) write(b *core.Builder, table *core.Var, change Change, effect ...core.Operand) {
	// The Fact changes a copy of its own, so that a run needn't keep the table as it was.
	b.Fact(func() core.Operand {
		after := b.Copy(table)
		change(after)
		return b.Apply(l.written(table, effect[0]), core.Bool, nowhere, append([]core.Operand{table, after}, effect...)...)
	})
	change(table)
}

// Store makes a change after which table holds key, with val if it is a map, and is otherwise as it was.
func (l *Library) Store(b *core.Builder, table *core.Var, change Change, key core.Operand, val ...core.Operand) {
	l.write(b, table, change, append([]core.Operand{key, core.True}, val...)...)
}

// Delete makes a change after which table lacks key, and is otherwise as it was.
func (l *Library) Delete(b *core.Builder, table *core.Var, change Change, key core.Operand) {
	l.write(b, table, change, key, core.False)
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
	l.Store(b, m, func(m *core.Var) {
		b.If(isFound(b, i), nowhere,
			func() { b.Emit(&core.Store{Var: m, Path: []core.Step{{Index: i}, {Field: 1}}, Value: val}) },
			func() { push(b, m, b.Op(core.OpMakeRecord, m.Type.Elem, nowhere, key, val)) })
	}, key, val)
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
	l.Store(b, s, func(s *core.Var) { b.If(isNew, nowhere, func() { push(b, s, key) }, nil) }, key)
	l.placed(b, s, key, i)
	return isNew
}

// Remove takes key out of the map or set in the variable table, and gives whether it was there.
func (l *Library) Remove(b *core.Builder, table *core.Var, key core.Operand, at source.Span) core.Operand {
	i := l.Position(b, table, key, at)
	found := isFound(b, i)
	l.Delete(b, table, func(table *core.Var) {
		b.If(found, nowhere, func() {
			before := b.Op(core.OpSlice, table.Type, nowhere, table, integer(0), i)
			after := b.Op(core.OpSlice, table.Type, nowhere, table, arithmetic(b, core.OpAdd, i, integer(1)), Len(b, table))
			b.Move(table, b.Op(core.OpConcat, table.Type, nowhere, before, after), nowhere)
		}, nil)
	}, key)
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
