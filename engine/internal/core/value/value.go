// Package value is how a running program's data is stored. A Value carries no
// type: the typed core says how to read it.
package value

import "math"

// A Value is one datum. The zero Value is unit, false, 0, 0.0, "" and the empty sequence.
//
//	bool      N is 0 or 1
//	integer   N is the number; a u64 keeps its bits
//	float     N is the IEEE bits of a float64, for an f32 too
//	string    Ref.Text
//	sequence  Ref.Items; an array is the same, and its Ref is its identity
//	record    Ref.Items, one for each field
//	sum       N is the variant's index, Ref.Items its payload
//	function  N is the function's index and Ref.Items what it captured, or see ConstantFunc
//	channel   Ref.State, which belongs to the machine
type Value struct {
	N   int64
	Ref *Object
}

// An Object is the part of a value that doesn't fit in a register.
type Object struct {
	Text  string
	Items []Value
	State any
	// Owned is set by the machine while one variable alone holds the object,
	// which may then be written in place. Nothing else ever writes to an object.
	Owned bool
	// Mark belongs to the machine's count of memory.
	Mark uint32
}

// ConstantFunc is the N of a function value that ignores its arguments and
// returns Ref.Items[0]. One that returns its argument i has N = ConstantFunc-1-i.
// The fuzzer offers these for parameters of function type.
const ConstantFunc = -1

// Int makes an integer.
func Int(n int64) Value { return Value{N: n} }

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Value{N: 1}
	}
	return Value{}
}

// Float makes a float.
func Float(f float64) Value { return Value{N: int64(math.Float64bits(f))} }

// String makes a string of the given bytes.
func String(text string) Value { return Value{Ref: &Object{Text: text}} }

// Of makes a sequence, array or record. It keeps the slice.
func Of(items ...Value) Value { return Value{Ref: &Object{Items: items}} }

// Variant makes a value of a sum type. It keeps the slice.
func Variant(index int, payload ...Value) Value {
	if len(payload) == 0 {
		return Value{N: int64(index)}
	}
	return Value{N: int64(index), Ref: &Object{Items: payload}}
}

// Bool reads a boolean.
func (v Value) Bool() bool { return v.N != 0 }

// Float reads a float.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.N)) }

// Text reads a string's bytes.
func (v Value) Text() string {
	if v.Ref == nil {
		return ""
	}
	return v.Ref.Text
}

// Items reads the elements, fields or payload. The caller must not change them.
func (v Value) Items() []Value {
	if v.Ref == nil {
		return nil
	}
	return v.Ref.Items
}

// A type parameter runs as an integer, but may stand for a float. Two of its
// values are the floats for which == is not identity; the rest are whole numbers.
const (
	OpaqueNaN          = 0x7FF8 << 48
	OpaqueNegativeZero = math.MinInt64
)

// OpaqueEqual is == on values of a type parameter.
func OpaqueEqual(x, y Value) bool {
	isZero := func(v Value) bool { return v.N == 0 || v.N == OpaqueNegativeZero }
	return x.N == y.N && x.N != OpaqueNaN || isZero(x) && isZero(y)
}

// Ordinal numbers the floats in order, with both zeros at 0.
func Ordinal(f float64) int64 {
	n := int64(math.Float64bits(f) & math.MaxInt64)
	if math.Signbit(f) {
		return -n
	}
	return n
}
