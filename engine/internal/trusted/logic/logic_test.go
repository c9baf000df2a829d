package logic_test

import (
	"fmt"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func generator(seed uint64) *logictest.Generator {
	g := logictest.New(seed, 3, []int64{0, 3, 20}[seed%3])
	g.Function, g.Nonlinear, g.Wide = &logic.Symbol{Name: "f", Sort: logic.Int}, seed%2 == 0, seed%5 == 0
	return g
}

// The kernel starts from what the builder made, so only this test stands behind its rewrites and ranges.
func TestRewritesKeepMeaning(t *testing.T) {
	for seed := range logictest.Seeds(1500) {
		g := generator(seed)
		exprs := []logictest.Expr{g.Int(2), g.Int(4), g.Condition(2), g.Condition(3)}
		for i := range uint64(6) {
			point := logictest.Scatter(seed+i, 3+4*int64(i))
			m := model.New(point.At)
			for _, e := range exprs {
				if got, want := m.Int(e.Term), e.Eval(point); got.Big().Cmp(want) != 0 {
					t.Fatalf("seed %d: %s is %v, but as %v it is %v", seed, e.SMT, want, e.Term, got)
				}
				logic.Walk([]*logic.Term{e.Term}, func(part *logic.Term) {
					if within := part.Range(); part.IsInt() && !within.Clamp(m.Int(part)).Equal(m.Int(part)) {
						t.Fatalf("seed %d: %v is %v, outside %v", seed, part, m.Int(part), within)
					}
				})
			}
		}
	}
}

func TestSubstitute(t *testing.T) {
	for seed := range logictest.Seeds(300) {
		g := generator(3 * seed)
		terms, by := []*logic.Term{g.Int(3).Term, g.Condition(3).Term}, g.Int(2).Term
		replaced := g.Builder.Substitute(terms, map[*logic.Term]*logic.Term{g.Builder.App(g.Integers[0]): by})
		before, after := model.New(logictest.Scatter(seed, 9).At), model.New(logictest.Scatter(seed, 9).At)
		before.Set(g.Builder.App(g.Integers[0]), nil, after.Int(by))
		for i := range terms {
			if !before.Int(terms[i]).Equal(after.Int(replaced[i])) {
				t.Fatalf("seed %d: %v with %v is not %v", seed, terms[i], by, replaced[i])
			}
		}
	}
}

func TestCanonicalForms(t *testing.T) {
	for _, pair := range []string{
		"a + b - a; b",
		"2*a >= 3; a > 1",
		"a < b; !(b <= a)",
		"a == b; 2*b == 2*a",
		"2*a == 2*b + 1; 0 > 1",
		"2*a*b; b*(a + a)",
		"ite(a > 0, 2, 3)*b; ite(a > 0, 2*b, 3*b)",
		"ite(a > 0, 2, 3) == 2; a > 0",
		"ite(a > 0, b + 1, b) + ite(a > 0, c, c + 1); b + c + 1",
		"a%10 + 1 <= 10; 1 > 0",
		"wrap32(wrap32(a + b) + c); wrap32(a + b + c)",
		"wrap32(a%10 + 1); a%10 + 1",
		"a/0 + a%0; a",
		"a > 0 && (b > 0 && a <= 0); 0 > 1",
	} {
		if terms := logictest.Parse(logic.NewBuilder(), pair); terms[0] != terms[1] {
			t.Errorf("%s: %v is not %v", pair, terms[0], terms[1])
		}
	}
}

func TestLongTermsStayLinear(t *testing.T) {
	const n = 20000
	b := logic.NewBuilder()
	x := &logic.Symbol{Name: "x", Sort: logic.Int}
	sum, chain, path := b.Int(0), b.Int(0), b.Bool(true)
	for i := range int64(n) {
		element := b.App(x, b.Int(i))
		test := b.Ge(element, b.Int(0))
		sum, chain, path = b.Ite(test, b.Add(sum, element), sum), b.Ite(b.Not(test), element, chain), b.And(path, test)
	}
	roots := b.Substitute([]*logic.Term{sum, chain, path}, map[*logic.Term]*logic.Term{b.App(x, b.Int(0)): b.Int(7)})
	size := 0
	logic.Walk(roots, func(t *logic.Term) { size += 1 + len(t.Args) })
	m := model.New(logictest.Point(func(*logic.Symbol, []num.Int) num.Int { return num.Of(2) }).At)
	if got := fmt.Sprint(m.Int(roots[0]), m.Int(roots[1]), m.Holds(roots[2])); got != fmt.Sprint(2*n+5, 0, true) || size > 40*n {
		t.Errorf("got %s, in size %d", got, size)
	}
	if len(chain.String()) > 20000 {
		t.Errorf("it prints as %d bytes", len(chain.String()))
	}
}
