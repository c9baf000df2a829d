package prove

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// This file answers what can be told without the solver.

// known lists all that holds at the question's point.
func (q *Question) known() []term {
	conds := append(q.at.Path.Conds(nil), q.given...)
	q.c.EachFact(0, q.at.Facts, func(fact *vcgen.Fact) { conds = append(conds, fact.Term(q.c.Builder)) })
	return conds
}

// Bounds are those that the facts set by comparing a term with a constant.
func (q *Question) Bounds() *logic.Bounds { return new(logic.Bounds).Given(q.known()...) }

// Plainest is the model in which each parameter is as near 0 as its Bounds allow, or nil if that is none.
func (q *Question) Plainest() *model.Model {
	if slices.ContainsFunc(q.c.Params, func(param term) bool { return !param.IsInt() || !param.IsUnknown() }) {
		return nil
	}
	known := q.known()
	m, bounds := model.New(nil), new(logic.Bounds).Given(known...)
	for _, param := range q.c.Params {
		m.Set(param, nil, bounds.Of(param).Clamp(num.Int{}))
	}
	for _, cond := range known {
		if value, sure := m.Sure(cond); !sure || value.IsZero() {
			return nil
		}
	}
	return m
}
