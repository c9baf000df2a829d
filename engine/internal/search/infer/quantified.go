package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Claims about each element come from the goals, from what a turn writes, from what it tests, and from order.

func (p *proposer) quantified() {
	k := p.c.Unknown("k", logic.Int)
	goals := p.goalBodies(k)
	p.proposeOverStretches(k, slices.Concat(goals, p.fromWrites(k), p.fromOrder(k), p.fromTests(k), p.requiredBodies(k)))
	// A test that no sample fails seems to hold of every element, and so to need no invariant.
	known := bodiesAt(p.b, slices.Concat(required(p.c), p.proposed), k)
	var wanted []term
	for _, f := range goals {
		if body := f[len(f)-1]; !slices.Contains(known, body) {
			wanted = append(wanted, conjuncts([]term{body})...)
		}
	}
	p.propose(p.soFar(k, nil, slices.DeleteFunc(wanted, func(body term) bool { return slices.Contains(known, body) }))...)
}

// soFar claims each of bodies of the positions that the first sweep has passed: that of one of indexes, or else of a read.
func (p *proposer) soFar(k term, indexes, bodies []term) (claims []term) {
	for _, read := range reads(p.work()...) {
		indexes = append(indexes, read.Args[1])
	}
	for _, index := range indexes {
		if s, even := p.sweepOf(index); even {
			lo, hi := s.behind(p.b)
			for _, body := range bodies {
				claims = append(claims, p.over(lo, hi, k, body))
			}
			return claims
		}
	}
	return nil
}

// untested proposes, where no small input turns the loop, what its sweeps have done and have left alone.
func (p *proposer) untested() {
	b, k := p.b, p.c.Unknown("k", logic.Int)
	var indexes []term
	for _, l := range p.lists {
		for _, w := range l.writes {
			if s, even := p.sweepOf(w.index); even {
				lo, hi := s.behind(b)
				claim, _ := p.settledWrite(l, w)
				p.add(p.over(lo, hi, k, p.atPosition(claim, s, k)))
				p.add(p.over(b.Int(0), p.length(l.now), k, b.Or(b.And(b.Le(lo, k), b.Lt(k, hi), s.visits(b, k)), p.unchanged(l, k))))
				indexes = append(indexes, w.index)
			}
		}
	}
	for _, goal := range p.present(p.goals()) {
		if goal.Quantified() {
			p.add(goal)
		}
	}
	var bodies []term
	for _, f := range p.goalBodies(k) {
		bodies = append(bodies, f[len(f)-1])
	}
	for _, claim := range p.soFar(k, indexes, bodies) {
		p.add(claim)
	}
}

func (p *proposer) unchanged(l list, k term) term {
	return p.b.Eq(p.b.Element(l.now, k), p.b.Element(l.entry, k))
}

// settledWrite is the claim that a write has been done, and whether it rests on earlier ones.
func (p *proposer) settledWrite(l list, w write) (claim term, recurs bool) {
	value, recurs := p.settled(p.written(l, w))
	return p.b.Eq(p.b.Element(l.now, w.index), value), recurs
}

// fromWrites says that an element is a closed form, or what a turn writes there, or as it was.
func (p *proposer) fromWrites(k term) (families []family) {
	b := p.b
	for _, l := range p.lists {
		if l.entry == nil || p.isCell(l) {
			continue
		}
		closed, skipped := p.closedElements(l, k), []term{p.unchanged(l, k)}
		for _, claim := range closed {
			families = append(families, family{claim})
		}
		for _, w := range l.writes {
			s, even := p.sweepOf(w.index)
			if !even || slices.ContainsFunc(l.writes, func(other write) bool { return p.overwrites(w, other) || p.overwrites(other, w) }) {
				continue
			}
			// A recurrence has instances without end, so a closed form takes its place.
			if claim, recurs := p.settledWrite(l, w); !recurs || len(closed) == 0 {
				families = append(families, family{p.atPosition(claim, s, k)})
			}
			skipped = append(skipped, s.visits(b, k))
		}
		families = append(families, family{p.unchanged(l, k), b.Or(skipped...)})
	}
	return families
}

// tests lists the conditions on elements that a turn decides.
func (p *proposer) tests() (atoms []term) {
	const most = 6
	walk(p.work(), func(t term) {
		if isAtom(t) && !comparesWithWidth(t) && p.scope.changing(t) && readsElement(t) {
			with := map[term]term{}
			for _, read := range reads(t) {
				with[read] = p.b.Element(read.Args[0], p.unwrapped(read.Args[1]))
			}
			atoms = append(atoms, p.b.Substitute([]term{t}, with)...)
		}
	})
	return atoms[:min(len(atoms), most)]
}

// fromTests says of an element what the loop tests of the one in hand, or the opposite.
func (p *proposer) fromTests(k term) (families []family) {
	b := p.b
	for _, atom := range p.tests() {
		for _, read := range reads(atom) {
			if !p.scope.changing(read.Args[1]) {
				continue
			}
			// The element may have been moved to another list.
			for _, l := range p.lists {
				if l.now == read.Args[0] || l.entry != nil && l.now.Sort == read.Args[0].Sort && !p.isCell(l) {
					families = append(families, p.outcomes(atom, func(t term) term {
						return b.Substitute([]term{t}, map[term]term{read: b.Element(l.now, k)})[0]
					}))
				}
			}
			if s, even := p.sweepOf(read.Args[1]); even {
				families = append(families, p.outcomes(atom, func(t term) term { return p.atPosition(t, s, k) }))
			}
		}
	}
	return families
}

// outcomes is the family of the ways in which a test can come out, each restated.
func (p *proposer) outcomes(atom term, restate func(term) term) (f family) {
	b, zero := p.b, p.b.Int(0)
	if f = (family{atom, b.Not(atom)}); isComparison(atom) {
		d := atom.Args[0]
		if atom.Op == logic.OpNonNeg && d.K.Is(-1) {
			d = b.Add(d, b.Int(1))
		}
		if f = (family{b.Eq(d, zero), b.Gt(d, zero), b.Lt(d, zero), b.Ge(d, zero), b.Le(d, zero)}); atom.Op == logic.OpZero {
			f = append(f, b.Not(atom))
		}
	}
	for i, claim := range f {
		f[i] = restate(claim)
	}
	return f
}

// fromOrder compares an element with all those before it, and all those after it, if a goal compares two elements.
func (p *proposer) fromOrder(k term) (families []family) {
	b, j := p.b, p.c.Unknown("j", logic.Int)
	if !slices.ContainsFunc(p.goals(), func(goal term) bool { return logic.Any(goal, comparesElements) }) {
		return nil
	}
	for _, l := range p.lists {
		if l.entry == nil || l.now.Sort.Elem.Kind != logic.KindInt || p.isCell(l) {
			continue
		}
		los, his := []term{b.Int(0)}, []term{p.length(l.now)}
		for loop := p.loop; loop != nil; loop = p.parents[loop] {
			steppers, limit := p.steppers(loop), p.limit(loop)
			if p.parents[loop] != nil || limit == nil {
				continue
			}
			lo, hi := steppers[0].entry, limit
			if steppers[0].step.Sign() < 0 {
				lo, hi = hi, lo
			}
			// The loop may work on a part of the list.
			if lo.Op != logic.OpConst {
				los = append(los, b.Sub(lo, b.Int(1)), lo)
			}
			if b.Sub(hi, his[0]).Op != logic.OpConst {
				his = append(his, b.Add(hi, b.Int(1)), hi)
			}
		}
		for _, inOrder := range []func(x, y term) term{b.Le, b.Ge} {
			var before, after family
			for _, lo := range los {
				before = append(before, p.over(lo, k, j, inOrder(b.Element(l.now, j), b.Element(l.now, k))))
			}
			for _, hi := range his {
				after = append(after, p.over(b.Add(k, b.Int(1)), hi, j, inOrder(b.Element(l.now, k), b.Element(l.now, j))))
			}
			families = append(families, before, after)
		}
	}
	return families
}

func comparesElements(t term) bool {
	if t.Op != logic.OpNonNeg || t.Args[0].Op != logic.OpSum || len(t.Args[0].Args) != 2 {
		return false
	}
	x, y := t.Args[0].Args[0], t.Args[0].Args[1]
	return x.Op == logic.OpAt && y.Op == logic.OpAt && x.Args[0] == y.Args[0]
}

// permutations proposes that a list holds what it began with, if any goal counts elements.
// An inner loop may have taken one out, which the outer puts back.
func (p *proposer) permutations() {
	b := p.b
	if !slices.ContainsFunc(p.goals(), func(goal term) bool { return logic.Any(goal, func(t term) bool { return t.Op == logic.OpCount }) }) {
		return
	}
	for _, l := range p.lists {
		if l.entry == nil {
			continue
		}
		x := p.c.Unknown("x", l.now.Sort.Elem)
		keeps := func(t term) term { return b.Forall([]term{x}, b.Eq(b.Count(t, x), b.Count(l.entry, x))) }
		claims := []term{keeps(l.now)}
		if outer := p.parents[p.loop]; outer != nil {
			for _, c := range outer.State {
				if c.Next.Op == logic.OpUpdate && c.Next.Args[0] == l.now {
					claims = append(claims, keeps(c.Next))
				}
			}
		}
		p.propose(b.Eq(b.Len(l.now), b.Len(l.entry)))
		p.proposeBest(claims...)
	}
}
