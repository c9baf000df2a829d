package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
)

type kind uint8

const (
	kindVar     kind = iota // not known yet
	kindInvalid             // the type of something broken; it fits anywhere, and breaks its users
	kindParam               // a declared type parameter, which fits only itself
	kindUnit
	kindBool
	kindInt
	kindFloat
	kindString
	kindList
	kindTuple
	kindRecord
	kindFunc
	kindData
)

// A kindSet has a bit for each kind.
type kindSet uint16

const (
	anyKind    = ^kindSet(0)
	numbers    = kindSet(1<<kindInt | 1<<kindFloat)
	ordered    = numbers | 1<<kindString
	appendable = kindSet(1<<kindString | 1<<kindList)
	records    = kindSet(1 << kindRecord)
	// withFields takes in the types whose one constructor wraps a record.
	withFields = records | 1<<kindData
)

func (s kindSet) has(k kind) bool { return s&(1<<k) != 0 }

var kindNames = []struct {
	kind kind
	name string
}{{kindInt, "`int`"}, {kindFloat, "`float`"}, {kindString, "`string`"}, {kindList, "a list"}, {kindRecord, "a record"}}

func (s kindSet) String() string {
	var names []string
	for _, k := range kindNames {
		if s.has(k.kind) {
			names = append(names, k.name)
		}
	}
	return strings.Join(names, " or ")
}

// A typ is a type as inference sees it.
//
// A variable carries what is known of it so far, after Ohori's kinded variables:
// the kinds that it may turn out to have and, in labels and args, the fields that
// it must have. So `l.qty` and `a + b` can be checked before their operands' types are known.
type typ struct {
	kind    kind
	name    string   // of a parameter; for kindInvalid, the reason
	args    []*typ   // a function's end with its result
	labels  []string // sorted, one for each of args
	written []ident  // a record's labels, as they were written
	data    *dataType
	effects *effects
	ground  bool // known to hold no variable, parameter or effect variable

	link    *typ // what a variable stands for
	allowed kindSet
	level   int // how many generic lets are around the place that owns the variable
}

var (
	unitType   = &typ{kind: kindUnit, ground: true}
	boolType   = &typ{kind: kindBool, ground: true}
	intType    = &typ{kind: kindInt, ground: true}
	floatType  = &typ{kind: kindFloat, ground: true}
	stringType = &typ{kind: kindString, ground: true}

	scalars = map[string]*typ{"unit": unitType, "bool": boolType, "int": intType, "float": floatType, "string": stringType}
)

func invalidType(reason string) *typ { return &typ{kind: kindInvalid, name: reason, ground: true} }

func listOf(elem *typ) *typ { return &typ{kind: kindList, args: []*typ{elem}} }

func funcOf(params []*typ, result *typ, e *effects) *typ {
	return &typ{kind: kindFunc, args: append(slices.Clip(params), result), effects: e}
}

// recordOf makes a record type from distinct labels in any order.
func recordOf(labels []ident, types []*typ) *typ {
	order := make([]int, len(labels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return strings.Compare(labels[i].text, labels[j].text) })
	t := &typ{kind: kindRecord, written: labels}
	for _, i := range order {
		t.labels, t.args = append(t.labels, labels[i].text), append(t.args, types[i])
	}
	return t
}

func (t *typ) params() []*typ { return t.args[:len(t.args)-1] }
func (t *typ) result() *typ   { return t.args[len(t.args)-1] }

// field is the type of the field with that label, or nil.
func (t *typ) field(label string) *typ {
	if i, found := slices.BinarySearch(t.labels, label); found {
		return t.args[i]
	}
	return nil
}

// resolve follows the links from a variable.
func (t *typ) resolve() *typ {
	end := t
	for end.link != nil {
		end = end.link
	}
	for t.link != nil {
		next := t.link
		t.link = end
		t = next
	}
	return end
}

// defaultKind is what a variable is taken to be when nothing decides.
func (t *typ) defaultKind() kind {
	for _, k := range []kind{kindUnit, kindInt, kindString} {
		if t.allowed.has(k) {
			return k
		}
	}
	return kindRecord
}

// A dataType is a declared type with constructors.
type dataType struct {
	name         string
	params       []*typ
	constructors []*constructor
	family       []check.Case
	module       *module // nil for an ambient type
	exported     bool
	// native, if set, makes the core type of a type whose constructors are hidden, such as Map.
	native func(args []*core.Type) *core.Type
}

type constructor struct {
	of     *dataType
	index  int
	name   string
	fields []*typ
	decl   constructorDecl
}

func (d *dataType) add(name string, fields ...*typ) *constructor {
	k := &constructor{of: d, index: len(d.constructors), name: name, fields: fields}
	d.constructors, d.family = append(d.constructors, k), append(d.family, check.Case{Name: name, Arity: len(fields)})
	return k
}

func (d *dataType) constructor(name string) *constructor {
	if i := slices.IndexFunc(d.constructors, func(k *constructor) bool { return k.name == name }); i >= 0 {
		return d.constructors[i]
	}
	return nil
}

func (d *dataType) at(args []*typ) *typ { return &typ{kind: kindData, data: d, args: args} }

// describe names a type in a message.
func describe(t *typ) string {
	if t = t.resolve(); t.kind == kindVar && t.allowed != anyKind && t.labels == nil {
		return t.allowed.String()
	}
	return "`" + t.String() + "`"
}

func (t *typ) String() string {
	var w typeWriter
	w.write(t)
	return w.String()
}

// A typeWriter spells a type, cutting a long one short.
type typeWriter struct{ strings.Builder }

func (w *typeWriter) write(t *typ) {
	switch t = t.resolve(); t.kind {
	case kindVar, kindInvalid:
		if t.labels == nil {
			w.WriteString("_")
		} else {
			w.list("{", t.labels, t.args, ", …}")
		}
	case kindParam:
		w.WriteString(t.name)
	case kindList:
		w.list("[", nil, t.args, "]")
	case kindUnit, kindTuple:
		w.list("(", nil, t.args, ")")
	case kindRecord:
		w.list("{", t.labels, t.args, "}")
	case kindFunc:
		w.list("(", nil, t.params(), ")")
		if w.list(" -> ", nil, []*typ{t.result()}, ""); t.effects.any(false) {
			w.WriteString(" ! {" + strings.Join(t.effects.declared(), ", ") + "}")
		}
	case kindData:
		if w.WriteString(t.data.name); len(t.args) > 0 {
			w.list("[", nil, t.args, "]")
		}
	default:
		w.WriteString([...]string{kindBool: "bool", kindInt: "int", kindFloat: "float", kindString: "string"}[t.kind])
	}
}

func (w *typeWriter) list(opening string, labels []string, parts []*typ, closing string) {
	const longest = 80
	w.WriteString(opening)
	for i, part := range parts {
		if i > 0 {
			w.WriteString(", ")
		}
		if w.Len() > longest {
			w.WriteString("…")
			break
		}
		if labels != nil {
			w.WriteString(labels[i] + ": ")
		}
		w.write(part)
	}
	w.WriteString(closing)
}
