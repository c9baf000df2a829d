// Package model evaluates terms, given values for their unknowns.
//
// Every value is a number: a condition is 0 or 1, and a sequence or any other value is known by a number
// that names it. Arithmetic and logic are worked out. Every other operator is looked up as an unknown
// function is, so a model is only as right about those as whoever filled it in.
package model

import (
	"encoding/binary"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Fallback supplies the value of t, whose Arguments have the given values.
type Fallback func(t *logic.Term, args []num.Int) num.Int

// A Model gives a value to every closed term of one builder.
type Model struct {
	// Shapes gives, for some values that are no numbers, a term that shows how the value is put together.
	Shapes map[int64]*logic.Term

	fallback Fallback
	cells    map[cellKey]*cell
	unknowns map[*logic.Term]*cell // the cells of unknown constants, which are most
	draw     uint32                // what fallback gave in an earlier draw is forgotten
	memos    logic.Table[memo]
	version  uint32 // memos of an earlier version are stale
	names    int64  // made up so far
	guard    stack.Guard
}

// A cellKey names one value of a function.
type cellKey struct {
	op     logic.Op
	symbol *logic.Symbol
	sort   *logic.Sort
	term   *logic.Term // a quantifier or a witness, which is looked up whole
	first  [3]int64    // the arguments, if they are few and small
	others string      // otherwise, all of them
}

type cell struct {
	value num.Int
	set   bool
	draw  uint32
}

type memo struct {
	value   num.Int
	version uint32
	sure    bool // whether it depends on nothing that fallback gave
	pinned  bool
}

// New returns a model in which fallback supplies the values that are not Set. It is asked once for
// each, until Forget. With none, a number is as near 0 as it can be, and any other value is a new one.
func New(fallback Fallback) *Model {
	return &Model{fallback: fallback, draw: 1, version: 1}
}

// Arguments are those of t that its value is looked up by.
func Arguments(t *logic.Term) []*logic.Term {
	if t.Op == logic.OpForall || t.Op == logic.OpWitness {
		return nil
	}
	return t.Args
}

func keyOf(t *logic.Term, args []num.Int) cellKey {
	key, small := cellKey{op: t.Op, symbol: t.Symbol, sort: t.Sort}, len(args) <= len(cellKey{}.first) && t.Op != logic.OpList
	if len(args) < len(t.Args) {
		key.term = t
	}
	for i := 0; i < len(args) && small; i++ {
		key.first[i], small = args[i].Int64()
	}
	if !small {
		var text []byte
		for _, arg := range args {
			if n, fits := arg.Int64(); fits {
				text = binary.AppendVarint(append(text, 0), n)
			} else {
				text = append(append(append(text, 1), arg.String()...), ',')
			}
		}
		key.first, key.others = [3]int64{}, string(text)
	}
	return key
}

func (m *Model) cell(t *logic.Term, args []num.Int) *cell {
	if t.IsUnknown() {
		return cellIn(&m.unknowns, t)
	}
	return cellIn(&m.cells, keyOf(t, args))
}

func cellIn[K comparable](cells *map[K]*cell, key K) *cell {
	c := (*cells)[key]
	if c == nil {
		if c = new(cell); *cells == nil {
			*cells = map[K]*cell{}
		}
		(*cells)[key] = c
	}
	return c
}

// Set makes v the value of the function of t, where its Arguments have the given values.
// Memoised values are dropped if they may depend on a different earlier value.
func (m *Model) Set(t *logic.Term, args []num.Int, v num.Int) {
	c := m.cell(t, args)
	if (c.set || c.draw == m.draw) && !c.value.Equal(v) {
		m.version++
	}
	c.value, c.set = v, true
}

// Pin makes v the value of t itself, whatever it is made of.
func (m *Model) Pin(t *logic.Term, v num.Int) {
	m.version++
	*m.memos.At(t) = memo{value: v, sure: true, pinned: true}
}

// Forget drops memoised values, the fallback's among them, and keeps what was Set or pinned.
func (m *Model) Forget() {
	m.version++
	m.draw++
}

// Holds reports whether the condition t is true.
func (m *Model) Holds(t *logic.Term) bool { return !m.Int(t).IsZero() }

// Int returns the value of t.
func (m *Model) Int(t *logic.Term) num.Int {
	value, _ := m.Sure(t)
	return value
}

// Sure returns the value of t, and whether it follows from what was Set.
func (m *Model) Sure(t *logic.Term) (value num.Int, sure bool) {
	if t.Op == logic.OpConst {
		return t.K, true
	}
	known := m.memos.At(t)
	if known.version != m.version && !known.pinned {
		m.guard.Enter()
		known.value, known.sure = m.compute(t)
		known.version = m.version
		m.guard.Leave()
	}
	return known.value, known.sure
}

// Shape is a term with the value of t that shows how it is put together, or else t.
func (m *Model) Shape(t *logic.Term) *logic.Term {
	if name, _ := m.Int(t).Int64(); m.Shapes[name] != nil {
		return m.Shapes[name]
	}
	return t
}

// Lookup is the value of the function of t where its Arguments have the given values, and whether that was Set.
func (m *Model) Lookup(t *logic.Term, args []num.Int) (num.Int, bool) {
	c := m.cell(t, args)
	if c.set || c.draw == m.draw {
		return c.value, c.set
	}
	var v num.Int
	switch {
	case m.fallback != nil:
		v = m.fallback(t, args)
	case t.Op == logic.OpTag:
		v = num.Of(int64(smallestConstructor(t.Args[0].Sort)))
	case !t.IsInt() && !t.IsBool():
		m.names++
		v = num.Of(-m.names)
	}
	c.value, c.draw = t.Declared().Clamp(v), m.draw
	return c.value, false
}

// smallestConstructor is the first with the fewest fields that are trees, so that an unknown value is a small one.
func smallestConstructor(sort *logic.Sort) (best int) {
	least := -1
	for i, c := range sort.Constructors {
		trees := 0
		for _, field := range c.Fields {
			if field.Sort.Kind == logic.KindData {
				trees++
			}
		}
		if least < 0 || trees < least {
			best, least = i, trees
		}
	}
	return best
}

func (m *Model) compute(t *logic.Term) (value num.Int, sure bool) {
	sure = true
	of := func(arg *logic.Term) num.Int {
		value, argSure := m.Sure(arg)
		sure = sure && argSure
		return value
	}
	switch args := t.Args; t.Op {
	case logic.OpSum:
		value = t.K
		for i, arg := range args {
			value = value.Add(t.Coefs[i].Mul(of(arg)))
		}
	case logic.OpIte:
		if of(args[0]).IsZero() {
			value = of(args[2])
		} else {
			value = of(args[1])
		}
	case logic.OpMul:
		value = of(args[0]).Mul(of(args[1]))
	case logic.OpQuo:
		if divisor := of(args[1]); !divisor.IsZero() {
			value = of(args[0]).Quo(divisor)
		}
	case logic.OpFloor:
		value = of(args[0]).FloorDiv(t.K)
	case logic.OpNonNeg:
		value = Truth(of(args[0]).Sign() >= 0)
	case logic.OpZero, logic.OpNot:
		value = Truth(of(args[0]).IsZero())
	case logic.OpEq:
		value = Truth(of(args[0]).Equal(of(args[1])))
	case logic.OpTrue, logic.OpFalse:
		value = Truth(t.IsTrue())
	case logic.OpAnd, logic.OpOr:
		return m.junction(t)
	default:
		values := make([]num.Int, len(Arguments(t)))
		for i := range values {
			values[i] = of(args[i])
		}
		value, set := m.Lookup(t, values)
		return value, set && sure
	}
	return value, sure
}

// junction stops at the first part that surely decides it.
func (m *Model) junction(t *logic.Term) (num.Int, bool) {
	decisive, decided, allSure := t.Op == logic.OpOr, false, true
	for _, arg := range t.Args {
		value, sure := m.Sure(arg)
		if decides := value.IsZero() != decisive; decides && (sure || m.fallback != nil) {
			return Truth(decisive), sure
		} else if decides {
			decided = true
		}
		allSure = allSure && sure
	}
	return Truth(decided == decisive), allSure
}

// Truth is the value of a condition.
func Truth(holds bool) num.Int {
	if holds {
		return num.Of(1)
	}
	return num.Int{}
}
