package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// slopes bounds each pair of quantities by the lines along which the branches of a turn move it. The steepest two are the sides of a cone that it stays in.
func (g *guesser) slopes() {
	moves := g.moves()
	for i, x := range g.related() {
		for j, y := range g.related()[:i] {
			var forms []term
			for _, move := range moves {
				dx, xFixed := move[i].Const()
				dy, yFixed := move[j].Const()
				if xFixed && yFixed && !dx.IsZero() && !dy.IsZero() && !dx.Abs().Equal(dy.Abs()) {
					common := num.GCD(dx, dy)
					forms = append(forms, g.b.Sub(g.b.Scale(dy.Quo(common), g.moved(x)), g.b.Scale(dx.Quo(common), g.moved(y))))
				}
			}
			for _, form := range filter(forms, len(forms), g.scope.changing) {
				g.bound(form, num.Int{})
			}
		}
	}
}

// moves lists what a turn adds to the related quantities, for some of the ways that its branches can go.
func (g *guesser) moves() (moves [][]term) {
	const tries = 24
	var gains, conds []term
	for _, q := range g.related() {
		gains = append(gains, g.b.Sub(q.Next, q.Head))
	}
	walk(gains, func(t term) {
		if t.Op == logic.OpIte && t.Closed() {
			conds = append(conds, t.Args[0])
		}
	})
	dice := eval.NewDice(1)
	for range min(tries, 1+4*len(conds)) {
		with := map[term]term{}
		for _, cond := range conds {
			// Of a comparison with a width, the side that small numbers are on.
			if with[cond] = g.b.Bool(dice.IntN(2) == 0); comparesWithWidth(cond) {
				with[cond] = g.b.Bool(cond.Args[0].K.Sign() > 0)
			}
		}
		if move := g.b.Substitute(gains, with); !slices.ContainsFunc(moves, func(other []term) bool { return slices.Equal(move, other) }) {
			moves = append(moves, move)
		}
	}
	return moves
}
