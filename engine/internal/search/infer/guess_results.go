package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// feature adds terms to the features, and lists their indexes.
func (r *Relation) feature(terms ...term) []int {
	indexes := make([]int, len(terms))
	for i, t := range terms {
		indexes[i], r.features = len(r.features), append(r.features, t)
	}
	return indexes
}

func (r *Relation) try(guard, claim term) {
	r.templates = append(r.templates, &candidate{feature: r.feature(r.b.Implies(guard, claim))[0]})
}

func (r *Relation) nonNegative(terms ...term) term {
	all := r.b.Bool(true)
	for _, t := range terms {
		all = r.b.And(all, r.b.Ge(t, r.b.Int(0)))
	}
	return all
}

// guards are the conditions under which most guesses are made: always, and with no negative argument.
func (r *Relation) guards() []term {
	return slices.Compact([]term{r.b.Bool(true), r.nonNegative(r.inputs...)})
}

// Bounds guesses that a result of f lies above or below 0, 1, an argument or a sum of two, or from 1 to a positive argument.
func Bounds(g *vcgen.Generator, f *core.Func) *Relation {
	r, b := newRelation(g, f), g.Builder
	limits := slices.Concat([]term{b.Int(0), b.Int(1)}, r.inputs)
	for i, x := range r.inputs {
		for _, y := range r.inputs[:i] {
			limits = append(limits, b.Add(x, y))
		}
	}
	for _, result := range r.outputs {
		for _, guard := range r.guards() {
			for _, limit := range limits {
				r.try(guard, b.Ge(result, limit))
				r.try(guard, b.Le(result, limit))
			}
		}
		for _, x := range r.inputs {
			positive := b.And(r.nonNegative(r.inputs...), b.Gt(x, b.Int(0)))
			r.try(positive, b.Gt(result, b.Int(0)))
			r.try(positive, b.Le(result, x))
		}
	}
	return r
}

// Equations guesses every equation of the given degree, 1 or 2, between a result of f and its arguments. If call is not
// nil, it also guesses that what the goals of c ask of that call, whose callee is like f, is true of every call of f.
func Equations(c *prove.Conditions, f *core.Func, call *vcgen.Call, degree int) *Relation {
	r := newRelation(c.Generator, f)
	if r.equations(degree); degree == 1 {
		r.congruences(atomsOf(c).ofGoals)
	}
	if call != nil {
		const most = 4
		formals := slices.Concat(c.FormalsOf(f).Keys, c.FormalsOf(f).Results)
		asked := r.b.Substitute(atomsOf(c).ofGoals, toFormals(c.Generator, formals, slices.Concat(call.Keys, call.Results)))
		r.generalise(filter(asked, most, formalScope(formals...).changing))
	}
	return r
}

func (r *Relation) equations(degree int) {
	if len(r.outputs) == 0 {
		return
	}
	terms, guards := slices.Concat(r.outputs, r.inputs), r.guards()
	for i, x := range r.inputs {
		for _, y := range r.inputs[:i+1] {
			if degree > 1 {
				terms = append(terms, r.b.Mul(x, y))
			}
		}
		if len(r.inputs) > 1 {
			guards = append(guards, r.nonNegative(x))
		}
	}
	features := r.feature(terms...)
	r.byCases = features
	for _, guard := range r.feature(guards...) {
		r.templates = append(r.templates, &guarded{guard: guard, inner: &hull{features: features, changing: len(features)}})
	}
}

// congruences relates the results to the arguments modulo each constant that a goal divides by.
func (r *Relation) congruences(asked []term) {
	var moduli []num.Int
	walk(asked, func(t term) {
		if t.Op == logic.OpQuo && t.Args[1].Op == logic.OpConst {
			moduli = append(moduli, t.Args[1].K)
		} else if t.Op == logic.OpFloor && !isWidthBound(t.K) {
			moduli = append(moduli, t.K)
		}
	})
	const most = 2
	for _, modulus := range sortedSet(moduli[:min(len(moduli), most)]) {
		for _, guard := range r.feature(r.guards()...) {
			r.templates = append(r.templates, &guarded{guard: guard, inner: &grid{features: r.feature(slices.Concat(r.inputs, r.outputs)...), modulus: modulus}})
		}
	}
}

// split guesses equations for each case of the first few comparisons that the function's body, c, makes of its arguments.
func (r *Relation) split(c *prove.Conditions) {
	formals := c.FormalsOf(c.Func).Keys
	var tests []term
	for _, call := range c.Recursions {
		walk(r.b.Substitute(call.Path.Conds(nil), toFormals(c.Generator, formals, c.Keys)), func(t term) { tests = append(tests, t) })
	}
	scope := formalScope(formals...)
	tests = filter(tests, maxSplitters/2, func(t term) bool { return t.Op == logic.OpNonNeg && isPlain(t) && !wraps(t) && scope.changing(t) })
	if len(tests) == 0 || len(r.outputs) == 0 {
		return
	}
	r.templates = append(r.templates, &partition{splitters: r.feature(tests...), fresh: func() []template {
		return []template{&hull{features: r.byCases, changing: len(r.outputs)}}
	}})
}

// generalise relates, in pairs, what was asked: as it reads, and with each argument in the result's place, as an accumulator is.
func (r *Relation) generalise(asked []term) {
	forms := slices.Clone(asked)
	for _, x := range r.inputs {
		if len(r.outputs) > 0 {
			forms = append(forms, r.b.Substitute(asked, map[term]term{r.outputs[0]: x})...)
		}
	}
	features := r.feature(forms...)
	changing := slices.Repeat([]bool{true}, len(features))
	for _, guard := range r.feature(r.guards()...) {
		if len(asked) > 0 {
			r.templates = append(r.templates, &guarded{guard: guard, inner: &signs{features: features, changing: changing, paired: len(features)}})
		}
	}
}
