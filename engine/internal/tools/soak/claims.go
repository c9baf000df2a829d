package soak

import (
	"fmt"
	"math"
	"slices"
)

// Fit gives the program its Text. An error is a flaw in a grammar, such as a constant that doesn't fit.
func (p *Program) Fit() error {
	tables, err := p.observe()
	if err == nil {
		p.fit(tables, 0)
	}
	return err
}

// fit writes the claims. Each attempt gives different ones.
func (p *Program) fit(tables []*table, attempt uint64) {
	f := &fitter{Program: p, dice: newDice(p.Seed, forClaims+attempt)}
	p.Text = p.tree.text(func(claim *node) string {
		if claim.kind == "claim" {
			f.table, tables = tables[0], tables[1:]
		}
		if f.table == nil {
			return "true"
		}
		return f.claim(f.chance(claim.honesty))
	})
}

type fitter struct {
	*Program
	*table
	dice
}

// An atom compares a column, less another if minus isn't negative, with a constant.
type atom struct {
	column, minus int
	op            string
	k             int64
}

var opposite = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// A clause says that its head holds wherever its guards do.
type clause struct {
	guards []atom
	head   atom
	broken int // the rows on which it is false
}

// claim is the best of a few clauses: true of every row if it is to be honest, and else false of as few as can be.
func (f *fitter) claim(honest bool) string {
	const candidates = 3
	if len(f.rows) == 0 {
		return oneOf(f.dice, "false", f.spell(atom{column: f.IntN(len(f.columns)), minus: -1, op: "!=", k: 1}))
	}
	best := f.clause(honest)
	for range candidates - 1 {
		if c := f.clause(honest); honest && c.broken < best.broken || !honest && c.broken > 0 && (c.broken < best.broken || best.broken == 0) {
			best = c
		}
	}
	text := f.spell(best.head)
	for _, guard := range best.guards {
		guard.op = opposite[guard.op]
		text = f.language.operate(f.spell(guard), "||", text)
	}
	return text
}

func (f *fitter) clause(honest bool) (c clause) {
	pivot, rows := oneOf(f.dice, f.rows...), slices.Clone(f.rows)
	c.head = f.term(oneOf(f.dice, 0, f.IntN(len(f.columns))))
	for range oneOf(f.dice, 0, 0, 0, 1, 1, 2, 3) {
		guard := f.term(f.IntN(len(f.columns)))
		if guard.op, guard.k = oneOf(f.dice, "==", "==", "<=", ">="), f.value(guard, pivot); f.columns[guard.column].condition {
			guard.op = "=="
		}
		if guard.column != c.head.column {
			c.guards, rows = append(c.guards, guard), slices.DeleteFunc(rows, func(row []int64) bool { return !f.holds(guard, row) })
		}
	}
	values := make([]int64, len(rows))
	for i, row := range rows {
		values[i] = f.value(c.head, row)
	}
	slices.Sort(values)
	least, greatest := values[0], values[len(values)-1]
	switch roll := f.IntN(100); {
	case f.columns[c.head.column].condition, least == greatest && roll < 70:
		if c.head.op, c.head.k = "==", values[len(values)/2]; !honest && least == greatest {
			c.head.op = "!="
		}
	case roll < 20 && !honest:
		c.head.op, c.head.k = "!=", f.value(c.head, pivot)
	case roll < 10 && least < greatest:
		c.head.op, c.head.k = "!=", least+1
	case roll%2 == 0:
		c.head.op, c.head.k = map[bool]string{true: ">=", false: ">"}[honest], least
	default:
		c.head.op, c.head.k = map[bool]string{true: "<=", false: "<"}[honest], greatest
	}
	for _, row := range rows {
		if !f.holds(c.head, row) {
			c.broken++
		}
	}
	return c
}

// term is a column, or sometimes its difference from another, if that is always small.
func (f *fitter) term(column int) atom {
	const small = 100
	a := atom{column: column, minus: f.IntN(len(f.columns))}
	if f.chance(60) || a.minus == column || f.columns[column].condition || f.columns[a.minus].condition || slices.ContainsFunc(f.rows, func(row []int64) bool {
		return f.value(a, row) < -small || f.value(a, row) > small
	}) {
		a.minus = -1
	}
	return a
}

// value is that of an atom's term, in an order that int64 keeps.
func (f *fitter) value(a atom, row []int64) int64 {
	if a.minus >= 0 {
		return row[a.column] - row[a.minus]
	}
	return row[a.column] ^ f.bias(a)
}

func (f *fitter) bias(a atom) int64 {
	if f.typeName == "u64" && !f.columns[a.column].condition {
		return math.MinInt64
	}
	return 0
}

func (f *fitter) holds(a atom, row []int64) bool {
	switch n := f.value(a, row); {
	case n < a.k:
		return a.op == "<" || a.op == "<=" || a.op == "!="
	case n > a.k:
		return a.op == ">" || a.op == ">=" || a.op == "!="
	}
	return a.op == "==" || a.op == "<=" || a.op == ">="
}

func (f *fitter) spell(a atom) string {
	l, left := f.language, f.columns[a.column].text
	switch {
	case f.columns[a.column].condition && (a.op == "==") == (a.k == 1):
		return left
	case f.columns[a.column].condition:
		return fmt.Sprintf(l.not, left)
	case a.minus < 0:
		return l.operate(left, a.op, l.literal(f.typeName, a.k^f.bias(a)))
	}
	right := f.columns[a.minus].text
	if a.k > 0 {
		right = l.operate(right, "+", l.literal(f.typeName, a.k))
	} else if a.k < 0 {
		left = l.operate(left, "+", l.literal(f.typeName, -a.k))
	}
	return l.operate(left, a.op, right)
}
