// Package logictest makes random formulas for tests, together with a plain evaluator of
// what was asked for, which knows nothing of how the builder rewrote it.
package logictest

import (
	"fmt"
	"hash/fnv"
	"math/big"
	"math/rand/v2"
	"os"

	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A Point gives a value to a symbol at some arguments. Booleans are 0 or 1.
type Point func(symbol *logic.Symbol, args []num.Int) num.Int

// An Expr is a term, its meaning, and its text in SMT-LIB after Prelude.
type Expr struct {
	Term *logic.Term
	Eval func(Point) *big.Int
	SMT  string
}

// Prelude defines truncating division in SMT-LIB.
const Prelude = `(define-fun quo ((x Int) (y Int)) Int (ite (= y 0) 0 (ite (>= x 0) (div x y) (- (div (- x) y)))))
(define-fun rest ((x Int) (y Int)) Int (- x (* y (quo x y))))
`

// A Generator draws expressions over its symbols.
type Generator struct {
	*rand.Rand
	Builder   *logic.Builder
	Integers  []*logic.Symbol
	Flag      *logic.Symbol
	Function  *logic.Symbol // of one argument; may be nil
	Scale     int64         // the size of constants
	Nonlinear bool
	Wide      bool // whether to wrap at 32 and 64 bits

	made []Expr // integers to use again, so that terms are shared
}

// New returns a generator over n integers that lie in -bound..bound, or anywhere if bound is 0.
func New(seed uint64, n int, bound int64) *Generator {
	g := &Generator{Rand: rand.New(rand.NewPCG(seed, 1)), Builder: logic.NewBuilder(), Flag: &logic.Symbol{Name: "p", Sort: logic.Bool}, Scale: 7}
	for i := range n {
		lo := num.Of(-bound * g.Int64N(2))
		sort := &logic.Sort{Range: logic.Interval{Lo: lo, Hi: num.Of(bound), HasLo: bound > 0, HasHi: bound > 0}}
		g.Integers = append(g.Integers, &logic.Symbol{Name: fmt.Sprint("x", i), Sort: sort})
	}
	return g
}

// Seeds returns how many random cases to run: quick, or many more if PROVISO_LONG is set.
func Seeds(quick uint64) uint64 {
	if os.Getenv("PROVISO_LONG") != "" {
		return 50 * quick
	}
	return quick
}

// Scatter returns a fixed point, unrelated to that of any other seed, within the bounds of each symbol.
func Scatter(seed uint64, size int64) Point {
	return func(symbol *logic.Symbol, args []num.Int) num.Int {
		hash := fnv.New64a()
		_, _ = fmt.Fprint(hash, symbol.Name, args)
		r := rand.New(rand.NewPCG(seed, hash.Sum64()))
		if symbol.Sort == logic.Bool {
			return num.Of(r.Int64N(2))
		}
		return symbol.Sort.Range.Clamp(num.Of(r.Int64N(2*size+1) - size))
	}
}

// Numeral returns k in SMT-LIB.
func Numeral(k num.Int) string {
	if k.Sign() < 0 {
		return "(- " + k.Neg().String() + ")"
	}
	return k.String()
}

func (g *Generator) constant(k num.Int) Expr {
	return Expr{g.Builder.Const(k), func(Point) *big.Int { return k.Big() }, Numeral(k)}
}

func (g *Generator) small() Expr { return g.constant(num.Of(g.Int64N(2*g.Scale+1) - g.Scale)) }

func (g *Generator) symbol(s *logic.Symbol) Expr {
	return Expr{g.Builder.App(s), func(p Point) *big.Int { return p(s, nil).Big() }, s.Name}
}

func binary(name string, build func(x, y *logic.Term) *logic.Term, meaning func(z, x, y *big.Int) *big.Int, x, y Expr) Expr {
	eval := func(p Point) *big.Int { return meaning(new(big.Int), x.Eval(p), y.Eval(p)) }
	return Expr{build(x.Term, y.Term), eval, "(" + name + " " + x.SMT + " " + y.SMT + ")"}
}

func (g *Generator) ite(c, x, y Expr) Expr {
	eval := func(p Point) *big.Int {
		if c.Eval(p).Sign() != 0 {
			return x.Eval(p)
		}
		return y.Eval(p)
	}
	return Expr{g.Builder.Ite(c.Term, x.Term, y.Term), eval, "(ite " + c.SMT + " " + x.SMT + " " + y.SMT + ")"}
}

func (g *Generator) add(x, y Expr) Expr { return binary("+", g.Builder.Add, (*big.Int).Add, x, y) }
func (g *Generator) sub(x, y Expr) Expr { return binary("-", g.Builder.Sub, (*big.Int).Sub, x, y) }
func (g *Generator) mul(x, y Expr) Expr { return binary("*", g.Builder.Mul, (*big.Int).Mul, x, y) }

func (g *Generator) floor(x Expr, k num.Int) Expr {
	return binary("div", func(x, _ *logic.Term) *logic.Term { return g.Builder.Floor(x, k) }, (*big.Int).Div, x, g.constant(k))
}

func quo(z, x, y *big.Int) *big.Int {
	if y.Sign() == 0 {
		return z
	}
	return z.Quo(x, y)
}

func rem(z, x, y *big.Int) *big.Int {
	if y.Sign() == 0 {
		return x
	}
	return z.Rem(x, y)
}

// Int returns an integer expression of at most this depth.
func (g *Generator) Int(depth int) Expr {
	switch {
	case depth > 0 && (len(g.made) == 0 || g.IntN(5) > 0):
		e := g.operation(depth - 1)
		if len(e.SMT) < 400 {
			g.made = append(g.made, e)
		}
		return e
	case depth > 0:
		return g.made[g.IntN(len(g.made))]
	case g.IntN(5) == 0:
		return g.small()
	}
	return g.symbol(g.Integers[g.IntN(len(g.Integers))])
}

func (g *Generator) operation(depth int) Expr {
	x, factor := g.Int(depth), g.small()
	if g.Nonlinear && g.IntN(2) == 0 {
		factor = g.Int(g.IntN(depth + 1))
	}
	switch op := g.IntN(13); {
	case op < 2:
		return g.mul(x, factor)
	case op == 2:
		return binary("quo", g.Builder.Quo, quo, x, factor)
	case op == 3:
		return binary("rest", g.Builder.Rem, rem, x, factor)
	case op == 4:
		return g.floor(x, num.Of(1+g.Int64N(g.Scale)))
	case op == 5:
		return g.ite(g.Condition(depth), x, g.Int(depth))
	case op == 6:
		return g.ite(g.Condition(depth), g.add(x, g.small()), x)
	case op == 7 && g.Function != nil:
		eval := func(p Point) *big.Int { return p(g.Function, []num.Int{num.OfBig(x.Eval(p))}).Big() }
		return Expr{g.Builder.App(g.Function, x.Term), eval, "(" + g.Function.Name + " " + x.SMT + ")"}
	case op == 8 && g.Wide:
		bits := 32 << g.IntN(2)
		x = g.mul(x, g.constant(num.Pow2(g.IntN(bits)).Add(num.Of(g.Int64N(3)))))
		return g.sub(x, g.mul(g.constant(num.Pow2(bits)), g.floor(g.add(x, g.constant(num.Pow2(bits-1))), num.Pow2(bits))))
	case op == 9:
		return g.sub(x, g.Int(depth))
	}
	return g.add(x, g.mul(g.small(), g.Int(depth)))
}

// Condition returns a Boolean expression of about this depth.
func (g *Generator) Condition(depth int) Expr {
	b := g.Builder
	operand, op := g.Int, g.IntN(12)
	if op >= 7 && depth == 0 {
		return g.symbol(g.Flag)
	} else if op >= 7 {
		operand, depth = g.Condition, depth-1
	}
	x, y := operand(depth), operand(g.IntN(depth+1))
	relation := func(name string, build func(x, y *logic.Term) *logic.Term, holds func(x, y *big.Int) bool) Expr {
		return binary(name, build, func(z, x, y *big.Int) *big.Int {
			if holds(x, y) {
				return z.SetInt64(1)
			}
			return z
		}, x, y)
	}
	switch op {
	case 0:
		return relation("<", b.Lt, func(x, y *big.Int) bool { return x.Cmp(y) < 0 })
	case 1:
		return relation("<=", b.Le, func(x, y *big.Int) bool { return x.Cmp(y) <= 0 })
	case 2:
		return relation(">", b.Gt, func(x, y *big.Int) bool { return x.Cmp(y) > 0 })
	case 3:
		return relation(">=", b.Ge, func(x, y *big.Int) bool { return x.Cmp(y) >= 0 })
	case 4:
		return relation("distinct", func(x, y *logic.Term) *logic.Term { return b.Not(b.Eq(x, y)) }, func(x, y *big.Int) bool { return x.Cmp(y) != 0 })
	case 8:
		return relation("and", func(x, y *logic.Term) *logic.Term { return b.And(x, y) }, func(x, y *big.Int) bool { return x.Sign()*y.Sign() != 0 })
	case 9:
		return relation("or", func(x, y *logic.Term) *logic.Term { return b.Or(x, y) }, func(x, y *big.Int) bool { return x.Sign()+y.Sign() != 0 })
	case 10:
		return relation("=>", b.Implies, func(x, y *big.Int) bool { return x.Cmp(y) <= 0 })
	case 11:
		return g.ite(g.Condition(depth), x, y)
	}
	return relation("=", b.Eq, func(x, y *big.Int) bool { return x.Cmp(y) == 0 })
}

// Conditions returns n conditions, and their terms.
func (g *Generator) Conditions(n, depth int) (exprs []Expr, terms []*logic.Term) {
	for len(exprs) < n {
		if e := g.Condition(1 + g.IntN(depth)); !e.Term.IsFalse() {
			exprs, terms = append(exprs, e), append(terms, e.Term)
		}
	}
	return exprs, terms
}

// At is the value of an application, in the form that a model asks for it.
func (p Point) At(t *logic.Term, args []num.Int) num.Int { return p(t.Symbol, args) }

// Refutes reports whether the kernel accepts a certificate, and finds that its last step refutes conds with no hypothesis.
func Refutes(b *logic.Builder, p *proof.Certificate, conds []*logic.Term) bool {
	checked, err := kernel.Check(b, p)
	last := len(p.Steps) - 1
	return err == nil && checked.Refutes(last, conds) && checked.Reach(func(*logic.Term) int { return 1 })[last] == 0
}
