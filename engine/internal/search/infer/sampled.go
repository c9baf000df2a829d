package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// maxCandidates bounds the claims about one loop that are put to the solver.
const maxCandidates = 32

// candidates are a pool of whole claims, each of which holds in every sample.
type candidates struct {
	b    *logic.Builder
	loop *vcgen.Loop
	list []term
	// fallbacks take the places of claims that can't be proved.
	fallbacks map[term]term
}

func (p *candidates) claims() []term { return p.list }

func (p *candidates) drop(claim term) {
	p.list = slices.DeleteFunc(slices.Clone(p.list), func(t term) bool { return t == claim })
	if weaker := p.fallbacks[claim]; weaker != nil && !slices.Contains(p.list, weaker) {
		p.list = append(p.list, weaker)
	}
	delete(p.fallbacks, claim)
}

func (p *candidates) isPlain(term) bool { return true }

func (p *candidates) weaken(m *model.Model, at side) {
	restate := p.loop.AfterTurn
	if at == onEntry {
		restate = p.loop.OnEntry
	}
	list := p.list
	for i, claim := range restate(p.b, list) {
		if value, sure := m.Sure(claim); sure && value.IsZero() {
			p.drop(list[i])
		}
	}
}

// A proposer makes candidates for one loop, and tries each on the samples.
type proposer struct {
	*sampler
	*flow
	loop  *vcgen.Loop
	scope *scope

	counters  []vcgen.Change // the integers that the loop changes, and the elements that it writes at a fixed position
	places    []vcgen.Change // those that may be positions
	numbers   []term         // those, and the integers in its context
	isData    map[term]bool  // whether a number is added to an element, or compared with one
	lists     []list
	proposed  []term
	fallbacks map[term]term
}

func sampledPools(c *prove.Conditions, e *eval.Evaluator) []pool {
	s, f := newSampler(c, e, smallRuns), newFlow(c)
	defer func() { e.Unknown = nil }()
	pools := make([]pool, len(c.Loops))
	for i, loop := range c.Loops {
		p := &proposer{sampler: s, flow: f, loop: loop, scope: loopScope(loop), fallbacks: map[term]term{}}
		if loop.Back != nil && c.Budget > 0 {
			work := c.Builder.Work
			p.survey()
			p.proposeAll()
			c.Charge(3 * (c.Builder.Work - work))
		}
		pools[i] = &candidates{c.Builder, loop, p.proposed[:min(len(p.proposed), maxCandidates)], p.fallbacks}
	}
	return pools
}

func (p *proposer) proposeAll() {
	if p.runs[p.loop] == 0 {
		p.untested()
		return
	}
	p.restateGoals()
	p.commonDivisors()
	p.powers()
	if len(p.lists) > 0 {
		p.accumulators()
		p.permutations()
		p.quantified()
	}
}

func (p *proposer) survey() {
	const most = 6
	for _, c := range p.loop.State {
		if c.Type.Kind == core.KindInt && len(p.counters) < most {
			p.counters = append(p.counters, c)
		}
	}
	p.surveyLists()
	for _, c := range p.counters {
		p.numbers = append(p.numbers, c.Term)
	}
	for _, leaf := range p.loop.Context {
		if leaf.Type.Kind == core.KindInt && leaf.Term.Op != logic.OpConst {
			p.numbers = append(p.numbers, leaf.Term)
		}
	}
	p.numbers = filter(p.numbers, len(p.counters)+maxContext, p.scope.allows)
	p.isData = map[term]bool{}
	walk(slices.Concat(p.work(), p.goals()), func(t term) {
		if t.Op == logic.OpSum && slices.ContainsFunc(t.Args, func(arg term) bool { return arg.Op == logic.OpAt }) {
			for _, arg := range t.Args {
				p.isData[arg] = true
			}
		}
	})
	p.places = slices.DeleteFunc(slices.Clone(p.counters), func(c vcgen.Change) bool {
		return (p.isData[c.Term] || c.Term.Op == logic.OpAt || p.isSetToConstants(c) || p.isLeftOver(c)) && !p.isStepper(p.loop, c.Term)
	})
}

// add makes a candidate of the first claim, and of each other the fallback of the one before. They must be about the state, and small enough to be read.
func (p *proposer) add(claims ...term) {
	const largest = 120
	claims = filter(withinTables(p.b, p.b.Substitute(claims, p.apart)), len(claims), func(claim term) bool {
		size := 0
		walk([]term{claim}, func(term) { size++ })
		return size <= largest && p.scope.changing(claim)
	})
	if len(claims) == 0 || slices.Contains(p.proposed, claims[0]) {
		return
	}
	p.proposed = append(p.proposed, claims[0])
	for i, weaker := range claims[1:] {
		p.fallbacks[claims[i]] = weaker
	}
}

// propose keeps those of claims that are about the state, and are true in every sample.
func (p *proposer) propose(claims ...term) {
	for _, claim := range p.tested(claims, false) {
		if claim != nil {
			p.add(claim)
		}
	}
}

// proposeBest keeps the first of claims that is true in every sample, or else the first that is true after the first turn.
func (p *proposer) proposeBest(claims ...term) (found bool) {
	passed := p.tested(claims, true)
	best := slices.IndexFunc(passed, func(t term) bool { return t != nil && slices.Contains(claims, t) })
	if best < 0 {
		best = slices.IndexFunc(passed, func(t term) bool { return t != nil })
	}
	if best >= 0 {
		p.add(passed[best], p.afterFirstTurn(claims[best]))
	}
	return best >= 0
}

// tested has nil in the place of each claim that a sample breaks. If lenient, one that only first turns break is excused for those.
func (p *proposer) tested(claims []term, lenient bool) []term {
	passed := slices.Clone(claims)
	for i, claim := range claims {
		if !p.scope.changing(claim) || slices.Contains(claims[:i], claim) {
			passed[i] = nil
		}
	}
	if !slices.ContainsFunc(passed, func(t term) bool { return t != nil }) {
		return passed
	}
	p.each(p.loop, func(n int) {
		for i, claim := range passed {
			switch {
			case claim == nil || p.holds(claim):
			case lenient && len(p.steppers(p.loop)) > 0 && p.samples[p.loop][n].first:
				passed[i] = p.afterFirstTurn(claims[i])
			default:
				passed[i] = nil
			}
		}
	})
	return passed
}

// afterFirstTurn excuses a claim for the start of the first turn, if a counter tells which that is.
func (p *proposer) afterFirstTurn(claim term) term {
	if steppers := p.steppers(p.loop); len(steppers) > 0 {
		return p.b.Or(p.b.Eq(steppers[0].now, steppers[0].entry), claim)
	}
	return claim
}

// holds reports whether a claim is defined and true in the present sample.
func (p *proposer) holds(claim term) bool {
	value, defined := p.e.Eval(claim)
	return defined && !value.IsZero()
}

// commonDivisors proposes invariants such as Euclid's, where a goal divides something that the loop leaves alone: whatever divides x and y divides that.
func (p *proposer) commonDivisors() {
	b, d := p.b, p.c.Unknown("d", logic.Int)
	divides := func(t term) term { return b.Eq(b.Rem(t, d), b.Int(0)) }
	var dividends []term
	walk(p.goals(), func(t term) {
		if t.Op == logic.OpQuo && t.Args[1].Op != logic.OpConst && p.scope.allows(t.Args[0]) && !p.scope.changing(t.Args[0]) {
			dividends = append(dividends, t.Args[0])
		}
	})
	for _, dividend := range filter(dividends, 4, p.scope.allows) {
		for i, x := range p.counters {
			for _, y := range p.counters[:i] {
				claim, holds := b.Implies(b.And(divides(x.Term), divides(y.Term)), divides(dividend)), true
				p.each(p.loop, func(int) {
					for divisor := range int64(8) {
						p.bind(d, num.Of(divisor))
						value, _ := p.e.Eval(claim)
						holds = holds && !value.IsZero()
					}
				})
				if holds {
					p.proposed = append(p.proposed, b.Forall([]term{d}, claim))
				}
			}
		}
	}
}
