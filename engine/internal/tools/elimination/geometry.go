package elimination

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Floats only place the shapes. All that the steps say is worked out exactly.

// A point is x and y.
type point [2]float64

// A side is the half-plane where a*x + b*y + k is at least 0.
type side struct{ a, b, k float64 }

// slack keeps a region that is only a line or a point from being lost to rounding.
const slack = 1e-7

// floatOf is for numbers that came of a few products of small ones.
func floatOf(n num.Int) float64 {
	small, _ := n.Int64()
	return float64(small)
}

func sideOf(e linear.Expr) side {
	return side{floatOf(e.Form.Coef(0)), floatOf(e.Form.Coef(1)), floatOf(e.K)}
}

func (s side) at(p point) float64 { return s.a*p[0] + s.b*p[1] + s.k }

func (s side) opposite() side { return side{-s.a, -s.b, -s.k} }

func between(p, q point, share float64) point {
	return point{p[0] + share*(q[0]-p[0]), p[1] + share*(q[1]-p[1])}
}

// clip returns the part of a convex polygon that is on every side.
func clip(polygon []point, sides ...side) []point {
	for _, s := range sides {
		var kept []point
		for i, p := range polygon {
			q := polygon[(i+1)%len(polygon)]
			here, there := s.at(p)+slack, s.at(q)+slack
			if here >= 0 {
				kept = append(kept, p)
			}
			if (here >= 0) != (there >= 0) {
				kept = append(kept, between(p, q, here/(here-there)))
			}
		}
		polygon = kept
	}
	return polygon
}

// chord returns the ends of the edge of s inside a convex polygon, or nil if it misses.
func chord(polygon []point, s side) []point {
	on := clip(polygon, s, s.opposite())
	if len(on) == 0 || s.a == 0 && s.b == 0 {
		return nil
	}
	along := func(p, q point) int {
		if s.a*(p[1]-q[1])-s.b*(p[0]-q[0]) < 0 {
			return -1
		}
		return 1
	}
	return []point{slices.MinFunc(on, along), slices.MaxFunc(on, along)}
}
