package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// As in Leino's "Automating induction with an SMT solver", the induction hypothesis is the claim itself
// for all smaller values. That generalises the other variables, and covers induction on several at once.

// An attempt is a claim, with the theorems that there were to prove it from.
type attempt struct {
	claim    term
	theorems int
}

// establish proves a statement, and adds it to the theorems. It is nil if it can't.
func (l *Library) establish(s statement, discover bool) *Theorem {
	if lemma := l.rewrite(s, discover); lemma != nil || discover {
		return lemma
	}
	claim := s.claim(l.b)
	unknowns := unknownsOf(claim)
	closed := l.Gate.Closure(unknowns, claim)
	if known := l.origins[closed]; closed == nil || known != nil {
		return known
	}
	if l.tried[attempt{closed, len(l.Theorems)}] {
		return nil
	}
	l.tried[attempt{closed, len(l.Theorems)}] = true
	for _, measure := range l.measures(claim, unknowns) {
		if lemma, _ := l.induct(vcgen.Conjecture{Unknowns: unknowns, Claim: claim, Measure: measure}); lemma != nil || l.Budget <= 0 {
			return lemma
		}
	}
	return nil
}

// rewrite has the waterfall prove a statement.
func (l *Library) rewrite(s statement, discover bool) *Theorem {
	// What is claimed of how often each value occurs is claimed of one more unknown.
	if q := s.conclusion; q.Op == logic.OpForall && len(q.Args) == 2 && !logic.Any(q, func(t term) bool { return t.Op == logic.OpAt }) {
		s.conclusion = l.b.Instantiate(q, l.Gate.Unknown("item", q.Args[1].Sort))
	}
	if s.conclusion = asEquation(l.b, s.conclusion); s.claim(l.b).Quantified() {
		return nil
	}
	lemma := l.planner().run(s, discover)
	if lemma != nil {
		l.add(lemma)
	}
	return lemma
}

func (l *Library) planner() *waterfall {
	if l.waterfall == nil {
		l.waterfall = newWaterfall(l)
	}
	return l.waterfall
}

// induct tries one induction. If that fails, the answer shows where it stopped.
func (l *Library) induct(conjecture vcgen.Conjecture) (*Theorem, prove.Answer) {
	c, hypothesis := l.open(), l.Gate.Hypothesis(conjecture)
	c.Theorems = append(c.Theorems, hypothesis)
	for _, values := range l.steps(conjecture) {
		l.Rules.Want(l.b, hypothesis, values)
	}
	proof, answer := c.Prove(vcgen.Question{Bad: l.b.Not(conjecture.Claim)})
	if proof == nil {
		return nil, answer
	}
	claim, err := l.Gate.Induct(conjecture, c.Evidence().Proof)
	if l.Rejected(err) || claim == nil {
		return nil, answer
	}
	lemma := &Theorem{Kind: Lemma, Claim: claim, Conjecture: conjecture, Proof: proof}
	for _, used := range proof.Used().Theorems {
		if used == hypothesis {
			lemma.Hypothesis = hypothesis
		} else {
			lemma.Uses = append(lemma.Uses, used)
		}
	}
	l.add(lemma)
	return lemma, answer
}

// recursiveCalls lists the calls in claim of functions that are defined by recursion, the outermost last.
func (l *Library) recursiveCalls(claim term) (calls []term) {
	logic.Walk([]term{claim}, func(t term) {
		if t.Op == logic.OpApp && t.Closed() && l.definitions[t.Symbol] != nil && len(l.definitions[t.Symbol].Calls) > 0 {
			calls = append(calls, t)
		}
	})
	return calls
}

// measures lists what to try induction on: the measure of each call whose own recursion goes down the unknowns, the most popular first, and then their sum.
func (l *Library) measures(claim term, unknowns []term) (measures [][]term) {
	const most = 4
	b, votes := l.b, map[term]int{}
	for _, call := range l.recursiveCalls(claim) {
		d := l.definitions[call.Symbol]
		measure := l.Gate.Bind(d.Func, d.measure, call.Args, nil)
		if len(measure) == 0 || len(unknownsOf(measure...)) == 0 || slices.ContainsFunc(measure, l.Recurses) {
			continue
		}
		if votes[measure[0]]++; !slices.ContainsFunc(measures, func(other []term) bool { return slices.Equal(other, measure) }) {
			measures = append(measures, measure)
		}
	}
	slices.SortStableFunc(measures, func(x, y []term) int { return votes[y[0]] - votes[x[0]] })
	measures = measures[:min(len(measures), most)]
	total := b.Int(0)
	for _, unknown := range unknowns {
		if kind := unknown.Sort.Kind; kind == logic.KindData || kind == logic.KindSeq {
			total = b.Add(total, b.Size(unknown))
		}
	}
	if total.Op != logic.OpConst && !slices.ContainsFunc(measures, func(other []term) bool { return other[0] == total }) {
		measures = append(measures, []term{total})
	}
	return measures
}

// steps lists the instances of the induction hypothesis that follow the recursion of a call in the claim.
func (l *Library) steps(c vcgen.Conjecture) (instances [][]term) {
	const most = 8
	for _, call := range l.recursiveCalls(c.Claim) {
		d := l.definitions[call.Symbol]
		if !slices.ContainsFunc(d.decisive, func(i int) bool {
			return slices.Contains(c.Unknowns, call.Args[i]) && c.Measure[0].Contains(call.Args[i])
		}) {
			continue
		}
		for _, inner := range d.Calls {
			if inner.Func != d.Func || slices.ContainsFunc(inner.Keys, func(key term) bool { return !key.Closed() || !l.overFormals(d.Func, key) }) {
				continue
			}
			values := slices.Clone(c.Unknowns)
			for i, key := range l.Gate.Bind(d.Func, inner.Keys, call.Args, nil) {
				if at := slices.Index(c.Unknowns, call.Args[i]); at >= 0 && c.Unknowns[at].Sort.Has(key) {
					values[at] = key
				}
			}
			if len(instances) < most && !slices.ContainsFunc(instances, func(other []term) bool { return slices.Equal(other, values) }) {
				instances = append(instances, values)
			}
		}
	}
	return instances
}

// overFormals reports whether t mentions no unknown but the formals of f.
func (l *Library) overFormals(f *core.Func, t term) bool {
	keys := vcgen.Terms(l.Gate.FormalsOf(f).Keys)
	return !logic.Any(t, func(part term) bool {
		return part.Op == logic.OpApp && part.Symbol.Born > 0 && !slices.Contains(keys, part)
	})
}
