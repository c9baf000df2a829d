package memo

import (
	"reflect"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// Keys finds the entries of one program's groups.
type Keys[V any] struct {
	*Layout
	store *Store[V]
	index
}

// An index holds the ids that a program's keys are made of.
type index struct {
	identify func(key []byte) int
	layout   *Layout
	program  *core.Program
	context  int
	known    map[*core.Func]member
	types    map[*core.Type]int
	kinds    map[reflect.Type]int
}

// A member is a function as its callers' keys name it.
type member struct{ group, place int }

// The first byte of a key says what it is the key of.
const (
	ofText = iota
	ofType
	ofFuncs
	ofContext
)

// Keys starts on a program. Only programs with the same context, which is plain values, share entries.
func (s *Store[V]) Keys(program *core.Program, context ...any) *Keys[V] {
	k := &Keys[V]{store: s}
	k.index = index{
		identify: func(key []byte) int { return s.entry(key).id }, program: program,
		known: map[*core.Func]member{}, types: map[*core.Type]int{}, kinds: map[reflect.Type]int{},
	}
	w := k.newWriter(ofContext)
	w.value(reflect.ValueOf(context))
	k.context, k.Layout = k.index.identify(w.key), newLayout(program, k.textID)
	k.layout = k.Layout
	return k
}

// Of is the entry of a group, all of whose callees have been asked about.
// Groups that differ in their flags don't share one.
func (k *Keys[V]) Of(group []*core.Func, flags []bool) *Entry[V] {
	w, size := k.newWriter(ofFuncs), 0
	for _, f := range group {
		size += len(f.Vars)
	}
	// A variable usually comes with a statement or two, and they take some tens of bytes.
	w.key, w.met, w.pending = slices.Grow(w.key, 64*size), make(map[any]int, 3*size), make([]reflect.Value, 0, 3*size)
	w.ints(k.context, len(group))
	w.value(reflect.ValueOf(flags))
	for _, f := range group {
		w.meet(f)
	}
	w.drain()
	for _, f := range group {
		// Go code can't be looked into, and may have captured any of the file's declarations.
		if file := k.program.FileOf(f); w.goCode && file != nil {
			w.ints(k.restID(file))
		}
	}
	entry := k.store.entry(w.key)
	for i, f := range group {
		k.known[f] = member{entry.id, i}
	}
	return entry
}

func (x *index) textID(text string) int { return x.identify(append([]byte{ofText}, text...)) }

// kindID identifies a Go type, such as a kind of statement.
func (x *index) kindID(t reflect.Type) int {
	if x.kinds[t] == 0 {
		x.kinds[t] = x.textID(t.String())
	}
	return x.kinds[t]
}

// typeID identifies a type with everything inside it, the code of its refinements too.
func (x *index) typeID(t *core.Type) int {
	if x.types[t] == 0 {
		w := x.newWriter(ofType)
		w.inline = true
		w.meet(t)
		w.drain()
		x.types[t] = x.identify(w.key)
	}
	return x.types[t]
}
