package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A grid is the linear congruences among some features, as in Granger's analysis: the first state seen, plus the lattice of the steps to the others.
type grid struct {
	features []int
	modulus  num.Int // every modulus claimed divides it, since a few states satisfy many a congruence by chance

	origin []num.Int
	steps  [][]num.Int // in Hermite's form: each is nil, or has its first entry at its own index
}

func (t *grid) observe(values []num.Int, first bool) {
	n := len(t.features)
	step := make([]num.Int, n)
	for i, feature := range t.features {
		step[i] = values[feature]
	}
	if first {
		t.origin, t.steps = step, make([][]num.Int, n)
		return
	}
	subtract(step, num.Of(1), t.origin)
	for i := range n {
		for !step[i].IsZero() {
			if t.steps[i] == nil {
				t.steps[i], step = step, make([]num.Int, n)
			} else if subtract(step, step[i].Quo(t.steps[i][i]), t.steps[i]); !step[i].IsZero() {
				t.steps[i], step = step, t.steps[i]
			}
		}
	}
	for i, later := range t.steps {
		for _, earlier := range t.steps[:i] {
			if later != nil && earlier != nil {
				subtract(earlier, earlier[i].Quo(later[i]), later)
			}
		}
	}
}

// subtract takes k times other from row.
func subtract(row []num.Int, k num.Int, other []num.Int) {
	for i := 0; i < len(row) && !k.IsZero(); i++ {
		row[i] = row[i].Sub(k.Mul(other[i]))
	}
}

// claims solves for how many of each step a state lies from the origin, and says that this is a whole number.
func (t *grid) claims(claims []term, b *logic.Builder, features []term) []term {
	n := len(t.features)
	counts := make([][]num.Int, n) // each has a coefficient for each feature, then their denominator
	for i, step := range t.steps {
		if step == nil {
			continue
		}
		count := make([]num.Int, n+1)
		count[i], count[n] = num.Of(1), num.Of(1)
		for j, earlier := range counts[:i] {
			if earlier != nil && !t.steps[j][i].IsZero() {
				cancel(count, earlier[n], append(slices.Clone(earlier[:n]), num.Int{}), count[n].Mul(t.steps[j][i]))
			}
		}
		count[n], counts[i] = count[n].Mul(step[i]), count
		if modulus := num.GCD(count[n], t.modulus); !modulus.Is(1) {
			claims = append(claims, t.congruence(b, features, count[:n], modulus))
		}
	}
	return claims
}

// congruence says that a sum of the features is what it was at the origin, modulo m.
func (t *grid) congruence(b *logic.Builder, features []term, coefs []num.Int, m num.Int) term {
	nearest := func(k num.Int) num.Int { return k.Sub(m.Mul(k.Add(k).Add(m).Sub(num.Of(1)).FloorDiv(m.Add(m)))) }
	sum, offset := b.Int(0), num.Int{}
	for i, coef := range coefs {
		sum, offset = b.Add(sum, b.Scale(nearest(coef), features[t.features[i]])), offset.Sub(coef.Mul(t.origin[i]))
	}
	return b.Eq(b.Rem(b.Add(sum, b.Const(nearest(offset))), b.Const(m)), b.Int(0))
}

// congruences adds the grid of how far some quantities have moved, modulo the program's small constants and the widths that it wraps at.
func (g *guesser) congruences(quantities []change) {
	const smallBits = 10
	t := &grid{modulus: num.Of(2)}
	include := func(m num.Int) {
		if !m.IsZero() {
			t.modulus = t.modulus.Mul(m.Quo(num.GCD(m, t.modulus)))
		}
	}
	for _, c := range g.constants {
		if c.BitLen() <= smallBits || len(quantities) == 1 {
			include(c)
		}
	}
	for _, q := range quantities {
		t.features = append(t.features, g.feature(g.moved(q)))
		if within := q.Head.Range(); within.Finite() && wraps(q.Next) {
			include(within.Hi.Sub(within.Lo).Add(num.Of(1)))
		}
	}
	g.templates = append(g.templates, t)
}

// wraps reports whether a number wraps around somewhere in t.
func wraps(t term) bool {
	return logic.Any(t, func(part term) bool { return isWidthBound(part.K) || slices.ContainsFunc(part.Coefs, isWidthBound) })
}
