package fuzz

import (
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A guide steers mutation by what runs do, as in search-based testing. Each side
// of each decision is a goal. For one that no run has taken it keeps the input
// that came closest, and for one that has been taken, the input that took it most
// often: a check over a list that gets further is nearer to passing.
type guide struct {
	s        *search
	coverage vm.Coverage
	goals    []*goal // by twice the decision's ID, plus the side
	active   []*goal // those that have a seed
	recent   []*seed // the last few that were a step forward
	// progressAt is the search's count of steps when a run last took a new branch or came closer to one.
	progressAt int64
}

type goal struct {
	decision *vm.Decision
	side     int
	taken    bool // by a run of a valid input
	distance uint64
	hits     int
	seed     *seed
	tries    int // mutations since it last improved
}

// A seed is an input that is kept for mutating.
type seed struct {
	plan        Input
	parts       int64
	steps       int64
	comparisons []comparison
	tree        *tree // once it has been mutated
}

func newGuide(s *search) *guide { return &guide{s: s} }

func (g *guide) goal(d *vm.Decision, side int) *goal {
	index := 2*d.ID + side
	for len(g.goals) <= index {
		g.goals = append(g.goals, nil)
	}
	if g.goals[index] == nil {
		g.goals[index] = &goal{decision: d, side: side, distance: vm.Far}
		g.active = append(g.active, g.goals[index])
	}
	return g.goals[index]
}

// consider takes in the run that the coverage describes.
func (g *guide) consider(c Case, parts int64) {
	const stepsPerDecision, mostRecent = 4, 8
	if c.Outcome.End == vm.Invalid && c.Outcome.Stop.Frames == nil {
		return // it was never run
	}
	g.s.steps += stepsPerDecision * int64(len(g.coverage.Reached))
	finished := c.Outcome.End != vm.Limited
	var kept *seed
	forward := false
	for _, d := range g.coverage.Reached {
		for side := range d.Sides {
			target := g.goal(d, side)
			better, asGood := target.compare(d.Sides[side], parts, finished)
			target.taken = target.taken || d.Sides[side].Hits > 0
			if !better && !asGood {
				continue
			}
			if kept == nil {
				kept = &seed{plan: c.plan, parts: parts, steps: c.Outcome.Steps, comparisons: comparisonsOf(g.coverage.Reached)}
			}
			if better {
				g.noteProgress(target, d.Sides[side], parts)
				forward, target.tries = true, target.tries/2
			}
			target.seed, target.hits, target.distance = kept, d.Sides[side].Hits, d.Sides[side].Distance
		}
	}
	if forward {
		g.recent = append(g.recent[max(0, len(g.recent)-mostRecent+1):], kept)
	}
}

// compare says whether a run does better for the goal than its seed, or as well with an input no larger.
func (t *goal) compare(side vm.Side, parts int64, finished bool) (better, asGood bool) {
	const mostParts = 512
	switch {
	case t.seed == nil:
		return true, false
	case t.hits == 0 && side.Hits > 0:
		return true, false
	case !finished || parts > max(mostParts, t.seed.parts):
		return false, false
	case t.hits == 0:
		return side.Distance < t.distance, side.Distance == t.distance && parts <= t.seed.parts
	}
	return side.Hits > t.hits, side.Hits == t.hits && parts <= t.seed.parts
}

// noteProgress counts what earns a search more time. More hits do only if the input hasn't grown, since that is too easy a way.
func (g *guide) noteProgress(t *goal, side vm.Side, parts int64) {
	switch {
	case t.hits == 0 && side.Hits > 0:
	case t.hits == 0 && bits.Len64(side.Distance) < bits.Len64(t.distance):
	case t.hits > 0 && parts <= t.seed.parts:
	default:
		return
	}
	g.progressAt = g.s.steps
}

// choose picks a goal by tournament: the least work spent since it improved, with those not yet taken preferred.
func (g *guide) choose() *goal {
	const entrants, preference = 4, 4
	wear := func(t *goal) int {
		if t.hits == 0 {
			return t.tries
		}
		return preference * (t.tries + 1)
	}
	best := pick(g.s.drawer, g.active)
	for range entrants - 1 {
		if other := pick(g.s.drawer, g.active); wear(other) < wear(best) {
			best = other
		}
	}
	return best
}

// mutate tries one input that is made from a seed, or now and then a fresh one.
func (g *guide) mutate() {
	s, d := g.s, g.s.drawer
	d.begin(scales[min(d.IntN(len(scales)), d.IntN(len(scales)), d.IntN(len(scales)))])
	if len(g.active) == 0 || d.chance(12) {
		s.tryOrRepair(d.input(), nil)
		return
	}
	target := g.choose()
	parent := target.seed
	if d.chance(4) {
		parent = pick(d, g.recent)
	}
	if parent.tree == nil {
		parent.tree = s.fz.dissect(parent.plan)
	}
	in, changed := parent.plan, false
	if len(parent.comparisons) > 0 && d.chance(2) {
		in, changed = d.satisfy(parent.tree, parent.comparisonFor(target, d))
	}
	if !changed {
		in, _ = d.mutateTree(parent.tree, []Input{parent.plan, pick(d, g.active).seed.plan})
	}
	for d.chance(4) {
		in, _ = d.mutate([]Input{in})
	}
	before := s.steps
	s.tryWithin(in, min(trialSteps+4*parent.steps, LongSteps/10))
	const stepsPerTry = 2000
	target.tries += 1 + int((s.steps-before)/stepsPerTry)
}

// A Branch is one way for a condition of the reader's to come out.
type Branch struct {
	Span source.Span // of the condition
	When bool
}

// unreached lists the sides that no run took, of the function's branches that some run got to.
func (g *guide) unreached() []Branch {
	taken := map[Branch]bool{}
	for _, t := range g.active {
		if branch, ok := t.decision.Stmt.(*core.If); ok && t.taken {
			taken[Branch{branch.Span, t.side == 1}] = true
		}
	}
	var missed []Branch
	core.WalkRun(g.s.fz.f.Body.Body, func(s core.Stmt) {
		branch, ok := s.(*core.If)
		if !ok || branch.Span.IsZero() {
			return
		}
		for _, when := range []bool{true, false} {
			if side := (Branch{branch.Span, when}); !taken[side] && taken[Branch{branch.Span, !when}] {
				missed, taken[side] = append(missed, side), true
			}
		}
	})
	return missed
}
