package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// record counts a run, unless it is one that has been counted.
func (s *search) record(c Case) {
	s.steps += cost(c.Outcome)
	hash, parts := s.fz.digest(c.plan)
	if _, seen := s.seen[hash]; seen {
		return
	}
	s.seen[hash] = c.Outcome.End != vm.Invalid
	s.readOutside = s.readOutside || slices.ContainsFunc(c.plan.Tape, func(e tape.Event) bool { return e.Kind != core.EffectForeign })
	if s.guide != nil {
		s.guide.consider(c, parts)
	}
	if c.Outcome.End == vm.Returned && c.Outcome.Unchecked {
		s.findings.Unchecked++
	}
	switch c.Outcome.End {
	case vm.Invalid:
		s.recordInvalid(c)
		return
	case vm.Returned:
		s.clean++
		s.lastClean = s.attempts
		s.keep(c, parts)
	case vm.Failed:
		s.findings.Failures = s.fz.withFailure(s.findings.Failures, c)
		s.keep(c, parts)
	case vm.Overflowed:
		s.findings.Overflowed++
	case vm.Exited:
		s.findings.Exited++
	case vm.Limited:
		s.findings.Limited++
		if isUnfinished(c.Outcome) {
			s.keepSimpler(&s.findings.Unfinished, c)
		}
	}
	s.lastValid = s.attempts
	if c.Outcome.End == vm.Overflowed || c.Outcome.Wrapped != nil {
		s.keepSimpler(&s.findings.Overflow, c)
	}
}

func (s *search) recordInvalid(c Case) {
	s.findings.Invalid++
	if len(s.valid) > 0 {
		return
	}
	got := slices.IndexFunc(s.fz.f.Requires, func(clause *core.Clause) bool { return clause.Site == c.Outcome.Stop.Site })
	if got >= s.closestGot {
		s.closest, s.closestGot = []Input{c.plan}, got
	}
}

// keep adds a run that ended to those that are mutated. A bulky one is left out
// if there are others, or growth would feed on itself.
func (s *search) keep(c Case, parts int64) {
	const bulky, enough = 96, 16
	if step := 1 + s.typical/8; s.ended == 0 {
		s.typical = c.Outcome.Steps
	} else if c.Outcome.Steps > s.typical {
		s.typical += step
	} else {
		s.typical -= step
	}
	if c.Outcome.Steps > trialSteps {
		s.long++
	}
	switch s.ended++; {
	case parts > bulky && len(s.valid) >= enough:
	case len(s.valid) < mostKept:
		s.valid = append(s.valid, c.plan)
	default:
		s.valid[s.drawer.IntN(mostKept)] = c.plan
	}
}

func (s *search) keepSimpler(kept **Case, c Case) {
	if *kept == nil || s.fz.simpler(c.plan, (*kept).plan) {
		*kept = &c
	}
}
