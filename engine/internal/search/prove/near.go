package prove

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// In a long function, most claims follow from what was checked just before. Asking about
// that stretch alone keeps the cost of each question from growing with the function.
const (
	longFunction = 96 // facts
	nearFacts    = 32
	nearConds    = 24
	nearSteps    = 20_000
)

// askNearby is Ask with only the requires and the latest facts and branches, and with earlier choices left as unknowns.
// So a refutation stands, but a model may break what was left out.
func (q *Question) askNearby(conds []term) Answer {
	c, from := q.c, q.at.Facts-nearFacts
	given, summaries := q.at.Path.Latest(nearConds)
	horizon := 0
	c.EachFact(from-nearFacts/2, from, func(fact *vcgen.Fact) { horizon = max(horizon, fact.Claim.ID) })
	s := c.newSession(true)
	s.Opaque = func(t term) bool { return t.Op == logic.OpIte && t.ID < horizon || slices.Contains(summaries, t) }
	s.theory.Effort = c.Effort
	s.Assert(c.Theorems...)
	if c.Valid != nil {
		s.take(c, max(0, min(from, c.Valid.Facts)-nearFacts), min(from, c.Valid.Facts))
	}
	s.take(c, from, q.at.Facts)
	result := s.Solve(slices.Concat(summaries, given, q.given, conds), min(c.Budget, nearSteps))
	c.Charge(result.Steps + 2*nearFacts)
	return Answer{Model: result.Model, result: result}
}
