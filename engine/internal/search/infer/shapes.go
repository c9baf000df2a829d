package infer

import (
	"iter"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// These read off the shape of the sampled states, where no template of one or two variables would: its faces, and its creases.

// dimensions lists the numbers that a shape is drawn in, those that change first.
func (g *guesser) dimensions(most int) (variables []term, changing int) {
	for _, q := range g.live() {
		variables = append(variables, q.Head)
	}
	changing = min(len(variables), most)
	return filter(append(variables, factorsIn(g.context)...), most, g.scope.allows), changing
}

// facets bounds each sum of three variables, with small coefficients, that is a face of the convex hull of the samples.
func (g *guesser) facets(s *sampler) {
	const mostVariables, mostFacets, mostBits = 7, 6, 28
	variables, changing := g.dimensions(mostVariables)
	var points [][]int64
	for _, state := range s.table(s.samples[g.loop], variables) {
		if !slices.ContainsFunc(state, func(n num.Int) bool { return n.BitLen() > mostBits }) {
			point := make([]int64, len(state))
			for i, n := range state {
				point[i], _ = n.Int64()
			}
			points = append(points, point)
		}
	}
	type found struct {
		claim   term
		support int
	}
	var facets []found
	normals := normalsWith(g.constants)
	for axes := range triples(changing, len(variables)) {
		projected := project(points, axes)
		g.c.Charge(len(points))
		for _, normal := range normals {
			if least, support := face(projected, normal); support > 0 {
				sum := g.b.Int(0)
				for i, axis := range axes {
					sum = g.b.Add(sum, g.b.Scale(num.Of(normal[i]), variables[axis]))
				}
				facets = append(facets, found{g.b.Ge(sum, g.b.Int(least)), support})
			}
		}
	}
	slices.SortStableFunc(facets, func(x, y found) int { return y.support - x.support })
	for _, f := range facets[:min(len(facets), mostFacets)] {
		g.templates = append(g.templates, &candidate{feature: g.feature(f.claim)})
	}
}

type vector [3]int64

func (u vector) dot(v vector) int64    { return u[0]*v[0] + u[1]*v[1] + u[2]*v[2] }
func (u vector) minus(v vector) vector { return vector{u[0] - v[0], u[1] - v[1], u[2] - v[2]} }
func (u vector) cross(v vector) vector {
	return vector{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
}

// triples yields each three rising indexes below n, of which the first is below first.
func triples(first, n int) iter.Seq[[3]int] {
	return func(yield func([3]int) bool) {
		for i := range first {
			for j := i + 1; j < n; j++ {
				for k := j + 1; k < n; k++ {
					if !yield([3]int{i, j, k}) {
						return
					}
				}
			}
		}
	}
}

// normalsWith lists the vectors in lowest terms whose sizes are 1 and 2, or 1, 1 and one of the first few larger constants.
func normalsWith(constants []num.Int) (normals []vector) {
	const most = 3
	sizes := []vector{{1, 1, 1}, {2, 2, 1}, {2, 1, 2}, {1, 2, 2}}
	larger := []int64{2}
	for _, constant := range constants {
		if c := asBase(constant); c > 2 && len(larger) <= most {
			larger = append(larger, c)
		}
	}
	for _, c := range larger {
		sizes = append(sizes, vector{c, 1, 1}, vector{1, c, 1}, vector{1, 1, c})
	}
	for _, size := range sizes {
		for signs := range int64(8) {
			normals = append(normals, vector{size[0] * (1 - signs&1<<1), size[1] * (1 - signs&2), size[2] * (1 - signs&4>>1)})
		}
	}
	return normals
}

// project lists the different points that are left on three axes.
func project(points [][]int64, axes [3]int) []vector {
	projected := make([]vector, len(points))
	for i, point := range points {
		projected[i] = vector{point[axes[0]], point[axes[1]], point[axes[2]]}
	}
	slices.SortFunc(projected, func(u, v vector) int { return slices.Compare(u[:], v[:]) })
	return slices.Compact(projected)
}

// face gives the least that the points come to along a normal, and how many lie there. That is 0 unless it is no accident:
// the plane passes near the origin, and several points span it, while others lie off it.
func face(points []vector, normal vector) (least int64, support int) {
	const farthest, leastSupport = 2, 6
	least = farthest
	for _, point := range points {
		if least = min(least, point.dot(normal)); least < -farthest {
			return 0, 0
		}
	}
	on := slices.DeleteFunc(slices.Clone(points), func(point vector) bool { return point.dot(normal) != least })
	if len(on) < leastSupport || len(on) == len(points) ||
		!slices.ContainsFunc(on, func(point vector) bool { return point.minus(on[0]).cross(on[1].minus(on[0])) != vector{} }) {
		return 0, 0
	}
	return least, len(on)
}

// extremes adds the equations among the variables, and the greater of each two, or of one and 0 (after Nguyen, Kapur,
// Weimer and Forrest's max-plus invariants). The lesser needs no term of its own: it is the sum less the greater.
func (g *guesser) extremes(s *sampler) {
	const mostVariables = 6
	variables, _ := g.dimensions(mostVariables)
	variables = append(variables, g.b.Int(0))
	states := s.table(s.samples[g.loop], variables)
	var greater []term
	for i, x := range variables {
		for j := i + 1; j < len(variables); j++ {
			ordered := func(order int) bool {
				return slices.ContainsFunc(states, func(state []num.Int) bool { return state[i].Cmp(state[j]) == order })
			}
			if ordered(-1) && ordered(1) {
				greater = append(greater, g.b.Ite(g.b.Ge(x, variables[j]), x, variables[j]))
			}
		}
	}
	if len(greater) > 0 {
		g.equalities(greater)
	}
}
