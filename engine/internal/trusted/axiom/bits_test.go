package axiom

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/trusted/bitvector"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

func TestBitByBitClaimsOnlyWhatItHasWorkedOut(t *testing.T) {
	b := logic.NewBuilder()
	x, y := b.App(&logic.Symbol{Name: "x", Sort: logic.Int}), b.App(&logic.Symbol{Name: "y", Sort: logic.Int})
	p, large := b.App(&logic.Symbol{Name: "p", Sort: logic.Bool}), b.Gt(b.BitAnd(x, y), b.Int(15))
	narrow := []bitvector.Input{{Term: x, Width: 4}, {Term: y, Width: 8}}

	want := b.Or(b.Not(large), b.Lt(x, b.Int(0)), b.Gt(x, b.Int(15)), b.Lt(y, b.Int(0)), b.Gt(y, b.Int(255)))
	if got := Contradiction(b, narrow, []term{large}).Claim(b); got != want {
		t.Errorf("the claim is %v, not %v", got, want)
	}
	for name, instance := range map[string]Instance{
		"one bit wider":        Contradiction(b, []bitvector.Input{{Term: x, Width: 5}, narrow[1]}, []term{large}),
		"with a sign":          Contradiction(b, []bitvector.Input{{Term: x, Width: 4, Signed: true}, narrow[1]}, []term{large}),
		"an input left out":    Contradiction(b, narrow[:1], []term{large}),
		"no conditions":        Contradiction(b, narrow, nil),
		"a wide condition":     Contradiction(b, []bitvector.Input{{Term: p, Width: 1}}, []term{b.Not(p), p}),
		"a third is no shift":  Contradiction(b, narrow, []term{b.Eq(b.Quo(x, b.Int(3)), b.Int(1)), b.Eq(x, b.Int(4))}),
		"a number as a clause": Contradiction(b, narrow, []term{b.Add(x, x)}),
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was accepted")
				}
			}()
			instance.Claim(b)
		})
	}
}
