package infer

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A sampling says how many runs are tried, how many that turn a loop are enough, and in how many sizes their inputs come.
type sampling struct {
	tries, wanted, sizes int
	samplesPerRun        int  // of one loop
	independent          bool // whether a number is drawn with no regard to the lengths of the sequences
}

var smallRuns = sampling{tries: 200, wanted: 24, sizes: 7, samplesPerRun: 6}

// How far runs are followed.
const (
	sampledTurns = 24
	stepsPerRun  = 40_000
	stepsForRuns = 600_000
)

// A sample is the values of all the unknowns that a run has met, at the start of a turn.
type sample struct {
	bindings     []binding
	first, again bool // whether no turn came before it, and whether one comes after
}

type binding struct {
	unknown term
	value   eval.Value
}

// A sampler runs conditions on small inputs. A summarised loop is run by feeding the end of each turn to the start of the next.
type sampler struct {
	sampling
	c         *prove.Conditions
	e         *eval.Evaluator
	dice      *rand.Rand
	size      int
	bound     []binding
	lengths   map[eval.Value]eval.Value // by array
	ranges    map[term]logic.Interval   // of the elements of each list
	landmarks []num.Int
	drawn     map[*logic.Sort][]eval.Value // the last list of each sort, in this run
	samples   map[*vcgen.Loop][]sample
	recent    map[*vcgen.Loop][]sample // of the present run
	runs      map[*vcgen.Loop]int      // that have turned each loop

	eager     bool // whether the numbers that this run reads are only 0 and 1, and mostly 1
	geometric bool // whether a loop takes few turns unless numbers are large
	// Once conditions are waived, a run needn't meet those. Its samples are strays, unless a loop has no others.
	waived map[term]bool
	strays map[*vcgen.Loop][]sample
}

func newSampler(c *prove.Conditions, e *eval.Evaluator, plan sampling) *sampler {
	s := &sampler{
		sampling: plan, c: c, e: e, dice: eval.NewDice(1), lengths: map[eval.Value]eval.Value{}, ranges: map[term]logic.Interval{},
		drawn: map[*logic.Sort][]eval.Value{}, landmarks: landmarksOf(c),
		samples: map[*vcgen.Loop][]sample{}, recent: map[*vcgen.Loop][]sample{}, runs: map[*vcgen.Loop]int{},
	}
	if e.Unknown = s.unknown; c.Valid == nil {
		return s
	}
	s.geometric = IsNumeric(c) && (plan.independent && isGeometric(c) || len(Bases(c)) > 0)
	if s.collect(); slices.ContainsFunc(c.Loops, s.wanting) {
		s.stray()
	}
	return s
}

func (s *sampler) wanting(loop *vcgen.Loop) bool { return s.runs[loop] < s.wanted }

// collect makes runs until each loop has been turned by enough of them.
func (s *sampler) collect() {
	c, e := s.c, s.e
	for tried, last := 0, e.Steps+stepsForRuns; tried < s.tries && e.Steps < last && c.Budget > 0 && slices.ContainsFunc(c.Loops, s.wanting); tried++ {
		s.withInput(tried, func() {
			if s.waived != nil && s.meets(required(c)) || s.waived == nil && s.possible(0, c.Valid.Facts) {
				s.run(c.Loops, c.Valid.Facts)
			}
		})
		for _, loop := range c.Loops {
			if s.wanting(loop) {
				s.keep(loop, s.recent[loop])
			}
		}
		clear(s.recent)
	}
}

// withInput draws the input with a given number, for the length of work.
func (s *sampler) withInput(number int, work func()) {
	steps := s.e.Steps
	s.size, s.eager = 2+number%s.sizes, number%3 == 0
	s.e.Try(stepsPerRun, func() {
		s.drawInputs()
		work()
	})
	s.unbind(0)
	clear(s.drawn)
	s.c.Charge(s.e.Steps - steps)
}

// stray makes more runs, without those parts of the requires, and of the way to the first loop, that small inputs seldom meet. What a loop
// does is mostly the same on either side of them, and a claim that isn't will be refused by the solver.
func (s *sampler) stray() {
	const trials, seldom = 64, 4
	conds := slices.Concat(required(s.c), conjuncts(s.c.Loops[0].Entry.Path.Conds(nil)))
	if len(conds) == 0 {
		return
	}
	s.waived = map[term]bool{}
	meets, alive := make([]uint64, len(conds)), ^uint64(0)
	for trial := range trials {
		s.withInput(trial, func() {
			for i, cond := range conds {
				if value, _ := s.e.Eval(cond); !value.IsZero() {
					meets[i] |= 1 << trial
				}
			}
		})
	}
	for i, cond := range conds {
		if seldom*bits.OnesCount64(alive&meets[i]) >= bits.OnesCount64(alive) {
			alive &= meets[i]
		} else {
			s.waived[cond] = true
		}
	}
	if len(s.waived) == 0 {
		return
	}
	samples, runs := s.samples, s.runs
	s.samples, s.runs = map[*vcgen.Loop][]sample{}, map[*vcgen.Loop]int{}
	s.collect()
	s.strays = map[*vcgen.Loop][]sample{}
	for _, loop := range s.c.Loops {
		if runs[loop] > 0 || s.runs[loop] == 0 {
			s.strays[loop], s.samples[loop], s.runs[loop] = s.samples[loop], samples[loop], runs[loop]
		}
	}
}

// keep takes a few of one run's samples, and always its last. Many runs tell more than many turns of one.
func (s *sampler) keep(loop *vcgen.Loop, samples []sample) {
	if len(samples) > 2 {
		s.runs[loop]++
	} else if len(s.samples[loop]) > (s.runs[loop]+2)*s.samplesPerRun {
		return
	}
	for len(samples) > s.samplesPerRun {
		i := s.dice.IntN(len(samples) - 1)
		samples = slices.Delete(samples, i, i+1)
	}
	s.samples[loop] = append(s.samples[loop], samples...)
}

func (s *sampler) bind(unknown term, v eval.Value) eval.Value {
	s.bound = append(s.bound, binding{unknown, v})
	s.e.Bind(unknown, v)
	return v
}

func (s *sampler) unbind(mark int) {
	for _, b := range s.bound[mark:] {
		s.e.Unbind(b.unknown)
	}
	s.bound = s.bound[:mark]
}

// each calls visit in the state of each sample of a loop, where what it asks for is defined.
func (s *sampler) each(loop *vcgen.Loop, visit func(n int)) { s.eachOf(s.samples[loop], visit) }

func (s *sampler) eachOf(samples []sample, visit func(n int)) {
	steps := s.e.Steps
	for n, state := range samples {
		for _, b := range state.bindings {
			s.bind(b.unknown, b.value)
		}
		visit(n)
		s.unbind(0)
	}
	s.c.Charge(s.e.Steps - steps)
}

// possible reports whether the run meets the contracts in a stretch of the facts, and breaks no check there that can be evaluated.
func (s *sampler) possible(from, to int) bool {
	possible := true
	s.c.EachFact(from, to, func(fact *vcgen.Fact) {
		if kind := fact.Source.Kind; possible && (kind == vcgen.FromRequires || kind == vcgen.FromClause) {
			value, defined := s.e.Eval(fact.Term(s.c.Builder))
			possible = !value.IsZero() || !defined && kind == vcgen.FromClause
		}
	})
	return possible
}

func (s *sampler) follows(path *vcgen.Path) bool {
	if s.waived == nil {
		return s.e.Holds(path.Term(s.c.Builder))
	}
	return s.meets(conjuncts(path.Conds(nil)))
}

func (s *sampler) meets(conds []term) bool {
	return !slices.ContainsFunc(conds, func(cond term) bool { return !s.waived[cond] && !s.e.Holds(cond) })
}

// run takes some loops in turn, each followed by those inside it. It reports whether the run got past them all, and how many facts it has met.
func (s *sampler) run(loops []*vcgen.Loop, facts int) (met int, finished bool) {
	for len(loops) > 0 {
		loop, end := loops[0], 1
		for loop.Back != nil && end < len(loops) && loops[end].Entry.Facts < loop.Back.Facts {
			end++
		}
		if !s.possible(facts, loop.Entry.Facts) || !s.turn(loop, loops[1:end]) {
			return facts, false
		}
		if loops, facts = loops[end:], loop.Entry.Facts; loop.Back != nil {
			facts = loop.Back.Facts
		}
	}
	return facts, true
}

func (s *sampler) turn(loop *vcgen.Loop, inner []*vcgen.Loop) bool {
	mark, reached := -1, s.follows(loop.Entry.Path)
	for turns := 0; turns < sampledTurns; turns++ {
		values := make([]eval.Value, len(loop.State))
		for i, c := range loop.State {
			values[i] = s.e.Value([...]term{c.Entry, c.Next}[min(turns, 1)])
		}
		// What was drawn for an older unknown during the turn stays.
		if mark >= 0 {
			older := slices.DeleteFunc(slices.Clone(s.bound[mark:]), func(b binding) bool { return b.unknown.Born() >= loop.Born })
			s.unbind(mark)
			for _, b := range older {
				s.bind(b.unknown, b.value)
			}
		}
		mark = len(s.bound)
		for i, c := range loop.State {
			s.bind(c.Term, values[i])
		}
		met, finished := s.run(inner, loop.Entry.Facts)
		again := finished && reached && loop.Back != nil && s.follows(loop.Back.Path)
		if reached && finished {
			s.recent[loop] = append(s.recent[loop], sample{slices.Clone(s.bound), turns == 0, again})
		}
		if !again || !s.possible(met, loop.Back.Facts) {
			return finished && !again
		}
	}
	return false
}
