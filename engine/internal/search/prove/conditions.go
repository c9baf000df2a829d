package prove

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/theory"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Conditions are a VC, with what the search has guessed and proved about it.
type Conditions struct {
	*vcgen.VC
	*Prover
	// Theorems may be used in any answer, and Effort says how deeply. Theorems may only be added to.
	Theorems []term
	Effort   theory.Effort
	// Shortsighted takes a model of the nearby facts for an answer, far into a long function.
	Shortsighted bool

	guesses   map[int][]vcgen.Fact // by the place reserved for them among the facts
	withheld  map[*vcgen.Premise]bool
	contracts []*gate.Contract
	version   int
	sessions  [2]*session
	factOf    map[term]*vcgen.Fact
	route     route
	far       struct{ questions, steps int } // that sessions have had, and taken, where slices fell short

	pending  gate.Proof                // not yet given to the gate
	measures [][]term                  // likewise
	proofs   map[vcgen.Question]*Proof // nil for one that has been asked in vain
	tooHard  map[vcgen.Question]means
}

// The means with which a question was tried.
type means struct{ version, theorems, steps int }

// Open starts work on a VC.
func (p *Prover) Open(vc *vcgen.VC) *Conditions {
	return &Conditions{
		VC: vc, Prover: p, Effort: 2, guesses: map[int][]vcgen.Fact{}, withheld: map[*vcgen.Premise]bool{},
		factOf: map[term]*vcgen.Fact{}, proofs: map[vcgen.Question]*Proof{}, tooHard: map[vcgen.Question]means{},
	}
}

// Restart forgets what the solver has been told, which questions asked while the VC was being built may have left out of date.
func (c *Conditions) Restart() { c.version, c.sessions = c.version+1, [2]*session{} }

// EachFact visits in order the facts from one count up to another, guesses too, but none that is withheld.
func (c *Conditions) EachFact(from, to int, visit func(*vcgen.Fact)) {
	for i := from; i < to; i++ {
		if fact := &c.Facts[i]; !fact.Claim.IsTrue() {
			if !c.withheld[fact.Premise] {
				visit(fact)
			}
			continue
		}
		for n := range c.guesses[i] {
			visit(&c.guesses[i][n])
		}
	}
}

// Guessed lists the facts guessed just after a point.
func (c *Conditions) Guessed(at vcgen.Point) []vcgen.Fact { return slices.Clip(c.guesses[at.Facts]) }

// Guess replaces them.
func (c *Conditions) Guess(at vcgen.Point, facts []vcgen.Fact) {
	c.guesses[at.Facts] = facts
	c.version++
}

// Promise guesses the claims of a contract at each call that it speaks of, beside what was guessed there before.
func (c *Conditions) Promise(contract *gate.Contract) {
	c.contracts = append(c.contracts, contract)
	for _, call := range c.Recursions {
		facts := c.Guessed(call.Point)
		for _, claim := range (*contract)[call.Func] {
			facts = append(facts, c.VC.Promise(call, claim))
		}
		c.Guess(call.Point, facts)
	}
}

// Contracts lists those that have been promised.
func (c *Conditions) Contracts() []*gate.Contract { return c.contracts }

// Without starts afresh on the same VC, with its contracts but no invariants. It leaves out the facts that rest on a fallen premise, if fallen is set.
func (c *Conditions) Without(fallen func(*vcgen.Premise) bool) *Conditions {
	fresh := c.Open(c.VC)
	fresh.Theorems, fresh.Effort = c.Theorems, c.Effort
	for _, p := range c.Premises {
		fresh.withheld[p] = fallen != nil && fallen(p)
	}
	for _, contract := range c.contracts {
		fresh.Promise(contract)
	}
	return fresh
}

// A Proof is the step of a certificate that answers a question.
type Proof struct {
	Question vcgen.Question
	c        *Conditions
	in       *proof.Certificate
	step     int
}

// Conditions are those that the proof is about.
func (p *Proof) Conditions() *Conditions { return p.c }

// Prove answers a question, and keeps the answer as evidence if it is a refutation.
func (c *Conditions) Prove(q vcgen.Question) (*Proof, Answer) {
	if c.proofs[q] != nil {
		return c.proofs[q], Answer{}
	}
	now := means{c.version, len(c.Theorems), min(c.Budget, c.PerQuestion)}
	if then, found := c.tooHard[q]; found && then.version == now.version && then.theorems == now.theorems && then.steps >= now.steps {
		return nil, Answer{}
	}
	answer := c.At(q.Point).Ask(q.Bad)
	if c.proofs[q] = nil; answer.Model == nil && !answer.Refuted() {
		c.tooHard[q] = now
	}
	return c.Keep(q, answer), answer
}

// Proves is Prove, for whoever doesn't care why not.
func (c *Conditions) Proves(q vcgen.Question) bool {
	if q.Bad.IsFalse() {
		return true
	}
	p, _ := c.Prove(q)
	return p != nil
}

// Unreachable is Proves, for whether no run gets to a point.
func (c *Conditions) Unreachable(at vcgen.Point) bool {
	return c.Proves(vcgen.Question{Point: at, Bad: c.Builder.Bool(true)})
}

// Keep makes evidence of an answer to q, with nothing else assumed. It is nil unless that is a refutation.
func (c *Conditions) Keep(q vcgen.Question, answer Answer) *Proof {
	if !answer.Refuted() {
		return nil
	}
	if c.pending.Certificate == nil {
		c.pending = gate.Proof{Certificate: &proof.Certificate{}, Steps: map[vcgen.Question]int{}}
	}
	p := &Proof{q, c, c.pending.Certificate, answer.result.Certify(c.pending.Certificate)}
	c.pending.Steps[q], c.proofs[q] = p.step, p
	return p
}

// KeepMeasure makes evidence of a measure for the loop with the given index.
func (c *Conditions) KeepMeasure(loop int, measure []term) {
	if c.measures == nil {
		c.measures = make([][]term, len(c.Loops))
	}
	c.measures[loop] = measure
}

// Asked reports whether Prove has been given a question.
func (c *Conditions) Asked(q vcgen.Question) bool {
	_, asked := c.proofs[q]
	return asked
}

// Withholds reports whether the facts that rest on a premise are left out.
func (c *Conditions) Withholds(p *vcgen.Premise) bool { return c.withheld[p] }

// Doubt tries to prove each premise that isn't withheld, and reports whether any can't be.
func (c *Conditions) Doubt() (doubted bool) {
	for _, p := range c.Premises {
		if !c.withheld[p] && slices.ContainsFunc(p.Goals, func(q vcgen.Question) bool { return !c.Proves(q) }) {
			doubted = true
		}
	}
	return doubted
}

// Doubted reports whether a premise is withheld, has a goal with no proof, or rests on such a one.
func (c *Conditions) Doubted(p *vcgen.Premise) bool {
	seen := map[*vcgen.Premise]bool{}
	var doubted func(*vcgen.Premise) bool
	doubted = func(p *vcgen.Premise) bool {
		if seen[p] {
			return false
		}
		seen[p] = true
		return c.withheld[p] || slices.ContainsFunc(p.Rests, doubted) ||
			slices.ContainsFunc(p.Goals, func(q vcgen.Question) bool { return !q.Bad.IsFalse() && c.proofs[q] == nil })
	}
	return doubted(p)
}

// ProofOf is the proof that has been kept for a question, or nil.
func (c *Conditions) ProofOf(q vcgen.Question) *Proof { return c.proofs[q] }

// Evidence gives up the answers that have been kept since it was last called.
func (c *Conditions) Evidence() gate.Evidence {
	e := gate.Evidence{Conditions: c.VC, Contracts: c.contracts, Measures: c.measures, Proof: c.pending}
	c.pending, c.measures = gate.Proof{}, nil
	return e
}

// Submit gives the gate the answers that have been kept, with the guesses that they justify if there are any.
func (c *Conditions) Submit(guesses func(*gate.Evidence)) {
	e := c.Evidence()
	if guesses != nil {
		guesses(&e)
	}
	verdict, err := c.Gate.Prove(e)
	c.Verdict = verdict
	c.Rejected(err)
}

// SubmitAll is Submit for many conditions, which the gate then judges only once.
func (p *Prover) SubmitAll(all []*Conditions) {
	evidence := make([]gate.Evidence, len(all))
	for i, c := range all {
		evidence[i] = c.Evidence()
	}
	verdict, err := p.Gate.Prove(evidence...)
	p.Verdict = verdict
	p.Rejected(err)
}

// Grounds are what a proof uses.
type Grounds struct {
	Facts     []*vcgen.Fact
	Theorems  []term
	Instances []axiom.Instance
	conds     []term // of its question; nil for one that it knows only as an inequality
}

// Needs reports whether the proof may use a condition of its question.
func (g Grounds) Needs(cond term) bool {
	if cond.Op == logic.OpNot {
		cond = cond.Args[0]
	}
	return slices.Contains(g.conds, cond) || cond.Op == logic.OpNonNeg && slices.Contains(g.conds, nil)
}

// Used lists what the proof uses, each in the order that the search came to it.
func (p *Proof) Used() (used Grounds) {
	steps := p.in.Steps
	for _, l := range steps[p.step].Lits {
		used.conds = append(used.conds, p.in.Atoms[l.Atom()].Term)
	}
	reached := map[int]bool{p.step: true}
	for pending := []int{p.step}; len(pending) > 0; pending = pending[1:] {
		for _, from := range steps[pending[0]].From {
			if !reached[from] {
				reached[from], pending = true, append(pending, from)
			}
		}
	}
	var hypotheses []term
	for _, i := range slices.Sorted(maps.Keys(reached)) {
		if step := steps[i]; step.Rule == proof.Axiom {
			used.Instances = append(used.Instances, *step.Instance)
		} else if step.Rule == proof.Hypothesis && !slices.Contains(hypotheses, step.Term) {
			hypotheses = append(hypotheses, step.Term)
		}
	}
	slices.SortFunc(hypotheses, func(a, b term) int { return a.ID - b.ID })
	for _, t := range hypotheses {
		if fact := p.c.factOf[t]; fact != nil {
			used.Facts = append(used.Facts, fact)
		} else {
			used.Theorems = append(used.Theorems, t)
		}
	}
	return used
}

// Breaks reports whether fact is false in m.
func Breaks(m *model.Model, fact *vcgen.Fact) bool {
	return m.Holds(fact.Guard) && !m.Holds(fact.Claim)
}

// HasWrittenLoop reports whether some loop is the program's own, and not the library's.
func (c *Conditions) HasWrittenLoop() bool {
	return slices.ContainsFunc(c.Loops, func(loop *vcgen.Loop) bool { return loop.Func.Role != core.RoleLibrary })
}
