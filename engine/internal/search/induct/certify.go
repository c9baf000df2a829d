package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/theory"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Each step of a plan becomes a small theorem of its own, which the solver proves from the instances
// that the waterfall used and no others. Only the steps and lemmas that those proofs need go to the gate.

// A step refutes some literals: by rewriting, and then by cases if that isn't enough.
type step struct {
	given      []term
	bound      []term // the measure of the induction
	theorems   []term
	laws       []axiom.Instance
	hypotheses [][]term // the values at which it uses the induction hypothesis
	cases      []branch
}

// A branch is a case, in which some variables stand for the parts of a value.
type branch struct {
	*step
	law              *axiom.Instance // that gives the value this shape
	variables, parts []term
}

func (s *step) note(law axiom.Instance) {
	if s != nil {
		s.laws = append(s.laws, law)
	}
}

func (s *step) cite(theorem term, values []term) {
	if s == nil {
		return
	}
	if !slices.Contains(s.theorems, theorem) {
		s.theorems = append(s.theorems, theorem)
	}
	if theorem.Op == logic.OpForall {
		s.note(instanceOf(theorem, values))
	}
}

func instanceOf(q term, values []term) axiom.Instance {
	return axiom.Of(axiom.Instantiation, append([]term{q}, values...)...)
}

func (s *step) inducts() bool {
	return len(s.hypotheses) > 0 || slices.ContainsFunc(s.cases, func(c branch) bool { return c.inducts() })
}

// patience is how many times the usual budget a step gets, since it is known to be true.
const patience = 6

// A certifier takes one lemma through the gate.
type certifier struct {
	*waterfall
	theorem *Theorem
	// A case has the induction hypothesis as a premise, for all values below limits. Those are
	// unknowns, and not the measure itself, so that no rewriting has to reach into the quantifier.
	limits     []term
	hypothesis term
}

// certify gives a lemma as a theorem, or nil if the solver can't follow its plan.
func (w *waterfall) certify(l *lemma) *Theorem {
	if known := w.origins[l.closed]; known != nil {
		return known
	}
	b, conjecture := w.b, vcgen.Conjecture{Unknowns: l.unknowns, Claim: l.claim(w.b)}
	c := &certifier{waterfall: w, theorem: &Theorem{Kind: Lemma, Claim: l.closed, cases: map[term]provedCase{}}}
	if l.plan.inducts() {
		conjecture.Measure = l.measure
		for range l.measure {
			c.limits = append(c.limits, w.Gate.Unknown("limit", logic.Int))
		}
		c.hypothesis = b.Forall(l.unknowns, b.Implies(vcgen.Falls(b, c.limits, l.measure, b.Le), conjecture.Claim))
		c.theorem.Hypothesis = w.Gate.Hypothesis(conjecture)
	}
	if c.theorem.Conjecture = conjecture; !c.follow(l.plan, conjecture, c.theorem.Hypothesis, conjecture.Measure) {
		return nil
	}
	w.origins[l.closed] = c.theorem
	return c.theorem
}

// follow proves a conjecture by a step, which has a hypothesis for values below some limits.
func (c *certifier) follow(s *step, conjecture vcgen.Conjecture, hypothesis term, limits []term) bool {
	b, script := c.b, &step{theorems: slices.Clone(s.theorems), laws: slices.Clone(s.laws)}
	for _, values := range s.hypotheses {
		script.note(instanceOf(hypothesis, values))
	}
	cases := map[term]func() bool{}
	for _, branch := range s.cases {
		given := slices.Clone(branch.given)
		if branch.inducts() {
			given = append(given, c.hypothesis)
			for i, limit := range c.limits {
				given = append(given, b.Eq(limit, branch.bound[i]))
			}
		}
		inner := vcgen.Conjecture{Claim: b.Not(b.And(given...))}
		inner.Unknowns = unknownsOf(inner.Claim)
		closed, values := c.Gate.Closure(inner.Unknowns, inner.Claim), slices.Clone(inner.Unknowns)
		if closed == nil {
			return false
		}
		for i, v := range values {
			values[i] = c.replace(v, slices.Concat(branch.variables, c.limits), slices.Concat(branch.parts, limits))
		}
		if script.cite(closed, values); branch.law != nil {
			script.note(*branch.law)
		}
		cases[closed] = func() bool { return c.follow(branch.step, inner, c.hypothesis, c.limits) }
	}
	if len(conjecture.Measure) > 0 {
		script.theorems = append(script.theorems, hypothesis)
	}
	conditions, rules, usual := c.open(), c.Rules, c.PerQuestion
	conditions.Theorems, c.Rules, c.PerQuestion = script.theorems, theory.Scripted(script.laws), patience*usual
	proof, _ := conditions.Prove(vcgen.Question{Bad: b.Not(conjecture.Claim)})
	if c.Rules, c.PerQuestion = rules, usual; proof == nil {
		return false
	}
	for _, used := range proof.Used().Theorems {
		switch {
		case cases[used] != nil:
			if !cases[used]() {
				return false
			}
		case used == hypothesis || slices.Contains(c.theorem.Uses, used):
		case c.origins[used] == nil && c.certify(c.planned[used]) == nil:
			return false
		default:
			c.theorem.Uses = append(c.theorem.Uses, used)
		}
	}
	c.theorem.Proof, c.theorem.cases[c.Gate.Closure(conjecture.Unknowns, conjecture.Claim)] = proof, provedCase{conjecture.Unknowns, proof}
	_, err := c.Gate.Induct(conjecture, conditions.Evidence().Proof)
	return !c.Rejected(err)
}
