package solver_test

import (
	"fmt"
	"os/exec"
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

const budget = 5_000_000

// solve answers a query, and fails the test unless the answer's evidence holds up.
func solve(tb testing.TB, s *solver.Solver, hyps []*logic.Term) solver.Result {
	tb.Helper()
	r := s.Solve(hyps, budget)
	if r.Answer == solver.Unsat {
		p := &proof.Certificate{}
		if r.Certify(p); !logictest.Refutes(s.Builder(), p, hyps) {
			tb.Fatalf("the certificate is rejected for %v", hyps)
		}
	}
	if r.Answer == solver.Sat && slices.ContainsFunc(hyps, func(h *logic.Term) bool { return !r.Model.Holds(h) }) {
		tb.Fatalf("the model fails one of %v", hyps)
	}
	return r
}

func allHold(exprs []logictest.Expr, p logictest.Point) bool {
	return !slices.ContainsFunc(exprs, func(e logictest.Expr) bool { return e.Eval(p).Sign() == 0 })
}

// satisfiable tries every value of g's symbols.
func satisfiable(g *logictest.Generator, exprs []logictest.Expr) bool {
	values := map[*logic.Symbol]num.Int{}
	var try func(symbols []*logic.Symbol) bool
	try = func(symbols []*logic.Symbol) bool {
		if len(symbols) == 0 {
			return allHold(exprs, func(s *logic.Symbol, _ []num.Int) num.Int { return values[s] })
		}
		s := symbols[0]
		within := s.Sort.Range
		if s.Sort == logic.Bool {
			within = logic.Flag.Range
		}
		for v := within.Lo; within.Clamp(v).Equal(v); v = v.Add(num.Of(1)) {
			if values[s] = v; try(symbols[1:]) {
				return true
			}
		}
		return false
	}
	return try(append([]*logic.Symbol{g.Flag}, g.Integers...))
}

// Each solver gets a run of queries that grow and shrink, so that resumed searches are tested too.
func TestAgainstBruteForce(t *testing.T) {
	var counts [3]int
	for seed := range logictest.Seeds(400) {
		g := logictest.New(seed, 3, 4)
		g.Nonlinear, g.Wide = seed%3 == 1, seed%6 == 2
		exprs, terms := g.Conditions(3, 3)
		s := solver.New(g.Builder)
		for range 4 {
			r, want := solve(t, s, terms), satisfiable(g, exprs)
			if counts[r.Answer]++; r.Answer == solver.Unknown || (r.Answer == solver.Sat) != want {
				t.Errorf("seed %d: %v, but satisfiable is %v: %v", seed, r.Answer, want, terms)
			}
			keep := max(3, len(terms)-g.IntN(2))
			moreExprs, moreTerms := g.Conditions(1, 2)
			exprs, terms = append(exprs[:keep], moreExprs...), append(terms[:keep], moreTerms...)
		}
	}
	t.Logf("unknown, sat, unsat: %v", counts)
}

func script(g *logictest.Generator, exprs []logictest.Expr) string {
	var out strings.Builder
	out.WriteString("(reset)(set-option :rlimit 300000)" + logictest.Prelude + "(declare-const p Bool)(declare-fun f (Int) Int)")
	for _, s := range g.Integers {
		fmt.Fprintf(&out, "(declare-const %s Int)", s.Name)
		if within := s.Sort.Range; within.Finite() {
			fmt.Fprintf(&out, "(assert (<= %s %s %s))", logictest.Numeral(within.Lo), s.Name, logictest.Numeral(within.Hi))
		}
	}
	for _, e := range exprs {
		fmt.Fprintf(&out, "(assert %s)\n", e.SMT)
	}
	return out.String() + "(check-sat)\n"
}

func wideCase(seed uint64) (*logictest.Generator, []logictest.Expr, []*logic.Term) {
	g := logictest.New(seed, 2+int(seed%4), []int64{0, 1000, 1 << 31}[seed%3])
	g.Scale = []int64{5, 30, 1000, 12, 100}[seed%5]
	g.Function = &logic.Symbol{Name: "f", Sort: logic.Int}
	g.Nonlinear, g.Wide = seed%7 == 0, seed%7 == 1
	exprs, terms := g.Conditions(4+g.IntN(6), 3)
	return g, exprs, terms
}

// Large and unbounded domains, with functions. A model is checked against the formula as it was drawn.
func TestAgainstZ3(t *testing.T) {
	var (
		counts    [3]int
		refuted   []uint64
		questions strings.Builder
	)
	for seed := range logictest.Seeds(300) {
		g, exprs, terms := wideCase(seed)
		r := solve(t, solver.New(g.Builder), terms)
		switch counts[r.Answer]++; r.Answer {
		case solver.Unsat:
			refuted = append(refuted, seed)
			questions.WriteString(script(g, exprs))
		case solver.Sat:
			if !allHold(exprs, pointOf(g.Builder, r.Model)) {
				t.Errorf("seed %d: the model is wrong", seed)
			}
		default:
			t.Logf("seed %d is unknown (nonlinear %v, wrapping %v)", seed, g.Nonlinear, g.Wide)
		}
	}
	if t.Logf("unknown, sat, unsat: %v", counts); counts[solver.Unknown]*50 > counts[solver.Sat] {
		t.Errorf("too many unknown: %v", counts)
	}
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	z3 := exec.Command("z3", "-in", "-t:2000")
	z3.Stdin = strings.NewReader(questions.String())
	output, err := z3.Output()
	answers := strings.Fields(string(output))
	if err != nil || len(answers) != len(refuted) {
		t.Fatalf("z3: %v\n%.500s", err, output)
	}
	if i := slices.Index(answers, "sat"); i >= 0 {
		t.Errorf("seed %d: z3 has a model of what was refuted", refuted[i])
	}
	t.Logf("z3 confirms %d of %d", strings.Count(string(output), "unsat"), len(refuted))
}

func pointOf(b *logic.Builder, m *model.Model) logictest.Point {
	return func(s *logic.Symbol, args []num.Int) num.Int {
		terms := make([]*logic.Term, len(args))
		for i, arg := range args {
			terms[i] = b.Const(arg)
		}
		return m.Int(b.App(s, terms...))
	}
}
