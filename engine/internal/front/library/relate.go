package library

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// The prover can't see inside a string. So wherever one string is known to lie in
// another, Facts say how the two fare in the searches that the program makes.

// A search is a use of indexPrim, startsWithPrim or endsWithPrim.
type search struct {
	prim *core.Prim
	part core.Operand // what it looks for; nil if that isn't a constant or a parameter
}

func isSearch(prim *core.Prim) bool {
	return prim == indexPrim || prim == startsWithPrim || prim == endsWithPrim
}

func (s search) equal(t search) bool {
	x, xConstant := s.part.(core.Const)
	y, yConstant := t.part.(core.Const)
	if xConstant || yConstant {
		return s.prim == t.prim && xConstant == yConstant && x.Value.Text() == y.Value.Text()
	}
	return s == t
}

// succeeds is whether the search finds its part in text.
func (s search) succeeds(b *core.Builder, text core.Operand) core.Operand {
	whole, isConstant := text.(core.Const)
	if part, ok := s.part.(core.Const); ok && isConstant {
		found := s.prim.Eval([]value.Value{whole.Value, part.Value})
		if s.prim == indexPrim {
			found = value.Bool(found.N >= 0)
		}
		return core.Const{Type: core.Bool, Value: found}
	}
	if !isConstant && text == s.part {
		return core.True
	}
	if s.prim == indexPrim {
		return test(b, core.OpLe, integer(0), b.Apply(indexPrim, core.I64, nowhere, text, s.part))
	}
	return b.Apply(s.prim, core.Bool, nowhere, text, s.part)
}

// Past these, more Facts would slow the prover more than they help it.
const (
	maxSearches  = 8   // for one function
	maxTextFacts = 256 // likewise
	maxPieces    = 8   // of one concatenation
	searchReach  = 3   // in calls
)

// A searchSet is the first few distinct searches added to it.
type searchSet []search

func (set *searchSet) add(s search) {
	if len(*set) < maxSearches && !slices.ContainsFunc(*set, s.equal) {
		*set = append(*set, s)
	}
}

// borrow adds the searches of another function, whose parameters mean nothing here.
func (set *searchSet) borrow(from searchSet) {
	for _, s := range from {
		if _, isParam := s.part.(*core.Var); isParam {
			s.part = nil
		}
		set.add(s)
	}
}

// searchesIn lists the searches in f, those of its ensures first.
func searchesIn(f *core.Func) (set searchSet) {
	visit := func(s core.Stmt) {
		if a, ok := s.(*core.Apply); ok && isSearch(a.Prim) && !a.Span.IsZero() {
			found := search{a.Prim, a.Args[1]}
			if v, isVar := found.part.(*core.Var); isVar && !slices.Contains(f.Params, v) {
				found.part = nil
			}
			set.add(found)
		}
	}
	for _, clause := range f.Ensures {
		core.Walk(clause.Code, visit)
	}
	f.Walk(visit)
	return set
}

// relevantSearches gives each function its own searches, then those of its callees,
// then those of its callers in the same file. A file's verdicts must not depend on
// who imports it, nor on the order of the other files.
func relevantSearches(program *core.Program, funcs []*core.Func) map[*core.Func]*searchSet {
	sets := map[*core.Func]*searchSet{}
	for _, f := range funcs {
		set := searchesIn(f)
		sets[f] = &set
	}
	var fromCallees, fromCallers [][2]*searchSet // each a borrower and a lender
	for _, f := range funcs {
		for _, callee := range f.References() {
			if sets[callee] == nil {
				continue
			}
			if fromCallees = append(fromCallees, [2]*searchSet{sets[f], sets[callee]}); program.FileOf(f) == program.FileOf(callee) {
				fromCallers = append(fromCallers, [2]*searchSet{sets[callee], sets[f]})
			}
		}
	}
	for _, loans := range [][][2]*searchSet{fromCallees, fromCallers} {
		for range searchReach {
			// A set only grows, so this is each lender as it was before the round.
			lent := make([]searchSet, len(loans))
			for i, loan := range loans {
				lent[i] = *loan[1]
			}
			for i, loan := range loans {
				loan[0].borrow(lent[i])
			}
		}
	}
	return sets
}

// A relater states the Facts about strings in one function.
type relater struct {
	*core.Builder
	searches searchSet
	pieces   map[core.Operand][]core.Operand // the variables that each concatenation was made from
	stated   int
}

func (r *relater) fact(build func() core.Operand) {
	if r.stated++; r.stated <= maxTextFacts {
		r.Fact(build)
	}
}

// An inclusion says that inner lies in outer. It gives, for the primitive of a
// search, the condition on which it lies where that search looks; nil is never.
type inclusion struct {
	inner, outer core.Operand
	where        map[*core.Prim]func() core.Operand
}

var always = just(core.True)

func (r *relater) include(in inclusion) {
	for _, s := range r.searches {
		where := in.where[s.prim]
		if where == nil {
			continue
		}
		r.fact(func() core.Operand {
			b, applies := r.Builder, where()
			if s.part == nil {
				return implies(b, applies, search{s.prim, in.inner}.succeeds(b, in.outer))
			}
			inInner, inOuter := s.succeeds(b, in.inner), s.succeeds(b, in.outer)
			claim := implies(b, inInner, inOuter)
			if s.prim != indexPrim {
				// An end that is long enough settles the matter both ways.
				settles := test(b, core.OpLe, ByteLen(b, s.part), ByteLen(b, in.inner))
				claim = both(b, claim, implies(b, both(b, settles, inOuter), inInner))
			}
			return implies(b, applies, claim)
		})
	}
}

func (r *relater) concat(x, y core.Operand, joined *core.Var) {
	r.include(inclusion{x, joined, map[*core.Prim]func() core.Operand{indexPrim: always, startsWithPrim: always}})
	r.include(inclusion{y, joined, map[*core.Prim]func() core.Operand{indexPrim: always, endsWithPrim: always}})
	earlier := r.pieces[x]
	for _, s := range r.searches {
		if part, constant := s.part.(core.Const); constant && s.prim == indexPrim && len(part.Value.Text()) == 1 {
			r.fact(func() core.Operand { // one byte can't straddle the join
				return implies(r.Builder, s.succeeds(r.Builder, joined), either(r.Builder, s.succeeds(r.Builder, x), s.succeeds(r.Builder, y)))
			})
		}
		if s.part != nil || s.prim == endsWithPrim {
			continue
		}
		for _, piece := range earlier {
			r.fact(func() core.Operand {
				sought := search{s.prim, piece}
				return implies(r.Builder, sought.succeeds(r.Builder, x), sought.succeeds(r.Builder, joined))
			})
		}
	}
	pieces := slices.Clip(earlier)
	for _, piece := range []core.Operand{x, y} {
		if _, isVar := piece.(*core.Var); isVar && r.pieces[piece] == nil && len(pieces) < maxPieces {
			pieces = append(pieces, piece)
		}
	}
	r.pieces[joined] = pieces
}

func (r *relater) apply(a *core.Apply) {
	b, text := r.Builder, a.Args[0]
	switch {
	case isSearch(a.Prim):
		if part, constant := a.Args[1].(core.Const); constant && len(r.searches) > 1 {
			found := func() core.Operand { return search{a.Prim, part}.succeeds(b, text) }
			r.include(inclusion{part, text, map[*core.Prim]func() core.Operand{indexPrim: found, a.Prim: found}})
		}
	case a.Prim == substringPrim:
		r.include(inclusion{a.Dst, text, map[*core.Prim]func() core.Operand{
			indexPrim:      always,
			startsWithPrim: func() core.Operand { return test(b, core.OpEq, a.Args[1], integer(0)) },
			endsWithPrim:   func() core.Operand { return test(b, core.OpEq, a.Args[2], CharLen(b, text)) },
		}})
	case slices.Contains(trimPrims[:], a.Prim):
		r.include(inclusion{a.Dst, text, map[*core.Prim]func() core.Operand{indexPrim: always}})
	case a.Prim == signedTextPrim || a.Prim == unsignedTextPrim:
		for _, s := range r.searches {
			if part, constant := s.part.(core.Const); constant && strings.Trim(part.Value.Text(), "-0123456789") != "" {
				r.fact(func() core.Operand { return test(b, core.OpNot, s.succeeds(b, a.Dst)) })
			}
		}
	}
}
