package narrow

import "math/bits"

// levels is a set of decisions, by their levels, which count from 1.
type levels [6]uint64

const maxLevel = 64*len(levels{}) - 1

func upTo(last int) (all levels) {
	for level := 1; level <= last; level++ {
		all.add(level)
	}
	return all
}

func (l *levels) add(level int)    { l[level/64] |= 1 << (level % 64) }
func (l *levels) remove(level int) { l[level/64] &^= 1 << (level % 64) }

func (l *levels) include(other *levels) {
	for i := range l {
		l[i] |= other[i]
	}
}

// last is the highest level, or 0.
func (l *levels) last() int {
	for i := len(l) - 1; i >= 0; i-- {
		if l[i] != 0 {
			return 64*i + bits.Len64(l[i]) - 1
		}
	}
	return 0
}
