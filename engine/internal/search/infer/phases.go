package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A loop with phases or flags has no one convex invariant. Its states are told apart by the conditions that it
// branches on (Sharma, Dillig, Dillig and Aiken's splitter predicates), and each case gets claims of its own.
const maxSplitters = 4

// A partition has templates for each case of some conditions. A case is opened by the first state that breaks the guess that there is none like it.
type partition struct {
	splitters []int
	fresh     func() []template
	known     map[term]bool // claims that need no case
	phases    []phase
}

type phase struct {
	holds     []bool // of each splitter
	templates []template
}

func (t *partition) observe(values []num.Int, _ bool) {
	holds := make([]bool, len(t.splitters))
	for i, feature := range t.splitters {
		holds[i] = !values[feature].IsZero()
	}
	i := slices.IndexFunc(t.phases, func(p phase) bool { return slices.Equal(p.holds, holds) })
	first := i < 0
	if first {
		i, t.phases = len(t.phases), append(t.phases, phase{holds, t.fresh()})
	}
	for _, inner := range t.phases[i].templates {
		inner.observe(values, first)
	}
}

func (t *partition) claims(claims []term, b *logic.Builder, features []term) []term {
	cases, own, counts := make([]term, len(t.phases)), make([][]term, len(t.phases)), map[term]int{}
	for i, p := range t.phases {
		cases[i] = b.Bool(true)
		for n, feature := range t.splitters {
			cases[i] = b.And(cases[i], b.Eq(features[feature], b.Bool(p.holds[n])))
		}
		for _, inner := range p.templates {
			own[i] = inner.claims(own[i], b, features)
		}
		own[i] = filter(own[i], len(own[i]), func(claim term) bool { return !t.known[claim] })
		for _, claim := range own[i] {
			counts[claim]++
		}
	}
	if len(cases) < 1<<len(t.splitters) {
		claims = append(claims, b.Or(cases...))
	}
	for i := range t.phases {
		for _, claim := range own[i] {
			if counts[claim] < len(cases) {
				claim = b.Implies(cases[i], claim)
			}
			claims = append(claims, claim)
		}
	}
	return claims
}

// phases adds equations, congruences and bounds for each case of the loop's splitters.
func (g *guesser) phases(found atoms) {
	var quotients []term
	walk(g.atoms, func(t term) {
		if isLinear(t) && (t.Op == logic.OpQuo || t.Op == logic.OpFloor && !isWidthBound(t.K)) {
			quotients = append(quotients, t)
		}
	})
	t := &partition{known: map[term]bool{}, fresh: func() []template {
		outer := g.templates
		defer func() { g.templates = outer }()
		g.templates = nil
		g.equalities(filter(quotients, 2, g.scope.changing))
		g.congruences(g.related())
		g.bounds()
		return g.templates
	}}
	t.fresh() // for its features
	for _, splitter := range g.splitters(found) {
		t.splitters = append(t.splitters, g.feature(splitter))
	}
	for _, fact := range g.c.Guessed(g.loop.Entry) {
		t.known[fact.Claim] = true
	}
	g.templates = append(g.templates, t)
	for _, q := range g.quantities {
		if stride := g.b.Sub(q.Next, q.Head); stride.Op != logic.OpConst && g.scope.allows(stride) && !g.scope.changing(stride) && isPlain(g.b.Eq(stride, g.b.Int(0))) {
			g.templates = append(g.templates, &candidate{feature: g.feature(g.b.Eq(g.b.Rem(g.moved(q), stride), g.b.Int(0)))})
		}
	}
}

// splitters lists the conditions that decide what a turn does or how the loop starts, then those that the function tests elsewhere, and the loop's own test.
func (g *guesser) splitters(found atoms) []term {
	var values, deciding []term
	for _, c := range g.state {
		values = append(values, c.Next, c.Entry)
	}
	walk(values, func(t term) { deciding = append(deciding, t) })
	elsewhere := slices.DeleteFunc(slices.Clone(found.all), func(t term) bool { return slices.Contains(found.ofGoals, t) || g.scope.changing(t) || !g.isOpen(t) })
	if test := newFlow(g.c).test(g.loop); test != nil {
		elsewhere = append(elsewhere, atomOf(test))
	}
	return filter(slices.Concat(deciding, elsewhere), maxSplitters, func(t term) bool {
		return isAtom(t) && !wraps(t) && g.scope.allows(t) && isLinear(t)
	})
}

// isOpen reports whether the way to the loop leaves a condition undecided.
func (g *guesser) isOpen(cond term) bool {
	return !slices.ContainsFunc(g.loop.Entry.Path.Conds(nil), func(passed term) bool { return passed.Contains(cond) })
}
