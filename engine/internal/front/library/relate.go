package library

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// The prover would have to guess where in a string another lies. So wherever one string is known
// to lie in another, Facts say that what the program searches for in the first is in the second.

// A search is a use of indexPrim.
type search struct {
	part core.Operand // what it looks for; nil if that isn't a constant or a parameter
}

func (s search) equal(t search) bool {
	x, xConstant := s.part.(core.Const)
	y, yConstant := t.part.(core.Const)
	if xConstant || yConstant {
		return xConstant == yConstant && x.Value.Text() == y.Value.Text()
	}
	return s == t
}

// succeeds is whether the search finds its part in text.
func (s search) succeeds(b *core.Builder, text core.Operand) core.Operand {
	if _, isConstant := text.(core.Const); !isConstant && text == s.part {
		return core.True
	}
	return test(b, core.OpLe, integer(0), b.Apply(indexPrim, core.I64, nowhere, text, s.part))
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
		if a, ok := s.(*core.Apply); ok && a.Prim == indexPrim && !a.Span.IsZero() {
			found := search{a.Args[1]}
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

// include states that inner lies in outer, if the condition that applies computes is true.
func (r *relater) include(inner, outer core.Operand, applies func() core.Operand) {
	for _, s := range r.searches {
		r.fact(func() core.Operand {
			b := r.Builder
			if s.part == nil {
				return implies(b, applies(), search{inner}.succeeds(b, outer))
			}
			return implies(b, both(b, applies(), s.succeeds(b, inner)), s.succeeds(b, outer))
		})
	}
}

var always = just(core.True)

func (r *relater) concat(x, y core.Operand, joined *core.Var) {
	r.include(x, joined, always)
	r.include(y, joined, always)
	earlier := r.pieces[x]
	for _, s := range r.searches {
		if part, constant := s.part.(core.Const); constant && len(part.Value.Text()) == 1 {
			r.fact(func() core.Operand { // one byte can't straddle the join
				return implies(r.Builder, s.succeeds(r.Builder, joined), either(r.Builder, s.succeeds(r.Builder, x), s.succeeds(r.Builder, y)))
			})
		}
		if s.part != nil {
			continue
		}
		for _, piece := range earlier {
			r.fact(func() core.Operand {
				return implies(r.Builder, search{piece}.succeeds(r.Builder, x), search{piece}.succeeds(r.Builder, joined))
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
	case a.Prim == indexPrim && len(r.searches) > 1, a.Prim == startsWithPrim, a.Prim == endsWithPrim:
		if part, constant := a.Args[1].(core.Const); constant {
			r.include(part, text, func() core.Operand { return search{part}.succeeds(b, text) })
		}
	case a.Prim == substringPrim, a.Prim == byteSlicePrim, slices.Contains(trimPrims[:], a.Prim):
		r.include(a.Dst, text, always)
	case a.Prim == signedTextPrim || a.Prim == unsignedTextPrim:
		for _, s := range r.searches {
			if part, constant := s.part.(core.Const); constant && strings.Trim(part.Value.Text(), "-0123456789") != "" {
				r.fact(func() core.Operand { return test(b, core.OpNot, s.succeeds(b, a.Dst)) })
			}
		}
	}
}
