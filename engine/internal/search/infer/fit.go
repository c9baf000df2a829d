package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A fit looks for the simplest polynomial that one of its targets equals in all the states observed.
// The polynomial is of some sizes, and each of its products may have one other value for a factor.
type fit struct {
	b         *logic.Builder
	variables []term // the values and the sizes, the likeliest last, and then the targets
	weights   []int  // of all but the targets
	points    [][]num.Int
}

const (
	maxFitPoints = 192
	maxMonomials = 72
	maxFitDegree = 4
	maxWeight    = 5
	valueWeight  = 3 // a size weighs 1
	spareRows    = 4 // that must agree with an equation, beyond those that determine it
)

func newFit(b *logic.Builder, targets, sizes, values []term) *fit {
	variables := slices.Concat(sizes, values)
	slices.Reverse(variables)
	weights := slices.Concat(slices.Repeat([]int{valueWeight}, len(values)), slices.Repeat([]int{1}, len(sizes)))
	return &fit{b: b, variables: append(variables, targets...), weights: weights}
}

// observe takes in the state that e has, if it is new.
func (f *fit) observe(e *eval.Evaluator) {
	if len(f.points) == maxFitPoints {
		return
	}
	point, defined := valuesOf(e, f.variables)
	if defined && !slices.ContainsFunc(f.points, func(other []num.Int) bool { return slices.EqualFunc(point, other, num.Int.Equal) }) {
		f.points = append(f.points, point)
	}
}

// equation is the first that it finds, or nil. It takes in monomials until a target lies in their span.
func (f *fit) equation(payer *prove.Prover) term {
	ring := newQuotientRing(f.points, len(f.variables))
	defer func() { payer.Charge(2 * ring.steps) }()
	var rests [][]residue
	for _, values := range ring.variables[len(f.weights):] {
		rests = append(rests, slices.Concat(values, make([]residue, maxMonomials)))
	}
	for _, combination := range ring.rise(monomialOrder{f.weights, maxWeight, maxFitDegree}, min(maxMonomials, ring.points-spareRows)) {
		for i := 0; i < len(rests) && combination == nil; i++ {
			if ring.eliminate(rests[i], len(ring.rows)-1); !slices.ContainsFunc(rests[i][:ring.points], residue.isNonzero) {
				target := make(powerProduct, len(f.variables))
				target[len(f.weights)+i] = 1
				return f.spell(ring.relation(target, rests[i][ring.points:]))
			}
		}
	}
	return nil
}

// spell is nil unless the target's coefficient is small, as in a sum of powers. An equation that needs another is a coincidence.
func (f *fit) spell(r relation) term {
	const commonDenominator = 24
	if r == nil || !num.Of(commonDenominator).Rem(r[0].coef).IsZero() {
		return nil
	}
	return f.b.Eq(r.of(f.b, f.variables), f.b.Int(0))
}
