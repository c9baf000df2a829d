package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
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
	if r.equations(degree); call != nil {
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
	for _, guard := range r.feature(guards...) {
		r.templates = append(r.templates, &guarded{guard: guard, inner: &hull{features: features, changing: len(features)}})
	}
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
