package infer

import (
	"math/bits"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Quantified candidates are a claim about position k, over a stretch between two bounds. Each claim
// is tried at each position of each sample, and is proposed over the longest stretches where it held.

// maxPosition is past the last position that is tried.
const maxPosition = 12

// positions is a set of them, as a bit for each.
type positions uint16

// A stretch is the positions from lo up to hi, and which those are in each sample.
type stretch struct {
	lo, hi term
	covers []positions
}

func (s stretch) within(sets []positions) bool {
	for i, covered := range s.covers {
		if covered&^sets[i] != 0 {
			return false
		}
	}
	return true
}

func (s stretch) meets(sets []positions) bool {
	for i, covered := range s.covers {
		if covered&sets[i] == 0 {
			return false
		}
	}
	return true
}

func (p *proposer) quantified() {
	if len(p.lists) == 0 {
		return
	}
	b, k := p.b, p.c.Unknown("k", logic.Int)
	scope := &scope{allowed: func(t term) bool { return t == k || p.loop.Allows(t) }, isState: func(t term) bool { return t == k }}
	claims := filter(slices.Concat(p.fromGoals(k), p.fromWrites(k), p.fromTests(k), p.fromOrder(k)), 4*maxCandidates, scope.changing)
	stretches, holds := p.stretches(), p.tryAt(k, claims)
	over := func(s stretch, claim term) term {
		return b.Forall([]term{k}, b.Implies(b.And(b.Le(s.lo, k), b.Lt(k, s.hi)), claim))
	}
	var kept []int
	for i, claim := range claims {
		var longest []stretch
		for _, s := range stretches {
			if s.within(holds[i]) && !slices.ContainsFunc(longest, func(other stretch) bool { return s.within(other.covers) }) {
				longest = append(slices.DeleteFunc(longest, func(other stretch) bool { return other.within(s.covers) }), s)
			}
		}
		// A comparison that an equation has just said more of adds nothing.
		repeats := slices.ContainsFunc(kept, func(j int) bool { return slices.Equal(holds[j], holds[i]) && isWeaker(b, claim, claims[j]) })
		for _, s := range longest {
			if q := over(s, claim); !repeats && p.scope.changing(q) {
				p.proposed, kept = append(p.proposed, q), append(kept, i)
			}
		}
		if claim.Op == logic.OpZero && p.scope.usage(claim)&usesState != 0 && p.asksForWitness() {
			if at := slices.IndexFunc(stretches, func(s stretch) bool { return s.meets(holds[i]) }); at >= 0 {
				p.proposed = append(p.proposed, b.Not(over(stretches[at], b.Not(claim))))
			}
		}
	}
	p.permutations()
}

func isWeaker(b *logic.Builder, claim, equation term) bool {
	if equation.Op != logic.OpZero {
		return false
	}
	zero := b.Int(0)
	return claim == b.Ge(equation.Args[0], zero) || claim == b.Le(equation.Args[0], zero)
}

// asksForWitness reports whether some goal is that something exists.
func (p *proposer) asksForWitness() bool {
	return slices.ContainsFunc(p.c.Failures, func(goal vcgen.Goal) bool {
		return logic.Any(goal.Bad, func(t term) bool {
			isForall := func(t term) bool { return t.Op == logic.OpForall }
			return t == goal.Bad && isForall(t) || t.Op == logic.OpNot && t != goal.Bad && isForall(t.Args[0]) || t.Op == logic.OpAnd && slices.ContainsFunc(t.Args, isForall)
		})
	})
}

// tryAt gives, for each claim and each sample, the positions at which the claim is true and reads only elements that exist.
func (p *proposer) tryAt(k term, claims []term) [][]positions {
	holds, guarded := make([][]positions, len(claims)), make([]term, len(claims))
	for i, claim := range claims {
		conds := []term{claim}
		walk([]term{claim}, func(t term) {
			if t.Op == logic.OpAt && t.Closed() && claim.Op != logic.OpOr && mentions(t.Args[1], k) {
				conds = append(conds, p.b.Inside(t.Args[0], p.b.Ite(p.b.Lt(t.Args[1], p.b.Int(0)), k, t.Args[1])))
			}
		})
		holds[i], guarded[i] = make([]positions, len(p.samples[p.loop])), p.b.And(conds...)
	}
	p.each(p.loop, func(n int) {
		for at := range int64(maxPosition) {
			p.bind(k, num.Of(at))
			for i, claim := range guarded {
				if value, defined := p.e.Eval(claim); defined && !value.IsZero() {
					holds[i][n] |= 1 << at
				}
			}
		}
	})
	return holds
}

// stretches lists those between any two bounds that are positions in every sample, and aren't always empty. The shortest come first.
func (p *proposer) stretches() (stretches []stretch) {
	b, one := p.b, p.b.Int(1)
	bounds := []term{b.Int(0)}
	for _, c := range p.counters {
		bounds = append(bounds, c.Term, b.Add(c.Term, one), c.Entry, b.Add(c.Entry, one))
	}
	for _, n := range slices.Concat(p.numbers[len(p.counters):], quantities(p.c.Generator, p.loop.Context)) {
		bounds = append(bounds, n, b.Add(n, one))
	}
	for _, l := range p.lists {
		bounds = append(bounds, b.Length(l.now))
	}
	bounds = filter(append(bounds, one), 40, p.scope.allows)
	values := make([][]int64, len(bounds))
	p.each(p.loop, func(n int) {
		for i, bound := range bounds {
			value, defined := p.e.Eval(bound)
			if at, small := value.Int64(); defined && small && at >= -1 && at <= maxPosition && len(values[i]) == n {
				values[i] = append(values[i], max(at, 0))
			}
		}
	})
	for i, lo := range values {
		for j, hi := range values {
			s, filled := stretch{bounds[i], bounds[j], make([]positions, len(p.samples[p.loop]))}, 0
			for n := 0; n < len(s.covers) && len(lo) == len(s.covers) && len(hi) == len(s.covers); n++ {
				if lo[n] < hi[n] {
					s.covers[n], filled = 1<<hi[n]-1<<lo[n], filled+1
				}
			}
			if filled > len(s.covers)/8 {
				stretches = append(stretches, s)
			}
		}
	}
	slices.SortStableFunc(stretches, func(a, b stretch) int { return a.size() - b.size() })
	return stretches
}

func (s stretch) size() (size int) {
	for _, covered := range s.covers {
		size += bits.OnesCount16(uint16(covered))
	}
	return size
}

// fromGoals gives the bodies of the quantifiers that are to be shown, and what later loops check at their own counters.
func (p *proposer) fromGoals(k term) (claims []term) {
	for _, goal := range p.goals() {
		var later []term
		walk([]term{goal}, func(t term) {
			if t.Op == logic.OpForall && t.Closed() && len(t.Args) == 2 && t.Args[1].Sort == logic.Int {
				claims = append(claims, p.withoutRange(p.b.Instantiate(t, k), k))
			} else if t.IsUnknown() && t.IsInt() && !p.loop.Allows(t) {
				later = append(later, t)
			}
		})
		if len(later) == 1 && logic.Any(goal, func(t term) bool { return t.Op == logic.OpAt }) {
			claims = append(claims, p.b.Substitute([]term{goal}, map[term]term{later[0]: k})...)
		}
	}
	return claims
}

// withoutRange is the body of a quantifier, without the bounds on its variable.
func (p *proposer) withoutRange(body, k term) term {
	if body.Op != logic.OpOr {
		return body
	}
	isBound := func(t term) bool {
		return mentions(t, k) && !logic.Any(t, func(part term) bool {
			return part.Op == logic.OpAt || part.Op == logic.OpForall || part.Op == logic.OpZero
		})
	}
	return p.b.Or(slices.DeleteFunc(slices.Clone(body.Args), isBound)...)
}

// atPosition restates terms about the turn in which index is read or written as terms about position k.
func (p *proposer) atPosition(terms []term, index, k term) []term {
	for _, c := range p.counters {
		if rest := p.b.Sub(index, c.Term); !mentions(rest, c.Term) {
			return p.b.Substitute(terms, map[term]term{c.Term: p.b.Sub(k, rest)})
		} else if rest := p.b.Add(index, c.Term); !mentions(rest, c.Term) {
			return p.b.Substitute(terms, map[term]term{c.Term: p.b.Sub(rest, k)})
		}
	}
	return nil
}

// fromWrites says that an element is what a turn writes there, or is as it was.
func (p *proposer) fromWrites(k term) (claims []term) {
	b, began := p.b, map[term]term{}
	for _, l := range p.lists {
		if l.entry != nil {
			began[l.now] = l.entry
		}
	}
	for _, l := range p.lists {
		if l.entry == nil {
			continue
		}
		var indexes []term
		walk([]term{l.next}, func(t term) {
			if t.Op == logic.OpUpdate && t.Sort == l.now.Sort && t.Closed() {
				indexes = append(indexes, t.Args[1])
			} else if t.Op == logic.OpConcat && t.Args[0] == l.now {
				indexes = append(indexes, b.Len(l.now))
			}
		})
		for _, index := range filter(indexes, 4, p.scope.allows) {
			written := b.Element(l.next, index)
			values := p.atPosition([]term{written}, index, k)
			for i := 0; i < len(p.counters) && index.Op == logic.OpLen; i++ {
				values = append(values, p.atPosition([]term{written}, b.Sub(p.counters[i].Term, p.counters[i].Entry), b.Sub(k, b.Length(l.entry)))...)
			}
			for _, value := range slices.Concat(values, b.Substitute(values, began)) {
				claims = append(claims, b.Eq(b.Element(l.now, k), value))
			}
		}
		claims = append(claims, b.Eq(b.Element(l.now, k), b.Element(l.entry, k)))
	}
	return claims
}

// fromTests says of an element what the loop tests of the one at its counter, or the opposite.
func (p *proposer) fromTests(k term) (claims []term) {
	for _, atom := range filter(p.atoms.all, 2*maxComparisons, p.scope.changing) {
		var indexes []term
		walk([]term{atom}, func(t term) {
			if t.Op == logic.OpAt && t.Closed() && !slices.Contains(indexes, t.Args[1]) {
				indexes = append(indexes, t.Args[1])
			}
		})
		for _, index := range indexes {
			for _, claim := range p.atPosition([]term{atom}, index, k) {
				claims = append(claims, claim, p.b.Not(claim))
			}
		}
	}
	return claims
}

// fromOrder compares an element with the numbers in scope, and with the elements before and after it.
func (p *proposer) fromOrder(k term) (claims []term) {
	b, j := p.b, p.c.Unknown("j", logic.Int)
	for _, l := range p.lists {
		if l.now.Sort.Elem.Kind != logic.KindInt {
			continue
		}
		element, others := b.Element(l.now, k), []term{}
		// Only a number that the loop compares with an element, or takes from one, is worth it.
		for _, n := range p.numbers {
			compared := func(t term) bool { return mentions(t, n) && mentions(t, l.now) }
			i := slices.IndexFunc(p.counters, func(c vcgen.Change) bool { return c.Term == n })
			if slices.ContainsFunc(p.atoms.all, func(atom term) bool {
				return isComparison(atom) && slices.Contains(atom.Args[0].Args, n) && compared(atom) && readsElement(atom)
			}) ||
				i >= 0 && readsElement(p.counters[i].Next) {
				others = append(others, n)
			}
		}
		for _, other := range others {
			claims = append(claims, b.Eq(element, other), b.Le(element, other), b.Ge(element, other))
		}
		if l.entry != nil && slices.ContainsFunc(p.atoms.all, func(atom term) bool { return atom.Op == logic.OpNonNeg && readsElement(atom) }) {
			ordered := func(lo, hi, x, y term) term {
				return b.Forall([]term{j}, b.Implies(b.And(b.Le(lo, j), b.Lt(j, hi)), b.Le(x, y)))
			}
			claims = append(claims, ordered(b.Int(0), k, b.Element(l.now, j), element), ordered(b.Add(k, b.Int(1)), p.lengthOf(l), element, b.Element(l.now, j)))
		}
	}
	return claims
}

// lengthOf is the length of a list as the program writes it: that of its array, if it is one's elements.
func (p *proposer) lengthOf(l list) term {
	for i, leaf := range p.loop.Context {
		if leaf.Term == l.entry && i+1 < len(p.loop.Context) && p.loop.Context[i+1].Name == "" && p.loop.Context[i+1].Term.IsInt() && leaf.Term.Op == logic.OpLoad {
			return p.loop.Context[i+1].Term
		}
	}
	return p.b.Length(l.now)
}

func readsElement(t term) bool {
	return logic.Any(t, func(part term) bool { return part.Op == logic.OpAt })
}

// permutations proposes that a list holds what it began with, if any goal counts elements.
func (p *proposer) permutations() {
	counts := slices.ContainsFunc(p.goals(), func(goal term) bool { return logic.Any(goal, func(t term) bool { return t.Op == logic.OpCount }) })
	for _, l := range p.lists {
		if b := p.b; counts && l.entry != nil {
			x := p.c.Unknown("x", l.now.Sort.Elem)
			p.propose(b.Eq(b.Len(l.now), b.Len(l.entry)), b.Forall([]term{x}, b.Eq(b.Count(l.now, x), b.Count(l.entry, x))))
		}
	}
}
