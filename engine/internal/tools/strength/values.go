package strength

import "math"

// A valueSet is some integers, as the ranges from each even entry to the next, both included. They are in order and don't touch.
type valueSet []int64

var allValues = valueSet{math.MinInt64, math.MaxInt64}

func (s valueSet) not() (rest valueSet) {
	from := int64(math.MinInt64)
	for i := 0; i < len(s); i += 2 {
		if s[i] > from {
			rest = append(rest, from, s[i]-1)
		}
		if s[i+1] == math.MaxInt64 {
			return rest
		}
		from = s[i+1] + 1
	}
	return append(rest, from, math.MaxInt64)
}

func (s valueSet) and(t valueSet) (both valueSet) {
	for len(s) > 0 && len(t) > 0 {
		if lo, hi := max(s[0], t[0]), min(s[1], t[1]); lo <= hi {
			both = append(both, lo, hi)
		}
		if s[1] < t[1] {
			s = s[2:]
		} else {
			t = t[2:]
		}
	}
	return both
}

func (s valueSet) or(t valueSet) valueSet { return s.not().and(t.not()).not() }

func (s valueSet) meets(t valueSet) bool { return len(s.and(t)) > 0 }

func (s valueSet) without(t valueSet) valueSet {
	if !s.meets(t) {
		return s
	}
	return s.and(t.not())
}
