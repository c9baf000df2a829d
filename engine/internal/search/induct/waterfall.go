package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// The waterfall plans a proof as Boyer and Moore's prover finds one: it rewrites a goal, uses the induction
// hypothesis, splits cases, and conjectures a lemma where it is stuck. That is much quicker than
// asking the solver, which only has to follow the one plan that works (certify.go).

// Bounds on the search.
const (
	maxDepth   = 28 // splits of any kind, on one path
	maxSplits  = 3  // those that there is a choice about
	maxNesting = 4  // lemmas that wait on one another
)

type waterfall struct {
	*Library
	rewriter
	seen    marker
	scratch []term
	pool    map[slot]term

	ranks    map[*logic.Symbol]int
	compared map[comparison]bool
	unfolded map[term]term

	rules   map[head][]rule
	facts   []fact
	adopted int // of the library's theorems
	learned int // lemmas in all

	planned map[term]*lemma // by closed claim
	failed  map[term]failure
	waiting []term // the claims that are being proved

	tests
	explorer
	numbers map[*logic.Sort]*lemma // of a sort like Peano's: that values of one size are equal

	steps, work, evaluated int // not yet charged; what the builder and the evaluator had done when it last was
	floor                  int // the budget at which the present try ends
}

// A failure is how deep a try went, and the lemmas that it had.
type failure struct{ nesting, learned int }

func newWaterfall(l *Library) *waterfall {
	return &waterfall{
		Library: l, pool: map[slot]term{}, ranks: map[*logic.Symbol]int{}, compared: map[comparison]bool{}, unfolded: map[term]term{},
		rules: map[head][]rule{}, planned: map[term]*lemma{}, failed: map[term]failure{}, numbers: map[*logic.Sort]*lemma{},
	}
}

// spent charges for the work so far, and reports whether the present try has had its share.
func (w *waterfall) spent() bool {
	w.Charge(w.steps + 8*(w.b.Work-w.work) + 2*(w.Eval.Steps-w.evaluated))
	w.steps, w.work, w.evaluated = 0, w.b.Work, w.Eval.Steps
	return w.Budget <= w.floor
}

// within gives work a share of the budget that is left.
func (w *waterfall) within(steps int, work func()) {
	floor := w.floor
	defer func() { w.floor = floor }()
	w.spent()
	w.floor = max(floor, w.Budget-steps)
	work()
}

func (w *waterfall) left() int { return w.Budget - w.floor }

// run proves s, with lemmas if discover is set. It is nil if it can't.
func (w *waterfall) run(s statement, discover bool) (theorem *Theorem) {
	const reserve = 8 // the part of the budget that is kept for the solver
	defer func() {
		// Rewriting can put a number where the builder can't see that it is in range.
		if cause := recover(); cause != nil {
			if _, illSorted := cause.(logic.IllSorted); !illSorted {
				panic(cause)
			}
			theorem, w.waiting = nil, nil
		}
	}()
	w.work, w.evaluated, w.floor = w.b.Work, w.Eval.Steps, w.Budget/reserve
	w.adopt()
	var found *lemma
	if !discover {
		w.within(w.PerQuestion/2, func() { found = w.prove(s, 0) })
	} else {
		w.survey(s)
		w.learnNumbers()
		for nesting := 1; nesting <= maxNesting && found == nil && !w.spent(); nesting++ {
			w.within(w.left()*(nesting+1)/(maxNesting+1), func() { found = w.prove(s, nesting) })
		}
	}
	if w.spent(); found == nil {
		return nil
	}
	return w.certify(found)
}

// prove plans a proof of s, and learns it. nesting is how many lemmas may wait on one another.
func (w *waterfall) prove(s statement, nesting int) *lemma {
	claim := s.claim(w.b)
	s.unknowns = w.variablesOf(claim)
	closed, key := w.Gate.Closure(s.unknowns, claim), w.replace(claim, s.unknowns, w.renamed(s.unknowns))
	if closed == nil || w.planned[closed] != nil {
		return w.planned[closed]
	}
	if last, tried := w.failed[key]; tried && last.nesting >= nesting && last.learned == w.learned || slices.Contains(w.waiting, key) || w.spent() {
		return nil
	}
	w.waiting = append(w.waiting, key)
	l := &lemma{statement: s, closed: closed}
	l.plan, l.measure = w.plan(s.unknowns, claim, nesting)
	w.waiting = w.waiting[:len(w.waiting)-1]
	if l.plan == nil {
		w.failed[key] = failure{nesting, w.learned}
		return nil
	}
	w.planned[closed] = l
	w.learn(l, claim)
	return l
}

// conjecture is prove for a lemma, which may be of no use, and so gets only a share of the budget.
func (w *waterfall) conjecture(s statement, nesting int) (found *lemma) {
	w.within(max(w.left()/3, min(w.left(), w.PerQuestion/4)), func() { found = w.prove(s, nesting) })
	return found
}

func (w *waterfall) plan(unknowns []term, claim term, nesting int) (*step, []term) {
	const mostRounds = 4
	start := func() *goal {
		return &goal{literals: []literal{{term: w.b.Not(claim)}}, values: unknowns, taken: unknowns}
	}
	each := func(root *goal, nesting int) (*step, []term) {
		patterns := slices.Concat(w.calls(claim), w.calls(root.own()...))
		slices.Reverse(patterns)
		for _, measure := range w.measuresFor(root, unknowns) {
			in, g := &induction{waterfall: w, unknowns: unknowns, claim: claim, measure: measure, patterns: patterns}, start()
			g.bound = measure
			if plan := in.refute(g, nesting); plan != nil {
				if !in.tied && len(measure) > 1 {
					measure = measure[:len(measure)-1]
				}
				return plan, measure
			}
		}
		return nil, nil
	}
	for round := 0; ; round++ {
		root, log := start(), &step{}
		if (&induction{waterfall: w}).reduce(root, log) {
			return log, nil
		}
		if plan, measure := each(root, 0); plan != nil || nesting == 0 {
			return plan, measure
		}
		if round < mostRounds && w.explore(root, nesting-1) {
			continue
		}
		if w.generalise(root, log, nesting-1, true) {
			return log, nil
		}
		return each(root, nesting)
	}
}

// reduce does all that takes no split, and reports whether that refutes g.
func (in *induction) reduce(g *goal, log *step) bool {
	const mostRounds = 3
	for round, ready := 0, 0; ; round++ {
		if in.simplify(g, ready, log) {
			return true
		}
		if ready = len(g.literals); round == mostRounds || !in.enrich(g, log) {
			return false
		}
	}
}

// refute plans how to refute g, or is nil.
func (in *induction) refute(g *goal, nesting int) *step {
	if g.depth >= maxDepth || in.spent() {
		return nil
	}
	log := &step{given: g.terms(), bound: g.bound}
	if in.reduce(g, log) {
		return log
	}
	if on := in.openChoice(g); on != nil {
		return in.split(g, log, choice{on: on}, nesting)
	}
	if in.contradictory(g.terms()) {
		return log
	}
	choices := in.choices(g)
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.call == g.focus }); i >= 0 && g.focus != nil {
		return in.split(g, log, choices[i], nesting)
	}
	if g.splits == 0 {
		// The induction is on what its measure speaks of.
		choices = slices.DeleteFunc(choices, func(c choice) bool {
			return len(in.measure) > 0 && !slices.ContainsFunc(in.variablesOf(c.on), func(v term) bool { return in.occurs(v, g.bound[0]) })
		})
		if len(choices) > 0 {
			return in.choose(g, log, choices[:1], nesting)
		}
		choices = in.choices(g)
	}
	choices = choices[:min(len(choices), 2)]
	if plan := in.choose(g, log, choices, 0); plan != nil || nesting == 0 || in.satisfiable(g.own()) {
		return plan
	}
	return in.discover(g, log, choices, nesting)
}

// discover looks for lemmas that get a goal unstuck.
func (in *induction) discover(g *goal, log *step, choices []choice, nesting int) *step {
	if on := in.unmetPremise(g); on != nil {
		if plan := in.split(g, log, choice{on: on}, nesting); plan != nil {
			return plan
		}
	}
	learned := in.learned
	if in.explore(g, nesting-1); in.learned == learned || !in.rewrites(g) {
		if in.generalise(g, log, nesting-1, true) || !g.bridged && in.bridge(g, log, nesting) || in.generalise(g, log, nesting-1, false) {
			return log
		}
	}
	if in.learned > learned && in.rewrites(g) {
		again := g.with(in.b.Bool(true))
		again.depth += 2
		if plan := in.refute(again, nesting); plan != nil {
			log.cases = []branch{{step: plan}}
			return log
		}
		return nil
	}
	if g.splits >= maxSplits-1 {
		return nil
	}
	return in.choose(g, log, choices[:min(len(choices), 1)], nesting)
}

// rewrites reports whether some rule applies to g.
func (w *waterfall) rewrites(g *goal) bool {
	w.assume(nil, nil)
	return changed(g.own(), w.normalise) != nil
}

// unmetPremise is a premise of a spare literal that the goal seems to imply, though rewriting doesn't show it.
func (w *waterfall) unmetPremise(g *goal) term {
	own := g.own()
	if len(own) < 2 {
		own = nil
	} else {
		conclusion := w.conclusionOf(own)
		own = slices.Delete(own, conclusion, conclusion+1)
	}
	for _, l := range g.literals {
		if !l.spare || l.term.Op != logic.OpOr || !w.satisfiable(own) {
			continue
		}
		for _, part := range l.term.Args {
			if !w.satisfiable(append(slices.Clip(own), part)) {
				return w.firstAtom(part)
			}
		}
	}
	return nil
}
