package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// atoms are the comparisons and flags that a VC is made of.
type atoms struct {
	all       []term // those of the goals first
	ofGoals   []term
	constants []num.Int     // the magnitudes in them, rising
	extents   []num.Int     // of the numbers of one loop in a long row
	read      map[term]bool // every term that the VC makes use of
}

// manyLoops is how many a function may have before each is looked at with just its surroundings.
const manyLoops = 16

func atomsOf(c *prove.Conditions) atoms { return atomsBetween(c, 0, len(c.Facts), nil) }

// atomsAround is atomsOf, for whoever asks about each loop in turn.
func atomsAround(c *prove.Conditions, loop *vcgen.Loop) atoms {
	const margin = 8
	if len(c.Loops) <= manyLoops || loop.Back == nil {
		return atomsOf(c)
	}
	return atomsBetween(c, loop.Entry.Facts, min(loop.Back.Facts+margin, len(c.Facts)), loop)
}

// atomsBetween looks at a stretch of the facts. If a loop is given, it looks at no other, nor at the ways to any goal.
func atomsBetween(vc *prove.Conditions, from, to int, only *vcgen.Loop) atoms {
	var roots []term
	goals := vc.Failures
	if only != nil {
		byFacts := func(goal vcgen.Goal, facts int) int { return goal.Facts - facts }
		first, _ := slices.BinarySearchFunc(goals, from, byFacts)
		end, _ := slices.BinarySearchFunc(goals[first:], to+1, byFacts)
		goals = goals[first : first+end]
	}
	for _, goal := range goals {
		roots = append(roots, goal.Bad)
	}
	seen := map[term]bool{}
	found := atoms{read: seen}
	collect := func(t term) {
		if seen[t] || !t.Closed() {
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
	walk(roots, collect)
	found.ofGoals = slices.Clone(found.all)

	loops, calls, since := vc.Loops, vc.Unseen, (*vcgen.Path)(nil)
	if only != nil {
		loops, goals, calls, since = []*vcgen.Loop{only}, nil, nil, only.Entry.Path
	}
	for _, loop := range loops {
		if loop.Back != nil {
			roots = append(roots, loop.Back.Path.Conds(since)...)
		}
		for _, change := range loop.State {
			roots = append(roots, change.Entry, change.Next)
		}
	}
	for _, goal := range goals {
		roots = append(roots, goal.Path.Conds(nil)...)
	}
	for _, call := range calls {
		roots = append(roots, call.Path.Conds(nil)...)
	}
	vc.EachFact(from, to, func(fact *vcgen.Fact) {
		if kind := fact.Source.Kind; kind == vcgen.FromClause || kind != vcgen.FromInference && kind != vcgen.FromType && !fact.Lazy {
			roots = append(roots, fact.Claim)
		}
	})
	walk(roots, collect)
	found.constants = sortedSet(found.constants)
	return found
}

// walk is logic.Walk, but for the bytes of string literals, which are no numbers of the program's.
func walk(roots []term, visit func(term)) {
	var (
		seen  logic.Table[bool]
		guard stack.Guard
		enter func([]term)
	)
	enter = func(terms []term) {
		guard.Enter()
		for _, t := range terms {
			if done := seen.At(t); !*done {
				if *done = true; !t.Sort.Text || t.Op != logic.OpList {
					enter(t.Args)
				}
				visit(t)
			}
		}
		guard.Leave()
	}
	enter(roots)
}

func isComparison(t term) bool { return t.Op == logic.OpNonNeg || t.Op == logic.OpZero }

func isAtom(t term) bool {
	return isComparison(t) || t.Op == logic.OpEq || t.Op == logic.OpApp && t.IsBool()
}

// quantity is the integer that a leaf is, or its length. It is nil if there is nothing to do arithmetic on.
func quantity(g *vcgen.Generator, t *core.Type, v term) term {
	switch {
	case t.Kind == core.KindInt:
		return v
	case v.Sort.Kind == logic.KindSeq, v.Sort == logic.Ref && !t.Cell:
		return g.Length(t, v)
	}
	return nil
}

func quantities(g *vcgen.Generator, leaves []vcgen.Leaf) (found []term) {
	for _, leaf := range leaves {
		if q := quantity(g, leaf.Type, leaf.Term); q != nil {
			found = append(found, q)
		}
	}
	return found
}

// Quantities lists the integers and lengths that the arguments of vc hold outright.
func Quantities(vc *vcgen.VC) []term {
	var leaves []vcgen.Leaf
	for i, param := range vc.Func.Params {
		leaves = vc.Leaves(leaves, vcgen.Leaf{Type: param.Type, Term: vc.Params[i]})
	}
	return quantities(vc.Generator, leaves)
}

// A change is something about a loop's state: before the loop, at the start of a turn, and at its end.
type change struct {
	Entry, Head, Next term
	Quantity          bool
}

// stateOf lists the leaves that a loop changes, with their lengths and tags.
func stateOf(vc *vcgen.VC, loop *vcgen.Loop) (state []change) {
	for _, c := range loop.State {
		add := func(isQuantity bool, of func(term) term) {
			if head := of(c.Term); head != nil && head.Op != logic.OpConst {
				state = append(state, change{of(c.Entry), head, of(c.Next), isQuantity})
			}
		}
		add(c.Type.Kind == core.KindInt, func(v term) term { return v })
		switch {
		case c.Term.Sort.Kind == logic.KindData:
			add(false, vc.Tag)
		case c.Type.Kind != core.KindInt:
			add(true, func(v term) term { return quantity(vc.Generator, c.Type, v) })
		}
	}
	return state
}

func comparesWithWidth(atom term) bool {
	return atom.Op == logic.OpNonNeg && isWidthBound(atom.Args[0].K)
}

// isWidthBound recognises the constants that wrapping brings in, which are not the reader's.
func isWidthBound(c num.Int) bool {
	const slack = 2
	if c.BitLen() < 31 {
		return false
	}
	return slices.ContainsFunc([]int{31, 32, 63, 64}, func(bits int) bool {
		return c.Abs().Sub(num.Pow2(bits)).Abs().Cmp(num.Of(slack)) <= 0
	})
}

func sortedSet(values []num.Int) []num.Int {
	slices.SortFunc(values, num.Int.Cmp)
	return slices.CompactFunc(values, num.Int.Equal)
}

// A scope tells which terms a guess may mention, and which of those depend on the state.
type scope struct {
	allowed, isState func(application term) bool
	uses             logic.Table[usage]
}

type usage uint8

const (
	examined usage = 1 << iota
	usesState
	outOfScope
)

func loopScope(loop *vcgen.Loop) *scope {
	return &scope{allowed: loop.Allows, isState: func(t term) bool { return t.Symbol.Born == loop.Born }}
}

// formalScope is that of a guess about some formals.
func formalScope(formals ...vcgen.Leaf) *scope {
	isFormal := func(t term) bool { return slices.ContainsFunc(formals, func(f vcgen.Leaf) bool { return f.Term == t }) }
	return &scope{allowed: func(t term) bool { return t.Symbol.Born == 0 || isFormal(t) }, isState: isFormal}
}

// examine works out the usage of terms, in one walk.
func (s *scope) examine(terms ...term) {
	logic.Walk(terms, func(t term) {
		use := examined
		for _, arg := range t.Args {
			use |= *s.uses.At(arg)
		}
		switch {
		case t.Op != logic.OpApp:
		case !s.allowed(t):
			use |= outOfScope
		case s.isState(t):
			use |= usesState
		}
		*s.uses.At(t) = use
	})
}

func (s *scope) usage(t term) usage {
	if *s.uses.At(t) == 0 {
		s.examine(t)
	}
	return *s.uses.At(t)
}

func (s *scope) allows(t term) bool { return t.Closed() && s.usage(t)&outOfScope == 0 }

// changing reports whether t is allowed, and depends on the state.
func (s *scope) changing(t term) bool { return s.allows(t) && s.usage(t)&usesState != 0 }

// filter lists the first limit of terms that pass the test.
func filter(terms []term, limit int, test func(term) bool) []term {
	var kept []term
	for _, t := range terms {
		if len(kept) < limit && test(t) && !slices.Contains(kept, t) {
			kept = append(kept, t)
		}
	}
	return kept
}
