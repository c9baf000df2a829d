package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/explain"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

func styleOf(b *logic.Builder) phrase.Style {
	generator := (&vcgen.Program{}).NewGenerator()
	return phrase.Style{Notation: &core.Notation{SeqLen: "len(%s)"}, Builder: b, Generator: generator}
}

// why explains a contradiction among hyps, the last being the claim's failure. It has no lines if there is none.
func why(b *logic.Builder, hyps []*logic.Term) (lines []string) {
	search, p := solver.New(b), &proof.Certificate{}
	search.Assert(hyps...)
	result := search.Solve(nil, 1e6)
	if result.Answer != solver.Unsat {
		return nil
	}
	result.Certify(p)
	argument := explain.Argument{Failure: hyps[len(hyps)-1]}
	for _, h := range hyps[:len(hyps)-1] {
		if slices.ContainsFunc(p.Steps, func(step proof.Step) bool { return step.Rule == proof.Hypothesis && step.Term == h }) {
			argument.Premises = append(argument.Premises, explain.Premise{
				Claim: h, Cite: func(text string, _ bool) source.Text { return source.Say("given " + text) },
			})
		}
	}
	explanation := explain.Explain(explain.Setting{Style: styleOf(b), Length: explain.Short}, argument)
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

func TestNamesakesAreToldApart(t *testing.T) {
	b := logic.NewBuilder()
	var values []*logic.Term
	for born := range int32(3) {
		values = append(values, b.App(&logic.Symbol{Name: "n", Sort: logic.Int, Born: 1 + born}))
	}
	inputs := phrase.Names{values[0]: "n"}
	for term, want := range map[*logic.Term]string{
		b.Lt(values[0], b.Int(0)):                    "n < 0",
		b.Eq(b.Add(values[0], values[1]), values[2]): "old(n) + n == later(n)",
	} {
		if got, _ := styleOf(b).Write(explain.NamesFor(styleOf(b), inputs, term), term); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// An explanation that says no run gets here must not have needed the failure to see that.
func TestEveryExplanationIsShortAndEnds(t *testing.T) {
	endings := []string{"impossible", "claim holds", "at once", "contradict", "by arithmetic", "can't be", "No run gets here"}
	explained := 0
	for seed := range logictest.Seeds(400) {
		g := logictest.New(seed, 3, 30)
		g.Nonlinear, g.Function = seed%3 == 0, &logic.Symbol{Name: "f", Sort: logic.Int}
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
