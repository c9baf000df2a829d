package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A template is a family of claims about some features of a loop's state. It
// keeps the strongest that fits all it has observed, and can weaken only a
// bounded number of times.
type template interface {
	observe(values []num.Int, first bool)
	claims(claims []term, b *logic.Builder, features []term) []term
}

// A ladder bounds one feature above and below by the nearest of some constants.
type ladder struct {
	feature  int
	rungs    []num.Int // rising
	min, max num.Int
}

func (t *ladder) observe(values []num.Int, first bool) {
	v := values[t.feature]
	if first {
		t.min, t.max = v, v
	}
	t.min, t.max = num.Min(t.min, v), num.Max(t.max, v)
}

func (t *ladder) claims(claims []term, b *logic.Builder, features []term) []term {
	below, exact := slices.BinarySearchFunc(t.rungs, t.min, num.Int.Cmp)
	if !exact {
		below--
	}
	if below >= 0 {
		claims = append(claims, b.Ge(features[t.feature], b.Const(t.rungs[below])))
	}
	if above, _ := slices.BinarySearchFunc(t.rungs, t.max, num.Int.Cmp); above < len(t.rungs) {
		claims = append(claims, b.Le(features[t.feature], b.Const(t.rungs[above])))
	}
	return claims
}

// A signSet is some of negative, zero and positive. A condition is zero or positive.
type signSet uint8

const (
	negative signSet = 1 << iota
	zero
	positive
	anySign = negative | zero | positive
)

// holds is whether the sign of t is in the set.
func (s signSet) holds(b *logic.Builder, t term) term {
	if t.IsBool() {
		return b.Ite(t, b.Bool(s&positive != 0), b.Bool(s&zero != 0))
	}
	switch s {
	case 0:
		return b.Bool(false)
	case negative:
		return b.Lt(t, b.Int(0))
	case zero:
		return b.Eq(t, b.Int(0))
	case positive:
		return b.Gt(t, b.Int(0))
	}
	return b.Not((anySign &^ s).holds(b, t))
}

// signs says which signs some features have, alone and, for the first paired of
// them, two at a time. That takes in every disjunction of two comparisons.
type signs struct {
	features []int
	changing []bool // whether each depends on the loop's state
	paired   int
	alone    []signSet
	together [][3]signSet // for each pair, the second's signs at each sign of the first
}

func (t *signs) observe(values []num.Int, first bool) {
	if first {
		t.alone, t.together = make([]signSet, len(t.features)), make([][3]signSet, t.paired*t.paired)
	}
	for i, feature := range t.features {
		sign := values[feature].Sign() + 1
		t.alone[i] |= 1 << sign
		for j := i + 1; j < t.paired; j++ {
			t.together[i*t.paired+j][sign] |= 1 << (values[t.features[j]].Sign() + 1)
		}
	}
}

func (t *signs) claims(claims []term, b *logic.Builder, features []term) []term {
	literals := make([][anySign + 1]term, len(t.features))
	literal := func(i int, set signSet) term {
		if literals[i][set] == nil {
			literals[i][set] = set.holds(b, features[t.features[i]])
		}
		return literals[i][set]
	}
	for i := range t.features {
		if t.changing[i] {
			claims = append(claims, literal(i, t.alone[i]))
		}
	}
	for i := range t.paired {
		for j := i + 1; j < t.paired; j++ {
			for sign, allowed := range t.together[i*t.paired+j] {
				// Anything else follows from what is claimed of each alone.
				if allowed != 0 && allowed != t.alone[j] && (t.changing[i] || t.changing[j]) {
					claims = append(claims, b.Or(literal(i, anySign&^(1<<sign)), literal(j, allowed)))
				}
			}
		}
	}
	return claims
}

// maxCoefficientBits keeps out the equalities that a few large states happen to
// satisfy. They are never invariants, and are hard to refute.
const maxCoefficientBits = 32

// A hull is the linear equalities among some features, as in Karr's analysis.
type hull struct {
	features []int
	changing int         // how many of the first features depend on the loop's state
	rows     [][]num.Int // a coefficient for each feature, then a constant; in echelon form
}

func (t *hull) observe(values []num.Int, first bool) {
	n := len(t.features)
	if first {
		for i, feature := range t.features {
			row := make([]num.Int, n+1)
			row[i], row[n] = num.Of(1), values[feature].Neg()
			t.rows = append(t.rows, row)
		}
		return
	}
	// Giving up the last row that fails keeps the others in echelon form.
	var given []num.Int
	var givenError num.Int
	for r := len(t.rows) - 1; r >= 0; r-- {
		row := t.rows[r]
		residue := row[n]
		for i, feature := range t.features {
			residue = residue.Add(row[i].Mul(values[feature]))
		}
		switch {
		case residue.IsZero():
		case given == nil:
			given, givenError = row, residue
			t.rows = slices.Delete(t.rows, r, r+1)
		default:
			cancel(row, givenError, given, residue)
		}
	}
}

// cancel sets row to scale*row - by*other, in lowest terms.
func cancel(row []num.Int, scale num.Int, other []num.Int, by num.Int) {
	var gcd num.Int
	for i := range row {
		row[i] = row[i].Mul(scale).Sub(other[i].Mul(by))
		gcd = num.GCD(gcd, row[i])
	}
	for i := range row {
		row[i] = row[i].Quo(gcd)
	}
}

func (t *hull) claims(claims []term, b *logic.Builder, features []term) []term {
	n := len(t.features)
	for _, row := range t.rows {
		large := slices.ContainsFunc(row[:n], func(c num.Int) bool { return c.BitLen() > maxCoefficientBits })
		if large || !slices.ContainsFunc(row[:t.changing], func(c num.Int) bool { return !c.IsZero() }) {
			continue
		}
		sum := b.Const(row[n])
		for i, feature := range t.features {
			sum = b.Add(sum, b.Scale(row[i], features[feature]))
		}
		claims = append(claims, b.Eq(sum, b.Int(0)))
	}
	return claims
}
