package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A matcher finds the values of a quantifier's variables at which some patterns
// are terms of the point, up to the equalities that hold there.
type matcher struct {
	*round
	variables []term
	values    []term // nil where a variable has none yet
	found     func(values []term, cost int, at term)
	anchor    term // that the first pattern matched
}

// A task is to match a pattern with a term.
type task struct{ pattern, target term }

// match goes through the patterns, each against every term of its function.
func (m *matcher) match(patterns []term, cost int, numbers []task) {
	if len(patterns) == 0 {
		m.solve(numbers, cost)
		return
	}
	for _, t := range m.alike(patterns[0]) {
		if !m.p.Spend(2) {
			return
		}
		outer := m.anchor
		if outer == nil {
			m.anchor = t
		}
		m.arguments(patterns[0], t, nil, numbers, max(cost, m.costs[t]), func(numbers []task, cost int) { m.match(patterns[1:], cost, numbers) })
		m.anchor = outer
	}
}

func (m *matcher) arguments(pattern, t term, rest, numbers []task, cost int, then func([]task, int)) {
	if len(pattern.Args) != len(t.Args) {
		return
	}
	rest = slices.Clip(rest)
	for i := len(t.Args) - 1; i >= 0; i-- {
		rest = append(rest, task{pattern.Args[i], t.Args[i]})
	}
	m.next(rest, numbers, cost, then)
}

// next does the last of the tasks. Arithmetic is left among numbers, until the rest have given values to what they can.
func (m *matcher) next(tasks, numbers []task, cost int, then func([]task, int)) {
	if len(tasks) == 0 {
		then(numbers, cost)
		return
	}
	pattern, target, rest := tasks[len(tasks)-1].pattern, tasks[len(tasks)-1].target, tasks[:len(tasks)-1]
	switch i := slices.Index(m.variables, pattern); {
	case pattern.IsInt() != target.IsInt() || !pattern.IsInt() && pattern.Sort != target.Sort:
	case i >= 0 && m.values[i] == nil:
		if pattern.Sort.Has(target) {
			m.values[i] = target
			m.next(rest, numbers, cost, then)
			m.values[i] = nil
		}
	case i >= 0:
		if m.equal(m.values[i], target) {
			m.next(rest, numbers, cost, then)
		}
	case pattern.Closed():
		if m.mayEqual(pattern, target) {
			m.next(rest, numbers, cost, then)
		}
	case pattern.IsArithmetic():
		m.next(rest, append(slices.Clip(numbers), task{pattern, target}), cost, then)
	case pattern.Op == logic.OpIte:
		for _, branch := range pattern.Args[1:] {
			m.next(append(slices.Clip(rest), task{branch, target}), numbers, cost, then)
		}
	default:
		for _, t := range m.alternatives(pattern, target) {
			m.arguments(pattern, t, rest, numbers, max(cost, m.costs[t]), then)
		}
	}
}

// mayEqual reports whether a closed part of a pattern is the target, or is a choice that the point hasn't made and could be.
func (m *matcher) mayEqual(part, target term) bool {
	value, sure := m.m.Sure(part)
	if !sure && part.Op == logic.OpIte {
		return m.mayEqual(part.Args[1], target) || m.mayEqual(part.Args[2], target)
	}
	return sure && value.Equal(m.valueOf(target))
}

// alternatives lists the terms with the function of a pattern that are equal to target.
func (m *matcher) alternatives(pattern, target term) (terms []term) {
	candidates := m.alike(pattern)
	if !target.IsInt() {
		candidates = m.classOf(target).members
	} else if headOf(target) == headOf(pattern) {
		return []term{target}
	}
	m.p.Spend(len(candidates))
	for _, t := range candidates {
		if headOf(t) == headOf(pattern) && m.equal(t, target) {
			terms = append(terms, t)
		}
	}
	return terms
}

// solve finishes a match: each piece of arithmetic gives a value to the one variable that it still lacks.
func (m *matcher) solve(numbers []task, cost int) {
	if len(numbers) == 0 {
		m.found(m.values, cost, m.anchor)
		return
	}
	var with map[term]term
	for i, v := range m.variables {
		if m.values[i] != nil && numbers[0].pattern.Mentions(v) {
			if with == nil {
				with = map[term]term{}
			}
			with[v] = m.values[i]
		}
	}
	pattern, target := numbers[0].pattern, numbers[0].target
	if with != nil {
		pattern = m.b.Substitute([]term{pattern}, with)[0]
	}
	if pattern.Closed() {
		if m.mayEqual(pattern, target) {
			m.solve(numbers[1:], cost)
		}
		return
	}
	solved := false
	try := func(i int, value term) {
		if value != nil && value.Closed() && m.variables[i].Sort.Has(value) && value.K.BitLen() < 30 {
			m.values[i], solved = value, true
			m.solve(numbers[1:], cost)
			m.values[i] = nil
		}
	}
	// An index that may wrap is a choice, of which some branch is the plain sum.
	for forms := []term{pattern}; len(forms) > 0; forms = forms[1:] {
		if form := forms[0]; form.Op == logic.OpIte {
			forms = append(forms, form.Args[1:]...)
			continue
		}
		for i, v := range m.variables {
			if m.values[i] == nil {
				try(i, solveFor(m.b, v, forms[0], target))
			}
		}
	}
	for i, v := range m.variables {
		if !solved && m.values[i] == nil && isShifted(v, pattern) {
			try(i, m.shiftedBack(v, pattern, target))
		}
	}
}

// isShifted reports whether pattern is v plus some amounts that v only chooses among, as an index is after removals.
func isShifted(v, pattern term) bool {
	i := slices.Index(pattern.Args, v)
	return pattern.Op == logic.OpSum && i >= 0 && pattern.Coefs[i].Is(1) &&
		!slices.ContainsFunc(pattern.Args, func(t term) bool { return t != v && t.Op != logic.OpIte && t.Mentions(v) })
}

// shiftedBack is a value of v at which the point makes such a pattern equal target, or nil.
func (m *matcher) shiftedBack(v, pattern, target term) term {
	const tries = 4
	value := target
	for range tries {
		at := m.b.Substitute([]term{pattern}, map[term]term{v: value})[0]
		if !at.Closed() {
			return nil
		}
		got, sure := m.m.Sure(at)
		if !sure {
			return nil
		}
		miss := got.Sub(m.valueOf(target))
		if miss.IsZero() {
			return value
		}
		value = m.b.Sub(value, m.b.Const(miss))
	}
	return nil
}
