package vcgen

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func offsetIn(s string, n int64) int64 {
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			if n--; n < 0 {
				return int64(i)
			}
		}
	}
	return int64(len(s))
}

// Strings are put together from literals, unknowns and choices. The terms and facts about them must be right of any bytes.
func TestTextTermsAgreeWithPackageStrings(t *testing.T) {
	offset := &core.Prim{Name: "offset", Eval: func(args []value.Value) value.Value { return value.Int(offsetIn(args[0].Text(), args[1].N)) }}
	for seed := range uint64(1500) {
		f, r, e := core.NewFunc("f", core.RoleLibrary, core.Unit), rand.New(rand.NewPCG(seed, 0)), eval.New()
		core.NewBuilder(f).Body(func() {})
		program := &core.Program{Funcs: []*core.Func{f}}
		program.Link()
		x := NewProgram(program, flow.Analyze(program)).NewGenerator().newExecutor(f, Plan{}, nil)
		b, texts := x.b, map[term]string{}
		var draw func(depth int) term
		draw = func(depth int) (made term) {
			text := ""
			switch choice := r.IntN(2 + 2*min(depth, 1)); choice {
			case 0, 1:
				for range r.IntN(3) {
					text += []string{"a", "b", "é", "\x80"}[r.IntN(4)]
				}
				if made = x.Constant(core.Bytes, value.String(text)); choice == 1 {
					known, _ := e.Eval(made)
					made = x.Unknown("s", made.Sort)
					e.Bind(made, known)
				}
			case 2:
				left, right := draw(depth-1), draw(depth-1)
				made, text = b.Concat(left, right), texts[left]+texts[right]
			default:
				sides, which, cond := []term{draw(depth - 1), draw(depth - 1)}, r.IntN(2), x.Unknown("c", logic.Bool)
				e.Bind(cond, num.Of(int64(which)))
				made, text = b.Ite(cond, sides[1], sides[0]), texts[sides[which]]
			}
			texts[made] = text
			return made
		}
		e.Unknown = func(call term) (num.Int, bool) {
			if len(call.Args) == 1 {
				return num.Of(int64(value.CharLen(texts[call.Args[0]]))), true
			}
			n, _ := e.Value(call.Args[1]).Int64()
			return num.Of(offsetIn(texts[call.Args[0]], n)), true
		}
		text, part, n := draw(2), draw(1), r.Int64N(6)
		s, from := texts[text], n-1
		claims := []term{
			b.Eq(x.offset(offset, core.Bytes, text, b.Int(n), 0), b.Int(offsetIn(s, n))),
			b.Eq(x.occurs(text, part, b.Int(from)), b.Bool(0 <= from && from <= int64(len(s)) && strings.HasPrefix(s[from:], texts[part]))),
		}
		for _, fact := range x.vc.Facts {
			claims = append(claims, fact.Claim)
		}
		for _, claim := range claims {
			if holds, defined := e.Eval(claim); !defined || holds.IsZero() {
				t.Fatalf("seed %d: %v is not true of %q and %q", seed, claim, s, texts[part])
			}
		}
	}
}
