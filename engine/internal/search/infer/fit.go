package infer

import (
	"math/bits"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A fit looks for the simplest polynomial that one of its targets equals in all the states observed, as in Nguyen, Kapur, Weimer and
// Forrest's DIG. It adds monomials in rising order until a target lies in their span. It works modulo a prime, so that numbers stay small.
type fit struct {
	b                      *logic.Builder
	targets, sizes, values []term
	rows                   [][]residue // the values of all three, in each different state
	basis                  []pivot
	monomials              []monomial // one for each pivot
	work                   int
}

// A monomial is a product of sizes, none later than last, and perhaps of one value.
type monomial struct {
	term         term
	column       []residue
	weight, last int
	degree       int // in the sizes
}

// A pivot is a column with a 1 in a row where the later ones have 0, followed by how it is made of the monomials.
type pivot struct {
	row    int
	vector []residue
}

const (
	maxFitRows   = 192
	maxMonomials = 72
	maxWeight    = 5
	valueWeight  = 3 // a size weighs 1
	spareRows    = 4 // that must agree with an equation, beyond those that determine it
)

func newFit(b *logic.Builder, targets, sizes, values []term) *fit {
	return &fit{b: b, targets: targets, sizes: sizes, values: values}
}

// observe takes in the state that e has, if it is new.
func (f *fit) observe(e *eval.Evaluator) {
	if len(f.rows) == maxFitRows {
		return
	}
	var row []residue
	for _, t := range slices.Concat(f.targets, f.sizes, f.values) {
		value, defined := e.Eval(t)
		if !defined {
			return
		}
		row = append(row, residueOf(value))
	}
	if !slices.ContainsFunc(f.rows, func(other []residue) bool { return slices.Equal(row, other) }) {
		f.rows = append(f.rows, row)
	}
}

func (f *fit) column(i int) []residue {
	column := make([]residue, len(f.rows))
	for n, row := range f.rows {
		column[n] = row[i]
	}
	return column
}

// equation is the first that it finds, or nil.
func (f *fit) equation(payer *prove.Prover) term {
	defer func() { payer.Charge(f.work / 8) }()
	rests := make([][]residue, len(f.targets))
	for i := range rests {
		rests[i] = append(f.column(i), make([]residue, maxMonomials)...)
	}
	for m := range f.rising {
		if len(f.basis) == maxMonomials || len(f.basis)+spareRows >= len(f.rows) {
			break
		}
		if !f.extend(m) {
			continue
		}
		for i, rest := range rests {
			if f.eliminate(rest, f.basis[len(f.basis)-1]); f.firstRow(rest) < 0 {
				return f.spell(f.targets[i], rest[len(f.rows):])
			}
		}
	}
	return nil
}

// rising yields the monomials by weight. It leaves out the multiples of one that earlier ones came to, which would add nothing.
func (f *fit) rising(yield func(monomial) bool) {
	const maxDegree = 4
	if !yield(monomial{term: f.b.Int(1), column: slices.Repeat([]residue{1}, len(f.rows)), last: len(f.sizes) - 1}) {
		return
	}
	for weight := 1; weight <= maxWeight; weight++ {
		for _, m := range f.monomials {
			for i := 0; i <= m.last && m.weight == weight-1 && m.degree < maxDegree; i++ {
				column := f.column(len(f.targets) + i)
				for n := range column {
					column[n] = column[n].times(m.column[n])
				}
				if !yield(monomial{f.b.Mul(m.term, f.sizes[i]), column, weight, i, m.degree + 1}) {
					return
				}
			}
		}
		for i := 0; i < len(f.values) && weight == valueWeight; i++ {
			if !yield(monomial{f.values[i], f.column(len(f.targets) + len(f.sizes) + i), weight, len(f.sizes) - 1, 0}) {
				return
			}
		}
	}
}

// extend adds a monomial, unless it is a sum of those before it.
func (f *fit) extend(m monomial) bool {
	vector := slices.Concat(m.column, make([]residue, maxMonomials))
	vector[len(f.rows)+len(f.basis)] = 1
	for _, p := range f.basis {
		f.eliminate(vector, p)
	}
	row := f.firstRow(vector)
	if row < 0 {
		return false
	}
	scale := vector[row].inverse()
	for i := range vector {
		vector[i] = vector[i].times(scale)
	}
	f.basis, f.monomials = append(f.basis, pivot{row, vector}), append(f.monomials, m)
	return true
}

func (f *fit) firstRow(vector []residue) int {
	return slices.IndexFunc(vector[:len(f.rows)], func(r residue) bool { return r != 0 })
}

func (f *fit) eliminate(vector []residue, p pivot) {
	if vector[p.row] == 0 {
		return
	}
	f.work += len(vector)
	factor := prime - vector[p.row]
	for i, r := range p.vector {
		if r != 0 {
			vector[i] = vector[i].plus(factor.times(r))
		}
	}
}

// spell is the equation that the target and some multiples of the monomials add up to zero. Sums of
// powers have small denominators, and an equation that needs others is a coincidence.
func (f *fit) spell(target term, multiples []residue) term {
	for _, denominator := range []int64{1, 2, 3, 4, 6, 8, 12, 24} {
		sum, small := f.b.Scale(num.Of(denominator), target), true
		for i, m := range f.monomials {
			coefficient := multiples[i].times(residue(denominator)).nearest()
			if small = coefficient.BitLen() <= maxCoefficientBits; !small {
				break
			}
			sum = f.b.Add(sum, f.b.Scale(coefficient, m.term))
		}
		if small {
			return f.b.Eq(sum, f.b.Int(0))
		}
	}
	return nil
}

// A residue is a number modulo the prime.
type residue uint64

const prime residue = 1<<61 - 1

func residueOf(n num.Int) residue {
	rest, _ := n.Rem(num.Of(int64(prime))).Int64()
	return residue(rest+int64(prime)) % prime
}

// nearest is the number nearest to zero that r stands for.
func (r residue) nearest() num.Int {
	if r > prime/2 {
		return num.Of(int64(r) - int64(prime))
	}
	return num.Of(int64(r))
}

func (r residue) plus(s residue) residue {
	if r += s; r >= prime {
		r -= prime
	}
	return r
}

func (r residue) times(s residue) residue {
	hi, lo := bits.Mul64(uint64(r), uint64(s))
	return residue(hi<<3 | lo>>61).plus(residue(lo) & prime)
}

// inverse is r to the power of prime - 2, by Fermat's little theorem.
func (r residue) inverse() residue {
	result := residue(1)
	for exponent := prime - 2; exponent > 0; exponent, r = exponent/2, r.times(r) {
		if exponent%2 == 1 {
			result = result.times(r)
		}
	}
	return result
}
