package fuzz

import (
	"cmp"
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A guide steers mutation by what runs do, as in search-based testing. Each side
// of each decision is a goal, and keeps two inputs:
//
//   - The best. While no run has taken that side, it is the one that came closest.
//     Afterwards it is the one that took it most often, since a check over a list
//     that gets further is nearer to passing.
//   - The latest small one that took it, so that mutation wanders among all that do.
//
// Work goes to the goals that the fewest runs get to, as in FairFuzz.
type guide struct {
	s        *search
	coverage vm.Coverage
	goals    []*goal // by twice the decision's ID, plus the side
	active   []*goal // those whose decision some run has made
}

type goal struct {
	decision *vm.Decision
	side     int

	best     *seed
	distance uint64 // of best
	hits     int    // of best
	latest   *seed
	smallest int64 // the fewest parts of an input that took it

	// varies is whether the input has been seen to matter: a run has differed here from the first.
	varies bool
	first  vm.Side

	// wear grows with the work of each run that takes the goal or comes about as close as the best, and more with the work spent on its seeds.
	wear int64
}

// A seed is an input that is kept for mutating.
type seed struct {
	plan        Input
	parts       int64
	steps       int64
	comparisons []comparison
	tree        *tree // once it has been mutated
}

// stepsPerWear is the work on a goal's seeds that makes one unit of wear.
const stepsPerWear = 500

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
	const stepsPerRun, stepsPerDecision, mostParts, slack = 400, 12, 512, 8
	if c.Outcome.End == vm.Invalid && c.Outcome.Stop.Frames == nil {
		return // it was never run
	}
	g.s.steps += stepsPerRun + stepsPerDecision*int64(len(g.coverage.Reached))
	run := &seed{plan: c.plan, parts: parts, steps: c.Outcome.Steps}
	finished := c.Outcome.End != vm.Limited
	for _, d := range g.coverage.Reached {
		for i, side := range d.Sides {
			t := g.goal(d, i)
			if t.best == nil {
				t.first = side
			}
			t.varies = t.varies || finished && (side.Hits != t.first.Hits || side.Distance != t.first.Distance)
			if d.Operands() != nil && side.Distance != vm.Far && (t.varies || t.hits == 0) {
				run.comparisons = append(run.comparisons, comparison{d, i, side.X, side.Y})
			}
			if side.Hits > 0 || t.hits == 0 && side.Distance/2 <= t.distance {
				t.wear += 1 + c.Outcome.Steps/(2*stepsPerWear)
			}
			if side.Hits > 0 && finished && (t.latest == nil || parts <= 2*t.smallest+slack) {
				t.latest, t.smallest = run, min(parts, cmp.Or(t.smallest, parts))
			}
			isFirst := t.best == nil || t.hits == 0 && side.Hits > 0
			if isFirst || finished && parts <= max(mostParts, t.best.parts) && t.rivalledBy(side, parts) {
				if isFirst || t.advancedBy(side, parts) {
					t.wear /= 2
					g.s.noteProgress()
				}
				t.best, t.hits, t.distance = run, side.Hits, side.Distance
			}
		}
	}
}

// rivalledBy reports whether a run does better for the goal than its best, or as well with an input no larger.
func (t *goal) rivalledBy(side vm.Side, parts int64) bool {
	order := cmp.Compare(side.Hits, t.hits)
	if t.hits == 0 {
		order = cmp.Compare(t.distance, side.Distance)
	}
	return order > 0 || order == 0 && parts <= t.best.parts
}

// advancedBy reports whether a run earns the search more time. More hits don't if the input has grown, which is too easy a way.
func (t *goal) advancedBy(side vm.Side, parts int64) bool {
	if t.hits == 0 {
		return bits.Len64(side.Distance) < bits.Len64(t.distance)
	}
	return side.Hits > t.hits && parts <= t.best.parts
}

// choose holds a tournament among the goals' seeds, for the least wear after one more run.
func (g *guide) choose() (winner *goal, parent *seed) {
	const entrants = 12
	d := g.s.drawer
	var least int64
	for range entrants {
		t := pick(d, g.active)
		s := t.best
		if t.latest != nil && !d.chance(3) {
			s = t.latest
		}
		if wear := t.wear + s.steps/stepsPerWear; winner == nil || wear < least {
			winner, parent, least = t, s, wear
		}
	}
	return winner, parent
}

// mutate tries one input that is made from a seed, or now and then a fresh one.
func (g *guide) mutate() {
	s, d := g.s, g.s.drawer
	d.begin(scales[min(d.IntN(len(scales)), d.IntN(len(scales)), d.IntN(len(scales)))])
	if len(g.active) == 0 || d.chance(16) {
		s.tryOrRepair(d.input(), nil)
		return
	}
	target, parent := g.choose()
	if parent.tree == nil {
		parent.tree = s.fz.dissect(parent.plan)
	}
	in, changed := parent.plan, false
	if len(parent.comparisons) > 0 && d.chance(2) {
		in, changed = d.satisfy(parent.tree, parent.comparisonFor(target, d))
	}
	if !changed {
		in, _ = d.mutateTree(parent.tree, []Input{parent.plan, pick(d, g.active).best.plan})
	}
	for d.chance(3) {
		in, _ = d.mutate([]Input{in})
	}
	before := s.steps
	s.tryWithin(in, min(leastLimit+4*parent.steps, LongSteps/10))
	target.wear += 1 + (s.steps-before)/stepsPerWear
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
		if branch, ok := t.decision.Stmt.(*core.If); ok && t.hits > 0 {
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
