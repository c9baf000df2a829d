package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// DefaultCases is how many clean cases a search looks for unless told otherwise.
const DefaultCases = 300

// Options set up one search.
type Options struct {
	Seed   uint64
	Cases  int     // DefaultCases if zero
	Starts []Input // tried first, and then mutated
	// More, if set, is asked for another valid input when the search finds none
	// itself, until it says that it has no more.
	More func() (Input, bool)
	// Deep goes on, if no failure is found, with the slower methods of deep.go.
	Deep bool
}

// Findings are the result of a search. Each count is of distinct inputs.
type Findings struct {
	// Clean counts the valid inputs that returned, up to Options.Cases. While runs
	// are cheap the search goes on past that number, looking for failures.
	Clean                                int
	Invalid, Overflowed, Exited, Limited int
	// Unchecked counts those that returned with a hint passed over for want of steps.
	Unchecked int
	// Exhaustive is whether every valid input was run to its end and counted.
	Exhaustive bool
	// Failures holds the simplest run seen for each Place, in the order found. None is shrunk yet.
	Failures []Case
	// Overflow is the simplest run seen that overflowed or wrapped, and Unfinished
	// the simplest that reached the step or depth limit.
	Overflow, Unfinished *Case
	// Unreached lists the branches of the function that no run took. Only a deep search gives it.
	Unreached []Branch
}

// A search's budgets, for each case asked for.
const (
	stepsPerCase      = 15_000
	attemptsPerCase   = 30
	stallPerCase      = 4 // attempts in a row that give no new clean case
	extraPerCase      = 8 // attempts after which a search with its answer stops
	enumeratedPerCase = 8
	leastEffort       = 200 // cases that the first three budgets allow for, however few are asked for
)

const (
	// trialSteps is the step limit of a case at first. Most functions that need
	// more are looping up to a huge argument, and it is cheaper to draw again.
	trialSteps = 10_000
	// fullRunShare: one part in this many of the steps may go on cases that outlast their trial.
	fullRunShare = 6
	// stepsPerPart is what making one part of an input is taken to cost.
	stepsPerPart = 16
	// stepsPerFrame is what the report of one call under way at a stop is taken to cost.
	stepsPerFrame = 40
	// askAfter is how many attempts without a new valid input lead to asking Options.More.
	askAfter = 48
	mostAsks = 24
	// strayAttempts are made outside a domain that has been run in full.
	strayAttempts = 64
	mostKept      = 256 // valid inputs to mutate
)

type search struct {
	fz       *Fuzzer
	options  Options
	findings Findings
	drawer   *drawer
	branches *domain
	guide    *guide // of a deep search
	seen     map[uint64]bool

	valid      []Input
	closest    []Input // the invalid input that got furthest through the requires clauses
	closestGot int
	cutShort   *Input // the simplest input that was given only a trial and ran out of steps

	steps, fullRunCost   int64 // spent in all, and on second chances
	attempts             int
	clean, ended         int   // distinct runs that returned, with no cap; and that returned or failed
	long                 int   // those of ended that took more than a trial allows
	lastClean, lastValid int   // the attempts that gave them
	typical              int64 // about the median steps of a run that ends
	progress             struct {
		steps    int64
		attempts int
	} // when a run last took a new branch or came closer to one
	asks        int
	readOutside bool
}

// Search runs the function on many inputs. The same options give the same findings.
func (fz *Fuzzer) Search(options Options) Findings {
	fz.prepare()
	if options.Cases <= 0 {
		options.Cases = DefaultCases
	}
	s := &search{fz: fz, options: options, drawer: fz.newDrawer(options.Seed), seen: map[uint64]bool{}}
	s.drawer.begin(scales[1])
	if options.Deep {
		s.guide = &guide{s: s}
	}
	for _, start := range options.Starts {
		s.record(s.run(fz.planOf(start), vm.CaseLimits.Steps, nil))
	}
	if simplest, exists := fz.simplestInput(); exists {
		s.tryOrRepair(simplest, nil)
		enumerated := s.enumerate()
		s.explore(simplest, enumerated)
		s.share()
		s.confirmUnfinished()
		settled := enumerated && s.findings.Limited+s.findings.Unchecked == 0 && !slices.ContainsFunc(s.findings.Failures, mayNotEnd)
		s.findings.Exhaustive = settled && s.clean <= options.Cases
		if options.Deep && !settled {
			s.deepen()
		}
		if options.Deep {
			s.findings.Unreached = s.guide.unreached()
		}
	}
	s.findings.Clean = min(s.clean, options.Cases)
	return s.findings
}

// run runs a plan, and lets the guide see what it does.
func (s *search) run(plan Input, steps int64, d *drawer) Case {
	options := vm.Options{Limits: vm.Limits{Steps: steps}}
	if s.guide != nil {
		options.Coverage = &s.guide.coverage
	}
	return s.fz.run(plan, options, d)
}

func (s *search) effort() int { return max(s.options.Cases, leastEffort) }

func (s *search) stepBudget() int64 { return stepsPerCase * int64(s.effort()) }

// enumerate tries every input of a small domain, and reports whether it did.
func (s *search) enumerate() bool {
	const mostEver = 1 << 16
	all, few := s.fz.allArgs(min(enumeratedPerCase*s.effort(), mostEver))
	for _, args := range all {
		if s.steps > s.stepBudget()*2/3 {
			return false
		}
		s.try(Input{Args: args})
	}
	return few && !s.readOutside
}

// explore draws inputs until the search is done. Every other one is a probe while those last.
func (s *search) explore(simplest Input, enumerated bool) {
	lastAttempt := s.attempts + attemptsPerCase*s.effort()
	if enumerated {
		// What is left to find is a fault in the requires clauses, outside the domain.
		if len(s.fz.f.Requires) == 0 {
			return
		}
		lastAttempt, s.options.More = s.attempts+strayAttempts, nil
	}
	s.lastClean = s.attempts
	s.branches = branchDomain(s.fz.f)
	probes := newProber(s.fz, simplest)
	var bandit bandit
	for turn := 0; s.attempts < lastAttempt && !s.done(); turn++ {
		s.askIfStuck()
		if turn%2 == 0 && s.probe(probes) {
			continue
		}
		chosen, ended, steps := bandit.choose(s.drawer), s.ended, s.steps
		s.follow(chosen)
		bandit.reward(chosen, s.ended-ended, s.steps-steps)
	}
}

func (s *search) follow(t strategy) {
	s.drawer.begin(t.scale())
	switch parents := s.parents(); {
	case t.method() == mutating && len(parents) > 0:
		s.tryOrRepair(s.drawer.mutate(parents))
	case t.method() == steering:
		s.try(Input{Args: s.drawer.repair(s.branches, s.drawer.input().Args, nil)})
	default:
		s.tryOrRepair(s.drawer.input(), nil)
	}
}

func (s *search) done() bool {
	if s.steps >= s.stepBudget() {
		return true
	}
	if s.clean >= s.options.Cases || len(s.findings.Failures) > 0 {
		return s.attempts-s.findings.Invalid/2 >= extraPerCase*s.options.Cases || s.steps >= s.stepBudget()/3
	}
	return s.attempts-s.lastClean >= stallPerCase*s.effort()
}

func (s *search) parents() []Input {
	if len(s.valid) > 0 {
		return s.valid
	}
	return s.closest
}

func (s *search) askIfStuck() {
	if s.options.More == nil || s.asks == mostAsks || s.attempts-s.lastValid < askAfter || s.clean >= s.options.Cases {
		return
	}
	s.asks++
	s.lastValid = s.attempts
	if in, found := s.options.More(); found {
		s.try(s.fz.planOf(in))
	} else {
		s.options.More = nil
	}
}

// probe tries the next probe, if there is one.
func (s *search) probe(probes *prober) bool {
	s.drawer.begin(scales[1+s.drawer.IntN(3)])
	in, changed, more := probes.next(s.drawer, s.valid)
	if more {
		limited := s.findings.Limited
		s.tryOrRepair(in, changed)
		probes.charge(s.findings.Limited - limited)
	}
	return more
}

// tryOrRepair tries in as it is, since only that can find a fault in a requires
// clause, and if it is no use, tries it again repaired.
func (s *search) tryOrRepair(in Input, keep path) {
	if invalid := s.try(in); invalid && len(s.fz.domain.atoms) > 0 {
		s.try(Input{s.drawer.repair(s.fz.domain, in.Args, keep), in.Tape})
	}
}

// try runs in unless it has been run, and reports whether it is invalid.
func (s *search) try(in Input) (invalid bool) { return s.tryWithin(in, s.stepLimit()) }

func (s *search) tryWithin(in Input, limit int64) (invalid bool) {
	s.attempts++
	hash, parts := s.fz.digest(in)
	s.steps += parts * stepsPerPart
	if wasValid, seen := s.seen[hash]; seen {
		return !wasValid
	}
	c := s.run(in, limit, s.drawer)
	if (c.Outcome.End == vm.Limited || c.Outcome.Unchecked) && limit < vm.CaseLimits.Steps {
		c = s.secondChance(c)
	}
	s.record(c)
	return c.Outcome.End == vm.Invalid
}

// stepLimit makes room for long runs where they are the rule.
func (s *search) stepLimit() int64 {
	if 2*s.long > s.ended {
		return vm.CaseLimits.Steps
	}
	return trialSteps
}

// secondChance runs a case that outlasted its trial in full, unless that looks like a waste.
func (s *search) secondChance(trial Case) Case {
	simplestYet := s.cutShort == nil || s.fz.simpler(trial.plan, *s.cutShort)
	if !simplestYet && s.ended > 0 || s.fullRunCost >= s.stepBudget()/fullRunShare {
		if simplestYet {
			s.cutShort = &trial.plan
		}
		return trial
	}
	s.steps += cost(trial.Outcome)
	c := s.run(trial.plan, vm.CaseLimits.Steps, s.drawer)
	s.fullRunCost += cost(c.Outcome)
	if c.Outcome.End == vm.Limited && simplestYet {
		s.cutShort = &c.plan
	}
	return c
}

// confirmUnfinished gives a full run to the simplest input that had only a trial.
func (s *search) confirmUnfinished() {
	if s.cutShort == nil || s.findings.Unfinished == nil || !s.fz.simpler(*s.cutShort, s.findings.Unfinished.plan) {
		return
	}
	switch c := s.run(*s.cutShort, vm.CaseLimits.Steps, nil); {
	case isUnfinished(c.Outcome):
		s.findings.Unfinished = &c
	case c.Outcome.End == vm.Failed:
		s.findings.Failures = s.fz.withFailure(s.findings.Failures, c)
	}
}

func mayNotEnd(failure Case) bool {
	site := failure.Outcome.Stop.Site
	return site != nil && site.Kind == core.SiteTermination
}

// cost is the work that a run took, in steps.
func cost(o vm.Outcome) int64 {
	if o.Stop == nil {
		return o.Steps + o.HintSteps
	}
	return o.Steps + o.HintSteps + stepsPerFrame*int64(o.Stop.Depth)
}

// isUnfinished reports whether a run reached the full step limit, or the depth limit.
func isUnfinished(o vm.Outcome) bool {
	return o.End == vm.Limited && (o.Steps >= vm.CaseLimits.Steps || o.Stop.Limit == vm.LimitDepth)
}
