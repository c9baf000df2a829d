package fuzz

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// An offer tries a value in some place, and reports whether it made the best case better.
type offer func(value.Value) bool

func (s *shrinker) offerAt(tr *tree, i int) offer {
	p := tr.path(i)
	return func(v value.Value) bool { return s.try(s.fz.set(tr.in, p, v)) }
}

// first offers the values in turn, until one is taken.
func (try offer) first(values []value.Value) bool { return slices.ContainsFunc(values, try) }

// descend looks for the least size below known that works. It doubles up from
// zero before it bisects: small inputs are cheap to run, and the likeliest.
func descend(known uint64, works func(size uint64) bool) {
	var lo uint64 // all that was tried below lo didn't work
	for size := uint64(0); size < known; size = max(1, 2*size) {
		if works(size) {
			known = size
			break
		}
		if lo = size + 1; size > math.MaxInt64 {
			break
		}
	}
	for lo < known {
		if middle := lo + (known-lo)/2; works(middle) {
			known = middle
		} else {
			lo = middle + 1
		}
	}
}

// lower simplifies a scalar by itself, or puts a list's simpler elements first.
func (s *shrinker) lower(tr *tree, i int) {
	if n := tr.nodes[i]; isList(n.t) {
		sorted := slices.Clone(n.v.Items())
		slices.SortStableFunc(sorted, func(a, b value.Value) int { return s.fz.types.compare(n.t.Elem, a, b, true) })
		if !slices.Equal(sorted, n.v.Items()) {
			s.try(tr.with(i, value.Of(sorted...)))
		}
	} else {
		s.lowerScalar(n.t, n.v, s.offerAt(tr, i))
	}
}

func (s *shrinker) lowerScalar(t *core.Type, v value.Value, try offer) {
	switch {
	case isInteger(t):
		lowerInteger(t, signedOf(t, v), try)
	case t.Kind == core.KindFloat:
		s.lowerFloat(t, v.Float(), try)
	case t.Kind == core.KindString:
		s.lowerText(t, t.Decode(v), try)
	}
}

func (try offer) integer(t *core.Type, n signed) bool {
	v, fits := n.in(t)
	return fits && try(v)
}

func lowerInteger(t *core.Type, n signed, try offer) {
	if n.size == 0 || t.Kind == core.KindOpaque && n.size > math.MaxUint32 && try.first(opaqueFloats[:1]) {
		return
	}
	// The other sign is worth a search only if it works at the first size that would be simpler.
	opposite := signed{n.size - 1, true}
	if n.negative {
		opposite = signed{min(n.size, width(t).Max()), false}
	}
	if try.integer(t, opposite) {
		n = opposite
	}
	descend(n.size, func(size uint64) bool { return try.integer(t, signed{size, n.negative}) })
}

// marks is Fuzzer.boundaries, simplest first.
func (s *shrinker) marks(t *core.Type) []value.Value {
	marks, known := s.boundaries[t]
	if !known {
		marks = s.fz.boundaries(t)
		slices.SortStableFunc(marks, func(a, b value.Value) int { return s.fz.types.compare(t, a, b, true) })
		s.boundaries[t] = marks
	}
	return marks
}

// tryMarks offers the boundaries that are simpler than v, until one is taken.
func (s *shrinker) tryMarks(t *core.Type, v value.Value, try offer) bool {
	for _, mark := range s.marks(t) {
		if s.fz.types.compare(t, mark, v, true) >= 0 {
			break
		}
		if try(mark) {
			return true
		}
	}
	return false
}

// sweep looks for what bisection misses, where failing values lie apart: it counts
// up from the simplest, tries the program's constants, and steps down by each of them.
func (s *shrinker) sweep(tr *tree, i int) {
	n, try := tr.nodes[i], s.offerAt(tr, i)
	if isInteger(n.t) {
		const fewest, huge = 32, 1 << 24
		counted := max(2048/len(tr.nodes), fewest)
		if s.brief && signedOf(n.t, n.v).size > huge {
			counted = fewest
		}
		for small := range s.fz.bounds(scalarAt(tr.path(i), n.t)).simplestFirst(counted) {
			if s.fz.types.compare(n.t, value.Int(small), n.v, true) >= 0 || try(value.Int(small)) {
				return
			}
		}
	}
	if !s.tryMarks(n.t, n.v, try) && isInteger(n.t) {
		s.stride(n.t, signedOf(n.t, n.v), try)
	}
}

// stride lowers n by multiples of a number, which keeps its remainder.
func (s *shrinker) stride(t *core.Type, n signed, try offer) {
	const mostFactors = 8
	factors := []uint64{2, 10}
	for _, c := range s.fz.constants.ints {
		if c > 2 && len(factors) < mostFactors {
			factors = addOnce(factors, uint64(c))
		}
	}
	strides := slices.Clone(factors)
	for i, a := range factors {
		for _, b := range factors[:i] {
			strides = addOnce(strides, max(a*b, 2))
		}
	}
	for _, stride := range strides {
		rest, count := n.size%stride, n.size/stride
		works := func(k uint64) bool { return try.integer(t, signed{rest + k*stride, n.negative}) }
		if count > 0 && (works(0) || works(count-1) || works(count/2)) {
			descend(count-1, works)
			return
		}
	}
}

// lowerFloat looks for fewer decimal places, and then for the least size with that many.
func (s *shrinker) lowerFloat(t *core.Type, f float64, try offer) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		s.tryMarks(t, value.Float(f), try)
		return
	}
	if math.Signbit(f) && try(value.Float(-f)) || f == 0 {
		return
	}
	improved := false
	decimal := func(digits uint64, exponent int) bool {
		taken := try(floatValue(t, math.Copysign(fromDecimal(digits, exponent), f)))
		improved = improved || taken
		return taken
	}
	digits, exponent := toDecimal(t, f)
	leading := exponent + decimalLength(digits) - 1 // the power of ten of the first digit
	if math.Abs(f) >= hugeFloat {
		descend(uint64(leading+1), func(power uint64) bool { return decimal(1, int(power)) })
	} else if leading < 0 {
		descend(uint64(1-leading), func(places uint64) bool { return decimal(1, -int(places)) })
	}
	first, last := min(leading, 0), min(exponent, 0)
	if math.Abs(f) >= hugeFloat {
		first, last = leading, exponent
	}
	for unit := first; unit >= last && !improved; unit-- {
		units := shifted(digits, exponent-unit)
		works := func(count uint64) bool { return decimal(count, unit) }
		if works(units) || works(units+1) || unit == first || unit == last {
			descend(units, works)
		}
	}
}

// lowerText puts plainer letters in place of the present ones.
func (s *shrinker) lowerText(t *core.Type, text string, try offer) {
	if plain := strings.Repeat("a", len(text)); text == plain || try(t.Encode(plain)) {
		return
	}
	if try(t.Encode(strings.ToLower(text))) || lowerNumerals(t, text, try) {
		return
	}
	letters := []rune(text)
	for i := 0; i < len(letters) && !s.spent(); i++ {
		for _, plainer := range plainerThan(letters[i]) {
			if try(t.Encode(string(letters[:i]) + plainer + string(letters[i+1:]))) {
				letters[i], _ = utf8.DecodeRuneInString(plainer)
				if len(plainer) > utf8.RuneLen(letters[i]) {
					return // the positions have moved
				}
				break
			}
		}
	}
}

// lowerNumerals lowers the first number written in text that can be.
func lowerNumerals(t *core.Type, text string, try offer) (lowered bool) {
	parts := tokens(text)
	for i, part := range parts {
		if n, err := strconv.ParseUint(part, 10, 64); err == nil && !lowered {
			descend(n, func(smaller uint64) bool {
				before, after := strings.Join(parts[:i], ""), strings.Join(parts[i+1:], "")
				works := try(t.Encode(before+strconv.FormatUint(smaller, 10)+after)) || try(t.Encode(before+sameWidth(part, int64(smaller))+after))
				lowered = lowered || works
				return works
			})
		}
	}
	return lowered
}

// plainerThan lists what may stand in for r: the first few of each class of
// letters, and for a wide one, as many plain ones as it has bytes.
func plainerThan(r rune) []string {
	var plainer []string
	for _, letter := range "abcAB012 é" {
		if letterRank(letter) < letterRank(r) {
			plainer = append(plainer, string(letter))
		}
	}
	for size := 2; size <= utf8.RuneLen(r); size++ {
		plainer = append(plainer, strings.Repeat("a", size))
	}
	return plainer
}
