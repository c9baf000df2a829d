package solver_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// programText returns a straight-line program of rates, remainders and ifs over bounded parameters.
// It lists the parameters' bounds, and then the result.
func programText(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 2))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	names, text := []string{"a", "b", "c"}[:1+r.IntN(3)], ""
	for _, name := range names {
		most := pick("12", "100", "400", "9999", "100000")
		text += fmt.Sprintf("%s >= %s; %s <= %s;", name, pick("0", "1", "-"+most), name, most)
	}
	operand := func() string {
		return pick(names...) + pick("", "", "*"+pick("2", "3", "7", "9"), "/"+pick("2", "3", "4", "12"), "%"+pick("2", "4", "7", "60", "100"),
			"*"+pick("3", "15", "22", "65")+"/"+pick("8", "100", "1000"))
	}
	sum := func() string {
		return operand() + pick(" + ", " - ") + pick(operand(), operand(), fmt.Sprint(r.IntN(500)))
	}
	test := func() string {
		return operand() + pick("<", "<=", ">", ">=", "==", "!=") + pick(pick(names...), fmt.Sprint(r.IntN(60)))
	}
	for i := range 3 + r.IntN(5) {
		choice := fmt.Sprintf("ite(%s, %s, %s)", pick(test(), test(), test(), test()+pick("&&", "||")+test()), sum(), sum())
		text += fmt.Sprintf("t%d := %s;", i, pick(sum(), choice, choice))
		names = append(slices.Clip(names), fmt.Sprint("t", i))
	}
	return text + names[len(names)-1] + pick("+", "-") + pick(names[:len(names)-1]...)
}

// A program is asked whether its result can pass its greatest value, and whether it can reach it.
type program struct {
	*logic.Builder
	parameters    []*logic.Term
	tight, needle []*logic.Term
}

func newProgram(tb testing.TB, seed uint64) *program {
	p := &program{Builder: logic.NewBuilder()}
	conditions := logictest.Parse(p.Builder, programText(seed))
	requires, result := conditions[:len(conditions)-1], conditions[len(conditions)-1]
	logic.Walk(requires, func(t *logic.Term) {
		if t.Op == logic.OpApp {
			p.parameters = append(p.parameters, t)
		}
	})
	s := solver.New(p.Builder)
	reaches := func(k num.Int) []*logic.Term { return append(slices.Clip(requires), p.Ge(result, p.Const(k))) }
	best := solve(tb, s, requires).Model.Int(result)
	for stride := num.Of(1); stride.Sign() > 0; {
		switch r := solve(tb, s, reaches(best.Add(stride))); r.Answer {
		case solver.Sat:
			best, stride = r.Model.Int(result), stride.Add(stride)
		case solver.Unsat:
			stride = stride.Quo(num.Of(2))
		default:
			tb.Fatalf("seed %d: unknown at %v: %s", seed, best.Add(stride), programText(seed))
		}
	}
	p.tight, p.needle = reaches(best.Add(num.Of(1))), reaches(best)
	return p
}

// answer proves the tight bound, finds the needle, and perhaps bisects to the smallest one. It returns the work done.
func (p *program) answer(tb testing.TB, shrink bool) int {
	s, hyps := solver.New(p.Builder), slices.Clip(p.needle)
	tight, needle := solve(tb, s, p.tight), solve(tb, s, hyps)
	if tight.Answer != solver.Unsat || needle.Answer != solver.Sat {
		tb.Fatalf("%v and %v for %v", tight.Answer, needle.Answer, hyps)
	}
	model, total := needle.Model, tight.Steps+needle.Steps
	for i := 0; shrink && i < len(p.parameters); i++ {
		x, steps := p.parameters[i], 0
		model, steps = least(tb, p.Builder, s, hyps, x, model)
		hyps, total = append(hyps, p.Eq(x, p.Const(model.Int(x)))), total+steps
	}
	return total
}

func TestPrograms(t *testing.T) {
	var work []int
	for seed := range logictest.Seeds(30) {
		work = append(work, newProgram(t, seed).answer(t, true))
	}
	slices.Sort(work)
	t.Logf("%d programs; steps: median %d, 99th percentile %d, most %d", len(work), work[len(work)/2], work[len(work)*99/100], work[len(work)-1])
}

func BenchmarkPrograms(bench *testing.B) {
	var programs []*program
	for seed := range uint64(100) {
		programs = append(programs, newProgram(bench, seed))
	}
	for _, name := range []string{"answer", "shrink"} {
		bench.Run(name, func(bench *testing.B) {
			steps := 0
			for bench.Loop() {
				for _, p := range programs {
					steps += p.answer(bench, name == "shrink")
				}
			}
			runs := float64(bench.N * len(programs))
			bench.ReportMetric(float64(steps)/runs, "steps/program")
			bench.ReportMetric(float64(bench.Elapsed().Microseconds())/runs, "µs/program")
		})
	}
}
