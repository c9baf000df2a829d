package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A bystander is a variable that a loop changes, and that no open goal and no loop's test depends on. Templates
// take only so many variables, so a few of these, such as counters for a log, would crowd out those that matter.

// IsCrowded reports whether a loop of c has too many variables to relate them all, and c has bystanders.
func IsCrowded(c *prove.Conditions) bool {
	return slices.ContainsFunc(c.Loops, func(loop *vcgen.Loop) bool { return len(loop.State) > maxInPairs }) && withoutBystanders(c) != c
}

// withoutBystanders gives conditions to guess from: those of c, less all that speaks of a bystander. Nothing is proved of them.
func withoutBystanders(c *prove.Conditions) *prove.Conditions {
	cone := coneOfInfluence(c)
	isBystander := func(t term) bool { _, isState := cone.states[t]; return isState && !*cone.has.At(t) }
	if !slices.ContainsFunc(c.Loops, func(loop *vcgen.Loop) bool {
		return slices.ContainsFunc(loop.State, func(change vcgen.Change) bool { return isBystander(change.Term) })
	}) {
		return c
	}
	idle := mentioning(isBystander)
	vc, sliced := *c.VC, *c
	sliced.VC, vc.Loops, vc.Facts = &vc, nil, slices.Clone(c.Facts)
	for i, fact := range vc.Facts {
		if idle(fact.Claim) || idle(fact.Guard) {
			vc.Facts[i].Claim = c.Builder.Bool(true)
		}
	}
	vc.Failures = slices.DeleteFunc(slices.Clone(c.Failures), func(goal vcgen.Goal) bool { return idle(goal.Bad) || idle(goal.Path.Term(c.Builder)) })
	for _, whole := range c.Loops {
		loop := *whole
		loop.State = slices.DeleteFunc(slices.Clone(loop.State), func(change vcgen.Change) bool { return idle(change.Term) })
		loop.Context = slices.DeleteFunc(slices.Clone(loop.Context), func(leaf vcgen.Leaf) bool { return idle(leaf.Term) })
		vc.Loops = append(vc.Loops, &loop)
	}
	return &sliced
}

// mentioning gives a test of whether a term has a part that passes another. It looks at each part once.
func mentioning(test func(term) bool) func(term) bool {
	var (
		answers  logic.Table[struct{ known, yes bool }]
		guard    stack.Guard
		mentions func(term) bool
	)
	mentions = func(t term) bool {
		answer := answers.At(t)
		if !answer.known {
			guard.Enter()
			answer.known, answer.yes = true, test(t) || slices.ContainsFunc(t.Args, mentions)
			guard.Leave()
		}
		return answer.yes
	}
	return mentions
}

// A cone holds some terms, their parts, and for the state of a loop the terms that it gets its values from.
type cone struct {
	states map[term]vcgen.Change
	has    logic.Table[bool]
}

func (k *cone) add(pending ...term) {
	for pending = slices.Clone(pending); len(pending) > 0; pending = pending[1:] {
		if t := pending[0]; t != nil && !*k.has.At(t) {
			change := k.states[t]
			*k.has.At(t), pending = true, append(append(pending, change.Entry, change.Next), t.Args...)
		}
	}
}

// coneOfInfluence holds what the open goals of c depend on, and whether its loops and calls end.
func coneOfInfluence(c *prove.Conditions) *cone {
	k, b := &cone{states: map[term]vcgen.Change{}}, c.Builder
	for _, loop := range c.Loops {
		for _, change := range loop.State {
			k.states[change.Term] = change
		}
	}
	for _, loop := range c.Loops {
		if k.add(loop.Entry.Path.Term(b)); loop.Back != nil {
			k.add(loop.Back.Path.Term(b))
		}
		k.add(loop.Measure...)
	}
	for _, goal := range c.Failures {
		if !goal.Bad.IsFalse() && (c.ProofOf(goal.Question) == nil || goal.Premise != nil) {
			k.add(goal.Bad, goal.Path.Term(b))
		}
	}
	for _, call := range slices.Concat(c.Unseen, c.Blind) {
		k.add(call.Path.Term(b))
		k.add(call.Keys...)
	}
	// Any other unknown, such as the result of a call, gets its value from the facts about it, which come after those about its arguments.
	for _, fact := range slices.Backward(c.Facts) {
		kind := fact.Source.Kind
		if routine := kind == vcgen.FromNoOverflow || kind == vcgen.FromType || kind == vcgen.FromClause && fact.Lazy; !routine && k.informs(fact.Claim) {
			k.add(fact.Claim, fact.Guard)
		}
	}
	return k
}

// informs reports whether the youngest unknown of a claim is in the cone, and is no state of a loop.
func (k *cone) informs(claim term) bool {
	for _, arg := range claim.Args {
		if arg.Born() == claim.Born() {
			return k.informs(arg)
		}
	}
	_, isState := k.states[claim]
	return !isState && *k.has.At(claim)
}
