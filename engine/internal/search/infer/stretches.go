package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A quantified candidate is a claim about position k, over a stretch between two bounds. Each claim
// is tried at each position of each sample, and is proposed over the longest stretches where it held.

// maxPosition is past the last position that is tried.
const maxPosition = 12

// positions is a set of them, as a bit for each.
type positions uint16

// A stretch is the positions from lo up to hi, or none where its flag is false. It covers some in each sample.
type stretch struct {
	lo, hi, flag term
	covers       []positions
	size         int
	thin         bool // whether it never covers two
}

func (s *stretch) within(sets []positions) bool {
	for i, covered := range s.covers {
		if covered&^sets[i] != 0 {
			return false
		}
	}
	return true
}

// A family is some claims about one position, of which the earlier say more.
type family []term

func (p *proposer) over(lo, hi, k, claim term) term {
	return p.b.Forall([]term{k}, p.b.Implies(p.b.And(p.b.Le(lo, k), p.b.Lt(k, hi)), claim))
}

// proposeOverStretches proposes each claim over the longest stretches where it holds, and no earlier one of its family does.
func (p *proposer) proposeOverStretches(k term, families []family) {
	const mostClaims = 160
	scope := &scope{allowed: func(t term) bool { return t == k || p.loop.Allows(t) }, isState: func(t term) bool { return t == k }}
	claims := filter(slices.Concat(families...), mostClaims, scope.changing)
	if len(claims) == 0 {
		return
	}
	holding := p.tryOver(k, claims, p.stretches())
	for _, f := range families {
		var kept []*stretch
		covered := make([]positions, len(p.samples[p.loop]))
		for _, claim := range f {
			for i, s := range holding[claim] {
				if s.flag.IsTrue() && slices.ContainsFunc(kept, func(other *stretch) bool { return s.within(other.covers) }) || !s.flag.IsTrue() && s.within(covered) {
					continue
				}
				kept = append(kept, s)
				for n := range covered {
					covered[n] |= s.covers[n]
				}
				// What holds whatever the state may be is no invariant, and is left out with the parts of it.
				if q := p.over(s.lo, s.hi, k, claim); p.scope.changing(q) || !s.flag.IsTrue() {
					p.add(append([]term{p.b.Implies(s.flag, q)}, p.shorter(s, holding[claim][i+1:], k, claim)...)...)
				}
			}
		}
	}
}

// shorter is a claim over the longest part of s that ends at another counter, in case the rest of s held only by chance.
func (p *proposer) shorter(s *stretch, others []*stretch, k, claim term) []term {
	moves := func(from, to term) bool { return p.scope.changing(to) && p.b.Sub(to, from).Op != logic.OpConst }
	for _, other := range others {
		if other.flag == s.flag && (other.lo == s.lo && moves(s.hi, other.hi) || other.hi == s.hi && moves(s.lo, other.lo)) && other.within(s.covers) {
			return []term{p.b.Implies(s.flag, p.over(other.lo, other.hi, k, claim))}
		}
	}
	return nil
}

// tryOver gives, for each claim, those of the stretches throughout which it is true in every sample.
func (p *proposer) tryOver(k term, claims []term, stretches []*stretch) map[term][]*stretch {
	alive, guarded := make([][]*stretch, len(claims)), make([]term, len(claims))
	for i, claim := range claims {
		// Of a single position, only an equation between lists says much.
		telling := claim.Op == logic.OpZero && !slices.ContainsFunc(reads(claim), func(read term) bool { return read.Args[1] != k })
		alive[i] = slices.DeleteFunc(slices.Clone(stretches), func(s *stretch) bool { return s.thin && (!telling || p.b.Sub(s.hi, s.lo).Op != logic.OpConst) })
		guarded[i] = p.readingInside(claim, k)
	}
	wanted, broken := make([]positions, len(claims)), make([]positions, len(claims))
	p.each(p.loop, func(n int) {
		for i := range claims {
			wanted[i], broken[i] = 0, 0
			for _, s := range alive[i] {
				wanted[i] |= s.covers[n]
			}
		}
		for at := range int64(maxPosition) {
			p.bind(k, num.Of(at))
			for i, claim := range guarded {
				if wanted[i]&(1<<at) != 0 && !p.holds(claim) {
					broken[i] |= 1 << at
				}
			}
		}
		for i := range claims {
			if broken[i] != 0 {
				alive[i] = slices.DeleteFunc(alive[i], func(s *stretch) bool { return s.covers[n]&broken[i] != 0 })
			}
		}
	})
	holding := map[term][]*stretch{}
	for i, claim := range claims {
		holding[claim] = alive[i]
	}
	return holding
}

// readingInside is a claim, and that the elements which it reads at or near k exist. Those that it reads only in some cases may not.
func (p *proposer) readingInside(claim, k term) term {
	conds := []term{claim}
	branches := logic.Any(claim, func(t term) bool { return t.Op == logic.OpIte || t.Op == logic.OpOr })
	for _, read := range reads(claim) {
		if index := read.Args[1]; index == k && claim.Op != logic.OpOr || !branches && index.Contains(k) {
			conds = append(conds, p.b.Inside(read.Args[0], index))
		}
	}
	return p.b.And(conds...)
}

// stretches lists those that cover something in several samples: the longest first, and the flagged ones last.
func (p *proposer) stretches() (stretches []*stretch) {
	bounds, flags, count := p.bounds(), append([]term{p.b.Bool(true)}, p.flags()...), len(p.samples[p.loop])
	values, raised := make([][]int64, len(bounds)), make([][]bool, len(flags))
	p.each(p.loop, func(int) {
		for i, bound := range bounds {
			value, _ := p.e.Eval(bound)
			at, _ := logic.Between(num.Of(-1), num.Of(maxPosition)).Clamp(value).Int64()
			values[i] = append(values[i], at)
		}
		for i, flag := range flags {
			raised[i] = append(raised[i], p.holds(flag))
		}
	})
	p.c.Charge(len(flags) * len(bounds) * len(bounds) * count / 16)
	covers := make([]positions, count)
	for f, flag := range flags {
		first := len(stretches)
		for i, lo := range values {
			for j, hi := range values {
				if isLength(bounds[i]) && isLength(bounds[j]) && !p.scope.changing(bounds[j]) {
					continue
				}
				size, widest, filled := 0, 0, 0
				for n := 0; n < count && filled >= 0; n++ {
					switch covers[n] = 0; {
					case lo[n] >= hi[n] || !raised[f][n]:
					case lo[n] < 0:
						filled = -1
					default:
						covers[n] = 1<<hi[n] - 1<<lo[n]
						size, widest, filled = size+int(hi[n]-lo[n]), max(widest, int(hi[n]-lo[n])), filled+1
					}
				}
				if filled > count/12 && !slices.ContainsFunc(stretches, func(s *stretch) bool { return s.size == size && slices.Equal(s.covers, covers) }) {
					stretches = append(stretches, &stretch{bounds[i], bounds[j], flag, slices.Clone(covers), size, widest == 1})
				}
			}
		}
		slices.SortStableFunc(stretches[first:], func(a, b *stretch) int { return b.size - a.size })
	}
	return stretches
}

func isLength(t term) bool {
	return t.Op == logic.OpLen || t.Op == logic.OpApp && len(t.Args) == 1 && t.Args[0].Sort == logic.Ref
}

// bounds lists the numbers at which a stretch may begin or end, the likeliest first.
func (p *proposer) bounds() []term {
	const most = 24
	b := p.b
	bounds := []term{b.Int(0)}
	around := func(t term) {
		if t = p.unwrapped(t); !readsElement(t) {
			bounds = append(bounds, t, b.Add(t, b.Int(1)))
		}
	}
	for _, c := range p.places {
		around(c.Term)
	}
	for loop := p.loop; loop != nil; loop = p.parents[loop] {
		if limit := p.limit(loop); limit != nil {
			bounds = append(bounds, limit)
		}
	}
	var indexes []term
	for _, l := range p.lists {
		if l.entry != nil {
			bounds = append(bounds, p.length(l.now))
		}
		for _, w := range l.writes {
			indexes = append(indexes, w.index)
		}
	}
	for _, read := range reads(p.work()...) {
		bounds, indexes = append(bounds, p.length(read.Args[0])), append(indexes, read.Args[1])
	}
	for _, index := range indexes {
		if s, even := p.sweepOf(index); even {
			lo, hi := s.behind(b)
			bounds = append(bounds, lo, hi)
		}
	}
	for _, c := range p.places {
		around(c.Entry)
	}
	for loop := p.parents[p.loop]; loop != nil; loop = p.parents[loop] {
		for _, s := range p.steppers(loop) {
			around(s.now)
		}
	}
	for _, n := range p.numbers[len(p.counters):] {
		if !p.isData[n] {
			around(n)
		}
	}
	return filter(slices.Concat(bounds, p.innerBounds(), []term{b.Int(1)}), most, p.scope.allows)
}

// innerBounds gives where this loop and those just inside it stop, and where their writes start, which may move with an outer counter.
func (p *proposer) innerBounds() (bounds []term) {
	for _, inner := range p.c.Loops {
		if inner != p.loop && p.parents[inner] != p.loop {
			continue
		}
		if limit := p.limit(inner); limit != nil {
			bounds = append(bounds, limit, p.b.Add(limit, p.b.Int(1)))
		}
		for _, c := range inner.State {
			if c.Next.Op == logic.OpUpdate {
				bounds = append(bounds, p.atTurn(inner, p.unwrapped(c.Next.Args[1]), p.b.Int(0)))
			}
		}
	}
	return bounds
}

// flags lists the conditions by which the loop remembers that something has happened, or hasn't.
func (p *proposer) flags() (flags []term) {
	const most = 4
	for _, c := range p.loop.State {
		if c.Term.IsBool() {
			flags = append(flags, c.Term, p.b.Not(c.Term))
		}
	}
	for _, c := range p.counters {
		indexes := slices.ContainsFunc(reads(p.work()...), func(read term) bool { return read != c.Term && read.Args[1].Contains(c.Term) })
		switch {
		case p.isSetToConstants(c):
			for _, value := range filter(p.assigned(c), 2, p.scope.allows) {
				flags = append(flags, p.b.Eq(c.Term, value), p.b.Not(p.b.Eq(c.Term, value)))
			}
		case !indexes && c.Entry.Op == logic.OpConst && logic.Any(p.unwrapped(c.Next), func(t term) bool { return t.Op == logic.OpIte }):
			flags = append(flags, p.b.Eq(c.Term, c.Entry))
		}
	}
	return filter(flags, most, p.scope.changing)
}

// assigned lists the values that a turn may give a counter.
func (p *proposer) assigned(c vcgen.Change) (values []term) {
	const most = 32
	for pending, seen := []term{c.Next}, map[term]bool{c.Term: true}; len(pending) > 0; pending = pending[1:] {
		switch t, state := pending[0], p.states[pending[0]]; {
		case seen[t]:
		case t.Op == logic.OpIte && len(seen) < most:
			pending = append(pending, t.Args[1:]...)
		case state.loop != nil && state.loop.Born > p.loop.Born:
			pending = append(pending, state.Entry, state.Next)
		default:
			values = append(values, t)
		}
		seen[pending[0]] = true
	}
	return values
}

// isLeftOver reports whether a counter only holds where an inner loop's own counter ended, which starts afresh on each turn.
func (p *proposer) isLeftOver(c vcgen.Change) bool {
	inner := p.states[c.Next]
	return inner.loop != p.loop && p.isStepper(inner.loop, c.Next) && !inner.Entry.Contains(c.Term)
}

// isSetToConstants reports whether a counter is a flag written as a number.
func (p *proposer) isSetToConstants(c vcgen.Change) bool {
	return !slices.ContainsFunc(p.assigned(c), func(t term) bool { return t.Op != logic.OpConst })
}
