package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A type with just a zero and a successor is the natural numbers, counted by size. What a function of such values
// means in arithmetic is guessed from tests and proved by induction; the solver then needs no more lemmas about it.
// Reynolds and Kuncak use the same isomorphism in "Induction for SMT solvers", but are given the meanings.

// peano gives the constructors of such a sort, and nil for any other.
func peano(sort *logic.Sort) (zero, successor *logic.Symbol) {
	for i := 0; len(sort.Constructors) == 2 && i < 2; i++ {
		if z, s := sort.Constructors[i], sort.Constructors[1-i]; len(z.Fields) == 0 && len(s.Fields) == 1 && s.Fields[0].Sort == sort {
			return z, s
		}
	}
	return nil, nil
}

func (w *waterfall) numberOf(t term) term { return w.b.Sub(w.b.Size(t), w.b.Int(1)) }

// learnNumbers finds the meaning of each function in the theory that has one.
func (w *waterfall) learnNumbers() {
	for _, f := range w.functions {
		for _, t := range append([]term{f}, f.Args...) {
			w.learnSort(t.Sort)
		}
	}
	for _, f := range w.functions {
		if slices.ContainsFunc(f.Args, func(arg term) bool { return w.numbers[arg.Sort] == nil }) || len(f.Args) == 0 || len(f.Args) > 4 {
			continue
		}
		result := f
		if w.numbers[f.Sort] != nil {
			result = w.numberOf(f)
		} else if !f.IsInt() {
			continue
		}
		for _, meaning := range w.meanings(f, result) {
			if claim := w.b.Eq(result, meaning); w.holds(claim) {
				w.conjecture(statement{conclusion: claim}, 0)
				break
			}
		}
	}
}

func (w *waterfall) learnSort(sort *logic.Sort) {
	if zero, _ := peano(sort); zero == nil || w.numbers[sort] != nil {
		return
	}
	b, x, y := w.b, w.variable(sort, 0), w.variable(sort, 1)
	if positive := w.conjecture(statement{conclusion: b.Ge(w.numberOf(x), b.Int(0))}, 0); positive != nil {
		w.facts = append(w.facts, fact{positive, []term{b.Size(x)}})
		w.numbers[sort] = w.conjecture(statement{premises: []term{b.Eq(b.Size(x), b.Size(y))}, conclusion: b.Eq(x, y)}, 0)
	}
}

// meanings lists what the result of a call may be in arithmetic.
func (w *waterfall) meanings(call, result term) []term {
	b, zero := w.b, w.b.Int(0)
	x, all := w.numberOf(call.Args[0]), []term{w.interpolate(call, result)}
	switch len(call.Args) {
	case 1:
		half := b.Floor(x, num.Of(2))
		odd := b.Sub(x, b.Add(half, half))
		all = append(all, half, b.Sub(x, half), b.Box(b.Eq(odd, zero)), b.Box(b.Not(b.Eq(odd, zero))), b.Ite(b.Gt(x, zero), b.Sub(x, b.Int(1)), zero))
	case 2:
		y := w.numberOf(call.Args[1])
		for _, test := range []term{b.Le(x, y), b.Lt(x, y), b.Eq(x, y)} {
			all = append(all, b.Box(test), b.Box(b.Not(test)))
		}
		for _, sides := range [][2]term{{x, y}, {y, x}, {zero, b.Sub(x, y)}, {b.Sub(y, x), zero}, {b.Sub(y, x), b.Sub(x, y)}} {
			all = append(all, b.Ite(b.Le(x, y), sides[0], sides[1]))
		}
	}
	return slices.DeleteFunc(all, func(meaning term) bool { return !fits(meaning, result) && result == call })
}

// interpolate is the polynomial, linear in each argument, that agrees with result where each is zero or one.
func (w *waterfall) interpolate(call, result term) term {
	b := w.b
	var from func(values []term) term
	from = func(values []term) term {
		if len(values) == len(call.Args) {
			value, _ := w.Eval.Eval(w.replace(result, call.Args, values))
			return b.Const(value)
		}
		arg := call.Args[len(values)]
		zero, successor := peano(arg.Sort)
		at0 := from(append(slices.Clip(values), b.Construct(zero)))
		at1 := from(append(slices.Clip(values), b.Construct(successor, b.Construct(zero))))
		return b.Add(at0, b.Mul(w.numberOf(arg), b.Sub(at1, at0)))
	}
	w.assume(nil, nil)
	return w.normalise(from(nil))
}

// countEquations restates, among the first literals of g, each equation of such values as one of numbers, and that of two variables' sizes as theirs.
func (w *waterfall) countEquations(g *goal, first int, log *step) {
	b := w.b
	for i := 0; i < first && len(w.numbers) > 0; i++ {
		l := g.literals[i]
		atom, positive := atomOf(l.term)
		var x, y, twin term
		switch {
		case atom.Op == logic.OpEq && w.numbers[atom.Args[0].Sort] != nil && !l.counted:
			x, y = atom.Args[0], atom.Args[1]
			if twin = b.Eq(b.Size(x), b.Size(y)); !positive {
				twin = b.Not(twin)
			} else if w.assume(nil, log); w.normalise(b.Size(l.from)) != b.Size(l.from) || isConstructor(l.from) {
				// The equation would rewrite its twin away.
				twin = w.normalise(twin)
			} else {
				continue
			}
		case l.from.Op == logic.OpSize && l.to.Op == logic.OpSize && isVariable(l.from.Args[0]) && isVariable(l.to.Args[0]):
			if x, y = l.from.Args[0], l.to.Args[0]; x.Sort != y.Sort || w.numbers[x.Sort] == nil {
				continue
			}
			twin = b.Eq(x, y)
		default:
			continue
		}
		g.literals = append(slices.Clip(g.literals), literal{term: twin, spare: l.spare && atom.Op == logic.OpEq})
		g.literals[i].spare, g.literals[i].counted = true, true
		log.cite(w.numbers[x.Sort].closed, []term{x, y})
		for _, sides := range [][2]term{{x, y}, {y, x}} {
			if size := b.Size(sides[0]); size.Op == logic.OpSize && positive {
				log.note(axiom.Of(axiom.Congruence, size, sides[1]))
			}
		}
	}
}
