package memo

import (
	"encoding/binary"
	"reflect"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A writer spells out a graph of the core as a key. It goes by reflection, so a
// statement or a field that the core gains is in the key with no change here.
//
// A pointer is written as the order in which it was first met, and what it points
// to follows later. Every list is written with its length, so that different code
// can't give the same bytes.
type writer struct {
	*index
	key     []byte
	met     map[any]int
	pending []reflect.Value
	// inline has functions and types written in full, and not as the ids of their own keys.
	inline bool
	goCode bool // whether a primitive, or other code written in Go, was met
}

// positional are the fields of a function that depend on what else is in the program.
var positional = map[string]bool{"Index": true, "Imported": true}

var (
	spanType = reflect.TypeFor[source.Span]()
	funcType = reflect.TypeFor[core.Func]()
	// funcFields are the indexes of the other fields.
	funcFields = func() (indexes []int) {
		for field := range funcType.Fields() {
			if !positional[field.Name] {
				indexes = append(indexes, field.Index[0])
			}
		}
		return indexes
	}()
)

func (x *index) newWriter(kind byte) *writer {
	return &writer{index: x, key: append(make([]byte, 0, 64), kind), met: map[any]int{}}
}

func (w *writer) ints(ns ...int) {
	for _, n := range ns {
		w.key = binary.AppendVarint(w.key, int64(n))
	}
}

func (w *writer) flag(b bool) {
	if b {
		w.key = append(w.key, 1)
	} else {
		w.key = append(w.key, 0)
	}
}

func (w *writer) text(text string) {
	w.ints(len(text))
	w.key = append(w.key, text...)
}

// meet numbers a pointer, and queues what it points to if it is new.
func (w *writer) meet(pointer any) int {
	number, met := w.met[pointer]
	if !met {
		number = len(w.met)
		w.met[pointer], w.pending = number, append(w.pending, reflect.ValueOf(pointer).Elem())
	}
	return number
}

// drain writes all that has been met, and all that it leads to.
func (w *writer) drain() {
	for i := 0; i < len(w.pending); i++ {
		w.value(w.pending[i])
	}
}

func (w *writer) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		w.flag(v.Bool())
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		w.key = binary.AppendVarint(w.key, v.Int())
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		w.key = binary.AppendUvarint(w.key, v.Uint())
	case reflect.String:
		w.text(v.String())
	case reflect.Slice, reflect.Array:
		w.ints(v.Len())
		for i := range v.Len() {
			w.value(v.Index(i))
		}
	case reflect.Struct:
		w.structure(v)
	case reflect.Interface:
		if w.flag(v.IsNil()); !v.IsNil() {
			w.ints(w.kindID(v.Elem().Type()))
			w.value(v.Elem())
		}
	case reflect.Pointer:
		if w.flag(v.IsNil()); !v.IsNil() {
			w.pointer(v.Interface())
		}
	case reflect.Func:
		w.flag(v.IsNil())
		w.goCode = w.goCode || !v.IsNil()
	default:
		panic("memo: a " + v.Type().String() + " can't be part of a key")
	}
}

func (w *writer) structure(v reflect.Value) {
	switch v.Type() {
	case spanType:
		w.span(source.Span{Start: int(v.Field(0).Int()), End: int(v.Field(1).Int())})
	case funcType:
		for _, i := range funcFields {
			w.value(v.Field(i))
		}
	default:
		for i := range v.NumField() {
			w.value(v.Field(i))
		}
	}
}

func (w *writer) pointer(pointer any) {
	switch p := pointer.(type) {
	case *core.Type:
		if !w.inline {
			w.ints(w.typeID(p))
			return
		}
	case *core.Func:
		// One that has no key yet is in this group, or is needed in some way other than by a call.
		known, isKnown := w.known[p]
		if w.flag(isKnown && !w.inline); isKnown && !w.inline {
			w.ints(known.group, known.place)
			w.goCode = w.goCode || p.Role == core.RoleLibrary
			return
		}
	}
	w.ints(w.meet(pointer))
}

// span writes a place within its block. One that is in none is written with its line, and so can't move.
func (w *writer) span(s source.Span) {
	if w.flag(s.IsZero()); s.IsZero() {
		return
	}
	if b := w.layout.holder(s.Start); b != nil && s.End <= b.End {
		w.ints(b.id, s.Start-b.Start, s.End-s.Start)
		return
	}
	file := w.layout.files.File(s.Start)
	at := file.Position(s.Start)
	w.ints(0, at.Line, at.Column)
	w.text(file.Path)
	w.text(file.Slice(s))
}
