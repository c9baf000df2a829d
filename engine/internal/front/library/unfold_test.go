package library

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// The prover trusts each Unfolding, so here the machine runs it in place of the loop.
func TestUnfoldingsAgreeWithTheirLoops(t *testing.T) {
	type b = *core.Builder
	type x = core.Operand
	isSmall := func(b b, p []*core.Var) x { return test(b, core.OpLt, p[0], integer(3)) }
	mix := func(b b, p []*core.Var) x {
		return arithmetic(b, core.OpSub, arithmetic(b, core.OpAdd, p[0], p[0]), p[1])
	}
	for name, call := range map[string]func(l *Library, b b, xs x) x{
		"map":    func(l *Library, b b, xs x) x { return l.Map(b, xs, function(b, 1, core.Bool, isSmall), nowhere) },
		"filter": func(l *Library, b b, xs x) x { return l.Filter(b, xs, function(b, 1, core.Bool, isSmall), nowhere) },
		"fold": func(l *Library, b b, xs x) x {
			return l.Fold(b, xs, integer(1), function(b, 2, core.I64, mix), nowhere)
		},
		"foldr": func(l *Library, b b, xs x) x {
			return l.FoldRight(b, xs, integer(1), function(b, 2, core.I64, mix), nowhere)
		},
		"reverse": func(l *Library, b b, xs x) x { return l.Reverse(b, xs, nowhere) },
	} {
		rapid.Check(t, func(t *rapid.T) {
			xs := rapid.SliceOfN(rapid.Int64Range(-9, 9), 0, 6).Draw(t, "xs")
			if !eval(t, func(b b) x {
				l := New()
				unfolded := call(l, b, sequence(b, xs))
				for _, routine := range l.routines {
					routine.Body = routine.Unfolding
				}
				return test(b, core.OpEq, unfolded, call(New(), b, sequence(b, xs)))
			}).Bool() {
				t.Errorf("%s differs", name)
			}
		})
	}
}
