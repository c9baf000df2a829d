// Package logic is the language of conditions: shared, immutable, sorted terms over unbounded
// integers, sequences, data types and heaps, with unknown functions and quantifiers.
//
// A Builder makes each distinct term once, so equal pointers mean equal terms. It refuses an
// ill-sorted term, and simplifies as it goes; every simplification is an identity under the meanings
// given at Op. A term's arguments are older than it is and have smaller IDs. Terms of different
// builders must not be mixed.
package logic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// An Op says what a term computes. Every operator is total.
type Op uint8

// The operators.
const (
	OpConst Op = iota // K
	OpApp             // Symbol(Args...)
	OpIte             // Args[1] if Args[0], else Args[2]; never a condition

	OpSum    // Coefs[0]*Args[0] + ... + K, by rising ID; an argument is a sum only if it is very wide
	OpMul    // Args[0] * Args[1]
	OpQuo    // Args[0] / Args[1] rounded toward zero; 0 if the divisor is 0
	OpFloor  // Args[0] / K rounded down; K > 0
	OpBitAnd // of two integers in two's complement, with as many bits as they need

	OpTrue
	OpFalse
	OpNonNeg // Args[0] >= 0
	OpZero   // Args[0] == 0
	OpEq     // Args[0] and Args[1], neither an integer nor a condition, are one value
	OpNot
	OpAnd
	OpOr

	OpForall  // Args[0] holds for all values of the variables Args[1:]
	OpVar     // the bound variable number K
	OpWitness // variable K in a counterexample to Args[0]: the least, where there is a least

	OpDefault   // one fixed value of Sort
	OpConstruct // the constructor Symbol holding Args
	OpSelect    // the field Symbol of Args[0]; the default if that has another constructor
	OpTag       // the index of the constructor of Args[0]
	OpSize      // the constructors and sequence elements in Args[0]; see Builder.Size

	OpList   // Args, in order
	OpCons   // Args[0], then the sequence Args[1]
	OpConcat // Args[0], then Args[1]
	OpFill   // Args[0] copies of Args[1]; none if that is negative
	OpUpdate // Args[0] with Args[2] at position Args[1], if it has that position
	OpSlice  // Args[0] from Args[1] up to Args[2]; empty unless those lie in order within it
	OpTail   // Args[0] without its first element, if it has one
	OpLen
	OpAt    // the element of Args[0] at Args[1]; the default if there is none
	OpCount // how often Args[1] occurs in Args[0]

	OpLoad  // what the heap Args[0] holds at the reference Args[1]
	OpStore // the heap Args[0], holding Args[2] at Args[1]
)

var opNames = strings.Fields("const app ite + * quo floor bitand true false nonneg zero = not and or forall var witness " +
	"default construct select tag size list cons concat fill update slice tail len at count load store")

func (op Op) String() string { return opNames[op] }

// A Term is an expression. Its fields must not be changed.
type Term struct {
	ID     int // dense, from 0, in order of creation
	Op     Op
	Sort   *Sort
	Args   []*Term
	Coefs  []num.Int
	K      num.Int
	Symbol *Symbol

	span     Interval
	negation *Term
	alone    [1]*Term // itself, as the summands of a sum
	free     uint64   // the bound variables that occur free in it, as a bit for each number
	height   uint8    // the greatest number of any variable in it
	choices  uint8    // the leaves of a small tree of ites over literals, else 0
	pieces   uint8    // of a short chain of conses and concatenations, else maxPieces
	born     int32    // of its youngest symbol
	hash     uint32
}

// IsBool reports whether t is a condition.
func (t *Term) IsBool() bool { return t.Sort == Bool }

// IsInt reports whether t is an integer.
func (t *Term) IsInt() bool { return t.Sort.Kind == KindInt }

// IsTrue reports whether t is the constant true.
func (t *Term) IsTrue() bool { return t.Op == OpTrue }

// IsFalse reports whether t is the constant false.
func (t *Term) IsFalse() bool { return t.Op == OpFalse }

// IsUnknown reports whether t is an unknown constant.
func (t *Term) IsUnknown() bool { return t.Op == OpApp && len(t.Args) == 0 }

// IsArithmetic reports whether t is a number that is worked out from other numbers, or a choice between two.
func (t *Term) IsArithmetic() bool { return t.Op <= OpFloor && t.Op != OpApp && t.IsInt() }

// Closed reports whether every bound variable in t has its quantifier in t.
func (t *Term) Closed() bool { return t.free == 0 }

// Quantified reports whether there is a bound variable anywhere in t.
func (t *Term) Quantified() bool { return t.height > 0 }

// Born is the moment of the youngest unknown in t.
func (t *Term) Born() int32 { return t.born }

// Const returns the value of an integer constant.
func (t *Term) Const() (num.Int, bool) {
	if t.Op != OpConst {
		return num.Int{}, false
	}
	return t.K, true
}

// Range returns an interval that holds every value of the integer t.
func (t *Term) Range() Interval { return t.span }

// maxPrinted bounds String: written out, a shared term can be exponentially long.
const maxPrinted = 2000

// String returns t in prefix form for debugging, cut short if it is long.
func (t *Term) String() string {
	var out strings.Builder
	t.write(&out)
	return out.String()
}

func (t *Term) write(out *strings.Builder) {
	name := t.Op.String()
	switch {
	case t.Op == OpConst:
		name = t.K.String()
	case t.Op == OpVar:
		name = "?" + t.K.String()
	case t.Op == OpWitness:
		name += strconv.Itoa(t.ID)
	case t.Symbol != nil:
		name = t.Symbol.Name
	}
	if len(t.Args) == 0 || t.Op == OpWitness {
		out.WriteString(name)
		return
	}
	out.WriteString("(" + name)
	for i, arg := range t.Args {
		if out.Len() > maxPrinted {
			out.WriteString(" ...")
			break
		}
		out.WriteByte(' ')
		if t.Op == OpSum && !t.Coefs[i].Is(1) {
			out.WriteString(t.Coefs[i].String() + "*")
		}
		arg.write(out)
	}
	if !t.K.IsZero() {
		out.WriteString(" " + t.K.String())
	}
	out.WriteByte(')')
}

// Walk visits each term under roots once, arguments first. It enters quantifiers.
func Walk(roots []*Term, visit func(*Term)) {
	var (
		seen  Table[bool]
		guard stack.Guard
		walk  func([]*Term)
	)
	walk = func(terms []*Term) {
		guard.Enter()
		for _, t := range terms {
			if done := seen.At(t); !*done {
				*done = true
				walk(t.Args)
				visit(t)
			}
		}
		guard.Leave()
	}
	walk(roots)
}

// Any reports whether t or a term inside it passes the test.
func Any(t *Term, test func(*Term) bool) (found bool) {
	Walk([]*Term{t}, func(part *Term) { found = found || test(part) })
	return found
}

// Contains reports whether t is one of parts, or has one inside it.
func (t *Term) Contains(parts ...*Term) bool {
	return Any(t, func(part *Term) bool { return slices.Contains(parts, part) })
}

const pageSize, bookSize = 16, 64 // in terms, and in pages

type (
	page[T any] = [pageSize]T
	book[T any] = [bookSize]*page[T]
)

// A Table holds a value for each term of one builder. It is faster than a map, and
// costs little when it covers few of the terms. The zero value is empty.
type Table[T any] struct{ books []*book[T] }

// At returns the place for t, which starts as the zero value and never moves.
func (table *Table[T]) At(t *Term) *T {
	if place := table.Find(t); place != nil {
		return place
	}
	return table.grow(uint(t.ID))
}

// Find is At, but may be nil if t has no value yet.
func (table *Table[T]) Find(t *Term) *T {
	id := uint(t.ID)
	if n := id / pageSize / bookSize; n < uint(len(table.books)) && table.books[n] != nil {
		if p := table.books[n][id/pageSize%bookSize]; p != nil {
			return &p[id%pageSize]
		}
	}
	return nil
}

func (table *Table[T]) grow(id uint) *T {
	n := int(id / pageSize / bookSize)
	if missing := n + 1 - len(table.books); missing > 0 {
		table.books = append(table.books, make([]*book[T], missing)...)
	}
	if table.books[n] == nil {
		table.books[n] = new(book[T])
	}
	p := new(page[T])
	table.books[n][id/pageSize%bookSize] = p
	return &p[id%pageSize]
}
