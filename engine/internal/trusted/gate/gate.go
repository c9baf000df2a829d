// Package gate is the only way to PROVED.
//
// A Gate builds the conditions of one recursive group itself. The search reads them and hands back
// Evidence: guessed invariants, contracts and measures, and a certificate. Prove has the kernel check
// the certificate, works out what follows from all the evidence so far, and returns a Verdict. No other
// package can make a Verdict or a Summary that claims anything, and nothing here is a heuristic.
package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

type term = *logic.Term

// A Gate judges the functions of one group. It is not safe for concurrent use.
type Gate struct {
	*vcgen.Generator
	group   []*core.Func
	outside func(*core.Func) Summary

	files     []*file
	fileOf    map[*vcgen.VC]*file
	filed     map[*core.Func][]*file
	places    map[*core.Func][]core.Place
	contracts map[*Contract]Contract
	rankings  []vcgen.Ranking
	ranked    map[*vcgen.Ranking]bool
	theorems  map[term]bool
	verdict   Verdict
}

// New makes the gate for a group. outside gives the summaries that other gates have granted to the functions that it calls.
func New(program *vcgen.Program, group []*core.Func, outside func(*core.Func) Summary) *Gate {
	return &Gate{
		Generator: program.NewGenerator(), group: group, outside: outside,
		fileOf: map[*vcgen.VC]*file{}, contracts: map[*Contract]Contract{}, ranked: map[*vcgen.Ranking]bool{},
		theorems: map[term]bool{}, filed: map[*core.Func][]*file{}, places: map[*core.Func][]core.Place{},
	}
}

// Summary is what is proved of f so far.
func (g *Gate) Summary(f *core.Func) Summary {
	if slices.Contains(g.group, f) {
		return g.verdict.Summary(f)
	}
	return g.outside(f)
}

// Conditions builds the conditions of f under a plan, or is nil if that is too much. The members of
// the group that assume lists are taken, as an induction hypothesis, to be as good as the plan would prove them.
func (g *Gate) Conditions(f *core.Func, plan vcgen.Plan, assume []*core.Func) *vcgen.VC {
	if plan.Case != nil {
		plan.Case = new(*plan.Case)
	}
	vc := g.Generate(f, plan, func(callee *core.Func) vcgen.Summary {
		known := g.Summary(callee).known
		if (!known.Safe || known.Total < plan.Ranges) && slices.Contains(assume, callee) && slices.Contains(g.group, callee) {
			return vcgen.Summary{Safe: true, Total: plan.Ranges, Assumed: true}
		}
		return known
	})
	if vc != nil {
		g.fileOf[vc] = newFile(vc)
	}
	return vc
}

// Evidence is what the search has found out about some conditions. None of it is trusted.
type Evidence struct {
	Conditions *vcgen.VC
	Invariants [][]term // by loop
	Measures   [][]term // by loop
	Contracts  []*Contract
	Ranking    *vcgen.Ranking
	Proof
}

// A Proof says which step of a certificate answers each question.
type Proof struct {
	Certificate *proof.Certificate
	Steps       map[vcgen.Question]int
}

// A Contract guesses, of some recursive functions, claims about their formals that hold whenever one returns.
type Contract map[*core.Func][]term

// Prove takes in evidence, and gives all that is proved so far. An error is a bug in the search: the evidence is then ignored.
func (g *Gate) Prove(evidence ...Evidence) (verdict Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			verdict, err = g.verdict, fmt.Errorf("evidence rejected: %v", cause)
		}
	}()
	for _, e := range evidence {
		if err := g.take(e); err != nil {
			return g.verdict, err
		}
	}
	g.verdict = g.judge()
	return g.verdict, nil
}

func (g *Gate) take(e Evidence) error {
	f := g.fileOf[e.Conditions]
	if f == nil {
		return errors.New("evidence rejected: the gate didn't build these conditions")
	}
	checked, err := g.check(e.Proof)
	if err != nil {
		return err
	}
	if !slices.Contains(g.filed[f.Func], f) {
		g.files, g.filed[f.Func] = append(g.files, f), append(g.filed[f.Func], f)
	}
	f.admitGuesses(e.Invariants, e.Measures)
	for _, guess := range e.Contracts {
		if g.contracts[guess] == nil {
			g.contracts[guess] = Contract{}
			for function, claims := range *guess {
				g.contracts[guess][function] = slices.Clone(claims)
			}
		}
		f.admitContract(guess, g.contracts[guess])
	}
	if e.Ranking != nil && !g.ranked[e.Ranking] {
		g.ranked[e.Ranking], g.rankings = true, append(g.rankings, g.copyRanking(*e.Ranking))
	}
	if checked != nil {
		f.admitProof(checked, maps.Clone(e.Steps), g.theorems)
	}
	return nil
}

// check has the kernel check a certificate, and that each step refutes the question that it is said to.
func (g *Gate) check(p Proof) (*kernel.Checked, error) {
	if len(p.Steps) == 0 {
		return nil, nil
	}
	checked, err := kernel.Check(g.Builder, p.Certificate)
	for question, step := range p.Steps {
		if err == nil && !checked.Refutes(step, question.Conds()) {
			err = errors.New("certificate rejected: a step doesn't answer its question")
		}
	}
	if err == nil {
		checked.Close()
	}
	return checked, err
}

// copyRanking copies a ranking of functions that are all in one group.
func (g *Gate) copyRanking(r vcgen.Ranking) vcgen.Ranking {
	groups, copied := map[int]bool{}, vcgen.Ranking{}
	for f, rank := range r {
		formals := vcgen.Terms(g.FormalsOf(f).Keys)
		// Binding the formals to themselves checks that nothing else is mentioned.
		terms := g.Bind(f, append([]term{rank.Domain}, rank.Measure...), formals, nil)
		groups[g.Graph.GroupOf(f)], copied[f] = true, vcgen.Rank{Domain: terms[0], Measure: terms[1:]}
	}
	if len(groups) != 1 {
		panic("a ranking is not of one group")
	}
	return copied
}
