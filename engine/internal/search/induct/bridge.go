package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A variable forgets what was special about the subterm that it replaces: that it is sorted, or no longer than
// some other list. Tests find such properties, which become premises of the lemma and goals of their own.

// bridge refutes g by a conditional lemma, and reports whether it could.
func (in *induction) bridge(g *goal, log *step, nesting int) bool {
	const most = 2
	own := g.own()
	if len(own) == 0 {
		return false
	}
	at := in.conclusionOf(own)
	conclusion, premises := own[at], slices.Delete(own, at, at+1)
	variants := in.variants(g)
	for i, literals := range variants {
		last := len(literals) - 1
		if properties := in.propertiesOf(literals[last], premises); len(properties) > 0 {
			variants[i] = slices.Insert(literals, last, properties...)
		} else {
			variants[i] = nil
		}
	}
	variants = slices.DeleteFunc(variants, func(literals []term) bool { return literals == nil })
	all := slices.DeleteFunc(in.generalisationsOf(variants, g.taken, true), func(found generalisation) bool { return len(found.premises) == 0 })
	for _, found := range all[:min(len(all), most)] {
		l := in.conjecture(found.statement, nesting-1)
		if l == nil {
			continue
		}
		rest := *g
		rest.literals = slices.DeleteFunc(slices.Clone(g.literals), func(l literal) bool { return l.term == conclusion })
		var cases []branch
		for _, premise := range found.premises {
			if premise = in.replace(premise, found.unknowns, found.values); !slices.Contains(g.terms(), premise) {
				cases = append(cases, branch{step: in.deny(&rest, premise, nesting)})
			}
		}
		if !slices.ContainsFunc(cases, func(c branch) bool { return c.step == nil }) {
			in.useLemma(l, found, log)
			log.cases = cases
			return true
		}
	}
	return false
}

// deny refutes g together with the denial of a property.
func (in *induction) deny(g *goal, property term, nesting int) *step {
	child := g.with(in.b.Not(property))
	child.splits, child.bridged = maxSplits, true
	return in.refute(child, nesting)
}

// propertiesOf lists what tests show of the inner parts of a conclusion, where the premises hold.
func (w *waterfall) propertiesOf(conclusion term, premises []term) (properties []term) {
	const mostSubjects, mostProperties = 10, 20
	b := w.b
	subjects := slices.Concat(w.shared(conclusion), w.variablesOf(conclusion))
	for _, call := range w.calls(conclusion) {
		for _, arg := range call.Args {
			if len(arg.Args) > 0 && !slices.Contains(subjects, arg) {
				subjects = append(subjects, arg)
			}
		}
	}
	subjects = slices.DeleteFunc(subjects[:min(len(subjects), mostSubjects)], func(t term) bool { return t.Sort == logic.Flag || t.Op == logic.OpCons })
	var measures, candidates []term
	for _, t := range subjects {
		switch {
		case t.Sort.Kind == logic.KindSeq && t.Op != logic.OpConcat:
			measures = append(measures, b.Len(t))
		case w.numbers[t.Sort] != nil:
			measures = append(measures, w.numberOf(t))
		case t.IsInt():
			measures = append(measures, t)
		}
		for _, f := range w.functions {
			if f.Sort == logic.Flag && len(f.Args) == 1 && f.Args[0].Sort == t.Sort && w.isCall(t) {
				candidates = append(candidates, b.Unbox(f.Sort, b.App(f.Symbol, t)))
			}
		}
	}
	for i, x := range measures {
		for _, y := range measures[:i] {
			if len(w.calls(x, y)) > 0 {
				candidates = append(candidates, b.Le(x, y), b.Le(y, x))
			}
		}
	}
	if !w.satisfiable(premises) {
		return nil
	}
	for _, c := range candidates {
		if !c.IsTrue() && len(properties) < mostProperties && !slices.Contains(premises, c) && !w.satisfiable(append([]term{b.Not(c)}, premises...)) {
			properties = append(properties, c)
		}
	}
	return properties
}
