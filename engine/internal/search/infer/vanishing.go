package infer

import (
	"cmp"
	"iter"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// The polynomials that vanish on some points are found as by Möller and Buchberger ("The construction of
// multivariate polynomials with preassigned zeros"): take monomials in rising order, and see whether the
// values of each are a combination of those before it. The arithmetic is modulo a prime, so that numbers stay small.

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

// A relation is a polynomial that is 0, with its greatest monomial first.
type relation []summand

// of is the polynomial at some variables.
func (r relation) of(b *logic.Builder, variables []term) term {
	sum := b.Int(0)
	for _, part := range r {
		product := b.Int(1)
		for i, power := range slices.Backward(part.powers) {
			for range power {
				product = b.Mul(product, variables[i])
			}
		}
		sum = b.Add(sum, b.Scale(part.coef, product))
	}
	return sum
}

// A monomialOrder ranks monomials by the weights of their variables, and then by the exponents of the earlier variables.
type monomialOrder struct {
	weights          []int
	heaviest, degree int // the greatest of any monomial
}

// A column is the values of a monomial at every point.
type column struct {
	powers         powerProduct
	weight, degree int
	values         []residue
}

// A quotientRing holds the monomials that no relation rewrites, and their values in echelon form.
type quotientRing struct {
	variables [][]residue // the values of each at every point
	points    int
	standard  []powerProduct
	rows      [][]residue // values at each point, then the coefficient of each standard monomial in them
	pivots    []int
	steps     int
}

func newQuotientRing(points [][]num.Int, variables int) *quotientRing {
	f := &quotientRing{variables: make([][]residue, variables), points: len(points)}
	for _, point := range points {
		for i, value := range point {
			f.variables[i] = append(f.variables[i], residueOf(value))
		}
	}
	return f
}

// vanishing lists polynomials that are 0 at all the points, lightest first.
func vanishing(points [][]num.Int, weights []int, heaviest int) (relations []relation, steps int) {
	// Past mostStandard, fitting takes too long. With fewer than sparePoints to spare, anything would fit.
	const mostStandard, sparePoints = 160, 12
	f := newQuotientRing(points, len(weights))
	for lead, combination := range f.rise(monomialOrder{weights, heaviest, heaviest}, min(mostStandard, len(points)-sparePoints)) {
		if combination == nil {
			continue
		}
		r := f.relation(lead, combination)
		if r == nil {
			break // the points are too much alike to tell any more
		}
		relations = append(relations, r)
	}
	return relations, f.steps
}

// rise takes in monomials until most are standard. It yields each with the combination of standard ones that cancels
// it, or with nil if it is now standard itself. It leaves out the multiples of one that is cancelled.
func (f *quotientRing) rise(order monomialOrder, most int) iter.Seq2[powerProduct, []residue] {
	return func(yield func(powerProduct, []residue) bool) {
		var leads []powerProduct
		queue := []column{{powers: make(powerProduct, len(f.variables)), values: slices.Repeat([]residue{1}, f.points)}}
		for len(queue) > 0 && len(f.standard) < most {
			next := queue[0]
			if queue = queue[1:]; slices.ContainsFunc(leads, func(lead powerProduct) bool { return lead.divides(next.powers) }) {
				continue
			}
			combination := f.add(next)
			if !yield(next.powers, combination) {
				return
			}
			if combination != nil {
				leads = append(leads, next.powers)
			} else if next.degree < order.degree {
				queue = f.enqueueMultiples(queue, next, order)
			}
		}
	}
}

func (f *quotientRing) enqueueMultiples(queue []column, c column, order monomialOrder) []column {
	for i, weight := range order.weights {
		if c.weight+weight > order.heaviest {
			continue
		}
		multiple := column{powers: slices.Clone(c.powers), weight: c.weight + weight, degree: c.degree + 1}
		multiple.powers[i]++
		at, queued := slices.BinarySearchFunc(queue, multiple, func(a, b column) int { return cmp.Or(a.weight-b.weight, slices.Compare(a.powers, b.powers)) })
		if !queued {
			multiple.values = make([]residue, f.points)
			for n, value := range c.values {
				multiple.values[n] = value.times(f.variables[i][n])
			}
			queue = slices.Insert(queue, at, multiple)
		}
	}
	return queue
}

// add makes c standard, unless some multiples of the standard monomials cancel it. Then it gives those.
func (f *quotientRing) add(c column) (combination []residue) {
	row := slices.Concat(c.values, make([]residue, len(f.standard)), []residue{1})
	for i := range f.rows {
		f.eliminate(row, i)
	}
	pivot := slices.IndexFunc(row, residue.isNonzero)
	if pivot >= f.points {
		return row[f.points : len(row)-1]
	}
	scale := row[pivot].inverse()
	for j := range row {
		row[j] = row[j].times(scale)
	}
	f.standard, f.rows, f.pivots = append(f.standard, c.powers), append(f.rows, row), append(f.pivots, pivot)
	return nil
}

// eliminate clears the entry of row at pivot i.
func (f *quotientRing) eliminate(row []residue, i int) {
	if factor := row[f.pivots[i]]; factor != 0 {
		for j, value := range f.rows[i] {
			row[j] = row[j].plus((prime - factor).times(value))
		}
		f.steps += 1 + len(f.rows[i])/16
	}
}

// relation is lead plus a combination of the standard monomials, with whole coefficients. It is nil unless they are small.
func (f *quotientRing) relation(lead powerProduct, combination []residue) relation {
	sum := relation{{num.Of(1), lead}}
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
