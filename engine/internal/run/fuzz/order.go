package fuzz

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Simpler reports whether a comes before b in the order that counterexamples are
// reported by. The first argument that differs decides, and then the tape.
//
//	integers         smaller magnitudes, and n before -n
//	floats           fewer decimal places, then as integers; then Inf, -Inf and NaN
//	lists, strings   shorter, then by the first element that differs
//	sums             earlier variants, and false before true
//	recursive types  fewer nodes, then as above
//	arrays           one of its own before one that is reached twice
func (fz *Fuzzer) Simpler(a, b Input) bool { return fz.simpler(fz.planOf(a), fz.planOf(b)) }

// simpler is Simpler for plans.
func (fz *Fuzzer) simpler(a, b Input) bool {
	if order := fz.compareArgs(a.Args, b.Args); order != 0 {
		return order < 0
	}
	if len(a.Tape) != len(b.Tape) {
		return len(a.Tape) < len(b.Tape)
	}
	for i, event := range a.Tape {
		if event.Kind != b.Tape[i].Kind {
			return event.Kind < b.Tape[i].Kind
		}
		if event.Kind == core.EffectForeign {
			continue // it follows from what came before
		}
		if other := b.Tape[i]; event.Kind == core.EffectAny && !core.SameType(event.Type, other.Type) {
			return event.Subject < other.Subject
		}
		if order := fz.types.compare(fz.types.shape(cmp.Or(event.Type, b.Tape[i].Type)), event.Value, b.Tape[i].Value, true); order != 0 {
			return order < 0
		}
	}
	return false
}

func (fz *Fuzzer) compareArgs(a, b []value.Value) int {
	for i, t := range fz.params {
		if order := fz.types.compare(t, a[i], b[i], true); order != 0 {
			return order
		}
	}
	return 0
}

// compare orders two values of t. Nodes are counted only at the outermost
// recursive type, which keeps it linear.
func (ts *types) compare(t *core.Type, a, b value.Value, outermost bool) int {
	switch {
	case a == b:
		return 0
	case isInteger(t):
		x, y := signedOf(t, a), signedOf(t, b)
		return cmp.Or(cmp.Compare(x.size, y.size), cmp.Compare(b.N, a.N))
	case t.Kind == core.KindFloat:
		x, y := floatRank(t, a.Float()), floatRank(t, b.Float())
		return slices.Compare(x[:], y[:])
	case t.Kind == core.KindString:
		return cmp.Or(compareText(t.Decode(a), t.Decode(b)), strings.Compare(a.Text(), b.Text()))
	}
	order := 0
	if outermost && ts.recursive(t) {
		order, outermost = cmp.Compare(ts.countNodes(t, a), ts.countNodes(t, b)), false
	}
	// The size of N puts the constant functions before the projections, and arrays before aliases.
	order = cmp.Or(order, cmp.Compare(max(a.N, -a.N), max(b.N, -b.N)), cmp.Compare(a.N, b.N), cmp.Compare(len(a.Items()), len(b.Items())))
	ts.guard.Enter()
	for i := 0; order == 0 && i < len(a.Items()) && partType(t, a, i) != nil; i++ {
		order = ts.compare(partType(t, a, i), a.Items()[i], b.Items()[i], outermost)
	}
	ts.guard.Leave()
	return order
}

// countNodes counts the parts of v that are of a recursive type.
func (ts *types) countNodes(t *core.Type, v value.Value) int {
	count := 0
	if ts.recursive(t) {
		count++
	}
	ts.guard.Enter()
	for i, item := range v.Items() {
		if part := partType(t, v, i); part != nil {
			count += ts.countNodes(part, item)
		}
	}
	ts.guard.Leave()
	return count
}

// hugeFloat is the size from which whole floats are ranked by their digits
// first, so that 1e16 comes before 9007199254740992.0.
const hugeFloat = 1e15

// floatRank is a key that sorts floats from the simplest.
func floatRank(t *core.Type, f float64) [4]int64 {
	size, sign := value.Ordinal(math.Abs(f)), int64(math.Float64bits(f)>>63)
	switch {
	case math.IsNaN(f):
		return [4]int64{math.MaxInt64, 1}
	case math.IsInf(f, 0):
		return [4]int64{math.MaxInt64, 0, 0, sign}
	case f == math.Trunc(f) && math.Abs(f) < hugeFloat:
		return [4]int64{0, 0, size, sign}
	}
	digits, exponent := toDecimal(t, f)
	if exponent >= 0 {
		return [4]int64{0, int64(decimalLength(digits)), size, sign}
	}
	return [4]int64{int64(-exponent), 0, size, sign}
}

// plainLetters are the characters that come first, in order. The rest follow by code point.
const plainLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !#%&'()*+,-./:;<=>?@[]^_`|~${}\"\\\n\té"

func letterRank(r rune) int {
	if i := strings.IndexRune(plainLetters, r); i >= 0 {
		return i
	}
	return len(plainLetters) + int(r)
}

// compareText measures in bytes, so that plain letters come before fewer wide ones.
func compareText(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return slices.CompareFunc([]rune(a), []rune(b), func(x, y rune) int { return cmp.Compare(letterRank(x), letterRank(y)) })
}

// natural orders values as a program would sort them. A record goes by its first field.
func (ts *types) natural(t *core.Type, a, b value.Value) int {
	for t.Kind == core.KindRecord && len(t.Fields) > 0 {
		t, a, b = t.Fields[0].Type, a.Items()[0], b.Items()[0]
	}
	switch {
	case isInteger(t) && width(t).Signed:
		return cmp.Compare(a.N, b.N)
	case t.Kind == core.KindFloat:
		return cmp.Compare(a.Float(), b.Float())
	case t.Kind == core.KindString:
		return strings.Compare(a.Text(), b.Text())
	}
	return ts.compare(t, a, b, false)
}
