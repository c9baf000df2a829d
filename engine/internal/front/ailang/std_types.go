package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// ambientTypes makes the types that need no import.
func ambientTypes() map[string]*namedType {
	a, e := &typ{kind: kindParam, name: "a"}, &typ{kind: kindParam, name: "e"}
	// The order of the constructors is that of core.OptionOf and core.ResultOf.
	option, result := &dataType{name: "Option", params: []*typ{a}}, &dataType{name: "Result", params: []*typ{a, e}}
	option.add("None")
	option.add("Some", a)
	result.add("Ok", a)
	result.add("Err", e)
	types := map[string]*namedType{}
	for _, data := range []*dataType{
		option, result,
		{name: "bytes", native: func([]*core.Type) *core.Type { return sequence("bytes", core.U8, "fromInts(", ")") }},
		{name: "Array", params: []*typ{a}, native: func(args []*core.Type) *core.Type { return sequence("Array", args[0], "#", "") }},
		{name: "Set", params: []*typ{a}, native: func(args []*core.Type) *core.Type { return table("Set", library.SetOf(args[0], "fromList(", ")")) }},
		{name: "Map", params: []*typ{a, e}, native: func(args []*core.Type) *core.Type {
			return table("Map", library.MapOf(args[0], args[1], "fromList(", ")"))
		}},
	} {
		types[data.name] = &namedType{params: data.params, typ: data.at(data.params)}
	}
	return types
}

// sequence is a type that is a list in all but its name and its literals.
func sequence(name string, elem *core.Type, open, closing string) *core.Type {
	same := func(v value.Value) value.Value { return v }
	return &core.Type{Kind: core.KindSeq, Name: name, Elem: elem, Abstract: &core.Abstract{Parts: core.SeqOf(elem), Make: same, Split: same, Open: open, Close: closing}}
}

// table gives a map or a set AILANG's rules: NaN is no key, and listings go by the keys' text.
func table(name string, t *core.Type) *core.Type {
	build := t.Abstract.Make
	t.Name = name
	t.Abstract.Make = func(parts value.Value) value.Value {
		return build(value.Of(slices.DeleteFunc(slices.Clone(parts.Items()), func(entry value.Value) bool {
			keyType, key := keyOf(t, entry)
			return !library.Equal(keyType, key, key)
		})...))
	}
	t.Abstract.Split = func(v value.Value) value.Value { return value.Of(sortedEntries(t, v.Items())...) }
	return t
}

func isTable(t *core.Type) bool { return t.Abstract != nil && (t.Name == "Map" || t.Name == "Set") }

func keyOf(table *core.Type, entry value.Value) (*core.Type, value.Value) {
	if table.Name == "Map" {
		return table.Elem.Fields[0].Type, entry.Items()[0]
	}
	return table.Elem, entry
}

// keyStyle writes keys for sorting. The two zeros are one key, so they have one text.
var keyStyle = &library.Style{False: "false", True: "true", Quote: quoteShown, Float: func(f float64, bits int) string {
	if f == 0 {
		return "0.0"
	}
	return showFloat(f, bits)
}}

func sortedEntries(table *core.Type, entries []value.Value) []value.Value {
	type keyed struct {
		text  string
		entry value.Value
	}
	sorted := make([]keyed, len(entries))
	for i, entry := range entries {
		t, key := keyOf(table, entry)
		if sorted[i] = (keyed{key.Text(), entry}); t.Kind != core.KindString {
			sorted[i].text = keyStyle.Text(t, key)
		}
	}
	slices.SortStableFunc(sorted, func(a, b keyed) int { return strings.Compare(a.text, b.text) })
	entries = make([]value.Value, len(sorted))
	for i, k := range sorted {
		entries[i] = k.entry
	}
	return entries
}

// inOrder is x with the entries of every map and set in it sorted, so that `==` doesn't see how they were built.
func (f *frame) inOrder(x core.Operand, at source.Span) core.Operand {
	t := x.TypeOf()
	return f.Apply(f.library.Prim("the order of keys", func(args []value.Value) value.Value {
		o := orderer{done: map[*value.Object]*value.Object{}}
		return o.order(t, args[0])
	}, t), t, at, x)
}

// An orderer sorts the tables in one value. Values share their parts, so it visits each once.
type orderer struct {
	done  map[*value.Object]*value.Object
	guard stack.Guard
}

func (o *orderer) order(t *core.Type, v value.Value) value.Value {
	if len(v.Items()) == 0 || t.Kind == core.KindFunc {
		return v
	}
	if isTable(t) || o.done[v.Ref] == nil {
		o.guard.Enter()
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = o.order(t.Item(v, i), item)
		}
		if o.guard.Leave(); isTable(t) {
			return value.Of(sortedEntries(t, items)...)
		}
		o.done[v.Ref] = &value.Object{Items: items}
	}
	return value.Value{N: v.N, Ref: o.done[v.Ref]}
}

func isNoKey(t *core.Type) bool { return t.Kind == core.KindSeq || t.Kind == core.KindFunc }

// alwaysKey reports whether every value of type t may be a key.
func alwaysKey(t *core.Type) bool {
	return !t.Contains(func(part *core.Type) bool {
		return isNoKey(part) || part.Kind == core.KindFloat || part.Kind == core.KindOpaque
	})
}

func isKey(u *use) operand {
	if u.args[0].TypeOf().Contains(isNoKey) {
		return core.False
	}
	return u.Op(core.OpEq, core.Bool, u.at, u.args[0], u.args[0])
}

// withKey is emit for a function whose second argument is a key. No run gets here with one that can't be compared.
func withKey(emit func(u *use, table *core.Var, key operand) operand) emitter {
	return func(u *use) operand {
		if u.args[1].TypeOf().Contains(isNoKey) {
			return u.unreached(u.result)
		}
		return emit(u, u.Copy(u.args[0]), u.args[1])
	}
}

func emptySequence(u *use) operand { return core.Const{Type: u.result} }

func sameValue(u *use) operand { return u.args[0] }

// tableNatives serve std/map and std/set.
var tableNatives = map[string]emitter{
	"empty": emptySequence, "entries": sameValue, "ofEntries": sameValue, "isKey": isKey, "size": operation(core.OpLen),
	"sorted": func(u *use) operand {
		t := u.args[0].TypeOf()
		sorted := u.Apply(u.library.Prim("a listing", func(args []value.Value) value.Value { return t.Abstract.Split(args[0]) }, t), u.result, u.at, u.args[0])
		library.Rearranged(u.Builder, sorted, u.args[0])
		return sorted
	},
	"member": withKey(func(u *use, table *core.Var, key operand) operand { return u.library.Has(u.Builder, table, key, u.at) }),
	"lookup": withKey(func(u *use, m *core.Var, key operand) operand { return u.library.Lookup(u.Builder, m, key, u.at) }),
	"insert": withKey(func(u *use, table *core.Var, key operand) operand {
		if table.Type.Name == "Map" {
			u.library.Put(u.Builder, table, key, u.args[2], u.at)
		} else {
			u.library.Add(u.Builder, table, key, u.at)
		}
		return table
	}),
	"remove": withKey(func(u *use, table *core.Var, key operand) operand {
		u.library.Remove(u.Builder, table, key, u.at)
		return table
	}),
}

var arrayNatives = map[string]emitter{
	"empty": emptySequence, "fromList": sameValue, "toList": sameValue, "make": operation(core.OpFill), "append": operation(core.OpAppend),
	"set": func(u *use) operand {
		changed := u.Copy(u.args[0])
		u.Emit(&core.Store{Var: changed, Path: []core.Step{{Index: u.args[1]}}, Value: u.args[2]})
		return changed
	},
}
