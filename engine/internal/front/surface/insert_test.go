package surface_test

import (
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
)

const calor = "§M{m:M}\n  §F{f:F:pub} (i32:n) -> i32\n"

// Each case is the text after the addition, with what is new in «». Blanks that go are in ‹›.
func TestAnAdditionGoesWhereItsDialectWantsIt(t *testing.T) {
	for _, c := range []struct{ path, kind, code, text string }{
		{"a.ail", "requires", "n > 0", "func f(n: int) -> int «requires { n > 0 } »= n"},
		{"a.ail", "requires", "n > 0", "func f(n: int) -> int‹ ›«\nrequires { n > 0 }\n»{\n  n\n}"},
		{"a.ail", "requires", "n > 0", "func f(n: int) -> int\n«  requires { n > 0 }\n»  ensures { result > 0 }\n{ n }"},
		{"a.ail", "requires", "n > 0", "func f(n: int) -> int requires { (n < 9)«, n > 0» } ensures { result > 0 } = n"},
		{"a.ail", "requires", "n > 0", "func f(n: int) -> int requires { n < 9,« n > 0» } = n"},
		{"a.ail", "requires", "n > 0", "func f(n: int) -> {a: int} ! {} «requires { n > 0 } »{ {a: n} }"},
		{"a.ail", "ensures", "result > 0", "func f(n: int) -> int ensures { result == n«, result > 0» } = n"},
		{"a.ig", "requires", "n > 0", "fn f(n: int) -> int‹ ›«\n    requires n > 0\n»{\n    return n\n}"},
		{"a.ig", "requires", "n > m", "fn f(n: int, m: int) -> int «requires n > m »{ return n }"},
		{"a.ig", "requires", "n > 0", "fn f(n: int) -> int\n  requires n < 9 // why\n«  requires n > 0\n»  ensures result > 0\n{ return n }"},
		{"a.ig", "requires", "n > 0", "fn f(n: int) -> int\n  ensures result > 0\n  requires n < 9\n«  requires n > 0\n»{ return n }"},
		{"a.ig", "requires", "n > 0", "struct S {\n  a: int\n  fn f(self, n: int) -> int‹ ›«\n      requires n > 0\n  »{\n    return n\n  }\n}"},
		{"a.ig", "invariant", "i >= 0", "fn f(n: int) {\n  for i in 0..n { // each\n«      //@ invariant i >= 0\n»      println(i)\n  }\n}"},
		{"a.ig", "invariant", "i >= 0", "fn f(n: int) {\n  for i in 0..n {‹ ›«\n      //@ invariant i >= 0\n      »println(i) }\n}"},
		{"a.ig", "lemma", "n == n", "«//@ fn g(n: int) -> bool\n//@     ensures n == n\n//@ { return true }\n\n»fn f() {}"},
		{"a.calr", "requires", "(> n 0)", calor + "«    §Q (> n 0)\n»    §R n\n"},
		{"a.calr", "requires", "(> n 0)", calor + "    §Q (< n 9)\n«    §Q (> n 0)\n»    §S (> result 0)\n    §R n\n"},
		{"a.calr", "invariant", "(>= i 0)", calor + "    §L{l:i:0:n:1}\n«      //@ invariant (>= i 0)\n»      §B{x:i32} i\n    §R n\n"},
	} {
		before, want := strings.NewReplacer("‹", "", "›", "").Replace(without(c.text, "«", "»")), strings.NewReplacer("«", "", "»", "").Replace(without(c.text, "‹", "›"))
		u := compile.Load(c.path, before, "")
		a := surface.Addition{Kind: c.kind, Code: c.code, Func: u.Funcs[0]}
		a.Lemma = &surface.Lemma{Name: "g", Params: []*core.Var{{Name: "n", Type: core.I64}}}
		a.Func.Walk(func(s core.Stmt) {
			if loop, isLoop := s.(*core.Loop); isLoop {
				a.Loop = loop.Span
			}
		})
		spelling := surface.Of(u.Dialect)
		insertion, _ := spelling.Insert(u.File, spelling.Tokens(u.File, a.Func.Span), a)
		got := before[:insertion.At.Start] + insertion.Text + before[insertion.At.End:]
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if problems := u.Edited(got).Problems(); len(problems) > 0 {
			t.Errorf("%s\nhas the problem %+v", got, problems[0])
		}
	}
}

func without(text, open, end string) string {
	before, rest, _ := strings.Cut(text, open)
	_, after, _ := strings.Cut(rest, end)
	return before + after
}
