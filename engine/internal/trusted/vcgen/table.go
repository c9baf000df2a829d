package vcgen

import (
	"cmp"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// This file has the search for a key in a table, which is a map or a set: see MeansPosition and MeansWritten.

// position is where table holds key.
func (x *executor) position(table, key Leaf) term {
	if found := x.spelledOut(table, key); found != nil {
		return found
	}
	if !x.formula && len(x.writes) > 0 {
		x.assume(x.readBack(table, key))
	}
	return x.searched(table, key)
}

// keyWritten names the result of a primitive with MeansWritten. No program can use it.
const keyWritten = "key written"

// IsWrite reports whether t is whether a write has had its effect.
func IsWrite(t *logic.Term) bool { return t.Op == logic.OpApp && t.Symbol.Name == keyWritten }

// IsSearch reports whether t is the position of a key. Its arguments are the table, and then the leaves of the key.
func IsSearch(t *logic.Term) bool { return t.Op == logic.OpApp && t.Symbol.Name == core.SearchName }

// searched names the position of key in table.
func (x *executor) searched(table, key Leaf) term {
	return x.held(core.I64, x.resultOf(core.MeansPosition, core.SearchName, Origin{}, core.I64, []Leaf{table, key}))
}

// readBack is the claim that a search finds what the writes to the table have left for its key.
func (x *executor) readBack(table, key Leaf) term {
	b, r := x.b, &reader{executor: x, table: table.Type, key: key, read: map[term]reading{}}
	earlier := r.through(table.Term)
	if earlier.provided.IsTrue() {
		return earlier.provided
	}
	now := r.at(table.Term, x.searched(table, key))
	same := b.Eq(now.found, earlier.found)
	if earlier.value != nil {
		same = b.And(same, b.Implies(now.found, b.Eq(now.value, earlier.value)))
	}
	return b.Implies(earlier.provided, same)
}

// spelledOut is the position of key among items, or nil unless their number is known, and small.
func (x *executor) spelledOut(items, key Leaf) term {
	const most = 1024
	length, known := x.b.Length(items.Term).Const()
	count, small := length.Int64()
	if !known || !small || count > most {
		return nil
	}
	t, found := items.Type.Elem, x.b.Int(-1)
	isEntry := !core.Identical(t, key.Type)
	for i := count - 1; i >= 0; i-- {
		item := x.unboxed(t, x.b.Element(items.Term, x.b.Int(i)))
		if isEntry {
			item = x.Field(t, item, 0, 0)
		}
		found = x.b.Ite(x.equal(key.Type, item, key.Term, 0), x.b.Int(i), found)
	}
	return found
}

// A reading is whether a search finds its key and, if so, the value there. It is right where provided holds.
// It has no value if that is of a set, or surely finds nothing.
type reading struct{ provided, found, value term }

// A write made a table from the one before it. Where holds is true, it left found and value to be read at key.
type write struct {
	before, holds term
	key           Leaf
	found, value  term
}

// written names the result of a primitive with MeansWritten, and keeps what that says.
func (x *executor) written(s *core.Apply, args []Leaf) term {
	before, after, holds := args[0].Term, args[1].Term, x.resultOf(s.Prim, keyWritten, Origin{}, core.Bool, args)
	w := write{before: before, holds: holds, key: args[2], found: args[3].Term}
	if len(args) > 4 {
		w.value = args[4].Term
	}
	if x.writes == nil {
		x.writes = map[term]write{}
	}
	// Going only to older terms, a reader can't go round for ever.
	if before.ID < after.ID {
		x.writes[after] = w
	}
	if x.layoutOf(x.vc.Func).loops || len(x.vc.Loops) > 0 {
		x.readBackAll(args[0], args[1], w.key.Type)
	}
	return holds
}

// readBackAll states the laws of a write for every key. An invariant that is guessed may speak of one that the program never looks for.
func (x *executor) readBackAll(before, after Leaf, keyType *core.Type) {
	b, sort := x.b, x.SortOf(keyType)
	if keyType.Kind == core.KindBool || sort.Record {
		return
	}
	var claims []term
	key := Leaf{Type: keyType, Term: x.Unknown("key", sort)}
	x.in(func(m *mode) { m.formula = true }, func() {
		claims = append(claims, x.readBack(after, key))
		for _, table := range []Leaf{before, after} {
			claims = append(claims, b.Lt(x.searched(table, key), b.Len(table.Term)))
		}
	})
	x.assumeLazily(b.Forall([]term{key.Term}, b.And(claims...)))
}

// A reader follows one key back through the writes to a table, as the theory of arrays reads over a write.
type reader struct {
	*executor
	table *core.Type
	key   Leaf
	read  map[term]reading
}

func (r *reader) at(table, position term) reading {
	known := reading{provided: r.b.Bool(true), found: r.b.Ge(position, r.b.Int(0))}
	if entry := r.table.Elem; !core.Identical(entry, r.key.Type) {
		known.value = r.Field(entry, r.b.Element(table, position), 0, 1)
	}
	return known
}

// through is the reading of the key at the last write to it, or else before all writes.
func (r *reader) through(table term) reading {
	known, isRead := r.read[table]
	if isRead {
		return known
	}
	r.guard.Enter()
	switch w, written := r.writes[table]; {
	case written && core.Identical(w.key.Type, r.key.Type): // a map and a set of pairs may be one term
		sameKey := r.equal(r.key.Type, r.key.Term, w.key.Term, 0)
		known = r.either(sameKey, func() reading { return reading{r.b.Bool(true), w.found, w.value} }, func() reading { return r.through(w.before) })
		known.provided = r.b.And(known.provided, w.holds)
	case table.Op == logic.OpIte:
		known = r.either(table.Args[0], func() reading { return r.through(table.Args[1]) }, func() reading { return r.through(table.Args[2]) })
	default:
		items := Leaf{Type: r.table, Term: table}
		found := r.spelledOut(items, r.key)
		if found == nil {
			found = r.searched(items, r.key)
		}
		known = r.at(table, found)
	}
	r.guard.Leave()
	r.read[table] = known
	return known
}

func (r *reader) either(cond term, then, otherwise func() reading) reading {
	switch {
	case cond.IsTrue():
		return then()
	case cond.IsFalse():
		return otherwise()
	}
	x, y := then(), otherwise()
	value := cmp.Or(x.value, y.value)
	if x.value != nil && y.value != nil {
		value = r.b.Ite(cond, x.value, y.value)
	}
	return reading{r.b.Ite(cond, x.provided, y.provided), r.b.Ite(cond, x.found, y.found), value}
}
