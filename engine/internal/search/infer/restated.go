package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// What must hold at the end is often what has held so far, with a counter in the place of a limit (Gries, The Science of Programming).

// lags are how far a counter may be from the limit that it stands for.
var lags = []int64{0, 1, -1}

// openGoals lists the goals that have no proof yet, but for those of the loops' written hints.
func (p *proposer) openGoals() []vcgen.Goal {
	return slices.DeleteFunc(slices.Clone(p.c.Failures), func(goal vcgen.Goal) bool {
		kind := core.SiteKind(goal.Place.Kind())
		return goal.Bad.IsFalse() || p.c.ProofOf(goal.Question) != nil || kind == core.SiteInvariant || kind == core.SiteTermination
	})
}

// goals lists the conjuncts of what the function has to show, as they are once this loop has run to its end.
func (p *proposer) goals() (claims []term) {
	for _, goal := range p.openGoals() {
		claims = append(claims, p.b.Not(goal.Bad))
	}
	if test := p.test(p.loop); test != nil {
		atom, value := test, false
		if test.Op == logic.OpNot {
			atom, value = test.Args[0], true
		}
		claims = p.b.Substitute(claims, map[term]term{atom: p.b.Bool(value)})
	}
	return conjuncts(claims)
}

func conjuncts(claims []term) (parts []term) {
	for _, claim := range claims {
		if claim.Op == logic.OpAnd {
			parts = append(parts, claim.Args...)
		} else {
			parts = append(parts, claim)
		}
	}
	return parts
}

// isCall reports whether t applies a function, and is no array's length.
func isCall(t term) bool {
	return t.Op == logic.OpApp && len(t.Args) > 0 && t.Args[0].Sort != logic.Ref
}

// restateGoals proposes each goal that speaks of elements or calls as what should hold so far, and as it is.
func (p *proposer) restateGoals() {
	b := p.b
	isDeep := func(t term) bool { return t.Op == logic.OpForall || t.Op == logic.OpAt || isCall(t) }
	goals := filter(p.present(p.goals()), maxContext, func(t term) bool { return p.scope.allows(t) && logic.Any(t, isDeep) })
	limits := slices.Concat(p.numbers[len(p.counters):], quantities(p.c.Generator, p.loop.Context))
	limits = filter(limits, maxContext, func(t term) bool { return !t.IsArithmetic() })
	// A counter that steps evenly comes first. With another, such as where something was found, a claim may be true and say nothing.
	var even, uneven []term
	for _, lag := range lags {
		for _, c := range p.places {
			if place := b.Add(c.Term, b.Int(lag)); p.isStepper(p.loop, c.Term) {
				even = append(even, place)
			} else {
				uneven = append(uneven, place)
			}
		}
	}
	places := slices.Concat(even, uneven)
	for _, goal := range goals {
		// The samples may not meet a requires that is narrow.
		if p.waived[p.loop.OnEntry(b, []term{goal})[0]] {
			p.add(goal)
		}
		// Unless it holds all along, the stretch over which such a body holds is found from the samples.
		if goal.Op == logic.OpForall && readsElement(goal) {
			if p.propose(goal); !p.scope.changing(goal) {
				continue
			}
		}
		var claims, calls []term
		walk([]term{goal}, func(t term) {
			if isCall(t) && t.Closed() && !p.scope.changing(t) && len(calls) < 2 {
				calls = append(calls, t)
			}
		})
		for _, place := range places {
			for _, limit := range limits {
				if claim := b.Substitute([]term{goal}, map[term]term{limit: place})[0]; claim != goal {
					claims = append(claims, claim)
				}
			}
			for _, call := range calls {
				for i, arg := range call.Args {
					if arg.Op == logic.OpConst {
						claims = append(claims, b.Substitute([]term{goal}, map[term]term{call: b.Rebuild(call, slices.Replace(slices.Clone(call.Args), i, i+1, place))})...)
					}
				}
			}
		}
		if !p.proposeBest(claims...) || goal.Quantified() || logic.Any(goal, vcgen.IsSearch) {
			p.proposeBest(goal)
		}
		p.companions(claims)
		// A loop that does a function's work step by step keeps its result the same.
		for _, call := range calls {
			if f, _ := p.c.FuncOf(call.Symbol); f != nil {
				p.propose(p.remainders(call)...)
			}
		}
	}
}

// companions proposes, given equations between a counter and a call, that other counters equal the same calls.
// A recurrence that looks two steps back keeps both values.
func (p *proposer) companions(equations []term) {
	var claims []term
	for _, equation := range equations {
		if equation.Op != logic.OpZero {
			continue
		}
		for _, call := range summands(equation.Args[0]) {
			for _, c := range p.counters {
				if isCall(call) && !p.isStepper(p.loop, c.Term) && !call.Contains(c.Term) {
					claims = append(claims, p.b.Eq(c.Term, call))
				}
			}
		}
	}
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

// goalBodies gives, as claims about position k, the bodies of the quantifiers that are to be shown, and what later loops check at their own counters.
func (p *proposer) goalBodies(k term) (families []family) {
	for _, body := range filter(p.present(bodiesAt(p.b, p.goals(), k)), maxCandidates, func(body term) bool { return !p.isTangled(body, k) }) {
		families = append(families, family{body})
		// What is to hold of a key in the end may hold all along, once the key is there.
		walk([]term{body}, func(t term) {
			if vcgen.IsSearch(t) && t.Closed() {
				families = append(families, family{p.b.Implies(p.b.Ge(t, p.b.Int(0)), body)})
			}
		})
		// An inner loop does the part of a nested claim that belongs to one turn of the outer.
		if outer := p.parents[p.loop]; outer != nil && body.Quantified() {
			for _, s := range p.steppers(outer) {
				for _, inner := range bodiesAt(p.b, p.b.Substitute([]term{body}, map[term]term{k: s.now}), k) {
					families = append(families, family{inner})
				}
			}
		}
	}
	for _, goal := range p.openGoals() {
		for _, claim := range p.present(conjuncts([]term{p.b.Not(goal.Bad)})) {
			var later []term
			walk([]term{claim}, func(t term) {
				if t.IsUnknown() && t.IsInt() && !p.loop.Allows(t) {
					later = append(later, t)
				}
			})
			if len(later) != 1 || !readsElement(claim) {
				continue
			}
			with := map[term]term{later[0]: k}
			conds := filter(p.b.Substitute(goal.Path.Conds(nil), with), maxContext, func(cond term) bool {
				return readsElement(cond) && !logic.Any(cond, func(t term) bool { return t.Op == logic.OpApp && t != k && !p.loop.Allows(t) })
			})
			claim = p.b.Substitute([]term{claim}, with)[0]
			families = append(families, family{claim, p.b.Implies(p.b.And(conds...), claim)})
		}
	}
	return families
}

// isTangled reports whether a goal's body has taken in what follows the loop: a later write, or another whole claim.
func (p *proposer) isTangled(body, k term) bool {
	return logic.Any(body, func(t term) bool {
		if t.Op == logic.OpIte && t.Args[0].Op == logic.OpZero {
			return t.Args[0].Contains(k) && !readsElement(t.Args[0]) && logic.Any(t.Args[0], func(part term) bool { return p.states[part].loop != nil })
		}
		return t.Op == logic.OpForall && t.Closed() && !t.Contains(k)
	})
}

// requiredBodies gives what the function requires of each element, which may stay true as they are moved about.
func (p *proposer) requiredBodies(k term) (families []family) {
	for _, l := range p.lists {
		if l.entry == nil {
			continue
		}
		for _, body := range bodiesAt(p.b, required(p.c), k) {
			if claim := p.b.Substitute([]term{body}, map[term]term{p.origin(l.now): l.now})[0]; claim != body && !body.Quantified() {
				families = append(families, family{claim})
			}
		}
	}
	return families
}

// bodiesAt lists the bodies, at k and without their ranges, of the outermost quantifiers over positions in some terms.
func bodiesAt(b *logic.Builder, terms []term, k term) (bodies []term) {
	isBound := func(t term) bool {
		return t.Contains(k) && !logic.Any(t, func(part term) bool {
			return part.Op == logic.OpAt || part.Op == logic.OpForall || part.Op == logic.OpZero || isCall(part)
		})
	}
	walk(terms, func(t term) {
		if t.Op != logic.OpForall || !t.Closed() || len(t.Args) != 2 || t.Args[1].Sort != logic.Int {
			return
		}
		body := b.Instantiate(t, k)
		if body.Op == logic.OpOr {
			body = b.Or(slices.DeleteFunc(slices.Clone(body.Args), isBound)...)
		}
		bodies = append(bodies, body)
	})
	return bodies
}
