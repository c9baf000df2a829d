package logic

import (
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Model gives every symbol a value, and so every term of one builder. Conditions are 0 or 1.
type Model struct {
	fallback func(symbol *Symbol, args []num.Int) num.Int
	cells    map[cellKey]*cell
	draw     uint32 // what fallback gave in an earlier draw is forgotten
	memos    Table[memo]
	version  uint32 // memos of an earlier version are stale
	guard    stack.Guard
}

// A cellKey names one value of a symbol.
type cellKey struct {
	symbol *Symbol
	first  int64  // the only argument, if it is small
	others string // otherwise, all the arguments
}

type cell struct {
	value num.Int
	set   bool
	draw  uint32
}

type memo struct {
	value   num.Int
	version uint32
	cell    *cell // of a symbol without arguments, to save looking it up
}

// NewModel returns a model in which fallback supplies the values that are not Set. It is asked once
// for each, until Forget, and its answer is clamped to the symbol's bounds. A nil fallback answers 0.
func NewModel(fallback func(symbol *Symbol, args []num.Int) num.Int) *Model {
	return &Model{fallback: fallback, cells: map[cellKey]*cell{}, draw: 1, version: 1}
}

func (m *Model) cell(symbol *Symbol, args []num.Int) *cell {
	key, small := cellKey{symbol: symbol}, false
	if len(args) == 1 {
		key.first, small = args[0].Int64()
	}
	if !small {
		for _, arg := range args {
			key.others += arg.String() + ","
		}
	}
	c := m.cells[key]
	if c == nil {
		c = new(cell)
		m.cells[key] = c
	}
	return c
}

// Set makes v the value of symbol at args. It should lie within the symbol's bounds.
// Memoised values are dropped if they may depend on a different earlier value.
func (m *Model) Set(symbol *Symbol, args []num.Int, v num.Int) {
	c := m.cell(symbol, args)
	if (c.set || c.draw == m.draw) && !c.value.Equal(v) {
		m.version++
	}
	c.value, c.set = v, true
}

// Forget drops memoised values, the fallback's among them, and keeps what was Set.
func (m *Model) Forget() {
	m.version++
	m.draw++
}

// Holds reports whether the condition t is true.
func (m *Model) Holds(t *Term) bool { return !m.Int(t).IsZero() }

// Int returns the value of t.
func (m *Model) Int(t *Term) num.Int {
	if t.Op == OpConst {
		return t.K
	}
	known := m.memos.At(t)
	if known.version != m.version {
		m.guard.Enter()
		if t.Op == OpApp {
			known.value = m.apply(t, known)
		} else {
			known.value = m.compute(t)
		}
		known.version = m.version
		m.guard.Leave()
	}
	return known.value
}

func (m *Model) apply(t *Term, known *memo) num.Int {
	args := make([]num.Int, len(t.Args))
	for i, arg := range t.Args {
		args[i] = m.Int(arg)
	}
	if known.cell == nil || len(args) > 0 {
		known.cell = m.cell(t.Symbol, args)
	}
	c := known.cell
	if !c.set && c.draw != m.draw {
		var v num.Int
		if m.fallback != nil {
			v = m.fallback(t.Symbol, args)
		}
		c.value, c.draw = t.Symbol.Clamp(v), m.draw
	}
	return c.value
}

// Clamp returns the value of s that is nearest v. For a Boolean symbol any v but 0 is true.
func (s *Symbol) Clamp(v num.Int) num.Int {
	switch {
	case s.Bool:
		return truth(!v.IsZero())
	case s.Bounded:
		return num.Max(s.Lo, num.Min(v, s.Hi))
	}
	return v
}

func (m *Model) compute(t *Term) num.Int {
	switch t.Op {
	case OpSum:
		total := t.K
		for i, arg := range t.Args {
			total = total.Add(t.Coefs[i].Mul(m.Int(arg)))
		}
		return total
	case OpIte:
		if m.Holds(t.Args[0]) {
			return m.Int(t.Args[1])
		}
		return m.Int(t.Args[2])
	case OpMul:
		return m.Int(t.Args[0]).Mul(m.Int(t.Args[1]))
	case OpQuo:
		if divisor := m.Int(t.Args[1]); !divisor.IsZero() {
			return m.Int(t.Args[0]).Quo(divisor)
		}
		return num.Int{}
	case OpFloor:
		return m.Int(t.Args[0]).FloorDiv(t.K)
	case OpNonNeg:
		return truth(m.Int(t.Args[0]).Sign() >= 0)
	case OpZero, OpNot:
		return truth(m.Int(t.Args[0]).IsZero())
	case OpAnd, OpOr:
		decisive := t.Op == OpOr
		for _, arg := range t.Args {
			if m.Holds(arg) == decisive {
				return truth(decisive)
			}
		}
		return truth(!decisive)
	}
	return truth(t.Op == OpTrue)
}

func truth(holds bool) num.Int {
	if holds {
		return one
	}
	return num.Int{}
}
