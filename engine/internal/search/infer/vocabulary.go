package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// atoms are the comparisons and flags that a VC is made of.
type atoms struct {
	all       []*logic.Term // those of the goals first
	ofGoals   []*logic.Term
	constants []num.Int // the magnitudes in them, rising
}

func atomsOf(vc *vcgen.VC) atoms {
	var roots []*logic.Term
	for _, goal := range vc.Failures {
		roots = append(roots, goal.Bad)
	}
	var found atoms
	seen := map[*logic.Term]bool{}
	collect := func(t *logic.Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		if isAtom(t) && !comparesWithWidth(t) {
			found.all = append(found.all, t)
		}
		for _, c := range append(slices.Clip(t.Coefs), t.K) {
			if !isWidthBound(c) {
				found.constants = append(found.constants, c.Abs())
			}
		}
	}
	logic.Walk(roots, collect)
	found.ofGoals = slices.Clone(found.all)

	for _, loop := range vc.Loops {
		if loop.Back != nil {
			roots = append(roots, loop.Back.Path.Conds(nil)...)
		}
		for _, change := range loop.State {
			roots = append(roots, change.Entry, change.Next)
		}
	}
	for _, goal := range vc.Failures {
		roots = append(roots, goal.Path.Conds(nil)...)
	}
	for _, call := range vc.Unseen {
		roots = append(roots, call.Path.Conds(nil)...)
	}
	prove.EachFact(vc.Facts, nil, func(fact *vcgen.Fact) {
		if kind := fact.Source.Kind; kind == vcgen.FromClause || kind != vcgen.FromInference && !fact.Lazy {
			roots = append(roots, fact.Claim)
		}
	})
	logic.Walk(roots, collect)
	found.constants = sortedSet(found.constants)
	return found
}

func isAtom(t *logic.Term) bool {
	return t.Op == logic.OpNonNeg || t.Op == logic.OpZero || t.Op == logic.OpApp && t.IsBool()
}

func comparesWithWidth(atom *logic.Term) bool {
	return atom.Op == logic.OpNonNeg && isWidthBound(atom.Args[0].K)
}

// isWidthBound recognises the constants that wrapping brings in, which are not the reader's.
func isWidthBound(c num.Int) bool {
	const slack = 2
	return slices.ContainsFunc([]int{31, 32, 63, 64}, func(bits int) bool {
		return c.Abs().Sub(num.Pow2(bits)).Abs().Cmp(num.Of(slack)) <= 0
	})
}

func sortedSet(values []num.Int) []num.Int {
	slices.SortFunc(values, num.Int.Cmp)
	return slices.CompactFunc(values, num.Int.Equal)
}

// A scope tells which terms an invariant or a measure may mention: those that
// mean the same on every turn, but for the unknowns that stand for the state.
// Mentioning anything else would treat a changing value as fixed.
type scope struct {
	state map[*logic.Term]bool
	fixed func(*logic.Symbol) bool
	uses  logic.Table[usage]
}

type usage uint8

const (
	examined usage = 1 << iota
	usesState
	outOfScope
)

func loopScope(vc *vcgen.VC, loop *vcgen.Loop) *scope {
	s := &scope{state: map[*logic.Term]bool{}}
	s.fixed = func(symbol *logic.Symbol) bool { return isFixed(vc, loop, symbol) }
	for _, change := range loop.State {
		s.state[change.Head] = true
	}
	return s
}

func isFixed(vc *vcgen.VC, loop *vcgen.Loop, symbol *logic.Symbol) bool {
	return vc.Space.OriginOf(symbol).Born < loop.Origin.Born ||
		slices.ContainsFunc(loop.Positions, func(at *logic.Term) bool { return at.Symbol == symbol })
}

func mentions(t *logic.Term, parts ...*logic.Term) bool {
	found := false
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) { found = found || slices.Contains(parts, part) })
	return found
}

// examine works out the usage of terms, in one walk.
func (s *scope) examine(terms ...*logic.Term) {
	logic.Walk(terms, func(t *logic.Term) {
		use := examined
		for _, arg := range t.Args {
			use |= *s.uses.At(arg)
		}
		switch {
		case s.state[t]:
			use = examined | usesState
		case t.Op == logic.OpApp && !s.fixed(t.Symbol):
			use |= outOfScope
		}
		*s.uses.At(t) = use
	})
}

func (s *scope) usage(t *logic.Term) usage {
	if *s.uses.At(t) == 0 {
		s.examine(t)
	}
	return *s.uses.At(t)
}

func (s *scope) allows(t *logic.Term) bool { return s.usage(t)&outOfScope == 0 }

// changing reports whether t is allowed, and depends on the state.
func (s *scope) changing(t *logic.Term) bool { return s.allows(t) && s.usage(t)&usesState != 0 }

// filter lists the first limit of terms that pass the test.
func filter(terms []*logic.Term, limit int, test func(*logic.Term) bool) []*logic.Term {
	var kept []*logic.Term
	for _, t := range terms {
		if len(kept) < limit && test(t) && !slices.Contains(kept, t) {
			kept = append(kept, t)
		}
	}
	return kept
}
