package bitvector

import (
	"math/rand/v2"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A grower makes terms from those that it has made before.
type grower struct {
	*rand.Rand
	b              *logic.Builder
	numbers, conds []*logic.Term
}

func (g *grower) grow() {
	b, x, y := g.b, g.numbers[g.IntN(len(g.numbers))], g.numbers[g.IntN(len(g.numbers))]
	p, q, power := g.conds[g.IntN(len(g.conds))], g.conds[g.IntN(len(g.conds))], num.Pow2(g.IntN(4))
	k := num.Of(g.Int64N(41) - 20).Mul(num.Pow2(66 * (g.IntN(8) / 7)))
	number := []*logic.Term{
		b.Add(x, y), b.Sub(x, y), b.Scale(k, x), b.Add(x, b.Const(k)), b.Mul(x, y), b.Floor(x, power), b.Quo(x, b.Const(power)), b.Ite(p, x, y),
		b.BitAnd(x, y), b.BitAnd(x, b.Const(k)), b.Sub(b.Add(x, y), b.Scale(num.Of(2+g.Int64N(2)), b.BitAnd(x, y))),
	}
	cond := []*logic.Term{b.Le(x, y), b.Eq(x, y), b.Not(p), b.And(p, q), b.Or(p, q)}
	g.numbers, g.conds = append(g.numbers, number[g.IntN(len(number))]), append(g.conds, cond[g.IntN(len(cond))])
}

// valueAt reads a word where the variables in set are true.
func valueAt(c *Circuit, w Word, set map[int32]bool) (value num.Int) {
	for i, bit := range w {
		for bit > True {
			if n := c.decisions[bit]; set[n.level] {
				bit = n.high
			} else {
				bit = n.low
			}
		}
		weight := num.Pow2(i).Mul(num.Of(int64(bit)))
		if i == len(w)-1 {
			weight = weight.Neg()
		}
		value = value.Add(weight)
	}
	return value
}

func TestCircuitsAgreeWithEvaluation(t *testing.T) {
	for seed := range uint64(300) {
		b, c := logic.NewBuilder(), New()
		g := &grower{Rand: rand.New(rand.NewPCG(seed, 0)), b: b, conds: []*logic.Term{b.App(&logic.Symbol{Name: "p", Sort: logic.Bool})}}
		inputs := []Input{{Term: g.conds[0]}}
		for range 3 {
			g.numbers = append(g.numbers, b.App(&logic.Symbol{Name: "x", Sort: logic.Int}))
			inputs = append(inputs, Input{g.numbers[len(g.numbers)-1], g.IntN(4), g.IntN(2) == 0, g.IntN(5) - 2})
		}
		for range 10 {
			g.grow()
		}
		terms := append(g.numbers, g.conds...)
		for _, in := range inputs {
			c.Declare(in)
		}
		if !c.Within(1_000_000, func() { logic.Walk(terms, func(part *logic.Term) { c.Word(part) }) }) {
			t.Fatalf("seed %d: too much work", seed)
		}
		for range 20 {
			set, e := map[int32]bool{}, eval.New()
			for _, n := range c.decisions[2:min(len(c.decisions), 20)] {
				set[n.level] = g.IntN(2) == 0
			}
			read := func(part *logic.Term) num.Int {
				if part.IsBool() {
					return valueAt(c, Word{c.Holds(part), False}, set)
				}
				return valueAt(c, c.Word(part), set)
			}
			for _, in := range inputs {
				e.Bind(in.Term, read(in.Term))
			}
			for _, part := range terms {
				if want, defined := e.Eval(part); defined && !read(part).Equal(want) {
					t.Fatalf("seed %d: %v is %v, but its bits say %v", seed, part, want, read(part))
				}
			}
		}
	}
}

// If a value in range had no bits, or two inputs shared one, a circuit would overlook some cases.
func TestInputsTakeEveryValueIndependently(t *testing.T) {
	b, c := logic.NewBuilder(), New()
	x := Input{Term: b.App(&logic.Symbol{Name: "x", Sort: logic.Int}), Width: 3, Signed: true, Offset: -1}
	y := Input{Term: b.App(&logic.Symbol{Name: "y", Sort: logic.Int}), Width: 2}
	c.Declare(x)
	c.Declare(y)
	for i := int64(-10); i <= 10; i++ {
		for j := int64(-2); j <= 5; j++ {
			var both Bit
			c.Within(10_000, func() { both = c.Holds(b.And(b.Eq(x.Term, b.Int(i)), b.Eq(y.Term, b.Int(j)))) })
			if inRange := x.Range().Contains(b.Int(i).Range()) && y.Range().Contains(b.Int(j).Range()); inRange != (both != False) {
				t.Errorf("x = %d and y = %d: in range is %v, but the circuit disagrees", i, j, inRange)
			}
		}
	}
}

func TestOnlyAPowerOfTwoIsAShift(t *testing.T) {
	b := logic.NewBuilder()
	x := b.App(&logic.Symbol{Name: "x", Sort: logic.Int})
	for k, want := range map[int64]bool{3: false, 4: true, 6: false} {
		if Computes(b.Floor(x, num.Of(k))) != want || Computes(b.Quo(x, b.Int(k))) != want {
			t.Errorf("division by %d: want %v", k, want)
		}
	}
}
