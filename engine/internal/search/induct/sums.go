package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// DefineSum adds the equation of the sum of the first elements of one sort of sequence, for invariants to speak of.
func (l *Library) DefineSum(sort *logic.Sort) {
	law, call, body := l.Gate.Sum(sort)
	if slices.Contains(l.Theorems, law) {
		return
	}
	l.Rules.Unfold(law, call, []int{1})
	l.Eval.Functions[call.Symbol] = &eval.Function{Params: call.Args, Guard: l.b.Bool(true), Body: body}
	l.Eval.Redefine()
	l.add(&Theorem{Kind: Summation, Claim: law})
}
