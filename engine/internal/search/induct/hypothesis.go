package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// An induction is one try at a conjecture. Its hypothesis is the claim, wherever the measure is smaller.
type induction struct {
	*waterfall
	unknowns []term
	claim    term
	measure  []term
	patterns []term // the calls in the claim, as written and as rewritten, the outermost first
	tied     bool   // whether the last part of the measure has been needed
}

// enrich adds to g the instances of the hypothesis and of the facts that bear on it, and reports whether there were any.
func (in *induction) enrich(g *goal, log *step) bool {
	const mostLiterals = 40
	before := len(g.literals)
	if before > mostLiterals {
		return false
	}
	terms := in.parts(g.own()...)
	in.assume(g.literals, nil)
	var news []term
	add := func(instance term, relevant func(normal term) bool) bool {
		in.fuel = maxRewrites / 4
		normal := in.normalise(instance)
		if normal.IsTrue() || in.fuel <= 0 || slices.Contains(news, normal) || relevant != nil && !relevant(normal) {
			return false
		}
		news, g.literals = append(news, normal), append(slices.Clip(g.literals), literal{term: instance, spare: true})
		return true
	}
	for _, f := range in.facts {
		for _, values := range in.matches(f.triggers, terms, f.unknowns, make([]term, len(f.unknowns))) {
			if add(in.replace(f.conclusion, f.unknowns, in.completed(f.unknowns, values)), nil) {
				log.cite(f.closed, values)
			}
		}
	}
	var used [][]term
	for _, values := range in.candidates(g, terms) {
		smaller, tied := in.smaller(g, values)
		if smaller && len(used) < 6 && add(in.replace(in.claim, in.unknowns, values), func(normal term) bool {
			calls := in.calls(normal)
			return len(calls) == 0 || slices.ContainsFunc(calls, func(call term) bool { return slices.Contains(terms, call) })
		}) {
			used, in.tied = append(used, values), in.tied || tied
		}
	}
	in.assume(g.literals[:before], log)
	for _, values := range used {
		log.hypotheses = append(log.hypotheses, values)
		in.measureAt(values)
	}
	in.countEquations(g, before, log)
	return len(g.literals) > before
}

// candidates lists values for the unknowns: those at which a call in the claim is one of the terms, and the parts of the present values.
func (in *induction) candidates(g *goal, terms []term) (all [][]term) {
	const most = 24
	if g.depth == 0 || len(in.measure) == 0 {
		return nil
	}
	var extend func(values []term, room *int)
	extend = func(values []term, room *int) {
		i := slices.Index(values, nil)
		if i < 0 {
			if *room--; !slices.ContainsFunc(all, func(other []term) bool { return slices.Equal(other, values) }) {
				all = append(all, slices.Clone(values))
			}
			return
		}
		for _, part := range ownParts(g.values[i], nil) {
			if *room > 0 && in.unknowns[i].Sort.Has(part) {
				values[i] = part
				extend(values, room)
			}
		}
		values[i] = nil
	}
	for _, pattern := range in.patterns {
		for _, values := range in.matches([]term{pattern}, terms, in.unknowns, make([]term, len(in.unknowns))) {
			extend(values, new(most/6))
		}
	}
	extend(make([]term, len(in.unknowns)), new(most/2))
	return all[:min(len(all), most)]
}

// ownParts adds to found a value and its parts of the same sort.
func ownParts(value term, found []term) []term {
	found = append(found, value)
	for _, arg := range value.Args {
		if isConstructor(value) && arg.Sort == value.Sort {
			found = ownParts(arg, found)
		}
	}
	return found
}

func (in *induction) measureAt(values []term) []term {
	measure := make([]term, len(in.measure))
	for i, part := range in.measure {
		measure[i] = in.normalise(in.replace(part, in.unknowns, values))
	}
	return measure
}

// smaller reports whether the measure has fallen at some values, and whether that may take its last part.
func (in *induction) smaller(g *goal, values []term) (smaller, tied bool) {
	in.fuel = maxRewrites / 4
	after, last := in.measureAt(values), max(1, len(in.measure)-1)
	for _, parts := range slices.Compact([]int{last, len(in.measure)}) {
		falls := in.normalise(vcgen.Falls(in.b, g.bound[:parts], after[:parts], in.b.Le))
		if falls.IsTrue() {
			return true, parts > last
		}
		needsArithmetic := slices.ContainsFunc(in.parts(falls), func(t term) bool { return t.Op == logic.OpApp && (t.IsInt() || in.isCall(t)) })
		if !needsArithmetic || parts > last {
			continue
		}
		conds := slices.DeleteFunc(g.terms(), func(t term) bool {
			atom, _ := atomOf(t)
			return comparedIn(atom) == nil || flagOf(atom) != nil
		})
		if conds = append(conds, in.b.Not(falls)); !in.satisfiable(conds) && in.contradictory(conds) {
			return true, false
		}
	}
	return false, false
}
