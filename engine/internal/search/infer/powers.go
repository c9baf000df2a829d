package infer

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Division and roots by shifting multiply a number by a base, and then divide it back down. No polynomial
// says that those divisions are exact. What does is that the number is a unit times a power of the base.

const maxBase = 1 << 16

// divisorOf is the constant that t is x divided by, or 0.
func divisorOf(t, x term) int64 {
	switch {
	case t.Op == logic.OpFloor && t.Args[0] == x:
		return asBase(t.K)
	case t.Op == logic.OpQuo && t.Args[0] == x && t.Args[1].Op == logic.OpConst:
		return asBase(t.Args[1].K)
	}
	return 0
}

// factorOf is the constant that t is x times, or 0.
func factorOf(t, x term) int64 {
	if t.Op == logic.OpSum && len(t.Args) == 1 && t.Args[0] == x && t.K.IsZero() {
		return asBase(t.Coefs[0])
	}
	return 0
}

func asBase(n num.Int) int64 {
	if base, small := n.Int64(); small && 2 <= base && base <= maxBase {
		return base
	}
	return 0
}

// scaling is the constant by which some turn divides or multiplies a part of the state, or 0.
func scaling(b *logic.Builder, c vcgen.Change, by func(t, x term) int64) (base int64) {
	if c.Term.IsInt() {
		for _, value := range choices(b, c.Next) {
			base = cmp.Or(base, by(value, c.Term))
		}
	}
	return base
}

// choices lists some of the values that a number takes as the choices among its summands go one way or the other.
func choices(b *logic.Builder, t term) []term {
	const most = 16
	values := []term{t}
	for i := 0; i < len(values) && len(values) < most; i++ {
		parts := summands(values[i])
		if at := slices.IndexFunc(parts, func(part term) bool { return part.Op == logic.OpIte }); at >= 0 {
			for _, branch := range parts[at].Args[1:] {
				value := branch
				if values[i].Op == logic.OpSum {
					value = b.Add(values[i], b.Scale(values[i].Coefs[at], b.Sub(branch, parts[at])))
				}
				values = append(values, value)
			}
		}
	}
	return values
}

func baseOf(b *logic.Builder, c vcgen.Change) int64 {
	return cmp.Or(scaling(b, c, divisorOf), scaling(b, c, factorOf))
}

// isGeometric reports whether a loop of c multiplies or divides a number by a constant.
func isGeometric(c *prove.Conditions) bool {
	return slices.ContainsFunc(c.Loops, func(loop *vcgen.Loop) bool {
		return slices.ContainsFunc(loop.State, func(change vcgen.Change) bool { return baseOf(c.Builder, change) != 0 })
	})
}

// Bases lists the constants by which a loop divides a number that was multiplied by them, or that starts as a multiple.
func Bases(c *prove.Conditions) (bases []int64) {
	if !isGeometric(c) {
		return nil
	}
	f := newFlow(c)
	for _, loop := range c.Loops {
		for _, change := range loop.State {
			base := scaling(c.Builder, change, divisorOf)
			if base == 0 || slices.Contains(bases, base) {
				continue
			}
			start := f.origin(change.Entry)
			multiplied := start.Op == logic.OpConst && start.K.Sign() > 0 && start.K.Rem(num.Of(base)).IsZero()
			f.cone([]term{change.Term}, func(t term) {
				state, isState := f.states[t]
				multiplied = multiplied || isState && scaling(c.Builder, state.Change, factorOf) == base && f.origin(t) == start
			})
			if multiplied {
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// powers proposes, where the exponent of a base is defined, that a number is a unit times a power of it, and which counter is the exponent.
func (p *proposer) powers() {
	b, zero := p.b, p.b.Int(0)
	for _, c := range p.counters {
		base := baseOf(b, c)
		if base == 0 || p.e.Functions[p.c.Exponent(base, c.Term, c.Term).Symbol] == nil {
			continue
		}
		for _, unit := range filter([]term{b.Int(1), p.origin(c.Term)}, 2, p.scope.allows) {
			exponent := p.c.Exponent(base, c.Term, unit)
			isPower, divisible := b.Ge(exponent, zero), b.Or(b.Eq(c.Term, unit), b.Eq(b.Rem(c.Term, b.Int(base)), zero))
			if !p.proposeBest(isPower, b.Or(b.Eq(c.Term, zero), isPower)) {
				continue
			}
			p.propose(divisible)
			if counters := p.steppers(p.loop); len(counters) > 0 {
				f := newFit(b, []term{exponent}, []term{counters[0].now}, p.numbers[len(p.counters):])
				p.each(p.loop, func(int) { f.observe(p.e) })
				if equation := f.equation(p.c.Prover); equation != nil {
					p.propose(equation)
				}
			}
			break
		}
	}
}

// PowerIn takes t apart, if it is the exponent of a number that a loop scales. Otherwise the base is 0.
func PowerIn(c *prove.Conditions, loop *vcgen.Loop, t term) (base int64, x, unit term) {
	for _, change := range loop.State {
		if base = baseOf(c.Builder, change); base != 0 && len(t.Args) == 2 && t.Args[1].IsInt() && t == c.Exponent(base, change.Term, t.Args[1]) {
			return base, t.Args[0], t.Args[1]
		}
	}
	return 0, nil, nil
}
