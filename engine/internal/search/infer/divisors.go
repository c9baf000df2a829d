package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// CommonDivisors adds invariants such as Euclid's: whatever divides both x and y divides a.
// It looks for them where a goal divides something that a loop leaves alone, and reports
// whether it found any.
//
// Each is proved of an unknown property that sums, differences and remainders keep, as
// being a multiple of any one number is. So it holds with any term as the divisor.
func CommonDivisors(p *prove.Prover, vc *vcgen.VC) (found bool) {
	const mostDivisions = 6
	b := vc.Builder
	var roots, divisions []*logic.Term
	for _, goal := range vc.Failures {
		roots = append(roots, goal.Bad)
	}
	logic.Walk(roots, func(t *logic.Term) {
		if t.Op == logic.OpQuo && t.Args[1].Op != logic.OpConst && len(divisions) < mostDivisions {
			divisions = append(divisions, t)
		}
	})
	for _, loop := range vc.Loops {
		scope := loopScope(vc, loop)
		for _, division := range divisions {
			dividend, divisor := division.Args[0], division.Args[1]
			if loop.Back == nil || !scope.allows(dividend) || scope.changing(dividend) {
				continue
			}
			divides := func(t *logic.Term) *logic.Term {
				if t == divisor {
					return b.Bool(true)
				}
				return b.Eq(b.Rem(t, divisor), b.Int(0))
			}
			if x, y, ok := keepingDivisors(p, vc, loop, dividend); ok {
				loop.Invariants.Facts = append(slices.Clip(loop.Invariants.Facts), vcgen.Fact{
					Guard: loop.Entry.Path.Term(b), Claim: b.Implies(b.And(divides(x), divides(y)), divides(dividend)),
					Source: vcgen.Source{Kind: vcgen.FromInference, Span: loop.Span}, Lazy: true,
				})
				found = true
			}
		}
	}
	return found
}

// keepingDivisors finds two of a loop's variables whose common divisors, on every turn, divide fixed.
func keepingDivisors(p *prove.Prover, vc *vcgen.VC, loop *vcgen.Loop, fixed *logic.Term) (x, y *logic.Term, found bool) {
	const mostVariables = 4
	b := vc.Builder
	property := vc.Space.Symbol(logic.Symbol{Name: "residue"}, loop.Origin)
	multiple := func(t *logic.Term) *logic.Term { return b.Eq(b.App(property, t), b.Int(0)) }
	fails := func(x, y *logic.Term) *logic.Term { return b.And(multiple(x), multiple(y), b.Not(multiple(fixed))) }
	state := slices.DeleteFunc(slices.Clone(loop.State), func(c vcgen.Change) bool { return !c.Quantity })
	for i, first := range state[:min(len(state), mostVariables)] {
		for _, second := range state[:i] {
			x, y = first.Head, second.Head
			laws := b.And(multiple(b.Int(0)), lawsOfMultiples(b, multiple, x, y), lawsOfMultiples(b, multiple, y, x))
			if p.Impossible(vc, loop.Entry, fails(first.Entry, second.Entry)) &&
				p.Impossible(vc, *loop.Back, laws, b.Not(fails(x, y)), fails(first.Next, second.Next)) {
				return x, y, true
			}
		}
	}
	return nil, nil, false
}

// lawsOfMultiples says that if v is a multiple, then u is one just when u + v, u - v and u % v are.
func lawsOfMultiples(b *logic.Builder, multiple func(*logic.Term) *logic.Term, u, v *logic.Term) *logic.Term {
	var alike []*logic.Term
	for _, reduced := range []*logic.Term{b.Add(u, v), b.Sub(u, v), b.Rem(u, v)} {
		alike = append(alike, b.Eq(multiple(u), multiple(reduced)))
	}
	return b.Implies(multiple(v), b.And(alike...))
}
