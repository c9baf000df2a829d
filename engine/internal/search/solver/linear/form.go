// Package linear holds what the arithmetic procedures share: linear forms, and the facts that
// record how one inequality follows from others.
package linear

import (
	"math/bits"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// The factors that come up everywhere.
var (
	One      = num.Of(1)
	MinusOne = num.Of(-1)
)

// A Var is an integer variable.
type Var int32

// An Entry is Coef times Var.
type Entry struct {
	Var  Var
	Coef num.Int
}

// A Form is a sum of entries, by rising variable and with no zero coefficient.
type Form []Entry

// AppendSum appends a*f + b*g to dst. Neither factor may be zero.
func AppendSum(dst Form, a num.Int, f Form, b num.Int, g Form) Form {
	i, plain := 0, a.Is(1)
	for j := 0; i < len(f) || j < len(g); {
		switch {
		case j == len(g) || i < len(f) && f[i].Var < g[j].Var:
			dst = append(dst, f[i])
			if !plain {
				dst[len(dst)-1].Coef = a.Mul(f[i].Coef)
			}
			i++
		case i == len(f) || g[j].Var < f[i].Var:
			dst = append(dst, Entry{g[j].Var, b.Mul(g[j].Coef)})
			j++
		default:
			if c := a.Mul(f[i].Coef).Add(b.Mul(g[j].Coef)); !c.IsZero() {
				dst = append(dst, Entry{f[i].Var, c})
			}
			i++
			j++
		}
	}
	return dst
}

// Sum returns a*f + b*g. Neither factor may be zero.
func Sum(a num.Int, f Form, b num.Int, g Form) Form {
	return AppendSum(make(Form, 0, len(f)+len(g)), a, f, b, g)
}

// Collect turns entries in any order into a form, in place.
func Collect(entries []Entry) Form {
	slices.SortFunc(entries, func(a, b Entry) int { return int(a.Var - b.Var) })
	out := entries[:0]
	for _, e := range entries {
		if last := len(out) - 1; last >= 0 && out[last].Var == e.Var {
			out[last].Coef = out[last].Coef.Add(e.Coef)
		} else {
			out = append(out, e)
		}
	}
	return slices.DeleteFunc(out, func(e Entry) bool { return e.Coef.IsZero() })
}

// Coef returns the coefficient of v.
func (f Form) Coef(v Var) num.Int {
	lo, hi := 0, len(f)
	for lo < hi {
		if mid := (lo + hi) >> 1; f[mid].Var < v {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	if lo < len(f) && f[lo].Var == v {
		return f[lo].Coef
	}
	return num.Int{}
}

// GCD returns the greatest common divisor of g and the coefficients.
func (f Form) GCD(g num.Int) num.Int {
	for i := 0; i < len(f) && !g.Is(1); i++ {
		g = num.GCD(f[i].Coef, g)
	}
	return g
}

// Divided returns f / g, for a g that divides every coefficient.
func (f Form) Divided(g num.Int) Form {
	if g.Is(1) {
		return f
	}
	out := make(Form, len(f))
	for i, e := range f {
		out[i] = Entry{e.Var, e.Coef.Quo(g)}
	}
	return out
}

// Primitive splits a form that is not empty into a factor and a form whose coefficients are coprime,
// the last of them positive.
func (f Form) Primitive() (num.Int, Form) {
	g := f.GCD(num.Int{})
	if f[len(f)-1].Coef.Sign() < 0 {
		g = g.Neg()
	}
	return g, f.Divided(g)
}

// An Index numbers distinct forms, in the order in which it first sees them. The zero value is empty.
type Index struct {
	Forms []Form
	slots []slot // open addressing; a power of two long, at most half full
}

type slot struct {
	hash   uint32
	number int32 // plus one
}

// Grow makes room for n more forms.
func (x *Index) Grow(n int) {
	x.Forms = slices.Grow(x.Forms, n)
	old, need := x.slots, 2*(len(x.Forms)+n)
	if need <= len(old) {
		return
	}
	x.slots = make([]slot, 1<<bits.Len(uint(max(need, 8))))
	for _, s := range old {
		if s.number != 0 {
			*x.find(s.hash, x.Forms[s.number-1]) = s
		}
	}
}

// find returns the slot that has f, or else the empty one where it belongs.
func (x *Index) find(hash uint32, f Form) *slot {
	same := func(a, b Entry) bool { return a.Var == b.Var && a.Coef.Equal(b.Coef) }
	for i := hash; ; i++ {
		if s := &x.slots[i&uint32(len(x.slots)-1)]; s.number == 0 || s.hash == hash && slices.EqualFunc(x.Forms[s.number-1], f, same) {
			return s
		}
	}
}

// Number returns the number of f, and whether it is new.
func (x *Index) Number(f Form) (n int, added bool) {
	var hash uint64
	for _, e := range f {
		hash = ((hash+uint64(e.Var))*31 + e.Coef.Hash()) * 0x9e3779b97f4a7c15
	}
	x.Grow(1)
	s := x.find(uint32(hash>>32), f)
	if added = s.number == 0; added {
		x.Forms = append(x.Forms, f)
		*s = slot{uint32(hash >> 32), int32(len(x.Forms))}
	}
	return int(s.number - 1), added
}

// An Expr is Form + K. As an inequality it says that this is at least 0. It is never changed.
type Expr struct {
	Form Form
	K    num.Int
}

// Of returns the expression v.
func Of(v Var) Expr { return Expr{Form: Form{{v, One}}} }

// Plus returns e + scale*d.
func (e Expr) Plus(scale num.Int, d Expr) Expr {
	if k := e.K.Add(scale.Mul(d.K)); len(d.Form) > 0 && !scale.IsZero() {
		e = Expr{Sum(One, e.Form, scale, d.Form), k}
	} else {
		e.K = k
	}
	return e
}

// Minus returns e - d.
func (e Expr) Minus(d Expr) Expr { return e.Plus(MinusOne, d) }

// Neg returns -e.
func (e Expr) Neg() Expr { return Expr{}.Minus(e) }

// Shift returns e + k.
func (e Expr) Shift(k num.Int) Expr { return Expr{e.Form, e.K.Add(k)} }

// Opposite returns the inequality that holds exactly when e does not.
func (e Expr) Opposite() Expr { return e.Neg().Shift(MinusOne) }

// Tightened returns the inequality e divided by the gcd of its coefficients, with K rounded down.
func (e Expr) Tightened() Expr {
	if len(e.Form) == 0 {
		return e
	}
	g := e.Form.GCD(num.Int{})
	return Expr{e.Form.Divided(g), e.K.FloorDiv(g)}
}
