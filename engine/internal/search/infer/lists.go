package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A list is a sequence that a loop reads or writes. If the loop changes it, entry is how it began, and next how a turn leaves it.
type list struct {
	now, entry, next term
	writes           []write // by the loop's own statements
	nested           bool    // whether an inner loop writes it too
}

// A write puts a value at an index. The value is nil if only some turns do it.
type write struct{ index, value term }

// A sweep is an index that starts somewhere, and moves by the same stride on each turn.
type sweep struct {
	index, start term
	stride       num.Int
}

// surveyLists finds the lists, and counts among the counters each element that is written at a fixed position.
func (p *proposer) surveyLists() {
	const most = 6
	for _, c := range p.loop.State {
		if c.Term.Sort.Kind == logic.KindSeq && !c.Term.Sort.Text && len(p.lists) < most {
			l := list{now: c.Term, entry: c.Entry, next: c.Next}
			p.findWrites(&l, c.Next, true, map[term]bool{})
			p.lists = append(p.lists, l)
		}
	}
	for _, l := range p.lists {
		for _, w := range l.writes {
			if l.now.Sort.Elem.Kind == logic.KindInt && !p.scope.changing(w.index) && len(p.counters) < most {
				cell := vcgen.Leaf{Type: core.I64, Term: p.b.Element(l.now, w.index)}
				p.counters = append(p.counters, vcgen.Change{Leaf: cell, Entry: p.b.Element(l.entry, w.index), Next: p.b.Element(l.next, w.index)})
			}
		}
	}
	known := func(t term) bool {
		return slices.ContainsFunc(p.lists, func(l list) bool { return l.now == t || l.entry == t })
	}
	for _, leaf := range p.loop.Context {
		if t := leaf.Term; t.Sort.Kind == logic.KindSeq && p.scope.allows(t) && !known(t) && len(p.lists) < 2*most {
			p.lists = append(p.lists, list{now: t})
		}
	}
}

func (p *proposer) findWrites(l *list, t term, always bool, seen map[term]bool) {
	const most = 4
	note := func(index, value term) {
		if index = p.unwrapped(index); !always {
			value = nil
		}
		if p.scope.allows(index) && len(l.writes) < most && !slices.ContainsFunc(l.writes, func(w write) bool { return w.index == index }) {
			l.writes = append(l.writes, write{index, value})
		}
	}
	if seen[t] {
		return
	}
	seen[t] = true
	switch state, isState := p.states[t]; {
	case t.Op == logic.OpUpdate:
		note(t.Args[1], t.Args[2])
		p.findWrites(l, t.Args[0], always, seen)
	case t.Op == logic.OpConcat:
		for i, rest := int64(0), t.Args[1]; rest.Op == logic.OpCons; i, rest = i+1, rest.Args[1] {
			note(p.b.Add(p.b.Len(t.Args[0]), p.b.Int(i)), rest.Args[0])
		}
	case t.Op == logic.OpIte:
		p.findWrites(l, t.Args[1], false, seen)
		p.findWrites(l, t.Args[2], false, seen)
	case isState && state.loop.Born > p.loop.Born:
		l.nested = true
		p.findWrites(l, state.Next, false, seen)
		p.findWrites(l, state.Entry, false, seen)
	}
}

// isCell reports whether a list has just one element, and so is no more than a variable.
func (p *proposer) isCell(l list) bool {
	return l.entry != nil && p.b.Length(p.origin(l.now)) == p.b.Int(1) && len(l.writes) == 1 && l.writes[0].index == p.b.Int(0)
}

// present restates terms about what later loops make of this loop's lists as terms about the lists now.
func (p *proposer) present(terms []term) []term {
	with := map[term]term{}
	walk(terms, func(t term) {
		state, isState := p.states[t]
		if !isState || t.Sort.Kind != logic.KindSeq || p.loop.Allows(t) && !p.encloses(state.loop) {
			return
		}
		if i := slices.IndexFunc(p.lists, func(l list) bool { return l.entry != nil && p.origin(l.now) == p.origin(t) }); i >= 0 {
			with[t] = p.lists[i].now
		}
	})
	return p.b.Substitute(terms, with)
}

func (p *proposer) encloses(outer *vcgen.Loop) bool {
	loop := p.parents[p.loop]
	for loop != nil && loop != outer {
		loop = p.parents[loop]
	}
	return loop != nil
}

// sweepOf reports how an index moves, if it does so evenly.
func (p *proposer) sweepOf(index term) (s sweep, even bool) {
	b := p.b
	s.index = p.unwrapped(index)
	s.start = p.atTurn(p.loop, s.index, b.Int(0))
	s.stride, even = b.Sub(p.atTurn(p.loop, s.index, b.Int(1)), s.start).Const()
	return s, even && !s.stride.IsZero() && p.scope.allows(s.index) && !p.scope.changing(s.start)
}

// visits is whether a sweep comes to position k, given that k lies on its way.
func (s sweep) visits(b *logic.Builder, k term) term {
	return b.Eq(b.Rem(s.distance(b, k), b.Const(s.stride.Abs())), b.Int(0))
}

func (s sweep) distance(b *logic.Builder, k term) term {
	return b.Scale(num.Of(int64(s.stride.Sign())), b.Sub(k, s.start))
}

// behind is the positions that a sweep has passed.
func (s sweep) behind(b *logic.Builder) (lo, hi term) {
	if s.stride.Sign() > 0 {
		return s.start, s.index
	}
	return b.Add(s.index, b.Int(1)), b.Add(s.start, b.Int(1))
}

// atPosition restates a claim about the present turn as one about the turn in which a sweep was at k.
func (p *proposer) atPosition(claim term, s sweep, k term) term {
	with := map[term]term{}
	for _, read := range reads(claim) {
		if p.unwrapped(read.Args[1]) == s.index {
			with[read] = p.b.Element(read.Args[0], k)
		}
	}
	claim = p.b.Substitute([]term{claim}, with)[0]
	return p.b.Implies(s.visits(p.b, k), p.atTurn(p.loop, claim, p.b.Quo(s.distance(p.b, k), p.b.Const(s.stride.Abs()))))
}

// settled restates what a turn reads so that later turns don't change it: an element that the
// loop has written already stays as it is, and any other is still as it began. It reports whether t reads any of the first kind.
func (p *proposer) settled(t term) (_ term, recurs bool) {
	with := map[term]term{}
	for _, read := range reads(t) {
		index := p.unwrapped(read.Args[1])
		with[read] = p.b.Element(read.Args[0], index)
		for _, l := range p.lists {
			switch {
			case l.now != read.Args[0] || l.entry == nil:
			case slices.ContainsFunc(l.writes, func(w write) bool { return p.trails(index, w.index) }):
				recurs = true
			default:
				with[read] = p.b.Element(l.entry, index)
			}
		}
	}
	return p.b.Substitute([]term{t}, with)[0], recurs
}

// trails reports whether index is a fixed way behind one that sweeps.
func (p *proposer) trails(index, leader term) bool {
	s, even := p.sweepOf(leader)
	gap, fixed := p.b.Sub(leader, index).Const()
	return even && fixed && gap.Sign() == s.stride.Sign()
}

// overwrites reports whether one write goes where another went on an earlier turn.
func (p *proposer) overwrites(late, early write) bool {
	s, _ := p.sweepOf(early.index)
	return p.trails(late.index, early.index) && p.b.Sub(early.index, late.index).K.Rem(s.stride).IsZero()
}

// written is what a turn leaves at the index of a write.
func (p *proposer) written(l list, w write) term {
	if w.value != nil {
		return w.value
	}
	with := map[term]term{}
	walk([]term{l.next}, func(t term) {
		if t.Op == logic.OpUpdate && t.Closed() && t.Args[1].Op == logic.OpIte {
			with[t.Args[1]] = p.unwrapped(t.Args[1])
		}
	})
	return p.b.Element(p.b.Substitute([]term{l.next}, with)[0], w.index)
}

// work lists what a turn tests and computes.
func (p *proposer) work() []term {
	roots := p.conds(p.loop)
	for _, c := range p.loop.State {
		roots = append(roots, c.Next)
	}
	return roots
}
