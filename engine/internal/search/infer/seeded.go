package infer

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// seededPools gives each loop a learner that has seen the states of sample runs. A state
// costs the solver far more than it costs a run, once the claims have products or cases.
func seededPools(c *prove.Conditions, effort Effort, e *eval.Evaluator) []pool {
	plan := smallRuns
	if effort == Polynomial {
		plan = manyRuns
	}
	s, found := newSampler(c, e, plan), atomsOf(c)
	defer func() { e.Unknown = nil }()
	pools := make([]pool, len(c.Loops))
	for i, loop := range c.Loops {
		pools[i] = &candidates{b: c.Builder, loop: loop}
		g := newGuesser(c, loop, found)
		switch {
		case c.Budget <= 0 || len(g.quantities) == 0:
			continue
		case effort == Phases:
			g.phases(found)
		case len(s.samples[loop]) > 0:
			g.nonlinear(s, found)
		}
		for _, values := range s.table(loop, g.features[atHead]) {
			g.see(values)
		}
		if g.seen || effort == Phases {
			pools[i] = g.finish()
		}
	}
	return pools
}

// table lists the different values that some terms have in the samples of a loop.
func (s *sampler) table(loop *vcgen.Loop, terms []term) (states [][]num.Int) {
	seen := map[string]bool{}
	s.each(loop, func(int) {
		values, key := make([]num.Int, len(terms)), []byte(nil)
		for i, t := range terms {
			value, defined := s.e.Eval(t)
			if !defined {
				return
			}
			values[i], key = value, fmt.Append(key, value.Hash(), " ")
		}
		if !seen[string(key)] {
			seen[string(key)], states = true, append(states, values)
		}
	})
	return states
}
