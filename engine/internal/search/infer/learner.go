package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A side is a moment at which a loop's state is looked at.
type side uint8

const (
	atHead side = iota
	onEntry
	afterTurn
)

// A learner is the pool of the strongest claims that some templates can make of every state seen.
type learner struct {
	b     *logic.Builder
	c     *prove.Conditions
	loop  *vcgen.Loop
	state []change

	// features are the terms that the templates speak of, at each side.
	features  [3][]term
	templates []template
	seen      bool // any state at all
	eager     bool // whether the solver gets every claim at once
	dropped   map[term]bool
	dice      uint64
}

func (l *learner) claims() (claims []term) {
	if !l.seen {
		return []term{l.b.Bool(false)}
	}
	for _, t := range l.templates {
		claims = t.claims(claims, l.b, l.features[atHead])
	}
	kept := map[term]bool{}
	return slices.DeleteFunc(claims, func(claim term) bool {
		repeated := kept[claim]
		kept[claim] = true
		return repeated || claim.IsTrue() || l.dropped[claim]
	})
}

func (l *learner) drop(claim term) { l.dropped[claim] = true }

func (l *learner) isPlain(claim term) bool { return l.eager || isPlain(claim) }

// isPlain reports whether claim compares a sum of at most three variables with a constant.
func isPlain(claim term) bool {
	variables, plain := 0, true
	logic.Walk([]term{claim}, func(t term) {
		switch t.Op {
		case logic.OpApp:
			variables += 1 - min(1, len(t.Args))
		case logic.OpConst, logic.OpSum, logic.OpNonNeg, logic.OpZero, logic.OpNot, logic.OpFalse, logic.OpLen, logic.OpTag:
		default:
			plain = false
		}
	})
	return plain && variables <= 3
}
