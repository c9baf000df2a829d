package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A statement says that its conclusion follows from its premises, for all values of its unknowns.
type statement struct {
	unknowns   []term
	premises   []term
	conclusion term
}

func (s statement) claim(b *logic.Builder) term { return b.Implies(b.And(s.premises...), s.conclusion) }

// Prove answers a question that c can't by unfolding alone: it makes a theorem of the question, proves that by induction, and uses it.
func (l *Library) Prove(c *prove.Conditions, q vcgen.Question) *prove.Proof {
	if proof := l.byContracts(c, q); proof != nil {
		return proof
	}
	goal, with := l.generalise(c, q)
	if !l.Recurses(goal.claim(l.b)) || !l.plausible(goal) {
		return nil
	}
	// Each premise has to be met again before the induction hypothesis can be used, so fewer are better.
	statements := slices.CompactFunc([]statement{l.trimmed(goal), goal}, func(s, t statement) bool { return len(s.premises) == len(t.premises) })
	for _, discover := range slices.Compact([]bool{false, l.Guess}) {
		for _, s := range statements {
			if !l.establishAll(s, with, discover) {
				continue
			}
			l.Supply(c)
			if proof, _ := c.Prove(q); proof != nil {
				return proof
			}
		}
	}
	return nil
}

// byContracts asks again, for longer, without unfolding a function that has a contract, or any whose case isn't known.
// Unfolding leads the solver through small examples, and away from what the contracts say.
func (l *Library) byContracts(c *prove.Conditions, q vcgen.Question) *prove.Proof {
	const effort, patience = 5, 6
	theorems, usual := c.Theorems, c.Effort
	fewer := slices.DeleteFunc(slices.Clone(theorems), func(t term) bool {
		f := l.origins[t].Func
		return f != nil && len(f.Ensures) > 0 && l.origins[t].Kind == Equation
	})
	if len(fewer) == len(theorems) {
		return nil
	}
	c.Restart()
	c.Theorems, c.Effort, l.Rules.NeverBlind, l.PerQuestion = fewer, effort, true, l.PerQuestion*patience
	proof, _ := c.Prove(q)
	c.Theorems, c.Effort, l.Rules.NeverBlind, l.PerQuestion = theorems, usual, false, l.PerQuestion/patience
	c.Restart()
	return proof
}

// establishAll proves s, whole or in parts, and has that instantiated at the values that its unknowns stand for. It reports whether it proved any part.
func (l *Library) establishAll(s statement, with map[term]term, discover bool) (proved bool) {
	for _, part := range l.conjuncts(s) {
		lemma := l.establish(part, discover)
		if lemma == nil {
			break
		}
		// A lemma that was proved for an earlier question has other unknowns, in the same order.
		unknowns := lemma.Conjecture.Unknowns
		if claim := part.claim(l.b); l.Gate.Closure(unknownsOf(claim), claim) == lemma.Claim {
			unknowns = unknownsOf(claim)
		}
		values := make([]term, len(unknowns))
		for i, unknown := range unknowns {
			values[i] = with[unknown]
		}
		if proved = true; !slices.Contains(values, nil) {
			l.Rules.Want(l.b, lemma.Claim, values)
		}
	}
	return proved
}

// conjuncts lists s, and before it each part of its conclusion if it has several that can be proved apart.
func (l *Library) conjuncts(s statement) []statement {
	if s.conclusion.Op != logic.OpAnd || l.establish(s, false) != nil {
		return []statement{s}
	}
	parts := make([]statement, len(s.conclusion.Args))
	for i, conclusion := range s.conclusion.Args {
		parts[i] = l.trimmed(statement{s.unknowns, s.premises, conclusion})
	}
	return parts
}

// generalise restates a question for any values in place of those of the run, and tells what each new unknown stands for.
func (l *Library) generalise(c *prove.Conditions, q vcgen.Question) (statement, map[term]term) {
	const mostPremises = 12
	b, conds := l.b, []term{}
	path := q.Path.Conds(nil)
	onTheWay := map[term]term{}
	for _, cond := range path {
		onTheWay[cond], onTheWay[b.Not(cond)] = b.Bool(true), b.Bool(false)
	}
	c.EachFact(0, q.Facts, func(fact *vcgen.Fact) {
		if kind := fact.Source.Kind; kind != vcgen.FromType && kind != vcgen.FromNoOverflow && (kind != vcgen.FromMeaning || !fact.Lazy) {
			conds = append(conds, b.Implies(b.Substitute([]term{fact.Guard}, onTheWay)[0], fact.Claim))
		}
	})
	var premises []term
	for _, cond := range slices.Concat(conds, path) {
		premises = append(premises, conjunctsOf(b, cond)...)
	}
	premises, conclusion := l.asCalls(premises, b.Not(q.Bad))
	conclusion = asEquation(b, conclusion)
	if alternatives := conjunctsOf(b, b.Not(conclusion)); len(alternatives) > 1 {
		last := slices.MaxFunc(alternatives, func(x, y term) int { return l.weight(x) - l.weight(y) })
		premises, conclusion = append(premises, slices.DeleteFunc(alternatives, func(t term) bool { return t == last })...), b.Not(last)
	}
	g := &generaliser{Library: l, fresh: map[term]term{}, with: map[term]term{}}
	s := statement{conclusion: g.restate(conclusion)}
	if s.conclusion == nil {
		return statement{conclusion: b.Bool(false)}, nil
	}
	for _, premise := range premises[max(0, len(premises)-2*mostPremises):] {
		if premise = g.restate(premise); premise != nil && !premise.IsTrue() && !slices.Contains(s.premises, premise) {
			s.premises = append(s.premises, premise)
		}
	}
	s.premises = append(s.premises[max(0, len(s.premises)-mostPremises):], g.ranges...)
	s.unknowns = unknownsOf(s.claim(b))
	return s, g.with
}

// weight counts the calls of defined functions in t.
func (l *Library) weight(t term) (calls int) {
	logic.Walk([]term{t}, func(part term) {
		if part.Op == logic.OpApp && l.definitions[part.Symbol] != nil {
			calls++
		}
	})
	return calls
}

func conjunctsOf(b *logic.Builder, t term) (parts []term) {
	switch {
	case t.Op == logic.OpAnd:
		for _, arg := range t.Args {
			parts = append(parts, conjunctsOf(b, arg)...)
		}
	case t.Op == logic.OpNot && t.Args[0].Op == logic.OpOr:
		for _, arg := range t.Args[0].Args {
			parts = append(parts, conjunctsOf(b, b.Not(arg))...)
		}
	default:
		parts = []term{t}
	}
	return parts
}

func unknownsOf(terms ...term) (unknowns []term) {
	logic.Walk(terms, func(t term) {
		if t.IsUnknown() && t.Symbol.Born > 0 {
			unknowns = append(unknowns, t)
		}
	})
	return unknowns
}

// A generaliser puts an unknown of its own in place of each value of a run.
type generaliser struct {
	*Library
	fresh  map[term]term // by the value that it stands for
	with   map[term]term // the other way round
	ranges []term        // what the old sorts said that may matter
}

// restate is nil if t mentions something that no unknown can stand for.
func (g *generaliser) restate(t term) term {
	b := g.b
	var lengths []term
	logic.Walk([]term{t}, func(part term) {
		switch {
		case g.fresh[part] != nil || !part.Closed():
		case part.Op == logic.OpLoad && !part.Args[0].IsBuilt():
			g.fresh[part] = g.stand(part.Args[1].String(), part.Sort, part)
		case part.Op == logic.OpApp && len(part.Args) == 1 && part.Args[0].Sort == logic.Ref:
			lengths = append(lengths, part)
		case part.IsUnknown() && part.Symbol.Born > 0 && part.Sort != logic.Ref && part.Sort.Kind != logic.KindHeap:
			g.fresh[part] = g.unknownFor(part)
		}
	})
	for _, length := range lengths {
		for unknown, value := range g.with {
			if value.Op == logic.OpLoad && value.Args[1] == length.Args[0] && (g.fresh[length] == nil || b.Len(unknown).ID > g.fresh[length].ID) {
				g.fresh[length] = b.Len(unknown)
			}
		}
		if g.fresh[length] == nil {
			g.fresh[length] = g.stand(length.String(), logic.Natural, length)
		}
	}
	t = b.Substitute([]term{t}, g.fresh)[0]
	if logic.Any(t, func(part term) bool { return part.Op == logic.OpApp && part.Symbol.Born > 0 && g.with[part] == nil }) {
		return nil
	}
	return t
}

func (g *generaliser) stand(name string, sort *logic.Sort, value term) term {
	unknown := g.Gate.Unknown(name, sort)
	g.with[unknown] = value
	return unknown
}

// unknownFor drops a machine's width, which no induction keeps, but not a narrow range.
func (g *generaliser) unknownFor(t term) term {
	const narrow = 16
	b, sort := g.b, t.Sort
	switch {
	case t.IsBool():
		return b.Unbox(logic.Flag, g.stand(t.Symbol.Name, logic.Flag, b.Box(t)))
	case !t.IsInt() || sort.Range.Finite() && sort.Range.Hi.BitLen() <= narrow:
		return g.stand(t.Symbol.Name, sort, t)
	}
	unknown := g.stand(t.Symbol.Name, logic.Int, t)
	if sort.Range.AtLeast(num.Int{}) {
		g.ranges = append(g.ranges, b.Ge(unknown, b.Int(0)))
	}
	return unknown
}
