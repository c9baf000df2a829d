package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// DefineSum adds the equation of the sum of the first elements of one sort of sequence, for invariants to speak of.
func (l *Library) DefineSum(sort *logic.Sort) { l.addGhost(Summation, l.Gate.Sum(sort), 1) }

// DefinePowers adds the equation of the exponent of one base, likewise.
func (l *Library) DefinePowers(base int64) { l.addGhost(Exponent, l.Gate.Powers(base), 0) }

// addGhost takes the index of the argument that the recursion goes down.
func (l *Library) addGhost(kind Kind, ghost vcgen.Ghost, decisive int) {
	if slices.Contains(l.Theorems, ghost.Law) {
		return
	}
	l.Rules.Unfold(ghost.Law, ghost.Call, []int{decisive})
	l.Eval.Functions[ghost.Call.Symbol] = &eval.Function{Params: ghost.Call.Args, Guard: l.b.Bool(true), Body: ghost.Body}
	l.Eval.Redefine()
	l.add(&Theorem{Kind: kind, Claim: ghost.Law})
}
