package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Nobody writes a trigger. A quantifier is instantiated where one of the terms in its
// body turns up, and, if it ranges over positions, at the positions that it names.

// Rules say how to instantiate each quantifier of one builder.
type Rules struct {
	// NeverBlind has a function unfolded only where it is known which case applies.
	NeverBlind bool

	byQuantifier map[term]*rule
	script       []axiom.Instance
	scripted     bool
}

type rule struct {
	q         term
	triggers  []trigger
	wildcards []term   // variables of quantifiers inside, which a trigger may mention
	landmarks []term   // of a quantifier over one number: what its body compares that with
	wanted    [][]term // instances that the search has asked for
	counted   []term   // the sequences in which its body counts the variable
	// decisive lists, for a definition, the variables that its recursion goes down.
	decisive   []int
	definition bool
	instances  map[string]term
}

// A trigger is some patterns that together mention every variable.
type trigger struct {
	patterns []term
	cost     int
}

// NewRules makes an empty set of rules.
func NewRules() *Rules { return &Rules{byQuantifier: map[term]*rule{}} }

// Scripted makes rules for a proof that has been planned: it gets the given instances, and no others of any quantifier.
func Scripted(script []axiom.Instance) *Rules { return &Rules{script: script, scripted: true} }

// Unfold has q instantiated just at the calls of one function: call is that function at unknowns, in the order of q's variables.
// For a definition, decisive lists the variables that the recursion goes down, and is not nil.
func (rs *Rules) Unfold(q, call term, decisive []int) {
	if q.Op != logic.OpForall {
		return
	}
	var pattern term
	logic.Walk(q.Args[:1], func(t term) {
		if headOf(t) == headOf(call) && (pattern == nil || isFlat(t)) && covers(t, q.Args[1:]) && (pattern == nil || !isFlat(pattern) || slices.Equal(t.Args, q.Args[1:])) {
			pattern = t
		}
	})
	if pattern != nil {
		rs.byQuantifier[q] = &rule{q: q, triggers: []trigger{{[]term{pattern}, step}}, decisive: decisive, definition: decisive != nil}
	}
}

// Want has q instantiated at the given values, whatever else it is.
func (rs *Rules) Want(b *logic.Builder, q term, values []term) {
	if q.Op == logic.OpForall {
		r := rs.of(b, q)
		r.wanted = append(r.wanted, values)
	}
}

// isFlat reports whether t is a call of variables, or of a function value of variables.
func isFlat(t term) bool {
	return !slices.ContainsFunc(t.Args, func(arg term) bool { return arg.Op != logic.OpVar && (arg.Op != logic.OpApp || !isFlat(arg)) })
}

func covers(t term, variables []term) bool {
	return !slices.ContainsFunc(variables, func(v term) bool { return !t.Mentions(v) })
}

func (rs *Rules) of(b *logic.Builder, q term) *rule {
	if rs.byQuantifier[q] == nil {
		rs.byQuantifier[q] = newRule(b, q)
	}
	return rs.byQuantifier[q]
}

func newRule(b *logic.Builder, q term) *rule {
	r, variables := &rule{q: q}, q.Args[1:]
	used := slices.DeleteFunc(slices.Clone(variables), func(v term) bool { return !q.Args[0].Mentions(v) })
	var patterns, nested, inner []term
	logic.Walk(q.Args[:1], func(t term) {
		if t.Op == logic.OpForall {
			inner = append(inner, t.Args[1:]...)
		}
	})
	inner = slices.DeleteFunc(inner, func(v term) bool { return v.Mentions(variables...) })
	logic.Walk(q.Args[:1], func(t term) {
		if !t.Mentions(variables...) {
			return
		}
		if t.Mentions(inner...) {
			if isPattern(t) && covers(t, used) {
				nested = append(nested, t)
			}
			return
		}
		if isPattern(t) {
			patterns = append(patterns, t)
		}
		if len(variables) == 1 {
			r.noteLandmarks(b, t, variables[0])
		}
	})
	// A length or a field of a variable turns up everywhere, so it is a last resort.
	if telling := slices.DeleteFunc(slices.Clone(patterns), isCommonplace); len(telling) > 0 && len(cover(telling, used)) > 0 {
		patterns = telling
	}
	whole := slices.DeleteFunc(slices.Clone(patterns), func(t term) bool { return !covers(t, used) })
	inCalls := partsOf(slices.DeleteFunc(slices.Clone(whole), func(t term) bool { return t.Op != logic.OpApp }))
	for _, t := range whole {
		cost := step
		if *inCalls.At(t) && t.Op != logic.OpAt {
			cost = 2 * step
		}
		r.triggers = append(r.triggers, trigger{[]term{t}, cost})
	}
	if len(whole) == 0 {
		r.addMultiples(patterns, used)
	}
	// In "for all i, for all j", the only terms that mention i may mention j too.
	if len(r.triggers) == 0 {
		r.wildcards = inner
		for _, t := range nested {
			r.triggers = append(r.triggers, trigger{[]term{t}, step})
		}
	}
	return r
}

// addMultiples adds triggers of several patterns: one that starts from each of the first few of the largest.
func (r *rule) addMultiples(patterns, variables []term) {
	const most = 3
	inner := partsOf(patterns)
	largest := slices.DeleteFunc(slices.Clone(patterns), func(t term) bool { return *inner.At(t) })
	for i := range min(len(largest), most) {
		chosen := cover(slices.Concat(largest[i:], largest[:i]), variables)
		slices.SortFunc(chosen, func(a, b term) int { return a.ID - b.ID })
		if len(chosen) > 0 && !slices.ContainsFunc(r.triggers, func(t trigger) bool { return slices.Equal(t.patterns, chosen) }) {
			r.triggers = append(r.triggers, trigger{chosen, step + step/2})
		}
	}
}

// partsOf marks the terms that lie strictly inside one of terms.
func partsOf(terms []term) (inside logic.Table[bool]) {
	logic.Walk(terms, func(t term) {
		for _, arg := range t.Args {
			*inside.At(arg) = true
		}
	})
	return inside
}

// cover takes patterns in turn while they mention new variables. It is empty if they never mention all.
func cover(patterns, variables []term) (chosen []term) {
	left := slices.Clone(variables)
	for _, t := range patterns {
		if t.Mentions(left...) {
			chosen, left = append(chosen, t), slices.DeleteFunc(left, func(v term) bool { return t.Mentions(v) })
		}
	}
	if len(left) > 0 {
		return nil
	}
	return chosen
}

func isPattern(t term) bool {
	switch t.Op {
	case logic.OpApp, logic.OpAt, logic.OpCount, logic.OpLen, logic.OpSelect, logic.OpTag, logic.OpLoad, logic.OpConcat, logic.OpSlice, logic.OpUpdate, logic.OpBitAnd:
		return true
	}
	return t.Op == logic.OpQuo && t.Args[1].Op != logic.OpConst
}

func isCommonplace(t term) bool {
	return (t.Op == logic.OpLen || t.Op == logic.OpSelect || t.Op == logic.OpTag) && t.Args[0].Op == logic.OpVar
}

// noteLandmarks takes in a part of the body that mentions v, the only variable.
func (r *rule) noteLandmarks(b *logic.Builder, t, v term) {
	// Constants come of a table, or of a shift, and each is a case of its own.
	const most, mostConstants = 8, 80
	note := func(landmark term) {
		if landmark != nil && landmark.Closed() && v.Sort.Has(landmark) && !slices.Contains(r.landmarks, landmark) &&
			(len(r.landmarks) < most || landmark.Op == logic.OpConst && len(r.landmarks) < mostConstants) {
			r.landmarks = append(r.landmarks, landmark)
		}
	}
	switch t.Op {
	case logic.OpCount:
		if t.Args[1] == v && t.Args[0].Closed() {
			r.counted = append(r.counted, t.Args[0])
		}
	case logic.OpEq:
		if i := slices.Index(t.Args, v); i >= 0 {
			note(t.Args[1-i])
		}
	case logic.OpZero:
		note(solveFor(b, v, t.Args[0], b.Int(0)))
	case logic.OpNonNeg:
		// The comparison changes between these two.
		note(solveFor(b, v, t.Args[0], b.Int(0)))
		note(solveFor(b, v, t.Args[0], b.Int(-1)))
	}
}

// solveFor is the value of v at which t equals goal, if t is v or -v plus something that doesn't mention v. Otherwise it is nil.
func solveFor(b *logic.Builder, v, t, goal term) term {
	if !v.IsInt() {
		return nil
	}
	if rest := b.Sub(t, v); !rest.Mentions(v) {
		return b.Sub(goal, rest)
	}
	if rest := b.Add(t, v); !rest.Mentions(v) {
		return b.Sub(rest, goal)
	}
	return nil
}
