package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Map or Set is declared with the fields that programs write to make an empty one,
// but is laid out as the shared library's: a sequence of entries with distinct keys.

func tableLayout(t *typ, part func(*typ) *core.Type) core.Type {
	if len(t.args) == 1 {
		return *library.SetOf(part(t.args[0]), "set_of(", ")")
	}
	return *library.MapOf(part(t.args[0]), part(t.args[1]), "map_of(", ")")
}

// emptyTable lowers a literal of a Map or Set, whose fields are its array and its count.
func (f *body) emptyTable(t *typ, fields []core.Operand, at source.Span) val {
	for _, field := range fields {
		if k, constant := field.(core.Const); !constant || k.Value.N != 0 {
			f.errorf(source.CodeUnsupported, at, "a literal of a `%s` that isn't empty is not supported", t.decl.name).
				Hint = "start from `" + t.decl.fields[0].name + ": [], count: 0`, and add to that"
			return bad(at)
		}
	}
	return val{op: core.Const{Type: f.coreOf(t)}, typ: t, at: at}
}

func mapMethods() map[string]*native {
	return nativesOf(false, map[string]lowering{
		"size<K: Hash + Eq, V>(m: Map<K, V>) -> int":         lowerLen,
		"has<K: Hash + Eq, V>(m: Map<K, V>, key: K) -> bool": lowerHas,
		"get<K: Hash + Eq, V>(m: Map<K, V>, key: K) -> Option<V>": func(f *body, u use) core.Operand {
			i := f.position(u)
			return library.SomeIf(f.b, u.result, f.found(i), func() core.Operand { return f.b.Field(f.b.Index(u.args[0], i, "", nowhere), 1, nowhere) })
		},
		"set<K: Hash + Eq, V>(mut m: Map<K, V>, key: K, move val: V)": func(f *body, u use) core.Operand {
			m, i := u.args[0].(*core.Var), f.position(u)
			entry := f.b.Op(core.OpMakeRecord, m.Type.Elem, nowhere, u.args[1], u.args[2])
			f.storeKey(u, func(m *core.Var) {
				f.b.If(f.found(i), nowhere,
					func() { f.b.Emit(&core.Store{Var: m, Path: []core.Step{{Index: i}}, Value: entry}) },
					func() { f.update(m, core.OpAppend, u.at, m, entry) })
			})
			return core.UnitValue
		},
		"remove<K: Hash + Eq, V>(mut m: Map<K, V>, key: K) -> bool": func(f *body, u use) core.Operand {
			i := f.position(u)
			found := f.found(i)
			m, remove := u.args[0].(*core.Var), func(m *core.Var) { f.b.If(found, nowhere, func() { f.removeAt(m, i, u.at) }, nil) }
			if f.comparesItself(u.vals[0].typ) {
				f.library.Delete(f.b, m, remove, u.args[1])
			} else {
				remove(m)
			}
			return found
		},
		"keys<K: Hash + Eq, V>(m: Map<K, V>) -> [K]": func(f *body, u use) core.Operand {
			return f.inTableOrder(u, f.library.Keys(f.b, u.args[0], u.at))
		},
	})
}

func setMethods() map[string]*native {
	return nativesOf(false, map[string]lowering{
		"size<K: Hash + Eq>(s: Set<K>) -> int":         lowerLen,
		"has<K: Hash + Eq>(s: Set<K>, key: K) -> bool": lowerHas,
		"add<K: Hash + Eq>(mut s: Set<K>, key: K)": func(f *body, u use) core.Operand {
			found := lowerHas(f, u)
			f.storeKey(u, func(s *core.Var) {
				f.b.If(found, nowhere, nil, func() { f.update(s, core.OpAppend, u.at, s, u.args[1]) })
			})
			return core.UnitValue
		},
		"items<K: Hash + Eq>(s: Set<K>) -> [K]": func(f *body, u use) core.Operand { return f.inTableOrder(u, u.args[0]) },
	})
}

func (f *body) found(position core.Operand) core.Operand {
	return f.test(core.OpLe, integer(0), position)
}

func lowerHas(f *body, u use) core.Operand { return f.found(f.position(u)) }

// comparesItself reports whether the keys of a table are told apart by `==`, and not by methods of the program's.
func (f *body) comparesItself(table *typ) bool {
	return isKey(table.args[0]) && !f.holdsFunction(table.args[0])
}

// storeKey makes a change that gives the table in the first argument the key in the second, and the value in any third.
func (f *body) storeKey(u use, change library.Change) {
	if table := u.args[0].(*core.Var); f.comparesItself(u.vals[0].typ) {
		f.library.Store(f.b, table, change, u.args[1], u.args[2:]...)
	} else {
		change(table)
	}
}

// position is where the table in the first argument holds the key in the second, or -1.
func (f *body) position(u use) core.Operand {
	table, key := u.args[0], u.vals[1]
	if key.op, key.place = u.args[1], nil; f.comparesItself(u.vals[0].typ) {
		return f.library.Position(f.b, table, key.op, u.at)
	}
	found, wanted := f.b.Copy(integer(-1)), f.keyMethod("hash", tInt, u.at, key)
	i := f.b.Copy(integer(0))
	f.b.Count(i, library.Len(f.b, table), nowhere, func(_ *core.Loop, done *core.Block) {
		other := val{op: f.b.Index(table, i, "", nowhere), typ: key.typ, at: u.at}
		if len(u.vals[0].typ.args) == 2 {
			other.op = f.b.Field(other.op, 0, nowhere)
		}
		sameHash := f.test(core.OpEq, f.keyMethod("hash", tInt, u.at, other), wanted)
		f.b.If(f.b.AndThen(sameHash, func() core.Operand { return f.keyMethod("eq", tBool, u.at, other, key) }), nowhere, func() {
			f.b.Move(found, i, nowhere)
			f.b.Exit(done)
		}, nil)
	})
	return found
}

// keyMethod calls `hash` or `eq` on keys that have been lowered.
func (f *body) keyMethod(name string, result *typ, at source.Span, keys ...val) core.Operand {
	c := call{at: at, receiver: &keys[0], want: result}
	for _, key := range keys[1:] {
		c.args = append(c.args, argument{value: &lowered{key}})
	}
	return f.coerce(f.callFunction(f.ownMethod(keys[0].typ, name), c), result).op
}

// inTableOrder lists keys as Ingle's hash table would, had they only been added. The
// prover learns just that they are the same keys, so no proof rests on their order.
func (f *body) inTableOrder(u use, keys core.Operand) core.Operand {
	table, key := u.args[0], u.vals[0].typ.args[0]
	order := numberOrderPrim
	if key.underlying() == tString {
		order = textOrderPrim
	}
	ordered := f.b.Apply(f.library.Prim(order.Name, order.Eval, f.coreOf(key)), u.result, u.at, keys)
	f.b.Fact(func() core.Operand { return f.test(core.OpEq, library.Len(f.b, ordered), library.Len(f.b, table)) })
	if !f.holdsFunction(key) {
		f.b.Fact(func() core.Operand { return f.test(core.OpPermutation, ordered, keys) })
	}
	if f.comparesItself(u.vals[0].typ) && !f.coreOf(key).Contains(func(t *core.Type) bool { return t.Kind == core.KindFloat }) {
		f.b.Fact(func() core.Operand {
			all := &core.Quantify{Dst: f.b.Temp(core.Bool), Var: f.b.Temp(core.I64), Lo: integer(0), Hi: library.Len(f.b, ordered)}
			all.Body = f.b.Expr(func() core.Operand {
				return f.library.Has(f.b, table, f.b.Index(ordered, all.Var, "", nowhere), nowhere)
			})
			f.b.Emit(all)
			return all.Dst
		})
	}
	return ordered
}

var numberOrderPrim, textOrderPrim = tableOrder(hashNumber), tableOrder(hashText)

// tableOrder fills a table by linear probing. It starts at 8 places, and doubles before a write that finds it 70% full.
func tableOrder(hash func(value.Value) int64) *core.Prim {
	return prim("the order of keys", func(keys value.Value) value.Value {
		table := make([]*value.Value, 8)
		place := func(key *value.Value) {
			i := int(hash(*key) % int64(len(table)))
			for table[i] != nil {
				i = (i + 1) % len(table)
			}
			table[i] = key
		}
		held := func() []*value.Value {
			return slices.DeleteFunc(table, func(key *value.Value) bool { return key == nil })
		}
		for count := range keys.Items() {
			if places := len(table); count*10 >= places*7 {
				earlier := held()
				table = make([]*value.Value, 2*places)
				for _, key := range earlier {
					place(key)
				}
			}
			place(&keys.Items()[count])
		}
		var ordered []value.Value
		for _, key := range held() {
			ordered = append(ordered, *key)
		}
		return value.Of(ordered...)
	})
}

// wellFormedSlotMap keeps a SlotMap's items, and makes its other fields agree with them.
func wellFormedSlotMap(v value.Value) value.Value {
	const mostGenerations = 1 << 32
	fields := append(slices.Clone(v.Items()), make([]value.Value, 4)...)
	items := fields[0].Items()
	generations, unlisted := make([]value.Value, len(items)), map[int64]bool{}
	copy(generations, fields[1].Items())
	candidates := slices.Clone(fields[2].Items())
	for i, item := range items {
		least := int64(0)
		if item.N == core.None {
			least, unlisted[int64(i)], candidates = 1, true, append(candidates, value.Int(int64(i)))
		}
		generations[i].N = min(max(generations[i].N, least), mostGenerations)
	}
	var free []value.Value
	for _, slot := range candidates {
		if unlisted[slot.N] {
			free, unlisted[slot.N] = append(free, slot), false
		}
	}
	return value.Of(fields[0], value.Of(generations...), value.Of(free...), value.Int(int64(len(items)-len(free))))
}
