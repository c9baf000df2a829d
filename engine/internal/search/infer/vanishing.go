package infer

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// The polynomials that vanish on some points are found as by Möller and Buchberger ("The construction of
// multivariate polynomials with preassigned zeros"): take monomials in rising order, and see whether the
// values of each are a combination of those before it. The arithmetic is modulo a prime.
const (
	// Past maxStandard, fitting takes too long. With fewer than sparePoints to spare, anything would fit.
	maxStandard = 160
	sparePoints = 12
	maxFitBits  = 24
)

// fraction is the one with a small numerator and denominator that r stands for, if there is one (Wang's reconstruction).
func (r residue) fraction() (numerator, denominator int64, found bool) {
	r0, r1, t0, t1 := int64(prime), int64(r), int64(0), int64(1)
	for r1 >= 1<<maxFitBits {
		q := r0 / r1
		r0, r1, t0, t1 = r1, r0-q*r1, t1, t0-q*t1
	}
	if t1 < 0 {
		r1, t1 = -r1, -t1
	}
	return r1, t1, t1 < 1<<maxFitBits
}

// A powerProduct is a monomial: an exponent for each variable.
type powerProduct []int

func (m powerProduct) divides(n powerProduct) bool {
	for i := range m {
		if m[i] > n[i] {
			return false
		}
	}
	return true
}

// A summand is a coefficient times a monomial.
type summand struct {
	coef   num.Int
	powers powerProduct
}

// A column is the values of a monomial at every point.
type column struct {
	powers powerProduct
	weight int
	values []residue
}

// A quotientRing holds the monomials that no relation rewrites, and their values in echelon form.
type quotientRing struct {
	standard []powerProduct
	rows     [][]residue // values at each point, then the coefficient of each standard monomial in them
	pivots   []int
	steps    int
}

// vanishing lists polynomials that are 0 at all the points, lightest first, each with its greatest monomial first. Monomials are
// ordered by the weights of their variables, up to the given total, and then by the exponents of the earlier variables.
func vanishing(points [][]num.Int, weights []int, heaviest int) (relations [][]summand, steps int) {
	variables := make([][]residue, len(weights))
	for _, point := range points {
		for i, value := range point {
			variables[i] = append(variables[i], residueOf(value))
		}
	}
	var (
		f     quotientRing
		leads []powerProduct
	)
	queue := []column{{make(powerProduct, len(weights)), 0, slices.Repeat([]residue{1}, len(points))}}
	for len(queue) > 0 && len(f.standard) < min(maxStandard, len(points)-sparePoints) {
		next := queue[0]
		if queue = queue[1:]; slices.ContainsFunc(leads, func(lead powerProduct) bool { return lead.divides(next.powers) }) {
			continue
		}
		if combination := f.add(next); combination != nil {
			relation := f.relation(next.powers, combination)
			if relation == nil {
				break // the points are too much alike to tell any more
			}
			leads, relations = append(leads, next.powers), append(relations, relation)
			continue
		}
		for i, weight := range weights {
			multiple := column{powers: slices.Clone(next.powers), weight: next.weight + weight}
			multiple.powers[i]++
			at, queued := slices.BinarySearchFunc(queue, multiple, func(a, b column) int { return cmp.Or(a.weight-b.weight, slices.Compare(a.powers, b.powers)) })
			if !queued && multiple.weight <= heaviest {
				multiple.values = make([]residue, len(points))
				for n, value := range next.values {
					multiple.values[n] = value.times(variables[i][n])
				}
				queue = slices.Insert(queue, at, multiple)
			}
		}
	}
	return relations, f.steps
}

// add makes c standard, unless some multiples of the standard monomials cancel it. Then it gives those.
func (f *quotientRing) add(c column) (combination []residue) {
	n := len(c.values)
	row := slices.Concat(c.values, make([]residue, len(f.standard)), []residue{1})
	for i, earlier := range f.rows {
		if factor := row[f.pivots[i]]; factor != 0 {
			for j, value := range earlier {
				row[j] = row[j].plus((prime - factor).times(value))
			}
			f.steps += 1 + len(earlier)/16
		}
	}
	pivot := slices.IndexFunc(row, func(value residue) bool { return value != 0 })
	if pivot >= n {
		return row[n : len(row)-1]
	}
	scale := row[pivot].inverse()
	for j := range row {
		row[j] = row[j].times(scale)
	}
	f.standard, f.rows, f.pivots = append(f.standard, c.powers), append(f.rows, row), append(f.pivots, pivot)
	return nil
}

// relation is lead plus a combination of the standard monomials, with whole coefficients. It is nil unless they are small.
func (f *quotientRing) relation(lead powerProduct, combination []residue) []summand {
	sum := []summand{{num.Of(1), lead}}
	for i, coef := range slices.Backward(combination) {
		if coef == 0 {
			continue
		}
		numerator, denominator, found := coef.times(residueOf(sum[0].coef)).fraction()
		if !found || sum[0].coef.BitLen() > maxFitBits {
			return nil
		}
		for j := range sum {
			sum[j].coef = sum[j].coef.Mul(num.Of(denominator))
		}
		sum = append(sum, summand{num.Of(numerator), f.standard[i]})
	}
	return sum
}
