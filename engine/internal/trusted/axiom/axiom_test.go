package axiom_test

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/bitvector"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
)

type term = *logic.Term

// someTerms picks terms that go together in one of the ways that laws ask for, whether or not they suit any given law.
func someTerms(p *logictest.Pool) []term {
	first := p.Terms[p.IntN(len(p.Terms))]
	switch p.IntN(10) {
	case 0:
		q, _, _ := p.Quantifier()
		return []term{q, p.Of(logic.Int)}
	case 1:
		terms := []term{first}
		for _, arg := range first.Args {
			terms = append(terms, []term{arg, p.Like(arg)}[p.IntN(2)])
		}
		return terms
	case 4:
		b, x, y := p.Builder, p.Of(logic.Int), p.Of(logic.Int)
		inputs := []bitvector.Input{{Term: x, Width: p.IntN(3), Signed: p.IntN(2) == 0}, {Term: y, Width: p.IntN(3), Signed: p.IntN(2) == 0}}
		return axiom.Contradiction(b, inputs, []term{b.Gt(b.BitAnd(x, y), b.Add(x, b.Int(p.Int64N(3))))}).Terms
	case 5:
		return []term{p.Where(func(t term) bool { return t.Sort.Kind == logic.KindData }), p.Builder.Int(p.Int64N(3))}
	case 2, 3:
		first = p.Of(logic.Int)
	}
	terms := []term{first}
	for range 1 + p.IntN(4) {
		next := []term{p.Like(first), p.Like(first), p.Of(logic.Int), p.Builder.Int(p.Int64N(4))}[p.IntN(4)]
		if first.Sort.Kind == logic.KindSeq && p.IntN(3) == 0 {
			next = p.Of(first.Sort.Elem)
		}
		terms = append(terms, next)
	}
	return terms
}

// claimOf is nil if the law refuses the terms.
func claimOf(b *logic.Builder, instance axiom.Instance) (claim term) {
	defer func() { _ = recover() }()
	return instance.Claim(b)
}

// A new law is tested as soon as it is listed. The search may choose any terms, so whatever a law doesn't refuse must be true.
func TestEveryLawHoldsAtAnyTerms(t *testing.T) {
	telling := make([]int, axiom.Laws)
	for seed := range logictest.Seeds(25) {
		p, worlds := logictest.NewPool(seed), logictest.SomeWorlds(seed, 3)
		for range 120 {
			p.Grow()
		}
		for range 100 {
			terms := someTerms(p)
			for law := axiom.Instantiation; int(law) < axiom.Laws; law++ {
				claim := claimOf(p.Builder, axiom.Of(law, terms...))
				if claim == nil || claim.IsTrue() {
					continue
				}
				telling[law]++
				worlds.Each(func(w *logictest.World) {
					if !w.Value(claim).Holds() {
						t.Fatalf("seed %d: law %d at %v, which are %v, is false: %v", seed, law, terms, w.Values(terms), claim)
					}
				})
			}
		}
	}
	for law := axiom.Instantiation; int(law) < axiom.Laws; law++ {
		if telling[law] < 10 {
			t.Errorf("law %d was tried only %d times: teach someTerms what it takes", law, telling[law])
		}
	}
}

func TestALawRefusesStrayTerms(t *testing.T) {
	p := logictest.NewPool(0)
	k := p.Unknowns[0]
	open := p.Builder.Forall([]term{k}, p.Builder.Gt(k, p.Builder.Int(0))).Args[1]
	for name, stray := range map[string]term{"a bound variable": open, "another builder's": logictest.NewPool(0).Unknowns[0]} {
		if claim := claimOf(p.Builder, axiom.Of(axiom.BitSigns, k, stray)); claim != nil {
			t.Errorf("%s gives %v", name, claim)
		}
	}
}

// A string adds nothing to the size of what holds it, so a long one is no smaller than a list of it.
func TestAStringIsNoSmallerPart(t *testing.T) {
	p := logictest.NewPool(0)
	lines := p.Where(func(t term) bool { return t.Sort.Kind == logic.KindSeq && t.Sort.Elem.Text })
	if claim := claimOf(p.Builder, axiom.Of(axiom.PartSize, p.Builder.At(lines, p.Builder.Int(0)))); claim != nil {
		t.Errorf("got %v", claim)
	}
}
