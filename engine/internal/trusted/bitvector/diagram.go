// Package bitvector decides conditions on integers of bounded width, by working out each bit of each
// term as a binary decision diagram (Bryant, "Graph-based algorithms for Boolean function manipulation", 1986).
//
// Equal functions have one diagram, so a condition always holds just when its diagram is True.
// Nothing is searched for. The caller chooses the variables and their order, which bear only on the cost.
package bitvector

import "math"

// A Bit is a Boolean function of the variables.
type Bit int32

// The constant functions.
const (
	False Bit = iota
	True
)

// A decision is low where its variable is false, and otherwise high. Those two depend only on variables of lower levels.
type decision struct {
	level     int32
	low, high Bit
}

// diagrams holds each decision once.
type diagrams struct {
	// Work counts the steps taken.
	Work int

	limit     int // on Work
	decisions []decision
	numbers   map[decision]Bit
	choices   map[[3]Bit]Bit
}

func newDiagrams() diagrams {
	constant := decision{level: math.MinInt32}
	return diagrams{decisions: []decision{False: constant, True: constant}, numbers: map[decision]Bit{}, choices: map[[3]Bit]Bit{}}
}

type tooLarge struct{}

// Within runs build, and abandons it after the given Work. It reports whether build finished. All else must be called inside it.
func (d *diagrams) Within(work int, build func()) (finished bool) {
	d.limit = d.Work + work
	defer func() {
		if cause := recover(); cause != nil && cause != (tooLarge{}) {
			panic(cause)
		}
	}()
	build()
	return true
}

func (d *diagrams) spend() {
	if d.Work++; d.Work > d.limit {
		panic(tooLarge{})
	}
}

func (d *diagrams) decide(n decision) Bit {
	if n.low == n.high {
		return n.low
	}
	bit, known := d.numbers[n]
	if !known {
		bit = Bit(len(d.decisions))
		d.numbers[n], d.decisions = bit, append(d.decisions, n)
	}
	return bit
}

// sides is what f is with the variable at a level false, and true. f has no variable above that.
func (d *diagrams) sides(f Bit, level int32) (low, high Bit) {
	if n := d.decisions[f]; n.level == level {
		return n.low, n.high
	}
	return f, f
}

// choose is x where c holds, and otherwise y.
func (d *diagrams) choose(c, x, y Bit) Bit {
	switch {
	case c == True || x == y:
		return x
	case c == False:
		return y
	case x == True && y == False:
		return c
	}
	result, known := d.choices[[3]Bit{c, x, y}]
	if !known {
		d.spend()
		top := max(d.decisions[c].level, d.decisions[x].level, d.decisions[y].level)
		c0, c1 := d.sides(c, top)
		x0, x1 := d.sides(x, top)
		y0, y1 := d.sides(y, top)
		result = d.decide(decision{top, d.choose(c0, x0, y0), d.choose(c1, x1, y1)})
		d.choices[[3]Bit{c, x, y}] = result
	}
	return result
}

func (d *diagrams) not(x Bit) Bit { return d.choose(x, False, True) }

// And is whether x and y both hold.
func (d *diagrams) And(x, y Bit) Bit { return d.choose(min(x, y), max(x, y), False) }

func (d *diagrams) or(x, y Bit) Bit { return d.choose(min(x, y), True, max(x, y)) }

func (d *diagrams) xor(x, y Bit) Bit { return d.choose(max(x, y), d.not(min(x, y)), min(x, y)) }

// Example gives the variables that are true in a case where f holds: as few high ones as can be. f isn't False.
func (d *diagrams) Example(f Bit) map[Bit]bool {
	set := map[Bit]bool{}
	for f != True {
		n := d.decisions[f]
		if f = n.low; f == False {
			f, set[d.decide(decision{n.level, False, True})] = n.high, true
		}
	}
	return set
}
