package explain

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A summand is a coefficient times something already written.
type summand struct {
	coef num.Int
	text
}

func partsOf(t *logic.Term) (args []*logic.Term, coefs []num.Int, k num.Int) {
	if t.Op == logic.OpSum || t.Op == logic.OpConst {
		return t.Args, t.Coefs, t.K
	}
	return []*logic.Term{t}, []num.Int{num.Of(1)}, k
}

// summands writes the parts of a sum, putting x % y back where the builder left x - y*(x / y).
func (p *printer) summands(t *logic.Term) (parts []summand, k num.Int) {
	args, coefs, k := partsOf(t)
	coefs = slices.Clone(coefs)
	remainderAt := make([]*logic.Term, len(args))
	for i, arg := range slices.Backward(args) {
		quotient, divisor := divisionIn(arg)
		if quotient == nil || coefs[i].IsZero() || !coefs[i].Rem(divisor).IsZero() {
			continue
		}
		times := coefs[i].Quo(divisor).Neg()
		if offset, found := takeOut(args, coefs, times, quotient.Args[0]); found {
			remainderAt[i], coefs[i], k = quotient, times, k.Sub(offset)
		}
	}
	for i, arg := range args {
		switch {
		case remainderAt[i] != nil:
			parts = append(parts, summand{coefs[i], p.division(remainderAt[i], " % ")})
		case !coefs[i].IsZero():
			parts = append(parts, summand{coefs[i], p.named(arg)})
		}
		if p.room < 0 && len(parts) > 0 {
			break
		}
	}
	return parts, k
}

// divisionIn returns x / y, and the factor that would make t into y*(x / y), if there is one.
func divisionIn(t *logic.Term) (quotient *logic.Term, factor num.Int) {
	switch {
	case t.Op == logic.OpMul && t.Args[1].Op == logic.OpQuo && t.Args[1].Args[1] == t.Args[0]:
		return t.Args[1], num.Of(1)
	case t.Op == logic.OpFloor && truncates(t):
		return t, t.K
	case t.Op == logic.OpQuo && t.Args[1].Op == logic.OpConst:
		return t, t.Args[1].K
	}
	return nil, factor
}

// takeOut zeroes the summands that make up times*x, if all are there, and returns the constant part of that.
func takeOut(args []*logic.Term, coefs []num.Int, times num.Int, x *logic.Term) (offset num.Int, found bool) {
	xArgs, xCoefs, xK := partsOf(x)
	for j, arg := range xArgs {
		if i := slices.Index(args, arg); i < 0 || !coefs[i].Equal(times.Mul(xCoefs[j])) {
			return offset, false
		}
	}
	for _, arg := range xArgs {
		coefs[slices.Index(args, arg)] = num.Int{}
	}
	return times.Mul(xK), true
}

func sumText(parts []summand, k num.Int) text {
	if len(parts) == 0 {
		return text{k.String(), ofAtom}
	}
	if len(parts) == 1 && k.IsZero() && parts[0].coef.Is(1) {
		return parts[0].text
	}
	if !k.IsZero() {
		parts = append(slices.Clip(parts), summand{coef: k})
	}
	// b - a reads better than -a + b.
	if i := slices.IndexFunc(parts, func(s summand) bool { return s.coef.Sign() > 0 }); i > 0 {
		parts = slices.Concat(parts[i:i+1], parts[:i], parts[i+1:])
	}
	var out strings.Builder
	for i, s := range parts {
		switch {
		case s.coef.Sign() < 0 && i == 0:
			out.WriteString("-")
		case s.coef.Sign() < 0:
			out.WriteString(" - ")
		case i > 0:
			out.WriteString(" + ")
		}
		out.WriteString(s.magnitude())
	}
	if len(parts) == 1 {
		return text{out.String(), ofProduct}
	}
	return text{out.String(), ofSum}
}

func (s summand) magnitude() string {
	switch size := s.coef.Abs(); {
	case s.string == "":
		return size.String()
	case size.Is(1):
		return s.within(ofProduct)
	case s.precedence == ofProduct && !strings.ContainsAny(s.string, "/%"):
		return size.String() + "*" + s.string
	default:
		return size.String() + "*" + s.within(ofAtom)
	}
}

// relation writes "parts + k operator 0" with no minus sign on a variable, and the first part on the left.
// The mirrored operator is for when that swaps the sides.
func relation(parts []summand, k num.Int, operator, mirrored string) string {
	swap := len(parts) > 0 && parts[0].coef.Sign() < 0
	if swap {
		operator, k = mirrored, k.Neg()
	}
	var left, right []summand
	for _, s := range parts {
		if (s.coef.Sign() < 0) == swap {
			left = append(left, summand{s.coef.Abs(), s.text})
		} else {
			right = append(right, summand{s.coef.Abs(), s.text})
		}
	}
	return sumText(left, num.Int{}).within(ofSum) + " " + operator + " " + sumText(right, k.Neg()).within(ofSum)
}

// atLeastZero writes "parts + k >= 0" with >=, unless that would leave no variable on the left.
func atLeastZero(parts []summand, k num.Int) string {
	slices.SortStableFunc(parts, func(x, y summand) int { return y.coef.Sign() - x.coef.Sign() })
	return relation(parts, k, ">=", "<=")
}
