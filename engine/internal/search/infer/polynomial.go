package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/ideal"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Polynomial invariants are fitted to the states of sample runs, as in Nguyen, Kapur, Weimer and Forrest's DIG.
const (
	maxPoints    = 500
	maxVariables = 14
	maxDegree    = 8
	maxRelations = 10
	maxSummands  = 16
)

// manyRuns gives enough unlike states to fit a polynomial to.
var manyRuns = sampling{tries: 3000, wanted: 64, sizes: 64, samplesPerRun: 24, independent: true}

// IsNumeric reports whether the loops of c change only numbers and flags, bystanders apart.
func IsNumeric(c *prove.Conditions) bool {
	changesMore := func(loop *vcgen.Loop) bool {
		return slices.ContainsFunc(loop.State, func(c vcgen.Change) bool { return !c.Term.IsInt() && !c.Term.IsBool() })
	}
	return !slices.ContainsFunc(c.Loops, changesMore) || !slices.ContainsFunc(withoutBystanders(c).Loops, changesMore)
}

// NeedsPolynomials reports whether c is numeric, and claims something nonlinear of what its loops compute.
func NeedsPolynomials(c *prove.Conditions) bool {
	return len(c.Loops) > 0 && !c.Nonlinear.IsZero() &&
		slices.ContainsFunc(c.Failures, func(goal vcgen.Goal) bool { return goal.Bad.Born() >= c.Loops[0].Born && !isLinear(goal.Bad) }) && IsNumeric(c)
}

// nonlinear adds the polynomial equations that the samples satisfy, and the bounds that go with them. It notes the equations, for later loops.
func (g *guesser) nonlinear(s *sampler, found atoms, equations map[*vcgen.Loop][]term) {
	g.eager = true
	equations[g.loop] = g.polynomials(s, g.inherited(s, equations))
	atoms := filter(g.atoms, maxContext, func(atom term) bool { return !isLinear(atom) })
	// What a turn tests of a number that it has just divided may still hold of that number when the next begins.
	divided := map[term]term{}
	for _, q := range g.quantities {
		if divisorOf(q.Next, q.Head) != 0 {
			divided[q.Next] = q.Head
		}
	}
	g.addSigns(nil, g.formsOf(filter(append(atoms, g.b.Substitute(atoms, divided)...), 2*maxContext, isAtom)))
	for _, goal := range g.c.Failures {
		if claim := g.b.Not(goal.Bad); g.scope.changing(claim) && goal.Bad.Op != logic.OpOr && !isAtom(atomOf(claim)) && !isLinear(claim) {
			g.templates = append(g.templates, &candidate{feature: g.feature(claim)})
		}
	}
	if slices.ContainsFunc(found.ofGoals, divides) {
		for i := range g.related() {
			g.congruences(g.related()[i : i+1])
		}
	}
}

func divides(atom term) bool {
	return !isLinear(atom) && logic.Any(atom, func(t term) bool {
		return t.Op == logic.OpFloor || t.Op == logic.OpQuo && t.Args[1].Op == logic.OpConst
	})
}

// inherited lists the polynomials of earlier and outer loops, in the same variables here, that are 0 in every sample.
// A loop that takes few turns has too few states to fit its own to.
func (g *guesser) inherited(s *sampler, equations map[*vcgen.Loop][]term) (kept []term) {
	for _, other := range g.c.Loops {
		if other.Func != g.loop.Func || other.Call != g.loop.Call || len(equations[other]) == 0 {
			continue
		}
		with := map[term]term{}
		for i, value := range other.Vars {
			if here := g.loop.Vars[i]; value != nil && here != nil && value.IsInt() && value.IsUnknown() && value.Born() == other.Born {
				with[value] = here
			}
		}
		kept = append(kept, g.b.Substitute(equations[other], with)...)
	}
	return filter(kept, maxRelations, func(sum term) bool {
		if !g.scope.changing(sum) {
			return false
		}
		values := s.table(s.samples[g.loop], []term{sum})
		return len(values) == 1 && values[0][0].IsZero()
	})
}

// polynomials adds the hull of the polynomials that are 0 in every sample. A state that the samples missed costs only one of its dimensions.
func (g *guesser) polynomials(s *sampler, inherited []term) []term {
	const leastWeight = 4
	variables, weights := g.weighed()
	points := s.table(slices.Concat(s.samples[g.loop], s.strays[g.loop]), variables)
	s.dice.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	relations, steps := vanishing(points[:min(len(points), maxPoints)], weights, max(leastWeight, slices.Max(append(weights, 0))+1))
	g.c.Charge(steps)
	var equations []term
	heaviest := 0
	for _, relation := range g.independent(relations) {
		// Once the equations leave the state only a curve to move on, a heavier one just says that the runs were short.
		weight := 0
		for i, power := range relation[0].powers {
			weight += power * weights[i]
		}
		if len(equations) >= max(1, len(g.live())-1) && weight > heaviest {
			break
		}
		if sum := relation.of(g.b, variables); g.scope.changing(sum) {
			equations, heaviest = append(equations, sum), weight
		}
	}
	equations = filter(equations, maxRelations, func(sum term) bool { return !slices.Contains(inherited, sum) })
	for _, sums := range [][]term{inherited, equations} {
		t := &hull{changing: len(sums)}
		for _, sum := range sums {
			t.features = append(t.features, g.feature(sum))
		}
		g.templates = append(g.templates, t)
	}
	return slices.Concat(inherited, equations)
}

// independent leaves out the relations that follow from those before them, are long, or only list the values of one variable.
func (g *guesser) independent(relations []relation) (kept []relation) {
	const steps, degree = 20_000, 4
	var (
		meter  work.Meter
		givens []*ideal.Equation
	)
	ring := ideal.NewRing(&meter)
	basis := ring.Complete(nil, degree, steps)
	for _, relation := range relations {
		var terms []ideal.Term
		mentioned := map[int]bool{}
		for _, part := range relation {
			var powers linear.Form
			for i, power := range part.powers {
				if power > 0 {
					powers, mentioned[i] = append(powers, linear.Entry{Var: linear.Var(i), Coef: num.Of(int64(power))}), true
				}
			}
			terms = append(terms, ideal.Term{Monomial: ring.Monomial(powers), Coef: part.coef})
		}
		p := ring.Polynomial(terms)
		if len(p) > maxSummands || len(mentioned) < 2 || len(kept) > 2*maxRelations {
			continue
		}
		if _, follows := basis.Rewrite(p, steps); !follows {
			kept, givens = append(kept, relation), append(givens, &ideal.Equation{Polynomial: p})
			basis = ring.Complete(givens, degree, steps)
		}
	}
	g.c.Charge(meter.Used)
	return kept
}

// weighed lists the numbers that a relation may speak of, those that it had best be solved for first. A variable
// that sums a polynomial has the degree of its closed form for a weight. One that feeds no other seldom has a high power.
func (g *guesser) weighed() (variables []term, weights []int) {
	weightOf := map[term]int{}
	for range g.quantities {
		for _, q := range g.quantities {
			if gain := g.spelled(g.b.Sub(q.Next, q.Head)); !gain.Contains(q.Head) {
				if degree, known := g.degree(gain, weightOf); known && degree < maxDegree {
					weightOf[q.Head] = degree + 1
				}
			}
		}
	}
	// A number that an earlier loop ended with is best spoken of by what that loop began with.
	var sources []term
	f := newFlow(g.c)
	isOver := func(t term) bool {
		earlier := f.states[t].loop
		return earlier != nil && earlier.Back != nil && earlier.Back.Facts <= g.loop.Entry.Facts
	}
	for _, q := range g.live() {
		variables, sources = append(variables, q.Head), append(sources, q.Entry, g.spelled(q.Next))
		if isOver(q.Entry) {
			sources = append(sources, f.origin(q.Entry))
		}
	}
	slices.Reverse(variables) // a counter is most often declared first
	slices.SortStableFunc(variables, func(x, y term) int { return weightOf[y] - weightOf[x] })
	isFixed := func(t term) bool { return t.IsInt() && g.scope.allows(t) && !g.scope.changing(t) }
	variables = append(variables, filter(factorsIn(sources), maxVariables, isFixed)...)
	fed := len(variables)
	variables = filter(append(variables, factorsIn(g.context)...), maxVariables, g.scope.allows)
	for i, v := range variables {
		if weights = append(weights, max(1, weightOf[v])); i >= fed || isOver(v) {
			weights[i] = 2
		}
	}
	return variables, weights
}

// spelled is t with each large product in the place of the name that it was given.
func (g *guesser) spelled(t term) term {
	with := map[term]term{}
	walk([]term{t}, func(part term) {
		if label := g.b.LabelOf(part); label.Alias && part.IsInt() {
			with[part] = label.Args[0]
		}
	})
	if len(with) == 0 {
		return t
	}
	return g.spelled(g.b.Substitute([]term{t}, with)[0])
}

// degree is that of t in the number of turns and the fixed numbers, if it is a polynomial in those.
func (g *guesser) degree(t term, weightOf map[term]int) (int, bool) {
	degrees, known := map[term]int{}, g.scope.allows(t)
	logic.Walk([]term{t}, func(part term) {
		switch {
		case !known || part.Op == logic.OpConst:
		case part.Op == logic.OpMul:
			degrees[part] = min(maxDegree, degrees[part.Args[0]]+degrees[part.Args[1]])
		case part.Op == logic.OpSum:
			for _, arg := range part.Args {
				degrees[part] = max(degrees[part], degrees[arg])
			}
		case g.scope.changing(part):
			degrees[part], known = weightOf[part]
		default:
			degrees[part] = 1
		}
	})
	return degrees[t], known
}

// factorsIn lists what the given numbers are sums and products of, whichever way their choices go.
func factorsIn(numbers []term) (factors []term) {
	seen := map[term]bool{}
	for pending := slices.Clone(numbers); len(pending) > 0; pending = pending[1:] {
		switch t := pending[0]; {
		case seen[t]:
		case t.Op == logic.OpSum || t.Op == logic.OpMul || t.Op == logic.OpConst:
			pending = append(pending, t.Args...)
		case t.Op == logic.OpIte:
			pending = append(pending, t.Args[1:]...)
		default:
			factors = append(factors, t)
		}
		seen[pending[0]] = true
	}
	return factors
}
