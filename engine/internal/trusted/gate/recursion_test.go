package gate_test

import (
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

const countdown = "fn f(n: int) -> int\n { if n == 0 { return 0 }\n return f(n - 1) + 1 }"

func (r *trial) formals() (n, result term) {
	formals := r.FormalsOf(r.f)
	return formals.Keys[0].Term, formals.Results[0].Term
}

func TestAContractMustBeKept(t *testing.T) {
	for least, holds := range map[int64]bool{0: true, 1: false} {
		r := newTrial(t, "fn f(n: int) -> int\n { if n <= 0 { return 0 }\n let r = f(n - 1)\n //@ assert(r >= 0)\n return r + 1 }")
		_, result := r.formals()
		vc, claims := r.conditions(vcgen.Plan{}, r.f), []term{r.b.Ge(result, r.b.Int(least))}
		call := vc.Recursions[0]
		p := r.refute(goalsOf(vc, vc.Keeps(claims)), r.earlier(vc, guess{r.Promise(call, claims[0]), call.Point}))
		r.ensures(vc, p)
		r.want("unannounced", r.submit(gate.Evidence{Conditions: vc, Proof: p}).Safe, false)
		r.want("safe", r.submit(gate.Evidence{Conditions: vc, Contracts: []*gate.Contract{{r.f: claims}}}).Safe, holds)
	}
}

// Of a function that never returns, any contract is true.
func TestAContractSaysNothingBeforeTheCall(t *testing.T) {
	r := newTrial(t, "fn f(n: int) -> int\n { assert(n > 0)\n return f(n) }")
	n, _ := r.formals()
	vc, claims := r.conditions(vcgen.Plan{}, r.f), []term{r.b.Gt(n, r.b.Int(0))}
	questions := goalsOf(vc, vc.Keeps(claims))
	promise := r.Promise(vc.Recursions[0], claims[0])
	p := r.refute(questions, only(promise.Term(r.b)))
	r.want("the assertion seems proved", p.Steps[vc.Failures[0].Question] > 0, true)
	r.want("safe", r.submit(gate.Evidence{Conditions: vc, Contracts: []*gate.Contract{{r.f: claims}}, Proof: p}).Safe, false)
}

func TestAContractSpeaksOnlyOfFormals(t *testing.T) {
	r := newTrial(t, "fn f(n: int) -> int\n ensures result > 0\n { if n <= 0 { return 0 }\n return f(n - 1) }")
	vc := r.conditions(vcgen.Plan{})
	_, result := r.formals()
	r.reject(gate.Evidence{Conditions: vc, Contracts: []*gate.Contract{{r.f: {r.b.Ge(result, vc.Params[0])}}}})
}

func TestInductionFallsWithAnyMemberOfTheGroup(t *testing.T) {
	for base, holds := range map[string]bool{"1": true, "0": false} {
		r := newTrial(t, "fn f(n: int) -> int\n ensures result > 0\n { return g(n) }\n"+
			"fn g(n: int) -> int\n ensures result > 0\n { if n <= 0 { return "+base+" }\n return f(n - 1) }")
		group := r.Graph.Groups[r.Graph.GroupOf(r.f)]
		vc := r.conditions(vcgen.Plan{}, group...)
		p := r.refute(goalsOf(vc), r.earlier(vc))
		r.ensures(vc, p)
		r.want("before g is proved", r.submit(gate.Evidence{Conditions: vc, Proof: p}).Safe, false)
		other := r.Conditions(r.named("g"), vcgen.Plan{}, group)
		r.submit(gate.Evidence{Conditions: other, Proof: r.refute(goalsOf(other), r.earlier(other))})
		r.want("safe", r.Summary(r.f).Known().Safe, holds)
	}
}

func TestOnlyTheGroupMayBeAssumed(t *testing.T) {
	r := newTrial(t, "fn g(n: int) -> int\n ensures result > 0\n { if n <= 0 { return 0 }\n return g(n - 1) }\nfn f(n: int) -> int\n ensures result > 0\n { return g(n) }")
	vc := r.conditions(vcgen.Plan{}, r.named("g"))
	r.want("safe", r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc), r.earlier(vc))}).Safe, false)
}

// A lemma is total, and can be cited, only by a ranking under which each use of itself is smaller.
func TestARankingMustCoverEveryUse(t *testing.T) {
	const lemma = "fn f(n: int) -> bool\n requires n >= 0\n ensures n != 7 || CLAIM\n { if WHEN {\n //@ use f(NEXT)\n }\n return true }"
	for _, c := range []struct {
		name, claim, when, next string
		least                   int64 // of the domain; negative for all numbers
		total                   bool
	}{
		{"true", "n > 0", "n > 0", "n - 1", -1, true},
		{"at the same number", "n < 0", "n > 0", "n", -1, false},
		{"on a domain that leaves out the circle", "n < 0", "n == 7", "n", 8, false},
	} {
		r := newTrial(t, strings.NewReplacer("CLAIM", c.claim, "WHEN", c.when, "NEXT", c.next).Replace(lemma))
		n, _ := r.formals()
		ranking := vcgen.Ranking{r.f: {Domain: r.b.Or(r.b.Bool(c.least < 0), r.b.Ge(n, r.b.Int(c.least))), Measure: []term{n}}}
		vc := r.conditions(vcgen.Plan{Ranges: vcgen.Unbounded}, r.f)
		p := r.refute(goalsOf(vc, r.Edge(ranking, r.f, vc.Keys, vc.Unseen[0])), r.earlier(vc))
		r.ensures(vc, p)
		r.want(c.name+", with no ranking", r.submit(gate.Evidence{Conditions: vc, Proof: p}).Total != vcgen.Machine, false)
		known := r.submit(gate.Evidence{Conditions: vc, Ranking: &ranking})
		r.want(c.name+", safe", known.Safe, c.total)
		r.want(c.name+", cited", r.Cite(r.f) != nil, c.total)
	}
}

func TestAProofWithMachineRangesMakesNoLemma(t *testing.T) {
	r := newTrial(t, "fn f(n: int) -> int\n ensures n < 100\n { return n * 100000000000000000 }")
	for _, ranges := range []vcgen.Ranges{vcgen.Machine, vcgen.Fitted, vcgen.Unbounded} {
		vc := r.conditions(vcgen.Plan{Ranges: ranges})
		known := r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc), r.earlier(vc))})
		r.want("safe", known.Safe && known.Ends, true)
		r.want("cited", r.Cite(r.f) != nil, false)
	}
}

func TestADefinitionMustEndOnItsDomain(t *testing.T) {
	natural := func(b *logic.Builder, n term) term { return b.Ge(n, b.Int(0)) }
	everywhere := func(b *logic.Builder, _ term) term { return b.Bool(true) }
	itself := func(_ *logic.Builder, n term) term { return n }
	for name, c := range map[string]struct {
		text            string
		ranges          vcgen.Ranges
		domain, measure func(b *logic.Builder, n term) term
		defined         bool
	}{
		"true":                  {countdown, vcgen.Unbounded, natural, itself, true},
		"true of those fitting": {countdown, vcgen.Fitted, natural, itself, true},
		"with no floor":         {countdown, vcgen.Unbounded, everywhere, itself, false},
		"rising":                {countdown, vcgen.Unbounded, natural, (*logic.Builder).Neg, false},
		"leaving its domain":    {strings.Replace(countdown, "n - 1", "n - 2", 1), vcgen.Unbounded, natural, itself, false},
		"leaving the machine's range": {"fn f(n: int) -> int { return f(n + 1) + 1 }", vcgen.Fitted, everywhere,
			func(b *logic.Builder, n term) term { return b.Sub(b.Int(1<<63-1), n) }, false},
	} {
		r := newTrial(t, c.text)
		n, _ := r.formals()
		ranking := vcgen.Ranking{r.f: {Domain: c.domain(r.b, n), Measure: []term{c.measure(r.b, n)}}}
		edges := []vcgen.Question{r.Edge(ranking, r.f, []term{n}, r.Definition(r.f, c.ranges).Calls[0])}
		_, err := r.Define(ranking, c.ranges, r.refute(edges, only(r.b.Not(edges[0].Bad))))
		r.want(name+", from its own say-so", err == nil, false)
		theorems, err := r.Define(ranking, c.ranges, r.refute(edges, only()))
		r.want(name, err == nil && theorems[r.f] != nil, c.defined)
	}
}

func TestAConjectureHasOnlyItsOwnHypothesis(t *testing.T) {
	r := newTrial(t, countdown)
	n, _ := r.formals()
	b := r.b
	ranking := vcgen.Ranking{r.f: {Domain: b.Ge(n, b.Int(0)), Measure: []term{n}}}
	d := r.Definition(r.f, vcgen.Unbounded)
	equations, err := r.Define(ranking, vcgen.Unbounded, r.refute([]vcgen.Question{r.Edge(ranking, r.f, []term{n}, d.Calls[0])}, only()))
	if err != nil {
		t.Fatal(err)
	}
	conjecture := func(value term, measure ...term) vcgen.Conjecture {
		return vcgen.Conjecture{Unknowns: []term{n}, Claim: b.Implies(b.Ge(n, b.Int(0)), b.Eq(d.Call, value)), Measure: measure}
	}
	induct := func(c vcgen.Conjecture, hypothesis, at term) bool {
		denial := []vcgen.Question{{Bad: b.Not(c.Claim)}}
		p := r.instantiating(denial, map[term]term{equations[r.f]: n, hypothesis: at})
		if len(p.Steps) == 0 {
			t.Fatal("the evidence doesn't even seem to prove the claim")
		}
		theorem, err := r.Induct(c, p)
		return err == nil && theorem != nil
	}
	before, wrong := b.Sub(n, b.Int(1)), conjecture(b.Int(7), n)
	r.want("with itself for a hypothesis", induct(wrong, r.Closure(wrong.Unknowns, wrong.Claim), n), false)
	r.want("with no measure", induct(conjecture(n), r.Hypothesis(conjecture(n, n)), before), false)
	r.want("with another measure", induct(conjecture(n, b.Neg(n)), r.Hypothesis(conjecture(n, n)), before), false)
	r.want("true", induct(conjecture(n, n), r.Hypothesis(conjecture(n, n)), before), true)
	r.want("from the theorem just granted", induct(conjecture(n), r.Closure([]term{n}, conjecture(n).Claim), n), true)
}

func TestATheoremMentionsNoMomentOfARun(t *testing.T) {
	r := newTrial(t, identity)
	x, k := r.conditions(vcgen.Plan{}).Params[0], r.Unknown("k", logic.Int)
	c := vcgen.Conjecture{Unknowns: []term{k}, Claim: r.b.Or(r.b.Ge(k, x), r.b.Le(k, x))}
	if theorem, _ := r.Induct(c, r.refute([]vcgen.Question{{Bad: r.b.Not(c.Claim)}}, only())); theorem != nil {
		t.Errorf("got %v", theorem)
	}
}

// instantiating is refute from some quantifiers, each taken at one value.
func (r *trial) instantiating(questions []vcgen.Question, values map[term]term) gate.Proof {
	var hypotheses []term
	laws := map[term]*axiom.Instance{}
	for q, value := range values {
		law := axiom.Of(axiom.Instantiation, q, value)
		hypotheses, laws[law.Claim(r.b)] = append(hypotheses, q, law.Claim(r.b)), &law
	}
	p := r.refute(questions, only(hypotheses...))
	for i, step := range p.Certificate.Steps {
		if step.Rule == proof.Hypothesis && laws[step.Term] != nil {
			p.Certificate.Steps[i] = proof.Step{Rule: proof.Axiom, Lits: step.Lits, Instance: laws[step.Term]}
		}
	}
	return p
}

func TestAContractThatOneCaseKeepsIsNotKept(t *testing.T) {
	r := newTrial(t, "fn f(n: int) -> int\n { if n <= 0 { return 0 }\n let r = f(n - 1)\n //@ assert(r <= 0)\n return r + 1 }")
	_, result := r.formals()
	claims := []term{r.b.Le(result, r.b.Int(0))}
	contracts := []*gate.Contract{{r.f: claims}}
	zero := r.conditions(vcgen.Plan{Case: &vcgen.Box{{Param: r.f.Params[0]}}.Cases()[0]}, r.f)
	r.submit(gate.Evidence{Conditions: zero, Contracts: contracts, Proof: r.refute([]vcgen.Question{zero.Keeps(claims)}, r.earlier(zero))})
	vc := r.conditions(vcgen.Plan{}, r.f)
	p := r.refute(goalsOf(vc), r.earlier(vc, guess{r.Promise(vc.Recursions[0], claims[0]), vc.Recursions[0].Point}))
	r.ensures(vc, p)
	r.want("safe", r.submit(gate.Evidence{Conditions: vc, Contracts: contracts, Proof: p}).Safe, false)
}

const callsCountdown = "fn g(n: int) -> int\n { if n == 0 { return 0 }\n return g(n - 1) }\nfn f(n: int) -> int\n requires WHERE\n { return g(n) }"

func TestACalleeEndsOnlyOnItsDomain(t *testing.T) {
	for where, ends := range map[string]bool{"n >= 0": true, "n >= -1": false} {
		r := newTrial(t, strings.Replace(callsCountdown, "WHERE", where, 1))
		g := r.named("g")
		n := r.FormalsOf(g).Keys[0].Term
		ranking := vcgen.Ranking{g: {Domain: r.b.Ge(n, r.b.Int(0)), Measure: []term{n}}}
		callee, vc := r.Conditions(g, vcgen.Plan{}, nil), r.conditions(vcgen.Plan{})
		r.submit(gate.Evidence{Conditions: callee, Ranking: &ranking, Proof: r.refute([]vcgen.Question{r.Edge(ranking, g, callee.Keys, callee.Unseen[0])}, r.earlier(callee))})
		r.want(where, r.submit(gate.Evidence{Conditions: vc, Proof: r.refute([]vcgen.Question{r.Outside(ranking, vc.Unseen[0])}, r.earlier(vc))}).Ends, ends)
	}
}

func TestARankingIsOfOneGroup(t *testing.T) {
	r := newTrial(t, strings.Replace(callsCountdown, "WHERE", "n >= 0", 1))
	anywhere := vcgen.Rank{Domain: r.b.Bool(true)}
	r.reject(gate.Evidence{Conditions: r.conditions(vcgen.Plan{}), Ranking: &vcgen.Ranking{r.f: anywhere, r.named("g"): anywhere}})
}

// What is proved of a function is for function values that can't fail.
func TestARankingSaysNothingOfACallWithAnotherKindOfValue(t *testing.T) {
	for value, ends := range map[string]bool{`\k. k`: true, `\k. 7 / k`: false} {
		r := newTrial(t, "func f(n: int, h: (int) -> int) -> int = if n <= 0 then h(n) else f(n - 1, "+value+")")
		n, _ := r.formals()
		ranking := vcgen.Ranking{r.f: {Domain: r.b.Bool(true), Measure: []term{n}}}
		vc := r.conditions(vcgen.Plan{})
		p := r.refute([]vcgen.Question{r.Edge(ranking, r.f, vc.Keys, vc.Unseen[0])}, r.earlier(vc))
		r.want(value, r.submit(gate.Evidence{Conditions: vc, Ranking: &ranking, Proof: p}).Ends, ends)
	}
}

func TestAnEquationSaysNothingOutsideItsDomain(t *testing.T) {
	r := newTrial(t, countdown)
	n, _ := r.formals()
	ranking := vcgen.Ranking{r.f: {Domain: r.b.Ge(n, r.b.Int(0)), Measure: []term{n}}}
	edge := r.Edge(ranking, r.f, []term{n}, r.Definition(r.f, vcgen.Unbounded).Calls[0])
	equations, err := r.Define(ranking, vcgen.Unbounded, r.refute([]vcgen.Question{edge}, only()))
	if err != nil {
		t.Fatal(err)
	}
	r.want("silent at -1", r.b.Instantiate(equations[r.f], r.b.Int(-1)).IsTrue(), true)
	r.want("silent at 1", r.b.Instantiate(equations[r.f], r.b.Int(1)).IsTrue(), false)
}
