package theory

import (
	"encoding/binary"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// addWitnesses gives each false quantifier its counterexample.
func (r *round) addWitnesses() {
	for _, q := range r.foralls[0] {
		if r.costs[q] == 0 || !r.hasCounterexample(q) {
			r.state(axiom.Of(axiom.Witness, q), r.costs[q], q, r.b.Not(q))
		}
	}
}

// hasCounterexample reports whether the terms of the point already show that q is false. Two facts that
// each say "for all, there is" of the other's elements would otherwise make new witnesses without end.
func (r *round) hasCounterexample(q term) (found bool) {
	rule := r.rules.of(r.b, q)
	for _, t := range rule.triggers {
		r.matchAll(rule, t, func(values []term, _ int, _ term) {
			if !found && !slices.Contains(values, nil) {
				found = r.settled(r.b.Not(r.b.Instantiate(q, values...)))
			}
		})
	}
	return found
}

// matchAll finds the values of a rule's variables at which a trigger matches.
func (r *round) matchAll(rule *rule, t trigger, found func(values []term, cost int, at term)) {
	variables := rule.q.Args[1:]
	m := &matcher{round: r, variables: slices.Concat(variables, rule.wildcards), values: make([]term, len(variables)+len(rule.wildcards))}
	m.found = func(values []term, cost int, at term) { found(values[:len(variables)], cost, at) }
	m.match(t.patterns, 0, nil)
}

// followScript adds the instances of a planned proof, all at once.
func (r *round) followScript() {
	for ; r.followed < len(r.rules.script); r.followed++ {
		r.state(r.rules.script[r.followed], 0, nil)
	}
}

// instantiate adds the instances of the true quantifiers that are due, and that the point doesn't plainly satisfy.
// Those that it plainly breaks go first, since they bring no new terms, and those that split cases go last.
func (r *round) instantiate() {
	if r.rules.scripted || len(r.foralls[1]) == 0 {
		return
	}
	var broken, open, blind []candidate
	for _, q := range r.foralls[1] {
		rule := r.rules.of(r.b, q)
		seen := map[string]bool{}
		offer := func(values []term, cost int, at term) {
			c := candidate{rule, slices.Clone(values), nil, cost, at, false}
			if key := r.complete(&c); seen[key] || c.blind && r.rules.NeverBlind {
				return
			} else if seen[key] = true; !r.affords(c.cost) {
				return
			}
			switch value, sure := r.m.Sure(r.claimOf(&c)); {
			case !sure && c.blind:
				blind = append(blind, c)
			case !sure, r.bits.found.Example != nil && !c.blind: // the point is wrong about bits, so what it satisfies proves nothing
				open = append(open, c)
			case value.IsZero():
				broken = append(broken, c)
			}
		}
		for _, t := range rule.triggers {
			r.matchAll(rule, t, func(values []term, cost int, at term) { offer(values, max(cost, r.costs[q])+t.cost, at) })
		}
		for _, landmark := range rule.landmarks {
			offer([]term{landmark}, r.costs[q]+2*step, q)
		}
		for _, values := range rule.wanted {
			offer(values, 1, q)
		}
		for _, list := range rule.counted {
			r.countElements(list)
		}
	}
	for _, candidates := range [][]candidate{broken, open, blind} {
		slices.SortStableFunc(candidates, func(a, b candidate) int { return a.cost - b.cost })
		for _, c := range candidates {
			if c.blind && r.added && c.cost > candidates[0].cost {
				break
			}
			if r.instances <= maxInstances*int(r.Effort) && r.stateClaim(c.claim, c.instance(), c.cost, c.at, c.rule.q) {
				r.instances++
			}
		}
		if r.added {
			return
		}
	}
}

// A candidate is an instance that may be worth adding.
type candidate struct {
	rule   *rule
	values []term
	claim  term
	cost   int
	at     term // the term that calls for it
	blind  bool // whether it unfolds a function without knowing which case applies
}

func (c *candidate) instance() axiom.Instance {
	return axiom.Of(axiom.Instantiation, append([]term{c.rule.q}, c.values...)...)
}

// complete gives every variable a value, and names the values by what they are at the point.
// A function is unfolded at the constructors that its arguments are known to be, so that its cases are settled at once.
func (r *round) complete(c *candidate) string {
	var key []byte
	evaluates, penalty := c.rule.definition, 0
	for i, value := range c.values {
		if value == nil {
			value = r.b.Default(c.rule.q.Args[1+i].Sort)
		}
		known := value.Op == logic.OpConst
		if n := r.nodes[value]; n != nil && c.rule.definition && n.root.constructor != nil {
			if known = true; expanded(n.root.constructor) == nil && !n.root.constructor.Sort.Text && n.root.constructor.Sort != logic.Ref {
				// The instance is of no use where the argument is something else.
				if value != n.root.constructor {
					value, c.at = n.root.constructor, n.root.constructor
				}
			}
		}
		if c.values[i] = value; !known && slices.Contains(c.rule.decisive, i) {
			// Splitting on a part of a part, or on the result of a call, mostly leads the search through small examples.
			if evaluates = false; !value.IsInt() && (c.cost > step || isResult(value)) {
				penalty = step
			}
		}
		if name, sure := r.m.Sure(value); sure {
			key = binary.AppendUvarint(key, name.Hash())
		} else {
			key = binary.AppendVarint(key, int64(value.ID))
		}
	}
	if evaluates {
		c.cost -= step - 1
	}
	c.cost, c.blind = c.cost+penalty, c.rule.definition && !evaluates
	return string(binary.AppendVarint(key, int64(c.cost)))
}

// isResult reports whether t is a call, or a part of one.
func isResult(t term) bool {
	for t.Op == logic.OpTail || t.Op == logic.OpSelect || t.Op == logic.OpAt {
		t = t.Args[0]
	}
	return t.Op == logic.OpApp && len(t.Args) > 0
}

// claimOf builds each instance once.
func (r *round) claimOf(c *candidate) term {
	var key []byte
	for _, value := range c.values {
		key = binary.AppendUvarint(key, uint64(value.ID))
	}
	if c.claim = c.rule.instances[string(key)]; c.claim == nil {
		if c.rule.instances == nil {
			c.rule.instances = map[string]term{}
		}
		c.claim = c.instance().Claim(r.b)
		c.rule.instances[string(key)] = c.claim
	}
	r.p.Spend(12)
	return c.claim
}
