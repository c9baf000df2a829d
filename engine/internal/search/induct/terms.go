package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A marker holds a value for some terms, and forgets them all at no cost.
type marker struct {
	table logic.Table[mark]
	stamp int
}

type mark struct {
	value term
	stamp int
}

func (m *marker) reset() { m.stamp++ }

func (m *marker) set(t, value term) { *m.table.At(t) = mark{value, m.stamp} }

func (m *marker) get(t term) term {
	if found := m.table.At(t); found.stamp == m.stamp {
		return found.value
	}
	return nil
}

// parts lists the terms under roots, arguments first. It doesn't enter quantifiers.
func (w *waterfall) parts(roots ...term) []term { return slices.Clone(w.briefParts(roots...)) }

// briefParts is parts, good only until the next call of either.
func (w *waterfall) briefParts(roots ...term) []term {
	all := w.scratch[:0]
	var visit func([]term)
	visit = func(terms []term) {
		for _, t := range terms {
			if w.seen.get(t) == nil {
				if w.seen.set(t, t); t.Op != logic.OpForall {
					visit(t.Args)
				}
				all = append(all, t)
			}
		}
	}
	w.seen.reset()
	visit(roots)
	w.steps, w.scratch = w.steps+len(all)/2, all
	return all
}

func (w *waterfall) occurs(part term, in ...term) bool {
	return slices.Contains(w.briefParts(in...), part)
}

func (w *waterfall) size(t term) int { return len(w.briefParts(t)) }

// calls lists the calls of defined functions under roots, arguments first.
func (w *waterfall) calls(roots ...term) []term {
	return slices.DeleteFunc(w.parts(roots...), func(t term) bool { return !w.isCall(t) })
}

func (w *waterfall) isCall(t term) bool { return t.Op == logic.OpApp && w.definitions[t.Symbol] != nil }

func (w *waterfall) variablesOf(roots ...term) []term {
	return slices.DeleteFunc(w.parts(roots...), func(t term) bool { return !isVariable(t) })
}

// replace puts values in place of keys in t, all at once.
func (w *waterfall) replace(t term, keys, values []term) term {
	w.seen.reset()
	for i, key := range keys {
		w.seen.set(key, values[i])
	}
	var visit func(term) term
	visit = func(t term) term {
		result := w.seen.get(t)
		if result == nil {
			result = w.rebuilt(t, visit)
			w.seen.set(t, result)
		}
		return result
	}
	return visit(t)
}

// rebuilt is t with each argument changed.
func (w *waterfall) rebuilt(t term, change func(term) term) term {
	if args := changed(t.Args, change); args != nil {
		return w.b.Rebuild(t, args)
	}
	return t
}

// changed is nil if no term changes.
func changed(terms []term, change func(term) term) (results []term) {
	for i, t := range terms {
		if result := change(t); result != t {
			if results == nil {
				results = slices.Clone(terms)
			}
			results[i] = result
		}
	}
	return results
}

type slot struct {
	sort  *logic.Sort
	index int
}

// variable is the same unknown each time, so that goals share their terms and their tests.
func (w *waterfall) variable(sort *logic.Sort, index int) term {
	if w.pool[slot{sort, index}] == nil {
		letters, suffix := "abcde", ""
		switch sort.Kind {
		case logic.KindSeq:
			letters, suffix = "xyzuv", "s"
		case logic.KindInt:
			letters = "ijkmn"
		}
		name := letters[index%len(letters):][:1] + suffix
		if round := index / len(letters); round > 0 {
			name += num.Of(int64(round)).String()
		}
		w.pool[slot{sort, index}] = w.Gate.Unknown(name, sort)
	}
	return w.pool[slot{sort, index}]
}

// fresh is the first variable for values like t that isn't taken.
func (w *waterfall) fresh(sort *logic.Sort, taken []term) term {
	for i := 0; ; i++ {
		if v := w.variable(sort, i); !slices.Contains(taken, v) {
			return v
		}
	}
}

// renamed gives the first variables of their sorts, in place of some others.
func (w *waterfall) renamed(variables []term) (others []term) {
	for _, v := range variables {
		others = append(others, w.fresh(v.Sort, others))
	}
	return others
}

func isVariable(t term) bool { return t.IsUnknown() && t.Symbol.Born > 0 }

func isConstructor(t term) bool {
	return t.Op == logic.OpConstruct || t.Op == logic.OpCons || t.Op == logic.OpList
}

func isJunction(t term) bool { return t.Op == logic.OpAnd || t.Op == logic.OpOr }

// atomOf strips a negation, and tells whether there was none.
func atomOf(literal term) (atom term, positive bool) {
	if literal.Op == logic.OpNot {
		return literal.Args[0], false
	}
	return literal, true
}

// summands splits a number into the parts of a sum.
func summands(t term) (parts []term, coefs []num.Int, k num.Int) {
	switch t.Op {
	case logic.OpSum:
		return t.Args, t.Coefs, t.K
	case logic.OpConst:
		return nil, nil, t.K
	}
	return []term{t}, []num.Int{num.Of(1)}, k
}

// flagOf is the boxed truth value that an atom tests, if that is all it does.
func flagOf(atom term) term {
	if atom.Op == logic.OpNonNeg {
		if parts, _, _ := summands(atom.Args[0]); len(parts) == 1 && parts[0].Sort == logic.Flag {
			return parts[0]
		}
	}
	return nil
}

func isEquation(t term) bool { return t.Op == logic.OpEq || t.Op == logic.OpZero }

// solutions lists the ways to read an equation as a term and its value.
func (w *waterfall) solutions(equation term) (found [][2]term) {
	switch equation.Op {
	case logic.OpEq:
		return [][2]term{{equation.Args[1], equation.Args[0]}, {equation.Args[0], equation.Args[1]}}
	case logic.OpZero:
		parts, coefs, _ := summands(equation.Args[0])
		for i, part := range slices.Backward(parts) {
			if coefs[i].Abs().Is(1) {
				found = append(found, [2]term{part, w.b.Sub(part, w.b.Scale(coefs[i], equation.Args[0]))})
			}
		}
	}
	return found
}

// isRecursive reports whether values of a sort come in every size.
func isRecursive(sort *logic.Sort) bool {
	var open []*logic.Sort
	var visit func(*logic.Sort) bool
	visit = func(s *logic.Sort) bool {
		if s.Kind == logic.KindSeq && !s.Text || slices.Contains(open, s) {
			return true
		}
		open = append(open, s)
		defer func() { open = open[:len(open)-1] }()
		return slices.ContainsFunc(s.Constructors, func(c *logic.Symbol) bool {
			return slices.ContainsFunc(c.Fields, func(field *logic.Symbol) bool { return visit(field.Sort) })
		})
	}
	return visit(sort)
}
