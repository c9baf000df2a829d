// Package bits looks for a contradiction among conditions that speak of bits, by way of package bitvector.
//
// A diagram can be exponentially large, and most conditions are beside the point. So it takes in a condition only
// when an example of those before it breaks that one, and it orders the variables so that bits that meet are neighbours.
package bits

import (
	"math/big"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/bitvector"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

type term = *logic.Term

const (
	// StepsPerWork is about how many of the solver's steps take as long as one of a circuit's, which is then checked twice.
	StepsPerWork = 5
	maxWork      = 1_500_000
	maxTaken     = 160
)

// A Finding is a contradiction, an example, or neither.
type Finding struct {
	// Law says that Conds can't all hold, if it is set. Inputs are the terms that it takes to have a bounded width.
	Law    *axiom.Instance
	Conds  []term
	Inputs []term
	// Example gives values to the Inputs that break none of the conditions, if it is set.
	Example *model.Model
	Steps   int
}

// A search is the conditions taken in so far.
type search struct {
	*layout
	waiting []term
	taken   []term
	before  []bitvector.Bit // for each of taken, whether all those before it hold
	all     bitvector.Bit
	limit   int // on the circuit's work
}

// Decide looks at whether conds can all hold, in about the given steps. The likeliest to matter come first.
// point, if it is set, is a model of them that may be wrong about bits.
func Decide(b *logic.Builder, conds []term, point *model.Model, steps int) (found Finding) {
	s := &search{layout: newLayout(b, conds), waiting: slices.Clone(conds), all: bitvector.True, limit: min(steps/StepsPerWork, maxWork)}
	defer func() { found.Steps = StepsPerWork*s.circuit.Work + s.steps }()
	for complete := true; s.all != bitvector.False; {
		example := s.example(point)
		i := slices.IndexFunc(s.waiting, func(cond term) bool { return s.bearsOn(cond) && !example.Holds(cond) })
		if i < 0 && point != nil {
			i = s.differ(example, point)
		}
		if i < 0 && complete {
			return Finding{Example: example, Inputs: termsOf(s.inputs)}
		}
		if i < 0 || len(s.taken) == maxTaken || s.circuit.Work >= s.limit*7/8 {
			return Finding{}
		}
		cond := s.waiting[i]
		s.waiting = slices.Delete(s.waiting, i, i+1)
		complete = s.take(cond) && complete
	}
	found.Conds = s.needed()
	inputs := s.inputsOf(found.Conds)
	found.Law, found.Inputs = new(axiom.Contradiction(b, inputs, found.Conds)), termsOf(inputs)
	return found
}

// differ puts among the waiting conditions an input that is true at point and not in the example, and gives its place, or else -1.
func (s *search) differ(example, point *model.Model) int {
	for _, in := range s.inputs {
		if cond := in.Term; cond.IsBool() {
			value, sure := point.Sure(cond)
			if value.IsZero() {
				cond = s.b.Not(cond)
			}
			if sure && !example.Holds(cond) {
				s.waiting = append(s.waiting, cond)
				return len(s.waiting) - 1
			}
		}
	}
	return -1
}

func termsOf(inputs []bitvector.Input) (terms []term) {
	for _, in := range inputs {
		terms = append(terms, in.Term)
	}
	return terms
}

// take adds a condition, unless that is too much work. Some work is kept back, since others may do without it.
func (s *search) take(cond term) bool {
	if !s.place(cond, 0) {
		return false
	}
	return s.circuit.Within((s.limit-s.circuit.Work)*7/8, func() {
		all := s.circuit.And(s.all, s.circuit.Holds(cond))
		s.taken, s.before, s.all = append(s.taken, cond), append(s.before, s.all), all
	})
}

// example is values at which all that is taken holds. What that leaves open is as at point, if there is one.
func (s *search) example(point *model.Model) *model.Model {
	m := model.New(func(t term, args []num.Int) num.Int {
		switch {
		case t.Op == logic.OpBitAnd:
			return And(args[0], args[1])
		case point != nil:
			return point.Int(t)
		}
		return num.Int{}
	})
	set := s.circuit.Example(s.all)
	for _, in := range s.inputs {
		var value num.Int
		for i, bit := range s.circuit.Word(in.Term) {
			if set[bit] && i == in.Width && in.Signed {
				value = value.Sub(num.Pow2(i))
			} else if set[bit] {
				value = value.Add(num.Pow2(i))
			}
		}
		m.Pin(in.Term, value)
	}
	s.steps += len(s.waiting) + len(s.parts)
	return m
}

// And is the bits that x and y share.
func And(x, y num.Int) num.Int { return num.OfBig(new(big.Int).And(x.Big(), y.Big())) }

// needed leaves out the conditions that the contradiction can do without.
func (s *search) needed() []term {
	kept, later := slices.Clone(s.taken), bitvector.True
	s.circuit.Within(s.circuit.Work/2, func() {
		for i, cond := range slices.Backward(s.taken) {
			if s.circuit.And(s.before[i], later) == bitvector.False {
				kept = slices.Delete(kept, i, i+1)
			} else {
				later = s.circuit.And(later, s.circuit.Holds(cond))
			}
		}
	})
	return kept
}
