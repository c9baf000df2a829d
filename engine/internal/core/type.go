package core

import (
	"math"
	"slices"
	"unicode/utf16"

	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A Kind is the shape of a type.
type Kind uint8

// The kinds.
const (
	KindUnit Kind = iota
	KindBool
	KindInt     // Bits, Signed
	KindFloat   // Bits
	KindString  // Encoding
	KindSeq     // Elem. A value: a copy never sees writes to the original.
	KindArray   // Elem. A reference to storage of fixed length: copies share writes.
	KindRecord  // Fields. A struct, a record or, with unnamed fields, a tuple. A value.
	KindSum     // Variants. May be recursive.
	KindFunc    // Params, Result
	KindChannel // Elem. A reference.
	// KindOpaque is a type parameter in the instance of a generic function that
	// is itself verified. It runs as an integer or as value.OpaqueNaN, and the prover assumes nothing of it.
	KindOpaque
)

// An Encoding says which bytes a string type may hold.
type Encoding uint8

// The encodings.
const (
	UTF8     Encoding = iota // UTF-8. A stray byte from outside the program is stored by value.EscapeBytes
	RawBytes                 // any bytes
	UTF16                    // units, stored by value.ToUnits
)

// A Type describes values. Types form a graph, with cycles where they are
// recursive. Compare them with Identical.
type Type struct {
	Kind     Kind
	Name     string // as the reader writes it in a literal, such as "Slot"; empty if structural
	Bits     int
	Signed   bool
	Encoding Encoding
	Elem     *Type
	Fields   []Field
	Variants []Variant
	Params   []*Type
	Result   *Type
	// Pure is set on a function type whose values have no effects. Identical ignores it.
	Pure bool
	// Newtype is set on a named copy of another type, whose literals are written Name(value).
	// It takes the same operations as its base, and OpMove converts either way.
	Newtype bool
	// Refinement, if set on a newtype, is a pure function from the base to bool
	// that every value satisfies. The front end checks it at each construction;
	// the fuzzer and the prover rely on it.
	Refinement *Func
	// Transparent is set on a sum whose variants each hold one value, and whose
	// literals are that value alone: an interface, as the sum of its implementations.
	Transparent bool
	// Cell is set on an array of exactly one element: an object, or any other
	// reference to one value. Its literal is that of its content.
	Cell bool
	// Abstract is set on a library type whose representation has ill-formed values.
	Abstract *Abstract
}

// A Field is a part of a record or of a variant's payload.
type Field struct {
	Name string // empty in a tuple
	Type *Type
}

// A Variant is one case of a sum.
type Variant struct {
	Name   string
	Fields []Field
}

// The scalar types.
var (
	Unit    = &Type{Kind: KindUnit}
	Bool    = &Type{Kind: KindBool}
	I8      = &Type{Kind: KindInt, Bits: 8, Signed: true}
	I16     = &Type{Kind: KindInt, Bits: 16, Signed: true}
	I32     = &Type{Kind: KindInt, Bits: 32, Signed: true}
	I64     = &Type{Kind: KindInt, Bits: 64, Signed: true}
	U8      = &Type{Kind: KindInt, Bits: 8}
	U16     = &Type{Kind: KindInt, Bits: 16}
	U32     = &Type{Kind: KindInt, Bits: 32}
	U64     = &Type{Kind: KindInt, Bits: 64}
	F32     = &Type{Kind: KindFloat, Bits: 32}
	F64     = &Type{Kind: KindFloat, Bits: 64}
	Text    = &Type{Kind: KindString, Encoding: UTF8}
	Bytes   = &Type{Kind: KindString, Encoding: RawBytes}
	Units16 = &Type{Kind: KindString, Encoding: UTF16}
)

// SeqOf is the type of sequences of elem.
func SeqOf(elem *Type) *Type { return &Type{Kind: KindSeq, Elem: elem} }

// ArrayOf is the type of by-reference arrays of elem.
func ArrayOf(elem *Type) *Type { return &Type{Kind: KindArray, Elem: elem} }

// CellOf is the type of references to one value of type content.
func CellOf(content *Type) *Type { return &Type{Kind: KindArray, Elem: content, Cell: true} }

// ChannelOf is the type of channels that carry elem.
func ChannelOf(elem *Type) *Type { return &Type{Kind: KindChannel, Elem: elem} }

// FuncOf is the type of function values.
func FuncOf(params []*Type, result *Type) *Type {
	return &Type{Kind: KindFunc, Params: params, Result: result}
}

// Variant indexes in the types that OptionOf and ResultOf make. The variant
// that a simplest counterexample should prefer comes first.
const (
	None, Some = 0, 1
	Ok, Err    = 0, 1
)

// OptionOf is the built-in Option of elem.
func OptionOf(elem *Type) *Type {
	return &Type{Kind: KindSum, Variants: []Variant{{Name: "None"}, {"Some", []Field{{"value", elem}}}}}
}

// ResultOf is the built-in Result.
func ResultOf(ok, err *Type) *Type {
	return &Type{Kind: KindSum, Variants: []Variant{{"Ok", []Field{{"value", ok}}}, {"Err", []Field{{"error", err}}}}}
}

// Min is the least value of an integer type.
func (t *Type) Min() int64 {
	if t.Signed {
		return math.MinInt64 >> (64 - t.Bits)
	}
	return 0
}

// Max is the greatest value of an integer type.
func (t *Type) Max() uint64 {
	if t.Signed {
		return math.MaxInt64 >> (64 - t.Bits)
	}
	return math.MaxUint64 >> (64 - t.Bits)
}

// Encode makes a value of a string type from text that came from outside.
func (t *Type) Encode(text string) value.Value {
	switch t.Encoding {
	case UTF8:
		text = value.EscapeBytes(text)
	case UTF16:
		text = value.ToUnits(utf16.Encode([]rune(text)))
	}
	return value.String(text)
}

// Decode is the text that a value of a string type prints as.
func (t *Type) Decode(v value.Value) string {
	switch t.Encoding {
	case UTF8:
		return value.UnescapeBytes(v.Text())
	case UTF16:
		return string(utf16.Decode(value.Units(v.Text())))
	}
	return v.Text()
}

// Parts lists the types directly inside t.
func (t *Type) Parts() []*Type {
	var parts []*Type
	if t.Elem != nil {
		parts = append(parts, t.Elem)
	}
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	for _, v := range t.Variants {
		for _, f := range v.Fields {
			parts = append(parts, f.Type)
		}
	}
	if t.Kind == KindFunc {
		parts = append(append(parts, t.Params...), t.Result)
	}
	return parts
}

// Item is the type of item i of v, a value of type t. A function must be a constant one.
func (t *Type) Item(v value.Value, i int) *Type {
	switch t.Kind {
	case KindRecord:
		return t.Fields[i].Type
	case KindSum:
		return t.Variants[v.N].Fields[i].Type
	case KindFunc:
		return t.Result
	}
	return t.Elem
}

// Contains reports whether t or any type inside it passes the test.
func (t *Type) Contains(test func(*Type) bool) bool {
	if test(t) {
		return true
	}
	queue := t.Parts()
	if len(queue) == 0 {
		return false
	}
	for seen := (map[*Type]bool{t: true}); len(queue) > 0; queue = queue[1:] {
		if part := queue[0]; !seen[part] {
			if seen[part] = true; test(part) {
				return true
			}
			queue = append(queue, part.Parts()...)
		}
	}
	return false
}

// Identical reports whether values of a and b are stored and computed with
// alike. Names and refinements don't count: telling those apart is a front end's job.
func Identical(a, b *Type) bool { return alike(a, b, sameHead) }

// SameType is Identical for types whose names agree too, so that a value of one
// may stand where one of the other does.
func SameType(a, b *Type) bool {
	sameName := func(x, y Field) bool { return x.Name == y.Name }
	return alike(a, b, func(x, y *Type) bool {
		return sameHead(x, y) && x.Name == y.Name && x.Refinement == y.Refinement && slices.EqualFunc(x.Fields, y.Fields, sameName) &&
			slices.EqualFunc(x.Variants, y.Variants, func(v, w Variant) bool { return v.Name == w.Name }) &&
			(x.Kind != KindOpaque || x == y)
	})
}

func alike(a, b *Type, sameHead func(a, b *Type) bool) bool {
	if a == b {
		return true
	}
	if !sameHead(a, b) {
		return false
	}
	seen := map[[2]*Type]bool{}
	for queue := [][2]*Type{{a, b}}; len(queue) > 0; queue = queue[1:] {
		x, y := queue[0][0], queue[0][1]
		if x == y || seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		xs, ys := x.Parts(), y.Parts()
		if !sameHead(x, y) || len(xs) != len(ys) {
			return false
		}
		for i := range xs {
			queue = append(queue, [2]*Type{xs[i], ys[i]})
		}
	}
	return true
}

func sameHead(a, b *Type) bool {
	if a.Kind != b.Kind || a.Bits != b.Bits || a.Signed != b.Signed || a.Encoding != b.Encoding || a.Cell != b.Cell || len(a.Variants) != len(b.Variants) {
		return false
	}
	for i := range a.Variants {
		if len(a.Variants[i].Fields) != len(b.Variants[i].Fields) {
			return false
		}
	}
	return true
}
