package verify

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/induct"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A group is the work on some functions that can call each other.
type group struct {
	*verifier
	gate    *gate.Gate
	b       *logic.Builder
	prover  *prove.Prover
	library *induct.Library
	members []*analysis

	// assumed are the members taken to be safe at their calls, as an induction hypothesis.
	assumed []*core.Func
	// unsubmitted is nil unless a large group is in the middle of a batch.
	unsubmitted *[]*prove.Conditions
	// cautious is set once a proof has turned out to rest on a hint or a hypothesis that isn't proved.
	cautious bool
	bounds   map[int]*gate.Contract // of recursive functions, by group; nil if there are none
	unaided  *group                 // the same work with inference on, if it is off and advice has needed that
}

func (v *verifier) newGroup(funcs []*core.Func) *group {
	g := &group{verifier: v, bounds: map[int]*gate.Contract{}}
	g.gate = gate.New(v.layouts, funcs, func(f *core.Func) Summary { return v.summaries[f.Index] })
	g.b, g.prover = g.gate.Builder, prove.New(g.gate)
	g.prover.Pulse, g.library = v.pulse, induct.NewLibrary(g.prover)
	g.library.Guess = !v.options.SkipInference
	for _, f := range funcs {
		if v.needed(f) {
			g.members = append(g.members, g.newAnalysis(f))
			if v.graph.Recursive(f) {
				g.assumed = append(g.assumed, f)
			}
		}
	}
	return g
}

// verifyGroup takes each member through the stages, cheapest first.
func (v *verifier) verifyGroup(funcs []*core.Func) []*analysis {
	g := v.newGroup(funcs)
	if v.options.SkipProver {
		for _, a := range g.members {
			a.first = a.generate(modularPlan(a.f))
			a.fuzz()
		}
		return g.members
	}
	g.verify()
	for _, a := range g.members {
		v.summaries[a.f.Index] = g.gate.Summary(a.f)
	}
	return g.members
}

func (g *group) verify() {
	if g.each((*analysis).quickStage) {
		// A recursive lemma may use itself, which only its being total can justify.
		if len(g.assumed) > 0 && slices.ContainsFunc(g.members, func(a *analysis) bool { return a.hasOpen() && a.hinted }) {
			g.proveTotal()
		}
		if g.each((*analysis).deepStage) {
			g.reconsider()
			g.proveTotalForCallers()
			g.decideTermination()
		}
	}
}

// each takes the members through a stage, and reports whether to go on.
func (g *group) each(stage func(*analysis)) (goOn bool) {
	g.batch(func() {
		goOn = !slices.ContainsFunc(g.members, func(a *analysis) bool {
			spent := g.prover.Spent
			a.spentBefore = spent - a.spent
			g.guard(func() { stage(a) })
			a.spent += g.prover.Spent - spent
			return a.foundEnough()
		})
	})
	return goOn
}

// largeGroup is the size above which work on each member that grows with the group is worth avoiding.
const largeGroup = 8

// batch does some work on every member. The gate judges the whole group whenever it is given
// evidence, so that of a large group is held back to the end.
func (g *group) batch(work func()) {
	if len(g.members) <= largeGroup {
		work()
		return
	}
	g.unsubmitted = new([]*prove.Conditions)
	work()
	g.prover.SubmitAll(*g.unsubmitted)
	g.unsubmitted = nil
}

// submit gives the gate what has been proved of c.
func (g *group) submit(c *prove.Conditions) {
	if g.unsubmitted == nil {
		c.Submit(nil)
	} else {
		*g.unsubmitted = append(*g.unsubmitted, c)
	}
}

// guard keeps a bug in the search from costing more than the proofs that it was after.
func (g *group) guard(search func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case logic.IllSorted, runtime.Error:
			g.prover.Rejected(fmt.Errorf("the search for a proof failed: %v", cause))
		default:
			panic(cause)
		}
	}()
	search()
}

// reconsider looks again at the proofs that the gate hasn't accepted, this time without what they wrongly rested on.
func (g *group) reconsider() {
	const mostRounds = 3
	for range mostRounds {
		reopened := false
		for _, a := range g.members {
			for _, p := range a.places {
				if p.argued && !a.proved(p) {
					*p, reopened = place{Place: p.Place, reason: a.whyWithheld(p)}, true
				} else if p.open() {
					p.abandoned = true
				}
			}
		}
		if !reopened {
			return
		}
		g.cautious = true
		g.assumed = slices.DeleteFunc(slices.Clone(g.assumed), func(f *core.Func) bool { return !g.gate.Summary(f).Known().Safe })
		g.each(func(a *analysis) {
			if a.hasOpen() {
				a.proveQuickly()
				if a.f.HasContract {
					a.useTheorems()
				}
			}
		})
	}
}
