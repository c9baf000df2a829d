// Package induct finds the theorems that a proof about recursive functions needs: their
// equations, their contracts, and lemmas that it conjectures and proves by induction.
//
// A waterfall plans each proof by rewriting (waterfall.go), and the solver then follows the plan (certify.go).
// Lemmas come from generalise.go, bridge.go, explore.go, peano.go and shrink.go. A claim that has
// quantifiers, or needs more than rewriting, goes straight to the solver (induction.go).
//
// A conjecture is first tried on small values, which kills a false one in microseconds.
// The gate checks every theorem, so nothing here can make a proof wrong.
package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

type term = *logic.Term

// A Library is the theorems that one gate has granted.
type Library struct {
	*prove.Prover
	Eval *eval.Evaluator
	// Theorems are in the order that they were proved, and each rests only on those before it.
	Theorems []term
	// Guess allows measures and lemmas that nobody wrote.
	Guess bool

	b           *logic.Builder
	origins     map[term]*Theorem
	met         map[*logic.Symbol]bool
	defined     map[int]bool // by group
	cited       map[*core.Func]bool
	definitions map[*logic.Symbol]*definition
	tried       map[attempt]bool
	waterfall   *waterfall // made when it is first needed
}

// A Theorem is a claim for all values, with the reason to believe it.
type Theorem struct {
	Kind  Kind
	Claim term
	Func  *core.Func // whose equation or contract it is

	// Of a lemma:
	Conjecture vcgen.Conjecture
	Hypothesis term         // of its induction; nil if it needed none
	Proof      *prove.Proof // its last step
	Uses       []term       // the theorems that the whole proof needs

	cases    map[term]provedCase // by claim
	rewrites *application        // of a function value
}

// An application says what calling a function value comes to.
type application struct {
	keys       []term
	call, body term
}

// A Kind is a reason to believe a theorem.
type Kind uint8

// The kinds.
const (
	Equation  Kind = iota // of a function's body
	Contract              // of a function that is proved total
	Lemma                 // proved here
	Summation             // the definition of a sum of elements, which is no function of the program
	Exponent              // the definition of how often one number must be multiplied by a base to make another, likewise
)

// A definition is a function's equation, with the measure that its recursion goes down.
type definition struct {
	*vcgen.Definition
	theorem  term
	keys     []term
	domain   term // where the equation holds
	measure  []term
	decisive []int // the keys that the measure mentions
}

// NewLibrary makes an empty library for the gate of p.
func NewLibrary(p *prove.Prover) *Library {
	return &Library{
		Prover: p, Eval: eval.New(), Guess: true, b: p.Gate.Builder, origins: map[term]*Theorem{}, met: map[*logic.Symbol]bool{}, defined: map[int]bool{},
		cited: map[*core.Func]bool{}, definitions: map[*logic.Symbol]*definition{}, tried: map[attempt]bool{},
	}
}

// Origin tells what one of the Theorems is, and is nil for any other term.
func (l *Library) Origin(claim term) *Theorem { return l.origins[claim] }

// Recurses reports whether t mentions a function that is defined by recursion.
func (l *Library) Recurses(t term) bool {
	return logic.Any(t, func(part term) bool {
		return part.Op == logic.OpApp && l.definitions[part.Symbol] != nil && len(l.definitions[part.Symbol].Calls) > 0
	})
}

// Supply gives c the theorems about the functions that it mentions, and the lemmas of its function. It reports whether any is new to c.
func (l *Library) Supply(c *prove.Conditions) bool {
	var roots []term
	c.EachFact(0, len(c.Facts), func(fact *vcgen.Fact) { roots = append(roots, fact.Guard, fact.Claim) })
	for _, goal := range slices.Concat(c.Failures, c.Overflows) {
		roots = append(roots, goal.Bad, goal.Path.Term(l.b))
	}
	for _, loop := range c.Loops {
		for _, change := range loop.State {
			if roots = append(roots, change.Entry); change.Next != nil {
				roots = append(roots, change.Next)
			}
		}
	}
	for _, call := range c.Unseen {
		roots = append(append(roots, call.Keys...), call.Path.Term(l.b))
	}
	l.gather(roots...)
	for _, lemma := range c.Func.Lemmas {
		l.cite(lemma, nil)
	}
	news := len(c.Theorems) < len(l.Theorems)
	c.Theorems = slices.Clip(l.Theorems)
	return news
}

func (l *Library) add(t *Theorem) {
	if !t.Claim.IsTrue() && !slices.Contains(l.Theorems, t.Claim) {
		l.origins[t.Claim], l.Theorems = t, append(l.Theorems, t.Claim)
	}
}

// open starts work on questions that are about no run.
func (l *Library) open() *prove.Conditions {
	c := l.Open(&vcgen.VC{Generator: l.Gate.Generator})
	c.Theorems = slices.Clip(l.Theorems)
	return c
}

// gather adds what is known of each function in some terms, and of those that this leads to.
func (l *Library) gather(roots ...term) {
	var calls []term
	logic.Walk(roots, func(t term) {
		if t.Op == logic.OpApp && !l.met[t.Symbol] {
			l.met[t.Symbol], calls = true, append(calls, t)
		}
	})
	for _, call := range calls {
		switch f, isValue := l.Gate.FuncOf(call.Symbol); {
		case f == nil || l.Budget <= 0:
			delete(l.met, call.Symbol)
		case isValue:
			l.apply(f, call.Symbol)
		default:
			l.define(f)
			l.cite(f, call)
		}
	}
}

func (l *Library) apply(f *core.Func, closure *logic.Symbol) {
	law, call, body := l.Gate.Apply(f)
	if law == nil || body == nil {
		return
	}
	l.Rules.Unfold(law, call, []int{})
	l.Eval.Closures[closure] = &eval.Function{Params: vcgen.Terms(l.Gate.FormalsOf(f).Keys), Guard: l.b.Bool(true), Body: body}
	l.Eval.Redefine()
	l.add(&Theorem{Kind: Equation, Claim: law, Func: f, rewrites: &application{vcgen.Terms(l.Gate.FormalsOf(f).Keys), call, body}})
	l.gather(law)
}

// cite adds the contract of f, if f is total. A function that has a symbol is cited at its calls, of which call is one.
func (l *Library) cite(f *core.Func, call term) {
	if l.cited[f] || len(f.Ensures) == 0 || call != nil && !l.Gate.Repeats(f) {
		return
	}
	contract := l.Gate.Cite(f)
	if l.cited[f] = contract != nil; contract == nil {
		return
	}
	if call != nil {
		l.Rules.Unfold(contract, call, nil)
	}
	l.add(&Theorem{Kind: Contract, Claim: contract, Func: f})
	l.gather(contract)
}
