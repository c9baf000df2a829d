package vcgen_test

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func TestTheRealSumMeetsTheLawOfPrefixSums(t *testing.T) {
	g, _ := compile(t, "fn f() -> int { return 0 }")
	sort := &logic.Sort{Kind: logic.KindSeq, Elem: logic.Int}
	law, call, _ := g.PrefixSumLaw(sort)
	list, n, e, dice := call.Args[0], call.Args[1], eval.New(), eval.NewDice(1)
	e.Unknown = func(sum *logic.Term) (total eval.Value, known bool) {
		for i, item := range e.Object(e.Value(sum.Args[0])).Items {
			if num.Of(int64(i)).Cmp(e.Value(sum.Args[1])) < 0 {
				total = total.Add(item)
			}
		}
		return total, sum.Symbol == call.Symbol
	}
	for range 300 {
		e.Bind(list, e.Draw(sort, dice, 6))
		e.Bind(n, num.Of(dice.Int64N(12)-3))
		if holds, defined := e.Eval(g.Builder.Instantiate(law, list, n)); !defined || holds.IsZero() {
			t.Fatalf("%v is false at %v of %v", law, e.Value(n), e.Object(e.Value(list)).Items)
		}
	}
}
