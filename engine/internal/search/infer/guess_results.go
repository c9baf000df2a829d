package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A callGuesser chooses the templates of a Relation, and their features in one call.
type callGuesser struct {
	b               *logic.Builder
	leaves          []*logic.Term // the numbers, lengths and flags of the arguments, then of the result
	inputs, outputs []*logic.Term // the first few numbers and lengths among them
	features        []*logic.Term
	templates       []template
}

func newCallGuesser(b *logic.Builder, args []symbolic.Value, result symbolic.Value) *callGuesser {
	const mostInputs, mostOutputs = 4, 2
	inputs, outputs := symbolic.Quantities(symbolic.Record(args)), symbolic.Quantities(result)
	g := &callGuesser{b: b, inputs: inputs[:min(len(inputs), mostInputs)], outputs: outputs[:min(len(outputs), mostOutputs)]}
	for _, leaf := range symbolic.Leaves(symbolic.Leaves(nil, symbolic.Record(args)), result) {
		// Not IDs: the one that stands for a string literal differs from one VC to the next.
		if leaf.Quantity || leaf.Term.IsBool() {
			g.leaves = append(g.leaves, leaf.Term)
		}
	}
	return g
}

// feature adds terms to the features, and lists their indexes.
func (g *callGuesser) feature(terms ...*logic.Term) []int {
	indexes := make([]int, len(terms))
	for i, t := range terms {
		indexes[i], g.features = len(g.features), append(g.features, t)
	}
	return indexes
}

func (g *callGuesser) try(guard, claim *logic.Term) {
	g.templates = append(g.templates, &candidate{feature: g.feature(g.b.Implies(guard, claim))[0]})
}

func (g *callGuesser) nonNegative(terms ...*logic.Term) *logic.Term {
	all := g.b.Bool(true)
	for _, t := range terms {
		all = g.b.And(all, g.b.Ge(t, g.b.Int(0)))
	}
	return all
}

// guards are the conditions under which most guesses are made: always, and with no negative argument.
func (g *callGuesser) guards() []*logic.Term {
	return []*logic.Term{g.b.Bool(true), g.nonNegative(g.inputs...)}
}

// Bounds guesses that a result lies above or below 0, 1, an argument or a sum of
// two, or from 1 to a positive argument. The relation serves any builder.
func Bounds() *Relation {
	return &Relation{guess: func(g *callGuesser) {
		b := g.b
		limits := slices.Concat([]*logic.Term{b.Int(0), b.Int(1)}, g.inputs)
		for i, x := range g.inputs {
			for _, y := range g.inputs[:i] {
				limits = append(limits, b.Add(x, y))
			}
		}
		for _, r := range g.outputs {
			for _, guard := range g.guards() {
				for _, limit := range limits {
					g.try(guard, b.Ge(r, limit))
					g.try(guard, b.Le(r, limit))
				}
			}
			for _, x := range g.inputs {
				positive := b.And(g.nonNegative(g.inputs...), b.Gt(x, b.Int(0)))
				g.try(positive, b.Gt(r, b.Int(0)))
				g.try(positive, b.Le(r, x))
			}
		}
	}}
}

// Equations guesses every equation of the given degree, 1 or 2, between a result and
// the arguments. If call is not nil, it also guesses that what the goals of vc ask
// of that call is true of every call. The relation serves the builder of vc.
func Equations(vc *vcgen.VC, call *vcgen.Call, degree int) *Relation {
	var asked []*logic.Term
	var sample *callGuesser
	if call != nil {
		sample = newCallGuesser(vc.Builder, call.Args, call.Result)
		asked = sample.askedBy(vc)
	}
	return &Relation{guess: func(g *callGuesser) {
		if g.equations(degree); len(asked) > 0 {
			g.generalise(sample, asked)
		}
	}}
}

func (g *callGuesser) equations(degree int) {
	if len(g.outputs) == 0 {
		return
	}
	terms, guards := slices.Concat(g.outputs, g.inputs), g.guards()
	for i, x := range g.inputs {
		for _, y := range g.inputs[:i+1] {
			if degree > 1 {
				terms = append(terms, g.b.Mul(x, y))
			}
		}
		if len(g.inputs) > 1 {
			guards = append(guards, g.nonNegative(x))
		}
	}
	features := g.feature(terms...)
	for _, guard := range g.feature(guards...) {
		g.templates = append(g.templates, &guarded{guard: guard, inner: &hull{features: features, changing: len(features)}})
	}
}

// isUnknown reports whether a leaf can be found, and replaced, in the terms made of it.
func isUnknown(leaf *logic.Term) bool { return leaf.Op == logic.OpApp || isAtom(leaf) }

// askedBy lists the comparisons in the goals of vc that speak of this call alone.
func (g *callGuesser) askedBy(vc *vcgen.VC) []*logic.Term {
	const most = 4
	s := &scope{state: map[*logic.Term]bool{}, fixed: func(*logic.Symbol) bool { return false }}
	for _, leaf := range g.leaves {
		if isUnknown(leaf) {
			s.state[leaf] = true
		}
	}
	return filter(atomsOf(vc).ofGoals, most, s.changing)
}

// generalise relates, in pairs, what was asked of the sample call: as it reads
// of this call, and with each argument in the result's place, as an accumulator is.
func (g *callGuesser) generalise(sample *callGuesser, asked []*logic.Term) {
	with := map[*logic.Term]*logic.Term{}
	for i, leaf := range sample.leaves {
		if isUnknown(leaf) {
			with[leaf] = g.leaves[i]
		}
	}
	forms := g.b.Substitute(asked, with)
	for _, x := range g.inputs {
		if len(sample.outputs) > 0 && isUnknown(sample.outputs[0]) {
			with[sample.outputs[0]] = x
			forms = append(forms, g.b.Substitute(asked, with)...)
		}
	}
	features := g.feature(forms...)
	changing := slices.Repeat([]bool{true}, len(features))
	for _, guard := range g.feature(g.guards()...) {
		g.templates = append(g.templates, &guarded{guard: guard, inner: &signs{features: features, changing: changing, paired: len(features)}})
	}
}
