package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// accumulators proposes what each number comes to that is gathered from elements, or is one.
func (p *proposer) accumulators() {
	for _, c := range p.counters {
		if p.isStepper(p.loop, c.Term) {
			continue
		}
		gathers := false
		p.cone([]term{c.Next}, func(t term) { gathers = gathers || t.Op == logic.OpAt })
		if !gathers {
			continue
		}
		p.lastWritten(c)
		p.chosen(c)
		p.shortOfWrapping(c)
		if form := p.closedNumber(c); form == nil || !p.proposeBest(form) {
			p.gains(c)
		}
	}
}

// lastWritten proposes that a running value is what the turn before wrote down, or follows from that.
func (p *proposer) lastWritten(c vcgen.Change) {
	b := p.b
	for _, l := range p.lists {
		for _, w := range l.writes {
			if _, even := p.sweepOf(w.index); !even || w.value == nil || !w.value.IsInt() || !w.value.Contains(c.Term) {
				continue
			}
			before := map[term]term{}
			for _, s := range p.steppers(p.loop) {
				before[s.now] = b.Sub(s.now, b.Const(s.step))
			}
			rest, _ := p.settled(b.Sub(c.Next, w.value))
			if claim := b.Eq(c.Term, b.Substitute([]term{b.Add(b.Element(l.now, w.index), rest)}, before)[0]); p.proposeBest(claim) {
				first := p.steppers(p.loop)[0]
				p.propose(b.Implies(b.Eq(first.now, first.entry), b.Eq(c.Term, c.Entry)))
			}
		}
	}
}

// chosen proposes that a number which the loop takes from an element is the one at the position that it notes.
func (p *proposer) chosen(c vcgen.Change) {
	if c.Next.Op != logic.OpIte {
		return
	}
	for _, value := range c.Next.Args[1:] {
		for _, at := range p.counters {
			if value.Op == logic.OpAt && at.Term != c.Term && !p.isStepper(p.loop, at.Term) {
				claim := p.b.Eq(c.Term, p.b.Element(value.Args[0], at.Term))
				p.proposeBest(claim, p.b.Or(p.b.Eq(at.Term, at.Entry), claim))
			}
		}
	}
}

// shortOfWrapping bounds a total that could wrap by the most that its turns could add, given what is known of each element.
func (p *proposer) shortOfWrapping(c vcgen.Change) {
	b, steppers := p.b, p.steppers(p.loop)
	gain := b.Sub(p.unwrapped(c.Next), c.Term)
	if gain == b.Sub(c.Next, c.Term) || len(steppers) == 0 || !steppers[0].step.Abs().Is(1) {
		return
	}
	known := p.c.Bounds.Given()
	for _, read := range reads(gain) {
		known.Note(read, p.elementRange(read.Args[0]))
	}
	if within := known.Of(gain); within.Finite() && !gain.Contains(c.Term) {
		turns, gained := b.Scale(steppers[0].step, b.Sub(steppers[0].now, steppers[0].entry)), b.Sub(c.Term, c.Entry)
		p.propose(b.And(b.Le(b.Scale(within.Lo, turns), gained), b.Le(gained, b.Scale(within.Hi, turns))))
	}
}

// gains bounds a total by the least and the most that a turn adds to it, where several turns add just that.
func (p *proposer) gains(c vcgen.Change) {
	steppers := p.steppers(p.loop)
	if len(steppers) == 0 || !steppers[0].step.Abs().Is(1) || c.Next.Op == logic.OpIte && !logic.Any(c.Next, func(t term) bool {
		return t.Op == logic.OpSum && slices.Contains(t.Args, c.Term) && slices.Contains(c.Next.Args, t)
	}) {
		return
	}
	const often = 3
	b, gain := p.b, p.b.Sub(c.Next, c.Term)
	var seen []num.Int
	p.each(p.loop, func(n int) {
		if s := p.samples[p.loop][n]; s.again && !s.first {
			value, _ := p.e.Eval(gain)
			seen = append(seen, value)
		}
	})
	if len(seen) <= often {
		return
	}
	slices.SortFunc(seen, num.Int.Cmp)
	turns := b.Scale(steppers[0].step, b.Sub(steppers[0].now, steppers[0].entry))
	rates := p.rates(gain)
	for _, bounded := range []func(x, y term) term{b.Ge, b.Le} {
		for _, rate := range rates {
			p.propose(bounded(b.Sub(c.Term, c.Entry), b.Mul(rate, turns)))
		}
		if limit := b.Scale(seen[0], turns); seen[0].Equal(seen[often]) {
			p.proposeBest(bounded(b.Sub(c.Term, c.Entry), limit), bounded(c.Term, limit))
		}
		slices.Reverse(seen)
	}
}

// rates lists the fixed numbers that a gain often equals, if a goal has a product that a bound by one of them could give.
func (p *proposer) rates(gain term) []term {
	const most, share = 2, 4
	if !slices.ContainsFunc(p.goals(), func(goal term) bool { return !isLinear(goal) }) {
		return nil
	}
	return filter(p.numbers[len(p.counters):], most, func(rate term) bool {
		equal, turns := 0, 0
		p.each(p.loop, func(n int) {
			if p.samples[p.loop][n].again {
				if turns++; p.holds(p.b.Eq(gain, rate)) {
					equal++
				}
			}
		})
		return share*equal > turns
	})
}
