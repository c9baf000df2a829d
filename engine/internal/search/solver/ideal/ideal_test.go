package ideal

import (
	"math/rand/v2"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const plenty = 1 << 20

// draw is a variable times another, plus a multiple of a third.
func draw(r *Ring, dice *rand.Rand) Polynomial {
	variable := func() Monomial { return r.Monomial(linear.Of(linear.Var(dice.IntN(5))).Form) }
	return r.Polynomial([]Term{{r.times(variable(), variable()), linear.One}, {variable(), num.Of(dice.Int64N(7) - 3)}})
}

func checkDerivation(t *testing.T, r *Ring, e *Equation) {
	t.Helper()
	rest := r.Combine(linear.One, nil, Term{One, e.Scale.Neg()}, e.Polynomial)
	for _, part := range e.Parts {
		checkDerivation(t, r, part.Of)
		rest = r.Combine(linear.One, rest, part.Term, part.Of.Polynomial)
	}
	if e.Parts != nil && (len(rest) > 0 || e.Scale.Sign() <= 0) {
		t.Fatalf("the parts of %v leave %v", e.Polynomial, rest)
	}
}

func TestACombinationOfTheGivensReducesToZero(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		r := NewRing(&work.Meter{})
		var (
			givens []*Equation
			sum    Polynomial
		)
		for range 3 {
			given := &Equation{Polynomial: draw(r, dice)}
			givens, sum = append(givens, given), r.Combine(linear.One, sum, draw(r, dice)[0], given.Polynomial)
		}
		b := r.Complete(givens, 8, plenty)
		e, constant := b.Rewrite(sum, plenty)
		if len(sum) == 0 {
			continue
		}
		if !constant {
			t.Fatalf("%v isn't reduced to 0", sum)
		}
		checkDerivation(t, r, e)
	}
}

func TestAQuotientComesFromTheDerivation(t *testing.T) {
	r := NewRing(&work.Meter{})
	variable := func(v linear.Var) Monomial { return r.Monomial(linear.Of(v).Form) }
	d, q, x, y := variable(0), variable(1), variable(2), variable(3)
	divisor := &Equation{Polynomial: Polynomial{{d, linear.One}}}
	b := r.Complete([]*Equation{divisor, {Polynomial: r.Polynomial([]Term{{x, linear.One}, {r.times(d, q), num.Of(-3)}})}}, 3, plenty)
	if got, found := b.Quotient(Polynomial{{x, linear.One}}, divisor, plenty); !found || len(got) != 1 || got[0].Monomial != q || !got[0].Coef.Is(3) {
		t.Errorf("x = 3dq, but x/d is %v", got)
	}
	if _, found := b.Quotient(Polynomial{{y, linear.One}}, divisor, plenty); found {
		t.Error("nothing says that d divides y")
	}
}

func TestAnOddSquareIsNoMultipleOfFour(t *testing.T) {
	for remainder := range int64(2) {
		r := NewRing(&work.Meter{})
		variable := func(v linear.Var) Monomial { return r.Monomial(linear.Of(v).Form) }
		p, n, k, half := variable(0), variable(1), variable(2), variable(3)
		b := r.Complete([]*Equation{
			{Polynomial: r.Polynomial([]Term{{p, linear.One}, {half, num.Of(-2)}, {One, num.Of(-remainder)}})},
			{Polynomial: r.Polynomial([]Term{{r.times(p, p), linear.One}, {r.times(n, k), num.Of(-4)}})},
		}, 3, plenty)
		if (b.Absurd != nil) != (remainder == 1) {
			t.Fatalf("a remainder of %d gave %v", remainder, b.Absurd)
		}
		if b.Absurd != nil {
			checkDerivation(t, r, b.Absurd)
		}
	}
}
