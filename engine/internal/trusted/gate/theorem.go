package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A theorem is a condition that mentions no moment of any run. Once it is proved, any later
// certificate may take it as a hypothesis. So theorems never rest on each other in a circle.

func (g *Gate) admit(theorem term) term {
	if theorem != nil {
		g.theorems[theorem] = true
	}
	return theorem
}

// Cite gives the contract of a total function as a theorem, or nil.
func (g *Gate) Cite(f *core.Func) term {
	if total := g.Summary(f).known.Total; total != vcgen.Machine {
		return g.admit(g.Lemma(f, total))
	}
	return nil
}

// Apply gives the theorem that calling the function value for f is calling f, or nil.
func (g *Gate) Apply(f *core.Func) (theorem, call, body term) {
	law, call, body := g.Application(f)
	return g.admit(law), call, body
}

// Sum gives the theorem that defines the sum of the first elements of one sort of sequence.
func (g *Gate) Sum(sort *logic.Sort) vcgen.Ghost { return g.admitGhost(g.PrefixSumLaw(sort)) }

// Powers gives the theorem that defines the exponent of one base.
func (g *Gate) Powers(base int64) vcgen.Ghost { return g.admitGhost(g.ExponentLaw(base)) }

func (g *Gate) admitGhost(ghost vcgen.Ghost) vcgen.Ghost {
	g.admit(ghost.Law)
	return ghost
}

// answered checks that p answers all the questions from theorems, and perhaps one more hypothesis.
func (g *Gate) answered(p Proof, questions []vcgen.Question, also term) error {
	checked, err := g.check(p)
	if err != nil {
		return err
	}
	var reach []int
	if checked != nil {
		reach = checked.Reach(func(t term) int {
			if g.theorems[t] || t == also {
				return 0
			}
			return 1
		})
	}
	for _, q := range questions {
		if step, found := p.Steps[q]; !q.Bad.IsFalse() && (!found || reach[step] > 0) {
			return errors.New("evidence rejected: a question has no answer")
		}
	}
	return nil
}

func rejecting(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("evidence rejected: %v", cause)
	}
}

// Define gives, as theorems, the equations of the functions that r ranks, each on its domain.
// There the recursion stays in the domain and goes down a well-founded order, so it ends. The equations
// then say what the function returns, and agree with those that any other gate grants.
func (g *Gate) Define(r vcgen.Ranking, ranges vcgen.Ranges, p Proof) (theorems map[*core.Func]term, err error) {
	defer rejecting(&err)
	r, theorems = g.copyRanking(r), map[*core.Func]term{}
	var questions []vcgen.Question
	for _, f := range slices.SortedFunc(maps.Keys(r), func(f, h *core.Func) int { return f.Index - h.Index }) {
		d, keys := g.Definition(f, ranges), vcgen.Terms(g.FormalsOf(f).Keys)
		for _, call := range d.Calls {
			questions = append(questions, g.Edge(r, f, keys, call))
		}
		theorems[f] = g.Closure(keys, g.Builder.Implies(r[f].Domain, d.Equation))
	}
	if err := g.answered(p, questions, nil); err != nil {
		return nil, err
	}
	for _, theorem := range theorems {
		g.admit(theorem)
	}
	return theorems, nil
}

// Induct gives a conjecture as a theorem, if p refutes the denial of its claim from its induction hypothesis.
func (g *Gate) Induct(c vcgen.Conjecture, p Proof) (theorem term, err error) {
	defer rejecting(&err)
	if err := g.answered(p, []vcgen.Question{{Bad: g.Builder.Not(c.Claim)}}, g.Hypothesis(c)); err != nil {
		return nil, err
	}
	return g.admit(g.Closure(c.Unknowns, c.Claim)), nil
}
