package solver_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A family is a query that a program would give rise to, in the notation of logictest.Parse.
type family struct {
	name string
	want solver.Answer
	text string
}

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1, i%7+1)
	}
	return text.String()
}

const payroll = `gross >= 0; taxable := ite(gross > 1250000, gross - 1250000, 0)
	federal := ite(taxable <= 3000000, taxable*10/100,
		ite(taxable <= 7000000, 300000 + (taxable-3000000)*22/100, 1180000 + (taxable-7000000)*32/100))
	capped := ite(gross > 16020000, 16020000, gross); rest := federal + taxable*5/100
`

const calendar = `y >= 1; leap := y%4 == 0 && (y%100 != 0 || y%400 == 0)
	before := (y-1)*365 + (y-1)/4 - (y-1)/100 + (y-1)/400; after := y*365 + y/4 - y/100 + y/400
`

var (
	ifs  = "s0 := 0;" + repeated(30, "s%[2]d := ite(a%[1]d > b%[1]d, s%[1]d + %[3]d, s%[1]d - 1);")
	hash = "h0 := 17;" + repeated(6, "0 <= c%[1]d && c%[1]d < 128; h%[2]d := wrap32(h%[1]d*31 + c%[1]d);")
)

func chain(arms int) string {
	return "t0 := x;" + repeated(arms, "t%[2]d := ite(k == %[1]d, ite(%[3]d > 3, x, y) + %[3]d, t%[1]d);") + fmt.Sprintf("t := t%d;", arms)
}

func summed(format string) string {
	return "s0 := 0;" + repeated(30, "s%[2]d := s%[1]d + "+format+";")
}

var families = []family{
	{"ifs tight", solver.Unsat, ifs + "s30 > 115"},
	{"ifs needle", solver.Sat, ifs + "s30 > 114"},
	{"ifs on unknowns", solver.Unsat, "s0 := 0;" + repeated(30, "0 <= a%[1]d && a%[1]d <= 9; s%[2]d := ite(a%[1]d > 3, s%[1]d + a%[1]d, s%[1]d + 1);") + "s30 > 270"},
	{"ifs relative", solver.Unsat, "s0 := x;" + repeated(30, "s%[2]d := ite(a%[1]d > s%[1]d, a%[1]d, s%[1]d);") + "s30 < x || s30 < a7"},
	{"ifs absolute", solver.Unsat, summed("ite(a%[1]d > b%[1]d, a%[1]d - b%[1]d, b%[1]d - a%[1]d)") + "s30 < 0"},
	{"ifs guarded", solver.Unsat, summed("ite(a%[1]d > 3, a%[1]d, 5)") + "s30 < 120"},
	{"ifs guarded needle", solver.Sat, summed("ite(a%[1]d > 3, a%[1]d, 5)") + "s30 < 121"},
	{"ifs capped", solver.Unsat, summed("ite(a%[1]d < 0, 0, ite(a%[1]d > 10 || b > %[3]d, 7, a%[1]d))") + "s30 > 300"},
	{"ifs on one input", solver.Unsat, summed("ite(x > 10*%[1]d, 2, 0) - ite(x > 10*%[1]d + 5, 2, 0)") + "s30 > 2"},
	{"ifs exact", solver.Sat, summed("ite(a%[1]d > 0, 3*%[1]d + %[3]d, 0)") + "s30 == 777"},
	{"ifs even", solver.Unsat, "s0 := 0;" + repeated(30, "s%[2]d := ite(a%[1]d > 0, s%[1]d + 2*%[3]d, s%[1]d);") + "s30 % 2 == 1"},
	{"ifs saturating", solver.Unsat, "s0 := x; x >= 0;" + repeated(30, "s%[2]d := ite(s%[1]d >= a%[1]d && a%[1]d > 0, s%[1]d - a%[1]d, s%[1]d);") + "s30 < 0 || s30 > x"},
	{"chain bounded", solver.Unsat, chain(1000) + "0 <= x && x <= 9 && y <= 9; t > 16"},
	{"chain relative", solver.Unsat, chain(1000) + "y >= x; t < x"},
	{"chain needle", solver.Sat, chain(100) + "y > x; t == x"},
	{"chain reaches", solver.Sat, chain(1000) + "0 <= x && x <= 9 && y <= 9; t >= 16"},
	{"table", solver.Sat, "t0 := 0;" + repeated(1000, "t%[2]d := ite(k == %[1]d, 3*%[1]d, t%[1]d);") + "t1000 == 1500"},
	{"table gap", solver.Unsat, "t0 := 0;" + repeated(1000, "t%[2]d := ite(k == %[1]d, 3*%[1]d, t%[1]d);") + "t1000 == 1501"},
	{"brackets", solver.Unsat, "t0 := 0;" + repeated(200, "t%[2]d := ite(k >= 10*%[2]d, %[2]d, t%[1]d);") + "k >= 0; t200 > k"},
	{"long sum", solver.Unsat, "s0 := 0;" + repeated(5000, "a%[1]d >= 0; s%[2]d := s%[1]d + a%[1]d;") + "s5000 < 0"},
	{"long sum model", solver.Sat, "s0 := 0;" + repeated(5000, "s%[2]d := s%[1]d + a%[1]d;") + "s5000 < 0"},
	{"nuggets 43", solver.Unsat, "a >= 0; b >= 0; c >= 0; 6*a + 9*b + 20*c == 43"},
	{"nuggets 44", solver.Sat, "a >= 0; b >= 0; c >= 0; 6*a + 9*b + 20*c == 44"},
	{"big nuggets", solver.Unsat, "a >= 0; b >= 0; 1009*a + 2003*b == 1009*2003 - 1009 - 2003"},
	{"remainders", solver.Sat, "x%1000 == 13; x%997 == 876"},
	{"three remainders", solver.Sat, "x%1000003 == 13; x%999983 == 876; x%10007 == 5"},
	{"coins", solver.Unsat, "t == 1005; 20*a + 50*b == t"},
	{"parity", solver.Unsat, "x == 2*a; y == 2*b + 1; x <= y; y <= x"},
	{"pugh", solver.Unsat, "27 <= 11*x + 13*y; 11*x + 13*y <= 45; -10 <= 7*x - 9*y; 7*x - 9*y <= 4"},
	{"unbounded pugh", solver.Unsat, "x := a - c; y := b + c; 27 <= 11*x + 13*y; 11*x + 13*y <= 45; -10 <= 7*x - 9*y; 7*x - 9*y <= 4"},
	{"wrap sum", solver.Sat, "a == wrap32(a); b == wrap32(b); a >= 0; b >= 0; wrap32(a + b) < 0"},
	{"wrap undo", solver.Unsat, "a == wrap64(a); wrap64(wrap64(wrap64(a + b) + c) - wrap64(b + c)) != a"},
	{"wrap abs", solver.Sat, "a == wrap64(a); ite(a < 0, wrap64(-a), a) < 0"},
	{"wrap midpoint", solver.Unsat, "0 <= a; a <= b; b == wrap32(b); m := wrap32(a + wrap32(b - a)/2); m < a || m > b"},
	{"wrap midpoint 64", solver.Unsat, "0 <= a; a <= b; b == wrap64(b); m := wrap64(a + wrap64(b - a)/2); m < a || m > b"},
	{"wrap inverse", solver.Sat, "wrap64(x*6364136223846793005 + 1442695040888963407) == 42"},
	{"wrap even", solver.Unsat, "wrap32(wrap32(x*1103515246)/2*6) == 12345"},
	{"wrap hash", solver.Sat, hash + "h6 == 123456789"},
	{"wrap mix", solver.Sat, "x == wrap32(x); y := wrap32(x*1103515245 + 12345); wrap32(y/65536*69069 + y) % 1000 == 777"},
	{"payroll", solver.Unsat, payroll + "rest + capped*765/10000 > gross"},
	{"payroll trap", solver.Sat, payroll + "gross <= 11277791; rest + capped*765/1000 > gross"},
	{"payroll least", solver.Unsat, payroll + "gross < 11277791; rest + capped*765/1000 > gross"},
	{"year length", solver.Unsat, calendar + "after - before != ite(leap, 366, 365)"},
	{"leap cycle", solver.Unsat, calendar + "z := y + 400; leap != (z%4 == 0 && (z%100 != 0 || z%400 == 0))"},
	{"split bill", solver.Unsat, "x >= 0; x*33/100 + x*33/100 + x*34/100 < x - 2"},
	{"digits", solver.Unsat, "0 <= x; x < 100000; (x%10 + x/10%10 + x/100%10 + x/1000%10 + x/10000) % 9 != x % 9"},
	{"function", solver.Unsat, "i <= j; j <= i; f(f(i)) > f(f(j))"},
	{"sign", solver.Unsat, "a >= 0; b >= 0; a*b < 0"},
	{"scale", solver.Unsat, "s >= 1; w >= 0; s*w < w"},
	{"square", solver.Unsat, "a*a + b*b < 2*a*b"},
	{"square grows", solver.Unsat, "a*a < a"},
	{"monotone", solver.Unsat, "0 <= a; a <= b; 0 <= c; c <= d; a*c > b*d"},
	{"share", solver.Unsat, "pot >= 0; 0 <= mine; mine <= all; all > 0; pot*mine/all > pot"},
	{"guarded share", solver.Unsat, "pot >= 0; 0 <= mine; mine <= all; r := ite(all == 0, 0, pot*mine/all); r > pot || r < 0"},
	{"two shares", solver.Unsat, "pot >= 0; a >= 0; b >= 0; a + b > 0; pot*a/(a+b) + pot*b/(a+b) > pot"},
	{"percent", solver.Unsat, "x >= 0; 0 <= p; p <= 100; x*p/100 > x"},
	{"leftover", solver.Unsat, "bill >= 0; d > 0; r := bill - bill/d*d; r < 0 || r >= d"},
	{"ceiling", solver.Unsat, "n >= 0; d > 0; q := (n + d - 1)/d; q*d < n || (q-1)*d >= n || q > n || q < 0"},
	{"quotient shrinks", solver.Unsat, "a >= 0; 0 < b; b <= c; a/c > a/b"},
	{"exact quotient", solver.Unsat, "b != 0; a*b/b != a"},
	{"euclid", solver.Unsat, "a >= 0; b > 0; a%b < 0 || a%b >= b || a%b > a"},
	{"root step", solver.Unsat, "r >= 0; r*r <= n; (r+1)*(r+1) <= n; s == r + 1; s*s > n || s > n"},
	{"root bisection", solver.Unsat, `0 <= lo; lo + 1 < hi; lo*lo <= n; n < hi*hi; m := (lo + hi)/2
		l := ite(m*m <= n, m, lo); h := ite(m*m <= n, hi, m); !(l*l <= n && n < h*h && l < h)`},
	{"root exit", solver.Unsat, "lo < hi; lo + 1 >= hi; n < hi*hi; n >= (lo+1)*(lo+1)"},
	{"triangle", solver.Unsat, "2*t == i*(i-1); 2*(t+i) != (i+1)*i"},
	{"triangle exit", solver.Unsat, "2*t == i*(i-1); i <= n; i >= n; t != n*(n-1)/2"},
	{"pyramid", solver.Unsat, "6*s == i*(i+1)*(2*i+1); 6*(s + (i+1)*(i+1)) != (i+1)*(i+2)*(2*i+3)"},
	{"volume", solver.Unsat, "a > 0; b > 0; c > 0; a*b*c < a"},
	{"interest", solver.Unsat, "p >= 0; r >= 0; n >= 0; p + p*r*n/100 < p"},
	{"discount", solver.Unsat, "p >= 0; q >= 0; 0 <= d; d <= 100; t := p*q; n := t - t*d/100; n < 0 || n > t"},
	{"proration", solver.Unsat, "fee >= 0; 0 <= a; a <= b; b <= days; days > 0; fee*a/days > fee*b/days"},
	{"average", solver.Unsat, "n > 0; lo*n <= s; s <= hi*n; s/n < lo || s/n > hi"},
	{"running bound", solver.Unsat, "i >= 0; s <= hi*i; x <= hi; s + x > hi*(i + 1)"},
	{"round up", solver.Unsat, "n >= 0; m > 0; r := (n + m - 1)/m*m; r < n || r >= n + m || r%m != 0"},
	{"ring step", solver.Unsat, "0 <= i; i < n; (i + 1)%n != ite(i + 1 == n, 0, i + 1)"},
	{"grid", solver.Unsat, "0 <= r; r < h; 0 <= c; c < w; i := r*w + c; i >= w*h || i/w != r || i%w != c"},
	{"lerp", solver.Unsat, "a <= b; 0 <= t; t <= 100; v := a + (b - a)*t/100; v < a || v > b"},
	{"long division", solver.Unsat, "y > 0; x == q*y + r; 0 <= r; r < y; x >= 0; q != x/y"},
	{"peasant", solver.Unsat, "b > 0; z + a*b == x*y; ite(b%2 == 1, z + a, z) + 2*a*(b/2) != x*y"},
	{"zero product", solver.Unsat, "a*b == 0; a != 0; b != 0"},
	{"cube", solver.Unsat, "a >= 0; b > a; a*a*a >= b*b*b"},
	{"high power", solver.Sat, "s := x*x*x*x; s*s*s*s > y"},
	{"product fits", solver.Unsat, "0 <= a; a <= 1000000; -1000 <= b; b <= 1000; a*b > 1000000000"},
	{"product overflows", solver.Sat, "a == wrap64(a); b == wrap64(b); a*b > 9223372036854775807"},
	{"square overflows", solver.Sat, "a == wrap32(a); wrap32(a*a) < 0"},
	{"factors", solver.Sat, "a > 1; b > 1; a*b == 391"},
	{"root", solver.Sat, "a*a == 1522756"},
	{"unfair share", solver.Sat, "pot >= 0; mine >= 0; all > 0; pot*mine/all > pot + 100"},
}

func TestFamilies(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			for _, sort := range []*logic.Sort{logic.Int, {Range: logic.Between(num.Of(math.MinInt64), num.Of(math.MaxInt64))}} {
				b := logic.NewBuilder()
				if r := solve(t, solver.New(b), logictest.ParseAs(b, sort, f.text)); r.Answer != f.want {
					t.Errorf("bounded %v: %v after %d steps, want %v", sort != logic.Int, r.Answer, r.Steps, f.want)
				}
			}
		})
	}
}

func BenchmarkFamilies(bench *testing.B) {
	for _, f := range families {
		bench.Run(f.name, func(bench *testing.B) {
			b := logic.NewBuilder()
			hyps, steps := logictest.Parse(b, f.text), 0
			for bench.Loop() {
				steps = solve(bench, solver.New(b), hyps).Steps
			}
			bench.ReportMetric(float64(steps), "steps")
		})
	}
}

// least bisects for the smallest magnitude of x, given a model of hyps. It also returns the work done.
func least(tb testing.TB, b *logic.Builder, s *solver.Solver, hyps []*logic.Term, x *logic.Term, m *model.Model) (*model.Model, int) {
	steps := 0
	for lo, hi := (num.Int{}), m.Int(x).Abs(); lo.Cmp(hi) < 0; {
		mid := lo.Add(hi).Quo(num.Of(2))
		r := s.Solve(append(slices.Clip(hyps), b.Le(x, b.Const(mid)), b.Ge(x, b.Const(mid.Neg()))), budget)
		switch steps += r.Steps; r.Answer {
		case solver.Sat:
			m, hi = r.Model, r.Model.Int(x).Abs()
		case solver.Unsat:
			lo = mid.Add(num.Of(1))
		default:
			tb.Fatalf("unknown at %v", mid)
		}
	}
	return m, steps
}

func TestBisection(t *testing.T) {
	b := logic.NewBuilder()
	hyps := logictest.Parse(b, payroll+"rest + capped*765/1000 > gross")
	s, gross := solver.New(b), hyps[0].Args[0]
	if m, _ := least(t, b, s, hyps, gross, solve(t, s, hyps).Model); !m.Int(gross).Is(11277791) {
		t.Errorf("the least is %v", m.Int(gross))
	}
}

func TestModelsAreNearZero(t *testing.T) {
	b := logic.NewBuilder()
	terms := logictest.Parse(b, "a > 3; b < -2 || b > 1000; c <= 50; d != 0; a; c; d")
	m := solve(t, solver.New(b), terms[:4]).Model
	if a, c, d := m.Int(terms[4]), m.Int(terms[5]), m.Int(terms[6]); !a.Is(4) || !c.Is(0) || !d.Is(1) {
		t.Errorf("a, c, d = %v, %v, %v", a, c, d)
	}
}

func TestBudget(t *testing.T) {
	b := logic.NewBuilder()
	s := solver.New(b)
	hard := logictest.Parse(b, "x > 0; y > 0; z > 0; x*x*x + y*y*y == z*z*z")
	for _, limit := range []int{0, 1000, 300_000} {
		if r := s.Solve(hard, limit); r.Answer != solver.Unknown || r.Steps > limit+limit/10+2000 {
			t.Errorf("with %d steps: %v after %d", limit, r.Answer, r.Steps)
		}
	}
	easy := logictest.Parse(b, "a > b")
	if after, alone := s.Solve(easy, math.MaxInt), solver.New(b).Solve(easy, budget); after.Answer != solver.Sat || after.Steps != alone.Steps {
		t.Errorf("after a hard query: %v in %d steps, not %d", after.Answer, after.Steps, alone.Steps)
	}
}

func TestProofOutlivesLaterQueries(t *testing.T) {
	b := logic.NewBuilder()
	all := logictest.Parse(b, "a >= 0; b >= 0; unused > 5; 6*a + 9*b == t; t == 3; t == 21")
	s := solver.New(b)
	solve(t, s, all[:4])
	refuted := s.Solve(all[:5], budget)
	solve(t, s, append(all[:4:4], all[5]))
	p := &proof.Certificate{}
	if refuted.Certify(p); !logictest.Refutes(b, p, slices.Concat(all[:2], all[3:5])) {
		t.Error("the certificate is rejected, or uses what it doesn't need")
	}
}
