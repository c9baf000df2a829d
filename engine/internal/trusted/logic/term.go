// Package logic is the language that the prover speaks: shared, immutable terms over unbounded integers.
//
// A Builder makes each distinct term once, so equal pointers mean equal terms, and simplifies as it
// goes. A term's arguments are older than it is and have smaller IDs. Terms of different builders
// must not be mixed. A Model evaluates terms.
package logic

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Symbol is an unknown, identified by its pointer. An integer symbol may take integer arguments,
// and is then an unknown function; a Boolean one takes none.
type Symbol struct {
	Name    string
	Bool    bool
	Bounded bool     // whether every value lies in Lo..Hi; this is an axiom
	Lo, Hi  num.Int  // inclusive
	Values  []string // for explanations: the names of 0, 1, 2 and so on, if it is a variant's number
	Flag    bool     // for explanations: whether it is 1 for true and 0 for false
}

// An Op says what a term computes.
type Op uint8

// The operators. Those from OpTrue on are Boolean.
const (
	OpConst  Op = iota // K
	OpApp              // Symbol(Args...)
	OpSum              // Coefs[0]*Args[0] + ... + K, by rising ID; an argument is a sum only if it is very wide
	OpIte              // Args[1] if Args[0], else Args[2]; always an integer
	OpMul              // Args[0] * Args[1]
	OpQuo              // Args[0] / Args[1] rounded toward zero; 0 if the divisor is 0
	OpFloor            // Args[0] / K rounded down; K > 0
	OpTrue             // true
	OpFalse            // false
	OpNonNeg           // Args[0] >= 0
	OpZero             // Args[0] == 0
	OpNot              // !Args[0]
	OpAnd              // all of Args
	OpOr               // any of Args
)

// A Term is an integer or Boolean expression. Its fields must not be changed.
type Term struct {
	ID     int // dense, from 0, in order of creation
	Op     Op
	Args   []*Term
	Coefs  []num.Int
	K      num.Int
	Symbol *Symbol

	span     interval
	choices  int32 // the number of leaves of a small tree of ites over constants, else 0
	hash     uint32
	negation *Term
}

// IsBool reports whether t is a condition rather than an integer.
func (t *Term) IsBool() bool { return t.Op >= OpTrue || t.Op == OpApp && t.Symbol.Bool }

// Const returns the value of an integer constant.
func (t *Term) Const() (num.Int, bool) {
	if t.Op != OpConst {
		return num.Int{}, false
	}
	return t.K, true
}

// IsTrue reports whether t is the constant true.
func (t *Term) IsTrue() bool { return t.Op == OpTrue }

// IsFalse reports whether t is the constant false.
func (t *Term) IsFalse() bool { return t.Op == OpFalse }

// Range returns an interval that holds every value of the integer t, if one is known.
func (t *Term) Range() (lo, hi num.Int, ok bool) { return t.span.lo, t.span.hi, t.span.known }

var opNames = [...]string{
	OpSum: "+", OpIte: "ite", OpMul: "*", OpQuo: "quo", OpFloor: "floor", OpTrue: "true", OpFalse: "false",
	OpNonNeg: "nonneg", OpZero: "zero", OpNot: "not", OpAnd: "and", OpOr: "or",
}

// maxPrinted bounds String: written out, a shared term can be exponentially long.
const maxPrinted = 2000

// String returns t in prefix form for debugging, cut short if it is long.
func (t *Term) String() string {
	var out strings.Builder
	t.write(&out)
	return out.String()
}

func (t *Term) write(out *strings.Builder) {
	name := opNames[t.Op]
	switch t.Op {
	case OpConst:
		name = t.K.String()
	case OpApp:
		name = t.Symbol.Name
	}
	if len(t.Args) == 0 {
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

// Walk visits each term under roots once, arguments first.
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

const pageSize = 32

// A Table holds a value for each term of one builder. It is faster than a map, and
// costs little when it covers few of the terms. The zero value is empty.
type Table[T any] struct{ pages []*[pageSize]T }

// At returns the place for t, which starts as the zero value and never moves.
func (table *Table[T]) At(t *Term) *T {
	n := uint(t.ID) / pageSize
	if n >= uint(len(table.pages)) || table.pages[n] == nil {
		table.grow(int(n))
	}
	return &table.pages[n][uint(t.ID)%pageSize]
}

func (table *Table[T]) grow(page int) {
	if missing := page + 1 - len(table.pages); missing > 0 {
		table.pages = append(table.pages, make([]*[pageSize]T, missing)...)
	}
	table.pages[page] = new([pageSize]T)
}
