package logic_test

import (
	"math/rand/v2"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Most of these tables have one flaw: another key, a test that is no equation, or an arm that is no constant.
func TestAComparisonWithATableKeepsItsMeaning(t *testing.T) {
	simplified := 0
	for seed := range logictest.Seeds(400) {
		dice, b := rand.New(rand.NewPCG(seed, 0)), logic.NewBuilder()
		x, y := b.App(&logic.Symbol{Name: "x", Sort: logic.Int}), b.App(&logic.Symbol{Name: "y", Sort: logic.Int})
		small := func() *logic.Term { return b.Int(dice.Int64N(12)) }
		key, table, flawed := b.Add(x, y), small(), dice.IntN(20)
		if seed%8 == 0 {
			table = y
		}
		for i := range 20 {
			test, arm := b.Eq(key, small()), small()
			switch flaw := seed % 8; {
			case i != flawed:
			case flaw == 1:
				test = b.Eq(x, small())
			case flaw == 2:
				test = b.Eq(b.Sub(x, y), small())
			case flaw == 3:
				test = b.Ge(key, small())
			case flaw == 4:
				arm = y
			}
			table = b.Ite(test, arm, table)
		}
		for value := range int64(12) {
			gives := b.Eq(table, b.Int(value))
			if !gives.Contains(table) {
				simplified++
			}
			for point := range int64(13 * 4) {
				m := model.New(nil)
				m.Set(x, nil, num.Of(point/4))
				m.Set(y, nil, num.Of(point%4))
				if m.Holds(gives) != m.Int(table).Is(value) {
					t.Fatalf("seed %d: %v is %v at %v, %v, which %v gets wrong", seed, table, m.Int(table), m.Int(x), m.Int(y), gives)
				}
			}
		}
	}
	if simplified == 0 {
		t.Error("no comparison was simplified")
	}
}
