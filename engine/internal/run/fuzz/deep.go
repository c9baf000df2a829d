package fuzz

import (
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// A deep search is for a claim that has been neither proved nor broken by
// ordinary drawing. It has four methods:
//
//   - Long runs, for a loop that goes wrong only after many passes.
//   - Lazy enumeration of small inputs (lazy.go), for one that is small but special.
//   - More drawing, of small inputs only.
//   - Mutation, guided by the comparisons that runs make (guide.go).
//
// The last three take turns. The search stops at the first failure, or once a
// stretch of work has brought no run nearer to a branch that none has taken.

// The budgets of a deep search, for each case asked for.
const (
	deepTurn      = 2_000 // steps
	deepAtMost    = 400_000
	stallSteps    = 60_000
	stallAttempts = 8
)

// stepsPerAttempt is what making an input costs, even one that has been run before or stops at once.
const stepsPerAttempt = 250

func (s *search) deepen() {
	if s.runLonger(); s.failed() {
		return
	}
	effort, start := int64(s.deepEffort()), s.steps
	turn := func(share int64, method func()) {
		for end := s.steps + deepTurn*effort/share; s.steps < end && !s.failed(); {
			method()
			s.steps += stepsPerAttempt
		}
	}
	lazy := newLazyEnumerator(s)
	for s.noteProgress(); !s.failed() && s.steps-start < deepAtMost*effort && !s.stalled(); {
		turn(1, s.guide.mutate)
		turn(lazy.rarity(), s.drawSmall)
		if !lazy.done {
			turn(lazy.rarity(), lazy.next)
		}
	}
}

func (s *search) deepEffort() int { return min(s.effort(), 10*DefaultCases) }

func (s *search) noteProgress() { s.progress.steps, s.progress.attempts = s.steps, s.attempts }

func (s *search) stalled() bool {
	return s.steps-s.progress.steps > stallSteps*int64(s.deepEffort()) && s.attempts-s.progress.attempts > stallAttempts*s.deepEffort()
}

func (s *search) drawSmall() {
	d := s.drawer
	d.begin(scale{scales[d.IntN(2)].bits, 2 + d.IntN(3)})
	in := d.input()
	if invalid := s.tryWithin(in, s.smallLimit()); invalid && len(s.fz.domain.atoms) > 0 {
		s.tryWithin(Input{Args: d.repair(s.fz.domain, in.Args, nil)}, s.smallLimit())
	}
}

// smallLimit is the steps allowed to a small input: well above what the cheaper half of all runs took.
func (s *search) smallLimit() int64 { return leastLimit + 8*s.typical }

const leastLimit = 1000

func (s *search) failed() bool { return len(s.findings.Failures) > 0 }

// runLonger takes the simplest input that outlasted a case, and scales its integers up by turns.
func (s *search) runLonger() {
	const growth = 4
	if s.findings.Unfinished == nil || s.findings.Unfinished.Outcome.Stop.Limit == vm.LimitDepth {
		return
	}
	tr := s.fz.dissect(s.findings.Unfinished.plan)
	integers := tr.find(0, len(tr.nodes), isInteger)
	for size, left := int64(1<<12), int64(LongSteps); left > 0 && !s.failed(); size *= growth {
		in, clamped := tr.in, false
		for _, i := range integers {
			n := tr.nodes[i]
			if small := (interval{-size, size}).clamp(n.v.N); small != n.v.N {
				in, clamped = s.fz.set(in, tr.path(i), value.Int(small)), true
			}
		}
		if !clamped {
			in = s.scaledUp(tr, integers, size)
		}
		c := s.fz.run(in, vm.Options{Limits: vm.Limits{Steps: left}}, s.drawer)
		if left -= cost(c.Outcome) + vm.CaseLimits.Steps; c.Outcome.End == vm.Failed {
			s.findings.Failures = s.fz.withFailure(s.findings.Failures, c)
		}
		if c.Outcome.End == vm.Limited || size > LongSteps {
			return
		}
	}
}

// scaledUp gives the largest of the integers the given size, or as much of it as the requires allows.
func (s *search) scaledUp(tr *tree, integers []int, size int64) Input {
	if len(integers) == 0 {
		return tr.in
	}
	largest := integers[0]
	for _, i := range integers {
		if signedOf(tr.nodes[i].t, tr.nodes[i].v).size > signedOf(tr.nodes[largest].t, tr.nodes[largest].v).size {
			largest = i
		}
	}
	n := tr.nodes[largest]
	if n.v.N < 0 {
		size = -size
	}
	return tr.with(largest, value.Int(s.fz.bounds(scalarAt(tr.path(largest), n.t)).clamp(size)))
}
