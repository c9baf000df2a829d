package kernel_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// Between them these use every rule and every kind of definition. Each has a model without its last hypothesis.
var refutable = []string{
	"a >= b; b >= c; a < c",
	"a == 2*b; a > 0; a < 4; b != 1",
	"a > 0 || b > 0; a <= 0 || c > 0; !(b > 0 || c > 0)",
	"ite(a < 0, -a, a) < 0",
	"a >= 0; a <= 2; b == 1; ite(c > 0, a, b) > 2",
	"a%3 == 1; b == a + 3; b%3 == 2",
	"wrap32(a) == b; b > 2147483647",
	"a == b; f(a) > f(b)",
	"a >= 1; b >= 0; a*b < b",
	"b != 0; a == 2; a%b > 2 || a%b < 0 || (b < 0 && a%b >= -b)",
	"b == 0; a/b != 0",
	"a < 0; b > 0; a%b <= -b || a%b > 0",
	bounded,
}

// Only the bounds of its symbols refute this one.
const bounded = "a + b == c + 10; c > d; d == 8"

// certificate gives the conditions of a text, and a way to get a fresh copy of their refutation.
func certificate(t *testing.T, text string) (*logic.Builder, []*logic.Term, func() *proof.Certificate) {
	b, sort := logic.NewBuilder(), logic.Int
	if text == bounded {
		sort = &logic.Sort{Range: logic.Between(num.Of(-9), num.Of(9))}
	}
	hyps := logictest.ParseAs(b, sort, text)
	r := solver.New(b).Solve(hyps, 1e6)
	fresh := func() *proof.Certificate {
		p := &proof.Certificate{}
		r.Certify(p)
		return p
	}
	if !logictest.Refutes(b, fresh(), hyps) {
		t.Fatalf("%s: the certificate is rejected", text)
	}
	return b, hyps, fresh
}

func pick[T any](r *rand.Rand, list []T) *T {
	if len(list) == 0 {
		return new(T)
	}
	return &list[r.IntN(len(list))]
}

func drop[T any](r *rand.Rand, list []T) []T {
	if len(list) == 0 {
		return list
	}
	i := r.IntN(len(list))
	return slices.Delete(slices.Clone(list), i, i+1)
}

// corrupt makes one random change to step, or to the atoms that it speaks of.
func corrupt(r *rand.Rand, p *proof.Certificate, step *proof.Step, terms []*logic.Term) {
	nudge := num.Of(r.Int64N(2)*2 - 1)
	lit, atom := pick(r, step.Lits), pick(r, p.Atoms)
	if lit.Atom() >= 0 && lit.Atom() < len(p.Atoms) {
		atom = &p.Atoms[lit.Atom()]
	}
	step.Factors = slices.Clone(step.Factors)
	factor, summand := pick(r, step.Factors), pick(r, atom.Summands)
	changes := []func(){
		func() { *lit = lit.Not() },
		func() { *lit = proof.Lit(r.IntN(2*len(p.Atoms)+4) - 2) },
		func() { step.Lits = drop(r, step.Lits) },
		func() { step.Rule = proof.Rule(r.IntN(8)) },

		func() { step.Term = *pick(r, terms) },
		func() { step.Term, step.Other = step.Other, step.Term },
		func() { step.Other = *pick(r, terms) },
		func() { *factor = factor.Add(nudge) },
		func() { *factor, *lit = factor.Neg(), lit.Not() },
		func() { step.Factors = drop(r, step.Factors) },
		func() { step.From = drop(r, step.From) },
		func() { *pick(r, step.From) = r.IntN(len(p.Steps)+2) - 1 },
		func() { atom.K = atom.K.Add(nudge) },
		func() { atom.Term = *pick(r, terms) },
		func() { summand.Coef = summand.Coef.Add(nudge) },
		func() { summand.Monomial = r.IntN(len(p.Monomials)+2) - 1 },
		func() { monomial := pick(r, p.Monomials); *monomial = append(*monomial, *pick(r, terms)) },
		func() { p.Whole = append(p.Whole, *pick(r, terms)) },
	}
	(*pick(r, changes))()
}

func termsOf(hyps []*logic.Term) []*logic.Term {
	terms := []*logic.Term{nil}
	logic.Walk(hyps, func(t *logic.Term) { terms = append(terms, t) })
	return terms
}

func holds(p *proof.Certificate, l proof.Lit, m *model.Model) bool {
	atom := p.Atoms[l.Atom()]
	if atom.Term != nil {
		return m.Holds(atom.Term) != l.Negated()
	}
	total := atom.K
	for _, s := range atom.Summands {
		for _, factor := range p.Monomials[s.Monomial] {
			s.Coef = s.Coef.Mul(m.Int(factor))
		}
		total = total.Add(s.Coef)
	}
	return total.Sign() >= 0 != l.Negated()
}

// lemmas returns the steps of p that rest on no hypothesis, and so must hold everywhere.
func lemmas(p *proof.Certificate) (steps []proof.Step) {
	assumes := make([]bool, len(p.Steps))
	for i, step := range p.Steps {
		assumes[i] = step.Rule == proof.Hypothesis || slices.ContainsFunc(step.From, func(j int) bool { return j >= 0 && j < i && assumes[j] })
		if !assumes[i] {
			steps = append(steps, step)
		}
	}
	return steps
}

// A corrupted step may happen to be true. So the test is that whatever the kernel lets through is.
func TestAcceptedStepsAreTrue(t *testing.T) {
	rejected, accepted := 0, 0
	for i, text := range refutable {
		b, hyps, fresh := certificate(t, text)
		r, terms := rand.New(rand.NewPCG(uint64(i), 4)), termsOf(hyps)
		var models []*model.Model
		for seed := range uint64(300) {
			models = append(models, model.New(logictest.Scatter(seed, 2+int64(seed%9)).At))
		}
		for range logictest.Seeds(500) {
			p := fresh()
			p.Steps = p.Steps[:1+r.IntN(len(p.Steps))]
			corrupt(r, p, &p.Steps[len(p.Steps)-1], terms)
			if _, err := kernel.Check(b, p); err != nil {
				rejected++
				continue
			}
			accepted++
			for _, step := range lemmas(p) {
				for _, m := range models {
					if !slices.ContainsFunc(step.Lits, func(l proof.Lit) bool { return holds(p, l, m) }) {
						t.Fatalf("%s: accepted the false step %+v", text, step)
					}
				}
			}
		}
	}
	if t.Logf("%d rejected, %d still valid", rejected, accepted); rejected < accepted/2 {
		t.Error("the corruptions are too mild to show anything")
	}
}

func TestSatisfiableHypothesesAreNeverRefuted(t *testing.T) {
	for i, text := range refutable {
		b, hyps, fresh := certificate(t, text)
		r, terms := rand.New(rand.NewPCG(uint64(i), 5)), termsOf(hyps)
		weaker := hyps[:len(hyps)-1]
		if solver.New(b).Solve(weaker, 1e6).Answer != solver.Sat {
			t.Fatalf("%s: no model without the last hypothesis", text)
		}
		for attempt := range logictest.Seeds(500) {
			p := fresh()
			for range attempt % 4 {
				corrupt(r, p, pick(r, p.Steps), terms)
			}
			if logictest.Refutes(b, p, weaker) {
				t.Fatalf("%s: attempt %d refuted what has a model", text, attempt)
			}
		}
	}
}

func TestForgeries(t *testing.T) {
	b := logic.NewBuilder()
	hyps := logictest.Parse(b, "x >= 0")
	x := hyps[0].Args[0]
	forged := &logic.Term{ID: 90, Op: logic.OpFloor, Sort: logic.Int, Args: []*logic.Term{x}}
	one, atLeast0 := num.Of(1), proof.LitOf(0)
	define := func(t *logic.Term) []proof.Step { return []proof.Step{{Rule: proof.Definition, Term: t}} }
	for want, steps := range map[string][]proof.Step{
		"an index is out of range":             {{Rule: proof.Hypothesis, Term: hyps[0], Lits: []proof.Lit{proof.LitOf(1)}}},
		"that is not what the law says":        {{Rule: proof.Axiom, Instance: new(axiom.Of(axiom.BitSigns, x, b.Neg(x))), Lits: []proof.Lit{atLeast0}}},
		"there is no such rule":                {{}},
		"that is not the hypothesis":           {{Rule: proof.Hypothesis, Term: hyps[0], Lits: []proof.Lit{atLeast0.Not()}}},
		"resolution reaches no conflict":       {{Rule: proof.Resolution}},
		"the sum's constant is not negative":   {{Rule: proof.Sum}},
		"a variable is left in the sum":        {{Rule: proof.Sum, Lits: []proof.Lit{atLeast0}, Factors: []num.Int{one}}},
		"a factor is negative":                 {{Rule: proof.Sum, Lits: []proof.Lit{atLeast0}, Factors: []num.Int{one.Neg()}}},
		"that is not the product":              {{Rule: proof.Product, Lits: []proof.Lit{atLeast0, atLeast0}}},
		"that is not in the term's definition": define(x),
		"a term is stray":                      define(forged),
		"the functions differ":                 {{Rule: proof.Congruence, Term: x, Other: b.App(&logic.Symbol{Name: "x", Sort: logic.Int})}},
		"resolution leaves two literals open": {
			{Rule: proof.Resolution, Lits: []proof.Lit{atLeast0, atLeast0.Not()}}, {Rule: proof.Resolution, From: []int{0}},
		},
	} {
		_, err := kernel.Check(b, &proof.Certificate{Atoms: []proof.Atom{{Term: hyps[0]}}, Steps: steps})
		if err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := kernel.Check(b, &proof.Certificate{Atoms: []proof.Atom{{}}, Steps: define(nil)}); err == nil {
		t.Error("accepted a step with no term")
	}
}

// Each of these steps is false, and all but one side condition of its rule is met.
func TestNearMisses(t *testing.T) {
	b := logic.NewBuilder()
	atLeast0 := logictest.Parse(b, "x >= 0; y >= 0")
	x, y := atLeast0[0].Args[0], atLeast0[1].Args[0]
	digit := &logic.Sort{Range: logic.Between(num.Int{}, num.Of(9))}
	bound := b.Forall([]*logic.Term{x}, b.Gt(x, y)).Args[0]
	congruent := func(t, u *logic.Term) (proof.Atom, proof.Step) {
		return proof.Atom{Term: b.Ge(t, u)}, proof.Step{Rule: proof.Congruence, Term: t, Other: u}
	}
	check := func(name string) func(proof.Atom, proof.Step) {
		return func(atom proof.Atom, step proof.Step) {
			step.Lits = []proof.Lit{proof.LitOf(0)}
			if _, err := kernel.Check(b, &proof.Certificate{Monomials: [][]*logic.Term{{x}}, Atoms: []proof.Atom{atom}, Steps: []proof.Step{step}}); err == nil {
				t.Errorf("accepted %s", name)
			}
		}
	}
	check("a hypothesis for its denial")(proof.Atom{Term: atLeast0[0]}, proof.Step{Rule: proof.Hypothesis, Term: b.Not(atLeast0[0])})
	check("a bound variable")(proof.Atom{Term: bound}, proof.Step{Rule: proof.Hypothesis, Term: bound})
	check("2x >= 1 for x >= 0")(proof.Atom{Summands: []proof.Summand{{Coef: num.Of(2)}}, K: num.Of(-1)}, proof.Step{Rule: proof.Hypothesis, Term: atLeast0[0]})
	check("that no remainder is negative")(proof.Atom{Term: b.Ge(b.Rem(x, y), b.Int(0))}, proof.Step{Rule: proof.Definition, Term: b.Quo(x, y)})
	check("congruence of two divisors")(congruent(b.Floor(x, num.Of(3)), b.Floor(x, num.Of(2))))
	check("congruence of two sums")(congruent(b.Add(x, y), b.Sub(x, y)))
	check("congruence of two operators")(congruent(b.Quo(x, y), b.Mul(x, y)))
	check("congruence of two sorts")(congruent(b.Default(digit), b.Default(logic.Int)))
	check("a step that comes from itself")(proof.Atom{Term: b.Bool(true)}, proof.Step{Rule: proof.Resolution, From: []int{0}})
}

func TestAStepRestsOnEveryHypothesisBehindIt(t *testing.T) {
	b := logic.NewBuilder()
	hyps := logictest.Parse(b, "x >= 0; x < 0")
	holds := proof.LitOf(0)
	checked, err := kernel.Check(b, &proof.Certificate{Atoms: []proof.Atom{{Term: hyps[0]}}, Steps: []proof.Step{
		{Rule: proof.Hypothesis, Term: hyps[0], Lits: []proof.Lit{holds}},
		{Rule: proof.Hypothesis, Term: hyps[1], Lits: []proof.Lit{holds.Not()}},
		{Rule: proof.Resolution, From: []int{0, 1}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	for _, late := range hyps {
		if reach := checked.Reach(func(h *logic.Term) int { return map[*logic.Term]int{late: 7}[h] }); reach[2] != 7 {
			t.Errorf("the refutation doesn't rest on %v", late)
		}
	}
}
