package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// How far a state is run forward: turns in all, and turns that come to nothing.
const (
	simulatedTurns  = 40
	simulatedMisses = 3
	lookedBack      = 200 // facts, for quantifiers
)

// weaken takes in the state that m has at the given side, and the states that turns of the loop lead to from there.
func (l *learner) weaken(m *model.Model, at side) {
	l.observe(m, at)
	if l.loop.Back == nil {
		return
	}
	// A quantifier may rule out the value that is made up for an element or a call.
	quantified, madeUp := len(l.c.Theorems) > 0, false
	l.c.EachFact(max(0, l.loop.Entry.Facts-lookedBack), l.loop.Back.Facts, func(fact *vcgen.Fact) {
		quantified = quantified || fact.Claim.Quantified() && fact.Source.Kind != vcgen.FromType
	})
	turn := model.New(func(t term, args []num.Int) num.Int {
		var (
			value num.Int
			known bool
		)
		if l.isFixed(t) {
			value, known = m.Lookup(t, args)
		} else {
			value = l.draw(t)
		}
		madeUp = madeUp || !known && (t.Op == logic.OpAt || t.Op == logic.OpApp && len(args) > 0 && t.Args[0].Sort != logic.Ref)
		return value
	})
	if l.c.Shortsighted {
		// The way to the loop is in the guard of every fact, and is as long as all the loops before it.
		way := l.loop.Entry.Path.Term(l.b)
		if turn.Pin(way, model.Truth(true)); way.Op == logic.OpAnd {
			for _, cond := range way.Args {
				turn.Pin(cond, model.Truth(true))
			}
		}
	}
	l.carry(m, at, turn)
	for turns, misses := 0, 0; turns < simulatedTurns && misses < simulatedMisses; turns++ {
		if turn.Forget(); !l.goesRound(turn) {
			misses++
			continue
		}
		if valuesIn(turn, l.features[afterTurn]); quantified && madeUp {
			return
		}
		l.observe(turn, afterTurn)
		l.carry(turn, afterTurn, turn)
	}
}

// isFixed reports whether t applies a function that is the same on every turn, though perhaps to numbers that aren't.
func (l *learner) isFixed(t term) bool {
	return t.Op != logic.OpForall && (t.Symbol == nil || t.Symbol.Born < l.loop.Born) &&
		!slices.ContainsFunc(t.Args, func(arg term) bool { return !arg.IsInt() && arg.Born() >= l.loop.Born })
}

func (l *learner) observe(m *model.Model, at side) { l.see(valuesIn(m, l.features[at])) }

// see takes in the features of one state.
func (l *learner) see(values []num.Int) {
	for _, t := range l.templates {
		t.observe(values, !l.seen)
	}
	l.seen = true
	l.c.Charge(12 * len(values))
}

func valuesIn(m *model.Model, features []term) []num.Int {
	values := make([]num.Int, len(features))
	for i, feature := range features {
		values[i] = m.Int(feature)
	}
	return values
}

// carry makes the state that from has at the given side the one that turn starts in.
func (l *learner) carry(from *model.Model, at side, turn *model.Model) {
	values := make([]num.Int, len(l.state))
	for i, c := range l.state {
		values[i] = from.Int([...]term{atHead: c.Head, onEntry: c.Entry, afterTurn: c.Next}[at])
	}
	for i, c := range l.state {
		turn.Pin(c.Head, c.Head.Range().Clamp(values[i]))
	}
}

// goesRound reports whether m describes a possible turn that leads to another.
func (l *learner) goesRound(m *model.Model) bool {
	from, way := 0, l.loop.Back.Path.Term(l.b)
	if l.c.Shortsighted {
		from, way = l.loop.Entry.Facts, l.b.And(l.loop.Back.Path.Conds(l.loop.Entry.Path)...)
	}
	possible := m.Holds(way)
	if possible {
		l.c.Charge(12 * (l.loop.Back.Facts - from))
		l.c.EachFact(from, l.loop.Back.Facts, func(fact *vcgen.Fact) {
			guessed := fact.Source.Kind == vcgen.FromInference && fact.Source.Span == l.loop.Span
			possible = possible && (guessed || fact.Claim.Quantified() || !prove.Breaks(m, fact))
		})
	}
	return possible
}

// draw picks a value for an unknown of one turn, such as a random number: small, or now and then the largest.
func (l *learner) draw(t term) num.Int {
	l.dice = l.dice*6364136223846793005 + 1442695040888963407
	roll := int64(l.dice >> 40)
	switch declared := t.Declared(); {
	case t.IsBool():
		return num.Of(roll & 1)
	case !t.IsInt():
		return num.Of(-1<<32 - roll)
	case declared.Finite() && declared.Lo.IsZero() && roll&1 == 1:
		return declared.Hi
	}
	return num.Of(roll>>1%9 - 2)
}
