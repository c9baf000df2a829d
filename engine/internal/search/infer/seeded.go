package infer

import (
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// seededPools gives each loop a learner that has seen the states of sample runs. A state
// costs the solver far more than it costs a run, once the claims have products or cases.
func seededPools(c *prove.Conditions, effort Effort, e *eval.Evaluator) []pool {
	plan := smallRuns
	if effort != Phases {
		plan = manyRuns
	}
	s, found := newSampler(c, e, plan), atomsOf(c)
	defer func() { e.Unknown = nil }()
	pools, equations := make([]pool, len(c.Loops)), map[*vcgen.Loop][]term{}
	for i, loop := range c.Loops {
		pools[i] = &candidates{b: c.Builder, loop: loop}
		g := newGuesser(c, loop, found)
		switch {
		case c.Budget <= 0 || len(g.quantities) == 0:
			continue
		case effort == Phases:
			g.phases(found)
		case len(s.samples[loop]) == 0:
		case effort == Extremes:
			g.extremes(s)
			g.facets(s)
		default:
			g.nonlinear(s, found, equations)
		}
		for _, values := range s.table(s.samples[loop], g.features[atHead]) {
			g.see(values)
		}
		if g.seen || effort == Phases {
			pools[i] = g.finish()
		}
	}
	return pools
}

// table lists the different values that some terms have in some samples.
func (s *sampler) table(samples []sample, terms []term) (states [][]num.Int) {
	seen := map[uint64]bool{}
	s.eachOf(samples, func(int) {
		values, defined := valuesOf(s.e, terms)
		var key uint64
		for _, value := range values {
			key = (key + value.Hash() + 1) * 0x9e3779b97f4a7c15
			key ^= key >> 32
		}
		if defined && !seen[key] {
			seen[key], states = true, append(states, values)
		}
	})
	return states
}

func valuesOf(e *eval.Evaluator, terms []term) (values []num.Int, defined bool) {
	values = make([]num.Int, len(terms))
	for i, t := range terms {
		if values[i], defined = e.Eval(t); !defined {
			return nil, false
		}
	}
	return values, true
}
