package check

// The search is Maranget's ("Warnings for pattern matching", 2007). The arms are
// the rows of a matrix, and each step splits the values of its first column into
// classes that the patterns can't tell apart. A value is missing when a class is
// left with no row.

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// maxCoverSteps bounds a search that is exponential at worst.
const maxCoverSteps = 1_000_000

// Coverage is what Cover found.
type Coverage struct {
	Exhaustive bool
	// Missing is a case that no pattern matches, such as "Some([])". If it is
	// empty and the patterns aren't Exhaustive, the search ran out of steps.
	Missing string
}

// Cover finds whether every value matches one of the patterns. Leave out the
// patterns of guarded arms.
func Cover(patterns []Pattern) Coverage {
	rows := make([]*row, len(patterns))
	for i, p := range patterns {
		rows[i] = push(p, nil)
	}
	var s search
	missing, found := s.missing(rows, 1)
	switch {
	case s.steps > maxCoverSteps:
		return Coverage{}
	case found:
		return Coverage{Missing: missing[0]}
	}
	return Coverage{Exhaustive: true}
}

// RequireExhaustive reports an error at the given span, and returns false,
// unless the patterns cover every value.
func RequireExhaustive(diags *source.Diagnostics, at source.Span, patterns []Pattern) bool {
	coverage := Cover(patterns)
	switch {
	case coverage.Exhaustive:
	case coverage.Missing == "":
		diags.Errorf(source.CodeLimit, at, "checking that this match covers every case takes more than the limit of %d steps", maxCoverSteps).
			Hint = "end it with a `_` arm, or split it into smaller matches"
	default:
		diags.Errorf(source.CodeNotExhaustive, at, "this match doesn't cover every case").
			Hint = "add an arm for `" + coverage.Missing + "`"
	}
	return coverage.Exhaustive
}

// A row is the patterns that one arm has yet to match. Rows share their tails.
type row struct {
	head  Pattern
	tail  *row
	tests int // how many of its patterns could fail
}

func push(p Pattern, tail *row) *row {
	r := &row{head: p, tail: tail}
	if matchesAnything(p) {
		r.head = Wildcard{}
	} else {
		r.tests = 1
	}
	if tail != nil {
		r.tests += tail.tests
	}
	return r
}

type search struct {
	steps int
	guard stack.Guard
}

// missing spells a value for each of width columns, last column first, such
// that no row matches them.
func (s *search) missing(rows []*row, width int) (values []string, found bool) {
	s.steps += 1 + len(rows)
	if s.steps > maxCoverSteps || slices.ContainsFunc(rows, func(r *row) bool { return r == nil || r.tests == 0 }) {
		return nil, false
	}
	if len(rows) == 0 {
		return slices.Repeat([]string{"_"}, width), true
	}
	s.guard.Enter()
	defer s.guard.Leave()
	column := s.column(rows)
	for _, class := range column.classes() {
		values, found := s.missing(s.specialise(column, class), width-1+class.arity)
		if found {
			parts := slices.Clone(values[width-1:])
			slices.Reverse(parts)
			return append(values[:width-1], class.spell(parts)), true
		}
		if s.steps > maxCoverSteps {
			break
		}
	}
	return nil, false
}

// A column is the rows, sorted by what their first pattern asks for.
type column struct {
	heads []Pattern      // the constructors, literals and relations in it, at any depth of Or, And and Not
	keyed map[any][]*row // rows that only one class can match, by its key
	loose []*row         // the other rows
	tests bool           // whether a Relation, And or Not is among them
}

func (s *search) column(rows []*row) *column {
	c := &column{keyed: map[any][]*row{}}
	for _, r := range rows {
		s.file(c, r)
	}
	return c
}

func (s *search) file(c *column, r *row) {
	s.steps++
	switch p := r.head.(type) {
	case Or:
		for _, choice := range p {
			s.file(c, push(choice, r.tail))
		}
		return
	case Wildcard:
		c.loose = append(c.loose, r)
	case Relation, And, Not:
		c.loose, c.tests = append(c.loose, r), true
	case List:
		p = p.flat()
		if len(p.Items) == 0 && p.Rest != nil {
			s.file(c, push(p.Rest, r.tail))
			return
		}
		c.keyed[keyOf(p)] = append(c.keyed[keyOf(p)], push(p, r.tail))
	default:
		c.keyed[keyOf(p)] = append(c.keyed[keyOf(p)], r)
	}
	c.noteHeads(r.head)
}

func (c *column) noteHeads(p Pattern) {
	var inner []Pattern
	switch p := p.(type) {
	case Wildcard, Bind:
	case Or:
		inner = p
	case And:
		inner = p
	case Not:
		inner = []Pattern{p.Pattern}
	default:
		c.heads = append(c.heads, p)
	}
	for _, q := range inner {
		c.noteHeads(q)
	}
}

// specialise keeps the rows that can match a value of the class, each with the
// patterns for the value's parts in place of its first.
func (s *search) specialise(c *column, class class) []*row {
	var rows []*row
	add := func(parts []Pattern, tail *row) {
		s.steps += 1 + len(parts)
		for _, p := range slices.Backward(parts) {
			tail = push(p, tail)
		}
		rows = append(rows, tail)
	}
	for _, r := range c.keyed[class.key] {
		if s.steps <= maxCoverSteps {
			add(class.parts(r.head), r.tail)
		}
	}
	for _, r := range c.loose {
		if s.steps <= maxCoverSteps && s.fit(r.head, class) == always {
			add(wildcards(class.arity), r.tail)
		}
	}
	return rows
}

func wildcards(n int) []Pattern { return slices.Repeat([]Pattern{Wildcard{}}, n) }

// A fit is how a pattern fares on the values of a class. Counting a pattern
// that fits sometimes as no match can only make a match look incomplete.
type fit int8

const (
	never fit = iota - 1
	sometimes
	always
)

func fitIf(matches bool) fit {
	if matches {
		return always
	}
	return never
}

func (s *search) fit(p Pattern, class class) fit {
	s.steps++
	switch p := p.(type) {
	case Wildcard, Bind:
		return always
	case Not:
		return -s.fit(p.Pattern, class)
	case Or:
		best := never
		for _, q := range p {
			best = max(best, s.fit(q, class))
		}
		return best
	case And:
		worst := always
		for _, q := range p {
			worst = min(worst, s.fit(q, class))
		}
		return worst
	case Relation:
		n, isInteger := class.key.(integerKey)
		if !isInteger {
			return sometimes
		}
		return fitIf(p.admits(int64(n)))
	case Variant:
		if class.key == keyOf(p) && slices.ContainsFunc(p.Payload, func(q Pattern) bool { return !matchesAnything(q) }) {
			return sometimes
		}
		return fitIf(class.key == keyOf(p))
	case Literal:
		if class.key == (otherKey{}) {
			return sometimes
		}
		return fitIf(class.key == keyOf(p))
	}
	return sometimes
}
