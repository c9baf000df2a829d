package infer

import (
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// How many sample runs are tried, how many that turn a loop are enough, and how far each is followed.
const (
	triedRuns    = 160
	wantedRuns   = 16
	sampledTurns = 24
	maxSamples   = 160 // of one loop
	stepsPerRun  = 40_000
)

// A sample is the values of all the unknowns that a run has met, at the start of a turn.
type sample []binding

type binding struct {
	unknown term
	value   eval.Value
}

// A sampler runs conditions on small inputs. A summarised loop is run by feeding the end of each turn to the start of the next.
type sampler struct {
	c       *prove.Conditions
	e       *eval.Evaluator
	dice    *rand.Rand
	size    int
	bound   sample
	lengths map[eval.Value]eval.Value // by array
	samples map[*vcgen.Loop][]sample
	turned  bool
}

func newSampler(c *prove.Conditions, e *eval.Evaluator) *sampler {
	s := &sampler{c: c, e: e, dice: eval.NewDice(1), samples: map[*vcgen.Loop][]sample{}, lengths: map[eval.Value]eval.Value{}}
	e.Unknown = s.unknown
	for tried, turned := 0, 0; tried < triedRuns && turned < wantedRuns && c.Valid != nil && c.Budget > 0; tried++ {
		s.size, s.turned = 2+tried%6, false
		steps := e.Steps
		e.Try(stepsPerRun, func() {
			if s.drawInputs(); s.possible(0, c.Valid.Facts) {
				s.run(c.Loops, c.Valid.Facts)
			}
		})
		if s.unbind(0); s.turned {
			turned++
		}
		c.Charge(e.Steps - steps)
	}
	return s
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
func (s *sampler) each(loop *vcgen.Loop, visit func(n int)) {
	steps := s.e.Steps
	for n, state := range s.samples[loop] {
		for _, b := range state {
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
	if s.dice.IntN(3) == 0 {
		n = num.Of(int64(s.size))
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
				s.bind(leaf.Term, s.drawList(leaf.Term.Sort, s.size))
			case core.KindArray:
				load, length := s.c.Load(s.c.Heaps, leaf.Type, leaf.Term), s.size
				if leaf.Type.Cell {
					length = 1
				}
				ref, elements := s.bind(leaf.Term, s.newArray()), s.drawList(load.Sort, length)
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

// drawList is a sequence of at least the given length, whose elements are now few and now many, and now and then in order.
func (s *sampler) drawList(sort *logic.Sort, length int) eval.Value {
	if length > 1 && s.dice.IntN(4) == 0 {
		length += s.dice.IntN(3)
	}
	items, spread, signed := make([]eval.Value, length), []int{1, 4, 30}[s.dice.IntN(3)], s.dice.IntN(2) == 0
	for i := range items {
		if items[i] = s.e.Draw(sort.Elem, s.dice, spread); sort.Elem.Kind == logic.KindInt && !signed {
			items[i] = items[i].Abs()
		}
		items[i] = sort.Elem.Machine.Clamp(items[i])
	}
	if sort.Elem.Kind == logic.KindInt && s.dice.IntN(3) == 0 {
		slices.SortFunc(items, num.Int.Cmp)
	}
	return s.e.Make(nil, items)
}

// possible reports whether the run meets the checks and contracts in a stretch of the facts.
func (s *sampler) possible(from, to int) bool {
	possible := true
	s.c.EachFact(from, to, func(fact *vcgen.Fact) {
		if kind := fact.Source.Kind; possible && (kind == vcgen.FromRequires || kind == vcgen.FromClause) {
			possible = !s.e.Holds(fact.Guard) || s.e.Holds(fact.Claim)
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
		if reached && len(s.samples[loop]) < maxSamples && (turns < 8 || !again) {
			s.samples[loop], s.turned = append(s.samples[loop], slices.Clone(s.bound)), s.turned || turns > 1
		}
		if !again || !s.possible(met, loop.Back.Facts) {
			return finished && !again
		}
	}
	return false
}
