package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// These tests stand in for the search. Their certificates are all ones that the kernel accepts, so
// that it is the gate which has to see what is wrong. Each false piece of evidence has a true twin.

type term = *logic.Term

// A trial is the gate for the function f of a program in Ingle or AILANG.
type trial struct {
	*testing.T
	*gate.Gate
	program *core.Program
	f       *core.Func
	b       *logic.Builder
	granted map[*core.Func]gate.Summary
}

func newTrial(t *testing.T, text string) *trial {
	t.Helper()
	name := dialect.Ingle
	if strings.HasPrefix(text, "func") {
		name = dialect.AILANG
	}
	unit := compile.Load("trial", text, name)
	r := &trial{T: t, program: unit.Program, granted: map[*core.Func]gate.Summary{}}
	for _, d := range unit.Diagnostics() {
		t.Fatal(d.Message)
	}
	graph := flow.Analyze(r.program)
	r.f = r.named("f")
	r.Gate = gate.New(vcgen.NewProgram(r.program, graph), graph.Groups[graph.GroupOf(r.f)], func(f *core.Func) gate.Summary { return r.granted[f] })
	r.b = r.Builder
	return r
}

func (r *trial) named(name string) *core.Func {
	return r.program.Funcs[slices.IndexFunc(r.program.Funcs, func(f *core.Func) bool { return f.Name == name })]
}

func (r *trial) conditions(plan vcgen.Plan, assume ...*core.Func) *vcgen.VC {
	plan.Work = 1000
	return r.Conditions(r.f, plan, assume)
}

// refute answers as many of the questions as it can, each from the hypotheses that are given for it.
func (r *trial) refute(questions []vcgen.Question, hypotheses func(vcgen.Question) []term) gate.Proof {
	p := gate.Proof{Certificate: &proof.Certificate{}, Steps: map[vcgen.Question]int{}}
	for _, q := range questions {
		s := solver.New(r.b)
		s.Assert(hypotheses(q)...)
		if result := s.Solve(q.Conds(), 100_000); result.Answer == solver.Unsat && !q.Bad.IsFalse() {
			p.Steps[q] = result.Certify(p.Certificate)
		}
	}
	return p
}

func only(hypotheses ...term) func(vcgen.Question) []term {
	return func(vcgen.Question) []term { return hypotheses }
}

// A guess is a fact that belongs just after a point.
type guess struct {
	vcgen.Fact
	at vcgen.Point
}

// earlier gives a question the facts and guesses before it, whatever they rest on.
func (r *trial) earlier(vc *vcgen.VC, guesses ...guess) func(vcgen.Question) []term {
	return func(q vcgen.Question) (facts []term) {
		for _, fact := range vc.Facts[:q.Facts] {
			facts = append(facts, fact.Term(r.b))
		}
		for _, g := range guesses {
			if g.at.Facts < q.Facts {
				facts = append(facts, g.Term(r.b))
			}
		}
		return facts
	}
}

func goalsOf(vc *vcgen.VC, more ...vcgen.Question) []vcgen.Question {
	for _, goal := range vc.Failures {
		more = append(more, goal.Question)
	}
	return more
}

func (r *trial) submit(e gate.Evidence) vcgen.Summary {
	r.Helper()
	verdict, err := r.Prove(e)
	if err != nil {
		r.Fatal(err)
	}
	return verdict.Summary(e.Conditions.Func).Known()
}

func (r *trial) reject(e gate.Evidence) {
	r.Helper()
	if verdict, err := r.Prove(e); err == nil || verdict.Summary(r.f).Known().Safe {
		r.Errorf("the evidence was taken: %v", err)
	}
}

// ensures is the last goal, which the tests see answered before they hold that it isn't proved.
func (r *trial) ensures(vc *vcgen.VC, p gate.Proof) vcgen.Goal {
	r.Helper()
	goal := vc.Failures[len(vc.Failures)-1]
	if _, answered := p.Steps[goal.Question]; !answered {
		r.Fatal("the evidence doesn't even seem to prove the ensures")
	}
	return goal
}

func (r *trial) want(what string, got, want bool) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const identity = "fn f(x: int) -> int\n requires x > 5\n ensures result > 0\n ensures result > 9\n { return x }"

func TestNothingIsProvedWithoutEvidence(t *testing.T) {
	r := newTrial(t, identity)
	vc := r.conditions(vcgen.Plan{})
	r.want("safe", r.submit(gate.Evidence{Conditions: vc}).Safe, false)
	var zero gate.Verdict
	r.want("the zero verdict", zero.Proved(r.f, vc.Failures[0].Place) || zero.Vacuous(r.f) || zero.Summary(r.f).Known().Safe, false)
}

func TestAHypothesisMustBeAnEarlierFact(t *testing.T) {
	for name, hypotheses := range map[string]func(*trial, *vcgen.VC) []term{
		"made up":          func(r *trial, vc *vcgen.VC) []term { return []term{r.b.Gt(vc.Params[0], r.b.Int(99))} },
		"later in the run": func(r *trial, vc *vcgen.VC) []term { return r.earlier(vc)(vcgen.Question{Point: *vc.Returned}) },
		"added to the search's copy": func(r *trial, vc *vcgen.VC) []term {
			vc.Facts[0].Claim = r.b.Gt(vc.Params[0], r.b.Int(99))
			return []term{vc.Facts[0].Claim}
		},
	} {
		r := newTrial(t, identity)
		vc := r.conditions(vcgen.Plan{})
		r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc), r.earlier(vc))})
		p := r.refute(goalsOf(vc), only(hypotheses(r, vc)...))
		verdict, _ := r.Prove(gate.Evidence{Conditions: vc, Proof: p})
		r.want("the true ensures", verdict.Proved(r.f, vc.Failures[0].Place), true)
		r.want(name, verdict.Proved(r.f, r.ensures(vc, p).Place), false)
	}
}

func TestACertificateAnswersOnlyItsOwnQuestion(t *testing.T) {
	r := newTrial(t, identity)
	vc := r.conditions(vcgen.Plan{})
	p := r.refute(goalsOf(vc), r.earlier(vc))
	for _, step := range []int{p.Steps[vc.Failures[0].Question], -1, len(p.Certificate.Steps)} {
		p.Steps[vc.Failures[1].Question] = step
		r.reject(gate.Evidence{Conditions: vc, Proof: p})
	}
	r.reject(gate.Evidence{Conditions: vc, Proof: gate.Proof{Steps: p.Steps}})
}

func TestConditionsMustBeTheGatesOwn(t *testing.T) {
	r := newTrial(t, identity)
	trusting := func(*core.Func) vcgen.Summary { return vcgen.Summary{Safe: true} }
	copied := *r.conditions(vcgen.Plan{})
	copied.Failures = nil
	for _, vc := range []*vcgen.VC{r.Generate(r.f, vcgen.Plan{}, trusting), newTrial(t, identity).conditions(vcgen.Plan{}), &copied, nil} {
		r.reject(gate.Evidence{Conditions: vc})
	}
	emptied := r.conditions(vcgen.Plan{})
	emptied.Failures = nil
	r.want("with the goals taken out", r.submit(gate.Evidence{Conditions: emptied}).Safe, false)
}

func TestAHintGivesNothingUntilItIsProved(t *testing.T) {
	for hint, holds := range map[string]bool{"x > 5": true, "x > 6": false} {
		r := newTrial(t, "fn f(x: int) -> int\n requires x > 5\n ensures result > 3\n {\n //@ assert("+hint+")\n return x }")
		vc := r.conditions(vcgen.Plan{})
		goal, fact := vc.Failures[1], vc.Facts[vc.Failures[0].Facts]
		p := r.refute([]vcgen.Question{goal.Question}, only(fact.Term(r.b)))
		r.ensures(vc, p)
		r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc)[:1], r.earlier(vc))})
		verdict, _ := r.Prove(gate.Evidence{Conditions: vc, Proof: p})
		r.want(hint, verdict.Proved(r.f, goal.Place), holds)
	}
}

func TestACalleesPromiseRestsOnItsCommentedRequires(t *testing.T) {
	for requires, holds := range map[string]bool{"x > 5": true, "x > -5": false} {
		r := newTrial(t, "fn g(x: int) -> int\n //@ requires x > 0\n //@ ensures result > 0\n { return x }\n"+
			"fn f(x: int) -> int\n requires "+requires+"\n ensures result > 0\n { return g(x) }")
		g, callee := r.named("g"), *r
		callee.Gate = gate.New(r.Program, []*core.Func{g}, nil)
		callee.f, callee.b = g, callee.Builder
		vc := callee.conditions(vcgen.Plan{})
		callee.submit(gate.Evidence{Conditions: vc, Proof: callee.refute(goalsOf(vc), callee.earlier(vc))})
		r.granted[g] = callee.Summary(g)

		vc = r.conditions(vcgen.Plan{Contracts: true})
		p := r.refute(goalsOf(vc), r.earlier(vc))
		verdict, _ := r.Prove(gate.Evidence{Conditions: vc, Proof: p})
		r.want(requires, verdict.Proved(r.f, r.ensures(vc, p).Place), holds)
	}
}

const counter = `fn f(n: int) -> int
 ensures result >= 0
{
 var i = 0
 loop {
  if i >= n { return i }
  i += 2
 }
}`

func TestAnInvariantMustHoldOnEntryAndBeKept(t *testing.T) {
	for name, c := range map[string]struct {
		lo, hi int64
		holds  bool
	}{"true": {0, 1<<63 - 1, true}, "false on entry": {1, 1<<63 - 1, false}, "not kept": {0, 1, false}} {
		r := newTrial(t, counter)
		vc := r.conditions(vcgen.Plan{})
		loop := vc.Loops[0]
		claims := []term{r.b.And(r.b.Ge(loop.State[0].Term, r.b.Int(c.lo)), r.b.Le(loop.State[0].Term, r.b.Int(c.hi)))}
		p := r.refute(goalsOf(vc, loop.Induction(r.b, claims)...), r.earlier(vc, guess{loop.Invariant(r.b, claims[0]), loop.Entry}))
		r.ensures(vc, p)
		r.want(name+", unannounced", r.submit(gate.Evidence{Conditions: vc, Proof: p}).Safe, false)
		r.want(name, r.submit(gate.Evidence{Conditions: vc, Invariants: [][]term{claims}}).Safe, c.holds)
	}
}

func TestAnInvariantCannotProveItsOwnEntry(t *testing.T) {
	r := newTrial(t, counter)
	vc := r.conditions(vcgen.Plan{})
	loop, i := vc.Loops[0], vc.Loops[0].State[0].Term
	claims := []term{r.b.And(r.b.Lt(vc.Params[0], r.b.Int(0)), r.b.Ge(i, r.b.Int(0)))}
	questions := goalsOf(vc, loop.Induction(r.b, claims)...)
	p := r.refute(questions, only(claims...))
	r.want("all are answered", len(p.Steps) == len(questions), true)
	r.want("safe", r.submit(gate.Evidence{Conditions: vc, Invariants: [][]term{claims}, Proof: p}).Safe, false)
}

func TestAGuessCannotMentionWhatAPassDraws(t *testing.T) {
	r := newTrial(t, "fn f() -> int\n ensures result == 0\n { var i = 0\n loop { if random() < 0.5 { return i }\n i += 1 } }")
	vc := r.conditions(vcgen.Plan{})
	drawn := vc.Draws[0].Value
	r.reject(gate.Evidence{Conditions: vc, Invariants: [][]term{{r.b.Gt(drawn, r.b.Int(7))}}})
	r.reject(gate.Evidence{Conditions: vc, Measures: [][]term{{r.b.Sub(drawn, vc.Loops[0].State[0].Term)}}})
}

func TestAMeasureMustFallAndHaveAFloor(t *testing.T) {
	for name, c := range map[string]struct {
		of   func(b *logic.Builder, i, n term) []term
		ends bool
	}{
		"true":                  {func(b *logic.Builder, i, n term) []term { return []term{b.Sub(n, i)} }, true},
		"true in a second part": {func(b *logic.Builder, i, n term) []term { return []term{n, b.Sub(n, i)} }, true},
		"with no floor":         {func(b *logic.Builder, i, _ term) []term { return []term{b.Neg(i)} }, false},
		"standing still":        {func(b *logic.Builder, _, _ term) []term { return []term{b.Int(1)} }, false},
		"behind one that rises": {func(b *logic.Builder, i, n term) []term { return []term{i, b.Sub(n, i)} }, false},
		"empty":                 {func(*logic.Builder, term, term) []term { return nil }, false},
	} {
		r := newTrial(t, counter)
		vc := r.conditions(vcgen.Plan{})
		loop := vc.Loops[0]
		measure := c.of(r.b, loop.State[0].Term, vc.Params[0])
		p := r.refute([]vcgen.Question{loop.Descent(r.b, measure)}, r.earlier(vc))
		r.want(name, r.submit(gate.Evidence{Conditions: vc, Measures: [][]term{measure}, Proof: p}).Ends, c.ends)
	}
}

func TestAllCasesAreNeeded(t *testing.T) {
	for left := range 4 {
		r := newTrial(t, "fn f(x: int) -> int\n requires x >= 0\n ensures result >= 0\n { return x }")
		cases := vcgen.Box{{Param: r.f.Params[0], Lo: 0, Hi: 2}}.Cases()
		prove := func(c vcgen.Case) bool {
			vc := r.conditions(vcgen.Plan{Case: &c})
			return r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc), r.earlier(vc))}).Safe
		}
		other := cases[left]
		other.Box[0].Hi++
		for _, c := range append(slices.Delete(slices.Clone(cases), left, left+1), other, vcgen.Case{Box: cases[0].Box, Values: [4]int64{9}}) {
			r.want("with a case missing", prove(c), false)
		}
		r.want("with all", prove(cases[left]), true)
	}
}

func TestACaseWithNoValidInputIsNoVacuousContract(t *testing.T) {
	r := newTrial(t, identity)
	vc := r.conditions(vcgen.Plan{Case: &vcgen.Box{{Param: r.f.Params[0]}}.Cases()[0]})
	verdict, _ := r.Prove(gate.Evidence{Conditions: vc, Proof: r.refute([]vcgen.Question{{Point: *vc.Valid, Bad: r.b.Bool(true)}}, r.earlier(vc))})
	r.want("vacuous", verdict.Vacuous(r.f), false)
}

func TestWhatIsPrunedMustBeUnreachable(t *testing.T) {
	for requires, holds := range map[string]bool{"n <= 0": true, "n <= 100": false} {
		r := newTrial(t, "fn f(n: int) -> int\n requires "+requires+"\n ensures result == 0\n { var i = 0\n loop { if i >= n { return i }\n i += 1 } }")
		vc := r.conditions(vcgen.Plan{Turns: 4, Unreachable: func(*vcgen.VC, vcgen.Point) (bool, bool) { return true, false }})
		r.want("before the pruning is proved", r.submit(gate.Evidence{Conditions: vc}) != vcgen.Summary{}, false)
		known := r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc, vc.Pruned...), r.earlier(vc))})
		r.want(requires+", safe", known.Safe, holds)
		r.want(requires+", ends", known.Ends, holds)
	}
}

func TestTheSearchCannotChangeAFactBeforeTheGateReadsIt(t *testing.T) {
	r := newTrial(t, identity)
	vc := r.conditions(vcgen.Plan{})
	vc.Facts[0].Claim = r.b.Gt(vc.Params[0], r.b.Int(99))
	p := r.refute(goalsOf(vc), r.earlier(vc))
	r.ensures(vc, p)
	r.want("safe", r.submit(gate.Evidence{Conditions: vc, Proof: p}).Safe, false)
}

func TestAChainOfHintsFallsWithItsFirst(t *testing.T) {
	r := newTrial(t, "fn f(x: int) -> int\n ensures result > 4\n {\n //@ assert(x > 9)\n //@ assert(x > 8)\n //@ assert(x > 7)\n //@ assert(x > 6)\n return x }")
	vc := r.conditions(vcgen.Plan{})
	p := r.refute(goalsOf(vc), func(q vcgen.Question) []term {
		earlier := r.earlier(vc)(q)
		return earlier[max(0, len(earlier)-1):]
	})
	verdict, _ := r.Prove(gate.Evidence{Conditions: vc, Proof: p})
	r.want("proved", verdict.Proved(r.f, r.ensures(vc, p).Place), false)
}

func TestOneCaseThatEndsSaysNothingOfTheRest(t *testing.T) {
	r := newTrial(t, counter)
	vc := r.conditions(vcgen.Plan{Turns: 4, Case: &vcgen.Box{{Param: r.f.Params[0]}}.Cases()[0]})
	r.want("the case ends", vc.Ends(), true)
	known := r.submit(gate.Evidence{Conditions: vc})
	r.want("ends", known.Ends, false)
	r.want("the result is bounded", known.Result.HasHi, false)
}

func TestTheLastCaseStartsWhereTheBoxEnds(t *testing.T) {
	for _, outside := range []string{"-1", "3"} {
		r := newTrial(t, "fn f(x: int) -> int\n ensures result != "+outside+"\n { return x }")
		for _, c := range (vcgen.Box{{Param: r.f.Params[0], Lo: 0, Hi: 2}}).Cases() {
			vc := r.conditions(vcgen.Plan{Case: &c})
			r.want("safe", r.submit(gate.Evidence{Conditions: vc, Proof: r.refute(goalsOf(vc), r.earlier(vc))}).Safe, false)
		}
	}
}
