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
	ghost := g.PrefixSumLaw(sort)
	law, call := ghost.Law, ghost.Call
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

func TestCountingMultiplicationsMeetsTheLawOfExponents(t *testing.T) {
	g, _ := compile(t, "fn f() -> int { return 0 }")
	for base := int64(2); base <= 4; base++ {
		ghost, e := g.ExponentLaw(base), eval.New()
		e.Unknown = func(call *logic.Term) (eval.Value, bool) {
			x, _ := e.Value(call.Args[0]).Int64()
			power, _ := e.Value(call.Args[1]).Int64()
			count := int64(0)
			for ; 0 < power && power < x; count++ {
				power *= base
			}
			if power != x {
				count = -1
			}
			return num.Of(count), true
		}
		for n := range int64(70 * 8) {
			x, unit := n/8-5, n%8-2
			e.Bind(ghost.Call.Args[0], num.Of(x))
			e.Bind(ghost.Call.Args[1], num.Of(unit))
			if holds, defined := e.Eval(g.Builder.Instantiate(ghost.Law, ghost.Call.Args...)); !defined || holds.IsZero() {
				t.Fatalf("%v is false at %d and %d", ghost.Law, x, unit)
			}
		}
	}
}

// With a base of 1 the recursion would not end.
func TestNoExponentIsDefinedForABaseBelowTwo(t *testing.T) {
	g, _ := compile(t, "fn f() -> int { return 0 }")
	defer func() {
		if _, refused := recover().(logic.IllSorted); !refused {
			t.Error("a base of 1 was accepted")
		}
	}()
	g.ExponentLaw(1)
}
