package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// The budgets of one Shrink.
const (
	shrinkAttempts = 12_000
	shrinkSteps    = 5_000_000
)

type shrinker struct {
	fz   *Fuzzer
	same func(vm.Outcome) bool
	best Case
	// brief is set if a huge integer is likely to be needed for its size, so that counting up to it is futile.
	brief bool

	seen         map[uint64]bool
	landmarks    map[*core.Type][]value.Value
	drawer       *drawer
	attempts     int
	steps        int64
	improvements int
}

// Shrink is the simplest case it can find whose outcome passes same, as c's does.
// The result was run, and is c itself if nothing simpler passes.
func (fz *Fuzzer) Shrink(c Case, same func(vm.Outcome) bool) Case {
	return fz.shrink(c, same, false)
}

// ShrinkOverflow is Shrink for the witness of an overflow, which nearly every function has. It takes fewer runs.
func (fz *Fuzzer) ShrinkOverflow(c Case, same func(vm.Outcome) bool) Case {
	return fz.shrink(c, same, true)
}

func (fz *Fuzzer) shrink(c Case, same func(vm.Outcome) bool, brief bool) Case {
	fz.prepare()
	s := &shrinker{
		fz: fz, same: same, best: c, brief: brief, drawer: fz.newDrawer(0),
		seen: map[uint64]bool{}, landmarks: map[*core.Type][]value.Value{},
	}
	// Each pass costs more than those before it, and runs only once they all stall.
	passes := []func(){
		s.dropEvents,
		s.separateArrays,
		func() { s.eachNode(s.prune) },
		func() { s.eachNode(s.lower) },
		func() { s.eachNode(s.lowerTogether) },
		s.enumerate,
		func() { s.eachNode(s.sweep) },
		func() { s.eachNode(s.trade) },
	}
	for pass := 0; pass < len(passes) && !s.spent(); pass++ {
		before := s.improvements
		if passes[pass](); s.improvements > before {
			pass = -1
		}
	}
	return s.best
}

func (s *shrinker) spent() bool { return s.attempts >= shrinkAttempts || s.steps >= shrinkSteps }

// try is the one way that the best case changes: in is run, ends the same way, and is simpler.
func (s *shrinker) try(in Input) bool {
	if s.spent() {
		return false
	}
	s.attempts++
	hash, parts := s.fz.digest(in)
	s.steps += parts * stepsPerPart / 4
	if s.seen[hash] || s.fz.compareArgs(in.Args, s.best.Input.Args) > 0 {
		return false
	}
	s.seen[hash] = true
	c := s.fz.run(in, s.stepLimit(), nil)
	s.steps += cost(c.Outcome)
	if !s.same(c.Outcome) || !s.fz.Simpler(c.Input, s.best.Input) {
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
	return min(trialSteps+4*s.best.Outcome.Steps, vm.CaseLimits.Steps)
}

// eachNode applies a move to each part of the best input, from the left.
func (s *shrinker) eachNode(move func(tr *tree, i int)) {
	tr := s.fz.dissect(s.best.Input)
	for i := 0; i < len(tr.nodes) && !s.spent(); i++ {
		before := s.improvements
		if move(tr, i); s.improvements > before {
			tr = s.fz.dissect(s.best.Input)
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
	return false
}

func without[T any](list []T, from, to int) []T { return slices.Concat(list[:from], list[to:]) }

func (s *shrinker) dropEvents() {
	in := s.best.Input
	s.dropRuns(len(in.Tape), func(from, to int) bool { return s.try(Input{in.Args, without(in.Tape, from, to)}) })
}

func (s *shrinker) separateArrays() {
	for i := range s.best.Input.Args {
		if args := s.best.Input.Args; literal.SharedWith(s.fz.f, args, i) != i {
			args = slices.Clone(args)
			args[i] = s.drawer.duplicate(args[i])
			s.try(Input{args, s.best.Input.Tape})
		}
	}
}

// enumerate settles a small domain outright.
func (s *shrinker) enumerate() {
	const most = 2500
	all, _ := s.fz.allArgs(most)
	for _, args := range all {
		if s.fz.compareArgs(args, s.best.Input.Args) >= 0 || s.try(Input{args, s.best.Input.Tape}) {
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
	switch n.t.Kind {
	case core.KindSeq, core.KindArray:
		s.dropRuns(len(n.v.Items()), func(from, to int) bool {
			return s.tryShorter(tr, i, value.Of(without(n.v.Items(), from, to)...), to-from)
		})
	case core.KindString:
		letters := []rune(n.t.Decode(n.v))
		s.dropRuns(len(letters), func(from, to int) bool {
			return s.tryShorter(tr, i, n.t.Encode(string(without(letters, from, to))), to-from)
		})
	case core.KindSum, core.KindRecord:
		if !s.hoist(tr, i) {
			s.offerAt(tr, i).first(s.otherVariants(n))
		}
	case core.KindFunc:
		s.offerAt(tr, i).first(projections(n.t))
	}
}

// tryShorter tries a list or string that has lost some elements. An index into it,
// or a list that must match it in length, may have to follow.
func (s *shrinker) tryShorter(tr *tree, i int, shorter value.Value, lost int) bool {
	const mostFollowers = 4
	in := tr.with(i, shorter)
	if s.try(in) || s.tryMended(in, tr.path(i)) {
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

// tryMended tries in with the least change that the requires clauses ask for, given its part at keep.
func (s *shrinker) tryMended(in Input, keep path) bool {
	const mostRegions = 4
	dom := s.fz.domain
	for _, r := range dom.regions[:min(len(dom.regions), mostRegions)] {
		if args := dom.mend(in.Args, r, dom.order(keep), s.fz.types.nearest); !slices.Equal(args, in.Args) && s.try(Input{args, in.Tape}) {
			return true
		}
	}
	return false
}

// hoist puts one of the nearest parts of node i that have its type in its place.
func (s *shrinker) hoist(tr *tree, i int) bool {
	for j := i + 1; j < tr.nodes[i].end; j++ {
		if part := tr.nodes[j]; sameType(part.t, tr.nodes[i].t) {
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
			if sameType(variant.Fields[k].Type, partType(n.t, n.v, k)) {
				payload[k] = n.v.Items()[k]
			}
		}
		if len(payload) > 0 {
			others = append(others, value.Variant(i, payload...))
		}
	}
	return others
}
