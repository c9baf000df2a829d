package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// maxMeasures bounds the length of a lexicographic measure.
const maxMeasures = 5

// A transition is one way to go round again: a loop's back edge, or a recursive call.
type transition struct {
	from, to      *core.Func
	question      *prove.Question
	before, after []term         // each candidate measure, on either side
	examples      []*model.Model // of cases that no measure has dealt with yet
}

// LoopEnds looks for a measure of the loop with the given index, and keeps it as evidence. It reports whether the loop is shown
// to end. Unless guess is set, it tries only the written measure, and the counter of a loop that has one.
func LoopEnds(c *prove.Conditions, index int, guess bool) bool {
	loop, b := c.Loops[index], c.Builder
	if loop.Ends || loop.Back == nil {
		return true
	}
	c.Shortsighted = len(c.Loops) > manyLoops
	defer func() { c.Shortsighted = false }()
	var leaves []vcgen.Leaf
	for _, change := range loop.State {
		leaves = append(leaves, change.Leaf)
	}
	scope := loopScope(loop)
	measures := filter(loop.Measure, maxMeasures, scope.allows)
	if guess || len(loop.Stmt.Body) > 0 && isCounted(loop.Stmt) {
		tests := testsOf(loop, scope)
		if len(measures) == 0 && len(tests) > 0 && endsByItsTest(c, index, tests[0]) {
			return true
		}
		comparisons := append(bounding(scope, atomsAround(c, loop).all), tests...)
		measures = append(measures, candidateMeasures(b, scope, comparisons, sizes(c.Generator, leaves), quantities(c.Generator, leaves))...)
	}
	if guess {
		measures = append(measures, byFlags(b, leaves, measures)...)
	}
	edge := &transition{question: c.At(*loop.Back), before: measures, after: loop.AfterTurn(b, measures)}
	chosen, _, found := rank(b, []*transition{edge})
	measure := pick(measures, chosen)
	if !found {
		// The search follows one example at a time, and can miss an order that the reader has written.
		if measure = filter(loop.Measure, len(loop.Measure), scope.allows); len(measure) == 0 {
			return false
		}
	}
	if len(measure) == 0 {
		return c.Unreachable(*loop.Back)
	}
	c.KeepMeasure(index, measure)
	return c.Proves(loop.Descent(b, measure))
}

// testsOf lists the comparisons in the first few tests of a loop, which a function's many others must not crowd out.
func testsOf(loop *vcgen.Loop, s *scope) []term {
	const most = 4
	tests := loop.Back.Path.Conds(loop.Entry.Path)
	var parts []term
	walk(tests[:min(len(tests), most)], func(t term) { parts = append(parts, t) })
	return bounding(s, parts)
}

// endsByItsTest tries the distance that a comparison measures, if each turn changes that by a constant. Most loops
// end so, and it takes one easy question, where a search starts with an example of a whole turn.
func endsByItsTest(c *prove.Conditions, index int, test term) bool {
	loop, b, distance := c.Loops[index], c.Builder, test.Args[0]
	step, constant := unwrapped(b, b.Sub(loop.AfterTurn(b, test.Args)[0], distance), 0).Const()
	if step.Sign() > 0 {
		distance = b.Neg(distance)
	}
	if !constant || step.IsZero() || !c.Proves(loop.Descent(b, []term{distance})) {
		return false
	}
	c.KeepMeasure(index, []term{distance})
	return true
}

// bounding picks the first few comparisons of something that changes.
func bounding(s *scope, conds []term) []term {
	s.examine(conds...)
	return filter(conds, maxComparisons, func(t term) bool { return isComparison(t) && !comparesWithWidth(t) && s.changing(t) })
}

// isCounted reports whether a loop starts by comparing a counter and ends by stepping it, as a front end writes a "for".
func isCounted(loop *core.Loop) bool {
	step, isStep := loop.Body[len(loop.Body)-1].(*core.Assign)
	return isStep && step.Span.IsZero()
}

func pick(terms []term, indexes []int) (picked []term) {
	for _, i := range indexes {
		picked = append(picked, terms[i])
	}
	return picked
}

// A Recursion is one function of a group: where it calls the group, and on what conditions.
type Recursion struct {
	*prove.Conditions
	Func    *core.Func
	Keys    []term
	Written []term // its measure, over its formals
	Calls   []vcgen.Call
}

// Written is the measure that the function of vc was written with, over its formals.
func Written(vc *vcgen.VC) []term {
	if vc.Keys == nil {
		return nil
	}
	return vc.Builder.Substitute(vc.Measure, toFormals(vc.Generator, vc.FormalsOf(vc.Func).Keys, vc.Keys))
}

// Domains lists conditions on the formals of f on which a recursion often ends though it doesn't
// everywhere: an argument that counts down isn't negative, or one that counts up hasn't passed another.
func Domains(g *vcgen.Generator, f *core.Func) (domains []term) {
	const most = 4
	b, numbers := g.Builder, quantities(g, g.FormalsOf(f).Keys)
	numbers = numbers[:min(len(numbers), most)]
	for _, n := range numbers {
		domains = append(domains, b.Ge(n, b.Int(0)))
	}
	for _, m := range numbers {
		for _, n := range numbers {
			if m != n {
				domains = append(domains, b.Le(m, n))
			}
		}
	}
	return domains
}

// Rank looks for a ranking of a group on the given domains, and proves each of its edges. The calls
// must stay in the domains. Unless guess is set, it tries only written measures, and the sizes of data.
func Rank(group []Recursion, domains []term, guess bool) vcgen.Ranking {
	g, b := group[0].Generator, group[0].Builder
	measures := recursionMeasures(group, guess)
	var edges []*transition
	for from, r := range group {
		for _, call := range r.Calls {
			to := slices.IndexFunc(group, func(callee Recursion) bool { return callee.Func == call.Func })
			question := r.At(call.Point)
			question.Assume(g.Bind(r.Func, domains[from:from+1], r.Keys, nil)[0])
			if to < 0 || call.Keys == nil || !question.Ask(b.Not(g.Bind(call.Func, domains[to:to+1], call.Keys, nil)[0])).Refuted() {
				return nil
			}
			edges = append(edges, &transition{
				from: r.Func, to: call.Func, question: question,
				before: g.Bind(r.Func, measures[from], r.Keys, nil), after: g.Bind(call.Func, measures[to], call.Keys, nil),
			})
		}
	}
	chosen, left, found := rank(b, edges)
	if !found {
		return nil
	}
	ranking := vcgen.Ranking{}
	for i, r := range group {
		measure := pick(measures[i], chosen)
		if len(left) > 0 {
			measure = append(measure, b.Int(height(r.Func, left)))
		}
		ranking[r.Func] = vcgen.Rank{Domain: domains[i], Measure: measure}
	}
	for _, r := range group {
		if slices.ContainsFunc(r.Calls, func(call vcgen.Call) bool { return !r.Proves(g.Edge(ranking, r.Func, r.Keys, call)) }) {
			return nil
		}
	}
	return ranking
}

// height is the length of the longest way from f along edges that form no cycle.
func height(f *core.Func, edges []*transition) (longest int64) {
	heights := map[*core.Func]int64{}
	for range edges {
		for _, t := range edges {
			heights[t.from] = max(heights[t.from], heights[t.to]+1)
		}
	}
	return heights[f]
}

// sizes lists the sizes of the leaves that are trees, or lists of them.
func sizes(g *vcgen.Generator, leaves []vcgen.Leaf) (found []term) {
	for _, leaf := range leaves {
		if sort := leaf.Term.Sort; sort.Kind == logic.KindData || sort.Kind == logic.KindSeq && !sort.Text {
			found = append(found, g.Builder.Size(leaf.Term))
		}
	}
	return found
}

// recursionMeasures lists as many candidates for each function, over its formals. Those in
// the same place go together, which suits functions with like parameters.
func recursionMeasures(group []Recursion, guess bool) [][]term {
	measures, longest := make([][]term, len(group)), 0
	for i, r := range group {
		g, formals := r.Generator, r.FormalsOf(r.Func).Keys
		scope, with := formalScope(formals...), toFormals(g, formals, r.Keys)
		measures[i] = filter(r.Written, maxMeasures, scope.allows)
		if guess {
			var conds []term
			for _, call := range r.Calls {
				walk(g.Builder.Substitute(call.Path.Conds(nil), with), func(t term) { conds = append(conds, t) })
			}
			measures[i] = append(measures[i], candidateMeasures(g.Builder, scope, bounding(scope, conds), sizes(g, formals), quantities(g, formals))...)
		} else {
			measures[i] = append(measures[i], sizes(g, formals)...)
		}
		longest = max(longest, len(measures[i]))
	}
	for i, r := range group {
		for len(measures[i]) < longest {
			measures[i] = append(measures[i], r.Builder.Int(0))
		}
	}
	return measures
}

// toFormals restates what is said of some values as said of the formals that stand for them.
func toFormals(g *vcgen.Generator, formals []vcgen.Leaf, values []term) map[term]term {
	b, with := g.Builder, map[term]term{}
	for i, formal := range formals {
		switch value := values[i]; {
		case value.Op == logic.OpLoad:
			with[value], with[g.Length(core.ArrayOf(formal.Type.Elem), value.Args[1])] = formal.Term, b.Len(formal.Term)
		case value.Op == logic.OpIte && formal.Term.Sort == logic.Flag:
			with[value.Args[0]] = b.Unbox(logic.Flag, formal.Term)
		case !value.IsArithmetic() && !value.IsBuilt():
			with[value] = formal.Term
		}
	}
	return with
}

// candidateMeasures lists terms that might fall on every turn.
func candidateMeasures(b *logic.Builder, s *scope, comparisons, sizes, numbers []term) []term {
	const most = 96
	numbers = slices.Concat(sizes, numbers)
	// Many variables must not crowd out the comparisons.
	ahead := min(len(numbers), most/3)
	measures := slices.Clone(numbers[:ahead])
	for _, atom := range comparisons {
		measures = append(measures, atom.Args[0], b.Neg(atom.Args[0]))
	}
	measures = append(measures, numbers[ahead:]...)
	for i, q := range numbers[:min(len(numbers), maxRelated)] {
		measures = append(measures, b.Ite(b.Lt(q, b.Int(0)), b.Neg(q), q))
		for _, other := range numbers[:i] {
			measures = append(measures, b.Add(q, other), b.Sub(q, other), b.Sub(other, q))
		}
	}
	const mostInExtremes = 3
	for i, q := range numbers[:min(len(numbers), mostInExtremes)] {
		for _, other := range numbers[:i] {
			measures = append(measures, b.Ite(b.Lt(q, other), q, other), b.Ite(b.Lt(q, other), other, q))
		}
	}
	// A record that holds several lists of its own kind is known by its fields, and any may be the one that a call goes down.
	if len(sizes) > 2 && len(sizes) <= maxRelated {
		greatest := sizes[0]
		for _, size := range sizes[1:] {
			greatest = b.Ite(b.Lt(greatest, size), size, greatest)
		}
		measures = slices.Insert(measures, ahead, greatest)
	}
	// A question about a product costs a hundred others.
	measures = filter(measures, most, s.changing)
	return filter(append(filter(measures, most, isLinear), measures...), most, s.changing)
}

// byFlags lists measures for a loop whose flag marks a phase: the flag itself, and some others in just one of its phases.
func byFlags(b *logic.Builder, leaves []vcgen.Leaf, others []term) (measures []term) {
	const mostFlags, mostOthers = 2, 8
	for _, flag := range filter(vcgen.Terms(leaves), mostFlags, term.IsBool) {
		for _, phase := range []term{flag, b.Not(flag)} {
			measures = append(measures, b.Box(phase))
			for _, other := range others[:min(len(others), mostOthers)] {
				measures = append(measures, b.Ite(phase, other, b.Int(0)))
			}
		}
	}
	return measures
}

// rank looks for a lexicographic measure. It takes a candidate that no open transition raises, and
// sets aside the cases in which it falls from a non-negative value, which can happen only so often.
// It succeeds when the transitions that are left form no cycle, and gives those and the candidates taken.
func rank(b *logic.Builder, open []*transition) (chosen []int, left []*transition, found bool) {
	// An example costs as much as the whole function, so with very many transitions it pays to hope for a plain measure.
	const many, mostHoped = 16, 8
	for i := 0; len(open) > many && i < min(len(open[0].before), mostHoped); i++ {
		if !slices.ContainsFunc(open, func(t *transition) bool { return !t.question.Ask(b.Not(t.falls(b, i))).Refuted() }) {
			return []int{i}, nil, true
		}
	}
	for range maxMeasures + 1 {
		stuck := false
		open = slices.DeleteFunc(open, func(t *transition) bool {
			answer := t.question.Ask()
			t.examples, stuck = []*model.Model{answer.Model}, stuck || answer.Model == nil && !answer.Refuted()
			if answer.Model == nil {
				t.examples = nil
			}
			return answer.Refuted()
		})
		if !hasCycle(open) {
			return chosen, open, true
		}
		next := -1
		for i := 0; i < len(open[0].before) && next < 0; i++ {
			if !slices.Contains(chosen, i) && (stuck || progresses(b, open, i)) && neverRises(b, open, i) {
				next = i
			}
		}
		// The example may be of a late part of the measure, which can't be taken before the parts that reset it.
		for i := 0; i < len(open[0].before) && next < 0 && !stuck; i++ {
			if !slices.Contains(chosen, i) && !progresses(b, open, i) && neverRises(b, open, i) && fallsSomewhere(b, open, i) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		for _, t := range open {
			t.question.Assume(b.Not(t.falls(b, next)))
		}
		chosen = append(chosen, next)
	}
	return nil, nil, false
}

func (t *transition) falls(b *logic.Builder, i int) term {
	return b.And(b.Lt(t.after[i], t.before[i]), b.Ge(t.before[i], b.Int(0)))
}

// progresses reports whether candidate i may deal with a case that is known to be open.
func progresses(b *logic.Builder, open []*transition, i int) bool {
	return slices.ContainsFunc(open, func(t *transition) bool {
		falls := t.falls(b, i)
		return t.examples[0].Holds(falls) || !falls.IsFalse() && isUnmeasured(t.examples[0], t.before[i], t.after[i])
	})
}

func fallsSomewhere(b *logic.Builder, open []*transition, i int) bool {
	return slices.ContainsFunc(open, func(t *transition) bool { return t.question.Ask(t.falls(b, i)).Model != nil })
}

// isUnmeasured reports whether a model says nothing that can be relied on about the sizes in some measures.
func isUnmeasured(m *model.Model, measures ...term) bool {
	return slices.ContainsFunc(measures, func(measure term) bool {
		_, sure := m.Sure(measure)
		return !sure && logic.Any(measure, func(t term) bool { return !t.IsInt() && !t.IsBool() })
	})
}

func neverRises(b *logic.Builder, open []*transition, i int) bool {
	for _, t := range open {
		rises := func(m *model.Model) bool {
			return m.Holds(b.Gt(t.after[i], t.before[i])) && !isUnmeasured(m, t.before[i], t.after[i])
		}
		if slices.ContainsFunc(t.examples, rises) {
			return false
		}
	}
	for _, t := range open {
		answer := t.question.Ask(b.Gt(t.after[i], t.before[i]))
		if answer.Model != nil {
			t.examples = append(t.examples, answer.Model)
		}
		if !answer.Refuted() {
			return false
		}
	}
	// Where the model couldn't tell, see that the candidate does fall somewhere.
	return slices.ContainsFunc(open, func(t *transition) bool { return !isUnmeasuredIn(t, i) || !t.question.Ask(t.falls(b, i)).Refuted() })
}

func isUnmeasuredIn(t *transition, i int) bool {
	return len(t.examples) > 0 && isUnmeasured(t.examples[0], t.before[i], t.after[i])
}

// hasCycle removes transitions into functions that have none out, until that changes nothing.
func hasCycle(edges []*transition) bool {
	edges = slices.Clone(edges)
	for {
		leaves := map[*core.Func]bool{}
		for _, t := range edges {
			leaves[t.from] = true
		}
		before := len(edges)
		if edges = slices.DeleteFunc(edges, func(t *transition) bool { return !leaves[t.to] }); len(edges) == before {
			return before > 0
		}
	}
}
