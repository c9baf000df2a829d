package infer

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A closed form gives a number, or each element of a stretch, as a polynomial in the position, the counters and the sizes.
// Other values, such as the elements of the lists that it came from, occur at most once in each product.

// variables are what a closed form may speak of, oldest first.
type variables struct {
	sizes, values, lists []term
	bends                []term // quotients of the counter, and how far it is past each point where a branch changes sides
}

// variablesOf finds those in what a part of the state is computed from.
func (p *proposer) variablesOf(state term) (v variables) {
	const mostSizes, mostValues = 12, 12
	fixed := func(t term) bool { return p.scope.allows(t) && !p.scope.changing(t) }
	// The counter of a loop that is over stood for all its positions.
	isStale := func(t term) bool {
		return logic.Any(t, func(part term) bool {
			loop := p.states[part].loop
			return loop != p.loop && p.isStepper(loop, part) && !p.encloses(loop)
		})
	}
	var values, sizes, lists, bends []term
	loops := p.cone([]term{state}, func(t term) {
		if t.Op == logic.OpIte && t.Args[0].Op == logic.OpNonNeg && !comparesWithWidth(t.Args[0]) {
			bends = append(bends, t.Args[0])
		} else if t.Op == logic.OpQuo && t.Args[1].Op == logic.OpConst {
			bends = append(bends, t)
		}
		switch {
		case !t.IsInt() || !t.Closed():
		case t.Op == logic.OpAt && (!fixed(t) || isStale(t.Args[1])):
			if fixed(t.Args[0]) {
				lists = append(lists, t.Args[0])
			}
		case t.Op == logic.OpSum || t.Op == logic.OpIte || isStale(t):
		case !t.IsArithmetic() && fixed(t) && t.Op != logic.OpLen:
			values = append(values, t)
		case (t.Op == logic.OpQuo || t.Op == logic.OpFloor) && p.scope.allows(t) && !readsElement(t) && t.K.BitLen() < 30:
			values = append(values, t)
		}
	})
	for _, loop := range loops {
		for _, s := range p.steppers(loop) {
			if loop == p.loop || p.encloses(loop) {
				sizes = append(sizes, s.now)
			}
			if limit := p.limit(loop); limit != nil {
				sizes = slices.Concat(sizes, summands(limit), summands(s.entry))
			}
		}
	}
	for _, t := range p.restatedHere(bends) {
		if t = atomOf(t); t.Op == logic.OpNonNeg {
			v.bends = append(v.bends, p.b.Ite(t, t.Args[0], p.b.Int(0)))
		} else if t.IsInt() {
			v.bends = append(v.bends, t)
		}
	}
	oldest := func(x, y term) int { return cmp.Or(cmp.Compare(x.Born(), y.Born()), x.ID-y.ID) }
	for _, terms := range [][]term{sizes, values, lists} {
		slices.SortFunc(terms, oldest)
	}
	v.sizes, v.lists = filter(sizes, mostSizes, p.scope.allows), filter(lists, mostValues, p.scope.allows)
	v.values = filter(values, mostValues, func(t term) bool { return !slices.Contains(v.sizes, t) })
	return v
}

// restatedHere restates some terms about the counter of this or an earlier loop as about this turn, and the turn before.
func (p *proposer) restatedHere(terms []term) (restated []term) {
	const most = 4
	steppers := p.steppers(p.loop)
	for _, t := range terms {
		if len(steppers) == 0 || !t.Closed() || readsElement(t) {
			continue
		}
		for _, lag := range []num.Int{{}, steppers[0].step} {
			with := map[term]term{}
			walk([]term{t}, func(part term) {
				if loop := p.states[part].loop; p.isStepper(loop, part) && !p.encloses(loop) {
					with[part] = p.b.Sub(steppers[0].now, p.b.Const(lag))
				}
			})
			if len(with) > 0 {
				restated = append(restated, p.b.Substitute([]term{t}, with)...)
			}
		}
	}
	return filter(restated, most, p.scope.changing)
}

func summands(t term) []term {
	if t.Op == logic.OpSum || t.Op == logic.OpConst {
		return t.Args
	}
	return []term{t}
}

// closedNumber is an equation for a counter that holds after the first turn, or nil.
func (p *proposer) closedNumber(c vcgen.Change) term {
	v := p.variablesOf(p.b.Add(c.Term, c.Next))
	f := newFit(p.b, []term{p.b.Sub(c.Term, c.Entry), c.Term}, v.sizes, slices.Concat(p.sums(c), v.values, v.bends))
	p.each(p.loop, func(n int) {
		if !p.samples[p.loop][n].first {
			f.observe(p.e)
		}
	})
	return f.equation(p.c.Prover)
}

// closedElements gives equations for the element at k: on the side of a write that is done, and where inner loops write, on both sides of the counter.
func (p *proposer) closedElements(l list, k term) (claims []term) {
	b, steppers := p.b, p.steppers(p.loop)
	if l.now.Sort.Elem.Kind != logic.KindInt || len(steppers) == 0 {
		return nil
	}
	var regions []term
	// The ends of a stretch are often special, and are left to the test of the equation.
	between := func(lo, hi term) { regions = append(regions, b.And(b.Lt(lo, k), b.Lt(k, hi), b.Inside(l.now, k))) }
	for _, w := range l.writes {
		if s, even := p.sweepOf(w.index); even && s.stride.Abs().Is(1) && len(regions) == 0 {
			between(s.behind(b))
		}
	}
	if limit, s := p.limit(p.loop), steppers[0]; l.nested && limit != nil {
		if regions = nil; s.step.Sign() > 0 {
			between(s.entry, s.now)
			between(s.now, limit)
		} else {
			between(s.now, s.entry)
			between(limit, s.now)
		}
	}
	v := p.variablesOf(l.now)
	if !l.entry.IsBuilt() && !slices.Contains(v.lists, l.entry) {
		v.lists = append(v.lists, l.entry)
	}
	for _, other := range p.lists[:slices.IndexFunc(p.lists, func(other list) bool { return other.now == l.now })] {
		if len(other.writes) > 0 && other.now.Sort == l.now.Sort && !p.isCell(other) {
			v.lists = append(v.lists, other.now)
		}
	}
	var elements []term
	for _, other := range v.lists {
		elements = append(elements, b.Element(other, k))
	}
	for _, region := range regions {
		f := newFit(b, []term{b.Element(l.now, k)}, slices.Concat([]term{k}, v.sizes), slices.Concat(elements, v.values))
		p.each(p.loop, func(n int) {
			for at, taken := 0, 0; at < maxPosition && taken < 2; at++ {
				if p.bind(k, num.Of(int64((n+5*at)%maxPosition))); p.holds(region) {
					f.observe(p.e)
					taken++
				}
			}
		})
		if claim := f.equation(p.c.Prover); claim != nil {
			claims = append(claims, claim)
		}
	}
	return claims
}
