package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// The budgets of one Shrink.
const (
	shrinkAttempts = 12_000
	shrinkSteps    = 5_000_000
	// runsOfALongFailure raises the budget for a failure that takes long to get to.
	runsOfALongFailure = 400
)

type shrinker struct {
	fz   *Fuzzer
	same func(vm.Outcome) bool
	best Case
	// brief is set if a huge integer is likely to be needed for its size, so that counting up to it is futile.
	brief bool
	// hasty cuts the last pass short on a large input, where it is long and seldom gains.
	hasty bool

	seen          map[uint64]bool
	boundaries    map[*core.Type][]value.Value
	drawer        *drawer
	attempts      int
	steps, budget int64
	improvements  int
}

// Shrink is the simplest case it can find whose outcome passes same, as c's does.
// The result was run, and is c itself if nothing simpler passes.
func (fz *Fuzzer) Shrink(c Case, same func(vm.Outcome) bool) Case {
	return fz.shrink(c, &shrinker{same: same})
}

// ShrinkWitness is Shrink for the witness of a warning, of which a large program has hundreds. It gives up sooner.
func (fz *Fuzzer) ShrinkWitness(c Case, same func(vm.Outcome) bool) Case {
	return fz.shrink(c, &shrinker{same: same, hasty: true})
}

// ShrinkOverflow is ShrinkWitness for an overflow, which nearly every function has. It takes fewer runs.
// A witness that wraps and then outlasts a case is run on, since it may yet fail.
func (fz *Fuzzer) ShrinkOverflow(c Case, same func(vm.Outcome) bool) Case {
	c = fz.shrink(c, &shrinker{same: same, hasty: true, brief: true})
	if c.Outcome.Wrapped != nil && isUnfinished(c.Outcome) {
		fz.run(c.plan, vm.Options{Limits: vm.Limits{Steps: LongSteps / 10}}, nil)
	}
	return c
}

func (fz *Fuzzer) shrink(c Case, s *shrinker) Case {
	fz.prepare()
	c.plan = fz.planOf(c.Input)
	s.fz, s.best, s.budget, s.drawer = fz, c, shrinkSteps, fz.newDrawer(0)
	s.seen, s.boundaries = map[uint64]bool{}, map[*core.Type][]value.Value{}
	if c.Outcome.End == vm.Failed {
		s.budget = min(max(s.budget, runsOfALongFailure*cost(c.Outcome)), 4*LongSteps)
	}
	// Each pass costs more than those before it, and runs only once they all stall.
	passes := []func(){
		s.dropEvents,
		func() { s.eachNode(s.unshare) },
		func() { s.eachNode(s.prune) },
		func() { s.eachNode(s.lower) },
		func() { s.eachNode(s.lowerTogether) },
		s.enumerate,
		func() { s.eachNode(s.sweep) },
		s.tradeEach,
	}
	for pass := 0; pass < len(passes) && !s.spent(); pass++ {
		before := s.improvements
		if passes[pass](); s.improvements > before {
			pass = -1
		}
	}
	return s.best
}

func (s *shrinker) tradeEach() {
	const fewParts, hastySteps = 16, 200_000
	whole := s.budget
	if _, parts := s.fz.digest(s.best.plan); s.hasty && parts > fewParts {
		s.budget = min(whole, s.steps+hastySteps)
	}
	s.eachNode(s.trade)
	s.budget = whole
}

func (s *shrinker) spent() bool { return s.attempts >= shrinkAttempts || s.steps >= s.budget }

// try is the one way that the best case changes: in is run, ends the same way, and is simpler.
func (s *shrinker) try(in Input) bool {
	if s.spent() {
		return false
	}
	s.attempts++
	hash, parts := s.fz.digest(in)
	s.steps += parts * stepsPerPart / 4
	if s.seen[hash] || s.fz.compareArgs(in.Args, s.best.plan.Args) > 0 {
		return false
	}
	s.seen[hash] = true
	c := s.fz.run(in, vm.Options{Limits: vm.Limits{Steps: s.stepLimit()}}, nil)
	s.steps += cost(c.Outcome)
	if !s.same(c.Outcome) || !s.fz.simpler(c.plan, s.best.plan) {
		return false
	}
	if c.Outcome.End == vm.Limited && s.stepLimit() < vm.CaseLimits.Steps {
		return false
	}
	s.best = c
	s.improvements++
	return true
}

// stepLimit cuts short the candidates that run far longer than the case to beat.
func (s *shrinker) stepLimit() int64 {
	if s.best.Outcome.End == vm.Limited {
		return vm.CaseLimits.Steps
	}
	work := max(s.best.Outcome.Steps, s.best.Outcome.HintSteps)
	return min(trialSteps+4*work, max(vm.CaseLimits.Steps, work+work/4))
}

// eachNode applies a move to each part of the best input, from the left.
func (s *shrinker) eachNode(move func(tr *tree, i int)) {
	tr := s.fz.dissect(s.best.plan)
	for i := 0; i < len(tr.nodes) && !s.spent(); i++ {
		before := s.improvements
		if move(tr, i); s.improvements > before {
			tr = s.fz.dissect(s.best.plan)
		}
	}
}

// dropRuns offers ever shorter runs of count things for removal, until one is taken.
func (s *shrinker) dropRuns(count int, drop func(from, to int) bool) bool {
	for size := count; size > 0; size /= 2 {
		for to := count; to >= size && !s.spent(); to -= size {
			if drop(to-size, to) {
				return true
			}
		}
	}
	// A pair that must go together, such as two brackets, may lie across those runs.
	for to := count - 1; to >= 2 && !s.spent(); to -= 2 {
		if drop(to-2, to) {
			return true
		}
	}
	return false
}

func without[T any](list []T, from, to int) []T { return slices.Concat(list[:from], list[to:]) }

func (s *shrinker) dropEvents() {
	in := s.best.plan
	s.dropRuns(len(in.Tape), func(from, to int) bool { return s.try(Input{in.Args, without(in.Tape, from, to)}) })
}

// enumerate settles a small domain outright.
func (s *shrinker) enumerate() {
	const most = 2500
	all, _ := s.fz.allArgs(most)
	for _, args := range all {
		if s.fz.compareArgs(args, s.best.plan.Args) >= 0 || s.try(Input{args, s.best.plan.Tape}) {
			return
		}
	}
}

// prune makes node i the simplest of its type, or takes parts out of it.
func (s *shrinker) prune(tr *tree, i int) {
	n := tr.nodes[i]
	if simplest := s.fz.types.simplest(n.t); s.fz.types.compare(n.t, simplest, n.v, true) == 0 || s.try(tr.with(i, simplest)) {
		return
	}
	switch {
	case isList(n.t):
		if s.flatten(tr, i) {
			return
		}
		s.dropRuns(len(n.v.Items()), func(from, to int) bool {
			return s.tryShorter(tr, i, value.Of(without(n.v.Items(), from, to)...), to-from)
		})
	case n.t.Kind == core.KindString:
		letters := []rune(n.t.Decode(n.v))
		s.dropRuns(len(letters), func(from, to int) bool {
			return s.tryShorter(tr, i, n.t.Encode(string(without(letters, from, to))), to-from)
		})
	case n.t.Kind == core.KindSum, n.t.Kind == core.KindRecord:
		if !s.hoist(tr, i) {
			s.offerAt(tr, i).first(s.otherVariants(n))
		}
	case n.t.Kind == core.KindFunc:
		s.offerAt(tr, i).first(projections(n.t))
	}
}

// flatten makes most of a long list simplest at once, where one element at a time would use up the budget.
func (s *shrinker) flatten(tr *tree, i int) bool {
	const long = 64
	n := tr.nodes[i]
	items := n.v.Items()
	if len(items) < long {
		return false
	}
	for _, span := range [][2]int{{0, len(items)}, {1, len(items)}, {0, len(items) - 1}, {len(items) / 2, len(items)}, {0, len(items) / 2}} {
		flat := slices.Repeat([]value.Value{s.fz.types.simplest(n.t.Elem)}, span[1]-span[0])
		if s.try(tr.with(i, value.Of(slices.Concat(items[:span[0]], flat, items[span[1]:])...))) {
			return true
		}
	}
	return false
}

// tryShorter tries a list or string that has lost some elements. An index into it,
// or a list that must match it in length, may have to follow.
func (s *shrinker) tryShorter(tr *tree, i int, shorter value.Value, lost int) bool {
	const mostFollowers = 4
	in := tr.with(i, shorter)
	if s.try(in) || s.tryRepaired(in, tr.path(i)) {
		return true
	}
	followers := 0
	for j := 0; j < len(tr.nodes) && followers < mostFollowers; j = tr.nodes[j].end {
		if n := tr.nodes[j]; isInteger(n.t) && n.v.N >= int64(lost) {
			followers++
			if s.try(s.fz.set(in, tr.path(j), value.Int(n.v.N-int64(lost)))) {
				return true
			}
		}
	}
	return false
}

// tryRepaired tries in with the least change that the requires clauses ask for, given its part at keep.
func (s *shrinker) tryRepaired(in Input, keep path) bool {
	const mostRegions = 4
	dom := s.fz.domain
	for _, r := range dom.regions[:min(len(dom.regions), mostRegions)] {
		if args := dom.repair(in.Args, r, dom.order(keep), s.fz.types.nearest); !slices.Equal(args, in.Args) && s.try(Input{args, in.Tape}) {
			return true
		}
	}
	return false
}

// hoist puts one of the nearest parts of node i that have its type in its place.
func (s *shrinker) hoist(tr *tree, i int) bool {
	for j := i + 1; j < tr.nodes[i].end; j++ {
		if part := tr.nodes[j]; core.SameType(part.t, tr.nodes[i].t) {
			if s.try(tr.with(i, part.v)) {
				return true
			}
			j = part.end - 1
		}
	}
	return false
}

// otherVariants lists the variants that may be simpler than n's, with the simplest
// payload and with as much of n's as fits.
func (s *shrinker) otherVariants(n node) []value.Value {
	var others []value.Value
	for i, variant := range n.t.Variants {
		if i == int(n.v.N) || i > int(n.v.N) && !s.fz.types.recursive(n.t) || !s.fz.types.possible(n.t, i) {
			continue
		}
		others = append(others, s.fz.types.simplestVariant(n.t, i))
		payload := s.fz.types.simplestFields(variant.Fields)
		for k := range min(len(payload), len(n.v.Items())) {
			if core.SameType(variant.Fields[k].Type, partType(n.t, n.v, k)) {
				payload[k] = n.v.Items()[k]
			}
		}
		if len(payload) > 0 {
			others = append(others, value.Variant(i, payload...))
		}
	}
	return others
}
