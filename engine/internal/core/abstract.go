package core

import (
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// An Abstract describes a library type, such as a map or a date, of whose
// representation only some values are well formed: those that Make gives. The
// fuzzer draws and shrinks Parts, and a literal is written in terms of them.
type Abstract struct {
	// Parts is what a value is made from, such as a sequence of pairs for a map.
	Parts *Type
	// Make builds a well-formed value from any value of Parts.
	Make func(parts value.Value) value.Value
	// Split gives parts from which Make builds v again. It must accept a value
	// that isn't well formed too, since a prover's model may be one.
	Split func(v value.Value) value.Value
	// Open and Close stand around the literal of the parts: `fromList(` and `)`.
	Open, Close string
	// Format and Parse, if set, replace that spelling, as for the decimal `1.50m`.
	// Parse reads a literal from the start of text, and gives its length in bytes or 0.
	Format func(v value.Value) string
	Parse  func(text string) (v value.Value, length int)
}

// Size is what a value that is no integer stands for in a Measure: the length
// of a string in bytes, that of a sequence or array, and for a record or a sum
// the count of the variants and sequence elements in it. Counting stops past limit.
func Size(t *Type, v value.Value, limit int64) int64 {
	switch t.Kind {
	case KindString:
		return int64(len(v.Text()))
	case KindSeq, KindArray:
		return int64(len(v.Items()))
	}
	var size int64
	var guard stack.Guard
	var count func(t *Type, v value.Value)
	count = func(t *Type, v value.Value) {
		switch t.Kind {
		case KindSum:
			size++
		case KindSeq:
			size += int64(len(v.Items()))
		case KindRecord:
		default:
			return
		}
		guard.Enter()
		for i, item := range v.Items() {
			if size > limit {
				break
			}
			count(t.Item(v, i), item)
		}
		guard.Leave()
	}
	count(t, v)
	return size
}
