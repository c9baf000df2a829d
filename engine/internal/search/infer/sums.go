package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Where nothing is known of the elements, what a loop adds up has no closed form. Two such totals
// can still be compared, if each is stated by the sums of the first elements of a list.

// addends lists the elements that a turn adds to a number, or takes from it.
func addends(total, next term) (elements []term) {
	walk([]term{next}, func(t term) {
		if t.Op == logic.OpSum && slices.Contains(t.Args, total) {
			elements = append(elements, filter(t.Args, len(t.Args), func(arg term) bool { return arg.Op == logic.OpAt && arg != total && arg.Closed() })...)
		}
	})
	return elements
}

// SummedTwice is the sort of the lists that two loops add up, or nil if no two do.
func SummedTwice(c *prove.Conditions) *logic.Sort {
	var sorts []*logic.Sort
	c = withoutBystanders(c)
	f := newFlow(c)
	for _, loop := range c.Loops {
		p := &proposer{sampler: &sampler{c: c}, flow: f, loop: loop, scope: loopScope(loop)}
		p.survey()
		earlier := sorts
		for _, counter := range p.counters {
			for _, element := range addends(counter.Term, counter.Next) {
				sort := element.Args[0].Sort
				if slices.Contains(earlier, sort) {
					return sort
				}
				sorts = append(sorts, sort)
			}
		}
	}
	return nil
}

// sums lists, if they are defined, the sums that a counter may have gathered: of each list that it comes from, over what this loop has swept.
func (p *proposer) sums(c vcgen.Change) (sums []term) {
	var swept []sweep
	for _, element := range addends(c.Term, c.Next) {
		if s, even := p.sweepOf(element.Args[1]); even && s.stride.Abs().Is(1) {
			swept = append(swept, s)
		}
	}
	for _, list := range p.variablesOf(p.b.Add(c.Term, c.Next)).lists {
		between := func(lo, hi term) {
			switch sum := p.c.PrefixSum(list, hi); {
			case p.e.Functions[sum.Symbol] == nil:
			case lo == p.b.Int(0):
				sums = append(sums, sum)
			default:
				sums = append(sums, p.b.Sub(sum, p.c.PrefixSum(list, lo)))
			}
		}
		for _, s := range swept {
			between(s.behind(p.b))
		}
		// An outer loop may gather a whole sum on each turn.
		for _, inner := range p.c.Loops {
			if limit := p.limit(inner); p.parents[inner] == p.loop && limit != nil && p.scope.allows(limit) {
				between(p.b.Int(0), limit)
				between(p.b.Int(0), p.steppers(inner)[0].entry)
			}
		}
		if steppers := p.steppers(p.loop); len(swept) == 0 && len(steppers) > 0 {
			between(p.b.Int(0), steppers[0].now)
		}
	}
	return filter(sums, maxContext, p.scope.allows)
}
