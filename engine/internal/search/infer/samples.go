package infer

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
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
	c       *prove.Conditions
	e       *eval.Evaluator
	dice    *rand.Rand
	size    int
	bound   []binding
	lengths map[eval.Value]eval.Value    // by array
	ranges  map[term]logic.Interval      // of the elements of each list
	drawn   map[*logic.Sort][]eval.Value // the last list of each sort, in this run
	samples map[*vcgen.Loop][]sample
	recent  map[*vcgen.Loop][]sample // of the present run
	runs    map[*vcgen.Loop]int      // that have turned each loop

	geometric bool // whether a loop takes few turns unless numbers are large
	// While waiving, an input needs to meet only what is demanded. Its samples are strays, unless a loop has no others.
	waiving  bool
	demanded term
	strays   map[*vcgen.Loop][]sample
}

func newSampler(c *prove.Conditions, e *eval.Evaluator, plan sampling) *sampler {
	s := &sampler{
		sampling: plan, c: c, e: e, dice: eval.NewDice(1), lengths: map[eval.Value]eval.Value{}, ranges: map[term]logic.Interval{},
		drawn:   map[*logic.Sort][]eval.Value{},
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
			if s.waiving && e.Holds(s.demanded) || !s.waiving && s.possible(0, c.Valid.Facts) {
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
	s.size = 2 + number%s.sizes
	s.e.Try(stepsPerRun, func() {
		s.drawInputs()
		work()
	})
	s.unbind(0)
	clear(s.drawn)
	s.c.Charge(s.e.Steps - steps)
}

// stray makes more runs, without those parts of the requires that small inputs seldom meet. What a loop
// does is mostly the same on either side of them, and a claim that isn't will be refused by the solver.
func (s *sampler) stray() {
	const trials, seldom = 64, 4
	b, conds := s.c.Builder, required(s.c)
	if len(conds) == 0 {
		return
	}
	s.waiving, s.demanded = true, b.Bool(true)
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
	waived := false
	for i, cond := range conds {
		if seldom*bits.OnesCount64(alive&meets[i]) >= bits.OnesCount64(alive) {
			alive, s.demanded = alive&meets[i], b.And(s.demanded, cond)
		} else {
			waived = true
		}
	}
	if !waived {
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

// unknown draws the value of an unknown when it is first needed.
func (s *sampler) unknown(t term) (eval.Value, bool) {
	switch label := s.c.Builder.LabelOf(t); {
	case label.Alias:
		return s.e.Value(label.Args[0]), true
	case len(t.Args) == 1 && t.Args[0].Sort == logic.Ref && t.Symbol.Name == "len":
		length, known := s.lengths[s.e.Value(t.Args[0])]
		return length, known
	case !t.IsUnknown() || t.Symbol.Born == 0:
		return eval.Value{}, false
	case t.Sort == logic.Ref:
		return s.bind(t, s.newArray()), true
	case t.IsInt() && !t.Range().Contains(logic.Between(num.Int{}, num.Of(64))) || !t.IsInt():
		return s.bind(t, s.e.Draw(t.Sort, s.dice, s.size)), true
	}
	// Sizes are often parameters, so a number is often the length that the sequences have.
	n, within := s.e.Draw(logic.Int, s.dice, s.size), s.c.Bounds.Of(t)
	if !s.independent && s.dice.IntN(2) == 0 {
		n = num.Of(int64(s.size))
	}
	if s.geometric && s.size%2 == 0 {
		const mostBits = 16
		n = num.Of(s.dice.Int64N(2 << s.dice.IntN(mostBits)))
	}
	if s.waiving {
		within = t.Range()
	}
	if within.AtLeast(num.Of(2)) {
		n = n.Abs().Add(within.Lo)
	}
	return s.bind(t, within.Clamp(n)), true
}

func (s *sampler) newArray() eval.Value {
	return s.e.Make(nil, []eval.Value{num.Of(int64(len(s.lengths) + len(s.bound)<<16)), {}})
}

func (s *sampler) drawInputs() {
	var heaps []binding
	for i, param := range s.c.Func.Params {
		for _, leaf := range s.c.Leaves(nil, vcgen.Leaf{Type: param.Type, Term: s.c.Params[i]}) {
			switch leaf.Type.Kind {
			case core.KindSeq:
				s.bind(leaf.Term, s.drawList(leaf.Term, s.size))
			case core.KindArray:
				load, length := s.c.Load(s.c.Heaps, leaf.Type, leaf.Term), s.size
				if leaf.Type.Cell {
					length = 1
				}
				ref, elements := s.bind(leaf.Term, s.newArray()), s.drawList(load, length)
				s.lengths[ref] = num.Of(int64(len(s.e.Object(elements).Items)))
				at := slices.IndexFunc(heaps, func(h binding) bool { return h.unknown == load.Args[0] })
				if at < 0 {
					at, heaps = len(heaps), append(heaps, binding{load.Args[0], s.e.Make(nil, nil)})
				}
				heaps[at].value = s.e.Apply(s.c.Builder.Store(load.Args[0], leaf.Term, load), []eval.Value{heaps[at].value, ref, elements})
			}
		}
	}
	for _, heap := range heaps {
		s.bind(heap.unknown, heap.value)
	}
}

// drawList is a value for a sequence, of at least the given length. Its elements are now few and now many, and now and then in order.
func (s *sampler) drawList(list term, length int) eval.Value {
	sort := list.Sort
	if length > 1 && s.dice.IntN(4) == 0 {
		length += s.dice.IntN(5)
	}
	like := s.drawn[sort]
	if s.dice.IntN(3) > 0 {
		like = nil
	}
	items, spread, signed := make([]eval.Value, length), []int{1, 4, 30}[s.dice.IntN(3)], s.dice.IntN(2) == 0
	for i := range items {
		if items[i] = s.e.Draw(sort.Elem, s.dice, spread); sort.Elem.Kind == logic.KindInt && !signed {
			items[i] = items[i].Abs()
		}
		if within := s.elementRange(list); within.AtLeast(num.Of(2)) {
			items[i] = items[i].Add(within.Lo)
		}
		items[i] = sort.Elem.Machine.Clamp(s.elementRange(list).Clamp(items[i]))
	}
	if sort.Elem.Kind == logic.KindInt && s.dice.IntN(3) == 0 {
		slices.SortFunc(items, num.Int.Cmp)
	}
	// Lists that are compared would otherwise differ at once.
	for i := range min(len(items), len(like)) {
		if s.dice.IntN(8) > 0 {
			items[i] = like[i]
		}
	}
	s.drawn[sort] = items
	return s.e.Make(nil, items)
}

// elementRange holds what the function requires of every element of a list, so that fewer draws are in vain.
func (s *sampler) elementRange(list term) logic.Interval {
	if within, known := s.ranges[list]; known {
		return within
	}
	b, k, within := s.c.Builder, s.c.Unknown("k", logic.Int), logic.Interval{}
	for _, claim := range conjuncts(bodiesAt(b, required(s.c), k)) {
		atom, element := atomOf(claim), b.Element(list, k)
		if atom.Op != logic.OpNonNeg || !element.IsInt() {
			continue
		}
		form := atom.Args[0]
		if atom != claim {
			form = b.Sub(b.Int(-1), form)
		}
		if lo, bounded := b.Sub(element, form).Const(); bounded {
			within.Lo, within.HasLo = lo, true
		} else if hi, bounded := b.Add(element, form).Const(); bounded {
			within.Hi, within.HasHi = hi, true
		}
	}
	s.ranges[list] = within
	return within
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
	b, mark := s.c.Builder, -1
	reached := s.e.Holds(loop.Entry.Path.Term(b))
	for turns := 0; turns < sampledTurns; turns++ {
		values := make([]eval.Value, len(loop.State))
		for i, c := range loop.State {
			values[i] = s.e.Value([...]term{c.Entry, c.Next}[min(turns, 1)])
		}
		// What was drawn for an older unknown during the turn stays.
		if mark >= 0 {
			older := slices.DeleteFunc(slices.Clone(s.bound[mark:]), func(b binding) bool { return b.unknown.Symbol.Born >= loop.Born })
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
		again := finished && reached && loop.Back != nil && s.e.Holds(loop.Back.Path.Term(b))
		if reached && finished {
			s.recent[loop] = append(s.recent[loop], sample{slices.Clone(s.bound), turns == 0, again})
		}
		if !again || !s.possible(met, loop.Back.Facts) {
			return finished && !again
		}
	}
	return false
}
