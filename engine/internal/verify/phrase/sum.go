package phrase

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Summand is a coefficient times something already written.
type Summand struct {
	Coef num.Int
	Text
}

// PartsOf takes any number apart as a sum.
func PartsOf(t *logic.Term) (args []*logic.Term, coefs []num.Int, k num.Int) {
	if t.Op == logic.OpSum || t.Op == logic.OpConst {
		return t.Args, t.Coefs, t.K
	}
	return []*logic.Term{t}, []num.Int{num.Of(1)}, k
}

// Summands writes the parts of a sum, putting x % y back where the builder left x - y*(x / y).
func (p *Printer) Summands(t *logic.Term) (parts []Summand, k num.Int) {
	args, coefs, k := PartsOf(t)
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
			parts = append(parts, Summand{coefs[i], p.division(remainderAt[i], " % ")})
		case isLength(arg) && cancels(&parts, Summand{coefs[i], p.Text(arg)}):
		case !coefs[i].IsZero():
			parts = append(parts, Summand{coefs[i], p.Text(arg)})
		}
		if p.Room < 0 && len(parts) > 0 {
			break
		}
	}
	return parts, k
}

func isLength(t *logic.Term) bool {
	return t.Op == logic.OpLen || t.Op == logic.OpApp && t.Symbol.Name == "len"
}

// cancels takes out of parts the opposite of a length. The prover tells the length of an array from that of its elements, and a reader doesn't.
func cancels(parts *[]Summand, length Summand) bool {
	at := slices.IndexFunc(*parts, func(s Summand) bool { return s.Words == length.Words && s.Coef.Add(length.Coef).IsZero() })
	if at >= 0 {
		*parts = slices.Delete(*parts, at, at+1)
	}
	return at >= 0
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
	xArgs, xCoefs, xK := PartsOf(x)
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

func (p *Printer) sum(parts []Summand, k num.Int) Text {
	if len(parts) == 0 {
		return atom(k.String())
	}
	if len(parts) == 1 && k.IsZero() && parts[0].Coef.Is(1) {
		return parts[0].Text
	}
	if !k.IsZero() {
		parts = append(slices.Clip(parts), Summand{Coef: k})
	}
	if p.Notation.Prefix {
		return p.prefixSum(parts)
	}
	// b - a reads better than -a + b.
	if i := slices.IndexFunc(parts, func(s Summand) bool { return s.Coef.Sign() > 0 }); i > 0 {
		parts = slices.Concat(parts[i:i+1], parts[:i], parts[i+1:])
	}
	var out strings.Builder
	for i, s := range parts {
		switch {
		case s.Coef.Sign() < 0 && i == 0:
			out.WriteString("-")
		case s.Coef.Sign() < 0:
			out.WriteString(" - ")
		case i > 0:
			out.WriteString(" + ")
		}
		out.WriteString(p.magnitude(s).Within(OfProduct))
	}
	if len(parts) == 1 {
		return Text{out.String(), OfProduct}
	}
	return Text{out.String(), OfSum}
}

func (p *Printer) prefixSum(parts []Summand) Text {
	var added, taken []Text
	for _, s := range parts {
		if s.Coef.Sign() > 0 {
			added = append(added, p.magnitude(s))
		} else {
			taken = append(taken, p.magnitude(s))
		}
	}
	if len(added) == 0 {
		added = []Text{atom("0")}
	}
	return p.operation("-", OfSum, OfSum, append([]Text{p.operation("+", OfSum, OfSum, added...)}, taken...)...)
}

func (p *Printer) magnitude(s Summand) Text {
	switch size := atom(s.Coef.Abs().String()); {
	case s.Words == "":
		return size
	case s.Coef.Abs().Is(1):
		return s.Text
	case strings.ContainsAny(s.Words, "/%"):
		return p.operation("*", OfAtom, OfProduct, size, s.Text)
	default:
		return p.operation("*", OfProduct, OfProduct, size, s.Text)
	}
}

// relation writes "parts + k operator 0" with no minus sign on a variable, and the first part on the left.
// The mirrored operator is for when that swaps the sides.
func (p *Printer) relation(parts []Summand, k num.Int, operator, mirrored string) Text {
	swap := len(parts) > 0 && parts[0].Coef.Sign() < 0
	if swap {
		operator, k = mirrored, k.Neg()
	}
	var left, right []Summand
	for _, s := range parts {
		if (s.Coef.Sign() < 0) == swap {
			left = append(left, Summand{s.Coef.Abs(), s.Text})
		} else {
			right = append(right, Summand{s.Coef.Abs(), s.Text})
		}
	}
	return p.operation(operator, OfSum, OfComparison, p.sum(left, num.Int{}), p.sum(right, k.Neg()))
}

// AtLeastZero writes "parts + k >= 0" with >=, unless that would leave no variable on the left.
func (p *Printer) AtLeastZero(parts []Summand, k num.Int) string {
	slices.SortStableFunc(parts, func(x, y Summand) int { return y.Coef.Sign() - x.Coef.Sign() })
	return p.relation(parts, k, " >= ", " <= ").Words
}
