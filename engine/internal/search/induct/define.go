package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// define adds the equations of the group of f, if its recursion can be shown to end.
func (l *Library) define(f *core.Func) {
	index := l.Gate.Graph.GroupOf(f)
	if l.defined[index] {
		return
	}
	l.defined[index] = true
	order := []vcgen.Ranges{vcgen.Unbounded, vcgen.Fitted}
	if d := l.Gate.Definition(f, vcgen.Unbounded); d != nil && wraps(d.Equation) {
		slices.Reverse(order)
	}
	for _, ranges := range order {
		if l.defineGroup(l.Gate.Graph.Groups[index], ranges) {
			return
		}
	}
}

// Measure is what the recursion of a defined function goes down, in terms of its formals.
// It is nil if that holds only on a domain which the function doesn't require.
func (l *Library) Measure(f *core.Func) []term {
	for symbol, d := range l.definitions {
		if guard := l.Eval.Functions[symbol].Guard; d.Func == f && (guard == d.Guard || guard == l.b.And(d.Requires, d.Guard)) {
			return d.measure
		}
	}
	return nil
}

// wraps reports whether t reduces a number to a machine width, which is seldom needed of numbers that fit.
func wraps(t term) bool {
	return logic.Any(t, func(part term) bool { return part.Op == logic.OpFloor && part.K.BitLen() > 30 })
}

func (l *Library) defineGroup(members []*core.Func, ranges vcgen.Ranges) bool {
	var definitions []*vcgen.Definition
	for _, f := range members {
		if d := l.Gate.Definition(f, ranges); d != nil && (l.Gate.Repeats(f) || len(members) == 1) {
			definitions = append(definitions, d)
			l.gather(d.Equation)
		}
	}
	if len(definitions) == 0 {
		return false
	}
	return l.admit(definitions, ranges) || l.Guess && l.boundResults(definitions) && l.admit(definitions, ranges)
}

// admit looks for a measure that some definitions go down, and adds their equations.
func (l *Library) admit(definitions []*vcgen.Definition, ranges vcgen.Ranges) bool {
	c := l.open()
	group := make([]infer.Recursion, len(definitions))
	for i, d := range definitions {
		group[i] = infer.Recursion{Conditions: c, Func: d.Func, Keys: vcgen.Terms(l.Gate.FormalsOf(d.Func).Keys), Written: l.writtenMeasure(d.Func), Calls: d.Calls}
	}
	for _, domains := range l.domains(definitions) {
		if ranking := infer.Rank(group, domains, l.Guess); ranking != nil {
			theorems, err := l.Gate.Define(ranking, ranges, c.Evidence().Proof)
			if l.Rejected(err) {
				return false
			}
			for _, d := range definitions {
				l.addEquation(d, ranking[d.Func], theorems[d.Func])
			}
			return true
		}
	}
	return false
}

func (l *Library) writtenMeasure(f *core.Func) []term {
	if f.Measure == nil {
		return nil
	}
	vc := l.Gate.Conditions(f, vcgen.Plan{Ranges: vcgen.Unbounded, Contracts: true, Work: 1_000}, nil)
	if vc == nil {
		return nil
	}
	return infer.Written(vc)
}

// domains lists, widest first, the domains to try: each has a condition for every function.
func (l *Library) domains(definitions []*vcgen.Definition) (all [][]term) {
	var everywhere, required []term
	var guessed [][]term
	for _, d := range definitions {
		everywhere, required = append(everywhere, l.b.Bool(true)), append(required, d.Requires)
		guessed = append(guessed, infer.Domains(l.Gate.Generator, d.Func))
	}
	all = slices.CompactFunc([][]term{everywhere, required}, slices.Equal)
	for n := 0; l.Guess && !slices.ContainsFunc(guessed, func(domains []term) bool { return len(domains) <= n }); n++ {
		domains := make([]term, len(definitions))
		for i := range domains {
			domains[i] = l.b.And(required[i], guessed[i][n])
		}
		all = append(all, domains)
	}
	return all
}

func (l *Library) addEquation(d *vcgen.Definition, rank vcgen.Rank, theorem term) {
	if theorem == nil {
		return
	}
	keys, decisive := vcgen.Terms(l.Gate.FormalsOf(d.Func).Keys), []int{}
	for i, key := range keys {
		if slices.ContainsFunc(rank.Measure, func(part term) bool { return part.Contains(key) }) {
			decisive = append(decisive, i)
		}
	}
	call := callIn(d)
	if call == nil {
		return
	}
	l.definitions[call.Symbol] = &definition{d, theorem, keys, l.b.And(rank.Domain, d.Guard), rank.Measure, decisive}
	l.Rules.Unfold(theorem, call, decisive)
	l.Eval.Functions[call.Symbol] = &eval.Function{Params: keys, Guard: l.b.And(rank.Domain, d.Guard), Body: d.Body}
	l.Eval.Redefine()
	l.add(&Theorem{Kind: Equation, Claim: theorem, Func: d.Func})
}

// callIn is the application of the function's symbol in the left side of its equation.
func callIn(d *vcgen.Definition) (call term) {
	logic.Walk([]term{d.Call}, func(t term) {
		if t.Op == logic.OpApp && t.Symbol.Born == 0 {
			call = t
		}
	})
	return call
}
