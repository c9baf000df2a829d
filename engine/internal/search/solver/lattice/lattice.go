// Package lattice finds the directions in which a polytope is thin, for branch and bound to split on.
//
// Remainders and wrapping make long, slanted slivers, along which branching on one variable at a
// time creeps. Scaling each constraint by its width makes the polytope roughly a ball and skews the
// integer lattice instead; reducing that lattice (Lenstra, Lenstra and Lovász, 1982) gives new
// integer coordinates, the last of which take only a few values. This is the column basis reduction
// of Krishnamoorthy and Pataki. Floats only steer it: any direction is sound to branch on.
package lattice

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	lovasz = 0.75
	// A multiplier above this has lost too many digits for its projections to be kept.
	reliable = 1 << 20
	// maxPasses bounds the steps per pair of vectors, in case rounding errors make the reduction cycle.
	maxPasses = 40
)

// A Slab says that Form takes about Width+1 values.
type Slab struct {
	Form  linear.Form
	Width num.Int
}

type vector struct {
	exact      []num.Int // by slab
	dual       []num.Int // by variable: this vector's coordinate, as a form
	orthogonal []float64 // the weighted part at right angles to the vectors before it
	norm       float64   // of orthogonal, squared
	mu         []float64 // its projections on the vectors before it
}

type basis struct {
	vectors []*vector
	weights []float64
	meter   *work.Meter
}

// Directions returns integer forms over vars, the thinnest first, which are all whole only where
// vars are. Vars must be in rising order, each with a slab of its own; others count as constants.
func Directions(vars []linear.Var, slabs []Slab, meter *work.Meter) []linear.Form {
	b := basis{meter: meter}
	for _, slab := range slabs {
		b.weights = append(b.weights, 1/(toFloat(slab.Width)+1.0/16))
	}
	for i, v := range vars {
		column := &vector{
			exact: make([]num.Int, len(slabs)), dual: make([]num.Int, len(vars)),
			orthogonal: make([]float64, len(slabs)), mu: make([]float64, len(vars)),
		}
		for j, slab := range slabs {
			column.exact[j] = slab.Form.Coef(v)
		}
		column.dual[i], b.vectors = linear.One, append(b.vectors, column)
	}
	b.reduce()
	var directions []linear.Form
	for _, column := range slices.Backward(b.vectors) {
		var form linear.Form
		for i, c := range column.dual {
			if !c.IsZero() {
				form = append(form, linear.Entry{Var: vars[i], Coef: c})
			}
		}
		directions = append(directions, form)
	}
	return directions
}

func (b *basis) reduce() {
	n := len(b.vectors)
	for k, passes := 0, 0; k < n && passes < maxPasses*n*n && !b.meter.Spent(); passes++ {
		b.project(k)
		if !b.shorten(k) {
			continue
		}
		if v := b.vectors[k]; k > 0 && v.norm < (lovasz-float64(v.mu[k-1]*v.mu[k-1]))*b.vectors[k-1].norm {
			b.vectors[k-1], b.vectors[k] = v, b.vectors[k-1]
			k--
		} else {
			k++
		}
	}
}

// project is one step of Gram–Schmidt.
func (b *basis) project(k int) {
	v := b.vectors[k]
	b.meter.Spend(2 + (k+2)*len(b.weights)/12)
	for i, c := range v.exact {
		v.orthogonal[i] = toFloat(c) * b.weights[i]
	}
	for j, u := range b.vectors[:k] {
		if v.mu[j] = dot(v.orthogonal, u.orthogonal) / u.norm; v.mu[j] != 0 {
			subtract(v.orthogonal, v.mu[j], u.orthogonal)
		}
	}
	v.norm = dot(v.orthogonal, v.orthogonal)
}

// shorten takes whole multiples of earlier vectors from vector k, and reports whether its projections can still be trusted.
func (b *basis) shorten(k int) bool {
	v, trusted := b.vectors[k], true
	for j, u := range slices.Backward(b.vectors[:k]) {
		if size := math.Abs(v.mu[j]); !(size > 0.51 && size < 1e60) {
			continue
		}
		q := math.Round(v.mu[j])
		subtract(v.mu[:j], q, u.mu)
		v.mu[j] -= q
		trusted = trusted && math.Abs(q) < reliable
		times := fromFloat(q)
		b.addMultiple(v.exact, times.Neg(), u.exact)
		b.addMultiple(u.dual, times, v.dual)
	}
	return trusted
}

func (b *basis) addMultiple(to []num.Int, times num.Int, from []num.Int) {
	b.meter.Spend(len(from) / 8)
	for i, c := range from {
		if !c.IsZero() {
			to[i] = to[i].Add(times.Mul(c))
			b.meter.Spend(to[i].BitLen() / 64 * 8)
		}
	}
}

func dot(x, y []float64) (total float64) {
	for i := range x {
		total += float64(x[i] * y[i])
	}
	return total
}

func subtract(from []float64, times float64, x []float64) {
	for i := range from {
		from[i] -= float64(times * x[i])
	}
}

func toFloat(k num.Int) float64 {
	if small, fits := k.Int64(); fits {
		return float64(small)
	}
	shift := k.BitLen() - 62
	return math.Ldexp(toFloat(k.Quo(num.Pow2(shift))), shift)
}

func fromFloat(whole float64) num.Int {
	if math.Abs(whole) < 1<<62 {
		return num.Of(int64(whole))
	}
	fraction, exponent := math.Frexp(whole)
	return num.Of(int64(fraction * (1 << 53))).Mul(num.Pow2(exponent - 53))
}
