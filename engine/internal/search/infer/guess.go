package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Bounds on what the templates are applied to.
const (
	maxRelated     = 8 // changing quantities that are related in pairs
	maxInPairs     = 6 // with more, the pairs would crowd out the rest, and wait for a thorough effort
	maxInHull      = 24
	maxContext     = 8
	maxComparisons = 20
	maxConstants   = 12
	maxPaired      = 40
)

// A guesser chooses the templates of one loop.
type guesser struct {
	*learner
	scope      *scope
	index      map[term]int // of each feature
	quantities []change
	context    []term
	atoms      []term // those that depend on the state
	constants  []num.Int
	extents    []num.Int
	read       map[term]bool
}

func newGuesser(c *prove.Conditions, loop *vcgen.Loop, found atoms) *guesser {
	l := &learner{b: c.Builder, c: c, loop: loop, state: stateOf(c.VC, loop), dropped: map[term]bool{}}
	g := &guesser{learner: l, scope: loopScope(loop), index: map[term]int{}, extents: found.extents, read: found.read}
	g.scope.examine(found.all...)
	g.atoms = filter(found.all, maxComparisons, g.scope.changing)
	g.constants = found.constants[:min(len(found.constants), 2*maxConstants)]
	context := quantities(c.Generator, loop.Context)
	for _, change := range l.state {
		if change.Quantity && len(g.quantities) < maxInHull {
			g.quantities = append(g.quantities, change)
			context = append(context, change.Entry)
		}
	}
	g.context = filter(context, 2*maxContext, func(t term) bool { return t.Op != logic.OpConst && g.scope.allows(t) })
	return g
}

func newLearner(c *prove.Conditions, loop *vcgen.Loop, found atoms, effort Effort) *learner {
	if effort == Linear {
		found.all = filter(found.all, len(found.all), isLinear)
	}
	g := newGuesser(c, loop, found)
	g.equalities(nil)
	if g.bounds(); effort == Thorough {
		g.widerBounds()
		g.slopes()
	}
	g.comparisons(found, effort)
	return g.finish()
}

// finish gives the learner, once it has all its templates.
func (g *guesser) finish() *learner {
	g.features[onEntry], g.features[afterTurn] = g.loop.OnEntry(g.b, g.features[atHead]), g.loop.AfterTurn(g.b, g.features[atHead])
	return g.learner
}

// feature is the index of t among the features. Every claim is built from
// features, so this is what keeps them in the loop's scope.
func (g *guesser) feature(t term) int {
	if !g.scope.allows(t) {
		t = g.b.Int(0)
	}
	if _, known := g.index[t]; !known {
		g.index[t] = len(g.features[atHead])
		g.features[atHead] = append(g.features[atHead], t)
	}
	return g.index[t]
}

// equalities adds the affine hull of the quantities, the context and some other terms.
func (g *guesser) equalities(others []term) {
	t := &hull{changing: len(others) + len(g.quantities)}
	for _, other := range others {
		t.features = append(t.features, g.feature(other))
	}
	for _, q := range g.quantities {
		t.features = append(t.features, g.feature(q.Head))
	}
	// Equations are solved for the last features. In a long row of loops those should be the parameters and not
	// what the last loop left, so that no claim needs the whole row.
	context := slices.Clone(g.context)
	if g.c.Shortsighted {
		slices.SortStableFunc(context, func(x, y term) int { return int(y.Born() - x.Born()) })
	}
	for _, c := range context {
		t.features = append(t.features, g.feature(c))
	}
	g.templates = append(g.templates, t)
}

// bound adds a ladder for t, with rungs at the given constants and their neighbours.
func (g *guesser) bound(t term, constants ...num.Int) {
	var rungs []num.Int
	for _, c := range constants {
		rungs = append(rungs, c.Sub(num.Of(1)), c, c.Add(num.Of(1)))
	}
	g.templates = append(g.templates, &ladder{feature: g.feature(t), rungs: sortedSet(rungs)})
}

// signed is zero, and the program's constants with both signs.
func (g *guesser) signed() []num.Int {
	constants := []num.Int{{}}
	for _, c := range g.constants {
		constants = append(constants, c, c.Neg())
	}
	return constants
}

func (g *guesser) related() []change { return g.quantities[:min(len(g.quantities), maxRelated)] }

// live lists the quantities whose values at the start of a turn matter. Any other is written before it is read.
func (g *guesser) live() []change {
	return slices.DeleteFunc(slices.Clone(g.quantities), func(q change) bool { return !g.read[q.Head] })
}

// moved is how far q has come since the loop began.
func (g *guesser) moved(q change) term { return g.b.Sub(q.Head, q.Entry) }

func (g *guesser) bounds() {
	for _, q := range g.quantities {
		g.bound(q.Head, append(g.signed(), g.extents...)...)
		g.bound(g.moved(q), num.Int{})
	}
	if len(g.quantities) <= maxInPairs {
		g.differences()
	}
	for _, atom := range g.atoms {
		if isComparison(atom) {
			g.bound(atom.Args[0], num.Int{})
		}
	}
}

func (g *guesser) differences() {
	for i, q := range g.related() {
		for _, c := range g.context[:min(len(g.context), maxContext)] {
			g.bound(g.b.Sub(q.Head, c), num.Int{})
		}
		for _, other := range g.related()[:i] {
			g.bound(g.b.Sub(q.Head, other.Head), num.Int{})
			g.bound(g.b.Sub(g.moved(q), g.moved(other)), num.Int{})
		}
	}
}

func (g *guesser) widerBounds() {
	if len(g.quantities) > maxInPairs {
		g.differences()
	}
	for i, q := range g.related() {
		g.congruences(g.related()[i : i+1])
		for _, c := range g.context[:min(len(g.context), maxContext)] {
			g.bound(g.b.Sub(q.Head, c), g.signed()...)
		}
		for _, other := range g.related()[:i] {
			g.bound(g.b.Sub(q.Head, other.Head), g.signed()...)
			g.bound(g.b.Add(q.Head, other.Head), g.signed()...)
			g.bound(g.b.Add(g.moved(q), g.moved(other)), num.Int{})
		}
		for _, counter := range g.related() {
			g.rates(q, counter)
		}
	}
}

// rates bounds what q gains in a turn, if counter goes up or down by one in each.
func (g *guesser) rates(q, counter change) {
	if !g.isCounter(counter) || q == counter {
		return
	}
	for _, rate := range g.signed() {
		if rate.BitLen() > 1 {
			gain := g.b.Sub(g.moved(q), g.b.Scale(rate, g.moved(counter)))
			g.templates = append(g.templates, &ladder{feature: g.feature(gain), rungs: []num.Int{{}}})
		}
	}
}

// comparisons adds the signs of what the program compares, and of how far each variable has moved.
func (g *guesser) comparisons(found atoms, effort Effort) {
	var forms []term
	for _, change := range g.state {
		switch {
		case change.Head.IsBool():
			forms = append(forms, change.Head, g.b.Eq(change.Head, change.Entry))
		case !change.Head.IsInt():
			if change.Head.Sort.Text || change.Head.Sort == logic.Ref || effort == Thorough && change.Head.Sort.Kind == logic.KindData {
				forms = append(forms, g.b.Eq(change.Head, change.Entry))
			}
		case effort == Thorough || !change.Quantity:
			forms = append(forms, g.moved(change))
		}
	}
	forms = append(g.formsOf(g.atoms), forms...)
	if effort != Thorough {
		g.addSigns(nil, forms)
		return
	}
	fixed := filter(found.all, maxContext, func(atom term) bool { return g.scope.allows(atom) && !g.scope.changing(atom) })
	forms = append(forms, g.formsOf(fixed)...)
	for i, q := range g.related() {
		for _, other := range g.related()[:i] {
			forms = append(forms, g.b.Sub(q.Head, other.Head))
		}
	}
	g.addSigns(filter(forms, maxPaired, isLinear), append(forms, g.formsOf(g.restated(found.ofGoals))...))
}

// formsOf lists terms whose signs decide atoms, and tell when a strict comparison is an equality.
func (g *guesser) formsOf(atoms []term) []term {
	var forms []term
	for _, atom := range atoms {
		switch atom.Op {
		case logic.OpNonNeg:
			forms = append(forms, atom.Args[0], g.b.Add(atom.Args[0], g.b.Int(1)))
		case logic.OpZero:
			forms = append(forms, atom.Args[0])
		default:
			forms = append(forms, atom)
		}
	}
	return forms
}

// restated rewrites what must hold at the end as what should hold so far, by
// putting a counter in the place of the limit that it is compared with.
func (g *guesser) restated(goals []term) []term {
	goals = filter(goals, maxContext, g.scope.changing)
	var restated []term
	for _, atom := range g.atoms {
		if !isComparison(atom) || atom.Args[0].Op != logic.OpSum || len(atom.Args[0].Args) != 2 {
			continue
		}
		for i, counter := range atom.Args[0].Args {
			limit := atom.Args[0].Args[1-i]
			for _, lag := range []int64{0, -1, 1} {
				if counter.IsUnknown() && g.scope.changing(counter) {
					with := map[term]term{limit: g.b.Add(counter, g.b.Int(lag))}
					restated = append(restated, g.b.Substitute(goals, with)...)
				}
			}
		}
	}
	for i, atom := range restated {
		if atom.Op == logic.OpNot {
			restated[i] = atom.Args[0]
		}
	}
	return filter(restated, maxPaired, isAtom)
}

// isCounter reports whether q goes up by one on every turn, or down by one.
func (g *guesser) isCounter(q change) bool {
	step, constant := g.b.Sub(q.Next, q.Head).Const()
	return constant && step.Abs().Is(1)
}

// addSigns adds a template for the signs of some forms: in pairs, and alone.
func (g *guesser) addSigns(paired, alone []term) {
	t := &signs{paired: len(paired)}
	for i, form := range slices.Concat(paired, alone) {
		if i < len(paired) || !slices.Contains(paired, form) {
			t.features, t.changing = append(t.features, g.feature(form)), append(t.changing, g.scope.changing(form))
		}
	}
	g.templates = append(g.templates, t)
}

func isLinear(t term) bool {
	linear := true
	logic.Walk([]term{t}, func(part term) {
		linear = linear && part.Op != logic.OpMul && (part.Op != logic.OpQuo || part.Args[1].Op == logic.OpConst)
	})
	return linear
}
