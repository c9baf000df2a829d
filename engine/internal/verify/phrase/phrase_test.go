package phrase_test

import (
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

func styleOf(b *logic.Builder) phrase.Style {
	generator := (&vcgen.Program{}).NewGenerator()
	return phrase.Style{Notation: &core.Notation{SeqLen: "len(%s)"}, Builder: b, Generator: generator}
}

func plain(b *logic.Builder, t *logic.Term) string {
	text, _ := styleOf(b).Write(nil, t)
	return text
}

func TestTerm(t *testing.T) {
	for text, want := range map[string]string{
		"a >= b + 1":                 "a > b",
		"a + 3 < b":                  "a <= b - 4",
		"!(a == b || a > 5)":         "a != b && a <= 5",
		"(a > 0 || b > 0) && c != 2": "(a > 0 || b > 0) && c != 2",
		"2*t == i*(i - 1)":           "2*t == i*(i - 1)",
		"(a + 1)%7 == 3":             "(a + 1) % 7 == 3",
		"a%b < b":                    "b > a % b",
		"3*(a/2) - a/(b*c)":          "3*(a / 2) - a / (b*c)",
		"-a + b":                     "b - a",
		"g(i + 1) <= f(i, 2)":        "g(i + 1) <= f(i, 2)",
		"ite(a > b, a, b) + 1":       "(if a > b then a else b) + 1",
	} {
		b := logic.NewBuilder()
		if got := plain(b, logictest.Parse(b, text)[0]); got != want {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}

// What Term writes should read back as the term that it was.
func TestTermKeepsMeaning(t *testing.T) {
	checked := 0
	for seed := range logictest.Seeds(2000) {
		g := logictest.New(seed, 3, int64(seed%2)*20)
		g.Nonlinear, g.Function = true, &logic.Symbol{Name: "f", Sort: logic.Int}
		term := g.Condition(2).Term
		text := plain(g.Builder, term)
		if strings.ContainsAny(text, "p.") || strings.Contains(text, "e") || strings.Contains(text, "floor") {
			continue // the parser has no Boolean symbols, true, false, if or floor
		}
		checked++
		again := logictest.Parse(logic.NewBuilder(), text)[0]
		for i := range uint64(8) {
			point := logictest.Scatter(i, 6)
			natural := func(s *logic.Symbol, args []num.Int) num.Int {
				return point(&logic.Symbol{Name: s.Name, Sort: logic.Int}, args).Abs()
			}
			if model.New(logictest.Point(natural).At).Holds(term) != model.New(logictest.Point(natural).At).Holds(again) {
				t.Fatalf("seed %d: %v is not %s", seed, term, text)
			}
		}
	}
	if checked < 300 {
		t.Errorf("only %d terms were checked", checked)
	}
}

func TestASharedTermStaysShort(t *testing.T) {
	b := logic.NewBuilder()
	x := b.App(&logic.Symbol{Name: "x", Sort: logic.Int})
	term := x
	for range 100 {
		term = b.Mul(term, b.Add(term, b.Int(1)))
	}
	if text, isSource := styleOf(b).Write(phrase.Names{x: "x"}, term); len(text) > 3000 || isSource {
		t.Errorf("got %d bytes, source: %t", len(text), isSource)
	}
}

func TestEachDialectHasItsOwnForms(t *testing.T) {
	b, ints := logic.NewBuilder(), &logic.Sort{Kind: logic.KindSeq, Elem: logic.Int}
	unknown := func(name string, sort *logic.Sort, born int32) *logic.Term {
		return b.App(&logic.Symbol{Name: name, Sort: sort, Born: born})
	}
	ys, xs, n, k, stray := unknown("ys", ints, 1), unknown("xs", ints, 2), unknown("n", logic.Int, 3), unknown("k", logic.Int, 4), unknown("t", logic.Int, 5)
	role := unknown("role", &logic.Sort{Name: "Role", Values: []string{"Admin", "Guest"}}, 6)
	leap := unknown("leap", logic.Flag, 7)
	names := phrase.Names{xs: "xs", ys: "ys", n: "n", role: "role", leap: "leap"}
	inRange := b.And(b.Ge(k, b.Int(1)), b.Le(k, n))
	notations := []*core.Notation{
		{SeqLen: "length(%s)", Lists: true, Choice: "if %s then %s else %s"},
		{SeqLen: "%s.len()"},
		{SeqLen: "(len %s)", Prefix: true, QualifiedVariants: true, Choice: "(? %s %s %s)"},
	}
	// An empty text says that the dialect can't write the term.
	for term, texts := range map[*logic.Term][3]string{
		b.Forall([]*logic.Term{k}, b.Implies(inRange, b.Gt(b.At(xs, k), b.Int(0)))): {
			"", "forall k: 1..n + 1 => xs[k] > 0", "(forall ((k i32)) (-> (&& (>= k 1) (< k (+ n 1))) (> xs{k} 0)))",
		},
		b.Not(b.Forall([]*logic.Term{k}, b.Not(b.And(inRange, b.Eq(b.Mul(k, k), n))))): {
			"exists k: 1..n + 1 => n == k*k", "exists k: 1..n + 1 => n == k*k", "(exists ((k i32)) (&& (>= k 1) (< k (+ n 1)) (== n (* k k))))",
		},
		b.Forall([]*logic.Term{k}, b.Ge(b.Mul(k, k), n)):                 {},
		b.Forall([]*logic.Term{k}, b.Eq(b.Count(xs, k), b.Count(ys, k))): {"permutation(xs, ys)", "permutation(xs, ys)", "(permutation xs ys)"},
		b.Eq(xs, b.Cons(n, ys)):                                          {"xs == n :: ys"},
		b.Sub(b.Len(xs), b.Add(n, b.Int(1))):                             {"length(xs) - n - 1", "xs.len() - n - 1", "(- (len xs) n 1)"},
		b.Ite(b.Gt(n, b.Int(0)), n, b.Int(7)):                            {"if n > 0 then n else 7", "", "(? (> n 0) n 7)"},
		b.And(b.Eq(role, b.Int(1)), b.Lt(leap, b.Int(1))):                {"role == Guest && !leap", "role == Guest && !leap", "(&& (== role Role.Guest) (! leap))"},
		b.Lt(stray, n): {},
	} {
		for i, notation := range notations {
			style := styleOf(b)
			style.Notation = notation
			if text, isSource := style.Write(names, term); isSource != (texts[i] != "") || isSource && text != texts[i] {
				t.Errorf("got %q (source: %t), want %q", text, isSource, texts[i])
			}
		}
	}
}
