package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
)

func TestTerm(t *testing.T) {
	for text, want := range map[string]string{
		"a >= b + 1":                       "a > b",
		"a + 3 < b":                        "a <= b - 4",
		"!(a == b || a > 5)":               "a != b && a <= 5",
		"(a > 0 || b > 0) && c != 2":       "(a > 0 || b > 0) && c != 2",
		"2*t == i*(i - 1)":                 "2*t == i*(i - 1)",
		"(a + 1)%7 == 3":                   "(a + 1) % 7 == 3",
		"a%b < b":                          "b > a % b",
		"3*(a/2) - a/(b*c)":                "3*(a / 2) - a / (b*c)",
		"-a + b":                           "b - a",
		"xs[i + 1] <= f(i, 2)":             "xs[i + 1] <= f(i, 2)",
		"ite(a > b, a, b) + 1":             "(if a > b then a else b) + 1",
		"most := ite(a > b, a, b); most*c": "most*c",
		"ok := a > 0 && b > 0; !ok":        "!ok",
	} {
		b := logic.NewBuilder()
		if got := explain.Term(b, logictest.Parse(b, text)[0]); got != want {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}

func TestTermNamesFieldsAndStaysShort(t *testing.T) {
	b := logic.NewBuilder()
	term := b.App(&logic.Symbol{Name: "xs[].qty"}, b.App(&logic.Symbol{Name: "i"}))
	if got := explain.Term(b, term); got != "xs[i].qty" {
		t.Errorf("got %q", got)
	}
	for range 100 {
		term = b.Mul(term, b.Add(term, b.Int(1)))
	}
	if got := explain.Term(b, term); len(got) > 3000 {
		t.Errorf("got %d bytes", len(got))
	}
}

// What Term writes should read back as the term that it was.
func TestTermKeepsMeaning(t *testing.T) {
	checked := 0
	for seed := range logictest.Seeds(2000) {
		g := logictest.New(seed, 3, int64(seed%2)*20)
		g.Nonlinear, g.Function = true, &logic.Symbol{Name: "f"}
		term := g.Condition(2).Term
		text := explain.Term(g.Builder, term)
		if strings.ContainsAny(text, "p.") || strings.Contains(text, "e") || strings.Contains(text, "floor") {
			continue // the parser has no Boolean symbols, true, false, if or floor
		}
		checked++
		again := logictest.Parse(logic.NewBuilder(), text)[0]
		for i := range uint64(8) {
			point := logictest.Scatter(i, 6)
			natural := func(s *logic.Symbol, args []num.Int) num.Int { return point(&logic.Symbol{Name: s.Name}, args).Abs() }
			if logic.NewModel(natural).Holds(term) != logic.NewModel(natural).Holds(again) {
				t.Fatalf("seed %d: %v is not %s", seed, term, text)
			}
		}
	}
	if checked < 300 {
		t.Errorf("only %d terms were checked", checked)
	}
}

// why explains a contradiction among hyps, the last being the claim's failure. It has no lines if there is none.
func why(b *logic.Builder, hyps []*logic.Term) (lines []string) {
	p := solver.New(b).Solve(hyps, 1e6).Proof()
	if p == nil {
		return nil
	}
	argument := explain.Argument{Failure: hyps[len(hyps)-1]}
	for _, i := range p.Used() {
		if i < len(hyps)-1 {
			argument.Premises = append(argument.Premises, explain.Premise{
				Claim: hyps[i], Cite: func(text string, _ bool) source.Text { return source.Say("given " + text) },
			})
		}
	}
	explanation := explain.Explain(b, explain.Short, argument)
	for _, assumption := range explanation.Assumptions {
		lines = append(lines, assumption.Words())
	}
	for _, line := range explanation.Steps {
		lines = append(lines, strings.Repeat("  ", line.Depth)+line.Text)
	}
	return lines
}

func TestExplain(t *testing.T) {
	for text, want := range map[string]string{
		"a >= 0; c > 9; b >= 0; a + b < 0": `
given a >= 0
given b >= 0
Suppose the claim fails: a + b <= -1
Eliminate b from a + b <= -1 and b >= 0: a <= -1
Eliminate a from that and a >= 0: 0 >= 1, which is impossible`,
		"result := ite(x < 0, -x, x); result < 0": `
If x >= 0, then result is x, and the claim holds
Else x < 0, so result is -x, and the claim holds`,
		"lo <= hi; result := ite(x < lo, lo, ite(x > hi, hi, x)); result < lo": `
given lo <= hi
If lo > x, then result is lo, and the claim holds
Else if hi >= x, then result is x, and the claim holds, since lo <= x
Else hi < x, so result is hi, and the claim holds, since lo <= hi`,
		"s >= 1; w >= 0; s*w < w": `
given s > 0
given w >= 0
Suppose the claim fails: w >= s*w + 1
Multiply s >= 1 by w >= 0: s*w >= w
Eliminate w, s*w from s*w >= w and w >= s*w + 1: 0 >= 1, which is impossible`,
		"k + c >= 0; k + c < 0": `
given k + c >= 0
The claim comes to k + c >= 0, which follows at once`,
		"a > a": `
The claim follows at once`,
	} {
		b := logic.NewBuilder()
		if got := "\n" + strings.Join(why(b, logictest.Parse(b, text)), "\n"); got != want {
			t.Errorf("%s reads%s", text, got)
		}
	}
}

func TestATruthValueKeptAsANumberReadsAsOne(t *testing.T) {
	b := logic.NewBuilder()
	leap := b.App(&logic.Symbol{Name: "leap", Bounded: true, Hi: num.Of(1), Flag: true}, b.App(&logic.Symbol{Name: "year"}))
	if got := explain.Term(b, b.Lt(leap, b.Int(1))); got != "!leap(year)" {
		t.Errorf("got %q", got)
	}
}

func TestNamesakesAreToldApart(t *testing.T) {
	b := logic.NewBuilder()
	earlier, later := b.App(&logic.Symbol{Name: "n"}), b.App(&logic.Symbol{Name: "n"})
	role := b.App(&logic.Symbol{Name: "role", Values: []string{"ADMIN", "GUEST"}})
	if got := explain.Term(b, b.And(b.Lt(later, earlier), b.Eq(role, b.Int(1)))); got != "n > n′ && role == GUEST" {
		t.Errorf("got %q", got)
	}
}

// An explanation that says no run gets here must not have needed the failure to see that.
func TestEveryExplanationIsShortAndEnds(t *testing.T) {
	endings := []string{"impossible", "claim holds", "at once", "contradict", "No run gets here"}
	explained := 0
	for seed := range logictest.Seeds(400) {
		g := logictest.New(seed, 3, 30)
		g.Nonlinear, g.Function = seed%3 == 0, &logic.Symbol{Name: "f"}
		_, hyps := g.Conditions(8, 2)
		lines := why(g.Builder, hyps)
		if len(lines) == 0 {
			continue
		}
		explained++
		last := lines[len(lines)-1]
		ends := slices.ContainsFunc(endings, func(ending string) bool { return strings.Contains(last, ending) })
		if !ends || len(lines) > len(hyps)+26 {
			t.Fatalf("seed %d:\n%s", seed, strings.Join(lines, "\n"))
		}
		if last == "No run gets here" && solver.New(g.Builder).Solve(hyps[:len(hyps)-1], 1e6).Answer == solver.Sat {
			t.Fatalf("seed %d: a run does get here", seed)
		}
	}
	if explained < 100 {
		t.Errorf("only %d were explained", explained)
	}
}
