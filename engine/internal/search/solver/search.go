package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

const (
	// A search is resumed only while it has grown by no more than its first size and this much.
	spareTerms = 256
	// maxNewTerms is how many unseen terms a query may bring to a resumed search.
	maxNewTerms = 24
	// firstRestart is the number of conflicts before the first restart; later gaps are longer.
	firstRestart = 100
	// pulseEvery is a few milliseconds of steps.
	pulseEvery = 50_000
)

// A search holds the encoding of some settled hypotheses and all that has been learned from them.
type search struct {
	meter  work.Meter
	pulse  func(steps int)
	pulsed int // the steps that pulse has been told of
	guard  stack.Guard
	sat    *sat.Solver
	arith  *arith.Theory

	terms      logic.Table[encoding]
	encoded    int           // how many terms have been
	deepest    int32         // the deepest nesting of ites
	quantities []quantity    // by arithmetic variable
	gates      []gate        // by Boolean variable
	whole      []*logic.Term // the sums and products that are variables
	pending    []*sat.Clause // not yet given to sat
	lemmas     []*sat.Clause // clauses that define no term
	stated     map[lemmaKey]bool

	settled     []*logic.Term
	firstSize   int
	assumptions []*sat.Clause
	roots       []sat.Lit // the literals of the query's hypotheses

	refutation *sat.Clause
	conflicts  int // in this query
	probed     int // the variables before this one have been probed

	clauseSlab work.Slab[*sat.Clause]
	scan       scanner
	integers   branching
	products   products
}

func newSearch(hyps []*logic.Term, budget int) *search {
	s := &search{meter: work.Meter{Limit: budget}, settled: slices.Clone(hyps), roots: make([]sat.Lit, 0, len(hyps))}
	need := estimate{literals: 4, variables: 1}
	s.estimate(hyps, &need)
	s.sat, s.gates = sat.New(&s.meter, need.literals), make([]gate, 0, need.literals)
	s.arith, s.quantities = arith.New(s.sat, &s.meter, need.variables), make([]quantity, 0, need.variables)
	s.pending = make([]*sat.Clause, 0, need.literals)
	for _, h := range hyps {
		l := s.condition(h, whenTrue)
		s.roots, s.terms.At(h).settled = append(s.roots, l), true
		s.add(origin{rule: proof.Hypothesis, term: h}, l)
	}
	s.firstSize = s.size()
	return s
}

// An estimate is about how large an encoding will be. Most queries take less time to answer than to encode,
// and growing the tables would be much of that.
type estimate struct{ literals, variables int }

func (s *search) estimate(terms []*logic.Term, need *estimate) {
	s.guard.Enter()
	for _, t := range terms {
		e := s.terms.At(t)
		if e.counted {
			continue
		}
		switch e.counted = true; t.Op {
		case logic.OpIte, logic.OpQuo, logic.OpFloor:
			need.literals, need.variables = need.literals+5, need.variables+4
		case logic.OpZero:
			need.literals, need.variables = need.literals+3, need.variables+1
		case logic.OpApp, logic.OpMul, logic.OpNonNeg:
			need.literals, need.variables = need.literals+1, need.variables+1
		case logic.OpAnd, logic.OpOr:
			need.literals++
		}
		s.estimate(t.Args, need)
	}
	s.guard.Leave()
}

func (s *search) size() int { return s.encoded + len(s.gates) + len(s.lemmas) }

// resume prepares s for a query that includes its settled hypotheses, if that is worth while.
func (s *search) resume(hyps []*logic.Term, budget int) bool {
	if s.size() > 2*s.firstSize+spareTerms || !includes(hyps, s.settled) || s.countNew(hyps, maxNewTerms) < 0 {
		return false
	}
	s.meter = work.Meter{Limit: budget}
	s.sat.PopTo(0)
	s.arith.MoveTo(func(linear.Var) num.Int { return num.Int{} })
	s.roots, s.assumptions, s.integers = s.roots[:0], nil, branching{}
	s.scan.open, s.products.wishes, s.refutation, s.conflicts, s.probed = nil, nil, nil, 0, 0
	for _, h := range hyps {
		l := s.condition(h, whenTrue)
		if s.roots = append(s.roots, l); !s.terms.At(h).settled {
			s.assumptions = append(s.assumptions, &sat.Clause{Lits: []sat.Lit{l}, Origin: &origin{rule: proof.Hypothesis, term: h}})
		}
	}
	return true
}

// includes reports whether part is a subsequence of all.
func includes(all, part []*logic.Term) bool {
	for _, t := range all {
		if len(part) > 0 && part[0] == t {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// countNew takes the terms under roots that are not yet encoded from allowance, stopping once it is negative.
func (s *search) countNew(roots []*logic.Term, allowance int) int {
	for _, t := range roots {
		if allowance >= 0 && !s.terms.At(t).done {
			allowance = s.countNew(t.Args, allowance-1)
		}
	}
	return allowance
}

// run returns a model of hyps or a refutation, or neither if it gives up.
func (s *search) run(hyps []*logic.Term) (*logic.Model, *sat.Clause) {
	nextProbe, nextRestart := firstProbe, firstRestart
	s.spreadChains(hyps, longChain)
	for s.settle() {
		switch {
		case s.conflicts >= nextProbe:
			s.suppose()
			s.spreadChains(hyps, shortChain)
			s.probe()
			nextProbe = 2 * s.conflicts
		case s.conflicts >= nextRestart:
			s.suppose()
			nextRestart = s.conflicts + firstRestart + s.conflicts/5
		case s.decide() || s.boundSymbols() || s.makeIntegral() || s.makeCongruent():
		default:
			if model := s.model(hyps); model != nil || !s.mendProducts() {
				return model, nil
			}
		}
	}
	return nil, s.refutation
}

// settle learns from conflicts until the point satisfies the trail. It fails on a refutation, or if the work runs out.
func (s *search) settle() bool {
	for s.refutation == nil && !s.meter.Spent() {
		if steps := s.meter.Used - s.pulsed; steps > pulseEvery && s.pulse != nil {
			s.pulsed += steps
			s.pulse(steps)
		}
		conflict := s.deduce()
		if conflict == nil {
			return !s.meter.Spent()
		}
		s.refutation, s.scan.open = s.sat.Learn(conflict), s.scan.open[:0]
		s.conflicts++
	}
	return false
}

// deduce does all that needs no decision. It returns a conflict, or leaves a point that satisfies the trail.
func (s *search) deduce() *sat.Clause {
	for i, c := range s.pending {
		if !s.sat.Add(c) {
			s.pending = s.pending[i+1:]
			return c
		}
	}
	s.pending = s.pending[:0]
	conflict := s.sat.Propagate()
	if conflict == nil && s.sat.Level() == 0 {
		s.sat.Push()
		for _, c := range s.assumptions {
			if !s.sat.Assume(c) {
				return c
			}
		}
		conflict = s.sat.Propagate()
	}
	if conflict != nil {
		return conflict
	}
	return s.arith.Check()
}

// value returns v at the current point, rounded down.
func (s *search) value(v linear.Var) num.Int { return s.arith.Value(v).Floor() }

func (s *search) valueOf(e linear.Expr) num.Int { return s.arith.Evaluate(e.Form).Floor().Add(e.K) }

func (s *search) argumentValues(t *logic.Term) []num.Int {
	values := make([]num.Int, len(t.Args))
	for i, arg := range t.Args {
		values[i] = s.valueOf(s.number(arg))
	}
	return values
}

// model returns the current point's values for the symbols, if they satisfy hyps.
func (s *search) model(hyps []*logic.Term) *logic.Model {
	s.meter.Spend(2 * s.encoded)
	m := logic.NewModel(nil)
	for _, v := range s.scan.relevant {
		if t := s.quantities[v].term; t != nil && t.Op == logic.OpApp {
			m.Set(t.Symbol, s.argumentValues(t), t.Symbol.Clamp(s.value(v)))
		}
	}
	for _, l := range s.scan.symbols {
		m.Set(s.gates[l.Var()].term.Symbol, nil, linear.One)
	}
	if slices.ContainsFunc(hyps, func(h *logic.Term) bool { return !m.Holds(h) }) {
		return nil
	}
	return m
}

// boundSymbols adds the declared bounds that the point breaks.
func (s *search) boundSymbols() bool {
	for _, v := range s.scan.relevant {
		if t := s.quantities[v].term; t != nil && t.Op == logic.OpApp && t.Symbol.Bounded {
			if value := s.value(v); value.Cmp(t.Symbol.Lo) < 0 {
				s.add(definitionOf(t), s.arith.AtLeast(v, t.Symbol.Lo))
			} else if value.Cmp(t.Symbol.Hi) > 0 || value.Equal(t.Symbol.Hi) && !s.arith.Value(v).IsInt() {
				s.add(definitionOf(t), s.arith.AtLeast(v, t.Symbol.Hi.Add(linear.One)).Not())
			}
		}
	}
	return len(s.pending) > 0
}
