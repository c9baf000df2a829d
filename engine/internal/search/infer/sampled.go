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
}

func (p *candidates) claims() []term { return p.list }

func (p *candidates) drop(claim term) {
	p.list = slices.DeleteFunc(slices.Clone(p.list), func(t term) bool { return t == claim })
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
	b     *logic.Builder
	loop  *vcgen.Loop
	scope *scope
	atoms atoms

	counters []vcgen.Change // the integers that the loop changes
	numbers  []term         // those, and the ones in its context
	lists    []list
	proposed []term
}

// A list is a sequence that a loop can see. If the loop changes it, entry is how it began, and next how a turn leaves it.
type list struct{ now, entry, next term }

func sampledPools(c *prove.Conditions, e *eval.Evaluator) []pool {
	s, found := newSampler(c, e), atomsOf(c)
	defer func() { e.Unknown = nil }()
	pools := make([]pool, len(c.Loops))
	for i, loop := range c.Loops {
		p := &proposer{sampler: s, b: c.Builder, loop: loop, scope: loopScope(loop), atoms: found}
		if len(s.samples[loop]) > 0 && c.Budget > 0 {
			p.survey()
			p.restateGoals()
			p.commonDivisors()
			p.quantified()
		}
		pools[i] = &candidates{c.Builder, loop, p.proposed[:min(len(p.proposed), maxCandidates)]}
	}
	return pools
}

func (p *proposer) survey() {
	const most = 6
	for _, c := range p.loop.State {
		switch {
		case c.Type.Kind == core.KindInt && len(p.counters) < most:
			p.counters, p.numbers = append(p.counters, c), append(p.numbers, c.Term)
		case c.Term.Sort.Kind == logic.KindSeq && !c.Term.Sort.Text:
			p.lists = append(p.lists, list{c.Term, c.Entry, c.Next})
		}
	}
	for _, leaf := range p.loop.Context {
		switch t := leaf.Term; {
		case !p.scope.allows(t) || t.Op == logic.OpConst:
		case leaf.Type.Kind == core.KindInt:
			p.numbers = append(p.numbers, t)
		case t.Sort.Kind == logic.KindSeq && !t.Sort.Text && !slices.ContainsFunc(p.lists, func(l list) bool { return l.now == t || l.entry == t }):
			p.lists = append(p.lists, list{now: t})
		}
	}
	p.numbers, p.lists = filter(p.numbers, 2*most, p.scope.allows), p.lists[:min(len(p.lists), most)]
}

// propose keeps those of claims that are about the state, and are true in every sample.
func (p *proposer) propose(claims ...term) {
	claims = filter(claims, len(claims), func(t term) bool { return p.scope.changing(t) && !slices.Contains(p.proposed, t) })
	p.each(p.loop, func(int) {
		claims = slices.DeleteFunc(claims, func(claim term) bool {
			value, defined := p.e.Eval(claim)
			return !defined || value.IsZero()
		})
	})
	p.proposed = append(p.proposed, claims...)
}

// goals lists the conjuncts of what the function has to show.
func (p *proposer) goals() (claims []term) {
	for _, goal := range p.c.Failures {
		if claim := p.b.Not(goal.Bad); claim.Op == logic.OpAnd {
			claims = append(claims, claim.Args...)
		} else {
			claims = append(claims, claim)
		}
	}
	return claims
}

// restateGoals proposes what must hold at the end, as it is and as what should hold so far: with a counter in the place of a limit.
func (p *proposer) restateGoals() {
	isDeep := func(t term) bool {
		return t.Op == logic.OpForall || t.Op == logic.OpApp && len(t.Args) > 0 && t.Args[0].Sort != logic.Ref
	}
	goals := filter(p.goals(), maxContext, func(t term) bool { return p.scope.allows(t) && logic.Any(t, isDeep) })
	claims := slices.Clone(goals)
	limits := slices.Concat(p.numbers[len(p.counters):], quantities(p.c.Generator, p.loop.Context))
	for _, limit := range filter(limits, maxContext, func(t term) bool { return !t.IsArithmetic() }) {
		for _, counter := range p.counters {
			for _, lag := range []int64{0, -1, 1} {
				claims = append(claims, p.b.Substitute(goals, map[term]term{limit: p.b.Add(counter.Term, p.b.Int(lag))})...)
			}
		}
	}
	// A loop that does a function's work step by step keeps its result the same.
	walk(goals, func(call term) {
		if f, _ := p.c.FuncOf(call.Symbol); f != nil && call.Closed() && !p.scope.changing(call) {
			claims = append(claims, p.remainders(call)...)
		}
	})
	p.propose(claims...)
}

// remainders are the claims that a call on the state as it began is the same call on the present state, and what has been gathered.
func (p *proposer) remainders(call term) (claims []term) {
	b, args := p.b, slices.Clone(call.Args)
	for _, c := range p.loop.State {
		if i := slices.Index(call.Args, c.Entry); i >= 0 && c.Entry.Op != logic.OpConst {
			args[i] = c.Term
		}
	}
	rest := b.Rebuild(call, args)
	claims = append(claims, b.Eq(rest, call))
	for _, total := range p.counters {
		if call.IsInt() && rest != call {
			claims = append(claims, b.Eq(b.Add(total.Term, rest), call), b.Eq(b.Mul(total.Term, rest), call))
		}
	}
	return claims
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

// counterBounds proposes that the counter of a counted loop stays between where it started and the limit that it is compared with.
func counterBounds(b *logic.Builder, loop *vcgen.Loop) pool {
	p := &candidates{b: b, loop: loop}
	if loop.Back == nil || len(loop.Stmt.Body) == 0 || !isCounted(loop.Stmt) {
		return p
	}
	scope := loopScope(loop)
	for _, c := range loop.State {
		if !c.Term.IsInt() || b.Sub(c.Next, c.Term).Op != logic.OpConst || c.Name != loop.Stmt.Body[len(loop.Stmt.Body)-1].(*core.Assign).Dst.Name {
			continue
		}
		p.list = append(p.list, b.Ge(c.Term, c.Entry), b.Le(c.Term, c.Entry))
		for _, cond := range loop.Back.Path.Conds(loop.Entry.Path) {
			if scope.changing(cond) {
				before := b.Substitute([]term{cond}, map[term]term{c.Term: b.Sub(c.Term, b.Sub(c.Next, c.Term))})[0]
				p.list = append(p.list, before, b.Or(before, b.Eq(c.Term, c.Entry)))
				break
			}
		}
	}
	return p
}
