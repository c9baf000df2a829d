package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Bounds on what the templates are applied to.
const (
	maxRelated     = 8 // changing quantities that are related in pairs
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
	index      map[*logic.Term]int // of each feature
	quantities []vcgen.Change
	context    []*logic.Term
	atoms      []*logic.Term // those that depend on the state
	constants  []num.Int
}

func newLearner(vc *vcgen.VC, loop *vcgen.Loop, found atoms, effort Effort) *learner {
	l := &learner{b: vc.Builder, vc: vc, loop: loop, dropped: map[*logic.Term]bool{}}
	g := &guesser{learner: l, scope: loopScope(vc, loop), index: map[*logic.Term]int{}}
	g.scope.examine(found.all...)
	var positional []*logic.Term
	if len(loop.Positions) > 0 {
		positional = filter(found.all, maxComparisons, func(atom *logic.Term) bool { return g.scope.allows(atom) && mentions(atom, loop.Positions...) })
		found.all = slices.DeleteFunc(slices.Clone(found.all), func(atom *logic.Term) bool { return mentions(atom, loop.Positions...) })
	}
	g.atoms = filter(found.all, maxComparisons, g.scope.changing)
	g.constants = found.constants[:min(len(found.constants), 2*maxConstants)]
	context := slices.Clone(loop.Context)
	for _, change := range loop.State {
		if change.Quantity && len(g.quantities) < maxInHull {
			g.quantities = append(g.quantities, change)
			context = append(context, change.Entry)
		}
	}
	g.context = filter(context, 2*maxContext, func(t *logic.Term) bool { return t.Op != logic.OpConst })

	g.equalities(nil)
	g.bounds()
	if effort == Thorough {
		g.widerBounds()
		g.products()
	}
	if effort != Quick {
		g.prefixes(positional)
	}
	g.comparisons(found, effort)

	for _, at := range []side{onEntry, afterTurn} {
		with := map[*logic.Term]*logic.Term{}
		for _, change := range loop.State {
			with[change.Head] = valueAt(change, at)
		}
		l.features[at] = l.b.Substitute(l.features[atHead], with)
	}
	return l
}

// feature is the index of t among the features. Every claim is built from
// features, so this is where the loop's scope is enforced.
func (g *guesser) feature(t *logic.Term) int {
	if !g.scope.allows(t) {
		t = g.b.Int(0)
	}
	if _, known := g.index[t]; !known {
		g.index[t] = len(g.features[atHead])
		g.features[atHead] = append(g.features[atHead], t)
	}
	return g.index[t]
}

// equalities adds the affine hull of the quantities, the context and some products.
func (g *guesser) equalities(products []*logic.Term) {
	t := &hull{changing: len(products) + len(g.quantities)}
	for _, product := range products {
		t.features = append(t.features, g.feature(product))
	}
	for _, q := range g.quantities {
		t.features = append(t.features, g.feature(q.Head))
	}
	for _, c := range g.context {
		t.features = append(t.features, g.feature(c))
	}
	g.templates = append(g.templates, t)
}

// bound adds a ladder for t, with rungs at the given constants and their neighbours.
func (g *guesser) bound(t *logic.Term, constants ...num.Int) {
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

func (g *guesser) related() []vcgen.Change { return g.quantities[:min(len(g.quantities), maxRelated)] }

// moved is how far q has come since the loop began.
func (g *guesser) moved(q vcgen.Change) *logic.Term { return g.b.Sub(q.Head, q.Entry) }

func (g *guesser) bounds() {
	for _, q := range g.quantities {
		g.bound(q.Head, g.signed()...)
		g.bound(g.moved(q), num.Int{})
	}
	for i, q := range g.related() {
		for _, c := range g.context[:min(len(g.context), maxContext)] {
			g.bound(g.b.Sub(q.Head, c), num.Int{})
		}
		for _, other := range g.related()[:i] {
			g.bound(g.b.Sub(q.Head, other.Head), num.Int{})
			g.bound(g.b.Sub(g.moved(q), g.moved(other)), num.Int{})
		}
	}
	for _, atom := range g.atoms {
		if atom.Op != logic.OpApp {
			g.bound(atom.Args[0], num.Int{})
		}
	}
}

func (g *guesser) widerBounds() {
	for i, q := range g.related() {
		g.templates = append(g.templates, &stride{feature: g.feature(g.moved(q))})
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
func (g *guesser) rates(q, counter vcgen.Change) {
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
	var forms []*logic.Term
	for _, change := range g.loop.State {
		switch {
		case len(change.Head.Args) > 0: // an element, which prefixes deals with
		case change.Head.IsBool():
			forms = append(forms, change.Head, g.b.Eq(change.Head, change.Entry))
		case effort == Thorough || !change.Quantity:
			forms = append(forms, g.moved(change))
		}
	}
	forms = append(g.formsOf(g.atoms), forms...)
	if effort != Thorough {
		g.addSigns(nil, forms)
		return
	}
	fixed := filter(found.all, maxContext, func(atom *logic.Term) bool { return g.scope.allows(atom) && !g.scope.changing(atom) })
	forms = append(forms, g.formsOf(fixed)...)
	for i, q := range g.related() {
		for _, other := range g.related()[:i] {
			forms = append(forms, g.b.Sub(q.Head, other.Head))
		}
	}
	g.addSigns(filter(forms, maxPaired, isLinear), append(forms, g.formsOf(g.restated(found.ofGoals))...))
}

// formsOf lists terms whose signs decide atoms, and tell when a strict comparison is an equality.
func (g *guesser) formsOf(atoms []*logic.Term) []*logic.Term {
	var forms []*logic.Term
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
func (g *guesser) restated(goals []*logic.Term) []*logic.Term {
	goals = filter(goals, maxContext, g.scope.changing)
	var restated []*logic.Term
	for _, atom := range g.atoms {
		if atom.Op == logic.OpApp || atom.Args[0].Op != logic.OpSum || len(atom.Args[0].Args) != 2 {
			continue
		}
		for i, counter := range atom.Args[0].Args {
			limit := atom.Args[0].Args[1-i]
			for _, lag := range []int64{0, -1, 1} {
				if g.scope.state[counter] {
					with := map[*logic.Term]*logic.Term{limit: g.b.Add(counter, g.b.Int(lag))}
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

// products adds equalities over the products that the program mentions, and
// those that a counter makes with what is added on each of its turns.
func (g *guesser) products() {
	const mostProducts = 4
	var products []*logic.Term
	collect := func(t *logic.Term) {
		if t.Op == logic.OpMul {
			products = append(products, t)
		}
	}
	for _, counter := range g.related() {
		for _, q := range g.related() {
			if gain := g.b.Sub(q.Next, q.Head); g.isCounter(counter) && gain.Op != logic.OpConst && isPlain(g.b.Eq(gain, g.b.Int(0))) && !mentions(gain, q.Head) {
				logic.Walk([]*logic.Term{g.b.Mul(counter.Head, gain)}, collect)
			}
		}
	}
	logic.Walk(g.atoms, collect)
	if products = filter(products, mostProducts, g.scope.changing); len(products) > 0 {
		g.equalities(products)
	}
}

// isCounter reports whether q goes up by one on every turn, or down by one.
func (g *guesser) isCounter(q vcgen.Change) bool {
	step, constant := g.b.Sub(q.Next, q.Head).Const()
	return constant && step.Abs().Is(1)
}

// prefixes adds claims about every position that the loop has passed, such as
// "0 <= k && k < i implies xs[k] <= best". atoms are the comparisons that mention a position.
func (g *guesser) prefixes(atoms []*logic.Term) {
	b := g.b
	for _, k := range g.loop.Positions {
		var passed []*logic.Term
		for _, q := range g.related() {
			passed = append(passed, b.And(b.Le(b.Int(0), k), b.Lt(k, q.Head)))
			if g.isCounter(q) {
				atoms = append(atoms, g.atPosition(q.Head, k)...)
				passed = append(passed, b.And(b.Le(q.Entry, k), b.Lt(k, q.Head)))
			}
			// The upper end of a binary search comes down, but not by ones.
			if q.Entry.Op != logic.OpConst || g.isCounter(q) {
				passed = append(passed, b.And(b.Lt(q.Head, k), b.Le(k, q.Entry)), b.And(b.Le(q.Head, k), b.Lt(k, q.Entry)))
			}
		}
		for _, change := range g.loop.State {
			if slices.Contains(change.Head.Args, k) {
				atoms = append(atoms, b.Eq(change.Head, change.Entry))
			}
		}
		forms := slices.Concat(passed, filter(atoms, maxComparisons, func(atom *logic.Term) bool { return mentions(atom, k) }))
		g.addSigns(filter(forms, maxPaired, g.scope.allows), nil)
	}
}

// atPosition restates the loop's comparisons of the element at counter as comparisons of the element at k.
func (g *guesser) atPosition(counter, k *logic.Term) []*logic.Term {
	ofElement := filter(g.atoms, maxContext, func(atom *logic.Term) bool {
		found := false
		logic.Walk([]*logic.Term{atom}, func(t *logic.Term) { found = found || t.Op == logic.OpApp && t != counter && mentions(t, counter) })
		return found
	})
	return g.b.Substitute(ofElement, map[*logic.Term]*logic.Term{counter: k})
}

// addSigns adds a template for the signs of some forms: in pairs, and alone.
func (g *guesser) addSigns(paired, alone []*logic.Term) {
	t := &signs{paired: len(paired)}
	for i, form := range slices.Concat(paired, alone) {
		if i < len(paired) || !slices.Contains(paired, form) {
			t.features, t.changing = append(t.features, g.feature(form)), append(t.changing, g.scope.changing(form))
		}
	}
	g.templates = append(g.templates, t)
}

func isLinear(t *logic.Term) bool {
	linear := true
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		linear = linear && part.Op != logic.OpMul && (part.Op != logic.OpQuo || part.Args[1].Op == logic.OpConst)
	})
	return linear
}
