package infer

import (
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// How far a state is run forward: turns in all, and turns that come to nothing.
const (
	simulatedTurns  = 40
	simulatedMisses = 3
)

// follow takes in the state that model has at the given side, and the states
// that concrete turns of the loop lead to from there.
func (l *learner) follow(model *logic.Model, at side) {
	l.observe(model, at)
	if l.loop.Back == nil {
		return
	}
	turn := logic.NewModel(func(symbol *logic.Symbol, args []num.Int) num.Int {
		if !isFixed(l.vc, l.loop, symbol) {
			return l.draw(symbol)
		}
		terms := make([]*logic.Term, len(args))
		for i, arg := range args {
			terms[i] = l.b.Const(arg)
		}
		return model.Int(l.b.App(symbol, terms...))
	})
	l.carry(model, at, turn)
	for turns, misses := 0, 0; turns < simulatedTurns && misses < simulatedMisses; turns++ {
		if turn.Forget(); !l.goesRound(turn) {
			misses++
			continue
		}
		l.observe(turn, afterTurn)
		l.carry(turn, afterTurn, turn)
	}
}

func (l *learner) observe(model *logic.Model, at side) {
	values := valuesIn(model, l.features[at])
	for _, t := range l.templates {
		t.observe(values, !l.seen)
	}
	l.seen, l.work = true, l.work+len(values)
}

func valuesIn(model *logic.Model, features []*logic.Term) []num.Int {
	values := make([]num.Int, len(features))
	for i, feature := range features {
		values[i] = model.Int(feature)
	}
	return values
}

// carry makes the state that from has at the given side the one that turn starts in.
func (l *learner) carry(from *logic.Model, at side, turn *logic.Model) {
	values := make([]num.Int, len(l.loop.State))
	for i, change := range l.loop.State {
		values[i] = from.Int(valueAt(change, at))
	}
	for i, change := range l.loop.State {
		var position []num.Int
		for _, arg := range change.Head.Args {
			position = append(position, turn.Int(arg))
		}
		turn.Set(change.Head.Symbol, position, change.Head.Symbol.Clamp(values[i]))
	}
}

func valueAt(change vcgen.Change, at side) *logic.Term {
	return [...]*logic.Term{atHead: change.Head, onEntry: change.Entry, afterTurn: change.Next}[at]
}

// goesRound reports whether model describes a possible turn that leads to another.
func (l *learner) goesRound(model *logic.Model) bool {
	possible := model.Holds(l.loop.Back.Path.Term(l.b))
	if possible {
		prove.EachFact(l.vc.Facts[:l.loop.Back.Facts], l.loop.Invariants, func(fact *vcgen.Fact) {
			l.work++
			possible = possible && !prove.Breaks(model, fact)
		})
	}
	return possible
}

// draw picks a value for an unknown of one turn, such as a random number: small, or now and then the largest.
func (l *learner) draw(symbol *logic.Symbol) num.Int {
	l.dice = l.dice*6364136223846793005 + 1442695040888963407
	roll := int64(l.dice >> 40)
	switch {
	case symbol.Bool:
		return num.Of(roll & 1)
	case symbol.Bounded && symbol.Lo.IsZero() && roll&1 == 1:
		return symbol.Hi
	}
	return num.Of(roll>>1%9 - 2)
}
