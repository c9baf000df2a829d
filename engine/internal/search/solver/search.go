package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	// A search is resumed only while it has grown by no more than its first size and this much.
	spareTerms = 256
	// maxLearned is how many conflicts a search may have had, to be resumed for a query that is unlike the last.
	maxLearned = 60
	// maxNewTerms is how many unseen terms a query may bring to a resumed search.
	maxNewTerms = 24
	// firstRestart is the number of conflicts before the first restart; later gaps are longer.
	firstRestart = 100
	// stuck is the steps after which the theory is asked for a shortcut.
	stuck = 100_000
	// pulseEvery is a few milliseconds of steps.
	pulseEvery = 50_000
)

// A search holds the encoding of some hypotheses and all that has been learned from them.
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
	gates      []*gate       // by Boolean variable; nil for an inequality of which nothing more is known
	whole      []*logic.Term // the sums and products that are variables
	pending    []*sat.Clause // not yet given to sat
	lemmas     []*sat.Clause // clauses that define no term
	stated     map[lemmaKey]bool

	b           *logic.Builder
	theory      Theory
	opaque      func(*logic.Term) bool
	unread      []*logic.Term // the opaque terms that have been met
	asserted    int           // how many of the solver's hypotheses have been
	given       []*lemma      // the hypotheses, and lemmas that always matter
	added       map[*logic.Term]*lemma
	triggered   int // how many lemmas matter only with some term
	conds       []*logic.Term
	firstSize   int
	learned     int // conflicts in all queries
	certifier   *certifier
	assumptions []*sat.Clause
	roots       []sat.Lit // the literals of the query's conditions

	refutation *sat.Resolvent
	conflicts  int // in this query
	probed     int // the variables before this one have been probed

	clauseSlab slab.Of[*sat.Clause]
	gateSlab   slab.Of[gate]
	blocks     slab.Of[clauseBlock]
	scan       scanner
	integers   branching
	products   products
	reduction  reduction
}

func newSearch(solver *Solver) *search {
	s := &search{b: solver.b, theory: solver.Theory, opaque: solver.Opaque}
	s.sat = sat.New(&s.meter)
	s.arith = arith.New(s.sat, &s.meter)
	if s.theory != nil {
		s.theory.Restart()
	}
	return s
}

// An estimate is about how large an encoding will be. Most queries take less time to answer than to encode,
// and growing the tables would be much of that.
type estimate struct{ literals, variables int }

// makeRoom grows the tables once for the terms that are new.
func (s *search) makeRoom(hyps, conds []*logic.Term) {
	var need estimate
	s.estimate(hyps, &need)
	s.estimate(conds, &need)
	s.sat.Grow(need.literals)
	s.arith.Grow(need.variables, need.literals)
	s.gates, s.quantities = slices.Grow(s.gates, need.literals), slices.Grow(s.quantities, need.variables)
	s.pending = slices.Grow(s.pending, need.literals)
}

func (s *search) estimate(terms []*logic.Term, need *estimate) {
	s.guard.Enter()
	for _, t := range terms {
		e := s.terms.At(t)
		if e.counted || e.done || s.isOpaque(t) {
			continue
		}
		switch e.counted = true; t.Op {
		case logic.OpIte, logic.OpQuo, logic.OpFloor:
			need.literals, need.variables = need.literals+5, need.variables+4
		case logic.OpZero:
			need.literals, need.variables = need.literals+3, need.variables+1
		case logic.OpForall, logic.OpWitness:
			continue
		case logic.OpApp, logic.OpMul, logic.OpNonNeg:
			need.literals, need.variables = need.literals+1, need.variables+1
		case logic.OpAnd, logic.OpOr:
			need.literals++
		}
		s.estimate(t.Args, need)
	}
	s.guard.Leave()
}

func (s *search) isOpaque(t *logic.Term) bool { return s.opaque != nil && s.opaque(t) }

func (s *search) size() int { return s.encoded + len(s.gates) + len(s.lemmas) }

// worthResuming reports whether a query adds little to the last, as in a bisection, or else whether the last left little behind.
func (s *search) worthResuming(hyps, conds []*logic.Term) bool {
	if s.size() <= 2*s.firstSize+spareTerms && s.countNew(conds, s.countNew(hyps[s.asserted:], maxNewTerms)) >= 0 {
		return true
	}
	return len(s.products.terms) == 0 && s.triggered == 0 && s.learned <= maxLearned+s.encoded/8
}

// begin takes in a query, and the hypotheses that are new.
func (s *search) begin(hyps, conds []*logic.Term, budget int) {
	s.meter = work.Meter{Limit: budget}
	if s.firstSize > 0 {
		s.sat.PopTo(0)
		s.arith.MoveTo(func(linear.Var) num.Int { return num.Int{} })
	}
	s.roots, s.assumptions, s.integers, s.conds = s.roots[:0], s.assumptions[:0], branching{}, conds
	s.scan.open, s.products.wishes, s.refutation, s.conflicts, s.probed = s.scan.open[:0], nil, nil, 0, 0
	s.reduction.spent = 0
	s.makeRoom(hyps[s.asserted:], conds)
	for ; s.asserted < len(hyps); s.asserted++ {
		s.state(Lemma{Claim: hyps[s.asserted]})
	}
	for _, cond := range conds {
		l := s.condition(cond, whenTrue)
		s.roots, s.assumptions = append(s.roots, l), append(s.assumptions, s.newClause(origin{term: cond}, l))
	}
	if s.firstSize == 0 {
		s.firstSize = 1 + s.size()
	}
	if s.theory != nil {
		s.theory.Begin()
	}
}

// countNew takes the terms under roots that are not yet encoded from allowance, stopping once it is negative.
func (s *search) countNew(roots []*logic.Term, allowance int) int {
	for _, t := range roots {
		if allowance >= 0 && !s.terms.At(t).done && s.added[t] == nil {
			allowance = s.countNew(t.Args, allowance-1)
		}
	}
	return allowance
}

// run returns a model or a refutation, or neither if it gives up.
func (s *search) run() (*model.Model, *sat.Resolvent) {
	nextProbe, nextRestart := firstProbe, firstRestart
	unstick := s.theory != nil
	s.spreadChains(longChain)
	for s.settle() {
		switch {
		case unstick && s.meter.Used > stuck:
			unstick = false
			s.rescan()
			s.theory.Unstick(&Point{s: s})
		case s.conflicts >= nextProbe:
			s.suppose()
			s.spreadChains(shortChain)
			s.probe()
			nextProbe = 2 * s.conflicts
		case s.conflicts >= nextRestart:
			s.suppose()
			nextRestart = s.conflicts + firstRestart + s.conflicts/5
		case s.decide() || s.boundSymbols() || s.mayReduce() && s.reduce(s.integers.count > plainBranches) || s.makeIntegral() || s.makeCongruent():
		default:
			p := &Point{s: s}
			if m := p.refine(); m != nil && p.Satisfies(m) {
				return m, nil
			} else if m != nil && !s.refineProducts() {
				return nil, nil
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
		s.learned++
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

// boundSymbols adds the bounds of a sort that the point breaks.
func (s *search) boundSymbols() bool {
	for _, v := range s.scan.relevant {
		t := s.quantities[v].term
		if t == nil || !t.IsInt() {
			continue
		}
		if declared, value := t.Declared(), s.value(v); declared.HasLo && value.Cmp(declared.Lo) < 0 {
			s.add(definitionOf(t), s.arith.AtLeast(v, declared.Lo))
		} else if declared.HasHi && (value.Cmp(declared.Hi) > 0 || value.Equal(declared.Hi) && !s.arith.Value(v).IsInt()) {
			s.add(definitionOf(t), s.arith.AtLeast(v, declared.Hi.Add(linear.One)).Not())
		}
	}
	return len(s.pending) > 0
}
