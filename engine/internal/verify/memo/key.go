package memo

import "github.com/proviso-verify/proviso/engine/internal/core"

// Keys finds the entries of one program's groups.
type Keys[V any] struct {
	*Layout
	store *Store[V]
	index
}

// An index holds the ids that a program's keys are made of.
type index struct {
	identify    func(key []byte) int
	context     int
	rest        int
	known       map[*core.Func][2]int // the id of its group, and its place there
	types       map[*core.Type]int
	refining    map[*core.Func]int // the place of each refinement, and of what it calls, in their joint key
	refinements int
}

// The first byte of a key says what it is the key of.
const (
	ofText = iota
	ofType
	ofFuncs
)

// Keys starts on a program. Only programs with the same context share entries.
func (s *Store[V]) Keys(program *core.Program, context string) *Keys[V] {
	s.age()
	ofString := func(text string) int { return s.entry(append([]byte{ofText}, text...)).id }
	k := &Keys[V]{Layout: newLayout(program, ofString), store: s}
	k.index = index{
		identify: func(key []byte) int { return s.entry(key).id },
		context:  ofString(context), rest: ofString(k.Layout.rest()),
		known: map[*core.Func][2]int{}, types: map[*core.Type]int{},
	}
	k.identifyRefinements(program, k.Layout)
	return k
}

// Of is the entry of a group, all of whose callees have been asked about.
// Groups that differ in their flags don't share one.
func (k *Keys[V]) Of(group []*core.Func, flags []bool) *Entry[V] {
	w := k.newWriter(k.Layout, group)
	for i, f := range group {
		w.flags(flags[i])
		w.function(f)
	}
	entry := k.store.entry(w.key)
	for i, f := range group {
		k.known[f] = [2]int{entry.id, i}
	}
	return entry
}

// identifyRefinements gives one id to all the code that refines types. That code
// is outside the call graph, and may use the very types that it refines.
func (x *index) identifyRefinements(program *core.Program, layout *Layout) {
	var funcs []*core.Func
	x.refining = map[*core.Func]int{}
	add := func(f *core.Func) {
		if _, seen := x.refining[f]; !seen {
			x.refining[f], funcs = len(funcs), append(funcs, f)
		}
	}
	for _, f := range program.Refinements {
		add(f)
	}
	for i := 0; i < len(funcs); i++ {
		if funcs[i].Broken == "" {
			for _, callee := range funcs[i].References() {
				add(callee)
			}
		}
	}
	w := x.newWriter(layout, funcs)
	for _, f := range funcs {
		if f.Broken == "" {
			w.function(f)
		}
	}
	x.refinements = x.identify(w.key)
	// The types met so far were written without that id.
	clear(x.types)
}

// typeID identifies a type with everything inside it.
func (x *index) typeID(root *core.Type) int {
	if id, known := x.types[root]; known {
		return id
	}
	w := &writer{key: []byte{ofType}}
	places, queue := map[*core.Type]int{root: 0}, []*core.Type{root}
	for ; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		w.typeHead(t)
		if w.flags(t.Refinement != nil); t.Refinement != nil {
			w.ints(x.refinements, x.refining[t.Refinement])
		}
		for _, part := range t.Parts() {
			if _, seen := places[part]; !seen {
				places[part], queue = len(places), append(queue, part)
			}
			w.ints(places[part])
		}
	}
	x.types[root] = x.identify(w.key)
	return x.types[root]
}
